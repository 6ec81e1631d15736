//! A Flux Kustomization: it edits its folder's kustomization, builds it, and fills in variables.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use serde_json::json;

use super::variables::Variables;
use super::{add_common_metadata, remote_cluster};
use crate::engine::graph::coverage::HoleCause;
use crate::workspace::Tools;
use crate::workspace::delivery::Delivery;
use crate::workspace::files::{IgnoreRules, Manifest, Strictness};
use crate::workspace::folders::{Finder, InRepository, Wildcards, entries_below, is_top};
use crate::workspace::kustomize::{self, Kustomization};
use crate::workspace::neighbours::Neighbours;
use crate::workspace::origin::Traced;
use crate::workspace::paths::has_extension;
use crate::workspace::placeholders::Placeholders;
use crate::workspace::record::{BuildFault, Record};

/// The name that `flux bootstrap` gives the source of the repository itself.
const OWN_SOURCE: &str = "flux-system";

/// The fields of a Kustomization, or the same from the `sync` of a FluxInstance.
fn spec_of(object: &Traced) -> Traced {
    if object.value["kind"] != "FluxInstance" {
        return object.at(&["spec"]);
    }
    let mut spec = object.respelt(json!({"sourceRef": {"name": OWN_SOURCE}}));
    match object.text(&["spec", "sync", "path"]) {
        Some(_) => spec.set("path", object.at(&["spec", "sync", "path"])),
        None => spec.value = serde_json::Value::Null,
    }
    spec
}

fn is_from_own_source(spec: &Traced) -> bool {
    spec.text(&["sourceRef", "name"]) == Some(OWN_SOURCE)
}

fn find_folder(finder: &Finder<'_>, spec: &Traced) -> Option<InRepository> {
    let path = spec.text(&["path"]).unwrap_or(".");
    finder
        .folder(path)
        .filter(|_| is_from_own_source(spec) || !is_top(path))
}

/// The folder that it applies, if that is here.
pub fn folder_of(tools: &Tools, object: &Traced) -> Option<PathBuf> {
    let found = find_folder(&Finder::new(&tools.files, object.site()), &spec_of(object));
    found.map(|found| found.location)
}

/// Whether a variable in its path leaves open which folder it applies.
pub fn has_unknown_path(object: &Traced) -> bool {
    let path = object.text(&["spec", "path"]);
    path.is_some_and(|path| Placeholders::default().read(path).is_some())
}

/// `claimed` are folders that other deployers apply, and that a variable is not taken to name.
pub fn apply_folder(tools: &Tools, object: &Traced, claimed: &HashSet<PathBuf>) -> Vec<Delivery> {
    let spec = spec_of(object);
    if !spec.value.is_object() {
        return Vec::new();
    }
    let finder = Finder::new(&tools.files, object.site());
    if let Some(folder) = find_folder(&finder, &spec) {
        return vec![build(tools, object, &spec, &folder)];
    }
    let path = spec.text(&["path"]).unwrap_or(".");
    let mut unseen = Delivery {
        cluster: remote_cluster(&spec),
        ..Delivery::default()
    };
    let name = object.text(&["metadata", "name"]).unwrap_or_default();
    unseen.add_hole(
        HoleCause::FolderElsewhere,
        name,
        spec.text(&["targetNamespace"]),
    );
    let mut deliveries = Vec::new();
    match Placeholders::default().read(path) {
        // Each folder that the variable could name is for some cluster, though not for the same.
        Some(unknown) => {
            let pattern = unknown.filled_with("*");
            let folders = finder.matching(&pattern, Wildcards::WithinLevel);
            for folder in folders
                .iter()
                .filter(|one| one.location.is_dir() && !claimed.contains(&one.location))
            {
                let mut delivery = build(tools, object, &spec, folder);
                delivery.cluster = Some(what_stands_for_wildcards(&pattern, &folder.path()));
                delivery.record.faults.retain(BuildFault::is_about_text);
                delivery.record.is_doubtful = true;
                deliveries.push(delivery);
            }
        }
        None => unseen
            .record
            .faults
            .extend(missing_folder(&finder, &spec, path)),
    }
    deliveries.push(unseen);
    deliveries
}

/// As `prod/eu` for `apps/*/*` and `apps/prod/eu`, so that the folders of one cluster meet.
fn what_stands_for_wildcards(pattern: &str, path: &str) -> String {
    let pairs = pattern
        .trim_end_matches('/')
        .rsplit('/')
        .zip(path.rsplit('/'));
    let mut parts: Vec<_> = pairs
        .filter(|(step, _)| step.contains('*'))
        .map(|(_, part)| part)
        .collect();
    parts.reverse();
    parts.join("/")
}

/// Only where the folder's parent shows that this repository is meant.
fn missing_folder(finder: &Finder<'_>, spec: &Traced, path: &str) -> Option<BuildFault> {
    let (parent, _) = path.trim_end_matches('/').rsplit_once('/')?;
    let is_meant = is_from_own_source(spec) && !is_top(parent) && finder.folder(parent).is_some();
    let message = format!("the folder {path} does not exist, so Flux applies nothing from it");
    is_meant.then(|| BuildFault::likely(spec.at(&["path"]).site(), message))
}

