//! Load balancer addresses that are claimed twice, in one pool or in two.

use super::READ_IN_SOURCE;
use crate::engine::graph::CANDIDATES;
use crate::engine::graph::nodes::lb_block;
use crate::engine::model::lookup::Completeness;
use crate::engine::model::net::{self, AddressRange};
use crate::engine::rules::prelude::*;

const POOLS: &[Kind] = &[Kind::CiliumLoadBalancerIPPool];

pub static CHECKS: &[Check] = &[
    Check::on(&LB_POOL_SELF_OVERLAP, POOLS, self_overlap),
    Check::on(&LB_POOL_OVERLAP, POOLS, overlap),
];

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
            "{} overlaps {} of blocks[{}], so Cilium would mark the pool as conflicting and hand \
             out nothing from it",
            net::show(block.range),
            net::show(earlier.range),
            earlier.index
        )
        .help("Merge the blocks, or narrow one.");
        report.add(block.at, message);
    }
}

/// Another pool's range that a block shares addresses with.
struct Overlap<'a> {
    range: AddressRange,
    pool: &'a Node,
    /// Why it may do no harm, or no new harm.
    doubt: Option<&'static str>,
}

fn doubt(world: World<'_>, other: &Node) -> Option<&'static str> {
    if other.terminating {
        Some("is being deleted")
    } else if world.graph.completeness(other.kind()) == Completeness::Stale {
        Some("may have changed since the watch of pools was cut")
    } else if other.lb_pool()?.is_conflicting {
        Some("is already conflicting")
    } else {
        other
            .lb_pool()?
            .has_unloadable_block
            .then_some("has a block that Cilium cannot load")
    }
}

/// A sure overlap of a block, or else any. `stored` has the sorted ranges of its stored version.
fn worst_overlap<'a>(
    linked: &Linked<'a>,
    block: AddressRange,
    stored: &[AddressRange],
) -> Option<Overlap<'a>> {
    let mut first = None;
    let others = linked.world.graph.overlapping(linked.node.kind(), block);
    for (range, pool) in others.filter(|(_, pool)| !linked.is(pool)).take(CANDIDATES) {
        let shared = block.shared_with(range);
        let nearest = stored.get(stored.partition_point(|own| own.last < shared.first));
        let was_shared = nearest.is_some_and(|own| own.contains(shared));
        let doubt = doubt(linked.world, pool)
            .or(was_shared.then_some("the stored pool overlaps there too"));
        let overlap = Overlap { range, pool, doubt };
        if doubt.is_none() {
            return Some(overlap);
        }
        first.get_or_insert(overlap);
    }
    first
}

/// Cilium keeps the older of two pools.
fn loser(own: &Node, other: &Node) -> &'static str {
    match (&own.created, &other.created) {
        (None, Some(_)) => "this pool",
        (Some(own), Some(theirs)) if own > theirs => "this pool",
        (Some(own), theirs) if theirs.as_ref().is_none_or(|theirs| own < theirs) => {
            "that pool, the newer one"
        }
        _ => "the newer of the two",
    }
}

static LB_POOL_OVERLAP: Rule = Rule {
    id: "cilium/lb-pool-overlap",
    severity: Severity::Error,
    summary: "A pool shares an address with another. Neither `disabled` nor separate selectors \
              excuse it.",
    effect: "Cilium marks the newer pool as conflicting and stops allocating from it, so widening \
             an old pool disables a different one. This is only a warning when the other pool is \
             being deleted, is already conflicting or cannot be loaded, or when the watch of \
             pools is cut.",
    fix: "Choose free addresses. To rename a pool, delete the old one first, or let both exist \
          for a moment: the label `crdgate.dev/break-glass: \"true\"` skips the webhook, and \
          `crdgate check` honours the annotation `crdgate.dev/ignore: cilium/lb-pool-overlap`.",
    upstream: READ_IN_SOURCE,
};

fn overlap<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    let stored = subject
        .old
        .map(|old| lb_block::spans(old.get("spec")).merged());
    let stored = stored.unwrap_or_default();
    for block in lb_block::spans(subject.spec).trimmed() {
        let Some(Overlap { range, pool, doubt }) =
            worst_overlap(&subject.linked, block.range, &stored)
        else {
            continue;
        };
        let problem = format!(
            "this block overlaps {} of the pool {:?}",
            net::show(range),
            pool.key.name
        );
        if let Some(doubt) = doubt {
            let message = format!(
                "{problem}, which {doubt}. If both stay, Cilium would stop allocating from the \
                 newer one"
            )
            .help("Choose free addresses, or remove one.");
            report.warn(block.at, message.about(&pool.key));
            continue;
        }
        let loser = loser(subject.linked.node, pool);
        let message = format!("{problem}, so Cilium would stop allocating from {loser}").help(
            "Choose free addresses. If you are renaming a pool, delete the old one first, or \
             label this one `crdgate.dev/break-glass: \"true\"` to skip the webhook (for `crdgate \
             check`, annotate it `crdgate.dev/ignore: cilium/lb-pool-overlap`).",
        );
        report.add(block.at, message.about(&pool.key));
    }
}
