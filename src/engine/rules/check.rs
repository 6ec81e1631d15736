//! A rule together with the function that finds its faults, and how such functions are run.

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::linked::Linked;
use super::report::{self, Note, Report};
use super::subject::Subject;
use crate::engine::model::budget::Budget;
use crate::engine::model::finding::Finding;
use crate::engine::model::kind::Kind;
use crate::engine::model::rule::Rule;

type OnObject = for<'a> fn(&Subject<'a>, &mut Report<'a>);
type OnNode = for<'a> fn(&Linked<'a>, &mut Report<'a>);

#[derive(Clone, Copy)]
enum Function {
    OnObject(OnObject),
    OnNode(OnNode),
}

/// A rule that has faults of both sorts has two of these, next to each other.
pub struct Check {
    pub rule: &'static Rule,
    pub kinds: &'static [Kind],
    function: Function,
}

impl Check {
    /// For a fault in the object under review, which it reads whole.
    pub const fn on(rule: &'static Rule, kinds: &'static [Kind], function: OnObject) -> Self {
        Self {
            rule,
            kinds,
            function: Function::OnObject(function),
        }
    }

    /// For a fault that a change to another object can bring about. It reads only the graph, so it
    /// also runs on the dependants of a changed object.
    pub const fn across(rule: &'static Rule, kinds: &'static [Kind], function: OnNode) -> Self {
        Self {
            rule,
            kinds,
            function: Function::OnNode(function),
        }
    }

    pub fn is_across(&self) -> bool {
        matches!(self.function, Function::OnNode(_))
    }
}

pub struct RuleResults<T> {
    pub found: Vec<T>,
    /// Each rule that found more than was kept, and how much more.
    pub dropped: Vec<(&'static str, usize)>,
    /// Rules that panicked. What they found is lost, and nothing else is.
    pub crashed: Vec<&'static str>,
}

impl<T> Default for RuleResults<T> {
    fn default() -> Self {
        Self {
            found: Vec::new(),
            dropped: Vec::new(),
            crashed: Vec::new(),
        }
    }
}

impl<T> RuleResults<T> {
    /// Whether everything that this rule would find is here.
    pub fn has_all_of(&self, rule: &str) -> bool {
        self.dropped.iter().all(|(cut, _)| *cut != rule) && !self.crashed.contains(&rule)
    }
}

/// Runs checks on the object under review.
pub fn run(
    checks: impl Iterator<Item = &'static Check>,
    subject: &Subject<'_>,
) -> RuleResults<Finding> {
    let outcome = run_each(checks, &subject.linked, Some(subject), subject.budget);
    let root = subject.root.value().unwrap_or(&serde_json::Value::Null);
    RuleResults {
        found: report::locate(root, outcome.found, subject.budget),
        dropped: outcome.dropped,
        crashed: outcome.crashed,
    }
}

/// Runs the cross-object checks among these on a node of the graph.
pub fn run_across<'a>(
    checks: impl Iterator<Item = &'static Check>,
    linked: &Linked<'a>,
    budget: &'a Budget,
) -> RuleResults<Note<'a>> {
    run_each(checks, linked, None, budget)
}

fn run_each<'a>(
    checks: impl Iterator<Item = &'static Check>,
    linked: &Linked<'a>,
    subject: Option<&Subject<'a>>,
    budget: &'a Budget,
) -> RuleResults<Note<'a>> {
    let mut outcome = RuleResults::default();
    for check in checks.take_while(|_| !budget.is_stopped()) {
        let mut report = Report::new(check.rule, linked.world, budget);
        let call = || match (check.function, subject) {
            (Function::OnNode(function), _) => function(linked, &mut report),
            (Function::OnObject(function), Some(subject)) => function(subject, &mut report),
            (Function::OnObject(_), None) => {}
        };
        if catch_unwind(AssertUnwindSafe(call)).is_err() {
            outcome.crashed.push(check.rule.id);
            continue;
        }
        outcome.found.append(&mut report.notes);
        if report.dropped > 0 {
            outcome.dropped.push((check.rule.id, report.dropped));
        }
    }
    outcome
}

#[cfg(test)]
mod tests {
    use std::sync::LazyLock;

    use serde_json::json;

    use super::*;
    use crate::engine::graph::{Detail, Node};
    use crate::engine::model::budget::Stop;
    use crate::engine::model::cursor::Cursor;
    use crate::engine::model::finding::Severity;
    use crate::engine::model::limits::NOTES_PER_RULE;
    use crate::engine::model::path::FieldPath;
    use crate::engine::testing::snapshot;

    const fn rule(id: &'static str) -> Rule {
        Rule {
            id,
            severity: Severity::Error,
            summary: "",
            effect: "",
            fix: "",
            upstream: "",
        }
    }

    static SOUND: Rule = rule("test/sound");

    fn outcome_of(checks: &'static [Check]) -> RuleResults<Finding> {
        outcome_within(checks, &Budget::default())
    }

    fn outcome_within(checks: &'static [Check], budget: &Budget) -> RuleResults<Finding> {
        let object = json!({"spec": {}});
        let root = Cursor::new(&object);
        let node = Node::read(Kind::Service, root, Detail::Whole);
        let snapshot = snapshot("", Default::default());
        let subject = Subject::new(root, None, Linked::new(snapshot.world(), &node), budget);
        run(checks.iter(), &subject)
    }

    #[test]
    fn a_rule_that_panics_costs_only_its_own_findings() {
        static BROKEN: Rule = rule("test/broken");
        static CHECKS: [Check; 2] = [
            Check::on(&BROKEN, &[], |subject, report| {
                report.add(subject.spec, "half done");
                panic!("a bug");
            }),
            Check::on(&SOUND, &[], |subject, report| {
                report.add(subject.spec.at(&["ports", "name"]), "missing");
            }),
        ];
        let outcome = outcome_of(&CHECKS);
        assert_eq!(outcome.crashed, ["test/broken"]);
        assert_eq!(
            outcome.found,
            [SOUND.finding(FieldPath::of(&["spec", "ports"]), "missing")]
        );
    }

    #[test]
    fn no_check_starts_once_the_review_is_stopped() {
        static STOP: LazyLock<Stop> = LazyLock::new(Stop::default);
        static CHECKS: [Check; 2] = [
            Check::on(&SOUND, &[], |subject, report| {
                report.add(subject.spec, "in time");
                STOP.raise();
            }),
            Check::on(&SOUND, &[], |subject, report| {
                report.add(subject.spec, "too late")
            }),
        ];
        let outcome = outcome_within(&CHECKS, &Budget::until(Some(&STOP)));
        assert_eq!(outcome.found.len(), 1);
    }

    #[test]
    fn an_error_is_kept_after_any_number_of_warnings() {
        static CHECKS: [Check; 1] = [Check::on(&SOUND, &[], |subject, report| {
            (0..NOTES_PER_RULE + 7).for_each(|_| report.warn(subject.spec, "perhaps"));
            report.add(subject.spec, "surely");
        })];
        let outcome = outcome_of(&CHECKS);
        assert!(outcome.found.last().unwrap().is_error());
        assert_eq!(outcome.dropped, [("test/sound", 7)]);
    }
}
