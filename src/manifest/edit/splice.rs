//! From one edit to the bytes that it replaces. A comment inside them is written again.

use std::ops::Range;

use serde_json::{Value, json};

use super::tree::{MapEntry, NodeForm, TextNode, Tree};
use crate::engine::alias::edit::{Edit, FieldChange};
use crate::engine::languages::yaml::write::{self, Quotes};
use crate::engine::model::path::Segment;
use crate::manifest::Syntax;

const BREAKS: [char; 2] = ['\r', '\n'];

pub struct Splice {
    pub bytes: Range<usize>,
    pub text: String,
}

pub struct Splicer<'a> {
    pub text: &'a str,
    pub tree: &'a Tree,
    pub syntax: Syntax,
    pub line_end: &'a str,
}

fn splice(bytes: Range<usize>, text: impl Into<String>) -> Option<Splice> {
    Some(Splice {
        bytes,
        text: text.into(),
    })
}

impl Splicer<'_> {
    /// `None` where the field is not written out in its map.
    pub fn splice(&self, edit: &Edit) -> Option<Splice> {
        let map = self.tree.find(&edit.parent.0)?;
        match (&edit.change, map.pair(&edit.field)) {
            (FieldChange::Set(value), Some(pair)) => self.replace(pair, value),
            (FieldChange::Set(value), None) if map.is_block_map() => {
                self.add_to_block(map, &edit.field, value)
            }
            (FieldChange::Set(value), None) => self.add_to_flow(map, &edit.field, value),
            (FieldChange::Rename(name), Some([key, _])) => {
                splice(key.bytes.clone(), write::string(name, self.quotes(key)))
            }
            (FieldChange::Wrap, Some(pair)) => self.wrap(pair),
            (FieldChange::Remove, Some([key, value])) if map.pairs().len() == 1 => {
                match edit.parent.0.split_last()? {
                    (Segment::Field(name), above) => {
                        self.replace(self.tree.find(above)?.pair(name)?, &json!({}))
                    }
                    _ => self.keeping_comments(
                        key.bytes.start..value.bytes.end,
                        if map.is_block_map() { "{}" } else { "" },
                    ),
                }
            }
            (FieldChange::Remove, Some(pair)) if map.is_block_map() => self.remove_from_block(pair),
            (FieldChange::Remove, Some(_)) => {
                self.remove_from_flow(map, map.position(&edit.field)?)
            }
            (_, None) => None,
        }
    }

    fn replace(&self, [key, old]: &MapEntry, value: &Value) -> Option<Splice> {
        let written = self.text.get(old.bytes.clone())?;
        let is_beside_key = !self
            .text
            .get(key.bytes.end..old.bytes.end)?
            .contains(BREAKS);
        if is_beside_key
            && !written.is_empty()
            && !matches!(&old.form, NodeForm::Scalar(text) if text.is_empty())
        {
            return splice(old.bytes.clone(), write::flow(value, self.quotes(old)));
        }
        let colon = self.after_colon(key)?;
        let pair = format!(
            "{} {}",
            self.text.get(key.bytes.start..colon)?,
            write::flow(value, self.default_quotes())
        );
        self.keeping_comments(key.bytes.start..old.bytes.end.max(colon), &pair)
    }

    fn add_to_block(&self, map: &TextNode, name: &str, value: &Value) -> Option<Splice> {
        let [key, last] = map.pairs().last()?;
        let next_line = self.next_line(key.bytes.start);
        let lines = write::block_pair(name, value).join(&next_line);
        let end = self.end_of_line(last.bytes.end);
        let indent = self.before(key.bytes.start);
        if end == self.end_of_line(key.bytes.start) || !indent.trim().is_empty() {
            return splice(end..end, next_line + &lines);
        }
        // Going above a long field keeps clear of a block scalar at its end. Its comments stay with
        // it.
        let mut start = key.bytes.start;
        for comment in self
            .tree
            .comments_in(map.bytes.start..start)
            .collect::<Vec<_>>()
            .into_iter()
            .rev()
        {
            if self.before(comment.start) != indent
                || !self.text.get(comment.end..start)?.trim().is_empty()
            {
                break;
            }
            start = comment.start;
        }
        splice(start..start, lines + &next_line)
    }

    fn add_to_flow(&self, map: &TextNode, name: &str, value: &Value) -> Option<Splice> {
        let Some([key, last]) = map.pairs().last() else {
            let inside = map.bytes.start + 1;
            let pair = write::flow_pair(name, value, self.default_quotes());
            return matches!(map.form, NodeForm::Map(..)).then(|| splice(inside..inside, pair))?;
        };
        let starts_line = self.before(key.bytes.start).trim().is_empty();
        let gap = if starts_line {
            self.next_line(key.bytes.start)
        } else {
            " ".to_owned()
        };
        splice(
            last.bytes.end..last.bytes.end,
            format!(",{gap}{}", write::flow_pair(name, value, self.quotes(key))),
        )
    }

    fn wrap(&self, [key, value]: &MapEntry) -> Option<Splice> {
        let colon = self.after_colon(key)?;
        let mut start = self.after_space(colon);
        while let Some(comment) = self.tree.comments_in(start..start + 1).next() {
            start = self.after_space(comment.end.max(start + 1));
        }
        if !value.is_block_map() {
            return splice(
                start..value.bytes.end,
                format!("[{}]", self.text.get(start..value.bytes.end)?),
            );
        }
        let first = value.pairs().first().map(|[first, _]| first.bytes.start)?;
        if start < first {
            // An anchor or a tag belongs to the map, so it goes after the dash.
            let beside_key = self.text.get(colon..start)?.trim().is_empty();
            return beside_key
                .then(|| splice(colon..start, self.next_line(key.bytes.start) + "- "))?;
        }
        if self.column(first) >= self.column(key.bytes.start) + 2 {
            return splice(first.checked_sub(2)?..first, "- ");
        }
        splice(
            first..value.bytes.end,
            format!(
                "- {}",
                self.text
                    .get(first..value.bytes.end)?
                    .replace("\n ", "\n   ")
            ),
        )
    }

    fn remove_from_block(&self, [key, value]: &MapEntry) -> Option<Splice> {
        let start = key.bytes.start;
        let end = self.end_of_line(value.bytes.end.max(key.bytes.end));
        let comments = self.comments(start..end);
        if !comments.is_empty() {
            return splice(start..end, comments.join(&self.next_line(start)));
        }
        let above = self.text.get(..start)?.trim_end_matches(' ');
        let rest = self.text.get(end..)?;
        match rest
            .strip_prefix("\r\n")
            .or_else(|| rest.strip_prefix(BREAKS))
        {
            _ if !above.is_empty() && !above.ends_with(BREAKS) => {
                splice(start..self.after_space(end), "")
            }
            Some(below) => splice(above.len()..self.text.len() - below.len(), ""),
            None => splice(
                above.strip_suffix(self.line_end).unwrap_or(above).len()..end,
                "",
            ),
        }
    }

    fn remove_from_flow(&self, map: &TextNode, position: usize) -> Option<Splice> {
        let [key, value] = map.pairs().get(position)?;
        match map.pairs().get(position + 1) {
            Some([next, _]) => self.keeping_comments(key.bytes.start..next.bytes.start, ""),
            None => {
                let [_, previous] = map.pairs().get(position.checked_sub(1)?)?;
                self.keeping_comments(previous.bytes.end..value.bytes.end, "")
            }
        }
    }

    /// Puts `text` in place of `bytes`, below the comments that they held.
    fn keeping_comments(&self, bytes: Range<usize>, text: &str) -> Option<Splice> {
        let mut lines = self.comments(bytes.clone());
        if lines.is_empty() {
            return splice(bytes, text);
        }
        let gap = if self.text.get(..bytes.start)?.ends_with(char::is_whitespace) {
            ""
        } else {
            " "
        };
        lines.push(text);
        splice(
            bytes.clone(),
            format!("{gap}{}", lines.join(&self.next_line(bytes.start))),
        )
    }

    fn comments(&self, bytes: Range<usize>) -> Vec<&str> {
        self.tree
            .comments_in(bytes)
            .filter_map(|comment| self.text.get(comment))
            .collect()
    }

    fn default_quotes(&self) -> Quotes {
        if self.syntax == Syntax::Json {
            Quotes::Double
        } else {
            Quotes::None
        }
    }

    fn quotes(&self, node: &TextNode) -> Quotes {
        match self.text.get(node.bytes.clone()).map(Quotes::of) {
            None | Some(Quotes::None) => self.default_quotes(),
            Some(quotes) => quotes,
        }
    }

    fn after_colon(&self, key: &TextNode) -> Option<usize> {
        let colon = self.after_space(key.bytes.end);
        self.text
            .get(colon..)?
            .starts_with(':')
            .then_some(colon + 1)
    }

    fn after_space(&self, at: usize) -> usize {
        self.text.len() - self.text.get(at..).unwrap_or_default().trim_start().len()
    }

    /// The part of its line that comes before `at`.
    fn before(&self, at: usize) -> &str {
        self.text
            .get(..at)
            .and_then(|text| text.rsplit(BREAKS).next())
            .unwrap_or_default()
    }

    fn column(&self, at: usize) -> usize {
        self.before(at).chars().count()
    }

    fn end_of_line(&self, at: usize) -> usize {
        self.text
            .get(at..)
            .and_then(|rest| rest.find(BREAKS))
            .map_or(self.text.len(), |length| at + length)
    }

    /// A line end, and the indentation that leads to the column of `at`.
    fn next_line(&self, at: usize) -> String {
        let indent = self
            .before(at)
            .chars()
            .map(|c| if c == '\t' { c } else { ' ' });
        self.line_end.chars().chain(indent).collect()
    }
}
