//! A CRD's structural schema, in the form that the walks over an object need.

use std::collections::HashMap;
use std::sync::OnceLock;

use serde_json::Value;

use super::cel::{CelRule, PassMemo};
use super::formats::is_known_to_server;
use crate::engine::model::cursor::Cursor;
use crate::engine::model::json::is_same_name;
use crate::engine::model::path::{FieldPath, Segment};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Type {
    #[default]
    Any,
    Object,
    Array,
    Text(TextFormat),
    Integer,
    Number,
    Boolean,
}

/// The formats that give a string another type in CEL.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextFormat {
    Plain,
    Bytes,
    Date,
    DateTime,
    Duration,
}

#[derive(Debug, Default, PartialEq, Eq)]
pub enum ListType {
    #[default]
    Atomic,
    Set,
    Map(Vec<String>),
}

#[derive(Debug, Default)]
pub struct SchemaNode {
    pub ty: Type,
    pub nullable: bool,
    /// A string whose format the API server checks.
    pub has_format: bool,
    pub default: Option<Value>,
    /// Sorted by name.
    pub properties: Vec<(Box<str>, SchemaNode)>,
    /// The [`sketch`] of each name in `properties`.
    sketches: Vec<u32>,
    /// The positions in `properties` of those with a default.
    defaulted: Vec<usize>,
    pub additional: Option<Box<SchemaNode>>,
    pub items: Option<Box<SchemaNode>>,
    pub list: ListType,
    atomic_map: bool,
    pub keeps_unknown_fields: bool,
    /// Has its own `apiVersion`, `kind` and `metadata`.
    pub is_resource: bool,
    pub rules: Vec<CelRule>,
    pub memo: OnceLock<PassMemo>,
    /// This node or one below it has CEL rules.
    pub has_rules: bool,
}

/// The schema of a value about which nothing is declared.
pub static UNDECLARED: SchemaNode = SchemaNode {
    ty: Type::Any,
    nullable: true,
    has_format: false,
    default: None,
    properties: Vec::new(),
    sketches: Vec::new(),
    defaulted: Vec::new(),
    additional: None,
    items: None,
    list: ListType::Atomic,
    atomic_map: false,
    keeps_unknown_fields: true,
    is_resource: false,
    rules: Vec::new(),
    memo: OnceLock::new(),
    has_rules: false,
};

/// Tells most names apart. A node is large, so a search among these touches far less memory than
/// one among the nodes.
fn sketch(name: &str) -> u32 {
    let bytes = name.as_bytes();
    let [first, last] = [bytes.first(), bytes.last()].map(|byte| byte.copied().unwrap_or(0));
    u32::from_le_bytes([first, last, bytes.len() as u8, 0])
}

impl SchemaNode {
    pub fn root(schema: &Value) -> Self {
        Self {
            is_resource: true,
            ..Self::new(Cursor::new(schema), false)
        }
    }

    fn new(schema: Cursor<'_>, in_open_list: bool) -> Self {
        let flag = |name| schema.get(name).bool() == Some(true);
        let keeps_unknown_fields = in_open_list || flag("x-kubernetes-preserve-unknown-fields");
        let mut properties: Vec<_> = schema
            .get("properties")
            .entries()
            .map(|(name, child)| (Box::from(name), Self::new(child, false)))
            .collect();
        properties.sort_by(|a: &(Box<str>, _), b| a.0.cmp(&b.0));
        let additional = match schema.get("additionalProperties").value() {
            Some(Value::Object(_)) => Some(Self::new(schema.get("additionalProperties"), false)),
            Some(Value::Bool(true)) => Some(Self {
                nullable: true,
                keeps_unknown_fields: true,
                ..Self::default()
            }),
            _ => None,
        };
        let items = schema
            .get("items")
            .exists()
            .then(|| Self::new(schema.get("items"), keeps_unknown_fields));
        let rules: Vec<_> = schema
            .get("x-kubernetes-validations")
            .items()
            .filter_map(CelRule::new)
            .collect();
        let mut children = properties
            .iter()
            .map(|(_, child)| child)
            .chain(&additional)
            .chain(&items);
        Self {
            ty: Type::of(schema),
            nullable: flag("nullable"),
            has_format: schema.get("type").str() == Some("string")
                && is_known_to_server(schema.get("format").str()),
            default: schema.get("default").value().cloned(),
            has_rules: !rules.is_empty() || children.any(|child| child.has_rules),
            sketches: properties.iter().map(|(name, _)| sketch(name)).collect(),
            defaulted: (0..)
                .zip(&properties)
                .filter(|(_, (_, child))| child.default.is_some())
                .map(|(at, _)| at)
                .collect(),
            list: ListType::of(schema),
            atomic_map: is_atomic_map(schema),
            is_resource: flag("x-kubernetes-embedded-resource"),
            additional: additional.map(Box::new),
            items: items.map(Box::new),
            keeps_unknown_fields,
            properties,
            rules,
            memo: OnceLock::new(),
        }
    }

