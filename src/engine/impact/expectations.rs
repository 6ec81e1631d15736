//! Holds a graph, or a change to it, to the configuration's `expect`.

use crate::engine::graph::World;
use crate::engine::model::finding::Finding;
use crate::engine::model::path::FieldPath;
use crate::engine::rules::traffic::expectations::EXPECTATION_BROKEN;
use crate::engine::snapshot::Snapshot;
use crate::engine::traffic::expectation::{Expectation, Standing};

pub fn in_force(snapshot: &Snapshot) -> &[Expectation] {
    let enforcement = &snapshot.enforcement;
    if enforcement.is_on(EXPECTATION_BROKEN.id) {
        &enforcement.settings.expect
    } else {
        &[]
    }
}

/// A finding for an expectation that does not stand, with its path in the configuration.
pub fn finding(index: usize, standing: Standing) -> Option<Finding> {
    let path = FieldPath::of(&["expect"]).index(index);
    match standing {
        Standing::Held | Standing::Unknown(_) => None,
        Standing::NotHere(message) => Some(EXPECTATION_BROKEN.finding(path, message)),
        Standing::Broken(breach) => Some(breach.finding(&EXPECTATION_BROKEN, path)),
    }
}

pub fn are_any(snapshot: &Snapshot) -> bool {
    !in_force(snapshot).is_empty()
}

/// A warning for each expectation that stood before a change and does not after it.
pub fn newly_broken(snapshot: &Snapshot, before: World<'_>, after: World<'_>) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (index, expectation) in in_force(snapshot).iter().enumerate() {
        if let Some(finding) = finding(index, expectation.standing(after))
            && matches!(
                expectation.standing(before),
                Standing::Held | Standing::Unknown(_)
            )
        {
            let message = format!("after this, {}", finding.message);
            findings.push(
                Finding {
                    path: FieldPath::default(),
                    message,
                    ..finding
                }
                .doubted(),
            );
        }
    }
    findings
}
