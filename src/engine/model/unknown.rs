//! Values that something fills in later, such as `*.${DOMAIN}`.
//!
//! An object keeps such a value as it is written. A table beside the object says which of its texts
//! are unknown, and a [cursor](super::cursor::Cursor) carries that table. The webhook has none, so
//! nothing that a client sends can pass for unknown.

use std::collections::BTreeMap;
use std::ops::Range;

use serde_json::Value;

use super::key::Name;
use super::truth::Truth;

/// A text of which only some parts are known.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Unknown {
    spelling: Name,
    /// Bytes of `spelling`, in order. Each stands for any text.
    gaps: Box<[Range<usize>]>,
    /// It may also stand for a list or a map.
    has_any_shape: bool,
}

impl Unknown {
    /// `gaps` are the bytes of `spelling` that are filled in, in order.
    pub fn with_gaps(spelling: &str, gaps: Vec<Range<usize>>) -> Self {
        Self {
            spelling: spelling.into(),
            gaps: gaps.into(),
            has_any_shape: false,
        }
    }

    /// Stands for a value of any shape.
    pub fn anything(spelling: &str) -> Self {
        let whole = 0..spelling.len();
        Self {
            has_any_shape: true,
            ..Self::with_gaps(spelling, vec![whole])
        }
    }

    /// The text as it is written, variables included.
    pub fn spelling(&self) -> &str {
        &self.spelling
    }

    /// The text with this in place of each gap.
    pub fn filled_with(&self, filling: &str) -> String {
        let mut text = self.spelling.to_string();
        for gap in self.gaps.iter().rev() {
            text.replace_range(gap.clone(), filling);
        }
        text
    }

    /// The known text before the first gap.
    pub fn known_start(&self) -> &str {
        let end = self.gaps.first().map_or(0, |gap| gap.start);
        self.spelling.get(..end).unwrap_or_default()
    }

    /// The known text after the last gap.
    pub fn known_end(&self) -> &str {
        let start = self.gaps.last().map_or(usize::MAX, |gap| gap.end);
        self.spelling.get(start..).unwrap_or_default()
    }

    /// Whether some filling of the gaps gives `text`.
    pub fn may_be(&self, text: &str) -> bool {
        let middle = text
            .strip_prefix(self.known_start())
            .and_then(|rest| rest.strip_suffix(self.known_end()));
        let Some(mut rest) = middle else {
            return false;
        };
        for (gap, next) in self.gaps.iter().zip(self.gaps.iter().skip(1)) {
            let known = self.spelling.get(gap.end..next.start).unwrap_or_default();
            match rest.split_once(known) {
                Some((_, after)) => rest = after,
                None => return false,
            }
        }
        true
    }

    /// Within one cluster a variable has one value, so equal spellings are equal.
    pub fn equals(&self, other: &Self) -> Truth {
        if self == other && !self.has_any_shape {
            return Truth::Yes;
        }
        let (start, other_start) = (self.known_start(), other.known_start());
        let (end, other_end) = (self.known_end(), other.known_end());
        let starts_agree = start.starts_with(other_start) || other_start.starts_with(start);
        let ends_agree = end.ends_with(other_end) || other_end.ends_with(end);
        if starts_agree && ends_agree {
            Truth::Unknown
        } else {
            Truth::No
        }
    }
}

/// The texts of an object that are unknown, wherever in it they stand.
#[derive(Clone, Debug, Default)]
pub struct Unknowns {
    values: BTreeMap<Name, Unknown>,
    /// A map with such a key is unknown as a whole, since any of its fields may be meant.
    keys: Vec<Name>,
}

impl Unknowns {
    pub fn add(&mut self, unknown: Unknown) {
        self.values.insert(unknown.spelling.clone(), unknown);
    }

    pub fn add_key(&mut self, key: &str) {
        if let Err(position) = self.keys.binary_search(&Name::from(key)) {
            self.keys.insert(position, key.into());
        }
    }

    pub fn add_all(&mut self, other: &Self) {
        self.values.extend(other.values.clone());
        other.keys.iter().for_each(|key| self.add_key(key));
    }

    pub fn is_empty(&self) -> bool {
        self.values.is_empty() && self.keys.is_empty()
    }

    pub fn of_text(&self, text: &str) -> Option<&Unknown> {
        self.values.get(text)
    }

