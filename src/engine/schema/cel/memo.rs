//! Remembers which inputs have passed a node's rules, since evaluating them is most of a review.
//!
//! The input is only what the rules [can learn](Reads). Those on a path ask whether it holds `//`
//! and the like, so one evaluation settles every ordinary path. Only a keyed hash is kept, never a
//! value.

use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::LazyLock;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use foldhash::quality::RandomState;
use serde_json::Value;

use super::program::Program;
use super::reads::Reads;
use crate::engine::model::json;
use crate::engine::schema::node::{SchemaNode, TextFormat, Type, UNDECLARED};

const ROWS: usize = 2_048;
/// With one slot to a row, two common inputs that share it would push each other out for ever.
const SLOTS: usize = 8;

/// A newer input takes over a slot of a full row, so the size is fixed. An empty slot holds 0.
static PASSED: [[AtomicU64; SLOTS]; ROWS] = [const { [const { AtomicU64::new(0) }; SLOTS] }; ROWS];

#[derive(Debug)]
pub struct PassMemo {
    pub reads_old_self: bool,
    reads: Reads,
    /// Tells this node's inputs from equal ones of another.
    node_id: u64,
}

#[derive(Clone, Copy)]
pub struct Input(u64);

impl PassMemo {
    pub fn new<'a>(programs: impl Iterator<Item = &'a Program>) -> Self {
        static NODES: AtomicU64 = AtomicU64::new(0);
        let mut reads = Reads::default();
        let mut reads_old_self = false;
        for program in programs {
            reads.add(&program.reads);
            reads_old_self |= program.reads_old_self;
        }
        Self {
            reads_old_self,
            reads,
            node_id: NODES.fetch_add(1, Relaxed),
        }
    }

    pub fn input(&self, node: &SchemaNode, value: &Value) -> Input {
        static KEY: LazyLock<RandomState> = LazyLock::new(RandomState::default);
        let mut hasher = KEY.build_hasher();
        hasher.write_u64(self.node_id);
        feed(&self.reads, node, value, &mut hasher);
        Input(hasher.finish())
    }
}

/// A value that is read as a type which it does not have is fed whole.
fn feed(reads: &Reads, node: &SchemaNode, value: &Value, hasher: &mut impl Hasher) {
    if reads.whole {
        return feed_whole(value, hasher);
    }
    hasher.write_u8(tag(value));
    let is_read_as_text = !reads.questions.is_empty();
    let has_members = reads.items.is_some() || !reads.fields.is_empty();
    match value {
        Value::Array(items) if !is_read_as_text && reads.fields.is_empty() => {
            hasher.write_usize(items.len());
            if let Some(of_item) = &reads.items {
                for item in items {
                    feed(of_item, node.item(), item, hasher);
                }
            }
        }
        Value::Object(fields) if !is_read_as_text && reads.items.is_none() => {
            hasher.write_usize(if reads.size { fields.len() } else { 0 });
            for (name, of_field) in &reads.fields {
                match json::field(value, name) {
                    Some(field) => {
                        let node = node.field(name).unwrap_or(&UNDECLARED);
                        feed(of_field, node, field, hasher);
                    }
                    None => hasher.write_u8(MISSING),
                }
            }
        }
        Value::String(text) if stays_text(node) && !has_members => {
            hasher.write_usize(if reads.size { text.chars().count() } else { 0 });
            for question in &reads.questions {
                hasher.write_u8(question.holds_for(text).into());
            }
        }
        Value::Number(_) if !is_read_as_text => {}
        _ => feed_whole(value, hasher),
    }
}

/// With a format, a text reaches the rule as bytes, a time or a duration.
fn stays_text(node: &SchemaNode) -> bool {
    !matches!(node.ty, Type::Text(format) if format != TextFormat::Plain)
}

fn feed_whole(value: &Value, hasher: &mut impl Hasher) {
    hasher.write_u8(tag(value));
    match value {
        Value::Array(items) => {
            hasher.write_usize(items.len());
            items.iter().for_each(|item| feed_whole(item, hasher));
        }
        Value::Object(fields) => {
            hasher.write_usize(fields.len());
            for (name, field) in fields {
                name.hash(hasher);
                feed_whole(field, hasher);
            }
        }
        Value::String(text) => text.hash(hasher),
        Value::Number(number) => number.hash(hasher),
        Value::Null | Value::Bool(_) => {}
    }
}

/// In place of a value's [`tag`].
const MISSING: u8 = u8::MAX;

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

impl Input {
    fn row(self) -> &'static [AtomicU64; SLOTS] {
        &PASSED[self.0 as usize % ROWS]
    }

    pub fn has_passed(self) -> bool {
        self.row().iter().any(|slot| slot.load(Relaxed) == self.0)
    }

    pub fn note_passed(self) {
        let row = self.row();
        let empty = row.iter().find(|slot| slot.load(Relaxed) == 0);
        let any = &row[self.0 as usize / ROWS % SLOTS];
        empty.unwrap_or(any).store(self.0, Relaxed);
    }
}
