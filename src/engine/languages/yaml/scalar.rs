//! YAML 1.1 scalars, resolved as kubectl resolves them.

use base64::Engine;
use granit_parser::Tag;
use serde_json::{Number, Value};

use crate::engine::model::cursor::whole_number;

pub fn resolve(text: &str, is_plain: bool, tag: Option<&Tag>) -> Result<Value, String> {
    let Some(tag) = tag else {
        return if is_plain {
            plain(text)
        } else {
            Ok(text.into())
        };
    };
    let (name, fits): (_, fn(&Value) -> bool) =
        match tag.suffix_in_namespace("tag:yaml.org,2002:").as_deref() {
            Some("null") => ("null", Value::is_null),
            Some("bool") => ("bool", Value::is_boolean),
            Some("int") => ("int", |value| value.is_i64() || value.is_u64()),
            Some("float") => ("float", Value::is_number),
            Some("binary") => return binary(text),
            _ => return Ok(text.into()),
        };
    Some(plain(text)?)
        .filter(fits)
        .ok_or_else(|| format!("the value is not a !!{name}"))
}

/// A quick test that holds for most texts which [`plain`] leaves as they are, and for no other.
pub fn is_word(text: &str) -> bool {
    const LONGEST_KEYWORD: usize = "false".len();
    match text.as_bytes().first().map(u8::to_ascii_lowercase) {
        Some(b'f' | b'n' | b'o' | b't' | b'y') => text.len() > LONGEST_KEYWORD,
        first => first.is_some_and(|first| first.is_ascii_alphabetic()),
    }
}

pub fn plain(text: &str) -> Result<Value, String> {
    Ok(match text {
        "" | "~" | "null" | "Null" | "NULL" => Value::Null,
        "y" | "Y" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" | "true" | "True" | "TRUE" => {
            true.into()
        }
        "n" | "N" | "no" | "No" | "NO" | "off" | "Off" | "OFF" | "false" | "False" | "FALSE" => {
            false.into()
        }
        ".nan" | ".NaN" | ".NAN" | ".inf" | ".Inf" | ".INF" | "+.inf" | "+.Inf" | "+.INF"
        | "-.inf" | "-.Inf" | "-.INF" => {
            return Err(format!(
                "{text} is not a JSON number; quote it if it is text"
            ));
        }
        _ => number(text).map_or_else(|| text.into(), Value::Number),
    })
}

fn number(text: &str) -> Option<Number> {
    if !text.starts_with(|c: char| c.is_ascii_digit() || "+-.".contains(c)) {
        return None;
    }
    // After a leading point, kubectl takes an underscore only between digits.
    if text.starts_with("._") {
        return None;
    }
    let parse = |text: &str| integer(text).or_else(|| float(text));
    match text.contains('_') {
        true => parse(&text.replace('_', "")),
        false => parse(text),
    }
}

fn integer(text: &str) -> Option<Number> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (radix, digits) = match unsigned.split_at_checked(2) {
        Some(("0x" | "0X", digits)) => (16, digits),
        Some(("0o" | "0O", digits)) => (8, digits),
        Some(("0b" | "0B", digits)) => (2, digits),
        _ if unsigned.starts_with('0') => (8, unsigned),
        _ => (10, unsigned),
    };
    let magnitude = i128::from(
        u64::from_str_radix(digits, radix)
            .ok()
            .filter(|_| !digits.starts_with('+'))?,
    );
    Number::from_i128(if text.starts_with('-') {
        -magnitude
    } else {
        magnitude
    })
}

fn float(text: &str) -> Option<Number> {
    // Rust also parses `inf` and `NaN`, which `from_f64` turns down.
    let number = Number::from_f64(text.parse().ok()?)?;
    // kubectl sends 8080.0 as 8080.
    Some(whole_number(&number.clone().into()).map_or(number, Number::from))
}

fn binary(text: &str) -> Result<Value, String> {
    let bytes = base64::engine::general_purpose::STANDARD.decode(text.replace(['\r', '\n'], ""));
    Ok(String::from_utf8_lossy(&bytes.map_err(|_| "the !!binary value is not base64")?).into())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn plain_scalars_resolve_as_in_kubectl() {
        let cases = [
            ("No", json!(false)),
            ("y", json!(true)),
            ("FALSE", json!(false)),
            ("On", json!(true)),
            ("true", json!(true)),
            ("falsely", json!("falsely")),
            ("~", json!(null)),
            ("0755", json!(493)),
            ("0o17", json!(15)),
            ("089", json!(89)),
            ("-0x1F", json!(-31)),
            ("8_080", json!(8080)),
            ("1e3", json!(1000)),
            ("8080.0", json!(8080)),
            (".5", json!(0.5)),
            ("1:30", json!("1:30")),
            ("2026-01-01", json!("2026-01-01")),
            ("10.0.0.1", json!("10.0.0.1")),
            ("-inf", json!("-inf")),
            ("++1", json!("++1")),
            ("1e999", json!("1e999")),
        ];
        for (text, expected) in cases {
            assert_eq!(plain(text).unwrap(), expected, "{text}");
            assert!(!is_word(text) || expected == text, "{text}");
        }
    }
}
