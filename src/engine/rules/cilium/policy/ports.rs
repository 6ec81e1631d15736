//! Port numbers, names and ranges.

use super::{DROPPED, EFFECT_DROPPED, POLICIES, port_number, port_rules, ports};
use crate::engine::model::finding::Severity;
use crate::engine::model::rule::Rule;
use crate::engine::rules::cilium::RUN_ON_1_20;
use crate::engine::rules::cilium::port;
use crate::engine::rules::{Check, Report, Subject};

const MOST_PORTS: usize = 40;
const PORTLESS_PROTOCOLS: [&str; 7] = ["VRRP", "IGMP", "GRE", "IPIP", "IPV6", "ESP", "AH"];

pub static CHECKS: &[Check] = &[
    Check::on(&POLICY_INVALID_PORT, POLICIES, invalid_port),
    Check::on(
        &POLICY_PORT_ON_PORTLESS_PROTOCOL,
        POLICIES,
        port_on_portless_protocol,
    ),
    Check::on(&POLICY_TOO_MANY_PORTS, POLICIES, too_many_ports),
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

fn invalid_port<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    let ports_of =
        |rule: super::PortRule<'a>| rule.ports().map(move |at| (rule.item, at.get("port")));
    for (item, at) in port_rules(subject).flat_map(ports_of) {
        let Some(text) = at.str() else { continue };
        if text.is_empty() || port::is_name(text) || port::number(text).is_some() {
            continue;
        }
        let fix = match text
            .split_once('-')
            .map(|(first, last)| (first.parse::<u16>(), last.parse::<u16>()))
        {
            Some((Ok(first), Ok(last))) => {
                format!("write `port: \"{first}\"` and `endPort: {last}`")
            }
            _ => format!(
                "write one number up to 65535 with no leading zero, or a name of {}",
                port::NAME_SYNTAX
            ),
        };
        item.refuse(
            report,
            at,
            format!("{text:?} is neither a port number nor a port name, so {DROPPED}; {fix}"),
        );
    }
}

static POLICY_PORT_ON_PORTLESS_PROTOCOL: Rule = Rule {
    id: "cilium/policy-port-on-portless-protocol",
    severity: Severity::Error,
    summary: "A port number is given for VRRP, IGMP, GRE, IPIP, IPV6, ESP or AH, which have no \
              ports.",
    effect: EFFECT_DROPPED,
    fix: "Write `port: \"0\"`.",
    upstream: RUN_ON_1_20,
};

fn port_on_portless_protocol<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    for entry in ports(subject) {
        if let Some(protocol) = entry
            .get("protocol")
            .str()
            .filter(|protocol| PORTLESS_PROTOCOLS.contains(protocol))
            && port_number(entry).is_some()
            && entry.get("port").str() != Some("0")
        {
            report.add(
                entry.get("port"),
                format!("{protocol} has no ports, so {DROPPED}; write `port: \"0\"`"),
            );
        }
    }
}

static POLICY_TOO_MANY_PORTS: Rule = Rule {
    id: "cilium/policy-too-many-ports",
    severity: Severity::Error,
    summary: "One `ports` list has more than 40 entries. The CRD caps only the lists of allow \
              rules.",
    effect: EFFECT_DROPPED,
    fix: "Use ranges, or split the list over several entries of `toPorts`.",
    upstream: RUN_ON_1_20,
};

fn too_many_ports<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    for entry in port_rules(subject) {
        let list = entry.at.get("ports");
        let count = list.items().len();
        if count > MOST_PORTS {
            let fix = "use endPort for ranges, or split them over several entries of toPorts";
            entry.item.refuse(
                report,
                list,
                format!(
                    "{count} ports are more than the {MOST_PORTS} allowed, so {DROPPED}; {fix}"
                ),
            );
        }
    }
}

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
    for entry in ports(subject) {
        let at = entry.get("endPort");
        let Some(last) = at.int().filter(|last| *last != 0) else {
            continue;
        };
        match port_number(entry) {
            Some(0) => report.add(
                at,
                format!("port 0 matches every port, not those up to {last}; start from \"1\""),
            ),
            Some(first) if last < first.into() => {
                report.add(
                    at,
                    format!(
                        "endPort {last} is below port {first}, so only {first} would match; swap \
                         them"
                    ),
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
    for entry in ports(subject) {
        if let Some(text) = entry.get("port").str().filter(|text| text.starts_with('0'))
            && let Some(number @ 1..) = port_number(entry)
        {
            let message = format!(
                "a leading zero changes the base, so {text:?} means port {number}; remove the zero"
            );
            report.add(entry.get("port"), message);
        }
    }
}
