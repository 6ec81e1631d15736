//! What users are told about a rule. Its examples are in `examples/rules/`, under its id.

use super::finding::{Finding, Severity};
use super::path::FieldPath;

pub struct Rule {
    /// `family/name`. Users' configurations and scripts depend on it.
    pub id: &'static str,
    pub severity: Severity,
    /// One sentence: what is wrong.
    pub summary: &'static str,
    /// What the controller does with such an object.
    pub effect: &'static str,
    /// What to write instead.
    pub fix: &'static str,
    /// The upstream releases that this holds for.
    pub upstream: &'static str,
}

impl Rule {
    pub fn family(&self) -> &'static str {
        self.id
            .split_once('/')
            .map_or(self.id, |(family, _)| family)
    }

    pub fn finding(&self, path: FieldPath, message: impl Into<String>) -> Finding {
        Finding {
            rule: self.id,
            severity: self.severity,
            path,
            message: message.into(),
            help: None,
            doubtful: false,
            related: Vec::new(),
            repair: None,
        }
    }
}

/// Whether a name that a user wrote is this rule's id, or its family.
pub fn covers(id_or_family: &str, rule_id: &str) -> bool {
    let rest = rule_id.strip_prefix(id_or_family);
    rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}
