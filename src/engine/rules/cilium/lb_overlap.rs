//! Load balancer addresses that are claimed twice, in one pool or in two.

use super::READ_IN_SOURCE;
use crate::engine::model::finding::Severity;
use crate::engine::model::rule::Rule;
use crate::engine::rules::{Check, Report, Subject};
use serde_json::json;

use super::lb_pool::POOLS;
use super::{lb_block, net};
use crate::engine::graph::{Coverage, Description, Node};
use crate::engine::model::cursor::Cursor;

pub static CHECKS: &[Check] = &[
    Check::on(&LB_POOL_SELF_OVERLAP, POOLS, self_overlap),
    Check::on(&LB_POOL_OVERLAP, POOLS, overlap),
];

pub fn describe(pool: Cursor<'_>) -> Description {
    let spec = pool.get("spec");
    let spans = lb_block::spans(spec);
    let marked = pool.at(&["status", "conditions"]).items().any(|condition| {
        condition.get("type").str() == Some("cilium.io/PoolConflict")
            && condition.get("status").str() == Some("True")
    });
    let fields = json!({
        "conflicting": marked || !spans.overlaps().is_empty(),
        "unloadable": lb_block::faults(spec).next().is_some(),
    });
    Description {
        fields,
        ranges: spans.merged(),
        tags: Vec::new(),
    }
}

static LB_POOL_SELF_OVERLAP: Rule = Rule {
    id: "cilium/lb-pool-self-overlap",
    severity: Severity::Error,
    summary: "Two blocks of a pool share an address. Both ends of a range count.",
    effect: "Cilium marks the pool as conflicting, and hands out nothing from any of its blocks.",
    fix: "Merge the blocks, or narrow one.",
    upstream: READ_IN_SOURCE,
};

fn self_overlap<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    for (block, earlier) in lb_block::spans(subject.spec).overlaps() {
        let message = format!(
            "{} overlaps {} of blocks[{}], so Cilium would mark the pool as conflicting and hand out nothing from it; \
             merge the blocks, or narrow one",
            net::show(block.range),
            net::show(earlier.range),
            earlier.index
        );
        report.add(block.at, message);
    }
}

/// Why an overlap with `other` may do no harm.
fn doubt(subject: &Subject<'_>, other: &Node) -> Option<&'static str> {
    let is = |state| other.fields().get(state).bool() == Some(true);
    if other.terminating {
        Some("is being deleted")
    } else if subject.graph.coverage(subject.kind) == Coverage::Stale {
        Some("may have changed since the watch of pools was cut")
    } else if is("conflicting") {
        Some("is already conflicting")
    } else {
        is("unloadable").then_some("has a block that Cilium cannot load")
    }
}

static LB_POOL_OVERLAP: Rule = Rule {
    id: "cilium/lb-pool-overlap",
    severity: Severity::Error,
    summary: "A pool shares an address with another. Neither `disabled` nor separate selectors excuse it.",
    effect: "Cilium marks the newer pool as conflicting and stops allocating from it, so widening an old pool \
        disables a different one. This is only a warning when the other pool is being deleted, is already \
        conflicting or cannot be loaded, or when the watch of pools is cut.",
    fix: "Choose free addresses. To rename a pool, delete the old one first, or let both exist for a moment: the \
        label `crdgate.dev/break-glass: \"true\"` skips the webhook, and `crdgate check` honours the annotation \
        `crdgate.dev/ignore: cilium/lb-pool-overlap`.",
    upstream: READ_IN_SOURCE,
};

fn overlap<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    for block in lb_block::spans(subject.spec).trimmed() {
        let mut others = subject
            .graph
            .overlapping(subject.kind, block.range)
            .filter(|(_, pool)| !subject.is(pool))
            .peekable();
        let first = others.peek().copied();
        let Some((range, other)) = others
            .find(|(_, pool)| doubt(subject, pool).is_none())
            .or(first)
        else {
            continue;
        };
        let problem = format!(
            "this block overlaps {} of the pool {:?}",
            net::show(range),
            other.name
        );
        if let Some(doubt) = doubt(subject, other) {
            let effect = "if both stay, Cilium would stop allocating from the newer one";
            report.warn(
                block.at,
                format!(
                    "{problem}, which {doubt}; {effect}, so choose free addresses or remove one"
                ),
            );
            continue;
        }
        let loser = match (subject.created(), other.created.as_deref()) {
            (None, Some(_)) => "this pool",
            (Some(own), Some(theirs)) if own > theirs => "this pool",
            (Some(own), theirs) if theirs.is_none_or(|theirs| own < theirs) => {
                "that pool, the newer one"
            }
            _ => "the newer of the two",
        };
        let message = format!(
            "{problem}, so Cilium would stop allocating from {loser}; choose free addresses. \
             If you are renaming a pool, delete the old one first, \
             or label this one `crdgate.dev/break-glass: \"true\"` to skip the webhook \
             (for `crdgate check`, annotate it `crdgate.dev/ignore: cilium/lb-pool-overlap`)"
        );
        report.add(block.at, message);
    }
}
