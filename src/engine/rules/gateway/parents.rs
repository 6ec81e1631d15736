//! Rules about classes and parents: whether anything will pick the object up.

use crate::engine::graph::acceptance::gateway::missing_class;
use crate::engine::graph::links::attachment::{
    Attachment, Placement, admits_listener_set, shared_hostnames,
};
use crate::engine::graph::links::fleet::gateway_of;
use crate::engine::graph::nodes::gateway::ParentRef;
use crate::engine::graph::nodes::listener::Listener;
use crate::engine::graph::nodes::section::SectionName;
use crate::engine::rules::prelude::*;
use crate::engine::rules::repairs;

const ROUTES_WITH_HOSTNAMES: &[Kind] = &[Kind::HTTPRoute, Kind::GRPCRoute, Kind::TLSRoute];

pub static CHECKS: &[Check] = &[
    Check::across(&CLASS_MISSING, &[Kind::Gateway], class_missing),
    Check::across(&PARENT_MISSING, routes_and![ListenerSet], parent_missing),
    Check::across(&PARENT_SECTION_MISSING, ROUTES, parent_section_missing),
    Check::across(&ROUTE_NOT_ALLOWED, ROUTES, route_not_allowed),
    Check::across(
        &HOSTNAME_NO_OVERLAP,
        ROUTES_WITH_HOSTNAMES,
        hostname_no_overlap,
    ),
    Check::across(
        &LISTENERSET_NOT_ALLOWED,
        &[Kind::ListenerSet],
        listener_set_not_allowed,
    ),
];

static CLASS_MISSING: Rule = Rule {
    id: "gateway/class-missing",
    severity: Severity::Warning,
    summary: "A Gateway names a GatewayClass that does not exist.",
    effect: "No controller picks the Gateway up.",
    fix: "Name an existing class, or create it. `gatewayClasses` in the configuration lists \
          classes that are kept elsewhere.",
    upstream: GATEWAY_API,
};

fn class_missing<'a>(linked: &Linked<'a>, report: &mut Report<'a>) {
    if let Some(class) = missing_class(linked.world, linked.node) {
        let message = format!("{class} does not exist, so no controller would serve this Gateway")
            .help("Create the class, or correct the name.");
        report.add(
            linked.node.spec.field("gatewayClassName"),
            message.about(class),
        );
    }
}

static PARENT_MISSING: Rule = Rule {
    id: "gateway/parent-missing",
    severity: Severity::Warning,
    summary: "The parent Gateway or ListenerSet does not exist.",
    effect: "The object gets no traffic through that parent, and no status that says so.",
    fix: "Correct the name, or add `namespace` when the parent is in another one.",
    upstream: GATEWAY_API,
};

fn parent_missing<'a>(linked: &Linked<'a>, report: &mut Report<'a>) {
    let kind = linked.node.kind();
    let mut add = |reference: &ParentRef, key: &Key| {
        let message = format!(
            "{key} does not exist, so this {kind} would get no traffic from it, and no status"
        )
        .help("Create it, or correct the name and namespace.");
        report.add(
            reference.place.field("name"),
            repairs::with_near_name(message.about(key), linked.world, key),
        );
    };
    if let Some(set) = linked.node.listener_set()
        && let Some(key) = &set.parent.key
        && linked.world.graph.get(key).is_absent()
    {
        add(&set.parent, key);
    }
    for parent in linked.parents() {
        if let Attachment::ParentMissing(key) = parent.attachment {
            add(parent.reference, key);
        }
    }
}

static PARENT_SECTION_MISSING: Rule = Rule {
    id: "gateway/parent-section-missing",
    severity: Severity::Warning,
    summary: "The `sectionName` and `port` of a parent reference pick no listener.",
    effect: "The route is not accepted there (NoMatchingParent).",
    fix: "Name one of the parent's own listeners. For a listener of a ListenerSet, make the \
          ListenerSet the parent.",
    upstream: GATEWAY_API,
};

fn parent_section_missing<'a>(linked: &Linked<'a>, report: &mut Report<'a>) {
    for parent in linked.parents() {
        let Attachment::NoSuchListener(owner) = parent.attachment else {
            continue;
        };
        let place = parent.reference.place;
        let section = parent.reference.section.as_ref();
        let (at, wanted) = match (section.map(SectionName::spelling), parent.reference.port) {
            (Some(name), Some(port)) => (place.into(), format!("{name:?} on port {port}")),
            (Some(name), None) => (place.field("sectionName"), format!("{name:?}")),
            (None, Some(port)) => (place.field("port"), format!("on port {port}")),
            (None, None) => continue,
        };
        let choices: Vec<_> = owner.listeners().iter().map(name_and_port).collect();
        let choices = choices.join(", ");
        let message = format!("{owner} has no listener {wanted}, so it would not accept the route")
            .help(format!("Pick one of {choices}."));
        let mut message = message.about(&owner.key);
        // `https` is one letter from `http`, and to swap them would change what is served.
        if let (Some(name), None) = (section.map(SectionName::spelling), parent.reference.port) {
            let names = owner.listeners().iter().map(Listener::name);
            let is_other_scheme =
                |other: &&str| other.replace("https", "http") == name.replace("https", "http");
            message = repairs::with_near_one(
                message,
                name,
                names.filter(|other| !is_other_scheme(other)),
            );
        }
        report.add(at, message);
    }
}

