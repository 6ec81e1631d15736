//! The fields of a kustomization that change objects: labels, patches and the like.

use serde_json::Value;

use super::{Kustomization, Site, mark_as_input, values_of};
use crate::engine::model::cursor::Cursor;
use crate::engine::model::path::FieldPath;
use crate::workspace::change::{Change, Effect, Steps, Target, Written, effects_of, steps};
use crate::workspace::files::{Files, Role};
use crate::workspace::layer::Placement;
use crate::workspace::paths::resolve;
use crate::workspace::recognise::Reason;

const WORKLOADS: &str = "Deployment|StatefulSet|DaemonSet|ReplicaSet|Job";

impl Kustomization {
    pub(super) fn add_transformers(&mut self, files: &mut Files, fields: Cursor<'_>, site: &Site) {
        self.add_labels(fields);
        for list in ["patches", "patchesJson6902", "patchesStrategicMerge"] {
            for (index, patch) in fields.get(list).items().enumerate() {
                self.add_patch(
                    files,
                    patch,
                    site.path.clone().field(list).index(index),
                    site,
                );
            }
        }
        self.add_replacements(files, fields, site);
        for transformer in fields.get("transformers").items() {
            self.add_transformer(files, transformer.str().unwrap_or_default(), site);
        }
        if fields.get("images").has_items() {
            let image = steps(&["spec", "template", "spec", "containers", "*", "image"]);
            self.add_change(Target::of_kinds(WORKLOADS), vec![Effect::Replace(image)]);
        }
        if fields.get("replicas").has_items() {
            let replicas = Effect::Replace(steps(&["spec", "replicas"]));
            self.add_change(Target::of_kinds("Deployment|StatefulSet"), vec![replicas]);
        }
    }

    fn add_change(&mut self, target: Target, effects: Vec<Effect>) {
        self.layer.changes.push(Change {
            target,
            effects,
            written: Written::default(),
        });
    }

    fn add_labels(&mut self, fields: Cursor<'_>) {
        self.add_label_set(fields.get("commonLabels"), true, true);
        self.add_label_set(fields.at(&["commonMetadata", "labels"]), false, false);
        for set in fields.get("labels").items() {
            let is_on = |name| set.get(name).bool() == Some(true);
            let selectors = is_on("includeSelectors");
            self.add_label_set(
                set.get("pairs"),
                selectors || is_on("includeTemplates"),
                selectors,
            );
        }
    }

    fn add_label_set(&mut self, pairs: Cursor<'_>, in_templates: bool, in_selectors: bool) {
        if !pairs.exists() {
            return;
        }
        let below = |map: &[&str]| -> Vec<Effect> {
            let set = |(key, value): (&str, Cursor<'_>)| {
                let at = steps(&[map, &[key]].concat());
                match value.str().filter(|text| !text.contains("${")) {
                    Some(text) => Effect::Set(at, text.to_owned()),
                    None => Effect::Replace(at),
                }
            };
            pairs.entries().map(set).collect()
        };
        self.add_change(Target::default(), below(&["metadata", "labels"]));
        if in_templates {
            let template = below(&["spec", "template", "metadata", "labels"]);
            self.add_change(Target::of_kinds(WORKLOADS), template);
            let job = [
                "spec",
                "jobTemplate",
                "spec",
                "template",
                "metadata",
                "labels",
            ];
            self.add_change(Target::of_kinds("CronJob"), below(&job));
        }
        if in_selectors {
            let selector = below(&["spec", "selector", "matchLabels"]);
            self.add_change(
                Target::of_kinds("Deployment|StatefulSet|DaemonSet"),
                selector,
            );
            self.add_change(Target::of_kinds("Service"), below(&["spec", "selector"]));
            let policy = Effect::Disturb(steps(&["spec"]));
            self.add_change(Target::of_kinds("NetworkPolicy"), vec![policy]);
        }
    }

