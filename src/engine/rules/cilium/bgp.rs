//! The BGP control plane's configs, advertisements and overrides.

use super::READ_IN_SOURCE;
use crate::engine::model::finding::Severity;
use crate::engine::model::kind::Kind;
use crate::engine::model::rule::Rule;
use crate::engine::rules::{Check, Report, Subject};
use std::collections::BTreeSet;

use crate::engine::model::cursor::Cursor;
use crate::engine::model::lookup::Coverage;

const CLUSTER_CONFIGS: &[Kind] = &[Kind::CiliumBGPClusterConfig];

/// In bytes, and beyond what the CRDs allow. Without a bound, an instance's name is copied once for each peer.
const LONGEST_NAME: usize = 1024;

pub static CHECKS: &[Check] = &[
    Check::on(&BGP_PEER_NO_ADDRESS, CLUSTER_CONFIGS, peer_no_address),
    Check::on(
        &BGP_DISCOVERY_INCOMPLETE,
        CLUSTER_CONFIGS,
        discovery_incomplete,
    ),
    Check::on(&BGP_NO_LOCAL_ASN, CLUSTER_CONFIGS, no_local_asn),
    Check::on(
        &BGP_PEER_CONFIG_MISSING,
        CLUSTER_CONFIGS,
        peer_config_missing,
    ),
    Check::on(
        &BGP_CLUSTER_CONFIG_OVERLAP,
        CLUSTER_CONFIGS,
        cluster_config_overlap,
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
        &BGP_OVERRIDE_UNMATCHED,
        &[Kind::CiliumBGPNodeConfigOverride],
        override_unmatched,
    ),
];

/// What cluster configs and overrides are looked up by.
enum Tag<'a> {
    Every,
    /// A node selector in canonical form, which is empty when it selects every node.
    Nodes(&'a str),
    Instance(&'a str),
    Peer(&'a str, &'a str),
    SetsAsn(&'a str),
}

impl Tag<'_> {
    fn key(&self) -> String {
        match self {
            Self::Every => "every".into(),
            Self::Nodes(selector) => format!("nodes {selector}"),
            Self::Instance(name) => format!("instance {name}"),
            Self::Peer(instance, name) => format!("peer {instance:?} {name}"),
            Self::SetsAsn(instance) => format!("asn {instance}"),
        }
    }

    fn is_on_no(&self, kind: Kind, subject: &Subject<'_>) -> bool {
        subject.graph.coverage(kind) == Coverage::Complete
            && subject.graph.tagged(kind, &self.key()).next().is_none()
    }
}

pub fn cluster_config_tags(spec: Cursor<'_>) -> Vec<String> {
    let mut tags = vec![
        Tag::Every.key(),
        Tag::Nodes(&canonical(spec.get("nodeSelector"))).key(),
    ];
    for (name, instance) in named(instances(spec)) {
        tags.push(Tag::Instance(name).key());
        tags.extend(
            named(instance.get("peers").items()).map(|(peer, _)| Tag::Peer(name, peer).key()),
        );
    }
    tags
}

pub fn override_tags(spec: Cursor<'_>) -> Vec<String> {
    let with_asn = named(instances(spec)).filter(|(_, instance)| instance.get("localASN").exists());
    with_asn.map(|(name, _)| Tag::SetsAsn(name).key()).collect()
}

fn canonical(selector: Cursor<'_>) -> String {
    let labels = selector
        .get("matchLabels")
        .entries()
        .filter_map(|(key, at)| Some(format!("{key:?}={}", at.value()?)));
    let expressions = selector
        .get("matchExpressions")
        .items()
        .filter_map(Cursor::value)
        .map(ToString::to_string);
    labels
        .chain(expressions)
        .collect::<BTreeSet<_>>()
        .into_iter()
        .collect()
}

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

fn named<'a>(
    items: impl Iterator<Item = Cursor<'a>>,
) -> impl Iterator<Item = (&'a str, Cursor<'a>)> {
    items.filter_map(|item| {
        Some((
            item.get("name")
                .str()
                .filter(|name| name.len() <= LONGEST_NAME)?,
            item,
        ))
    })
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
    fix: "Add one. `autoDiscovery` exists only in `cilium.io/v2`: writing through `v2alpha1` erases it.",
    upstream: READ_IN_SOURCE,
};

fn peer_no_address<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    for peer in
        peers_without_address(subject.spec).filter(|peer| peer.get("autoDiscovery").is_absent())
    {
        let fix = "add peerAddress, or autoDiscovery under cilium.io/v2";
        report.add(
            peer,
            format!("this peer has no address, so Cilium would silently skip it; {fix}"),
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
            let message = "this mode needs defaultGateway, so Cilium could not set up the peer; \
                add `defaultGateway: {addressFamily: ipv4}`, or ipv6";
            report.add(discovery.get("defaultGateway"), message);
        }
    }
}

