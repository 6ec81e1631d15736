//! The pods and ports of a controller that is its own proxy, as Traefik is.

use crate::engine::graph::controller::Controller;
use crate::engine::graph::nodes::network_policy::Entity;
use crate::engine::graph::{Node, World};
use crate::engine::model::behaviour::Proxies;
use crate::engine::model::lookup::Lookup;
use crate::engine::traffic::endpoint::{Endpoint, Pods};
use crate::engine::traffic::pods;

/// `None` unless there is exactly one installation, as nothing says which of several serves a class.
fn of(world: World<'_>, controller: Controller) -> Option<Pods<'_>> {
    let profile = world.profile(controller);
    let nodes = profile.sources().iter().map(|(node, _)| *node);
    let mut workloads = nodes.filter(|node| node.workload().is_some());
    let only = workloads.next().filter(|_| workloads.next().is_none())?;
    Some(Pods::of(only))
}

/// Who backends see, for a controller whose proxies are the same for all that it serves.
pub fn as_client(world: World<'_>, controller: Controller) -> Option<Endpoint<'_>> {
    match controller.behaviour().proxies {
        Proxies::IngressIdentity => Some(Endpoint::Entity(Entity::Ingress)),
        Proxies::Controller => of(world, controller).map(Endpoint::Pods),
        Proxies::Fleet | Proxies::Unknown => None,
    }
}

/// The port that clients dial for one in Traefik's container: by its Service, or else as its chart
/// has it by default.
pub fn public_port(world: World<'_>, controller: Controller, in_container: i64) -> i64 {
    let by_service =
        of(world, controller).and_then(|pods| service_port(world, &pods, in_container));
    by_service.unwrap_or(match in_container {
        8000 => 80,
        8443 => 443,
        other => other,
    })
}

fn service_port(world: World<'_>, pods: &Pods<'_>, in_container: i64) -> Option<i64> {
    let services = pods::services_of(world, pods).into_iter();
    let mut services: Vec<_> = services.filter_map(Node::service).collect();
    services.sort_by_key(|service| service.exposure.is_none());
    let mut ports = services.iter().flat_map(|service| &service.ports);
    let leads_there = |target| pods.resolve(target) == Lookup::Found(in_container);
    ports
        .find(|port| port.target.as_ref().is_some_and(leads_there))?
        .number
}
