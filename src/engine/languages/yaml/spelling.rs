//! Respells what kubectl's parser takes and YAML 1.2 does not.
//!
//! A respelling swaps bytes one for one, so every position in it is a position in the file.

use std::borrow::Cow;
use std::collections::HashSet;
use std::ops::Range;

use granit_parser::{ErrorKind, Event, Parser, ScalarStyle, ScanError, StrInput, StructureStyle};

use crate::engine::model::limits::NESTING;

/// Each repair parses the document again, so a long one gets fewer.
const REPAIRS: usize = 200;
const REPARSED_BYTES: usize = 2 << 20;

/// Takes the place of the last character of a plain scalar, where that would read as syntax.
const STAND_IN: &str = "_";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum YamlDialect {
    /// Takes and refuses what kubectl does.
    Kubectl,
    /// Also takes what only YAML 1.2 does. For JSON, and for text that kubectl never sees.
    Lenient,
}

pub struct Spelling<'a> {
    pub written: &'a str,
    pub dialect: YamlDialect,
    respelled: Cow<'a, str>,
}

impl<'a> Spelling<'a> {
    pub fn as_written(written: &'a str, dialect: YamlDialect) -> Self {
        Self {
            written,
            dialect,
            respelled: written.into(),
        }
    }

    /// Calls `read` until it succeeds, repairing the cause of each error that kubectl would not
    /// give.
    pub fn read<T>(
        written: &'a str,
        dialect: YamlDialect,
        read: impl FnMut(&Self) -> Result<T, ScanError>,
    ) -> Result<T, ScanError> {
        let mut spelling = Self::as_written(written, dialect);
        spelling.blank_after_separator();
        if dialect == YamlDialect::Kubectl {
            spelling.hide_glued_colons()?;
        }
        spelling.repair_until(read)
    }

    pub fn events(&self, emit_comments: bool) -> Parser<'_, StrInput<'_>> {
        events(&self.respelled, emit_comments)
    }

    /// The value of the scalar at `bytes` as it was written, given its value as respelled.
    pub fn restore<'v>(&self, value: Cow<'v, str>, bytes: Range<usize>) -> Cow<'v, str> {
        let Cow::Owned(respelled) = &self.respelled else {
            return value;
        };
        let written = self.written.get(bytes.clone()).unwrap_or_default();
        let respelled = respelled.get(bytes).unwrap_or_default();
        let restored = if written == respelled {
            None
        } else if written.starts_with('"') {
            unquoted(written)
        } else {
            let start = value.strip_suffix(STAND_IN);
            start
                .zip(written.chars().last())
                .map(|(start, last)| format!("{start}{last}"))
        };
        restored.map_or(value, Cow::Owned)
    }

    fn repair_until<T>(
        &mut self,
        mut read: impl FnMut(&Self) -> Result<T, ScanError>,
    ) -> Result<T, ScanError> {
        let repairs = (REPARSED_BYTES / self.written.len().max(1)).clamp(2, REPAIRS);
        for _ in 0..repairs {
            match read(self) {
                Err(error) => self.repair(&error).ok_or(error)?,
                done => return done,
            }
        }
        read(self)
    }

    /// `None` if kubectl would refuse this too.
    fn repair(&mut self, error: &ScanError) -> Option<()> {
        let at = error.marker().byte_offset()?;
        let (before, after) = self.respelled.split_at_checked(at)?;
        match error.kind() {
            ErrorKind::CommentNotSeparated if after.starts_with('#') => {
                let length = first_line(after).len();
                let comment = if length > 1 { " #" } else { " " };
                self.overwrite(
                    at,
                    &(comment.to_owned() + &" ".repeat(length - comment.len())),
                )
            }
            ErrorKind::PlainScalarStartsWithDashFlowIndicator if after.starts_with('-') => {
                self.overwrite(at, STAND_IN)
            }
            ErrorKind::UnknownQuotedScalarEscape if after.starts_with('"') => {
                let apostrophes: Vec<_> = escapes(after).filter(|(_, c)| *c == '\'').collect();
                apostrophes.first()?;
                apostrophes
                    .into_iter()
                    .try_for_each(|(offset, _)| self.overwrite(at + offset, r"\\"))
            }
            ErrorKind::TabInBlockIndentation => {
                let lines = before.trim_end_matches([' ', '\t']);
                let indent = lines.len()..before.len();
                ends_inside_brackets(lines).then_some(())?;
                self.overwrite(indent.start, &" ".repeat(indent.len()))
            }
            _ => None,
        }
    }

    fn overwrite(&mut self, at: usize, text: &str) -> Option<()> {
        let bytes = at..at + text.len();
        self.respelled.get(bytes.clone())?;
        self.respelled.to_mut().replace_range(bytes, text);
        Some(())
    }

    /// kubectl drops a separator's line before parsing, so `---#note` needs no space.
    fn blank_after_separator(&mut self) {
        let Some(rest) = self.written.strip_prefix("---").map(first_line) else {
            return;
        };
        let is_set_apart = rest.is_empty() || rest.starts_with([' ', '\t']);
        if !is_set_apart && is_blank_or_comment(rest) {
            self.overwrite("---".len(), &" ".repeat(rest.len()));
        }
    }

    /// To kubectl, the colons of `[fd00::, fd01::]` are all text. Only a parse tells which colons
    /// end a plain scalar between brackets, so all are hidden first and the others put back.
    fn hide_glued_colons(&mut self) -> Result<(), ScanError> {
        let colons: Vec<_> = glued_colons(self.written).collect();
        if colons.is_empty() {
            return Ok(());
        }
        for &at in &colons {
            self.overwrite(at, STAND_IN);
        }
        let ends = self.repair_until(Self::ends_of_plain_scalars_in_brackets)?;
        for at in colons.into_iter().filter(|at| !ends.contains(&(at + 1))) {
            self.overwrite(at, ":");
        }
        Ok(())
    }

    fn ends_of_plain_scalars_in_brackets(&self) -> Result<HashSet<usize>, ScanError> {
        let mut ends = HashSet::new();
        let mut open = Vec::new();
        for event in self.events(false) {
            let (event, span) = event?;
            match event {
                Event::MappingStart { style, .. } | Event::SequenceStart { style, .. } => {
                    open.push(style);
                }
                Event::MappingEnd { .. } | Event::SequenceEnd { .. } => _ = open.pop(),
                Event::Scalar {
                    style: ScalarStyle::Plain { .. },
                    ..
                } if open.last() == Some(&StructureStyle::Flow) => {
                    ends.extend(span.end.byte_offset());
                }
                Event::DocumentEnd { .. } => break,
                _ => {}
            }
        }
        Ok(ends)
    }
}

