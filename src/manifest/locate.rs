//! From field paths back to lines and columns. Only a document with findings pays for this second
//! pass.

use std::collections::HashMap;

use granit_parser::ScanError;

use super::Document;
use crate::engine::languages::yaml::{self, Position, Token, TokenKind, Tokens};
use crate::engine::model::path::{FieldPath, Segment};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Location {
    /// In the file.
    pub position: Position,
    /// Bytes in the file of the scalar, or of the key of anything larger.
    pub start: usize,
    pub end: usize,
}

enum Open<'a> {
    List {
        next: usize,
    },
    /// The key whose value comes next.
    Map {
        key: Option<Token<'a>>,
    },
}

fn field(key: &Token<'_>) -> Segment {
    Segment::Field(key.scalar().unwrap_or_default().to_owned())
}

pub struct Locations {
    /// The wanted paths as a tree, whose root is first.
    steps: Vec<Step>,
    start: Location,
}

#[derive(Default)]
struct Step {
    seen: Option<Location>,
    /// Indexes into `steps`.
    next: HashMap<Segment, usize>,
}

impl Locations {
    pub fn find<'p>(document: &Document<'_>, paths: impl Iterator<Item = &'p FieldPath>) -> Self {
        let start = Location {
            position: document.start,
            start: document.offset,
            end: document.offset,
        };
        let mut found = Self {
            steps: vec![Step::default()],
            start,
        };
        paths.for_each(|path| found.want(path));
        // Every object wants its own line, which needs no pass.
        if let [root] = found.steps.as_mut_slice()
            && let Some((position, offset)) = yaml::block::first_key(document.text)
        {
            root.seen = Some(Location {
                position: document.in_file(position),
                start: document.offset + offset,
                end: document.offset + offset,
            });
            return found;
        }
        // What lies past a syntax error is shown at its nearest parent.
        _ = yaml::with_tokens(document.text, document.syntax.dialect(), |tokens| {
            found.visit(document, tokens)
        });
        found
    }

    fn visit(&mut self, document: &Document<'_>, tokens: Tokens<'_, '_>) -> Result<(), ScanError> {
        let mut unseen = self.steps.iter().filter(|step| step.seen.is_none()).count();
        // Each open collection, with its step if it is on a wanted path.
        let mut open: Vec<(Open<'_>, Option<usize>)> = Vec::new();
        for token in tokens {
            let token = token?;
            let child = match token.part {
                TokenKind::Map => Some(Open::Map { key: None }),
                TokenKind::List => Some(Open::List { next: 0 }),
                TokenKind::Scalar { .. } | TokenKind::Alias(_) => None,
                TokenKind::End => {
                    open.pop();
                    continue;
                }
            };
            let (step, shown) = match open.last_mut() {
                None => (Some(0), token),
                Some((Open::List { next }, parent)) => {
                    let index = Segment::Index(std::mem::replace(next, *next + 1));
                    (parent.and_then(|parent| self.below(parent, &index)), token)
                }
                Some((Open::Map { key }, parent)) => match key.take() {
                    Some(key) => {
                        let step = parent.and_then(|parent| self.below(parent, &field(&key)));
                        let is_short =
                            |text: &str| !text.is_empty() && !text.contains(['\n', '\r']);
                        let shows_value = child.is_none()
                            && document.text.get(token.bytes.clone()).is_some_and(is_short);
                        (step, if shows_value { token } else { key })
                    }
                    None if child.is_none() => {
                        *key = Some(token);
                        continue;
                    }
                    None => break,
                },
            };
            if let Some(step) = step.and_then(|step| self.steps.get_mut(step)) {
                unseen -= usize::from(step.seen.is_none());
                step.seen = Some(Location {
                    position: document.in_file(shown.position),
                    start: document.offset + shown.bytes.start,
                    end: document.offset + shown.bytes.end,
                });
            }
            if unseen == 0 {
                break;
            }
            open.extend(child.map(|child| (child, step)));
        }
        Ok(())
    }

    fn want(&mut self, path: &FieldPath) {
        path.0.iter().fold(0, |parent, segment| {
            self.below(parent, segment).unwrap_or_else(|| {
                let added = self.steps.len();
                self.steps.push(Step::default());
                if let Some(parent) = self.steps.get_mut(parent) {
                    parent.next.insert(segment.clone(), added);
                }
                added
            })
        });
    }

    fn below(&self, step: usize, segment: &Segment) -> Option<usize> {
        self.steps.get(step)?.next.get(segment).copied()
    }

    /// A path that is not written out, such as a missing field, is shown at its nearest parent.
    pub fn of(&self, path: &FieldPath) -> Location {
        let below_root = path.0.iter().scan(0, |step, segment| {
            *step = self.below(*step, segment)?;
            Some(*step)
        });
        [0].into_iter()
            .chain(below_root)
            .filter_map(|step| self.steps.get(step)?.seen)
            .last()
            .unwrap_or(self.start)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn many_deep_paths_share_their_steps() {
        let text = format!(
            "{}\n{}{}",
            "[".repeat(200),
            "7,\n".repeat(50),
            "]".repeat(200)
        );
        let deep = (1..200).fold(FieldPath::default(), |path, _| path.index(0));
        let paths: Vec<_> = (0..50).map(|index| deep.clone().index(index)).collect();
        let found = Locations::find(&super::super::documents(&text)[0], paths.iter());
        assert_eq!(found.steps.len(), 200 + 50);
        assert!(
            paths
                .iter()
                .map(|path| found.of(path).position.line)
                .eq(2..52)
        );
    }

    #[test]
    fn scalars_are_shown_at_their_value_and_the_rest_at_their_key() {
        let text = "a: 1\n---\n# é\nspec:\n  blocks:\n    - {stop: é}\n    - start: x\n      \
                    stop: banana\n";
        let block = |index| FieldPath::of(&["spec", "blocks"]).index(index);
        let paths = [
            block(1).field("stop"),
            block(0).field("stop"),
            FieldPath::of(&["spec", "blocks"]),
            block(1).field("cidr"),
        ];
        let found = Locations::find(&super::super::documents(text)[1], paths.iter());
        let shown = paths.map(|path| found.of(&path)).map(|at| {
            (
                at.position.line,
                at.position.column,
                &text[at.start..at.end],
            )
        });
        assert_eq!(
            shown,
            [
                (8, 13, "banana"),
                (6, 14, "é"),
                (5, 3, "blocks"),
                (7, 7, "")
            ]
        );
    }
}
