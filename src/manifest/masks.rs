//! Where a document's text holds values that must not be shown.

use std::ops::Range;

use granit_parser::ScanError;

use super::Document;
use crate::engine::languages::yaml::{self, Token, TokenKind, Tokens};
use crate::engine::model::secrecy::Zone;

/// Bytes of a document's own text.
pub struct Mask {
    pub bytes: Range<usize>,
    /// If not, it is only not known to be harmless.
    pub is_credential: bool,
}

/// A list or a map that has not ended.
struct Open {
    zone: Zone,
    /// The nearest key above it.
    key: String,
    awaits: Awaited,
}

enum Awaited {
    Item,
    Key,
    ValueOf(String),
}

/// Values and comments, in order. `None` for a document whose text cannot be accounted for.
pub fn find(document: &Document<'_>, zone: Zone) -> Option<Vec<Mask>> {
    let read = |tokens: Tokens<'_, '_>| masks(document.text, zone, tokens);
    yaml::with_tokens(document.text, document.syntax.dialect(), read).ok()
}

fn masks(text: &str, root: Zone, tokens: Tokens<'_, '_>) -> Result<Vec<Mask>, ScanError> {
    let mut masks = Vec::new();
    let mut open = Vec::<Open>::new();
    let mut read_up_to = 0;
    for token in tokens {
        let token = token?;
        if token.part == TokenKind::End {
            open.pop();
            continue;
        }
        let (zone, key, is_key) = next_place(&mut open, root, &token);
        match &token.part {
            TokenKind::Scalar { text: value, .. } => {
                masks.extend(comments(text, read_up_to..token.bytes.start));
                read_up_to = token.bytes.end.max(read_up_to);
                // An anchored value may stand for a password elsewhere.
                let is_shown =
                    zone.shows(&key, value) && (token.anchor == 0 || Zone::Free.shows(&key, value));
                if !is_key && !is_shown {
                    masks.push(Mask {
                        bytes: token.bytes.clone(),
                        is_credential: zone.holds_credential(&key, value),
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
    Ok(masks)
}

/// The zone of a token, the nearest key above it, and whether it is a key itself.
fn next_place(open: &mut [Open], root: Zone, token: &Token<'_>) -> (Zone, String, bool) {
    let Some(parent) = open.last_mut() else {
        return (root, String::new(), false);
    };
    match std::mem::replace(&mut parent.awaits, Awaited::Key) {
        Awaited::Item => {
            parent.awaits = Awaited::Item;
            (parent.zone, parent.key.clone(), false)
        }
        Awaited::Key => {
            parent.awaits = Awaited::ValueOf(token.scalar().unwrap_or_default().to_owned());
            (parent.zone, String::new(), true)
        }
        Awaited::ValueOf(key) => (parent.zone.below(&parent.key, &key), key, false),
    }
}

/// The text of the comments between two scalars. People keep old passwords in them.
fn comments(text: &str, gap: Range<usize>) -> Vec<Mask> {
    let mut masks = Vec::new();
    let mut start = gap.start;
    for line in text
        .get(gap)
        .unwrap_or_default()
        .split_inclusive(['\n', '\r'])
    {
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
