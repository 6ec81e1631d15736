//! The `traefik/` rules, about Traefik's Gateway API provider.

use crate::engine::graph::acceptance::backend::{refused_by_traefik, traefiks_protocols};
use crate::engine::graph::acceptance::listener::entry_point_ports;
use crate::engine::graph::nodes::reference::Purpose;
use crate::engine::rules::prelude::*;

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
    let Some(ports) = entry_point_ports(linked.world) else {
        return;
    };
    for listener in linked.node.listeners() {
        if let Some(port) = listener.port.filter(|port| !ports.contains(port)) {
            let text = format!(
                "Traefik has no entry point on port {port}, only on {ports:?}, so listener {:?} \
                 would not be served",
                listener.name()
            )
            .help("Write the port inside Traefik's container.");
            let sources = profile.sources().iter();
            let message = sources.fold(text, |it, (node, _)| it.about(&node.key));
            report.add_for(traefik, listener.place.field("port"), message);
        }
    }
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
    if !traefik.is_related() {
        return;
    }
    let kind = linked.node.kind();
    for referent in linked.referents() {
        let reference = referent.reference;
        let Some(node) = referent.node.found() else {
            continue;
        };
        if reference.purpose == Purpose::RouteBackend
            && let Some(port) = reference.port
            && let Some(protocol) = refused_by_traefik(kind, node, port)
        {
            let message = format!(
                "this port of {node} has the appProtocol {protocol:?}, which Traefik refuses, so \
                 its requests would fail"
            )
            .help(format!(
                "Remove that, or write one of {}.",
                traefiks_protocols(kind).join(", ")
            ));
            report.add_for(
                traefik,
                reference.place.field("port"),
                message.about(&node.key),
            );
        }
    }
}
