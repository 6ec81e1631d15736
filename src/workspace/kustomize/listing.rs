//! What the kustomizations of a repository list, read without building any of them.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;
use serde_json::Value;

use super::Kustomization;
use crate::workspace::files::{File, Files, Guess};
use crate::workspace::paths::resolve;
use crate::workspace::record::Record;

#[derive(Default)]
pub struct Listed {
    /// Files and folders under `resources` and `components`, and each component's own folder.
    pub parts: HashSet<PathBuf>,
    /// Patches, values and settings, which are no manifests.
    pub inputs: HashSet<PathBuf>,
    /// Of those, the patches.
    pub patches: HashSet<PathBuf>,
}

impl Listed {
    pub fn in_files(files: &Files) -> Self {
        let kustomizations = files
            .asked_for
            .par_iter()
            .filter(|file| file.guess == Guess::Kustomization);
        kustomizations.map(|file| Self::in_one(files, file)).reduce(
            Self::default,
            |mut all, one| {
                all.parts.extend(one.parts);
                all.inputs.extend(one.inputs);
                all.patches.extend(one.patches);
                all
            },
        )
    }

    fn in_one(files: &Files, file: &Arc<File>) -> Self {
        let kustomization = Kustomization::read(file, &mut Record::default());
        let fields = &kustomization.fields.value;
        let locate = |lists: &[&str], field: &[&str]| -> HashSet<PathBuf> {
            let entries = lists.iter().flat_map(|list| items(&fields[list]));
            let values =
                entries.flat_map(|entry| items(field.first().map_or(entry, |field| &entry[field])));
            values
                .filter_map(Value::as_str)
                .map(|text| real_path(files, file.folder(), text))
                .collect()
        };
        let mut listed = Self {
            parts: locate(&["resources", "bases", "components"], &[]),
            inputs: locate(
                &[
                    "generators",
                    "transformers",
                    "configurations",
                    "crds",
                    "validators",
                ],
                &[],
            ),
            patches: locate(&["patches", "patchesJson6902"], &["path"]),
        };
        listed
            .patches
            .extend(locate(&["patchesStrategicMerge"], &[]));
        listed.inputs.extend(listed.patches.iter().cloned());
        listed.inputs.extend(locate(&["replacements"], &["path"]));
        listed.inputs.extend(locate(
            &["configMapGenerator", "secretGenerator"],
            &["files"],
        ));
        listed
            .inputs
            .extend(locate(&["helmCharts"], &["valuesFile"]));
        listed
            .inputs
            .extend(locate(&["helmCharts"], &["additionalValuesFiles"]));
        if fields["kind"] == "Component" {
            listed.parts.insert(file.folder().to_owned());
        }
        listed
    }
}

/// The items of a list, or else the value itself.
fn items(value: &Value) -> &[Value] {
    value
        .as_array()
        .map_or(std::slice::from_ref(value), Vec::as_slice)
}

/// A generator's file can be written `KEY=PATH`.
fn real_path(files: &Files, folder: &Path, text: &str) -> PathBuf {
    let path = resolve(folder, text.rsplit('=').next().unwrap_or(text));
    match files.known(&path) {
        Some(_) => path,
        None => files.locate(&path).unwrap_or(path),
    }
}
