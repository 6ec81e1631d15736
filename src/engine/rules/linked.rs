//! What a cross-object rule reads.

use std::cell::OnceCell;

use crate::engine::graph::controller::{Certainty, Controller, Serving};
use crate::engine::graph::links::attachment::{self, Parent, Placement};
use crate::engine::graph::links::referents::{self, Referent};
use crate::engine::graph::links::serving;
use crate::engine::graph::links::targets::{self, OuterPolicy, PolicyTarget};
use crate::engine::graph::nodes::link::Link;
use crate::engine::graph::{Node, World};

/// A node and what it is tied to, each tie worked out by the first rule that asks.
pub struct Linked<'a> {
    /// May hold this node, or another version of it.
    pub world: World<'a>,
    pub node: &'a Node,
    serving: OnceCell<Serving>,
    parents: OnceCell<Vec<Parent<'a>>>,
    referents: OnceCell<Vec<Referent<'a>>>,
    targets: OnceCell<Vec<PolicyTarget<'a>>>,
}

impl<'a> Linked<'a> {
    pub fn new(world: World<'a>, node: &'a Node) -> Self {
        Self {
            world,
            node,
            serving: OnceCell::new(),
            parents: OnceCell::new(),
            referents: OnceCell::new(),
            targets: OnceCell::new(),
        }
    }

    /// Whether `other` is this very object, or its stored version.
    pub fn is(&self, other: &Node) -> bool {
        self.node.key == other.key
    }

    pub fn served_by(&self, controller: Controller) -> Certainty {
        self.served_by_any(&[controller])
    }

    pub fn served_by_any(&self, controllers: &[Controller]) -> Certainty {
        let serving = self
            .serving
            .get_or_init(|| serving::of(self.world, self.node));
        serving.by_any(controllers)
    }

    pub fn served_by_envoy(&self) -> Certainty {
        self.served_by(Controller::EnvoyGateway)
    }

    pub fn parents(&self) -> &[Parent<'a>] {
        self.parents
            .get_or_init(|| attachment::parents(self.world, self.node))
    }

    /// Where a route is attached.
    pub fn placements(&self) -> impl Iterator<Item = &Placement<'a>> {
        self.parents().iter().filter_map(Parent::placement)
    }

    /// For a finding that rests on the route being on one certain listener.
    pub fn sure_placements(&self) -> impl Iterator<Item = &Placement<'a>> {
        self.placements().filter(|placement| placement.is_sure)
    }

    pub fn referents(&self) -> &[Referent<'a>] {
        self.referents
            .get_or_init(|| referents::referents(self.world, self.node).collect())
    }

    /// The links that lead to nothing.
    pub fn broken_links(&self) -> impl Iterator<Item = &'a Link> {
        self.node
            .links
            .iter()
            .filter(|link| self.world.graph.get(&link.key).is_absent())
    }

    pub fn targets(&self) -> &[PolicyTarget<'a>] {
        self.targets
            .get_or_init(|| targets::targets(self.world, self.node))
    }

    /// The listeners that a policy takes effect on.
    pub fn target_placements(&self) -> impl Iterator<Item = Placement<'a>> {
        self.targets()
            .iter()
            .flat_map(|target| target.placements(self.world))
    }

    /// The policies that this one is merged into.
    pub fn merge_parents(&self) -> Vec<OuterPolicy<'a>> {
        if self.node.policy().is_some_and(|policy| policy.merges) {
            targets::outer_policies(self.world, self.node, self.targets())
        } else {
            Vec::new()
        }
    }
}
