//! Finds the objects that a patch is for, and applies it to them.

use std::path::Path;

use serde_json::Value;

use super::merge::{self, Lists};
use super::resource::{Resource, ResourceId};
use super::selector::PatchTarget;
use super::{Builder, Gathered, json_patch, spelling};
use crate::engine::model::path::Segment;
use crate::workspace::origin::{Site, Traced};
use crate::workspace::record::BuildFault;

/// Where a patch or replacement names the type of its objects, which a migration must keep in step.
#[derive(Clone)]
pub struct PatchUse {
    pub target: PatchTarget,
    /// Its `target` or `select`, if it has one.
    pub target_site: Option<Site>,
    /// A merge patch's own document.
    pub fragment: Option<Site>,
    /// The fields that it changes, each as map keys and list indexes.
    pub changed: Vec<Vec<String>>,
    pub objects: Vec<Site>,
    /// The `apiVersion` and `kind` of objects that it would select too, if it named their type.
    pub passed_by: Vec<Value>,
}

impl Builder<'_> {
    /// An entry of `patches`, or anything else with `patch` or `path`, and `target`.
    pub(super) fn patch(&mut self, entry: &Traced, folder: &Path, gathered: &mut Gathered) {
        let text = match entry.text(&["patch"]) {
            Some(_) => Some(entry.at(&["patch"])),
            None => entry
                .text(&["path"])
                .and_then(|_| self.text_of(&entry.at(&["path"]), folder)),
        };
        if let Some(text) = text {
            self.patch_with(&text, entry, gathered);
        }
    }

    /// An entry of `patchesStrategicMerge`, which is a path or a patch.
    pub(super) fn patch_by_path_or_text(
        &mut self,
        entry: &Traced,
        folder: &Path,
        gathered: &mut Gathered,
    ) {
        let is_inline = entry
            .value
            .as_str()
            .is_some_and(|text| text.contains(['\n', '{']));
        let text = if is_inline {
            Some(entry.clone())
        } else {
            self.text_of(entry, folder)
        };
        if let Some(text) = text {
            self.patch_with(&text, entry, gathered);
        }
    }

    fn patch_with(&mut self, text: &Traced, entry: &Traced, gathered: &mut Gathered) {
        let mut documents = self.parse(text);
        for patch in &mut documents {
            match &patch.value {
                Value::Array(_) => self.apply_operations(patch, entry, gathered),
                Value::Object(_) => {
                    spelling::respell(&mut patch.value, text.value.as_str().unwrap_or_default());
                    self.apply_merge(patch, entry, gathered);
                }
                _ => self.record.fail(BuildFault::sure(
                    text.site(),
                    "this is neither a merge patch nor a JSON patch, so kustomize stops",
                )),
            }
        }
    }

    fn apply_operations(&mut self, operations: &Traced, entry: &Traced, gathered: &mut Gathered) {
        if entry.value["target"].is_null() {
            let fault = BuildFault::sure(
                entry.site(),
                "this JSON patch has no target, so kustomize stops",
            );
            return self
                .record
                .fail(fault.with_help("Add a target with the kind and name of the object."));
        }
        let target = PatchTarget::read(&entry.value["target"]);
        let operations = operations.clone().into_items();
        let pointers = operations
            .iter()
            .flat_map(|one| one.text(&["path"]).into_iter().chain(one.text(&["from"])));
        let changed =
            pointers.map(|pointer| pointer.split('/').skip(1).map(str::to_owned).collect());
        self.note_use(
            &target,
            Some(entry.at(&["target"]).site()),
            None,
            changed,
            gathered,
        );

        let is_sure = !self.record.is_doubtful;
        for resource in gathered
            .resources
            .iter_mut()
            .filter(|one| target.selects(one))
        {
            for operation in &operations {
                if let Err(error) = resource.change(|object| json_patch::apply(object, operation)) {
                    let message = format!("{} {error}, so this patch stops kustomize", resource.id);
                    self.record.fail(BuildFault {
                        is_sure,
                        ..BuildFault::sure(operation.at(&["path"]).site(), message)
                    });
                    break;
                }
            }
        }
    }

    fn apply_merge(&mut self, patch: &Traced, entry: &Traced, gathered: &mut Gathered) {
        let has_target = !entry.value["target"].is_null();
        let named = ResourceId::of(&patch.value);
        let target = match has_target {
            true => PatchTarget::read(&entry.value["target"]),
            false => PatchTarget::named(&named),
        };
        let target_site = has_target.then(|| entry.at(&["target"]).site().clone());
        self.note_use(
            &target,
            target_site.as_ref(),
            Some(patch.site()),
            fields_set_by(&patch.value),
            gathered,
        );

        let selects = |resource: &Resource| match has_target {
            true => target.selects(resource),
            false => target.selects_any_id(resource),
        };
        if !has_target && !gathered.resources.iter().any(selects) {
            if self.may_lack_objects(gathered) {
                let mut fragment = patch.respelt(Value::Null);
                merge::merge(
                    &mut fragment,
                    patch.clone(),
                    "",
                    Lists::of_group(&named.group),
                );
                return self.record.fragments.push(fragment);
            }
            let fault = BuildFault::sure(
                patch.site(),
                format!("the build has no {named} to patch, so kustomize stops"),
            );
            return self
                .record
                .fail(fault.with_help(
                    "Give the patch the object's apiVersion, kind, name and namespace.",
                ));
        }
        if merge::deletes(&patch.value) {
            return gathered.resources.retain(|resource| !selects(resource));
        }
        for resource in gathered.resources.iter_mut().filter(|one| selects(one)) {
            let lists = Lists::of_group(&resource.id.group);
            resource.change(|object| merge_keeping_identity(object, patch, entry, lists));
        }
    }

    pub(super) fn note_use(
        &mut self,
        target: &PatchTarget,
        target_site: Option<&Site>,
        fragment: Option<&Site>,
        changed: impl Iterator<Item = Vec<String>>,
        gathered: &Gathered,
    ) {
        if !self.tools.records_patches {
            return;
        }
        let near = gathered
            .resources
            .iter()
            .filter(|one| target.selects_but_for_type(one));
        let (selected, others): (Vec<_>, Vec<_>) = near.partition(|one| target.selects(one));
        let type_of = |resource: &Resource| {
            let value = &resource.object().value;
            serde_json::json!({"apiVersion": value["apiVersion"], "kind": value["kind"]})
        };
        self.record.patches.push(PatchUse {
            target: target.clone(),
            target_site: target_site.cloned(),
            fragment: fragment.cloned(),
            changed: changed.collect(),
            objects: selected
                .iter()
                .map(|one| one.object().site().clone())
                .collect(),
            passed_by: others.into_iter().map(type_of).collect(),
        });
    }
}

