//! Rules about the listeners of a Gateway or ListenerSet that hold for every controller.

use crate::engine::graph::acceptance::listener::{TCP_CONFLICTS_SINCE, TlsFault, tls_fault};
use crate::engine::graph::links::clashes::{Clash, Rival, clashes};
use crate::engine::graph::nodes::listener::{self, Listener, Protocol, route_kind};
use crate::engine::model::kind::GATEWAY_GROUP;
use crate::engine::model::labels::{LabelFault, selector_faults};
use crate::engine::rules::prelude::*;

pub static CHECKS: &[Check] = &[
    Check::across(&LISTENER_CONFLICT, LISTENER_OWNERS, conflict),
    Check::on(&LISTENER_ROUTE_KIND, LISTENER_OWNERS, route_kinds),
    Check::on(&LISTENER_TLS_MISSING, LISTENER_OWNERS, tls_missing),
    Check::on(&SELECTOR_INVALID, LISTENER_OWNERS, selector_invalid),
];

/// Whether the Gateway API itself rules a clash out, and not only Envoy Gateway.
pub fn is_against_the_api(clash: &Clash<'_>) -> bool {
    let is_same_protocol = clash.listener.speaks(clash.claim.protocol);
    !matches!(clash.rival, Rival::InClass(_)) && (is_same_protocol || clash.involves_tcp())
}

pub fn clash_message(clash: &Clash<'_>) -> Message {
    let (holder, outcome) = match clash.rival {
        Rival::Own(other) => (
            format!("listener {:?}", other.name()),
            "neither listener would be served",
        ),
        Rival::InGateway(other) => (
            other.to_string(),
            "the Gateway or the older ListenerSet keeps it",
        ),
        Rival::InClass(other) => (
            other.to_string(),
            "the class merges Gateways, so they cannot both be served",
        ),
    };
    let (extent, advice) = match clash.claim.hostname {
        Some(_) => (" with the same hostname", "another port or hostname"),
        None => ("", "another port"),
    };
    let name = clash.listener.name();
    let port = clash.claim.port;
    let protocol = clash.claim.protocol;
    let text = format!(
        "listener {name:?} wants port {port}, which {holder} uses for {protocol}{extent}; \
         {outcome}"
    )
    .help(format!("Choose {advice}."));
    match clash.rival {
        Rival::Own(_) => text,
        Rival::InGateway(other) | Rival::InClass(other) => text.about(&other.key),
    }
}

static LISTENER_CONFLICT: Rule = Rule {
    id: "gateway/listener-conflict",
    severity: Severity::Error,
    summary: "A TCP listener shares its port with HTTP, HTTPS or TLS, or two listeners have the \
              same port, protocol and hostname.",
    effect: "Inside one object, all of them are Conflicted. Across objects, which is a warning, \
             the Gateway or the older ListenerSet keeps the port. TCP beside another protocol is \
             an error only on Envoy Gateway from 1.8, as other controllers and releases serve \
             both.",
    fix: "Give each listener its own port, or its own hostname. TCP and UDP may share a port.",
    upstream: GATEWAY_API,
};

fn conflict<'a>(linked: &Linked<'a>, report: &mut Report<'a>) {
    let clashes = clashes(linked.world, linked.node);
    for clash in clashes.iter().filter(|clash| is_against_the_api(clash)) {
        let at = clash.listener.place.field("port");
        let message = clash_message(clash);
        let is_within_object = matches!(clash.rival, Rival::Own(_));
        if is_within_object && clash.listener.speaks(clash.claim.protocol) {
            report.add(at, message);
        } else if is_within_object && linked.served_by_envoy() == Certainty::Sure {
            report.add_since(TCP_CONFLICTS_SINCE, at, message);
        } else {
            report.warn(at, message);
        }
    }
}

static LISTENER_ROUTE_KIND: Rule = Rule {
    id: "gateway/listener-route-kind",
    severity: Severity::Error,
    summary: "`allowedRoutes.kinds` lists a kind that the listener cannot carry.",
    effect: "The listener gets InvalidRouteKinds, and Envoy Gateway does not serve it. On another \
             controller this is a warning.",
    fix: "List HTTPRoute or GRPCRoute for HTTP and HTTPS, and the route kind named after the \
          protocol otherwise.",
    upstream: GATEWAY_API,
};

fn route_kinds<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    let envoy = subject.linked.served_by_envoy();
    for (at, listener) in listener::entries(subject.spec).zip(subject.linked.node.listeners()) {
        let Some(protocol) = listener.protocol.found() else {
            continue;
        };
        let entries = at.at(&["allowedRoutes", "kinds"]).items();
        for entry in entries {
            let Some(message) = uncarried_kind(listener, protocol, entry) else {
                continue;
            };
            if envoy.is_related() {
                // Envoy Gateway serves no listener that lists a kind which it cannot carry.
                report.add_for(envoy, entry, message);
            } else if is_misfit(subject, protocol, entry) {
                report.warn(entry, message);
            }
        }
    }
}

