//! `configMapGenerator` and `secretGenerator`, and the hashes in their names.

use std::path::Path;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};

use super::resource::{Resource, ResourceId};
use super::{Builder, Gathered, Kustomization};
use crate::engine::model::kind::Kind;
use crate::workspace::cache::sha256;
use crate::workspace::origin::{Site, Traced};
use crate::workspace::record::BuildFault;

/// Stands for a file that is not text, or could not be read.
pub const UNREAD: &str = "${unread}";

impl Builder<'_> {
    pub(super) fn generate(&mut self, kustomization: &Kustomization, gathered: &mut Gathered) {
        let Kustomization { fields, folder } = kustomization;
        for (list, kind) in [
            ("configMapGenerator", Kind::ConfigMap),
            ("secretGenerator", Kind::Secret),
        ] {
            for entry in fields.list(list) {
                self.generate_one(
                    kind,
                    &entry,
                    &fields.at(&["generatorOptions"]),
                    folder,
                    gathered,
                );
            }
        }
    }

    pub(super) fn generate_one(
        &mut self,
        kind: Kind,
        entry: &Traced,
        shared_options: &Traced,
        folder: &Path,
        gathered: &mut Gathered,
    ) {
        let mut object = entry.respelt(json!({"apiVersion": "v1", "kind": kind.name()}));
        for field in ["name", "namespace"]
            .into_iter()
            .filter(|field| entry.text(&[field]).is_some())
        {
            object.set_at(&["metadata", field], entry.at(&[field]));
        }
        if kind == Kind::Secret {
            object.set(
                "type",
                entry.respelt(entry.text(&["type"]).unwrap_or("Opaque")),
            );
        }
        for (key, mut value) in self.pairs_of(entry, folder) {
            if kind == Kind::Secret && value.value != UNREAD {
                value.value = encoded(value.value.as_str().unwrap_or_default()).into();
            }
            object.set_at(&["data", &key], value);
        }
        let mut needs_hash = true;
        for options in [shared_options, &entry.at(&["options"])] {
            needs_hash &= !options.is_on(&["disableNameSuffixHash"]);
            if options.is_on(&["immutable"]) {
                object.set("immutable", options.at(&["immutable"]));
            }
            copy_entries(options, &["labels"], &mut object, &["metadata", "labels"]);
            copy_entries(
                options,
                &["annotations"],
                &mut object,
                &["metadata", "annotations"],
            );
        }
        let generated = Resource {
            needs_hash,
            ..Resource::new(object.into())
        };
        match entry.text(&["behavior"]) {
            Some(behavior @ ("merge" | "replace")) => {
                let keeps_data = behavior == "merge";
                let change = Override {
                    generated,
                    keeps_data,
                };
                if !change.apply(&mut gathered.resources) {
                    gathered.overrides.push(change);
                }
            }
            _ => self.add_resources(gathered, vec![generated], entry.site()),
        }
    }

    fn pairs_of(&mut self, entry: &Traced, folder: &Path) -> Vec<(String, Traced)> {
        let mut pairs = Vec::new();
        let single = entry.text(&["env"]).map(|_| entry.at(&["env"]));
        for path in entry.list("envs").into_iter().chain(single) {
            let text = self.text_of(&path, folder);
            let lines = text
                .iter()
                .filter_map(|text| text.value.as_str())
                .flat_map(str::lines);
            for line in lines
                .map(str::trim_start)
                .filter(|line| !line.is_empty() && !line.starts_with('#'))
            {
                let (key, value) = line.split_once('=').unwrap_or((line, ""));
                pairs.push((key.to_owned(), path.respelt(value)));
            }
        }
        for literal in entry.list("literals") {
            if let Some((key, value)) = literal.value.as_str().and_then(|text| text.split_once('='))
            {
                pairs.push((key.to_owned(), literal.respelt(unquoted(value))));
            }
        }
        for source in entry.list("files") {
            let text = source.value.as_str().unwrap_or_default();
            let (key, path) = text
                .split_once('=')
                .unwrap_or((text.rsplit('/').next().unwrap_or(text), text));
            let value = match self.data_file(&source.respelt(path), folder) {
                Some(file) if file.source.is_ok() => {
                    Traced::new(file.text(), Site::file_text(&file))
                }
                _ => source.respelt(UNREAD),
            };
            pairs.push((key.to_owned(), value));
        }
        pairs
    }

    /// Before 5.1 kustomize ran components first, so what only they make is still changed.
    pub(super) fn absorb_late(&mut self, waiting: Vec<Override>, gathered: &mut Gathered) {
        for one in waiting {
            let (id, site) = (&one.generated.id, one.generated.object().site());
            if one.apply(&mut gathered.resources) {
                let message = format!(
                    "only a component makes {id}, so kustomize from 5.1 finds nothing to merge into or replace, and stops"
                );
                let help = "Move this generator into a component that is listed after that one.";
                self.record
                    .faults
                    .push(BuildFault::likely(site, message).with_help(help));
            } else if !self.may_lack_objects(gathered) {
                let message =
                    format!("the build has no {id} to merge into or replace, so kustomize stops");
                self.record.fail(BuildFault::sure(site, message));
            }
        }
    }
}

