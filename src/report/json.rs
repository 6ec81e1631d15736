//! `--output json`. Users' scripts depend on these names.

use std::borrow::Cow;
use std::io::{self, Write};
use std::num::NonZeroUsize;

use serde::Serialize;

use super::{Entry, Identity, Located, Summary};
use crate::engine::model::finding::Severity;
use crate::engine::model::key::Key;
use crate::engine::model::path::FieldPath;
use crate::engine::schema::Source;

#[derive(Serialize)]
struct Output<'a> {
    objects: Vec<Object<'a>>,
    summary: Totals,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Totals {
    #[serde(flatten)]
    summary: Summary,
    #[serde(skip_serializing_if = "Option::is_none")]
    passed_over: Option<NonZeroUsize>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Object<'a> {
    file: Option<Cow<'a, str>>,
    line: Option<usize>,
    #[serde(flatten)]
    identity: &'a Identity,
    schema: Option<Source>,
    findings: Vec<Finding<'a>>,
    omitted_findings: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    stored_versions: Option<&'a [String]>,
}

#[derive(Serialize)]
struct Finding<'a> {
    rule: &'a str,
    severity: Severity,
    path: &'a FieldPath,
    line: Option<usize>,
    column: Option<usize>,
    message: &'a str,
    related: &'a [Key],
}

pub fn write(entries: &[Entry<'_>], passed_over: usize, out: &mut dyn Write) -> io::Result<()> {
    let objects = entries.iter().map(|entry| Object {
        file: entry.file.map(|file| file.to_string_lossy()),
        line: entry.line,
        identity: &entry.identity,
        schema: entry.schema,
        findings: entry.findings.iter().map(finding).collect(),
        omitted_findings: entry.omitted,
        stored_versions: entry.stored_versions.as_deref(),
    });
    serde_json::to_writer(
        &mut *out,
        &Output {
            objects: objects.collect(),
            summary: Totals {
                summary: Summary::of(entries),
                passed_over: NonZeroUsize::new(passed_over),
            },
        },
    )?;
    writeln!(out)
}

fn finding(
    Located {
        finding, position, ..
    }: &Located,
) -> Finding<'_> {
    Finding {
        rule: finding.rule,
        severity: finding.severity,
        path: &finding.path,
        line: position.map(|position| position.line),
        column: position.map(|position| position.column),
        message: &finding.message,
        related: &finding.related,
    }
}
