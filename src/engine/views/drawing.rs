//! The graph as people look at it: Gateways, routes, backends and policies, and which links fail.

use std::collections::BTreeMap;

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
    pub boxes: BTreeMap<Key, Shape>,
    /// By the object that holds the reference, and the one that it names.
    pub arrows: BTreeMap<(Key, Key), Arrow>,
}

pub struct Shape {
    pub exists: Truth,
    /// The rules that it breaks, other than those of its arrows.
    pub faults: Vec<&'static str>,
}

pub struct Arrow {
    pub role: Role,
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
                drawing.add_box(world, to);
                let ends = (node.key.clone(), to.clone());
                drawing.arrows.entry(ends).or_insert(Arrow {
                    role,
                    faults: Vec::new(),
                });
            }
            drawing.add_faults(snapshot, node, is_wanted(&node.key));
        }
        drawing
    }

    fn add_box(&mut self, world: World<'_>, key: &Key) {
        let exists = world.graph.get(key).exists();
        self.boxes.entry(key.clone()).or_insert(Shape {
            exists,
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
