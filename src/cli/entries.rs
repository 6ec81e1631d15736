//! Joins a document's reviews with their places in its file.

use std::path::Path;

use serde_json::Value;

use crate::engine::config::enforcement::{Enforcement, Origin};
use crate::engine::languages::yaml::Position;
use crate::engine::model::cursor::Cursor;
use crate::engine::model::finding::{Finding, printable};
use crate::engine::model::path::FieldPath;
use crate::engine::review::Review;
use crate::engine::schema::table::SYNTAX;
use crate::manifest::locate::Locations;
use crate::manifest::{Document, Object, Parsed, ReadError, documents};
use crate::report::{Entry, Located};
use crate::workspace::{Fault, File};

pub fn of_document<'a>(
    parsed: &Parsed<'a>,
    mut review: impl FnMut(&Object) -> Review,
) -> Vec<Entry<'a>> {
    let file = parsed.source.path.as_path();
    let objects = match &parsed.objects {
        Ok(objects) => objects,
        Err(error) => return vec![failure(file, &error.cause, error.position)],
    };
    let mut entries: Vec<_> = objects
        .iter()
        .map(|object| Entry::new(&object.value, review(object)))
        .collect();

    let mut paths = Vec::new();
    for (object, entry) in objects.iter().zip(&entries) {
        paths.push(object.path.clone());
        paths.extend(
            entry
                .findings
                .iter()
                .map(|located| in_document(object, located)),
        );
    }
    let locations = Locations::find(&parsed.document, paths.iter());
    let has_findings = entries.iter().any(|entry| !entry.findings.is_empty());
    let showable = has_findings.then(|| parsed.showable()).flatten();
    for (object, entry) in objects.iter().zip(&mut entries) {
        entry.file = Some(file);
        entry.line = Some(locations.of(&object.path).position.line);
        for located in &mut entry.findings {
            let location = locations.of(&in_document(object, located));
            located.position = Some(location.position);
            located.excerpt = showable.as_ref().and_then(|text| text.excerpt(location));
        }
    }
    entries
}

fn in_document(object: &Object, located: &Located) -> FieldPath {
    object.path.clone().join(&located.finding.path)
}

pub fn of_unreadable(error: &ReadError) -> Entry<'_> {
    let cause = format!("cannot read the file: {}", error.cause);
    failure(&error.path, &cause, Position::START)
}

/// `None` if the configuration turns it off.
pub fn of_fault<'a>(file: &'a File, fault: &Fault, enforcement: &Enforcement) -> Option<Entry<'a>> {
    let finding = SYNTAX.finding(fault.path.clone(), printable(&fault.message));
    let mut findings = vec![finding];
    if !fault.is_sure {
        findings = findings.into_iter().map(Finding::doubted).collect();
        enforcement.apply(&mut findings, Cursor::new(&Value::Null), Origin::File);
    }
    Some(in_file(file.path(), file.text(), findings.pop()?))
}

/// A finding on a file that is no manifest, at its path in the first document that has it.
pub fn in_file<'a>(file: &'a Path, text: &str, finding: Finding) -> Entry<'a> {
    let path = &finding.path;
    let has_path = |document: &Document<'_>| {
        document
            .parse()
            .is_ok_and(|value| path.resolve(&value).is_some())
    };
    let position = match documents(text).into_iter().find(has_path) {
        Some(document) => {
            Locations::find(&document, [path].into_iter())
                .of(path)
                .position
        }
        None => Position::START,
    };
    at_position(file, finding, position)
}

/// Has no excerpt: what does not parse may be a Secret.
fn failure<'a>(file: &'a Path, cause: &str, position: Position) -> Entry<'a> {
    at_position(
        file,
        SYNTAX.finding(FieldPath::default(), printable(cause)),
        position,
    )
}

fn at_position(file: &Path, finding: Finding, position: Position) -> Entry<'_> {
    let located = Located {
        position: Some(position),
        ..Located::new(finding)
    };
    Entry {
        file: Some(file),
        line: Some(position.line),
        findings: vec![located],
        ..Entry::default()
    }
}
