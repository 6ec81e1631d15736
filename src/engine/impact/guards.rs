//! The guards that a change takes away from routes that stay.

use std::collections::BTreeMap;

use super::breakage::{Change, graphs_around, is_going_away};
use crate::engine::graph::nodes::guard::GuardKind;
use crate::engine::graph::{Node, World};
use crate::engine::model::finding::Finding;
use crate::engine::model::key::Key;
use crate::engine::model::kind::Kind;
use crate::engine::model::path::FieldPath;
use crate::engine::rules::impact::GUARD_REMOVED;
use crate::engine::snapshot::Snapshot;
use crate::engine::traffic::routing::table::{Answer, Door, RoutingEntry, passes};
use crate::engine::traffic::routing::{self, Focus};

/// `dependants` are those of the changed objects.
pub fn removed(
    snapshot: &Snapshot,
    change: &Change<'_>,
    dependants: &[&Node],
    path: &FieldPath,
) -> Vec<Finding> {
    let mut changed = change.before.iter().chain(&change.after);
    if !snapshot.enforcement.is_on(GUARD_REMOVED.id)
        || !changed.any(|it| may_bear_on_guards(it.kind()))
    {
        return Vec::new();
    }
    // A route that is only now created had no guard to lose.
    let was_there = |node: &&&Node| change.before.iter().any(|old| old.key == node.key);
    let updated = change.after.iter().filter(was_there);
    let mut routes: Vec<_> = dependants.iter().chain(updated).copied().collect();
    routes.retain(|it| routing::is_routed_by(it.kind()) && !is_going_away(&snapshot.graph, it));
    if routes.is_empty() {
        return Vec::new();
    }
    let (before, after) = graphs_around(&snapshot.graph, change);
    let world = snapshot.world();
    let before = World {
        graph: &before,
        ..world
    };
    let after = World {
        graph: &after,
        ..world
    };
    lost_by(&routes, before, after, path)
}

/// For `--base`: what all the routes of a scope have lost. The first related object of each finding
/// is the route that it is about.
pub fn removed_since(base: &Snapshot, snapshot: &Snapshot) -> Vec<Finding> {
    if !snapshot.enforcement.is_on(GUARD_REMOVED.id) {
        return Vec::new();
    }
    let kinds = Kind::ALL
        .iter()
        .filter(|kind| routing::is_routed_by(**kind));
    let routes: Vec<_> = kinds.flat_map(|kind| snapshot.graph.all(*kind)).collect();
    lost_by(
        &routes,
        base.world(),
        snapshot.world(),
        &FieldPath::of(&["metadata", "name"]),
    )
}

fn lost_by(
    routes: &[&Node],
    before: World<'_>,
    after: World<'_>,
    path: &FieldPath,
) -> Vec<Finding> {
    let earlier = passages(before, routes);
    if earlier.values().flatten().all(|it| it.guards.is_empty()) {
        return Vec::new();
    }
    let mut losers = BTreeMap::<_, Vec<Key>>::new();
    for (route, later) in passages(after, routes) {
        let earlier = earlier.get(&route).map(Vec::as_slice).unwrap_or_default();
        for loss in losses(earlier, &later) {
            losers.entry(loss).or_default().push(route.clone());
        }
    }
    let findings = losers
        .into_iter()
        .filter_map(|(loss, routes)| finding(loss, routes, path));
    findings.collect()
}

fn may_bear_on_guards(kind: Kind) -> bool {
    routing::is_routed_by(kind)
        || kind.is_selectable()
        || matches!(
            kind,
            Kind::SecurityPolicy
                | Kind::ClientTrafficPolicy
                | Kind::EnvoyProxy
                | Kind::Middleware
                | Kind::GatewayClass
                | Kind::ReferenceGrant
                | Kind::Namespace
        )
}

/// A kind of guard, and the object that sets it up.
type Protection = (GuardKind, Key);

