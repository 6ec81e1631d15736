//! The `traefik/` rules, about Traefik's Gateway API provider.

use crate::engine::graph::nodes::reference::Purpose;
use crate::engine::model::net::Transport;
use crate::engine::rules::prelude::*;
use crate::engine::rules::report::Message;

const TRAEFIK: &str = "Traefik 3.2 to 3.7, as read in its source and run on 3.7";

pub static CHECKS: &[&[Check]] = &[&[
    Check::across(&NO_ENTRY_POINT, &[Kind::Gateway], no_entry_point),
    Check::across(&APP_PROTOCOL, HTTP_ROUTES, app_protocol),
]];

static NO_ENTRY_POINT: Rule = Rule {
    id: "traefik/no-entry-point",
    severity: Severity::Warning,
    summary: "A listener's port is not the port of one of Traefik's entry points.",
    effect: "The listener gets PortUnavailable, and is not served.",
    fix: "Write the port that Traefik listens on in its container, such as 8443, and not its \
          Service's port.",
    upstream: TRAEFIK,
};

fn no_entry_point<'a>(linked: &Linked<'a>, report: &mut Report<'a>) {
    let traefik = linked.served_by(Controller::Traefik);
    if !traefik.is_related() {
        return;
    }
    let profile = linked.world.profile(Controller::Traefik);
    let ports = profile
        .entry_points()
        .and_then(|all| all.into_iter().map(port_of).collect());
    let Some::<Vec<_>>(ports) = ports else {
        return;
    };
    for listener in linked.node.listeners() {
        if let Some(port) = listener.port.filter(|port| !ports.contains(port)) {
            let text = format!(
                "Traefik has no entry point on port {port}, only on {ports:?}, so listener {:?} \
                 would not be served. Write the port inside Traefik's container",
                listener.name()
            );
            let sources = profile.sources().iter();
            let message = sources.fold(Message::from(text), |it, (node, _)| it.about(&node.key));
            report.add_for(traefik, listener.place.field("port"), message);
        }
    }
}

/// Of an address such as `:8443/tcp`.
fn port_of(address: &str) -> Option<i64> {
    let (_, port) = address.split('/').next()?.rsplit_once(':')?;
    port.parse().ok()
}

static APP_PROTOCOL: Rule = Rule {
    id: "traefik/app-protocol",
    severity: Severity::Warning,
    summary: "A backend's Service port has an `appProtocol` that Traefik does not know.",
    effect: "The route gets ResolvedRefs false, and requests for that backend fail.",
    fix: "Remove `appProtocol`, or write `http`, `https`, `kubernetes.io/h2c`, `kubernetes.io/ws` \
          or `kubernetes.io/wss`. A GRPCRoute takes only `https` and `kubernetes.io/h2c`.",
    upstream: TRAEFIK,
};

fn app_protocol<'a>(linked: &Linked<'a>, report: &mut Report<'a>) {
    let traefik = linked.served_by(Controller::Traefik);
    let known: &[&str] = match linked.node.kind() {
        _ if !traefik.is_related() => return,
        Kind::GRPCRoute => &["https", "kubernetes.io/h2c"],
        _ => &[
            "http",
            "https",
            "kubernetes.io/h2c",
            "kubernetes.io/ws",
            "kubernetes.io/wss",
        ],
    };
    for referent in linked.referents() {
        let reference = referent.reference;
        let Some(node) = referent.node.found() else {
            continue;
        };
        let mut ports = node
            .service()
            .into_iter()
            .flat_map(|service| &service.ports);
        let port =
            ports.find(|it| it.number == reference.port && it.transport == Some(Transport::Tcp));
        if reference.purpose == Purpose::RouteBackend
            && let Some(protocol) = port.and_then(|port| port.app_protocol.as_ref())
            && !known
                .iter()
                .any(|known| known.eq_ignore_ascii_case(protocol))
        {
            let message = format!(
                "this port of {node} has the appProtocol {protocol:?}, which Traefik refuses, so \
                 its requests would fail. Remove that, or write one of {}",
                known.join(", ")
            );
            report.add_for(
                traefik,
                reference.place.field("port"),
                message.about(&node.key),
            );
        }
    }
}
