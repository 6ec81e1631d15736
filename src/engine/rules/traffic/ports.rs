//! Ports that one object gives and the next one on the path does not have.

use super::POLICY_ENGINE;
use super::policy_slips::{allowing_entries, is_opened, receivers};
use crate::engine::graph::CANDIDATES;
use crate::engine::graph::nodes::network_policy::{Direction, Numbers, Ports};
use crate::engine::graph::nodes::service::{PodPort, Service, ServicePort};
use crate::engine::graph::nodes::workload::ContainerPort;
use crate::engine::model::kind::NETWORK_POLICIES;
use crate::engine::model::net::Transport;
use crate::engine::rules::prelude::*;
use crate::engine::rules::report::Message;
use crate::engine::traffic::endpoint::{Pods, Port};
use crate::engine::traffic::matching::{has_labels, slices_of};
use crate::engine::traffic::pods;

const KUBERNETES: &str = "Kubernetes 1.34";
/// What templates and habit put in a Service, whatever the container listens on.
const USUAL_PORTS: [i64; 7] = [80, 443, 3000, 5000, 8000, 8080, 8443];

pub static CHECKS: &[Check] = &[
    Check::across(
        &TARGET_PORT_MISMATCH,
        &[Kind::Service],
        target_port_mismatch,
    ),
    Check::across(&SLICE_PORT_MISMATCH, &[Kind::Service], slice_port_mismatch),
    Check::across(
        &SELECTS_OTHER_COMPONENT,
        &[Kind::Service],
        selects_other_component,
    ),
    Check::across(&OPENED_PORT_MISSING, NETWORK_POLICIES, opened_port_missing),
];

fn declared<'a>(pods: &Pods<'a>) -> &'a [ContainerPort] {
    pods.workload()
        .map(|workload| &*workload.ports)
        .unwrap_or_default()
}

/// TCP is the default, so only a port that is declared for UDP alone tells its protocol.
fn is_udp_only(pods: &Pods<'_>, number: i64) -> bool {
    let mut same = declared(pods)
        .iter()
        .filter(|port| port.number == Some(number))
        .peekable();
    same.peek().is_some() && same.all(|port| port.transport == Some(Transport::Udp))
}

static TARGET_PORT_MISMATCH: Rule = Rule {
    id: "traffic/target-port-mismatch",
    severity: Severity::Warning,
    summary: "A Service's only port leads to a usual web port that its pods do not declare, \
        while no Service leads to the one that they do. Or its `port` is theirs and its \
        `targetPort` is not. Or it is TCP, and theirs is UDP.",
    effect: "The Service has endpoints, and connections to them are refused.",
    fix: "Set `targetPort` and `protocol` to those of the container. If it does listen there, \
        declare that port.",
    upstream: KUBERNETES,
};

/// Such ports are often served and not declared, or declared and behind no Service.
fn is_for_operations(name: &str) -> bool {
    [
        "metric", "prom", "health", "probe", "ready", "readi", "live", "admin", "debug", "monitor",
    ]
    .iter()
    .any(|word| name.contains(word))
}

/// The one port that these pods serve on, if no Service leads to any port that they declare.
fn unreached_port(world: World<'_>, pods: &Pods<'_>, own: &Node) -> Option<i64> {
    let all = declared(pods);
    let mut serving = all
        .iter()
        .filter(|port| !port.name.as_deref().is_some_and(is_for_operations));
    let (Some(only), None) = (serving.next(), serving.next()) else {
        return None;
    };
    let number = only.number?;
    let others = pods::services_of(world, pods)
        .into_iter()
        .filter(|other| other.key != own.key);
    let mut targets = others
        .filter_map(Node::service)
        .flat_map(|service| &service.ports)
        .filter_map(|port| pods.resolve(port.target.as_ref()?).found());
    targets.all(|target| target != number).then_some(number)
}

