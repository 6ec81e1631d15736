//! `--output text`: each finding with its place and the line it is on.

use std::io::{self, Write};
use std::ops::Range;

use anstyle::{AnsiColor, Style};

use super::{Entry, Located, Summary};
use crate::engine::model::finding::{printable, shortened};
use crate::engine::schema::Source;

const BOLD: Style = Style::new().bold();
const MARGIN: Style = AnsiColor::Blue.on_default().bold();

/// Bytes of a long line, such as minified JSON, that are shown on each side of the finding.
const CONTEXT_BYTES: usize = 60;

pub fn write(entries: &[Entry<'_>], out: &mut dyn Write) -> io::Result<()> {
    for entry in entries {
        for located in &entry.findings {
            write_finding(entry, located, out)?;
        }
        if entry.omitted > 0 {
            writeln!(
                out,
                "{} more findings in {} are not shown\n",
                entry.omitted,
                entry.identity.label().unwrap_or_default()
            )?;
        }
    }
    for (name, versions) in entries.iter().filter_map(|entry| {
        entry
            .identity
            .name
            .as_ref()
            .zip(entry.stored_versions.as_ref())
    }) {
        writeln!(
            out,
            "{}",
            printable(&format!("{name}: storedVersions [{}]", versions.join(", ")))
        )?;
    }
    let Summary {
        objects,
        errors,
        warnings,
        skipped,
    } = Summary::of(entries);
    write!(
        out,
        "{BOLD}{}: {}, {}{BOLD:#}",
        count(objects, "object"),
        count(errors, "error"),
        count(warnings, "warning")
    )?;
    if skipped > 0 {
        write!(out, ", {skipped} skipped (unknown kind)")?;
    }
    writeln!(out)?;
    let built_in = entries
        .iter()
        .filter(|entry| entry.schema == Some(Source::BuiltIn))
        .count();
    if built_in > 0 {
        writeln!(
            out,
            "{} judged by a built-in schema; --crds or --cluster gives the full one",
            count(built_in, "object")
        )?;
    }
    Ok(())
}

fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

fn write_finding(entry: &Entry<'_>, located: &Located, out: &mut dyn Write) -> io::Result<()> {
    let finding = &located.finding;
    let colour = if finding.is_error() {
        AnsiColor::Red
    } else {
        AnsiColor::Yellow
    }
    .on_default()
    .bold();
    writeln!(
        out,
        "{colour}{}[{}]{colour:#}{BOLD}: {}{BOLD:#}",
        finding.severity.as_str(),
        finding.rule,
        finding.message
    )?;

    let number = located
        .position
        .map(|position| position.line.to_string())
        .unwrap_or_default();
    let margin = " ".repeat(number.len());
    let file = entry.file.map(|file| {
        let position = located
            .position
            .map(|at| format!(":{}:{}", at.line, at.column))
            .unwrap_or_default();
        format!("{}{position}", printable(&file.path.to_string_lossy()))
    });
    let place: Vec<_> = file.into_iter().chain(entry.identity.label()).collect();
    writeln!(out, "{margin}{MARGIN}-->{MARGIN:#} {}", place.join(", "))?;

    let path = printable(&shortened(&finding.path.to_string(), 300));
    match entry
        .file
        .zip(located.excerpt.clone())
        .and_then(|(file, bytes)| excerpt(file.text, bytes))
    {
        Some([before, marked, after]) => {
            let (indent, marks) = (
                " ".repeat(before.chars().count()),
                "^".repeat(marked.chars().count().max(1)),
            );
            writeln!(out, "{MARGIN}{number} |{MARGIN:#} {before}{marked}{after}")?;
            writeln!(
                out,
                "{MARGIN}{margin} |{MARGIN:#} {indent}{colour}{}{colour:#}",
                format!("{marks} {path}").trim_end()
            )?;
        }
        None if !path.is_empty() => writeln!(out, "{margin}    at {path}")?,
        None => {}
    }
    writeln!(out)
}

/// The line around `bytes`, as the text before them, in them and after them.
fn excerpt(text: &str, bytes: Range<usize>) -> Option<[String; 3]> {
    let end = text.floor_char_boundary(bytes.end.min(bytes.start + 2 * CONTEXT_BYTES));
    let before =
        text.get(text.floor_char_boundary(bytes.start.saturating_sub(CONTEXT_BYTES))..bytes.start)?;
    let marked = text
        .get(bytes.start..end)?
        .lines()
        .next()
        .unwrap_or_default();
    let end = bytes.start + marked.len();
    let after = text.get(end..text.floor_char_boundary(end + CONTEXT_BYTES))?;
    Some(
        [
            before.rsplit('\n').next()?,
            marked,
            after.split(['\r', '\n']).next()?,
        ]
        .map(printable),
    )
}
