//! Envoy's schemas, which `build.rs` takes from its descriptors. They are read on first use.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use super::constraints::Constraints;

pub static TABLE: LazyLock<Table<'static>> = LazyLock::new(|| {
    // A test holds that this parses. An empty table would make every type unknown.
    serde_json::from_str(include_str!(concat!(env!("OUT_DIR"), "/envoy.json"))).unwrap_or_default()
});

pub const ANY: &str = "google.protobuf.Any";

#[derive(Default, Deserialize)]
pub struct Table<'t> {
    #[serde(borrow)]
    pub messages: BTreeMap<&'t str, MessageType<'t>>,
    pub enums: BTreeMap<&'t str, Enum<'t>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct MessageType<'t> {
    #[serde(borrow)]
    pub fields: Box<[Field<'t>]>,
    pub required_oneofs: Box<[&'t str]>,
    /// Names of fields that were removed.
    pub reserved: Box<[&'t str]>,
}

#[derive(Deserialize)]
pub struct Field<'t> {
    pub name: &'t str,
    /// The camelCase name, where it differs.
    pub json_name: Option<&'t str>,
    #[serde(default)]
    pub count: Count,
    pub kind: FieldType<'t>,
    pub oneof: Option<&'t str>,
    pub rules: Option<Box<Constraints>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Count {
    #[default]
    One,
    List,
    Map,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum FieldType<'t> {
    Float,
    Int32,
    Int64,
    Uint32,
    Uint64,
    Bool,
    String,
    Bytes,
    Enum(&'t str),
    Message(&'t str),
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Enum<'t> {
    #[serde(borrow)]
    pub values: Box<[(&'t str, i32)]>,
    pub reserved: Box<[&'t str]>,
}

impl<'t> MessageType<'t> {
    /// By either of its spellings.
    pub fn field(&self, name: &str) -> Option<&Field<'t>> {
        let mut fields = self.fields.iter();
        fields.find(|field| field.name == name || field.json_name == Some(name))
    }
}

/// A message by a type URL, of which only the part after the last slash counts.
pub fn message_at(url: &str) -> Option<(&'static str, &'static MessageType<'static>)> {
    let (name, message) = TABLE.messages.get_key_value(type_name(url))?;
    Some((name, message))
}

pub fn type_name(url: &str) -> &str {
    url.rsplit('/').next().unwrap_or(url)
}

/// `Cluster` for `envoy.config.cluster.v3.Cluster`.
pub fn short_name(name: &str) -> &str {
    name.rsplit('.').next().unwrap_or(name)
}

/// What may stand at one place of a resource.
#[derive(Clone, Copy)]
pub struct Slot {
    pub kind: FieldType<'static>,
    pub count: Count,
    pub rules: Option<&'static Constraints>,
    /// The message and the field that this is the value, or an item, of. Empty at the top.
    pub owner: &'static str,
    pub field: &'static str,
    /// Whether Envoy applies its validation rules here.
    pub is_validated: bool,
}

impl Slot {
    pub fn of_message(name: &'static str) -> Self {
        Self {
            kind: FieldType::Message(name),
            count: Count::One,
            rules: None,
            owner: "",
            field: "",
            is_validated: true,
        }
    }

    /// A field of `owner`, which is the message in this slot.
    pub fn field(self, owner: &'static str, field: &'static Field<'static>) -> Self {
        // Envoy unpacks typed metadata only for a filter that asks for it.
        let is_skipped =
            self.rules.is_some_and(|rules| rules.skip) || field.name == "typed_filter_metadata";
        Self {
            kind: field.kind,
            count: field.count,
            rules: field.rules.as_deref(),
            owner,
            field: field.name,
            is_validated: self.is_validated && !is_skipped,
        }
    }

    /// An item of this list, or a value of this map.
    pub fn item(self) -> Self {
        Self {
            count: Count::One,
            rules: self.rules.and_then(|rules| rules.items.as_deref()),
            ..self
        }
    }

    pub fn validated_if(self, is_validated: bool) -> Self {
        Self {
            is_validated: self.is_validated && is_validated,
            ..self
        }
    }
}
