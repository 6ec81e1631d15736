//! The rule for the configuration's `expect`, which `engine::expectations` raises.

use crate::engine::model::finding::Severity;
use crate::engine::model::rule::Rule;

pub static EXPECTATION_BROKEN: Rule = Rule {
    id: "traffic/expectation-broken",
    severity: Severity::Error,
    summary: "A request or connection under `expect` in the configuration does not get its answer.",
    effect: "`check` fails. The webhook warns of the write or delete that breaks it.",
    fix: "Run `crdgate trace` with the same question to see each step, or change the expectation.",
    upstream: "Gateway API 1.6; Cilium 1.20 (pre-release)",
};
