//! What a change breaks: the cross-object rules run on its dependants, before it and after it.

mod breakage;
pub mod expectations;
pub mod guards;
#[cfg(test)]
mod tests;
pub mod updates;

use std::sync::Arc;

use serde_json::Value;

use self::breakage::{Breakage, Change};
use crate::engine::config::enforcement::Origin;
use crate::engine::graph::{Graph, Node, World};
use crate::engine::model::finding::Finding;
use crate::engine::model::key::Key;
use crate::engine::model::kind::Kind;
use crate::engine::model::path::FieldPath;
use crate::engine::model::rule::Rule;
use crate::engine::rules::RuleResults;
use crate::engine::rules::impact::{CHANGE, DELETE, GUARD_REMOVED};
use crate::engine::snapshot::Snapshot;
use crate::engine::traffic::dependants::dependants;

/// The objects that a message names. `related` has them all.
const NAMED_IN_MESSAGE: usize = 3;

/// Who deletes what others have left behind. Refusing them would only make them try for ever.
const CLEANERS: [&str; 3] = [
    "system:serviceaccount:kube-system:generic-garbage-collector",
    "system:serviceaccount:kube-system:namespace-controller",
    "system:kube-controller-manager",
];

/// A create or an update.
#[derive(Clone, Copy)]
pub struct Write<'a> {
    pub object: &'a Value,
    pub node: &'a Node,
    pub old: Option<(&'a Value, &'a Node)>,
    pub origin: Origin<'a>,
}

/// `own` are the findings on the written object, which need not be repeated from the other side.
pub fn of_write(snapshot: &Snapshot, write: Write<'_>, own: &[Finding]) -> RuleResults<Finding> {
    let Write { node, origin, .. } = write;
    let former = snapshot.graph.former();
    let old = match (origin, former) {
        _ if !is_wanted(snapshot, &CHANGE) => return RuleResults::default(),
        (Origin::Admission { .. }, _) => write.old.map(|(_, old)| old),
        (Origin::File, Some(former)) => former.get(&node.key).found(),
        // Nothing is known to be there before these objects.
        (Origin::File, None) | (Origin::Stored, _) => return RuleResults::default(),
    };
    // A file's node in the graph was read as the former one was, with no defaults filled in.
    let node = match origin {
        Origin::File => snapshot.graph.get(&node.key).found().unwrap_or(node),
        _ => node,
    };
    if old.is_some_and(|old| old.says_the_same_as(node)) {
        return RuleResults::default();
    }

    let versions: Vec<_> = old.into_iter().chain([node]).collect();
    let mut dependants = dependants(snapshot.world(), &versions);
    let change = Change {
        before: old.into_iter().collect(),
        after: vec![node],
    };
    let path = write.old.map(|(old, _)| changed_part(old, write.object));
    let path = path.unwrap_or_default();
    let unguarded = guards::removed(snapshot, &change, &dependants, &path);
    if let (Origin::File, Some(former)) = (origin, former) {
        // The checked objects get findings of their own.
        dependants.retain(|dependant| is_shared(former, dependant));
    }
    let mut outcome = breakage::find(snapshot, &change, &dependants, origin);
    for broken in &mut outcome.found {
        let says_so = |key: &Key| {
            own.iter()
                .any(|finding| finding.rule == broken.rule && finding.related.contains(key))
        };
        broken.objects.retain(|(key, _)| !says_so(key));
    }
    let mut outcome = findings(&CHANGE, "this change", &path, outcome);
    outcome.found.extend(unguarded);
    outcome
        .found
        .extend(broken_expectations(snapshot, &change, origin));
    outcome
}

fn is_wanted(snapshot: &Snapshot, rule: &Rule) -> bool {
    let mut rules = [rule, &GUARD_REMOVED].into_iter();
    rules.any(|it| snapshot.enforcement.is_on(it.id)) || expectations::are_any(snapshot)
}

fn is_shared(former: &Graph, node: &Node) -> bool {
    former
        .shared(&node.key)
        .is_some_and(|stored| std::ptr::eq(Arc::as_ptr(stored), node))
}

