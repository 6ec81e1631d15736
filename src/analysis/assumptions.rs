//! What a whole repository is taken to hold all of.

use std::collections::BTreeSet;

use crate::engine::graph::Graph;
use crate::engine::graph::coverage::{Hole, HoleCause};
use crate::engine::model::key::Name;
use crate::engine::model::kind::{
    ATTACHED_POLICIES, CILIUM_GROUP, ENVOY_GROUP, GATEWAY_GROUP, Kind, NETWORK_POLICIES, ROUTES,
    WORKLOADS,
};
use crate::workspace::holes_of_runtime_services;

/// The cluster makes these itself, however many a repository declares.
const MADE_BY_CLUSTER: [Kind; 2] = [Kind::Node, Kind::EndpointSlice];

/// The kinds of which a repository has every object, since it has some. An application's
/// repository with no Gateway is not told that its Gateway is missing.
pub fn kinds_held_whole(graph: &Graph) -> BTreeSet<Kind> {
    let has_any_of = |kinds: &[Kind]| kinds.iter().any(|kind| graph.has_any(*kind));
    let is_whole = |kind: &Kind| match kind.group() {
        _ if MADE_BY_CLUSTER.contains(kind) => false,
        _ if graph.has_any(*kind) => true,
        // Who writes one kind of policy or workload here writes the others here too.
        _ if NETWORK_POLICIES.contains(kind) => has_any_of(NETWORK_POLICIES),
        _ if WORKLOADS.contains(kind) => has_any_of(WORKLOADS),
        // A controller's installation often brings its class.
        _ if *kind == Kind::GatewayClass => false,
        GATEWAY_GROUP | ENVOY_GROUP => graph.has_any(Kind::Gateway),
        _ if ATTACHED_POLICIES.contains(kind) => graph.has_any(Kind::Gateway),
        CILIUM_GROUP => graph.has_any(Kind::CiliumLoadBalancerIPPool),
        _ => false,
    };
    Kind::ALL.iter().copied().filter(is_whole).collect()
}

/// A job does not count: it often only tends what an operator or a chart runs beside it.
pub fn namespaces_with_workloads(graph: &Graph) -> BTreeSet<Name> {
    let lasting = WORKLOADS
        .iter()
        .filter(|kind| !matches!(kind, Kind::Job | Kind::CronJob));
    let workloads = lasting.flat_map(|kind| graph.all(*kind));
    workloads.map(|node| node.key.namespace.clone()).collect()
}

/// Where files are applied by hand, so are charts. A namespace that the files use, and give neither
/// a workload nor a route, most likely gets its Services from one.
pub fn holes_of_hand_installs(graph: &Graph, namespaces: &BTreeSet<Name>) -> Vec<Hole> {
    let kinds = WORKLOADS.iter().chain(ROUTES).chain(&[Kind::Service]);
    let nodes = kinds.flat_map(|kind| graph.all(*kind));
    let filled: BTreeSet<_> = nodes.map(|node| &node.key.namespace).collect();
    let bare = namespaces
        .iter()
        .filter(|name| !name.is_empty() && *name != "default" && !filled.contains(name));
    let services = Hole::new(HoleCause::Controller, "").of_kind(Kind::Service);
    bare.map(|name| services.clone().in_namespace(Some(name)))
        .collect()
}

/// What a cluster has before anything is applied to it.
pub fn holes_of_any_cluster() -> Vec<Hole> {
    let own = Hole::new(HoleCause::Controller, "");
    let mut holes = vec![
        Hole {
            stem: Some("kubernetes".into()),
            ..own.clone()
        }
        .of_kind(Kind::Service)
        .in_namespace(Some("default")),
    ];
    for kind in WORKLOADS.iter().chain(&[Kind::Service]) {
        holes.push(own.clone().of_kind(*kind).in_namespace(Some("kube-system")));
    }
    holes.extend(holes_of_runtime_services());
    holes
}
