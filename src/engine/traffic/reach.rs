//! Whether a client gets through a Service to any pod behind it.

use super::endpoint::{Endpoint, Pods, Port};
use super::matching::endpoint_at;
use super::pods;
use super::verdict::{Flow, Judgement, Reason, rules_over};
use crate::engine::graph::nodes::network_policy::{Direction, Effect};
use crate::engine::graph::nodes::service::ServicePort;
use crate::engine::graph::tag::Tag;
use crate::engine::graph::{CANDIDATES, Node, World};
use crate::engine::model::kind::{Kind, NETWORK_POLICIES};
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
) -> Vec<Destination<'a>> {
    let (Some(target), Some(transport)) = (&port.target, port.transport) else {
        return Vec::new();
    };
    let of_pods = |pods: Pods<'a>| Destination {
        port: pods
            .resolve(target)
            .map(|number| Port { number, transport }),
        endpoint: Endpoint::Pods(pods),
    };
    let mut found: Vec<_> = pods::behind(world, service)
        .take(CANDIDATES)
        .map(of_pods)
        .collect();
    if service
        .service()
        .is_some_and(|service| service.selector.is_absent())
    {
        found.extend(hand_written(world, service, port).take(CANDIDATES));
    }
    found
}

fn hand_written<'a>(
    world: World<'a>,
    service: &'a Node,
    port: &'a ServicePort,
) -> impl Iterator<Item = Destination<'a>> {
    let name = port.name.as_ref().found().map_or("", |name| name.as_str());
    let slices = world.candidates(Kind::EndpointSlice, Tag::RefersTo(&service.key));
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

    /// What is dropped, and by which policy.
    pub fn what(&self) -> String {
        let Self {
            from,
            to,
            port,
            judgement,
        } = self;
        let why = judgement.why_not();
        match judgement.direction {
            Direction::Ingress => {
                format!("ingress to {to} on {port} from {from} is dropped: {why}")
            }
            Direction::Egress => format!("egress from {from} to {to} on {port} is dropped: {why}"),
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
        if matches!(judgement.reason, Reason::Entry(..)) {
            return "Narrow that entry, since no allow overrides a deny".to_owned();
        }
        let flow = Flow {
            from,
            to,
            port: *port,
        };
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

fn policy_that_opens<'a>(
    world: World<'a>,
    flow: Flow<'_, 'a>,
    direction: Direction,
) -> Option<&'a Node> {
    let (own, _) = flow.ends(direction);
    let opening = rules_over(world, own)?.into_iter().find(|applied| {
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
