//! Keeps kustomize's patches attached through a migration: a patch's target moves with its
//! objects, or they all stay.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::change::{Change, Target};
use super::{FileId, Role, Workspace, layer};
use crate::engine::alias::edit::{self, Edit};
use crate::engine::alias::migrate::Migration;
use crate::engine::model::Shape;
use crate::engine::model::cursor::Cursor;
use crate::engine::model::kind::Gvk;
use crate::engine::model::path::{FieldPath, Segment};
use crate::manifest::migrate::{Constraint, can_edit};
use crate::manifest::{Document, documents};

/// A file, and the offset of a document in it.
type DocumentId = (FileId, usize);

/// What a migration would make of an object.
#[derive(Clone)]
struct Move {
    document: DocumentId,
    /// Only its `apiVersion` and `kind`, afterwards.
    to: Value,
    changes_type: bool,
    edits: Vec<Edit>,
}

/// A change, and the objects that it selects.
struct Attachment<'a> {
    change: &'a Change,
    objects: Vec<Move>,
}

/// By file, then by the offset of a document.
pub type Constraints = BTreeMap<FileId, BTreeMap<usize, Constraint>>;

pub fn constraints(workspace: &Workspace, migration: &Migration<'_>) -> Constraints {
    let attachments = attachments(workspace, migration);
    let mut kept = BTreeSet::new();
    // Keeping one object back can part it from the others that its patch selects.
    let retargets = loop {
        let count = kept.len();
        let mut retargets = Vec::new();
        for attachment in &attachments {
            match attachment.follow(workspace, migration, &kept) {
                Some(edits) => retargets.extend(edits),
                None => {
                    kept.extend(attachment.objects.iter().map(|object| object.document));
                    kept.extend(attachment.change.written.fragment);
                }
            }
        }
        if kept.len() == count {
            break retargets;
        }
    };
    let mut constraints = Constraints::new();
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

fn attachments<'a>(workspace: &'a Workspace, migration: &Migration<'_>) -> Vec<Attachment<'a>> {
    let mut attachments: Vec<Attachment<'_>> = Vec::new();
    for (id, file) in workspace.files.iter().enumerate() {
        let layers = || {
            workspace
                .uses(id)
                .iter()
                .filter_map(|one| one.layer.as_deref())
        };
        if file.role == Role::Patch || layers().next().is_none() {
            continue;
        }
        for document in documents(file.text()) {
            for object in document.objects().unwrap_or_default() {
                let changes = layers().flat_map(|one| layer::changes_of(Some(one), &object.value));
                let mut planned = None;
                for change in changes {
                    let plan = || Move::of(workspace, id, &document, &object.value, migration);
                    let moved = planned.get_or_insert_with(plan).clone();
                    // A base is read once for each overlay, and its patches with it.
                    let is_written = change.written != Default::default();
                    let is_same = |other: &&mut Attachment<'_>| {
                        std::ptr::eq(other.change, change)
                            || is_written && other.change.written == change.written
                    };
                    match attachments.iter_mut().find(is_same) {
                        Some(attachment) => attachment.objects.push(moved),
                        None => attachments.push(Attachment {
                            change,
                            objects: vec![moved],
                        }),
                    }
                }
            }
        }
    }
    attachments
}

