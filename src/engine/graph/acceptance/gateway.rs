//! Whether a class and a Gateway are taken.

use super::{Fault, Objection};
use crate::engine::graph::controller::Controller;
use crate::engine::graph::links::fleet::{class_of, is_merged};
use crate::engine::graph::links::serving::configured_controller;
use crate::engine::graph::{Node, World};
use crate::engine::model::key::Key;
use crate::engine::model::path::FieldPath;

pub(super) fn objections<'a>(
    world: World<'a>,
    controller: Controller,
    gateway: &'a Node,
) -> Vec<Objection<'a>> {
    let weigh = |it: Objection<'a>| {
        let is_certain = it.fault.is_certain(world);
        it.doubted_unless(is_certain)
    };
    faults(world, controller, gateway)
        .into_iter()
        .map(weigh)
        .collect()
}

fn faults<'a>(world: World<'a>, controller: Controller, gateway: &'a Node) -> Vec<Objection<'a>> {
    let mut found = Vec::new();
    if let Some(class) = missing_class(world, gateway) {
        let path = FieldPath::of(&["spec", "gatewayClassName"]);
        found.push(Objection::new(Fault::Missing(class), gateway, path));
    }
    if !controller.behaviour().reads_envoy_kinds {
        return found;
    }
    if let Some(class) = class_of(world, gateway).found()
        && let Some(proxy) = missing_parameters(world, class)
    {
        let path = FieldPath::of(&["spec", "parametersRef"]);
        found.push(Objection::new(Fault::Missing(proxy), class, path));
    }
    let fault = match missing_parameters(world, gateway) {
        Some(proxy) => Fault::Missing(proxy),
        None if has_parameters_while_merged(world, gateway) => Fault::ParametersWhileMerged,
        None => return found,
    };
    let path = FieldPath::of(&["spec", "infrastructure", "parametersRef"]);
    found.push(Objection::new(fault, gateway, path));
    found
}

pub fn missing_class<'a>(world: World<'_>, gateway: &'a Node) -> Option<&'a Key> {
    let class = gateway.gateway()?.class.as_ref()?;
    let is_configured = configured_controller(world, gateway).is_some();
    (world.graph.get(class).is_absent() && !is_configured).then_some(class)
}

/// The EnvoyProxy that a class or a Gateway names in vain.
pub fn missing_parameters<'a>(world: World<'_>, owner: &'a Node) -> Option<&'a Key> {
    let proxy = owner.parameters().found()?.proxy.as_ref()?;
    world.graph.get(proxy).is_absent().then_some(proxy)
}

pub fn has_parameters_while_merged(world: World<'_>, gateway: &Node) -> bool {
    gateway.parameters().found().is_some() && is_merged(world, gateway)
}