static BGP_NO_LOCAL_ASN: Rule = Rule {
    id: "cilium/bgp-no-local-asn",
    severity: Severity::Warning,
    summary: "An instance has no `localASN`, and no CiliumBGPNodeConfigOverride gives it one.",
    effect: "The instance does not start.",
    fix: "Set `localASN`, here or in an override for each node.",
    upstream: READ_IN_SOURCE,
};

fn no_local_asn<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    for (name, instance) in named(instances(subject.spec)) {
        let at = instance.get("localASN");
        if at.is_absent() && Tag::SetsAsn(name).is_on_no(Kind::CiliumBGPNodeConfigOverride, subject)
        {
            let fix = "set localASN here, or in a CiliumBGPNodeConfigOverride for each node";
            report.add(
                at,
                format!("nothing gives the instance {name:?} an ASN, so it would not start; {fix}"),
            );
        }
    }
}

static BGP_PEER_CONFIG_MISSING: Rule = Rule {
    id: "cilium/bgp-peer-config-missing",
    severity: Severity::Warning,
    summary: "`peerConfigRef` names no CiliumBGPPeerConfig.",
    effect: "Cilium skips the peer until the config exists.",
    fix: "Correct the name, or create the config.",
    upstream: READ_IN_SOURCE,
};

fn peer_config_missing<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    for (name, reference) in named(peers(subject.spec).map(|peer| peer.get("peerConfigRef"))) {
        if !name.is_empty()
            && subject
                .graph
                .get(Kind::CiliumBGPPeerConfig, "", name)
                .is_absent()
        {
            let fix = "correct the name, or create the config";
            let message = format!(
                "there is no CiliumBGPPeerConfig {name:?}, so Cilium would skip this peer; {fix}"
            );
            report.add(reference.get("name"), message);
        }
    }
}

static BGP_CLUSTER_CONFIG_OVERLAP: Rule = Rule {
    id: "cilium/bgp-cluster-config-overlap",
    severity: Severity::Warning,
    summary: "Two cluster configs have the same node selector, or one of them selects every node.",
    effect: "Each shared node stays with the config that took it first, and ignores the other.",
    fix: "Select separate nodes, or merge the configs.",
    upstream: READ_IN_SOURCE,
};

fn cluster_config_overlap<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    let at = subject.spec.get("nodeSelector");
    if at.is_unknown() {
        return;
    }
    let selector = canonical(at);
    let wider = if selector.is_empty() {
        Tag::Every
    } else {
        Tag::Nodes("")
    };
    let tags = [Tag::Nodes(&selector).key(), wider.key()];
    let mut configs = tags
        .iter()
        .flat_map(|tag| subject.graph.tagged(subject.kind, tag));
    if let Some(other) = configs.find(|config| !subject.is(config) && !config.terminating) {
        let message = format!(
            "this shares nodes with the CiliumBGPClusterConfig {:?}, and each node would obey only the first to take \
             it; select separate nodes, or merge the two",
            other.name
        );
        report.add(at, message);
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
        report.add(at, "with no selector this would advertise nothing; add one, or `selector: {}` for everything");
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
            format!(
                "this family selects no advertisements, so peers would be sent no routes; {fix}"
            ),
        );
    }
}

static BGP_OVERRIDE_UNMATCHED: Rule = Rule {
    id: "cilium/bgp-override-unmatched",
    severity: Severity::Warning,
    summary: "An override names an instance or a peer that no cluster config has.",
    effect: "Cilium ignores that part of the override.",
    fix: "Use the names in the CiliumBGPClusterConfig.",
    upstream: READ_IN_SOURCE,
};

fn override_unmatched<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    let message = |what: String| {
        format!(
            "no CiliumBGPClusterConfig has {what}, so Cilium would ignore this; use a name from the node's config"
        )
    };
    for (name, instance) in named(instances(subject.spec)) {
        if Tag::Instance(name).is_on_no(Kind::CiliumBGPClusterConfig, subject) {
            report.add(
                instance.get("name"),
                message(format!("an instance {name:?}")),
            );
            continue;
        }
        for (peer, at) in named(instance.get("peers").items()) {
            if Tag::Peer(name, peer).is_on_no(Kind::CiliumBGPClusterConfig, subject) {
                report.add(
                    at.get("name"),
                    message(format!("a peer {peer:?} in the instance {name:?}")),
                );
            }
        }
    }
}
