//! PodMonitors and ServiceMonitors that give Prometheus no target, which no alert notices.

use super::idle_selectors::{sight, similar_label};
use crate::engine::graph::CANDIDATES;
use crate::engine::graph::nodes::monitor::{Monitor, ScrapedPort};
use crate::engine::graph::nodes::service::PodPort;
use crate::engine::graph::nodes::workload::is_indexed_label;
use crate::engine::graph::tag::{Label, Tag};
use crate::engine::model::kind::{MONITORS, WORKLOADS};
use crate::engine::rules::prelude::*;
use crate::engine::rules::report::Message;
use crate::engine::traffic::endpoint::Pods;
use crate::engine::traffic::matching::has_labels;
use crate::engine::traffic::pods;

/// Service meshes add containers with these ports, which no template shows.
const INJECTED_PORTS: [&str; 2] = ["http-envoy-prom", "linkerd-admin"];
const INJECTED_NUMBERS: [i64; 3] = [15090, 15020, 4191];

pub static CHECKS: &[Check] = &[Check::across(&MONITOR_IDLE, MONITORS, monitor_idle)];

static MONITOR_IDLE: Rule = Rule {
    id: "traffic/monitor-finds-nothing",
    severity: Severity::Warning,
    summary: "What a PodMonitor or ServiceMonitor selects has none of the ports that it names. Or \
              it selects nothing, while a Service or workload nearly matches.",
    effect: "Prometheus gets no target, so not even one that is down.",
    fix: "A ServiceMonitor takes the labels and port names of the Service itself, and a \
          PodMonitor those of the pod template.",
    upstream: "Prometheus Operator, `monitoring.coreos.com/v1`",
};

/// The Services or the workloads that a monitor of this kind chooses among.
fn candidates<'a>(
    world: World<'a>,
    kind: Kind,
    namespace: &'a str,
    label: Label<'a>,
) -> Vec<&'a Node> {
    match kind {
        Kind::PodMonitor => pods::workloads(world, Some(namespace), label)
            .take(CANDIDATES)
            .collect(),
        _ => world
            .candidates(Kind::Service, Tag::Labelled(namespace, label))
            .collect(),
    }
}

fn may_select(monitor: &Monitor, node: &Node) -> bool {
    match node.service() {
        Some(_) => !monitor.selector.matches(&node.labels).is_no(),
        None => !has_labels(&monitor.selector, &Pods::of(node)).is_no(),
    }
}

fn lacks_port(node: &Node, port: &ScrapedPort) -> bool {
    match (port, node.service()) {
        (ScrapedPort::OfService(name), Some(service)) => service.ports.iter().all(|own| {
            own.name.is_absent() || own.name.as_ref().found().is_some_and(|own| own != name)
        }),
        (ScrapedPort::OfPod(PodPort::Name(name)), None) => {
            !INJECTED_PORTS.contains(&name.as_str()) && Pods::of(node).named_port(name).is_absent()
        }
        // Prometheus picks among the ports that are declared, by number too.
        (ScrapedPort::OfPod(PodPort::Number(number)), None) => {
            let mut declared = node.workload().into_iter().flat_map(|it| &it.ports);
            !INJECTED_NUMBERS.contains(number)
                && declared.all(|port| port.number.is_some_and(|own| own != *number))
        }
        _ => false,
    }
}

/// How a Service or workload differs from what the monitor asks for, if by a slip.
fn slip(monitor: &Monitor, node: &Node) -> Option<String> {
    let wanted = monitor
        .selector
        .requirements
        .iter()
        .filter_map(|one| one.exact_label());
    let pod_selector = node
        .service()
        .and_then(|service| service.selector.as_ref().found());
    if let Some(selector) = pod_selector
        && monitor
            .selector
            .requirements
            .iter()
            .all(|one| selector.requirements.contains(one))
    {
        return Some("has these labels in its selector, but not in its own metadata".into());
    }
    let mut failing = wanted.filter(|(key, value)| node.labels.get(key) != Lookup::Found(value));
    let (Some((key, value)), None) = (failing.next(), failing.next()) else {
        return None;
    };
    if node.service().is_some() && node.key.name == value {
        return Some(format!("has this name, but not the label {key}: {value}"));
    }
    // A Service that an operator makes is often named after one that is in sight.
    let has_port = monitor
        .endpoints
        .iter()
        .any(|(_, port)| !lacks_port(node, port));
    similar_label(node, key, value)
        .filter(|_| has_port)
        .map(|label| format!("has {label}"))
}

fn near_miss<'a>(linked: &Linked<'a>, monitor: &Monitor, namespace: &'a str) -> Option<Message> {
    let world = linked.world;
    let nearby = candidates(world, linked.node.kind(), namespace, None);
    nearby.into_iter().find_map(|node| {
        let difference = slip(monitor, node)?;
        let text =
            format!("this selects nothing, so nothing would be scraped. {node} {difference}");
        Some(text.about(&node.key))
    })
}

fn monitor_idle<'a>(linked: &Linked<'a>, report: &mut Report<'a>) {
    let Linked { world, node, .. } = *linked;
    let Some(monitor) = node.monitor() else {
        return;
    };
    let Some([namespace]) = monitor.namespaces.as_deref() else {
        return;
    };
    let targets = match node.kind() {
        Kind::PodMonitor => WORKLOADS,
        _ => &[Kind::Service],
    };
    let labels = monitor.selector.required_labels().filter(is_indexed_label);
    let Some(label) = world.graph.rarest(targets, Some(namespace), labels) else {
        return;
    };
    let wanted: Vec<_> = monitor.selector.required_labels().collect();
    let sees_enough = match node.kind() {
        Kind::PodMonitor => sight(world, namespace, &wanted).is_some(),
        _ => {
            world.graph.knows_all_in(Kind::Service, namespace)
                && pods::knows_workloads(world, Some(namespace))
        }
    };
    if !sees_enough {
        return;
    }
    let mut selected = candidates(world, node.kind(), namespace, Some(label));
    if selected.len() == CANDIDATES {
        return;
    }
    selected.retain(|other| may_select(monitor, other));
    let Some(first) = selected.first() else {
        if let Some(message) = near_miss(linked, monitor, namespace) {
            report.add(node.spec.field("selector"), message);
        }
        return;
    };
    let is_idle = |port| selected.iter().all(|other| lacks_port(other, port));
    if let Some((place, _)) = monitor.endpoints.first()
        && monitor.endpoints.iter().all(|(_, port)| is_idle(port))
    {
        let message = format!("{first} declares no such port, so nothing would be scraped");
        let help = "Declare the metrics port there, and write its name here";
        report.add(place.field("port"), message.help(help).about(&first.key));
    }
}
