//! Compares a patch with the fields and types of the built-in object that it is merged into.

use std::sync::LazyLock;

use k8s_openapi::api::apps::v1::{DaemonSet, Deployment};
use k8s_openapi::api::autoscaling::v2::HorizontalPodAutoscaler;
use k8s_openapi::api::core::v1::Service;
use k8s_openapi::api::policy::v1::PodDisruptionBudget;
use schemars::SchemaGenerator;
use serde_json::{Value, json};

use crate::engine::model::cursor::Cursor;

/// The schema of each generated object under the field that configures it, and the definitions that
/// they share.
static SCHEMAS: LazyLock<Value> = LazyLock::new(|| {
    let mut generator = SchemaGenerator::default();
    json!({
        "envoyDaemonSet": generator.subschema_for::<DaemonSet>(),
        "envoyDeployment": generator.subschema_for::<Deployment>(),
        "envoyHpa": generator.subschema_for::<HorizontalPodAutoscaler>(),
        "envoyPDB": generator.subschema_for::<PodDisruptionBudget>(),
        "envoyService": generator.subschema_for::<Service>(),
        "$defs": generator.take_definitions(false),
    })
});

pub enum Misfit<'a> {
    UnknownField(&'a str),
    /// The JSON type that belongs there.
    WrongType(&'static str),
}

/// `generated` is a field of the Kubernetes provider, such as `envoyService`.
pub fn misfits<'a>(generated: &str, patch: Cursor<'a>) -> Vec<(Cursor<'a>, Misfit<'a>)> {
    let mut found = Vec::new();
    if let Some(schema) = SCHEMAS.get(generated) {
        walk(schema, patch, &mut found);
    }
    found
}

fn resolve(schema: &'static Value) -> &'static Value {
    let reference = schema
        .get("$ref")
        .or_else(|| schema.pointer("/allOf/0/$ref"))
        .and_then(Value::as_str);
    reference
        .and_then(|reference| SCHEMAS.pointer(reference.strip_prefix('#')?))
        .unwrap_or(schema)
}

fn walk<'a>(schema: &'static Value, at: Cursor<'a>, found: &mut Vec<(Cursor<'a>, Misfit<'a>)>) {
    let schema = resolve(schema);
    let (Some(value), Some(wanted)) = (at.value(), schema.get("type").and_then(Value::as_str))
    else {
        return;
    };
    let fits = match wanted {
        "object" => value.is_object(),
        "array" => value.is_array(),
        "string" => value.is_string(),
        "boolean" => value.is_boolean(),
        _ => value.is_number(),
    };
    if !fits {
        return found.push((at, Misfit::WrongType(wanted)));
    }
    if let Some(item) = schema.get("items") {
        at.items().for_each(|at| walk(item, at, found));
    }
    let properties = schema.get("properties").and_then(Value::as_object);
    // Keys that start with "$" are directives of a strategic merge.
    for (name, at) in at.entries().filter(|(name, _)| !name.starts_with('$')) {
        // Go matches field names in any case.
        let named = properties.and_then(|known| {
            known
                .iter()
                .find(|(known, _)| known.eq_ignore_ascii_case(name))
        });
        match named
            .map(|(_, schema)| schema)
            .or_else(|| schema.get("additionalProperties"))
        {
            Some(schema) => walk(schema, at, found),
            None if properties.is_some() => found.push((at, Misfit::UnknownField(name))),
            None => {}
        }
    }
}
