//! `--output json`. Users' scripts depend on these names.

use std::borrow::Cow;
use std::io::{self, Write};
use std::num::NonZeroUsize;

use serde::Serialize;

use super::{Footer, Summary};
use crate::analysis::{Entry, Identity, Located, NotSeen};
use crate::engine::model::finding::Severity;
use crate::engine::model::key::Key;
use crate::engine::model::path::FieldPath;
use crate::engine::schema::SchemaSource;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Output<'a> {
    objects: Vec<Object<'a>>,
    summary: Totals,
    not_seen: &'a NotSeen,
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
    schema: Option<SchemaSource>,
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
    file: Option<Cow<'a, str>>,
    line: Option<usize>,
    column: Option<usize>,
    message: &'a str,
    help: &'a str,
    related: &'a [Key],
    scopes: &'a [String],
}

pub fn write(entries: &[Entry], footer: &Footer, out: &mut dyn Write) -> io::Result<()> {
    let objects = entries.iter().map(|entry| Object {
        file: entry.file.as_ref().map(|file| file.to_string_lossy()),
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
            not_seen: &footer.not_seen,
            summary: Totals {
                summary: Summary::of(entries),
                passed_over: NonZeroUsize::new(footer.passed_over),
            },
        },
    )?;
    writeln!(out)
}

fn finding(located: &Located) -> Finding<'_> {
    let Located {
        finding,
        file,
        position,
        scopes,
        ..
    } = located;
    Finding {
        rule: finding.rule,
        severity: finding.severity,
        path: &finding.path,
        line: position.map(|position| position.line),
        column: position.map(|position| position.column),
        message: &finding.message,
        help: located.help(),
        related: &finding.related,
        file: file.as_ref().map(|file| file.to_string_lossy()),
        scopes,
    }
}
