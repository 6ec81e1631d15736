//! What stands behind a listener: its Gateway, that Gateway's class, and the EnvoyProxy in force.

use crate::engine::graph::controller::Controller;
use crate::engine::graph::nodes::proxy::Proxy;
use crate::engine::graph::{Node, World};
use crate::engine::model::kind::Kind;
use crate::engine::model::lookup::Lookup;

/// A Gateway itself, or the parent of a ListenerSet.
pub fn gateway_of<'a>(world: World<'a>, owner: &'a Node) -> Lookup<&'a Node> {
    if owner.kind() == Kind::Gateway {
        return Lookup::Found(owner);
    }
    let parent = owner.listener_set().and_then(|set| set.parent.key.as_ref());
    world.find(parent.filter(|key| key.kind == Kind::Gateway))
}

pub fn class_of<'a>(world: World<'a>, gateway: &Node) -> Lookup<&'a Node> {
    world.find(gateway.gateway().and_then(|gateway| gateway.class.as_ref()))
}

/// The EnvoyProxy that a class or a Gateway names. Absent when it has no parameters.
fn proxy_of<'a>(world: World<'a>, owner: &Node) -> Lookup<&'a Proxy> {
    owner
        .parameters()
        .and_then(|parameters| world.find(parameters.proxy.as_ref()).found()?.proxy())
}

/// A setting of the EnvoyProxy in force for a Gateway: its own, its class's, or the one in the
/// controller's configuration. Each replaces the next, or is laid over it. Absent when Envoy
/// Gateway's default applies.
pub fn proxy_setting<'a, T>(
    world: World<'a>,
    gateway: &Node,
    setting: impl Fn(&'a Proxy) -> Lookup<T>,
) -> Lookup<T> {
    let of_class = || match class_of(world, gateway).found() {
        Some(class) => proxy_of(world, class),
        None => Lookup::Unknown,
    };
    let mut merges = None;
    for layer in [proxy_of(world, gateway), of_class()] {
        let proxy = match layer {
            Lookup::Found(proxy) => proxy,
            Lookup::Absent => continue,
            Lookup::Unknown => return Lookup::Unknown,
        };
        merges = proxy.merges.or(merges);
        let value = setting(proxy);
        if !value.is_absent() || merges != Some(true) {
            return value;
        }
    }
    default_proxy(world).then(setting)
}

/// A configuration that is not seen is taken to have none.
fn default_proxy(world: World<'_>) -> Lookup<&Proxy> {
    let profile = world.profile(Controller::EnvoyGateway);
    let installations = profile.sources().iter().map(|(_, it)| *it);
    let mut given = installations.filter_map(|it| it.default_proxy.as_deref());
    match given.next() {
        Some(first) if given.all(|other| other == first) => Lookup::Found(first),
        Some(_) => Lookup::Unknown,
        None => Lookup::Absent,
    }
}

/// Whether all Gateways of a class share one fleet. `None` when that is not known.
pub fn merges_gateways(world: World<'_>, class: &Node) -> Option<bool> {
    let in_force = match proxy_of(world, class) {
        Lookup::Absent => default_proxy(world),
        own => own,
    };
    in_force
        .then(|proxy| proxy.merges_gateways)
        .or_default_to(false)
}

pub fn is_merged(world: World<'_>, gateway: &Node) -> bool {
    let class = class_of(world, gateway).found();
    class.and_then(|class| merges_gateways(world, class)) == Some(true)
}

/// The port that Envoy Gateway's proxy listens on for a listener's port, unless an EnvoyProxy that
/// is not known says otherwise. Envoy runs unprivileged, so a low port is moved up.
pub fn container_port(world: World<'_>, gateway: &Node, listener_port: i64) -> i64 {
    const FIRST_UNPRIVILEGED_PORT: i64 = 1024;
    const SHIFT: i64 = 10_000;
    let is_on = |setting: fn(&Proxy) -> Lookup<bool>| {
        proxy_setting(world, gateway, setting) == Lookup::Found(true)
    };
    let is_kept = listener_port >= FIRST_UNPRIVILEGED_PORT
        || is_on(|proxy| proxy.runs_on_host)
        || is_on(|proxy| proxy.keeps_listener_ports);
    if is_kept {
        listener_port
    } else {
        listener_port + SHIFT
    }
}
