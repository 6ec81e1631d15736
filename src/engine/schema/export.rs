//! JSON Schemas of whole documents, for editors.

use serde_json::{Map, Value, json};

use super::SchemaSource;
use super::lower::{Audience, json_schema};
use crate::engine::model::Shape;
use crate::engine::model::cursor::Cursor;

/// The newest draft that every common editor reads. The lowered schemas use nothing that differs in
/// later ones.
const DRAFT: &str = "http://json-schema.org/draft-07/schema#";

pub struct Exported<'a> {
    pub group: &'a str,
    pub version: &'a str,
    /// With the variant's suffix.
    pub kind: String,
    pub schema: Value,
}

/// One served version of a CRD.
struct Type<'a> {
    api_version: String,
    kind: &'a str,
    version: Cursor<'a>,
    source: SchemaSource,
}

/// The whole, List and Patch variants of each served version.
pub fn schemas(definition: &Value, source: SchemaSource) -> Vec<Exported<'_>> {
    let spec = Cursor::new(definition).get("spec");
    let text = |cursor| Cursor::str(cursor).unwrap_or_default();
    let group = text(spec.get("group"));
    let kind = text(spec.at(&["names", "kind"]));
    let mut exported = Vec::new();
    for version in spec
        .get("versions")
        .items()
        .filter(|version| version.get("served").bool() == Some(true))
    {
        let name = text(version.get("name"));
        let one = Type {
            api_version: format!("{group}/{name}"),
            kind,
            version,
            source,
        };
        for (suffix, mut schema) in [
            ("", one.object(Shape::Whole)),
            ("List", one.list()),
            ("Patch", one.object(Shape::Patch)),
        ] {
            let kind = [kind, suffix].concat();
            schema.extend([
                ("$schema".into(), DRAFT.into()),
                ("title".into(), format!("{} {kind}", one.api_version).into()),
            ]);
            exported.push(Exported {
                group,
                version: name,
                kind,
                schema: schema.into(),
            });
        }
    }
    exported
}

impl Type<'_> {
    fn object(&self, shape: Shape) -> Map<String, Value> {
        let written = self.version.at(&["schema", "openAPIV3Schema"]);
        let mut root = into_map(
            written
                .value()
                .map(|schema| json_schema(schema, shape, Audience::Editor)),
        );
        let mut properties = into_map(root.remove("properties"));
        // An ordinary write ignores a status that has its own subresource, and a built-in schema
        // may not list `spec`.
        if self.version.at(&["subresources", "status"]).exists() {
            properties.insert("status".into(), json!({}));
        }
        if self.source == SchemaSource::BuiltIn {
            properties.entry("spec").or_insert(json!({}));
        }
        let kinds = if shape == Shape::Patch {
            json!([self.kind, format!("{}Patch", self.kind)])
        } else {
            json!([self.kind])
        };
        properties.insert(
            "metadata".into(),
            metadata(shape, properties.get("metadata")),
        );
        properties.extend([
            ("apiVersion".into(), json!({"enum": [self.api_version]})),
            ("kind".into(), json!({"enum": kinds})),
        ]);

        let identity = ["apiVersion", "kind", "metadata"];
        let own = root.remove("required").unwrap_or_default();
        let own = Cursor::new(&own)
            .items()
            .filter_map(Cursor::str)
            .filter(|name| !identity.contains(name) && *name != "status");
        let is_open = self.source != SchemaSource::BuiltIn
            && written.get("x-kubernetes-preserve-unknown-fields").bool() == Some(true);
        root.extend(into_map(Some(json!({
            "type": "object",
            "required": own.chain(identity).collect::<Vec<_>>(),
            "properties": properties,
            "additionalProperties": is_open,
        }))));
        root
    }

    fn list(&self) -> Map<String, Value> {
        // The items of a typed list may leave their type out.
        let mut item = self.object(Shape::Whole);
        if let Some(Value::Array(required)) = item.get_mut("required") {
            required.retain(|name| name != "apiVersion" && name != "kind");
        }
        into_map(Some(json!({
            "type": "object",
            "required": ["apiVersion", "kind", "items"],
            "properties": {
                "apiVersion": {"enum": [self.api_version]},
                "kind": {"enum": [format!("{}List", self.kind)]},
                "metadata": {"type": "object"},
                "items": {"type": "array", "items": item},
            },
            "additionalProperties": false,
        })))
    }
}

fn into_map(value: Option<Value>) -> Map<String, Value> {
    if let Some(Value::Object(fields)) = value {
        fields
    } else {
        Map::new()
    }
}

/// A CRD may narrow the name, and says nothing of the other fields.
fn metadata(shape: Shape, declared: Option<&Value>) -> Value {
    let text = json!({"type": ["string", "null"]});
    let texts = json!({"type": ["object", "null"], "additionalProperties": text});
    let name = declared
        .and_then(|declared| declared.pointer("/properties/name"))
        .unwrap_or(&text);
    let mut properties = into_map(Some(json!({
        "name": name, "generateName": text, "namespace": text,
        "labels": texts, "annotations": texts,
        "finalizers": {"type": ["array", "null"], "items": text},
        "ownerReferences": {"type": ["array", "null"], "items": {"type": "object"}},
    })));
    let set_by_server = [
        "creationTimestamp",
        "deletionGracePeriodSeconds",
        "deletionTimestamp",
        "generation",
        "managedFields",
        "resourceVersion",
        "selfLink",
        "uid",
    ];
    properties.extend(set_by_server.map(|name| (name.to_owned(), json!({}))));
    let names: &[_] = if shape == Shape::Patch {
        &["name"]
    } else {
        &["name", "generateName"]
    };
    let has_name: Vec<_> = names
        .iter()
        .map(|name| json!({"required": [name]}))
        .collect();
    json!({
        "type": "object",
        "properties": properties,
        "additionalProperties": false,
        "anyOf": has_name,
    })
}
