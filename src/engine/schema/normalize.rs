//! What the API server does to an object before it validates: prune, drop nulls, apply defaults.

use std::borrow::Cow;

use serde_json::{Map, Value};

use super::node::Node;
use crate::engine::model::Shape;
use crate::engine::model::limits::{FINDINGS, UNKNOWN_PATH_BYTES};
use crate::engine::model::path::{FieldPath, Segment, Trail};
use crate::engine::model::spelling::closest;

pub struct UnknownField {
    pub path: FieldPath,
    pub suggestion: Option<String>,
}

/// The object as it would be stored, and the fields pruned from it. An object that came through the
/// API server is already normal, and is not copied.
pub fn normalize<'a>(
    root: &Node,
    object: &'a Value,
    shape: Shape,
) -> (Cow<'a, Value>, Vec<UnknownField>) {
    let mut survey = Survey::default();
    survey.visit(root, object, Trail::Root);
    if !survey.changes {
        return (Cow::Borrowed(object), survey.unknown);
    }
    (
        Cow::Owned(normal(root, object, Fill::of(shape))),
        survey.unknown,
    )
}

pub fn unknown_fields(root: &Node, object: &Value) -> Vec<UnknownField> {
    let mut survey = Survey::default();
    survey.visit(root, object, Trail::Root);
    survey.unknown
}

#[derive(Default)]
struct Survey {
    unknown: Vec<UnknownField>,
    path_bytes: usize,
    changes: bool,
}

impl Survey {
    fn visit(&mut self, node: &Node, value: &Value, trail: Trail<'_>) {
        match value {
            Value::Null => self.changes |= !node.nullable,
            Value::Array(items) => {
                for (index, item) in items.iter().enumerate() {
                    self.visit(node.item(), item, Trail::Index(&trail, index));
                }
            }
            Value::Object(fields) if holds_fields(node) => {
                self.changes =
                    self.changes || node.defaults().any(|(name, _)| !fields.contains_key(name));
                for (name, field) in fields.iter().filter(|(name, _)| !node.is_identity(name)) {
                    let trail = Trail::Field(&trail, name);
                    match node.field(name) {
                        Some(child) => self.visit(child, field, trail),
                        None if node.keeps_unknown_fields => {}
                        None => self.note_unknown(node, name, trail),
                    }
                }
            }
            _ => {}
        }
    }

    fn note_unknown(&mut self, parent: &Node, name: &str, trail: Trail<'_>) {
        self.changes = true;
        if self.path_bytes > UNKNOWN_PATH_BYTES {
            return;
        }
        let path = trail.to_path();
        let key_bytes = |segment: &Segment| {
            if let Segment::Field(key) = segment {
                key.len()
            } else {
                0
            }
        };
        self.path_bytes += path.0.iter().map(key_bytes).sum::<usize>();
        let declared = parent.properties.iter().map(|(name, _)| &**name);
        let worth_suggesting = self.unknown.len() < FINDINGS;
        let suggestion = worth_suggesting
            .then(|| closest(name, declared))
            .flatten()
            .map(str::to_owned);
        self.unknown.push(UnknownField { path, suggestion });
    }
}

/// A map where a scalar belongs is one type error, not an unknown field for each of its keys.
fn holds_fields(node: &Node) -> bool {
    matches!(node.ty, super::node::Type::Object | super::node::Type::Any)
}

/// Which defaults apply. In a patch the stored object may hold another value, so only list keys get theirs.
#[derive(Clone, Copy)]
enum Fill<'a> {
    All,
    Only(&'a [String]),
    /// Inside a value that a patch replaces whole. Every default applies, but the API server keeps nulls here.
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

    fn below(self, node: &'a Node) -> Self {
        if matches!(self, Self::Only(_)) {
            Self::Only(node.list.keys())
        } else {
            self
        }
    }
}

fn normal<'a>(node: &'a Node, value: &Value, fill: Fill<'a>) -> Value {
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
    node: &'a Node,
    fields: &Map<String, Value>,
    fill: Fill<'a>,
) -> Map<String, Value> {
    let mut kept = Map::new();
    for (name, value) in fields.iter().filter(|(name, _)| node.keeps(name)) {
        let value = match node.field(name).filter(|_| !node.is_identity(name)) {
            Some(child) if value.is_null() && !child.nullable => match &child.default {
                Some(default) if fill.includes(name) => normal(child, default, Fill::All),
                _ if matches!(fill, Fill::Replaced) => Value::Null,
                _ => continue,
            },
            Some(child) => normal(child, value, fill.below(node)),
            None => value.clone(),
        };
        kept.insert(name.clone(), value);
    }
    for (name, default) in node
        .defaults()
        .filter(|(name, _)| !fields.contains_key(*name) && fill.includes(name))
    {
        kept.extend(
            node.field(name)
                .map(|child| (name.to_owned(), normal(child, default, Fill::All))),
        );
    }
    kept
}