    fn add_patch(&mut self, files: &mut Files, patch: Cursor<'_>, at: FieldPath, site: &Site) {
        // An item of `patchesStrategicMerge` is a path, or the patch itself.
        let inline = patch.get("patch").str().or(patch.str());
        let path = patch.get("path").str().or(patch.str());
        let file = path.and_then(|path| files.open(&resolve(&site.folder, path)));
        let text = file.map_or(inline.unwrap_or_default(), |file| files.all[file].text());
        let patches = values_of(text);
        let target = patch.get("target");
        if patch.get("patch").is_unknown() && target.exists() {
            self.add_change(
                Target::read(target),
                vec![Effect::Disturb(steps(&["spec"]))],
            );
        }
        if let Some(file) = file.map(|file| &mut files.all[file]) {
            let is_json_patch = patches.iter().any(|(_, patch)| patch.is_array());
            file.role = match is_json_patch {
                true => Role::PassedOver(Reason::BuildInput),
                false => Role::Patch,
            };
        }
        let written_target = target
            .exists()
            .then(|| (site.file, site.offset, at.field("target")));
        for (offset, body) in patches {
            let mut effects = effects_of(&body);
            if patch.at(&["options", "allowNameChange"]).bool() == Some(true) {
                effects.push(Effect::Replace(steps(&["metadata", "name"])));
            }
            self.layer.changes.push(Change {
                target: match target.exists() {
                    true => Target::read(target),
                    false => Target::named_by(&body),
                },
                effects,
                written: Written {
                    target: written_target.clone(),
                    fragment: file.filter(|_| body.is_object()).map(|file| (file, offset)),
                },
            });
        }
    }

    fn add_replacements(&mut self, files: &mut Files, fields: Cursor<'_>, site: &Site) {
        for item in fields.get("replacements").items() {
            self.add_replacement(item);
            for (_, value) in read_input(files, item.get("path").str(), site) {
                let root = Cursor::new(&value);
                root.items()
                    .chain([root])
                    .for_each(|one| self.add_replacement(one));
            }
        }
    }

    fn add_replacement(&mut self, replacement: Cursor<'_>) {
        for target in replacement.get("targets").items() {
            let paths = target.get("fieldPaths").items().filter_map(Cursor::str);
            let effects = paths.map(|path| Effect::Replace(dotted(path)));
            self.add_change(Target::read(target.get("select")), effects.collect());
        }
        // The source is not changed, but must still be found after a migration.
        if replacement.get("source").exists() {
            self.add_change(Target::read(replacement.get("source")), Vec::new());
        }
    }

    fn add_transformer(&mut self, files: &mut Files, entry: &str, site: &Site) {
        let mut settings = read_input(files, Some(entry), site);
        settings.extend(
            values_of(entry)
                .into_iter()
                .filter(|(_, one)| one.is_object()),
        );
        let anything = || vec![Effect::Disturb(steps(&["spec"]))];
        if settings.is_empty() {
            self.add_change(Target::default(), anything());
        }
        for (_, value) in &settings {
            let root = Cursor::new(value);
            match root.get("kind").str().unwrap_or_default() {
                "NamespaceTransformer" => self.layer.namespace = Some(Placement::Unknown),
                "PrefixSuffixTransformer" | "PrefixTransformer" | "SuffixTransformer" => {
                    self.layer.renames = true;
                }
                "ReplacementTransformer" => self.add_replacements(files, root, site),
                "PatchTransformer" => {
                    let first = self.layer.changes.len();
                    self.add_patch(files, root, FieldPath::default(), site);
                    // Its target is in another file than the site's.
                    let added = self.layer.changes.iter_mut().skip(first);
                    added.for_each(|change| change.written.target = None);
                }
                _ if root.get("fieldSpecs").has_items() => {
                    for spec in root.get("fieldSpecs").items() {
                        let path = spec.get("path").str().unwrap_or("spec").replace("[]", "");
                        let at = path.split('/').map(str::to_owned).collect();
                        self.add_change(Target::read(spec), vec![Effect::Disturb(at)]);
                    }
                }
                _ => self.add_change(Target::default(), anything()),
            }
        }
    }
}

/// A replacement's field path, as in `spec.listeners.[name=web].hostname`.
fn dotted(path: &str) -> Steps {
    let mut steps = Steps::new();
    let mut rest = path;
    while !rest.is_empty() {
        let bracketed = rest
            .strip_prefix('[')
            .and_then(|inner| inner.split_once(']'));
        let (step, after) = bracketed.or(rest.split_once('.')).unwrap_or((rest, ""));
        steps.push(if step.contains('=') { "*" } else { step }.to_owned());
        rest = after.trim_start_matches('.');
    }
    steps
}

fn read_input(files: &mut Files, path: Option<&str>, site: &Site) -> Vec<(usize, Value)> {
    let Some(file) = path.and_then(|path| files.open(&resolve(&site.folder, path))) else {
        return Vec::new();
    };
    let location = files.all[file].location.clone();
    mark_as_input(files, &location);
    values_of(files.all[file].text())
}
