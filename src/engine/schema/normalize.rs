//! What the API server does to an object before it validates: prune, drop nulls, apply defaults.

use std::borrow::Cow;

use serde_json::{Map, Value};

use super::node::{SchemaNode, Type};
use super::suggestion::{EnclosingMap, Suggestion};
use crate::engine::model::Shape;
use crate::engine::model::budget::{self, Budget, FINDING_BYTES, MAP_BYTES, Spent};
use crate::engine::model::json;
use crate::engine::model::limits::FINDINGS;
use crate::engine::model::path::{FieldPath, Trail};

pub struct UnknownField {
    pub path: FieldPath,
    pub suggestion: Option<Suggestion>,
}

/// The object as it would be stored, and the fields pruned from it. An object that came through the
/// API server is already normal, and is not copied.
pub fn normalize<'a>(
    root: &SchemaNode,
    object: &'a Value,
    shape: Shape,
    budget: &Budget,
) -> Result<(Cow<'a, Value>, Vec<UnknownField>), Spent> {
    let survey = Survey::of(root, object, budget);
    if !survey.changes {
        return Ok((Cow::Borrowed(object), survey.unknown));
    }
    // The rest of the copy is no larger than the object.
    budget.has_room_for(survey.default_bytes)?;
    let stored = normal(root, object, Fill::of(shape));
    Ok((Cow::Owned(stored), survey.unknown))
}

pub fn unknown_fields(root: &SchemaNode, object: &Value) -> Vec<UnknownField> {
    unknown_fields_within(root, object, &Budget::default())
}

pub fn unknown_fields_within(
    root: &SchemaNode,
    object: &Value,
    budget: &Budget,
) -> Vec<UnknownField> {
    Survey::of(root, object, budget).unknown
}

/// What normalizing would do, found without copying.
struct Survey<'b> {
    budget: &'b Budget,
    unknown: Vec<UnknownField>,
    /// What the defaults would add. Each `{}` of a long list can gain hundreds of bytes.
    default_bytes: usize,
    changes: bool,
}

impl<'b> Survey<'b> {
    fn of(root: &SchemaNode, object: &Value, budget: &'b Budget) -> Self {
        let mut survey = Self {
            budget,
            unknown: Vec::new(),
            default_bytes: 0,
            changes: false,
        };
        survey.visit(root, object, None, Trail::Root);
        survey
    }

    fn visit(
        &mut self,
        node: &SchemaNode,
        value: &Value,
        above: Option<EnclosingMap<'_>>,
        trail: Trail<'_>,
    ) {
        match value {
            Value::Null if !node.nullable => {
                self.changes = true;
                self.default_bytes += node.default.as_ref().map_or(0, budget::value_bytes);
            }
            Value::Array(items) => {
                for (index, item) in items.iter().enumerate() {
                    self.visit(node.item(), item, above, Trail::Index(&trail, index));
                }
            }
            Value::Object(fields) if holds_fields(node) => {
                self.visit_map(EnclosingMap { node, fields }, above, trail);
            }
            _ => {}
        }
    }

    fn visit_map(
        &mut self,
        here: EnclosingMap<'_>,
        above: Option<EnclosingMap<'_>>,
        trail: Trail<'_>,
    ) {
        let EnclosingMap { node, fields } = here;
        for (_, default) in node
            .defaults()
            .filter(|(name, _)| json::field_of(fields, name).is_none())
        {
            self.changes = true;
            self.default_bytes += budget::value_bytes(default);
            // An empty map takes no memory until it gets an entry.
            self.default_bytes += if fields.is_empty() { MAP_BYTES } else { 0 };
        }
        for (name, field) in fields.iter().filter(|(name, _)| !node.is_identity(name)) {
            let trail = Trail::Field(&trail, name);
            match node.field(name) {
                Some(child) => self.visit(child, field, Some(here), trail),
                None if node.keeps_unknown_fields => {}
                None => self.note_unknown(trail, || Suggestion::find(name, here, above)),
            }
        }
    }

    fn note_unknown(&mut self, trail: Trail<'_>, suggest: impl FnOnce() -> Option<Suggestion>) {
        self.changes = true;
        if self
            .budget
            .draw(FINDING_BYTES + budget::path_bytes(trail))
            .is_err()
        {
            return;
        }
        let is_shown = self.unknown.len() < FINDINGS;
        self.unknown.push(UnknownField {
            path: trail.to_path(),
            suggestion: is_shown.then(suggest).flatten(),
        });
    }
}

/// A map where a scalar belongs is one type error, not an unknown field for each of its keys.
fn holds_fields(node: &SchemaNode) -> bool {
    matches!(node.ty, Type::Object | Type::Any)
}

/// Which defaults apply. In a patch the stored object may hold another value, so only list keys get
/// theirs.
#[derive(Clone, Copy)]
enum Fill<'a> {
    All,
    Only(&'a [String]),
    /// Inside a value that a patch replaces whole. Every default applies, but the API server keeps
    /// nulls here.
    Replaced,
}

impl<'a> Fill<'a> {
    fn of(shape: Shape) -> Self {
        if shape == Shape::Whole {
            Self::All
        } else {
            Self::Only(&[])
        }
    }

    fn includes(self, name: &str) -> bool {
        match self {
            Self::All | Self::Replaced => true,
            Self::Only(names) => names.iter().any(|included| included == name),
        }
    }

    fn below(self, node: &'a SchemaNode) -> Self {
        if matches!(self, Self::Only(_)) {
            Self::Only(node.list.keys())
        } else {
            self
        }
    }
}

fn normal<'a>(node: &'a SchemaNode, value: &Value, fill: Fill<'a>) -> Value {
    let fill = if matches!(fill, Fill::Only(_)) && !node.merges() {
        Fill::Replaced
    } else {
        fill
    };
    match value {
        Value::Array(items) => {
            let item_default = node
                .item()
                .default
                .as_ref()
                .filter(|_| !node.item().nullable);
            let items = items
                .iter()
                .map(|item| item_default.filter(|_| item.is_null()).unwrap_or(item));
            items
                .map(|item| normal(node.item(), item, fill.below(node)))
                .collect()
        }
        Value::Object(fields) if holds_fields(node) => {
            Value::Object(normal_fields(node, fields, fill))
        }
        other => other.clone(),
    }
}

fn normal_fields<'a>(
    node: &'a SchemaNode,
    fields: &Map<String, Value>,
    fill: Fill<'a>,
) -> Map<String, Value> {
    let mut kept = Map::new();
    for (name, value) in fields {
        let value = match node.field(name).filter(|_| !node.is_identity(name)) {
            Some(child) if value.is_null() && !child.nullable => match &child.default {
                Some(default) if fill.includes(name) => normal(child, default, Fill::All),
                _ if matches!(fill, Fill::Replaced) => Value::Null,
                _ => continue,
            },
            Some(child) => normal(child, value, fill.below(node)),
            None if node.keeps(name) => value.clone(),
            None => continue,
        };
        kept.insert(name.clone(), value);
    }
    for (name, default) in node
        .defaults()
        .filter(|(name, _)| json::field_of(fields, name).is_none() && fill.includes(name))
    {
        kept.extend(
            node.field(name)
                .map(|child| (name.to_owned(), normal(child, default, Fill::All))),
        );
    }
    kept
}
