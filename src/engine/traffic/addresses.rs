//! Whether a load balancer gets an address from Cilium, and whether the network learns of it.

use std::net::IpAddr;

use super::pods;
use super::proxies::{self, GATEWAY_NAME, is_served_by};
use super::setup;
use crate::engine::graph::controller::Controller;
use crate::engine::graph::links::fleet::{class_of, is_merged, proxy_setting};
use crate::engine::graph::nodes::exposure::{Exposure, Request};
use crate::engine::graph::{CANDIDATES, Graph, Node, World};
use crate::engine::model::key::Name;
use crate::engine::model::kind::Kind;
use crate::engine::model::labels::{Labels, Selector};
use crate::engine::model::lookup::Lookup;
use crate::engine::model::net::AddressRange;
use crate::engine::model::place::Place;
use crate::engine::model::truth::Truth;

const POOL: Kind = Kind::CiliumLoadBalancerIPPool;
const L2_CLASS: &str = "io.cilium/l2-announcer";
const BGP_CLASS: &str = "io.cilium/bgp-control-plane";
const CILIUM_OWNER: &str = "io.cilium.gateway/owning-gateway";

/// A LoadBalancer Service that Cilium is to give an address: as written, or as a controller makes
/// it.
pub struct Balancer<'a> {
    /// The Service or the Gateway.
    pub owner: &'a Node,
    /// With the two that stand for the Service's name and namespace.
    labels: Labels,
    class: Option<Name>,
    pub request: Request,
    /// Its `externalTrafficPolicy` is `Local`.
    pub is_local: bool,
}

/// Why a balancer gets no address.
pub enum Refusal<'a> {
    NoPool,
    NoPoolSelects,
    InNoPool(Place, IpAddr),
    PoolDoesNotSelect(Place, IpAddr, &'a Node),
}

impl std::fmt::Display for Refusal<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        const OUTCOME: &str = "so it would stay without an address";
        match self {
            Self::NoPool => write!(f, "there is no {POOL}, {OUTCOME}. Create a pool"),
            Self::NoPoolSelects => write!(
                f,
                "no enabled {POOL} selects its Service, {OUTCOME}. Give it the labels of a \
                 pool's serviceSelector"
            ),
            Self::InNoPool(_, address) => write!(
                f,
                "{address} is in no {POOL}, {OUTCOME}. Ask for an address of a pool, or add a \
                 block for this one"
            ),
            Self::PoolDoesNotSelect(_, address, pool) => write!(
                f,
                "{address} is in {pool}, which does not select its Service, {OUTCOME}. Give it \
                 the labels of that pool's serviceSelector"
            ),
        }
    }
}

impl<'a> Balancer<'a> {
    /// `None` unless Cilium is surely the one to give it an address.
    pub fn of(world: World<'a>, owner: &'a Node) -> Option<Self> {
        let balancer = match owner.kind() {
            Kind::Service => Self::of_service(world, owner)?,
            _ if is_served_by(world, owner, Controller::Cilium) => {
                Self::of_cilium_gateway(world, owner)?
            }
            _ if is_served_by(world, owner, Controller::EnvoyGateway) => {
                Self::of_envoy_gateway(world, owner)?
            }
            _ => return None,
        };
        let is_ciliums = match balancer.class.as_deref() {
            Some(class) => [L2_CLASS, BGP_CLASS].contains(&class),
            None if balancer.request.names_other_provider || !setup::is_default_balancer(world) => {
                false
            }
            // LB-IPAM sleeps until there is a pool, and a cloud may be giving the addresses.
            None => {
                balancer.request.names_cilium
                    || uses_lb_ipam(world.graph)
                    || world.graph.formerly(uses_lb_ipam)
            }
        };
        is_ciliums.then_some(balancer)
    }

    fn new(owner: &'a Node, labels: &Labels, namespace: Option<&str>, name: Option<&str>) -> Self {
        let identity = [
            ("io.kubernetes.service.namespace", namespace),
            ("io.kubernetes.service.name", name),
        ];
        Self {
            owner,
            labels: labels.with(identity),
            class: None,
            request: Request::default(),
            is_local: false,
        }
    }

    fn of_service(world: World<'a>, node: &'a Node) -> Option<Self> {
        let exposure = node.service()?.exposure.as_ref()?;
        // The Gateway that it was made for gets the finding.
        let is_generated = node.labels.get("app.kubernetes.io/managed-by")
            == Lookup::Found("envoy-gateway")
            || !node.labels.get(CILIUM_OWNER).is_absent();
        if is_generated
            || exposure
                .assigned
                .iter()
                .any(|address| is_foreign(world.graph, *address))
        {
            return None;
        }
        let balancer = Self::new(
            node,
            &node.labels,
            Some(&node.key.namespace),
            Some(&node.key.name),
        );
        balancer.with(exposure, false)
    }

