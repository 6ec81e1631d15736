//! The objects whose traffic a change can cut, beyond those that the graph's own links lead to.

use std::collections::HashSet;

use super::endpoint::Pods;
use super::matching::selects_entity;
use super::{pods, proxies};
use crate::engine::graph::controller::Controller;
use crate::engine::graph::links::dependants::dependants_with;
use crate::engine::graph::nodes::network_policy::Entity;
use crate::engine::graph::tag::Tag;
use crate::engine::graph::{Node, World};
use crate::engine::model::kind::{Kind, MONITORS, NETWORK_POLICIES};

/// The Service from which Envoy Gateway's proxies get their configuration.
pub const CONTROL_PLANE: &str = "envoy-gateway";

/// The dependants of any of these versions of objects, in the order of their keys.
pub fn dependants<'a>(world: World<'a>, versions: &[&'a Node]) -> Vec<&'a Node> {
    let mut search = Search {
        world,
        affected: Vec::new(),
        whole_kinds: HashSet::new(),
    };
    for node in versions {
        search.add_changed(node);
    }
    let Search {
        mut affected,
        whole_kinds,
        ..
    } = search;
    affected.extend(
        whole_kinds
            .into_iter()
            .flat_map(|kind| world.graph.all(kind)),
    );
    dependants_with(world, versions, affected)
}

struct Search<'a> {
    world: World<'a>,
    affected: Vec<&'a Node>,
    /// Kinds with few objects, which it is quicker to check than to search.
    whole_kinds: HashSet<Kind>,
}

impl<'a> Search<'a> {
    fn add_changed(&mut self, node: &'a Node) {
        let world = self.world;
        let kind = node.kind();
        match kind {
            _ if NETWORK_POLICIES.contains(&kind) => self.add_policy(node),
            _ if node.workload().is_some() => {
                self.add_pods(&Pods::of(node));
                self.add_policies_of(&node.key.namespace);
            }
            Kind::Namespace => {
                // A policy elsewhere may admit its pods by its labels.
                for workload in pods::workloads(world, Some(&node.key.name), None) {
                    self.add_pods(&Pods::of(workload));
                }
                self.whole_kinds
                    .extend([Kind::Gateway, Kind::CiliumClusterwideNetworkPolicy]);
            }
            Kind::Service => {
                self.whole_kinds.extend(MONITORS);
                self.add_rivals_for_addresses(node);
                self.add_gateways_that_call(node);
                // The DNS rules over its callers must match its name.
                for caller in world
                    .graph
                    .referrers(&node.key)
                    .filter(|other| other.workload().is_some())
                {
                    self.add_policies_of(&caller.key.namespace);
                }
                // What it targets decides whether a port of its pods is left over for another.
                for pods in pods::behind(world, node) {
                    self.affected.extend(pods::services_of(world, &pods));
                }
            }
            Kind::Gateway => self.add_rivals_for_addresses(node),
            Kind::EndpointSlice => {
                let service = node
                    .endpoint_slice()
                    .and_then(|slice| slice.service.as_ref());
                self.affected.extend(world.find(service).found());
                self.whole_kinds.extend(NETWORK_POLICIES);
            }
            Kind::RoleBinding | Kind::ClusterRoleBinding => {
                for (namespace, _) in node
                    .binding()
                    .into_iter()
                    .flat_map(|binding| &binding.accounts)
                {
                    self.add_policies_of(namespace);
                }
            }
            Kind::Node => {
                self.whole_kinds.extend(NETWORK_POLICIES);
                self.add_balancers();
            }
            Kind::CiliumLoadBalancerIPPool
            | Kind::CiliumL2AnnouncementPolicy
            | Kind::CiliumBGPAdvertisement
            | Kind::CiliumBGPPeerConfig => self.add_balancers(),
            _ => {}
        }
    }

    fn add_policy(&mut self, policy: &'a Node) {
        let world = self.world;
        for rule in policy.policy_rules() {
            for selected in pods::possibly_selected(world, &rule.pods) {
                self.add_pods(&selected);
            }
            if !selects_entity(&rule.pods, Entity::Ingress).is_no() {
                let gateways = world.graph.all(Kind::Gateway);
                self.affected.extend(
                    gateways.filter(|gateway| {
                        proxies::is_served_by(world, gateway, Controller::Cilium)
                    }),
                );
            }
        }
        // What one policy allows, another's default deny counts on.
        self.add_policies_of(&policy.key.namespace);
    }

    fn add_pods(&mut self, pods: &Pods<'a>) {
        self.affected.extend(pods.owner);
        for service in pods::services_of(self.world, pods) {
            self.affected.push(service);
            self.add_gateways_that_call(service);
        }
        self.affected.extend(proxies::gateways_of(self.world, pods));
        self.whole_kinds.extend(MONITORS);
    }

    fn add_gateways_that_call(&mut self, service: &Node) {
        if service.key.name == CONTROL_PLANE {
            self.whole_kinds.insert(Kind::Gateway);
        }
    }

    /// Those that may select pods in a namespace, or in any when it is empty.
    fn add_policies_of(&mut self, namespace: &str) {
        self.whole_kinds
            .insert(Kind::CiliumClusterwideNetworkPolicy);
        for kind in NETWORK_POLICIES {
            // Every namespace counts on the DNS servers in kube-system.
            if matches!(namespace, "" | "kube-system") {
                self.whole_kinds.insert(*kind);
            } else {
                self.affected
                    .extend(self.world.graph.in_namespace(*kind, namespace));
            }
        }
    }

    fn add_balancers(&mut self) {
        self.affected
            .extend(self.world.graph.tagged(Kind::Service, Tag::IsLoadBalancer));
        self.whole_kinds.insert(Kind::Gateway);
    }

    fn add_rivals_for_addresses(&mut self, node: &'a Node) {
        for address in node.requested_addresses() {
            for kind in [Kind::Service, Kind::Gateway] {
                self.affected
                    .extend(self.world.candidates(kind, Tag::Requests(address)));
            }
        }
    }
}
