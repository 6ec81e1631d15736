//! The fronts that Ingress classes make. Each controller fills the doors of its class in its own way.

mod cilium;
mod nginx;
mod parts;
mod specification;
mod traefik;

use std::collections::BTreeMap;

use self::parts::{ClassMember, Doors};
use super::Focus;
use super::conditions::{Conditions, ValueTest};
use super::table::{Answer, Forward, Front, Handling, Obstacle, RoutingEntry, Written};
use crate::engine::graph::World;
use crate::engine::graph::acceptance::{Fault, ingress as acceptance, is_surely_missing};
use crate::engine::graph::controller::Controller;
use crate::engine::graph::nodes::ingress_annotations::{CILIUM, NGINX, TRAEFIK};
use crate::engine::model::behaviour::IngressDialect;
use crate::engine::model::hostname::{HostPattern, Wildcard};
use crate::engine::model::key::Key;
use crate::engine::model::kind::Kind;
use crate::engine::model::truth::Truth;

pub use self::nginx::annotations::is_compared;

/// Each controller, with the class that its chart makes and the prefix of its annotations.
const CUSTOMS: [(Controller, &str, &str); 3] = [
    (Controller::IngressNginx, "nginx", NGINX),
    (Controller::Traefik, "traefik", TRAEFIK),
    (Controller::Cilium, "cilium", CILIUM),
];

pub fn fronts<'a>(world: World<'a>, focus: Focus<'_, 'a>) -> Vec<Front<'a>> {
    let mut classes = BTreeMap::<Key, Vec<ClassMember<'a>>>::new();
    if !matches!(focus, Focus::Routes(_)) {
        classes.extend(
            world
                .graph
                .all(Kind::IngressClass)
                .map(|it| (it.key.clone(), Vec::new())),
        );
    }
    for node in focus.objects(world, &[Kind::Ingress]) {
        if let Some(ingress) = node.ingress() {
            let class = acceptance::class_of(world, ingress).cloned();
            let class = class.unwrap_or_else(|| Key::new(Kind::IngressClass, "", "?"));
            classes
                .entry(class)
                .or_default()
                .push(ClassMember { node, ingress });
        }
    }
    classes
        .into_iter()
        .map(|(key, members)| front(world, key, &members))
        .collect()
}

fn front<'a>(world: World<'a>, key: Key, members: &[ClassMember<'a>]) -> Front<'a> {
    let node = world.graph.get(&key).found();
    let stated = node.and_then(acceptance::controller_of);
    let controller = stated.unwrap_or_else(|| likely_controller(world, &key, members));
    let mut doors = Doors::new();
    let behaviour = controller.behaviour();
    match behaviour.ingress {
        IngressDialect::Specification => specification::fill(world, members, &mut doors),
        IngressDialect::Nginx => nginx::fill(world, members, &mut doors),
        IngressDialect::Cilium => cilium::fill(world, members, &mut doors),
        IngressDialect::Traefik => traefik::fill(world, members, &mut doors),
    }
    for member in members.iter().filter(|it| it.ingress.is_incomplete) {
        add_unknown_rules(*member, &mut doors);
    }
    let obstacle = stated
        .is_none()
        .then(|| without_class(world, controller, members));
    Front {
        key,
        node,
        controller,
        hosts: behaviour.hosts,
        wildcard: Wildcard::OneLabel,
        obstacles: obstacle.into_iter().collect(),
        doors: vec![doors.https, doors.http],
    }
}

/// A chart usually makes the class, so files seldom have it.
fn likely_controller(world: World<'_>, class: &Key, members: &[ClassMember<'_>]) -> Controller {
    let by_name = CUSTOMS.iter().find(|(_, name, _)| class.name == *name);
    let is_spoken_to = |prefix| {
        members
            .iter()
            .any(|it| it.annotated(prefix).names().next().is_some())
    };
    let by_annotations = || CUSTOMS.iter().find(|(.., prefix)| is_spoken_to(prefix));
    match by_name.or_else(by_annotations) {
        Some((controller, ..)) => *controller,
        None if world.profile(Controller::IngressNginx).runs().is_yes() => Controller::IngressNginx,
        None => Controller::Other,
    }
}

fn without_class<'a>(
    world: World<'a>,
    controller: Controller,
    members: &[ClassMember<'a>],
) -> Obstacle<'a> {
    let missing = members
        .iter()
        .map(|it| acceptance::missing_class(world, it.ingress));
    let written = members
        .first()
        .map(|it| Written::in_spec(it.node, "ingressClassName"));
    if let Some(&[class, ..]) = missing.collect::<Option<Vec<_>>>().as_deref()
        && is_surely_missing(world, class)
    {
        let reason = Fault::Missing(class).to_string();
        return Obstacle {
            passes: Truth::No,
            reason,
            written,
        };
    }
    let reason = match controller {
        Controller::Other => {
            "The class is not among the objects, so the specification is followed.".to_owned()
        }
        _ => {
            format!("The class is not among the objects, and is taken to be that of {controller}.")
        }
    };
    Obstacle {
        passes: Truth::Unknown,
        reason,
        written,
    }
}

fn add_unknown_rules<'a>(member: ClassMember<'a>, doors: &mut Doors<'a>) {
    let written = Written::in_spec(member.node, "rules");
    let handling = Handling::new(
        written,
        "rules".to_owned(),
        Answer::Forward(Forward::default()),
    );
    let entry = RoutingEntry::new(
        Conditions::of_path(ValueTest::Unknown),
        [i64::MAX; 8],
        handling,
    );
    doors.add(&HostPattern::unknown(), entry, true);
}
