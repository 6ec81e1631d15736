//! The blocks of a load balancer IP pool, one at a time.

use super::READ_IN_SOURCE;
use super::lb_block::{BlockFault, faults, is_set};
use super::policy::is_empty;
use super::{cilium, net};
use crate::engine::model::finding::Severity;
use crate::engine::model::kind::Kind;
use crate::engine::model::message::About;
use crate::engine::model::rule::Rule;
use crate::engine::rules::{Check, Report, Subject};

pub const POOLS: &[Kind] = &[Kind::CiliumLoadBalancerIPPool];

/// For messages, after "so".
pub const NOT_LOADED: &str = "Cilium would not load the pool";
const EFFECT_NOT_LOADED: &str = "Cilium does not load the pool, and says so only in the \
                                 operator's log. Older releases keep the blocks before it.";

pub static CHECKS: &[Check] = &[
    Check::on(&LB_POOL_INVALID_ADDRESS, POOLS, invalid_address),
    Check::on(&LB_POOL_MISSING_START, POOLS, missing_start),
    Check::on(&LB_POOL_RANGE_REVERSED, POOLS, range_reversed),
    Check::on(&LB_POOL_MIXED_FAMILIES, POOLS, mixed_families),
    Check::on(&LB_POOL_HOST_BITS, POOLS, host_bits),
    Check::on(&LB_POOL_CIDR_AND_RANGE, POOLS, cidr_and_range),
    Check::on(&LB_POOL_EMPTY, POOLS, empty),
    Check::on(&LB_POOL_REMOVED_CIDRS, POOLS, removed_cidrs),
];

static LB_POOL_INVALID_ADDRESS: Rule = Rule {
    id: "cilium/lb-pool-invalid-address",
    severity: Severity::Error,
    summary: "A block's `start` or `stop` is not an IP address.",
    effect: EFFECT_NOT_LOADED,
    fix: "Write a plain address. A prefix belongs in `cidr`.",
    upstream: READ_IN_SOURCE,
};

fn invalid_address<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    for (_, fault) in faults(subject.spec) {
        if let BlockFault::NotAnAddress(at, text) = fault {
            let fix = if text.contains('/') {
                "put a prefix in cidr"
            } else {
                "write one such as \"10.4.0.10\""
            };
            report.add(
                at,
                format!("{text:?} is not an IP address, so {NOT_LOADED}").help(fix),
            );
        }
    }
}

static LB_POOL_MISSING_START: Rule = Rule {
    id: "cilium/lb-pool-missing-start",
    severity: Severity::Error,
    summary: "A block has neither `cidr` nor `start`.",
    effect: EFFECT_NOT_LOADED,
    fix: "Add one. A `start` and its `stop` belong in the same item of `blocks`.",
    upstream: READ_IN_SOURCE,
};

fn missing_start<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    for (block, _) in faults(subject.spec).filter(|(_, fault)| matches!(fault, BlockFault::NoStart))
    {
        report.add(
            block,
            format!("this block has neither cidr nor start, so {NOT_LOADED}")
                .help("Add one, or remove the block."),
        );
    }
}

static LB_POOL_RANGE_REVERSED: Rule = Rule {
    id: "cilium/lb-pool-range-reversed",
    severity: Severity::Error,
    summary: "A block's `stop` is below its `start`.",
    effect: EFFECT_NOT_LOADED,
    fix: "Swap them.",
    upstream: READ_IN_SOURCE,
};

fn range_reversed<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    for (block, fault) in faults(subject.spec) {
        if let BlockFault::Reversed(range) = fault {
            let message = format!(
                "stop {} is below start {}, so {NOT_LOADED}",
                range.last, range.first
            )
            .help("Swap them.");
            report.add(block.get("stop"), message);
        }
    }
}

