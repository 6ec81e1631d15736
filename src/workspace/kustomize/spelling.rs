//! Where kustomize reads YAML otherwise than kubectl, and writes it back in its own way.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use crate::engine::languages::yaml;
use crate::engine::model::unknown::any_part;

/// The words that are booleans to kubectl and text to kustomize, where one is a whole value.
static OLD_BOOLEAN: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let words = "y|Y|yes|Yes|YES|n|N|no|No|NO|on|On|ON|off|Off|OFF";
    Regex::new(&format!(r"(?mR)([:\-,] +|\[ *)({words})( *(?:[#,\]}}]|$))")).ok()
});

/// `document` is the text that the object was read from.
pub fn respell(object: &mut Value, document: &str) {
    if !any_part(object, &Value::is_boolean) {
        return;
    }
    let Some(pattern) = OLD_BOOLEAN.as_ref().filter(|one| one.is_match(document)) else {
        return;
    };
    // Neighbours in a flow list share a comma, so one pass finds only every other one.
    let quote = |text: &str| pattern.replace_all(text, "$1'$2'$3").into_owned();
    if let Ok(quoted) = yaml::parse(&quote(&quote(document))) {
        take_text(object, &quoted);
    }
}

fn take_text(value: &mut Value, quoted: &Value) {
    match value {
        Value::Bool(_) if quoted.is_string() => *value = quoted.clone(),
        Value::Array(items) => {
            for (index, item) in items.iter_mut().enumerate() {
                take_text(item, &quoted[index]);
            }
        }
        Value::Object(fields) => {
            for (name, field) in fields {
                take_text(field, &quoted[name]);
            }
        }
        _ => {}
    }
}

/// kustomize writes every annotation as text, and leaves out an empty set of them.
pub fn respell_annotations(object: &mut Value) {
    let Some(metadata) = object.get_mut("metadata").and_then(Value::as_object_mut) else {
        return;
    };
    let annotations = metadata
        .get_mut("annotations")
        .and_then(Value::as_object_mut);
    let Some(annotations) = annotations.filter(|map| !map.is_empty()) else {
        metadata
            .retain(|name, value| name != "annotations" || !(value.is_null() || value.is_object()));
        return;
    };
    for value in annotations.values_mut() {
        match value {
            Value::Number(_) | Value::Bool(_) => *value = value.to_string().into(),
            Value::Null | Value::Array(_) | Value::Object(_) => *value = "".into(),
            Value::String(_) => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn annotations_and_old_booleans_become_text() {
        let text = "metadata: {annotations: {a: 1}}\na: on # c\nb: [No, y, off, true]\n";
        let mut object = yaml::parse(text).unwrap();
        respell(&mut object, text);
        respell_annotations(&mut object);
        let expected = json!({"metadata": {"annotations": {"a": "1"}},
            "a": "on", "b": ["No", "y", "off", true]});
        assert_eq!(object, expected);
    }
}
