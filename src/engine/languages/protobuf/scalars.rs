//! Single values, as protobuf's JSON mapping reads them.

use serde_json::{Number, Value};

use super::JsonReader;
use super::table::FieldType;
use crate::engine::model::grammars::parse_duration;

/// A value, as far as validation rules look at it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scalar<'a> {
    Number(f64),
    Seconds(f64),
    Bool(bool),
    Text(&'a str),
    /// Their number.
    Bytes(usize),
}

impl Scalar<'_> {
    /// What a field of this type holds when it is left out. A message then holds nothing.
    pub fn zero(kind: FieldType<'_>) -> Option<Self> {
        match kind {
            FieldType::Message(_) => None,
            FieldType::Bool => Some(Self::Bool(false)),
            FieldType::String => Some(Self::Text("")),
            FieldType::Bytes => Some(Self::Bytes(0)),
            _ => Some(Self::Number(0.0)),
        }
    }

    pub fn is_zero(self) -> bool {
        matches!(
            self,
            Self::Number(0.0) | Self::Bool(false) | Self::Text("") | Self::Bytes(0)
        )
    }
}

/// The type that a wrapper, such as `UInt32Value`, is written as.
pub fn unwrapped(message: &str) -> Option<FieldType<'static>> {
    Some(match message.strip_prefix("google.protobuf.")? {
        "BoolValue" => FieldType::Bool,
        "BytesValue" => FieldType::Bytes,
        "DoubleValue" | "FloatValue" => FieldType::Float,
        "Int32Value" => FieldType::Int32,
        "Int64Value" => FieldType::Int64,
        "UInt32Value" => FieldType::Uint32,
        "UInt64Value" => FieldType::Uint64,
        "StringValue" | "Timestamp" | "FieldMask" => FieldType::String,
        _ => return None,
    })
}

/// The error says what belongs there.
pub fn read<'a>(kind: FieldType<'_>, value: &'a Value) -> Result<Scalar<'a>, &'static str> {
    match kind {
        FieldType::Bool => value.as_bool().map(Scalar::Bool).ok_or("true or false"),
        FieldType::String => value.as_str().map(Scalar::Text).ok_or("text in quotes"),
        FieldType::Bytes => bytes(value).ok_or("base64"),
        FieldType::Float => float(value).map(Scalar::Number).ok_or("a number"),
        FieldType::Int32 | FieldType::Enum(_) => {
            integer(value, i32::MIN.into(), i32::MAX.into()).ok_or("a whole number of 32 bits")
        }
        FieldType::Int64 => {
            integer(value, i64::MIN as f64, i64::MAX as f64).ok_or("a whole number")
        }
        FieldType::Uint32 => {
            integer(value, 0.0, u32::MAX.into()).ok_or("a whole number from 0 to 4294967295")
        }
        FieldType::Uint64 => integer(value, 0.0, u64::MAX as f64).ok_or("a whole number from 0"),
        FieldType::Message(_) => Err("a map"),
    }
}

/// Numbers may be quoted.
fn number(value: &Value) -> Option<f64> {
    match value {
        Value::String(text) => text.parse::<Number>().ok()?.as_f64(),
        other => other.as_f64(),
    }
}

fn float(value: &Value) -> Option<f64> {
    match value.as_str() {
        Some("NaN") => Some(f64::NAN),
        Some("Infinity") => Some(f64::INFINITY),
        Some("-Infinity") => Some(f64::NEG_INFINITY),
        _ => number(value),
    }
}

fn integer(value: &Value, least: f64, most: f64) -> Option<Scalar<'static>> {
    let number = number(value)?;
    (number.fract() == 0.0 && (least..=most).contains(&number)).then_some(Scalar::Number(number))
}

/// Go takes either alphabet, with or without padding and line breaks, and ignores spare bits.
fn bytes(value: &Value) -> Option<Scalar<'static>> {
    let text = value.as_str()?.trim_end_matches(['=', '\r', '\n']);
    let mut digits = 0;
    for character in text.chars().filter(|c| !matches!(c, '\r' | '\n')) {
        if !character.is_ascii_alphanumeric() && !"+/-_".contains(character) {
            return None;
        }
        digits += 1;
    }
    (digits % 4 != 1).then_some(Scalar::Bytes(digits * 3 / 4))
}

/// The error says what belongs there.
pub fn duration(value: &Value, reader: JsonReader) -> Result<Scalar<'static>, String> {
    let text = value.as_str();
    let as_go_reads_it = text.and_then(parse_duration).map(|it| it as f64 / 1e9);
    let read = match reader {
        JsonReader::Merge => as_go_reads_it,
        JsonReader::Envoy => text.and_then(seconds),
        JsonReader::Strict | JsonReader::Cilium => {
            text.filter(|it| !is_padded(it)).and_then(seconds)
        }
    };
    read.map(Scalar::Seconds).ok_or_else(|| {
        let example = as_go_reads_it.or(number(value)).unwrap_or(1.5);
        format!("a duration in seconds, such as \"{example}s\"")
    })
}

fn is_padded(number: &str) -> bool {
    let digits = number.trim_start_matches(['+', '-']).as_bytes();
    matches!(digits, [b'0', b'0'..=b'9', ..])
}

pub fn seconds(text: &str) -> Option<f64> {
    const TEN_THOUSAND_YEARS: f64 = 315_576_000_000.0;
    let number = text.strip_suffix('s')?;
    let digits = number.strip_prefix(['+', '-']).unwrap_or(number);
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let is_decimal = whole
        .bytes()
        .chain(fraction.bytes())
        .all(|it| it.is_ascii_digit());
    let length: f64 = number.parse().ok()?;
    (is_decimal && fraction.len() <= 9 && length.abs() <= TEN_THOUSAND_YEARS).then_some(length)
}
