//! The load balancers that Cilium serves. `allocation` says whether one gets an address, and
//! `announcement` whether the network learns of it.

mod allocation;
mod announcement;
mod sharing;

pub use self::allocation::Refusal;
use self::allocation::{POOL, is_foreign};
use self::announcement::has_announcers;
use super::proxies::{self, GATEWAY_NAME, is_served_by};
use super::setup;
use crate::engine::graph::controller::Controller;
use crate::engine::graph::links::fleet::{class_of, is_merged, proxy_setting};
use crate::engine::graph::nodes::exposure::{AddressRequest, Exposure};
use crate::engine::graph::{Graph, Node, World};
use crate::engine::model::key::Name;
use crate::engine::model::kind::Kind;
use crate::engine::model::labels::Labels;
use crate::engine::model::lookup::Lookup;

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
    pub request: AddressRequest,
    /// Its `externalTrafficPolicy` is `Local`.
    pub is_local: bool,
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
            request: AddressRequest::default(),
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
        if balancer.request.sharing.is_none() {
            balancer
                .request
                .sharing
                .clone_from(&gateway.request.sharing);
        }
        Some(balancer)
    }
}

fn uses_lb_ipam(graph: &Graph) -> bool {
    graph.has_any(POOL) || has_announcers(graph)
}
