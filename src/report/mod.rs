//! What a run found, and a file for each way to print it.

pub mod drawing;
mod github;
mod json;
mod junit;
mod markdown;
mod sarif;
mod text;
pub mod trace;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Serialize;
use serde_json::Value;

use crate::engine::languages::yaml::Position;
use crate::engine::model::cursor::Cursor;
use crate::engine::model::finding::{Finding, printable};
use crate::engine::model::key::Key;
use crate::engine::review::Review;
use crate::engine::schema;
use crate::manifest::Excerpt;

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

/// One object, or one document or file that could not be read.
#[derive(Default)]
pub struct Entry<'a> {
    /// `None` for an object in a cluster.
    pub file: Option<&'a Path>,
    pub line: Option<usize>,
    pub identity: Identity,
    pub schema: Option<schema::Source>,
    pub skipped: bool,
    pub findings: Vec<Located>,
    /// Findings past the limit for one object.
    pub omitted: usize,
    /// Of a CRD under audit.
    pub stored_versions: Option<Vec<String>>,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Identity {
    pub api_version: Option<String>,
    pub kind: Option<String>,
    pub namespace: Option<String>,
    pub name: Option<String>,
}

pub struct Located {
    pub finding: Finding,
    pub position: Option<Position>,
    /// `None` where the text must not be shown.
    pub excerpt: Option<Excerpt>,
    /// Those of the finding's related objects that are in a file.
    pub places: Vec<Arc<Place>>,
}

/// Where an object's name is written.
pub struct Place {
    pub key: Key,
    pub file: PathBuf,
    pub position: Position,
    pub excerpt: Option<Excerpt>,
}

impl Located {
    /// A finding with no place in a file.
    pub fn new(finding: Finding) -> Self {
        Self {
            finding,
            position: None,
            excerpt: None,
            places: Vec::new(),
        }
    }
}

#[derive(Default, Serialize)]
pub struct Summary {
    pub objects: usize,
    pub errors: usize,
    pub warnings: usize,
    pub skipped: usize,
}

impl Identity {
    pub fn of(object: &Value) -> Self {
        let text =
            |fields: &[&'static str]| Cursor::new(object).at(fields).str().map(str::to_owned);
        Self {
            api_version: text(&["apiVersion"]),
            kind: text(&["kind"]),
            namespace: text(&["metadata", "namespace"]),
            name: text(&["metadata", "name"]),
        }
    }

    /// `HTTPRoute shop/web`, safe to print. `None` for what is not an object.
    pub fn label(&self) -> Option<String> {
        let kind = self.kind.as_ref()?;
        let name = self.name.as_deref().unwrap_or_default();
        let label = match &self.namespace {
            Some(namespace) => format!("{kind} {namespace}/{name}"),
            None => format!("{kind} {name}"),
        };
        Some(printable(label.trim_end()))
    }
}

/// A file that another tool can open: not standard input, and with no leading `./`.
fn on_disk(path: &Path) -> Option<&Path> {
    (path != "-").then(|| path.strip_prefix(".").unwrap_or(path))
}

impl Entry<'_> {
    /// An entry with no place in a file.
    pub fn new(object: &Value, review: Review) -> Self {
        let findings = review.findings.into_iter().map(Located::new);
        Self {
            identity: Identity::of(object),
            schema: review.schema,
            skipped: review.skipped,
            findings: findings.collect(),
            omitted: review.omitted,
            ..Self::default()
        }
    }

    /// A finding as one line that names its object and field, for formats with no place for them.
    fn sentence(&self, finding: &Finding) -> String {
        let path = Some(printable(&finding.path.to_string())).filter(|path| !path.is_empty());
        let parts: Vec<_> = self
            .identity
            .label()
            .into_iter()
            .chain(path)
            .chain([printable(&finding.message)])
            .collect();
        parts.join(": ")
    }
}

impl Summary {
    pub fn of(entries: &[Entry<'_>]) -> Self {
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
pub fn write(format: Format, entries: &[Entry<'_>], out: &mut dyn Write) -> io::Result<()> {
    write_on_files(format, entries, 0, out)
}

/// `passed_over` counts the files that were not judged.
pub fn write_on_files(
    format: Format,
    entries: &[Entry<'_>],
    passed_over: usize,
    out: &mut dyn Write,
) -> io::Result<()> {
    match format {
        Format::Text => text::write(entries, passed_over, out),
        Format::Json => json::write(entries, passed_over, out),
        Format::Markdown => markdown::write(entries, passed_over, out),
        Format::Sarif => sarif::write(entries, out),
        Format::Junit => junit::write(entries, out),
        Format::Github => github::write(entries, out),
    }
}
