//! Which listeners cannot share a port, within one object and across the objects of one fleet.

use super::attachment::admits_listener_set;
use super::fleet::{gateway_of, is_merged};
use crate::engine::graph::contested::Claim;
use crate::engine::graph::nodes::listener::{Listener, Protocol};
use crate::engine::graph::tag::Tag;
use crate::engine::graph::{Node, World};
use crate::engine::model::kind::Kind;

#[derive(Clone, Copy)]
pub enum Rival<'a> {
    /// An earlier listener of the same object.
    Own(&'a Listener),
    /// The parent Gateway, or an older ListenerSet of it.
    InGateway(&'a Node),
    /// Another Gateway of a class that merges them.
    InClass(&'a Node),
}

pub struct Clash<'a> {
    pub listener: &'a Listener,
    /// What the rival holds.
    pub claim: Claim<'a>,
    pub rival: Rival<'a>,
}

impl Clash<'_> {
    pub fn involves_tcp(&self) -> bool {
        self.listener.speaks(Protocol::Tcp) || self.claim.protocol == Protocol::Tcp
    }
}

/// What each listener of a Gateway or ListenerSet loses its port to.
pub fn clashes<'a>(world: World<'a>, owner: &'a Node) -> Vec<Clash<'a>> {
    let mut clashes = Vec::new();
    for (index, listener) in owner.listeners().iter().enumerate() {
        for claim in Claim::opposing(listener) {
            let mut earlier = owner.listeners().iter().take(index);
            let own = earlier
                .find(|other| claim.is_held_by(other))
                .map(Rival::Own);
            let rival = own.or_else(|| rival_object(world, owner, listener, claim));
            clashes.extend(rival.map(|rival| Clash {
                listener,
                claim,
                rival,
            }));
        }
    }
    clashes
}

fn rival_object<'a>(
    world: World<'a>,
    owner: &'a Node,
    listener: &Listener,
    claim: Claim<'_>,
) -> Option<Rival<'a>> {
    if owner.kind() == Kind::ListenerSet {
        let wins = |holder: &&Node| {
            holder.kind() == Kind::Gateway
                || (holder.precedes(owner) && !is_lost_to_gateway(world, owner, claim))
        };
        let holders = holders_in_gateway(world, owner, claim);
        return holders.into_iter().find(wins).map(Rival::InGateway);
    }
    // Of two equal listeners the older is served, but different protocols both lose.
    let wins = |holder: &&Node| !listener.speaks(claim.protocol) || holder.precedes(owner);
    holders_in_class(world, owner, claim)
        .into_iter()
        .find(wins)
        .map(Rival::InClass)
}

/// Whether the parent of `set` has the port for a protocol that rules this claim out for every
/// ListenerSet.
fn is_lost_to_gateway(world: World<'_>, set: &Node, claim: Claim<'_>) -> bool {
    let listeners = gateway_of(world, set)
        .found()
        .map(Node::listeners)
        .unwrap_or_default();
    let mut opposed = listeners.iter().flat_map(Claim::opposing);
    opposed.any(|other| {
        other.hostname.is_none() && other.port == claim.port && other.protocol == claim.protocol
    })
}

/// The Gateway of `owner` and its ListenerSets that hold a claim, other than `owner`.
pub fn holders_in_gateway<'a>(
    world: World<'a>,
    owner: &'a Node,
    claim: Claim<'_>,
) -> Vec<&'a Node> {
    let Some(gateway) = gateway_of(world, owner).found() else {
        return Vec::new();
    };
    let mut holders = Vec::new();
    if gateway
        .listeners()
        .iter()
        .any(|listener| claim.is_held_by(listener))
    {
        holders.push(gateway);
    }
    let sets = world.candidates(Kind::ListenerSet, Tag::Holds(&gateway.key, claim));
    holders.extend(
        sets.filter(|set| admits_listener_set(world, gateway, &set.key.namespace).is_yes()),
    );
    holders.retain(|holder| holder.key != owner.key);
    holders
}

/// The other Gateways that hold a claim, when their class merges them with `gateway`.
pub fn holders_in_class<'a>(world: World<'a>, gateway: &Node, claim: Claim<'_>) -> Vec<&'a Node> {
    let class = gateway.gateway().and_then(|gateway| gateway.class.as_ref());
    let Some(class) = class.filter(|_| is_merged(world, gateway)) else {
        return Vec::new();
    };
    let holders = world.candidates(Kind::Gateway, Tag::Holds(class, claim));
    holders.filter(|other| other.key != gateway.key).collect()
}
