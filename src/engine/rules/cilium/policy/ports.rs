//! Port numbers, names and ranges.

use super::{DROPPED, EFFECT_DROPPED, POLICIES, port_number, port_rules, ports};
use crate::engine::finding::Severity;
use crate::engine::rules::cilium::RUN_ON_1_20;
use crate::engine::rules::cilium::examples::example;
use crate::engine::rules::cilium::port;
use crate::engine::rules::{Report, Rule, Run, Subject};

const MOST_PORTS: usize = 40;
const PORTLESS_PROTOCOLS: [&str; 7] = ["VRRP", "IGMP", "GRE", "IPIP", "IPV6", "ESP", "AH"];

pub static RULES: &[Rule] = &[
    Rule {
        id: "cilium/policy-invalid-port",
        severity: Severity::Error,
        run: Run::On(POLICIES, invalid_port),
        summary: "A `port` is neither a number up to 65535 nor a service name of up to 15 characters.",
        effect: EFFECT_DROPPED,
        fix: "Write one number or one short name. For a range, use `port` and `endPort`.",
        upstream: RUN_ON_1_20,
        failing: example!(to_ports "ingress": "ports: [{port: 7000-7010}]"),
        passing: example!(to_ports "ingress": "ports: [{port: '7000', endPort: 7010}]"),
    },
    Rule {
        id: "cilium/policy-port-on-portless-protocol",
        severity: Severity::Error,
        run: Run::On(POLICIES, port_on_portless_protocol),
        summary: "A port number is given for VRRP, IGMP, GRE, IPIP, IPV6, ESP or AH, which have no ports.",
        effect: EFFECT_DROPPED,
        fix: "Write `port: \"0\"`.",
        upstream: RUN_ON_1_20,
        failing: example!(to_ports "egress": "ports: [{port: '47', protocol: GRE}]"),
        passing: example!(to_ports "egress": "ports: [{port: '0', protocol: GRE}]"),
    },
    Rule {
        id: "cilium/policy-too-many-ports",
        severity: Severity::Error,
        run: Run::On(POLICIES, too_many_ports),
        summary: "One `ports` list has more than 40 entries. The CRD caps only the lists of allow rules.",
        effect: EFFECT_DROPPED,
        fix: "Use ranges, or split the list over several entries of `toPorts`.",
        upstream: RUN_ON_1_20,
        failing: example!(to_ports "egressDeny":
            "ports: [{port: '1'}, {port: '2'}, {port: '3'}, {port: '4'}, {port: '5'}, {port: '6'},",
            "  {port: '7'}, {port: '8'}, {port: '9'}, {port: '10'}, {port: '11'}, {port: '12'}, {port: '13'},",
            "  {port: '14'}, {port: '15'}, {port: '16'}, {port: '17'}, {port: '18'}, {port: '19'}, {port: '20'},",
            "  {port: '21'}, {port: '22'}, {port: '23'}, {port: '24'}, {port: '25'}, {port: '26'}, {port: '27'},",
            "  {port: '28'}, {port: '29'}, {port: '30'}, {port: '31'}, {port: '32'}, {port: '33'}, {port: '34'},",
            "  {port: '35'}, {port: '36'}, {port: '37'}, {port: '38'}, {port: '39'}, {port: '40'}, {port: '41'}]"),
        passing: example!(to_ports "egressDeny": "ports: [{port: '1', endPort: 41}]"),
    },
    Rule {
        id: "cilium/policy-port-range",
        severity: Severity::Warning,
        run: Run::On(POLICIES, port_range),
        summary: "`endPort` is below `port`, or follows port 0.",
        effect: "A reversed range matches only its `port`. Port 0 matches every port, whatever `endPort` says.",
        fix: "Put the lower number in `port`, and start from 1.",
        upstream: RUN_ON_1_20,
        failing: example!(to_ports "ingress": "ports: [{port: '0', endPort: 1023}]"),
        passing: example!(to_ports "ingress": "ports: [{port: '1', endPort: 1023}]"),
    },
    Rule {
        id: "cilium/policy-port-octal",
        severity: Severity::Warning,
        run: Run::On(POLICIES, port_octal),
        summary: "A port number has a leading zero.",
        effect: "Cilium reads it as octal: `0443` is port 291.",
        fix: "Remove the zero.",
        upstream: RUN_ON_1_20,
        failing: example!(to_ports "ingress": "ports: [{port: '0443'}]"),
        passing: example!(to_ports "ingress": "ports: [{port: '443'}]"),
    },
];

fn invalid_port<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    for at in ports(subject).map(|entry| entry.get("port")) {
        let Some(text) = at.str() else { continue };
        if text.is_empty() || port::is_name(text) || port::number(text).is_some() {
            continue;
        }
        let fix = match text.split_once('-').map(|(first, last)| (first.parse::<u16>(), last.parse::<u16>())) {
            Some((Ok(first), Ok(last))) => format!("write `port: \"{first}\"` and `endPort: {last}`"),
            _ => format!("write one number up to 65535 with no leading zero, or a name of {}", port::NAME_SYNTAX),
        };
        report.add(at, format!("{text:?} is neither a port number nor a port name, so {DROPPED}; {fix}"));
    }
}

fn port_on_portless_protocol<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    for entry in ports(subject) {
        if let Some(protocol) = entry.get("protocol").str().filter(|protocol| PORTLESS_PROTOCOLS.contains(protocol))
            && port_number(entry).is_some()
            && entry.get("port").str() != Some("0")
        {
            report.add(entry.get("port"), format!("{protocol} has no ports, so {DROPPED}; write `port: \"0\"`"));
        }
    }
}

fn too_many_ports<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    for list in port_rules(subject).map(|entry| entry.at.get("ports")) {
        let count = list.items().len();
        if count > MOST_PORTS {
            let fix = "use endPort for ranges, or split them over several entries of toPorts";
            report.add(list, format!("{count} ports are more than the {MOST_PORTS} allowed, so {DROPPED}; {fix}"));
        }
    }
}

fn port_range<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    for entry in ports(subject) {
        let at = entry.get("endPort");
        let Some(last) = at.int().filter(|last| *last != 0) else { continue };
        match port_number(entry) {
            Some(0) => report.add(at, format!("port 0 matches every port, not those up to {last}; start from \"1\"")),
            Some(first) if last < first.into() => {
                report.add(at, format!("endPort {last} is below port {first}, so only {first} would match; swap them"));
            }
            _ => {}
        }
    }
}

fn port_octal<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    for entry in ports(subject) {
        if let Some(text) = entry.get("port").str().filter(|text| text.starts_with('0'))
            && let Some(number @ 1..) = port_number(entry)
        {
            let message = format!("a leading zero changes the base, so {text:?} means port {number}; remove the zero");
            report.add(entry.get("port"), message);
        }
    }
}
