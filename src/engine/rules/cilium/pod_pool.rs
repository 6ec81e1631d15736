//! Pod IP pools.

use std::net::IpAddr;

use ipnet::IpNet;

use super::READ_IN_SOURCE;
use super::lb_pool::NOT_LOADED;
use crate::engine::graph::nodes::pool::POD_POOL_FAMILIES as FAMILIES;
pub use crate::engine::graph::nodes::pool::cidr_lists;
use crate::engine::model::net::{self, Spans};
use crate::engine::rules::prelude::*;

const POOLS: &[Kind] = &[Kind::CiliumPodIPPool];

/// The allocator keeps a bitmap of node blocks, and for IPv6 limits its size.
const MOST_IPV6_SUBNET_BITS: i64 = 16;

pub static CHECKS: &[Check] = &[
    Check::on(&POD_POOL_WRONG_FAMILY, POOLS, wrong_family),
    Check::on(&POD_POOL_SELF_OVERLAP, POOLS, self_overlap),
    Check::on(&POD_POOL_MASK_SIZE, POOLS, mask_size),
    Check::on(&POD_POOL_MASK_CHANGED, POOLS, mask_changed),
    Check::on(&POD_POOL_OVERLAP, POOLS, overlap),
    Check::on(&POD_POOL_EMPTY, POOLS, empty),
];

/// Each CIDR under the wrong family, and the family that it belongs under.
fn misplaced(spec: Cursor<'_>) -> impl Iterator<Item = (Cursor<'_>, IpNet, &'static str)> {
    FAMILIES.into_iter().flat_map(move |listed| {
        net::prefixes(spec.at(&[listed, "cidrs"])).filter_map(move |(at, cidr)| {
            let family = match cidr.addr() {
                IpAddr::V4(_) => "ipv4",
                // Go's two address libraries disagree about these, and Cilium has used both.
                IpAddr::V6(address) if address.to_ipv4_mapped().is_some() => return None,
                IpAddr::V6(_) => "ipv6",
            };
            (family != listed).then_some((at, cidr, family))
        })
    })
}

fn with_too_many_blocks(spec: Cursor<'_>) -> Option<IpNet> {
    let size = spec.at(&["ipv6", "maskSize"]).int()?;
    let mut cidrs = net::prefixes(spec.at(&["ipv6", "cidrs"])).map(|(_, cidr)| cidr);
    cidrs.find(|cidr| {
        cidr.addr().is_ipv6() && size > i64::from(cidr.prefix_len()) + MOST_IPV6_SUBNET_BITS
    })
}

fn is_loadable(spec: Cursor<'_>) -> bool {
    let is_sound = |list: Cursor<'_>| {
        net::prefixes(list).count() == list.items().len()
            && Spans::of_prefixes(list).overlaps().is_empty()
    };
    cidr_lists(spec).all(is_sound)
        && misplaced(spec).next().is_none()
        && with_too_many_blocks(spec).is_none()
}

static POD_POOL_WRONG_FAMILY: Rule = Rule {
    id: "cilium/pod-pool-wrong-family",
    severity: Severity::Error,
    summary: "A CIDR is listed under the other IP family.",
    effect: "Cilium does not load the pool.",
    fix: "Move it to `ipv4` or `ipv6`.",
    upstream: READ_IN_SOURCE,
};

fn wrong_family<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    for (at, cidr, family) in misplaced(subject.spec) {
        report.add(
            at,
            format!("{cidr} is listed under the wrong family, so {NOT_LOADED}")
                .help(format!("Move it to {family}.cidrs.")),
        );
    }
}

static POD_POOL_SELF_OVERLAP: Rule = Rule {
    id: "cilium/pod-pool-self-overlap",
    severity: Severity::Error,
    summary: "Two CIDRs of a pool overlap.",
    effect: "Cilium does not load the pool when it is created, or when the operator next restarts.",
    fix: "Remove the narrower CIDR.",
    upstream: READ_IN_SOURCE,
};

fn self_overlap<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    for (cidr, earlier) in
        cidr_lists(subject.spec).flat_map(|list| Spans::of_prefixes(list).overlaps())
    {
        let problem = format!(
            "this overlaps {} of cidrs[{}]",
            net::show(earlier.range),
            earlier.index
        );
        let fix = "remove the narrower CIDR";
        report.add(
            cidr.at,
            format!("{problem}, so {NOT_LOADED}, now or when its operator restarts").help(fix),
        );
    }
}

