//! The transformers that a kustomization's own fields set up.

use serde_json::Value;

use super::field_specs::{self, FieldSpec};
use super::resource::Resource;
use super::{Builder, Gathered, Kustomization};
use crate::engine::model::path::{FieldPath, Trail};
use crate::workspace::origin::Traced;

/// Which subjects of a role binding move with the namespace.
#[derive(Clone, Copy, Default, PartialEq, serde::Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Subjects {
    #[default]
    DefaultOnly,
    AllServiceAccounts,
    None,
}

pub struct NamespaceChange {
    pub namespace: Traced,
    pub fields: Vec<FieldSpec>,
    pub subjects: Subjects,
    pub only_where_unset: bool,
}

#[derive(Clone, Copy)]
pub enum Affix {
    Prefix,
    Suffix,
}

impl Builder<'_> {
    /// In kustomize's order, which decides what each step sees.
    pub(super) fn transform(&mut self, kustomization: &Kustomization, gathered: &mut Gathered) {
        let Kustomization { fields, folder } = kustomization;
        for entry in fields.list("patchesStrategicMerge") {
            self.patch_by_path_or_text(&entry, folder, gathered);
        }
        for entry in fields.list("patches") {
            self.patch(&entry, folder, gathered);
        }
        if fields.text(&["namespace"]).is_some() {
            let change = NamespaceChange {
                namespace: fields.at(&["namespace"]),
                fields: gathered
                    .field_specs
                    .with_configured("namespace", field_specs::namespaces()),
                subjects: Subjects::DefaultOnly,
                only_where_unset: false,
            };
            change.apply(gathered);
        }
        for (field, affix) in [("namePrefix", Affix::Prefix), ("nameSuffix", Affix::Suffix)] {
            if let Some(text) = fields.text(&[field]) {
                let specs = gathered
                    .field_specs
                    .with_configured(field, vec![FieldSpec::existing("", "metadata/name")]);
                add_affix(&mut gathered.resources, affix, text, &specs);
            }
        }
        add_labels_and_annotations(fields, gathered);
        for entry in fields.list("patchesJson6902") {
            self.patch(&entry, folder, gathered);
        }
        for entry in fields.list("replicas") {
            set_replicas(&mut gathered.resources, &entry);
        }
        for entry in fields.list("images") {
            let specs = gathered.field_specs.with_configured("images", Vec::new());
            set_image(&mut gathered.resources, &entry, &specs);
        }
        self.replace(fields, folder, gathered);
    }
}

impl NamespaceChange {
    pub(super) fn apply(&self, gathered: &mut Gathered) {
        for resource in &mut gathered.resources {
            // kustomize 5.8 leaves a chart's objects where helm put them.
            if resource.object().site().is_rendered() && !resource.id.namespace.is_empty() {
                continue;
            }
            // References to it gain the namespace, even where that stays the same.
            if resource.earlier.is_empty() {
                resource.earlier.push(resource.id.clone());
            }
            for path in self.paths_in(resource) {
                let is_set = path
                    .resolve(&resource.object().value)
                    .is_some_and(|old| !old.is_null() && old != "");
                if !(self.only_where_unset && is_set) {
                    resource.change(|object| object.put(&path.0, self.namespace.clone()));
                }
            }
        }
        for hole in &mut gathered.holes {
            if hole.namespace.is_none() || !(hole.is_chart() || self.only_where_unset) {
                hole.namespace = self.namespace.value.as_str().map(Into::into);
            }
        }
    }

    fn paths_in(&self, resource: &Resource) -> Vec<FieldPath> {
        let (id, value) = (&resource.id, &resource.object().value);
        let own = FieldPath::of(&["metadata", "namespace"]);
        let mut paths: Vec<_> = self
            .fields
            .iter()
            .flat_map(|spec| spec.paths_in(id, value))
            .collect();
        paths.retain(|path| *path != own);
        if id.kind == "Namespace" && id.group.is_empty() {
            // This is why people write `name: _`.
            paths.push(FieldPath::of(&["metadata", "name"]));
        } else if !id.is_cluster_scoped() && !id.kind.is_empty() {
            paths.push(own);
        }
        let subjects = value["subjects"]
            .as_array()
            .filter(|_| id.kind.ends_with("RoleBinding"));
        for (index, subject) in subjects.into_iter().flatten().enumerate() {
            let moves = match self.subjects {
                Subjects::DefaultOnly => subject["name"] == "default",
                Subjects::AllServiceAccounts => subject["kind"] == "ServiceAccount",
                Subjects::None => false,
            };
            paths.extend(
                moves.then(|| FieldPath::of(&["subjects"]).index(index).field("namespace")),
            );
        }
        paths
    }
}

pub fn add_affix(resources: &mut [Resource], affix: Affix, text: &str, specs: &[FieldSpec]) {
    // The names of these mean something to the API server.
    let keeps_name = |one: &Resource| {
        matches!(
            one.id.kind.as_str(),
            "CustomResourceDefinition" | "APIService" | "Namespace"
        )
    };
    for resource in resources.iter_mut().filter(|one| !keeps_name(one)) {
        resource.affixes.push(text.into());
        for path in paths_in(resource, specs) {
            let extend = |field: &mut Traced| {
                let old = field.value.as_str().unwrap_or_default();
                field.value = match affix {
                    Affix::Prefix => format!("{text}{old}").into(),
                    Affix::Suffix => format!("{old}{text}").into(),
                };
            };
            resource.change(|object| object.edit(&path.0, extend));
        }
    }
}

