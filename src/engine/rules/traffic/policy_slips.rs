//! Entries of a network policy that are about something other than what policy sees.

use ipnet::IpNet;

use super::POLICY_ENGINE;
use crate::engine::graph::CANDIDATES;
use crate::engine::graph::nodes::network_policy::{
    Direction, Effect, Numbers, Peer, PolicyEntry, PolicyRule, Ports,
};
use crate::engine::model::finding::Repair;
use crate::engine::model::kind::NETWORK_POLICIES;
use crate::engine::model::net::{self, Transport};
use crate::engine::rules::prelude::*;
use crate::engine::rules::report::Message;
use crate::engine::traffic::endpoint::{Pods, Port};
use crate::engine::traffic::matching::has_port;
use crate::engine::traffic::{pods, proxies, setup};

pub static CHECKS: &[Check] = &[
    Check::across(&SERVICE_PORT_OPENED, NETWORK_POLICIES, service_port_opened),
    Check::across(&CIDR_MATCHES_NOTHING, NETWORK_POLICIES, cidr_for_cluster),
];

static SERVICE_PORT_OPENED: Rule = Rule {
    id: "traffic/service-port-opened",
    severity: Severity::Warning,
    summary: "A policy opens the port of a Service or of a listener, and not the pod's port that \
              it leads to.",
    effect: "Policy applies after the Service's address is rewritten, so the connections are \
             still dropped.",
    fix: "Open the Service's `targetPort`. On Envoy Gateway's proxies, a listener's port below \
          1024 is 10000 higher.",
    upstream: POLICY_ENGINE,
};

/// A port that clients use, and the pod's port that it becomes.
struct Mapping<'a> {
    /// The Service or the Gateway.
    by: &'a Node,
    outer: i64,
    inner: Port,
}

fn mappings<'a>(world: World<'a>, pods: &Pods<'a>) -> Vec<Mapping<'a>> {
    let mut mappings = Vec::new();
    for by in proxies::gateways_of(world, pods) {
        for listener in by.listeners() {
            let ports = listener.port.zip(proxies::pod_port(world, by, listener));
            mappings.extend(ports.map(|(outer, inner)| Mapping {
                by,
                outer,
                inner: Port::tcp(inner),
            }));
        }
    }
    for by in pods::services_of(world, pods) {
        for port in by.service().into_iter().flat_map(|service| &service.ports) {
            let number = port
                .target
                .as_ref()
                .and_then(|target| pods.resolve(target).found());
            if let (Some(outer), Some(number), Some(transport)) =
                (port.number, number, port.transport)
            {
                mappings.push(Mapping {
                    by,
                    outer,
                    inner: Port { number, transport },
                });
            }
        }
    }
    mappings
}

/// All the pods whose ports an entry is about, or none if they are many.
pub(super) fn receivers<'a>(
    world: World<'a>,
    rule: &'a PolicyRule,
    direction: Direction,
    entry: &'a PolicyEntry,
) -> Vec<Pods<'a>> {
    if direction == Direction::Ingress {
        return pods::all_if_few(world, &rule.pods).unwrap_or_default();
    }
    let mut receivers = Vec::new();
    for peer in &entry.peers {
        match peer {
            // One for every pod, or for more than pods, may well mean the port as it stands.
            Peer::Pods(selector) if selector.requires_a_label() => {
                let Some(selected) = pods::all_if_few(world, selector) else {
                    return Vec::new();
                };
                receivers.extend(selected);
            }
            Peer::Service(key) => {
                let service = world.graph.get(key).found();
                receivers.extend(
                    service
                        .into_iter()
                        .flat_map(|service| pods::behind(world, service).take(CANDIDATES + 1)),
                );
            }
            _ => return Vec::new(),
        }
        if receivers.len() > CANDIDATES {
            return Vec::new();
        }
    }
    receivers
}

fn listens_on(pods: &Pods<'_>, mappings: &[Mapping<'_>], number: i64) -> bool {
    let mut declared = pods
        .workload()
        .into_iter()
        .flat_map(|workload| &workload.ports);
    declared.any(|port| port.number.is_none_or(|own| own == number))
        || mappings
            .iter()
            .any(|mapping| mapping.inner.number == number)
}

/// Whether this policy opens a port of these pods anywhere, so that its author knows of it.
pub(super) fn is_opened(policy: &Node, direction: Direction, pods: &Pods<'_>, port: Port) -> bool {
    let entries = policy
        .policy_rules()
        .iter()
        .flat_map(|rule| &rule.side(direction).entries);
    let ports = entries
        .filter(|entry| entry.effect == Effect::Allow)
        .flat_map(|entry| &entry.ports);
    let mut listed = ports.filter(|ports| ports.numbers != Numbers::All);
    listed.any(|ports| !has_port(ports, direction, Some(pods), port).is_no())
}

fn single_number(ports: &Ports) -> Option<i64> {
    match ports.numbers {
        Numbers::Range(first, last) if first == last => Some(first),
        _ => None,
    }
}

