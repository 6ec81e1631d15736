//! Rules about references: whether the referent exists, and may be used.

use crate::engine::graph::acceptance::reference::{lacks_port, needs_grant, transport_of};
use crate::engine::graph::links::permission::permits;
use crate::engine::graph::links::referents::{Referent, intermediaries, referents};
use crate::engine::graph::nodes::service::PodPort;
use crate::engine::model::finding::Repair;
use crate::engine::model::kind::KindScope;
use crate::engine::rules::prelude::*;
use crate::engine::rules::repairs;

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
    Check::across(&BACKEND_MISSING, BACKEND_USERS, backend_missing),
    Check::across(&BACKEND_PORT_MISSING, BACKEND_USERS, backend_port_missing),
    Check::across(&REFERENCE_NOT_GRANTED, REFERRERS, not_granted),
    Check::across(&REFERENT_MISSING, REFERRERS, referent_missing),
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

fn backend_missing<'a>(linked: &Linked<'a>, report: &mut Report<'a>) {
    for referent in linked.referents() {
        if let Some(key) = referent.missing()
            && referent.reference.purpose.is_backend()
        {
            let message = format!("{key} does not exist, so traffic meant for it would fail")
                .help("Create it, or correct the name and namespace.");
            report.add(
                referent.reference.place.field("name"),
                repairs::with_near_name(message.about(key), linked.world, key),
            );
        }
    }
}

/// Why a reference to a Service or ServiceImport picks no port.
pub fn port_fault(owner: &Node, referent: &Referent<'_>) -> Option<String> {
    let node = referent.node.found()?;
    let service = node.service()?;
    let number = referent.reference.port?;
    if !lacks_port(owner, node, number) {
        return None;
    }
    let transport = transport_of(owner);
    let ports = service
        .ports
        .iter()
        .filter(|port| port.transport == Some(transport));
    let ports: Vec<_> = ports.filter_map(|port| port.number).collect();
    Some(format!(
        "{node} has no {transport} port {number}, only {ports:?}"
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

fn backend_port_missing<'a>(linked: &Linked<'a>, report: &mut Report<'a>) {
    for referent in linked.referents() {
        if let Some(fault) = port_fault(linked.node, referent)
            && let Some(service) = &referent.reference.key
        {
            let message = format!("{fault}, so traffic meant for it would fail")
                .help("Write the Service's port, not its targetPort.");
            let mut message = message.about(service);
            if let Some(number) = port_in_front(referent) {
                message = message.repair(Repair::Replace(number.into()));
            }
            report.add(referent.reference.place.field("port"), message);
        }
    }
}

/// The Service's one port that leads to the pod's port which the reference names.
fn port_in_front(referent: &Referent<'_>) -> Option<i64> {
    let written = referent.reference.port?;
    let ports = referent.node.found()?.service()?.ports.iter();
    let mut leading = ports.filter(|port| port.target == Some(PodPort::Number(written)));
    leading.next().filter(|_| leading.next().is_none())?.number
}

static REFERENCE_NOT_GRANTED: Rule = Rule {
    id: "gateway/reference-not-granted",
    severity: Severity::Warning,
    summary: "A reference to another namespace has no ReferenceGrant there.",
    effect: "The reference is not resolved (RefNotPermitted).",
    fix: "Create the ReferenceGrant that the message spells out, in the namespace of the referent.",
    upstream: GATEWAY_API,
};

fn not_granted<'a>(linked: &Linked<'a>, report: &mut Report<'a>) {
    let from = &linked.node.key;
    if !needs_grant(linked.node) {
        return;
    }
    for reference in &linked.node.references {
        if let Some(to) = &reference.key
            && permits(linked.world, from, to).is_no()
        {
            let message =
                format!("{to} is in another namespace, and the reference would not be permitted")
                    .help(format!("Create {}.", grant_for(from, to)));
            report.add(
                reference.place.field("namespace"),
                message.about(to).repair(repairs::grant(from, to)),
            );
        }
    }
}

pub fn grant_for(from: &Key, to: &Key) -> String {
    let from_entry = format!(
        "group: {:?}, kind: {}, namespace: {:?}",
        from.kind.group(),
        from.kind,
        from.namespace
    );
    let to_entry = format!(
        "group: {:?}, kind: {}, name: {:?}",
        to.kind.group(),
        to.kind,
        to.name
    );
    let namespace = &to.namespace;
    format!(
        "a ReferenceGrant in namespace {namespace:?} with from: [{{{from_entry}}}] and to: \
         [{{{to_entry}}}]"
    )
}

static REFERENT_MISSING: Rule = Rule {
    id: "gateway/referent-missing",
    severity: Severity::Warning,
    summary: "A Secret, ConfigMap, ClusterTrustBundle or HTTPRouteFilter that the object depends \
              on does not exist.",
    effect: "The listener is not served, or the affected routes answer 500.",
    fix: "Create the referent, or correct the name and namespace.",
    upstream: GATEWAY_API,
};

fn referent_missing<'a>(linked: &Linked<'a>, report: &mut Report<'a>) {
    let world = linked.world;
    let outcome = if LISTENER_OWNERS.contains(&linked.node.kind()) {
        "listeners that need it would not be served"
    } else {
        "requests that need it would fail"
    };
    for referent in linked.referents() {
        let at = referent.reference.place.field("name");
        if let Some(key) = referent.missing()
            && !referent.reference.purpose.is_backend()
        {
            let parts = match key.kind.scope() {
                KindScope::Namespaced => "name and namespace",
                KindScope::Cluster => "name",
            };
            let message = format!("{key} does not exist, so {outcome}")
                .help(format!("Create it, or correct the {parts}."));
            report.add(at, message.about(key));
        }
        for user in intermediaries(world, *referent) {
            if let Some(key) = referents(world, user).find_map(|theirs| theirs.missing()) {
                let message = format!(
                    "{user} applies here and needs {key}, which does not exist, so {outcome}"
                )
                .help("Create it.");
                report.add(at, message.about(&user.key).about(key));
            }
        }
    }
    for parent in linked.merge_parents().into_iter().map(|outer| outer.policy) {
        // A reference of this policy takes the place of the parent's for the same purpose.
        let own = &linked.node.references;
        let is_inherited = |theirs: &Referent<'_>| {
            own.iter()
                .all(|own| own.purpose != theirs.reference.purpose)
        };
        let mut inherited = referents(world, parent).filter(is_inherited);
        if let Some(key) = inherited.find_map(|theirs| theirs.missing()) {
            let message = format!(
                "this merges with {parent}, which needs {key}. That does not exist, so {outcome}"
            )
            .help("Create it.");
            report.add(
                linked.node.spec.field("mergeType"),
                message.about(&parent.key).about(key),
            );
        }
    }
}

