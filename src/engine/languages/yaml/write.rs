//! Values as YAML text.

use serde_json::Value;

use super::scalar;

/// YAML takes a key of more than 1,024 characters only after a `?`.
const LONGEST_BARE_KEY: usize = 1_000;

/// How the text around a new value writes its strings.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Quotes {
    None,
    Single,
    /// Which is also JSON.
    Double,
}

impl Quotes {
    pub fn of(written: &str) -> Self {
        match written.chars().next() {
            Some('"') => Self::Double,
            Some('\'') => Self::Single,
            _ => Self::None,
        }
    }
}

pub fn string(text: &str, quotes: Quotes) -> String {
    let is_plain = text.starts_with(|c: char| c.is_ascii_alphabetic())
        && text
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "-_./".contains(c))
        && scalar::plain(text).is_ok_and(|value| value.is_string());
    match quotes {
        Quotes::None if is_plain => text.to_owned(),
        Quotes::Single if !text.contains(char::is_control) => {
            format!("'{}'", text.replace('\'', "''"))
        }
        _ => double_quoted(text),
    }
}

/// As in JSON, and YAML forbids a few more characters.
fn double_quoted(text: &str) -> String {
    let is_forbidden = |c: char| {
        c.is_control()
            || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
    };
    let mut quoted = String::with_capacity(text.len() + 2);
    for c in Value::from(text).to_string().chars() {
        match is_forbidden(c) {
            true => quoted += &format!("\\u{:04x}", u32::from(c)),
            false => quoted.push(c),
        }
    }
    quoted
}

/// A whole document in block style, without a `---`.
pub fn document(value: &Value) -> String {
    match block(value) {
        lines if lines.is_empty() => flow(value, Quotes::None) + "\n",
        lines => lines.join("\n") + "\n",
    }
}

/// On one line.
pub fn flow(value: &Value, quotes: Quotes) -> String {
    match value {
        Value::String(text) => string(text, quotes),
        Value::Array(items) => {
            format!(
                "[{}]",
                items
                    .iter()
                    .map(|item| flow(item, quotes))
                    .collect::<Vec<_>>()
                    .join(", ")
            )
        }
        Value::Object(fields) => {
            let pairs: Vec<_> = fields
                .iter()
                .map(|(name, field)| flow_pair(name, field, quotes))
                .collect();
            format!("{{{}}}", pairs.join(", "))
        }
        other => other.to_string(),
    }
}

pub fn flow_pair(name: &str, value: &Value, quotes: Quotes) -> String {
    let (key, value) = (string(name, quotes), flow(value, quotes));
    match key.len() > LONGEST_BARE_KEY {
        true => format!("? {key} : {value}"),
        false => format!("{key}: {value}"),
    }
}

/// The lines of a field in block style, with no indentation of their own.
pub fn block_pair(name: &str, value: &Value) -> Vec<String> {
    let mut lines = Vec::new();
    let mut key = string(name, Quotes::None);
    if key.len() > LONGEST_BARE_KEY {
        lines.push(format!("? {key}"));
        key.clear();
    }
    let below = block(value);
    lines.push(match below.is_empty() {
        true => format!("{key}: {}", flow(value, Quotes::None)),
        false => format!("{key}:"),
    });
    lines.extend(below.into_iter().map(|line| format!("  {line}")));
    lines
}

/// No lines for what has no block style.
fn block(value: &Value) -> Vec<String> {
    let item_lines = |item| {
        let mut lines = block(item).into_iter();
        let first = format!(
            "- {}",
            lines.next().unwrap_or_else(|| flow(item, Quotes::None))
        );
        [first]
            .into_iter()
            .chain(lines.map(|line| format!("  {line}")))
    };
    match value {
        Value::Object(fields) => fields
            .iter()
            .flat_map(|(name, field)| block_pair(name, field))
            .collect(),
        Value::Array(items) => items.iter().flat_map(item_lines).collect(),
        _ => Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::super::parse;
    use super::*;

    #[test]
    fn a_key_of_any_length_reads_back() {
        for name in ["k", "é", "\0"] {
            for length in [1, 166, 167, 1_000, 1_001, 1_025, 5_000] {
                let key = name.repeat(length);
                let value = json!({&key: [{&key: 1, "z": {&key: {"a": []}}}]});
                assert_eq!(parse(&document(&value)).unwrap(), value);
                assert_eq!(parse(&flow(&value, Quotes::None)).unwrap(), value);
            }
        }
    }
}
