//! The only way from a file's text to a report or a diff, which end up in CI logs.

use std::ops::Range;

use granit_parser::ScanError;
use serde_json::Value;

use super::locate::Location;
use super::{Document, Object};
use crate::engine::languages::yaml::spelling::first_line;
use crate::engine::languages::yaml::{self, Part, Tokens};
use crate::engine::model::finding::printable;
use crate::engine::model::kind::Gvk;

/// Bytes of a long line, such as minified JSON, that are shown on each side of a place.
const CONTEXT_BYTES: usize = 120;

/// A document that parsed, and is known to hold no Secret.
pub struct Showable<'a>(Document<'a>);

/// A part of one line of a [`Showable`] document, safe to print.
#[derive(Clone, Debug)]
pub struct Excerpt {
    text: String,
    marked: Range<usize>,
}

impl<'a> Showable<'a> {
    /// `objects` are the document's own.
    pub(super) fn new(document: Document<'a>, objects: &[Object]) -> Option<Self> {
        let is_harmless =
            |object: &Object| is_other_kind(&object.value) && !nests_secret(&object.value);
        let is_safe =
            !objects.is_empty() && objects.iter().all(is_harmless) && !hides_text(&document);
        is_safe.then_some(Self(document))
    }

    /// The line around `location`, without any part of it that belongs to another document.
    pub fn excerpt(&self, location: Location) -> Option<Excerpt> {
        let text = self.0.text;
        let start = location.start.checked_sub(self.0.offset)?;
        let length = location.end.checked_sub(location.start)?.min(CONTEXT_BYTES);
        let line_from = |at: usize, length: usize| {
            text.get(at..text.floor_char_boundary(at + length))
                .map(first_line)
        };
        let before =
            text.get(text.floor_char_boundary(start.saturating_sub(CONTEXT_BYTES))..start)?;
        let marked = line_from(start, length)?;
        let after = line_from(start + marked.len(), CONTEXT_BYTES)?;

        let before = printable(before.rsplit(['\n', '\r']).next()?);
        let marked = printable(marked);
        Some(Excerpt {
            marked: before.len()..before.len() + marked.len(),
            text: before + &marked + &printable(after),
        })
    }
}

impl Excerpt {
    pub fn text(&self) -> &str {
        &self.text
    }

    /// In [`Self::text`].
    pub fn marked(&self) -> Range<usize> {
        self.marked.clone()
    }
}

/// What has no kind may be the rest of a Secret, and a kind with `data` may be a misspelt one.
fn is_other_kind(object: &Value) -> bool {
    Gvk::of(object).is_some_and(|gvk| {
        let may_have_data = matches!(gvk.kind, "ConfigMap" | "ControllerRevision");
        !names_secret(gvk.kind) && (may_have_data || object.get("data").is_none())
    })
}

fn names_secret(kind: &str) -> bool {
    kind.to_ascii_lowercase().contains("secret")
}

/// A Secret inside another object, as a template or by a slip of indentation. A reference to one
/// has no `data`.
fn nests_secret(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.iter().any(nests_secret),
        Value::Object(fields) => {
            let kind = fields.get("kind").and_then(Value::as_str);
            fields.contains_key("stringData")
                || fields.contains_key("data") && kind.is_some_and(names_secret)
                || fields.values().any(nests_secret)
        }
        _ => false,
    }
}

/// Whether the text holds more than its objects do: something after a `...` line, or an object that
/// a later one overwrites for want of a `---`.
fn hides_text(document: &Document<'_>) -> bool {
    let text = document.text.trim_end();
    let text = text.strip_suffix("...").unwrap_or(text);
    text.contains("\n...")
        || text.contains("\r...")
        || yaml::with_tokens(document.text, document.syntax.dialect(), repeats_kind).unwrap_or(true)
}

fn repeats_kind(tokens: Tokens<'_, '_>) -> Result<bool, ScanError> {
    struct OpenMap {
        awaits_key: bool,
        has_kind: bool,
    }
    // `None` for a list.
    let mut open: Vec<Option<OpenMap>> = Vec::new();
    for token in tokens {
        let token = token?;
        if let Some(Some(map)) = open.last_mut() {
            let is_kind = map.awaits_key && token.scalar() == Some("kind");
            if is_kind && map.has_kind {
                return Ok(true);
            }
            map.has_kind |= is_kind;
            map.awaits_key = !map.awaits_key;
        }
        match token.part {
            Part::Map => open.push(Some(OpenMap {
                awaits_key: true,
                has_kind: false,
            })),
            Part::List => open.push(None),
            Part::End => _ = open.pop(),
            Part::Scalar { .. } | Part::Alias(_) => {}
        }
    }
    Ok(false)
}
