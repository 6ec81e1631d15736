//! Finds the ConfigMaps, Secrets and chart sources that a deployer refers to.

use std::collections::HashMap;
use std::sync::Arc;

use super::Tools;
use super::files::Manifest;
use super::object::{BuiltObject, ObjectId};
use super::origin::{Site, Traced};
use super::placeholders::is_unknown;
use crate::engine::model::key::Name;
use crate::manifest::documents;

/// The objects of one cluster that deployers read, by kind and name.
#[derive(Default)]
pub struct Referents(HashMap<(Name, Name), Vec<Arc<BuiltObject>>>);

impl Referents {
    pub fn add(&mut self, object: &Arc<BuiltObject>) {
        let id = &object.id;
        if id.is("", "ConfigMap") || id.is("", "Secret") || id.group == "source.toolkit.fluxcd.io" {
            self.0
                .entry((id.kind.clone(), id.name.clone()))
                .or_default()
                .push(object.clone());
        }
    }
}

pub struct Neighbours<'a> {
    pub tools: &'a Tools,
    pub built: &'a Referents,
    /// Built, but still without their variables. A Kustomization often holds its own ConfigMap.
    pub waiting: &'a [&'a Manifest],
}

impl Neighbours<'_> {
    /// Whether the cluster's own builds give it.
    pub fn has(&self, kind: &str, namespace: &str, name: &str) -> bool {
        self.in_cluster(kind, namespace, name).is_some()
    }

    /// The cluster's own, or else one that is applied by hand, if all of that name agree.
    pub fn find(&self, kind: &str, namespace: &str, name: &str) -> Option<Traced> {
        self.in_cluster(kind, namespace, name).or_else(|| {
            let written = self.written(kind, name);
            let first = written.first()?;
            let agrees = |other: &Traced| {
                ["data", "spec"]
                    .iter()
                    .all(|field| other.value[field] == first.value[field])
            };
            written.iter().all(agrees).then(|| first.clone())
        })
    }

    pub fn is_written_anywhere(&self, kind: &str, name: &str) -> bool {
        !self.written(kind, name).is_empty()
    }

    fn in_cluster(&self, kind: &str, namespace: &str, name: &str) -> Option<Traced> {
        let is_open = |text: &str| text.is_empty() || is_unknown(text);
        let may_be_there = |own: &str| own == namespace || is_open(own) || is_open(namespace);
        let built = self
            .built
            .0
            .get(&(kind.into(), name.into()))
            .into_iter()
            .flatten();
        let built = built.filter(|one| may_be_there(&one.id.namespace));
        let is_it = |one: &&&Manifest| {
            let id = ObjectId::of(&one.object.value);
            id.kind == kind && id.name == name && may_be_there(&id.namespace)
        };
        let best = built
            .max_by_key(|one| one.id.namespace == namespace)
            .map(|one| one.traced());
        best.or_else(|| {
            self.waiting
                .iter()
                .find(is_it)
                .map(|one| one.object.clone())
        })
    }

    fn written(&self, kind: &str, name: &str) -> Arc<[Traced]> {
        let mentions = |text: &str| text.contains(name) && text.contains(kind);
        self.tools.written.get((kind.into(), name.into()), || {
            let mut found = Vec::new();
            for file in self
                .tools
                .files
                .asked_for
                .iter()
                .filter(|file| mentions(file.text()))
            {
                for document in documents(file.text())
                    .iter()
                    .filter(|one| mentions(one.text))
                {
                    let value = document.parse().unwrap_or_default();
                    if value["kind"] == kind && value["metadata"]["name"] == name {
                        found.push(Traced::new(value, Site::document(file, document.offset)));
                    }
                }
            }
            found.into()
        })
    }
}
