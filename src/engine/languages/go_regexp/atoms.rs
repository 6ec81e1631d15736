//! Reads the parts of a pattern that stand for one character: escapes and classes.

use super::unicode_names::{self, Support};
use super::{PatternError, PatternFault};

/// Keeps a message short when the offending part is huge.
const LONGEST_FRAGMENT: usize = 40;

const POSIX_CLASSES: [&str; 14] = [
    "alnum", "alpha", "ascii", "blank", "cntrl", "digit", "graph", "lower", "print", "punct",
    "space", "upper", "word", "xdigit",
];

pub struct Scanner<'a> {
    pub rest: &'a str,
    pub refused_by_re2: Option<String>,
    /// False once a search for `:]` has failed, since repeating it would be quadratic.
    posix_end_ahead: bool,
}

impl<'a> Scanner<'a> {
    pub fn new(pattern: &'a str) -> Self {
        Self {
            rest: pattern,
            refused_by_re2: None,
            posix_end_ahead: true,
        }
    }

    pub fn next(&mut self) -> Option<char> {
        let mut chars = self.rest.chars();
        let next = chars.next();
        self.rest = chars.as_str();
        next
    }

    pub fn eat(&mut self, prefix: &str) -> bool {
        self.rest
            .strip_prefix(prefix)
            .map(|rest| self.rest = rest)
            .is_some()
    }

    /// Consumes through `end` and returns what came before it, or consumes nothing.
    pub fn until(&mut self, end: &str) -> Option<&'a str> {
        let (before, after) = self.rest.split_once(end)?;
        self.rest = after;
        Some(before)
    }

    /// An error about everything that was read since `rest` was `start`.
    pub fn error(&self, fault: PatternFault, start: &str) -> PatternError {
        PatternError {
            fault,
            fragment: self.read_since(start),
        }
    }

    fn read_since(&self, start: &str) -> String {
        let read = start.strip_suffix(self.rest).unwrap_or(start);
        read.chars().take(LONGEST_FRAGMENT).collect()
    }

    /// Reads a class whose `[` is consumed.
    pub fn bracket_class(&mut self, start: &str) -> Result<(), PatternError> {
        self.eat("^");
        // A class is never empty, so a `]` in first place is a member.
        loop {
            if !self.posix_class()? && !self.escaped_class()? {
                self.range(start)?;
            }
            if self.eat("]") {
                return Ok(());
            }
        }
    }

    fn range(&mut self, class_start: &str) -> Result<(), PatternError> {
        let start = self.rest;
        let low = self.member(class_start)?;
        if !self.rest.starts_with("-]") && self.eat("-") && self.member(class_start)? < low {
            return Err(self.error(PatternFault::ReversedRange, start));
        }
        Ok(())
    }

    fn member(&mut self, class_start: &str) -> Result<u32, PatternError> {
        if self.rest.starts_with('\\') {
            return self.escaped_char();
        }
        self.next()
            .map(u32::from)
            .ok_or_else(|| self.error(PatternFault::UnclosedClass, class_start))
    }

    fn posix_class(&mut self) -> Result<bool, PatternError> {
        let start = self.rest;
        if !self.posix_end_ahead || !self.eat("[:") {
            return Ok(false);
        }
        let Some(name) = self.until(":]") else {
            self.posix_end_ahead = false;
            self.rest = start;
            return Ok(false);
        };
        if POSIX_CLASSES.contains(&name.strip_prefix('^').unwrap_or(name)) {
            Ok(true)
        } else {
            Err(self.error(PatternFault::UnknownClass, start))
        }
    }

    /// Reads `\d`, `\pL` or the like, if that comes next.
    pub fn escaped_class(&mut self) -> Result<bool, PatternError> {
        let start = self.rest;
        if [r"\d", r"\D", r"\s", r"\S", r"\w", r"\W"]
            .iter()
            .any(|class| self.eat(class))
        {
            return Ok(true);
        }
        if !self.eat(r"\p") && !self.eat(r"\P") {
            return Ok(false);
        }
        let mut letter = [0; 4];
        let name = match self.next() {
            Some('{') => self.until("}"),
            Some(single) => Some(&*single.encode_utf8(&mut letter)),
            None => None,
        };
        match name.and_then(|name| unicode_names::support(name.strip_prefix('^').unwrap_or(name))) {
            None => return Err(self.error(PatternFault::UnknownClass, start)),
            Some(Support::GoOnly) if self.refused_by_re2.is_none() => {
                self.refused_by_re2 = Some(self.read_since(start));
            }
            Some(_) => {}
        }
        Ok(true)
    }

    /// Reads a backslash and what follows it, giving the code point that they mean.
    pub fn escaped_char(&mut self) -> Result<u32, PatternError> {
        let start = self.rest;
        self.next();
        let code = match self.next() {
            Some(first @ '0'..='7') => self.octal(first),
            Some('x') => self.hexadecimal(),
            Some('a') => Some(0x07),
            Some('t') => Some(0x09),
            Some('n') => Some(0x0a),
            Some('v') => Some(0x0b),
            Some('f') => Some(0x0c),
            Some('r') => Some(0x0d),
            Some(other) if other.is_ascii() && !other.is_ascii_alphanumeric() => Some(other.into()),
            _ => None,
        };
        code.ok_or_else(|| self.error(PatternFault::UnknownEscape, start))
    }

    fn digit(&mut self, radix: u32) -> Option<u32> {
        let digit = self.rest.chars().next()?.to_digit(radix)?;
        self.next();
        Some(digit)
    }

    fn octal(&mut self, first: char) -> Option<u32> {
        let first = first.to_digit(8)?;
        let Some(second) = self.digit(8) else {
            // A lone digit other than 0 is a back-reference.
            return (first == 0).then_some(0);
        };
        let code = first * 8 + second;
        Some(self.digit(8).map_or(code, |third| code * 8 + third))
    }

    fn hexadecimal(&mut self) -> Option<u32> {
        if !self.eat("{") {
            return Some(self.digit(16)? * 16 + self.digit(16)?);
        }
        let mut code = self.digit(16)?;
        while let Some(digit) = self.digit(16) {
            code = code.saturating_mul(16).saturating_add(digit);
        }
        (self.eat("}") && code <= u32::from(char::MAX)).then_some(code)
    }
}
