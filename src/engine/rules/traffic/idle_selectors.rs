//! Selectors that match nothing, so that what they protect or lead to is not there.
//!
//! Operators make pods that no manifest shows. So a selector of pods is reported only when a known
//! workload nearly matches it, which is what a slip looks like.

use super::POLICY_ENGINE;
use crate::engine::graph::CANDIDATES;
use crate::engine::graph::links::permission::namespaces_open_to;
use crate::engine::graph::links::targets::picks;
use crate::engine::graph::nodes::network_policy::{
    Attribute, Direction, Effect, Peer, PodSelector,
};
use crate::engine::graph::nodes::policy::TargetSelector;
use crate::engine::graph::nodes::service::PodPort;
use crate::engine::model::kind::{NETWORK_POLICIES, WORKLOADS};
use crate::engine::model::labels::Requirement;
use crate::engine::model::lookup::Completeness;
use crate::engine::model::spelling::closest;
use crate::engine::rules::prelude::*;
use crate::engine::traffic::endpoint::Pods;
use crate::engine::traffic::{matching, pods, proxies};

/// The workloads of a namespace that are compared with one selector.
const COMPARED: usize = 512;

/// The labels that say which application a pod is.
const NAME_KEYS: [&str; 5] = [
    "app",
    "name",
    "k8s-app",
    "app.kubernetes.io/name",
    "app.kubernetes.io/instance",
];

pub static CHECKS: &[Check] = &[
    Check::across(
        &SELECTS_NO_WORKLOAD,
        NETWORK_POLICIES,
        policy_selects_nothing,
    ),
    Check::across(
        &SERVICE_SELECTS_NO_WORKLOAD,
        &[Kind::Service],
        service_selects_nothing,
    ),
    Check::across(&TARGET_PORT_MISSING, &[Kind::Service], target_port_missing),
    Check::across(
        &TARGET_SELECTOR_IDLE,
        &[
            Kind::BackendTrafficPolicy,
            Kind::ClientTrafficPolicy,
            Kind::EnvoyExtensionPolicy,
            Kind::SecurityPolicy,
        ],
        target_selector_idle,
    ),
];

/// How well the pods of a namespace are known, for one selector.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sight {
    All,
    /// Some are not seen, but nothing about them resembles the selector.
    Enough,
}

pub(super) fn sight(world: World<'_>, namespace: &str, wanted: &[(&str, &str)]) -> Option<Sight> {
    let graph = world.graph;
    let values: Vec<_> = wanted.iter().map(|(_, value)| *value).collect();
    let is_hidden = graph.coverage().is_some_and(|coverage| {
        let is_elsewhere = |kind: &Kind| {
            coverage
                .possible(*kind, namespace)
                .any(|key| graph.shared(key).is_none())
        };
        coverage.has_hole_like(Kind::Deployment, namespace, &values)
            || WORKLOADS.iter().any(is_elsewhere)
    });
    if is_hidden || graph.completeness(Kind::Deployment) != Completeness::Complete {
        None
    } else if pods::knows_workloads(world, Some(namespace)) {
        Some(Sight::All)
    } else {
        graph.coverage().map(|_| Sight::Enough)
    }
}

/// A workload that the requirements were probably meant for, and how it differs.
fn near_miss<'a>(
    world: World<'a>,
    namespace: &'a str,
    requirements: &[&'a Requirement],
) -> Option<(&'a Node, String)> {
    let wanted: Vec<_> = requirements
        .iter()
        .filter_map(|one| one.exact_label())
        .collect();
    let sight = sight(world, namespace, &wanted).filter(|_| !wanted.is_empty())?;
    for node in pods::workloads(world, Some(namespace), None).take(COMPARED) {
        if let Some(difference) = slip_in(node, &wanted) {
            return Some((node, difference));
        }
    }
    let holds = |node: &&Node| {
        let pods = Pods::of(node);
        requirements
            .iter()
            .all(|one| one.holds(pods.label(&one.key)).is_yes())
    };
    let everywhere = pods::workloads_with(world, None, wanted.into_iter());
    let elsewhere = everywhere
        .take(CANDIDATES)
        .find(holds)
        .filter(|_| sight == Sight::All)?;
    let difference = format!("has these labels, but is not in {namespace:?}");
    (elsewhere.key.namespace != namespace).then_some((elsewhere, difference))
}

