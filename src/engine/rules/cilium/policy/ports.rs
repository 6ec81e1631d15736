//! Port numbers, names and ranges.

use super::{EFFECT_DROPPED, POLICIES, validate};
use crate::engine::graph::nodes::network_policy::validation::ports;
use crate::engine::graph::nodes::network_policy::validation::walk::{port_number, ports};
use crate::engine::model::finding::Severity;
use crate::engine::model::message::About;
use crate::engine::model::rule::Rule;
use crate::engine::rules::cilium::RUN_ON_1_20;
use crate::engine::rules::{Check, Report, Subject};

pub static CHECKS: &[Check] = &[
    Check::on(&POLICY_INVALID_PORT, POLICIES, |subject, report| {
        validate(ports::invalid_port, subject, report)
    }),
    Check::on(
        &POLICY_PORT_ON_PORTLESS_PROTOCOL,
        POLICIES,
        |subject, report| validate(ports::port_on_portless_protocol, subject, report),
    ),
    Check::on(&POLICY_TOO_MANY_PORTS, POLICIES, |subject, report| {
        validate(ports::too_many_ports, subject, report)
    }),
    Check::on(&POLICY_PORT_RANGE, POLICIES, port_range),
    Check::on(&POLICY_PORT_OCTAL, POLICIES, port_octal),
];

static POLICY_INVALID_PORT: Rule = Rule {
    id: "cilium/policy-invalid-port",
    severity: Severity::Error,
    summary: "A `port` is neither a number up to 65535 nor a service name of up to 15 characters.",
    effect: EFFECT_DROPPED,
    fix: "Write one number or one short name. For a range, use `port` and `endPort`.",
    upstream: RUN_ON_1_20,
};

static POLICY_PORT_ON_PORTLESS_PROTOCOL: Rule = Rule {
    id: "cilium/policy-port-on-portless-protocol",
    severity: Severity::Error,
    summary: "A port number is given for VRRP, IGMP, GRE, IPIP, IPV6, ESP or AH, which have no \
              ports.",
    effect: EFFECT_DROPPED,
    fix: "Write `port: \"0\"`.",
    upstream: RUN_ON_1_20,
};

static POLICY_TOO_MANY_PORTS: Rule = Rule {
    id: "cilium/policy-too-many-ports",
    severity: Severity::Error,
    summary: "One `ports` list has more than 40 entries. The CRD caps only the lists of allow \
              rules.",
    effect: EFFECT_DROPPED,
    fix: "Use ranges, or split the list over several entries of `toPorts`.",
    upstream: RUN_ON_1_20,
};

static POLICY_PORT_RANGE: Rule = Rule {
    id: "cilium/policy-port-range",
    severity: Severity::Warning,
    summary: "`endPort` is below `port`, or follows port 0.",
    effect: "A reversed range matches only its `port`. Port 0 matches every port, whatever \
             `endPort` says.",
    fix: "Put the lower number in `port`, and start from 1.",
    upstream: RUN_ON_1_20,
};

fn port_range<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    for entry in ports(subject.root) {
        let at = entry.get("endPort");
        let Some(last) = at.int().filter(|last| *last != 0) else {
            continue;
        };
        match port_number(entry) {
            Some(0) => report.add(
                at,
                format!("port 0 matches every port, not those up to {last}")
                    .help("Start from \"1\"."),
            ),
            Some(first) if last < first.into() => {
                report.add(
                    at,
                    format!("endPort {last} is below port {first}, so only {first} would match")
                        .help("Swap them."),
                );
            }
            _ => {}
        }
    }
}

static POLICY_PORT_OCTAL: Rule = Rule {
    id: "cilium/policy-port-octal",
    severity: Severity::Warning,
    summary: "A port number has a leading zero.",
    effect: "Cilium reads it as octal: `0443` is port 291.",
    fix: "Remove the zero.",
    upstream: RUN_ON_1_20,
};

fn port_octal<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    for entry in ports(subject.root) {
        if let Some(text) = entry.get("port").str().filter(|text| text.starts_with('0'))
            && let Some(number @ 1..) = port_number(entry)
        {
            let message =
                format!("a leading zero changes the base, so {text:?} means port {number}")
                    .help("Remove the zero.");
            report.add(entry.get("port"), message);
        }
    }
}
