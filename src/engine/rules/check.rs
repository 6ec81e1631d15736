//! A rule together with the function that finds its faults, and how such functions are run.

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::report::{self, Report};
use super::subject::Subject;
use crate::engine::model::finding::Finding;
use crate::engine::model::kind::Kind;
use crate::engine::model::rule::Rule;

pub struct Check {
    pub rule: &'static Rule,
    pub kinds: &'static [Kind],
    function: for<'a> fn(&Subject<'a>, &mut Report<'a>),
}

impl Check {
    pub const fn on(
        rule: &'static Rule,
        kinds: &'static [Kind],
        function: for<'a> fn(&Subject<'a>, &mut Report<'a>),
    ) -> Self {
        Self {
            rule,
            kinds,
            function,
        }
    }
}

#[derive(Default)]
pub struct Outcome {
    pub findings: Vec<Finding>,
    /// Rules that panicked. Their findings are lost, and nothing else is.
    pub crashed: Vec<&'static str>,
}

pub fn run(checks: impl Iterator<Item = &'static Check>, subject: &Subject<'_>) -> Outcome {
    let mut notes = Vec::new();
    let mut crashed = Vec::new();
    for check in checks {
        let mut report = Report::new(subject.settings.versions);
        match catch_unwind(AssertUnwindSafe(|| (check.function)(subject, &mut report))) {
            Ok(()) => notes.extend(
                report
                    .into_notes()
                    .into_iter()
                    .map(|note| (check.rule, note)),
            ),
            Err(_) => crashed.push(check.rule.id),
        }
    }
    Outcome {
        findings: report::locate(subject.root.place().0, notes),
        crashed,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::engine::model::cursor::Cursor;
    use crate::engine::model::finding::Severity;
    use crate::engine::model::path::FieldPath;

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

    #[test]
    fn a_rule_that_panics_costs_only_its_own_findings() {
        static BROKEN: Rule = rule("test/broken");
        static SOUND: Rule = rule("test/sound");
        static CHECKS: [Check; 2] = [
            Check::on(&BROKEN, &[], |subject, report| {
                report.add(subject.spec, "half done");
                panic!("a bug");
            }),
            Check::on(&SOUND, &[], |subject, report| {
                report.add(subject.spec.at(&["ports", "name"]), "missing");
            }),
        ];
        let object = json!({"spec": {}});
        let (neighbours, settings, budget) = Default::default();
        let subject = Subject::new(
            Kind::Service,
            Cursor::new(&object),
            None,
            &neighbours,
            &settings,
            &budget,
        );
        let outcome = run(CHECKS.iter(), &subject);
        assert_eq!(outcome.crashed, ["test/broken"]);
        assert_eq!(
            outcome.findings,
            [SOUND.finding(FieldPath::of(&["spec", "ports"]), "missing")]
        );
    }
}
