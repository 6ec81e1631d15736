//! The graph, together with what the configuration says of its controllers.

use std::collections::BTreeMap;

use super::node::Node;
use super::store::Graph;
use super::switches::Switches;
use super::tag::Tag;
use crate::engine::model::key::Key;
use crate::engine::model::kind::Kind;
use crate::engine::model::lookup::Lookup;
use crate::engine::model::release::Versions;
use crate::engine::schema::Catalog;

/// Objects read under one tag. Past this a warning may be missed, but the time per object is flat.
pub const CANDIDATES: usize = 64;

#[derive(Clone, Copy)]
pub struct World<'a> {
    pub graph: &'a Graph,
    pub catalog: &'a Catalog,
    /// As configured. Rules ask [`World::profile`], which also knows what was found.
    pub versions: Versions,
    pub switches: &'a Switches,
    /// The `controllerName` of GatewayClasses that are not in the graph, by class name.
    pub classes: &'a BTreeMap<String, String>,
    /// Where a cluster's objects are believed about its controllers.
    pub controller_namespaces: &'a [String],
}

impl<'a> World<'a> {
    /// Unknown when the key is.
    pub fn find(self, key: Option<&Key>) -> Lookup<&'a Node> {
        key.map_or(Lookup::Unknown, |key| self.graph.get(key))
    }

    /// Up to [`CANDIDATES`] nodes with this tag.
    pub fn candidates(self, kind: Kind, tag: Tag<'_>) -> impl Iterator<Item = &'a Node> + use<'a> {
        self.graph.tagged(kind, tag).take(CANDIDATES)
    }
}
