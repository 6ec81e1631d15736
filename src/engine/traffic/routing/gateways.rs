//! The fronts that Gateways make, with the routes that are attached to them.

use std::collections::BTreeMap;

use super::Focus;
use super::access::Guard;
use super::controller_pods;
use super::policies;
use super::rules::Mount;
use super::table::{Door, Front, Obstacle, RoutingEntry, Sites, Written};
use crate::engine::graph::acceptance::{self, ObjectPart};
use crate::engine::graph::controller::{Certainty, Controller};
use crate::engine::graph::links::attachment::{self, Attachment, Placement};
use crate::engine::graph::links::fleet::proxy_setting;
use crate::engine::graph::links::permission::admits;
use crate::engine::graph::links::serving;
use crate::engine::graph::nodes::gateway::ParentRef;
use crate::engine::graph::nodes::guard::GuardKind;
use crate::engine::graph::nodes::listener::{Listener, Protocol};
use crate::engine::graph::tag::Tag;
use crate::engine::graph::{Node, World};
use crate::engine::model::behaviour::{HostChoice, PortMeaning};
use crate::engine::model::hostname::{HostPattern, Wildcard};
use crate::engine::model::key::Key;
use crate::engine::model::kind::{Kind, ROUTES};
use crate::engine::model::lookup::Lookup;
use crate::engine::model::truth::Truth;

pub fn fronts<'a>(world: World<'a>, focus: Focus<'_, 'a>) -> Vec<Front<'a>> {
    let mut fronts = BTreeMap::new();
    if !matches!(focus, Focus::Routes(_)) {
        for gateway in world.graph.all(Kind::Gateway) {
            fronts.insert(gateway.key.clone(), OfGateway::new(world, gateway));
        }
    }
    let mut unseen = BTreeMap::new();
    for route in focus.objects(world, ROUTES) {
        if !hostnames(route).iter().any(|it| focus.has(it)) {
            continue;
        }
        for parent in attachment::parents(world, route) {
            match &parent.attachment {
                Attachment::Attached(
                    placement @ Placement {
                        gateway: Some(gateway),
                        ..
                    },
                ) => {
                    let front = fronts.entry(gateway.key.clone());
                    let front = front.or_insert_with(|| OfGateway::new(world, gateway));
                    front.mount(route, parent.reference, placement);
                }
                Attachment::Attached(_) | Attachment::Unknown if !parent.reference.is_service => {
                    let key = parent
                        .reference
                        .key
                        .clone()
                        .unwrap_or_else(nameless_gateway);
                    let front = unseen
                        .entry(key.clone())
                        .or_insert_with(|| unseen_front(key));
                    mount_unseen(world, front, route);
                }
                _ => {}
            }
        }
    }
    let seen = fronts.into_values().map(|it| it.front);
    seen.chain(unseen.into_values()).collect()
}

fn hostnames(route: &Node) -> &[HostPattern] {
    route
        .route()
        .map(|it| &*it.host_patterns)
        .unwrap_or_default()
}

struct OfGateway<'a> {
    world: World<'a>,
    gateway: &'a Node,
    front: Front<'a>,
    /// It is Envoy Gateway's, or its controller is not known.
    may_be_envoys: bool,
    keeps_rule_order: bool,
}

impl<'a> OfGateway<'a> {
    fn new(world: World<'a>, gateway: &'a Node) -> Self {
        let serving = serving::of_gateway(world, gateway);
        let mut controllers = Controller::ALL.into_iter();
        let known = controllers.find(|it| serving.by(*it) == Certainty::Sure);
        let controller = known.unwrap_or(Controller::Other);
        let objections = acceptance::objections(world, controller, ObjectPart::Gateway(gateway));
        let front = Front {
            key: gateway.key.clone(),
            node: Some(gateway),
            controller,
            hosts: controller.behaviour().hosts,
            wildcard: Wildcard::AnyLabels,
            obstacles: objections.into_iter().map(Obstacle::from).collect(),
            doors: Vec::new(),
        };
        let keeps_order = proxy_setting(world, gateway, |it| it.preserves_route_order);
        let mut built = Self {
            world,
            gateway,
            front,
            may_be_envoys: known.is_none_or(|it| it.behaviour().reads_envoy_kinds),
            keeps_rule_order: keeps_order == Lookup::Found(true),
        };
        let sets = world
            .graph
            .tagged(Kind::ListenerSet, Tag::RefersTo(&gateway.key));
        let mut sets: Vec<_> = sets.collect();
        sets.sort_by_key(|set| (set.created.is_none(), &set.created));
        for owner in [gateway].into_iter().chain(sets) {
            for (index, listener) in owner.listeners().iter().enumerate() {
                built.front.doors.push(built.door(owner, index, listener));
            }
        }
        built
    }

    fn door(&self, owner: &'a Node, index: usize, listener: &'a Listener) -> Door<'a> {
        let Self { world, gateway, .. } = *self;
        let controller = self.front.controller;
        let objections =
            acceptance::objections(world, controller, ObjectPart::Listener { owner, index });
        let mut obstacles: Vec<_> = objections.into_iter().map(Obstacle::from).collect();
        if listener.port.is_none() || listener.protocol == Lookup::Unknown {
            let written = Written::in_spec(owner, "listeners").index(index);
            obstacles.push(Obstacle::doubt(
                "Its port or protocol is not known.",
                written,
            ));
        }
        let likely_protocol = if listener.has_tls.is_yes() {
            Protocol::Https
        } else {
            Protocol::Http
        };
        let protocol = listener.protocol.found().unwrap_or(likely_protocol);
        let port = listener
            .port
            .map(|port| match controller.behaviour().ports {
                PortMeaning::Public => port,
                PortMeaning::Container => controller_pods::public_port(world, controller, port),
            });

