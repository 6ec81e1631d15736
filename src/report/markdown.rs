//! `--output markdown`: a table for a job summary or a comment on a pull request.

use std::io::{self, Write};

use super::causes::{Cause, causes};
use super::{Entry, Footer, Summary, text};
use crate::engine::model::finding::{printable, shortened};

/// GitHub refuses a comment of over 65,536 characters, and the Action puts a `diff` into the same one.
const MOST_BYTES: usize = 25_000;
/// A longer table is folded.
const ROWS_IN_VIEW: usize = 10;

pub fn write(entries: &[Entry], footer: &Footer, out: &mut dyn Write) -> io::Result<()> {
    let summary = Summary::of(entries);
    writeln!(
        out,
        "### crdgate: {}",
        text::counts(&summary, footer.passed_over)
    )?;
    for sentence in footer.not_seen.sentences() {
        writeln!(out, "\n{}", code(sentence))?;
    }
    let mut rows = causes(entries);
    if rows.is_empty() {
        return Ok(());
    }
    rows.sort_by_key(|cause| !cause.located.finding.is_error());
    let is_folded = rows.len() > ROWS_IN_VIEW;
    if is_folded {
        writeln!(out, "\n<details><summary>{} findings</summary>", rows.len())?;
    }
    writeln!(
        out,
        "\n| Level | Rule | Place | Finding |\n|---|---|---|---|"
    )?;
    let mut bytes = 0;
    for (shown, cause) in rows.iter().enumerate() {
        let line = row(cause);
        bytes += line.len();
        if bytes > MOST_BYTES {
            writeln!(out, "\n{} more findings are not shown.", rows.len() - shown)?;
            break;
        }
        writeln!(out, "{line}")?;
    }
    if is_folded {
        writeln!(out, "\n</details>")?;
    }
    Ok(())
}

fn row(cause: &Cause<'_>) -> String {
    let Cause { entry, located, .. } = *cause;
    let finding = &located.finding;
    let places: Vec<_> = located
        .place()
        .into_iter()
        .chain(cause.other_places())
        .map(|place| code(&place))
        .collect();
    let place = places.join("<br>");
    let level = finding.severity.as_str();
    let sentence = code(&shortened(&entry.sentence(located), 2000));
    format!("| {level} | `{}` | {place} | {sentence} |", finding.rule)
}

/// Only in a code span do links, mentions and HTML all stay text.
pub(super) fn code(text: &str) -> String {
    // A table splits at a bar even there. A backslash before one would undo its escape.
    let text = printable(text).replace("\\|", "\\ |").replace('|', "\\|");
    let longest_run = text.split(|c| c != '`').map(str::len).max();
    let fence = "`".repeat(longest_run.unwrap_or_default() + 1);
    format!("{fence} {text} {fence}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_cannot_leave_its_cell() {
        assert_eq!(code("a|b\n``<img> \\|"), "``` a\\|b\\n``<img> \\ \\| ```");
    }
}