/// A generated object that merges into the one of its name, or replaces that one's data.
pub(super) struct Override {
    generated: Resource,
    keeps_data: bool,
}

impl Override {
    /// Whether it found its object.
    fn apply(&self, resources: &mut [Resource]) -> bool {
        let wanted = self.generated.id.filed();
        let is_it = |one: &Resource| one.all_ids().any(|id| id.filed() == wanted);
        let Some(old) = resources.iter_mut().find(|one| is_it(one)) else {
            return false;
        };
        old.needs_hash &= self.generated.needs_hash;
        let object = &mut old.manifest.object;
        if !self.keeps_data {
            object.remove("data");
        }
        for map in [
            &["data"][..],
            &["metadata", "labels"],
            &["metadata", "annotations"],
        ] {
            copy_entries(self.generated.object(), map, object, map);
        }
        true
    }
}

fn copy_entries(from: &Traced, map: &[&str], to: &mut Traced, target: &[&str]) {
    for (key, value) in from.at(map).into_fields() {
        to.set_at(&[target, &[key.as_str()]].concat(), value);
    }
}

fn unquoted(text: &str) -> &str {
    let inside = |quote| text.strip_prefix(quote)?.strip_suffix(quote);
    inside('"').or_else(|| inside('\'')).unwrap_or(text)
}

/// kustomize breaks long base64 into lines, and those count in the hash.
fn encoded(text: &str) -> String {
    const LINE: usize = 70;
    let whole = STANDARD.encode(text);
    if whole.len() < LINE {
        return whole;
    }
    let lines = whole.as_bytes().chunks(LINE);
    lines
        .map(|line| String::from_utf8_lossy(line) + "\n")
        .collect()
}

pub fn add_hashes(resources: &mut [Resource]) {
    for resource in resources.iter_mut().filter(|one| one.needs_hash) {
        let name = format!(
            "{}-{}",
            resource.id.name,
            hash(&resource.id, &resource.object().value)
        );
        resource.change(|object| {
            let renamed = object.at(&["metadata", "name"]).respelt(name);
            object.set_at(&["metadata", "name"], renamed);
        });
    }
}

/// Ten digits of the SHA-256 of the data as Go writes JSON, respelt so that they form no word.
fn hash(id: &ResourceId, object: &Value) -> String {
    let or_empty = |field: &str| object.get(field).cloned().unwrap_or("".into());
    // kustomize looks the name up under a path that never has it.
    let mut hashed = json!({"kind": id.kind.as_str(), "name": "", "data": or_empty("data")});
    if id.kind == "Secret" {
        hashed["type"] = or_empty("type");
    }
    for field in ["binaryData", "stringData"]
        .into_iter()
        .filter(|field| object[field].is_object())
    {
        hashed[field] = or_empty(field);
    }
    let mut text = hashed.to_string();
    for special in ['<', '>', '&', '\u{2028}', '\u{2029}'] {
        text = text.replace(special, &format!("\\u{:04x}", u32::from(special)));
    }
    let respell = |digit| match digit {
        '0' => 'g',
        '1' => 'h',
        '3' => 'k',
        'a' => 'm',
        'e' => 't',
        other => other,
    };
    sha256(text.as_bytes())
        .chars()
        .take(10)
        .map(respell)
        .collect()
}
