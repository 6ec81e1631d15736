//! What a review's findings mean for the write.

use std::collections::BTreeSet;

use crate::engine::model::finding::Finding;
use crate::engine::review::Review;

#[derive(Default)]
pub struct Decision<'a> {
    pub refusing: Vec<&'a Finding>,
    /// Errors that only warn, because of `warnOnly`.
    pub held_back: Vec<&'a Finding>,
    pub warnings: Vec<&'a Finding>,
    /// Findings past the limit for one object.
    pub omitted: usize,
}

impl<'a> Decision<'a> {
    pub fn new(review: &'a Review, is_enforced: bool) -> Self {
        let mut decision = Self {
            omitted: review.omitted,
            ..Self::default()
        };
        for finding in &review.findings {
            match (finding.is_error(), is_enforced) {
                (true, true) => decision.refusing.push(finding),
                (true, false) => decision.held_back.push(finding),
                (false, _) => decision.warnings.push(finding),
            }
        }
        decision
    }
}

/// Each rule once, in order, separated by commas.
pub fn rule_ids<'a>(findings: impl IntoIterator<Item = &'a Finding>) -> String {
    let ids: BTreeSet<_> = findings.into_iter().map(|finding| finding.rule).collect();
    Vec::from_iter(ids).join(",")
}