fn events(text: &str, emit_comments: bool) -> Parser<'_, StrInput<'_>> {
    let options = granit_parser::options! {
        emit_comments: emit_comments,
        block_scalar_eof_without_line_feed: true,
        bom_inside_document_as_content: true,
        flow_nesting_limit: NESTING + 1,
        block_nesting_limit: NESTING + 1,
    };
    Parser::new_from_str_with_options(text, options)
}

pub fn first_line(text: &str) -> &str {
    text.split(['\r', '\n']).next().unwrap_or_default()
}

pub fn is_blank_or_comment(line: &str) -> bool {
    line.trim_start()
        .chars()
        .next()
        .is_none_or(|first| first == '#')
}

/// The colons directly before a bracket or comma, but for those after a JSON key, as in `"a":[`.
pub(super) fn glued_colons(text: &str) -> impl Iterator<Item = usize> {
    memchr::memchr_iter(b':', text.as_bytes()).filter(|&at| {
        let (before, after) = text.split_at_checked(at + 1).unwrap_or_default();
        let before = before.strip_suffix(':').unwrap_or_default();
        after.starts_with([',', '[', ']', '{', '}'])
            && !before.trim_ascii_end().ends_with(['"', '\'', ']', '}'])
    })
}

/// The place of each backslash in the double-quoted scalar that `text` starts with, and the
/// character that it escapes.
pub(super) fn escapes(text: &str) -> impl Iterator<Item = (usize, char)> {
    let mut chars = text.char_indices().skip(1);
    std::iter::from_fn(move || {
        let (at, found) = chars.find(|(_, c)| matches!(c, '"' | '\\'))?;
        let (_, escaped) = chars.next().filter(|_| found == '\\')?;
        Some((at, escaped))
    })
}

/// The value of a double-quoted scalar that holds `\'`.
fn unquoted(written: &str) -> Option<String> {
    let mut standard = String::new();
    let mut done = 0;
    for (at, _) in escapes(written).filter(|(_, c)| *c == '\'') {
        standard.push_str(written.get(done..at)?);
        done = at + 1;
    }
    standard.push_str(written.get(done..)?);
    events(&standard, false)
        .map_while(Result::ok)
        .find_map(|(event, _)| match event {
            Event::Scalar { value, .. } => Some(value.into_owned()),
            _ => None,
        })
}

fn ends_inside_brackets(text: &str) -> bool {
    let error = events(text, false).find_map(Result::err);
    error.is_some_and(|error| matches!(error.kind(), ErrorKind::UnclosedFlowCollection { .. }))
}

#[cfg(test)]
mod tests {
    use crate::engine::languages::yaml::parse;

    #[test]
    fn an_error_after_a_respelling_keeps_its_place() {
        for (text, line, column) in [
            ("a: [-]\nb: \"\\d\"\nc: \"\\'\"", 2, 4),
            ("a: [-, \"\\'\", b:, c?]", 1, 19),
        ] {
            let position = parse(text).unwrap_err().position;
            assert_eq!((position.line, position.column), (line, column), "{text}");
        }
    }
}
