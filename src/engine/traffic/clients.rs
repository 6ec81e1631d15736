//! The Services that a workload is set up to call.

use crate::engine::graph::nodes::call::{Call, SettingsSource};
use crate::engine::graph::tag::Tag;
use crate::engine::graph::{Node, World};
use crate::engine::model::kind::WORKLOADS;

/// A call, with its place in the workload.
pub struct Dialled<'a> {
    pub call: Call,
    /// The ConfigMap that has the address, if the workload does not.
    pub config_map: Option<&'a Node>,
}

/// One for each Service and port.
pub fn calls_of<'a>(world: World<'a>, node: &'a Node) -> Vec<Dialled<'a>> {
    let Some(workload) = node.workload() else {
        return Vec::new();
    };
    let own = workload.calls.iter().map(|call| Dialled {
        call: call.clone(),
        config_map: None,
    });
    let read = workload
        .settings
        .iter()
        .flat_map(|source| calls_in(world, source));
    let mut calls = Vec::<Dialled<'a>>::new();
    for dialled in own.chain(read) {
        let Call { service, port, .. } = &dialled.call;
        if !calls
            .iter()
            .any(|it| it.call.service == *service && it.call.port == *port)
        {
            calls.push(dialled);
        }
    }
    calls
}

fn calls_in<'a>(world: World<'a>, source: &'a SettingsSource) -> impl Iterator<Item = Dialled<'a>> {
    let config_map = world.graph.get(&source.config_map).found();
    let calls = config_map
        .and_then(Node::data)
        .into_iter()
        .flat_map(|data| &data.calls);
    let read = calls.filter(|(key, _)| source.key.as_ref().is_none_or(|wanted| wanted == key));
    read.map(move |(_, call)| Dialled {
        call: Call {
            place: source.place,
            ..call.clone()
        },
        config_map,
    })
}

/// The workloads that read a ConfigMap.
pub fn readers_of<'a>(world: World<'a>, config_map: &'a Node) -> impl Iterator<Item = &'a Node> {
    let tag = Tag::RefersTo(&config_map.key);
    WORKLOADS
        .iter()
        .flat_map(move |kind| world.graph.tagged(*kind, tag))
}
