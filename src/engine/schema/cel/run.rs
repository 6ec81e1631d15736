//! What one object's rules have cost, and what they could not see.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

/// The API server's limits. We count less than it does for every step, so whatever is over our
/// count is over its count too.
const RULE_COST: u64 = 1_000_000;
const OBJECT_COST: u64 = 10_000_000;

/// One thread uses a run. The fields are atomic only because CEL values must be `Sync`.
#[derive(Debug, Default)]
pub struct Run {
    cost: AtomicU64,
    cost_before_rule: AtomicU64,
    unknown_field: AtomicBool,
    part_of_a_collection: AtomicBool,
    map_key: AtomicBool,
    empty_collection: AtomicBool,
}

impl Run {
    pub fn cost(&self) -> u64 {
        self.cost.load(Relaxed)
    }

    pub fn start_rule(&self) {
        self.cost_before_rule
            .store(self.cost.load(Relaxed), Relaxed);
        self.unknown_field.store(false, Relaxed);
        self.map_key.store(false, Relaxed);
        self.empty_collection.store(false, Relaxed);
        self.part_of_a_collection.store(false, Relaxed);
    }

    pub fn charge(&self, cost: u64) {
        self.cost.store(self.cost.load(Relaxed) + cost, Relaxed);
    }

    /// For work that walks values but that the API server charges little for, such as `==`.
    pub fn free_of_charge<T>(&self, work: impl FnOnce() -> T) -> T {
        let cost = self.cost.swap(0, Relaxed);
        let before_rule = self.cost_before_rule.swap(0, Relaxed);
        let result = work();
        if self.is_spent() {
            // The walk was cut short, so its result says nothing.
            self.note_part_of_a_collection();
        }
        self.cost.store(cost, Relaxed);
        self.cost_before_rule.store(before_rule, Relaxed);
        result
    }

    pub fn is_spent(&self) -> bool {
        let cost = self.cost.load(Relaxed);
        cost > OBJECT_COST || cost.saturating_sub(self.cost_before_rule.load(Relaxed)) > RULE_COST
    }

    /// A rule looked up a key of a map, and not a declared field.
    pub fn note_map_key(&self) {
        self.map_key.store(true, Relaxed);
    }

    pub fn read_map_key(&self) -> bool {
        self.map_key.load(Relaxed)
    }

    /// A rule asked whether an empty list or map of the object is a zero value.
    pub fn note_empty_collection(&self) {
        self.empty_collection.store(true, Relaxed);
    }

    pub fn tested_empty_collection(&self) -> bool {
        self.empty_collection.load(Relaxed)
    }

    pub fn note_unknown_field(&self) {
        self.unknown_field.store(true, Relaxed);
    }

    pub fn saw_unknown_field(&self) -> bool {
        self.unknown_field.load(Relaxed)
    }

    pub fn note_part_of_a_collection(&self) {
        self.part_of_a_collection.store(true, Relaxed);
    }

    pub fn saw_part_of_a_collection(&self) -> bool {
        self.part_of_a_collection.load(Relaxed)
    }
}
