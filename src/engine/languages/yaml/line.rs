//! One line of block-style YAML, as the fast path reads it.

use std::borrow::Cow;

use super::Position;

const LONGEST_KEY: usize = 500;

/// By byte. Keys are half of a manifest's text.
static IS_IN_KEY: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0_u8;
    while byte.is_ascii() {
        table[byte as usize] =
            byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_' | b'.' | b'/');
        byte += 1;
    }
    table
};

#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub number: usize,
    pub start: usize,
    /// Where the next line starts.
    pub end: usize,
    /// How much is read. That part is ASCII, so this counts bytes and characters alike.
    pub column: usize,
    /// From `column` on, without spaces at either end.
    pub rest: &'a str,
}

impl<'a> Line<'a> {
    pub fn at(text: &'a str, start: usize, number: usize) -> Self {
        let after = text.get(start..).unwrap_or_default();
        let length = memchr::memchr(b'\n', after.as_bytes()).map_or(after.len(), |at| at + 1);
        let rest = after.get(..length).unwrap_or_default().trim_ascii_end();
        Self {
            number,
            start,
            end: start + length,
            column: 0,
            rest,
        }
        .after(0)
    }

    pub fn next(self, text: &'a str) -> Self {
        Self::at(text, self.end, self.number + 1)
    }

    /// Past `length` bytes and the spaces that follow them.
    pub fn after(self, length: usize) -> Self {
        let rest = self
            .rest
            .get(length..)
            .unwrap_or_default()
            .trim_ascii_start();
        Self {
            column: self.column + self.rest.len() - rest.len(),
            rest,
            ..self
        }
    }

    pub fn position(self) -> Position {
        Position {
            line: self.number,
            column: self.column + 1,
        }
    }

    pub fn is_blank(self) -> bool {
        self.rest.is_empty() || self.rest.starts_with('#')
    }

    pub fn is_item(self) -> bool {
        self.rest.starts_with("- ")
    }

    pub fn key(self) -> Option<&'a str> {
        let is_in_key = |byte: u8| IS_IN_KEY[usize::from(byte)];
        let (key, after) = self
            .rest
            .split_at_checked(self.rest.bytes().position(|byte| !is_in_key(byte))?)?;
        let is_simple =
            key.starts_with(|c: char| c.is_ascii_alphanumeric()) && key.len() <= LONGEST_KEY;
        (is_simple && (after == ":" || after.starts_with(": "))).then_some(key)
    }
}

/// The text of a scalar with no backslash escapes, and whether it is plain. Its lines are joined.
pub fn simple_scalar(written: &str) -> Option<(Cow<'_, str>, bool)> {
    let bytes = written.as_bytes();
    match *bytes.first()? {
        b'"' => {
            let inner = written.get(1..)?.strip_suffix('"')?;
            let is_simple = memchr::memchr2(b'"', b'\\', inner.as_bytes()).is_none();
            is_simple.then_some((inner.into(), false))
        }
        b'\'' => {
            let inner = written.get(1..)?.strip_suffix('\'')?;
            if !inner.contains('\'') {
                return Some((inner.into(), false));
            }
            let is_whole = inner.split("''").all(|part| !part.contains('\''));
            is_whole.then(|| (inner.replace("''", "'").into(), false))
        }
        b'-' if !is_gap(bytes.get(1)) => plain_scalar(written),
        b'/' | b'^' | b'.' | b'(' | b'$' | b'_' => plain_scalar(written),
        first if first.is_ascii_alphanumeric() => plain_scalar(written),
        _ => None,
    }
}

fn plain_scalar(written: &str) -> Option<(Cow<'_, str>, bool)> {
    let bytes = written.as_bytes();
    let ends_early = |at: usize| match bytes.get(at) {
        Some(b'#') => is_gap(bytes.get(at.wrapping_sub(1))),
        _ => is_gap(bytes.get(at + 1)),
    };
    let is_whole = !memchr::memchr2_iter(b':', b'#', bytes).any(ends_early);
    is_whole.then_some((written.into(), true))
}

/// White space, or the edge of the text.
fn is_gap(byte: Option<&u8>) -> bool {
    byte.is_none_or(u8::is_ascii_whitespace)
}
