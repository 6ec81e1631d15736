//! The fast path: the outline of block-style YAML, as kubectl, Helm and controller-gen write it.
//!
//! Through the full parser alone, reading is half the time of a check. This reads only indentation,
//! simple keys, one-line scalars and literal blocks, and hands every other value to that parser. At
//! anything else it gives up, so it never has to report an error. A property test holds it to the
//! parser's tokens.

use super::Position;
use super::spelling::{Dialect, Spelling, glued_colons};
use super::token::{self, Part, Token};

const DEEPEST: usize = 100;
const LONGEST_KEY: usize = 500;

pub fn tokens(text: &str) -> Option<Vec<Token<'_>>> {
    let has_control = text.bytes().fold(false, |found, byte| {
        found | (byte < b' ' && byte != b'\n') | (byte == 0x7f)
    });
    let is_special = |c| {
        matches!(
            c,
            '\u{80}'..='\u{9f}' | '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}'
        )
    };
    if has_control || !text.is_ascii() && text.contains(is_special) {
        return None;
    }
    let mut reader = Reader {
        text,
        line: Line::at(text, 0, 1),
        tokens: Vec::with_capacity(text.len().min(1 << 20) / 8),
    };
    if reader.line.rest == "---" && reader.line.column == 0 {
        reader.line = reader.line.next(text);
    }
    reader.skip_blank_lines();
    reader.collection(0)?;
    reader.is_done().then_some(reader.tokens)
}

#[derive(Clone, Copy)]
struct Line<'a> {
    number: usize,
    start: usize,
    /// Where the next line starts.
    end: usize,
    /// How much is read. That part is ASCII, so this counts bytes and characters alike.
    column: usize,
    /// From `column` on, without spaces at either end.
    rest: &'a str,
}

impl<'a> Line<'a> {
    fn at(text: &'a str, start: usize, number: usize) -> Self {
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

    fn next(self, text: &'a str) -> Self {
        Self::at(text, self.end, self.number + 1)
    }

    /// Past `length` bytes and the spaces that follow them.
    fn after(self, length: usize) -> Self {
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

    fn is_blank(self) -> bool {
        self.rest.is_empty() || self.rest.starts_with('#')
    }

    fn is_item(self) -> bool {
        self.rest.starts_with("- ")
    }

    fn key(self) -> Option<&'a str> {
        let is_in_key =
            |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_' | b'.' | b'/');
        let (key, after) = self
            .rest
            .split_at_checked(self.rest.bytes().position(|byte| !is_in_key(byte))?)?;
        let is_simple =
            key.starts_with(|c: char| c.is_ascii_alphanumeric()) && key.len() <= LONGEST_KEY;
        (is_simple && (after == ":" || after.starts_with(": "))).then_some(key)
    }

    /// The text of a scalar that needs no unescaping, and whether it is plain.
    fn simple_scalar(self) -> Option<(&'a str, bool)> {
        let bytes = self.rest.as_bytes();
        match *bytes.first()? {
            quote @ (b'"' | b'\'') => {
                let inner = self.rest.get(1..)?.strip_suffix(char::from(quote))?;
                memchr::memchr2(quote, b'\\', inner.as_bytes())
                    .is_none()
                    .then_some((inner, false))
            }
            first if first.is_ascii_alphanumeric() || matches!(first, b'/' | b'^') => {
                let ends_early = |at: usize| {
                    bytes.get(at) == Some(&b'#')
                        || bytes.get(at + 1).is_none_or(|next| *next == b' ')
                };
                (!memchr::memchr2_iter(b':', b'#', bytes).any(ends_early))
                    .then_some((self.rest, true))
            }
            _ => None,
        }
    }
}

struct Reader<'a> {
    text: &'a str,
    line: Line<'a>,
    tokens: Vec<Token<'a>>,
}

impl<'a> Reader<'a> {
    fn is_done(&self) -> bool {
        self.line.start == self.text.len()
    }

    fn skip_blank_lines(&mut self) {
        while !self.is_done() && self.line.is_blank() {
            self.line = self.line.next(self.text);
        }
    }

    fn push(&mut self, part: Part<'a>, at: Line<'a>, length: usize) {
        let position = Position {
            line: at.number,
            column: at.column + 1,
        };
        let start = at.start + at.column;
        self.tokens.push(Token {
            part,
            anchor: 0,
            position,
            bytes: start..start + length,
        });
    }

