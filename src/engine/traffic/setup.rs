//! How the cluster's network is set up, as far as that changes what policy and pools mean.

use crate::engine::graph::World;
use crate::engine::graph::tag::Tag;
use crate::engine::model::kind::Kind;

/// Who enforces network policy.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Enforcer {
    Cilium,
    /// Another network plugin, which is held to the Kubernetes specification.
    Other,
}

pub fn enforcer(_world: World<'_>) -> Enforcer {
    Enforcer::Cilium
}

/// The namespace that Envoy Gateway runs the proxies of a Gateway in.
pub fn proxy_namespace<'a>(world: World<'a>, _gateway_namespace: &'a str) -> Option<&'a str> {
    let label = ("control-plane", "envoy-gateway");
    let mut controllers = world
        .graph
        .tagged(Kind::Deployment, Tag::LabelledAnywhere(label));
    let only = controllers
        .next()
        .filter(|_| controllers.next().is_none())?;
    Some(&only.key.namespace)
}

/// Whether a CIDR in a policy may match a node.
pub fn cidrs_match_nodes(world: World<'_>) -> bool {
    enforcer(world) == Enforcer::Other
}

/// Whether LB-IPAM takes the Services that name no class.
pub fn is_default_balancer(_world: World<'_>) -> bool {
    true
}

pub fn gateways_use_host_network(_world: World<'_>) -> bool {
    false
}

pub fn has_l2_announcements(_world: World<'_>) -> bool {
    false
}