    fn with(mut self, exposure: &Exposure, is_local_by_default: bool) -> Option<Self> {
        self.class = exposure.class.clone().map(Some).or_default_to(None)?;
        self.is_local = exposure.is_local.or_default_to(is_local_by_default) == Some(true);
        self.request = exposure.request.clone();
        Some(self)
    }

    fn of_cilium_gateway(world: World<'a>, node: &'a Node) -> Option<Self> {
        let gateway = node.gateway()?;
        // A CiliumGatewayClassConfig can change the Service's type and class.
        let class_parameters = class_of(world, node).found().map(Node::parameters);
        if class_parameters.is_some_and(|parameters| !parameters.is_absent())
            || setup::gateways_use_host_network(world)
        {
            return None;
        }
        let name = Some(node.key.name.as_str());
        let labels = gateway
            .infrastructure_labels
            .with([(CILIUM_OWNER, name), (GATEWAY_NAME, name)]);
        let service_name = format!("cilium-gateway-{}", node.key.name);
        let mut balancer = Self::new(
            node,
            &labels,
            Some(&node.key.namespace),
            Some(&service_name),
        );
        balancer.request = gateway.request.clone();
        balancer.request.addresses.extend(&gateway.addresses);
        Some(balancer)
    }

    /// Envoy Gateway makes `spec.addresses` into `externalIPs`, which ask nothing of a pool.
    fn of_envoy_gateway(world: World<'a>, node: &'a Node) -> Option<Self> {
        let gateway = node.gateway()?;
        if proxy_setting(world, node, |proxy| proxy.runs_on_host).or_default_to(false)?
            || !gateway.addresses.is_empty()
        {
            return None;
        }
        let fleet = proxy_setting(world, node, |proxy| proxy.fleet.as_ref())
            .map(Some)
            .or_default_to(None)?;
        let mut labels = proxies::generated_labels(world, node);
        if let Some(fleet) = fleet {
            labels = labels.with(fleet.service_labels.iter());
        }
        let mut balancer = Self::new(
            node,
            &labels,
            setup::proxy_namespace(world, &node.key.namespace),
            None,
        );
        balancer.is_local = true;
        if let Some(fleet) = fleet {
            balancer = balancer.with(fleet.exposure.as_ref()?, true)?;
            // These lie in the EnvoyProxy, so a finding points at the Gateway as a whole.
            balancer
                .request
                .addresses
                .iter_mut()
                .for_each(|(place, _)| *place = node.spec);
        }
        if balancer.request.addresses.is_empty() && !is_merged(world, node) {
            balancer
                .request
                .addresses
                .clone_from(&gateway.request.addresses);
        }
        balancer.request.names_cilium |= gateway.request.names_cilium;
        balancer.request.names_other_provider |= gateway.request.names_other_provider;
        balancer.request.has_sharing_key |= gateway.request.has_sharing_key;
        Some(balancer)
    }

    fn is_selected_by(&self, selectors: &[Selector]) -> Truth {
        Truth::any(
            selectors
                .iter()
                .map(|selector| selector.matches(&self.labels)),
        )
    }

    fn may_draw_on(&self, pool: &Node) -> bool {
        pool.lb_pool()
            .is_none_or(|pool| !pool.services.matches(&self.labels).is_no())
    }

