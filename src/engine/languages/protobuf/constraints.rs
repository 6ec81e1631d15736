//! The validation rules on Envoy's fields, as protoc-gen-validate defines them.

use std::collections::HashSet;
use std::sync::OnceLock;

use regex::Regex;
use serde::Deserialize;
use serde_json::Value;

use super::scalars::{Scalar, seconds};
use crate::engine::model::cursor::Cursor;

/// Unknown kinds are refused, so that newer descriptors cannot bring one in unnoticed.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Constraints {
    pub required: bool,
    /// The rules inside this message do not apply.
    pub skip: bool,
    pub defined_only: bool,
    #[serde(alias = "values")]
    pub items: Option<Box<Constraints>>,
    pub keys: Option<Box<Constraints>>,
    ignore_empty: bool,
    gt: Option<Bound>,
    gte: Option<Bound>,
    lt: Option<Bound>,
    lte: Option<Bound>,
    not_in: Box<[f64]>,
    r#const: Option<bool>,
    r#in: Box<[String]>,
    min_len: usize,
    max_len: Option<usize>,
    max_bytes: Option<usize>,
    prefix: String,
    suffix: String,
    pattern: Option<String>,
    #[serde(skip)]
    compiled_pattern: OnceLock<Option<Regex>>,
    well_known_regex: Option<Header>,
    strict: Option<bool>,
    #[serde(alias = "min_pairs")]
    min_items: usize,
    max_items: Option<usize>,
    unique: bool,
}

/// A number, or seconds.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "Value")]
struct Bound(f64);

impl TryFrom<Value> for Bound {
    type Error = &'static str;

    fn try_from(value: Value) -> Result<Self, Self::Error> {
        let bound = value.as_f64().or_else(|| seconds(value.as_str()?));
        bound.map(Self).ok_or("neither a number nor a duration")
    }
}

#[derive(Clone, Copy, Deserialize)]
enum Header {
    #[serde(rename = "HTTP_HEADER_NAME")]
    Name,
    #[serde(rename = "HTTP_HEADER_VALUE")]
    Value,
}

impl Header {
    fn allows(self, text: &str, is_strict: bool) -> bool {
        let is_token = |c: char| c.is_ascii_alphanumeric() || "!#$%&'*+,-.^_|~`".contains(c);
        let name = text.strip_prefix(':').unwrap_or(text);
        match self {
            _ if !is_strict => !text.contains(['\0', '\r', '\n']),
            Self::Name => !name.is_empty() && name.chars().all(is_token),
            Self::Value => text.chars().all(|c| c == '\t' || !c.is_ascii_control()),
        }
    }
}

/// Each method gives what the value must be and is not, to follow the field's name.
impl Constraints {
    pub fn on_scalar(&self, value: Scalar<'_>) -> Option<String> {
        match value {
            _ if self.ignore_empty && value.is_zero() => None,
            Scalar::Number(number) if self.not_in.contains(&number) => {
                Some("may not have this value".to_owned())
            }
            Scalar::Number(number) => self.on_range(number, ""),
            Scalar::Seconds(length) => self.on_range(length, "s"),
            Scalar::Bool(given) => {
                let wanted = self.r#const.filter(|wanted| *wanted != given)?;
                Some(format!("can only be {wanted}"))
            }
            Scalar::Text(text) => self.on_text(text),
            Scalar::Bytes(length) => self.on_length(length, "bytes"),
        }
    }

    fn on_range(&self, number: f64, unit: &str) -> Option<String> {
        let broken = [
            (self.gt.filter(|bound| number <= bound.0), "above"),
            (self.gte.filter(|bound| number < bound.0), "at least"),
            (self.lt.filter(|bound| number >= bound.0), "below"),
            (self.lte.filter(|bound| number > bound.0), "at most"),
        ];
        let mut broken = broken.into_iter();
        broken.find_map(|(bound, words)| Some(format!("must be {words} {}{unit}", bound?.0)))
    }

    fn on_length(&self, length: usize, unit: &str) -> Option<String> {
        match self.max_len {
            _ if length == 0 && self.min_len > 0 => Some("may not be empty".to_owned()),
            _ if length < self.min_len => Some(format!("needs at least {} {unit}", self.min_len)),
            Some(most) if length > most => Some(format!("may have at most {most} {unit}")),
            _ => None,
        }
    }

    fn on_text(&self, text: &str) -> Option<String> {
        if let Some(most) = self.max_bytes.filter(|most| text.len() > *most) {
            return Some(format!("may have at most {most} bytes"));
        }
        if !self.r#in.is_empty() && !self.r#in.iter().any(|allowed| allowed == text) {
            return Some(format!("must be one of {:?}", self.r#in));
        }
        if !text.starts_with(&self.prefix) {
            return Some(format!("must start with {:?}", self.prefix));
        }
        if !text.ends_with(&self.suffix) {
            return Some(format!("must end with {:?}", self.suffix));
        }
        if let Some(pattern) = self.regex().filter(|pattern| !pattern.is_match(text)) {
            return Some(format!("must match {pattern}"));
        }
        self.on_length(text.chars().count(), "characters")
            .or_else(|| self.on_header(text))
    }

    fn on_header(&self, text: &str) -> Option<String> {
        let header = self.well_known_regex?;
        if header.allows(text, self.strict.unwrap_or(true)) {
            return None;
        }
        Some(match header {
            Header::Name => "must be a valid header name".to_owned(),
            Header::Value => "may not hold line breaks or other control characters".to_owned(),
        })
    }

    fn regex(&self) -> Option<&Regex> {
        let pattern = self.pattern.as_ref()?;
        let compiled = self
            .compiled_pattern
            .get_or_init(|| Regex::new(pattern).ok());
        compiled.as_ref()
    }

    /// For a list or a map.
    pub fn on_count(&self, count: usize) -> Option<String> {
        match self.max_items {
            _ if count == 0 && self.min_items == 1 => Some("may not be empty".to_owned()),
            _ if count < self.min_items => Some(format!("needs {} or more items", self.min_items)),
            Some(most) if count > most => Some(format!("may have no more items than {most}")),
            _ => None,
        }
    }

    pub fn on_list(&self, list: Cursor<'_>) -> Option<String> {
        let mut seen = HashSet::new();
        let mut items = list.items().filter_map(Cursor::value);
        if self.unique && items.any(|item| !seen.insert(item)) {
            return Some("may not hold one value twice".to_owned());
        }
        self.on_count(list.items().len())
    }
}