impl Move {
    fn of(
        workspace: &Workspace,
        file: FileId,
        document: &Document<'_>,
        object: &Value,
        migration: &Migration<'_>,
    ) -> Self {
        let mut edits = migration.plan(object).edits;
        let is_whole_document = || document.parse().is_ok_and(|value| value == *object);
        if !workspace.may_rewrite(file)
            || !edits.is_empty() && is_whole_document() && !can_edit(document, &edits)
        {
            edits.clear();
        }
        let mut moved = object.clone();
        edits.iter().for_each(|edit| _ = edit.apply(&mut moved));
        Self {
            document: (file, document.offset),
            to: serde_json::json!({"apiVersion": moved["apiVersion"], "kind": moved["kind"]}),
            changes_type: Gvk::of(&moved) != Gvk::of(object),
            edits,
        }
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

fn document_at(workspace: &Workspace, (file, offset): DocumentId) -> Option<Document<'_>> {
    let mut all = documents(workspace.files[file].text()).into_iter();
    all.find(|document| document.offset == offset)
}

impl Attachment<'_> {
    /// The edits that keep it attached. `None` if there are none that would.
    fn follow(
        &self,
        workspace: &Workspace,
        migration: &Migration<'_>,
        kept: &BTreeSet<DocumentId>,
    ) -> Option<Vec<(DocumentId, Edit)>> {
        let written = &self.change.written;
        let moves = |object: &&Move| !object.edits.is_empty() && !kept.contains(&object.document);
        let moving: Vec<_> = self.objects.iter().filter(moves).collect();
        let all_move = moving.len() == self.objects.len();
        let fragment = written.fragment.filter(|id| !kept.contains(id));
        let fragment = fragment.and_then(|id| fragment_move(workspace, id, migration));
        let fragment = fragment.filter(|fragment| !fragment.edits.is_empty());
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
        let is_touched = |object: &&Move| {
            self.change
                .effects
                .iter()
                .any(|effect| object.touches(effect.steps()))
        };
        if fragment.is_none() && moving.iter().any(is_touched) {
            return None;
        }
        let takes = |object: &&Move| {
            Gvk::of(&object.to).is_some_and(|to| self.change.target.takes_type(to))
        };
        if moving.iter().all(takes) || written.target.is_none() && fragment.is_some() {
            return Some(Vec::new());
        }
        let to = &moving.first()?.to;
        if !all_move || moving.iter().any(|object| object.to != *to) {
            return None;
        }
        let (file, offset, path) = written.target.as_ref()?;
        let edits = retarget(workspace, (*file, *offset), path, Gvk::of(to)?)?;
        Some(
            edits
                .into_iter()
                .map(|edit| ((*file, *offset), edit))
                .collect(),
        )
    }
}

fn fragment_move(workspace: &Workspace, id: DocumentId, migration: &Migration<'_>) -> Option<Move> {
    let document = document_at(workspace, id)?;
    let migration = Migration {
        shape: Shape::Patch,
        held_back: migration.held_back.clone(),
        ..*migration
    };
    Some(Move::of(
        workspace,
        id.0,
        &document,
        &document.parse().ok()?,
        &migration,
    ))
}

/// `None` where the target cannot be edited, or would then select other objects too.
fn retarget(
    workspace: &Workspace,
    id: DocumentId,
    at: &FieldPath,
    to: Gvk<'_>,
) -> Option<Vec<Edit>> {
    let document = document_at(workspace, id).filter(|_| workspace.may_rewrite(id.0))?;
    let value = document.parse().ok()?;
    let target = at.resolve(&value)?;
    let mut edits = Vec::new();
    for (field, new) in [
        ("group", to.group),
        ("version", to.version),
        ("kind", to.kind),
    ] {
        if target.get(field).is_some_and(|old| old != new) {
            edits.push(Edit {
                parent: at.clone(),
                field: field.to_owned(),
                change: edit::Change::Set(new.into()),
            });
        }
    }
    let selector = Target::read(Cursor::new(target));
    let is_safe = can_edit(&document, &edits) && !selects_more(workspace, &selector, id, to);
    is_safe.then_some(edits)
}

/// Whether the builds that apply this document's patches have an object of the new type already,
/// which the target would then select as well.
fn selects_more(workspace: &Workspace, target: &Target, id: DocumentId, to: Gvk<'_>) -> bool {
    let is_from_here = |change: &Change| {
        let written = change.written.target.as_ref();
        written.is_some_and(|(file, offset, _)| (*file, *offset) == id)
    };
    workspace.files.iter().enumerate().any(|(index, file)| {
        let uses = workspace.uses(index).iter();
        let mut layers = uses.flat_map(|one| layer::chain(one.layer.as_deref()));
        if !layers.any(|layer| layer.changes.iter().any(is_from_here)) {
            return false;
        }
        let documents = documents(file.text()).into_iter();
        let mut objects = documents.flat_map(|document| document.objects().unwrap_or_default());
        objects.any(|object| {
            let name = object.value["metadata"]["name"].as_str();
            Gvk::of(&object.value) == Some(to) && target.takes_name(name)
        })
    })
}
