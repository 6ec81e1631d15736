//! How routes attach to listeners, and ListenerSets to Gateways.

use super::fleet::gateway_of;
use super::permission::admits;
use super::serving;
use crate::engine::graph::controller::{Controller, Serving};
use crate::engine::graph::nodes::gateway::ParentRef;
use crate::engine::graph::nodes::listener::Listener;
use crate::engine::graph::{Node, World};
use crate::engine::model::hostname::common_hostname;
use crate::engine::model::key::Key;
use crate::engine::model::kind::Kind;
use crate::engine::model::lookup::Lookup;
use crate::engine::model::truth::Truth;

/// One entry of a route's `parentRefs`.
pub struct Parent<'a> {
    pub reference: &'a ParentRef,
    pub attachment: Attachment<'a>,
}

pub enum Attachment<'a> {
    /// The parent is not known, or is neither a Gateway nor a ListenerSet.
    Unknown,
    ParentMissing(&'a Key),
    NoSuchListener(&'a Node),
    KindNotAllowed(&'a Node),
    NamespaceNotAllowed(&'a Node),
    /// With the listeners that admit the route but for its hostnames.
    NoCommonHostname(Placement<'a>),
    Attached(Placement<'a>),
}

/// Some listeners of one Gateway or ListenerSet.
pub struct Placement<'a> {
    pub owner: &'a Node,
    /// The owner itself, or its parent.
    pub gateway: Option<&'a Node>,
    pub serving: Serving,
    pub listeners: Vec<&'a Listener>,
    /// False where a variable for a section or a port leaves open which of them are meant.
    pub is_sure: bool,
}

impl<'a> Placement<'a> {
    /// The listeners of `owner` that `is_picked` keeps.
    pub fn new(world: World<'a>, owner: &'a Node, is_picked: impl Fn(&Listener) -> bool) -> Self {
        let gateway = gateway_of(world, owner).found();
        Self {
            owner,
            gateway,
            serving: gateway.map_or(Serving::UNKNOWN, |gateway| {
                serving::of_gateway(world, gateway)
            }),
            listeners: owner
                .listeners()
                .iter()
                .filter(|listener| is_picked(listener))
                .collect(),
            is_sure: true,
        }
    }

    pub fn has(&self, owner: &Node, listener: &Listener) -> bool {
        self.owner.key == owner.key
            && self
                .listeners
                .iter()
                .any(|own| own.name() == listener.name())
    }

    fn is_envoys(&self) -> bool {
        self.serving.by(Controller::EnvoyGateway).is_related()
    }

    /// The hostnames of a route that one of these listeners serves.
    pub fn hostnames_on(
        &self,
        route: &'a Node,
        listener: &'a Listener,
    ) -> impl Iterator<Item = &'a str> {
        let shared = shared_hostnames(route, listener);
        shared.filter(move |name| self.listener_that_takes(name, listener).is_none())
    }

    /// Envoy Gateway gives a name to the listener on the port that has it exactly, and to no other.
    pub fn listener_that_takes(&self, hostname: &str, from: &Listener) -> Option<&'a Listener> {
        if !self.is_envoys() || from.hostname() == Some(hostname) {
            return None;
        }
        let mut siblings = self.owner.listeners().iter();
        siblings.find(|other| other.hostname() == Some(hostname) && other.port == from.port)
    }
}

/// The names that both a route and a listener have.
pub fn shared_hostnames<'a>(
    route: &'a Node,
    listener: &'a Listener,
) -> impl Iterator<Item = &'a str> {
    let names = route
        .route()
        .and_then(|route| route.hostnames.as_deref())
        .unwrap_or_default();
    let own = listener.hostname().unwrap_or_default();
    names
        .iter()
        .filter_map(move |name| common_hostname(own, name))
}

impl<'a> Parent<'a> {
    pub fn placement(&self) -> Option<&Placement<'a>> {
        match &self.attachment {
            Attachment::Attached(placement) => Some(placement),
            _ => None,
        }
    }
}

