//! How the BGP control plane's configs and overrides fit each other.

use super::READ_IN_SOURCE;
use crate::engine::graph::nodes::bgp::BgpInstance;
use crate::engine::graph::tag::Tag;
use crate::engine::model::labels::Selector;
use crate::engine::rules::prelude::*;

const CONFIG: Kind = Kind::CiliumBGPClusterConfig;
const OVERRIDE: Kind = Kind::CiliumBGPNodeConfigOverride;

pub static CHECKS: &[Check] = &[
    Check::across(&BGP_NO_LOCAL_ASN, &[CONFIG], no_local_asn),
    Check::across(&BGP_PEER_CONFIG_MISSING, &[CONFIG], peer_config_missing),
    Check::on(
        &BGP_CLUSTER_CONFIG_OVERLAP,
        &[CONFIG],
        cluster_config_overlap,
    ),
    Check::across(&BGP_OVERRIDE_UNMATCHED, &[OVERRIDE], override_unmatched),
];

fn instances(node: &Node) -> &[BgpInstance] {
    node.bgp_config()
        .map(|config| &*config.instances)
        .unwrap_or_default()
}

fn is_on_no(world: World<'_>, kind: Kind, tag: Tag<'_>) -> bool {
    world.graph.knows_all(kind) && !world.graph.has_tagged(kind, tag)
}

static BGP_NO_LOCAL_ASN: Rule = Rule {
    id: "cilium/bgp-no-local-asn",
    severity: Severity::Warning,
    summary: "An instance has no `localASN`, and no CiliumBGPNodeConfigOverride gives it one.",
    effect: "The instance does not start.",
    fix: "Set `localASN`, here or in an override for each node.",
    upstream: READ_IN_SOURCE,
};

fn no_local_asn<'a>(linked: &Linked<'a>, report: &mut Report<'a>) {
    for instance in instances(linked.node) {
        let name = &instance.name;
        if instance.has_asn.is_no() && is_on_no(linked.world, OVERRIDE, Tag::BgpAsn(name)) {
            let message =
                format!("nothing gives the instance {name:?} an ASN, so it would not start")
                    .help("Set localASN here, or in a CiliumBGPNodeConfigOverride for each node.");
            report.add(instance.place.field("localASN"), message);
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

fn peer_config_missing<'a>(linked: &Linked<'a>, report: &mut Report<'a>) {
    for link in linked.broken_links() {
        let key = &link.key;
        let message = format!("there is no {key}, so Cilium would skip this peer")
            .help("Correct the name, or create the config.");
        report.add(link.place, message.about(key));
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
    let linked = &subject.linked;
    let Some(nodes) = linked
        .node
        .bgp_config()
        .and_then(|config| config.nodes.as_ref())
    else {
        return;
    };
    // Two selectors surely meet when they are equal, or when one takes every node.
    let graph = linked.world.graph;
    let every_node = Selector::default();
    let equal = graph.tagged(CONFIG, Tag::BgpNodes(nodes));
    let narrower = graph.all(CONFIG).take_while(|_| *nodes == every_node);
    let wider = graph.tagged(CONFIG, Tag::BgpNodes(&every_node));
    let mut others = equal.chain(narrower).chain(wider);
    if let Some(other) = others.find(|config| !linked.is(config) && !config.terminating) {
        let message = format!(
            "this shares nodes with the {other}, and each node would obey only the first to take \
             it"
        )
        .help("Select separate nodes, or merge the two.");
        report.add(subject.spec.get("nodeSelector"), message.about(&other.key));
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

fn override_unmatched<'a>(linked: &Linked<'a>, report: &mut Report<'a>) {
    const OUTCOME: &str = "so Cilium would ignore this";
    for instance in instances(linked.node) {
        let name = &instance.name;
        if is_on_no(linked.world, CONFIG, Tag::BgpInstance(name)) {
            let message = format!("no {CONFIG} has an instance {name:?}, {OUTCOME}");
            report.add(instance.place.field("name"), message);
            continue;
        }
        for (at, peer) in &instance.peers {
            if is_on_no(
                linked.world,
                CONFIG,
                Tag::BgpPeer {
                    instance: name,
                    peer,
                },
            ) {
                let message =
                    format!("no {CONFIG} has a peer {peer:?} in the instance {name:?}, {OUTCOME}");
                report.add(at.field("name"), message);
            }
        }
    }
}
