//! How the cluster's network is set up, as far as that changes what policy and pools mean.
//!
//! A switch that is not seen is taken to be at its default.

use ipnet::IpNet;

use crate::engine::graph::controller::Controller;
use crate::engine::graph::nodes::network_policy::{Condition, Tier};
use crate::engine::graph::profile::Profile;
use crate::engine::graph::tag::Tag;
use crate::engine::graph::{Node, World};
use crate::engine::model::key::Key;
use crate::engine::model::kind::Kind;
use crate::engine::model::net;
use crate::engine::model::release::Version;
use crate::engine::model::truth::Truth;

/// The Service from which Envoy Gateway's proxies get their configuration.
pub const CONTROL_PLANE: &str = "envoy-gateway";

const CONTROLLER_LABEL: (&str, &str) = ("control-plane", "envoy-gateway");
const TIERS_SWITCH: &str = "enable-k8s-cluster-network-policy";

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
    if has_its_policies {
        return Enforcer::Cilium;
    }
    match world.profile(Controller::Cilium).runs() {
        Truth::No => Enforcer::Other,
        Truth::Unknown if world.profile(Controller::NetworkPlugin).runs().is_yes() => {
            Enforcer::Other
        }
        Truth::Unknown | Truth::Yes => Enforcer::Cilium,
    }
}

/// Whether the network plugin takes a policy. One that it drops allows nothing and closes nothing.
pub fn enforces(world: World<'_>, node: &Node) -> Truth {
    let Some(policy) = node.network_policy() else {
        return Truth::Unknown;
    };
    let is_plain = policy.tier == Tier::Ordinary && policy.conditions.is_empty();
    if is_plain || enforcer(world) == Enforcer::Other {
        return Truth::Yes;
    }
    let cilium = world.profile(Controller::Cilium);
    // The tiers are a standard of their own, so Cilium's limits on them hold only where it is seen.
    if policy.tier != Tier::Ordinary && !cilium.runs().is_yes() {
        return reads_tier(&cilium, node.kind());
    }
    let conditions = policy.conditions.iter().map(|condition| match *condition {
        Condition::Never => Truth::No,
        Condition::Before(version) => !cilium.reaches(version),
        Condition::Switch(name) => cilium.is_on(name, false),
    });
    Truth::all(conditions).and(|| match policy.tier {
        Tier::Ordinary => Truth::Yes,
        Tier::Admin | Tier::Baseline => reads_tier(&cilium, node.kind()),
    })
}

