//! What policies attach to, by reference and by selector.

use super::attachment::{self, Placement};
use super::permission::{admits, namespaces_open_to, permits};
use crate::engine::graph::node::oldest;
use crate::engine::graph::nodes::listener::Listener;
use crate::engine::graph::nodes::policy::TargetSelector;
use crate::engine::graph::tag::Tag;
use crate::engine::graph::{CANDIDATES, Node, World};
use crate::engine::model::key::Key;
use crate::engine::model::kind::Kind;
use crate::engine::model::lookup::Lookup;
use crate::engine::model::place::Place;
use crate::engine::model::truth::Truth;

pub struct PolicyTarget<'a> {
    /// The reference or the selector.
    pub place: Place,
    pub key: &'a Key,
    pub section: Option<&'a str>,
    pub node: Lookup<&'a Node>,
}

impl<'a> PolicyTarget<'a> {
    /// The listeners that a policy on this target takes effect on.
    pub fn placements(&self, world: World<'a>) -> Vec<Placement<'a>> {
        let Some(node) = self.node.found() else {
            return Vec::new();
        };
        if node.kind().is_route() {
            return attachment::placements(world, node);
        }
        let is_picked =
            |listener: &Listener| self.section.is_none_or(|name| listener.name() == name);
        vec![Placement::new(world, node, is_picked)]
    }
}

/// Empty for anything but a policy. Its selectors yield at most [`CANDIDATES`] objects together.
pub fn targets<'a>(world: World<'a>, node: &'a Node) -> Vec<PolicyTarget<'a>> {
    let Some(policy) = node.policy() else {
        return Vec::new();
    };
    let named = policy.targets.iter().map(|target| PolicyTarget {
        place: target.place,
        key: &target.key,
        section: target.section.as_deref(),
        node: world.graph.get(&target.key),
    });
    let selected = policy.selectors.iter().flat_map(|selector| {
        selected_by(world, &node.key, selector).map(|node| PolicyTarget {
            place: selector.place,
            key: &node.key,
            section: None,
            node: Lookup::Found(node),
        })
    });
    named.chain(selected.take(CANDIDATES)).collect()
}

fn selected_by<'a>(
    world: World<'a>,
    policy: &'a Key,
    selector: &'a TargetSelector,
) -> impl Iterator<Item = &'a Node> {
    let in_namespace = move |namespace| {
        let labels = selector.labels.required_labels();
        let label = world
            .graph
            .rarest(&[selector.kind], Some(namespace), labels);
        world
            .graph
            .tagged(selector.kind, Tag::Labelled(namespace, label))
    };
    namespaces_open_to(world, policy, selector.kind)
        .into_iter()
        .flat_map(in_namespace)
        .filter(move |node| picks(world, policy, selector, node).is_yes())
}

pub fn picks(world: World<'_>, policy: &Key, selector: &TargetSelector, node: &Node) -> Truth {
    Truth::from(selector.kind == node.kind())
        .and(|| selector.labels.matches(&node.labels))
        .and(|| {
            admits(
                world,
                &selector.namespaces,
                &policy.namespace,
                &node.key.namespace,
            )
        })
        .and(|| permits(world, policy, &node.key))
}

/// The policies of a kind that name exactly this target and section.
pub fn policies_naming<'a>(
    world: World<'a>,
    kind: Kind,
    target: &Key,
    section: Option<&str>,
) -> impl Iterator<Item = &'a Node> + use<'a> {
    world.candidates(kind, Tag::Targets(target, section))
}

/// The policies of a kind that have a selector which may pick this object.
pub fn policies_that_may_select<'a>(world: World<'a>, kind: Kind, target: &Node) -> Vec<&'a Node> {
    let mut policies = Vec::new();
    if !target.kind().is_selectable() || !world.graph.has_any(kind) {
        return policies;
    }
    for scope in [Some(target.key.namespace.as_str()), None] {
        policies.extend(world.graph.selecting(kind, scope, &target.labels));
    }
    policies
}

/// The policies of a kind that name this target and section, or select the target.
pub fn policies_on<'a>(
    world: World<'a>,
    kind: Kind,
    target: &Node,
    section: Option<&str>,
) -> Vec<&'a Node> {
    let mut policies: Vec<_> = policies_naming(world, kind, &target.key, section).collect();
    if section.is_none() {
        let selects_it = |policy: &&Node| {
            let selectors = policy
                .policy()
                .map(|policy| &*policy.selectors)
                .unwrap_or_default();
            selectors
                .iter()
                .any(|selector| picks(world, &policy.key, selector, target).is_yes())
        };
        policies.extend(
            policies_that_may_select(world, kind, target)
                .into_iter()
                .filter(selects_it),
        );
    }
    policies
}

/// The policy of a kind that governs a listener: the one on the listener, else on its owner, else
/// on the Gateway.
pub fn policy_over<'a>(
    world: World<'a>,
    kind: Kind,
    placement: &Placement<'a>,
    listener: &Listener,
) -> Option<&'a Node> {
    let oldest_on = |target, section| oldest(policies_on(world, kind, target, section));
    oldest_on(placement.owner, Some(listener.name()))
        .or_else(|| oldest_on(placement.owner, None))
        .or_else(|| oldest_on(placement.gateway?, None))
}

/// A policy on a listener or Gateway that one on a route stands in front of.
pub struct OuterPolicy<'a> {
    pub policy: &'a Node,
    pub route_kind: Kind,
}

/// The policies of the same kind over the routes that `policy` targets.
pub fn outer_policies<'a>(
    world: World<'a>,
    policy: &Node,
    targets: &[PolicyTarget<'a>],
) -> Vec<OuterPolicy<'a>> {
    let mut found = Vec::new();
    for target in targets
        .iter()
        .filter(|target| target.key.kind.is_route())
        .take(CANDIDATES)
    {
        for placement in target.placements(world) {
            let over = placement
                .listeners
                .iter()
                .filter_map(|listener| policy_over(world, policy.kind(), &placement, listener));
            found.extend(over.map(|policy| OuterPolicy {
                policy,
                route_kind: target.key.kind,
            }));
        }
    }
    found.retain(|outer| outer.policy.key != policy.key);
    found.sort_by_key(|outer| (outer.route_kind, &outer.policy.key));
    found.dedup_by_key(|outer| (outer.route_kind, &outer.policy.key));
    found
}
