//! The table of rules, and how the controller rules in it are run.

mod cilium;
mod envoy;
mod gateway;
pub mod go_regexp;
mod lb;
mod report;
mod selector;
mod subject;
#[cfg(test)]
pub mod testing;

use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::LazyLock;

#[cfg(fuzzing)]
pub use self::envoy::format_string;
pub use self::report::Report;
pub use self::selector::{Selector, covers};
pub use self::subject::Subject;
use super::alias::{deprecation, fields};
use super::cursor::Cursor;
use super::finding::{Finding, Severity};
use super::kind::Kind;
use super::neighbours::Description;
use super::path::FieldPath;
use super::{schema, stored, upgrade};

pub struct Rule {
    /// `family/name`. Users' configurations and scripts depend on it.
    pub id: &'static str,
    pub severity: Severity,
    pub run: Run,
    /// One sentence: what is wrong.
    pub summary: &'static str,
    /// What the controller does with such an object.
    pub effect: &'static str,
    /// What to write instead.
    pub fix: &'static str,
    /// The upstream releases that this holds for.
    pub upstream: &'static str,
    /// YAML documents. The first is checked, and the rest are all of its neighbours. One with the
    /// identity of the first is its stored version.
    pub failing: &'static str,
    /// As `failing`, but with no finding of this rule and no error of any other.
    pub passing: &'static str,
}

pub enum Run {
    /// A function of the object and its neighbours, which needs no CRD.
    On(&'static [Kind], for<'a> fn(&Subject<'a>, &mut Report<'a>)),
    /// Raised for any kind while the object is read, or compared with its schema or the alias map.
    ByEngine,
    /// Raised for any kind, when the object is read from a cluster.
    OnStored,
}

impl Rule {
    pub fn family(&self) -> &'static str {
        self.id.split_once('/').map_or(self.id, |(family, _)| family)
    }

    pub fn finding(&self, path: FieldPath, message: impl Into<String>) -> Finding {
        Finding { rule: self.id, severity: self.severity, path, message: message.into(), doubtful: false }
    }
}

pub fn all() -> impl Iterator<Item = &'static Rule> {
    let families = [cilium::RULES, gateway::RULES, envoy::RULES, lb::RULES];
    let by_engine = schema::table::RULES
        .iter()
        .copied()
        .chain([&deprecation::VERSION, &fields::RULE])
        .chain(stored::RULES.iter().copied())
        .chain(upgrade::RULES.iter().copied());
    by_engine.chain(families.into_iter().flatten().copied().flatten())
}

/// What the neighbour index keeps of an object. `None` for a kind that no rule reads.
pub fn describe(kind: Kind, namespace: &str, object: Cursor<'_>) -> Option<Description> {
    cilium::index::describe(kind, object)
        .or_else(|| gateway::index::describe(kind, namespace, object))
        .or_else(|| (kind == Kind::Upstream).then(Description::default))
}

pub fn reads_neighbours_of(kind: Kind) -> bool {
    describe(kind, "", Cursor::new(&serde_json::Value::Null)).is_some()
}

#[derive(Default)]
pub struct Outcome {
    pub findings: Vec<Finding>,
    /// Rules that panicked. Their findings are lost, and nothing else is.
    pub crashed: Vec<&'static str>,
}

fn of_kind(kind: Kind) -> &'static [&'static Rule] {
    static BY_KIND: LazyLock<HashMap<Kind, Vec<&'static Rule>>> = LazyLock::new(|| {
        let applies = |rule: &Rule, kind| matches!(rule.run, Run::On(kinds, _) if kinds.contains(kind));
        Kind::ALL.iter().map(|kind| (*kind, all().filter(|rule| applies(rule, kind)).collect())).collect()
    });
    BY_KIND.get(&kind).map_or(&[], Vec::as_slice)
}

pub fn has_rules(kind: Kind) -> bool {
    !of_kind(kind).is_empty()
}

pub fn run(subject: &Subject<'_>, enabled: impl Fn(&Rule) -> bool) -> Outcome {
    run_each(of_kind(subject.kind).iter().copied().filter(|rule| enabled(rule)), subject)
}

fn run_each(rules: impl Iterator<Item = &'static Rule>, subject: &Subject<'_>) -> Outcome {
    let (mut notes, mut crashed) = (Vec::new(), Vec::new());
    for rule in rules {
        let Run::On(_, check) = rule.run else { continue };
        let mut report = Report::new(subject.settings.versions);
        match catch_unwind(AssertUnwindSafe(|| check(subject, &mut report))) {
            Ok(()) => notes.extend(report.into_notes().into_iter().map(|note| (rule, note))),
            Err(_) => crashed.push(rule.id),
        }
    }
    Outcome { findings: report::locate(subject.root.place().0, notes), crashed }
}
