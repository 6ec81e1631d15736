//! A document as a flat run of tokens, which is all that building its value or finding a field
//! needs.

use std::borrow::Cow;
use std::ops::Range;

use granit_parser::{Event, ScalarStyle, ScanError, Span, Tag};

use super::Position;
use super::refusals::Refusals;
use super::spelling::{Spelling, YamlDialect};

#[derive(Debug, PartialEq)]
pub enum TokenKind<'a> {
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
    pub part: TokenKind<'a>,
    /// The id that aliases name this node by, or 0.
    pub anchor: usize,
    pub position: Position,
    pub bytes: Range<usize>,
}

pub type Tokens<'i, 't> = &'i mut dyn Iterator<Item = Result<Token<'t>, ScanError>>;

/// Gives `read` the tokens of the first document of `text`. It should pass an error on, and may
/// then be called again from the start.
pub fn with_tokens<T>(
    text: &str,
    dialect: YamlDialect,
    mut read: impl FnMut(Tokens<'_, '_>) -> Result<T, ScanError>,
) -> Result<T, ScanError> {
    match super::block::tokens(text) {
        Some(tokens) => read(&mut tokens.into_iter().map(Ok)),
        None => Spelling::read(text, dialect, |spelling| read(&mut parsed(spelling))),
    }
}

/// The tokens by the full parser alone.
pub(super) fn parsed<'s>(
    spelling: &'s Spelling<'_>,
) -> impl Iterator<Item = Result<Token<'s>, ScanError>> {
    let is_strict = spelling.dialect == YamlDialect::Kubectl;
    let mut refusals = is_strict.then(|| Refusals::new(spelling.written));
    let checked = spelling.events(false).map(move |event| {
        let (event, span) = event?;
        if let Some(refusals) = &mut refusals {
            refusals.check(&event, span)?;
        }
        Ok((event, span))
    });
    checked
        .take_while(|event| !matches!(event, Ok((Event::DocumentEnd { .. }, _))))
        .filter_map(|event| {
            event
                .map(|(event, span)| token(spelling, event, span))
                .transpose()
        })
}

fn token<'s>(spelling: &Spelling<'_>, event: Event<'s>, span: Span) -> Option<Token<'s>> {
    let bytes = span.byte_range().unwrap_or_default();
    let (part, anchor) = match event {
        Event::MappingStart { anchor_id, .. } => (TokenKind::Map, anchor_id),
        Event::SequenceStart { anchor_id, .. } => (TokenKind::List, anchor_id),
        Event::MappingEnd { .. } | Event::SequenceEnd { .. } => (TokenKind::End, 0),
        Event::Alias { anchor_id, .. } => (TokenKind::Alias(anchor_id), 0),
        Event::Scalar {
            value,
            style,
            anchor_id,
            tag,
            ..
        } => {
            let scalar = TokenKind::Scalar {
                text: spelling.restore(value, bytes.clone()),
                is_plain: matches!(style, ScalarStyle::Plain { .. }),
                tag: tag.map(|tag| Box::new(tag.into_owned())),
            };
            (scalar, anchor_id)
        }
        _ => return None,
    };
    Some(Token {
        part,
        anchor,
        position: Position::of(&span.start),
        bytes,
    })
}

impl Token<'_> {
    pub fn scalar(&self) -> Option<&str> {
        match &self.part {
            TokenKind::Scalar { text, .. } => Some(text),
            _ => None,
        }
    }

    pub(super) fn into_owned(self) -> Token<'static> {
        let part = match self.part {
            TokenKind::Map => TokenKind::Map,
            TokenKind::List => TokenKind::List,
            TokenKind::End => TokenKind::End,
            TokenKind::Alias(anchor) => TokenKind::Alias(anchor),
            TokenKind::Scalar {
                text,
                is_plain,
                tag,
            } => TokenKind::Scalar {
                text: text.into_owned().into(),
                is_plain,
                tag,
            },
        };
        Token {
            part,
            anchor: self.anchor,
            position: self.position,
            bytes: self.bytes,
        }
    }
}
