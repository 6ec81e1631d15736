//! The other end of a connection: endpoints, CIDRs, entities and the rest.

use super::{DROPPED, EFFECT_DROPPED, POLICIES, Peer, items, ports};
use crate::engine::finding::Severity;
use crate::engine::kind::Kind;
use crate::engine::rules::cilium::RUN_ON_1_20;
use crate::engine::rules::cilium::examples::documents;
use crate::engine::rules::cilium::examples::example;
use crate::engine::rules::cilium::{READ_IN_SOURCE, cilium, net};
use crate::engine::rules::{Report, Rule, Run, Subject};

pub static RULES: &[Rule] = &[
    Rule {
        id: "cilium/policy-mixed-peers",
        severity: Severity::Error,
        run: Run::On(POLICIES, mixed_peers),
        summary: "One entry names its peers in two ways, such as `toEntities` and `toCIDR`.",
        effect: EFFECT_DROPPED,
        fix: "Give each kind of peer an entry of its own.",
        upstream: RUN_ON_1_20,
        failing: example!(policy: "egress:", "- toEntities: [host]", "  toCIDR: [10.8.0.0/16]"),
        passing: example!(policy: "egress:", "- toEntities: [host]", "- toCIDR: [10.8.0.0/16]"),
    },
    Rule {
        id: "cilium/policy-except-outside-cidr",
        severity: Severity::Error,
        run: Run::On(POLICIES, except_outside_cidr),
        summary: "An `except` is not inside its `cidr`.",
        effect: EFFECT_DROPPED,
        fix: "Remove the exception, or narrow it to a part of `cidr`.",
        upstream: "Run on Cilium 1.20 (pre-release), which is the first to refuse an `except` that is merely wider.",
        failing: example!(policy: "egress:", "- toCIDRSet: [{cidr: 10.8.0.0/16, except: [10.9.1.0/24]}]"),
        passing: example!(policy: "egress:", "- toCIDRSet: [{cidr: 10.8.0.0/16, except: [10.8.1.0/24]}]"),
    },
    Rule {
        id: "cilium/policy-empty-peer-list",
        severity: Severity::Warning,
        run: Run::On(POLICIES, empty_peer_list),
        summary: "An empty list of peers changes what its entry means.",
        effect: "`toFQDNs: []` with ports allows every destination on those ports. An empty list of endpoints, CIDRs, \
            entities or nodes makes its entry match nothing, even beside a filled list.",
        fix: "Fill the list or remove it. In a template, leave out the whole entry when it has no peers.",
        upstream: RUN_ON_1_20,
        failing: example!(policy: "egress:", "- toFQDNs: []", "  toPorts: [{ports: [{port: '443'}]}]"),
        passing: example!(policy:
            "egress:", "- toFQDNs: [{matchName: example.org}]", "  toPorts: [{ports: [{port: '443'}]}]"),
    },
    Rule {
        id: "cilium/policy-needs-agent-flag",
        severity: Severity::Warning,
        run: Run::On(POLICIES, needs_agent_flag),
        summary: "A policy uses `fromNodes`, `toNodes` or a protocol with no port, which are off by default.",
        effect: "Cilium drops the whole policy, unless its agents run with `enable-node-selector-labels` for nodes, or \
            `enable-extended-ip-protocols` for a missing port.",
        fix: "Turn the flag on, or use the `remote-node` entity and explicit ports.",
        upstream: RUN_ON_1_20,
        failing: example!(policy: "ingress:", "- fromNodes: [{matchLabels: {pool: edge}}]"),
        passing: example!(policy: "ingress:", "- fromEntities: [remote-node]"),
    },
    Rule {
        id: "cilium/policy-cidr-group-missing",
        severity: Severity::Warning,
        run: Run::On(POLICIES, cidr_group_missing),
        summary: "`cidrGroupRef` names no CiliumCIDRGroup.",
        effect: "The entry matches nothing until the group exists.",
        fix: "Correct the name, or create the group.",
        upstream: READ_IN_SOURCE,
        failing: example!(policy: "ingress:", "- fromCIDRSet: [{cidrGroupRef: offices}]"),
        passing: documents!(
            example!(policy: "ingress:", "- fromCIDRSet: [{cidrGroupRef: offices}]"),
            example!(cidr_group "offices": "externalCIDRs: [10.20.0.0/16]"),
        ),
    },
];

fn mixed_peers<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    for item in items(subject) {
        let mut filled = item.filled_peer_lists();
        let Some((first, _)) = filled.next() else { continue };
        for (peer, list) in filled {
            let (first, other) = (item.field(first), item.field(peer));
            let fix = format!("move {other} to an entry of its own under {}", item.section.field);
            report.add(list, format!("one entry cannot have both {first} and {other}, so {DROPPED}; {fix}"));
        }
    }
}

fn except_outside_cidr<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    for set in items(subject).flat_map(|item| item.peers(Peer::CidrSet).items()) {
        let Some(cidr) = set.get("cidr").str().and_then(net::prefix) else { continue };
        for (at, except) in net::prefixes(set.get("except")) {
            let message =
                |relation| format!("{except} is {relation} {cidr}, so {DROPPED}; remove it, or write a part of {cidr}");
            if !cidr.contains(&except.addr()) {
                report.add(at, message("not inside"));
            } else if except.prefix_len() < cidr.prefix_len() {
                report.add_since(cilium(1, 20), at, message("wider than"));
            }
        }
    }
}

fn empty_peer_list<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    for item in items(subject) {
        let mut voiding = item.voiding_peer_lists();
        if let Some((filled, _)) = item.filled_peer_lists().next() {
            for (empty, list) in voiding {
                let (empty, filled) = (item.field(empty), item.field(filled));
                report.add(list, format!("`{empty}: []` makes this entry match nothing, despite {filled}; remove it"));
            }
        } else if Peer::Fqdns.belongs_in(item.section)
            && item.peers(Peer::Fqdns).is_empty_list()
            && item.at.get("toPorts").has_items()
            && voiding.next().is_none()
        {
            let message = "`toFQDNs: []` restricts nothing, so this entry would allow every destination on its ports; \
                list the names, or remove the entry";
            report.add(item.peers(Peer::Fqdns), message);
        }
    }
}

fn needs_agent_flag<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    let message = |feature, flag, otherwise| {
        format!("{feature} needs the agent flag {flag}, and without it {DROPPED}; turn the flag on, or {otherwise}")
    };
    for item in items(subject).filter(|item| item.peers(Peer::Nodes).has_items()) {
        let message = message(item.field(Peer::Nodes), "enable-node-selector-labels", "use the remote-node entity");
        report.add(item.peers(Peer::Nodes), message);
    }
    for entry in ports(subject).filter(|entry| entry.get("port").str_or("") == Some("")) {
        report.add(
            entry,
            message("an entry with no port", "enable-extended-ip-protocols", "write `port: \"0\"` for all"),
        );
    }
}

fn cidr_group_missing<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    for at in items(subject).flat_map(|item| item.peers(Peer::CidrSet).items()).map(|set| set.get("cidrGroupRef")) {
        if let Some(name) = at.str().filter(|name| !name.is_empty())
            && subject.neighbours.get(Kind::CiliumCIDRGroup, "", name).is_absent()
        {
            let fix = "correct the name, or create the group";
            report.add(at, format!("there is no CiliumCIDRGroup {name:?}, so this would match nothing; {fix}"));
        }
    }
}
