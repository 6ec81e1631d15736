//! Rules about listeners that only Envoy Gateway minds.

use crate::engine::rules::gateway::attachment::gateway_of;
use crate::engine::rules::gateway::claims::clashes;
use crate::engine::rules::gateway::controller::{proxy_setting, served};
use crate::engine::rules::gateway::listener::{Listener, Protocol, listeners};
use crate::engine::rules::gateway::prelude::*;

/// Envoy runs unprivileged, so a port below this is moved up by [`PORT_SHIFT`] inside the container.
const FIRST_UNPRIVILEGED_PORT: i64 = 1024;
const PORT_SHIFT: i64 = 10_000;
const RESERVED_PORTS: [(i64, &str); 3] = [
    (19_000, "admin interface"),
    (19_001, "statistics"),
    (19_003, "readiness probe"),
];

pub static CHECKS: &[Check] = &[
    Check::on(&LISTENER_PORT_SHARING, LISTENER_OWNERS, port_sharing),
    Check::on(&LISTENER_UNSUPPORTED, LISTENER_OWNERS, unsupported),
    Check::on(&LISTENER_PORT_RESERVED, LISTENER_OWNERS, port_reserved),
    Check::on(
        &L4_ROUTE_RULE_COUNT,
        &[Kind::TCPRoute, Kind::UDPRoute],
        rule_count,
    ),
];

static LISTENER_PORT_SHARING: Rule = Rule {
    id: "envoy/listener-port-sharing",
    severity: Severity::Error,
    summary: "HTTP shares a port with HTTPS or TLS, HTTPS and TLS share a port and hostname, or merged Gateways clash.",
    effect: "The listeners are Conflicted. Across objects this is a warning.",
    fix: "Keep plain text and TLS on different ports. HTTPS and TLS may share one when their hostnames differ.",
    upstream: ENVOY_GATEWAY,
};

fn port_sharing<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    let served = served(subject);
    for clash in clashes(subject)
        .iter()
        .filter(|clash| !clash.binds_every_controller())
    {
        served.doubted_unless(clash.is_within_object()).report(
            report,
            clash.listener.0.get("port"),
            clash.message(),
        );
    }
}

fn listener_fault(listener: Listener<'_>) -> Option<(Cursor<'_>, String)> {
    let (protocol, tls) = (listener.0.get("protocol"), listener.0.get("tls"));
    let certificates = tls.get("certificateRefs");
    let Some(known) = listener.protocol() else {
        return Some((
            protocol,
            format!(
                "Envoy Gateway has no protocol {:?}, so the listener would be refused. Write HTTP, HTTPS, TLS, TCP or UDP",
                protocol.str()?
            ),
        ));
    };
    let message = match listener
        .tls_mode()
        .filter(|_| known.uses_tls() && tls.exists())?
    {
        "Passthrough" if certificates.has_items() => {
            "a Passthrough listener presents no certificate, and Envoy Gateway would refuse one that lists some. Remove certificateRefs, or write mode: Terminate"
        }
        "Terminate" if certificates.is_absent() || certificates.is_empty_list() => {
            "Envoy Gateway takes certificates only from certificateRefs, so it would refuse this listener. Name a Secret there"
        }
        _ => return None,
    };
    Some((certificates, message.to_owned()))
}

static LISTENER_UNSUPPORTED: Rule = Rule {
    id: "envoy/listener-unsupported",
    severity: Severity::Error,
    summary: "A protocol, TLS setup or address type is one that Envoy Gateway does not serve.",
    effect: "The listener is refused, or for an address the whole Gateway.",
    fix: "Use HTTP, HTTPS, TLS, TCP or UDP; `certificateRefs` exactly when terminating; and addresses of type IPAddress or Hostname.",
    upstream: ENVOY_GATEWAY,
};

fn unsupported<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    let served = served(subject);
    for (at, message) in listeners(subject.spec).filter_map(listener_fault) {
        served.report(report, at, message);
    }
    for at in select(subject.spec, "addresses.*.type") {
        if let Some(name) = at
            .str()
            .filter(|name| !matches!(*name, "IPAddress" | "Hostname"))
        {
            served.report(report, at, format!("Envoy Gateway has no address type {name:?}, so it would refuse the whole Gateway. Write IPAddress or Hostname"));
        }
    }
}

fn shifts_ports(subject: &Subject<'_>) -> bool {
    let Some(gateway) = gateway_of(subject, &Object::under_review(subject)).found() else {
        return false;
    };
    let setting = |path| proxy_setting(subject, &gateway, path).found();
    setting(&["provider", "type"]).and_then(Cursor::str) != Some("Host")
        && setting(&["provider", "kubernetes", "useListenerPortAsContainerPort"])
            .and_then(Cursor::bool)
            != Some(true)
}

static LISTENER_PORT_RESERVED: Rule = Rule {
    id: "envoy/listener-port-reserved",
    severity: Severity::Warning,
    summary: "Inside the container, a listener lands on the port of another listener or of Envoy's own endpoints.",
    effect: "Two sockets want one port. Ports below 1024 are moved up by 10000, and Envoy keeps 19000, 19001 and 19003.",
    fix: "Choose another port.",
    upstream: ENVOY_GATEWAY,
};

fn port_reserved<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    let served = served(subject);
    let is_udp = |listener: Listener<'_>| listener.protocol() == Some(Protocol::Udp);
    for listener in listeners(subject.spec) {
        let Some(port) = listener.port() else {
            continue;
        };
        let lands_here = |other: &Listener<'_>| {
            is_udp(*other) == is_udp(listener)
                && other
                    .port()
                    .is_some_and(|low| low < FIRST_UNPRIVILEGED_PORT && low + PORT_SHIFT == port)
        };
        let holder = match RESERVED_PORTS
            .iter()
            .find(|(reserved, _)| *reserved == port && !is_udp(listener))
        {
            Some((_, purpose)) => Some(format!("Envoy's {purpose}")),
            None => listeners(subject.spec)
                .find(lands_here)
                .filter(|_| shifts_ports(subject))
                .map(|other| format!("listener {:?}", other.name())),
        };
        if let Some(holder) = holder {
            served.report(report, listener.0.get("port"), format!("inside the container port {port} belongs to {holder}, so one of the two could not listen. Choose another port"));
        }
    }
}

static L4_ROUTE_RULE_COUNT: Rule = Rule {
    id: "envoy/l4-route-rule-count",
    severity: Severity::Error,
    summary: "A TCPRoute or UDPRoute has more than one rule.",
    effect: "The route is not accepted (InvalidRule). Version v1alpha2 lets such a route in.",
    fix: "Put all backends into one rule.",
    upstream: ENVOY_GATEWAY,
};

fn rule_count<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    let rules = subject.spec.get("rules");
    if let count @ 2.. = rules.items().len() {
        served(subject).report(report, rules, format!("Envoy Gateway takes one rule in a {} and this has {count}, so it would not be accepted. Put the backends into one rule", subject.kind));
    }
}
