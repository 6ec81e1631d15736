//! Policies that treat the cluster's own load balancers as if they were outside it.

use std::net::IpAddr;

use super::blocked_paths::message;
use crate::engine::graph::CANDIDATES;
use crate::engine::graph::links::attachment;
use crate::engine::graph::nodes::listener::Listener;
use crate::engine::graph::nodes::network_policy::{Direction, Effect, Peer, PolicyEntry};
use crate::engine::graph::tag::Tag;
use crate::engine::model::kind::NETWORK_POLICIES;
use crate::engine::model::place::Place;
use crate::engine::rules::prelude::*;
use crate::engine::traffic::addresses::Balancer;
use crate::engine::traffic::endpoint::{Endpoint, Port};
use crate::engine::traffic::reach::{self, Blocked};
use crate::engine::traffic::{pods, proxies};

pub static CHECKS: &[Check] = &[Check::across(
    &HAIRPIN_BLOCKED,
    NETWORK_POLICIES,
    hairpin_blocked,
)];

static HAIRPIN_BLOCKED: Rule = Rule {
    id: "traffic/hairpin-blocked",
    severity: Severity::Warning,
    summary: "An egress entry has the address of one of Cilium's load balancers, or a hostname \
        that Envoy Gateway serves behind one, and no policy allows the pods behind it.",
    effect: "Cilium rewrites the address before policy applies, so the connections are dropped. \
        A name that resolves to a proxy outside the cluster still works.",
    fix: "Allow egress to the pods behind the load balancer, on their own port. On Envoy \
        Gateway's proxies, 443 is 10443.",
    upstream: "Cilium 1.19, and earlier with kube-proxy replacement, as its users report",
};

fn blocked_listeners<'a>(
    world: World<'a>,
    from: &Endpoint<'a>,
    gateway: &'a Node,
    listeners: &[&Listener],
) -> Option<Blocked<'a>> {
    Balancer::of(world, gateway)?;
    let to = Endpoint::Pods(proxies::envoy_pods(world, gateway)?);
    let each = listeners.iter().map(|listener| {
        let number = proxies::pod_port(world, gateway, listener)?;
        Blocked::of(world, from, &to, Port::tcp(number))
    });
    each.collect::<Option<Vec<_>>>()?.pop()
}

fn blocked_balancer<'a>(
    world: World<'a>,
    from: &Endpoint<'a>,
    node: &'a Node,
) -> Option<Blocked<'a>> {
    let Some(service) = node.service() else {
        let listeners: Vec<_> = node.listeners().iter().collect();
        return blocked_listeners(world, from, node, &listeners);
    };
    Balancer::of(world, node)?;
    let ports = service.ports.iter();
    let each = ports.map(|port| reach::blocked(world, from, node, port));
    each.collect::<Option<Vec<_>>>()?.pop()
}

fn blocked_address<'a>(
    world: World<'a>,
    from: &Endpoint<'a>,
    address: IpAddr,
) -> Option<Blocked<'a>> {
    let owners = [Kind::Service, Kind::Gateway]
        .into_iter()
        .flat_map(|kind| world.graph.tagged(kind, Tag::Requests(address)));
    let each = owners.map(|owner| blocked_balancer(world, from, owner));
    each.collect::<Option<Vec<_>>>()?.pop()
}

pub(super) fn blocked_hostname<'a>(
    world: World<'a>,
    from: &Endpoint<'a>,
    name: &str,
) -> Option<Blocked<'a>> {
    let route = world
        .graph
        .tagged(Kind::HTTPRoute, Tag::Serves(name))
        .next()?;
    let placements = attachment::placements(world, route);
    let each = placements
        .iter()
        .map(|placement| blocked_listeners(world, from, placement.gateway?, &placement.listeners));
    each.collect::<Option<Vec<_>>>()?.pop()
}

fn single_address(peer: &Peer) -> Option<(Place, IpAddr)> {
    match peer {
        Peer::Cidr { place, cidr, .. } if cidr.prefix_len() == cidr.max_prefix_len() => {
            Some((*place, cidr.addr()))
        }
        _ => None,
    }
}

fn hairpin_blocked<'a>(linked: &Linked<'a>, report: &mut Report<'a>) {
    let Linked { world, node, .. } = *linked;
    for rule in node.policy_rules().iter().take(CANDIDATES) {
        let allows = |entry: &&PolicyEntry| entry.effect == Effect::Allow;
        let entries = rule.egress.entries.iter().filter(allows);
        let peers = entries.clone().flat_map(|entry| &entry.peers);
        let addresses = peers.filter_map(single_address).take(CANDIDATES);
        let names = entries.flat_map(|entry| &entry.names).take(CANDIDATES);
        if addresses.clone().next().is_none() && names.clone().next().is_none() {
            continue;
        }
        let selected = pods::sample_or_imagine(world, &rule.pods);
        let Some(from) = selected.into_iter().next().map(Endpoint::Pods) else {
            continue;
        };
        let by_address = addresses
            .filter_map(|(place, address)| Some((place, blocked_address(world, &from, address)?)));
        let by_name =
            names.filter_map(|(place, name)| Some((*place, blocked_hostname(world, &from, name)?)));
        for (place, blocked) in by_address.chain(by_name) {
            if blocked.judgement.direction == Direction::Egress {
                let outcome = "calls to this load balancer of the cluster itself would fail";
                report.add(place, message(world, outcome, &blocked, None));
            }
        }
    }
}
