//! Takes the values out of Secrets, before objects are printed or cached.

use serde_json::Value;

/// It reads as a variable, so no rule takes it for the real value.
const MASK: &str = "${masked}";
const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";

/// Keeps the keys. A Secret inside another object, such as a chart's extra manifest, is masked too.
pub fn mask_secret(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(mask_secret),
        Value::Object(fields) => {
            let kind = fields
                .get("kind")
                .and_then(Value::as_str)
                .unwrap_or_default();
            let is_secret = kind.eq_ignore_ascii_case("secret") || kind == "SecretPatch";
            // A CRD's schema has fields of these names.
            if kind == "CustomResourceDefinition" {
                return;
            }
            for (name, field) in fields {
                match name.as_str() {
                    "stringData" => mask_all(field),
                    "data" if is_secret => mask_all(field),
                    "metadata" if is_secret => {
                        let copy = field
                            .get_mut("annotations")
                            .and_then(|map| map.get_mut(LAST_APPLIED));
                        copy.into_iter().for_each(mask_all);
                    }
                    _ => mask_secret(field),
                }
            }
        }
        _ => {}
    }
}

fn mask_all(value: &mut Value) {
    match value {
        Value::Null => {}
        Value::Object(fields) => fields.values_mut().for_each(|field| *field = MASK.into()),
        _ => *value = MASK.into(),
    }
}
