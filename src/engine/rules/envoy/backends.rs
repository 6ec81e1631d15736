//! Rules about Backend objects, and about backends that exist but that Envoy Gateway will not use.

use std::net::IpAddr;

use crate::engine::model::grammars::is_dns_subdomain;
use crate::engine::rules::gateway::attachment::{Parent, parents};
use crate::engine::rules::gateway::controller::served;
use crate::engine::rules::gateway::object::all_known;
use crate::engine::rules::gateway::prelude::*;
use crate::engine::rules::gateway::reference_rules::BACKEND_USERS;
use crate::engine::rules::gateway::references::{
    Reference, Role, is_external_name, references, service_blocks,
};
use crate::engine::rules::gateway::select::select_all;
use crate::engine::rules::gateway::targets::policies_naming;

pub static CHECKS: &[Check] = &[
    Check::on(&BACKEND_ADDRESS, &[Kind::Backend], address),
    Check::on(&BACKEND_TLS_WITHOUT_CA, &[Kind::Backend], tls_without_ca),
    Check::on(
        &BACKEND_UNUSABLE,
        routes_and![SecurityPolicy, EnvoyExtensionPolicy, EnvoyProxy],
        unusable,
    ),
    Check::on(&BACKEND_EXTERNAL_NAME, BACKEND_USERS, external_name),
];

#[derive(Clone, Copy, PartialEq, Eq, thiserror::Error, Debug)]
enum AddressFault {
    #[error("is an IP address where a name belongs (move it under ip)")]
    AddressAsName,
    #[error("is not a DNS name (write lower-case letters, digits, \"-\" and \".\")")]
    NotAName,
    #[error("is not an IP address (write one without leading zeros, a port or a prefix)")]
    NotAnAddress,
    #[error("has one label, which only the Host provider takes (write the full name)")]
    OneLabel,
    #[error(
        "is a loopback address, which only the Host provider takes (write one that the proxies can reach)"
    )]
    Loopback,
}

fn name_fault(name: &str) -> Option<AddressFault> {
    if name.parse::<IpAddr>().is_ok() {
        Some(AddressFault::AddressAsName)
    } else if !is_dns_subdomain(name.strip_suffix('.').unwrap_or(name)) {
        Some(AddressFault::NotAName)
    } else {
        (!name.contains('.')).then_some(AddressFault::OneLabel)
    }
}

fn ip_fault(text: &str) -> Option<AddressFault> {
    let without_zone = text
        .split_once('%')
        .filter(|_| text.contains(':'))
        .map_or(text, |(address, _)| address);
    match without_zone.parse::<IpAddr>() {
        Ok(address) => address
            .to_canonical()
            .is_loopback()
            .then_some(AddressFault::Loopback),
        Err(_) => Some(AddressFault::NotAnAddress),
    }
}

fn address_faults(spec: Cursor<'_>) -> impl Iterator<Item = (Cursor<'_>, &str, AddressFault)> {
    let names =
        select_all(spec, &["endpoints.*.hostname", "endpoints.*.fqdn.hostname"]).into_iter();
    let addresses = select(spec, "endpoints.*.ip.address").into_iter();
    let names = names.filter_map(|at| Some((at, at.str()?, name_fault(at.str()?)?)));
    names.chain(addresses.filter_map(|at| Some((at, at.str()?, ip_fault(at.str()?)?))))
}

static BACKEND_ADDRESS: Rule = Rule {
    id: "envoy/backend-address",
    severity: Severity::Error,
    summary: "A Backend's hostname is an IP address or no DNS name, or its IP address does not parse.",
    effect: "The Backend is not accepted, and routes to it fail. One-label names and loopback addresses are warnings, since they work with the Host provider.",
    fix: "Put names of two or more labels under `fqdn`, and addresses under `ip`.",
    upstream: ENVOY_GATEWAY,
};

