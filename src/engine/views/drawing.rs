//! The graph as people look at it: from Gateways to workloads, with the policies on each, and
//! which links fail.

use std::collections::{BTreeMap, BTreeSet};

use crate::engine::graph::nodes::guard::GuardKind;
use crate::engine::traffic::endpoint::Endpoint;
use crate::engine::traffic::routing::table::{Answer, Door, RoutingEntry, percent};
use crate::engine::traffic::routing::{self, Focus};
use crate::engine::traffic::{fence, pods};

use crate::engine::graph::edge::{Role, edges};
use crate::engine::graph::links::targets::targets;
use crate::engine::graph::{Node, World};
use crate::engine::model::budget::Budget;
use crate::engine::model::key::Key;
use crate::engine::model::kind::Kind;
use crate::engine::model::truth::Truth;
use crate::engine::snapshot::Snapshot;

#[derive(Default)]
pub struct Drawing {
    pub boxes: BTreeMap<Key, DrawnNode>,
    /// By the object that holds the reference, and the one that it names.
    pub arrows: BTreeMap<(Key, Key), Arrow>,
}

pub struct DrawnNode {
    pub exists: Truth,
    /// Those of a route or an Ingress, or the listeners of a Gateway.
    pub hostnames: Vec<String>,
    /// Those that stand before any of a route's rules.
    pub guards: BTreeSet<GuardKind>,
    /// The rules that it breaks, other than those of its arrows.
    pub faults: Vec<&'static str>,
}

pub struct Arrow {
    pub role: Role,
    /// A backend's part of the requests, in each rule that divides them.
    pub shares: Vec<String>,
    pub faults: Vec<&'static str>,
}

impl Drawing {
    /// With a namespace, only the links that have an end in it.
    pub fn of(snapshot: &Snapshot, namespace: Option<&str>) -> Self {
        let is_wanted = |key: &Key| namespace.is_none_or(|namespace| key.namespace == namespace);
        let world = snapshot.world();
        let mut drawing = Self::default();
        for node in Kind::ALL.iter().flat_map(|kind| world.graph.all(*kind)) {
            let mut links = links(world, node);
            links.retain(|(_, to)| is_wanted(&node.key) || is_wanted(to));
            // A Service or Secret that nothing names would only crowd the picture.
            let stands_alone = node.kind().is_selectable() || node.kind().is_attached_policy();
            if links.is_empty() && !(stands_alone && is_wanted(&node.key)) {
                continue;
            }
            drawing.add_box(world, &node.key);
            for (role, to) in links {
                drawing.add_arrow(world, &node.key, to, role);
            }
            drawing.add_faults(snapshot, node, is_wanted(&node.key));
        }
        drawing.add_workloads(world);
        for front in routing::fronts(world, Focus::Everything) {
            for door in &front.doors {
                let entries = door.sites.all().flat_map(|(_, entries)| entries);
                entries.for_each(|entry| drawing.add_handling(door, entry));
            }
        }
        drawing
    }

    fn add_arrow(&mut self, world: World<'_>, from: &Key, to: &Key, role: Role) {
        self.add_box(world, from);
        self.add_box(world, to);
        let arrow = Arrow {
            role,
            shares: Vec::new(),
            faults: Vec::new(),
        };
        self.arrows
            .entry((from.clone(), to.clone()))
            .or_insert(arrow);
    }

    /// Those behind the Services that are drawn, and the network policies that select them.
    fn add_workloads(&mut self, world: World<'_>) {
        let drawn = self.boxes.keys().filter(|key| key.kind == Kind::Service);
        let services: Vec<_> = drawn
            .filter_map(|key| world.graph.get(key).found())
            .collect();
        for service in services {
            for pods in pods::behind(world, service) {
                let Some(workload) = pods.owner else {
                    continue;
                };
                self.add_arrow(world, &service.key, &workload.key, Role::Endpoints);
                for applied in fence::rules_over(world, &Endpoint::Pods(pods)).unwrap_or_default() {
                    self.add_arrow(world, &applied.policy.key, &workload.key, Role::Selects);
                }
            }
        }
    }

    fn add_handling(&mut self, door: &Door<'_>, entry: &RoutingEntry<'_>) {
        let route = &entry.route().key;
        if let Some(shape) = self.boxes.get_mut(route) {
            let guards = entry.guards_behind(door).into_iter();
            shape
                .guards
                .extend(guards.filter(|it| it.holds.is_yes()).map(|it| it.kind));
        }
        let Answer::Forward(forward) = &entry.handling.answer else {
            return;
        };
        for share in forward.shares.iter().filter(|_| forward.shares.len() > 1) {
            let ends = share
                .backend
                .clone()
                .map(|to| (share.written.node.key.clone(), to));
            let part = percent(forward.part_of(share.weight));
            if let Some(arrow) = ends.and_then(|ends| self.arrows.get_mut(&ends))
                && !arrow.shares.contains(&part)
            {
                arrow.shares.push(part);
            }
        }
    }

    fn add_box(&mut self, world: World<'_>, key: &Key) {
        let node = world.graph.get(key);
        self.boxes.entry(key.clone()).or_insert_with(|| DrawnNode {
            exists: node.exists(),
            hostnames: node.found().map(hostnames).unwrap_or_default(),
            guards: BTreeSet::new(),
            faults: Vec::new(),
        });
    }

    /// A fault goes on the arrow to the first related object that has one, or else on the box.
    fn add_faults(&mut self, snapshot: &Snapshot, node: &Node, shows_own_faults: bool) {
        let budget = Budget::default();
        for note in snapshot.faults_of(snapshot.world(), node, &budget).found {
            let mut ends = note
                .message
                .related
                .iter()
                .map(|to| (node.key.clone(), to.clone()));
            let faults = match ends.find(|ends| self.arrows.contains_key(ends)) {
                Some(ends) => self.arrows.get_mut(&ends).map(|arrow| &mut arrow.faults),
                None if shows_own_faults => {
                    self.boxes.get_mut(&node.key).map(|shape| &mut shape.faults)
                }
                None => None,
            };
            if let Some(faults) = faults
                && !faults.contains(&note.rule.id)
            {
                faults.push(note.rule.id);
            }
        }
    }
}

/// A node's edges, and those to what its selectors pick.
fn links<'a>(world: World<'a>, node: &'a Node) -> Vec<(Role, &'a Key)> {
    let named = edges(node)
        .into_iter()
        .filter(|edge| !matches!(edge.role, Role::Calls | Role::Endpoints))
        .map(|edge| (edge.role, edge.to));
    let selected = targets(world, node)
        .into_iter()
        .map(|target| (Role::Selects, target.key));
    named.chain(selected).collect()
}

fn hostnames(node: &Node) -> Vec<String> {
    let of_route = node.route().into_iter().flat_map(|it| &it.host_patterns);
    let of_ingress = node
        .ingress()
        .into_iter()
        .flat_map(|it| &it.rules)
        .map(|it| &it.host);
    let of_listeners = node.listeners().iter().map(|it| &it.host_pattern);
    let all = of_route
        .chain(of_ingress)
        .chain(of_listeners)
        .map(|it| it.as_str());
    let named: BTreeSet<_> = all.filter(|it| !it.is_empty()).collect();
    named.into_iter().map(str::to_owned).collect()
}
