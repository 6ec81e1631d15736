//! A value that remembers where each of its parts was written.

use std::collections::BTreeMap;

use serde_json::{Map, Value};

use super::site::Site;
use crate::engine::languages::yaml::SyntaxError;
use crate::engine::model::cursor::Cursor;
use crate::engine::model::path::{FieldPath, Segment};
use crate::manifest::documents;

/// Only the parts that came from elsewhere are listed, so an untouched object costs one site.
#[derive(Clone)]
pub struct Origins {
    site: Site,
    moved: BTreeMap<Segment, Origins>,
}

impl Origins {
    fn all_at(site: Site) -> Self {
        let moved = BTreeMap::new();
        Self { site, moved }
    }

    pub fn site(&self) -> &Site {
        &self.site
    }

    /// Where the field at `path` is written, or would be if it existed.
    pub fn site_of(&self, path: &FieldPath) -> Site {
        self.below(&path.0).site
    }

    fn below(&self, path: &[Segment]) -> Self {
        let Some((first, rest)) = path.split_first() else {
            return self.clone();
        };
        match self.moved.get(first) {
            Some(moved) => moved.below(rest),
            None => Self::all_at(self.site.clone().join(&FieldPath(path.to_vec()))),
        }
    }

    fn take_child(&mut self, segment: Segment) -> Self {
        let moved = self.moved.remove(&segment);
        moved.unwrap_or_else(|| Self::all_at(self.site.child(segment)))
    }
}

/// A scalar may be changed through `value`, and keeps its place. To add, drop or move a part, use
/// the methods.
#[derive(Clone)]
pub struct Traced {
    pub value: Value,
    origins: Origins,
}

impl Traced {
    pub fn new(value: impl Into<Value>, site: Site) -> Self {
        Self::from_parts(value.into(), Origins::all_at(site))
    }

    pub fn from_parts(value: Value, origins: Origins) -> Self {
        Self { value, origins }
    }

    pub fn into_parts(self) -> (Value, Origins) {
        (self.value, self.origins)
    }

    pub fn site(&self) -> &Site {
        &self.origins.site
    }

    pub fn origins(&self) -> &Origins {
        &self.origins
    }

