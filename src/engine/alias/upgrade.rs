//! The `upgrade/` rules: what passes today, but not under the coming CRDs.

use std::collections::HashSet;

use serde_json::Value;

use crate::engine::alias::{AliasMap, fields};
use crate::engine::model::Shape;
use crate::engine::model::budget::Budget;
use crate::engine::model::finding::{Finding, Severity};
use crate::engine::model::kind::Gvk;
use crate::engine::model::path::{FieldPath, Segment};
use crate::engine::model::rule::Rule;
use crate::engine::schema::table::UNKNOWN_FIELD;
use crate::engine::schema::{self, CrdSet};

pub static RULES: &[&Rule] = &[&NOT_SERVED, &PRUNED, &REFUSED];

const UPSTREAM: &str = "the CRDs given to `--next-crds`, as in the second document of the examples";

pub static NOT_SERVED: Rule = Rule {
    id: "upgrade/not-served",
    severity: Severity::Error,
    summary: "The coming CRDs no longer serve this version or kind.",
    effect: "After the upgrade the manifest cannot be applied. The webhook only warns.",
    fix: "Run `crdgate migrate` on the manifest, and `crdgate audit --fix` on the cluster, before \
          the upgrade.",
    upstream: UPSTREAM,
};

static PRUNED: Rule = Rule {
    id: "upgrade/field-pruned",
    severity: Severity::Error,
    summary: "The coming CRD does not declare this field.",
    effect: "After the upgrade the field vanishes from the stored object, and strict applies \
             fail. The webhook only warns.",
    fix: "Move the setting to its successor, which `crdgate migrate` does where there is one, or \
          remove it.",
    upstream: UPSTREAM,
};

static REFUSED: Rule = Rule {
    id: "upgrade/refused",
    severity: Severity::Error,
    summary: "The coming CRD would refuse this object.",
    effect: "A stored object stays, but cannot be created again, and edits near the fault fail. \
             The webhook only warns.",
    fix: "Change the object so that both CRDs accept it, before the upgrade.",
    upstream: UPSTREAM,
};

/// `today` are the object's findings under the current schema, which are not repeated.
pub fn check(
    next: &CrdSet,
    aliases: &AliasMap,
    gvk: Gvk<'_>,
    object: &Value,
    shape: Shape,
    today: &[Finding],
    budget: &Budget,
) -> Vec<Finding> {
    let Some(crd) = next.get(gvk.group, gvk.kind) else {
        // A kind that is only left out of `next` may not be changing at all, so the alias map
        // decides.
        let ends = aliases
            .chain(gvk)
            .last()
            .filter(|alias| alias.successor().is_none_or(|to| to.kind != gvk.kind));
        let ends = ends.filter(|_| next.iter().any(|crd| crd.group == gvk.group));
        let message = |note: &str| format!("the next CRDs have no {}: {note}", gvk.kind);
        return ends
            .map(|alias| NOT_SERVED.finding(FieldPath::of(&["kind"]), message(&alias.note)))
            .into_iter()
            .collect();
    };
    let mut findings = Vec::new();
    if crd.served(gvk.version).is_none() {
        let message = format!("with the next CRDs, {}", schema::not_served(crd, gvk));
        findings.push(NOT_SERVED.finding(FieldPath::of(&["apiVersion"]), message));
    }
    // With no conversion webhook, a stored object reads back as the new version with its fields as
    // they are.
    let Some(version) = crd.served(gvk.version).or(crd.preferred()) else {
        return findings;
    };
    // With some of today's findings missing, their faults would be blamed on the upgrade.
    if budget.ran_out() {
        return findings;
    }
    let known: HashSet<_> = today
        .iter()
        .filter(|f| f.is_error())
        .map(|f| (f.rule, &f.path))
        .collect();
    for fault in schema::validate_within(crd, version, object, None, shape, budget) {
        let is_new = !known.contains(&(fault.rule, &fault.path));
        if fault.is_error() && is_new && !is_in_status(&fault.path) {
            findings.push(coming(gvk, fault));
        }
    }
    findings
}

fn is_in_status(path: &FieldPath) -> bool {
    matches!(path.0.first(), Some(Segment::Field(name)) if name == "status")
}

/// A fault under the next CRD, as it is reported today.
fn coming(gvk: Gvk<'_>, fault: Finding) -> Finding {
    if fault.rule != UNKNOWN_FIELD.id {
        let message = format!("the next CRD would refuse this: {}", fault.message);
        return REFUSED.finding(fault.path, message);
    }
    let advice = fields::caution(gvk, &fault.path).unwrap_or("move or remove it");
    let message =
        format!("the next CRD does not have this field, so its value would be lost; {advice}");
    PRUNED.finding(fault.path, message)
}
