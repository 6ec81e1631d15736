//! Puts a question to each scope that it concerns.

use anyhow::{Result, anyhow};

use super::{Analysis, Scope};
use crate::engine::traffic::question::Question;
use crate::engine::traffic::trace::{self, Trace, Unanswerable};
use crate::workspace::PartKind;
use crate::workspace::origin::Pinpoint;

/// One scope's answer.
pub struct ScopedTrace {
    pub scope: String,
    pub trace: Trace,
    /// For each step, the place that decides it.
    pub places: Vec<Option<Pinpoint>>,
}

type Answers<'a, T> = Vec<(&'a Scope, T)>;

/// Splits answers into those that count, and the rest. Once a deployed scope is concerned, what an
/// example or a leftover would answer does not count.
pub fn concerned<T>(
    answers: Answers<'_, T>,
    is_concerned: impl Fn(&T) -> bool,
) -> (Answers<'_, T>, Answers<'_, T>) {
    let is_deployed = |scope: &Scope| scope.kind == PartKind::Deployed;
    let has_deployed = answers
        .iter()
        .any(|(scope, answer)| is_deployed(scope) && is_concerned(answer));
    answers
        .into_iter()
        .partition(|(scope, answer)| is_concerned(answer) && (is_deployed(scope) || !has_deployed))
}

impl Analysis {
    /// The answer of each scope that has the ends of the connection, or a listener and a route for the URL's host. If no
    /// scope has that host, each one with a Gateway says why it does not serve it.
    pub fn trace(&self, question: &Question) -> Result<Vec<ScopedTrace>> {
        let answers = self
            .scopes()
            .map(|scope| (scope, trace::answer(scope.network().world(), question)));
        let has_host = |answer: &Result<Trace, Unanswerable>| {
            answer
                .as_ref()
                .is_ok_and(|trace| !trace.is_host_foreign && !trace.has_no_listener)
        };
        let (mut answers, mut others) = concerned(answers.collect(), has_host);
        if answers.is_empty() {
            (answers, others) = concerned(others, Result::is_ok);
        }
        if answers.is_empty() {
            let cause = others.into_iter().find_map(|(_, answer)| answer.err());
            return Err(cause.map_or_else(
                || anyhow!("the files hold nothing that is applied"),
                Into::into,
            ));
        }
        Ok(answers
            .into_iter()
            .filter_map(|(scope, answer)| Some(located(scope, answer.ok()?)))
            .collect())
    }
}

fn located(scope: &Scope, trace: Trace) -> ScopedTrace {
    let place_of = |step: &trace::Step| {
        step.source
            .as_ref()
            .and_then(|(key, path)| scope.locate(key, path))
    };
    ScopedTrace {
        scope: scope.name.clone(),
        places: trace.steps.iter().map(place_of).collect(),
        trace,
    }
}