/// What a workload has in place of a label that is asked for, if each one that it lacks is a slip.
fn slip_in(node: &Node, wanted: &[(&str, &str)]) -> Option<String> {
    let failing = wanted
        .iter()
        .filter(|(key, value)| node.labels.get(key) != Lookup::Found(value));
    let has_the_rest = wanted.len() > 1 && failing.clone().count() == 1;
    let is_named_by_another = |key: &str| {
        wanted
            .iter()
            .any(|(own, _)| *own != key && NAME_KEYS.contains(own))
    };
    let explain = |&(key, value): &(&str, &str)| {
        if let Some(label) = similar_label(node, key, value) {
            return Some(format!("has {label}"));
        }
        let same_value = node.labels.iter().find(|(_, own)| *own == Some(value));
        match (same_value, node.labels.get(key)) {
            // A chart's upgrade renames a key, and keeps its value.
            (Some((other, _)), Lookup::Absent) => Some(format!("has {other}: {value}")),
            (_, Lookup::Found(own)) if node.key.name == value => Some(format!("has {key}: {own}")),
            (_, Lookup::Absent)
                if node.key.name == value || has_the_rest && is_named_by_another(key) =>
            {
                Some(format!("has no label {key}"))
            }
            _ => None,
        }
    };
    let differences: Vec<_> = failing.map(explain).collect::<Option<_>>()?;
    differences.into_iter().next()
}

/// The same value under another key for a name, or a value like it under the same key.
pub(super) fn similar_label(node: &Node, key: &str, value: &str) -> Option<String> {
    let has_word = |text: &str, word: &str| {
        text.strip_suffix(word)
            .is_some_and(|rest| rest.ends_with('-'))
            || text
                .strip_prefix(word)
                .is_some_and(|rest| rest.starts_with('-'))
    };
    let is_similar = |(own_key, own): &(&str, Option<&str>)| match *own {
        Some(own) if *own_key == key => {
            has_word(own, value) || closest(value, [own]).is_some() && value.len() > 3
        }
        Some(own) => {
            own == value
                && (NAME_KEYS.contains(&key) && NAME_KEYS.contains(own_key)
                    || closest(key, [*own_key]).is_some())
        }
        None => false,
    };
    let (key, value) = node.labels.iter().find(is_similar)?;
    Some(format!("{key}: {}", value?))
}

static SELECTS_NO_WORKLOAD: Rule = Rule {
    id: "traffic/policy-selects-no-workload",
    severity: Severity::Warning,
    summary: "A network policy's selector, or one of its peers, matches no workload, while one \
        has labels like it or has them in another namespace. Or it asks for a namespace's name \
        under a label that no namespace has, or as a label of pods.",
    effect: "The policy protects nothing, or the entry allows nobody.",
    fix: "Use the labels of the pod template. A peer is in the policy's namespace unless it \
        names another.",
    upstream: POLICY_ENGINE,
};

fn policy_selects_nothing<'a>(linked: &Linked<'a>, report: &mut Report<'a>) {
    let Linked { world, node, .. } = *linked;
    let mut selectors = Vec::new();
    for rule in node.policy_rules() {
        selectors.push((&rule.pods, "the policy would apply to no pod"));
        let entries = Direction::BOTH
            .into_iter()
            .flat_map(|direction| &rule.side(direction).entries);
        for peer in entries
            .filter(|entry| entry.effect == Effect::Allow)
            .flat_map(|entry| &entry.peers)
        {
            if let Peer::Pods(selector) = peer {
                selectors.push((selector, "it would allow nobody"));
            }
        }
    }
    for (selector, outcome) in selectors.into_iter().take(CANDIDATES) {
        if asks_pod_for_namespace_name(selector) {
            let message = format!(
                "kubernetes.io/metadata.name is a label of namespaces and not of pods, so {outcome}"
            )
            .help(
                "Use a namespaceSelector, or in Cilium's policies the key \
                 io.kubernetes.pod.namespace",
            );
            report.add(selector.place, message);
        } else if let Some(key) = matching::ignored_label(world, selector) {
            let message =
                format!("Cilium leaves the label {key:?} out of a pod's identity, so {outcome}");
            report.add(
                selector.place,
                message.help("Select the pods by another label"),
            );
        } else if let Some((namespace, key)) = meant_namespace(world, selector) {
            let message =
                format!("no namespace has this {key:?} label, so {outcome}").help(format!(
                    "To select {namespace} by its name, use the label kubernetes.io/metadata.name"
                ));
            report.add(selector.place, message.about(&namespace.key));
        } else if let Some((workload, difference)) = meant_workload(world, selector) {
            let message =
                format!("this matches no workload, so {outcome}. {workload} {difference}");
            report.add(selector.place, message.about(&workload.key));
        }
    }
}

