//! From field paths back to lines and columns. Only a document with findings pays for this second pass.

use std::collections::HashMap;

use granit_parser::{Event, Span};

use super::Document;
use crate::engine::path::{FieldPath, Segment};
use crate::engine::yaml::{self, Position};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Location {
    /// In the file.
    pub position: Position,
    /// Bytes in the file of the scalar, or of the key of anything larger.
    pub start: usize,
    pub end: usize,
}

enum Open {
    List {
        next: usize,
    },
    /// The key whose value comes next.
    Map {
        key: Option<(String, Span)>,
    },
}

pub struct Locations {
    /// Every prefix of every wanted path, and where it was seen.
    seen: HashMap<Vec<Segment>, Option<Location>>,
    start: Location,
}

impl Locations {
    pub fn find<'p>(document: &Document<'_>, paths: impl Iterator<Item = &'p FieldPath>) -> Self {
        let prefixes = paths.flat_map(|path| (0..=path.0.len()).filter_map(|length| path.0.get(..length)));
        let start = Location { position: document.start, start: document.offset, end: document.offset };
        let mut found = Self { seen: prefixes.map(|prefix| (prefix.to_vec(), None)).collect(), start };
        let only_root = found.seen.len() <= 1;

        let (mut open, mut path) = (Vec::new(), Vec::new());
        for (event, span) in yaml::events(document.text).map_while(Result::ok) {
            let child = match event {
                Event::MappingStart { .. } => Some(Open::Map { key: None }),
                Event::SequenceStart { .. } => Some(Open::List { next: 0 }),
                Event::Scalar { .. } | Event::Alias { .. } => None,
                Event::MappingEnd { .. } | Event::SequenceEnd { .. } => {
                    open.pop();
                    path.pop();
                    continue;
                }
                Event::DocumentEnd { .. } => break,
                _ => continue,
            };
            let mut shown = span;
            match open.last_mut() {
                None => {}
                Some(Open::List { next }) => path.push(Segment::Index(std::mem::replace(next, *next + 1))),
                Some(Open::Map { key }) => match key.take() {
                    Some((name, key_span)) => {
                        path.push(Segment::Field(name));
                        if child.is_some() || span.is_empty() || span.start.line() != span.end.line() {
                            shown = key_span;
                        }
                    }
                    None if child.is_none() => {
                        *key = Some((event.scalar().map_or("", |(text, _)| text).to_owned(), span));
                        continue;
                    }
                    None => break,
                },
            }
            if let Some(slot) = found.seen.get_mut(&path) {
                let bytes = shown.byte_range().unwrap_or_default();
                let position = document.in_file(Position::of(&shown.start));
                *slot =
                    Some(Location { position, start: document.offset + bytes.start, end: document.offset + bytes.end });
            }
            if only_root {
                break;
            }
            match child {
                Some(child) => open.push(child),
                None => _ = path.pop(),
            }
        }
        found
    }

    /// A path that is not written out, such as a missing field, is shown at its nearest parent.
    pub fn of(&self, path: &FieldPath) -> Location {
        let mut prefixes = (0..=path.0.len()).rev().filter_map(|length| path.0.get(..length));
        prefixes.find_map(|prefix| *self.seen.get(prefix)?).unwrap_or(self.start)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scalars_are_shown_at_their_value_and_the_rest_at_their_key() {
        let text = "a: 1\n---\n# é\nspec:\n  blocks:\n    - {stop: é}\n    - start: x\n      stop: banana\n";
        let block = |index| FieldPath::of(&["spec", "blocks"]).index(index);
        let paths = [
            block(1).field("stop"),
            block(0).field("stop"),
            FieldPath::of(&["spec", "blocks"]),
            block(1).field("cidr"),
        ];
        let found = Locations::find(&super::super::documents(text)[1], paths.iter());
        let shown =
            paths.map(|path| found.of(&path)).map(|at| (at.position.line, at.position.column, &text[at.start..at.end]));
        assert_eq!(shown, [(8, 13, "banana"), (6, 14, "é"), (5, 3, "blocks"), (7, 7, "")]);
    }
}
