//! Flux's `${NAME}`. One whose value is not known stays as it is written, and is then unknown.

use std::collections::HashMap;

use serde_json::Value;

use crate::engine::languages::yaml;
use crate::engine::model::path::{FieldPath, Trail};
use crate::workspace::origin::Traced;
use crate::workspace::placeholders::{is_name_part, starts_name, until_brace};
use crate::workspace::record::BuildFault;

const SWITCH: &str = "kustomize.toolkit.fluxcd.io/substitute";
/// Defaults inside defaults.
const MOST_NESTING: usize = 8;
/// A variable that would add more to a text stays unknown, so that a small file cannot grow
/// without bound.
const MOST_GROWTH: usize = 4096;

#[derive(Default)]
pub struct Variables {
    /// `None` for one that is set to something unknown.
    values: HashMap<String, Option<String>>,
    /// Something that could not be read may set any variable.
    pub has_hidden_source: bool,
}

enum Binding<'a> {
    To(&'a str),
    Unset,
    Unknown,
}

/// A text with its variables filled in, as far as they are known.
struct Expansion {
    text: String,
    is_whole: bool,
}

impl Variables {
    /// A later source wins.
    pub fn add_known(&mut self, map: &Value) {
        for (name, value) in map.as_object().into_iter().flatten() {
            let text = value
                .as_str()
                .map_or_else(|| value.to_string(), str::to_owned);
            // Flux drops the line breaks of a value.
            let known = (!text.starts_with("ENC[")).then(|| text.replace('\n', ""));
            self.values.insert(name.clone(), known);
        }
    }

    pub fn add_hidden(&mut self, map: &Value) {
        let names = map.as_object().into_iter().flat_map(|map| map.keys());
        self.values.extend(names.map(|name| (name.clone(), None)));
    }

    pub fn is_empty(&self) -> bool {
        self.values.is_empty() && !self.has_hidden_source
    }

    fn get(&self, name: &str) -> Binding<'_> {
        match self.values.get(name) {
            Some(Some(value)) => Binding::To(value),
            None if !self.has_hidden_source => Binding::Unset,
            Some(None) | None => Binding::Unknown,
        }
    }

    fn expand(&self, text: &str, depth: usize) -> Expansion {
        let mut expansion = Expansion {
            text: String::new(),
            is_whole: true,
        };
        let mut rest = text;
        while let Some((before, after)) = rest.split_once('$') {
            expansion.text += before;
            let variable = after
                .strip_prefix('{')
                .filter(|inside| starts_name(inside))
                .and_then(until_brace);
            let Some((expression, after)) = variable else {
                // `$$` is how one writes `$`.
                expansion.text.push('$');
                rest = after.strip_prefix('$').unwrap_or(after);
                continue;
            };
            rest = after;
            let room = (text.len() + MOST_GROWTH).saturating_sub(expansion.text.len());
            match self
                .evaluate(expression, depth)
                .filter(|value| value.len() <= room)
            {
                Some(value) => {
                    expansion.is_whole &= !value.contains("${");
                    expansion.text += &value;
                }
                None => {
                    expansion.is_whole = false;
                    expansion.text += &format!("${{{expression}}}");
                }
            }
        }
        expansion.text += rest;
        expansion
    }

    /// A variable that nothing sets is unknown too: Flux makes it empty, or from 1.9 stops.
    fn evaluate(&self, expression: &str, depth: usize) -> Option<String> {
        let operation = expression.trim_start_matches(is_name_part);
        let name = expression.strip_suffix(operation)?;
        let default = operation.trim_start_matches(':').strip_prefix(['=', '-']);
        match (self.get(name), default) {
            (Binding::To("") | Binding::Unset, Some(default)) if depth < MOST_NESTING => {
                Some(self.expand(default, depth + 1).text)
            }
            (Binding::To(value), Some(_)) => Some(value.to_owned()),
            (Binding::To(value), None) => operate(value, operation),
            (Binding::Unset | Binding::Unknown, _) => None,
        }
    }

    /// Gives a fault if a value makes the object's text invalid YAML.
    pub fn fill_in(&self, object: &mut Traced) -> Option<BuildFault> {
        let metadata = &object.value["metadata"];
        if metadata["annotations"][SWITCH] == "disabled" || metadata["labels"][SWITCH] == "disabled"
        {
            return None;
        }
        let mut broken = None;
        self.fill(&mut object.value, Trail::Root, &mut broken);
        let message = "once its variables are filled in, this is no longer YAML, so Flux applies nothing from its folder";
        let fault = BuildFault::likely(&object.origins().site_of(&broken?), message);
        Some(fault.with_help(
            "kustomize drops needless quotes first, so put the quotes into the variable's value.",
        ))
    }

    fn fill(&self, value: &mut Value, trail: Trail<'_>, broken: &mut Option<FieldPath>) {
        match value {
            Value::String(text) if text.contains('$') => match self.substitute(text) {
                // kustomize makes every annotation text again.
                Some(typed)
                    if !typed.is_string()
                        && matches!(
                            trail,
                            Trail::Field(
                                Trail::Field(Trail::Field(Trail::Root, "metadata"), "annotations"),
                                _
                            )
                        ) =>
                {
                    *value = self.expand(text, 0).text.into();
                }
                Some(typed) => *value = typed,
                None => _ = broken.get_or_insert_with(|| trail.to_path()),
            },
            Value::Array(items) => {
                for (index, item) in items.iter_mut().enumerate() {
                    self.fill(item, Trail::Index(&trail, index), broken);
                }
            }
            Value::Object(fields) => {
                for (name, field) in fields.iter_mut() {
                    self.fill(field, Trail::Field(&trail, name), broken);
                }
                if fields.keys().any(|key| key.contains("${")) {
                    let entries = std::mem::take(fields).into_iter();
                    fields.extend(entries.map(|(key, field)| (self.expand(&key, 0).text, field)));
                }
            }
            _ => {}
        }
    }

    /// Flux substitutes in the object's YAML text and reads that again, so a value without quotes
    /// can change its type. `None` if it no longer parses.
    fn substitute(&self, text: &str) -> Option<Value> {
        let expansion = self.expand(text, 0);
        if !expansion.is_whole
            || expansion.text == text
            || !text.contains("${")
            || needs_quotes(text)
        {
            return Some(expansion.text.into());
        }
        if yaml::scalar::is_word(&expansion.text) {
            return Some(expansion.text.into());
        }
        // Each use of a value with aliases would get the whole limit on their expansion.
        if expansion.text.contains('&')
            && expansion.text.contains('*')
            && expansion.text.starts_with(['[', '{', '&'])
        {
            return Some(text.into());
        }
        Some(
            yaml::parse(&format!("value: {}\n", expansion.text))
                .ok()?
                .get_mut("value")?
                .take(),
        )
    }
}

