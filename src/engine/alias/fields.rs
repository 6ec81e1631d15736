//! Fields that change within one version of a kind, and the `deprecated/field` rule.

use std::sync::LazyLock;

use serde::Deserialize;
use serde_json::Value;

use super::AliasMap;
use super::moves::Move;
use crate::engine::languages::yaml;
use crate::engine::model::finding::{Finding, Severity};
use crate::engine::model::kind::{ENVOY_GROUP, Gvk};
use crate::engine::model::path::{FieldPath, Segment};
use crate::engine::model::rule::Rule;
use crate::engine::schema::{Catalog, SchemaNode};

pub static RULE: Rule = Rule {
    id: "deprecated/field",
    severity: Severity::Warning,
    summary: "Envoy Gateway has deprecated this field.",
    effect: "It works today. Once a release removes it, the API server refuses the object or \
             drops the setting.",
    fix: "Write the replacement that the message names. `crdgate migrate --write` does so where \
          no choice is needed.",
    upstream: "Envoy Gateway 1.9",
};

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum FieldStatus {
    Deprecated,
    Removed,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    group: String,
    kinds: Vec<String>,
    status: FieldStatus,
    moves: Vec<Move>,
}

static TABLE: LazyLock<Vec<Entry>> = LazyLock::new(|| {
    yaml::parse(include_str!("fields.yaml"))
        .ok()
        .and_then(|table| Vec::deserialize(table).ok())
        .unwrap_or_default()
});

pub(super) fn of(gvk: Gvk<'_>) -> impl Iterator<Item = (FieldStatus, &'static Move)> {
    let is_for = move |entry: &&Entry| {
        entry.group == gvk.group && entry.kinds.iter().any(|kind| kind == gvk.kind)
    };
    TABLE
        .iter()
        .filter(is_for)
        .flat_map(|entry| entry.moves.iter().map(|one| (entry.status, one)))
}

/// Whether the loaded CRD keeps a field at `path`. `None` with no CRD.
pub(super) fn is_declared(catalog: &Catalog, gvk: Gvk<'_>, path: &FieldPath) -> Option<bool> {
    let root = catalog
        .loaded(gvk.group, gvk.kind)?
        .served(gvk.version)?
        .node();
    let mut node: &SchemaNode = root;
    for segment in &path.0 {
        node = match segment {
            Segment::Index(_) => node.item(),
            Segment::Field(name) => match node.field(name) {
                Some(child) => child,
                None => return Some(node.keeps(name)),
            },
        };
    }
    Some(true)
}

/// Whether the loaded CRD is from before the field that would replace the one in `parent`.
pub(super) fn is_too_early(
    catalog: &Catalog,
    gvk: Gvk<'_>,
    change: &Move,
    parent: &FieldPath,
) -> bool {
    change
        .action
        .successor()
        .is_some_and(|name| is_declared(catalog, gvk, &parent.clone().field(name)) == Some(false))
}

/// The warning for a field at `path` whose loss would turn a protection off.
pub fn caution(gvk: Gvk<'_>, path: &FieldPath) -> Option<&'static str> {
    let (Segment::Field(name), parent) = path.0.split_last()? else {
        return None;
    };
    of(gvk)
        .map(|(_, change)| change)
        .filter(|change| change.field == *name && change.is_within(parent))
        .find_map(|change| change.caution.as_deref())
}

pub fn check(aliases: &AliasMap, catalog: &Catalog, gvk: Gvk<'_>, object: &Value) -> Vec<Finding> {
    // No other group has deprecated fields, so no other pays for reading the table.
    if gvk.group != ENVOY_GROUP {
        return Vec::new();
    }
    let mut findings = Vec::new();
    for (status, change) in of(gvk) {
        if status != FieldStatus::Deprecated || !aliases.is_due(change) {
            continue;
        }
        for parent in change
            .parents(object)
            .into_iter()
            .filter(|at| !is_too_early(catalog, gvk, change, at))
        {
            let message = format!("{} is deprecated; {}", change.field, change.action.advice());
            findings.push(RULE.finding(parent.field(&change.field), message));
        }
    }
    findings
}
