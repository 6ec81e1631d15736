//! The output of `crdgate trace`. Users' scripts depend on the names in its JSON.

use std::io::{self, Write};

use anstyle::AnsiColor;
use serde_json::{Value, json};

use crate::analysis::{NotSeen, ScopedTrace};
use crate::engine::model::finding::printable;
use crate::engine::model::key::Key;
use crate::engine::model::truth::Truth;
use crate::engine::traffic::question::Question;
use crate::engine::traffic::trace::{Step, Trace};
use crate::workspace::origin::Pinpoint;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum TraceFormat {
    #[default]
    Text,
    Json,
}

/// The file and line that decide a step.
type Line = Option<Pinpoint>;

pub struct TracedQuestion<'a> {
    pub question: &'a Question,
    /// One for each scope that the question concerns.
    pub traces: &'a [ScopedTrace],
    /// Whether the repository has more than one scope.
    pub names_scopes: bool,
    pub not_seen: &'a NotSeen,
}

impl TracedQuestion<'_> {
    /// No if any scope drops it.
    pub fn arrives(&self) -> Truth {
        Truth::all(self.traces.iter().map(|one| one.trace.arrives()))
    }
}

pub fn write(
    format: TraceFormat,
    answer: &TracedQuestion<'_>,
    out: &mut dyn Write,
) -> io::Result<()> {
    if format == TraceFormat::Json {
        return writeln!(out, "{}", all_as_json(answer));
    }
    for ScopedTrace {
        scope,
        trace,
        places,
    } in answer.traces
    {
        if answer.names_scopes {
            writeln!(out, "In {}:", printable(scope))?;
        }
        write_text(trace, places, out)?;
    }
    answer
        .not_seen
        .sentences()
        .try_for_each(|sentence| writeln!(out, "{sentence}"))
}

/// The top level is the answer of the scope that does worst, with the guards that all have.
fn all_as_json(answer: &TracedQuestion<'_>) -> Value {
    let of_scope = |one: &ScopedTrace| {
        let mut fields = as_json(answer.question, &one.trace, &one.places);
        fields["scope"] = one.scope.as_str().into();
        fields
    };
    let Some(worst) = answer.traces.iter().min_by_key(|one| one.trace.arrives()) else {
        return Value::Null;
    };
    let mut top = of_scope(worst);
    if let Some(guards) = top.get_mut("guards") {
        let is_in_all = |guard: &&_| {
            answer
                .traces
                .iter()
                .all(|one| one.trace.guards.contains(guard))
        };
        *guards = json!(
            worst
                .trace
                .guards
                .iter()
                .filter(is_in_all)
                .collect::<Vec<_>>()
        );
    }
    top["scopes"] = answer.traces.iter().map(of_scope).collect();
    top["notSeen"] = json!(answer.not_seen);
    top
}

fn write_text(trace: &Trace, lines: &[Line], out: &mut dyn Write) -> io::Result<()> {
    let texts: Vec<_> = trace
        .steps
        .iter()
        .map(|step| printable(&step.text))
        .collect();
    let placed = texts.iter().zip(lines).filter(|(_, line)| line.is_some());
    let width = placed
        .map(|(text, _)| text.chars().count())
        .max()
        .unwrap_or(0);
    for ((step, text), line) in trace.steps.iter().zip(texts).zip(lines) {
        let (mark, colour) = match step.passes {
            Truth::Yes => (" ok ", AnsiColor::Green),
            Truth::Unknown => (" ?  ", AnsiColor::Yellow),
            Truth::No => ("DROP", AnsiColor::Red),
        };
        let style = colour.on_default().bold();
        write!(out, "{style}{mark}{style:#} ")?;
        match line {
            Some(place) => writeln!(out, "{text:width$}  {place}")?,
            None => writeln!(out, "{text}")?,
        }
        for note in &step.notes {
            writeln!(out, "     {}", printable(note))?;
        }
    }
    if trace.steps.is_empty() {
        writeln!(out, "Neither end is a pod, so no policy applies.")?;
    }
    Ok(())
}

fn as_json(question: &Question, trace: &Trace, lines: &[Line]) -> Value {
    let steps: Value = trace
        .steps
        .iter()
        .zip(lines)
        .map(|(step, line)| step_as_json(step, line))
        .collect();
    let mut answer =
        json!({"steps": steps, "allowed": trace.arrives(), "deniedAt": trace.denied_at});
    if let (Question::Request { .. }, Some(fields)) = (question, answer.as_object_mut()) {
        fields.insert("status".into(), trace.status.into());
        fields.insert("guards".into(), json!(trace.guards));
        fields.insert(
            "backend".into(),
            trace.backend.as_ref().map(Key::short_name).into(),
        );
    }
    answer
}

fn step_as_json(step: &Step, line: &Line) -> Value {
    json!({
        "passes": step.passes,
        "text": step.text,
        "notes": step.notes,
        "object": step.source.as_ref().map(|(key, _)| key),
        "path": step.source.as_ref().map(|(_, path)| path),
        "file": line.as_ref().map(|place| place.file.to_string_lossy()),
        "line": line.as_ref().and_then(Pinpoint::line),
    })
}
