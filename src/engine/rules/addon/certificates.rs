//! Certificates that cert-manager cannot issue, or that do not suit their listeners.

use crate::engine::graph::links::fleet::class_of;
use crate::engine::graph::nodes::cert_manager::Solver;
use crate::engine::graph::nodes::listener::{Listener, Protocol};
use crate::engine::graph::tag::Tag;
use crate::engine::model::hostname::{HostPattern, Wildcard};
use crate::engine::model::lookup::Completeness;
use crate::engine::rules::prelude::*;
use crate::engine::rules::report::Message;

const CERT_MANAGER: &str = "cert-manager, as read in its source and as its users report";

pub static CHECKS: &[Check] = &[
    Check::across(
        &SOLVER_UNREACHABLE,
        &[Kind::Issuer, Kind::ClusterIssuer],
        solver_unreachable,
    ),
    Check::on(&SECRET_ELSEWHERE, LISTENER_OWNERS, secret_elsewhere),
    Check::across(&HOSTNAME_NOT_COVERED, LISTENER_OWNERS, hostname_not_covered),
    Check::across(&SHARED_CERTIFICATE, &[Kind::Gateway], shared_certificate),
];

static SOLVER_UNREACHABLE: Rule = Rule {
    id: "addon/acme-solver-unreachable",
    severity: Severity::Warning,
    summary: "An issuer's HTTP-01 solver names an IngressClass or a Gateway that does not exist, or \
        a Gateway with no HTTP listener for it.",
    effect: "No challenge is served, so certificates are not issued. Those that exist stop being \
        renewed, weeks later.",
    fix: "Name a Gateway that has an HTTP listener under `gatewayHTTPRoute.parentRefs`, or use a \
        DNS-01 solver.",
    upstream: CERT_MANAGER,
};

/// A repository that has moved to Gateways holds no class at all, which is no proof by itself.
fn lacks_class(world: World<'_>, class: &Key) -> bool {
    // Distributions and Cilium's own chart bring these.
    const BUILT_IN: [&str; 2] = ["traefik", "cilium"];
    let graph = world.graph;
    let Some(coverage) = graph.coverage() else {
        return graph.get(class).is_absent();
    };
    graph.shared(class).is_none()
        && graph.completeness(Kind::Gateway) == Completeness::Complete
        && graph.has_any(Kind::Gateway)
        && !graph.has_any(Kind::Ingress)
        && !BUILT_IN.contains(&class.name.as_str())
        && !coverage.may_have(class)
        && !coverage.has_hole_like(Kind::IngressClass, "", &[&class.name, "ingress"])
}

fn solver_fault(world: World<'_>, solver: &Solver) -> Option<String> {
    let through = &solver.through;
    let missing = || format!("there is no {through}");
    if through.kind == Kind::IngressClass {
        return lacks_class(world, through).then(missing);
    }
    let gateway = match world.graph.get(through) {
        Lookup::Found(gateway) => gateway,
        other => return other.is_absent().then(missing),
    };
    let may_serve = |listener: &Listener| {
        solver
            .listener
            .as_ref()
            .is_none_or(|name| listener.may_be_named(name))
            && listener
                .protocol
                .found()
                .is_none_or(|own| own == Protocol::Http || solver.listener.is_some())
    };
    let listeners = gateway.listeners();
    (!listeners.is_empty() && !listeners.iter().any(may_serve)).then(|| match &solver.listener {
        Some(name) => format!("{through} has no listener {name:?}"),
        None => format!("{through} has no HTTP listener"),
    })
}

fn solver_unreachable<'a>(linked: &Linked<'a>, report: &mut Report<'a>) {
    for solver in linked
        .node
        .issuer()
        .into_iter()
        .flat_map(|issuer| &issuer.solvers)
    {
        if let Some(fault) = solver_fault(linked.world, solver) {
            let message =
                format!("{fault}, so no challenge would be served and no certificate renewed");
            let help =
                "Name a Gateway that has an HTTP listener, under gatewayHTTPRoute.parentRefs";
            report.add(solver.place, message.help(help).about(&solver.through));
        }
    }
}

static SECRET_ELSEWHERE: Rule = Rule {
    id: "addon/certificate-in-other-namespace",
    severity: Severity::Warning,
    summary: "A Gateway is annotated with an issuer, and a listener names a Secret of another \
        namespace that no Certificate makes.",
    effect: "cert-manager issues only for Secrets in the Gateway's own namespace, whatever is \
        granted, so the listener gets no certificate.",
    fix: "Leave out the reference's namespace, or write a Certificate in that namespace.",
    upstream: CERT_MANAGER,
};