/// One match of a route that leads to a backend, on one listener.
struct Passage {
    door: (Key, Option<i64>),
    requests: (String, Vec<String>),
    /// With whether each surely holds.
    guards: Vec<(Protection, bool)>,
}

impl Passage {
    fn new(front: &Key, door: &Door<'_>, entry: &RoutingEntry<'_>) -> Self {
        let conditions = &entry.conditions;
        let guards = entry.guards_behind(door).into_iter();
        let guards = guards.map(|it| ((it.kind, it.written.node.key.clone()), it.holds.is_yes()));
        Self {
            door: (front.clone(), door.port),
            requests: (conditions.path.to_string(), conditions.describe_others()),
            guards: guards.collect(),
        }
    }

    fn may_have(&self, kind: GuardKind) -> bool {
        self.guards.iter().any(|((own, _), _)| *own == kind)
    }

    fn is_like(&self, other: &Self) -> bool {
        self.door == other.door && self.requests == other.requests
    }
}

/// By route, as each is in this world.
fn passages(world: World<'_>, routes: &[&Node]) -> BTreeMap<Key, Vec<Passage>> {
    let versions = routes
        .iter()
        .filter_map(|it| world.graph.get(&it.key).found());
    let versions: Vec<_> = versions.collect();
    let mut found = BTreeMap::<_, Vec<_>>::new();
    for front in routing::fronts(world, Focus::Routes(&versions)) {
        let doors = front
            .doors
            .iter()
            .filter(|it| !passes(&it.obstacles).is_no());
        for door in doors {
            let entries = door.sites.all().flat_map(|(_, entries)| entries);
            for entry in entries.filter(|it| matches!(it.handling.answer, Answer::Forward(_))) {
                let passage = Passage::new(&front.key, door, entry);
                found
                    .entry(entry.route().key.clone())
                    .or_default()
                    .push(passage);
            }
        }
    }
    found
}

fn losses(earlier: &[Passage], later: &[Passage]) -> Vec<Protection> {
    let has_successor = |old: &&Passage| later.iter().any(|new| new.is_like(old));
    let replaced: Vec<_> = earlier.iter().filter(|old| !has_successor(old)).collect();
    let mut lost = Vec::new();
    for new in later {
        // A match that is respelt, or moved to another listener, should keep what all the old had.
        match earlier.iter().find(|old| old.is_like(new)) {
            Some(old) => lost.extend(lost_from(&[old], new)),
            None => lost.extend(lost_from(&replaced, new)),
        }
    }
    lost.sort();
    lost.dedup();
    lost
}

fn lost_from(earlier: &[&Passage], new: &Passage) -> Vec<Protection> {
    let Some(first) = earlier.first() else {
        return Vec::new();
    };
    let is_login = |kind| kind != GuardKind::SourceRanges;
    let mut kinds = new.guards.iter().map(|((kind, _), _)| *kind);
    let has_new_login = kinds.any(|kind| is_login(kind) && !first.may_have(kind));
    let is_lost = |kind| {
        let is_exchanged = has_new_login && is_login(kind);
        earlier.iter().all(|old| old.may_have(kind)) && !new.may_have(kind) && !is_exchanged
    };
    let lost = first
        .guards
        .iter()
        .filter(|((kind, _), was_sure)| *was_sure && is_lost(*kind));
    lost.map(|(protection, _)| protection.clone()).collect()
}

fn finding((kind, source): Protection, mut routes: Vec<Key>, path: &FieldPath) -> Option<Finding> {
    let first = routes.first()?;
    let subject = match routes.len() - 1 {
        0 => first.to_string(),
        more => format!("{first} and {more} more"),
    };
    let giver = if source == *first {
        String::new()
    } else {
        format!(", which {source} gave it")
    };
    let message = format!("after this, {subject} would be served without {kind}{giver}");
    if !routes.contains(&source) {
        routes.push(source);
    }
    let finding = GUARD_REMOVED.finding(path.clone(), message);
    let finding = finding.with_help("put the new guard in place first, or remove the route too");
    Some(Finding {
        related: routes,
        ..finding
    })
}
