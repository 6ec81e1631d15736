//! Where a document's text holds values that must not be shown.

use std::ops::Range;

use crate::engine::languages::yaml::{Token, TokenKind};
use crate::engine::model::secrecy::Zone;

/// Bytes of a document's own text.
pub struct Mask {
    pub bytes: Range<usize>,
    /// If not, it is only not known to be harmless.
    pub is_credential: bool,
}

/// A list or a map that has not ended.
struct Open<'t> {
    zone: Zone,
    /// The nearest key above it.
    key: &'t str,
    awaits: Awaited<'t>,
}

enum Awaited<'t> {
    Item,
    Key,
    ValueOf(&'t str),
}

/// Values and comments, in order. `tokens` are all those of the text.
pub fn find(text: &str, root: Zone, tokens: &[Token<'_>]) -> Vec<Mask> {
    let mut masks = Vec::new();
    let mut open = Vec::<Open<'_>>::new();
    let mut read_up_to = 0;
    for token in tokens {
        if token.part == TokenKind::End {
            open.pop();
            continue;
        }
        let (zone, key, is_key) = next_place(&mut open, root, token);
        match &token.part {
            TokenKind::Scalar { text: value, .. } => {
                masks.extend(comments(text, read_up_to..token.bytes.start));
                read_up_to = token.bytes.end.max(read_up_to);
                // An anchored value may stand for a password elsewhere.
                let is_shown =
                    zone.shows(key, value) && (token.anchor == 0 || Zone::Free.shows(key, value));
                if !is_key && !is_shown {
                    masks.push(Mask {
                        bytes: token.bytes.clone(),
                        is_credential: zone.holds_credential(key, value),
                    });
                }
            }
            TokenKind::Map => open.push(Open {
                zone,
                key,
                awaits: Awaited::Key,
            }),
            TokenKind::List => open.push(Open {
                zone,
                key,
                awaits: Awaited::Item,
            }),
            TokenKind::Alias(_) | TokenKind::End => {}
        }
    }
    masks.extend(comments(text, read_up_to..text.len()));
    masks
}

/// The zone of a token, the nearest key above it, and whether it is a key itself.
fn next_place<'t>(
    open: &mut [Open<'t>],
    root: Zone,
    token: &'t Token<'_>,
) -> (Zone, &'t str, bool) {
    let Some(parent) = open.last_mut() else {
        return (root, "", false);
    };
    match std::mem::replace(&mut parent.awaits, Awaited::Key) {
        Awaited::Item => {
            parent.awaits = Awaited::Item;
            (parent.zone, parent.key, false)
        }
        Awaited::Key => {
            parent.awaits = Awaited::ValueOf(token.scalar().unwrap_or_default());
            (parent.zone, "", true)
        }
        Awaited::ValueOf(key) => (parent.zone.below(parent.key, key), key, false),
    }
}

/// The text of the comments between two scalars. People keep old passwords in them.
fn comments(text: &str, gap: Range<usize>) -> Vec<Mask> {
    let mut masks = Vec::new();
    let mut start = gap.start;
    let commented = text.get(gap).filter(|between| between.contains('#'));
    for line in commented.unwrap_or_default().split_inclusive(['\n', '\r']) {
        if let Some(at) = line.find('#') {
            masks.push(Mask {
                bytes: start + at + 1..start + line.trim_end().len(),
                is_credential: false,
            });
        }
        start += line.len();
    }
    masks
}