fn address<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    for (at, text, fault) in address_faults(subject.spec) {
        let certain = !matches!(fault, AddressFault::OneLabel | AddressFault::Loopback);
        add_or_warn(
            report,
            certain,
            at,
            format!("{text:?} {fault}, so the Backend would not be accepted"),
        );
    }
}

fn lacks_authority(subject: &Subject<'_>, backend: &Object<'_>) -> bool {
    let tls = backend.spec.get("tls");
    let has_policy = |section| {
        policies_naming(subject, Kind::BackendTLSPolicy, backend.key, section)
            .next()
            .is_some()
    };
    let every_port_has_policy = || {
        let ports = select_all(
            backend.spec,
            &["endpoints.*.fqdn.port", "endpoints.*.ip.port"],
        );
        let port_has_policy = |port: i64| {
            policies_naming(
                subject,
                Kind::BackendTLSPolicy,
                backend.key,
                Some(&port.to_string()),
            )
            .next()
            .is_some()
        };
        !ports.is_empty()
            && ports
                .into_iter()
                .filter_map(Cursor::int)
                .all(port_has_policy)
    };
    tls.exists()
        && tls.get("insecureSkipVerify").bool() != Some(true)
        && tls.get("wellKnownCACertificates").is_absent()
        && !tls.get("caCertificateRefs").has_items()
        && all_known(subject, Kind::BackendTLSPolicy)
        && !has_policy(None)
        && !every_port_has_policy()
}

static BACKEND_TLS_WITHOUT_CA: Rule = Rule {
    id: "envoy/backend-tls-without-ca",
    severity: Severity::Warning,
    summary: "A Backend has `tls`, but nothing says which authority to trust.",
    effect: "The Backend is not accepted, and routes to it fail.",
    fix: "Add `caCertificateRefs` or `wellKnownCACertificates`, here or in a BackendTLSPolicy.",
    upstream: ENVOY_GATEWAY,
};

fn tls_without_ca<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    if lacks_authority(subject, &Object::under_review(subject)) {
        report.add(subject.spec.get("tls"), "neither this nor a BackendTLSPolicy names an authority to trust, so the Backend would not be accepted. Add caCertificateRefs or wellKnownCACertificates: System");
    }
}

fn is_dynamic(backend: &Object<'_>) -> bool {
    backend.key.kind == Kind::Backend && backend.spec.get("type").str() == Some("DynamicResolver")
}

/// Why a reference cannot use this Backend, whatever is beside it.
fn why_unusable(subject: &Subject<'_>, role: Role, backend: &Object<'_>) -> Option<String> {
    let terminates = |parent: &Parent<'_>| {
        parent.placement().is_some_and(|placed| {
            placed
                .listeners
                .iter()
                .any(|listener| listener.tls_mode() == Some("Terminate"))
        })
    };
    let reason = if let Some((_, text, fault)) = address_faults(backend.spec).next() {
        return Some(format!("has the endpoint {text:?}, which {fault}"));
    } else if lacks_authority(subject, backend) {
        "has tls but no authority to trust (add caCertificateRefs to it)"
    } else if role == Role::RouteBackend && !select(backend.spec, "endpoints.*.unix").is_empty() {
        "has a Unix socket, which routes cannot use (give it ip or fqdn endpoints)"
    } else if is_dynamic(backend) && role != Role::RouteBackend {
        "is a DynamicResolver, which only routes can use (name a Backend with endpoints)"
    } else if is_dynamic(backend)
        && subject.kind == Kind::TLSRoute
        && parents(subject).iter().any(terminates)
    {
        "is a DynamicResolver, which needs the TLS stream intact (use a Passthrough listener)"
    } else {
        return None;
    };
    Some(reason.to_owned())
}

static BACKEND_UNUSABLE: Rule = Rule {
    id: "envoy/backend-unusable",
    severity: Severity::Warning,
    summary: "The Backend exists, but is invalid or of a type that cannot be used here.",
    effect: "The reference is not resolved, or the policy is Invalid.",
    fix: "Keep Unix sockets out of routes, give a DynamicResolver a rule of its own, and use one address type per side service.",
    upstream: ENVOY_GATEWAY,
};

