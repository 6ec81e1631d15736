//! The objects whose traffic a change can cut, beyond those that the graph's own links lead to.

use std::collections::HashSet;

use super::endpoint::Pods;
use super::matching::selects_entity;
use super::setup::{CONTROL_PLANE, dns_service};
use super::{pods, proxies};
use crate::engine::graph::controller::Controller;
use crate::engine::graph::links::dependants::dependants_with;
use crate::engine::graph::links::targets::targets;
use crate::engine::graph::nodes::network_policy::Entity;
use crate::engine::graph::tag::Tag;
use crate::engine::graph::{Node, World};
use crate::engine::model::hostname::{HostPattern, wildcards_over};
use crate::engine::model::key::Key;
use crate::engine::model::kind::{
    Kind, KindScope, LISTENER_OWNERS, MONITORS, NETWORK_POLICIES, Sort, WORKLOADS,
};

/// How the full name of a Service ends, in nearly every cluster.
pub const SERVICE_DOMAIN: &str = ".svc.cluster.local";

/// The dependants of any of these versions of objects, in the order of their keys.
pub fn dependants<'a>(world: World<'a>, versions: &[&'a Node]) -> Vec<&'a Node> {
    // As in a webhook that watches no cluster.
    if world.graph.is_empty() {
        return Vec::new();
    }
    let mut search = Search {
        world,
        affected: Vec::new(),
        whole_kinds: HashSet::new(),
        searched: HashSet::new(),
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
    let mut found = dependants_with(world, versions, affected);
    if world.graph.has_any(Kind::Ingress) || versions.iter().any(|it| it.ingress().is_some()) {
        found.extend(routes_in_cutover(world, &[versions, &found].concat()));
        found.retain(|it| versions.iter().all(|changed| changed.key != it.key));
        found.sort_by_key(|it| &it.key);
        found.dedup_by_key(|it| &it.key);
    }
    found
}

/// During a cutover, a route is held to what all the Ingresses and routes of its hostname do.
fn routes_in_cutover<'a>(world: World<'a>, affected: &[&'a Node]) -> Vec<&'a Node> {
    let rules = affected
        .iter()
        .filter_map(|it| it.ingress())
        .flat_map(|it| &it.rules);
    let of_routes = affected
        .iter()
        .filter_map(|it| it.route())
        .flat_map(|it| &it.host_patterns);
    let shared = of_routes.filter(|it| {
        world
            .graph
            .has_tagged(Kind::Ingress, Tag::Serves(it.as_str()))
    });
    let hosts: HashSet<_> = rules
        .map(|it| &it.host)
        .chain(shared)
        .map(|it| it.as_str())
        .collect();
    let routes_of = |host| world.graph.tagged(Kind::HTTPRoute, Tag::Serves(host));
    hosts.into_iter().flat_map(routes_of).collect()
}

struct Search<'a> {
    world: World<'a>,
    affected: Vec<&'a Node>,
    /// Kinds with few objects, which it is quicker to check than to search.
    whole_kinds: HashSet<Kind>,
    /// The namespaces in which the selectors of workloads, or the policies, are added already.
    searched: HashSet<(Sort, &'a str)>,
}

impl<'a> Search<'a> {
    fn add_changed(&mut self, node: &'a Node) {
        let world = self.world;
        self.add_controlled(node);
        match node.kind().sort() {
            Sort::NetworkPolicy => self.add_policy(node),
            Sort::Workload => {
                self.add_pods(&Pods::of(node));
                self.add_policies_of(&node.key.namespace);
                self.add_selectors_near(node);
            }
            Sort::Namespace => {
                // A policy elsewhere may admit its pods by its labels.
                for workload in pods::workloads(world, Some(&node.key.name), None) {
                    self.add_pods(&Pods::of(workload));
                }
                self.whole_kinds.insert(Kind::Gateway);
                self.whole_kinds.extend(NETWORK_POLICIES);
            }
            Sort::Service => self.add_service(node),
            Sort::Gateway => {
                self.add_rivals_for_addresses(node);
                // They may select its proxies, open its ports, or allow its address.
                self.whole_kinds.extend(NETWORK_POLICIES);
            }
            Sort::Class | Sort::Proxy => self.whole_kinds.extend(NETWORK_POLICIES),
            Sort::Route => {
                self.add_policies_naming_hosts(node);
                self.add_routes_beside(node);
            }
            Sort::Policy => {
                for target in targets(world, node)
                    .into_iter()
                    .filter_map(|it| it.node.found())
                {
                    self.add_routes_beside(target);
                }
            }
            Sort::Webhooks => {
                let called = node.webhooks().into_iter().flat_map(|it| &it.services);
                self.affected
                    .extend(called.filter_map(|(key, _)| world.graph.get(key).found()));
            }
            Sort::LocalRedirect => {
                let service = node.local_redirect().and_then(|it| it.service.as_ref());
                self.affected.extend(world.find(service).found());
                self.whole_kinds.extend(NETWORK_POLICIES);
            }
            Sort::Certificate => self.whole_kinds.extend(LISTENER_OWNERS),
            // It may take the Ingresses that name no class.
            Sort::IngressClass => _ = self.whole_kinds.insert(Kind::Ingress),
            // Their names are run together with their namespaces, so no index finds who uses one.
            Sort::Middleware => self.whole_kinds.extend([Kind::Ingress, Kind::HTTPRoute]),
            Sort::EndpointSlice => {
                let slice = node.endpoint_slice();
                let service = slice.and_then(|slice| slice.service.as_ref());
                self.affected.extend(world.find(service).found());
                self.whole_kinds.extend(NETWORK_POLICIES);
            }
            Sort::Data => {
                if node.data().is_some_and(|data| !data.calls.is_empty()) {
                    self.add_policies_of(&node.key.namespace);
                }
            }
            Sort::Binding => {
                for (namespace, _) in node.binding().into_iter().flat_map(|it| &it.accounts) {
                    self.add_policies_of(namespace);
                }
            }
            Sort::Machine => {
                self.whole_kinds.extend(NETWORK_POLICIES);
                self.whole_kinds.insert(Kind::CiliumLoadBalancerIPPool);
                self.add_balancers();
            }
            Sort::LbPool | Sort::Announcement | Sort::PeerConfig => {
                self.add_balancers();
                self.whole_kinds.extend(NETWORK_POLICIES);
            }
            Sort::PodPool => self.whole_kinds.extend(NETWORK_POLICIES),
            // The graph's own links lead to all that depends on these.
            Sort::Monitor
            | Sort::Ingress
            | Sort::ListenerSet
            | Sort::Grant
            | Sort::Issuer
            | Sort::Backend
            | Sort::ExtensionFilter
            | Sort::BgpConfig
            | Sort::Opaque
            | Sort::Alone => {}
        }
    }

    /// A controller's version and switches decide which policies are in force, and where proxies run.
    fn add_controlled(&mut self, node: &Node) {
        if !node.installations.is_empty() {
            self.whole_kinds
                .extend([NETWORK_POLICIES, WORKLOADS, MONITORS].concat());
            self.whole_kinds.extend([Kind::Service, Kind::Ingress]);
        }
    }

    fn add_service(&mut self, node: &'a Node) {
        let world = self.world;
        self.whole_kinds.extend(MONITORS);
        self.add_rivals_for_addresses(node);
        self.add_gateways_that_call(node);
        // A client may have misspelt its name, or left off the end of it.
        self.add_callers_into(&node.key);
        if node.requested_addresses().next().is_some() || node.key == dns_service() {
            // An egress entry may have its address, or count on its pods.
            self.whole_kinds.extend(NETWORK_POLICIES);
        }
        let name = format!("{}.{}{SERVICE_DOMAIN}", node.key.name, node.key.namespace);
        self.add_policies(Tag::AllowsName(&name));
        // The DNS rules over its callers must match its name.
        for caller in world.graph.referrers(&node.key) {
            if caller.workload().is_some() || caller.data().is_some() {
                self.add_policies_of(&caller.key.namespace);
            }
        }
        // What it targets decides which ports of its pods are left over, and which a policy must open.
        for pods in pods::behind(world, node) {
            self.affected.extend(pods::services_of(world, &pods));
            // Replicas find each other through it.
            self.affected
                .extend(pods.owner.filter(|it| it.kind() == Kind::StatefulSet));
            pods.owner
                .into_iter()
                .for_each(|workload| self.add_selectors_near(workload));
        }
    }

    /// The policies and Services that select a workload, or were probably meant to.
    fn add_selectors_near(&mut self, workload: &'a Node) {
        let graph = self.world.graph;
        let namespace = &workload.key.namespace;
        if self.searched.insert((Sort::Workload, namespace)) {
            self.add_policies(Tag::LooksInto(namespace));
            self.add_policies_of(namespace);
            self.affected
                .extend(graph.in_namespace(Kind::Service, namespace));
        }
        for (key, value) in workload.labels.iter() {
            if let Some(value) = value {
                let tag = Tag::AsksFor((key, value));
                self.add_policies(tag);
                self.affected.extend(graph.tagged(Kind::Service, tag));
            }
        }
    }

    fn add_callers_into(&mut self, service: &Key) {
        for kind in WORKLOADS.iter().chain([&Kind::ConfigMap]) {
            for tag in [
                Tag::CallsInto(&service.namespace),
                Tag::CallsName(&service.name),
            ] {
                self.affected.extend(self.world.graph.tagged(*kind, tag));
            }
        }
    }

    fn add_policies_naming_hosts(&mut self, route: &Node) {
        let hostnames = route.route().and_then(|route| route.hostnames.as_ref());
        for name in hostnames.into_iter().flatten() {
            self.add_policies(Tag::AllowsName(name));
        }
        for host in route.route().into_iter().flat_map(|it| &it.host_patterns) {
            for kind in WORKLOADS {
                self.affected.extend(
                    self.world
                        .graph
                        .tagged(*kind, Tag::CallsName(host.as_str())),
                );
            }
        }
    }

    /// The routes that share a hostname or a backend with one, or that a hostname of its may hide.
    fn add_routes_beside(&mut self, node: &'a Node) {
        let (world, kind) = (self.world, Kind::HTTPRoute);
        let Some(route) = node.route() else { return };
        let parents = route
            .parents()
            .iter()
            .filter_map(|parent| parent.key.as_ref());
        for host in route.host_patterns.iter().map(HostPattern::as_str) {
            self.affected
                .extend(world.candidates(kind, Tag::Serves(host)));
            for broader in wildcards_over(host).chain([String::new()]) {
                for parent in parents.clone() {
                    self.affected
                        .extend(world.candidates(kind, Tag::ServesBroadly(parent, &broader)));
                }
            }
        }
        for backend in route.rules.iter().flat_map(|rule| &rule.backends) {
            let others = backend
                .key
                .iter()
                .flat_map(|key| world.candidates(kind, Tag::RefersTo(key)));
            self.affected.extend(others);
        }
    }

    fn add_policies(&mut self, tag: Tag<'_>) {
        for kind in NETWORK_POLICIES {
            self.affected.extend(self.world.graph.tagged(*kind, tag));
        }
    }

    fn add_policy(&mut self, policy: &'a Node) {
        let world = self.world;
        for rule in policy.policy_rules() {
            for selected in pods::possibly_selected(world, &rule.pods) {
                self.add_pods(&selected);
            }
            if !selects_entity(&rule.pods, Entity::Ingress).is_no() {
                self.whole_kinds.insert(Kind::Ingress);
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
        if pods.owner.is_none() {
            // These stand for the proxies of many Gateways.
            self.whole_kinds.insert(Kind::Gateway);
        }
        if pods.owner.is_some_and(|it| !it.installations.is_empty()) {
            // They may be the proxies of every Ingress.
            self.whole_kinds.insert(Kind::Ingress);
        }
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
    fn add_policies_of(&mut self, namespace: &'a str) {
        if !self.searched.insert((Sort::NetworkPolicy, namespace)) {
            return;
        }
        for &kind in NETWORK_POLICIES {
            // Every namespace counts on the DNS servers in kube-system.
            if kind.scope() == KindScope::Cluster || matches!(namespace, "" | "kube-system") {
                self.whole_kinds.insert(kind);
            } else {
                self.affected
                    .extend(self.world.graph.in_namespace(kind, namespace));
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
