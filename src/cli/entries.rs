//! Joins a document's reviews with their places in its file.

use std::path::Path;

use crate::engine::model::finding::printable;
use crate::engine::model::path::FieldPath;
use crate::engine::review::Review;
use crate::engine::schema::table::SYNTAX;
use crate::engine::yaml::Position;
use crate::manifest::locate::Locations;
use crate::manifest::{Object, Parsed, ReadError};
use crate::report::{Entry, Located};

pub fn of_document<'a>(parsed: &Parsed<'a>, review: impl Fn(&Object) -> Review) -> Vec<Entry<'a>> {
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

/// Has no excerpt: what does not parse may be a Secret.
fn failure<'a>(file: &'a Path, cause: &str, position: Position) -> Entry<'a> {
    let located = Located {
        position: Some(position),
        ..Located::new(SYNTAX.finding(FieldPath::default(), printable(cause)))
    };
    Entry {
        file: Some(file),
        line: Some(position.line),
        findings: vec![located],
        ..Entry::default()
    }
}
