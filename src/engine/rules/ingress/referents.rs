//! Rules about what an Ingress names.

use std::collections::HashSet;

use super::UPSTREAM;
use crate::engine::graph::acceptance::Fault;
use crate::engine::graph::acceptance::ingress::{
    backend_fault, class_of, controller_of, missing_class, port_of,
};
use crate::engine::model::net::Transport;
use crate::engine::rules::prelude::*;
use crate::engine::rules::traffic::blocked_paths;
use crate::engine::traffic::endpoint::Endpoint;
use crate::engine::traffic::reach;
use crate::engine::traffic::routing::controller_pods;

const INGRESS: &[Kind] = &[Kind::Ingress];

pub static CHECKS: &[Check] = &[
    Check::across(&CLASS_MISSING, INGRESS, class_missing),
    Check::across(&BACKEND_MISSING, INGRESS, backend_missing),
    Check::across(&TLS_SECRET_MISSING, INGRESS, tls_secret_missing),
    Check::across(&BACKEND_BLOCKED, INGRESS, backend_blocked),
];

static CLASS_MISSING: Rule = Rule {
    id: "ingress/class-missing",
    severity: Severity::Warning,
    summary: "An Ingress names an IngressClass that does not exist.",
    effect: "No controller serves the Ingress.",
    fix: "Name an existing class, or create it.",
    upstream: UPSTREAM,
};

fn class_missing<'a>(linked: &Linked<'a>, report: &mut Report<'a>) {
    if let Some(ingress) = linked.node.ingress()
        && let Some(class) = missing_class(linked.world, ingress)
    {
        let message = format!("{class} does not exist, so no controller would serve this Ingress");
        let message = message.help("create the class, or correct the name");
        report.add(
            linked.node.spec.field("ingressClassName"),
            message.about(class),
        );
    }
}

static BACKEND_MISSING: Rule = Rule {
    id: "ingress/backend-missing",
    severity: Severity::Warning,
    summary: "An Ingress names a Service that does not exist, or a port that the Service lacks.",
    effect: "Requests for that path get 503, or under Traefik go to another rule.",
    fix: "Create the Service in the Ingress's namespace, and write its `port` and not its \
        `targetPort`.",
    upstream: UPSTREAM,
};

fn backend_missing<'a>(linked: &Linked<'a>, report: &mut Report<'a>) {
    for backend in linked
        .node
        .ingress()
        .into_iter()
        .flat_map(|it| it.backends())
    {
        let (field, fault, help) = match backend_fault(linked.world, backend) {
            Some(Fault::Missing(key)) => (
                "name",
                format!("{key} does not exist"),
                "create it, or correct the name",
            ),
            Some(Fault::PortMissing(service, port)) => (
                "port",
                format!("{service} has no port {port}"),
                "write the Service's port, not its targetPort",
            ),
            Some(Fault::PortNameMissing(service, name)) => (
                "port",
                format!("{service} has no port named {name:?}"),
                "write the name of one of the Service's ports",
            ),
            _ => continue,
        };
        let message = format!("{fault}, so requests for it would fail").help(help);
        if let Some(service) = &backend.service {
            report.add(backend.place.field(field), message.about(service));
        }
    }
}

static TLS_SECRET_MISSING: Rule = Rule {
    id: "ingress/tls-secret-missing",
    severity: Severity::Warning,
    summary: "The Secret that an Ingress names under `tls` does not exist, and nothing is to \
        make it.",
    effect: "Clients get the controller's default certificate, or no HTTPS.",
    fix: "Create the Secret in the Ingress's namespace, or have cert-manager issue it.",
    upstream: UPSTREAM,
};

fn tls_secret_missing<'a>(linked: &Linked<'a>, report: &mut Report<'a>) {
    let Some(ingress) = linked.node.ingress().filter(|it| !it.asks_for_certificates) else {
        return;
    };
    for tls in &ingress.tls {
        if let Some(secret) = tls
            .secret
            .as_ref()
            .filter(|it| linked.world.graph.get(it).is_absent())
        {
            let message =
                format!("{secret} does not exist, so these hosts would not get their certificate");
            let message = message.help("create it, or correct the name");
            report.add(tls.place.field("secretName"), message.about(secret));
        }
    }
}

static BACKEND_BLOCKED: Rule = Rule {
    id: "ingress/backend-blocked",
    severity: Severity::Warning,
    summary: "Network policy drops the connections from an Ingress's controller to every pod of a \
        backend.",
    effect: "Requests for that path time out, or get 502 or 504.",
    fix: "Allow the controller's pods on the pod's port. Cilium's proxies are the entity \
        `ingress`.",
    upstream: UPSTREAM,
};

fn backend_blocked<'a>(linked: &Linked<'a>, report: &mut Report<'a>) {
    let world = linked.world;
    let Some(ingress) = linked.node.ingress().filter(|_| reach::has_policies(world)) else {
        return;
    };
    let class = world.find(class_of(world, ingress)).found();
    let proxies = class
        .and_then(controller_of)
        .and_then(|it| controller_pods::as_client(world, it));
    // Whatever the proxies of another controller are, a port that is open to nobody stops them.
    let from = proxies.unwrap_or(Endpoint::Anyone);
    let mut judged = HashSet::new();
    for backend in ingress.backends() {
        if let Some(service) = world.find(backend.service.as_ref()).found()
            && let Some(number) = port_of(world, backend).found()
            && let Some(port) = service
                .service()
                .and_then(|it| it.port(number, Transport::Tcp))
            && judged.insert((&service.key, number))
            && let Some(blocked) = reach::blocked(world, &from, service, port)
        {
            let outcome = format!("requests for {service} would fail");
            let message = blocked_paths::message(world, &outcome, &blocked, Some(number));
            report.add(backend.place, message.about(&service.key));
        }
    }
}
