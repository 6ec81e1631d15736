//! Whether a listener is served.

use super::{Fault, Objection, reference};
use crate::engine::graph::controller::Controller;
use crate::engine::graph::links::attachment::admits_listener_set;
use crate::engine::graph::links::clashes::{Clash, Rival, clashes};
use crate::engine::graph::links::fleet::gateway_of;
use crate::engine::graph::nodes::listener::{Listener, Protocol, TlsMode};
use crate::engine::graph::nodes::reference::Purpose;
use crate::engine::graph::{Node, World};
use crate::engine::model::behaviour::PortMeaning;
use crate::engine::model::kind::Kind;
use crate::engine::model::path::FieldPath;
use crate::engine::model::release::{Release, Version};
use crate::engine::model::truth::Truth;

/// Earlier releases compared TCP listeners only with each other.
pub const TCP_CONFLICTS_SINCE: Release = Release::EnvoyGateway(Version(1, 8));

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TlsFault {
    Missing,
    NoCertificate,
    PassthroughWithCertificate,
}

pub(super) fn objections<'a>(
    world: World<'a>,
    controller: Controller,
    owner: &'a Node,
    index: usize,
) -> Vec<Objection<'a>> {
    let Some(listener) = owner.listeners().get(index) else {
        return Vec::new();
    };
    let mut faults = Vec::new();
    faults.extend(not_admitted(world, owner));
    faults.extend(own_fault(world, controller, listener));
    faults.extend(no_certificate(world, controller, owner, listener));
    for clash in clashes(world, owner) {
        faults.extend(lost_port(world, controller, owner, listener, &clash));
    }
    let path = FieldPath::of(&["spec", "listeners"]).index(index);
    let objection =
        |(fault, is_certain)| Objection::new(fault, owner, path.clone()).doubted_unless(is_certain);
    faults.into_iter().map(objection).collect()
}

/// A fault, and whether it surely keeps the listener from being served.
type Flaw<'a> = Option<(Fault<'a>, bool)>;

fn not_admitted<'a>(world: World<'a>, owner: &'a Node) -> Flaw<'a> {
    let gateway = gateway_of(world, owner)
        .found()
        .filter(|_| owner.kind() == Kind::ListenerSet)?;
    let is_admitted = admits_listener_set(world, gateway, &owner.key.namespace);
    (!is_admitted.is_yes()).then(|| (Fault::ListenerSetNotAllowed(gateway), is_admitted.is_no()))
}

fn own_fault<'a>(world: World<'_>, controller: Controller, listener: &Listener) -> Flaw<'a> {
    let behaviour = controller.behaviour();
    let is_envoys = controller == Controller::EnvoyGateway;
    if listener.protocol.is_absent() {
        return Some((Fault::UnknownProtocol, is_envoys));
    }
    match tls_fault(listener) {
        Some(fault) if is_envoys => return Some((Fault::Tls(fault), true)),
        // Others can take a certificate from elsewhere, and take a bare TLS listener as Passthrough.
        Some(fault @ TlsFault::Missing) if listener.speaks(Protocol::Https) => {
            return Some((Fault::Tls(fault), behaviour.needs_certificate));
        }
        _ => {}
    }
    let mut listed = listener.kinds.iter().flatten();
    if is_envoys
        && (listener.lists_foreign_kind || listed.any(|kind| !listener.envoy_carries(*kind)))
    {
        return Some((Fault::UncarriedKind, true));
    }
    let port = listener
        .port
        .filter(|_| behaviour.ports == PortMeaning::Container)?;
    let is_offered = entry_point_ports(world)?.contains(&port);
    (!is_offered).then_some((Fault::NoEntryPoint(port), true))
}

pub fn tls_fault(listener: &Listener) -> Option<TlsFault> {
    if !listener.protocol.found()?.uses_tls() {
        return None;
    }
    match (
        listener.has_tls,
        listener.tls_mode?,
        listener.lists_certificates,
    ) {
        (Truth::No, ..) => Some(TlsFault::Missing),
        (Truth::Yes, TlsMode::Terminate, Truth::No) => Some(TlsFault::NoCertificate),
        (Truth::Yes, TlsMode::Passthrough, Truth::Yes) => {
            Some(TlsFault::PassthroughWithCertificate)
        }
        _ => None,
    }
}

/// The ports of Traefik's entry points. `None` unless all are known.
pub fn entry_point_ports(world: World<'_>) -> Option<Vec<i64>> {
    let addresses = world.profile(Controller::Traefik).entry_points()?;
    addresses.into_iter().map(port_of).collect()
}

/// Of an address such as `:8443/tcp`.
pub fn port_of(address: &str) -> Option<i64> {
    let (_, port) = address.split('/').next()?.rsplit_once(':')?;
    port.parse().ok()
}

/// One usable certificate is enough.
fn no_certificate<'a>(
    world: World<'a>,
    controller: Controller,
    owner: &'a Node,
    listener: &'a Listener,
) -> Flaw<'a> {
    if !listener.protocol.found()?.uses_tls() || listener.tls_mode != Some(TlsMode::Terminate) {
        return None;
    }
    let mut mildest = None;
    for key in &listener.certificates {
        let used = reference::Use::of(owner, key.as_ref()?, Purpose::ListenerCertificate);
        let (fault, is_certain) = used.fault(world, controller)?;
        if mildest.is_none() || !is_certain {
            mildest = Some((fault, is_certain));
        }
    }
    mildest
}

fn lost_port<'a>(
    world: World<'a>,
    controller: Controller,
    owner: &'a Node,
    listener: &Listener,
    clash: &Clash<'a>,
) -> Flaw<'a> {
    let is_it = |other: &Listener| std::ptr::eq(other, listener);
    let (rival, is_order_known) = match clash.rival {
        // Within one object, both lose.
        Rival::Own(other) if is_it(other) || is_it(clash.listener) => (owner, true),
        Rival::InGateway(rival) | Rival::InClass(rival) if is_it(clash.listener) => {
            let is_parent = rival.kind() != owner.kind();
            (rival, is_parent || !owner.precedes(rival))
        }
        _ => return None,
    };
    let is_envoys = controller == Controller::EnvoyGateway;
    let is_refused = if clash.listener.speaks(clash.claim.protocol) {
        true
    } else if clash.involves_tcp() {
        is_envoys && world.reaches(TCP_CONFLICTS_SINCE).is_yes()
    } else {
        is_envoys
    };
    Some((Fault::PortContested(rival), is_refused && is_order_known))
}
