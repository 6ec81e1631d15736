//! What a person is told to do about a finding.

use std::collections::HashMap;
use std::sync::LazyLock;

use crate::engine::model::finding::Finding;

/// What to do: the finding's own advice, or else its rule's.
pub fn advice_for(finding: &Finding) -> &str {
    static GENERAL: LazyLock<HashMap<&str, &str>> =
        LazyLock::new(|| super::table::rules().map(|it| (it.id, it.fix)).collect());
    let general = || GENERAL.get(finding.rule).copied();
    finding.help.as_deref().or_else(general).unwrap_or_default()
}