pub fn of_delete(snapshot: &Snapshot, node: &Node, origin: Origin<'_>) -> RuleResults<Finding> {
    if !is_wanted(snapshot, &DELETE) {
        return RuleResults::default();
    }
    let graph = &snapshot.graph;
    let mut removed = vec![node];
    if node.kind() == Kind::Namespace {
        removed.extend(
            Kind::ALL
                .iter()
                .flat_map(|kind| graph.in_namespace(*kind, &node.key.name)),
        );
    }
    let dependants = dependants(snapshot.world(), &removed);
    let change = Change {
        before: removed,
        after: Vec::new(),
    };
    let broken = breakage::find(snapshot, &change, &dependants, origin);
    let mut outcome = findings(&DELETE, "deleting this", &FieldPath::default(), broken);
    let unguarded = guards::removed(snapshot, &change, &dependants, &FieldPath::default());
    outcome.found.extend(unguarded);

    outcome
        .found
        .extend(broken_expectations(snapshot, &change, origin));

    let is_by_cleaner =
        matches!(origin, Origin::Admission { user, .. } if CLEANERS.contains(&user));
    if is_by_cleaner || breakage::is_going_away(graph, node) {
        outcome.found = outcome.found.into_iter().map(Finding::doubted).collect();
    }
    outcome
}

/// `check` asks of its whole input whether the expectations hold, so this is for the webhook alone.
fn broken_expectations(
    snapshot: &Snapshot,
    change: &Change<'_>,
    origin: Origin<'_>,
) -> Vec<Finding> {
    if !matches!(origin, Origin::Admission { .. }) || !expectations::are_any(snapshot) {
        return Vec::new();
    }
    let (before, after) = breakage::graphs_around(&snapshot.graph, change);
    let world = snapshot.world();
    expectations::newly_broken(
        snapshot,
        World {
            graph: &before,
            ..world
        },
        World {
            graph: &after,
            ..world
        },
    )
}

/// A finding for each rule that the change makes objects break.
fn findings(
    rule: &Rule,
    cause: &str,
    path: &FieldPath,
    outcome: RuleResults<Breakage>,
) -> RuleResults<Finding> {
    let found = outcome.found.into_iter().filter_map(|broken| {
        let finding = finding(rule, cause, path, &broken)?;
        let related = broken.objects.into_iter().map(|(key, _)| key).collect();
        let finding = Finding { related, ..finding };
        Some(if broken.is_sure {
            finding
        } else {
            finding.doubted()
        })
    });
    RuleResults {
        found: found.collect(),
        dropped: Vec::new(),
        crashed: outcome.crashed,
    }
}

/// The message names what breaks, and the help says why.
fn finding(rule: &Rule, cause: &str, path: &FieldPath, broken: &Breakage) -> Option<Finding> {
    let (first, reason) = broken.objects.first()?;
    let count = broken.objects.len();
    let named = broken.objects.iter().take(NAMED_IN_MESSAGE);
    let named: Vec<_> = named.map(|(key, _)| key.to_string()).collect();
    let named = named.join(", ");
    let (names, whose) = match count {
        1 => (first.to_string(), ""),
        ..=NAMED_IN_MESSAGE => (format!("{count} objects: {named}"), ", for the first"),
        _ => (
            format!(
                "{count} objects: {named} and {} more",
                count - NAMED_IN_MESSAGE
            ),
            ", for the first",
        ),
    };
    let message = format!("{cause} would break {names} ({})", broken.rule);
    let help = format!("After it{whose}: {reason}. {}", rule.fix);
    Some(rule.finding(path.clone(), message).with_help(help))
}

/// The narrowest part of `spec` that holds every difference, or else the labels.
fn changed_part(old: &Value, new: &Value) -> FieldPath {
    match (old.get("spec"), new.get("spec")) {
        (Some(old), Some(new)) if old != new => narrow(FieldPath::of(&["spec"]), old, new),
        _ if old.pointer("/metadata/labels") != new.pointer("/metadata/labels") => {
            FieldPath::of(&["metadata", "labels"])
        }
        _ => FieldPath::default(),
    }
}

fn narrow(path: FieldPath, old: &Value, new: &Value) -> FieldPath {
    let mut differing = Vec::new();
    match (old, new) {
        (Value::Object(old), Value::Object(new)) if old.keys().eq(new.keys()) => {
            let fields = old
                .iter()
                .zip(new.values())
                .filter(|((_, old), new)| old != new);
            differing.extend(
                fields
                    .take(2)
                    .map(|((name, old), new)| (path.clone().field(name), old, new)),
            );
        }
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => {
            let items = old
                .iter()
                .zip(new)
                .enumerate()
                .filter(|(_, (old, new))| old != new);
            differing.extend(
                items
                    .take(2)
                    .map(|(index, (old, new))| (path.clone().index(index), old, new)),
            );
        }
        _ => {}
    }
    const DEEPEST: usize = 16;
    match differing.pop() {
        Some((inner, old, new)) if differing.is_empty() && path.0.len() < DEEPEST => {
            narrow(inner, old, new)
        }
        _ => path,
    }
}
