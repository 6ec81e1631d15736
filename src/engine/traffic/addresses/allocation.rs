//! Whether a pool gives a load balancer an address.

use std::net::IpAddr;

use super::Balancer;
use crate::engine::graph::{Graph, Node, World};
use crate::engine::model::kind::Kind;
use crate::engine::model::net::AddressRange;
use crate::engine::model::place::Place;

pub(super) const POOL: Kind = Kind::CiliumLoadBalancerIPPool;

/// Why a balancer gets no address.
pub enum Refusal<'a> {
    NoPool,
    NoPoolSelects,
    InNoPool(Place, IpAddr),
    PoolDoesNotSelect(Place, IpAddr, &'a Node),
}

impl Refusal<'_> {
    pub fn advice(&self) -> &'static str {
        match self {
            Self::NoPool => "Create a pool",
            Self::NoPoolSelects => "Give it the labels of a pool's serviceSelector",
            Self::InNoPool(..) => "Ask for an address of a pool, or add a block for this one",
            Self::PoolDoesNotSelect(..) => "Give it the labels of that pool's serviceSelector",
        }
    }

    /// The address that was asked for, and where.
    pub fn request(&self) -> Option<(Place, IpAddr)> {
        match *self {
            Self::InNoPool(place, address) | Self::PoolDoesNotSelect(place, address, _) => {
                Some((place, address))
            }
            Self::NoPool | Self::NoPoolSelects => None,
        }
    }
}

impl std::fmt::Display for Refusal<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        const OUTCOME: &str = "so it would stay without an address";
        match self {
            Self::NoPool => write!(f, "there is no {POOL}, {OUTCOME}"),
            Self::NoPoolSelects => write!(f, "no enabled {POOL} selects its Service, {OUTCOME}"),
            Self::InNoPool(_, address) => write!(f, "{address} is in no {POOL}, {OUTCOME}"),
            Self::PoolDoesNotSelect(_, address, pool) => write!(
                f,
                "{address} is in {pool}, which does not select its Service, {OUTCOME}"
            ),
        }
    }
}

impl<'a> Balancer<'a> {
    fn may_draw_on(&self, pool: &Node) -> bool {
        pool.lb_pool()
            .is_none_or(|pool| !pool.services.matches(&self.labels).is_no())
    }

    /// Why each address that it asks for in vain is not given.
    pub fn unmet_requests(&self, world: World<'a>) -> impl Iterator<Item = Refusal<'a>> {
        let graph = world.graph;
        let is_known = |pool: &Node| pool.lb_pool().is_some_and(|pool| pool.has_known_blocks);
        let requests = self
            .request
            .addresses
            .iter()
            .filter(|_| graph.knows_all(POOL));
        requests.filter_map(move |&(place, address)| {
            match graph
                .overlapping(POOL, AddressRange::single(address))
                .next()
            {
                Some((_, pool)) if !self.may_draw_on(pool) => {
                    Some(Refusal::PoolDoesNotSelect(place, address, pool))
                }
                None if graph.all(POOL).all(is_known) => Some(Refusal::InNoPool(place, address)),
                _ => None,
            }
        })
    }

    /// Why it gets no address at all.
    pub fn refusal(&self, world: World<'a>) -> Option<Refusal<'a>> {
        let graph = world.graph;
        if !graph.knows_all(POOL) {
            return None;
        }
        // LB-IPAM goes on past an address that it cannot give, and publishes the others.
        let unmet = self.unmet_requests(world).count();
        if unmet > 0 && unmet == self.request.addresses.len() {
            return self.unmet_requests(world).next();
        }
        // A disabled pool keeps the addresses that it has given.
        let has_address = self
            .owner
            .service()
            .and_then(|service| service.exposure.as_ref())
            .is_some_and(|exposure| !exposure.assigned.is_empty());
        let is_open =
            |pool: &Node| has_address || pool.lb_pool().is_none_or(|pool| !pool.is_disabled);
        if !graph.has_any(POOL) {
            Some(Refusal::NoPool)
        } else if self.request.addresses.is_empty()
            && !graph
                .all(POOL)
                .any(|pool| is_open(pool) && self.may_draw_on(pool))
        {
            Some(Refusal::NoPoolSelects)
        } else {
            None
        }
    }
}

/// Whether another provider gave this address.
pub(super) fn is_foreign(graph: &Graph, address: IpAddr) -> bool {
    let is_in_pool = |graph: &Graph| {
        graph
            .overlapping(POOL, AddressRange::single(address))
            .next()
            .is_some()
    };
    !is_in_pool(graph) && !graph.formerly(is_in_pool)
}
