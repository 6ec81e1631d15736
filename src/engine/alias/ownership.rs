//! The entries of `managedFields`, and their `fieldsV1` sets.

use serde_json::Value;

use crate::engine::model::cursor::Cursor;
use crate::engine::model::path::{FieldPath, Trail};
use crate::engine::schema::SchemaNode;

/// The schema below one key of `fieldsV1`: `f:name` is a field, and `k:`, `v:` and `i:` are list
/// items. `Err` is a field that the schema lacks.
fn below<'a, 'k>(node: &'a SchemaNode, key: &'k str) -> Result<Option<&'a SchemaNode>, &'k str> {
    match key.strip_prefix("f:") {
        Some(name) if !node.keeps(name) => Err(name),
        Some(name) => Ok(node.field(name).filter(|_| !node.is_identity(name))),
        None => Ok((key != ".").then(|| node.item())),
    }
}

pub fn undeclared(node: &SchemaNode, fields: Cursor<'_>, trail: Trail<'_>) -> Option<FieldPath> {
    fields
        .entries()
        .find_map(|(key, owned)| match below(node, key) {
            Err(name) => Some(trail.to_path().field(name)),
            Ok(child) => undeclared(
                child?,
                owned,
                key.strip_prefix("f:")
                    .map_or(trail, |name| Trail::Field(&trail, name)),
            ),
        })
}

pub fn drop_undeclared(node: &SchemaNode, fields: &mut Value) {
    let Value::Object(fields) = fields else {
        return;
    };
    fields.retain(|key, owned| {
        below(node, key)
            .map(|child| child.map(|child| drop_undeclared(child, owned)))
            .is_ok()
    });
}

/// Two entries with one key would make the next write drop one, with every field that it owned.
pub fn merge_entry(first: &mut Value, second: Value) {
    let (Value::Object(first), Value::Object(mut second)) = (first, second) else {
        return;
    };
    if let Some(time) = second
        .remove("time")
        .filter(|time| time.as_str() > first.get("time").and_then(Value::as_str))
    {
        first.insert("time".into(), time);
    }
    match (first.get_mut("fieldsV1"), second.remove("fieldsV1")) {
        (Some(ours), Some(theirs)) => unite(ours, theirs),
        (None, Some(theirs)) => _ = first.insert("fieldsV1".into(), theirs),
        (_, None) => {}
    }
}

fn unite(ours: &mut Value, theirs: Value) {
    let (Value::Object(ours), Value::Object(theirs)) = (ours, theirs) else {
        return;
    };
    for (key, mut theirs) in theirs {
        let Some(ours) = ours.get_mut(&key) else {
            ours.insert(key, theirs);
            continue;
        };
        // `{}` owns the field itself, which beside children is written as ".".
        let is_leaf = |set: &Value| set.as_object().is_some_and(serde_json::Map::is_empty);
        if is_leaf(ours) != is_leaf(&theirs)
            && let Value::Object(theirs) = &mut theirs
        {
            theirs.insert(".".into(), serde_json::Map::new().into());
        }
        unite(ours, theirs);
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn owning_a_field_itself_survives_a_union_with_its_children() {
        let mut ours = json!({"f:spec": {}});
        unite(&mut ours, json!({"f:spec": {"f:a": {}}}));
        assert_eq!(ours, json!({"f:spec": {".": {}, "f:a": {}}}));
    }
}
