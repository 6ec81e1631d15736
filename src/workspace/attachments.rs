//! Keeps kustomize's patches attached through a migration: a patch's target moves with its
//! objects, or they all stay.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;
use std::sync::Arc;

use serde_json::Value;

use super::Workspace;
use super::kustomize::PatchUse;
use super::origin::Site;
use crate::engine::alias::edit::{self, Edit};
use crate::engine::alias::migrate::Migration;
use crate::engine::model::Shape;
use crate::engine::model::kind::Gvk;
use crate::engine::model::path::Segment;
use crate::manifest::migrate::{Constraint, can_edit};

/// A file, and the offset of a document in it.
type DocumentId = (Arc<Path>, usize);

/// `None` for what is inside a string or comes from a chart, which cannot be edited.
fn document_of(site: &Site) -> Option<DocumentId> {
    Some((site.file().location.clone(), site.document_offset()?))
}

/// What a migration would make of an object.
#[derive(Clone)]
struct Move {
    document: DocumentId,
    /// Only its `apiVersion` and `kind`, afterwards.
    to: Value,
    changes_type: bool,
    edits: Vec<Edit>,
}

/// A patch, and the objects that it selects in any build.
struct Attachment<'a> {
    patch: &'a PatchUse,
    objects: Vec<Move>,
    passed_by: Vec<&'a Value>,
}

/// By file, then by the offset of a document.
pub type FileConstraints = BTreeMap<Arc<Path>, BTreeMap<usize, Constraint>>;

pub fn constraints(workspace: &Workspace, migration: &Migration<'_>) -> FileConstraints {
    let attachments = attachments(workspace, migration);
    let mut kept = BTreeSet::new();
    // Keeping one object back can part it from the others that its patch selects.
    let retargets = loop {
        let count = kept.len();
        let mut retargets = Vec::new();
        for attachment in &attachments {
            match attachment.follow(migration, &kept) {
                Some(edits) => retargets.extend(edits),
                None => {
                    kept.extend(
                        attachment
                            .objects
                            .iter()
                            .map(|object| object.document.clone()),
                    );
                    kept.extend(attachment.patch.fragment.as_ref().and_then(document_of));
                }
            }
        }
        if kept.len() == count {
            break retargets;
        }
    };
    let mut constraints = FileConstraints::new();
    for ((file, offset), edit) in retargets {
        let constraint = constraints
            .entry(file)
            .or_default()
            .entry(offset)
            .or_default();
        constraint.edits.push(edit);
    }
    for (file, offset) in kept {
        constraints
            .entry(file)
            .or_default()
            .entry(offset)
            .or_default()
            .must_stay = true;
    }
    constraints
}

impl Workspace {
    /// The files that hold merge patches, which are fragments.
    pub fn patch_files(&self) -> BTreeSet<Arc<Path>> {
        let fragments = self
            .patches
            .iter()
            .filter_map(|patch| document_of(patch.fragment.as_ref()?));
        fragments.map(|(file, _)| file).collect()
    }
}

fn attachments<'a>(workspace: &'a Workspace, migration: &Migration<'_>) -> Vec<Attachment<'a>> {
    let mut attachments = BTreeMap::new();
    let mut planned = HashMap::new();
    for patch in &workspace.patches {
        // A base is read once for each overlay, and its patches with it.
        let written = [&patch.target_site, &patch.fragment].map(|site| site.as_ref().map(Site::id));
        let attachment = attachments.entry(written).or_insert_with(|| Attachment {
            patch,
            objects: Vec::new(),
            passed_by: Vec::new(),
        });
        attachment.passed_by.extend(&patch.passed_by);
        for site in &patch.objects {
            let moved = planned
                .entry(site.id())
                .or_insert_with(|| Move::of(site, migration));
            attachment.objects.extend(moved.clone());
        }
    }
    attachments.into_values().collect()
}

