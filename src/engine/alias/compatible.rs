//! Whether field ownership means the same in two versions of a kind.
//!
//! On every write, the API server reads the object with the schema of each entry's version in
//! `managedFields`. If one of them lacks a field that the write holds, an apply fails, and any
//! other write erases all ownership. So between versions that differ, in either direction, moving
//! an entry changes which later writes succeed.

use crate::engine::model::path::FieldPath;
use crate::engine::schema::SchemaNode;

/// The first field that only one of the two has, or that merges or defaults differently.
pub fn difference(old: &SchemaNode, new: &SchemaNode) -> Option<FieldPath> {
    let is_alike = old.ty == new.ty
        && old.list == new.list
        && old.merges() == new.merges()
        && old.default == new.default
        && old.keeps_unknown_fields == new.keeps_unknown_fields
        && old.additional.is_some() == new.additional.is_some()
        && old.items.is_some() == new.items.is_some();
    if !is_alike {
        return Some(FieldPath::default());
    }
    let is_added = |name: &&str| old.field(name).is_none() && !new.is_identity(name);
    if let Some(name) = new
        .properties
        .iter()
        .map(|(name, _)| &**name)
        .find(is_added)
    {
        return Some(FieldPath::default().field(name));
    }
    for (name, old_field) in &old.properties {
        let below = match new.field(name) {
            _ if old.is_identity(name) => None,
            Some(new_field) => difference(old_field, new_field),
            None => Some(FieldPath::default()),
        };
        if let Some(below) = below {
            return Some(FieldPath::default().field(name).join(&below));
        }
    }
    [(&old.items, &new.items), (&old.additional, &new.additional)]
        .into_iter()
        .find_map(|(old, new)| difference(old.as_ref()?, new.as_ref()?))
}
