//! Whether a backend of a rule gets its share of the traffic.

use super::reference::{self, Use};
use super::{Fault, Objection};
use crate::engine::graph::controller::Controller;
use crate::engine::graph::links::attachment::placements;
use crate::engine::graph::links::referents::tls_policy_over;
use crate::engine::graph::links::targets::policies_naming;
use crate::engine::graph::nodes::backend::{AddressFault, Backend};
use crate::engine::graph::nodes::listener::TlsMode;
use crate::engine::graph::nodes::reference::Purpose;
use crate::engine::graph::nodes::route::BackendRef;
use crate::engine::graph::{Node, World};
use crate::engine::model::key::Key;
use crate::engine::model::kind::Kind;
use crate::engine::model::net::Transport;
use crate::engine::model::path::FieldPath;

pub(super) fn objections<'a>(
    world: World<'a>,
    controller: Controller,
    route: &'a Node,
    rule: usize,
    index: usize,
) -> Vec<Objection<'a>> {
    let rules = route.route_rules();
    let Some(backend) = rules.get(rule).and_then(|it| it.backends.get(index)) else {
        return Vec::new();
    };
    if let Some((fault, is_certain)) = own_fault(world, controller, route, backend) {
        let path = FieldPath::of(&["spec", "rules"])
            .index(rule)
            .field("backendRefs")
            .index(index);
        return vec![Objection::new(fault, route, path).doubted_unless(is_certain)];
    }
    let Some(node) = world.find(backend.key.as_ref()).found() else {
        return Vec::new();
    };
    // A Backend, and the policy for TLS to it, name authorities of their own.
    let tls_policy = tls_policy_over(world, node, backend.port);
    let users = tls_policy.into_iter().chain([node]);
    let found = users.flat_map(|user| reference::objections(world, controller, user));
    let is_certain = controller.behaviour().reads_envoy_kinds;
    found.map(|it| it.doubted_unless(is_certain)).collect()
}

fn own_fault<'a>(
    world: World<'a>,
    controller: Controller,
    route: &'a Node,
    backend: &'a BackendRef,
) -> Option<(Fault<'a>, bool)> {
    if backend.is_foreign {
        return Some((Fault::ForeignBackend, false));
    }
    let used = Use {
        port: backend.port,
        ..Use::of(route, backend.key.as_ref()?, Purpose::RouteBackend)
    };
    if let Some(fault) = used.fault(world, controller) {
        return Some(fault);
    }
    let service = world.graph.get(used.key).found()?;
    let protocol = refused_by_traefik(route.kind(), service, backend.port?)?;
    let reason = format!("{service} has the appProtocol {protocol:?}, which Traefik refuses");
    (controller == Controller::Traefik).then_some((Fault::Unusable(reason), true))
}

/// The values of `appProtocol` that Traefik takes for a kind of route.
pub fn traefiks_protocols(route: Kind) -> &'static [&'static str] {
    match route {
        Kind::GRPCRoute => &["https", "kubernetes.io/h2c"],
        _ => &[
            "http",
            "https",
            "kubernetes.io/h2c",
            "kubernetes.io/ws",
            "kubernetes.io/wss",
        ],
    }
}

/// The `appProtocol` of a Service's port, if Traefik does not know it.
pub fn refused_by_traefik(route: Kind, service: &Node, port: i64) -> Option<&str> {
    let port = service.service()?.port(port, Transport::Tcp)?;
    let protocol = port.app_protocol.as_deref()?;
    let mut known = traefiks_protocols(route).iter();
    let is_refused = !known.any(|it| it.eq_ignore_ascii_case(protocol));
    (is_refused && matches!(route, Kind::HTTPRoute | Kind::GRPCRoute)).then_some(protocol)
}

pub fn works_on_a_host(fault: AddressFault) -> bool {
    matches!(fault, AddressFault::OneLabel | AddressFault::Loopback)
}

pub fn may_be_accepted(world: World<'_>, fault: AddressFault) -> bool {
    works_on_a_host(fault) && world.profile(Controller::EnvoyGateway).may_run_on_a_host()
}

pub fn lacks_authority(world: World<'_>, key: &Key, backend: &Backend) -> bool {
    let kind = Kind::BackendTLSPolicy;
    let has_policy =
        |section: Option<&str>| policies_naming(world, kind, key, section).next().is_some();
    let every_port_has_policy = |ports: &[i64]| {
        !ports.is_empty() && ports.iter().all(|port| has_policy(Some(&port.to_string())))
    };
    backend.needs_authority
        && world.graph.knows_all(kind)
        && !has_policy(None)
        && !backend.ports.as_deref().is_none_or(every_port_has_policy)
}

/// Why a reference cannot use this Backend, whatever is beside it.
pub fn why_unusable<'a>(
    world: World<'a>,
    owner: &'a Node,
    purpose: Purpose,
    node: &Node,
) -> Option<String> {
    let backend = node.backend()?;
    if let Some((text, fault)) = &backend.bad_address
        && !may_be_accepted(world, *fault)
    {
        return Some(format!("has the endpoint {text:?}, which {fault}"));
    }
    let is_for_route = purpose == Purpose::RouteBackend;
    let reason = if lacks_authority(world, &node.key, backend) {
        "has tls but no authority to trust (add caCertificateRefs to it)"
    } else if is_for_route && backend.has_unix_socket {
        "has a Unix socket, which routes cannot use (give it ip or fqdn endpoints)"
    } else if backend.is_dynamic_resolver && !is_for_route {
        "is a DynamicResolver, which only routes can use (name a Backend with endpoints)"
    } else if backend.is_dynamic_resolver && is_terminated_tls_route(world, owner) {
        "is a DynamicResolver, which needs the TLS stream intact (use a Passthrough listener)"
    } else {
        return None;
    };
    Some(reason.to_owned())
}

fn is_terminated_tls_route<'a>(world: World<'a>, route: &'a Node) -> bool {
    let mut listeners = placements(world, route)
        .into_iter()
        .flat_map(|it| it.listeners);
    route.kind() == Kind::TLSRoute && listeners.any(|it| it.tls_mode == Some(TlsMode::Terminate))
}
