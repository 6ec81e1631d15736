//! The parts of a request's way that do not depend on its URL, each worked out once.

use std::cell::RefCell;
use std::collections::HashMap;
use std::hash::Hash;

use super::connection::{past_policy, through_service};
use super::readiness::lack_of_endpoints;
use super::steps::{Step, Trace, label};
use crate::engine::graph::nodes::listener::Protocol;
use crate::engine::graph::{Node, World};
use crate::engine::model::behaviour::Proxies;
use crate::engine::model::key::Key;
use crate::engine::model::net::Transport;
use crate::engine::model::path::FieldPath;
use crate::engine::model::truth::Truth;
use crate::engine::traffic::addresses::Balancer;
use crate::engine::traffic::endpoint::{Endpoint, Port};
use crate::engine::traffic::proxies;
use crate::engine::traffic::routing::controller_pods;
use crate::engine::traffic::routing::table::{Door, Front};
use crate::engine::traffic::verdict::Flow;

struct Memo<K, V>(RefCell<HashMap<K, V>>);

impl<K: Eq + Hash, V: Clone> Memo<K, V> {
    fn new() -> Self {
        Self(RefCell::default())
    }

    fn get(&self, key: K, work_out: impl FnOnce() -> V) -> V {
        self.0
            .borrow_mut()
            .entry(key)
            .or_insert_with(work_out)
            .clone()
    }
}

pub struct Legs<'a> {
    world: World<'a>,
    addresses: Memo<&'a Key, Option<Step>>,
    proxies: Memo<Key, Option<Endpoint<'a>>>,
    entrances: Memo<(Key, Option<i64>, Protocol), Trace>,
    deliveries: Memo<(Key, &'a Key, i64, Protocol), Trace>,
}

fn port_on(protocol: Protocol, number: i64) -> Port {
    let transport = match protocol {
        Protocol::Udp => Transport::Udp,
        _ => Transport::Tcp,
    };
    Port { number, transport }
}

impl<'a> Legs<'a> {
    pub fn new(world: World<'a>) -> Self {
        Self {
            world,
            addresses: Memo::new(),
            proxies: Memo::new(),
            entrances: Memo::new(),
            deliveries: Memo::new(),
        }
    }

    /// A step only where Cilium is to give a Gateway or a Service an address, and does not.
    pub fn address(&self, owner: &'a Node) -> Option<Step> {
        self.addresses
            .get(&owner.key, || no_address(self.world, owner))
    }

    /// The client is not known, so this only tells when nobody at all gets in.
    pub fn to_proxies(&self, front: &Front<'a>, door: &Door<'a>) -> Trace {
        let key = (front.key.clone(), door.port, door.protocol);
        let denial = || self.denial_at_proxies(front, door).unwrap_or_default();
        self.entrances.get(key, denial)
    }

    fn denial_at_proxies(&self, front: &Front<'a>, door: &Door<'a>) -> Option<Trace> {
        let to = self.proxies(front).filter(|it| it.pods().is_some())?;
        let (.., listener) = door.listener?;
        let number = match front.controller.behaviour().proxies {
            Proxies::Fleet => proxies::pod_port(self.world, front.node?, listener)?,
            _ => listener.port?,
        };
        let flow = Flow {
            from: &Endpoint::Anyone,
            to: &to,
            port: port_on(door.protocol, number),
        };
        Some(past_policy(self.world, flow, door.port)).filter(|it| it.arrives().is_no())
    }

    /// `None` when they are not known.
    fn proxies(&self, front: &Front<'a>) -> Option<Endpoint<'a>> {
        let world = self.world;
        self.proxies.get(front.key.clone(), || {
            match front.controller.behaviour().proxies {
                Proxies::Fleet => proxies::envoy_pods(world, front.node?).map(Endpoint::Pods),
                _ => controller_pods::as_client(world, front.controller),
            }
        })
    }

    pub fn to_service(
        &self,
        front: &Front<'a>,
        service: &'a Node,
        port: i64,
        protocol: Protocol,
    ) -> Trace {
        // Cilium hands TCP and UDP to the Service with no proxy between, so the client stays itself.
        let is_direct = matches!(protocol, Protocol::Tcp | Protocol::Udp)
            && front.controller.behaviour().proxies == Proxies::IngressIdentity;
        let key = (front.key.clone(), &service.key, port, protocol);
        self.deliveries.get(key, || {
            let from = self.proxies(front).filter(|_| !is_direct);
            deliver(self.world, from.as_ref(), service, port_on(protocol, port))
        })
    }
}

/// Through a Service to pods that are ready. `from` is `None` for a client that is not known.
pub fn deliver<'a>(
    world: World<'a>,
    from: Option<&Endpoint<'a>>,
    service: &'a Node,
    port: Port,
) -> Trace {
    let mut trace = through_service(world, from, service, port);
    if let Some((passes, reason)) = lack_of_endpoints(world, service)
        && let Some(first) = trace.steps.first_mut().filter(|it| !it.passes.is_no())
    {
        first.passes = passes;
        first.notes = vec![reason.to_owned()];
    }
    trace
}

pub fn no_address<'a>(world: World<'a>, owner: &'a Node) -> Option<Step> {
    let balancer = Balancer::of(world, owner)?;
    let fault = match balancer.refusal(world) {
        Some(refusal) => format!("{refusal}. {}.", refusal.advice()),
        None if balancer.is_unannounced(world) => {
            "No L2 policy or BGP advertisement announces it.".to_owned()
        }
        None => return None,
    };
    let step = Step::new(Truth::No, format!("the address of {}", label(owner)));
    Some(step.at(owner, FieldPath::of(&["spec"])).note(fault))
}
