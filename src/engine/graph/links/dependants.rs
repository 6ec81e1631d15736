//! The objects whose verdict a node can have a part in.
//!
//! This may name too many, which costs time. It must not name too few: a test changes every
//! example's objects and holds the answer to a check of the whole graph.

use std::collections::HashSet;

use super::targets::{policies_that_may_select, targets};
use crate::engine::graph::contested::Claim;
use crate::engine::graph::edge::{Role, edges};
use crate::engine::graph::node::Content;
use crate::engine::graph::nodes::reference::Reference;
use crate::engine::graph::tag::{Tag, tags_of};
use crate::engine::graph::{Node, World};
use crate::engine::model::kind::{ATTACHED_POLICIES, Kind};

/// The dependants of any of these versions of objects, in the order of their keys. `affected` are
/// some that are known already.
pub fn dependants_with<'a>(
    world: World<'a>,
    versions: &[&'a Node],
    affected: Vec<&'a Node>,
) -> Vec<&'a Node> {
    let mut pending = affected;
    for node in versions {
        pending.extend(users(world, node));
        pending.extend(governed(world, node));
        pending.extend(rivals(world, node));
    }
    let mut seen = HashSet::new();
    let mut found = Vec::new();
    while let Some(node) = pending.pop() {
        if seen.insert(std::ptr::from_ref(node)) {
            found.push(node);
            pending.extend(users(world, node));
        }
    }
    found.extend(versions.iter().flat_map(|node| policies_above(world, node)));
    let changed: HashSet<_> = versions.iter().map(|node| &node.key).collect();
    found.retain(|node| !changed.contains(&node.key));
    found.sort_by_key(|node| &node.key);
    found.dedup_by_key(|node| &node.key);
    found
}

/// Those that name or select a node.
fn users<'a>(world: World<'a>, node: &'a Node) -> Vec<&'a Node> {
    let mut users = Vec::new();
    for referrer in world.graph.referrers(&node.key) {
        users.push(referrer);
        // What a policy needs, such as an authority, its targets need too.
        let is_needed = |reference: &Reference| reference.key.as_ref() == Some(&node.key);
        if referrer.policy().is_some() && referrer.references.iter().any(is_needed) {
            users.extend(policy_targets(world, referrer));
        }
    }
    for kind in ATTACHED_POLICIES {
        users.extend(policies_that_may_select(world, *kind, node));
    }
    users
}

fn policy_targets<'a>(world: World<'a>, node: &'a Node) -> impl Iterator<Item = &'a Node> {
    targets(world, node)
        .into_iter()
        .filter_map(|target| target.node.found())
}

/// Those that a node decides about, though they do not name it.
fn governed<'a>(world: World<'a>, node: &'a Node) -> Vec<&'a Node> {
    let graph = world.graph;
    let mut governed: Vec<_> = policy_targets(world, node).collect();
    if node.kind() == Kind::Namespace {
        governed.extend(
            Kind::ALL
                .iter()
                .flat_map(|kind| graph.in_namespace(*kind, &node.key.name)),
        );
    }
    if let Some(grant) = node.grant() {
        for (kind, _) in &grant.from {
            governed.extend(graph.tagged(*kind, Tag::ReachesInto(&node.key.namespace)));
            // Its selectors may reach here too.
            governed.extend(graph.all(*kind).filter(|_| kind.is_attached_policy()));
        }
    }
    if !node.installations.is_empty() {
        // A controller's version and switches bear on everything under its classes.
        governed.extend(graph.all(Kind::GatewayClass));
        governed.extend(graph.all(Kind::Gateway));
    }
    if node.kind() == Kind::GatewayClass {
        // These name no class, and belong to the controller that all classes have.
        governed.extend(graph.all(Kind::BackendTLSPolicy));
    }
    governed
}

/// Those that want what a node holds, or count on it being held.
fn rivals<'a>(world: World<'a>, node: &'a Node) -> Vec<&'a Node> {
    let graph = world.graph;
    let mut rivals = Vec::new();
    if node.route().is_some() && graph.has_any(node.kind()) {
        let tags = tags_of(node).into_iter();
        for tag in tags.filter(|tag| matches!(tag, Tag::Demands(..))) {
            rivals.extend(world.candidates(node.kind(), tag));
        }
    }
    let scope = match &node.content {
        Content::Gateway(gateway) => gateway.class.as_ref(),
        Content::ListenerSet(set) => set.parent.key.as_ref(),
        _ => None,
    };
    if let Some(scope) = scope {
        for claim in node.listeners().iter().flat_map(Claim::opposing) {
            rivals.extend(world.candidates(node.kind(), Tag::Holds(scope, claim)));
        }
    }
    if node.bgp_config().is_some() {
        rivals.extend(graph.all(Kind::CiliumBGPClusterConfig));
        rivals.extend(graph.all(Kind::CiliumBGPNodeConfigOverride));
    }
    rivals
}

/// The policies that look at everything under a parent of this node, such as its routes' hostnames.
/// They are dependants, but what they target is not.
fn policies_above<'a>(world: World<'a>, node: &'a Node) -> Vec<&'a Node> {
    let kind = Kind::ClientTrafficPolicy;
    let mut policies = Vec::new();
    for edge in edges(node) {
        match edge.role {
            Role::Parent => policies.extend(world.graph.tagged(kind, Tag::RefersTo(edge.to))),
            // Merged Gateways share their ports.
            Role::Class => policies.extend(world.graph.all(kind)),
            _ => {}
        }
    }
    policies
}
