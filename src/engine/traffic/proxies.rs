//! Who the backends of a Gateway see as their client.

use std::borrow::Cow;

use super::endpoint::{Endpoint, Pods};
use super::setup;
use crate::engine::graph::controller::{Certainty, Controller};
use crate::engine::graph::links::fleet::{
    class_of, container_port, merges_gateways, proxy_setting,
};
use crate::engine::graph::links::serving;
use crate::engine::graph::nodes::listener::Listener;
use crate::engine::graph::nodes::network_policy::Entity;
use crate::engine::graph::tag::Tag;
use crate::engine::graph::{Node, World};
use crate::engine::model::key::Key;
use crate::engine::model::kind::Kind;
use crate::engine::model::labels::Labels;
use crate::engine::model::lookup::Lookup;

pub const OWNER_NAME: &str = "gateway.envoyproxy.io/owning-gateway-name";
const OWNER_NAMESPACE: &str = "gateway.envoyproxy.io/owning-gateway-namespace";
const OWNER_CLASS: &str = "gateway.envoyproxy.io/owning-gatewayclass";
pub const GATEWAY_NAME: &str = "gateway.networking.k8s.io/gateway-name";

pub fn is_served_by(world: World<'_>, gateway: &Node, controller: Controller) -> bool {
    serving::of_gateway(world, gateway).by(controller) == Certainty::Sure
}

/// `None` for a controller whose proxies are not known.
pub fn of<'a>(world: World<'a>, gateway: &'a Node) -> Option<Endpoint<'a>> {
    if is_served_by(world, gateway, Controller::Cilium) {
        return Some(Endpoint::Entity(Entity::Ingress));
    }
    envoy_pods(world, gateway).map(Endpoint::Pods)
}

/// Envoy Gateway's proxies: those that run, or else those that it would make.
pub fn envoy_pods<'a>(world: World<'a>, gateway: &'a Node) -> Option<Pods<'a>> {
    if !is_served_by(world, gateway, Controller::EnvoyGateway)
        || proxy_setting(world, gateway, |proxy| proxy.runs_on_host) == Lookup::Found(true)
    {
        return None;
    }
    let owner = owner_labels(world, gateway);
    let is_its = |workload: &&Node| {
        owner
            .iter()
            .all(|(key, value)| workload.labels.get(key) == Lookup::Found(value))
    };
    let tag = Tag::LabelledAnywhere(*owner.first()?);
    let workloads = [Kind::Deployment, Kind::DaemonSet]
        .into_iter()
        .flat_map(|kind| world.graph.tagged(kind, tag));
    if let Some(running) = workloads.into_iter().find(is_its) {
        return Some(Pods::of(running));
    }

    let own_labels = proxy_setting(world, gateway, |proxy| proxy.fleet.as_ref());
    // A patch can put the pods on the host's network, or give them any label.
    if own_labels.found().is_some_and(|fleet| fleet.has_pod_patch) {
        return None;
    }
    let mut labels = generated_labels(world, gateway);
    if let Lookup::Found(fleet) = own_labels {
        labels = labels.with(fleet.pod_labels.iter());
    }
    Some(Pods {
        owner: Some(gateway),
        namespace: setup::proxy_namespace(world, &gateway.key.namespace),
        labels: Cow::Owned(labels),
        has_more_labels: matches!(own_labels, Lookup::Unknown),
        description: "",
    })
}

fn owner_labels<'a>(world: World<'a>, gateway: &'a Node) -> Vec<(&'static str, &'a str)> {
    match class_of(world, gateway).found() {
        Some(class) if merges_gateways(world, class) == Some(true) => {
            vec![(OWNER_CLASS, &class.key.name)]
        }
        _ => vec![
            (OWNER_NAME, &gateway.key.name),
            (OWNER_NAMESPACE, &gateway.key.namespace),
        ],
    }
}

const FIXED_LABELS: [(&str, Option<&str>); 4] = [
    ("app.kubernetes.io/name", Some("envoy")),
    ("app.kubernetes.io/component", Some("proxy")),
    ("app.kubernetes.io/managed-by", Some("envoy-gateway")),
    // Only some releases and modes set it.
    (GATEWAY_NAME, None),
];

/// Whether Envoy Gateway itself may put this label on some Gateway's proxies.
pub fn is_generated_label((key, value): (&str, &str)) -> bool {
    FIXED_LABELS.contains(&(key, Some(value)))
        || [GATEWAY_NAME, OWNER_CLASS, OWNER_NAME, OWNER_NAMESPACE].contains(&key)
}

/// What Envoy Gateway puts on the pods and on the Service of a Gateway.
pub fn generated_labels(world: World<'_>, gateway: &Node) -> Labels {
    let owner = owner_labels(world, gateway)
        .into_iter()
        .map(|(key, value)| (key, Some(value)));
    let given = gateway
        .gateway()
        .map(|gateway| gateway.infrastructure_labels.clone());
    given
        .unwrap_or_default()
        .with(FIXED_LABELS.into_iter().chain(owner))
}

/// The Gateways that a workload's pods are the proxies of.
pub fn gateways_of<'a>(world: World<'a>, pods: &Pods<'a>) -> Vec<&'a Node> {
    if let Some(gateway) = pods.owner.filter(|owner| owner.kind() == Kind::Gateway) {
        return vec![gateway];
    }
    let label = |key| pods.labels.get(key).found();
    if let Some(class) = label(OWNER_CLASS) {
        let class = Key::new(Kind::GatewayClass, "", class);
        return world
            .graph
            .tagged(Kind::Gateway, Tag::RefersTo(&class))
            .collect();
    }
    let key = label(OWNER_NAMESPACE)
        .zip(label(OWNER_NAME))
        .map(|(namespace, name)| Key::new(Kind::Gateway, namespace, name));
    world.find(key.as_ref()).found().into_iter().collect()
}

/// The port that Envoy Gateway's proxies have for a listener. `None` when that is not known.
pub fn pod_port(world: World<'_>, gateway: &Node, listener: &Listener) -> Option<i64> {
    proxy_setting(world, gateway, |proxy| proxy.keeps_listener_ports).or_default_to(false)?;
    Some(container_port(world, gateway, listener.port?))
}
