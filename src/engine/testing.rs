//! Whole reviews from YAML, for tests.

use std::sync::Arc;

use serde_json::Value;

use crate::engine::config::enforcement::Enforcement;
use crate::engine::config::settings::Settings;
use crate::engine::graph::{Detail, Graph, Node};
use crate::engine::languages::yaml;
use crate::engine::model::finding::Finding;
use crate::engine::model::kind::Kind;
use crate::engine::model::lookup::Completeness;
use crate::engine::schema::{Catalog, Crd, CrdSet, SchemaSource};
use crate::engine::snapshot::Snapshot;

pub fn parse(text: &str) -> Value {
    yaml::parse(text).unwrap()
}

pub fn crd_set(definitions: impl IntoIterator<Item = Value>) -> CrdSet {
    let mut set = CrdSet::default();
    definitions
        .into_iter()
        .for_each(|definition| set.insert(Crd::new(definition, SchemaSource::File).unwrap()));
    set
}

pub fn snapshot(configuration: &str, files: CrdSet) -> Snapshot {
    Snapshot {
        catalog: Arc::new(Catalog {
            files,
            ..Catalog::default()
        }),
        next_crds: None,
        graph: Graph::default(),
        enforcement: Arc::new(Enforcement::new(
            Settings::from_value(parse(configuration)).unwrap(),
            &[],
        )),
    }
}

/// Each finding as `severity rule path`.
pub fn lines(findings: &[Finding]) -> Vec<String> {
    findings
        .iter()
        .map(|f| format!("{} {} {}", f.severity.as_str(), f.rule, f.path))
        .collect()
}

/// All that exists. Each line is `KIND NAME {FIELDS}`, with the name as `NAMESPACE/NAME` unless it
/// is in `shop`. A later object takes the place of an earlier one.
pub fn cluster(objects: &str) -> Snapshot {
    let mut snapshot = snapshot("", CrdSet::default());
    snapshot.graph = Graph::with_completeness(Completeness::Complete);
    for line in objects.lines().map(str::trim).filter(|it| !it.is_empty()) {
        let [kind, name, fields] = line.splitn(3, ' ').collect::<Vec<_>>()[..] else {
            panic!("{line}");
        };
        let kind = Kind::ALL.iter().find(|it| it.name() == kind).unwrap();
        let (namespace, name) = name.split_once('/').unwrap_or(("shop", name));
        let mut object = parse(fields);
        object["metadata"]["name"] = name.into();
        object["metadata"]["namespace"] = namespace.into();
        snapshot
            .graph
            .add(Node::new(*kind, &object, Detail::Whole).unwrap());
    }
    snapshot
}