    pub fn cursor(&self) -> Cursor<'_> {
        Cursor::new(&self.value)
    }

    /// The text at these fields, unless it is empty.
    pub fn text(&self, fields: &[&str]) -> Option<&str> {
        let value = fields
            .iter()
            .try_fold(&self.value, |value, field| value.get(field))?;
        value.as_str().filter(|text| !text.is_empty())
    }

    /// Whether the field is there and `true`.
    pub fn is_on(&self, fields: &[&str]) -> bool {
        self.cursor().at(fields).bool() == Some(true)
    }

    /// Another value, said to be written where this one is.
    pub fn respelt(&self, value: impl Into<Value>) -> Self {
        Self::new(value, self.site().clone())
    }

    /// A copy of the part at `path`, which is null if there is none.
    pub fn part(&self, path: &FieldPath) -> Self {
        let value = path.resolve(&self.value).cloned().unwrap_or_default();
        Self::from_parts(value, self.origins.below(&path.0))
    }

    pub fn at(&self, fields: &[&str]) -> Self {
        self.part(&FieldPath::of(fields))
    }

    /// Copies of the items of the list in this field.
    pub fn list(&self, field: &str) -> Vec<Self> {
        match self.value.get(field) {
            Some(_) => self.at(&[field]).into_items(),
            None => Vec::new(),
        }
    }

    /// Anything but a list has none.
    pub fn into_items(mut self) -> Vec<Self> {
        let Value::Array(items) = self.value else {
            return Vec::new();
        };
        let mut traced = Vec::with_capacity(items.len());
        for (index, item) in items.into_iter().enumerate() {
            let origins = self.origins.take_child(Segment::Index(index));
            traced.push(Self::from_parts(item, origins));
        }
        traced
    }

    /// Anything but a map has none.
    pub fn into_fields(mut self) -> Vec<(String, Self)> {
        let Value::Object(fields) = self.value else {
            return Vec::new();
        };
        let mut traced = Vec::with_capacity(fields.len());
        for (name, field) in fields {
            let origins = self.origins.take_child(Segment::Field(name.clone()));
            traced.push((name, Self::from_parts(field, origins)));
        }
        traced
    }

    pub fn from_items(site: Site, items: Vec<Self>) -> Self {
        let mut origins = Origins::all_at(site);
        let mut values = Vec::with_capacity(items.len());
        for (index, item) in items.into_iter().enumerate() {
            values.push(item.value);
            origins.moved.insert(Segment::Index(index), item.origins);
        }
        Self::from_parts(values.into(), origins)
    }

    /// Sets a field. Anything but a map becomes one first.
    pub fn set(&mut self, name: &str, field: Self) {
        self.put(&[Segment::Field(name.to_owned())], field);
    }

    pub fn set_at(&mut self, fields: &[&str], part: Self) {
        self.put(&FieldPath::of(fields).0, part);
    }

    pub fn remove(&mut self, name: &str) -> Option<Self> {
        let value = self.value.as_object_mut()?.remove(name)?;
        let origins = self.origins.take_child(Segment::Field(name.to_owned()));
        Some(Self::from_parts(value, origins))
    }

    /// Replaces the part at `path`, and makes the maps on the way to it.
    pub fn put(&mut self, path: &[Segment], part: Self) {
        self.edit(path, |old| *old = part);
    }

    /// Changes the part at `path`, and makes the maps on the way to it. An index just past the end
    /// adds an item. `None` for one further out.
    pub fn edit<T>(&mut self, path: &[Segment], change: impl FnOnce(&mut Self) -> T) -> Option<T> {
        let Some((first, rest)) = path.split_first() else {
            return Some(change(self));
        };
        let slot = slot_for(&mut self.value, first)?;
        let mut child = Self::from_parts(slot.take(), self.origins.take_child(first.clone()));
        let outcome = child.edit(rest, change);
        *slot = child.value;
        self.origins.moved.insert(first.clone(), child.origins);
        outcome
    }

    /// Changes the items of this list. Anything else counts as an empty one.
    pub fn edit_items<T>(&mut self, change: impl FnOnce(&mut Vec<Self>) -> T) -> T {
        let site = self.site().clone();
        let empty = Self::new(Value::Null, site.clone());
        let mut items = std::mem::replace(self, empty).into_items();
        let outcome = change(&mut items);
        *self = Self::from_items(site, items);
        outcome
    }

    /// Adds items to the end of the list in this field.
    pub fn append(&mut self, field: &str, more: Vec<Self>) {
        if !more.is_empty() {
            let path = [Segment::Field(field.to_owned())];
            self.edit(&path, |list| list.edit_items(|items| items.extend(more)));
        }
    }

    /// The documents inside this string, without the empty ones.
    pub fn embedded_documents(&self) -> Result<Vec<Self>, SyntaxError> {
        let mut parsed = Vec::new();
        for document in documents(self.value.as_str().unwrap_or_default()) {
            let value = document.parse()?;
            if !value.is_null() {
                parsed.push(Self::new(value, self.site().embedded(document.offset)));
            }
        }
        Ok(parsed)
    }
}

fn slot_for<'a>(value: &'a mut Value, segment: &Segment) -> Option<&'a mut Value> {
    match segment {
        Segment::Field(name) => {
            if !value.is_object() {
                *value = Value::Object(Map::new());
            }
            Some(value.as_object_mut()?.entry(name).or_insert(Value::Null))
        }
        Segment::Index(index) => {
            if value.is_null() {
                *value = Value::Array(Vec::new());
            }
            let items = value.as_array_mut()?;
            if *index == items.len() {
                items.push(Value::Null);
            }
            items.get_mut(*index)
        }
    }
}
