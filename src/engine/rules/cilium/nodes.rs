//! Node selectors that leave no node to do the work.

use crate::engine::model::labels::Selector;
use crate::engine::model::select::select_all;
use crate::engine::rules::prelude::*;
use crate::engine::traffic::matching::is_left_out_of_identity;

const KINDS: &[Kind] = &[
    Kind::CiliumL2AnnouncementPolicy,
    Kind::CiliumBGPClusterConfig,
    Kind::CiliumEgressGatewayPolicy,
];

pub static CHECKS: &[Check] = &[
    Check::on(&SELECTS_NO_NODE, KINDS, selects_no_node),
    Check::on(
        &HOST_LABEL_IGNORED,
        &[Kind::CiliumClusterwideNetworkPolicy],
        host_label_ignored,
    ),
];

static SELECTS_NO_NODE: Rule = Rule {
    id: "cilium/selects-no-node",
    severity: Severity::Warning,
    summary: "The node selector of an L2 policy, a BGP cluster config or an egress gateway \
              matches none of the Nodes.",
    effect: "No node announces the addresses, peers with the router, or forwards the traffic.",
    fix: "Label the nodes, or correct the selector. A role label's value is often empty.",
    upstream: "Cilium, as its users report",
};

fn selects_no_node<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    let graph = subject.linked.world.graph;
    // Manifests seldom hold Nodes, even when they hold all else.
    if !graph.has_any(Kind::Node) || !graph.knows_all(Kind::Node) {
        return;
    }
    let paths = &[
        "nodeSelector",
        "egressGateway.nodeSelector",
        "egressGateways.*.nodeSelector",
    ];
    for at in select_all(subject.spec, paths) {
        // A key with a source, such as `k8s:`, is not the label's own.
        if let Some(selector) = Selector::read_valid(at)
            && graph
                .all(Kind::Node)
                .all(|node| selector.matches(&node.labels).is_no())
        {
            let message = "this matches no Node, so no node would act on it"
                .help("Label the nodes, or correct the selector.");
            report.add(at, message);
        }
    }
}

static HOST_LABEL_IGNORED: Rule = Rule {
    id: "cilium/host-label-ignored",
    severity: Severity::Warning,
    summary: "A host policy selects nodes by a label such as `kubernetes.io/hostname`, which Cilium \
        leaves out of a host's identity unless its `labels` setting adds it.",
    effect: "The policy selects no node, so it neither allows nor closes anything.",
    fix: "Give the nodes a label of your own, and select that.",
    upstream: "Cilium's default label filter, and as its users report",
};

fn host_label_ignored<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    let paths = &[
        "spec.nodeSelector.matchLabels",
        "specs.*.nodeSelector.matchLabels",
    ];
    for (key, at) in select_all(subject.root, paths)
        .into_iter()
        .flat_map(Cursor::entries)
    {
        if is_left_out_of_identity(key.strip_prefix("k8s:").unwrap_or(key)) {
            let message = "by default Cilium does not see this label on a host, so the policy would select no node";
            report.add(at, message.help("Select the nodes by a label of your own"));
        }
    }
}
