//! Which controllers serve an object.

use super::fleet::{class_of, gateway_of};
use crate::engine::graph::controller::{Controller, Serving};
use crate::engine::graph::node::Content;
use crate::engine::graph::nodes::gateway::ParentRef;
use crate::engine::graph::tag::Tag;
use crate::engine::graph::{Node, World};
use crate::engine::model::kind::{CILIUM_GROUP, ENVOY_GROUP, Kind};

pub fn of(world: World<'_>, node: &Node) -> Serving {
    if node.kind().group() == ENVOY_GROUP {
        return Serving::only(Controller::EnvoyGateway);
    }
    if node.kind().group() == CILIUM_GROUP {
        return Serving::only(Controller::Cilium);
    }
    // A patch may leave out the field that names its parent, and then the stored object has it.
    let stored = || {
        by_own_fields(
            world,
            world.graph.get(&node.key).found()?,
            node.states_namespace,
        )
    };
    by_own_fields(world, node, node.states_namespace)
        .or_else(stored)
        .unwrap_or(Serving::UNKNOWN)
}

/// `None` when the field that decides is not known.
fn by_own_fields(world: World<'_>, node: &Node, states_namespace: bool) -> Option<Serving> {
    let under = |parent| of_parent(world, parent, states_namespace);
    match &node.content {
        Content::GatewayClass(class) => Some(by_name(class.controller_name.as_ref()?)),
        Content::Gateway(gateway) => gateway.class.as_ref().map(|_| of_gateway(world, node)),
        Content::ListenerSet(set) => set.parent.key.as_ref().map(|_| under(&set.parent)),
        Content::Route(route) => route
            .parents()
            .iter()
            .map(under)
            .reduce(Serving::together_with)
            .or(route.states_parents().then_some(Serving::UNKNOWN)),
        _ => Some(of_every_class(world)),
    }
}

fn by_name(controller_name: &str) -> Serving {
    Serving::only(Controller::named(controller_name))
}

fn of_parent(world: World<'_>, parent: &ParentRef, child_states_namespace: bool) -> Serving {
    let owner = world.find(parent.key.as_ref());
    let Some(gateway) = owner.then(|owner| gateway_of(world, owner)).found() else {
        return Serving::UNKNOWN;
    };
    // With no namespace, the parent that was found may not be the one that the object gets.
    of_gateway(world, gateway).doubted_unless(child_states_namespace || parent.states_namespace)
}

pub fn of_gateway(world: World<'_>, gateway: &Node) -> Serving {
    let controller_name = match class_of(world, gateway).found() {
        Some(class) => class
            .class()
            .and_then(|class| class.controller_name.as_deref()),
        None => configured_controller(world, gateway),
    };
    controller_name.map_or(Serving::UNKNOWN, by_name)
}

pub fn configured_controller<'a>(world: World<'a>, gateway: &Node) -> Option<&'a str> {
    let class = gateway.gateway()?.class.as_ref()?;
    world.classes.get(class.name.as_str()).map(String::as_str)
}

/// For objects that name no class, such as a policy on a Service: known only when all classes have
/// the same controller.
pub fn of_every_class(world: World<'_>) -> Serving {
    let has_class = |controller: &Controller| {
        let mut configured = world.classes.values().map(|name| Controller::named(name));
        world
            .graph
            .has_tagged(Kind::GatewayClass, Tag::ServedBy(*controller))
            || configured.any(|other| other == *controller)
    };
    let mut present = Controller::ALL.into_iter().filter(has_class);
    match (present.next(), present.next()) {
        (Some(only), None) => {
            Serving::only(only).doubted_unless(world.graph.knows_all(Kind::GatewayClass))
        }
        _ => Serving::UNKNOWN,
    }
}
