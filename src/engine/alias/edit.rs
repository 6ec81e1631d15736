//! The changes that a migration is made of. Each can be made to an object, and to the text that it
//! came from.

use serde_json::Value;

use crate::engine::model::path::{FieldPath, Segment};

/// A change to one field of one map. It names the object as the edits before it left it.
#[derive(Clone, Debug, PartialEq)]
pub struct Edit {
    pub parent: FieldPath,
    pub field: String,
    pub change: FieldChange,
}

#[derive(Clone, Debug, PartialEq)]
pub enum FieldChange {
    /// Adds the field, or replaces its value.
    Set(Value),
    Rename(String),
    /// Makes the value the one item of a list.
    Wrap,
    Remove,
}

impl Edit {
    /// `None` if the object has no such place.
    pub fn apply(&self, object: &mut Value) -> Option<()> {
        let parent = self
            .parent
            .0
            .iter()
            .try_fold(object, |value, segment| match segment {
                Segment::Field(name) => value.get_mut(name),
                Segment::Index(index) => value.get_mut(index),
            });
        let fields = parent?.as_object_mut()?;
        let (name, value) = match (&self.change, fields.remove(&self.field)) {
            (FieldChange::Set(value), _) => (&self.field, value.clone()),
            (FieldChange::Rename(name), old) => (name, old?),
            (FieldChange::Wrap, old) => (&self.field, vec![old?].into()),
            (FieldChange::Remove, old) => return old.map(drop),
        };
        fields.insert(name.clone(), value);
        Some(())
    }
}