fn mismatch(linked: &Linked<'_>, pods: &Pods<'_>, port: &ServicePort) -> Option<Message> {
    let number = pods.resolve(port.target.as_ref()?).found()?;
    if port.transport == Some(Transport::Tcp) && is_udp_only(pods, number) {
        return Some(
            format!(
                "{pods} has port {number} for UDP only, and this is TCP, so nothing would answer"
            )
            .help("Write protocol: UDP"),
        );
    }
    let may_be_declared = declared(pods)
        .iter()
        .any(|own| own.number.is_none_or(|own| own == number));
    let name = port.name.as_ref().found().map_or("", |name| name.as_str());
    if may_be_declared
        || !matches!(port.target, Some(PodPort::Number(_)))
        || is_for_operations(name)
        || is_for_operations(&linked.node.key.name)
    {
        return None;
    }
    let served = unreached_port(linked.world, pods, linked.node)?;
    // An unusual number was chosen with care, and then the declaration is what is stale.
    let is_swapped = port.number == Some(served);
    if !is_swapped && !USUAL_PORTS.contains(&number) {
        return None;
    }
    Some(
        format!(
            "this leads to port {number}, but {pods} declares {served}, so connections would \
            probably be refused"
        )
        .help(format!(
            "Write targetPort: {served}, or declare {number} in the container"
        )),
    )
}

fn has_cluster_address(service: &&Service) -> bool {
    !service.is_headless && !service.is_external_name
}

fn target_port_mismatch<'a>(linked: &Linked<'a>, report: &mut Report<'a>) {
    let service = linked.node.service().filter(has_cluster_address);
    let Some([port]) = service.map(|service| &*service.ports) else {
        return;
    };
    let behind = pods::behind(linked.world, linked.node);
    let faults: Option<Vec<_>> = behind
        .map(|pods| Some((pods.owner?, mismatch(linked, &pods, port)?)))
        .collect();
    if let Some((workload, message)) = faults.into_iter().flatten().next() {
        report.add(port.place, message.about(&workload.key));
    }
}

static SELECTS_OTHER_COMPONENT: Rule = Rule {
    id: "traffic/service-selects-other-component",
    severity: Severity::Warning,
    summary: "A Service selects two workloads. One declares its target port, and the other declares \
        only different ports, or is a CronJob.",
    effect: "Some of the Service's connections go to pods that do not listen there, and are \
        refused.",
    fix: "Add a label to the selector that only the right pods have, or name the port in \
        `targetPort`.",
    upstream: KUBERNETES,
};

fn selects_other_component<'a>(linked: &Linked<'a>, report: &mut Report<'a>) {
    let Some(service) = linked.node.service().filter(has_cluster_address) else {
        return;
    };
    // Pods that lack a port's name are left out of its endpoints, so only numbers can go astray.
    let numbers = service.ports.iter().filter_map(|port| match port.target {
        Some(PodPort::Number(number)) => Some(number),
        _ => None,
    });
    let behind: Vec<_> = pods::behind(linked.world, linked.node)
        .take(CANDIDATES)
        .collect();
    let is_selected = |pods: &Pods<'_>| {
        service
            .selector
            .as_ref()
            .found()
            .is_some_and(|it| has_labels(it, pods).is_yes())
    };
    for number in numbers.take(CANDIDATES) {
        let serves = |pods: &&Pods<'_>| declared(pods).iter().any(|own| own.number == Some(number));
        let is_another = |pods: &&Pods<'_>| {
            let runs_to_an_end = pods.owner.is_some_and(|it| it.kind() == Kind::CronJob);
            let lacks_it = declared(pods)
                .iter()
                .all(|own| own.number.is_some_and(|own| own != number));
            lacks_it && (runs_to_an_end || !declared(pods).is_empty()) && is_selected(pods)
        };
        if let Some(server) = behind.iter().find(serves)
            && let Some(other) = behind.iter().find(is_another).and_then(|pods| pods.owner)
        {
            let message = format!(
                "this also selects {other}, which has no port {number}, so some connections would be refused"
            );
            let help = format!("Add a label that only the pods of {server} have");
            return report.add(
                linked.node.spec.field("selector"),
                message.help(help).about(&other.key),
            );
        }
    }
}

