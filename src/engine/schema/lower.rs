//! From a CRD's OpenAPI schema to JSON Schema 2020-12, for the whole, List and Patch variants.

use serde_json::{Map, Value, json};

use super::formats::{FORMATS, is_approximate};
use super::node::{ListType, is_atomic_map};
use super::pattern::Pattern;
use crate::engine::model::Shape;
use crate::engine::model::cursor::Cursor;

/// Who reads the result.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Audience {
    /// Our validator, which is given pruned and defaulted objects.
    Validator,
    /// An editor, which is given objects as people write them.
    Editor,
}

const BOUNDS: [&str; 6] = [
    "maxItems",
    "maxLength",
    "maxProperties",
    "minLength",
    "multipleOf",
    "pattern",
];
/// What a merge with the stored value can still put right.
const LOWER_BOUNDS: [&str; 2] = ["minItems", "minProperties"];

pub fn json_schema(schema: &Value, shape: Shape, reader: Audience) -> Value {
    lower(Cursor::new(schema), shape, &[], reader)
}

/// `keys` are the fields that identify this item of a map list, which even a patch must give.
fn lower(schema: Cursor<'_>, shape: Shape, keys: &[String], reader: Audience) -> Value {
    let list = ListType::of(schema);
    let merges = match schema.get("type").str() {
        Some("array") => list != ListType::Atomic,
        Some("object") => !is_atomic_map(schema),
        Some(_) => false,
        None => true,
    };
    let shape = if merges { shape } else { Shape::Whole };
    let child = |schema| lower(schema, shape, list.keys(), reader);

    let mut out = Map::new();
    let mut copy = |names: &[&str]| {
        let present = schema.entries().filter(|(name, _)| names.contains(name));
        out.extend(
            present.filter_map(|(name, value)| Some((name.to_owned(), value.value()?.clone()))),
        );
    };
    copy(&BOUNDS);
    if shape == Shape::Whole {
        copy(&LOWER_BOUNDS);
    }
    let is_fragment = shape == Shape::Patch && schema.get("type").exists();
    if schema.get("enum").has_items() && !is_fragment {
        copy(&["enum"]);
    }
    match reader {
        Audience::Validator
            if schema
                .get("format")
                .str()
                .is_some_and(|format| FORMATS.iter().any(|(name, _)| *name == format)) =>
        {
            copy(&["format"])
        }
        Audience::Validator => {}
        Audience::Editor => copy(&["description", "default"]),
    }
    if reader == Audience::Editor && schema.get("pattern").str().is_some_and(is_only_go) {
        out.remove("pattern");
    }
    out.extend(types(schema).map(|types| ("type".to_owned(), types)));
    for (inclusive, exclusive) in [
        ("minimum", "exclusiveMinimum"),
        ("maximum", "exclusiveMaximum"),
    ] {
        let name = if schema.get(exclusive).bool() == Some(true) {
            exclusive
        } else {
            inclusive
        };
        out.extend(
            schema
                .get(inclusive)
                .value()
                .map(|bound| (name.to_owned(), bound.clone())),
        );
    }

    let defaulted = |name: &str| schema.at(&["properties", name, "default"]).exists();
    let required = schema.get("required").items().filter_map(Cursor::str);
    let required =
        required.filter(|name| shape == Shape::Whole || keys.iter().any(|key| key == name));
    let required: Vec<_> = required
        .filter(|name| reader == Audience::Validator || !defaulted(name))
        .collect();
    if !required.is_empty() {
        out.insert("required".into(), json!(required));
    }
    if schema.get("properties").exists() {
        let properties = schema.get("properties").entries().map(|(name, schema)| {
            let may_be_null = reader == Audience::Editor && !required.contains(&name);
            (
                name.to_owned(),
                if may_be_null {
                    or_null(child(schema))
                } else {
                    child(schema)
                },
            )
        });
        out.insert("properties".into(), Value::Object(properties.collect()));
        if reader == Audience::Editor && is_closed(schema) {
            out.insert("additionalProperties".into(), false.into());
        }
    }
    for name in ["items", "additionalProperties"] {
        if schema.get(name).value().is_some_and(Value::is_object) {
            let may_be_null = reader == Audience::Editor && name == "additionalProperties";
            let lowered = child(schema.get(name));
            out.insert(
                name.into(),
                if may_be_null {
                    or_null(lowered)
                } else {
                    lowered
                },
            );
        }
    }
    // Before defaulting, a branch can match or fail for want of a default.
    let combines = schema
        .entries()
        .any(|(keyword, _)| matches!(keyword, "allOf" | "anyOf" | "oneOf" | "not"));
    if combines
        && (reader == Audience::Validator
            || !schema
                .get("properties")
                .entries()
                .any(|(name, _)| defaulted(name)))
    {
        out.extend(combinators(schema, shape, reader));
    }
    Value::Object(out)
}

