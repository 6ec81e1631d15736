//! Rules about the listeners of a Gateway or ListenerSet that hold for every controller.

use super::attachment::gateway_of;
use super::claims::clashes;
use super::controller::{Served, controller_name, served};
use super::labels::selector_faults;
use super::listener::{listeners, route_kind};
use super::prelude::*;

const CILIUM_CONTROLLER: &str = "io.cilium/gateway-controller";

pub static CHECKS: &[Check] = &[
    Check::on(&LISTENER_CONFLICT, LISTENER_OWNERS, conflict),
    Check::on(&LISTENER_ROUTE_KIND, LISTENER_OWNERS, route_kinds),
    Check::on(&LISTENER_TLS_MISSING, LISTENER_OWNERS, tls_missing),
    Check::on(&SELECTOR_INVALID, LISTENER_OWNERS, selector_invalid),
];

static LISTENER_CONFLICT: Rule = Rule {
    id: "gateway/listener-conflict",
    severity: Severity::Error,
    summary: "A TCP listener shares its port with HTTP, HTTPS or TLS, or two listeners have the same port, protocol and hostname.",
    effect: "Inside one object, all of them are Conflicted. Across objects, which is a warning, the Gateway or the older ListenerSet keeps the port.",
    fix: "Give each listener its own port, or its own hostname. TCP and UDP may share a port.",
    upstream: GATEWAY_API,
};

fn conflict<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    for clash in clashes(subject)
        .iter()
        .filter(|clash| clash.binds_every_controller())
    {
        add_or_warn(
            report,
            clash.is_within_object(),
            clash.listener.0.get("port"),
            clash.message(),
        );
    }
}

static LISTENER_ROUTE_KIND: Rule = Rule {
    id: "gateway/listener-route-kind",
    severity: Severity::Error,
    summary: "`allowedRoutes.kinds` lists a kind that the listener cannot carry.",
    effect: "The listener gets InvalidRouteKinds, and Envoy Gateway does not serve it. On another controller this is a warning as long as one listed kind fits.",
    fix: "List HTTPRoute or GRPCRoute for HTTP and HTTPS, and the route kind named after the protocol otherwise.",
    upstream: GATEWAY_API,
};

fn route_kinds<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    for listener in listeners(subject.spec) {
        let Some(protocol) = listener.protocol() else {
            continue;
        };
        let is_misfit =
            |entry| route_kind(entry).is_some_and(|kind| !protocol.route_kinds().contains(&kind));
        let carries_nothing = listener.listed_kinds().items().all(is_misfit);
        for entry in listener.listed_kinds().items() {
            let Some(name) = entry.get("kind").str() else {
                continue;
            };
            if route_kind(entry).is_some_and(|kind| listener.envoy_carries(kind)) {
                continue;
            }
            let fitting = ROUTES
                .iter()
                .filter(|kind| listener.envoy_carries(**kind))
                .map(|kind| kind.name());
            let message = format!(
                "this {protocol} listener cannot carry {name:?} of this group, so it would get InvalidRouteKinds. List only {} of gateway.networking.k8s.io",
                fitting.collect::<Vec<_>>().join(" or ")
            );
            match served(subject) {
                _ if carries_nothing => report.add(entry, message),
                served if served.involves_envoy() => served.report(report, entry, message),
                _ if is_misfit(entry) => report.warn(entry, message),
                _ => {}
            }
        }
    }
}

static LISTENER_TLS_MISSING: Rule = Rule {
    id: "gateway/listener-tls-missing",
    severity: Severity::Error,
    summary: "An HTTPS or TLS listener has no `tls`.",
    effect: "Envoy Gateway and Cilium do not program the listener. For other or unknown classes this is a warning, since cloud controllers can take certificates from elsewhere.",
    fix: "Add `tls.certificateRefs`, or on a TLS listener `tls.mode: Passthrough`.",
    upstream: GATEWAY_API,
};

fn tls_missing<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    let gateway = gateway_of(subject, &Object::under_review(subject)).found();
    let needs_tls = served(subject) == Served::ByEnvoy
        || gateway.and_then(|gateway| controller_name(subject, &gateway))
            == Some(CILIUM_CONTROLLER);
    for listener in listeners(subject.spec) {
        let tls = listener.0.get("tls");
        if let Some(protocol) = listener
            .protocol()
            .filter(|protocol| protocol.uses_tls() && tls.is_absent())
        {
            let name = listener.name();
            add_or_warn(
                report,
                needs_tls,
                tls,
                format!(
                    "listener {name:?} is {protocol} but has no tls, so it would not be served. Add tls.certificateRefs, or use protocol TLS with tls.mode Passthrough"
                ),
            );
        }
    }
}

static SELECTOR_INVALID: Rule = Rule {
    id: "gateway/selector-invalid",
    severity: Severity::Error,
    summary: "`from: Selector` has no selector, or one that Kubernetes cannot parse.",
    effect: "The listener is not programmed. Under `allowedListeners`, which is a warning, no ListenerSet is admitted.",
    fix: "Give In and NotIn some values, give Exists and DoesNotExist none, and use valid label keys and values.",
    upstream: GATEWAY_API,
};

fn selector_invalid<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    let faults = |block: Cursor<'a>| {
        let selector = block.get("selector");
        match block.get("from").str() {
            Some("Selector") if selector.is_absent() => {
                vec![(
                    selector,
                    "from is Selector but there is no selector (add one, or write from: All)"
                        .to_owned(),
                )]
            }
            Some("Selector") => selector_faults(selector).collect(),
            _ => Vec::new(),
        }
    };
    for (at, fault) in select(subject.spec, "listeners.*.allowedRoutes.namespaces")
        .into_iter()
        .flat_map(faults)
    {
        report.add(at, format!("{fault}, so the listener would not be served"));
    }
    for (at, fault) in faults(subject.spec.at(&["allowedListeners", "namespaces"])) {
        report.warn(at, format!("{fault}, so no ListenerSet would be admitted"));
    }
}
