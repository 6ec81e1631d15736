//! What YAML 1.2 takes and kubectl's parser refuses.

use granit_parser::{Event, Marker, ScalarStyle, ScanError, Span, StructureStyle};

use super::spelling::escapes;

const TAB: &str = "kubectl takes no tab before a line's content, even on an empty line";

/// Follows the events of one document.
pub struct Refusals<'a> {
    text: &'a str,
    /// The columns of the open block maps and lists, and `None` for each open bracket.
    open: Vec<Option<usize>>,
    /// Where the last scalar or bracket ended.
    done: usize,
    /// Set while the last thing read is a plain scalar.
    after_plain: Option<PlainScalar>,
    has_tabs: bool,
}

#[derive(Clone, Copy)]
struct PlainScalar {
    /// The column of the block map or list around it, if there is one.
    indent: Option<usize>,
}

struct Refusal {
    at: usize,
    cause: &'static str,
}

type Checked = Result<(), Refusal>;

fn refuse(at: Option<usize>, cause: &'static str) -> Checked {
    at.map_or(Ok(()), |at| Err(Refusal { at, cause }))
}

impl<'a> Refusals<'a> {
    pub fn new(text: &'a str) -> Self {
        Self {
            text,
            open: Vec::new(),
            done: 0,
            after_plain: None,
            has_tabs: text.contains('\t'),
        }
    }

    pub fn check(&mut self, event: &Event<'_>, span: Span) -> Result<(), ScanError> {
        self.follow(event, span)
            .map_err(|refusal| ScanError::new(self.marker(refusal.at), refusal.cause))
    }

    fn follow(&mut self, event: &Event<'_>, span: Span) -> Checked {
        let bytes = span.byte_range().unwrap_or_default();
        match event {
            Event::StreamStart { .. } => {
                let cause = "kubectl takes no control character; write it as an escape in \
                             double quotes";
                return refuse(self.text.find(is_control), cause);
            }
            Event::MappingStart { style, .. } | Event::SequenceStart { style, .. } => {
                if *style == StructureStyle::Block {
                    self.open.push(Some(span.start.col()));
                    return Ok(());
                }
                self.gap_before(bytes.start)?;
                self.open.push(None);
            }
            Event::MappingEnd { .. } | Event::SequenceEnd { .. } => {
                if self.is_in_brackets() {
                    self.gap_before(bytes.start)?;
                }
                if self.open.pop().flatten().is_some() {
                    return Ok(());
                }
            }
            Event::Scalar { .. } if bytes.is_empty() => return Ok(()),
            Event::Scalar { value, style, .. } => {
                self.scalar(value, style, bytes.start, bytes.end)?;
                self.done = bytes.end;
                let indent = self.open.iter().rev().find_map(|column| *column);
                self.after_plain =
                    matches!(style, ScalarStyle::Plain { .. }).then_some(PlainScalar { indent });
                return Ok(());
            }
            Event::Alias { .. } => {
                self.gap_before(bytes.start)?;
                let name = self
                    .text
                    .get(bytes.start + 1..bytes.end)
                    .unwrap_or_default();
                let odd = name.find(|c: char| !c.is_ascii_alphanumeric() && c != '-' && c != '_');
                let cause = "kubectl takes only letters, digits, - and _ in the name of an anchor";
                refuse(odd.map(|at| bytes.start + 1 + at), cause)?;
            }
            Event::DocumentEnd { .. } => return self.gap_before(bytes.start),
            _ => return Ok(()),
        }
        self.done = bytes.end;
        self.after_plain = None;
        Ok(())
    }