static GRANT_MATCHES_NOTHING: Rule = Rule {
    id: "gateway/grant-matches-nothing",
    severity: Severity::Warning,
    summary: "A ReferenceGrant lists a well-known kind under a group that does not have it.",
    effect: "The entry grants nothing, and a ReferenceGrant has no status that would say so.",
    fix: "Write the group without a version. For Services, Secrets and ConfigMaps it is the empty \
          string.",
    upstream: GATEWAY_API,
};

fn grant_matches_nothing<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    let entries = subject
        .spec
        .get("from")
        .items()
        .chain(subject.spec.get("to").items());
    for entry in entries {
        let at = entry.get("group");
        if let Some(group) = at.str()
            && let Some(kind) = misplaced_kind(group, entry)
        {
            let right = kind.group();
            report.add(
                at,
                format!("group {group:?} has no {kind}, so this entry would grant nothing")
                    .help(format!("Write group: {right:?}.")),
            );
        }
    }
}

fn misplaced_kind(group: &str, entry: Cursor<'_>) -> Option<Kind> {
    let name = entry.get("kind").str()?;
    let kind = Kind::ALL
        .iter()
        .find(|kind| kind.name() == name && kind.group() != group)?;
    // Other projects have a Service, a Gateway or a Backend too, each under a domain of its own.
    let is_domain = group.contains('.') && !group.contains('/');
    let is_known = Kind::ALL.iter().any(|known| known.group() == group);
    (!is_domain || is_known).then_some(*kind)
}
