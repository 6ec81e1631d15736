//! The BGP control plane's peers, families and advertisements, each by itself.

use std::collections::HashMap;

use super::READ_IN_SOURCE;
use crate::engine::rules::prelude::*;

const CLUSTER_CONFIGS: &[Kind] = &[Kind::CiliumBGPClusterConfig];

pub static CHECKS: &[Check] = &[
    Check::on(&BGP_PEER_NO_ADDRESS, CLUSTER_CONFIGS, peer_no_address),
    Check::on(
        &BGP_DISCOVERY_INCOMPLETE,
        CLUSTER_CONFIGS,
        discovery_incomplete,
    ),
    Check::on(
        &BGP_ADVERTISEMENT_NO_SELECTOR,
        &[Kind::CiliumBGPAdvertisement],
        advertisement_no_selector,
    ),
    Check::on(
        &BGP_FAMILY_NO_ADVERTISEMENTS,
        &[Kind::CiliumBGPPeerConfig],
        family_no_advertisements,
    ),
    Check::on(
        &BGP_FAMILY_TWICE,
        &[Kind::CiliumBGPPeerConfig],
        family_twice,
    ),
];

pub fn instances(spec: Cursor<'_>) -> impl Iterator<Item = Cursor<'_>> {
    spec.get("bgpInstances").items()
}

pub fn peers(spec: Cursor<'_>) -> impl Iterator<Item = Cursor<'_>> {
    instances(spec).flat_map(|instance| instance.get("peers").items())
}

/// The advertisements whose selector Cilium reads.
pub fn selecting_advertisements(spec: Cursor<'_>) -> impl Iterator<Item = Cursor<'_>> {
    let selects = |item: &Cursor<'_>| {
        matches!(
            item.get("advertisementType").str(),
            Some("Service" | "CiliumPodIPPool")
        )
    };
    spec.get("advertisements").items().filter(selects)
}

/// `peerInterface` is not in any release yet, but would stand in for an address.
fn peers_without_address(spec: Cursor<'_>) -> impl Iterator<Item = Cursor<'_>> {
    peers(spec)
        .filter(|peer| peer.get("peerAddress").is_absent() && peer.get("peerInterface").is_absent())
}

static BGP_PEER_NO_ADDRESS: Rule = Rule {
    id: "cilium/bgp-peer-no-address",
    severity: Severity::Error,
    summary: "A peer has neither `peerAddress` nor `autoDiscovery`.",
    effect: "Cilium skips the peer, and says so only in a debug log.",
    fix: "Add one. `autoDiscovery` exists only in `cilium.io/v2`: writing through `v2alpha1` \
          erases it.",
    upstream: READ_IN_SOURCE,
};

fn peer_no_address<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    for peer in
        peers_without_address(subject.spec).filter(|peer| peer.get("autoDiscovery").is_absent())
    {
        let fix = "add peerAddress, or autoDiscovery under cilium.io/v2";
        report.add(
            peer,
            "this peer has no address, so Cilium would silently skip it".help(fix),
        );
    }
}

static BGP_DISCOVERY_INCOMPLETE: Rule = Rule {
    id: "cilium/bgp-discovery-incomplete",
    severity: Severity::Error,
    summary: "A peer relies on `autoDiscovery`, which lacks `defaultGateway`.",
    effect: "Cilium cannot set up the peer.",
    fix: "Add `defaultGateway`, with its `addressFamily`.",
    upstream: READ_IN_SOURCE,
};

fn discovery_incomplete<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    for discovery in peers_without_address(subject.spec).map(|peer| peer.get("autoDiscovery")) {
        if discovery.get("mode").str() == Some("DefaultGateway")
            && discovery.get("defaultGateway").is_absent()
        {
            let message = "this mode needs defaultGateway, so Cilium could not set up the peer"
                .help("Add `defaultGateway: {addressFamily: ipv4}`, or ipv6.");
            report.add(discovery.get("defaultGateway"), message);
        }
    }
}

static BGP_ADVERTISEMENT_NO_SELECTOR: Rule = Rule {
    id: "cilium/bgp-advertisement-no-selector",
    severity: Severity::Warning,
    summary: "An advertisement of Services or pod IP pools has no `selector`.",
    effect: "It advertises nothing.",
    fix: "Add a selector. `selector: {}` selects everything.",
    upstream: READ_IN_SOURCE,
};

fn advertisement_no_selector<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    for at in selecting_advertisements(subject.spec)
        .map(|item| item.get("selector"))
        .filter(|at| at.is_absent())
    {
        report.add(
            at,
            "with no selector this would advertise nothing"
                .help("Add one, or `selector: {}` for everything."),
        );
    }
}

static BGP_FAMILY_NO_ADVERTISEMENTS: Rule = Rule {
    id: "cilium/bgp-family-no-advertisements",
    severity: Severity::Warning,
    summary: "An address family has no `advertisements` selector.",
    effect: "Peers are sent no routes of that family.",
    fix: "Select CiliumBGPAdvertisements by their labels. `advertisements: {}` selects them all.",
    upstream: READ_IN_SOURCE,
};

fn family_no_advertisements<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    let selectors = subject
        .spec
        .get("families")
        .items()
        .map(|family| family.get("advertisements"));
    for at in selectors.filter(|at| at.is_absent()) {
        let fix = "select some by their labels, or all with `advertisements: {}`";
        report.add(
            at,
            "this family selects no advertisements, so peers would be sent no routes".help(fix),
        );
    }
}

static BGP_FAMILY_TWICE: Rule = Rule {
    id: "cilium/bgp-family-twice",
    severity: Severity::Warning,
    summary: "A peer config lists one address family twice, with different advertisements.",
    effect: "Only the last entry counts, so what the others select is not announced.",
    fix: "List the family once, with a selector that matches all of its advertisements.",
    upstream: READ_IN_SOURCE,
};

fn family_twice<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    let mut last = HashMap::new();
    for family in subject.spec.get("families").items().rev() {
        let (Some(afi), Some(safi)) = (family.get("afi").str(), family.get("safi").str()) else {
            continue;
        };
        let selector = family.get("advertisements").value();
        let winner = *last.entry((afi, safi)).or_insert(selector);
        if selector.is_some() && selector != winner {
            let message = format!(
                "a later entry is for {afi:?} {safi:?} too and replaces this one, so these \
                 advertisements would not be sent"
            )
            .help("Merge the two selectors into one entry.");
            report.add(family, message);
        }
    }
}