static LB_POOL_MIXED_FAMILIES: Rule = Rule {
    id: "cilium/lb-pool-mixed-families",
    severity: Severity::Error,
    summary: "A block's `start` and `stop` are of different IP families. `::ffff:` forms count as \
              IPv6.",
    effect: EFFECT_NOT_LOADED,
    fix: "Give each family a block of its own.",
    upstream: READ_IN_SOURCE,
};

fn mixed_families<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    for (block, fault) in faults(subject.spec) {
        if let BlockFault::MixedFamilies(range) = fault {
            let start = net::family(range.first);
            let stop = net::family(range.last);
            let fix = "give each family a block of its own";
            report.add(
                block.get("stop"),
                format!("start is {start} and stop is {stop}, so {NOT_LOADED}").help(fix),
            );
        }
    }
}

static LB_POOL_HOST_BITS: Rule = Rule {
    id: "cilium/lb-pool-host-bits",
    severity: Severity::Warning,
    summary: "A block's `cidr` does not start at the first address of its network.",
    effect: "Cilium masks it, and hands out addresses below the one that is written.",
    fix: "Write the network's address, or use `start` and `stop`.",
    upstream: READ_IN_SOURCE,
};

fn host_bits<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    for at in subject
        .spec
        .get("blocks")
        .items()
        .map(|block| block.get("cidr"))
    {
        if let Some(cidr) = at
            .str()
            .and_then(net::prefix)
            .filter(|cidr| *cidr != cidr.trunc())
        {
            let range = net::show(net::range_of(cidr));
            let network = cidr.trunc();
            let fix = format!("write {network} if you mean that, or else start and stop");
            report.add(
                at,
                format!("{cidr} has host bits set, so Cilium would hand out {range}").help(fix),
            );
        }
    }
}

static LB_POOL_CIDR_AND_RANGE: Rule = Rule {
    id: "cilium/lb-pool-cidr-and-range",
    severity: Severity::Warning,
    summary: "A block has `start` or `stop` beside `cidr`.",
    effect: "Cilium hands out the whole CIDR, and ignores the range.",
    fix: "Keep one of the two.",
    upstream: READ_IN_SOURCE,
};

fn cidr_and_range<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    for block in subject.spec.get("blocks").items() {
        if is_set(block.get("cidr")) && (is_set(block.get("start")) || is_set(block.get("stop"))) {
            let message = "beside cidr, start and stop are ignored, so Cilium would hand out the \
                           whole CIDR"
                .help("Keep either cidr or the range.");
            report.add(block, message);
        }
    }
}

static LB_POOL_EMPTY: Rule = Rule {
    id: "cilium/lb-pool-empty",
    severity: Severity::Warning,
    summary: "A pool has no blocks. To a webhook, a pool that still uses the removed `cidrs` \
              looks the same.",
    effect: "The pool hands out no addresses.",
    fix: "List its addresses under `blocks`.",
    upstream: READ_IN_SOURCE,
};

fn empty<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    if is_empty(subject.spec.get("blocks")) && !subject.spec.get("cidrs").exists() {
        let message = "this pool has no blocks, so it would hand out no addresses"
            .help("List them under blocks (the API server discards the old field cidrs).");
        report.add(subject.spec.get("blocks"), message);
    }
}

static LB_POOL_REMOVED_CIDRS: Rule = Rule {
    id: "cilium/lb-pool-removed-cidrs",
    severity: Severity::Error,
    summary: "A pool uses `spec.cidrs`, which `blocks` replaced.",
    effect: "The API server refuses the field in a strict request. Otherwise it removes the field \
             before any webhook sees it, and those addresses are never handed out.",
    fix: "Rename `cidrs` to `blocks`, which `crdgate migrate` does.",
    upstream: "Cilium 1.16 and later.",
};

fn removed_cidrs<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    if subject.spec.get("cidrs").exists() {
        let message = "cidrs no longer exists, so these addresses would never be handed out"
            .help("List them under blocks.");
        report.add_since(cilium(1, 16), subject.spec.get("cidrs"), message);
    }
}
