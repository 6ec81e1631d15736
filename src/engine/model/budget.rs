//! What one review may allocate, so that a small object cannot inflate the process.

use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use serde_json::Value;

use super::finding::Finding;
use super::limits::REVIEW_BYTES;
use super::path::{Segment, Trail};

/// What one value takes in memory, beside its text.
pub const VALUE_BYTES: usize = 64;

/// The smallest map holds room for eleven entries.
pub const MAP_BYTES: usize = 640;

/// What one finding takes, beside its path and message.
pub const FINDING_BYTES: usize = 2 * size_of::<Finding>();

/// Everything that makes findings, copies or values during a review draws on this first.
#[derive(Debug)]
pub struct Budget {
    bytes_left: Cell<usize>,
    refused: Cell<bool>,
    stop: Option<Stop>,
}

/// Raised from outside once nobody waits for a review's answer. The engine itself has no clock.
#[derive(Clone, Debug, Default)]
pub struct Stop(Arc<AtomicBool>);

impl Stop {
    pub fn raise(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    pub fn is_raised(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// The work was not done. That is never a reason to refuse the object.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spent;

impl Default for Budget {
    fn default() -> Self {
        Self {
            bytes_left: Cell::new(REVIEW_BYTES),
            refused: Cell::new(false),
            stop: None,
        }
    }
}

impl Budget {
    /// One that is spent as soon as `stop` is raised.
    pub fn until(stop: Option<&Stop>) -> Self {
        Self {
            stop: stop.cloned(),
            ..Self::default()
        }
    }

    pub fn is_stopped(&self) -> bool {
        self.stop.as_ref().is_some_and(Stop::is_raised)
    }

    /// A draw that does not fit takes nothing, so smaller ones may still succeed.
    pub fn draw(&self, bytes: usize) -> Result<(), Spent> {
        self.has_room_for(bytes)?;
        self.bytes_left.set(self.left() - bytes);
        Ok(())
    }

    /// For memory that is freed before the next draw, and so takes nothing for good.
    pub fn has_room_for(&self, bytes: usize) -> Result<(), Spent> {
        if bytes > self.left() || self.is_stopped() {
            return Err(self.give_up());
        }
        Ok(())
    }

    /// Builds a finding at or just below `trail`, unless it does not fit. Every finding below a
    /// long key repeats that key, so the path is paid for before it is built.
    pub fn finding(&self, trail: Trail<'_>, build: impl FnOnce() -> Finding) -> Option<Finding> {
        self.draw(FINDING_BYTES + path_bytes(trail)).ok()?;
        let finding = build();
        self.draw(finding.message.capacity()).ok()?;
        Some(finding)
    }

    pub fn left(&self) -> usize {
        self.bytes_left.get()
    }

    /// Notes that work was left undone for its size.
    pub fn give_up(&self) -> Spent {
        self.refused.set(true);
        Spent
    }

    /// Whether some work was left undone.
    pub fn ran_out(&self) -> bool {
        self.refused.get()
    }
}

/// What the path to a place takes in memory.
pub fn path_bytes(trail: Trail<'_>) -> usize {
    const SEGMENT_BYTES: usize = 2 * size_of::<Segment>();
    match trail {
        Trail::Root => 0,
        Trail::Field(parent, name) => path_bytes(*parent) + SEGMENT_BYTES + name.len(),
        Trail::Index(parent, _) => path_bytes(*parent) + SEGMENT_BYTES,
    }
}

/// What a copy of a value takes in memory.
pub fn value_bytes(value: &Value) -> usize {
    match value {
        Value::String(text) => VALUE_BYTES + text.len(),
        Value::Array(items) => VALUE_BYTES + items.iter().map(value_bytes).sum::<usize>(),
        Value::Object(fields) => {
            let entries = fields
                .iter()
                .map(|(key, field)| key.len() + value_bytes(field));
            MAP_BYTES + entries.sum::<usize>()
        }
        Value::Null | Value::Bool(_) | Value::Number(_) => VALUE_BYTES,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_draw_that_does_not_fit_takes_nothing_and_is_remembered() {
        let budget = Budget::default();
        assert_eq!(budget.has_room_for(REVIEW_BYTES), Ok(()));
        assert_eq!(budget.draw(REVIEW_BYTES - 1), Ok(()));
        assert!(!budget.ran_out());
        assert_eq!(budget.draw(2), Err(Spent));
        assert_eq!(budget.draw(1), Ok(()));
        assert!(budget.ran_out());
    }
}