        let mut guards = Vec::new();
        if let Some(content) = gateway.gateway().filter(|_| protocol == Protocol::Https) {
            let is_required = content.client_validation.is_required_on(listener.port);
            let written = Written::in_spec(gateway, "tls").field("frontend");
            guards.extend(Guard::new(
                GuardKind::ClientCertificate,
                is_required,
                written,
            ));
        }
        if self.may_be_envoys {
            let levels = policies::levels_of(gateway, owner, listener);
            guards.extend(policies::guards_of_listener(
                world, gateway, &levels, protocol,
            ));
        }
        Door {
            listener: Some((owner, index, listener)),
            protocol,
            port,
            hostname: listener.host_pattern.clone(),
            obstacles,
            guards,
            sites: Sites::default(),
        }
    }

    fn mount(&mut self, route: &'a Node, parent: &ParentRef, placement: &Placement<'a>) {
        for &listener in &placement.listeners {
            let narrowed = hostnames(route)
                .iter()
                .filter_map(|it| listener.host_pattern.narrowed_to(it));
            let is_left_to_it = |(name, _): &(&HostPattern, Truth)| {
                placement
                    .listener_that_takes(name.as_str(), listener)
                    .is_none()
            };
            let served: Vec<_> = narrowed.filter(is_left_to_it).collect();
            let levels = policies::levels_of(self.gateway, placement.owner, listener);
            let mut mount = Mount {
                world: self.world,
                route,
                controller: self.front.controller,
                levels: self.may_be_envoys.then_some(&levels),
                is_https: listener.speaks(Protocol::Https),
                keeps_rule_order: self.keeps_rule_order,
                attachment: self.attachment_doubt(route, parent, placement.owner, listener),
                longest_hostname: served
                    .iter()
                    .map(|(it, _)| it.as_str().len())
                    .max()
                    .unwrap_or(0),
            };
            let is_its = |door: &&mut Door<'a>| {
                door.listener
                    .is_some_and(|(.., it)| std::ptr::eq(it, listener))
            };
            let Some(door) = self.front.doors.iter_mut().find(is_its) else {
                continue;
            };
            if served.iter().any(|(_, is_sure)| !is_sure.is_yes()) {
                let reason = "Whether the listener has the route's hostname depends on a variable.";
                mount.attachment = Some(Obstacle::doubt(
                    reason,
                    Written::in_spec(route, "hostnames"),
                ));
            }
            let entries = mount.entries();
            for (hostname, _) in served.iter().filter(|_| !entries.is_empty()) {
                door.sites.of(hostname).extend(entries.iter().cloned());
            }
        }
    }

    fn attachment_doubt(
        &self,
        route: &'a Node,
        parent: &ParentRef,
        owner: &Node,
        listener: &Listener,
    ) -> Option<Obstacle<'a>> {
        let is_admitted = admits(
            self.world,
            &listener.namespaces,
            &owner.key.namespace,
            &route.key.namespace,
        );
        let reason = if !is_admitted.is_yes() {
            "The listener admits namespaces by labels, and those of the route's Namespace are \
                not known."
        } else if !parent.picks(listener).is_yes() {
            "Which listener the route picks is not known."
        } else {
            return None;
        };
        Some(Obstacle::doubt(
            reason,
            Written::in_spec(route, "parentRefs"),
        ))
    }
}

/// Stands for every parent whose name or kind is not known.
pub fn nameless_gateway() -> Key {
    Key::new(Kind::Gateway, "?", "?")
}

/// An application's repository seldom has its Gateway. Its routes still say where requests go.
fn unseen_front<'a>(key: Key) -> Front<'a> {
    let obstacle = Obstacle {
        passes: Truth::Unknown,
        reason: "It is not among the objects, so its listeners and policies are not known.".into(),
        written: None,
    };
    Front {
        key,
        node: None,
        controller: Controller::Other,
        hosts: HostChoice::Descending,
        wildcard: Wildcard::AnyLabels,
        obstacles: vec![obstacle],
        doors: [Protocol::Https, Protocol::Http].map(Door::usual).into(),
    }
}

fn mount_unseen<'a>(world: World<'a>, front: &mut Front<'a>, route: &'a Node) {
    // With no listener there is no port to give a stream.
    if matches!(route.kind(), Kind::TCPRoute | Kind::UDPRoute) {
        return;
    }
    let mount = Mount {
        world,
        route,
        controller: front.controller,
        levels: Some(&[]),
        is_https: true,
        keeps_rule_order: false,
        attachment: None,
        longest_hostname: 0,
    };
    let entries = mount.entries();
    for door in &mut front.doors {
        // It can be traced over either scheme, and is listed once.
        let is_fallback = door.protocol == Protocol::Http;
        for hostname in hostnames(route) {
            let copies = entries.iter().map(|it| RoutingEntry {
                is_fallback,
                ..it.clone()
            });
            door.sites.of(hostname).extend(copies);
        }
    }
}