/// Editors read patterns as JavaScript does, and would refuse good values for these.
fn is_only_go(pattern: &str) -> bool {
    let has_flags = pattern
        .split("(?")
        .skip(1)
        .any(|group| !group.starts_with(':'));
    has_flags
        || ["[:", r"\p", r"\P", r"\A", r"\z", r"\Q", r"\x{"]
            .iter()
            .any(|mark| pattern.contains(mark))
}

/// The API server drops a null before it validates, and templates leave many.
fn or_null(mut schema: Value) -> Value {
    if let Some(name @ Value::String(_)) = schema.get_mut("type") {
        *name = json!([name.take()]);
    }
    for (keyword, null) in [("type", json!("null")), ("enum", Value::Null)] {
        if let Some(Value::Array(allowed)) = schema.get_mut(keyword)
            && !allowed.contains(&null)
        {
            allowed.push(null);
        }
    }
    schema
}

fn is_closed(schema: Cursor<'_>) -> bool {
    let open = [
        "x-kubernetes-preserve-unknown-fields",
        "x-kubernetes-embedded-resource",
    ];
    schema.get("type").exists()
        && open
            .iter()
            .all(|name| schema.get(name).bool() != Some(true))
}

fn types(schema: Cursor<'_>) -> Option<Value> {
    let mut types = match schema.get("x-kubernetes-int-or-string").bool() {
        Some(true) => vec!["integer", "string"],
        _ => vec![schema.get("type").str().filter(|name| !name.is_empty())?],
    };
    types.extend((schema.get("nullable").bool() == Some(true)).then_some("null"));
    Some(if let [only] = types.as_slice() {
        json!(only)
    } else {
        json!(types)
    })
}

fn combinators(schema: Cursor<'_>, shape: Shape, reader: Audience) -> Map<String, Value> {
    let branches = |name, shape| -> Vec<_> {
        schema
            .get(name)
            .items()
            .map(|one| lower(one, shape, &[], reader))
            .collect()
    };
    let mut out = Map::new();
    let restates_type = schema.get("x-kubernetes-int-or-string").bool() == Some(true)
        && schema
            .get("anyOf")
            .items()
            .all(|branch| branch.entries().all(|(keyword, _)| keyword == "type"));
    if schema.get("anyOf").has_items() && !restates_type {
        out.insert("anyOf".into(), branches("anyOf", shape).into());
    }
    if schema.get("allOf").has_items() {
        out.insert("allOf".into(), branches("allOf", shape).into());
    }
    if shape == Shape::Whole {
        if schema.get("oneOf").has_items() {
            let branches = branches("oneOf", shape);
            let one_of = if schema.get("oneOf").items().any(takes_too_much) {
                json!([{"anyOf": branches}])
            } else {
                branches.into()
            };
            out.insert("oneOf".into(), one_of);
        }
        if schema.get("not").exists() && !takes_too_much(schema.get("not")) {
            out.insert("not".into(), lower(schema.get("not"), shape, &[], reader));
        }
    } else if schema.get("oneOf").has_items() && schema.get("oneOf").items().all(only_requires) {
        // The stored object can supply the one alternative, but cannot take a second away.
        let branches = branches("oneOf", Shape::Whole);
        out.insert("if".into(), json!({"anyOf": branches}));
        out.insert("then".into(), json!({"oneOf": branches}));
    }
    if !out.is_empty() && schema.get("nullable").bool() == Some(true) {
        return Map::from_iter([
            ("if".to_owned(), json!({"type": "null"})),
            ("else".to_owned(), out.into()),
        ]);
    }
    out
}

/// Whether a value may match here and not in the API server. Such a match must not count against
/// the value.
fn takes_too_much(schema: Cursor<'_>) -> bool {
    let branches = ["allOf", "anyOf", "oneOf"]
        .into_iter()
        .flat_map(|name| schema.get(name).items());
    let properties = schema
        .get("properties")
        .entries()
        .map(|(_, property)| property);
    let others = ["items", "not"]
        .into_iter()
        .map(|name| schema.get(name))
        .filter(|child| child.exists());
    schema.get("format").str().is_some_and(is_approximate)
        || schema
            .get("pattern")
            .str()
            .is_some_and(|pattern| Pattern::shared(pattern).regex().is_none())
        || branches.chain(properties).chain(others).any(takes_too_much)
}

fn only_requires(branch: Cursor<'_>) -> bool {
    let says_nothing = |(_, property): (&str, Cursor<'_>)| property.entries().next().is_none();
    branch.entries().all(|(keyword, value)| {
        keyword == "required" || keyword == "properties" && value.entries().all(says_nothing)
    })
}
