//! Egress gateway policies.

use super::READ_IN_SOURCE;
use super::net::{self, Spans};
use super::policy::{DROPPED, is_empty};
use crate::engine::model::cursor::Cursor;
use crate::engine::model::finding::Severity;
use crate::engine::model::kind::Kind;
use crate::engine::model::message::About;
use crate::engine::model::rule::Rule;
use crate::engine::rules::{Check, Report, Subject};

const POLICIES: &[Kind] = &[Kind::CiliumEgressGatewayPolicy];
const EFFECT_DROPPED: &str = "Cilium drops the policy, so traffic leaves from each pod's own node.";

pub static CHECKS: &[Check] = &[
    Check::on(
        &MISSING_SPEC,
        &[
            Kind::CiliumEgressGatewayPolicy,
            Kind::CiliumLocalRedirectPolicy,
        ],
        missing_spec,
    ),
    Check::on(&EGRESS_INTERFACE_AND_IP, POLICIES, interface_and_ip),
    Check::on(&EGRESS_SELECTOR_EMPTY, POLICIES, selector_empty),
    Check::on(&EGRESS_MATCHES_NOTHING, POLICIES, matches_nothing),
    Check::on(&EGRESS_EXCLUDED_OUTSIDE, POLICIES, excluded_outside),
    Check::on(&EGRESS_IP_FAMILY, POLICIES, ip_family),
];

/// Cilium reads the required `egressGateway` only when `egressGateways` is empty.
pub fn gateways_in_use(spec: Cursor<'_>) -> impl Iterator<Item = Cursor<'_>> {
    let list = spec.get("egressGateways");
    list.items()
        .chain(is_empty(list).then(|| spec.get("egressGateway")))
}

static MISSING_SPEC: Rule = Rule {
    id: "cilium/missing-spec",
    severity: Severity::Error,
    summary: "An egress gateway or local redirect policy has no `spec`.",
    effect: "Cilium drops the policy.",
    fix: "Add `spec`, and check its indentation.",
    upstream: READ_IN_SOURCE,
};

fn missing_spec<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    if subject.spec.is_absent() {
        report.add(
            subject.spec,
            format!("there is no spec, so {DROPPED}").help("Add one, or check its indentation."),
        );
    }
}

static EGRESS_INTERFACE_AND_IP: Rule = Rule {
    id: "cilium/egress-interface-and-ip",
    severity: Severity::Error,
    summary: "A gateway has both `interface` and `egressIP`.",
    effect: EFFECT_DROPPED,
    fix: "Keep one: Cilium works out the other.",
    upstream: READ_IN_SOURCE,
};

fn interface_and_ip<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    for gateway in gateways_in_use(subject.spec) {
        if ["interface", "egressIP"].iter().all(|field| {
            gateway
                .get(field)
                .str()
                .is_some_and(|text| !text.is_empty())
        }) {
            report.add(
                gateway,
                format!("a gateway cannot have both interface and egressIP, so {DROPPED}")
                    .help("Keep one."),
            );
        }
    }
}

static EGRESS_SELECTOR_EMPTY: Rule = Rule {
    id: "cilium/egress-selector-empty",
    severity: Severity::Error,
    summary: "An item of `selectors` has neither `podSelector` nor `namespaceSelector`.",
    effect: EFFECT_DROPPED,
    fix: "Add one. `podSelector: {}` selects every pod.",
    upstream: READ_IN_SOURCE,
};

fn selector_empty<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    for source in subject.spec.get("selectors").items() {
        if source.get("podSelector").is_absent() && source.get("namespaceSelector").is_absent() {
            let fix = "add `podSelector: {}` to select every pod";
            report.add(
                source,
                format!("this has neither podSelector nor namespaceSelector, so {DROPPED}")
                    .help(fix),
            );
        }
    }
}

static EGRESS_MATCHES_NOTHING: Rule = Rule {
    id: "cilium/egress-matches-nothing",
    severity: Severity::Warning,
    summary: "`selectors` or `destinationCIDRs` is empty.",
    effect: "The policy has no effect.",
    fix: "For all pods write `[{podSelector: {}}]`, and for all destinations `[0.0.0.0/0]`.",
    upstream: READ_IN_SOURCE,
};

fn matches_nothing<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    for (field, everything) in [
        ("selectors", "[{podSelector: {}}]"),
        ("destinationCIDRs", "[0.0.0.0/0]"),
    ] {
        if subject.spec.get(field).is_empty_list() {
            let message = format!("{field} is empty, so the policy would match no traffic")
                .help(format!("For all, write `{everything}`."));
            report.add(subject.spec.get(field), message);
        }
    }
}

static EGRESS_EXCLUDED_OUTSIDE: Rule = Rule {
    id: "cilium/egress-excluded-outside",
    severity: Severity::Warning,
    summary: "An excluded CIDR overlaps no destination.",
    effect: "It takes nothing out of this policy.",
    fix: "Correct it, or remove it.",
    upstream: READ_IN_SOURCE,
};

fn excluded_outside<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    let destinations = Spans::of_prefixes(subject.spec.get("destinationCIDRs")).merged();
    if destinations.is_empty() {
        return;
    }
    for (at, excluded) in net::prefixes(subject.spec.get("excludedCIDRs")) {
        let nearest =
            destinations.get(destinations.partition_point(|range| range.last < excluded.network()));
        if nearest.is_none_or(|range| range.first > excluded.broadcast()) {
            let fix = "correct it, or remove it";
            report.add(
                at,
                format!(
                    "{excluded} overlaps none of destinationCIDRs, so it would exclude nothing"
                )
                .help(fix),
            );
        }
    }
}

static EGRESS_IP_FAMILY: Rule = Rule {
    id: "cilium/egress-ip-family",
    severity: Severity::Warning,
    summary: "`egressIP` and a destination are of different IP families.",
    effect: "Some releases of Cilium drop the policy.",
    fix: "Write a policy for each family, or name an `interface` instead.",
    upstream: READ_IN_SOURCE,
};

fn ip_family<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    let destinations = || net::prefixes(subject.spec.get("destinationCIDRs")).map(|(_, cidr)| cidr);
    let ipv4 = destinations().find(|cidr| cidr.addr().is_ipv4());
    let ipv6 = destinations().find(|cidr| cidr.addr().is_ipv6());
    for at in gateways_in_use(subject.spec).map(|gateway| gateway.get("egressIP")) {
        if let Some(address) = at.str().and_then(net::address)
            && let Some(other) = if address.is_ipv4() { ipv6 } else { ipv4 }
        {
            let message = format!(
                "{address} is not of the family of the destination {other}, so some releases of \
                 Cilium would drop the policy"
            )
            .help("Write a policy for each family, or name an interface instead.");
            report.add(at, message);
        }
    }
}
