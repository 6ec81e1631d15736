//! The faults that dependants have after a change and did not have before.

use crate::engine::config::enforcement::Origin;
use crate::engine::graph::{Graph, Node, World};
use crate::engine::model::key::Key;
use crate::engine::model::kind::Kind;
use crate::engine::model::lookup::Completeness;
use crate::engine::rules::{Note, RuleResults};
use crate::engine::snapshot::Snapshot;

/// The objects of one rule whose reason is kept. Only the first is shown, but some may be dropped.
const REASONS_KEPT: usize = 100;

/// The versions of the objects that a change touches. One that is on one side only is created or
/// deleted.
pub struct Change<'a> {
    pub before: Vec<&'a Node>,
    pub after: Vec<&'a Node>,
}

/// The objects that would newly break one rule.
pub struct Breakage {
    pub rule: &'static str,
    /// Each with the rule's message.
    pub objects: Vec<(Key, String)>,
    pub is_sure: bool,
}

pub fn find(
    snapshot: &Snapshot,
    change: &Change<'_>,
    dependants: &[&Node],
    origin: Origin<'_>,
) -> RuleResults<Breakage> {
    let mut outcome = RuleResults::default();
    if dependants.is_empty() {
        return outcome;
    }
    let (before, after) = graphs_around(&snapshot.graph, change);
    let before = World {
        graph: &before,
        ..snapshot.world()
    };
    let after = World {
        graph: &after,
        ..snapshot.world()
    };
    let is_current = snapshot
        .graph
        .kinds()
        .all(|(_, index)| index.completeness != Completeness::Stale);
    for node in dependants {
        // What is found for one dependant is let go before the next, so each has the whole budget.
        let budget = origin.budget();
        if budget.is_stopped() {
            break;
        }
        let later = snapshot.faults_of(after, node, &budget);
        outcome.crashed.extend(later.crashed);
        if later.found.is_empty() || is_going_away(&snapshot.graph, node) {
            continue;
        }
        let earlier = snapshot.faults_of(before, node, &budget);
        for note in new_faults(earlier.found, later.found) {
            record(&mut outcome.found, node, note, is_current);
        }
    }
    outcome.crashed.dedup();
    outcome
}

/// The graph before the change and after it. Each knows that what only the other has is absent.
pub fn graphs_around(graph: &Graph, change: &Change<'_>) -> (Graph, Graph) {
    let with = |present: &[&Node], others: &[&Node]| {
        let mut version = graph.clone();
        others.iter().for_each(|node| version.remove(&node.key));
        present
            .iter()
            .for_each(|node| version.of_kind(node.kind()).insert((*node).clone()));
        version
    };
    let plain_before = with(&change.before, &change.after);
    let mut after = with(&change.after, &change.before);
    let mut before = plain_before.clone();
    before.follow(after.clone());
    after.follow(plain_before);
    (before, after)
}

/// A fault that gives way to another broke nothing that worked: a route whose missing parent is
/// created with the wrong listener is no worse off.
fn new_faults<'a>(earlier: Vec<Note<'a>>, mut later: Vec<Note<'a>>) -> Vec<Note<'a>> {
    let place = |note: &Note<'_>| note.at.place.address();
    let mut mended = 0_usize;
    for old in &earlier {
        let same = later
            .iter()
            .position(|new| place(new) == place(old) && new.rule.id == old.rule.id);
        match same.or_else(|| later.iter().position(|new| place(new) == place(old))) {
            Some(index) => _ = later.remove(index),
            None => mended += 1,
        }
    }
    if later.len() <= mended {
        Vec::new()
    } else {
        later
    }
}

fn record(broken: &mut Vec<Breakage>, node: &Node, note: Note<'_>, is_current: bool) {
    let rule = note.rule.id;
    if broken.iter().all(|other| other.rule != rule) {
        broken.push(Breakage {
            rule,
            objects: Vec::new(),
            is_sure: false,
        });
    }
    let Some(breakage) = broken.iter_mut().find(|other| other.rule == rule) else {
        return;
    };
    breakage.is_sure |= is_current && !note.doubtful;
    if breakage
        .objects
        .last()
        .is_none_or(|(last, _)| *last != node.key)
    {
        let is_kept = breakage.objects.len() < REASONS_KEPT;
        let reason = if is_kept {
            note.message.text
        } else {
            String::new()
        };
        breakage.objects.push((node.key.clone(), reason));
    }
}

/// Whether an object or its Namespace is being deleted already.
pub fn is_going_away(graph: &Graph, node: &Node) -> bool {
    let namespace = graph.get(&Key::new(Kind::Namespace, "", &node.key.namespace));
    node.terminating
        || namespace
            .found()
            .is_some_and(|namespace| namespace.terminating)
}
