//! A document as a flat run of tokens, which is all that building its value or finding a field needs.

use std::borrow::Cow;
use std::ops::Range;

use granit_parser::{Event, Parser, ScalarStyle, ScanError, Span, StrInput, Tag};

use super::Position;
use crate::engine::model::limits::NESTING;

#[derive(Debug, PartialEq)]
pub enum Part<'a> {
    Map,
    List,
    /// Of the innermost open map or list.
    End,
    Scalar {
        text: Cow<'a, str>,
        is_plain: bool,
        tag: Option<Box<Tag>>,
    },
    Alias(usize),
}

#[derive(Debug)]
pub struct Token<'a> {
    pub part: Part<'a>,
    /// The id that aliases name this node by, or 0.
    pub anchor: usize,
    pub position: Position,
    pub bytes: Range<usize>,
}

/// The tokens of the first document of `text`.
pub fn tokens(text: &str) -> Box<dyn Iterator<Item = Result<Token<'_>, ScanError>> + '_> {
    match super::block::tokens(text) {
        Some(tokens) => Box::new(tokens.into_iter().map(Ok)),
        None => Box::new(parsed(text)),
    }
}

/// The same, by the full parser alone.
pub(super) fn parsed(text: &str) -> impl Iterator<Item = Result<Token<'_>, ScanError>> {
    let first_document =
        events(text).take_while(|event| !matches!(event, Ok((Event::DocumentEnd { .. }, _))));
    first_document.filter_map(|event| event.map(|(event, span)| token(event, span)).transpose())
}

/// The parser, under the options that match kubectl's.
pub(super) fn events(text: &str) -> Parser<'_, StrInput<'_>> {
    let options = granit_parser::options! {
        emit_comments: false,
        block_scalar_eof_without_line_feed: true,
        flow_nesting_limit: NESTING + 1,
        block_nesting_limit: NESTING + 1,
    };
    Parser::new_from_str_with_options(text, options)
}

fn token(event: Event<'_>, span: Span) -> Option<Token<'_>> {
    let (part, anchor) = match event {
        Event::MappingStart { anchor_id, .. } => (Part::Map, anchor_id),
        Event::SequenceStart { anchor_id, .. } => (Part::List, anchor_id),
        Event::MappingEnd { .. } | Event::SequenceEnd { .. } => (Part::End, 0),
        Event::Alias { anchor_id, .. } => (Part::Alias(anchor_id), 0),
        Event::Scalar {
            value,
            style,
            anchor_id,
            tag,
            ..
        } => {
            let (is_plain, tag) = (
                matches!(style, ScalarStyle::Plain { .. }),
                tag.map(|tag| Box::new(tag.into_owned())),
            );
            (
                Part::Scalar {
                    text: value,
                    is_plain,
                    tag,
                },
                anchor_id,
            )
        }
        _ => return None,
    };
    Some(Token {
        part,
        anchor,
        position: Position::of(&span.start),
        bytes: span.byte_range().unwrap_or_default(),
    })
}