fn outer_port_fault(
    policy: &Node,
    direction: Direction,
    ports: &Ports,
    receivers: &[(Pods<'_>, Vec<Mapping<'_>>)],
) -> Option<Message> {
    let number = single_number(ports)?;
    if receivers
        .iter()
        .any(|(pods, mappings)| listens_on(pods, mappings, number))
    {
        return None;
    }
    let has_transport = |transport: Transport| ports.transport.is_none_or(|own| own == transport);
    receivers.iter().find_map(|(pods, mappings)| {
        let Mapping { by, inner, .. } = mappings
            .iter()
            .find(|mapping| mapping.outer == number && has_transport(mapping.inner.transport))?;
        let message = format!(
            "{number} is the port of {by}, which leads to port {} of {pods}. Policy sees the \
             pod's port, so this would open nothing",
            inner.number
        )
        .help(format!("Write {}.", inner.number));
        let repair = Repair::Replace(inner.number.into());
        (!is_opened(policy, direction, pods, *inner)).then(|| message.about(&by.key).repair(repair))
    })
}

/// The first allowing entries of a policy, which bounds the searches that one review makes.
pub(super) fn allowing_entries(
    policy: &Node,
) -> impl Iterator<Item = (&PolicyRule, Direction, &PolicyEntry)> {
    let sides = policy
        .policy_rules()
        .iter()
        .flat_map(|rule| Direction::BOTH.map(|direction| (rule, direction)));
    let entries = sides.flat_map(|(rule, direction)| {
        rule.side(direction)
            .entries
            .iter()
            .map(move |entry| (rule, direction, entry))
    });
    entries
        .filter(|(_, _, entry)| entry.effect == Effect::Allow)
        .take(CANDIDATES)
}

fn service_port_opened<'a>(linked: &Linked<'a>, report: &mut Report<'a>) {
    let Linked { world, node, .. } = *linked;
    for (rule, direction, entry) in allowing_entries(node) {
        if entry
            .ports
            .iter()
            .all(|ports| single_number(ports).is_none())
        {
            continue;
        }
        let with_mappings = |pods| {
            let mappings = mappings(world, &pods);
            (pods, mappings)
        };
        let receivers: Vec<_> = receivers(world, rule, direction, entry)
            .into_iter()
            .map(with_mappings)
            .collect();
        for ports in entry.ports.iter().take(CANDIDATES) {
            if let Some(message) = outer_port_fault(node, direction, ports, &receivers) {
                report.add(ports.place, message);
            }
        }
    }
}

static CIDR_MATCHES_NOTHING: Rule = Rule {
    id: "traffic/cidr-for-cluster",
    severity: Severity::Warning,
    summary: "A policy allows the address of a node, or the addresses of pods, by CIDR.",
    effect: "Cilium tells nodes and pods by their identity, and a CIDR matches only addresses \
             outside the cluster. So this allows nothing.",
    fix: "Use endpoint selectors for pods, and the entities `host`, `remote-node` or \
          `kube-apiserver` for nodes.",
    upstream: POLICY_ENGINE,
};

/// What in the cluster a CIDR stands for, and what to write for it.
fn cluster_addresses<'a>(
    world: World<'a>,
    cidr: IpNet,
) -> Option<(&'a Node, &'static str, &'static str)> {
    // A wider one is for a whole private network, of which the cluster happens to be a part.
    const WIDEST_FOR_PODS: u8 = 13;
    let range = net::range_of(cidr);
    let in_cluster = [Kind::Node, Kind::CiliumPodIPPool]
        .into_iter()
        .flat_map(|kind| world.graph.overlapping(kind, range));
    let in_cluster: Vec<_> = in_cluster.take(CANDIDATES).collect();
    let is_a_nodes_own = |range: net::AddressRange| range.first == range.last;
    match in_cluster.iter().find(|(range, _)| is_a_nodes_own(*range)) {
        Some((_, machine)) if is_a_nodes_own(range) && !setup::cidrs_match_nodes(world) => Some((
            machine,
            "is the address",
            "the entities host and remote-node, or kube-apiserver",
        )),
        None if cidr.prefix_len() >= WIDEST_FOR_PODS && !setup::cidrs_match_pods(world) => {
            let (_, owner) = in_cluster.first()?;
            Some((
                owner,
                "has the pod addresses",
                "an endpoint selector, or the entity cluster",
            ))
        }
        _ => None,
    }
}

fn cidr_for_cluster<'a>(linked: &Linked<'a>, report: &mut Report<'a>) {
    let Linked { world, node, .. } = *linked;
    if setup::enforcer(world) != setup::Enforcer::Cilium {
        return;
    }
    for peer in allowing_entries(node).flat_map(|(_, _, entry)| entry.peers.iter().take(CANDIDATES))
    {
        if let Peer::Cidr { place, cidr, .. } = peer
            && let Some((owner, relation, instead)) = cluster_addresses(world, *cidr)
        {
            let message = format!(
                "{cidr} {relation} of {owner}, which Cilium tells by identity and never by CIDR, \
                 so this would allow nothing there"
            )
            .help(format!("Use {instead}."));
            report.add(*place, message.about(&owner.key));
        }
    }
}
