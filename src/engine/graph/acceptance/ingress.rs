//! Which controller takes an Ingress, and whether its backends can be used.

use super::Fault;
use crate::engine::graph::controller::Controller;
use crate::engine::graph::nodes::ingress::{Ingress, IngressBackend};
use crate::engine::graph::nodes::service::PodPort;
use crate::engine::graph::{Node, World};
use crate::engine::model::key::Key;
use crate::engine::model::kind::Kind;
use crate::engine::model::lookup::Lookup;
use crate::engine::model::net::Transport;

/// The class that an Ingress names, or that takes it for naming none. `None` when that is not known.
pub fn class_of<'a>(world: World<'a>, ingress: &'a Ingress) -> Option<&'a Key> {
    if !ingress.class.is_absent() {
        return ingress.class.as_ref().found();
    }
    let classes = || world.graph.all(Kind::IngressClass);
    let default = classes().find(|it| it.ingress_class().is_some_and(|it| it.is_default));
    // Traefik also serves those that have no class.
    let traefiks = || classes().find(|it| controller_of(it) == Some(Controller::Traefik));
    default.or_else(traefiks).map(|class| &class.key)
}

pub fn controller_of(class: &Node) -> Option<Controller> {
    let name = class.ingress_class()?.controller_name.as_ref()?;
    Some(Controller::of_ingress_class(name))
}

pub fn missing_class<'a>(world: World<'_>, ingress: &'a Ingress) -> Option<&'a Key> {
    let class = ingress.class.as_ref().found()?;
    (!ingress.is_class_annotated && world.graph.get(class).is_absent()).then_some(class)
}

/// The number of a backend's port. Absent when the Service surely has no such port.
pub fn port_of(world: World<'_>, backend: &IngressBackend) -> Lookup<i64> {
    let service = world
        .find(backend.service.as_ref())
        .found()
        .and_then(Node::service);
    // An ExternalName Service need not list its ports.
    match (&backend.port, service.filter(|it| !it.is_external_name)) {
        (Some(PodPort::Number(number)), Some(service))
            if !service.may_have_port(*number, Transport::Tcp) =>
        {
            Lookup::Absent
        }
        (Some(PodPort::Number(number)), _) => Lookup::Found(*number),
        (Some(PodPort::Name(name)), Some(service)) => {
            let mut ports = service.ports.iter();
            match ports
                .clone()
                .find(|it| it.name.as_ref() == Lookup::Found(name))
            {
                Some(port) => port.number.map_or(Lookup::Unknown, Lookup::Found),
                None if ports.any(|it| it.name == Lookup::Unknown) => Lookup::Unknown,
                None => Lookup::Absent,
            }
        }
        _ => Lookup::Unknown,
    }
}

pub fn backend_fault<'a>(world: World<'a>, backend: &'a IngressBackend) -> Option<Fault<'a>> {
    let key = backend.service.as_ref()?;
    let port = backend.port.as_ref()?;
    // This port stands for an action that an annotation of AWS's controller spells out.
    if *port == PodPort::Name("use-annotation".into()) {
        return None;
    }
    match (world.graph.get(key), port) {
        (Lookup::Absent, _) => Some(Fault::Missing(key)),
        _ if !port_of(world, backend).is_absent() => None,
        (service, PodPort::Number(number)) => Some(Fault::PortMissing(service.found()?, *number)),
        (service, PodPort::Name(name)) => Some(Fault::PortNameMissing(service.found()?, name)),
    }
}
