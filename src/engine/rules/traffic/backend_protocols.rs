//! Backends whose Service says that they speak another protocol than the proxy would.

use crate::engine::graph::CANDIDATES;
use crate::engine::graph::links::targets::{policies_on, policy_over};
use crate::engine::graph::nodes::policy_settings::PolicySettings;
use crate::engine::graph::nodes::service::{PodPort, Service, ServicePort};
use crate::engine::graph::tag::Tag;
use crate::engine::model::net::Transport;
use crate::engine::rules::prelude::*;
use crate::engine::rules::report::Message;

pub static CHECKS: &[Check] = &[
    Check::across(&BACKEND_PROTOCOL, HTTP_ROUTES, backend_protocol),
    Check::on(&BACKEND_PROTOCOL, &[Kind::Service], of_new_service),
];

static BACKEND_PROTOCOL: Rule = Rule {
    id: "traffic/backend-protocol",
    severity: Severity::Warning,
    summary: "A route's backend port is marked as HTTPS and has no BackendTLSPolicy, or is marked \
        as gRPC or HTTP/2 in a way that the controller does not read, or is for another protocol \
        altogether.",
    effect: "The proxy sends plain HTTP/1.1, and requests get 400, 502 or 503.",
    fix: "Add a BackendTLSPolicy, or use the Service's plain port. For HTTP/2 without TLS, write \
        `appProtocol: kubernetes.io/h2c` on the Service's port.",
    upstream: "Envoy Gateway 1.9, as read in its source; Cilium, as its users report",
};

fn name_of(port: &ServicePort) -> &str {
    port.name.as_ref().found().map_or("", |name| name.as_str())
}

/// A Service may lead 80 and 443 to one port of its pods, which then takes plain HTTP.
fn has_own_target(service: &Service, port: &ServicePort) -> bool {
    service
        .ports
        .iter()
        .filter(|other| other.target == port.target)
        .count()
        == 1
}

fn expects_tls(port: &ServicePort) -> bool {
    if let Some(protocol) = &port.app_protocol {
        return protocol.eq_ignore_ascii_case("https");
    }
    let is_named_so = name_of(port) == "https";
    match &port.target {
        Some(PodPort::Number(443 | 8443)) => {
            is_named_so || name_of(port).is_empty() && port.number == Some(443)
        }
        Some(PodPort::Number(80 | 8080)) | None => false,
        Some(PodPort::Number(_)) => is_named_so,
        Some(PodPort::Name(name)) => name == "https",
    }
}

fn expects_http2(port: &ServicePort) -> bool {
    match port.app_protocol.as_deref() {
        Some(protocol) => matches!(protocol, "h2c" | "http2"),
        None => matches!(name_of(port), "grpc" | "h2c" | "otlp-grpc" | "grpc-otlp"),
    }
}

/// By its IANA number, or as it is open for UDP too while the Service has a port that is named for HTTP.
fn is_for_another_protocol(service: &Service, port: &ServicePort) -> bool {
    // SSH, SMTP, DNS, LDAP, MQTT, MySQL, PostgreSQL, AMQP, Redis and MongoDB.
    const ASSIGNED: [i64; 10] = [22, 25, 53, 389, 1883, 3306, 5432, 5672, 6379, 27017];
    let is_for_the_web =
        |port: &ServicePort| ["http", "web"].iter().any(|it| name_of(port).contains(it));
    let is_assigned =
        matches!(port.target, Some(PodPort::Number(number)) if ASSIGNED.contains(&number));
    let has_udp_twin = port
        .number
        .is_some_and(|it| it != 443 && service.port(it, Transport::Udp).is_some());
    let has_web_port = service.ports.iter().any(is_for_the_web);
    let is_unmarked = !is_for_the_web(port) && port.app_protocol.is_none();
    is_unmarked
        && (is_assigned || has_web_port && (has_udp_twin || name_of(port).contains("torrent")))
}