static POD_POOL_MASK_SIZE: Rule = Rule {
    id: "cilium/pod-pool-mask-size",
    severity: Severity::Error,
    summary: "`maskSize` is below a CIDR's length or, in IPv6, more than 16 above it.",
    effect: "A CIDR that is smaller than one node's block yields nothing. With over 16 bits \
             between them, Cilium does not load the pool.",
    fix: "Choose a `maskSize` that divides every CIDR, in IPv6 into at most 65536 blocks.",
    upstream: READ_IN_SOURCE,
};

fn mask_size<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    for family in FAMILIES.map(|family| subject.spec.get(family)) {
        let smallest = net::prefixes(family.get("cidrs"))
            .map(|(_, cidr)| cidr)
            .max_by_key(IpNet::prefix_len);
        if let (Some(size), Some(cidr)) = (family.get("maskSize").int(), smallest)
            && size < cidr.prefix_len().into()
        {
            let fix = format!(
                "write a maskSize of at least {}, or a wider CIDR",
                cidr.prefix_len()
            );
            let message =
                format!("no /{size} fits in {cidr}, so that CIDR would give pods no addresses")
                    .help(fix);
            report.add(family.get("maskSize"), message);
        }
    }
    if let Some(cidr) = with_too_many_blocks(subject.spec) {
        let most = i64::from(cidr.prefix_len()) + MOST_IPV6_SUBNET_BITS;
        let fix = format!("write a maskSize of at most {most}, or a narrower CIDR");
        let message =
            format!("this splits {cidr} into more than 65536 blocks, so {NOT_LOADED}").help(fix);
        report.add(subject.spec.at(&["ipv6", "maskSize"]), message);
    }
}

static POD_POOL_MASK_CHANGED: Rule = Rule {
    id: "cilium/pod-pool-mask-changed",
    severity: Severity::Error,
    summary: "An update changes `maskSize`.",
    effect: "Cilium ignores the whole update. Newer CRDs refuse it themselves.",
    fix: "Keep the stored size, and create another pool for the new one.",
    upstream: READ_IN_SOURCE,
};

fn mask_changed<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    let Some(stored) = subject.old.map(|old| old.get("spec")) else {
        return;
    };
    for family in FAMILIES {
        let at = subject.spec.at(&[family, "maskSize"]);
        let (Some(old), Some(new)) = (stored.at(&[family, "maskSize"]).int(), at.int()) else {
            continue;
        };
        if old == new {
            continue;
        }
        let problem =
            format!("maskSize cannot change from {old} to {new} once Cilium has loaded the pool");
        let message = format!("{problem}, so it would ignore this update")
            .help(format!("Keep {old}, and create another pool."));
        // A pool that was never loaded has no size to keep, and this may be its repair.
        if is_loadable(stored) {
            report.add(at, message)
        } else {
            report.warn(at, message)
        }
    }
}

static POD_POOL_OVERLAP: Rule = Rule {
    id: "cilium/pod-pool-overlap",
    severity: Severity::Warning,
    summary: "A CIDR overlaps another pod IP pool.",
    effect: "Cilium does not check this, so two pods can get the same address.",
    fix: "Choose free addresses.",
    upstream: READ_IN_SOURCE,
};

fn overlap<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    for spans in cidr_lists(subject.spec).map(Spans::of_prefixes) {
        for cidr in spans.trimmed() {
            let mut pools = subject
                .linked
                .world
                .graph
                .overlapping(subject.kind, cidr.range);
            if let Some((range, other)) = pools.find(|(_, pool)| !subject.linked.is(pool)) {
                let problem = format!(
                    "this overlaps {} of the pool {:?}",
                    net::show(range),
                    other.key.name
                );
                report.add(
                    cidr.at,
                    format!("{problem}, so two pods could get one address")
                        .help("Choose free addresses.")
                        .about(&other.key),
                );
            }
        }
    }
}

static POD_POOL_EMPTY: Rule = Rule {
    id: "cilium/pod-pool-empty",
    severity: Severity::Warning,
    summary: "A pool has neither `ipv4` nor `ipv6`.",
    effect: "Pods that use it get no address.",
    fix: "Add a family, with `cidrs` and `maskSize`.",
    upstream: READ_IN_SOURCE,
};

fn empty<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    if FAMILIES
        .iter()
        .all(|family| subject.spec.get(family).is_absent())
    {
        let message = "this pool has neither ipv4 nor ipv6, so its pods would get no address"
            .help("Add one of them.");
        report.add(subject.spec, message);
    }
}