fn secret_elsewhere<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    let annotations = subject.root.at(&["metadata", "annotations"]);
    let issuers = ["cert-manager.io/issuer", "cert-manager.io/cluster-issuer"];
    let Some(home) = subject
        .stated_namespace()
        .filter(|_| issuers.iter().any(|key| annotations.get(key).exists()))
    else {
        return;
    };
    let graph = subject.linked.world.graph;
    let references = select(subject.spec, "listeners.*.tls.certificateRefs.*");
    let elsewhere = |at: &Cursor<'a>| at.get("namespace").str().filter(|it| *it != home);
    // Secrets are seldom all known. But then the annotation has no other purpose.
    let issues_nothing = references.iter().all(|at| elsewhere(at).is_some());
    let is_unmade = |secret: &Key| match graph.get(secret) {
        Lookup::Found(_) => false,
        other => {
            !graph.has_tagged(Kind::Certificate, Tag::RefersTo(secret))
                && (other.is_absent() || issues_nothing)
        }
    };
    for reference in &references {
        if let Some(namespace) = elsewhere(reference)
            && let Some(name) = reference.get("name").str()
            && is_unmade(&Key::new(Kind::Secret, namespace, name))
        {
            let message = "cert-manager issues only into the Gateway's own namespace, so it would not make this Secret";
            report.add(
                reference.get("namespace"),
                message.help("Leave out the namespace, or write a Certificate there"),
            );
        }
    }
}

/// The Certificates that make a listener's Secrets. `None` unless each Secret has one.
fn certificates_of<'a>(world: World<'a>, listener: &Listener) -> Option<Vec<&'a Node>> {
    let maker = |secret: &Option<Key>| {
        world
            .graph
            .tagged(Kind::Certificate, Tag::RefersTo(secret.as_ref()?))
            .next()
    };
    listener.certificates.iter().map(maker).collect()
}

fn names_in<'a>(certificates: &[&'a Node]) -> Vec<&'a HostPattern> {
    certificates
        .iter()
        .filter_map(|node| node.certificate())
        .flat_map(|it| &it.names)
        .collect()
}

/// In a certificate, a `*` stands for one label.
fn may_cover(name: &HostPattern, host: &HostPattern) -> bool {
    name.has_variable()
        || host.has_variable()
        || name == host
        || !name.takes(host.as_str(), Wildcard::OneLabel).is_no()
}

static HOSTNAME_NOT_COVERED: Rule = Rule {
    id: "addon/certificate-lacks-hostname",
    severity: Severity::Warning,
    summary: "The Certificate that makes a listener's Secret has no name that covers the listener's \
        hostname. A wildcard covers one label, and not its own domain.",
    effect: "Clients refuse the connection, as the certificate is for another name.",
    fix: "Add the hostname to the Certificate's `dnsNames`.",
    upstream: "RFC 9525",
};

fn hostname_not_covered<'a>(linked: &Linked<'a>, report: &mut Report<'a>) {
    for listener in linked
        .node
        .listeners()
        .iter()
        .filter(|it| it.speaks(Protocol::Https))
    {
        let certificates = certificates_of(linked.world, listener).unwrap_or_default();
        let names = names_in(&certificates);
        if let Some(host) = listener
            .hostname()
            .filter(|host| !host.is_empty() && !host.starts_with('*'))
            && let Some(first) = certificates.first().filter(|_| !names.is_empty())
            && !names
                .iter()
                .any(|name| may_cover(name, &listener.host_pattern))
        {
            let message = format!("{first} does not cover {host:?}, so clients would refuse it");
            report.add(
                listener.place.field("hostname"),
                message
                    .help("Add the hostname to its dnsNames")
                    .about(&first.key),
            );
        }
    }
}

static SHARED_CERTIFICATE: Rule = Rule {
    id: "addon/certificate-spans-listeners",
    severity: Severity::Warning,
    summary: "Two HTTPS listeners on one port of an Istio Gateway have different hostnames and the \
        same Secret.",
    effect: "A browser reuses its HTTP/2 connection to one for the other, and gets 404 from the \
        wrong listener. Envoy Gateway avoids this by falling back to HTTP/1.1.",
    fix: "Give each listener a certificate that covers only its own hostname, or use one \
        listener for both.",
    upstream: "Gateway API's GEP-3567; Istio, as its users report",
};

fn overlap(first: &Listener, second: &Listener) -> Option<Message> {
    let shares_secret = first
        .certificates
        .iter()
        .any(|it| it.is_some() && second.certificates.contains(it));
    let is_same_port = first.port.is_some() && first.port == second.port;
    (shares_secret && is_same_port && first.host_pattern != second.host_pattern).then(|| {
        let other = first.name();
        let message = format!("listener {other:?} has this certificate too, so a browser may reuse its connection there and get 404");
        message.help("Give each listener a certificate for its own hostname alone")
    })
}

fn shared_certificate<'a>(linked: &Linked<'a>, report: &mut Report<'a>) {
    let class = class_of(linked.world, linked.node)
        .found()
        .and_then(Node::class);
    if class.and_then(|it| it.controller_name.as_deref()) != Some("istio.io/gateway-controller") {
        return;
    }
    let listeners: Vec<_> = linked
        .node
        .listeners()
        .iter()
        .filter(|it| it.speaks(Protocol::Https))
        .collect();
    for (index, second) in listeners.iter().enumerate() {
        if let Some(message) = listeners
            .iter()
            .take(index)
            .find_map(|first| overlap(first, second))
        {
            return report.add(second.place.field("tls"), message);
        }
    }
}