fn paths_in(resource: &Resource, specs: &[FieldSpec]) -> Vec<FieldPath> {
    let found = specs
        .iter()
        .flat_map(|spec| spec.paths_in(&resource.id, &resource.object().value));
    found.collect()
}

fn add_labels_and_annotations(fields: &Traced, gathered: &mut Gathered) {
    let configured = &gathered.field_specs;
    let everywhere =
        || configured.with_configured("commonLabels", field_specs::labels_and_selectors());
    for entry in fields.list("labels") {
        let mut specs = if entry.is_on(&["includeSelectors"]) {
            everywhere()
        } else if entry.is_on(&["includeTemplates"]) {
            let mut own = field_specs::metadata_and_templates("labels");
            own.push(FieldSpec::created(
                "StatefulSet",
                "spec/volumeClaimTemplates[]/metadata/labels",
            ));
            configured.with_configured("templateLabels", own)
        } else {
            vec![FieldSpec::created("", "metadata/labels")]
        };
        specs.extend(FieldSpec::read_all(&entry.value["fields"]));
        add_pairs(
            &mut gathered.resources,
            entry.at(&["pairs"]),
            &configured.with_configured("labels", specs),
        );
    }
    if fields.value["commonLabels"].is_object() {
        add_pairs(
            &mut gathered.resources,
            fields.at(&["commonLabels"]),
            &everywhere(),
        );
    }
    if fields.value["commonAnnotations"].is_object() {
        let specs = configured.with_configured(
            "commonAnnotations",
            field_specs::metadata_and_templates("annotations"),
        );
        add_pairs(
            &mut gathered.resources,
            fields.at(&["commonAnnotations"]),
            &specs,
        );
    }
}

/// Adds labels or annotations to each map that the specs name.
pub fn add_pairs(resources: &mut [Resource], pairs: Traced, specs: &[FieldSpec]) {
    let mut pairs = pairs.into_fields();
    for (_, pair) in pairs.iter_mut().filter(|(_, pair)| !pair.value.is_string()) {
        pair.value = pair.value.to_string().into();
    }
    for resource in resources.iter_mut().filter(|one| !one.id.kind.is_empty()) {
        for path in paths_in(resource, specs) {
            for (key, value) in &pairs {
                resource
                    .manifest
                    .object
                    .put(&path.clone().field(key).0, value.clone());
            }
        }
    }
}

pub fn set_replicas(resources: &mut [Resource], entry: &Traced) {
    let name = entry.text(&["name"]).unwrap_or_default();
    for resource in resources {
        let scales = matches!(
            resource.id.kind.as_str(),
            "Deployment" | "StatefulSet" | "ReplicaSet" | "ReplicationController"
        );
        if scales && resource.all_ids().any(|id| id.name == name) {
            resource
                .manifest
                .object
                .set_at(&["spec", "replicas"], entry.at(&["count"]));
        }
    }
}

/// Containers are found in any kind, at any depth.
pub fn set_image(resources: &mut [Resource], entry: &Traced, specs: &[FieldSpec]) {
    for resource in resources
        .iter_mut()
        .filter(|one| one.id.kind != "CustomResourceDefinition")
    {
        let mut paths = paths_in(resource, specs);
        find_images(&resource.object().value, Trail::Root, &mut paths);
        paths.sort();
        paths.dedup();
        for path in paths {
            let old = path
                .resolve(&resource.object().value)
                .and_then(Value::as_str);
            if let Some(new) = old.and_then(|old| changed_image(old, entry)) {
                resource.manifest.object.put(&path.0, entry.respelt(new));
            }
        }
    }
}

fn find_images(value: &Value, trail: Trail<'_>, found: &mut Vec<FieldPath>) {
    let is_container = matches!(
        trail,
        Trail::Index(Trail::Field(_, "containers" | "initContainers"), _)
    );
    match value {
        Value::Object(_) if is_container => found.push(trail.to_path().field("image")),
        Value::Object(fields) => {
            for (name, field) in fields {
                find_images(field, Trail::Field(&trail, name), found);
            }
        }
        Value::Array(items) => {
            for (index, item) in items.iter().enumerate() {
                find_images(item, Trail::Index(&trail, index), found);
            }
        }
        _ => {}
    }
}

/// `None` if the entry is for another image.
fn changed_image(image: &str, entry: &Traced) -> Option<String> {
    let (named, digest) = image.split_once('@').unwrap_or((image, ""));
    // A colon before the last slash belongs to the registry's port.
    let tagged = named.rsplit_once(':').filter(|(_, tag)| !tag.contains('/'));
    let (name, tag) = tagged.unwrap_or((named, ""));
    let wanted = entry.text(&["name"])?;
    if ![name, named, image].contains(&wanted) {
        return None;
    }
    let (tag, digest) = match (entry.text(&["newTag"]), entry.text(&["digest"])) {
        (None, None) => (tag, digest),
        (new_tag, new_digest) => (new_tag.unwrap_or_default(), new_digest.unwrap_or_default()),
    };
    let mut changed = entry.text(&["newName"]).unwrap_or(name).to_owned();
    for (separator, part) in [(':', tag), ('@', digest)] {
        if !part.is_empty() {
            changed.push(separator);
            changed += part;
        }
    }
    Some(changed)
}