/// Whether Go's YAML writer would quote this text, whatever quotes it was written with.
fn needs_quotes(text: &str) -> bool {
    let starts_with_sign =
        text.starts_with(|c| " !\"#%&'*,>@[]`{|}".contains(c)) || text.starts_with("- ");
    starts_with_sign
        || text.contains(": ")
        || text.contains(" #")
        || text.ends_with([':', ' '])
        || text.contains(char::is_control)
}

/// The shell's operators on a value. `None` for one with a wildcard or another variable in it.
fn operate(value: &str, operation: &str) -> Option<String> {
    if operation.contains(['*', '?', '[', '$', '\\'])
        || value.contains("${") && !operation.is_empty()
    {
        return None;
    }
    let operand = operation.trim_start_matches(['/', '#', '%']);
    let (old, new) = operand.split_once('/').unwrap_or((operand, ""));
    Some(match operation.strip_suffix(operand)? {
        "" if operation.is_empty() => value.to_owned(),
        "" if operation == ",," => value.to_lowercase(),
        "" if operation == "^^" => value.to_uppercase(),
        "/" => value.replacen(old, new, 1),
        "//" if !old.is_empty() => value.replace(old, new),
        "#" | "##" => value.strip_prefix(operand).unwrap_or(value).to_owned(),
        "%" | "%%" => value.strip_suffix(operand).unwrap_or(value).to_owned(),
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_variable_is_its_value_or_its_default_or_stays() {
        let mut variables = Variables::default();
        variables
            .add_known(&json!({"PORT": "80", "ZONE": "a.b\n", "ALL": "*.a", "SOPS": "ENC[x]"}));
        variables.add_hidden(&json!({"HIDDEN": "x"}));
        for (text, expected) in [
            ("${PORT}", json!(80)),
            ("80${PORT}", json!(8080)),
            ("p${PORT:=1}", json!("p80")),
            ("${A:=${B:-x}}.y", json!("x.y")),
            ("a $${PORT} ${1}", json!("a ${PORT} ${1}")),
            ("${ZONE//./-}", json!("a-b")),
            ("*.${ZONE}", json!("*.a.b")),
            ("${PORT}.${A}", json!("80.${A}")),
            ("${HIDDEN:=x}${SOPS}", json!("${HIDDEN:=x}${SOPS}")),
        ] {
            assert_eq!(variables.substitute(text), Some(expected), "{text}");
        }
        assert_eq!(variables.substitute("${ALL}"), None);
        variables.has_hidden_source = true;
        assert_eq!(variables.substitute("${A:=x}"), Some(json!("${A:=x}")));
    }

    #[test]
    fn text_with_no_known_variable_stays_as_it_is() {
        let mut random = fastrand::Rng::with_seed(1);
        let variables = Variables {
            has_hidden_source: true,
            ..Variables::default()
        };
        for _ in 0..2000 {
            let parts = ["${", "}", "$", "A", ":=", "é", "{"];
            let text: String = (0..8).map(|_| random.choice(parts).unwrap()).collect();
            assert!(
                text.contains("$$") || variables.expand(&text, 0).text == text,
                "{text}"
            );
        }
    }
}
