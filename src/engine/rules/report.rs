//! What a rule writes, and how that becomes findings with paths.

use std::collections::HashMap;

use serde_json::Value;

use crate::engine::model::cursor::Cursor;
use crate::engine::model::finding::Finding;
use crate::engine::model::path::{FieldPath, Trail};
use crate::engine::model::release::{Release, Versions};
use crate::engine::model::rule::Rule;

/// Takes cursors into the subject itself. A cursor into anything else gets the empty path.
pub struct Report<'a> {
    versions: Versions,
    notes: Vec<Note<'a>>,
}

pub(super) struct Note<'a> {
    at: Cursor<'a>,
    message: String,
    doubtful: bool,
}

impl<'a> Report<'a> {
    pub(super) fn new(versions: Versions) -> Self {
        Self {
            versions,
            notes: Vec::new(),
        }
    }

    /// A finding at the rule's severity.
    pub fn add(&mut self, at: Cursor<'a>, message: impl Into<String>) {
        self.notes.push(Note {
            at,
            message: message.into(),
            doubtful: false,
        });
    }

    /// A finding that stays a warning whatever the rule's severity, because the object may still work.
    pub fn warn(&mut self, at: Cursor<'a>, message: impl Into<String>) {
        self.notes.push(Note {
            at,
            message: message.into(),
            doubtful: true,
        });
    }

    /// A finding that holds from `release` on, and is a warning for those who run an older one.
    pub fn add_since(&mut self, release: Release, at: Cursor<'a>, message: impl Into<String>) {
        if self.versions.reach(release) {
            self.add(at, message);
        } else {
            self.warn(at, format!("from {release}: {}", message.into()));
        }
    }

    pub(super) fn into_notes(self) -> Vec<Note<'a>> {
        self.notes
    }
}

/// Finds the path of every note in one walk of `root`.
pub(super) fn locate(root: &Value, notes: Vec<(&'static Rule, Note<'_>)>) -> Vec<Finding> {
    if notes.is_empty() {
        return Vec::new();
    }
    let mut paths = notes
        .iter()
        .map(|(_, note)| (&raw const *note.at.place().0, FieldPath::default()))
        .collect();
    fill_paths(root, Trail::Root, &mut paths);
    let finding = |(rule, note): (&'static Rule, Note<'_>)| {
        let (anchor, missing) = note.at.place();
        let path = paths
            .get(&(&raw const *anchor))
            .cloned()
            .unwrap_or_default();
        let finding = rule.finding(
            missing.into_iter().fold(path, FieldPath::field),
            note.message,
        );
        if note.doubtful {
            finding.doubted()
        } else {
            finding
        }
    };
    notes.into_iter().map(finding).collect()
}

fn fill_paths(value: &Value, trail: Trail<'_>, paths: &mut HashMap<*const Value, FieldPath>) {
    if let Some(path) = paths.get_mut(&(&raw const *value)) {
        *path = trail.to_path();
    }
    match value {
        Value::Array(items) => {
            items
                .iter()
                .enumerate()
                .for_each(|(index, item)| fill_paths(item, Trail::Index(&trail, index), paths));
        }
        Value::Object(fields) => {
            fields
                .iter()
                .for_each(|(name, field)| fill_paths(field, Trail::Field(&trail, name), paths));
        }
        _ => {}
    }
}
