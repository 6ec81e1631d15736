//! Audit results for tests.

use crate::analysis::{Entry, Identity, Located};
use crate::engine::model::path::FieldPath;
use crate::engine::rules::table;

/// `name` is `namespace/name`, or a name alone.
pub fn identity(name: &str) -> Identity {
    Identity {
        api_version: Some("gateway.networking.k8s.io/v1".into()),
        kind: Some("HTTPRoute".into()),
        namespace: name.split_once('/').map(|(namespace, _)| namespace.into()),
        name: name.rsplit('/').next().map(str::to_owned),
    }
}

/// It has no finding if there is no such rule.
pub fn entry(name: &str, rule_id: &str, message: &str) -> Entry {
    let rules = table::rules().filter(|rule| rule.id == rule_id);
    let findings = rules.map(|rule| rule.finding(FieldPath::of(&["spec"]), message));
    Entry {
        identity: identity(name),
        findings: findings.map(Located::new).collect(),
        ..Entry::default()
    }
}
