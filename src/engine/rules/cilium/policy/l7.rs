//! Where HTTP and DNS rules may stand, and on which ports.

use super::{DROPPED, EFFECT_DROPPED, L7, POLICIES, PortRule, allow_port_rules, is_empty, port_number, with_l7};
use crate::engine::finding::Severity;
use crate::engine::kind::Kind;
use crate::engine::rules::cilium::RUN_ON_1_20;
use crate::engine::rules::cilium::examples::example;
use crate::engine::rules::{Report, Rule, Run, Subject};

pub static RULES: &[Rule] = &[
    Rule {
        id: "cilium/policy-l7-needs-tcp",
        severity: Severity::Error,
        run: Run::On(POLICIES, needs_tcp),
        summary: "`http` rules apply to a port whose protocol is not TCP. An omitted protocol means ANY.",
        effect: EFFECT_DROPPED,
        fix: "Write `protocol: TCP`, and move other protocols to an entry without `http`.",
        upstream: RUN_ON_1_20,
        failing: example!(to_ports "ingress": "ports: [{port: '3000'}]", "rules: {http: [{method: POST}]}"),
        passing: example!(to_ports "ingress":
            "ports: [{port: '3000', protocol: TCP}]", "rules: {http: [{method: POST}]}"),
    },
    Rule {
        id: "cilium/policy-l7-port-zero",
        severity: Severity::Error,
        run: Run::On(POLICIES, port_zero),
        summary: "`http` or `dns` rules apply to port 0, which stands for every port.",
        effect: EFFECT_DROPPED,
        fix: "Name the ports that the proxy should handle.",
        upstream: RUN_ON_1_20,
        failing: example!(to_ports "egress": "ports: [{port: '0'}]", "rules: {dns: [{matchName: example.org}]}"),
        passing: example!(to_ports "egress": "ports: [{port: '53'}]", "rules: {dns: [{matchName: example.org}]}"),
    },
    Rule {
        id: "cilium/policy-l7-on-host",
        severity: Severity::Error,
        run: Run::On(&[Kind::CiliumClusterwideNetworkPolicy], on_host),
        summary: "A policy for nodes has L7 rules other than `dns` on egress.",
        effect: "Cilium drops the whole policy, so the nodes do not get this host firewall.",
        fix: "Remove `rules`, and filter by port alone.",
        upstream: RUN_ON_1_20,
        failing: example!(clusterwide_policy: "nodeSelector: {}", "ingress:", "- toPorts:",
            "  - ports: [{port: '10250', protocol: TCP}]", "    rules: {http: [{path: /metrics}]}"),
        passing: example!(clusterwide_policy: "nodeSelector: {}", "ingress:", "- toPorts:",
            "  - ports: [{port: '10250', protocol: TCP}]"),
    },
    Rule {
        id: "cilium/policy-l7-no-ports",
        severity: Severity::Warning,
        run: Run::On(POLICIES, http_without_ports),
        summary: "`http` rules have no ports.",
        effect: "The entry allows nothing.",
        fix: "Put `ports` in the same entry of `toPorts` as `rules`.",
        upstream: RUN_ON_1_20,
        failing: example!(to_ports "ingress": "rules: {http: [{method: POST}]}"),
        passing: example!(to_ports "ingress":
            "ports: [{port: '3000', protocol: TCP}]", "rules: {http: [{method: POST}]}"),
    },
    Rule {
        id: "cilium/policy-dns-on-ingress",
        severity: Severity::Error,
        run: Run::On(POLICIES, dns_on_ingress),
        summary: "`dns` rules stand under `ingress`.",
        effect: EFFECT_DROPPED,
        fix: "Put them under `egress`, in the policy of the pods that send the queries.",
        upstream: RUN_ON_1_20,
        failing: example!(to_ports "ingress": "ports: [{port: '53'}]", "rules: {dns: [{matchName: example.org}]}"),
        passing: example!(to_ports "egress": "ports: [{port: '53'}]", "rules: {dns: [{matchName: example.org}]}"),
    },
    Rule {
        id: "cilium/policy-dns-needs-port",
        severity: Severity::Error,
        run: Run::On(POLICIES, dns_without_ports),
        summary: "`dns` rules have no ports.",
        effect: EFFECT_DROPPED,
        fix: "Put `ports` in the same entry of `toPorts` as `rules`.",
        upstream: RUN_ON_1_20,
        failing: example!(to_ports "egress": "rules: {dns: [{matchName: example.org}]}"),
        passing: example!(to_ports "egress": "ports: [{port: '53'}]", "rules: {dns: [{matchName: example.org}]}"),
    },
    Rule {
        id: "cilium/policy-dns-port-range",
        severity: Severity::Error,
        run: Run::On(POLICIES, dns_port_range),
        summary: "`dns` rules apply to a range of ports.",
        effect: EFFECT_DROPPED,
        fix: "List each port.",
        upstream: RUN_ON_1_20,
        failing: example!(to_ports "egress":
            "ports: [{port: '5353', endPort: 5354}]", "rules: {dns: [{matchName: example.org}]}"),
        passing: example!(to_ports "egress":
            "ports: [{port: '5353'}, {port: '5354'}]", "rules: {dns: [{matchName: example.org}]}"),
    },
];

