//! Values that something fills in later: Flux's `${VAR}`, and what SOPS has encrypted.

use std::collections::HashMap;
use std::sync::OnceLock;

use serde_json::Value;

use crate::engine::languages::yaml;
use crate::engine::model::unknown;

/// Defaults inside defaults.
const MOST_NESTING: usize = 8;
/// A longer result is left unknown, so that a small file cannot grow without bound.
const MOST_BYTES: usize = 4096;

/// By name. `None` for a variable that is set to something unknown.
pub type Values = HashMap<String, Option<String>>;

/// The `postBuild` of a Flux Kustomization.
#[derive(Default)]
pub struct Variables {
    pub inline: Values,
    /// In order: a later one wins.
    pub config_maps: Vec<String>,
    /// A Secret, or something else that cannot be read, may set any variable.
    pub has_hidden_source: bool,
    /// What `config_maps` hold, once the whole build is known.
    pub looked_up: OnceLock<LookedUp>,
}

pub struct LookedUp {
    pub values: Values,
    pub found_all: bool,
}

enum Binding<'a> {
    To(&'a str),
    Unset,
    Unknown,
}

impl Variables {
    fn get(&self, name: &str) -> Binding<'_> {
        let looked_up = self.looked_up.get();
        let value = self
            .inline
            .get(name)
            .or_else(|| looked_up?.values.get(name));
        let knows_all = self.config_maps.is_empty() || looked_up.is_some_and(|one| one.found_all);
        match value {
            Some(Some(value)) => Binding::To(value),
            None if knows_all && !self.has_hidden_source => Binding::Unset,
            Some(None) | None => Binding::Unknown,
        }
    }

    /// `None` if any part is unknown.
    fn expand(&self, text: &str, depth: usize) -> Option<String> {
        let mut expanded = String::new();
        let mut rest = text;
        while let Some((before, after)) = rest.split_once("${") {
            expanded.push_str(before);
            let starts_name = after.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_');
            rest = after;
            if before.ends_with('$') {
                // `$${VAR}` is how one writes `${VAR}`.
                expanded.push('{');
            } else if let Some((inside, after)) = starts_name.then(|| until_brace(after)).flatten()
            {
                expanded.push_str(&self.evaluate(inside, depth)?);
                rest = after;
            } else {
                expanded.push_str("${");
            }
            if expanded.len() > MOST_BYTES {
                return None;
            }
        }
        Some(expanded + rest)
    }

    /// Of `NAME`, or `NAME:=default` in any of its spellings. Other operators give unknown.
    fn evaluate(&self, expression: &str, depth: usize) -> Option<String> {
        let operation = expression.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_');
        let name = expression.strip_suffix(operation)?;
        let default = match operation {
            "" => None,
            _ => Some(operation.trim_start_matches(':').strip_prefix(['=', '-'])?),
        };
        match (self.get(name), default) {
            (Binding::To("") | Binding::Unset, Some(default)) if depth < MOST_NESTING => {
                self.expand(default, depth + 1)
            }
            (Binding::To(value), _) => Some(value.to_owned()),
            (Binding::Unset | Binding::Unknown, _) => None,
        }
    }

    /// Flux substitutes in text, so the result is read as YAML again.
    fn substitute(&self, text: &str, document: &str) -> Option<Value> {
        let expanded = self.expand(text, 0)?;
        if !text.starts_with("${") || text.contains('\n') {
            return Some(expanded.into());
        }
        let is_quoted = || ['"', '\''].map(|quote| format!("{quote}{text}{quote}"));
        match yaml::parse(&expanded) {
            Ok(Value::String(read)) => Some(read.into()),
            Ok(Value::Null) | Err(_) => None,
            // kustomize drops needless quotes and envsubst alone keeps them: either type may come.
            Ok(_) if is_quoted().iter().any(|quoted| document.contains(quoted)) => None,
            Ok(typed) => Some(typed),
        }
    }
}

