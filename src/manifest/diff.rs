//! A unified diff that holds only lines of [`Showable`] documents.

use std::ops::Range;
use std::time::Duration;

use rayon::prelude::*;
use similar::{DiffOp, DiffableStr, TextDiff};

use super::showable::Showable;
use super::{Document, documents};

/// After this, a diff is still right but may be longer than it needs to be.
const DIFF_TIME: Duration = Duration::from_secs(2);

/// Has as much context as may be shown, up to three lines. `None` if a changed line may not be.
pub fn unified(name: &str, old: &str, new: &str) -> Option<String> {
    let old_lines = showable_lines(old);
    let new_lines = showable_lines(new);
    let is_showable =
        |op: &DiffOp| all(&old_lines, op.old_range()) && all(&new_lines, op.new_range());
    let diff = TextDiff::configure()
        .timeout(DIFF_TIME)
        .diff_lines(old, new);
    let radius = (0..=3)
        .rev()
        .find(|radius| diff.grouped_ops(*radius).iter().flatten().all(is_showable))?;
    let text = diff
        .unified_diff()
        .context_radius(radius)
        .header(name, name)
        .to_string();
    // GitHub's runner takes `##[` for the start of a command anywhere in a line.
    Some(text.replace("##[", "##\u{fffd}").replace(
        |c: char| c.is_control() && !"\t\r\n".contains(c),
        "\u{fffd}",
    ))
}

fn all(lines: &[bool], range: Range<usize>) -> bool {
    lines
        .get(range)
        .is_some_and(|lines| !lines.contains(&false))
}

/// For each line, whether all that it holds may be shown.
fn showable_lines(text: &str) -> Vec<bool> {
    let hidden: Vec<_> = documents(text)
        .into_par_iter()
        .flat_map_iter(hidden_bytes)
        .collect();
    let mut hidden = hidden.into_iter().peekable();
    let mut lines = Vec::new();
    let mut start = 0;
    for line in text.tokenize_lines() {
        while hidden.next_if(|bytes| bytes.end <= start).is_some() {}
        start += line.len();
        lines.push(hidden.peek().is_none_or(|bytes| bytes.start >= start));
    }
    lines
}

/// Without the separator and the space around it, which say nothing.
fn hidden_bytes(document: Document<'_>) -> Vec<Range<usize>> {
    let objects = document.objects().unwrap_or_default();
    if let Some(showable) = Showable::new(document, &objects) {
        return showable.credentials().collect();
    }
    let text = document.text;
    let content = text.strip_prefix("---").unwrap_or(text).trim_start();
    let start = document.offset + text.len() - content.len();
    let bytes = start..start + content.trim_end().len();
    Vec::from_iter((!bytes.is_empty()).then_some(bytes))
}