    /// Puts this in place of each gap in the texts of a value.
    pub fn fill(&self, value: &mut Value, filling: &str) {
        match value {
            Value::String(text) => {
                if let Some(unknown) = self.of_text(text) {
                    *text = unknown.filled_with(filling);
                }
            }
            Value::Array(items) => items.iter_mut().for_each(|it| self.fill(it, filling)),
            Value::Object(fields) => fields.values_mut().for_each(|it| self.fill(it, filling)),
            _ => {}
        }
    }

    /// Whether this value is unknown, in its content or in its shape.
    pub fn hides(&self, value: &Value) -> bool {
        match value {
            Value::String(text) => self.of_text(text).is_some(),
            _ => self.hides_shape_of(value),
        }
    }

    /// Whether it is not even known which fields or items it has.
    pub fn hides_shape_of(&self, value: &Value) -> bool {
        let is_unknown_key = |key: &String| {
            let found = self.keys.binary_search_by(|known| known.as_str().cmp(key));
            found.is_ok()
        };
        match value {
            Value::String(text) => self.of_text(text).is_some_and(|one| one.has_any_shape),
            Value::Object(fields) => !self.keys.is_empty() && fields.keys().any(is_unknown_key),
            _ => false,
        }
    }

    pub fn hides_part_of(&self, value: &Value) -> bool {
        any_part(value, &|part| self.hides(part))
    }

    pub fn hides_shape_within(&self, value: &Value) -> bool {
        any_part(value, &|part| self.hides_shape_of(part))
    }
}

/// Whether the value, or anything inside it, passes the test.
pub fn any_part(value: &Value, test: &dyn Fn(&Value) -> bool) -> bool {
    if test(value) {
        return true;
    }
    match value {
        Value::Array(items) => items.iter().any(|item| any_part(item, test)),
        Value::Object(fields) => fields.values().any(|field| any_part(field, test)),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::engine::model::cursor::Cursor;

    /// Each `?` is a gap.
    fn unknown(spelling: &str) -> Unknown {
        let gaps = spelling.match_indices('?').map(|(at, _)| at..at + 1);
        Unknown::with_gaps(spelling, gaps.collect())
    }

    #[test]
    fn only_what_the_table_lists_is_unknown() {
        let object = json!({"a": "x?", "b": "any", "c": "y?", "d": {"?": 1, "e": 2}});
        let mut unknowns = Unknowns::default();
        unknowns.add(unknown("x?"));
        unknowns.add(Unknown::anything("any"));
        unknowns.add_key("?");
        let root = Cursor::new(&object).with(Some(&unknowns));
        for path in [&["a"][..], &["b"], &["b", "below"], &["d"], &["d", "e"]] {
            let cursor = root.at(path);
            assert!(cursor.is_unknown() && !cursor.is_absent(), "{path:?}");
            assert_eq!(cursor.str_or("default"), None);
        }
        assert!(root.get("a").exists() && !root.at(&["b", "below"]).exists());
        assert_eq!(root.get("a").spelling(), Some("x?"));
        assert_eq!(root.get("c").str(), Some("y?"));
        assert_eq!(Cursor::new(&object).get("a").str(), Some("x?"));
    }

    #[test]
    fn the_known_text_rules_values_out() {
        assert!(!unknown("wildcard-?-https").may_be("http"));
        assert!(!unknown("a?a").may_be("a"));
        assert!(!unknown("?-x-?").may_be("a-y-b"));
        assert_eq!(unknown("a.?").equals(&unknown("b.?")), Truth::No);
        assert_eq!(unknown("a.?").equals(&unknown("?.b")), Truth::Unknown);
        assert_eq!(unknown("a.?").equals(&unknown("a.?")), Truth::Yes);
    }

    #[test]
    fn no_filling_is_ruled_out() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let mut spell = || -> (Unknown, String) {
                let mut spelling = String::from_iter(
                    (0..3)
                        .filter_map(|_| random.choice("ab?".as_bytes()))
                        .map(|byte| char::from(*byte)),
                );
                spelling.insert(random.usize(..=3), '?');
                let filling = random.choice(["", "a", "ba"]).unwrap();
                (unknown(&spelling), spelling.replace('?', filling))
            };
            let ((one, filled), (other, other_filled)) = (spell(), spell());
            assert!(one.may_be(&filled), "{one:?} {filled}");
            assert!(filled != other_filled || !one.equals(&other).is_no());
        }
    }
}