static SLICE_PORT_MISMATCH: Rule = Rule {
    id: "traffic/slice-port-mismatch",
    severity: Severity::Warning,
    summary: "A Service has no selector, and none of its EndpointSlices has a port with the name \
        of one of its own.",
    effect: "Ports are paired by name, so that port has no endpoints.",
    fix: "Give the port the same name in both, or none in either.",
    upstream: KUBERNETES,
};

fn slice_port_mismatch<'a>(linked: &Linked<'a>, report: &mut Report<'a>) {
    let Linked { world, node, .. } = *linked;
    let Some(service) = node
        .service()
        .filter(|service| service.selector.is_absent())
    else {
        return;
    };
    let slices: Vec<_> = slices_of(world, &node.key).collect();
    let Some(first) = slices.first() else {
        return;
    };
    let lacks = |slice: &Node, name: &str| {
        let ports = slice
            .endpoint_slice()
            .map(|slice| &*slice.ports)
            .unwrap_or_default();
        !ports.is_empty() && ports.iter().all(|(own, _)| own != name)
    };
    for port in service.ports.iter().take(CANDIDATES) {
        if let Some(name) = port
            .name
            .as_ref()
            .map(|name| name.as_str())
            .or_default_to("")
            && slices.iter().all(|slice| lacks(slice, name))
        {
            let message =
                format!("{first} has no port named {name:?}, so this port would have no endpoints")
                    .help("Give both the same name");
            report.add(port.place, message.about(&first.key));
        }
    }
}

static OPENED_PORT_MISSING: Rule = Rule {
    id: "traffic/opened-port-missing",
    severity: Severity::Warning,
    summary: "A policy opens a port by a name that its pods do not have, or for TCP where theirs \
        is UDP.",
    effect: "The entry opens nothing, and the traffic is still dropped.",
    fix: "Use the name, or the number and protocol, of the container's port. A Service's name for \
        it does not count.",
    upstream: POLICY_ENGINE,
};

fn opening_fault(
    policy: &Node,
    direction: Direction,
    ports: &Ports,
    pods: &Pods<'_>,
) -> Option<Message> {
    match &ports.numbers {
        Numbers::Named(name, _) if pods.named_port(name).is_absent() => Some(
            format!("{pods} has no port named {name:?}, so this would open nothing")
                .help("Write the name or the number of the container's port"),
        ),
        &Numbers::Range(number, last)
            if number == last && ports.transport == Some(Transport::Tcp) =>
        {
            let port = Port {
                number,
                transport: Transport::Udp,
            };
            let is_shut = is_udp_only(pods, number) && !is_opened(policy, direction, pods, port);
            is_shut.then(|| {
                format!("{pods} has port {number} for UDP only, and this opens TCP")
                    .help("Write protocol: UDP")
            })
        }
        _ => None,
    }
}

fn opened_port_missing<'a>(linked: &Linked<'a>, report: &mut Report<'a>) {
    let Linked { world, node, .. } = *linked;
    for (rule, direction, entry) in allowing_entries(node) {
        // A policy for a whole namespace opens ports for pods that are yet to come.
        let is_blanket = direction == Direction::Ingress && !rule.pods.requires_a_label();
        if is_blanket || entry.ports.iter().all(Ports::is_every) {
            continue;
        }
        let receivers = receivers(world, rule, direction, entry);
        for ports in entry.ports.iter().take(CANDIDATES) {
            let faults: Option<Vec<_>> = receivers
                .iter()
                .map(|pods| opening_fault(node, direction, ports, pods))
                .collect();
            if let Some(message) = faults.into_iter().flatten().next() {
                report.add(ports.place, message);
            }
        }
    }
}
