//! How people name some ends: in `--from`, `--to` and `onlyFrom`.

use std::fmt;
use std::str::FromStr;

use ipnet::IpNet;

use super::directory::{Directory, End, Ends};
use crate::engine::graph::World;
use crate::engine::graph::nodes::network_policy::Entity;
use crate::engine::model::key::{Key, Name};
use crate::engine::model::kind::Kind;
use crate::engine::model::net::{self, AddressRange};
use crate::engine::traffic::endpoint::{Endpoint, Pods};
use crate::engine::traffic::matching::{endpoint_at, may_match_name};
use crate::engine::traffic::question::Party;
use crate::engine::traffic::{pods, proxies};

#[derive(Clone, Debug)]
pub enum PeerPattern {
    One(Party),
    Namespace(Name),
    Cidr(IpNet),
}

impl FromStr for PeerPattern {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.split_once('/') {
            Some((kind, name)) if kind.eq_ignore_ascii_case("namespace") => {
                Ok(Self::Namespace(name.into()))
            }
            _ => match text.parse() {
                Ok(cidr) => Ok(Self::Cidr(cidr)),
                Err(_) => text
                    .parse()
                    .map(Self::One)
                    .map_err(|cause| format!("{cause}; or write namespace/NAME or a CIDR")),
            },
        }
    }
}

impl fmt::Display for PeerPattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::One(party) => party.fmt(f),
            Self::Namespace(name) => write!(f, "the namespace {name:?}"),
            Self::Cidr(cidr) => cidr.fmt(f),
        }
    }
}

impl PeerPattern {
    /// The addresses that a directory must tell from all others.
    pub(super) fn cut(&self) -> Option<IpNet> {
        match self {
            Self::Cidr(cidr) => Some(*cidr),
            Self::One(Party::Address(address)) => Some((*address).into()),
            _ => None,
        }
    }

    pub(super) fn ends(&self, world: World<'_>, directory: &Directory) -> Ends {
        let is_outside = |end: &End| matches!(end, End::Addresses(_) | End::Name(_));
        let mut ends = directory.nobody();
        match self {
            Self::Namespace(name) => ends.insert_range(directory.in_namespace(name)),
            Self::Cidr(cidr) => ends.insert_range(directory.overlapping(net::range_of(*cidr))),
            Self::One(Party::Address(address)) => {
                ends = ends_at(directory, &endpoint_at(world, *address))
            }
            Self::One(Party::Entity(Entity::World)) => ends = directory.those(is_outside),
            Self::One(Party::Entity(Entity::Cluster)) => {
                ends = directory.those(|end| !is_outside(end))
            }
            Self::One(Party::Entity(entity)) => {
                ends = ends_at(directory, &Endpoint::Entity(*entity))
            }
            Self::One(Party::Name(name)) => {
                ends = directory.those(
                    |end| matches!(end, End::Name(own) if own == name || may_match_name(own, name)),
                );
            }
            Self::One(Party::Object(key)) => {
                for endpoint in endpoints_of(world, key) {
                    ends.union_with(&ends_at(directory, &endpoint));
                }
            }
        }
        ends
    }
}

fn endpoints_of<'a>(world: World<'a>, key: &Key) -> Vec<Endpoint<'a>> {
    let Some(node) = world.graph.get(key).found() else {
        return Vec::new();
    };
    match key.kind {
        Kind::Service => pods::behind(world, node).map(Endpoint::Pods).collect(),
        Kind::Gateway => Vec::from_iter(proxies::of(world, node)),
        _ => vec![Endpoint::Pods(Pods::of(node))],
    }
}

pub(super) fn ends_at(directory: &Directory, endpoint: &Endpoint<'_>) -> Ends {
    let mut ends = directory.nobody();
    match endpoint {
        Endpoint::Pods(pods) => ends.extend(pods.owner.and_then(|it| directory.number_of(&it.key))),
        Endpoint::Address(address) => {
            ends.insert_range(directory.overlapping(AddressRange::single(*address)))
        }
        Endpoint::Entity(entity) => ends = directory.those(|end| *end == End::Entity(*entity)),
        Endpoint::Name(_) | Endpoint::Anyone => {}
    }
    ends
}
