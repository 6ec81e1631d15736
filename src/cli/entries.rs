//! Joins a document's reviews with their places in its file.

use crate::engine::model::finding::printable;
use crate::engine::model::path::FieldPath;
use crate::engine::review::Review;
use crate::engine::schema::table::SYNTAX;
use crate::engine::yaml::{Position, SyntaxError};
use crate::manifest::locate::Locations;
use crate::manifest::{Object, Parsed, ReadError};
use crate::report::{Entry, File, Located};

pub fn of_document<'a>(parsed: &Parsed<'a>, review: impl Fn(&Object) -> Review) -> Vec<Entry<'a>> {
    let file = File {
        path: &parsed.source.path,
        text: &parsed.source.text,
    };
    let objects = match &parsed.objects {
        Ok(objects) => objects,
        Err(error) => return vec![of_broken(file, parsed, error)],
    };
    let mut entries: Vec<_> = objects
        .iter()
        .map(|object| Entry::new(&object.value, review(object)))
        .collect();
    let in_document =
        |object: &Object, located: &Located| object.path.clone().join(&located.finding.path);
    let paths = objects.iter().zip(&entries).flat_map(|(object, entry)| {
        entry
            .findings
            .iter()
            .map(move |located| in_document(object, located))
            .chain([object.path.clone()])
    });
    let locations = Locations::find(&parsed.document, paths.collect::<Vec<_>>().iter());
    let shows_source = !may_hold_secrets(parsed);
    for (object, entry) in objects.iter().zip(&mut entries) {
        (entry.file, entry.line) = (Some(file), Some(locations.of(&object.path).position.line));
        for located in &mut entry.findings {
            let location = locations.of(&in_document(object, located));
            located.position = Some(location.position);
            located.excerpt = shows_source.then_some(location.start..location.end);
        }
    }
    entries
}

/// An excerpt ends up in CI logs. Going by the text also covers a Secret that does not parse.
pub fn may_hold_secrets(parsed: &Parsed<'_>) -> bool {
    match parsed.objects() {
        [] => ["kind: Secret", "\"Secret\"", "stringData"]
            .iter()
            .any(|mark| parsed.document.text.contains(mark)),
        objects => objects.iter().any(|object| {
            object.value["kind"] == "Secret" || object.value.get("stringData").is_some()
        }),
    }
}

fn of_broken<'a>(file: File<'a>, parsed: &Parsed<'_>, error: &SyntaxError) -> Entry<'a> {
    let document = &parsed.document;
    let lines_before = document
        .text
        .split_inclusive('\n')
        .take(error.position.line.saturating_sub(document.start.line));
    let line_start: usize = lines_before.map(str::len).sum();
    let skipped_columns = if error.position.line == document.start.line {
        document.start.column
    } else {
        1
    };
    let line = document.text.get(line_start..).unwrap_or_default();
    let column: usize = line
        .chars()
        .take(error.position.column.saturating_sub(skipped_columns))
        .map(char::len_utf8)
        .sum();
    let at = document.offset + line_start + column;
    let mut entry = failure(file, &error.cause, error.position);
    entry
        .findings
        .iter_mut()
        .for_each(|located| located.excerpt = (!may_hold_secrets(parsed)).then_some(at..at));
    entry
}

pub fn of_unreadable(error: &ReadError) -> Entry<'_> {
    failure(
        File {
            path: &error.path,
            text: "",
        },
        &format!("cannot read the file: {}", error.cause),
        Position::START,
    )
}

fn failure<'a>(file: File<'a>, cause: &str, position: Position) -> Entry<'a> {
    let finding = SYNTAX.finding(FieldPath::default(), printable(cause));
    let findings = vec![Located {
        finding,
        position: Some(position),
        excerpt: None,
    }];
    Entry {
        file: Some(file),
        line: Some(position.line),
        findings,
        ..Entry::default()
    }
}
