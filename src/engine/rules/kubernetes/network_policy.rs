//! Kubernetes' own NetworkPolicy.

use ipnet::IpNet;

use super::{API_SERVER, REFUSED, check_number, check_port_name, check_protocol, refuse};
use crate::engine::graph::nodes::network_policy::{Direction, PolicyEntry};
use crate::engine::model::labels::selector_faults;
use crate::engine::model::select::select_all;
use crate::engine::rules::prelude::*;

pub static CHECKS: &[Check] = &[
    Check::on(&POLICY_INVALID, &[Kind::NetworkPolicy], policy_invalid),
    Check::on(
        &DIRECTION_UNLISTED,
        &[Kind::NetworkPolicy],
        direction_unlisted,
    ),
];

static POLICY_INVALID: Rule = Rule {
    id: "kubernetes/network-policy-invalid",
    severity: Severity::Error,
    summary: "A NetworkPolicy has an unknown type or protocol, a port or a CIDR that is not valid, \
        an empty peer, or a peer with both an `ipBlock` and selectors.",
    effect: REFUSED,
    fix: "Correct the field that the message names.",
    upstream: API_SERVER,
};

fn policy_invalid<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    let spec = subject.spec;
    for at in spec.get("policyTypes").items() {
        if let Some(name) = at
            .str()
            .filter(|name| !matches!(*name, "Ingress" | "Egress"))
        {
            refuse(
                report,
                at,
                &format!("{name:?} is not a type of policy"),
                "Write Ingress or Egress",
            );
        }
    }
    for port in select_all(spec, &["ingress.*.ports.*", "egress.*.ports.*"]) {
        check_port(port, report);
    }
    let mut selectors = vec![spec.get("podSelector")];
    for peer in select_all(spec, &["ingress.*.from.*", "egress.*.to.*"]) {
        let own = [peer.get("podSelector"), peer.get("namespaceSelector")];
        let block = peer.get("ipBlock");
        if block.exists() && own.iter().any(|it| it.exists()) {
            refuse(
                report,
                block,
                "one peer has both an ipBlock and a selector",
                "Make them two items of the list",
            );
        } else if block.is_absent() && own.iter().all(|it| it.is_absent()) {
            refuse(
                report,
                peer,
                "this peer names nobody",
                "Write podSelector: {} for every pod of the namespace",
            );
        }
        check_block(block, report);
        selectors.extend(own);
    }
    for (at, fault) in selectors.into_iter().flat_map(selector_faults) {
        report.add(at, fault);
    }
}

fn check_port<'a>(entry: Cursor<'a>, report: &mut Report<'a>) {
    let (port, end) = (entry.get("port"), entry.get("endPort"));
    check_protocol(entry, report);
    check_number(port, report);
    check_number(end, report);
    check_port_name(port, report);
    let starts_later = port
        .int()
        .zip(end.int())
        .is_some_and(|(first, last)| first > last);
    if end.int().is_some() && (starts_later || port.is_absent() || port.str().is_some()) {
        refuse(
            report,
            end,
            "this range does not start at a lower number",
            "Write its first number as port",
        );
    }
}

fn check_block<'a>(block: Cursor<'a>, report: &mut Report<'a>) {
    let parse = |at: Cursor<'_>| at.str()?.parse::<IpNet>().ok();
    let cidr = block.get("cidr");
    for at in block.get("except").items().chain([cidr]) {
        if at.str().is_some_and(|text| !text.contains('/')) {
            refuse(
                report,
                at,
                "this is not a CIDR",
                "Add the length, as in /32",
            );
        }
    }
    for at in block.get("except").items() {
        if let Some((whole, part)) = parse(cidr).zip(parse(at))
            && !(whole.contains(&part) && part.prefix_len() > whole.prefix_len())
        {
            refuse(
                report,
                at,
                &format!("this is not a part of {whole}"),
                "Remove it",
            );
        }
    }
}

static DIRECTION_UNLISTED: Rule = Rule {
    id: "kubernetes/policy-direction-unlisted",
    severity: Severity::Warning,
    summary: "A NetworkPolicy has entries for a direction that its `policyTypes` leaves out.",
    effect: "Kubernetes ignores those entries and leaves that direction open. Cilium enforces them \
        all the same, so the policy means two different things.",
    fix: "Add the direction to `policyTypes`, or remove the entries.",
    upstream: "Kubernetes 1.34; Cilium 1.20 (pre-release), whose policy engine was run",
};

fn direction_unlisted<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    let types = subject.spec.get("policyTypes");
    if !types.has_items() || types.items().any(|it| it.str().is_none()) {
        return;
    }
    for rule in subject.linked.node.policy_rules() {
        for direction in Direction::BOTH {
            let side = rule.side(direction);
            // An entry that allows everything means the same either way.
            let restricts = !side.entries.iter().any(PolicyEntry::allows_everything);
            if side.is_unlisted && !side.entries.is_empty() && restricts {
                let message = format!(
                    "policyTypes leaves out {direction}, so Kubernetes would ignore these entries"
                );
                report.add(side.place, message.help("Add the direction to policyTypes"));
            }
        }
    }
}
