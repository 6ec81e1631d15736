//! Finding the pods that a selector picks.

use super::endpoint::Pods;
use super::matching::{has_labels, selects_pods};
use super::{proxies, setup};
use crate::engine::graph::nodes::network_policy::PodSelector;
use crate::engine::graph::nodes::workload::is_indexed_label;
use crate::engine::graph::tag::{Label, Tag};
use crate::engine::graph::{CANDIDATES, Node, World};
use crate::engine::model::kind::{Kind, WORKLOADS, Watching};
use crate::engine::model::labels::Labels;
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

/// The workloads that may have all of these labels, in one namespace or in all.
pub fn workloads_with<'a, I: Iterator<Item = (&'a str, &'a str)>>(
    world: World<'a>,
    namespace: Option<&'a str>,
    labels: I,
) -> impl Iterator<Item = &'a Node> + use<'a, I> {
    let label = world
        .graph
        .rarest(WORKLOADS, namespace, labels.filter(is_indexed_label));
    workloads(world, namespace, label)
}

/// The pods that a policy's selector picks or may pick, with the proxies that Envoy Gateway would
/// make.
pub fn possibly_selected<'a>(
    world: World<'a>,
    selector: &'a PodSelector,
) -> impl Iterator<Item = Pods<'a>> {
    let namespace = selector.only_namespace();
    let running = workloads_with(world, namespace, selector.required_labels()).map(Pods::of);
    let to_be_made = std::iter::once_with(move || unseen_proxies(world, selector)).flatten();
    running
        .chain(to_be_made)
        .filter(move |pods| !selects_pods(world, selector, pods).is_no())
}

/// The proxies that are not in the graph and may run where a selector looks. Those of very many
/// Gateways are stood for by pods of which nothing is known.
fn unseen_proxies<'a>(world: World<'a>, selector: &'a PodSelector) -> Vec<Pods<'a>> {
    let namespace = selector.only_namespace();
    let home = setup::ProxyHome::of(world);
    let may_run_in = |actual: Option<&str>| {
        namespace
            .zip(actual)
            .is_none_or(|(wanted, actual)| wanted == actual)
    };
    let gateways = || {
        let all = world.graph.all(Kind::Gateway);
        all.filter(|gateway| may_run_in(home.namespace(&gateway.key.namespace)))
    };
    let are_very_many = match home {
        setup::ProxyHome::BesideController(actual) if !may_run_in(actual) => return Vec::new(),
        setup::ProxyHome::BesideController(_) => world.graph.len(Kind::Gateway) > CANDIDATES,
        setup::ProxyHome::BesideEachGateway => gateways().nth(CANDIDATES).is_some(),
    };
    let rest = are_very_many.then(|| Pods::imagined(None, Labels::default()));
    // Nearly every selector is for an application, and then those pods can stand for all.
    if are_very_many && !selector.required_labels().all(proxies::is_generated_label) {
        return Vec::from_iter(rest);
    }
    let first = gateways().take(CANDIDATES);
    let found = first.filter_map(|gateway| proxies::envoy_pods(world, gateway));
    found
        .filter(|pods| pods.workload().is_none())
        .chain(rest)
        .collect()
}

/// All the pods that a selector surely picks. `None` for more than a rule should compare.
pub fn all_if_few<'a>(world: World<'a>, selector: &'a PodSelector) -> Option<Vec<Pods<'a>>> {
    let mut found: Vec<_> = possibly_selected(world, selector)
        .take(CANDIDATES + 1)
        .collect();
    if found.len() > CANDIDATES {
        return None;
    }
    found.retain(|pods| selects_pods(world, selector, pods).is_yes() && !pods.is_on_host_network());
    Some(found)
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
    let required = selector.required_labels();
    let labels = Labels::default().with(required.map(|(key, value)| (key, Some(value))));
    vec![Pods::imagined(selector.only_namespace(), labels)]
}

/// The pods that are behind a Service, or may be.
pub fn behind<'a>(world: World<'a>, service: &'a Node) -> impl Iterator<Item = Pods<'a>> {
    let selector = service
        .service()
        .and_then(|service| service.selector.as_ref().found());
    selector.into_iter().flat_map(move |selector| {
        let namespace = Some(service.key.namespace.as_str());
        let candidates = workloads_with(world, namespace, selector.required_labels());
        candidates
            .map(Pods::of)
            .filter(|pods| !has_labels(selector, pods).is_no())
    })
}

/// The pods that get a Service's traffic: those behind it, unless Cilium redirects it to others.
pub fn answering<'a>(world: World<'a>, service: &'a Node) -> Vec<Pods<'a>> {
    let redirects = world
        .graph
        .tagged(Kind::CiliumLocalRedirectPolicy, Tag::RefersTo(&service.key));
    let mut local = Vec::new();
    for redirect in redirects.filter_map(Node::local_redirect) {
        let namespace = Some(service.key.namespace.as_str());
        let candidates = workloads_with(world, namespace, redirect.pods.required_labels());
        local.extend(
            candidates
                .map(Pods::of)
                .filter(|pods| has_labels(&redirect.pods, pods).is_yes()),
        );
    }
    // With no pod to redirect to, Cilium leaves the Service as it is.
    if local.is_empty() || !setup::may_redirect_locally(world) {
        return behind(world, service).collect();
    }
    local
}

/// The Services that these pods are behind, or may be.
pub fn services_of<'a>(world: World<'a>, pods: &Pods<'_>) -> Vec<&'a Node> {
    let Some(namespace) = pods.namespace else {
        return Vec::new();
    };
    let mut services = world
        .graph
        .selecting(Kind::Service, Some(namespace), &pods.labels);
    services.retain(|node| {
        let selector = node
            .service()
            .and_then(|service| service.selector.as_ref().found());
        selector.is_some_and(|selector| !has_labels(selector, pods).is_no())
    });
    services
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::testing::cluster;

    #[test]
    fn among_very_many_gateways_only_a_selector_for_proxies_gets_each_of_them() {
        let controller = "gateway.envoyproxy.io/gatewayclass-controller";
        let mut objects =
            format!("GatewayClass envoy {{spec: {{controllerName: {controller}}}}}\n");
        for number in 0..=CANDIDATES {
            objects += &format!("Gateway g{number} {{spec: {{gatewayClassName: envoy}}}}\n");
        }
        for (name, expected) in [("envoy", CANDIDATES + 1), ("cart", 1)] {
            let snapshot = cluster(&format!(
                "{objects}CiliumClusterwideNetworkPolicy a {{spec: {{ingress: [{{}}], \
                 endpointSelector: {{matchLabels: {{app.kubernetes.io/name: {name}}}}}}}}}"
            ));
            let mut policies = snapshot.graph.all(Kind::CiliumClusterwideNetworkPolicy);
            let selector = &policies.next().unwrap().policy_rules()[0].pods;
            let found = possibly_selected(snapshot.world(), selector).count();
            assert_eq!(found, expected, "{name}");
        }
    }
}
