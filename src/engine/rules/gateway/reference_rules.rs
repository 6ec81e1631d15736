//! Rules about references: whether the referent exists, and may be used.

use super::grants::permits;
use super::object::oldest;
use super::prelude::*;
use super::references::{self, Reference, Role, has_port, is_external_name, references};
use super::targets::{merge_parents, policies_naming};
use crate::engine::model::kind::Scope;

pub const BACKEND_USERS: &[Kind] = routes_and![SecurityPolicy, EnvoyExtensionPolicy];

pub const REFERRERS: &[Kind] = routes_and![
    Gateway,
    ListenerSet,
    BackendTLSPolicy,
    Backend,
    BackendTrafficPolicy,
    ClientTrafficPolicy,
    EnvoyExtensionPolicy,
    EnvoyProxy,
    HTTPRouteFilter,
    SecurityPolicy
];

pub static CHECKS: &[Check] = &[
    Check::on(&BACKEND_MISSING, BACKEND_USERS, backend_missing),
    Check::on(&BACKEND_PORT_MISSING, BACKEND_USERS, backend_port_missing),
    Check::on(&REFERENCE_NOT_GRANTED, REFERRERS, not_granted),
    Check::on(&REFERENT_MISSING, REFERRERS, referent_missing),
    Check::on(
        &GRANT_MATCHES_NOTHING,
        &[Kind::ReferenceGrant],
        grant_matches_nothing,
    ),
];

static BACKEND_MISSING: Rule = Rule {
    id: "gateway/backend-missing",
    severity: Severity::Warning,
    summary: "A backend reference names a Service, ServiceImport or Backend that does not exist.",
    effect: "The reference is not resolved, and its share of the traffic fails.",
    fix: "Create the backend, or correct the name and namespace.",
    upstream: GATEWAY_API,
};

fn backend_missing<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    for reference in references(subject)
        .iter()
        .filter(|reference| reference.role.is_backend())
    {
        if let Some(key) = reference.missing() {
            report.add(reference.at.get("name"), format!("{key} does not exist, so traffic meant for it would fail. Create it, or correct the name and namespace"));
        }
    }
}

/// Why a reference to a Service or ServiceImport picks no port.
pub fn port_fault(reference: &Reference<'_>, protocol: &str) -> Option<String> {
    let service = reference
        .readable()
        .filter(|it| matches!(it.key.kind, Kind::Service | Kind::ServiceImport))?;
    let number = reference.at.get("port").int()?;
    // An ExternalName Service need not list its ports.
    if has_port(service, number, protocol) || is_external_name(service) {
        return None;
    }
    let ports = service
        .spec
        .get("ports")
        .items()
        .filter(|port| port.get("protocol").str_or("TCP") == Some(protocol));
    let ports: Vec<_> = ports.filter_map(|port| port.get("port").int()).collect();
    Some(format!(
        "{service} has no {protocol} port {number}, only {ports:?}"
    ))
}

static BACKEND_PORT_MISSING: Rule = Rule {
    id: "gateway/backend-port-missing",
    severity: Severity::Warning,
    summary: "The backend Service has no such port for TCP, or for UDP in a UDPRoute.",
    effect: "The reference is not resolved (PortNotFound), and its share of the traffic fails.",
    fix: "Write the Service's `port`, and not its `targetPort`.",
    upstream: GATEWAY_API,
};

fn backend_port_missing<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    let protocol = if subject.kind == Kind::UDPRoute {
        "UDP"
    } else {
        "TCP"
    };
    for reference in references(subject) {
        if let Some(fault) = port_fault(reference, protocol) {
            report.add(
                reference.at.get("port"),
                format!("{fault}, so traffic meant for it would fail. Write the Service's port, not its targetPort"),
            );
        }
    }
}

static REFERENCE_NOT_GRANTED: Rule = Rule {
    id: "gateway/reference-not-granted",
    severity: Severity::Warning,
    summary: "A reference to another namespace has no ReferenceGrant there.",
    effect: "The reference is not resolved (RefNotPermitted).",
    fix: "Create the ReferenceGrant that the message spells out, in the namespace of the referent.",
    upstream: GATEWAY_API,
};

