//! Schemas of kinds that are part of Kubernetes, from `k8s-openapi`.

use k8s_openapi::api::apps::v1::{ControllerRevision, DaemonSet};
use k8s_openapi::kube_aggregator::pkg::apis::apiregistration::v1::APIService;
use serde_json::{Map, Value, json};

pub fn api_service() -> Value {
    structural::<APIService>(&[(
        "/properties/spec",
        &["groupPriorityMinimum", "versionPriority"],
    )])
}

pub fn controller_revision() -> Value {
    structural::<ControllerRevision>(&[("", &["data"])])
}

pub fn daemon_set() -> Value {
    let pod = "/properties/spec/properties/template/properties/spec";
    structural::<DaemonSet>(&[
        ("", &["spec"]),
        ("/properties/spec", &["selector", "template"]),
        (pod, &["containers"]),
        (&format!("{pod}/properties/containers/items"), &["name"]),
    ])
}

/// `required` gives, by JSON pointer, the fields that the API server insists on. The published
/// schemas mark many more as required than it does.
pub fn structural<T: schemars::JsonSchema>(required: &[(&str, &[&str])]) -> Value {
    let published = schemars::schema_for!(T).to_value();
    let mut schema = inline(&published, &published);
    // `metadata` checks an object's own metadata, where a null counts as missing.
    if let Some(metadata) = schema.pointer_mut("/properties/metadata") {
        *metadata = json!({"type": "object"});
    }
    for (pointer, names) in required {
        if let Some(Value::Object(keywords)) = schema.pointer_mut(pointer) {
            keywords.insert("required".into(), json!(names));
        }
    }
    schema
}

fn inline(schema: &Value, root: &Value) -> Value {
    if let Some(reference) = schema.get("$ref").and_then(Value::as_str) {
        // A quantity is published as a string but may be a number, and an extension may be
        // anything.
        let is_loose = [".Quantity", ".RawExtension", ".IntOrString"]
            .iter()
            .any(|name| reference.ends_with(name));
        let target = root
            .pointer(reference.trim_start_matches('#'))
            .filter(|_| !is_loose);
        return target.map_or_else(|| json!({}), |target| inline(target, root));
    }
    let mut out = Map::new();
    out.extend(
        schema
            .get("type")
            .map(|name| ("type".to_owned(), name.clone())),
    );
    if let Some(Value::Object(properties)) = schema.get("properties") {
        out.insert(
            "properties".into(),
            properties
                .iter()
                .map(|(name, child)| (name.clone(), inline(child, root)))
                .collect(),
        );
    }
    for keyword in ["items", "additionalProperties"] {
        let Some(Value::Object(mut child)) = schema.get(keyword).map(|child| inline(child, root))
        else {
            continue;
        };
        // Go reads a null item as the zero value.
        child.insert("nullable".into(), true.into());
        out.insert(keyword.into(), child.into());
    }
    out.into()
}
