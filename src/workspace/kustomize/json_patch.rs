//! JSON patches, as kustomize's library applies them.

use serde_json::Value;

use crate::engine::model::path::{FieldPath, Segment};
use crate::workspace::origin::Traced;

/// What `copy` may add in one operation. Copying a map into itself doubles it each time.
const MOST_COPIED_BYTES: usize = 1 << 20;

#[derive(Debug, thiserror::Error)]
pub enum PatchError {
    #[error("has no {0}")]
    NoSuchPath(String),
    #[error("fails the test on {0}")]
    TestFailed(String),
    #[error("cannot take an operation that is none of add, remove, replace, move, copy and test")]
    UnknownOperation,
    #[error("would grow past the limit")]
    TooLarge,
}

pub fn apply(object: &mut Traced, operation: &Traced) -> Result<(), PatchError> {
    let pointer = operation.text(&["path"]).unwrap_or_default();
    let from = operation.text(&["from"]).unwrap_or_default();
    let value = operation.at(&["value"]);
    let missing = |pointer: &str| PatchError::NoSuchPath(pointer.to_owned());
    let placed = match operation.text(&["op"]).unwrap_or_default() {
        "add" => add(object, pointer, value),
        "remove" => remove(object, pointer).map(drop),
        "replace" => replace(object, pointer, value),
        "move" => {
            let moved = remove(object, from).ok_or_else(|| missing(from))?;
            add(object, pointer, moved)
        }
        "copy" => {
            let copied = object.part(&existing(object, from).ok_or_else(|| missing(from))?);
            if copied.value.to_string().len() > MOST_COPIED_BYTES {
                return Err(PatchError::TooLarge);
            }
            add(object, pointer, copied)
        }
        "test" => {
            let found = existing(object, pointer).and_then(|path| path.resolve(&object.value));
            let holds = *found.unwrap_or(&Value::Null) == value.value;
            return holds
                .then_some(())
                .ok_or_else(|| PatchError::TestFailed(pointer.to_owned()));
        }
        _ => return Err(PatchError::UnknownOperation),
    };
    placed.ok_or_else(|| missing(pointer))
}

/// The path of the map or list that holds the pointer's target, and the last step.
fn split(object: &Traced, pointer: &str) -> Option<(FieldPath, String)> {
    let (holder, last) = pointer.rsplit_once('/')?;
    // The library drops whatever stands before the first slash.
    let holder = holder
        .find('/')
        .and_then(|start| holder.get(start..))
        .unwrap_or_default();
    let holder = FieldPath::from_pointer(holder, &object.value);
    let value = holder.resolve(&object.value)?;
    let last = last.replace("~1", "/").replace("~0", "~");
    (value.is_object() || value.is_array()).then_some((holder, last))
}

fn existing(object: &Traced, pointer: &str) -> Option<FieldPath> {
    let (holder, last) = split(object, pointer)?;
    match holder.resolve(&object.value)? {
        Value::Array(items) => Some(holder.index(index_in(&last, items.len())?)),
        map => map.get(&last).map(|_| holder.field(&last)),
    }
}

/// A negative index counts from the end.
fn index_in(step: &str, length: usize) -> Option<usize> {
    let index: isize = step.parse().ok()?;
    let index = usize::try_from(index)
        .ok()
        .or_else(|| length.checked_add_signed(index))?;
    (index < length).then_some(index)
}

fn add(object: &mut Traced, pointer: &str, value: Traced) -> Option<()> {
    let (holder, last) = split(object, pointer)?;
    object.edit(&holder.0, |holder| {
        if holder.value.is_object() {
            holder.set(&last, value);
            return Some(());
        }
        holder.edit_items(|items| {
            let index = if last == "-" {
                items.len()
            } else {
                index_in(&last, items.len() + 1)?
            };
            items.insert(index, value);
            Some(())
        })
    })?
}

fn remove(object: &mut Traced, pointer: &str) -> Option<Traced> {
    let mut path = existing(object, pointer)?;
    let last = path.0.pop()?;
    object.edit(&path.0, |holder| match last {
        Segment::Field(name) => holder.remove(&name),
        Segment::Index(index) => Some(holder.edit_items(|items| items.remove(index))),
    })?
}

/// Unlike in RFC 6902, a key that is not there is added.
fn replace(object: &mut Traced, pointer: &str, value: Traced) -> Option<()> {
    let (holder, last) = split(object, pointer)?;
    let path = match holder.resolve(&object.value)? {
        Value::Array(_) => existing(object, pointer)?,
        _ => holder.field(&last),
    };
    object.put(&path.0, value);
    Some(())
}