/// The text up to the brace that closes a variable, and the text after it.
fn until_brace(text: &str) -> Option<(&str, &str)> {
    let mut depth = 0_usize;
    for (at, byte) in text.bytes().enumerate().take(MOST_BYTES) {
        match byte {
            b'{' => depth += 1,
            b'}' if depth == 0 => return Some((text.get(..at)?, text.get(at + 1..)?)),
            b'}' => depth -= 1,
            _ => {}
        }
    }
    None
}

/// What is filled in for one document.
pub struct Filling<'a> {
    /// `None` where substitution is turned off.
    pub variables: Option<&'a Variables>,
    /// Other marks of a value that is filled in later, such as `{{`.
    pub placeholders: &'a [&'a str],
    pub document: &'a str,
}

impl Filling<'_> {
    pub fn apply(&self, object: &mut Value) {
        let mut marks = ["${", "ENC["].iter().chain(self.placeholders);
        let Some(fields) = object.as_object_mut() else {
            return;
        };
        if !marks.any(|mark| self.document.contains(mark)) {
            return;
        }
        if fields
            .get("sops")
            .is_some_and(|sops| sops.get("mac").is_some())
        {
            fields.remove("sops");
        }
        for (name, field) in fields {
            if name != "apiVersion" && name != "kind" {
                self.fill(field);
            }
        }
    }

    fn fill(&self, value: &mut Value) {
        match value {
            Value::String(text) if unknown::is_mark(text) => {}
            Value::String(text) if self.is_hidden(text) => *value = unknown::value(),
            Value::String(text) if text.contains("${") => {
                if let Some(variables) = self.variables {
                    let substituted = variables.substitute(text, self.document);
                    *value = substituted.unwrap_or_else(unknown::value);
                }
            }
            Value::Array(items) => items.iter_mut().for_each(|item| self.fill(item)),
            Value::Object(fields) => {
                fields.values_mut().for_each(|field| self.fill(field));
                if fields.keys().any(|key| self.key(key).as_ref() != Some(key)) {
                    let entries = std::mem::take(fields).into_iter();
                    let filled = entries.map(|(key, field)| Some((self.key(&key)?, field)));
                    let filled: Option<_> = filled.collect();
                    *value = filled.map_or_else(unknown::anything, Value::Object);
                }
            }
            _ => {}
        }
    }

    fn key(&self, key: &str) -> Option<String> {
        match self.variables {
            _ if self.is_hidden(key) => None,
            Some(variables) => variables.expand(key, 0),
            None => Some(key.to_owned()),
        }
    }

    fn is_hidden(&self, text: &str) -> bool {
        text.starts_with("ENC[") || self.placeholders.iter().any(|mark| text.contains(mark))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_variable_is_its_value_or_its_default_or_unknown() {
        let mut variables = Variables::default();
        variables.inline.insert("PORT".into(), Some("80".into()));
        variables.inline.insert("HIDDEN".into(), None);
        for (text, expected) in [
            ("${PORT}", Some(json!(80))),
            ("p${PORT:=1}", Some(json!("p80"))),
            ("${A:=${B:-x}}.y", Some(json!("x.y"))),
            ("a $${PORT} ${1}", Some(json!("a ${PORT} ${1}"))),
            ("${A}", None),
            ("${HIDDEN:=x}", None),
            ("${PORT/8/9}", None),
        ] {
            assert_eq!(variables.substitute(text, ""), expected, "{text}");
        }
        assert_eq!(variables.substitute("${PORT}", "a: '${PORT}'"), None);
        variables.has_hidden_source = true;
        assert_eq!(variables.substitute("${A:=x}", ""), None);
    }

    #[test]
    fn any_text_can_be_expanded() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let parts = ["${", "}", "$", "A", ":=", "é", "{"];
            let text: String = (0..8).map(|_| random.choice(parts).unwrap()).collect();
            let expanded = Variables::default().expand(&text, 0);
            assert!(text.contains("${") || expanded.as_ref() == Some(&text));
        }
    }
}