    fn push_scalar(&mut self, (text, is_plain): (&'a str, bool), at: Line<'a>, length: usize) {
        self.push(
            Part::Scalar {
                text: text.into(),
                is_plain,
                tag: None,
            },
            at,
            length,
        );
    }

    /// The map or list that starts here.
    fn collection(&mut self, depth: usize) -> Option<()> {
        let column = self.line.column;
        let is_list = self.line.is_item();
        if depth > DEEPEST || self.is_done() {
            return None;
        }
        self.push(if is_list { Part::List } else { Part::Map }, self.line, 0);
        while !self.is_done() && self.line.column == column && self.line.is_item() == is_list {
            if is_list {
                self.item(depth)?
            } else {
                self.entry(depth)?
            }
        }
        self.push(Part::End, self.line, 0);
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
        self.push_scalar((key, true), entry, key.len());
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
        self.push_scalar(("~", true), value, 0);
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
        match value.simple_scalar().filter(|_| is_one_line) {
            Some(scalar) => self.push_scalar(scalar, value, value.rest.len()),
            None => self
                .literal(value)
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
        for line in body.split_inclusive('\n') {
            text.push_str(if line == "\n" {
                line
            } else {
                line.strip_prefix(indent)?
            });
        }
        text.truncate(text.trim_end_matches('\n').len() + usize::from(header.rest == "|"));
        self.push(
            Part::Scalar {
                text: text.into(),
                is_plain: false,
                tag: None,
            },
            first,
            body.len() - indent.len(),
        );
        Some(())
    }

    /// The full parser reads the value's lines as a document of their own, with the same
    /// indentation.
    fn parse_value(&mut self, owner: Line<'a>, value: Line<'a>) -> Option<()> {
        let lines = self.text.get(owner.start..self.line.start)?;
        let dashes = lines.get(..owner.column)?.matches('-').count();
        let enclosing = dashes + if owner.is_item() { 1 } else { 2 };
        let spelling = Spelling::as_written(lines, Dialect::Kubectl);
        let needs_respelling = glued_colons(lines).next().is_some();
        let mut parsed = token::parsed(&spelling).skip(enclosing);
        let mut open = 0_usize;
        loop {
            let mut token = parsed
                .next()?
                .ok()
                .filter(|token| token.anchor == 0 && !value.is_blank())?;
            match token.part {
                Part::Map | Part::List if needs_respelling => return None,
                Part::Map | Part::List => open += 1,
                Part::End => open = open.checked_sub(1)?,
                Part::Scalar { .. } | Part::Alias(_) => {}
            }
            token.position.line += owner.number - 1;
            token.bytes = owner.start + token.bytes.start..owner.start + token.bytes.end;
            self.tokens.push(token.into_owned());
            if open == 0 {
                let closings =
                    parsed.map(|token| token.ok().filter(|token| token.part == Part::End));
                return (closings.collect::<Option<Vec<_>>>()?.len() == dashes + 1).then_some(());
            }
        }
    }
}

/// Panics unless the fast path, where it does not give up, yields what the full parser does.
#[cfg(any(test, fuzzing))]
pub fn assert_agrees(text: &str) -> bool {
    let Some(fast) = tokens(text) else {
        return false;
    };
    let place = |token: &Token<'_>| {
        let is_written =
            matches!(&token.part, Part::Scalar { text, .. } if !text.trim().is_empty());
        let first_line = text
            .get(token.bytes.clone())
            .and_then(|written| written.lines().next());
        first_line
            .filter(|_| is_written)
            .map(|written| (token.position, token.bytes.start, written))
    };
    let spelling = Spelling::as_written(text, Dialect::Kubectl);
    let mut full = token::parsed(&spelling);
    for ours in &fast {
        let theirs = full.next();
        let is_same = |theirs: &Token<'_>| {
            ours.part == theirs.part && theirs.anchor == 0 && place(ours) == place(theirs)
        };
        assert!(
            matches!(&theirs, Some(Ok(theirs)) if is_same(theirs)),
            "{ours:?} is not {theirs:?} in {text:?}"
        );
    }
    assert!(
        full.next().is_none(),
        "the fast path ends early in {text:?}"
    );
    true
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_tools_write_takes_the_fast_path() {
        let text = "---\n# why\nkind: A\nspec:\n  list:\n  - name: 'a b' # why\n    text: |-\n      one\n\n      two\n  - - [1, {a: b}]\n  \
                    none:\n  url: http://a/é\n  long: one\n    two\n";
        assert!(assert_agrees(text));
    }

    #[test]
    fn the_fast_path_never_disagrees_with_the_parser() {
        let starts = [
            "a: ", "b.c/d: ", "e:", "- ", "- f: ", "- g:", "- - ", "-   h: ", "", "1: ",
        ];
        let values = [
            "", "", "x", "x", "x y", "1", "é", "'q'", "\"q\"", "'it''s'", "\"a\\n\"", "'", "\"",
            "x # c", "x#c", "# c", "x: y", "x:y", "x:", "|", "|-", "|+", ">", ">2", "[a, b]",
            "{a: b}", "{}", "[a,", "b]", "&a x", "&a", "*a", "!!str 1", "!!str", "-", "-1", "---",
            "...", "? x", ": x", "%x", "@x", "'k': v", "'a' 'b'", "<<: x", "x  ", "^a$", "\u{a0}",
            "x\u{a0}",
        ];
        let mut random = fastrand::Rng::with_seed(5);
        let mut taken = 0;
        for round in 0..40_000 {
            let line = |_| {
                let indent = " ".repeat(random.choice([0, 0, 0, 1, 2, 2, 4]).unwrap());
                format!(
                    "{indent}{}{}",
                    random.choice(starts).unwrap(),
                    random.choice(values).unwrap()
                )
            };
            let lines: Vec<_> = (0..=round % 5).map(line).collect();
            let end = if random.bool() { "\n" } else { "" };
            taken += usize::from(assert_agrees(&(lines.join("\n") + end)));
        }
        assert!(taken > 1_000, "only {taken} documents took the fast path");
    }
}
