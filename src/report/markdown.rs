//! `--output markdown`: a table for a job summary or a comment on a pull request.

use std::io::{self, Write};

use super::{Entry, Footer, Located, Summary, on_disk, text};
use crate::engine::model::finding::{printable, shortened};

/// GitHub refuses a comment of over 65,536 characters. This leaves room for the lines around the rows.
const MOST_BYTES: usize = 55_000;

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
    let mut rows = Vec::new();
    for entry in entries {
        rows.extend(entry.findings.iter().map(|located| (entry, located)));
    }
    if rows.is_empty() {
        return Ok(());
    }
    rows.sort_by_key(|(_, located)| !located.finding.is_error());
    writeln!(
        out,
        "\n| Level | Rule | Place | Finding |\n|---|---|---|---|"
    )?;
    let mut bytes = 0;
    for (shown, (entry, located)) in rows.iter().enumerate() {
        let line = row(entry, located);
        bytes += line.len();
        if bytes > MOST_BYTES {
            return writeln!(out, "\n{} more findings are not shown.", rows.len() - shown);
        }
        writeln!(out, "{line}")?;
    }
    Ok(())
}

fn row(entry: &Entry, located: &Located) -> String {
    let finding = &located.finding;
    let place = match (located.file.as_deref().and_then(on_disk), located.position) {
        (Some(file), Some(at)) => code(&format!("{}:{}", file.display(), at.line)),
        (Some(file), None) => code(&file.to_string_lossy()),
        (None, _) => String::new(),
    };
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
