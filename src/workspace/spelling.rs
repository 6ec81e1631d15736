//! Where kustomize reads YAML otherwise than kubectl, and writes it back in its own way.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use crate::engine::languages::yaml;

/// The words that are booleans to kubectl and text to kustomize, where one is a whole value.
static OLD_BOOLEAN: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let words = "y|Y|yes|Yes|YES|n|N|no|No|NO|on|On|ON|off|Off|OFF";
    Regex::new(&format!(r"(?mR)([:\-,] +|\[ *)({words})( *(?:[#,\]}}]|$))")).ok()
});

/// `document` is the text that the object was read from.
pub fn respell(object: &mut Value, document: &str) {
    for value in annotations(object).filter(|value| !value.is_string()) {
        *value = value.to_string().into();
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

pub fn annotations(object: &mut Value) -> impl Iterator<Item = &mut Value> {
    let metadata = object.get_mut("metadata");
    let map = metadata.and_then(|metadata| metadata.get_mut("annotations")?.as_object_mut());
    map.into_iter().flat_map(|map| map.values_mut())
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
        let expected = json!({"metadata": {"annotations": {"a": "1"}},
            "a": "on", "b": ["No", "y", "off", true]});
        assert_eq!(object, expected);
    }
}
