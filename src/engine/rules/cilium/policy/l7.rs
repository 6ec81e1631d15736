//! Where HTTP and DNS rules may stand, and on which ports.

use super::{EFFECT_DROPPED, POLICIES, validate};
use crate::engine::graph::nodes::network_policy::validation::l7;
use crate::engine::graph::nodes::network_policy::validation::walk::{L7, is_empty, with_l7};
use crate::engine::model::finding::Severity;
use crate::engine::model::kind::Kind;
use crate::engine::model::message::About;
use crate::engine::model::rule::Rule;
use crate::engine::rules::cilium::RUN_ON_1_20;
use crate::engine::rules::{Check, Report, Subject};

pub static CHECKS: &[Check] = &[
    Check::on(&POLICY_L7_NEEDS_TCP, POLICIES, |subject, report| {
        validate(l7::needs_tcp, subject, report)
    }),
    Check::on(&POLICY_L7_PORT_ZERO, POLICIES, |subject, report| {
        validate(l7::port_zero, subject, report)
    }),
    Check::on(
        &POLICY_L7_ON_HOST,
        &[Kind::CiliumClusterwideNetworkPolicy],
        |subject, report| validate(l7::on_host, subject, report),
    ),
    Check::on(&POLICY_L7_NO_PORTS, POLICIES, http_without_ports),
    Check::on(&POLICY_DNS_ON_INGRESS, POLICIES, |subject, report| {
        validate(l7::dns_on_ingress, subject, report)
    }),
    Check::on(&POLICY_DNS_NEEDS_PORT, POLICIES, |subject, report| {
        validate(l7::dns_without_ports, subject, report)
    }),
    Check::on(&POLICY_DNS_PORT_RANGE, POLICIES, |subject, report| {
        validate(l7::dns_port_range, subject, report)
    }),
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

static POLICY_L7_PORT_ZERO: Rule = Rule {
    id: "cilium/policy-l7-port-zero",
    severity: Severity::Error,
    summary: "`http` or `dns` rules apply to port 0, which stands for every port.",
    effect: EFFECT_DROPPED,
    fix: "Name the ports that the proxy should handle.",
    upstream: RUN_ON_1_20,
};

static POLICY_L7_ON_HOST: Rule = Rule {
    id: "cilium/policy-l7-on-host",
    severity: Severity::Error,
    summary: "A policy for nodes has L7 rules other than `dns` on egress.",
    effect: "Cilium drops the whole policy, so the nodes do not get this host firewall.",
    fix: "Remove `rules`, and filter by port alone.",
    upstream: RUN_ON_1_20,
};

static POLICY_L7_NO_PORTS: Rule = Rule {
    id: "cilium/policy-l7-no-ports",
    severity: Severity::Warning,
    summary: "`http` rules have no ports.",
    effect: "The entry allows nothing.",
    fix: "Put `ports` in the same entry of `toPorts` as `rules`.",
    upstream: RUN_ON_1_20,
};

fn http_without_ports<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    for entry in with_l7(subject.root, L7::Http).filter(|entry| is_empty(entry.at.get("ports"))) {
        let message = "these http rules have no ports, so they would allow nothing"
            .help("Add ports beside rules.");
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

static POLICY_DNS_NEEDS_PORT: Rule = Rule {
    id: "cilium/policy-dns-needs-port",
    severity: Severity::Error,
    summary: "`dns` rules have no ports.",
    effect: EFFECT_DROPPED,
    fix: "Put `ports` in the same entry of `toPorts` as `rules`.",
    upstream: RUN_ON_1_20,
};

static POLICY_DNS_PORT_RANGE: Rule = Rule {
    id: "cilium/policy-dns-port-range",
    severity: Severity::Error,
    summary: "`dns` rules apply to a range of ports.",
    effect: EFFECT_DROPPED,
    fix: "List each port.",
    upstream: RUN_ON_1_20,
};
