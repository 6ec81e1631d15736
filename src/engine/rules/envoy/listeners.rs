//! Rules about listeners that only Envoy Gateway minds.

use crate::engine::graph::acceptance::listener::{TlsFault, tls_fault};
use crate::engine::graph::links::clashes::{Rival, clashes};
use crate::engine::graph::links::fleet::{container_port, gateway_of};
use crate::engine::graph::nodes::listener::{self, Listener, Protocol};
use crate::engine::model::release::{Release, Version};
use crate::engine::rules::gateway::listeners::{clash_message, is_against_the_api};
use crate::engine::rules::prelude::*;

const RESERVED_PORTS: [(i64, &str); 3] = [
    (19_000, "admin interface"),
    (19_001, "statistics"),
    (19_003, "readiness probe"),
];

pub static CHECKS: &[Check] = &[
    Check::across(&LISTENER_PORT_SHARING, LISTENER_OWNERS, port_sharing),
    Check::on(&LISTENER_UNSUPPORTED, LISTENER_OWNERS, unsupported),
    Check::across(&LISTENER_PORT_RESERVED, LISTENER_OWNERS, port_reserved),
    Check::on(
        &L4_ROUTE_RULE_COUNT,
        &[Kind::TCPRoute, Kind::UDPRoute],
        rule_count,
    ),
];

static LISTENER_PORT_SHARING: Rule = Rule {
    id: "envoy/listener-port-sharing",
    severity: Severity::Error,
    summary: "HTTP shares a port with HTTPS or TLS, HTTPS and TLS share a port and hostname, or \
              merged Gateways clash.",
    effect: "The listeners are Conflicted. Across objects this is a warning.",
    fix: "Keep plain text and TLS on different ports. HTTPS and TLS may share one when their \
          hostnames differ.",
    upstream: ENVOY_GATEWAY,
};

fn port_sharing<'a>(linked: &Linked<'a>, report: &mut Report<'a>) {
    let clashes = clashes(linked.world, linked.node);
    for clash in clashes.iter().filter(|clash| !is_against_the_api(clash)) {
        let is_within_object = matches!(clash.rival, Rival::Own(_));
        let certainty = linked.served_by_envoy().doubted_unless(is_within_object);
        report.add_for(
            certainty,
            clash.listener.place.field("port"),
            clash_message(clash),
        );
    }
}

fn listener_fault<'a>(at: Cursor<'a>, listener: &Listener) -> Option<(Cursor<'a>, Message)> {
    if listener.protocol.is_absent() {
        let name = at.get("protocol").str()?;
        let message =
            format!("Envoy Gateway has no protocol {name:?}, so the listener would be refused")
                .help("Write HTTP, HTTPS, TLS, TCP or UDP.");
        return Some((at.get("protocol"), message));
    }
    let certificates = at.at(&["tls", "certificateRefs"]);
    let message = match tls_fault(listener)? {
        TlsFault::PassthroughWithCertificate => "a Passthrough listener presents no certificate, \
                                                 and Envoy Gateway would refuse one that lists \
                                                 some"
            .help("Remove certificateRefs, or write mode: Terminate."),
        TlsFault::NoCertificate => "Envoy Gateway takes certificates only from certificateRefs, \
                                    so it would refuse this listener"
            .help("Name a Secret there."),
        TlsFault::Missing => return None,
    };
    Some((certificates, message))
}

static LISTENER_UNSUPPORTED: Rule = Rule {
    id: "envoy/listener-unsupported",
    severity: Severity::Error,
    summary: "A protocol, TLS setup or address type is one that Envoy Gateway does not serve.",
    effect: "The listener is refused, or for an address the whole Gateway.",
    fix: "Use HTTP, HTTPS, TLS, TCP or UDP; `certificateRefs` exactly when terminating; and \
          addresses of type IPAddress or Hostname.",
    upstream: ENVOY_GATEWAY,
};

fn unsupported<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    let envoy = subject.linked.served_by_envoy();
    for (at, listener) in listener::entries(subject.spec).zip(subject.linked.node.listeners()) {
        if let Some((at, message)) = listener_fault(at, listener) {
            report.add_for(envoy, at, message);
        }
    }
    for at in select(subject.spec, "addresses.*.type") {
        if let Some(name) = at
            .str()
            .filter(|name| !matches!(*name, "IPAddress" | "Hostname"))
        {
            let message = format!(
                "Envoy Gateway has no address type {name:?}, so it would refuse the whole Gateway"
            )
            .help("Write IPAddress or Hostname.");
            // Earlier releases pass over such an address.
            report.add_for_since(envoy, Release::EnvoyGateway(Version(1, 8)), at, message);
        }
    }
}

static LISTENER_PORT_RESERVED: Rule = Rule {
    id: "envoy/listener-port-reserved",
    severity: Severity::Warning,
    summary: "Inside the container, a listener lands on the port of another listener or of \
              Envoy's own endpoints.",
    effect: "Two sockets want one port. Ports below 1024 are moved up by 10000, and Envoy keeps \
             19000, 19001 and 19003.",
    fix: "Choose another port.",
    upstream: ENVOY_GATEWAY,
};

fn port_reserved<'a>(linked: &Linked<'a>, report: &mut Report<'a>) {
    for listener in linked.node.listeners() {
        if let Some(port) = listener.port
            && let Some(holder) = holder_in_container(linked, listener, port)
        {
            let message = format!(
                "inside the container port {port} belongs to {holder}, so one of the two could \
                 not listen"
            )
            .help("Choose another port.");
            report.add_for(
                linked.served_by_envoy(),
                listener.place.field("port"),
                message,
            );
        }
    }
}

/// What else listens on a listener's port inside the proxy's container.
fn holder_in_container(linked: &Linked<'_>, listener: &Listener, port: i64) -> Option<String> {
    let is_udp = listener.speaks(Protocol::Udp);
    if let Some((_, purpose)) = RESERVED_PORTS
        .iter()
        .find(|(reserved, _)| *reserved == port)
        && !is_udp
    {
        return Some(format!("Envoy's {purpose}"));
    }
    let gateway = gateway_of(linked.world, linked.node).found()?;
    let is_moved_here = |other: &&Listener| {
        let moved_to = other
            .port
            .filter(|own| *own != port)
            .map(|own| container_port(linked.world, gateway, own));
        other.speaks(Protocol::Udp) == is_udp && moved_to == Some(port)
    };
    let other = linked.node.listeners().iter().find(is_moved_here)?;
    Some(format!("listener {:?}", other.name()))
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
        let kind = subject.kind;
        let message = format!(
            "Envoy Gateway takes one rule in a {kind} and this has {count}, so it would not be \
             accepted"
        )
        .help("Put the backends into one rule.");
        report.add_for(subject.linked.served_by_envoy(), rules, message);
    }
}
