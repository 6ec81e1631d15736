//! Reads groups, alternatives and repetitions, keeping open groups on the heap.

use super::atoms::Scanner;
use super::{PatternError, PatternFault, ValidPattern};

const MOST_COPIES: u32 = 1000;
const DEEPEST: u32 = 1000;

/// How far an expression has gone towards Go's two limits.
#[derive(Clone, Copy)]
struct Extent {
    /// The largest product of nested repeat counts.
    copies: u32,
    /// Counts only captures and repetitions, so it never exceeds the depth that Go computes.
    depth: u32,
}

impl Extent {
    const ATOM: Self = Self {
        copies: 1,
        depth: 1,
    };

    fn max(self, other: Self) -> Self {
        Self {
            copies: self.copies.max(other.copies),
            depth: self.depth.max(other.depth),
        }
    }
}

/// A group being read, or the whole pattern.
struct Group<'a> {
    start: &'a str,
    captures: bool,
    earlier: Extent,
    /// What a repetition would apply to.
    operand: Option<Extent>,
}

impl<'a> Group<'a> {
    fn new(start: &'a str, captures: bool) -> Self {
        Self {
            start,
            captures,
            earlier: Extent::ATOM,
            operand: None,
        }
    }

    fn contents(&self) -> Extent {
        self.earlier.max(self.operand.unwrap_or(Extent::ATOM))
    }

    fn advance(&mut self, operand: Option<Extent>) {
        self.earlier = self.contents();
        self.operand = operand;
    }
}

#[derive(Clone, Copy)]
struct Repeat {
    min: u32,
    max: Option<u32>,
}

enum Token {
    Atom,
    Open {
        captures: bool,
    },
    Close,
    Bar,
    Repeat(Repeat),
    /// `(?i)` or `\Q\E`, which leave the last operand open to repetition.
    Nothing,
}

pub fn parse(pattern: &str) -> Result<ValidPattern, PatternError> {
    let mut scanner = Scanner::new(pattern);
    let mut group = Group::new(pattern, false);
    let mut outer = Vec::new();
    let mut capture_groups = 0;
    let mut previous_repeat = None;
    while !scanner.rest.is_empty() {
        let start = scanner.rest;
        let token = token(&mut scanner)?;
        let fail = |fault| scanner.error(fault, start);
        match token {
            Token::Nothing => {}
            Token::Atom => group.advance(Some(Extent::ATOM)),
            Token::Bar => group.advance(None),
            Token::Open { captures } => {
                capture_groups += usize::from(captures);
                outer.push(std::mem::replace(&mut group, Group::new(start, captures)));
            }
            Token::Close => {
                let mut closed = group.contents();
                closed.depth += u32::from(group.captures);
                group = outer
                    .pop()
                    .ok_or_else(|| fail(PatternFault::UnopenedGroup))?;
                group.advance(Some(closed));
            }
            Token::Repeat(repeat) => {
                if let Some(previous) = previous_repeat {
                    return Err(scanner.error(PatternFault::DoubleRepeat, previous));
                }
                let operand = group
                    .operand
                    .ok_or_else(|| fail(PatternFault::NothingToRepeat))?;
                group.operand = Some(repeated(operand, repeat).map_err(fail)?);
            }
        }
        if group.contents().depth > DEEPEST {
            return Err(fail(PatternFault::TooDeep));
        }
        previous_repeat = matches!(token, Token::Repeat(_)).then_some(start);
    }
    if !outer.is_empty() {
        return Err(scanner.error(PatternFault::UnclosedGroup, group.start));
    }
    Ok(ValidPattern {
        capture_groups,
        refused_by_re2: scanner.refused_by_re2,
    })
}

