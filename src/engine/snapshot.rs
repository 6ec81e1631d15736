//! Everything that a review reads besides the object.

use std::sync::Arc;

use crate::engine::config::enforcement::Enforcement;
use crate::engine::graph::{Graph, Node, World};
use crate::engine::model::budget::Budget;
use crate::engine::rules::table;
use crate::engine::rules::{self, Linked, Note, RuleResults};
use crate::engine::schema::{Catalog, CrdSet};

/// It never changes: a watch publishes a new one.
#[derive(Clone)]
pub struct Snapshot {
    pub catalog: Arc<Catalog>,
    pub next_crds: Option<Arc<CrdSet>>,
    pub graph: Graph,
    pub enforcement: Arc<Enforcement>,
}

impl Snapshot {
    /// What the cross-object rules that are on say of a node, in this graph or in a changed one.
    pub fn faults_of<'a>(
        &self,
        world: World<'a>,
        node: &'a Node,
        budget: &'a Budget,
    ) -> RuleResults<Note<'a>> {
        let checks = table::checks_of(node.kind()).iter().copied();
        let checks = checks
            .filter(|check| check.is_across() && self.enforcement.counts_for_impact(check.rule.id));
        rules::run_across(checks, &Linked::new(world, node), budget)
    }

    pub fn world(&self) -> World<'_> {
        let settings = &self.enforcement.settings;
        World {
            graph: &self.graph,
            catalog: &self.catalog,
            versions: settings.versions,
            switches: &settings.switches,
            classes: &settings.gateway_classes,
            controller_namespaces: &settings.controller_namespaces,
        }
    }
}
