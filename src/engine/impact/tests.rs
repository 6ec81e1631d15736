//! Holds the search for dependants to a check of the whole graph.

use serde_json::Value;

use super::breakage::{self, Change};
use crate::engine::config::enforcement::Origin;
use crate::engine::graph::{Detail, Graph, Node};
use crate::engine::model::kind::Kind;
use crate::engine::model::lookup::Completeness;
use crate::engine::rules::examples;
use crate::engine::rules::table;
use crate::engine::snapshot::Snapshot;
use crate::engine::testing::{parse, snapshot};
use crate::engine::traffic::dependants::dependants;

fn node(object: &Value) -> Option<Node> {
    Node::new(Kind::of(object)?, object, Detail::Whole)
}

/// Each broken object with its rule.
fn broken(snapshot: &Snapshot, change: &Change<'_>, among: &[&Node]) -> Vec<String> {
    let mut lines = Vec::new();
    for breakage in breakage::find(snapshot, change, among, Origin::File).found {
        lines.extend(
            breakage
                .objects
                .iter()
                .map(|(key, _)| format!("{key}: {}", breakage.rule)),
        );
    }
    lines.sort();
    lines
}

/// Creates and deletes each object of each example of each cross-object rule.
#[test]
fn every_object_that_a_change_breaks_is_among_its_dependants() {
    let (mut compared, mut missed) = (0, Vec::new());
    for check in table::checks().filter(|check| check.is_across()) {
        for example in examples::of(check.rule) {
            let documents = example.surroundings().into_iter().chain([example.object]);
            let objects: Vec<_> = documents.map(parse).collect();
            let mut snapshot = snapshot(example.configuration, Default::default());
            snapshot.graph = Graph::with_completeness(Completeness::Complete);
            objects
                .iter()
                .filter_map(node)
                .for_each(|node| snapshot.graph.add(node));
            let all: Vec<_> = Kind::ALL
                .iter()
                .flat_map(|kind| snapshot.graph.all(*kind))
                .collect();
            for changed in &all {
                let mut others = all.clone();
                others.retain(|other| other.key != changed.key);
                let found = dependants(snapshot.world(), &[changed]);
                for (before, after) in [(vec![*changed], vec![]), (vec![], vec![*changed])] {
                    let change = Change { before, after };
                    let expected = broken(&snapshot, &change, &others);
                    if broken(&snapshot, &change, &found) != expected {
                        missed.push(format!("{changed} in {:?}: {expected:?}", example.title));
                    }
                    compared += expected.len();
                }
            }
        }
    }
    assert!(missed.is_empty(), "{}", missed.join("\n"));
    assert!(
        compared > 300,
        "only {compared} broken objects were compared"
    );
}
