//! The functions of Go and Sprig that depend on nothing but their arguments.

use serde_json::Value;

use crate::engine::languages::yaml;

/// Of a text that one call makes.
const MOST_BYTES: usize = 1 << 20;

pub fn as_text(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

pub fn is_true(value: &Value) -> bool {
    match value {
        Value::Null => false,
        Value::Bool(is_on) => *is_on,
        Value::Number(number) => number.as_f64() != Some(0.0),
        Value::String(text) => !text.is_empty(),
        Value::Array(items) => !items.is_empty(),
        Value::Object(fields) => !fields.is_empty(),
    }
}

fn item_of<'a>(collection: &'a Value, key: &Value) -> &'a Value {
    match key.as_u64().and_then(|index| usize::try_from(index).ok()) {
        Some(index) => &collection[index],
        None => &collection[as_text(key)],
    }
}

pub fn call(name: &str, arguments: &[Value]) -> Option<Value> {
    Some(match (name, arguments) {
        ("index" | "get", [collection, keys @ ..]) => keys.iter().fold(collection, item_of).clone(),
        ("dig", [keys @ .., fallback, map]) => Some(keys.iter().fold(map, item_of))
            .filter(|found| !found.is_null())
            .unwrap_or(fallback)
            .clone(),
        ("hasKey", [map, key]) => map.get(as_text(key)).is_some().into(),
        ("has", [item, Value::Array(items)]) => items.contains(item).into(),
        ("eq", [one, others @ ..]) => others.contains(one).into(),
        ("ne", [one, other]) => (one != other).into(),
        ("gt", [one, other]) => (one.as_f64()? > other.as_f64()?).into(),
        ("lt", [one, other]) => (one.as_f64()? < other.as_f64()?).into(),
        ("not" | "empty", [value]) => (!is_true(value)).into(),
        ("and", [.., last]) => arguments
            .iter()
            .find(|one| !is_true(one))
            .unwrap_or(last)
            .clone(),
        ("or" | "coalesce", [.., last]) => arguments
            .iter()
            .find(|one| is_true(one))
            .unwrap_or(last)
            .clone(),
        ("default", [fallback, value]) => if is_true(value) { value } else { fallback }.clone(),
        ("ternary", [yes, no, condition]) => if is_true(condition) { yes } else { no }.clone(),
        ("list", items) => items.into(),
        ("dict", []) => Value::Object(Default::default()),
        ("first", [Value::Array(items)]) => items.first()?.clone(),
        ("last", [Value::Array(items)]) => items.last()?.clone(),
        ("len", [Value::Array(items)]) => items.len().into(),
        ("len", [Value::Object(fields)]) => fields.len().into(),
        ("join", [separator, Value::Array(items)]) if as_text(separator).len() < 64 => items
            .iter()
            .map(as_text)
            .collect::<Vec<_>>()
            .join(&as_text(separator))
            .into(),
        ("toJson", [value]) => value.to_string().into(),
        ("toYaml", [value]) => yaml::write::document(value).trim_end().into(),
        _ => {
            let texts: Vec<_> = arguments.iter().map(as_text).collect();
            on_texts(name, &texts.iter().map(String::as_str).collect::<Vec<_>>())?
        }
    })
}

fn on_texts(name: &str, arguments: &[&str]) -> Option<Value> {
    Some(match (name, arguments) {
        ("toString", [text]) => (*text).into(),
        ("int" | "atoi", [text]) => text.parse::<i64>().ok()?.into(),
        ("print", [_, ..]) => arguments.concat().into(),
        ("printf", [format, values @ ..]) => formatted(format, values)?.into(),
        ("quote", [text]) => Value::from(*text).to_string().into(),
        ("squote", [text]) => format!("'{text}'").into(),
        ("lower", [text]) => text.to_lowercase().into(),
        ("upper", [text]) => text.to_uppercase().into(),
        ("trim", [text]) => text.trim().into(),
        ("trimPrefix", [start, text]) => text.strip_prefix(start).unwrap_or(text).into(),
        ("trimSuffix", [end, text]) => text.strip_suffix(end).unwrap_or(text).into(),
        ("trunc", [count, text]) => text
            .chars()
            .take(count.parse().ok()?)
            .collect::<String>()
            .into(),
        ("replace", [old, new, text]) if text.len() * new.len() < MOST_BYTES => {
            text.replace(old, new).into()
        }
        ("contains", [part, text]) => text.contains(part).into(),
        ("hasPrefix", [start, text]) => text.starts_with(start).into(),
        ("hasSuffix", [end, text]) => text.ends_with(end).into(),
        ("splitList", [separator, text]) => Value::from_iter(text.split(separator)),
        ("base", [path]) => path.rsplit('/').next()?.into(),
        ("dir", [path]) => path
            .rsplit_once('/')
            .map_or(".", |(folder, _)| folder)
            .into(),
        ("normalize", [text]) => normalized(text).into(),
        ("indent" | "nindent", [width, text]) => {
            let margin = " ".repeat(width.parse::<u8>().ok()?.into());
            let start = if name == "nindent" { "\n" } else { "" };
            format!(
                "{start}{margin}{}",
                text.replace('\n', &format!("\n{margin}"))
            )
            .into()
        }
        _ => return None,
    })
}

/// As Argo CD makes a text fit to be a name.
pub fn normalized(text: &str) -> String {
    let lower = text.to_lowercase();
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || c == '.';
    lower
        .replace(|c| !is_allowed(c), "-")
        .trim_matches(['-', '.'])
        .to_owned()
}

fn formatted(format: &str, values: &[&str]) -> Option<String> {
    let mut parts = format.split('%');
    let mut text = parts.next()?.to_owned();
    let mut values = values.iter();
    for part in parts {
        text += values.next()?;
        text += part.strip_prefix(['s', 'd', 'v'])?;
    }
    Some(text)
}