/// Empty for anything but a route.
pub fn parents<'a>(world: World<'a>, route: &'a Node) -> Vec<Parent<'a>> {
    let references = route
        .route()
        .map(|route| route.parents())
        .unwrap_or_default();
    let resolve = |reference| Parent {
        reference,
        attachment: attach(world, route, reference),
    };
    references.iter().map(resolve).collect()
}

/// Where a route is attached.
pub fn placements<'a>(world: World<'a>, route: &'a Node) -> Vec<Placement<'a>> {
    let attached = |parent: Parent<'a>| match parent.attachment {
        Attachment::Attached(placement) => Some(placement),
        _ => None,
    };
    parents(world, route)
        .into_iter()
        .filter_map(attached)
        .collect()
}

/// Whether a route with these placements is surely on this listener of `owner`.
pub fn is_on(placements: &[Placement<'_>], owner: &Node, listener: &Listener) -> bool {
    let mut sure = placements.iter().filter(|placement| placement.is_sure);
    sure.any(|placement| placement.has(owner, listener))
}

/// Whether a Gateway takes ListenerSets from this namespace.
pub fn admits_listener_set(world: World<'_>, gateway: &Node, namespace: &str) -> Truth {
    let Some(content) = gateway.gateway() else {
        return Truth::Unknown;
    };
    admits(
        world,
        &content.listener_sets,
        &gateway.key.namespace,
        namespace,
    )
}

/// Drops the listeners that turn the route away, and names the test that dropped the last one.
fn attach<'a>(world: World<'a>, route: &'a Node, reference: &'a ParentRef) -> Attachment<'a> {
    let Some(key) = &reference.key else {
        return Attachment::Unknown;
    };
    let owner = match world.graph.get(key) {
        Lookup::Found(owner) if owner.is_opaque() => return Attachment::Unknown,
        Lookup::Found(owner) => owner,
        Lookup::Absent => return Attachment::ParentMissing(key),
        Lookup::Unknown => return Attachment::Unknown,
    };
    // Names are unique, so one that surely fits rules out those that only may.
    let mut listeners = owner.listeners().iter();
    let is_settled =
        reference.section.is_some() && listeners.any(|it| reference.picks(it).is_yes());
    let least = if is_settled {
        Truth::Yes
    } else {
        Truth::Unknown
    };
    let mut placement = Placement::new(world, owner, |listener| reference.picks(listener) >= least);
    if placement.listeners.is_empty() {
        return Attachment::NoSuchListener(owner);
    }
    let mut picked = placement.listeners.iter();
    placement.is_sure = picked.all(|listener| reference.picks(listener).is_yes());

    let is_envoys = placement.is_envoys();
    placement
        .listeners
        .retain(|listener| admits_kind(listener, route.kind(), is_envoys));
    if placement.listeners.is_empty() {
        return Attachment::KindNotAllowed(owner);
    }

    let home = &owner.key.namespace;
    placement.listeners.retain(|listener| {
        !admits(world, &listener.namespaces, home, &route.key.namespace).is_no()
    });
    if placement.listeners.is_empty() {
        return Attachment::NamespaceNotAllowed(owner);
    }

    let hostnames = route.route().and_then(|route| route.hostnames.as_ref());
    if hostnames.is_none_or(|names| names.is_empty()) {
        return Attachment::Attached(placement);
    }
    let mut serving_a_name = placement.listeners.clone();
    serving_a_name.retain(|listener| placement.hostnames_on(route, listener).next().is_some());
    if serving_a_name.is_empty() {
        return Attachment::NoCommonHostname(placement);
    }
    Attachment::Attached(Placement {
        listeners: serving_a_name,
        ..placement
    })
}

fn admits_kind(listener: &Listener, kind: Kind, is_envoys: bool) -> bool {
    let is_carried = if is_envoys {
        listener.envoy_carries(kind)
    } else {
        // A protocol of some implementation's own may carry anything.
        listener
            .protocol
            .found()
            .is_none_or(|protocol| protocol.route_kinds().contains(&kind))
    };
    is_carried
        && listener
            .kinds
            .as_ref()
            .is_none_or(|kinds| kinds.contains(&kind))
}