fn needs_tcp<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    for entry in with_l7(subject, L7::Http).flat_map(PortRule::ports) {
        let at = entry.get("protocol");
        let problem = match at.str() {
            Some(protocol) if !protocol.eq_ignore_ascii_case("TCP") => format!("not {protocol:?}"),
            None if at.is_absent() => "and an omitted protocol means ANY".into(),
            _ => continue,
        };
        report.add(at, format!("http rules need TCP, {problem}, so {DROPPED}; write `protocol: TCP`"));
    }
}

fn port_zero<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    let ports = allow_port_rules(subject).filter(|entry| entry.l7().is_some()).flat_map(PortRule::ports);
    for entry in ports.filter(|entry| port_number(*entry) == Some(0)) {
        let fix = "name the ports that the rules are for";
        report.add(entry.get("port"), format!("L7 rules cannot apply to port 0 (every port), so {DROPPED}; {fix}"));
    }
}

fn on_host<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    for entry in allow_port_rules(subject).filter(|entry| entry.item.rule.get("nodeSelector").exists()) {
        if entry.l7().is_some_and(|l7| l7 == L7::Http || entry.is_ingress()) {
            let message = format!(
                "a policy for nodes takes no L7 rules but dns on egress, so {DROPPED} and leave the nodes without it; \
                 remove rules, and filter by port alone"
            );
            report.add(entry.at.get("rules"), message);
        }
    }
}

fn http_without_ports<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    for entry in with_l7(subject, L7::Http).filter(|entry| is_empty(entry.at.get("ports"))) {
        let message = "these http rules have no ports, so they would allow nothing; add ports beside rules";
        report.add(entry.at.get("ports"), message);
    }
}

fn dns_on_ingress<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    for entry in with_l7(subject, L7::Dns).filter(|entry| entry.is_ingress()) {
        let fix = "move them to the egress of the pods that send the queries";
        report.add(entry.at.at(&["rules", "dns"]), format!("dns rules work only on egress, so {DROPPED}; {fix}"));
    }
}

fn dns_without_ports<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    for entry in with_l7(subject, L7::Dns).filter(|entry| is_empty(entry.at.get("ports"))) {
        let fix = "add `ports: [{port: \"53\"}]` beside rules";
        report.add(entry.at.get("ports"), format!("these dns rules have no ports, so {DROPPED}; {fix}"));
    }
}

fn dns_port_range<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    for entry in with_l7(subject, L7::Dns).flat_map(PortRule::ports) {
        if let (Some(first), Some(last)) = (port_number(entry), entry.get("endPort").int())
            && last > first.into()
        {
            let message = format!("dns rules cannot apply to the range {first}-{last}, so {DROPPED}; list each port");
            report.add(entry.get("endPort"), message);
        }
    }
}