/// Whoever writes such a policy counts on it, so it is in force unless Cilium is seen to ignore it.
fn reads_tier(cilium: &Profile<'_>, kind: Kind) -> Truth {
    const FIRST_RELEASE: Version = Version(1, 20);
    if cilium.is_on(TIERS_SWITCH, false).is_no() || cilium.reaches(FIRST_RELEASE).is_no() {
        Truth::No
    } else if kind != Kind::ClusterNetworkPolicy && cilium.runs().is_yes() {
        // Cilium's source does not mention the older kinds, but another agent may enforce them.
        Truth::Unknown
    } else {
        Truth::Yes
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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PolicyMode {
    Default,
    /// Cilium drops nothing, whatever its policies say.
    Idle,
    /// Pods that no policy selects are closed too.
    AlwaysOn,
}

pub fn policy_mode(world: World<'_>) -> PolicyMode {
    let cilium = world.profile(Controller::Cilium);
    match cilium.switch("enable-policy").found() {
        _ if cilium.is_on("policy-audit-mode", false).is_yes() => PolicyMode::Idle,
        Some("never") => PolicyMode::Idle,
        Some("always") => PolicyMode::AlwaysOn,
        _ => PolicyMode::Default,
    }
}

/// Whether Envoy Gateway may run in a namespace, when it is not known where it does.
pub fn may_hold_envoy_gateway(world: World<'_>, namespace: &str) -> bool {
    let graph = world.graph;
    let mut controllers = graph.tagged(Kind::Deployment, Tag::Installs(Controller::EnvoyGateway));
    let labelled = Tag::Labelled(namespace, Some(CONTROLLER_LABEL));
    !graph.knows_all_in(Kind::Deployment, namespace)
        || graph.has_tagged(Kind::Deployment, labelled)
        || graph
            .shared(&Key::new(Kind::Service, namespace, CONTROL_PLANE))
            .is_some()
        || controllers.any(|controller| controller.key.namespace == namespace)
}

/// The namespace that Envoy Gateway runs the proxies of a Gateway in.
pub fn proxy_namespace<'a>(world: World<'a>, gateway_namespace: &'a str) -> Option<&'a str> {
    ProxyHome::of(world).namespace(gateway_namespace)
}

/// Where Envoy Gateway runs its proxies.
#[derive(Clone, Copy)]
pub enum ProxyHome<'a> {
    BesideEachGateway,
    /// In its own namespace, if that is known.
    BesideController(Option<&'a str>),
}

impl<'a> ProxyHome<'a> {
    pub fn of(world: World<'a>) -> Self {
        let profile = world.profile(Controller::EnvoyGateway);
        if profile.is_in_gateway_namespace_mode() == Truth::Yes {
            return Self::BesideEachGateway;
        }
        let own = profile.namespace();
        Self::BesideController(own.or_else(|| labelled_controller_namespace(world)))
    }

    pub fn namespace(self, gateway_namespace: &'a str) -> Option<&'a str> {
        match self {
            Self::BesideEachGateway => Some(gateway_namespace),
            Self::BesideController(namespace) => namespace,
        }
    }
}

/// For a controller whose image has a name of its own.
fn labelled_controller_namespace(world: World<'_>) -> Option<&str> {
    let label = Tag::LabelledAnywhere(CONTROLLER_LABEL);
    let mut controllers = world.graph.tagged(Kind::Deployment, label);
    let only = controllers
        .next()
        .filter(|_| controllers.next().is_none())?;
    Some(&only.key.namespace)
}

/// Whether a CIDR in a policy may match a node.
pub fn cidrs_match_nodes(world: World<'_>) -> bool {
    cidrs_match(world, "nodes")
}

/// Whether a CIDR in a policy may match a pod.
pub fn cidrs_match_pods(world: World<'_>) -> bool {
    cidrs_match(world, "pods")
}

/// A range that holds the IPv4 address of every pod, where Cilium matches pods by CIDR.
pub fn pod_range(world: World<'_>) -> Option<IpNet> {
    // What Cilium's chart sets for its default allocator.
    const DEFAULT_POOL: &str = "10.0.0.0/8";
    if enforcer(world) == Enforcer::Other {
        return None;
    }
    let cilium = world.profile(Controller::Cilium);
    let pool = match cilium.switch("ipam").or_default_to("cluster-pool") {
        Some("cluster-pool") => cilium
            .switch("cluster-pool-ipv4-cidr")
            .or_default_to(DEFAULT_POOL),
        _ => None,
    };
    pool.and_then(net::prefix)
        .or_else(|| net::prefix("0.0.0.0/0"))
}

/// The specification leaves it open for other plugins.
fn cidrs_match(world: World<'_>, mode: &str) -> bool {
    let modes = cilium_switch(world, "policy-cidr-match-mode");
    modes.is_some_and(|modes| modes.contains(mode)) || enforcer(world) == Enforcer::Other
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

/// Whoever writes a local redirect policy counts on it, unless its switch is seen to be off.
pub fn may_redirect_locally(world: World<'_>) -> bool {
    let cilium = world.profile(Controller::Cilium);
    !cilium.is_on("enable-local-redirect-policy", false).is_no()
}

pub fn dns_service() -> Key {
    Key::new(Kind::Service, "kube-system", "kube-dns")
}
