//! Connections that no route shows and that network policy cuts: those of the API server to a
//! webhook, and those of Envoy Gateway's proxies to their helpers.

use super::POLICY_ENGINE;
use super::blocked_paths::message;
use crate::engine::graph::CANDIDATES;
use crate::engine::graph::nodes::network_policy::Entity;
use crate::engine::graph::nodes::reference::Purpose;
use crate::engine::graph::nodes::service::ServicePort;
use crate::engine::graph::tag::Tag;
use crate::engine::model::kind::WEBHOOKS;
use crate::engine::model::labels::Labels;
use crate::engine::model::net::Transport;
use crate::engine::rules::prelude::*;
use crate::engine::rules::report::Message;
use crate::engine::traffic::endpoint::{Endpoint, Pods};
use crate::engine::traffic::setup::CONTROL_PLANE;
use crate::engine::traffic::{proxies, reach};

const XDS_PORT: i64 = 18000;

pub static CHECKS: &[Check] = &[
    Check::across(&WEBHOOK_BLOCKED, &[Kind::Service], webhook_blocked),
    Check::across(
        &PROXY_CALL_BLOCKED,
        &[
            Kind::Gateway,
            Kind::SecurityPolicy,
            Kind::EnvoyExtensionPolicy,
        ],
        proxy_call_blocked,
    ),
];

static WEBHOOK_BLOCKED: Rule = Rule {
    id: "traffic/webhook-blocked",
    severity: Severity::Warning,
    summary: "Network policy keeps the API server from a Service that a webhook configuration or \
        an APIService names.",
    effect: "Writes that the webhook guards time out, or pass unchecked.",
    fix: "Allow ingress on the pod's port from the entities `kube-apiserver` and `remote-node`, \
        or from anyone.",
    upstream: POLICY_ENGINE,
};

/// The webhook configuration or APIService that names this port of a Service.
fn caller_of<'a>(world: World<'a>, service: &'a Node, port: &ServicePort) -> Option<&'a Node> {
    let names_it = |caller: &&Node| {
        let mut called = caller.webhooks().into_iter().flat_map(|it| &it.services);
        called.any(|(key, number)| *key == service.key && Some(*number) == port.number)
    };
    let mut callers = WEBHOOKS
        .iter()
        .flat_map(|kind| world.graph.tagged(*kind, Tag::RefersTo(&service.key)));
    callers.find(names_it)
}

fn webhook_blocked<'a>(linked: &Linked<'a>, report: &mut Report<'a>) {
    let Linked { world, node, .. } = *linked;
    let Some(service) = node.service().filter(|_| reach::has_policies(world)) else {
        return;
    };
    // The call may come from a node's address, or through a tunnel's agent in kube-system.
    let detours = [
        Endpoint::Entity(Entity::RemoteNode),
        Endpoint::Pods(Pods::imagined(
            Some("kube-system"),
            Labels::default().with([("k8s-app", Some("konnectivity-agent"))]),
        )),
    ];
    for port in service.ports.iter().take(CANDIDATES) {
        if let Some(caller) = caller_of(world, node, port)
            && let Some(blocked) =
                reach::blocked(world, &Endpoint::Entity(Entity::ApiServer), node, port)
            && detours
                .iter()
                .all(|from| reach::blocked(world, from, node, port).is_some())
        {
            let outcome = "the API server's calls to this port would time out";
            report.add(
                port.place,
                message(world, outcome, &blocked, port.number).about(&caller.key),
            );
        }
    }
}

static PROXY_CALL_BLOCKED: Rule = Rule {
    id: "traffic/proxy-call-blocked",
    severity: Severity::Warning,
    summary: "Network policy keeps Envoy Gateway's proxies from their control plane, or from a \
        Service that a policy has them call, such as an authorization server.",
    effect: "New proxies get no configuration, or every request that needs the call is refused.",
    fix: "Allow the proxies' egress and the server's ingress, on the server pod's port. The \
        control plane's is 18000.",
    upstream: POLICY_ENGINE,
};

fn blocked_call<'a>(
    world: World<'a>,
    gateway: &'a Node,
    service: &'a Node,
    number: i64,
) -> Option<Message> {
    let from = Endpoint::Pods(proxies::envoy_pods(world, gateway)?);
    let port = service.service()?.port(number, Transport::Tcp)?;
    let blocked = reach::blocked(world, &from, service, port)?;
    let outcome = "its proxies' calls would fail";
    Some(message(world, outcome, &blocked, Some(number)).about(&service.key))
}

fn blocked_control_plane<'a>(world: World<'a>, gateway: &'a Node) -> Option<Message> {
    let beside_proxies = proxies::envoy_pods(world, gateway)?.namespace;
    let in_namespace = |namespace| {
        world
            .graph
            .get(&Key::new(Kind::Service, namespace, CONTROL_PLANE))
            .found()
    };
    let service = beside_proxies
        .into_iter()
        .chain(["envoy-gateway-system"])
        .find_map(in_namespace)?;
    blocked_call(world, gateway, service, XDS_PORT)
}

fn proxy_call_blocked<'a>(linked: &Linked<'a>, report: &mut Report<'a>) {
    let Linked { world, node, .. } = *linked;
    if !reach::has_policies(world) {
        return;
    }
    if node.kind() == Kind::Gateway {
        if let Some(message) = blocked_control_plane(world, node) {
            report.add(node.spec, message);
        }
        return;
    }
    for referent in linked.referents().iter().take(CANDIDATES) {
        let reference = referent.reference;
        if reference.purpose == Purpose::SideService
            && let Some(service) = referent.node.found()
            && let Some(number) = reference.port
            && let Some(message) = linked
                .target_placements()
                .take(CANDIDATES)
                .find_map(|placement| blocked_call(world, placement.gateway?, service, number))
        {
            report.add(reference.place, message);
        }
    }
}
