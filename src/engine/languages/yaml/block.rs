//! The fast path: the outline of block-style YAML, as kubectl, Helm and controller-gen write it.
//!
//! Through the full parser alone, reading is half the time of a check. This reads only indentation,
//! simple keys, simple scalars and literal blocks, and hands every other value to that parser. At
//! anything else it gives up, so it never has to report an error. `agreement.rs` holds it to the
//! parser's tokens.

use std::borrow::Cow;
use std::ops::ControlFlow;

use super::Position;
use super::line::{Line, simple_scalar};
use super::spelling::{Spelling, YamlDialect, glued_colons};
use super::token::{self, Token, TokenKind};

const DEEPEST: usize = 100;

pub fn tokens(text: &str) -> Option<Vec<Token<'_>>> {
    const BYTES_PER_TOKEN: usize = 8;
    const ORDINARY_TOKENS: usize = 1_024;
    let mut tokens = Vec::with_capacity((text.len() / BYTES_PER_TOKEN).min(ORDINARY_TOKENS));
    read(text, |token| {
        tokens.push(token);
        ControlFlow::Continue(())
    })?;
    Some(tokens)
}

/// Reads to the end, or until `take` has had enough. On `None`, the tokens that it was given count
/// for nothing.
pub fn read<'a>(text: &'a str, take: impl FnMut(Token<'a>) -> ControlFlow<()>) -> Option<()> {
    if has_unusual(text) {
        return None;
    }
    let mut reader = Reader::new(text, take);
    reader.skip_to_content();
    let is_whole = reader.collection(0).is_some() && reader.is_done();
    (is_whole || reader.progress == Progress::Stopped).then_some(())
}

/// Decodes only the characters that may be [unusual](is_unusual), since one accent in a CRD would
/// otherwise cost a pass over all of them.
fn has_unusual(text: &str) -> bool {
    let has_control = text.bytes().fold(false, |found, byte| {
        found | (byte < b' ' && byte != b'\n') | (byte == 0x7f)
    });
    let mut suspects = memchr::memchr3_iter(0xc2, 0xe2, 0xef, text.as_bytes());
    has_control || suspects.any(|at| text.get(at..).is_none_or(|it| it.starts_with(is_unusual)))
}

/// The parser refuses it, or takes it for white space or a line end.
fn is_unusual(c: char) -> bool {
    c.is_control() && c != '\n'
        || matches!(
            c,
            '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}'
        )
}

/// Where a document's root starts, if that is a map with a simple first key.
pub fn first_key(text: &str) -> Option<(Position, usize)> {
    let mut reader = Reader::new(text, |_| ControlFlow::Break(()));
    reader.skip_to_content();
    let line = reader.line;
    let is_cut_into_lines = !has_unusual(text.get(..line.end)?);
    line.key().filter(|_| is_cut_into_lines)?;
    Some((line.position(), line.start + line.column))
}

struct Reader<'a, F> {
    text: &'a str,
    line: Line<'a>,
    take: F,
    progress: Progress,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Progress {
    Giving,
    /// `take` has had enough, but what follows may yet show that its tokens were wrong.
    Confirming,
    Stopped,
}