fn asks_pod_for_namespace_name(selector: &PodSelector) -> bool {
    let mut labels = selector
        .requirements(Attribute::Label)
        .filter_map(Requirement::exact_label);
    labels.any(|(key, _)| key == "kubernetes.io/metadata.name")
}

/// The namespace whose name a selector asks for under a label that no namespace has, and that key.
fn meant_namespace<'a>(world: World<'a>, selector: &'a PodSelector) -> Option<(&'a Node, &'a str)> {
    let graph = world.graph;
    let (key, name) = selector
        .requirements(Attribute::NamespaceLabel)
        .filter_map(Requirement::exact_label)
        .find(|(key, _)| *key != "kubernetes.io/metadata.name" && key.contains("name"))?;
    let namespace = graph.get(&Key::new(Kind::Namespace, "", name)).found()?;
    let lacks_it = |other: &Node| match other.labels.get(key) {
        Lookup::Found(value) => value != name,
        label => label.is_absent(),
    };
    let is_idle = graph.knows_all(Kind::Namespace) && graph.all(Kind::Namespace).all(lacks_it);
    is_idle.then_some((namespace, key))
}

fn meant_workload<'a>(world: World<'a>, selector: &'a PodSelector) -> Option<(&'a Node, String)> {
    // Pods of another cluster are never in the graph.
    if selector.reads(Attribute::Cluster)
        || pods::possibly_selected(world, selector).next().is_some()
    {
        return None;
    }
    let namespace = selector.only_namespace();
    let requirements: Vec<_> = selector.requirements(Attribute::Label).collect();
    let relabelled =
        relabelled(world, selector).filter(|_| pods::knows_workloads(world, namespace));
    relabelled
        .or_else(|| near_miss(world, namespace?, &requirements))
        .or_else(|| renamed_key(world, selector))
        .or_else(|| proxies_elsewhere(world, selector))
}

/// A workload that the selector names, and that has its one other value under another key, as after
/// a chart's upgrade. That is too close to be chance, even where some pods are not seen.
fn renamed_key<'a>(world: World<'a>, selector: &'a PodSelector) -> Option<(&'a Node, String)> {
    let namespace = selector
        .only_namespace()
        .filter(|_| world.graph.coverage().is_some())?;
    let wanted: Vec<_> = selector.required_labels().collect();
    let name = wanted.iter().find(|(key, _)| NAME_KEYS.contains(key))?;
    let mut named = pods::workloads(world, Some(namespace), Some(*name)).take(COMPARED);
    named.find_map(|node| {
        let mut failing = wanted
            .iter()
            .filter(|(key, value)| node.labels.get(key) != Lookup::Found(value));
        let (Some((key, value)), None) = (failing.next(), failing.next()) else {
            return None;
        };
        let is_its_new_key =
            |(other, own): &(&str, Option<&str>)| *own == Some(value) && !NAME_KEYS.contains(other);
        let (other, _) = node.labels.iter().find(is_its_new_key)?;
        let is_renamed = !NAME_KEYS.contains(key) && node.labels.get(key).is_absent();
        is_renamed.then(|| (node, format!("has {other}: {value}")))
    })
}

/// The Gateway whose proxies a selector names by their own labels, in the wrong namespace.
fn proxies_elsewhere<'a>(world: World<'a>, selector: &PodSelector) -> Option<(&'a Node, String)> {
    let namespace = selector.only_namespace()?;
    let (_, name) = selector
        .required_labels()
        .find(|(key, _)| *key == proxies::OWNER_NAME)?;
    let gateway = world
        .graph
        .all(Kind::Gateway)
        .take(COMPARED)
        .find(|it| it.key.name == name)?;
    let actual = proxies::envoy_pods(world, gateway)?.namespace?;
    (actual != namespace).then(|| {
        (
            gateway,
            format!("has its proxies in {actual:?}, and this looks in {namespace:?}"),
        )
    })
}

/// A workload that the selector picked before the change under review, and that is still there.
fn relabelled<'a>(world: World<'a>, selector: &'a PodSelector) -> Option<(&'a Node, String)> {
    let before = World {
        graph: world.graph.former()?,
        ..world
    };
    let picked = pods::sample(before, selector)
        .into_iter()
        .filter_map(|pods| pods.owner);
    let mut workloads = picked.filter_map(|former| world.graph.get(&former.key).found());
    let workload = workloads.find(|node| node.workload().is_some())?;
    Some((workload, "no longer has these labels".to_owned()))
}

