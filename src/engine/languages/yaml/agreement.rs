//! Holds the fast path to the full parser, in tests and under the fuzzer.

use std::ops::ControlFlow;

use super::block;
use super::spelling::{Spelling, YamlDialect};
use super::token::{self, Token, TokenKind};

/// Panics unless the fast path, where it does not give up, yields what the full parser does.
pub fn assert_agrees(text: &str) -> bool {
    let Some(fast) = block::tokens(text) else {
        return false;
    };
    if let Some(first) = block::first_key(text) {
        let root = fast.first().map(|root| (root.position, root.bytes.start));
        assert_eq!(root, Some(first), "{text:?}");
    }
    let spelling = Spelling::as_written(text, YamlDialect::Kubectl);
    let full: Result<Vec<_>, _> = token::parsed(&spelling).collect();
    assert!(
        matches!(&full, Ok(full) if full.len() == fast.len() && starts_with(full, &fast, text)),
        "{fast:?} is not {full:?} in {text:?}"
    );
    true
}

/// The same for a reading of a sound document that stops after `count` tokens.
pub fn assert_start_agrees(text: &str, count: usize) {
    let mut fast = Vec::new();
    let outcome = block::read(text, |token| {
        fast.push(token);
        match fast.len() < count {
            true => ControlFlow::Continue(()),
            false => ControlFlow::Break(()),
        }
    });
    let spelling = Spelling::as_written(text, YamlDialect::Kubectl);
    let full: Result<Vec<_>, _> = token::parsed(&spelling).collect();
    if let (Some(()), Ok(full)) = (outcome, full) {
        assert!(
            starts_with(&full, &fast, text),
            "{fast:?} does not start {full:?} in {text:?}"
        );
    }
}

fn starts_with(full: &[Token<'_>], fast: &[Token<'_>], text: &str) -> bool {
    // The two differ on where a text of several lines ends, and on where nothing is written.
    let place = |token: &Token<'_>| {
        let is_written =
            matches!(&token.part, TokenKind::Scalar { text, .. } if !text.trim().is_empty());
        let first_line = text
            .get(token.bytes.clone())
            .and_then(|written| written.lines().next());
        first_line
            .filter(|_| is_written)
            .map(|written| (token.position, token.bytes.start, written))
    };
    let is_same = |(ours, theirs): (&Token<'_>, &Token<'_>)| {
        let is_bracket =
            matches!(ours.part, TokenKind::Map | TokenKind::List) && !ours.bytes.is_empty();
        ours.part == theirs.part
            && theirs.anchor == 0
            && place(ours) == place(theirs)
            && (!is_bracket || ours.bytes == theirs.bytes)
    };
    fast.len() <= full.len() && fast.iter().zip(full).all(is_same)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_tools_write_takes_the_fast_path() {
        let text = "---\n# why\nkind: A\nspec:\n  list:\n  - name: 'a b' # why\n    text: |-\n      one\n\n      two\n  - - [1, {a: b}]\n  \
                    none:\n  url: http://a/é\n  long: one\n    two\n\n    three\n  empty: {}\n  args: --a=#b\n";
        assert!(assert_agrees(text));
    }

    #[test]
    fn reading_stops_when_enough_is_read() {
        let mut given = 0;
        let outcome = block::read("a: 1\nb: 2\n? c\n", |_| {
            given += 1;
            match given {
                3 => ControlFlow::Break(()),
                _ => ControlFlow::Continue(()),
            }
        });
        assert_eq!((outcome, given), (Some(()), 3));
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
            "x\u{a0}", "'a", "b'", "''", "'''", "a''b", "\"a", "b\"", "\\", "'\\'", "[]", "{} x",
            "[] # c", "--a", "-a: b", ".5", "(a)", "${a:=b}", "$a #b", "\u{85}", "\u{2028}",
            "\u{feff}", "’", "x\n", "'a\n\n", "\"a\n",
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
            let text = lines.join("\n") + end;
            taken += usize::from(assert_agrees(&text));
            assert_start_agrees(&text, random.usize(1..8));
        }
        assert!(taken > 1_000, "only {taken} documents took the fast path");
    }
}