impl<'a, F: FnMut(Token<'a>) -> ControlFlow<()>> Reader<'a, F> {
    fn new(text: &'a str, take: F) -> Self {
        Self {
            text,
            line: Line::at(text, 0, 1),
            take,
            progress: Progress::Giving,
        }
    }

    fn skip_to_content(&mut self) {
        if self.line.rest == "---" && self.line.column == 0 {
            self.line = self.line.next(self.text);
        }
        self.skip_blank_lines();
    }

    fn is_done(&self) -> bool {
        self.line.start == self.text.len()
    }

    fn skip_blank_lines(&mut self) {
        while !self.is_done() && self.line.is_blank() {
            self.line = self.line.next(self.text);
        }
    }

    fn give(&mut self, token: Token<'a>) {
        if self.progress == Progress::Giving && (self.take)(token).is_break() {
            self.progress = Progress::Confirming;
        }
    }

    fn push(&mut self, part: TokenKind<'a>, at: Line<'a>, length: usize) {
        let start = at.start + at.column;
        self.give(Token {
            part,
            anchor: 0,
            position: at.position(),
            bytes: start..start + length,
        });
    }

    fn push_scalar(&mut self, (text, is_plain): (Cow<'a, str>, bool), at: Line<'a>, length: usize) {
        self.push(
            TokenKind::Scalar {
                text,
                is_plain,
                tag: None,
            },
            at,
            length,
        );
    }

    fn push_empty(&mut self, collection: TokenKind<'a>, at: Line<'a>) {
        self.push(collection, at, 1);
        self.push(TokenKind::End, at.after(1), 1);
    }

    /// The map or list that starts here.
    fn collection(&mut self, depth: usize) -> Option<()> {
        let column = self.line.column;
        let is_list = self.line.is_item();
        if depth > DEEPEST || self.is_done() {
            return None;
        }
        self.push(
            if is_list {
                TokenKind::List
            } else {
                TokenKind::Map
            },
            self.line,
            0,
        );
        while !self.is_done() && self.line.column == column && self.line.is_item() == is_list {
            // Anything but an item or a key may be the value of the key above it.
            if self.progress == Progress::Confirming && (is_list || self.line.key().is_some()) {
                self.progress = Progress::Stopped;
                return None;
            }
            if is_list {
                self.item(depth)?
            } else {
                self.entry(depth)?
            }
        }
        self.push(TokenKind::End, self.line, 0);
        Some(())
    }

    fn item(&mut self, depth: usize) -> Option<()> {
        let dash = self.line;
        let value = self.line.after(1);
        if value.is_item() || value.key().is_some() {
            self.line = value;
            return self.collection(depth + 1);
        }
        self.value(dash, value)
    }

    fn entry(&mut self, depth: usize) -> Option<()> {
        let entry = self.line;
        let key = self.line.key()?;
        self.push_scalar((key.into(), true), entry, key.len());
        let value = entry.after(key.len() + 1);
        if !value.is_blank() {
            return self.value(entry, value);
        }
        self.line = entry.next(self.text);
        self.skip_blank_lines();
        if !self.is_done()
            && (self.line.column > entry.column
                || self.line.column == entry.column && self.line.is_item())
        {
            return self.collection(depth + 1);
        }
        self.push_scalar(("~".into(), true), value, 0);
        Some(())
    }

    /// A value that starts on the line of its key or dash, and takes every deeper line below.
    fn value(&mut self, owner: Line<'a>, value: Line<'a>) -> Option<()> {
        let mut is_one_line = true;
        self.line = value.next(self.text);
        while !self.is_done() && (self.line.rest.is_empty() || self.line.column > owner.column) {
            is_one_line &= self.line.rest.is_empty();
            self.line = self.line.next(self.text);
        }
        match is_one_line.then(|| simple_scalar(value.rest)).flatten() {
            Some(scalar) => self.push_scalar(scalar, value, value.rest.len()),
            None if is_one_line && value.rest == "{}" => self.push_empty(TokenKind::Map, value),
            None if is_one_line && value.rest == "[]" => self.push_empty(TokenKind::List, value),
            None => self
                .literal(value)
                .or_else(|| self.wrapped(value))
                .or_else(|| self.parse_value(owner, value))?,
        }
        self.skip_blank_lines();
        Some(())
    }

    /// A `|` or `|-` text whose lines are evenly indented, as most of a CRD is.
    fn literal(&mut self, header: Line<'a>) -> Option<()> {
        let first = Some(header.next(self.text))
            .filter(|first| matches!(header.rest, "|" | "|-") && !first.rest.is_empty())?;
        let body = self
            .text
            .get(first.start..self.line.start)
            .filter(|body| body.ends_with('\n'))?;
        let indent = body.get(..first.column)?;
        let mut text = String::with_capacity(body.len());
        let mut start = 0;
        for end in memchr::memchr_iter(b'\n', body.as_bytes()) {
            let line = body.get(start..=end)?;
            start = end + 1;
            text.push_str(if line == "\n" {
                line
            } else {
                line.strip_prefix(indent)?
            });
        }
        text.truncate(text.trim_end_matches('\n').len() + usize::from(header.rest == "|"));
        self.push_scalar((text.into(), false), first, body.len() - indent.len());
        Some(())
    }

    /// A simple scalar over several lines, as long texts are dumped. A line break stands for a
    /// space, and an empty line for a line break.
    fn wrapped(&mut self, first: Line<'a>) -> Option<()> {
        let written = self.text.get(first.start + first.column..self.line.start)?;
        let written = written.trim_ascii_end();
        let mut joined = String::with_capacity(written.len());
        for line in written.lines().map(str::trim_ascii) {
            if line.is_empty() {
                joined.push('\n');
            } else if !joined.is_empty() && !joined.ends_with('\n') {
                joined.push(' ');
            }
            joined.push_str(line);
        }
        let (text, is_plain) = simple_scalar(&joined)?;
        self.push_scalar((text.into_owned().into(), is_plain), first, written.len());
        Some(())
    }

    /// The full parser reads the value's lines as a document of their own, with the same
    /// indentation.
    fn parse_value(&mut self, owner: Line<'a>, value: Line<'a>) -> Option<()> {
        let lines = self.text.get(owner.start..self.line.start)?;
        let dashes = lines.get(..owner.column)?.matches('-').count();
        let enclosing = dashes + if owner.is_item() { 1 } else { 2 };
        let spelling = Spelling::as_written(lines, YamlDialect::Kubectl);
        let needs_respelling = glued_colons(lines).next().is_some();
        let mut parsed = token::parsed(&spelling).skip(enclosing);
        let mut open = 0_usize;
        loop {
            let mut token = parsed
                .next()?
                .ok()
                .filter(|token| token.anchor == 0 && !value.is_blank())?;
            match token.part {
                TokenKind::Map | TokenKind::List if needs_respelling => return None,
                TokenKind::Map | TokenKind::List => open += 1,
                TokenKind::End => open = open.checked_sub(1)?,
                TokenKind::Scalar { .. } | TokenKind::Alias(_) => {}
            }
            token.position.line += owner.number - 1;
            token.bytes = owner.start + token.bytes.start..owner.start + token.bytes.end;
            self.give(token.into_owned());
            if open == 0 {
                let closings =
                    parsed.map(|token| token.ok().filter(|token| token.part == TokenKind::End));
                return (closings.collect::<Option<Vec<_>>>()?.len() == dashes + 1).then_some(());
            }
        }
    }
}