static SERVICE_SELECTS_NO_WORKLOAD: Rule = Rule {
    id: "traffic/service-selects-no-workload",
    severity: Severity::Warning,
    summary: "A Service's selector matches no workload, while one has labels like it or has them \
        in another namespace.",
    effect: "The Service has no endpoints, and connections to it are refused.",
    fix: "Use the labels of the pod template, and put the Service in the namespace of its pods.",
    upstream: "Kubernetes 1.34",
};

fn service_selects_nothing<'a>(linked: &Linked<'a>, report: &mut Report<'a>) {
    let Linked { world, node, .. } = *linked;
    let Some(selector) = node
        .service()
        .and_then(|service| service.selector.as_ref().found())
    else {
        return;
    };
    // Tools create a Service before its workload, and a second copy of an application is no slip.
    if pods::behind(world, node).next().is_some() {
        return;
    }
    let requirements: Vec<_> = selector.requirements.iter().collect();
    if let Some((workload, difference)) = near_miss(world, &node.key.namespace, &requirements)
        && pods::services_of(world, &Pods::of(workload))
            .iter()
            .all(|other| linked.is(other))
    {
        let message = format!(
            "this matches no workload, so the Service would have no endpoints. {workload} \
             {difference}"
        );
        report.add(node.spec.field("selector"), message.about(&workload.key));
    }
}

static TARGET_PORT_MISSING: Rule = Rule {
    id: "traffic/target-port-missing",
    severity: Severity::Warning,
    summary: "A Service's `targetPort` is a name that none of its pods gives to a port.",
    effect: "That port of the Service has no endpoints.",
    fix: "Name the container's port, or write its number.",
    upstream: "Kubernetes 1.34",
};

fn target_port_missing<'a>(linked: &Linked<'a>, report: &mut Report<'a>) {
    let ports = linked
        .node
        .service()
        .into_iter()
        .flat_map(|service| &service.ports);
    for port in ports.take(CANDIDATES) {
        let Some(PodPort::Name(name)) = &port.target else {
            continue;
        };
        let mut behind = pods::behind(linked.world, linked.node).peekable();
        if let Some(workload) = behind.peek().and_then(|pods| pods.owner)
            && behind.all(|pods| pods.named_port(name).is_absent())
        {
            let message = format!(
                "{workload} has no port named {name:?}, so this port would have no endpoints"
            )
            .help("Name the container's port, or write its number");
            report.add(port.place.field("targetPort"), message.about(&workload.key));
        }
    }
}

static TARGET_SELECTOR_IDLE: Rule = Rule {
    id: "traffic/target-selector-matches-nothing",
    severity: Severity::Warning,
    summary: "An entry of `targetSelectors` matches no object, and the policy has no other target.",
    effect: "The policy does nothing, and gets no status. A SecurityPolicy then protects nothing.",
    fix: "Correct the labels, or put the policy in the namespace of its targets: a selector \
        stays in its own unless it has `namespaces` and a grant.",
    upstream: ENVOY_GATEWAY,
};

fn may_pick_any(world: World<'_>, policy: &Key, selector: &TargetSelector) -> bool {
    let graph = world.graph;
    let may_pick_in = |namespace: &str| {
        !graph.knows_all_in(selector.kind, namespace)
            || graph
                .in_namespace(selector.kind, namespace)
                .any(|node| !picks(world, policy, selector, node).is_no())
    };
    !graph.knows_all(Kind::ReferenceGrant) && selector.leaves_home()
        || namespaces_open_to(world, policy, selector.kind)
            .into_iter()
            .any(may_pick_in)
}

fn target_selector_idle<'a>(linked: &Linked<'a>, report: &mut Report<'a>) {
    let Linked { world, node, .. } = *linked;
    let Some(policy) = node.policy().filter(|policy| policy.targets.is_empty()) else {
        return;
    };
    let Some(first) = policy.selectors.first() else {
        return;
    };
    if policy
        .selectors
        .iter()
        .any(|selector| may_pick_any(world, &node.key, selector))
    {
        return;
    }
    let kind = first.kind;
    let text = format!(
        "this matches no {kind} that the policy can reach from {:?}, so the policy would do \
         nothing",
        node.key.namespace
    );
    let mut others = world.graph.all(kind).take(COMPARED);
    match others.find(|other| first.labels.matches(&other.labels).is_yes()) {
        Some(other) => report.add(
            first.place,
            text.help(format!("{other} has these labels: move the policy there"))
                .about(&other.key),
        ),
        None => report.add(first.place, text.help("Correct the labels")),
    }
}
