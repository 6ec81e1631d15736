//! How routes attach to listeners, and ListenerSets to Gateways.

use super::controller::{self, Served};
use super::labels::admits_namespace;
use super::listener::{Listener, common_hostname, listeners, route_kind};
use super::prelude::*;
use crate::engine::model::kind::GATEWAY_GROUP;

/// The most that the API server lets into one route. They bound the work on a route that breaks its schema.
pub const MOST_PARENTS: usize = 32;
const MOST_HOSTNAMES: usize = 1024;

/// One entry of a route's `parentRefs`.
pub struct Parent<'a> {
    pub at: Cursor<'a>,
    pub served: Served,
    pub attachment: Attachment<'a>,
}

pub enum Attachment<'a> {
    /// The parent is not known, or is neither a Gateway nor a ListenerSet.
    Unknown,
    ParentMissing(ObjectKey<'a>),
    NoSuchListener(Object<'a>),
    KindNotAllowed(Object<'a>),
    NamespaceNotAllowed(Object<'a>),
    NoCommonHostname(Object<'a>),
    Attached(Placement<'a>),
}

/// Some listeners of one Gateway or ListenerSet.
pub struct Placement<'a> {
    pub owner: Object<'a>,
    /// The owner itself, or its parent.
    pub gateway: Option<Object<'a>>,
    pub listeners: Vec<Listener<'a>>,
}

impl<'a> Parent<'a> {
    pub fn placement(&self) -> Option<&Placement<'a>> {
        match &self.attachment {
            Attachment::Attached(placement) => Some(placement),
            _ => None,
        }
    }
}

/// The parents of the route under review.
pub fn parents<'s, 'a>(subject: &'s Subject<'a>) -> &'s [Parent<'a>] {
    subject
        .resolved
        .parents
        .get_or_init(|| resolve(subject, &Object::under_review(subject)))
}

pub fn resolve<'a>(subject: &Subject<'a>, route: &Object<'a>) -> Vec<Parent<'a>> {
    route
        .spec
        .get("parentRefs")
        .items()
        .take(MOST_PARENTS)
        .map(|at| resolve_parent(subject, route, at))
        .collect()
}

/// The Gateway or ListenerSet that a parent reference in `namespace` names.
pub fn parent_key<'a>(reference: Cursor<'a>, namespace: &'a str) -> Option<ObjectKey<'a>> {
    let kind = Kind::find(
        reference.get("group").str_or(GATEWAY_GROUP)?,
        reference.get("kind").str_or("Gateway")?,
    )?;
    let key = ObjectKey::new(
        kind,
        reference.get("namespace").str_or(namespace)?,
        reference.get("name").str()?,
    );
    LISTENER_OWNERS.contains(&kind).then_some(key)
}

/// A Gateway itself, or the parent of a ListenerSet.
pub fn gateway_of<'a>(subject: &Subject<'a>, owner: &Object<'a>) -> Lookup<Object<'a>> {
    if owner.key.kind == Kind::Gateway {
        return Lookup::Found(*owner);
    }
    let key = parent_key(owner.spec.get("parentRef"), owner.key.namespace)
        .filter(|key| key.kind == Kind::Gateway);
    key.map_or(Lookup::Unknown, |key| key.find(subject))
}

/// Whether a Gateway takes ListenerSets from this namespace. `None` when that is not known.
pub fn admits_listener_set(
    subject: &Subject<'_>,
    gateway: &Object<'_>,
    namespace: &str,
) -> Option<bool> {
    let block = gateway.spec.at(&["allowedListeners", "namespaces"]);
    admits_namespace(subject, block, "None", gateway.key.namespace, namespace)
}

fn resolve_parent<'a>(subject: &Subject<'a>, route: &Object<'a>, at: Cursor<'a>) -> Parent<'a> {
    let unserved = |attachment| Parent {
        at,
        served: Served::Elsewhere,
        attachment,
    };
    let Some(key) = parent_key(at, route.key.namespace) else {
        return unserved(Attachment::Unknown);
    };
    let owner = match key.find(subject) {
        Lookup::Found(owner) => owner,
        Lookup::Absent => return unserved(Attachment::ParentMissing(key)),
        Lookup::Unknown => return unserved(Attachment::Unknown),
    };
    let gateway = gateway_of(subject, &owner).found();
    let served = gateway.map_or(Served::Elsewhere, |gateway| {
        controller::of_gateway(subject, &gateway)
    });
    let (section, port) = (at.get("sectionName").str(), at.get("port").int());
    let is_picked = |listener: &Listener<'_>| {
        section.is_none_or(|name| listener.name() == name)
            && port.is_none_or(|port| listener.port() == Some(port))
    };
    let picked = Placement {
        owner,
        gateway,
        listeners: listeners(owner.spec).filter(is_picked).collect(),
    };
    Parent {
        at,
        served,
        attachment: narrow(subject, route, served, picked),
    }
}

/// Drops the listeners that turn the route away, and names the test that dropped the last one.
fn narrow<'a>(
    subject: &Subject<'a>,
    route: &Object<'a>,
    served: Served,
    mut placement: Placement<'a>,
) -> Attachment<'a> {
    let (owner, left) = (placement.owner, &mut placement.listeners);
    if left.is_empty() {
        return Attachment::NoSuchListener(owner);
    }
    left.retain(|listener| admits_kind(*listener, route.key.kind, served));
    if left.is_empty() {
        return Attachment::KindNotAllowed(owner);
    }
    left.retain(|listener| {
        let block = listener.0.at(&["allowedRoutes", "namespaces"]);
        admits_namespace(
            subject,
            block,
            "Same",
            owner.key.namespace,
            route.key.namespace,
        ) != Some(false)
    });
    if left.is_empty() {
        return Attachment::NamespaceNotAllowed(owner);
    }
    if route.spec.get("hostnames").has_items() {
        left.retain(|listener| {
            hostnames_on(route, &owner, *listener, served)
                .next()
                .is_some()
        });
    }
    if left.is_empty() {
        Attachment::NoCommonHostname(owner)
    } else {
        Attachment::Attached(placement)
    }
}

fn admits_kind(listener: Listener<'_>, kind: Kind, served: Served) -> bool {
    let carried = if served.involves_envoy() {
        listener.envoy_carries(kind)
    } else {
        listener
            .protocol()
            .is_none_or(|protocol| protocol.route_kinds().contains(&kind))
    };
    let listed = listener.listed_kinds();
    carried && (!listed.has_items() || listed.items().any(|entry| route_kind(entry) == Some(kind)))
}

/// The hostnames of a route that a listener serves.
pub fn hostnames_on<'a>(
    route: &Object<'a>,
    owner: &Object<'a>,
    listener: Listener<'a>,
    served: Served,
) -> impl Iterator<Item = &'a str> + use<'a> {
    let (own, siblings) = (
        listener.hostname().unwrap_or_default(),
        listeners(owner.spec),
    );
    // Envoy Gateway gives a name to the listener on the port that has it exactly, and to no other.
    let is_taken = move |name: &str| {
        served.involves_envoy()
            && name != own
            && siblings
                .clone()
                .any(|other| other.hostname() == Some(name) && other.port() == listener.port())
    };
    let names = route
        .spec
        .get("hostnames")
        .items()
        .take(MOST_HOSTNAMES)
        .filter_map(Cursor::str);
    names
        .filter_map(move |name| common_hostname(own, name))
        .filter(move |name| !is_taken(name))
}
