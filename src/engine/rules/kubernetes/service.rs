//! Services and Endpoints.

use std::collections::HashSet;
use std::net::IpAddr;

use super::{API_SERVER, REFUSED, check_number, check_port_name, check_protocol, refuse};
use crate::engine::model::grammars::is_dns_label;
use crate::engine::model::labels::label_faults;
use crate::engine::rules::prelude::*;

pub static CHECKS: &[Check] = &[
    Check::on(&SERVICE_INVALID, &[Kind::Service], service_invalid),
    Check::on(&ENDPOINTS_INVALID, &[Kind::Endpoints], endpoints_invalid),
];

static SERVICE_INVALID: Rule = Rule {
    id: "kubernetes/service-invalid",
    severity: Severity::Error,
    summary: "A Service has an unknown type or protocol, a port that is out of range, unnamed among \
        several or listed twice, or a setting that its type does not take.",
    effect: REFUSED,
    fix: "Correct the field that the message names.",
    upstream: API_SERVER,
};

fn service_invalid<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    let spec = subject.spec;
    check_type(spec, report);
    check_port_names(spec.get("ports"), report);
    let mut seen = HashSet::new();
    for port in spec.get("ports").items() {
        check_protocol(port, report);
        check_number(port.get("port"), report);
        check_number(port.get("targetPort"), report);
        check_port_name(port.get("targetPort"), report);
        if port.get("port").is_absent() || port.get("port").int() == Some(0) {
            refuse(report, port, "this has no port number", "Add port");
        }
        if let Some(key) = port
            .get("port")
            .int()
            .zip(port.get("protocol").str_or("TCP"))
            && !seen.insert(key)
        {
            refuse(
                report,
                port.get("port"),
                "this port and protocol are listed twice",
                "Remove one",
            );
        }
    }
    for (at, fault) in label_faults(spec.get("selector")) {
        report.add(at, fault);
    }
}

fn check_type<'a>(spec: Cursor<'a>, report: &mut Report<'a>) {
    let at = spec.get("type");
    let is_headless = spec.get("clusterIP").str() == Some("None");
    let has_no_ports = spec.get("ports").is_absent() || spec.get("ports").is_empty_list();
    match at.str_or("ClusterIP") {
        Some("ExternalName") if spec.get("externalName").is_absent() => {
            refuse(
                report,
                at,
                "there is no externalName",
                "Add the name that it stands for",
            );
        }
        Some("ExternalName") | None => {}
        Some("NodePort" | "LoadBalancer") if is_headless => {
            refuse(
                report,
                spec.get("clusterIP"),
                "only a ClusterIP Service can be headless",
                "Remove clusterIP",
            );
        }
        Some("" | "ClusterIP" | "NodePort" | "LoadBalancer")
            if has_no_ports
                && spec.get("clusterIP").is_absent()
                && spec.get("clusterIPs").is_absent() =>
        {
            refuse(
                report,
                spec.get("ports"),
                "there are no ports",
                "Add one, or write clusterIP: None",
            );
        }
        Some("" | "ClusterIP") => check_inner_service(spec, report),
        Some("NodePort" | "LoadBalancer") => {}
        Some(other) => {
            let help = "Write ClusterIP, NodePort, LoadBalancer or ExternalName";
            refuse(
                report,
                at,
                &format!("{other:?} is not a type of Service"),
                help,
            );
        }
    }
}

/// The settings for traffic from outside, which a ClusterIP Service does not take.
fn check_inner_service<'a>(spec: Cursor<'a>, report: &mut Report<'a>) {
    let node_ports = spec.get("ports").items().map(|port| port.get("nodePort"));
    let mut misplaced: Vec<_> = node_ports
        .filter(|at| at.int().is_some_and(|it| it != 0))
        .collect();
    misplaced.extend(Some(spec.get("loadBalancerSourceRanges")).filter(|at| at.has_items()));
    let traffic_policy = spec.get("externalTrafficPolicy");
    if traffic_policy.str().is_some_and(|it| !it.is_empty()) && spec.get("externalIPs").is_absent()
    {
        misplaced.push(traffic_policy);
    }
    for at in misplaced {
        refuse(
            report,
            at,
            "a ClusterIP Service does not take this",
            "Remove it, or change the type",
        );
    }
}

fn check_port_names<'a>(ports: Cursor<'a>, report: &mut Report<'a>) {
    let mut seen = HashSet::new();
    for port in ports.items() {
        let at = port.get("name");
        match at.str_or("") {
            Some("") if ports.items().len() > 1 => refuse(
                report,
                port,
                "one of several ports has no name",
                "Name each",
            ),
            Some("") | None => {}
            Some(name) if !is_dns_label(name) => {
                refuse(
                    report,
                    at,
                    &format!("{name:?} is not a DNS label"),
                    "Use lower-case letters, digits and inner hyphens",
                );
            }
            Some(name) if !seen.insert(name) => {
                refuse(report, at, "two ports have this name", "Rename one")
            }
            Some(_) => {}
        }
    }
}

static ENDPOINTS_INVALID: Rule = Rule {
    id: "kubernetes/endpoints-invalid",
    severity: Severity::Error,
    summary: "An Endpoints object has a hostname, a loopback or a link-local address in place of an \
        IP address, or a port that is not valid.",
    effect: REFUSED,
    fix: "Write an address that other nodes can reach. For a hostname, use a Service of the type \
        ExternalName.",
    upstream: API_SERVER,
};

fn endpoints_invalid<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    for at in select(subject.root, "subsets.*.addresses.*.ip") {
        let is_local = |address: IpAddr| {
            address.is_loopback()
                || address.is_unspecified()
                || matches!(address, IpAddr::V4(it) if it.is_link_local())
        };
        match at.str().map(|text| (text, text.parse::<IpAddr>())) {
            Some((_, Ok(address))) if is_local(address) => {
                refuse(
                    report,
                    at,
                    "no other node can reach this address",
                    "Write the machine's own address",
                );
            }
            // Go has taken numbers with leading zeros for a long time.
            Some((text, Err(_)))
                if text.contains(|c: char| !c.is_ascii_hexdigit() && c != '.' && c != ':') =>
            {
                refuse(
                    report,
                    at,
                    "this is not an IP address",
                    "For a hostname, use a Service of the type ExternalName",
                );
            }
            _ => {}
        }
    }
    for ports in select(subject.root, "subsets.*.ports") {
        for port in ports.items() {
            check_protocol(port, report);
            check_number(port.get("port"), report);
            if ports.items().len() > 1 && port.get("name").is_absent() {
                refuse(
                    report,
                    port,
                    "one of several ports has no name",
                    "Name each",
                );
            }
        }
    }
}
