//! Which listeners cannot share a port, within one object and across the objects of one fleet.

use super::attachment::{admits_listener_set, gateway_of};
use super::controller::is_merged;
use super::listener::{Listener, Protocol, listeners};
use super::object::tagged;
use super::prelude::*;

/// A protocol on a port, for one hostname or for whichever.
#[derive(Clone, Copy)]
pub struct Claim<'a> {
    pub port: i64,
    pub protocol: Protocol,
    pub hostname: Option<&'a str>,
}

impl<'a> Claim<'a> {
    /// The claims that a listener is indexed under.
    pub fn held_by(listener: Listener<'a>) -> impl Iterator<Item = Self> {
        let held = listener.port().zip(listener.protocol()).into_iter();
        held.flat_map(move |(port, protocol)| {
            [None, listener.hostname()].map(|hostname| Self {
                port,
                protocol,
                hostname,
            })
        })
    }

    /// The claims that a listener cannot live beside.
    fn opposing(listener: Listener<'a>) -> impl Iterator<Item = Self> {
        Protocol::ALL.into_iter().filter_map(move |protocol| {
            let (port, own) = (listener.port()?, listener.protocol()?);
            let hostname = match (own, protocol) {
                (Protocol::Udp, Protocol::Udp) => None,
                (Protocol::Udp, _) | (_, Protocol::Udp) => return None,
                (Protocol::Http, Protocol::Http) => Some(listener.hostname()?),
                _ if own.uses_tls() && protocol.uses_tls() => Some(listener.hostname()?),
                _ => None,
            };
            Some(Self {
                port,
                protocol,
                hostname,
            })
        })
    }

    pub fn is_held_by(self, listener: Listener<'_>) -> bool {
        listener.port() == Some(self.port)
            && listener.protocol() == Some(self.protocol)
            && self
                .hostname
                .is_none_or(|name| listener.hostname() == Some(name))
    }

    /// `scope` is the class of a Gateway, or the parent of a ListenerSet.
    pub fn tag(self, scope: ObjectKey<'_>) -> String {
        scope.tag(
            "port",
            &format!(
                "{}|{}|{}",
                self.port,
                self.protocol,
                self.hostname.unwrap_or("|")
            ),
        )
    }
}

/// The parent Gateway and the sibling ListenerSets of `set` that hold a claim.
pub fn holders_in_gateway<'a>(
    subject: &Subject<'a>,
    set: &Object<'a>,
    claim: Claim<'_>,
) -> Vec<Object<'a>> {
    let Some(gateway) = gateway_of(subject, set).found() else {
        return Vec::new();
    };
    let parent = Some(gateway)
        .filter(|gateway| listeners(gateway.spec).any(|listener| claim.is_held_by(listener)));
    let siblings = tagged(subject, Kind::ListenerSet, &claim.tag(gateway.key)).filter(|sibling| {
        admits_listener_set(subject, &gateway, sibling.key.namespace) == Some(true)
    });
    parent
        .into_iter()
        .chain(siblings)
        .filter(|holder| holder.key != set.key)
        .collect()
}

/// The other Gateways that hold a claim, when their class merges them with `gateway`.
pub fn holders_in_class<'a>(
    subject: &Subject<'a>,
    gateway: &Object<'a>,
    claim: Claim<'_>,
) -> Vec<Object<'a>> {
    let class = gateway
        .spec
        .get("gatewayClassName")
        .str()
        .filter(|_| is_merged(subject, gateway));
    let tag = class.map(|class| claim.tag(ObjectKey::new(Kind::GatewayClass, "", class)));
    tag.iter()
        .flat_map(|tag| tagged(subject, Kind::Gateway, tag))
        .filter(|other| other.key != gateway.key)
        .collect()
}

#[derive(Clone, Copy)]
pub enum Rival<'a> {
    /// An earlier listener of the same object.
    Own(Listener<'a>),
    /// The parent Gateway, or an older ListenerSet of it.
    InGateway(Object<'a>),
    /// Another Gateway of a class that merges them.
    InClass(Object<'a>),
}

pub struct Clash<'a> {
    pub listener: Listener<'a>,
    pub claim: Claim<'a>,
    pub rival: Rival<'a>,
}

impl Clash<'_> {
    /// Whether the Gateway API itself rules this out, and not only Envoy Gateway.
    pub fn binds_every_controller(&self) -> bool {
        let (own, other) = (self.listener.protocol(), Some(self.claim.protocol));
        !matches!(self.rival, Rival::InClass(_))
            && (own == other || [own, other].contains(&Some(Protocol::Tcp)))
    }

    pub fn is_within_object(&self) -> bool {
        matches!(self.rival, Rival::Own(_))
    }

    pub fn message(&self) -> String {
        let (holder, outcome) = match self.rival {
            Rival::Own(other) => (
                format!("listener {:?}", other.name()),
                "neither listener would be served",
            ),
            Rival::InGateway(other) => (
                other.to_string(),
                "the Gateway or the older ListenerSet keeps it",
            ),
            Rival::InClass(other) => (
                other.to_string(),
                "the class merges Gateways, so they cannot both be served",
            ),
        };
        let (extent, advice) = match self.claim.hostname {
            Some(_) => (" with the same hostname", "another port or hostname"),
            None => ("", "another port"),
        };
        let (name, Claim { port, protocol, .. }) = (self.listener.name(), self.claim);
        format!(
            "listener {name:?} wants port {port}, which {holder} uses for {protocol}{extent}; {outcome}. Choose {advice}"
        )
    }
}

/// Whether the parent of `set` has the port for a protocol that rules this claim out for every ListenerSet.
fn is_lost_to_gateway<'a>(subject: &Subject<'a>, set: &Object<'a>, claim: Claim<'_>) -> bool {
    let mut opposed = gateway_of(subject, set)
        .found()
        .into_iter()
        .flat_map(|gateway| listeners(gateway.spec))
        .flat_map(Claim::opposing);
    opposed.any(|other| {
        other.hostname.is_none() && (other.port, other.protocol) == (claim.port, claim.protocol)
    })
}

/// What each listener of the Gateway or ListenerSet under review clashes with.
pub fn clashes<'a>(subject: &Subject<'a>) -> Vec<Clash<'a>> {
    let object = Object::under_review(subject);
    let clash = |index: usize, listener: Listener<'a>, claim: Claim<'a>| {
        let own = listeners(subject.spec)
            .take(index)
            .find(|other| claim.is_held_by(*other))
            .map(Rival::Own);
        let rival = own.or_else(|| match subject.kind {
            Kind::ListenerSet => {
                let wins = |holder: &Object<'_>| {
                    holder.key.kind == Kind::Gateway
                        || (holder.precedes(&object)
                            && !is_lost_to_gateway(subject, &object, claim))
                };
                holders_in_gateway(subject, &object, claim)
                    .into_iter()
                    .find(wins)
                    .map(Rival::InGateway)
            }
            _ => {
                // Of two equal listeners the older is served, but different protocols both lose.
                let wins = |holder: &Object<'_>| {
                    Some(claim.protocol) != listener.protocol() || holder.precedes(&object)
                };
                holders_in_class(subject, &object, claim)
                    .into_iter()
                    .find(wins)
                    .map(Rival::InClass)
            }
        });
        Some(Clash {
            listener,
            claim,
            rival: rival?,
        })
    };
    let each = listeners(subject.spec).enumerate();
    each.flat_map(|(index, listener)| {
        Claim::opposing(listener).filter_map(move |claim| clash(index, listener, claim))
    })
    .collect()
}
