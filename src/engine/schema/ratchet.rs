//! Ratcheting: an update may keep an invalid value that it does not change.

use std::collections::HashMap;

use serde_json::Value;

use super::node::{ListType, SchemaNode};
use crate::engine::model::path::{FieldPath, Segment};

type Pairable<'a> = HashMap<Vec<Option<&'a Value>>, &'a Value>;

pub struct Ratchet<'a> {
    root: &'a SchemaNode,
    new: &'a Value,
    old: &'a Value,
    /// By the address of the new value, so that many errors in one list compare or index it once.
    equal: HashMap<*const Value, bool>,
    lists: HashMap<*const Value, Pairable<'a>>,
}

impl<'a> Ratchet<'a> {
    pub fn new(root: &'a SchemaNode, new: &'a Value, old: &'a Value) -> Self {
        Self {
            root,
            new,
            old,
            equal: HashMap::new(),
            lists: HashMap::new(),
        }
    }

    /// Items of a list that is not a map list cannot be paired, so the whole list must be
    /// unchanged.
    pub fn is_unchanged(&mut self, path: &FieldPath) -> bool {
        let mut node = self.root;
        let mut new = self.new;
        let mut old = self.old;
        for segment in &path.0 {
            let Some(child) = segment.child_of(new) else {
                break;
            };
            let (child_node, old_child) = match segment {
                Segment::Field(name) => (node.field(name), old.get(name)),
                Segment::Index(_) if matches!(node.list, ListType::Map(_)) => {
                    let pairable = self
                        .lists
                        .entry(new)
                        .or_insert_with(|| node.list.pairable(Some(old)));
                    (
                        Some(node.item()),
                        pairable.get(&node.list.identity(child)).copied(),
                    )
                }
                Segment::Index(_) => break,
            };
            let Some(old_child) = old_child else {
                return false;
            };
            (node, new, old) = (
                child_node.unwrap_or(&super::node::UNDECLARED),
                child,
                old_child,
            );
        }
        *self
            .equal
            .entry(new)
            .or_insert_with(|| same(node, new, old))
    }
}

/// Equality in which the order of a map list does not count.
fn same(node: &SchemaNode, new: &Value, old: &Value) -> bool {
    match (new, old) {
        (Value::Object(new), Value::Object(old)) => {
            let same_field = |(name, new): (&String, _)| {
                old.get(name).is_some_and(|old| {
                    node.field(name)
                        .map_or(new == old, |child| same(child, new, old))
                })
            };
            new.len() == old.len() && new.iter().all(same_field)
        }
        (Value::Array(items), Value::Array(old_items))
            if matches!(node.list, ListType::Map(_)) && new != old =>
        {
            let pairable = node.list.pairable(Some(old));
            let same_item = |item| {
                pairable
                    .get(&node.list.identity(item))
                    .is_some_and(|old| same(node.item(), item, old))
            };
            items.len() == old_items.len() && items.iter().all(same_item)
        }
        _ => new == old,
    }
}
