//! The ports of LoadBalancer and NodePort Services.

use super::port_address;
use crate::engine::graph::nodes::network_policy::Entity;
use crate::engine::graph::nodes::service::{Service, ServicePort};
use crate::engine::graph::{Node, World};
use crate::engine::model::kind::Kind;
use crate::engine::model::lookup::Lookup;
use crate::engine::model::path::FieldPath;
use crate::engine::traffic::endpoint::{Endpoint, Port};
use crate::engine::traffic::routing::access::Guard;
use crate::engine::traffic::routing::table::Written;
use crate::engine::traffic::trace::outcome::{Outcome, Portion, Target};
use crate::engine::traffic::trace::{Trace, deliver, no_address};

pub struct ServiceWay<'a> {
    pub node: &'a Node,
    pub url: String,
    /// The type of the Service, with the node port where it has one.
    pub condition: String,
    pub outcome: Outcome,
}

pub fn all(world: World<'_>) -> Vec<ServiceWay<'_>> {
    let mut ways = Vec::new();
    for node in world
        .graph
        .all(Kind::Service)
        .filter(|it| !is_of_a_gateway(it))
    {
        let Some(service) = node
            .service()
            .filter(|it| it.is_node_port || it.exposure.is_some())
        else {
            continue;
        };
        ways.extend(
            service
                .ports
                .iter()
                .filter_map(|port| way(world, node, service, port)),
        );
    }
    ways
}

/// Its Gateway's listeners say the same.
fn is_of_a_gateway(service: &Node) -> bool {
    let owners = [
        "gateway.envoyproxy.io/owning-gateway-name",
        "gateway.envoyproxy.io/owning-gatewayclass",
        "io.cilium.gateway/owning-gateway",
    ];
    owners
        .iter()
        .any(|label| !service.labels.get(label).is_absent())
}

fn way<'a>(
    world: World<'a>,
    node: &'a Node,
    service: &Service,
    own: &ServicePort,
) -> Option<ServiceWay<'a>> {
    let port = Port {
        number: own.number?,
        transport: own.transport?,
    };
    let mut trace = Trace::default();
    trace.steps.extend(no_address(world, node));
    trace.steps.extend(from_outside(world, node, port).steps);
    let clients = service
        .exposure
        .as_ref()
        .map_or(Lookup::Absent, |it| it.clients.as_ref());
    let guard = Guard::of_ranges(clients, Written::in_spec(node, "loadBalancerSourceRanges"));
    let mut outcome = Outcome::of_trace(&node.key, &trace, guard.as_slice());
    let portion = Portion {
        backend: Some(node.key.clone()),
        port: own.number,
        has_other_ports: false,
        part: 10_000,
    };
    outcome.target = Target::Backends {
        portions: vec![portion],
        path: None,
        host: None,
    };
    outcome.sources.rule = Some((node.key.clone(), FieldPath::of(&["spec", "type"])));
    let condition = match (service.is_node_port, own.node_port) {
        (true, Some(number)) => format!("NodePort {number}"),
        (true, None) => "NodePort".to_owned(),
        (false, _) => "LoadBalancer".to_owned(),
    };
    let scheme = port.transport.to_string().to_ascii_lowercase();
    Some(ServiceWay {
        node,
        url: port_address(&scheme, &node.key, port.number),
        condition,
        outcome,
    })
}

/// The pods may see a client's own address or a node's, so it is shut only if it is to everyone.
fn from_outside<'a>(world: World<'a>, service: &'a Node, port: Port) -> Trace {
    let as_itself = deliver(world, Some(&Endpoint::Entity(Entity::World)), service, port);
    match as_itself.arrives().is_no() {
        true => deliver(world, None, service, port),
        false => as_itself,
    }
}