impl Move {
    fn of(site: &Site, migration: &Migration<'_>) -> Option<Self> {
        let document = site.file().document_at(site.document_offset()?)?;
        let object = site.path.resolve(&document.parse().ok()?)?.clone();
        let mut edits = migration.plan(&object).edits;
        let is_whole_document = site.path.0.is_empty();
        if site.file().rank.is_none()
            || !edits.is_empty() && is_whole_document && !can_edit(&document, &edits)
        {
            edits.clear();
        }
        let mut moved = object.clone();
        edits.iter().for_each(|edit| _ = edit.apply(&mut moved));
        Some(Self {
            document: document_of(site)?,
            to: serde_json::json!({"apiVersion": moved["apiVersion"], "kind": moved["kind"]}),
            changes_type: Gvk::of(&moved) != Gvk::of(&object),
            edits,
        })
    }

    /// Whether it moves a field at, above or below these steps.
    fn touches(&self, steps: &[String]) -> bool {
        self.edits.iter().any(|edit| {
            let path = edit.parent.clone().field(&edit.field);
            let is_same = |(segment, step): (&Segment, &String)| match segment {
                Segment::Field(name) => name == step,
                Segment::Index(_) => true,
            };
            !steps.is_empty() && path.0.iter().zip(steps).all(is_same)
        })
    }
}

impl Attachment<'_> {
    /// The edits that keep it attached. `None` if there are none that would.
    fn follow(
        &self,
        migration: &Migration<'_>,
        kept: &BTreeSet<DocumentId>,
    ) -> Option<Vec<(DocumentId, Edit)>> {
        let moves = |object: &&Move| !object.edits.is_empty() && !kept.contains(&object.document);
        let moving: Vec<_> = self.objects.iter().filter(moves).collect();
        let all_move = moving.len() == self.objects.len();
        let fragment = self
            .patch
            .fragment
            .as_ref()
            .and_then(|site| fragment_move(site, migration));
        let fragment = fragment
            .filter(|fragment| !fragment.edits.is_empty() && !kept.contains(&fragment.document));
        if let Some(fragment) = &fragment {
            // It would write new fields into an object of the old type, or no longer find it.
            let agrees = |object: &&Move| object.to == fragment.to;
            let is_along = all_move && moving.iter().all(agrees);
            if !is_along
                && self
                    .objects
                    .iter()
                    .any(|object| object.to != fragment.to || object.changes_type)
            {
                return None;
            }
        }
        let is_touched =
            |object: &&Move| self.patch.changed.iter().any(|steps| object.touches(steps));
        if fragment.is_none() && moving.iter().any(is_touched) {
            return None;
        }
        let takes =
            |object: &&Move| Gvk::of(&object.to).is_some_and(|to| self.patch.target.takes_type(to));
        if moving.iter().all(takes) || self.patch.target_site.is_none() && fragment.is_some() {
            return Some(Vec::new());
        }
        let to = &moving.first()?.to;
        if !all_move || moving.iter().any(|object| object.to != *to) {
            return None;
        }
        // The target would then select these as well.
        if self.passed_by.contains(&to) {
            return None;
        }
        let site = self.patch.target_site.as_ref()?;
        let document = document_of(site)?;
        let edits = retarget(site, Gvk::of(to)?)?.into_iter();
        Some(edits.map(|edit| (document.clone(), edit)).collect())
    }
}

fn fragment_move(site: &Site, migration: &Migration<'_>) -> Option<Move> {
    let migration = Migration {
        shape: Shape::Patch,
        held_back: migration.held_back.clone(),
        ..*migration
    };
    Move::of(site, &migration)
}

/// `None` where the target cannot be edited.
fn retarget(site: &Site, to: Gvk<'_>) -> Option<Vec<Edit>> {
    site.file().rank?;
    let document = site.file().document_at(site.document_offset()?)?;
    let value = document.parse().ok()?;
    let target = site.path.resolve(&value)?;
    let mut edits = Vec::new();
    for (field, new) in [
        ("group", to.group),
        ("version", to.version),
        ("kind", to.kind),
    ] {
        if target.get(field).is_some_and(|old| old != new) {
            edits.push(Edit {
                parent: site.path.clone(),
                field: field.to_owned(),
                change: edit::FieldChange::Set(new.into()),
            });
        }
    }
    can_edit(&document, &edits).then_some(edits)
}
