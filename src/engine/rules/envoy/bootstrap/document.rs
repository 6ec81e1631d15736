//! Works out the bootstrap that an EnvoyProxy ends up with.

use serde_json::{Map, Value};

use super::expansion;
use super::outline::{self, opaque};
use super::patching::{self, PatchStop};
use crate::engine::languages::yaml;
use crate::engine::model::budget::Budget;
use crate::engine::model::cursor::Cursor;
use crate::engine::rules::Subject;

/// Operations that are followed. Each may shift a whole list, so without a bound the cost would be
/// quadratic.
const MOST_PATCHES: usize = 1024;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Method {
    Replace,
    Merge,
    JsonPatch,
}

pub struct Bootstrap<'a> {
    pub method: Method,
    /// `value` or `jsonPatches`.
    pub at: Cursor<'a>,
    pub outcome: Assembled<'a>,
}

pub enum Assembled<'a> {
    /// With every key in snake_case.
    Document(Value),
    PatchMisses(Cursor<'a>),
}

impl<'a> Bootstrap<'a> {
    /// `None` when there is no bootstrap, or no telling what it comes to.
    pub fn of(subject: &Subject<'a>) -> Option<Self> {
        let (method, at) = source(subject)?;
        let written = || Some(normalised(parsed(at.str()?, subject.budget)?.ok()?));
        let outcome = match method {
            Method::JsonPatch => patched(at)?,
            Method::Replace => Assembled::Document(written()?),
            Method::Merge => {
                let mut document = normalised(outline::default_bootstrap());
                merge(&mut document, written()?);
                Assembled::Document(document)
            }
        };
        Some(Self {
            method,
            at,
            outcome,
        })
    }

    pub fn document(&self) -> Option<&Value> {
        match &self.outcome {
            Assembled::Document(document) => Some(document),
            Assembled::PatchMisses(_) => None,
        }
    }
}

/// The method, and its `value` or `jsonPatches`.
pub fn source<'a>(subject: &Subject<'a>) -> Option<(Method, Cursor<'a>)> {
    let bootstrap = subject.spec.get("bootstrap");
    match bootstrap.get("type").str_or("Replace")? {
        "Replace" => Some((Method::Replace, bootstrap.get("value"))),
        "Merge" => Some((Method::Merge, bootstrap.get("value"))),
        "JSONPatch" => Some((Method::JsonPatch, bootstrap.get("jsonPatches"))),
        _ => None,
    }
}

/// The map as it is written, or why it is none. `None` when the text is too large to build.
pub fn parsed(text: &str, budget: &Budget) -> Option<Result<Value, String>> {
    expansion::check(text, budget).ok()?;
    Some(match yaml::parse(text) {
        Ok(Value::Null) => Ok(Map::new().into()),
        Ok(document @ Value::Object(_)) => Ok(document),
        Ok(_) => {
            Err("the bootstrap is not a map (start it with fields such as stats_config)".to_owned())
        }
        Err(error) => Err(format!("the bootstrap is not YAML: {error}")),
    })
}

fn patched(patches: Cursor<'_>) -> Option<Assembled<'_>> {
    if patches.items().len() > MOST_PATCHES {
        return None;
    }
    let mut document = outline::default_bootstrap();
    match patches
        .items()
        .try_for_each(|operation| patching::apply(&mut document, operation))
    {
        Ok(()) => Some(Assembled::Document(normalised(document))),
        Err(PatchStop::Miss(at)) => Some(Assembled::PatchMisses(at)),
        Err(PatchStop::Unsure) => None,
    }
}

fn snake_case(name: &str) -> String {
    let mut snake = String::with_capacity(name.len());
    for character in name.chars() {
        if character.is_ascii_uppercase() {
            snake.push('_');
        }
        snake.push(character.to_ascii_lowercase());
    }
    snake
}

/// Envoy takes each field in either spelling, and null for a field that is not set.
fn normalised(value: Value) -> Value {
    match value {
        Value::Array(items) => items.into_iter().map(normalised).collect(),
        Value::Object(fields) => {
            let mut map = Map::new();
            for (name, value) in fields.into_iter().filter(|(_, value)| !value.is_null()) {
                map.entry(snake_case(&name))
                    .and_modify(|spelled_twice| *spelled_twice = opaque())
                    .or_insert(normalised(value));
            }
            map.into()
        }
        scalar => scalar,
    }
}

/// Whether protobuf treats a value as not set.
pub fn is_unset(value: &Value) -> bool {
    match value {
        Value::Null | Value::Bool(false) => true,
        Value::Number(number) => number.as_f64() == Some(0.0),
        // With the zero values of the enums in the parts that are compared.
        Value::String(text) => matches!(text.as_str(), "" | "0" | "TCP" | "UNKNOWN" | "AUTO"),
        Value::Array(items) => items.is_empty(),
        Value::Bool(true) | Value::Object(_) => false,
    }
}

/// As protobuf merges: maps field by field, lists by appending, and single values when they are
/// set.
fn merge(into: &mut Value, fragment: Value) {
    match (into, fragment) {
        (Value::Object(fields), Value::Object(more)) => {
            more.into_iter()
                .for_each(|(name, value)| merge(fields.entry(name).or_insert(Value::Null), value));
        }
        (Value::Array(items), Value::Array(more)) => items.extend(more),
        (into, value) if into.is_null() || !is_unset(&value) => *into = value,
        _ => {}
    }
}