fn not_granted<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    // An EnvoyProxy needs no grant for its sinks, and none helps with a client certificate.
    if matches!(subject.kind, Kind::EnvoyProxy | Kind::Backend) {
        return;
    }
    let from = ObjectKey::new(subject.kind, subject.namespace, subject.name);
    for reference in references(subject) {
        let Some(to) = reference
            .key
            .filter(|to| permits(subject, from, *to) == Some(false))
        else {
            continue;
        };
        let message = format!(
            "{to} is in another namespace, and the reference would not be permitted. Create a ReferenceGrant in namespace {:?} with from: [{{group: {:?}, kind: {}, namespace: {:?}}}] and to: [{{group: {:?}, kind: {}, name: {:?}}}]",
            to.namespace,
            from.kind.group(),
            from.kind,
            from.namespace,
            to.kind.group(),
            to.kind,
            to.name
        );
        report.add(reference.at.get("namespace"), message);
    }
}

/// The objects that a route's reference brings into play, and that have references of their own.
pub fn intermediaries<'a>(subject: &Subject<'a>, reference: &Reference<'a>) -> Vec<Object<'a>> {
    let Some(&referent) = reference.readable() else {
        return Vec::new();
    };
    let mut found = Vec::new();
    if matches!(referent.key.kind, Kind::HTTPRouteFilter | Kind::Backend) {
        found.push(referent);
    }
    if reference.role == Role::RouteBackend && subject.graph.has_any(Kind::BackendTLSPolicy) {
        let number = reference.at.get("port").int();
        let port = referent
            .spec
            .get("ports")
            .items()
            .find(|port| port.get("port").int() == number);
        let oldest_on = |section| {
            oldest(policies_naming(
                subject,
                Kind::BackendTLSPolicy,
                referent.key,
                section,
            ))
        };
        found.extend(
            oldest_on(port.and_then(|port| port.get("name").str())).or_else(|| oldest_on(None)),
        );
    }
    found
}

static REFERENT_MISSING: Rule = Rule {
    id: "gateway/referent-missing",
    severity: Severity::Warning,
    summary: "A Secret, ConfigMap, ClusterTrustBundle or HTTPRouteFilter that the object depends on does not exist.",
    effect: "The listener is not served, or the affected routes answer 500.",
    fix: "Create the referent, or correct the name and namespace.",
    upstream: GATEWAY_API,
};

fn referent_missing<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    let outcome = if LISTENER_OWNERS.contains(&subject.kind) {
        "listeners that need it would not be served"
    } else {
        "requests that need it would fail"
    };
    for reference in references(subject) {
        if let Some(key) = reference.missing().filter(|_| !reference.role.is_backend()) {
            let place = if key.kind.scope() == Scope::Namespaced {
                " and namespace"
            } else {
                ""
            };
            report.add(
                reference.at.get("name"),
                format!(
                    "{key} does not exist, so {outcome}. Create it, or correct the name{place}"
                ),
            );
        }
        for user in intermediaries(subject, reference) {
            if let Some(key) = references::resolve(subject, &user)
                .iter()
                .find_map(Reference::missing)
            {
                report.add(
                    reference.at.get("name"),
                    format!("{user} applies here and needs {key}, which does not exist, so {outcome}. Create it"),
                );
            }
        }
    }
    for (_, parent) in merge_parents(subject) {
        let is_inherited = |theirs: &&Reference<'_>| {
            references(subject)
                .iter()
                .all(|own| own.role != theirs.role)
        };
        if let Some(key) = references::resolve(subject, &parent)
            .iter()
            .filter(is_inherited)
            .find_map(Reference::missing)
        {
            report.add(
                subject.spec.get("mergeType"),
                format!("this merges with {parent}, which needs {key}. That does not exist, so {outcome}. Create it"),
            );
        }
    }
}

static GRANT_MATCHES_NOTHING: Rule = Rule {
    id: "gateway/grant-matches-nothing",
    severity: Severity::Warning,
    summary: "A ReferenceGrant lists a well-known kind under a group that does not have it.",
    effect: "The entry grants nothing, and a ReferenceGrant has no status that would say so.",
    fix: "Write the group without a version. For Services, Secrets and ConfigMaps it is the empty string.",
    upstream: GATEWAY_API,
};

fn grant_matches_nothing<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    for entry in ["from", "to"]
        .into_iter()
        .flat_map(|side| subject.spec.get(side).items())
    {
        let (Some(group), Some(name)) = (entry.get("group").str(), entry.get("kind").str()) else {
            continue;
        };
        let Some(kind) = Kind::ALL
            .iter()
            .find(|kind| kind.name() == name && kind.group() != group)
        else {
            continue;
        };
        // Other projects have a Service, a Gateway or a Backend too, each under a domain of its own.
        if !group.contains('.')
            || group.contains('/')
            || Kind::ALL.iter().any(|known| known.group() == group)
        {
            report.add(
                entry.get("group"),
                format!(
                    "group {group:?} has no {kind}, so this entry would grant nothing. Write group: {:?}",
                    kind.group()
                ),
            );
        }
    }
}
