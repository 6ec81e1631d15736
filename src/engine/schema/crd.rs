//! A CustomResourceDefinition, reduced to what validation needs.

use std::sync::OnceLock;

use serde_json::Value;

use super::keywords::Keywords;
use super::node::SchemaNode;
use crate::engine::model::Shape;
use crate::engine::model::cursor::Cursor;
use crate::engine::model::kind::{Gvk, KindScope};

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum SchemaSource {
    Cluster,
    File,
    BuiltIn,
}

#[derive(Debug, thiserror::Error)]
pub enum CrdError {
    #[error("{0} is not supported; convert it to apiextensions.k8s.io/v1")]
    ApiVersion(String),
    #[error("{0} is missing")]
    Missing(&'static str),
    #[error("version {0} has no schema.openAPIV3Schema")]
    NoSchema(String),
    #[error("the schema of version {version} is not valid: {cause}")]
    Schema { version: String, cause: String },
}

pub struct Crd {
    pub group: String,
    pub kind: String,
    pub plural: String,
    pub scope: KindScope,
    pub source: SchemaSource,
    pub versions: Vec<CrdVersion>,
}

pub struct CrdVersion {
    pub name: String,
    pub served: bool,
    pub storage: bool,
    pub deprecated: bool,
    /// With a status subresource, an ordinary write cannot change `status`.
    pub has_status_subresource: bool,
    /// JSON text without descriptions: a fraction of the tree's size, and most versions are never
    /// used.
    schema: Box<str>,
    node: OnceLock<SchemaNode>,
    whole: OnceLock<Result<Keywords, String>>,
    patch: OnceLock<Result<Keywords, String>>,
}

pub fn is_crd(object: &Value) -> bool {
    Gvk::of(object).is_some_and(|gvk| {
        gvk.group == "apiextensions.k8s.io" && gvk.kind == "CustomResourceDefinition"
    })
}

impl Crd {
    pub fn new(mut definition: Value, source: SchemaSource) -> Result<Self, CrdError> {
        if let Some(gvk) = Gvk::of(&definition).filter(|gvk| gvk.version != "v1") {
            return Err(CrdError::ApiVersion(gvk.api_version()));
        }
        let versions = definition
            .pointer_mut("/spec/versions")
            .and_then(Value::as_array_mut);
        let versions = versions
            .filter(|versions| !versions.is_empty())
            .ok_or(CrdError::Missing("spec.versions"))?;
        let versions = versions
            .iter_mut()
            .map(CrdVersion::new)
            .collect::<Result<_, _>>()?;
        let spec = Cursor::new(&definition).get("spec");
        let text = |fields: &[&'static str], name| {
            spec.at(fields)
                .str()
                .map(str::to_owned)
                .ok_or(CrdError::Missing(name))
        };
        Ok(Self {
            group: text(&["group"], "spec.group")?,
            kind: text(&["names", "kind"], "spec.names.kind")?,
            plural: text(&["names", "plural"], "spec.names.plural")?,
            scope: if spec.get("scope").str() == Some("Cluster") {
                KindScope::Cluster
            } else {
                KindScope::Namespaced
            },
            source,
            versions,
        })
    }

    pub fn name(&self) -> String {
        format!("{}.{}", self.plural, self.group)
    }

    pub fn served(&self, version: &str) -> Option<&CrdVersion> {
        self.versions
            .iter()
            .find(|candidate| candidate.served && candidate.name == version)
    }

    pub fn storage(&self) -> Option<&CrdVersion> {
        self.versions.iter().find(|version| version.storage)
    }

    /// The version to read objects in.
    pub fn preferred(&self) -> Option<&CrdVersion> {
        self.storage()
            .filter(|version| version.served)
            .or_else(|| self.versions.iter().find(|version| version.served))
    }
}

impl CrdVersion {
    fn new(version: &mut Value) -> Result<Self, CrdError> {
        let name = version
            .get("name")
            .and_then(Value::as_str)
            .ok_or(CrdError::Missing("a version's name"))?
            .to_owned();
        let schema = version
            .pointer_mut("/schema/openAPIV3Schema")
            .filter(|schema| schema.is_object());
        let schema = schema.ok_or_else(|| CrdError::NoSchema(name.clone()))?;
        strip_and_check(schema).map_err(|cause| CrdError::Schema {
            version: name.clone(),
            cause,
        })?;
        let schema = schema.to_string().into();
        let version = Cursor::new(version);
        let flag = |name| version.get(name).bool() == Some(true);
        Ok(Self {
            name,
            served: flag("served"),
            storage: flag("storage"),
            deprecated: flag("deprecated"),
            has_status_subresource: version.at(&["subresources", "status"]).exists(),
            schema,
            node: OnceLock::new(),
            whole: OnceLock::new(),
            patch: OnceLock::new(),
        })
    }

    /// The OpenAPI schema, without descriptions.
    pub fn schema(&self) -> Value {
        crate::engine::model::json::parse_own(&self.schema).unwrap_or_default()
    }

    pub fn node(&self) -> &SchemaNode {
        self.node.get_or_init(|| SchemaNode::root(&self.schema()))
    }

    pub(super) fn keywords(&self, shape: Shape) -> Result<&Keywords, &String> {
        let slot = if shape == Shape::Whole {
            &self.whole
        } else {
            &self.patch
        };
        let compile = || {
            let mut schema = self.schema();
            self.node.get_or_init(|| SchemaNode::root(&schema));
            if let Some(Value::Object(properties)) = schema
                .get_mut("properties")
                .filter(|_| self.has_status_subresource)
            {
                properties.remove("status");
            }
            Keywords::compile(&schema, shape)
        };
        slot.get_or_init(compile).as_ref()
    }
}

/// Drops descriptions, and names the first keyword that holds the wrong thing.
fn strip_and_check(schema: &mut Value) -> Result<(), String> {
    let Value::Object(keywords) = schema else {
        return Err("a schema is not a map".into());
    };
    keywords.remove("description");
    for (keyword, value) in keywords {
        let well_formed = match (keyword.as_str(), &mut *value) {
            ("properties", Value::Object(properties)) => {
                for (name, property) in properties
                    .iter_mut()
                    .filter(|(_, property)| !property.is_null())
                {
                    strip_and_check(property).map_err(|cause| format!("{name}: {cause}"))?;
                }
                true
            }
            ("items" | "additionalProperties" | "not", Value::Object(_)) => {
                strip_and_check(value).map(|()| true)?
            }
            ("allOf" | "anyOf" | "oneOf", Value::Array(branches)) => branches
                .iter_mut()
                .try_for_each(strip_and_check)
                .map(|()| true)?,
            (_, Value::Null) => true,
            ("properties" | "items" | "not" | "allOf" | "anyOf" | "oneOf" | "$ref", _) => false,
            ("type", name) => {
                matches!(
                    name.as_str(),
                    Some("object" | "array" | "string" | "integer" | "number" | "boolean" | "")
                )
            }
            ("pattern", pattern) => pattern.is_string(),
            ("required" | "enum" | "x-kubernetes-validations", list) => list.is_array(),
            ("minimum" | "maximum" | "multipleOf", bound) => bound.is_number(),
            (
                "minLength" | "maxLength" | "minItems" | "maxItems" | "minProperties"
                | "maxProperties",
                n,
            ) => n.is_u64(),
            _ => true,
        };
        if !well_formed {
            return Err(format!(
                "{keyword} cannot be {}",
                crate::engine::model::finding::quoted(value)
            ));
        }
    }
    Ok(())
}