/// Other controllers may carry kinds of other groups, and a TCPRoute over TLS.
fn is_misfit(subject: &Subject<'_>, protocol: Protocol, entry: Cursor<'_>) -> bool {
    let strict = [Controller::Cilium, Controller::Traefik];
    subject.linked.served_by_any(&strict).is_related()
        || entry.get("group").str_or(GATEWAY_GROUP) == Some(GATEWAY_GROUP)
            && route_kind(entry).is_none_or(|kind| !protocol.route_kinds().contains(&kind))
}

fn uncarried_kind(listener: &Listener, protocol: Protocol, entry: Cursor<'_>) -> Option<Message> {
    let name = entry.get("kind").str()?;
    if route_kind(entry).is_some_and(|kind| listener.envoy_carries(kind)) {
        return None;
    }
    let fitting = ROUTES.iter().filter(|kind| listener.envoy_carries(**kind));
    let fitting = fitting
        .map(|kind| kind.name())
        .collect::<Vec<_>>()
        .join(" or ");
    Some(
        format!(
            "this {protocol} listener cannot carry {name:?} of this group, so it would get \
             InvalidRouteKinds"
        )
        .help(format!("List only {fitting} of gateway.networking.k8s.io.")),
    )
}

static LISTENER_TLS_MISSING: Rule = Rule {
    id: "gateway/listener-tls-missing",
    severity: Severity::Error,
    summary: "An HTTPS or TLS listener has no `tls`.",
    effect: "Envoy Gateway does not program the listener, nor does Cilium for HTTPS. For other or \
             unknown classes this is a warning, since cloud controllers can take certificates \
             from elsewhere.",
    fix: "Add `tls.certificateRefs`, or on a TLS listener `tls.mode: Passthrough`.",
    upstream: GATEWAY_API,
};

fn tls_missing<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    let is_envoys = subject.linked.served_by_envoy() == Certainty::Sure;
    let cilium = subject.linked.served_by(Controller::Cilium);
    for (at, listener) in listener::entries(subject.spec).zip(subject.linked.node.listeners()) {
        let tls = at.get("tls");
        let protocol = match listener.protocol.found() {
            // Cilium takes a TLS listener with no block as Passthrough.
            Some(Protocol::Tls) if cilium.is_related() => continue,
            Some(protocol) if tls_fault(listener) == Some(TlsFault::Missing) => protocol,
            _ => continue,
        };
        let name = listener.name();
        let message =
            format!("listener {name:?} is {protocol} but has no tls, so it would not be served")
                .help("Add tls.certificateRefs, or use protocol TLS with tls.mode Passthrough.");
        add_or_warn(report, is_envoys || cilium == Certainty::Sure, tls, message);
    }
}

static SELECTOR_INVALID: Rule = Rule {
    id: "gateway/selector-invalid",
    severity: Severity::Error,
    summary: "`from: Selector` has no selector, or one that Kubernetes cannot parse.",
    effect: "The listener is not programmed. Under `allowedListeners`, which is a warning, no \
             ListenerSet is admitted. A missing selector is an error only on Envoy Gateway: Istio \
             then admits every namespace.",
    fix: "Give In and NotIn some values, give Exists and DoesNotExist none, and use valid label \
          keys and values.",
    upstream: GATEWAY_API,
};

fn selector_invalid<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    let is_envoys = subject.linked.served_by_envoy() == Certainty::Sure;
    for block in select(subject.spec, "listeners.*.allowedRoutes.namespaces") {
        for (at, fault) in namespace_selector_faults(block) {
            if at.exists() || is_envoys {
                report.add(at, format!("{fault}, so the listener would not be served"));
            } else {
                report.warn(
                    at,
                    format!(
                        "{fault}, so the listener would admit no namespace or every one, \
                         depending on the controller"
                    ),
                );
            }
        }
    }
    let for_sets = subject.spec.at(&["allowedListeners", "namespaces"]);
    for (at, fault) in namespace_selector_faults(for_sets) {
        report.warn(at, format!("{fault}, so no ListenerSet would be admitted"));
    }
}

fn namespace_selector_faults(block: Cursor<'_>) -> impl Iterator<Item = LabelFault<'_>> {
    const NO_SELECTOR: &str =
        "from is Selector but there is no selector (add one, or write from: All)";
    let selector = block.get("selector");
    let is_read = block.get("from").str() == Some("Selector");
    let missing = selector
        .is_absent()
        .then(|| (selector, NO_SELECTOR.to_owned()));
    missing
        .into_iter()
        .chain(selector_faults(selector))
        .take_while(move |_| is_read)
}