fn build(tools: &Tools, object: &Traced, spec: &Traced, folder: &InRepository) -> Delivery {
    let mut record = Record::default();
    let (mut kustomization, listed) = match tools.files.kustomization_in(&folder.location) {
        Some(file) => (Kustomization::read(&file, &mut record), Vec::new()),
        None => generated(tools, spec, folder, &mut record),
    };
    // Flux edits the folder's own kustomization. It is no overlay, so patches see the old namespace.
    let fields = &mut kustomization.fields;
    for (own, field) in [
        ("targetNamespace", "namespace"),
        ("namePrefix", "namePrefix"),
        ("nameSuffix", "nameSuffix"),
    ] {
        if spec.text(&[own]).is_some() {
            fields.set(field, spec.at(&[own]));
        }
    }
    let mut components = spec.list("components");
    if spec.is_on(&["ignoreMissingComponents"]) {
        components.retain(|entry| {
            folder
                .location
                .join(entry.value.as_str().unwrap_or_default())
                .is_dir()
        });
    }
    fields.append("components", components);
    fields.append("patches", spec.list("patches"));
    fields.append("images", spec.list("images"));
    let manifests = kustomize::build(tools, &kustomization, listed, &mut record);
    if let Some(namespace) = spec.text(&["targetNamespace"]) {
        record
            .holes
            .iter_mut()
            .for_each(|hole| _ = hole.namespace.get_or_insert(namespace.into()));
    }
    Delivery {
        cluster: remote_cluster(spec),
        manifests,
        record,
        post_build: Some(PostBuild {
            settings: spec.at(&["postBuild"]),
            common_metadata: spec.at(&["commonMetadata"]),
            namespace: object
                .text(&["metadata", "namespace"])
                .unwrap_or_default()
                .to_owned(),
        }),
        is_from_repository: true,
    }
}

/// For a folder with no kustomization, Flux lists all YAML below, and stops at folders that have one.
fn generated(
    tools: &Tools,
    spec: &Traced,
    folder: &InRepository,
    record: &mut Record,
) -> (Kustomization, Vec<Manifest>) {
    let mut kustomization = Kustomization::empty(&folder.location, spec.at(&["path"]).site());
    let has_kustomization =
        |path: &Path| path.is_dir() && tools.files.kustomization_in(path).is_some();
    let mut manifests = Vec::new();
    let mut bases = Vec::new();
    for path in entries_below(&folder.location, usize::MAX, &|path| {
        !has_kustomization(path)
    }) {
        let is_base = has_kustomization(&path);
        if !is_base && !has_extension(&path, &["yaml", "yml"]) {
            continue;
        }
        let ignored = IgnoreRules::down_to(
            ".sourceignore",
            &folder.top,
            crate::workspace::paths::folder_of(&path),
        );
        if ignored.cover(&path, is_base) {
            continue;
        } else if is_base {
            bases.push(kustomization.fields.respelt(path.to_string_lossy()));
        } else if let Ok(file) = tools.files.open(&folder.location, &path) {
            manifests.extend(kustomize::read_file(
                tools,
                &file,
                Strictness::Found,
                record,
            ));
        }
    }
    kustomization.fields.append("resources", bases);
    (kustomization, manifests)
}

/// What Flux does to the objects after the build.
pub struct PostBuild {
    settings: Traced,
    common_metadata: Traced,
    /// Where its ConfigMaps and Secrets are.
    namespace: String,
}

impl PostBuild {
    /// The kind and name of each source of variables.
    fn sources(&self) -> impl Iterator<Item = (&str, &str, bool)> {
        let entries = self.settings.cursor().get("substituteFrom").items();
        entries.map(|entry| {
            let text = |field| entry.get(field).str().unwrap_or_default();
            (
                text("kind"),
                text("name"),
                entry.get("optional").bool() == Some(true),
            )
        })
    }

    /// Whether every ConfigMap that it reads has been built.
    pub fn is_ready(&self, neighbours: &Neighbours<'_>) -> bool {
        self.sources().all(|(kind, name, _)| {
            kind != "ConfigMap" || neighbours.has(kind, &self.namespace, name)
        })
    }

    pub fn variables(&self, neighbours: &Neighbours<'_>) -> Variables {
        let mut variables = Variables::default();
        for (kind, name, is_optional) in self.sources() {
            match neighbours.find(kind, &self.namespace, name) {
                Some(source) if kind == "ConfigMap" => variables.add_known(&source.value["data"]),
                // Only its keys are read.
                Some(secret) => ["data", "stringData"]
                    .iter()
                    .for_each(|field| variables.add_hidden(&secret.value[field])),
                None if is_optional
                    && kind == "ConfigMap"
                    && !neighbours.is_written_anywhere(kind, name) => {}
                None => variables.has_hidden_source = true,
            }
        }
        variables.add_known(&self.settings.value["substitute"]);
        variables
    }

    pub fn finish(&self, variables: &Variables, manifests: &mut [Manifest], record: &mut Record) {
        // With no variables Flux skips the step, and `${NAME}` reaches the cluster as it is.
        if !variables.is_empty() || self.settings.value["substituteStrategy"] == "Always" {
            for manifest in manifests.iter_mut() {
                record
                    .faults
                    .extend(variables.fill_in(&mut manifest.object));
            }
        }
        add_common_metadata(manifests, &self.common_metadata);
    }
}
