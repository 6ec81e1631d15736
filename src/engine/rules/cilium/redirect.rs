//! Local redirect policies.

use super::READ_IN_SOURCE;
use super::policy::DROPPED;
use crate::engine::graph::nodes::network_policy::validation::port;
use crate::engine::model::cursor::Cursor;
use crate::engine::model::finding::Severity;
use crate::engine::model::kind::Kind;
use crate::engine::model::message::About;
use crate::engine::model::rule::Rule;
use crate::engine::rules::{Check, Report, Subject};

const POLICIES: &[Kind] = &[Kind::CiliumLocalRedirectPolicy];
const EFFECT_DROPPED: &str = "Cilium drops the policy, so nothing is redirected.";

pub static CHECKS: &[Check] = &[
    Check::on(&REDIRECT_SERVICE_NAMESPACE, POLICIES, service_namespace),
    Check::on(&REDIRECT_SERVICE_NAME, POLICIES, service_name),
    Check::on(&REDIRECT_NO_PORTS, POLICIES, no_ports),
    Check::on(&REDIRECT_INVALID_PORT, POLICIES, invalid_port),
    Check::on(&REDIRECT_PORT_NAME, POLICIES, port_name),
    Check::on(&REDIRECT_PROTOCOL_MISMATCH, POLICIES, protocol_mismatch),
];

fn service<'a>(subject: &Subject<'a>) -> Cursor<'a> {
    subject.spec.at(&["redirectFrontend", "serviceMatcher"])
}

fn address_ports<'a>(subject: &Subject<'a>) -> Cursor<'a> {
    subject
        .spec
        .at(&["redirectFrontend", "addressMatcher", "toPorts"])
}

fn frontend_ports<'a>(subject: &Subject<'a>) -> Cursor<'a> {
    if service(subject).exists() {
        service(subject).get("toPorts")
    } else {
        address_ports(subject)
    }
}

fn backend_ports<'a>(subject: &Subject<'a>) -> Cursor<'a> {
    subject.spec.at(&["redirectBackend", "toPorts"])
}

static REDIRECT_SERVICE_NAMESPACE: Rule = Rule {
    id: "cilium/redirect-service-namespace",
    severity: Severity::Error,
    summary: "`serviceMatcher` names a Service outside the policy's namespace.",
    effect: EFFECT_DROPPED,
    fix: "Put the policy in the Service's namespace.",
    upstream: READ_IN_SOURCE,
};

fn service_namespace<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    let at = service(subject).get("namespace");
    if let Some(namespace) = at.str()
        && subject
            .stated_namespace()
            .map_or(namespace.is_empty(), |own| own != namespace)
    {
        let fix = "put the policy beside the Service, and name that namespace here";
        report.add(
            at,
            format!("{namespace:?} is not this policy's namespace, so {DROPPED}").help(fix),
        );
    }
}

static REDIRECT_SERVICE_NAME: Rule = Rule {
    id: "cilium/redirect-service-name",
    severity: Severity::Error,
    summary: "`serviceName` is empty.",
    effect: EFFECT_DROPPED,
    fix: "Name the Service.",
    upstream: READ_IN_SOURCE,
};

fn service_name<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    let at = service(subject).get("serviceName");
    if at.str() == Some("") {
        report.add(
            at,
            format!("serviceName is empty, so {DROPPED}").help("Name the Service to redirect."),
        );
    }
}

static REDIRECT_NO_PORTS: Rule = Rule {
    id: "cilium/redirect-no-ports",
    severity: Severity::Error,
    summary: "The `toPorts` of an `addressMatcher` or of the backend is empty.",
    effect: EFFECT_DROPPED,
    fix: "List at least one port. Only a `serviceMatcher` may leave them out.",
    upstream: READ_IN_SOURCE,
};

fn no_ports<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    for list in [address_ports(subject), backend_ports(subject)]
        .into_iter()
        .filter(|list| list.is_empty_list())
    {
        report.add(
            list,
            format!("toPorts is empty, so {DROPPED}").help("List at least one port."),
        );
    }
}

static REDIRECT_INVALID_PORT: Rule = Rule {
    id: "cilium/redirect-invalid-port",
    severity: Severity::Error,
    summary: "A port is zero, or is not a number as Go reads them: a leading zero means octal.",
    effect: EFFECT_DROPPED,
    fix: "Write a number from 1 to 65535, with no leading zero.",
    upstream: READ_IN_SOURCE,
};

fn invalid_port<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    for at in frontend_ports(subject)
        .items()
        .chain(backend_ports(subject).items())
        .map(|entry| entry.get("port"))
    {
        if let Some(text) = at
            .str()
            .filter(|text| matches!(port::number(text), None | Some(0)))
        {
            let fix = "write a number from 1 to 65535 with no leading zero";
            report.add(
                at,
                format!("{text:?} is not a port, so {DROPPED}").help(fix),
            );
        }
    }
}

static REDIRECT_PORT_NAME: Rule = Rule {
    id: "cilium/redirect-port-name",
    severity: Severity::Error,
    summary: "A port lacks a valid name where there are several: on the frontend if it has \
              several, and on the backend if either side has.",
    effect: EFFECT_DROPPED,
    fix: "Name each port, with the same names on both sides.",
    upstream: READ_IN_SOURCE,
};

fn port_name<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    let frontend = frontend_ports(subject).items();
    let backend = backend_ports(subject).items();
    let named_backend = (frontend.len() > 1 || backend.len() > 1).then_some(backend);
    let named_frontend = (frontend.len() > 1).then_some(frontend);
    for at in named_frontend
        .into_iter()
        .chain(named_backend)
        .flatten()
        .map(|entry| entry.get("name"))
    {
        let problem = match at.str_or("") {
            Some("") => "this one has no name".into(),
            Some(name) if !port::is_name(name) => format!("{name:?} is not a valid one"),
            _ => continue,
        };
        let fix = format!("give it a name of {}", port::NAME_SYNTAX);
        report.add(
            at,
            format!("several ports are paired by name and {problem}, so {DROPPED}").help(fix),
        );
    }
}

static REDIRECT_PROTOCOL_MISMATCH: Rule = Rule {
    id: "cilium/redirect-protocol-mismatch",
    severity: Severity::Error,
    summary: "The frontend has one port, and the backend's first port has another protocol.",
    effect: EFFECT_DROPPED,
    fix: "Put a backend port of the same protocol first.",
    upstream: READ_IN_SOURCE,
};

fn protocol_mismatch<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    let first_protocol =
        |ports: Cursor<'a>| ports.items().next().map(|entry| entry.get("protocol"));
    if frontend_ports(subject).items().len() == 1
        && let Some(frontend) = first_protocol(frontend_ports(subject)).and_then(Cursor::str)
        && let Some(at) = first_protocol(backend_ports(subject))
        && let Some(backend) = at
            .str()
            .filter(|backend| !backend.eq_ignore_ascii_case(frontend))
    {
        let problem = format!(
            "the frontend's only port is {frontend:?} and the backend's first is {backend:?}"
        );
        report.add(
            at,
            format!("{problem}, so {DROPPED}").help(format!("Put a {frontend:?} port first.")),
        );
    }
}
