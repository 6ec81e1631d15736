//! Whether a client gets through a Service to any pod behind it.

use super::endpoint::{Endpoint, Port};
use super::fence::{Applied, rules_over, written_rules_over};
use super::matching::{endpoint_at, slices_of};
use super::pods;
use super::setup;
use super::verdict::{Flow, Judgement, Reason};
use crate::engine::graph::nodes::network_policy::{Direction, Effect, Tier};
use crate::engine::graph::nodes::service::ServicePort;
use crate::engine::graph::{Node, World};
use crate::engine::model::kind::NETWORK_POLICIES;
use crate::engine::model::lookup::Lookup;

/// Where a Service's port leads. Policy sees this, since the Service's address is rewritten first.
pub struct Destination<'a> {
    pub endpoint: Endpoint<'a>,
    /// Absent when the pods lack the named port.
    pub port: Lookup<Port>,
}

pub fn destinations<'a>(
    world: World<'a>,
    service: &'a Node,
    port: &'a ServicePort,
) -> impl Iterator<Item = Destination<'a>> {
    let known = port.target.as_ref().zip(port.transport);
    let of_pods = known.into_iter().flat_map(move |(target, transport)| {
        pods::answering(world, service)
            .into_iter()
            .map(move |pods| Destination {
                port: pods
                    .resolve(target)
                    .map(|number| Port { number, transport }),
                endpoint: Endpoint::Pods(pods),
            })
    });
    let has_no_selector = service.service().is_some_and(|it| it.selector.is_absent());
    let written = has_no_selector.then(|| hand_written(world, service, port));
    of_pods.chain(written.into_iter().flatten())
}

fn hand_written<'a>(
    world: World<'a>,
    service: &'a Node,
    port: &'a ServicePort,
) -> impl Iterator<Item = Destination<'a>> {
    let name = port.name.as_ref().found().map_or("", |name| name.as_str());
    let slices = slices_of(world, &service.key);
    slices
        .filter_map(Node::endpoint_slice)
        .flat_map(move |slice| {
            let number = slice
                .ports
                .iter()
                .find(|(own, _)| own == name)
                .map(|(_, number)| *number);
            let port = number
                .zip(port.transport)
                .map(|(number, transport)| Port { number, transport });
            slice.addresses.iter().map(move |address| Destination {
                endpoint: endpoint_at(world, *address),
                port: port.map_or(Lookup::Unknown, Lookup::Found),
            })
        })
}

/// A connection that policy surely drops.
pub struct Blocked<'a> {
    pub from: Endpoint<'a>,
    pub to: Endpoint<'a>,
    pub port: Port,
    pub judgement: Judgement<'a>,
}

impl<'a> Blocked<'a> {
    pub fn of(
        world: World<'a>,
        from: &Endpoint<'a>,
        to: &Endpoint<'a>,
        port: Port,
    ) -> Option<Self> {
        let judgement = Flow { from, to, port }.denial(world)?;
        Some(Self {
            from: from.clone(),
            to: to.clone(),
            port,
            judgement,
        })
    }

    /// What is dropped. The judgement says why.
    pub fn what(&self) -> String {
        let Self { from, to, port, .. } = self;
        match self.judgement.direction {
            Direction::Ingress => format!("policy drops ingress to {to} on {port} from {from}"),
            Direction::Egress => format!("policy drops egress from {from} to {to} on {port}"),
        }
    }

    /// `known_as` is the port that clients use, which a Service or a listener turns into the pod's.
    pub fn advice(&self, world: World<'a>, known_as: Option<i64>) -> String {
        let Self {
            from,
            to,
            port,
            judgement,
        } = self;
        let direction = judgement.direction;
        if let Reason::Entry(applied, _) = judgement.reason {
            let advice = match applied.tier() {
                Tier::Admin => "Narrow that entry, or accept the connection in one before it",
                Tier::Ordinary => "Narrow that entry, since no allow overrides a deny",
                Tier::Baseline => "Allow the connection in a network policy, which comes first",
            };
            return advice.to_owned();
        }
        let flow = Flow {
            from,
            to,
            port: *port,
        };
        if let Some(policy) = dropped_policy_that_opens(world, flow, direction) {
            return format!("{policy} would allow it, but Cilium does not load that policy");
        }
        if let Some(number) = known_as.filter(|number| *number != port.number)
            && let Some(policy) = policy_that_opens(
                world,
                Flow {
                    port: Port { number, ..*port },
                    ..flow
                },
                direction,
            )
        {
            return format!(
                "{policy} opens port {number}, but policy sees the pod's port: open {}",
                port.number
            );
        }
        let (_, other) = flow.ends(direction);
        match (direction, other) {
            (_, Endpoint::Anyone) => format!("Open port {port} to its clients"),
            (Direction::Ingress, _) => format!("Allow ingress from {other} on {port}"),
            (Direction::Egress, _) => format!("Allow egress to {other} on {port}"),
        }
    }
}

fn dropped_policy_that_opens<'a>(
    world: World<'a>,
    flow: Flow<'_, 'a>,
    direction: Direction,
) -> Option<&'a Node> {
    let mut rules = written_rules_over(world, flow.ends(direction).0)?;
    rules.retain(|applied| setup::enforces(world, applied.policy).is_no());
    first_that_opens(world, rules, flow, direction)
}

fn policy_that_opens<'a>(
    world: World<'a>,
    flow: Flow<'_, 'a>,
    direction: Direction,
) -> Option<&'a Node> {
    let rules = rules_over(world, flow.ends(direction).0)?;
    first_that_opens(world, rules, flow, direction)
}

fn first_that_opens<'a>(
    world: World<'a>,
    rules: Vec<Applied<'a>>,
    flow: Flow<'_, 'a>,
    direction: Direction,
) -> Option<&'a Node> {
    let opening = rules.into_iter().find(|applied| {
        let mut entries = applied.rule.side(direction).entries.iter();
        entries.any(|entry| {
            entry.effect == Effect::Allow && !flow.matches(world, direction, entry).is_no()
        })
    });
    opening.map(|applied| applied.policy)
}

/// Why no pod behind a Service's port can be reached. `None` when one can, or that is not known.
pub fn blocked<'a>(
    world: World<'a>,
    from: &Endpoint<'a>,
    service: &'a Node,
    port: &'a ServicePort,
) -> Option<Blocked<'a>> {
    let mut first = None;
    for destination in destinations(world, service, port) {
        let blocked = Blocked::of(
            world,
            from,
            &destination.endpoint,
            destination.port.found()?,
        )?;
        first.get_or_insert(blocked);
    }
    first
}

/// Most of the rules about paths have nothing to find in a graph with no network policy.
pub fn has_policies(world: World<'_>) -> bool {
    NETWORK_POLICIES
        .iter()
        .any(|kind| world.graph.has_any(*kind))
}
