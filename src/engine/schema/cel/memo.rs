//! Remembers which inputs have passed a node's rules, since evaluating them is most of a review.
//!
//! The input is only what the rules can read. A backend reference's rules never name `name`, so one
//! evaluation settles every backend of that shape. Only a keyed hash is kept, never a value.

use std::collections::BTreeSet;
use std::hash::{BuildHasher, Hash, Hasher, RandomState};
use std::sync::LazyLock;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use serde_json::Value;

use crate::engine::schema::node::{Node, UNDECLARED};

const SLOTS: usize = 8_192;

/// A newer input takes over its slot, so the size is fixed.
static PASSED: [AtomicU64; SLOTS] = [const { AtomicU64::new(0) }; SLOTS];

#[derive(Debug)]
pub struct Memo {
    /// Every field that the node's rules name, at any depth.
    names: Vec<Box<str>>,
    /// Tells this node's inputs from equal ones of another.
    node_id: u64,
}

#[derive(Clone, Copy)]
pub struct Input(u64);

impl Memo {
    pub fn new<'a>(names: impl Iterator<Item = &'a str>) -> Self {
        static NODES: AtomicU64 = AtomicU64::new(0);
        let names = names
            .collect::<BTreeSet<_>>()
            .into_iter()
            .map(Box::from)
            .collect();
        Self {
            names,
            node_id: NODES.fetch_add(1, Relaxed),
        }
    }

    pub fn input(&self, node: &Node, value: &Value) -> Input {
        static KEY: LazyLock<RandomState> = LazyLock::new(RandomState::new);
        let mut hasher = KEY.build_hasher();
        hasher.write_u64(self.node_id);
        self.feed(node, value, &mut hasher);
        Input(hasher.finish())
    }

    fn feed(&self, node: &Node, value: &Value, hasher: &mut impl Hasher) {
        hasher.write_u8(tag(value));
        match value {
            Value::Array(items) => {
                hasher.write_usize(items.len());
                items
                    .iter()
                    .for_each(|item| self.feed(node.item(), item, hasher));
            }
            Value::Object(fields) => {
                let is_read = |name: &str| {
                    !has_fixed_fields(node) || self.names.iter().any(|read| **read == *name)
                };
                for (name, field) in fields.iter().filter(|(name, _)| is_read(name)) {
                    name.hash(hasher);
                    self.feed(node.field(name).unwrap_or(&UNDECLARED), field, hasher);
                }
                // No text holds this byte, so it ends the map.
                hasher.write_u8(0xfe);
            }
            Value::String(text) => text.hash(hasher),
            Value::Number(number) => number.hash(hasher),
            Value::Null | Value::Bool(_) => {}
        }
    }
}

fn tag(value: &Value) -> u8 {
    match value {
        Value::Null => 0,
        Value::Bool(value) => 1 + u8::from(*value),
        Value::Number(number) => 3 + u8::from(number.is_f64()) + 2 * u8::from(number.is_i64()),
        Value::String(_) => 7,
        Value::Array(_) => 8,
        Value::Object(_) => 9,
    }
}

/// Such a map's fields can be reached only by name, or by reading all of it, which a run takes note
/// of.
pub fn has_fixed_fields(node: &Node) -> bool {
    !node.properties.is_empty() && node.additional.is_none() && !node.keeps_unknown_fields
}

impl Input {
    fn slot(self) -> Option<&'static AtomicU64> {
        PASSED.get(self.0 as usize % SLOTS)
    }

    pub fn has_passed(self) -> bool {
        self.slot().is_some_and(|slot| slot.load(Relaxed) == self.0)
    }

    pub fn note_passed(self) {
        self.slot().inspect(|slot| slot.store(self.0, Relaxed));
    }
}
