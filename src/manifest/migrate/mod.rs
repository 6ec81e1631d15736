//! Migrates the text of a file.

mod schema_comment;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::locate::Locations;
use super::{Document, documents, edit};
use crate::engine::alias::edit::Edit;
use crate::engine::alias::migrate::{self, Held, Migration, MigrationPlan, Weight};
use crate::engine::languages::yaml::Position;
use crate::engine::model::finding::{printable, shortened};
use crate::engine::model::limits::MESSAGE_CHARS;
use crate::engine::model::path::FieldPath;

const CANNOT_EDIT: &str = "this document was left as it is: it cannot be edited without changing \
    something else. If it shares the field through a YAML anchor, alias or merge key, or repeats \
    it, write it out once and run again";

const TIED_TO_PATCH: &str = "this document was left as it is: a kustomize patch or replacement \
    names its old type or fields, and could not move with it. Take `version` out of that target, \
    or move both by hand";

/// What other files ask of one document.
#[derive(Default)]
pub struct Constraint {
    pub must_stay: bool,
    /// To make besides its own, such as to a patch's target.
    pub edits: Vec<Edit>,
}

#[derive(Debug, Default)]
pub struct Migrated {
    pub text: String,
    pub notes: Vec<PlacedNote>,
    /// Objects that keep an old kind. Other files may name them.
    pub held_back: Vec<Held>,
}

#[derive(Debug)]
pub struct PlacedNote {
    pub weight: Weight,
    /// In the text as it was given.
    pub position: Position,
    pub message: String,
}

#[cfg(any(test, fuzzing))]
pub fn migrate(text: &str, migration: &Migration<'_>) -> Migrated {
    migrate_within(text, migration, &BTreeMap::new())
}

pub fn can_edit(document: &Document<'_>, edits: &[Edit]) -> bool {
    document
        .parse()
        .is_ok_and(|value| edit::apply(document, &value, edits).is_some())
}

/// Takes any text. A document that does not parse, or cannot be moved safely, comes back as it was,
/// with a note. `constraints` are by the offset of their document.
pub fn migrate_within(
    text: &str,
    migration: &Migration<'_>,
    constraints: &BTreeMap<usize, Constraint>,
) -> Migrated {
    let first = migrate_documents(text, migration, constraints);
    if first
        .held_back
        .iter()
        .all(|held| migration.held_back.contains(held))
    {
        return first;
    }
    let held_back = migration
        .held_back
        .iter()
        .cloned()
        .chain(first.held_back)
        .collect();
    migrate_documents(
        text,
        &Migration {
            held_back,
            ..*migration
        },
        constraints,
    )
}

fn migrate_documents(
    text: &str,
    migration: &Migration<'_>,
    constraints: &BTreeMap<usize, Constraint>,
) -> Migrated {
    let documents = documents(text);
    let mut parts: Vec<_> = documents
        .par_iter()
        .map(|document| migrate_document(document, migration, constraints.get(&document.offset)))
        .collect();
    schema_comment::move_along(&documents, &mut parts);
    let mut whole = Migrated::default();
    for part in parts {
        whole.text.push_str(&part.text);
        whole.notes.extend(part.notes);
        whole.held_back.extend(part.held_back);
    }
    // The space after the last JSON object is in no document.
    let end = documents
        .last()
        .map_or(0, |last| last.offset + last.text.len());
    whole.text.push_str(text.get(end..).unwrap_or_default());
    whole
}

fn migrate_document(
    document: &Document<'_>,
    migration: &Migration<'_>,
    constraint: Option<&Constraint>,
) -> Migrated {
    let value = match document.parse() {
        Ok(value) => value,
        Err(error) => {
            let note = PlacedNote {
                weight: Weight::NeedsPerson,
                position: error.position,
                message: printable(&error.cause),
            };
            return Migrated {
                text: document.text.to_owned(),
                notes: vec![note],
                held_back: Vec::new(),
            };
        }
    };
    let MigrationPlan {
        mut edits,
        mut notes,
        mut held_back,
    } = migration.plan(&value);
    let all_held = || {
        let objects = document.objects().unwrap_or_default();
        let held = objects
            .iter()
            .filter_map(|object| migration.held(&object.value));
        held.collect()
    };
    if constraint.is_some_and(|one| one.must_stay) && !edits.is_empty() {
        edits.clear();
        held_back = all_held();
        notes = vec![migrate::MigrationNote {
            weight: Weight::NeedsPerson,
            path: FieldPath::of(&["apiVersion"]),
            message: TIED_TO_PATCH.to_owned(),
        }];
    }
    edits.extend(constraint.into_iter().flat_map(|one| one.edits.clone()));
    let edited = edits.first().and_then(|first| {
        let edited = edit::apply(document, &value, &edits);
        if edited.is_none() {
            notes.retain(|note| note.weight == Weight::NeedsPerson);
            let path = first.parent.clone().field(&first.field);
            notes.push(migrate::MigrationNote {
                weight: Weight::NeedsPerson,
                path,
                message: CANNOT_EDIT.to_owned(),
            });
            held_back = all_held();
        }
        edited
    });
    let locations = Locations::find(document, notes.iter().map(|note| &note.path));
    let notes = notes.iter().map(|note| PlacedNote {
        weight: note.weight,
        position: locations.of(&note.path).position,
        message: printable(&shortened(&note.message, MESSAGE_CHARS)),
    });
    Migrated {
        text: edited.unwrap_or_else(|| document.text.to_owned()),
        notes: notes.collect(),
        held_back,
    }
}
