//! Finds the ConfigMaps that a Flux Kustomization takes its variables from.

use std::collections::HashMap;

use super::builds::{Build, Member};
use super::files::Files;
use super::layer::{self, chain};
use super::variables::{LookedUp, Values};
use crate::engine::model::cursor::Cursor;
use crate::engine::model::kind::Kind;
use crate::manifest::documents;

pub fn look_up(build: &Build, files: &Files) {
    let mut by_name = HashMap::new();
    let layers = build
        .members
        .iter()
        .flat_map(|member| chain(member.layer.as_deref()));
    for variables in layers.filter_map(|layer| layer.variables.as_ref()) {
        if variables.looked_up.get().is_some() {
            continue;
        }
        let mut looked_up = LookedUp {
            values: Values::new(),
            found_all: true,
        };
        for name in &variables.config_maps {
            match by_name
                .entry(name)
                .or_insert_with(|| find(name, build, files))
            {
                Some(values) => looked_up.values.extend(values.clone()),
                None => looked_up.found_all = false,
            }
        }
        _ = variables.looked_up.set(looked_up);
    }
}

/// The build's own ConfigMap, or else one that is applied by hand. Where several have this name,
/// only what they agree on is known.
fn find(name: &str, build: &Build, files: &Files) -> Option<Values> {
    let mut versions = Vec::new();
    for member in &build.members {
        versions.extend(versions_in(member, name, files));
    }
    for (generated, _) in &build.generated {
        if generated.kind == Kind::ConfigMap && generated.name == name {
            versions.push(generated.values.clone());
        }
    }
    if versions.is_empty() {
        for file in 0..files.all.len() {
            versions.extend(versions_in(&Member { file, layer: None }, name, files));
        }
    }
    let versions: Vec<Values> = versions.into_iter().collect::<Option<_>>()?;
    let mut agreed = Values::new();
    for (key, value) in versions.iter().flatten() {
        let is_agreed = versions.iter().all(|other| other.get(key) == Some(value));
        agreed.insert(key.clone(), value.clone().filter(|_| is_agreed));
    }
    (!versions.is_empty()).then_some(agreed)
}

/// `None` for one whose keys are unknown.
fn versions_in(member: &Member, name: &str, files: &Files) -> Vec<Option<Values>> {
    let file = &files.all[member.file];
    let mentions = |text: &str| text.contains(name) && text.contains("ConfigMap");
    let mut versions = Vec::new();
    if !mentions(file.text()) {
        return versions;
    }
    for document in documents(file.text())
        .iter()
        .filter(|one| mentions(one.text))
    {
        for object in document.objects().unwrap_or_default() {
            let value = object.value;
            if Kind::of(&value) != Some(Kind::ConfigMap) || value["metadata"]["name"] != name {
                continue;
            }
            let built = layer::apply(member.layer.as_deref(), value, document.text, file.role);
            versions.extend(built.map(|built| values_of(Cursor::new(&built).get("data"))));
        }
    }
    versions
}

fn values_of(data: Cursor<'_>) -> Option<Values> {
    let entries = data.entries();
    let values = entries.map(|(key, value)| (key.to_owned(), value.str().map(str::to_owned)));
    (!data.is_unknown()).then(|| values.collect())
}
