//! What a person is told to do about a finding.

use crate::engine::model::finding::Finding;

/// What to do: the finding's own advice, or else its rule's.
pub fn advice_for(finding: &Finding) -> &str {
    let general = || {
        super::table::rules()
            .find(|rule| rule.id == finding.rule)
            .map(|rule| rule.fix)
    };
    finding.help.as_deref().or_else(general).unwrap_or_default()
}
