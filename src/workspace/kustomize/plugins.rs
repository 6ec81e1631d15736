//! `generators` and `transformers`. The built-in ones are carried out, and the others never run.

use std::path::Path;

use super::field_specs::{self, FieldSpec};
use super::transformers::{self, Affix, NamespaceChange};
use super::{Builder, Gathered, Kustomization, read_file};
use crate::engine::graph::coverage::{Hole, HoleCause};
use crate::engine::model::kind::Kind;
use crate::workspace::files::Strictness;
use crate::workspace::origin::Traced;

impl Builder<'_> {
    /// `list` is the field that names them.
    pub(super) fn run_plugins(
        &mut self,
        list: &str,
        kustomization: &Kustomization,
        gathered: &mut Gathered,
    ) {
        let folder = &kustomization.folder;
        for entry in kustomization.fields.list(list) {
            for plugin in self.settings_of(&entry, folder, gathered) {
                if plugin.value["apiVersion"] == "builtin"
                    && self.run_built_in(&plugin, folder, gathered)
                {
                    continue;
                }
                let mut hole = Hole::new(
                    HoleCause::Plugin,
                    plugin.text(&["kind"]).unwrap_or_default(),
                );
                if self.only_decrypts_secrets(&plugin, folder) {
                    hole = hole.of_kind(Kind::Secret);
                }
                gathered.holes.push(hole);
                // It could change any field of any object.
                self.record.is_doubtful |= list == "transformers";
            }
        }
    }

    /// An entry is the settings themselves, a file of them, or a kustomization that builds them.
    fn settings_of(
        &mut self,
        entry: &Traced,
        folder: &Path,
        gathered: &mut Gathered,
    ) -> Vec<Traced> {
        if entry.value.as_str().is_some_and(|text| text.contains('\n')) {
            return self.parse(entry);
        }
        let mut settings = Gathered::default();
        self.add_entry(entry, folder, &mut settings);
        gathered.holes.append(&mut settings.holes);
        settings
            .resources
            .into_iter()
            .map(|one| one.manifest.object)
            .collect()
    }

    /// Whether its input is a list of files that hold only Secrets, as for ksops.
    fn only_decrypts_secrets(&mut self, plugin: &Traced, folder: &Path) -> bool {
        let mut objects = Vec::new();
        for entry in plugin.list("files") {
            if let Ok(file) = self
                .tools
                .files
                .open(folder, entry.value.as_str().unwrap_or_default())
            {
                objects.extend(read_file(self.tools, &file, Strictness::Found, self.record));
            }
        }
        !objects.is_empty()
            && objects
                .iter()
                .all(|one| one.object.value["kind"] == "Secret")
    }

    /// `false` for one that is not known.
    fn run_built_in(&mut self, plugin: &Traced, folder: &Path, gathered: &mut Gathered) -> bool {
        let specs = FieldSpec::read_all(&plugin.value["fieldSpecs"]);
        let resources = &mut gathered.resources;
        match plugin.text(&["kind"]).unwrap_or_default() {
            "PatchTransformer" => self.patch(plugin, folder, gathered),
            "PatchJson6902Transformer" => {
                let mut entry = plugin.clone();
                entry.set("patch", plugin.at(&["jsonOp"]));
                self.patch(&entry, folder, gathered);
            }
            "PatchStrategicMergeTransformer" => {
                let inline = plugin.text(&["patches"]).map(|_| plugin.at(&["patches"]));
                for entry in plugin.list("paths").into_iter().chain(inline) {
                    self.patch_by_path_or_text(&entry, folder, gathered);
                }
            }
            "NamespaceTransformer" => namespace_change(plugin, specs).apply(gathered),
            "PrefixSuffixTransformer" | "PrefixTransformer" | "SuffixTransformer" => {
                for (field, affix) in [("prefix", Affix::Prefix), ("suffix", Affix::Suffix)] {
                    if let Some(text) = plugin.text(&[field]) {
                        transformers::add_affix(resources, affix, text, &specs);
                    }
                }
            }
            "LabelTransformer" => {
                transformers::add_pairs(resources, plugin.at(&["labels"]), &specs)
            }
            "AnnotationsTransformer" => {
                transformers::add_pairs(resources, plugin.at(&["annotations"]), &specs)
            }
            "ImageTagTransformer" => {
                transformers::set_image(resources, &plugin.at(&["imageTag"]), &specs)
            }
            "ReplicaCountTransformer" => {
                transformers::set_replicas(resources, &plugin.at(&["replica"]))
            }
            "ReplacementTransformer" => self.replace(plugin, folder, gathered),
            kind @ ("ConfigMapGenerator" | "SecretGenerator") => {
                let mut entry = plugin.clone();
                entry.set("name", plugin.at(&["metadata", "name"]));
                entry.set("namespace", plugin.at(&["metadata", "namespace"]));
                let kind = if kind == "SecretGenerator" {
                    Kind::Secret
                } else {
                    Kind::ConfigMap
                };
                self.generate_one(kind, &entry, &plugin.at(&["options"]), folder, gathered);
            }
            "HelmChartInflationGenerator" => self.add_chart(plugin, plugin, folder, gathered),
            _ => return false,
        }
        true
    }
}

fn namespace_change(plugin: &Traced, specs: Vec<FieldSpec>) -> NamespaceChange {
    let subjects = serde_json::from_value(plugin.value["setRoleBindingSubjects"].clone());
    NamespaceChange {
        namespace: plugin.at(&["metadata", "namespace"]),
        fields: if specs.is_empty() {
            field_specs::namespaces()
        } else {
            specs
        },
        subjects: subjects.unwrap_or_default(),
        only_where_unset: plugin.is_on(&["unsetOnly"]),
    }
}
