//! What the operator's configuration makes of a finding.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use crate::engine::alias::AliasMap;
use crate::engine::config::rule_selector::RuleSelector;
use crate::engine::config::settings::{Exemption, Level, ObjectPattern, Settings};
use crate::engine::model::budget::{Budget, Stop};
use crate::engine::model::cursor::Cursor;
use crate::engine::model::finding::{Finding, Severity};
use crate::engine::model::key::DEFAULT_NAMESPACE;
use crate::engine::model::path::FieldPath;
use crate::engine::model::release::Versions;
use crate::engine::model::rule::{Rule, covers};
use crate::engine::rules::config::IGNORE_UNKNOWN;
use crate::engine::rules::{impact, table};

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
        /// Raised at the request's deadline.
        stop: Option<&'a Stop>,
    },
}

impl Origin<'_> {
    /// For one review, or one step of it.
    pub fn budget(self) -> Budget {
        match self {
            Self::File | Self::Stored => Budget::default(),
            Self::Admission { stop, .. } => Budget::until(stop),
        }
    }
}

pub struct Enforcement {
    pub settings: Arc<Settings>,
    pub aliases: AliasMap,
    /// Only the rules whose level is not their default.
    levels: HashMap<&'static str, Level>,
    left_out_of_impact: HashSet<&'static str>,
    pub runs_schema: bool,
}

impl Enforcement {
    /// `only`, unless empty, turns every other rule off.
    pub fn new(settings: Settings, only: &[RuleSelector]) -> Self {
        let configured = |rule: &Rule| {
            let covering = settings
                .rules
                .iter()
                .filter(|(selector, _)| selector.covers(rule.id));
            covering
                .max_by_key(|(selector, _)| selector.names_exactly(rule))
                .map(|(_, level)| *level)
        };
        let is_asked_for = |id: &str| only.is_empty() || only.iter().any(|it| it.covers(id));
        let level = |rule: &Rule| match is_asked_for(rule.id) {
            true => configured(rule),
            false => Some(Level::Off),
        };
        let levels: HashMap<_, _> = table::rules()
            .filter_map(|rule| Some((rule.id, level(rule)?)))
            .collect();
        // Impact has nothing to say but what other rules find, so asking for it asks for them.
        let asks_for_impact = impact::RULES.iter().any(|rule| is_asked_for(rule.id));
        let is_left_out = |rule: &&Rule| match asks_for_impact {
            true => configured(rule) == Some(Level::Off),
            false => level(rule) == Some(Level::Off),
        };
        let left_out_of_impact = table::rules()
            .filter(is_left_out)
            .map(|rule| rule.id)
            .collect();
        let mut schema_rules = crate::engine::schema::table::RULES.iter();
        let runs_schema = schema_rules.any(|rule| levels.get(rule.id) != Some(&Level::Off));
        Self {
            aliases: AliasMap::new(&settings.aliases, settings.versions),
            settings: Arc::new(settings),
            levels,
            left_out_of_impact,
            runs_schema,
        }
    }

    /// The same, but that nothing is deprecated before these releases have its replacement.
    pub fn for_releases(self: &Arc<Self>, versions: Versions) -> Arc<Self> {
        if versions == self.settings.versions {
            return self.clone();
        }
        Arc::new(Self {
            aliases: AliasMap::new(&self.settings.aliases, versions),
            settings: self.settings.clone(),
            levels: self.levels.clone(),
            left_out_of_impact: self.left_out_of_impact.clone(),
            runs_schema: self.runs_schema,
        })
    }

    pub fn is_on(&self, rule_id: &str) -> bool {
        self.levels.get(rule_id) != Some(&Level::Off)
    }

    /// Whether a change is reported for making other objects break this rule.
    pub fn counts_for_impact(&self, rule_id: &str) -> bool {
        !self.left_out_of_impact.contains(rule_id)
    }

