//! From a file's text to its documents, as kubectl splits it.

use serde::de::IgnoredAny;

use super::{Document, Syntax};
use crate::engine::languages::yaml::Position;

/// Splits a stream of JSON objects, or else YAML at its `---` lines.
pub fn documents(text: &str) -> Vec<Document<'_>> {
    let (ends, syntax) = match json_ends(text) {
        Some(ends) => (ends, Syntax::Json),
        None => (yaml_ends(text), Syntax::Yaml),
    };
    let mut documents = Vec::with_capacity(ends.len());
    let mut offset = 0;
    let mut start = Position::START;
    for end in ends {
        let text = text.get(offset..end).unwrap_or_default();
        // kubectl reads a first object as JSON even if YAML follows it.
        let is_json = offset == 0 && syntax == Syntax::Yaml && is_json_object(text);
        let syntax = if is_json { Syntax::Json } else { syntax };
        let document = Document {
            text,
            offset,
            start,
            syntax,
        };
        documents.push(document);
        offset = end;
        start = document.in_file(end_of(text));
    }
    documents
}

fn is_json_object(text: &str) -> bool {
    text.trim_start().starts_with('{') && serde_json::from_str::<IgnoredAny>(text).is_ok()
}

fn end_of(text: &str) -> Position {
    let line_end = if text.contains('\n') { b'\n' } else { b'\r' };
    let last_line = text.rsplit(['\n', '\r']).next().unwrap_or_default();
    Position {
        line: memchr::memchr_iter(line_end, text.as_bytes()).count() + 1,
        column: last_line.chars().count() + 1,
    }
}

/// `None` unless the text starts with a JSON object. What follows the last good one is a broken
/// document.
fn json_ends(text: &str) -> Option<Vec<usize>> {
    if !text.trim_start().starts_with('{') {
        return None;
    }
    let mut stream = serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>();
    let mut ends = Vec::new();
    loop {
        match stream.next() {
            None => return Some(ends),
            Some(Ok(_)) => ends.push(stream.byte_offset()),
            // kubectl falls back to YAML, of which `{a: 1}` and `{"a": 1}\n---` are forms.
            Some(Err(_)) if ends.len() < 2 => return None,
            Some(Err(_)) => return Some(ends.into_iter().chain([text.len()]).collect()),
        }
    }
}

/// As for kubectl, every line that starts with `---` ends a document, wherever it stands.
fn yaml_ends(text: &str) -> Vec<usize> {
    let mut ends = Vec::new();
    for at in memchr::memmem::find_iter(text.as_bytes(), "---") {
        let (before, after) = text.split_at_checked(at).unwrap_or_default();
        if !before.ends_with(['\n', '\r']) {
            continue;
        }
        ends.push(at);
        // Files joined with `---` keep their byte order marks, and the parser takes one only at
        // the very start.
        let below = after
            .trim_start_matches(|c| c != '\n' && c != '\r')
            .trim_start_matches(['\r', '\n']);
        if below.starts_with('\u{feff}') {
            ends.push(text.len() - below.len());
        }
    }
    ends.push(text.len());
    ends
}
