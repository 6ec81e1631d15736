//! An update is refused only for the faults that it brings in.

use std::collections::HashMap;

use serde_json::Value;

use crate::engine::model::cursor::Cursor;
use crate::engine::model::finding::Finding;
use crate::engine::model::path::Segment;
use crate::engine::model::rule::covers;
use crate::engine::rules::RuleResults;

/// Doubts each finding that the stored object has too. They are compared by rule and offending
/// value, since inserting an item moves every later index.
pub fn excuse_stored(
    findings: Vec<Finding>,
    object: &Value,
    stored: &RuleResults<Finding>,
    old: &Value,
) -> Vec<Finding> {
    let mut allowance = HashMap::<_, usize>::new();
    for finding in stored.found.iter().filter(|finding| !finding.doubtful) {
        *allowance.entry(Offence::of(finding, old)).or_default() += 1;
    }
    let mut judged = Vec::with_capacity(findings.len());
    for finding in findings {
        let left = allowance.get_mut(&Offence::of(&finding, object));
        judged.push(match left {
            _ if finding.doubtful => finding,
            Some(left) if *left > 0 => {
                *left -= 1;
                if finding.is_error() {
                    finding.already_stored()
                } else {
                    finding.doubted()
                }
            }
            // The fault may be among those of the stored object that were not kept.
            _ if !stored.has_all_of(finding.rule) => finding.doubted(),
            _ => finding,
        });
    }
    judged
}

/// Drops each finding that the earlier version of the object had too.
pub fn only_new(
    mut findings: Vec<Finding>,
    object: &Value,
    earlier: &[Finding],
    old: &Value,
) -> Vec<Finding> {
    let mut unmatched: Vec<_> = earlier.iter().collect();
    findings.retain(|finding| {
        // A finding about a whole list or map stays the same one when a part of that changes.
        let is_same = |other: &&Finding| {
            Offence::of(other, old) == Offence::of(finding, object)
                && other.related == finding.related
                || (other.rule, &other.message) == (finding.rule, &finding.message)
                    && other.path == finding.path
        };
        let position = unmatched.iter().position(is_same);
        position.map(|index| unmatched.swap_remove(index)).is_none()
    });
    findings
}

#[derive(PartialEq, Eq, Hash)]
struct Offence<'a> {
    rule: &'static str,
    /// It tells one bad key, or one missing field, from another.
    field: Option<Segment>,
    value: Option<&'a Value>,
}

impl<'a> Offence<'a> {
    fn of(finding: &Finding, object: &'a Value) -> Self {
        let last = finding.path.0.last();
        Self {
            rule: finding.rule,
            field: last
                .filter(|last| matches!(last, Segment::Field(_)))
                .cloned(),
            value: finding.path.resolve(object),
        }
    }
}

/// Lets through an update that changes only metadata or status.
pub fn excuse_unchanged_content(
    findings: Vec<Finding>,
    object: &Value,
    old: &Value,
) -> Vec<Finding> {
    if findings.is_empty() || !content(object).eq(content(old)) {
        return findings;
    }
    // What is left of the schema's errors is what the API server does not ratchet either. Even
    // those must not keep a finalizer in place, in case our schema is the stale one.
    let removes_finalizer = finalizers(object) < finalizers(old);
    let excuse = |finding: Finding| {
        let stands = covers("schema", finding.rule) && !removes_finalizer;
        if stands { finding } else { finding.doubted() }
    };
    findings.into_iter().map(excuse).collect()
}

/// `spec`, `specs` and any other top-level content.
fn content(object: &Value) -> impl Iterator<Item = (&str, Option<&Value>)> {
    Cursor::new(object)
        .entries()
        .filter(|(name, _)| !matches!(*name, "apiVersion" | "kind" | "metadata" | "status"))
        .map(|(name, field)| (name, field.value()))
}

fn finalizers(object: &Value) -> usize {
    Cursor::new(object)
        .at(&["metadata", "finalizers"])
        .items()
        .len()
}
