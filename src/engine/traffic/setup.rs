//! How the cluster's network is set up, as far as that changes what policy and pools mean.
//!
//! A switch that is not seen is taken to be at its default.

use crate::engine::graph::World;
use crate::engine::graph::controller::Controller;
use crate::engine::graph::tag::Tag;
use crate::engine::model::kind::Kind;
use crate::engine::model::truth::Truth;

/// Who enforces network policy.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Enforcer {
    Cilium,
    /// Another network plugin, which is held to the Kubernetes specification.
    Other,
}

pub fn enforcer(world: World<'_>) -> Enforcer {
    // A cloud's own build of Cilium goes by another name, but its policies give it away.
    let has_its_policies = world.graph.has_any(Kind::CiliumNetworkPolicy)
        || world.graph.has_any(Kind::CiliumClusterwideNetworkPolicy);
    if !has_its_policies && world.profile(Controller::Cilium).runs().is_no() {
        Enforcer::Other
    } else {
        Enforcer::Cilium
    }
}

fn cilium_switch<'a>(world: World<'a>, name: &str) -> Option<&'a str> {
    world.profile(Controller::Cilium).switch(name).found()
}

fn is_cilium_switch_on(world: World<'_>, name: &str) -> bool {
    world
        .profile(Controller::Cilium)
        .is_on(name, false)
        .is_yes()
}

/// Whether Cilium drops nothing, whatever its policies say.
pub fn is_policy_idle(world: World<'_>) -> bool {
    cilium_switch(world, "enable-policy") == Some("never")
        || is_cilium_switch_on(world, "policy-audit-mode")
}

/// Whether pods that no policy selects are closed too.
pub fn is_policy_always_on(world: World<'_>) -> bool {
    cilium_switch(world, "enable-policy") == Some("always")
}

/// The namespace that Envoy Gateway runs the proxies of a Gateway in.
pub fn proxy_namespace<'a>(world: World<'a>, gateway_namespace: &'a str) -> Option<&'a str> {
    let profile = world.profile(Controller::EnvoyGateway);
    if profile.is_in_gateway_namespace_mode() == Truth::Yes {
        return Some(gateway_namespace);
    }
    profile
        .namespace()
        .or_else(|| labelled_controller_namespace(world))
}

/// For a controller whose image has a name of its own.
fn labelled_controller_namespace(world: World<'_>) -> Option<&str> {
    let label = Tag::LabelledAnywhere(("control-plane", "envoy-gateway"));
    let mut controllers = world.graph.tagged(Kind::Deployment, label);
    let only = controllers
        .next()
        .filter(|_| controllers.next().is_none())?;
    Some(&only.key.namespace)
}

/// Whether a CIDR in a policy may match a node.
pub fn cidrs_match_nodes(world: World<'_>) -> bool {
    let modes = cilium_switch(world, "policy-cidr-match-mode");
    modes.is_some_and(|modes| modes.contains("nodes")) || enforcer(world) == Enforcer::Other
}

/// Whether LB-IPAM takes the Services that name no class.
pub fn is_default_balancer(world: World<'_>) -> bool {
    cilium_switch(world, "default-lb-service-ipam").is_none_or(|name| name == "lbipam")
}

pub fn gateways_use_host_network(world: World<'_>) -> bool {
    is_cilium_switch_on(world, "gateway-api-hostnetwork-enabled")
}

/// With BGP on too, a CiliumBGPPeeringPolicy may announce, and those are not modelled.
pub fn has_l2_announcements(world: World<'_>) -> bool {
    is_cilium_switch_on(world, "enable-l2-announcements")
        && !is_cilium_switch_on(world, "enable-bgp-control-plane")
}