    pub fn refusal(&self, world: World<'a>) -> Option<Refusal<'a>> {
        let graph = world.graph;
        let is_known = |pool: &Node| pool.lb_pool().is_some_and(|pool| pool.has_known_blocks);
        if !graph.knows_all(POOL) {
            return None;
        }
        for &(place, address) in &self.request.addresses {
            match graph
                .overlapping(POOL, AddressRange::single(address))
                .next()
            {
                Some((_, pool)) if !self.may_draw_on(pool) => {
                    return Some(Refusal::PoolDoesNotSelect(place, address, pool));
                }
                None if graph.all(POOL).all(is_known) => {
                    return Some(Refusal::InNoPool(place, address));
                }
                _ => {}
            }
        }
        // A disabled pool keeps the addresses that it has given.
        let has_address = self
            .owner
            .service()
            .and_then(|service| service.exposure.as_ref())
            .is_some_and(|exposure| !exposure.assigned.is_empty());
        let is_open =
            |pool: &Node| has_address || pool.lb_pool().is_none_or(|pool| !pool.is_disabled);
        if !graph.has_any(POOL) {
            Some(Refusal::NoPool)
        } else if self.request.addresses.is_empty()
            && !graph
                .all(POOL)
                .any(|pool| is_open(pool) && self.may_draw_on(pool))
        {
            Some(Refusal::NoPoolSelects)
        } else {
            None
        }
    }

    /// The L2 policies that announce its address, or may.
    pub fn l2_policies(&self, world: World<'a>) -> Vec<(&'a Node, Truth)> {
        if self.class.as_ref().is_some_and(|class| class != L2_CLASS) {
            return Vec::new();
        }
        let policies = world.graph.all(Kind::CiliumL2AnnouncementPolicy);
        let judged = policies
            .filter_map(|node| Some((node, self.is_selected_by(&node.announcement()?.services))));
        judged.filter(|(_, selects)| !selects.is_no()).collect()
    }

    /// Whether an advertisement has its address, and a peer config sends that advertisement.
    pub fn is_sent_over_bgp(&self, world: World<'a>) -> Truth {
        let graph = world.graph;
        if self.class.as_ref().is_some_and(|class| class != BGP_CLASS) {
            return Truth::No;
        }
        let is_sent = |advertisement: &Node| {
            let configs = graph
                .all(Kind::CiliumBGPPeerConfig)
                .filter_map(Node::peer_config);
            let selectors = configs.flat_map(|config| &config.advertisements);
            let sent =
                Truth::any(selectors.map(|selector| selector.matches(&advertisement.labels)));
            if graph.knows_all(Kind::CiliumBGPPeerConfig) {
                sent
            } else {
                sent.max(Truth::Unknown)
            }
        };
        Truth::any(graph.all(Kind::CiliumBGPAdvertisement).map(|node| {
            let selects = node
                .announcement()
                .map_or(Truth::Unknown, |own| self.is_selected_by(&own.services));
            selects.and(|| is_sent(node))
        }))
    }

    /// Whether the cluster announces addresses, and surely not this one.
    pub fn is_unannounced(&self, world: World<'a>) -> bool {
        let graph = world.graph;
        let announces = has_announcers(graph)
            || graph.formerly(has_announcers)
            || setup::has_l2_announcements(world);
        announces
            && ANNOUNCERS.iter().all(|kind| graph.knows_all(*kind))
            && self.l2_policies(world).is_empty()
            && self.is_sent_over_bgp(world).is_no()
    }

    /// Whether its pods are surely missing from some node that an L2 policy may announce from.
    pub fn misses_nodes_of(&self, world: World<'a>, policy: &Node) -> bool {
        let is_policy_pinned = policy.announcement().is_some_and(|own| own.is_pinned);
        let misses = |is_daemon: bool, is_pinned: bool| {
            !(is_daemon && !is_pinned || is_pinned && is_policy_pinned)
        };
        if world.graph.all(Kind::Node).take(2).count() == 1 {
            return false;
        }
        if self.owner.kind() == Kind::Gateway {
            let fleet = proxy_setting(world, self.owner, |proxy| proxy.fleet.as_ref()).found();
            return fleet.is_none_or(|fleet| misses(fleet.is_daemon_set, fleet.is_pinned));
        }
        let behind: Vec<_> = pods::behind(world, self.owner)
            .take(CANDIDATES)
            .filter_map(|pods| pods.owner)
            .collect();
        let is_missing = |node: &&Node| {
            misses(
                node.kind() == Kind::DaemonSet,
                node.workload().is_some_and(|own| own.is_pinned),
            )
        };
        !behind.is_empty() && behind.iter().all(is_missing)
    }
}

const ANNOUNCERS: [Kind; 2] = [
    Kind::CiliumL2AnnouncementPolicy,
    Kind::CiliumBGPAdvertisement,
];

/// BGP may be there for pod addresses alone, so an advertisement counts only if it is for Services.
fn has_announcers(graph: &Graph) -> bool {
    let mut advertisements = graph
        .all(Kind::CiliumBGPAdvertisement)
        .filter_map(Node::announcement);
    graph.has_any(Kind::CiliumL2AnnouncementPolicy)
        || advertisements.any(|own| !own.services.is_empty())
}

fn uses_lb_ipam(graph: &Graph) -> bool {
    graph.has_any(POOL) || has_announcers(graph)
}

/// Whether another provider gave this address.
fn is_foreign(graph: &Graph, address: IpAddr) -> bool {
    let is_in_pool = |graph: &Graph| {
        graph
            .overlapping(POOL, AddressRange::single(address))
            .next()
            .is_some()
    };
    !is_in_pool(graph) && !graph.formerly(is_in_pool)
}
