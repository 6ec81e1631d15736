//! Whether anything is behind a Service to answer.

use crate::engine::graph::tag::Tag;
use crate::engine::graph::{Node, World};
use crate::engine::model::kind::{Kind, WORKLOADS};
use crate::engine::model::truth::Truth;
use crate::engine::traffic::pods;

/// Whether a connection is answered all the same, and why not. `None` when nothing speaks against it.
pub fn lack_of_endpoints<'a>(world: World<'a>, service: &'a Node) -> Option<(Truth, &'static str)> {
    let slices = world
        .graph
        .tagged(Kind::EndpointSlice, Tag::RefersTo(&service.key));
    let mut slices = slices.filter_map(Node::endpoint_slice).peekable();
    if slices.peek().is_some() {
        let is_ready = slices.any(|slice| slice.has_ready_endpoint);
        return (!is_ready).then_some((Truth::No, "It has no ready endpoint."));
    }
    service.service()?.selector.as_ref().found()?;
    let namespace = service.key.namespace.as_str();
    let mut behind = pods::behind(world, service).peekable();
    if behind.peek().is_none() {
        // Operators make pods that no repository shows, however whole it is taken to be.
        let sure = world.graph.without_assumptions();
        let graph = sure.as_ref().unwrap_or(world.graph);
        let knows_pods = WORKLOADS
            .iter()
            .all(|kind| graph.knows_all_in(*kind, namespace));
        let reason = "Its selector matches no pod. Compare it with the labels of the pod template.";
        return knows_pods.then_some((Truth::No, reason));
    }
    let is_idle = behind.all(|pods| pods.workload().is_some_and(|it| it.is_scaled_to_zero));
    is_idle.then_some((
        Truth::Unknown,
        "Its workload has 0 replicas, unless an autoscaler adds some.",
    ))
}
