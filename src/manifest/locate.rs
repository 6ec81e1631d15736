//! From field paths back to lines and columns. Only a document with findings pays for this second
//! pass.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use super::Document;
use crate::engine::languages::yaml::{self, Position, Token, TokenKind};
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

pub struct Locations {
    /// The wanted paths as a tree, whose root is first.
    steps: Vec<Step>,
    start: Location,
}

#[derive(Default)]
struct Step {
    seen: Option<Location>,
    /// The steps below this one, as indexes into `steps`.
    fields: BTreeMap<String, usize>,
    items: BTreeMap<usize, usize>,
}

impl Step {
    fn field(&self, name: &str) -> Option<usize> {
        self.fields.get(name).copied()
    }

    fn item(&self, index: usize) -> Option<usize> {
        self.items.get(&index).copied()
    }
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
        let mut search = Search::new(document, &mut found.steps);
        if yaml::block::read(document.text, |token| search.take(token)).is_some() {
            return found;
        }
        // What lies past a syntax error is shown at its nearest parent.
        _ = yaml::with_tokens(document.text, document.syntax.dialect(), |tokens| {
            let mut search = Search::new(document, &mut found.steps);
            for token in tokens {
                if search.take(token?).is_break() {
                    break;
                }
            }
            Ok(())
        });
        found
    }

    fn want(&mut self, path: &FieldPath) {
        path.0.iter().fold(0, |parent, segment| {
            self.below(parent, segment).unwrap_or_else(|| {
                let added = self.steps.len();
                self.steps.push(Step::default());
                if let Some(parent) = self.steps.get_mut(parent) {
                    match segment {
                        Segment::Field(name) => parent.fields.insert(name.clone(), added),
                        Segment::Index(index) => parent.items.insert(*index, added),
                    };
                }
                added
            })
        });
    }

    fn below(&self, step: usize, segment: &Segment) -> Option<usize> {
        let step = self.steps.get(step)?;
        match segment {
            Segment::Field(name) => step.field(name),
            Segment::Index(index) => step.item(*index),
        }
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

/// One pass over a document's tokens.
struct Search<'s, 't> {
    document: &'s Document<'s>,
    steps: &'s mut [Step],
    unseen: usize,
    /// Each open collection, with its step if it is on a wanted path.
    open: Vec<(Open<'t>, Option<usize>)>,
}

impl<'s, 't> Search<'s, 't> {
    fn new(document: &'s Document<'s>, steps: &'s mut [Step]) -> Self {
        // An earlier pass was given up, and its tokens count for nothing.
        steps.iter_mut().for_each(|step| step.seen = None);
        Self {
            document,
            unseen: steps.len(),
            steps,
            open: Vec::new(),
        }
    }

    /// Breaks when there is nothing more to find.
    fn take(&mut self, token: Token<'t>) -> ControlFlow<()> {
        let child = match token.part {
            TokenKind::Map => Some(Open::Map { key: None }),
            TokenKind::List => Some(Open::List { next: 0 }),
            TokenKind::Scalar { .. } | TokenKind::Alias(_) => None,
            TokenKind::End => {
                self.open.pop();
                return ControlFlow::Continue(());
            }
        };
        let step_at = |parent: Option<usize>| self.steps.get(parent?);
        let (step, shown) = match self.open.last_mut() {
            None => (Some(0), token),
            Some((Open::List { next }, parent)) => {
                let index = std::mem::replace(next, *next + 1);
                (step_at(*parent).and_then(|it| it.item(index)), token)
            }
            Some((Open::Map { key }, parent)) => match key.take() {
                Some(key) => {
                    let name = key.scalar().unwrap_or_default();
                    let step = step_at(*parent).and_then(|it| it.field(name));
                    let shows_value =
                        step.is_some() && child.is_none() && self.is_on_one_line(&token);
                    (step, if shows_value { token } else { key })
                }
                None if child.is_none() => {
                    *key = Some(token);
                    return ControlFlow::Continue(());
                }
                None => return ControlFlow::Break(()),
            },
        };
        if let Some(step) = step.and_then(|step| self.steps.get_mut(step)) {
            self.unseen -= usize::from(step.seen.is_none());
            step.seen = Some(Location {
                position: self.document.in_file(shown.position),
                start: self.document.offset + shown.bytes.start,
                end: self.document.offset + shown.bytes.end,
            });
        }
        self.open.extend(child.map(|child| (child, step)));
        match self.unseen {
            0 => ControlFlow::Break(()),
            _ => ControlFlow::Continue(()),
        }
    }

    fn is_on_one_line(&self, token: &Token<'_>) -> bool {
        let written = self.document.text.get(token.bytes.clone());
        written.is_some_and(|text| !text.is_empty() && !text.contains(['\n', '\r']))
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
    fn a_value_below_its_key_is_shown_itself() {
        let text = "port:\n  8080\nname: a\n";
        let path = FieldPath::of(&["port"]);
        let found = Locations::find(&super::super::documents(text)[0], [&path].into_iter());
        assert_eq!(&text[found.of(&path).start..found.of(&path).end], "8080");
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