/// A patch's own name and type only say what it is for, unless its options allow more.
fn merge_keeping_identity(object: &mut Traced, patch: &Traced, entry: &Traced, lists: Lists) {
    let mut kept = vec![&["apiVersion"][..], &["metadata", "namespace"]];
    if !entry.is_on(&["options", "allowKindChange"]) {
        kept.push(&["kind"]);
    }
    if !entry.is_on(&["options", "allowNameChange"]) {
        kept.push(&["metadata", "name"]);
    }
    let before: Vec<_> = kept.iter().map(|fields| object.at(fields)).collect();
    merge::merge(object, patch.clone(), "", lists);
    for (fields, old) in kept.into_iter().zip(before) {
        match (old.value.is_null(), fields.last()) {
            (true, Some(last)) => {
                _ = object.edit(&[Segment::Field("metadata".into())], |metadata| {
                    metadata.remove(last)
                })
            }
            _ => object.set_at(fields, old),
        }
    }
}

/// The paths of the lists and scalars in a merge patch, but for those that name its object.
fn fields_set_by(patch: &Value) -> impl Iterator<Item = Vec<String>> {
    let top = patch.as_object().into_iter().flatten();
    let content =
        top.filter(|(name, _)| !matches!(name.as_str(), "apiVersion" | "kind" | "metadata"));
    let mut open: Vec<_> = content
        .map(|(name, field)| (vec![name.clone()], field))
        .collect();
    std::iter::from_fn(move || {
        loop {
            let (path, value) = open.pop()?;
            let Some(fields) = value.as_object() else {
                return Some(path);
            };
            open.extend(
                fields
                    .iter()
                    .map(|(name, field)| ([&path[..], std::slice::from_ref(name)].concat(), field)),
            );
        }
    })
}
