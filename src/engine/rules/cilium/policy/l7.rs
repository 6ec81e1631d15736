//! Where HTTP and DNS rules may stand, and on which ports.

use super::{
    DROPPED, EFFECT_DROPPED, L7, POLICIES, PortRule, allow_port_rules, is_empty, port_number,
    with_l7,
};
use crate::engine::model::finding::Severity;
use crate::engine::model::kind::Kind;
use crate::engine::model::rule::Rule;
use crate::engine::rules::cilium::{RUN_ON_1_20, cilium};
use crate::engine::rules::{Check, Report, Subject};

pub static CHECKS: &[Check] = &[
    Check::on(&POLICY_L7_NEEDS_TCP, POLICIES, needs_tcp),
    Check::on(&POLICY_L7_PORT_ZERO, POLICIES, port_zero),
    Check::on(
        &POLICY_L7_ON_HOST,
        &[Kind::CiliumClusterwideNetworkPolicy],
        on_host,
    ),
    Check::on(&POLICY_L7_NO_PORTS, POLICIES, http_without_ports),
    Check::on(&POLICY_DNS_ON_INGRESS, POLICIES, dns_on_ingress),
    Check::on(&POLICY_DNS_NEEDS_PORT, POLICIES, dns_without_ports),
    Check::on(&POLICY_DNS_PORT_RANGE, POLICIES, dns_port_range),
];

static POLICY_L7_NEEDS_TCP: Rule = Rule {
    id: "cilium/policy-l7-needs-tcp",
    severity: Severity::Error,
    summary: "`http` rules apply to a port whose protocol is not TCP. An omitted protocol means \
              ANY.",
    effect: EFFECT_DROPPED,
    fix: "Write `protocol: TCP`, and move other protocols to an entry without `http`.",
    upstream: RUN_ON_1_20,
};

fn needs_tcp<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    for entry in with_l7(subject, L7::Http).flat_map(PortRule::ports) {
        let at = entry.get("protocol");
        let problem = match at.str() {
            Some(protocol) if !protocol.eq_ignore_ascii_case("TCP") => format!("not {protocol:?}"),
            None if at.is_absent() => "and an omitted protocol means ANY".into(),
            _ => continue,
        };
        report.add(
            at,
            format!("http rules need TCP, {problem}, so {DROPPED}; write `protocol: TCP`"),
        );
    }
}

static POLICY_L7_PORT_ZERO: Rule = Rule {
    id: "cilium/policy-l7-port-zero",
    severity: Severity::Error,
    summary: "`http` or `dns` rules apply to port 0, which stands for every port.",
    effect: EFFECT_DROPPED,
    fix: "Name the ports that the proxy should handle.",
    upstream: RUN_ON_1_20,
};

fn port_zero<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    let ports = allow_port_rules(subject)
        .filter(|entry| entry.l7().is_some())
        .flat_map(PortRule::ports);
    for entry in ports.filter(|entry| port_number(*entry) == Some(0)) {
        let fix = "name the ports that the rules are for";
        report.add(
            entry.get("port"),
            format!("L7 rules cannot apply to port 0 (every port), so {DROPPED}; {fix}"),
        );
    }
}

static POLICY_L7_ON_HOST: Rule = Rule {
    id: "cilium/policy-l7-on-host",
    severity: Severity::Error,
    summary: "A policy for nodes has L7 rules other than `dns` on egress.",
    effect: "Cilium drops the whole policy, so the nodes do not get this host firewall.",
    fix: "Remove `rules`, and filter by port alone.",
    upstream: RUN_ON_1_20,
};

fn on_host<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    for entry in
        allow_port_rules(subject).filter(|entry| entry.item.rule.get("nodeSelector").exists())
    {
        if entry
            .l7()
            .is_some_and(|l7| l7 == L7::Http || entry.is_ingress())
        {
            let message = format!(
                "a policy for nodes takes no L7 rules but dns on egress, so {DROPPED} and leave \
                 the nodes without it; remove rules, and filter by port alone"
            );
            report.add(entry.at.get("rules"), message);
        }
    }
}

static POLICY_L7_NO_PORTS: Rule = Rule {
    id: "cilium/policy-l7-no-ports",
    severity: Severity::Warning,
    summary: "`http` rules have no ports.",
    effect: "The entry allows nothing.",
    fix: "Put `ports` in the same entry of `toPorts` as `rules`.",
    upstream: RUN_ON_1_20,
};

fn http_without_ports<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    for entry in with_l7(subject, L7::Http).filter(|entry| is_empty(entry.at.get("ports"))) {
        let message =
            "these http rules have no ports, so they would allow nothing; add ports beside rules";
        report.add(entry.at.get("ports"), message);
    }
}

static POLICY_DNS_ON_INGRESS: Rule = Rule {
    id: "cilium/policy-dns-on-ingress",
    severity: Severity::Error,
    summary: "`dns` rules stand under `ingress`.",
    effect: EFFECT_DROPPED,
    fix: "Put them under `egress`, in the policy of the pods that send the queries.",
    upstream: RUN_ON_1_20,
};

fn dns_on_ingress<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    for entry in with_l7(subject, L7::Dns).filter(|entry| entry.is_ingress()) {
        let fix = "move them to the egress of the pods that send the queries";
        report.add(
            entry.at.at(&["rules", "dns"]),
            format!("dns rules work only on egress, so {DROPPED}; {fix}"),
        );
    }
}

static POLICY_DNS_NEEDS_PORT: Rule = Rule {
    id: "cilium/policy-dns-needs-port",
    severity: Severity::Error,
    summary: "`dns` rules have no ports.",
    effect: EFFECT_DROPPED,
    fix: "Put `ports` in the same entry of `toPorts` as `rules`.",
    upstream: RUN_ON_1_20,
};

fn dns_without_ports<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    for entry in with_l7(subject, L7::Dns).filter(|entry| is_empty(entry.at.get("ports"))) {
        let fix = "add `ports: [{port: \"53\"}]` beside rules";
        report.add(
            entry.at.get("ports"),
            format!("these dns rules have no ports, so {DROPPED}; {fix}"),
        );
    }
}

static POLICY_DNS_PORT_RANGE: Rule = Rule {
    id: "cilium/policy-dns-port-range",
    severity: Severity::Error,
    summary: "`dns` rules apply to a range of ports.",
    effect: EFFECT_DROPPED,
    fix: "List each port.",
    upstream: RUN_ON_1_20,
};

fn dns_port_range<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    for entry in with_l7(subject, L7::Dns).flat_map(PortRule::ports) {
        if let (Some(first), Some(last)) = (port_number(entry), entry.get("endPort").int())
            && last > first.into()
        {
            let message = format!(
                "dns rules cannot apply to the range {first}-{last}, so {DROPPED}; list each port"
            );
            report.add_since(cilium(1, 17), entry.get("endPort"), message);
        }
    }
}
