//! The output of `crdgate trace`. Users' scripts depend on the names in its JSON.

use std::io::{self, Write};
use std::path::PathBuf;

use anstyle::AnsiColor;
use serde_json::{Value, json};

use crate::engine::model::finding::printable;
use crate::engine::model::key::Key;
use crate::engine::model::truth::Truth;
use crate::engine::traffic::question::Question;
use crate::engine::traffic::trace::{Step, Trace};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
}

/// The file and line that decide a step.
pub type Line = Option<(PathBuf, usize)>;

/// `lines` has an item for each step.
pub fn write(
    format: Format,
    question: &Question,
    trace: &Trace,
    lines: &[Line],
    out: &mut dyn Write,
) -> io::Result<()> {
    match format {
        Format::Text => write_text(trace, lines, out),
        Format::Json => writeln!(out, "{}", as_json(question, trace, lines)),
    }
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
            Some((file, number)) => {
                let file = file.strip_prefix(".").unwrap_or(file).to_string_lossy();
                writeln!(out, "{text:width$}  {}:{number}", printable(&file))?;
            }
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
        "file": line.as_ref().map(|(file, _)| file.to_string_lossy()),
        "line": line.as_ref().map(|(_, number)| number),
    })
}
