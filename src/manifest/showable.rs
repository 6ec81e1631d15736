//! The only way from a file's text to a report or a diff, which end up in CI logs.

use std::ops::Range;

use serde_json::Value;

use super::locate::Location;
use super::masks::{self, Mask};
use super::{Document, Object};
use crate::engine::languages::yaml::spelling::first_line;
use crate::engine::languages::yaml::{self, Token, TokenKind, Tokens};
use crate::engine::model::finding::printable;
use crate::engine::model::json;
use crate::engine::model::kind::Gvk;
use crate::engine::model::secrecy::{MASK, Zone};

/// Bytes of a long line, such as minified JSON, that are shown on each side of a place.
const CONTEXT_BYTES: usize = 120;

/// A document that parsed and is known to hold no Secret, with what is to be masked in it.
pub struct Showable<'a> {
    document: Document<'a>,
    masks: Vec<Mask>,
}

/// A part of one line of a [`Showable`] document, safe to print.
#[derive(Clone, Debug)]
pub struct Excerpt {
    text: String,
    marked: Range<usize>,
}

impl<'a> Showable<'a> {
    /// `objects` are the document's own.
    pub(super) fn new(document: Document<'a>, objects: &[Object]) -> Option<Self> {
        if objects.is_empty() || !objects.iter().all(|object| is_other_kind(&object.value)) {
            return None;
        }
        let is_typed = |object: &Object| Zone::of_document(&object.value) == Zone::Typed;
        let zone = if objects.iter().all(is_typed) {
            Zone::Typed
        } else {
            Zone::Free
        };
        Self::masked(document, objects, zone)
    }

    /// For a document that is known to be a chart's values or a patch, and so need have no kind.
    pub fn of_fragment(document: Document<'a>) -> Option<Self> {
        let objects = document.objects().ok()?;
        let is_secret = |object: &Object| {
            let kind = object.value.get("kind").and_then(Value::as_str);
            kind.is_some_and(names_secret)
        };
        if objects.iter().any(is_secret) {
            return None;
        }
        Self::masked(document, &[], Zone::Free)
    }

    fn masked(document: Document<'a>, objects: &[Object], zone: Zone) -> Option<Self> {
        if objects.iter().any(|object| nests_secret(&object.value)) || has_tail(&document) {
            return None;
        }
        let find_masks = |tokens: Tokens<'_, '_>| {
            let tokens: Vec<_> = tokens.collect::<Result<_, _>>()?;
            Ok((!repeats_kind(&tokens)).then(|| masks::find(document.text, zone, &tokens)))
        };
        let masks =
            yaml::with_tokens(document.text, document.syntax.dialect(), find_masks).ok()??;
        Some(Self { document, masks })
    }

    /// Bytes of the file that are likely to be credentials.
    pub(super) fn credentials(&self) -> impl Iterator<Item = Range<usize>> {
        let offset = self.document.offset;
        let masks = self.masks.iter().filter(|mask| mask.is_credential);
        masks.map(move |mask| mask.bytes.start + offset..mask.bytes.end + offset)
    }

    /// The line around `location`, without any part of it that belongs to another document.
    pub fn excerpt(&self, location: Location) -> Option<Excerpt> {
        let text = self.document.text;
        let start = location.start.checked_sub(self.document.offset)?;
        let length = location.end.checked_sub(location.start)?.min(CONTEXT_BYTES);
        let line_from = |at: usize, length: usize| {
            let line = first_line(text.get(at..text.floor_char_boundary(at + length))?);
            Some(at..at + line.len())
        };
        let before =
            text.get(text.floor_char_boundary(start.saturating_sub(CONTEXT_BYTES))..start)?;
        let before = start - before.rsplit(['\n', '\r']).next()?.len()..start;
        let marked = line_from(start, length)?;
        let after = line_from(marked.end, CONTEXT_BYTES)?;

        let before = self.shown(before)?;
        let marked = self.shown(marked)?;
        Some(Excerpt {
            marked: before.len()..before.len() + marked.len(),
            text: before + &marked + &self.shown(after)?,
        })
    }

    fn shown(&self, bytes: Range<usize>) -> Option<String> {
        let text = self.document.text;
        let first = self
            .masks
            .partition_point(|mask| mask.bytes.end <= bytes.start);
        let masks = self.masks.get(first..)?.iter();
        let mut shown = String::new();
        let mut at = bytes.start;
        for mask in masks.take_while(|mask| mask.bytes.start < bytes.end) {
            let hidden = mask.bytes.start.max(at)..mask.bytes.end.min(bytes.end);
            if !hidden.is_empty() {
                shown += text.get(at..hidden.start)?;
                shown += MASK;
                at = hidden.end;
            }
        }
        shown += text.get(at..bytes.end)?;
        Some(printable(&shown))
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
            let field = |name| json::field_of(fields, name);
            let kind = || field("kind").and_then(Value::as_str);
            field("stringData").is_some()
                || field("data").is_some() && kind().is_some_and(names_secret)
                || fields.values().any(nests_secret)
        }
        _ => false,
    }
}

/// Whether something follows a `...` line, which no object holds.
fn has_tail(document: &Document<'_>) -> bool {
    let text = document.text.trim_end();
    let text = text.strip_suffix("...").unwrap_or(text);
    text.contains("\n...") || text.contains("\r...")
}

/// Whether a later object overwrites an earlier one, for want of a `---`.
fn repeats_kind(tokens: &[Token<'_>]) -> bool {
    struct OpenMap {
        awaits_key: bool,
        has_kind: bool,
    }
    // `None` for a list.
    let mut open: Vec<Option<OpenMap>> = Vec::new();
    for token in tokens {
        if let Some(Some(map)) = open.last_mut() {
            let is_kind = map.awaits_key && token.scalar() == Some("kind");
            if is_kind && map.has_kind {
                return true;
            }
            map.has_kind |= is_kind;
            map.awaits_key = !map.awaits_key;
        }
        match token.part {
            TokenKind::Map => open.push(Some(OpenMap {
                awaits_key: true,
                has_kind: false,
            })),
            TokenKind::List => open.push(None),
            TokenKind::End => _ = open.pop(),
            TokenKind::Scalar { .. } | TokenKind::Alias(_) => {}
        }
    }
    false
}
