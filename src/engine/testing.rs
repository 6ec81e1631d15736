//! Whole reviews from YAML, for tests.

use std::sync::Arc;

use serde_json::Value;

use crate::engine::config::enforcement::Enforcement;
use crate::engine::config::settings::Settings;
use crate::engine::graph::Graph;
use crate::engine::languages::yaml;
use crate::engine::model::finding::Finding;
use crate::engine::schema::{Catalog, Crd, CrdSet, Source};
use crate::engine::snapshot::Snapshot;

pub fn parse(text: &str) -> Value {
    yaml::parse(text).unwrap()
}

pub fn crd_set(definitions: impl IntoIterator<Item = Value>) -> CrdSet {
    let mut set = CrdSet::default();
    definitions
        .into_iter()
        .for_each(|definition| set.insert(Crd::new(definition, Source::File).unwrap()));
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