    /// Whether errors stand in this namespace, or outside any. Elsewhere they only warn.
    pub fn enforces(&self, namespace: Option<&str>) -> bool {
        let enforced = &self.settings.enforce_namespaces;
        !self.settings.warn_only || !enforced.is_empty() && any_matches(enforced, namespace)
    }

    /// Drops the findings that are off, exempt or ignored, and gives the rest their configured
    /// severity. The webhook applies `warnOnly` itself, to tell what it would have refused.
    pub fn apply(&self, findings: &mut Vec<Finding>, object: Cursor<'_>, origin: Origin<'_>) {
        let metadata = object.get("metadata");
        let (user, honours_annotation) = match origin {
            Origin::File | Origin::Stored => (None, true),
            Origin::Admission { user, .. } => (Some(user), self.settings.honour_ignore_annotation),
        };
        let mut ignored = ignored_names(metadata);
        findings.extend(ignored.iter().find_map(|name| misspelling(name)));
        if findings.is_empty() {
            return;
        }
        if !honours_annotation {
            ignored.clear();
        }
        let namespace = metadata.get("namespace").str();
        let applies = |one: &&Exemption| {
            any_matches(&one.namespaces, namespace)
                && any_matches(&one.users, user)
                && (one.objects.is_empty() || one.objects.iter().any(|it| names_object(it, object)))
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

fn ignored_names(metadata: Cursor<'_>) -> Vec<&str> {
    const MOST_NAMES: usize = 500;
    let text = metadata.at(&["annotations", IGNORE_ANNOTATION]).str();
    let names = text.unwrap_or_default().split([',', ' ', '\n']);
    names
        .filter(|name| !name.is_empty())
        .take(MOST_NAMES)
        .collect()
}

fn misspelling(name: &str) -> Option<Finding> {
    let cause = name.parse::<RuleSelector>().err()?;
    let path = FieldPath::of(&["metadata", "annotations", IGNORE_ANNOTATION]);
    Some(IGNORE_UNKNOWN.finding(path, cause))
}

fn names_object(pattern: &ObjectPattern, object: Cursor<'_>) -> bool {
    let metadata = object.get("metadata");
    let kind = object.get("kind").str().unwrap_or_default();
    let namespace = metadata.get("namespace").str().unwrap_or(DEFAULT_NAMESPACE);
    matches(&pattern.kind, &kind.to_ascii_lowercase())
        && pattern
            .namespace
            .as_ref()
            .is_none_or(|wanted| matches(wanted, namespace))
        && matches(
            &pattern.name,
            metadata.get("name").str().unwrap_or_default(),
        )
}

/// A final `*` matches any ending.
fn matches(pattern: &str, name: &str) -> bool {
    pattern
        .strip_suffix('*')
        .map_or(pattern == name, |start| name.starts_with(start))
}

/// An empty list matches anything.
fn any_matches(patterns: &[String], name: Option<&str>) -> bool {
    patterns.is_empty()
        || name.is_some_and(|name| patterns.iter().any(|pattern| matches(pattern, name)))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::engine::review::Request;
    use crate::engine::testing::snapshot;

    #[test]
    fn an_exemption_for_objects_spares_only_those() {
        let config =
            "exemptions: [{objects: [ciliumNetworkPolicy/shop/old-*], reason: going away}]";
        let snapshot = snapshot(config, Default::default());
        for (namespace, name, findings) in [
            ("shop", "old-1", 0),
            ("shop", "new", 1),
            ("data", "old-1", 1),
        ] {
            let policy = json!({
                "apiVersion": "cilium.io/v2",
                "kind": "CiliumNetworkPolicy",
                "metadata": {"namespace": namespace, "name": name},
                "spec": {"endpointSelector": {}, "ingress": []},
            });
            let mut review = snapshot.review(Request::new(&policy));
            review.findings.retain(|finding| finding.is_error());
            assert_eq!(review.findings.len(), findings, "{namespace}/{name}");
        }
    }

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
