//! What an object or a change says to crdgate itself.

use crate::engine::model::finding::Severity;
use crate::engine::model::rule::Rule;

pub static IGNORE_UNKNOWN: Rule = Rule {
    id: "config/ignored-rule-unknown",
    severity: Severity::Warning,
    summary: "The annotation `crdgate.dev/ignore` names a rule or a family that does not exist.",
    effect: "That name silences nothing.",
    fix: "Correct the name. `crdgate explain` lists the rules.",
    upstream: "crdgate",
};

pub static CHANGED: Rule = Rule {
    id: "config/changed",
    severity: Severity::Warning,
    summary: "A change edits the configuration that judges it, or adds a manifest to a `.gitignore`.",
    effect: "Findings that the base would have got may be hidden. No setting turns this rule off.",
    fix: "Review the edit. `--config-from-base` judges the change by the base's configuration.",
    upstream: "crdgate",
};