fn name_and_port(listener: &Listener) -> String {
    format!(
        "{:?} (port {})",
        listener.name(),
        listener.port.unwrap_or_default()
    )
}

static ROUTE_NOT_ALLOWED: Rule = Rule {
    id: "gateway/route-not-allowed",
    severity: Severity::Warning,
    summary: "No listener that the route picks admits both its kind and its namespace.",
    effect: "The route is not accepted there (NotAllowedByListeners).",
    fix: "Pick a listener whose protocol carries this kind, or widen its `allowedRoutes`, which \
          by default admit only the parent's namespace.",
    upstream: GATEWAY_API,
};

fn route_not_allowed<'a>(linked: &Linked<'a>, report: &mut Report<'a>) {
    let Key {
        kind, namespace, ..
    } = &linked.node.key;
    for parent in linked.parents() {
        let message = match parent.attachment {
            Attachment::KindNotAllowed(owner) => format!(
                "no listener that this picks on {owner} takes the kind {kind}, so the route would \
                 not be accepted"
            )
            .help("Pick a listener whose protocol and allowedRoutes.kinds fit it.")
            .about(&owner.key),
            Attachment::NamespaceNotAllowed(owner) => format!(
                "no listener that this picks on {owner} takes routes from namespace \
                 {namespace:?}, so the route would not be accepted"
            )
            .help("Widen the listener's allowedRoutes.namespaces, or move the route.")
            .about(&owner.key),
            _ => continue,
        };
        report.add(parent.reference.place, message);
    }
}

static HOSTNAME_NO_OVERLAP: Rule = Rule {
    id: "gateway/hostname-no-overlap",
    severity: Severity::Warning,
    summary: "No hostname of the route is served by a listener that admits it.",
    effect: "The route is not accepted there (NoMatchingListenerHostname).",
    fix: "Use a hostname that the listener covers. `*.shop.example` does not cover `shop.example`.",
    upstream: GATEWAY_API,
};

fn hostname_no_overlap<'a>(linked: &Linked<'a>, report: &mut Report<'a>) {
    for parent in linked.parents() {
        let placement = match &parent.attachment {
            Attachment::NoCommonHostname(placement) => placement,
            Attachment::Attached(placement) if is_apart_by_spelling(linked.node, placement) => {
                placement
            }
            _ => continue,
        };
        let owner = placement.owner;
        let message = match taken_hostname(linked.node, placement) {
            Some((hostname, taker)) => format!(
                "listener {taker:?} of {owner} has the exact hostname {hostname:?} and takes it \
                 from the listener that the route picks, so the route would not be accepted there"
            )
            .help(format!("Attach the route to {taker:?}.")),
            None => format!(
                "no listener that the route picks on {owner} serves any of these hostnames, so \
                 the route would not be accepted there"
            )
            .help("Use a name that the listener covers, or pick the listener that has this name."),
        };
        let at = linked.node.spec.field("hostnames");
        let message = message.about(&owner.key);
        match parent.attachment {
            // Two deployers could give one variable different values.
            Attachment::Attached(_) => report.warn(at, message),
            _ => report.add(at, message),
        }
    }
}

/// As with `shop.${DOMAIN}` on a listener for `*.internal.${DOMAIN}`.
fn is_apart_by_spelling(route: &Node, placement: &Placement<'_>) -> bool {
    let Some(route) = route.route() else {
        return false;
    };
    placement.listeners.iter().all(|listener| {
        let mut hosts = route.host_patterns.iter();
        hosts.all(|host| host.is_apart_from(&listener.host_pattern))
    })
}

/// A hostname that a picked listener covers, and the name of the more exact listener that takes it.
fn taken_hostname<'a>(route: &'a Node, placement: &Placement<'a>) -> Option<(&'a str, &'a str)> {
    for listener in &placement.listeners {
        for hostname in shared_hostnames(route, listener) {
            if let Some(taker) = placement.listener_that_takes(hostname, listener) {
                return Some((hostname, taker.name()));
            }
        }
    }
    None
}

static LISTENERSET_NOT_ALLOWED: Rule = Rule {
    id: "gateway/listenerset-not-allowed",
    severity: Severity::Warning,
    summary: "The parent Gateway takes no ListenerSets from this namespace.",
    effect: "None of the listeners is served (NotAllowed).",
    fix: "Set `allowedListeners.namespaces.from` on the Gateway. The default is None.",
    upstream: GATEWAY_API,
};

fn listener_set_not_allowed<'a>(linked: &Linked<'a>, report: &mut Report<'a>) {
    let namespace = &linked.node.key.namespace;
    if let Some(set) = linked.node.listener_set()
        && let Some(gateway) = gateway_of(linked.world, linked.node).found()
        && admits_listener_set(linked.world, gateway, namespace).is_no()
    {
        let message = format!(
            "{gateway} takes no ListenerSets from namespace {namespace:?}, so none of these \
             listeners would be served"
        )
        .help("Admit the namespace in its allowedListeners.");
        report.add(set.parent.place, message.about(&gateway.key));
    }
}