fn unusable<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    let is_backend =
        |reference: &&Reference<'_>| reference.key.is_some_and(|key| key.kind == Kind::Backend);
    let mut backends = references(subject).iter().filter(is_backend).peekable();
    if backends.peek().is_none() || !served(subject).involves_envoy() {
        return;
    }
    for (reference, backend) in
        backends.filter_map(|reference| Some((reference, reference.readable()?)))
    {
        if let Some(reason) = why_unusable(subject, reference.role, backend) {
            report.add(
                reference.at.get("name"),
                format!("{backend} {reason}, so traffic meant for it would fail"),
            );
        }
    }
    subject
        .spec
        .get("rules")
        .items()
        .for_each(|rule| dynamic_in_company(subject, rule, report));
    if subject.kind != Kind::EnvoyProxy {
        service_blocks(subject.kind, subject.spec)
            .into_iter()
            .for_each(|block| mixed_addresses(subject, block, report));
    }
}

fn referent<'a>(subject: &Subject<'a>, at: Cursor<'a>, role: Role) -> Option<Object<'a>> {
    Reference::resolve(subject, subject.namespace, at, role)
        .readable()
        .copied()
}

fn dynamic_in_company<'a>(subject: &Subject<'a>, rule: Cursor<'a>, report: &mut Report<'a>) {
    let backends = rule.get("backendRefs");
    let dynamic = |at| {
        Some((
            at,
            referent(subject, at, Role::RouteBackend).filter(is_dynamic)?,
        ))
    };
    let Some((at, backend)) = backends.items().find_map(dynamic) else {
        return;
    };
    let mut extensions = select(rule, "filters.*.extensionRef")
        .into_iter()
        .filter_map(|at| referent(subject, at, Role::Filter));
    if backends.items().len() > 1 {
        report.add(at.get("name"), format!("{backend} is a DynamicResolver and has other backends beside it, so the rule would fail. Give it a rule of its own"));
    } else if let Some(filter) = extensions.find(|filter| {
        filter
            .spec
            .at(&["urlRewrite", "hostname", "pathRegex"])
            .exists()
    }) {
        report.add(at.get("name"), format!("{backend} is a DynamicResolver and {filter} takes the host from the path, so the rule would fail. Rewrite the host another way"));
    }
}

fn mixed_addresses<'a>(subject: &Subject<'a>, block: Cursor<'a>, report: &mut Report<'a>) {
    let list = block.get("backendRefs");
    let weighted = list.items().filter(|at| at.get("weight").int() != Some(0));
    let services: Vec<_> = weighted
        .filter_map(|at| referent(subject, at, Role::SideService))
        .collect();
    let uses = |field| {
        services.iter().any(|service| {
            service
                .spec
                .get("endpoints")
                .items()
                .any(|endpoint| endpoint.get(field).exists())
        })
    };
    if uses("fqdn") && (uses("ip") || uses("unix")) {
        report.add(list, "these backends mix DNS names with other addresses, so the policy would be Invalid. Use one address type for all of them");
    }
}

static BACKEND_EXTERNAL_NAME: Rule = Rule {
    id: "envoy/backend-external-name",
    severity: Severity::Warning,
    summary: "The backend Service is of type ExternalName.",
    effect: "The reference is not resolved, and its share of the traffic fails.",
    fix: "Use an Envoy Gateway Backend with an `fqdn` endpoint.",
    upstream: ENVOY_GATEWAY,
};

fn external_name<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    for reference in references(subject) {
        if let Some(service) = reference
            .readable()
            .filter(|service| is_external_name(service))
        {
            let message = format!(
                "{service} is of type ExternalName, which Envoy Gateway does not resolve, so traffic meant for it would fail. Use a Backend with an fqdn endpoint"
            );
            served(subject).report(report, reference.at.get("name"), message);
        }
    }
}
