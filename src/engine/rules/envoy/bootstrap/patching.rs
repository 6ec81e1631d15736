//! Applies JSON patches to the outline of the default bootstrap, with the leniency of Envoy
//! Gateway's library: `add` creates missing parents, and negative indices count from the end.

use serde_json::{Value, json};

use super::outline::{is_opaque, opaque};
use crate::engine::model::cursor::Cursor;
use crate::engine::rules::envoy::json_patch::{Verb, WrittenOperation};

/// Segments in a pointer that is followed. It bounds how deep patches can make the document.
const LONGEST_POINTER: usize = 64;

pub enum PatchStop<'a> {
    /// This `path` or `from` names a place that does not exist.
    Miss(Cursor<'a>),
    /// The outline cannot tell what the document looks like from here on.
    Unsure,
}

enum Place<'d> {
    /// The parent, and the last segment.
    In(&'d mut Value, String),
    InsideOpaque,
    Missing,
}

fn index(segment: &str, length: usize) -> Option<usize> {
    match segment.strip_prefix('-') {
        Some(from_end) => length.checked_sub(from_end.parse().ok()?),
        None => segment.parse().ok(),
    }
}

fn child<'d>(parent: &'d mut Value, segment: &str) -> Option<&'d mut Value> {
    match parent {
        Value::Object(fields) => fields.get_mut(segment),
        Value::Array(items) => index(segment, items.len()).and_then(|index| items.get_mut(index)),
        _ => None,
    }
}

/// `None` for a pointer that is not followed.
fn locate<'d>(document: &'d mut Value, pointer: &str, creates_parents: bool) -> Option<Place<'d>> {
    let segments = pointer
        .strip_prefix('/')?
        .split('/')
        .map(|segment| segment.replace("~1", "/").replace("~0", "~"));
    let segments: Vec<_> = segments.collect();
    let (last, _) = segments
        .split_last()
        .filter(|_| segments.len() <= LONGEST_POINTER)?;
    let mut parent = document;
    for (segment, next) in segments.iter().zip(segments.iter().skip(1)) {
        if is_opaque(parent) {
            break;
        }
        if creates_parents && child(parent, segment).is_none() {
            // A list is created, and padded, before an index. Only the case without padding is
            // modelled.
            let created = if next == "-" || next == "0" {
                json!([])
            } else if next.parse::<i64>().is_ok() {
                opaque()
            } else {
                json!({})
            };
            insert(parent, segment, created)?;
        }
        let Some(next) = child(parent, segment) else {
            return (!creates_parents).then_some(Place::Missing);
        };
        parent = next;
    }
    Some(if is_opaque(parent) {
        Place::InsideOpaque
    } else {
        Place::In(parent, last.clone())
    })
}

fn insert(parent: &mut Value, segment: &str, value: Value) -> Option<()> {
    match parent {
        Value::Object(fields) => _ = fields.insert(segment.to_owned(), value),
        Value::Array(items) if segment == "-" => items.push(value),
        Value::Array(items) => items.insert(
            index(segment, items.len() + 1).filter(|index| *index <= items.len())?,
            value,
        ),
        _ => return None,
    }
    Some(())
}

fn remove(parent: &mut Value, segment: &str) {
    match parent {
        Value::Object(fields) => _ = fields.remove(segment),
        Value::Array(items) => {
            _ = index(segment, items.len())
                .filter(|index| *index < items.len())
                .map(|index| items.remove(index))
        }
        _ => {}
    }
}

/// Calls `edit` with the parent and the last segment of a place that must exist.
fn at_existing<'a>(
    document: &mut Value,
    pointer: Cursor<'a>,
    edit: impl FnOnce(&mut Value, &str),
) -> Result<(), PatchStop<'a>> {
    match pointer
        .str()
        .and_then(|text| locate(document, text, false))
        .ok_or(PatchStop::Unsure)?
    {
        Place::In(parent, last) => child(parent, &last)
            .map(|_| ())
            .ok_or(PatchStop::Miss(pointer))
            .map(|()| edit(parent, &last)),
        Place::InsideOpaque => Ok(()),
        Place::Missing => Err(PatchStop::Miss(pointer)),
    }
}

fn add<'a>(document: &mut Value, pointer: Cursor<'a>, value: Value) -> Result<(), PatchStop<'a>> {
    match pointer
        .str()
        .and_then(|text| locate(document, text, true))
        .ok_or(PatchStop::Unsure)?
    {
        Place::In(parent, last) => insert(parent, &last, value).ok_or(PatchStop::Miss(pointer)),
        Place::InsideOpaque | Place::Missing => Ok(()),
    }
}

pub fn apply<'a>(document: &mut Value, operation: Cursor<'a>) -> Result<(), PatchStop<'a>> {
    let operation = WrittenOperation::new(operation)
        .filter(|it| it.is_well_formed() && it.pointer().is_some())
        .ok_or(PatchStop::Unsure)?;
    let path = operation.at.get("path");
    let from = operation.at.get("from");
    let value = operation
        .written()
        .and_then(Cursor::value)
        .cloned()
        .unwrap_or_else(opaque);
    match operation.verb {
        Verb::Add => add(document, path, value),
        Verb::Remove => at_existing(document, path, remove),
        Verb::Replace => at_existing(document, path, |parent, last| {
            _ = child(parent, last).map(|place| *place = value)
        }),
        Verb::Test => at_existing(document, path, |_, _| {}),
        // What is moved or copied becomes opaque, so that no series of patches can make the
        // document explode.
        Verb::Copy => {
            at_existing(document, from, |_, _| {}).and_then(|()| add(document, path, value))
        }
        Verb::Move => at_existing(document, from, remove).and_then(|()| add(document, path, value)),
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;
    use crate::engine::rules::envoy::bootstrap::outline;

    const SEGMENTS: &str = "/static_resources /clusters /admin /0 /9 /- /-1 /-0 /-9 / /~";

    fn random_pointer(random: &mut Rng) -> String {
        let segments: Vec<_> = SEGMENTS.split(' ').collect();
        let length = random.usize(..4);
        (0..length)
            .map(|_| *random.choice(&segments).unwrap())
            .collect()
    }

    fn random_operation(random: &mut Rng) -> Value {
        let path = random_pointer(random);
        let from = random_pointer(random);
        let value = random.choice([json!([]), json!({}), json!(1)]);
        let verbs = ["add", "add", "replace", "remove", "move", "copy"];
        match random.choice(verbs).unwrap() {
            "remove" => json!({"op": "remove", "path": path}),
            op @ ("move" | "copy") => json!({"op": op, "path": path, "from": from}),
            op => json!({"op": op, "path": path, "value": value}),
        }
    }

    #[test]
    fn any_series_of_patches_leaves_a_map() {
        let mut random = Rng::with_seed(7);
        for _ in 0..300 {
            let mut document = outline::default_bootstrap();
            for _ in 0..4 {
                let operation = random_operation(&mut random);
                _ = apply(&mut document, Cursor::new(&operation));
                assert!(document.is_object(), "{operation}");
            }
        }
    }
}