fn repeated(operand: Extent, Repeat { min, max }: Repeat) -> Result<Extent, PatternFault> {
    let copies = match max {
        Some(max) if max < min => return Err(PatternFault::RepeatCount),
        Some(0) => 1,
        _ => operand.copies.saturating_mul(max.unwrap_or(min).max(1)),
    };
    if copies > MOST_COPIES {
        return Err(PatternFault::RepeatCount);
    }
    Ok(Extent {
        copies,
        depth: operand.depth + 1,
    })
}

fn token(scanner: &mut Scanner) -> Result<Token, PatternError> {
    let start = scanner.rest;
    if start.starts_with('\\') {
        return escape(scanner);
    }
    let repeat = match scanner.next() {
        Some('(') => return opening(scanner, start),
        Some(')') => return Ok(Token::Close),
        Some('|') => return Ok(Token::Bar),
        Some('[') => return scanner.bracket_class(start).map(|()| Token::Atom),
        Some('*') => Repeat { min: 0, max: None },
        Some('+') => Repeat { min: 1, max: None },
        Some('?') => Repeat {
            min: 0,
            max: Some(1),
        },
        Some('{') if let Some((repeat, rest)) = counts(scanner.rest) => {
            scanner.rest = rest;
            repeat
        }
        _ => return Ok(Token::Atom),
    };
    scanner.eat("?");
    Ok(Token::Repeat(repeat))
}

/// Reads `2}`, `2,}` or `2,5}`. Before anything else, a brace is an ordinary character.
fn counts(text: &str) -> Option<(Repeat, &str)> {
    let (min, rest) = count(text)?;
    let (max, rest) = match rest.strip_prefix(',') {
        None => (Some(min), rest),
        Some(rest) => count(rest).map_or((None, rest), |(max, rest)| (Some(max), rest)),
    };
    Some((Repeat { min, max }, rest.strip_prefix('}')?))
}

fn count(text: &str) -> Option<(u32, &str)> {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
    let digits = text.strip_suffix(rest)?;
    let zero_padded = digits.len() > 1 && digits.starts_with('0');
    (!digits.is_empty() && !zero_padded).then(|| (digits.parse().unwrap_or(u32::MAX), rest))
}

fn escape(scanner: &mut Scanner) -> Result<Token, PatternError> {
    if scanner.eat(r"\Q") {
        let quoted = scanner
            .until(r"\E")
            .unwrap_or_else(|| std::mem::take(&mut scanner.rest));
        return Ok(if quoted.is_empty() {
            Token::Nothing
        } else {
            Token::Atom
        });
    }
    let anchor = [r"\A", r"\z", r"\b", r"\B"]
        .iter()
        .any(|anchor| scanner.eat(anchor));
    if !anchor && !scanner.escaped_class()? {
        scanner.escaped_char()?;
    }
    Ok(Token::Atom)
}

/// Reads what follows a `(`.
fn opening(scanner: &mut Scanner, start: &str) -> Result<Token, PatternError> {
    if !scanner.eat("?") {
        return Ok(Token::Open { captures: true });
    }
    if scanner.eat("<=") || scanner.eat("<!") {
        return Err(scanner.error(PatternFault::UnknownGroup, start));
    }
    if scanner.eat("P<") || scanner.eat("<") {
        let is_word = |name: &str| {
            !name.is_empty() && name.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'_')
        };
        return match scanner.until(">") {
            Some(name) if is_word(name) => Ok(Token::Open { captures: true }),
            _ => Err(scanner.error(PatternFault::GroupName, start)),
        };
    }
    let flags = |scanner: &mut Scanner| {
        let before = scanner.rest;
        scanner.rest = before.trim_start_matches(['i', 'm', 's', 'U']);
        before.len() - scanner.rest.len()
    };
    flags(scanner);
    let clears_nothing = scanner.eat("-") && flags(scanner) == 0;
    match scanner.next() {
        Some(':') if !clears_nothing => Ok(Token::Open { captures: false }),
        Some(')') if !clears_nothing => Ok(Token::Nothing),
        _ => Err(scanner.error(PatternFault::UnknownGroup, start)),
    }
}
