//! Finding the pods that a selector picks.

use super::endpoint::Pods;
use super::matching::{has_labels, selects_pods};
use super::{proxies, setup};
use crate::engine::graph::nodes::network_policy::{Attribute, PodSelector};
use crate::engine::graph::tag::{Label, Tag, labels_and_none};
use crate::engine::graph::{CANDIDATES, Node, World};
use crate::engine::model::kind::{Kind, WORKLOADS, Watching};
use crate::engine::model::labels::{Labels, Requirement};
use crate::engine::model::lookup::Lookup;

/// The workloads that may have this label, in one namespace or in all.
pub fn workloads<'a>(
    world: World<'a>,
    namespace: Option<&'a str>,
    label: Label<'a>,
) -> impl Iterator<Item = &'a Node> {
    let graph = world.graph;
    let kinds = WORKLOADS.iter().filter(move |kind| graph.has_any(**kind));
    kinds.flat_map(move |&kind| {
        let tag = match (namespace, label) {
            (Some(namespace), _) => Some(Tag::Labelled(namespace, label)),
            (None, label) => label.map(Tag::LabelledAnywhere),
        };
        let tagged = tag.into_iter().flat_map(move |tag| graph.tagged(kind, tag));
        let every = graph.all(kind).take_while(move |_| tag.is_none());
        let is_missed = move |node: &&Node| {
            label.is_some_and(|(key, _)| node.labels.get(key) == Lookup::Unknown)
                && namespace.is_none_or(|name| node.key.namespace == name)
        };
        let uncertain = graph.tagged(kind, Tag::HasUnknownLabel).filter(is_missed);
        tagged.chain(every).chain(uncertain)
    })
}

/// Whether every workload of a namespace, or of the cluster, is in the graph. Those that others
/// make, such as Pods, need not be.
pub fn knows_workloads(world: World<'_>, namespace: Option<&str>) -> bool {
    let mut kinds = WORKLOADS
        .iter()
        .filter(|kind| kind.watching() != Watching::Never);
    kinds.all(|kind| match namespace {
        Some(namespace) => world.graph.knows_all_in(*kind, namespace),
        None => world.graph.knows_all(*kind),
    })
}

/// The pods that a policy's selector picks or may pick, with the proxies that Envoy Gateway would
/// make.
pub fn possibly_selected<'a>(
    world: World<'a>,
    selector: &'a PodSelector,
) -> impl Iterator<Item = Pods<'a>> {
    let running =
        workloads(world, selector.only_namespace(), selector.required_label()).map(Pods::of);
    let may_run_there = move |gateway: &&'a Node| {
        let namespaces = selector
            .only_namespace()
            .zip(setup::proxy_namespace(world, &gateway.key.namespace));
        namespaces.is_none_or(|(selected, actual)| selected == actual)
    };
    let gateways = world
        .graph
        .all(Kind::Gateway)
        .filter(may_run_there)
        .take(CANDIDATES);
    let proxies = gateways.filter_map(move |gateway| proxies::envoy_pods(world, gateway));
    let to_be_made = proxies.filter(|pods| pods.workload().is_none());
    running
        .chain(to_be_made)
        .filter(move |pods| !selects_pods(world, selector, pods).is_no())
}

/// Some of the pods that a selector surely picks.
pub fn sample<'a>(world: World<'a>, selector: &'a PodSelector) -> Vec<Pods<'a>> {
    const SAMPLE: usize = 16;
    let candidates = possibly_selected(world, selector).take(CANDIDATES);
    let sure = candidates
        .filter(|pods| selects_pods(world, selector, pods).is_yes() && !pods.is_on_host_network());
    sure.take(SAMPLE).collect()
}

/// A [`sample`], or else a pod with what the selector asks for, as an operator may make one later.
pub fn sample_or_imagine<'a>(world: World<'a>, selector: &'a PodSelector) -> Vec<Pods<'a>> {
    let found = sample(world, selector);
    if !found.is_empty() {
        return found;
    }
    let required = selector
        .requirements(Attribute::Label)
        .filter_map(Requirement::exact_label);
    let labels = Labels::default().with(required.map(|(key, value)| (key, Some(value))));
    vec![Pods::imagined(selector.only_namespace(), labels)]
}

/// The pods that are behind a Service, or may be.
pub fn behind<'a>(world: World<'a>, service: &'a Node) -> impl Iterator<Item = Pods<'a>> {
    let selector = service
        .service()
        .and_then(|service| service.selector.as_ref().found());
    selector.into_iter().flat_map(move |selector| {
        let candidates = workloads(
            world,
            Some(&service.key.namespace),
            selector.required_label(),
        );
        candidates
            .map(Pods::of)
            .filter(|pods| !has_labels(selector, pods).is_no())
    })
}

/// The Services that these pods are behind, or may be.
pub fn services_of<'a>(world: World<'a>, pods: &Pods<'_>) -> Vec<&'a Node> {
    let Some(namespace) = pods.namespace else {
        return Vec::new();
    };
    let tags = labels_and_none(&pods.labels).map(|label| Tag::Selects(Some(namespace), label));
    let mut services: Vec<_> = tags
        .flat_map(|tag| world.candidates(Kind::Service, tag))
        .collect();
    services.retain(|node| {
        let selector = node
            .service()
            .and_then(|service| service.selector.as_ref().found());
        selector.is_some_and(|selector| !has_labels(selector, pods).is_no())
    });
    services
}
