//! The other end of a connection: endpoints, CIDRs, entities and the rest.

use super::{DROPPED, EFFECT_DROPPED, POLICIES, validate};
use crate::engine::graph::nodes::network_policy::validation::peers::{
    self, EXTENDED_PROTOCOLS, NODE_LABELS,
};
use crate::engine::graph::nodes::network_policy::validation::walk::{PeerList, items};
use crate::engine::model::truth::Truth;
use crate::engine::rules::cilium::{READ_IN_SOURCE, RUN_ON_1_20};
use crate::engine::rules::prelude::*;

pub static CHECKS: &[Check] = &[
    Check::on(&POLICY_MIXED_PEERS, POLICIES, |subject, report| {
        validate(peers::mixed_peers, subject, report)
    }),
    Check::on(&POLICY_EXCEPT_OUTSIDE_CIDR, POLICIES, |subject, report| {
        validate(peers::except_outside_cidr, subject, report)
    }),
    Check::on(&POLICY_EMPTY_PEER_LIST, POLICIES, empty_peer_list),
    Check::on(&POLICY_NEEDS_AGENT_FLAG, POLICIES, needs_agent_flag),
    Check::across(&POLICY_CIDR_GROUP_MISSING, POLICIES, cidr_group_missing),
];

static POLICY_MIXED_PEERS: Rule = Rule {
    id: "cilium/policy-mixed-peers",
    severity: Severity::Error,
    summary: "One entry names its peers in two ways, such as `toEntities` and `toCIDR`.",
    effect: EFFECT_DROPPED,
    fix: "Give each kind of peer an entry of its own.",
    upstream: RUN_ON_1_20,
};

static POLICY_EXCEPT_OUTSIDE_CIDR: Rule = Rule {
    id: "cilium/policy-except-outside-cidr",
    severity: Severity::Error,
    summary: "An `except` is not inside its `cidr`.",
    effect: EFFECT_DROPPED,
    fix: "Remove the exception, or narrow it to a part of `cidr`.",
    upstream: "Run on Cilium 1.20 (pre-release), which is the first to refuse an `except` that is \
               merely wider.",
};

static POLICY_EMPTY_PEER_LIST: Rule = Rule {
    id: "cilium/policy-empty-peer-list",
    severity: Severity::Warning,
    summary: "An empty list of peers changes what its entry means.",
    effect: "`toFQDNs: []` with ports allows every destination on those ports. An empty list of \
             endpoints, CIDRs, entities or nodes makes its entry match nothing, even beside a \
             filled list.",
    fix: "Fill the list or remove it. In a template, leave out the whole entry when it has no \
          peers.",
    upstream: RUN_ON_1_20,
};

fn empty_peer_list<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    for item in items(subject.root) {
        let mut voiding = item.voiding_peer_lists();
        if let Some((filled, _)) = item.filled_peer_lists().next() {
            for (empty, list) in voiding {
                let (empty, filled) = (item.field(empty), item.field(filled));
                report.add(
                    list,
                    format!("`{empty}: []` makes this entry match nothing, despite {filled}")
                        .help("Remove it."),
                );
            }
        } else if PeerList::Fqdns.belongs_in(item.section)
            && item.peers(PeerList::Fqdns).is_empty_list()
            && item.at.get("toPorts").has_items()
            && voiding.next().is_none()
        {
            let message = "`toFQDNs: []` restricts nothing, so this entry would allow every \
                           destination on its ports"
                .help("List the names, or remove the entry.");
            report.add(item.peers(PeerList::Fqdns), message);
        }
    }
}

static POLICY_NEEDS_AGENT_FLAG: Rule = Rule {
    id: "cilium/policy-needs-agent-flag",
    severity: Severity::Warning,
    summary: "A policy uses `fromNodes`, `toNodes` or a protocol with no port, and the flag for \
              it is not known to be on.",
    effect: "Cilium drops the whole policy, unless its agents run with \
             `enable-node-selector-labels` for nodes, or `enable-extended-ip-protocols` for a \
             missing port.",
    fix: "Turn the flag on, or use the `remote-node` entity and explicit ports.",
    upstream: RUN_ON_1_20,
};

fn needs_agent_flag<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    for item in peers::naming_nodes(subject.root) {
        if let Some(fault) = flag_fault(subject, NODE_LABELS) {
            let field = item.field(PeerList::Nodes);
            let message =
                format!("{field} {fault}").help("Turn the flag on, or use the remote-node entity.");
            report.add(item.peers(PeerList::Nodes), message);
        }
    }
    for entry in peers::without_port(subject.root) {
        if let Some(fault) = flag_fault(subject, EXTENDED_PROTOCOLS) {
            let message = format!("an entry with no port {fault}")
                .help("Turn the flag on, or write `port: \"0\"` for all.");
            report.add(entry, message);
        }
    }
}

/// `None` when the flag is known to be on.
fn flag_fault(subject: &Subject<'_>, flag: &str) -> Option<String> {
    let cilium = subject.linked.world.profile(Controller::Cilium);
    let state = match cilium.is_on(flag, false) {
        Truth::Yes => return None,
        Truth::No => "which is off, so",
        Truth::Unknown => "and without it",
    };
    Some(format!("needs the agent flag {flag}, {state} {DROPPED}"))
}

static POLICY_CIDR_GROUP_MISSING: Rule = Rule {
    id: "cilium/policy-cidr-group-missing",
    severity: Severity::Warning,
    summary: "`cidrGroupRef` names no CiliumCIDRGroup.",
    effect: "The entry matches nothing until the group exists.",
    fix: "Correct the name, or create the group.",
    upstream: READ_IN_SOURCE,
};

fn cidr_group_missing<'a>(linked: &Linked<'a>, report: &mut Report<'a>) {
    for link in linked.broken_links() {
        let key = &link.key;
        let message = format!("there is no {key}, so this would match nothing")
            .help("Correct the name, or create the group.");
        report.add(link.place, message.about(key));
    }
}
