//! What the author of an unknown field most likely meant.

use std::fmt;

use serde_json::{Map, Value};

use super::metadata;
use super::node::SchemaNode;
use crate::engine::model::spelling::closest;

#[derive(Debug, PartialEq, Eq)]
pub enum Suggestion {
    /// Another field of the same map.
    Spelling(String),
    /// The map around this one has such a field.
    OneLevelUp,
    /// This field of the same map has such a field.
    Under(String),
}

/// A map of the object, with its schema.
#[derive(Clone, Copy)]
pub struct EnclosingMap<'a> {
    pub node: &'a SchemaNode,
    pub fields: &'a Map<String, Value>,
}

impl Suggestion {
    pub fn find(
        name: &str,
        here: EnclosingMap<'_>,
        above: Option<EnclosingMap<'_>>,
    ) -> Option<Self> {
        let declared = here.node.properties.iter().map(|(name, _)| &**name);
        if let Some(nearest) = closest(name, declared) {
            return Some(Self::Spelling(nearest.to_owned()));
        }
        if above.is_some_and(|above| declares(above.node, name) && !above.fields.contains_key(name))
        {
            return Some(Self::OneLevelUp);
        }
        if here.node.is_resource && metadata::is_field(name) {
            return Some(Self::Under("metadata".to_owned()));
        }
        only_holder(name, here).map(|holder| Self::Under(holder.to_owned()))
    }
}

fn declares(node: &SchemaNode, name: &str) -> bool {
    node.properties
        .iter()
        .any(|(declared, _)| **declared == *name)
}

/// The field of this map that takes `name`. Among several, the one that is written counts.
fn only_holder<'a>(name: &str, here: EnclosingMap<'a>) -> Option<&'a str> {
    let mut holders = Vec::new();
    for (holder, child) in &here.node.properties {
        let is_status = here.node.is_resource && &**holder == "status";
        if !is_status && (declares(child, name) || declares(child.item(), name)) {
            holders.push(&**holder);
        }
    }
    if holders.len() > 1 {
        holders.retain(|holder| here.fields.contains_key(*holder));
    }
    match holders.as_slice() {
        [holder] => Some(holder),
        _ => None,
    }
}

impl fmt::Display for Suggestion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Spelling(name) => write!(f, "did you mean {name:?}?"),
            Self::OneLevelUp => f.write_str("it belongs one level up, so check its indentation"),
            Self::Under(holder) => write!(
                f,
                "it belongs one level down, under {holder:?}, so check its indentation"
            ),
        }
    }
}

pub fn unknown_field_message(suggestion: Option<&Suggestion>) -> String {
    match suggestion {
        Some(suggestion) => format!("unknown field; {suggestion}"),
        None => "unknown field, which the API server refuses or silently drops; remove it".into(),
    }
}
