//! What a run found, and a file for each way to print it.

mod causes;
pub mod diff;
pub mod drawing;
pub mod exposure;
mod github;
mod json;
mod junit;
mod markdown;
pub mod objects;
pub mod reach;
mod sarif;
mod text;
pub mod trace;
pub mod ways;

use std::io::{self, Write};
use std::path::Path;

use serde::Serialize;

use crate::analysis::{Entry, Located, NotSeen};
use crate::engine::model::finding::printable;
use crate::engine::rules::advice_for;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
    Sarif,
    Junit,
    /// Annotations for GitHub Actions
    Github,
    /// A table for a job summary or a pull request
    Markdown,
}

impl Format {
    /// Whether it says what was not seen. For the others, that goes to standard error.
    pub fn has_room_for_notes(self) -> bool {
        !matches!(self, Self::Sarif | Self::Junit)
    }
}

/// What a report ends with, beside its counts.
#[derive(Default)]
pub struct Footer {
    /// Files that were not judged.
    pub passed_over: usize,
    pub not_seen: NotSeen,
}

#[derive(Default, Serialize)]
pub struct Summary {
    pub objects: usize,
    pub errors: usize,
    pub warnings: usize,
    pub skipped: usize,
}

/// A file that another tool can open: not standard input, and with no leading `./`.
fn on_disk(path: &Path) -> Option<&Path> {
    (path != "-").then(|| path.strip_prefix(".").unwrap_or(path))
}

impl Entry {
    /// A finding as one line with its object, field and advice, for formats with no place for them.
    fn sentence(&self, located: &Located) -> String {
        let finding = &located.finding;
        let path = Some(printable(&finding.path.to_string())).filter(|path| !path.is_empty());
        let subject = self.identity.label().into_iter().chain(path);
        let mut sentence = subject
            .chain([printable(&finding.message)])
            .collect::<Vec<_>>()
            .join(": ");
        if let Some(scopes) = located.scope_note() {
            sentence += &format!(" (in {scopes})");
        }
        format!("{sentence}. {}", located.help())
    }
}

impl Located {
    fn help(&self) -> &str {
        advice_for(&self.finding)
    }

    /// As `apps/route.yaml:7`, safe to print.
    fn place(&self) -> Option<String> {
        let file = printable(&self.file.as_deref().and_then(on_disk)?.to_string_lossy());
        Some(
            self.position
                .map_or(file.clone(), |at| format!("{file}:{}", at.line)),
        )
    }

    /// Its scopes, where a reader needs them. Safe to print.
    fn scope_note(&self) -> Option<String> {
        const SHOWN: usize = 4;
        let shown = self
            .scopes
            .iter()
            .take(SHOWN)
            .map(String::as_str)
            .collect::<Vec<_>>()
            .join(", ");
        let more = match self.scopes.len().saturating_sub(SHOWN) {
            0 => String::new(),
            count => format!(" and {count} more"),
        };
        (self.is_one_of_many && !shown.is_empty()).then(|| printable(&shown) + &more)
    }
}

impl Summary {
    pub fn of(entries: &[Entry]) -> Self {
        let findings = || entries.iter().flat_map(|entry| &entry.findings);
        let errors = findings()
            .filter(|located| located.finding.is_error())
            .count();
        let skipped = entries.iter().filter(|entry| entry.skipped).count();
        Self {
            objects: entries.len(),
            errors,
            warnings: findings().count() - errors,
            skipped,
        }
    }
}

/// Text is written with colour codes, for `out` to strip where it is not a terminal.
pub fn write(
    format: Format,
    entries: &[Entry],
    footer: &Footer,
    out: &mut dyn Write,
) -> io::Result<()> {
    match format {
        Format::Text => text::write(entries, footer, out),
        Format::Json => json::write(entries, footer, out),
        Format::Markdown => markdown::write(entries, footer, out),
        Format::Sarif => sarif::write(entries, out),
        Format::Junit => junit::write(entries, out),
        Format::Github => github::write(entries, footer, out),
    }
}
