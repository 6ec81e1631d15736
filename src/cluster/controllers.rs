//! The controllers' ConfigMaps, which are read by name so that no other need be readable.
//!
//! They share their kind's index with the watch of all ConfigMaps' metadata, where that is on.

use super::api::{Cluster, Collection, WatchEvent};
use super::raw::Raw;
use crate::engine::graph::nodes::installation::CONFIG_MAPS;
use crate::engine::graph::tag::Tag;
use crate::engine::graph::{Detail, Graph, Node};
use crate::engine::model::key::Key;
use crate::engine::model::kind::{Gvk, Kind};
use crate::engine::model::release::Controller;

const KIND: Kind = Kind::ConfigMap;

/// In any namespace.
pub fn sources(cluster: &Cluster) -> impl Iterator<Item = (Controller, Collection)> {
    let all = cluster.collection(Gvk::new("v1", KIND.name()), KIND.plural());
    let named = CONFIG_MAPS.into_iter();
    named.map(move |(name, controller)| (controller, all.clone().named(name)))
}

pub fn is_read_by_name(kind: Kind, raw: &Raw) -> bool {
    kind == KIND && CONFIG_MAPS.iter().any(|(name, _)| *name == raw.name())
}

pub fn node_of(raw: &Raw) -> Option<Node> {
    Node::new(KIND, &raw.parse()?, Detail::Whole)
}

/// Those of a kind that a new list of that kind must not drop.
pub fn kept_nodes(graph: &Graph, kind: Kind) -> Vec<Node> {
    let controllers = CONFIG_MAPS.iter().filter(|_| kind == KIND);
    let nodes = controllers.flat_map(|(_, it)| graph.tagged(KIND, Tag::Installs(*it)));
    nodes.cloned().collect()
}

/// `publish` applies an edit to the graph. While the watch is down, what it last saw stays.
pub async fn follow(
    controller: Controller,
    source: Collection,
    publish: impl Fn(&mut dyn FnMut(&mut Graph)),
) {
    let mut listed = Vec::new();
    let take = |change| match change {
        WatchEvent::Listing => listed.clear(),
        WatchEvent::ListedOne(raw) => listed.extend(node_of(&raw)),
        WatchEvent::Listed => publish(&mut |graph| {
            let earlier = graph.tagged(KIND, Tag::Installs(controller));
            let earlier: Vec<_> = earlier.map(|node| node.key.clone()).collect();
            earlier.iter().for_each(|key| graph.remove(key));
            listed.drain(..).for_each(|node| graph.add(node));
        }),
        WatchEvent::Written(raw) => {
            publish(&mut |graph| node_of(&raw).into_iter().for_each(|node| graph.add(node)));
        }
        WatchEvent::Deleted(raw) => {
            let key = Key::new(KIND, raw.namespace().unwrap_or_default(), raw.name());
            publish(&mut |graph| graph.remove(&key));
        }
        WatchEvent::Lost => {}
    };
    source.watch(take).await;
}