    /// The schema of a declared field, or of a map's values.
    pub fn field(&self, name: &str) -> Option<&SchemaNode> {
        let wanted = sketch(name);
        let mut declared = self.sketches.iter().zip(&self.properties);
        declared
            .find(|(own, (declared, _))| **own == wanted && is_same_name(declared, name))
            .map(|(_, (_, child))| child)
            .or(self.additional.as_deref())
    }

    pub fn at(&self, path: &FieldPath) -> Option<&SchemaNode> {
        path.0.iter().try_fold(self, |node, segment| match segment {
            Segment::Field(name) => node.field(name),
            Segment::Index(_) => Some(node.item()),
        })
    }

    pub fn item(&self) -> &SchemaNode {
        self.items.as_deref().unwrap_or(&UNDECLARED)
    }

    pub fn defaults(&self) -> impl Iterator<Item = (&str, &Value)> {
        let defaulted = self
            .defaulted
            .iter()
            .filter_map(|at| self.properties.get(*at));
        defaulted.filter_map(|(name, child)| Some((&**name, child.default.as_ref()?)))
    }

    /// Whether the API server keeps this field of an object.
    pub fn keeps(&self, name: &str) -> bool {
        self.keeps_unknown_fields || self.is_identity(name) || self.field(name).is_some()
    }

    /// Whether this field is one that the API server reads itself, whatever the schema says.
    pub fn is_identity(&self, name: &str) -> bool {
        self.is_resource && matches!(name, "apiVersion" | "kind" | "metadata")
    }

    /// Whether a patch that leaves out the field at `path` keeps the stored one.
    pub fn merges_down_to(&self, path: &FieldPath) -> bool {
        let mut parents = (0..path.0.len())
            .map(|length| FieldPath(path.0.iter().take(length).cloned().collect()));
        parents.all(|parent| self.at(&parent).is_none_or(SchemaNode::merges))
    }

    /// Whether a patch merges into the stored value, instead of replacing it.
    pub fn merges(&self) -> bool {
        match self.ty {
            Type::Array => self.list != ListType::Atomic,
            Type::Object | Type::Any => !self.atomic_map,
            _ => false,
        }
    }
}

impl Type {
    fn of(schema: Cursor<'_>) -> Self {
        match (schema.get("type").str(), schema.get("format").str()) {
            (Some("object"), _) => Self::Object,
            (Some("array"), _) => Self::Array,
            (Some("integer"), _) => Self::Integer,
            (Some("number"), _) => Self::Number,
            (Some("boolean"), _) => Self::Boolean,
            (Some("string"), Some("byte")) => Self::Text(TextFormat::Bytes),
            (Some("string"), Some("date")) => Self::Text(TextFormat::Date),
            (Some("string"), Some("date-time")) => Self::Text(TextFormat::DateTime),
            (Some("string"), Some("duration")) => Self::Text(TextFormat::Duration),
            (Some("string"), _) => Self::Text(TextFormat::Plain),
            _ => Self::Any,
        }
    }
}

pub fn is_atomic_map(schema: Cursor<'_>) -> bool {
    schema.get("x-kubernetes-map-type").str() == Some("atomic")
}

impl ListType {
    pub fn of(schema: Cursor<'_>) -> Self {
        let keys = schema
            .get("x-kubernetes-list-map-keys")
            .items()
            .filter_map(Cursor::str);
        match schema.get("x-kubernetes-list-type").str() {
            Some("set") => Self::Set,
            Some("map") => Self::Map(keys.map(str::to_owned).collect()),
            _ => Self::Atomic,
        }
    }

    pub fn keys(&self) -> &[String] {
        if let Self::Map(keys) = self {
            keys
        } else {
            &[]
        }
    }

    /// What makes an item of a set or map list distinct.
    pub fn identity<'a>(&self, item: &'a Value) -> Vec<Option<&'a Value>> {
        match self {
            Self::Map(keys) => keys.iter().map(|key| item.get(key)).collect(),
            Self::Atomic | Self::Set => vec![Some(item)],
        }
    }

    /// The items that a new item can be paired with. Only a map list's items have an identity over
    /// time.
    pub fn pairable<'a>(
        &self,
        old: Option<&'a Value>,
    ) -> HashMap<Vec<Option<&'a Value>>, &'a Value> {
        let items = old
            .and_then(Value::as_array)
            .filter(|_| matches!(self, Self::Map(_)));
        items
            .into_iter()
            .flatten()
            .rev()
            .map(|item| (self.identity(item), item))
            .collect()
    }
}
