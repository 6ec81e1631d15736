//! What a run found, and a file for each way to print it.

mod github;
mod json;
mod junit;
mod sarif;
mod text;

use std::io::{self, Write};
use std::ops::Range;

use serde::Serialize;
use serde_json::Value;

use crate::engine::model::cursor::Cursor;
use crate::engine::model::finding::{Finding, printable};
use crate::engine::review::Review;
use crate::engine::schema;
use crate::engine::yaml::Position;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
    Sarif,
    Junit,
    /// Annotations for GitHub Actions
    Github,
}

/// One object, or one document or file that could not be read.
#[derive(Default)]
pub struct Entry<'a> {
    /// `None` for an object in a cluster.
    pub file: Option<File<'a>>,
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

#[derive(Clone, Copy)]
pub struct File<'a> {
    pub path: &'a std::path::Path,
    pub text: &'a str,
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
    /// Bytes of the file to show. `None` where the text must not be shown.
    pub excerpt: Option<Range<usize>>,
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
        let namespace = self
            .namespace
            .as_ref()
            .map(|namespace| format!("{namespace}/"))
            .unwrap_or_default();
        Some(printable(
            format!(
                "{} {namespace}{}",
                self.kind.as_ref()?,
                self.name.as_deref().unwrap_or_default()
            )
            .trim_end(),
        ))
    }
}

impl Entry<'_> {
    /// An entry with no place in a file.
    pub fn new(object: &Value, review: Review) -> Self {
        let findings = review.findings.into_iter().map(|finding| Located {
            finding,
            position: None,
            excerpt: None,
        });
        Self {
            identity: Identity::of(object),
            schema: review.schema,
            skipped: review.skipped,
            findings: findings.collect(),
            omitted: review.omitted,
            ..Self::default()
        }
    }

    /// A file that another tool can open: not standard input, and with no leading `./`.
    fn path_on_disk(&self) -> Option<&std::path::Path> {
        let path = self.file?.path;
        (path != "-").then(|| path.strip_prefix(".").unwrap_or(path))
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
    match format {
        Format::Text => text::write(entries, out),
        Format::Json => json::write(entries, out),
        Format::Sarif => sarif::write(entries, out),
        Format::Junit => junit::write(entries, out),
        Format::Github => github::write(entries, out),
    }
}
