//! Rules about classes and parents: whether anything will pick the object up.

use super::attachment::{Attachment, admits_listener_set, gateway_of, parent_key, parents};
use super::controller::class_of;
use super::listener::listeners;
use super::prelude::*;

pub static CHECKS: &[Check] = &[
    Check::on(&CLASS_MISSING, &[Kind::Gateway], class_missing),
    Check::on(&PARENT_MISSING, routes_and![ListenerSet], parent_missing),
    Check::on(&PARENT_SECTION_MISSING, ROUTES, parent_section_missing),
    Check::on(&ROUTE_NOT_ALLOWED, ROUTES, route_not_allowed),
    Check::on(
        &HOSTNAME_NO_OVERLAP,
        &[Kind::HTTPRoute, Kind::GRPCRoute, Kind::TLSRoute],
        hostname_no_overlap,
    ),
    Check::on(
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
    fix: "Name an existing class, or create it. `gatewayClasses` in the configuration lists classes that are kept elsewhere.",
    upstream: GATEWAY_API,
};

fn class_missing<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    let at = subject.spec.get("gatewayClassName");
    if let Some(name) = at.str()
        && class_of(subject, &Object::under_review(subject)).is_absent()
        && !subject.settings.gateway_classes.contains_key(name)
    {
        report.add(at, format!("GatewayClass {name:?} does not exist, so no controller would serve this Gateway. Create the class, or correct the name"));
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

fn parent_missing<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    let mut missing = |at: Cursor<'a>, key: ObjectKey<'_>| {
        let message = format!(
            "{key} does not exist, so this {} would get no traffic from it, and no status. Create it, or correct the name and namespace",
            subject.kind
        );
        report.add(at.get("name"), message);
    };
    let single = subject.spec.get("parentRef");
    if let Some(key) =
        parent_key(single, subject.namespace).filter(|key| key.find(subject).is_absent())
    {
        missing(single, key);
    }
    for parent in parents(subject) {
        if let Attachment::ParentMissing(key) = parent.attachment {
            missing(parent.at, key);
        }
    }
}

static PARENT_SECTION_MISSING: Rule = Rule {
    id: "gateway/parent-section-missing",
    severity: Severity::Warning,
    summary: "The `sectionName` and `port` of a parent reference pick no listener.",
    effect: "The route is not accepted there (NoMatchingParent).",
    fix: "Name one of the parent's own listeners. For a listener of a ListenerSet, make the ListenerSet the parent.",
    upstream: GATEWAY_API,
};

fn parent_section_missing<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    for parent in parents(subject) {
        let Attachment::NoSuchListener(owner) = parent.attachment else {
            continue;
        };
        let (section, port) = (parent.at.get("sectionName"), parent.at.get("port"));
        let (at, wanted) = match (section.str(), port.int()) {
            (Some(name), Some(port)) => (parent.at, format!("{name:?} on port {port}")),
            (Some(name), None) => (section, format!("{name:?}")),
            (None, Some(number)) => (port, format!("on port {number}")),
            (None, None) => continue,
        };
        let choices = listeners(owner.spec).map(|listener| {
            format!(
                "{:?} (port {})",
                listener.name(),
                listener.port().unwrap_or_default()
            )
        });
        let choices = choices.collect::<Vec<_>>().join(", ");
        report.add(
            at,
            format!("{owner} has no listener {wanted}, so it would not accept the route. Pick one of {choices}"),
        );
    }
}

static ROUTE_NOT_ALLOWED: Rule = Rule {
    id: "gateway/route-not-allowed",
    severity: Severity::Warning,
    summary: "No listener that the route picks admits both its kind and its namespace.",
    effect: "The route is not accepted there (NotAllowedByListeners).",
    fix: "Pick a listener whose protocol carries this kind, or widen its `allowedRoutes`, which by default admit only the parent's namespace.",
    upstream: GATEWAY_API,
};

fn route_not_allowed<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    let (kind, namespace) = (subject.kind, subject.namespace);
    for parent in parents(subject) {
        let message = match parent.attachment {
            Attachment::KindNotAllowed(owner) => format!(
                "no listener that this picks on {owner} takes the kind {kind}, so the route would not be accepted. Pick a listener whose protocol and allowedRoutes.kinds fit it"
            ),
            Attachment::NamespaceNotAllowed(owner) => format!(
                "no listener that this picks on {owner} takes routes from namespace {namespace:?}, so the route would not be accepted. Widen the listener's allowedRoutes.namespaces, or move the route"
            ),
            _ => continue,
        };
        report.add(parent.at, message);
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

fn hostname_no_overlap<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    for parent in parents(subject) {
        if let Attachment::NoCommonHostname(owner) = parent.attachment {
            let message = format!(
                "no listener that the route picks on {owner} serves any of these hostnames, so the route would not be accepted there. Use a name that the listener covers, or pick the listener that has this name"
            );
            report.add(subject.spec.get("hostnames"), message);
        }
    }
}

static LISTENERSET_NOT_ALLOWED: Rule = Rule {
    id: "gateway/listenerset-not-allowed",
    severity: Severity::Warning,
    summary: "The parent Gateway takes no ListenerSets from this namespace.",
    effect: "None of the listeners is served (NotAllowed).",
    fix: "Set `allowedListeners.namespaces.from` on the Gateway. The default is None.",
    upstream: GATEWAY_API,
};

fn listener_set_not_allowed<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    if let Some(gateway) = gateway_of(subject, &Object::under_review(subject)).found()
        && admits_listener_set(subject, &gateway, subject.namespace) == Some(false)
    {
        let message = format!(
            "{gateway} takes no ListenerSets from namespace {:?}, so none of these listeners would be served. Admit the namespace in its allowedListeners",
            subject.namespace
        );
        report.add(subject.spec.get("parentRef"), message);
    }
}