/// With `useClientProtocol`, a client's HTTP/2 is passed on.
fn may_keep_client_protocol(linked: &Linked<'_>) -> bool {
    const KIND: Kind = Kind::BackendTrafficPolicy;
    let Linked { world, node, .. } = *linked;
    // Cilium passes it on too, unless it is told to go by `appProtocol`.
    if linked.served_by(Controller::Cilium).is_related() {
        let profile = world.profile(Controller::Cilium);
        return !profile
            .is_on("enable-gateway-api-app-protocol", false)
            .is_yes();
    }
    let mut policies = policies_on(world, KIND, node, None);
    policies.extend(world.candidates(KIND, Tag::RefersTo(&node.key)));
    for placement in linked.placements() {
        let listeners = placement.listeners.iter();
        policies
            .extend(listeners.filter_map(|listener| policy_over(world, KIND, placement, listener)));
    }
    policies
        .iter()
        .any(|policy| policy.policy_settings() == Some(&PolicySettings::ClientProtocol))
}

/// What a port speaks, where a route would speak something else to it.
#[derive(Clone, Copy)]
enum Mismatch {
    NotHttp,
    Tls,
    Http2,
}

impl Mismatch {
    fn message(self, port: &str) -> Message {
        let (fault, advice) = match self {
            Self::NotHttp => (
                "is for another protocol than HTTP",
                "Use the Service's HTTP port, or a TCPRoute.",
            ),
            Self::Tls => (
                "is marked as HTTPS and has no BackendTLSPolicy, so it would be sent plain HTTP",
                "Add such a policy, or use a plain port.",
            ),
            Self::Http2 => (
                "is marked as gRPC or HTTP/2, but would be sent HTTP/1.1",
                "Write appProtocol: kubernetes.io/h2c on it, or use a GRPCRoute.",
            ),
        };
        format!("{port} {fault}").help(advice)
    }
}

fn fault(linked: &Linked<'_>, backend: &Node, number: i64) -> Option<Mismatch> {
    let graph = linked.world.graph;
    let service = backend.service()?;
    let port = service.port(number, Transport::Tcp)?;
    if is_for_another_protocol(service, port) {
        return Some(Mismatch::NotHttp);
    }
    let is_tls = expects_tls(port);
    if !is_tls && !expects_http2(port)
        || !has_own_target(service, port)
        || !graph.knows_all_in(Kind::BackendTLSPolicy, &backend.key.namespace)
        || graph.has_tagged(Kind::BackendTLSPolicy, Tag::RefersTo(&backend.key))
        || linked.served_by_any(&[Controller::EnvoyGateway, Controller::Cilium]) != Certainty::Sure
    {
        return None;
    }
    if is_tls {
        return Some(Mismatch::Tls);
    }
    (linked.node.kind() == Kind::HTTPRoute && !may_keep_client_protocol(linked))
        .then_some(Mismatch::Http2)
}

fn backend_protocol<'a>(linked: &Linked<'a>, report: &mut Report<'a>) {
    let backends = linked
        .node
        .route_rules()
        .iter()
        .flat_map(|rule| &rule.backends);
    for backend in backends
        .filter(|backend| backend.weight > 0)
        .take(CANDIDATES)
    {
        if let Some(number) = backend.port
            && let Some(service) = linked.world.find(backend.key.as_ref()).found()
            && let Some(fault) = fault(linked, service, number)
        {
            let message = fault.message(&format!("port {number} of {service}"));
            report.add(backend.place.field("port"), message.about(&service.key));
        }
    }
}

/// A route that was waiting for this Service is no worse off for it, so no impact is reported.
fn of_new_service<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    let Linked { world, node, .. } = subject.linked;
    let was_waiting = |route: &&Node| {
        world.graph.formerly(|graph| {
            graph.get(&route.key).found().is_some() && graph.get(&node.key).found().is_none()
        })
    };
    let routes = world.candidates(Kind::HTTPRoute, Tag::RefersTo(&node.key));
    for route in routes.filter(was_waiting) {
        let linked = Linked::new(world, route);
        let backends = route.route_rules().iter().flat_map(|rule| &rule.backends);
        let own = backends
            .filter(|backend| backend.weight > 0 && backend.key.as_ref() == Some(&node.key));
        for number in own.filter_map(|backend| backend.port).take(CANDIDATES) {
            if let Some(fault) = fault(&linked, node, number) {
                let message = fault.message(&format!("port {number}, a backend of {route},"));
                return report.add(subject.spec.get("ports"), message.about(&route.key));
            }
        }
    }
}
