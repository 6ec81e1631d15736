//! What the operator's configuration makes of a finding.

use std::collections::HashMap;

use crate::engine::alias::AliasMap;
use crate::engine::config::rule_selector::RuleSelector;
use crate::engine::config::settings::{Exemption, Level, Settings};
use crate::engine::model::cursor::Cursor;
use crate::engine::model::finding::{Finding, Severity};
use crate::engine::model::rule::{Rule, covers};
use crate::engine::rules::table;

/// Lists the rules or families, separated by commas, that are not reported for its object.
pub const IGNORE_ANNOTATION: &str = "crdgate.dev/ignore";

/// With the value `true`, the API server does not ask the webhook about its object.
pub const BREAK_GLASS_LABEL: &str = "crdgate.dev/break-glass";

/// Where an object comes from.
#[derive(Clone, Copy, Debug)]
pub enum Origin<'a> {
    File,
    /// A cluster under audit.
    Stored,
    Admission {
        user: &'a str,
    },
}

pub struct Enforcement {
    pub settings: Settings,
    pub aliases: AliasMap,
    /// Only the rules whose level is not their default.
    levels: HashMap<&'static str, Level>,
    pub runs_schema: bool,
}

impl Enforcement {
    /// `only`, unless empty, turns every other rule off.
    pub fn new(settings: Settings, only: &[RuleSelector]) -> Self {
        let level = |rule: &Rule| {
            if !only.is_empty() && !only.iter().any(|selector| selector.covers(rule.id)) {
                return Some(Level::Off);
            }
            let covering = settings
                .rules
                .iter()
                .filter(|(selector, _)| selector.covers(rule.id));
            covering
                .max_by_key(|(selector, _)| selector.names_exactly(rule))
                .map(|(_, level)| *level)
        };
        let levels: HashMap<_, _> = table::rules()
            .filter_map(|rule| Some((rule.id, level(rule)?)))
            .collect();
        let mut schema_rules = crate::engine::schema::table::RULES.iter();
        let runs_schema = schema_rules.any(|rule| levels.get(rule.id) != Some(&Level::Off));
        Self {
            aliases: AliasMap::new(&settings.aliases, settings.versions),
            settings,
            levels,
            runs_schema,
        }
    }

    pub fn is_on(&self, rule_id: &str) -> bool {
        self.levels.get(rule_id) != Some(&Level::Off)
    }

    /// Whether errors stand in this namespace, or outside any. Elsewhere they only warn.
    pub fn enforces(&self, namespace: Option<&str>) -> bool {
        let enforced = &self.settings.enforce_namespaces;
        !self.settings.warn_only || !enforced.is_empty() && any_matches(enforced, namespace)
    }

    /// Drops the findings that are off, exempt or ignored, and gives the rest their configured
    /// severity. The webhook applies `warnOnly` itself, to tell what it would have refused.
    pub fn apply(&self, findings: &mut Vec<Finding>, object: Cursor<'_>, origin: Origin<'_>) {
        if findings.is_empty() {
            return;
        }
        let metadata = object.get("metadata");
        let (user, honours_annotation) = match origin {
            Origin::File | Origin::Stored => (None, true),
            Origin::Admission { user } => (Some(user), self.settings.honour_ignore_annotation),
        };
        let ignored = metadata
            .at(&["annotations", IGNORE_ANNOTATION])
            .str()
            .filter(|_| honours_annotation);
        let ignored: Vec<_> = ignored
            .unwrap_or_default()
            .split([',', ' ', '\n'])
            .filter(|name| !name.is_empty())
            .take(500)
            .collect();
        let namespace = metadata.get("namespace").str();
        let applies = |one: &&Exemption| {
            any_matches(&one.namespaces, namespace) && any_matches(&one.users, user)
        };
        let exemptions: Vec<_> = self.settings.exemptions.iter().filter(applies).collect();

        let is_admission = matches!(origin, Origin::Admission { .. });
        let only_warns = !is_admission && !self.enforces(namespace);

        findings.retain_mut(|finding| {
            let rule = finding.rule;
            finding.severity = match self.levels.get(rule) {
                Some(Level::Off) => return false,
                _ if finding.doubtful || only_warns => Severity::Warning,
                Some(Level::Warning) => Severity::Warning,
                Some(Level::Error) => Severity::Error,
                None => finding.severity,
            };
            let exempt = |one: &&Exemption| {
                one.rules.is_empty() || one.rules.iter().any(|selector| selector.covers(rule))
            };
            !exemptions.iter().any(exempt) && !ignored.iter().any(|name| covers(name, rule))
        });
    }
}

/// An empty list matches anything, and a final `*` matches any ending.
fn any_matches(patterns: &[String], name: Option<&str>) -> bool {
    let matches = |pattern: &String, name: &str| {
        pattern
            .strip_suffix('*')
            .map_or(pattern == name, |start| name.starts_with(start))
    };
    patterns.is_empty()
        || name.is_some_and(|name| patterns.iter().any(|pattern| matches(pattern, name)))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::engine::review::Request;
    use crate::engine::testing::snapshot;

    #[test]
    fn files_have_errors_only_in_enforced_namespaces() {
        let config = "{warnOnly: true, enforceNamespaces: [shop, team-*]}";
        let snapshot = snapshot(config, Default::default());
        for (namespace, is_error) in [("shop", true), ("team-a", true), ("shopping", false)] {
            let policy = json!({
                "apiVersion": "cilium.io/v2",
                "kind": "CiliumNetworkPolicy",
                "metadata": {"namespace": namespace, "name": "deny"},
                "spec": {"endpointSelector": {}, "ingress": []},
            });
            let review = snapshot.review(Request::new(&policy));
            assert_eq!(review.findings[0].is_error(), is_error, "{namespace}");
        }
    }
}