    fn scalar(&self, value: &str, style: &ScalarStyle, start: usize, end: usize) -> Checked {
        let written = self.text.get(start..end).unwrap_or_default();
        let in_text = |at: usize| start + at;
        match style {
            ScalarStyle::Literal { .. } | ScalarStyle::Folded { .. } => {
                let starts_with_tab = value.trim_start_matches('\n').starts_with('\t');
                let header = self.text.get(self.done..start).unwrap_or_default();
                let is_refused = starts_with_tab && !states_indentation(header);
                return refuse(is_refused.then_some(start), TAB);
            }
            ScalarStyle::DoubleQuoted { .. } => {
                let slash = escapes(written).find(|(_, escaped)| *escaped == '/');
                let cause =
                    r"kubectl does not know the escape \/; write / alone, or use single quotes";
                refuse(slash.map(|(at, _)| in_text(at)), cause)?;
                let half = escapes(written).find(|(at, _)| is_surrogate(written, *at));
                let cause =
                    r"kubectl takes no surrogate pair; write the character, or \U and 8 digits";
                refuse(half.map(|(at, _)| in_text(at)), cause)?;
            }
            ScalarStyle::Plain { .. } if self.is_in_brackets() => {
                let cause = "between brackets, kubectl takes no value that starts with a colon; \
                             quote it";
                refuse(written.starts_with(':').then_some(start), cause)?;
                // At the very start it marks a key, which kubectl takes.
                let question_mark = written.rfind('?').filter(|at| *at > 0);
                let cause =
                    "between brackets, kubectl takes no value with a question mark; quote it";
                refuse(question_mark.map(in_text), cause)?;
            }
            _ => {}
        }
        self.gap_before(start)
    }

    /// kubectl skips a tab only where no key could start, and among the blanks that could still
    /// continue a plain scalar.
    fn gap_before(&self, end: usize) -> Checked {
        let Some(gap) = self.text.get(self.done..end).filter(|_| self.has_tabs) else {
            return Ok(());
        };
        let mut after_plain = self.after_plain;
        let mut start = self.done;
        for line in gap.split_inclusive(['\n', '\r']) {
            let before = self.text.get(..start).unwrap_or_default();
            let starts_line = before.is_empty() || before.ends_with(['\n', '\r']);
            if starts_line && !line.starts_with("---") {
                let tab = self.refused_tab(line, after_plain);
                refuse(tab.map(|column| start + column), TAB)?;
            }
            after_plain = after_plain.filter(|_| line.trim().is_empty());
            start += line.len();
        }
        Ok(())
    }

    fn refused_tab(&self, line: &str, after_plain: Option<PlainScalar>) -> Option<usize> {
        let column = line.find(|c| c != ' ' && c != '-')?;
        let (lead, rest) = line.split_at_checked(column)?;
        let is_refused = match after_plain.filter(|_| !lead.contains('-')) {
            Some(PlainScalar { indent }) => indent.is_some_and(|indent| column <= indent),
            None => !self.is_in_brackets(),
        };
        (rest.starts_with('\t') && is_refused).then_some(column)
    }

    fn is_in_brackets(&self) -> bool {
        self.open.last() == Some(&None)
    }

    fn marker(&self, at: usize) -> Marker {
        let before = self.text.get(..at).unwrap_or_default();
        let line = before.rsplit(['\n', '\r']).next().unwrap_or_default();
        let breaks = before.matches(['\n', '\r']).count() - before.matches("\r\n").count();
        Marker::new(before.chars().count(), breaks + 1, line.chars().count())
    }
}

fn is_control(c: char) -> bool {
    c.is_control() && !matches!(c, '\t' | '\n' | '\r' | '\u{85}')
}

/// Whether the escape at `at` is from `\ud800` to `\udfff`.
fn is_surrogate(written: &str, at: usize) -> bool {
    let digits = written
        .get(at..at + 6)
        .and_then(|escape| escape.strip_prefix(r"\u"));
    let code = digits.and_then(|digits| u32::from_str_radix(digits, 16).ok());
    code.is_some_and(|code| char::from_u32(code).is_none())
}

/// Whether a block scalar's header is as in `|2` or `>-4`.
fn states_indentation(header: &str) -> bool {
    let mut indicators = header.split(['|', '>']).skip(1);
    indicators.any(|rest| {
        rest.trim_start_matches(['+', '-'])
            .starts_with(|c: char| c.is_ascii_digit())
    })
}
