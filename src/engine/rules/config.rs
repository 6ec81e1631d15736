//! What an object says to crdgate itself.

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
