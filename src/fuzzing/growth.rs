//! Turns a fuzzer's bytes into changes to a rule's example. Changed text rarely parses, let alone
//! reaches a rule, while a changed value nearly always does.

use std::sync::LazyLock;

use serde_json::{Value, json};

use crate::engine::languages::yaml;
use crate::engine::model::budget::value_bytes;
use crate::engine::rules::examples;
use crate::engine::rules::table;

/// Growth stops here, so that what a review takes beyond it is the review's own doing.
const MOST_BYTES: usize = 2 << 20;

/// Each example's object, and then its neighbours.
static SCENES: LazyLock<Vec<Vec<Value>>> = LazyLock::new(|| {
    let mut scenes = Vec::new();
    for example in table::rules().flat_map(examples::of) {
        let texts = [example.object].into_iter().chain(example.surroundings());
        scenes.push(texts.filter_map(|text| yaml::parse(text).ok()).collect());
    }
    scenes
});

struct Choices<'a>(&'a [u8]);

impl<'a> Choices<'a> {
    /// Fewer at the end of the input.
    fn bytes(&mut self, count: usize) -> &'a [u8] {
        let (taken, rest) = self.0.split_at(count.min(self.0.len()));
        self.0 = rest;
        taken
    }

    fn below(&mut self, end: usize) -> usize {
        let bytes = self.bytes(if end > 256 { 2 } else { 1 });
        let number = bytes
            .iter()
            .fold(0, |number, byte| number << 8 | usize::from(*byte));
        number % end.max(1)
    }

    fn text(&mut self) -> String {
        let length = self.below(64);
        String::from_utf8_lossy(self.bytes(length)).into_owned()
    }

    fn scene(&mut self) -> Value {
        let scene = SCENES.get(self.below(SCENES.len()));
        scene.cloned().unwrap_or_default().into()
    }
}

/// The object to review comes first.
pub fn grow(input: &[u8]) -> Vec<Value> {
    let mut choices = Choices(input);
    let mut scene = choices.scene();
    while !choices.0.is_empty() {
        let Some(room) = MOST_BYTES.checked_sub(value_bytes(&scene)) else {
            break;
        };
        let place = descend(&mut scene, &mut choices);
        change(place, room, &mut choices);
    }
    match scene {
        Value::Array(objects) => objects,
        _ => Vec::new(),
    }
}

fn descend<'v>(value: &'v mut Value, choices: &mut Choices<'_>) -> &'v mut Value {
    let children = match &*value {
        Value::Array(items) => items.len(),
        Value::Object(fields) => fields.len(),
        _ => 0,
    };
    // One time in eight, the place is this map or list itself.
    if children == 0 || choices.below(8) == 0 {
        return value;
    }
    let index = choices.below(children);
    let key = value
        .as_object()
        .and_then(|fields| fields.keys().nth(index).cloned());
    let child = match key {
        Some(key) => &mut value[key],
        None => &mut value[index],
    };
    descend(child, choices)
}

fn change(place: &mut Value, room: usize, choices: &mut Choices<'_>) {
    let copies = choices.below(256).pow(2).min(room / value_bytes(place));
    match (choices.below(8), &mut *place) {
        (0 | 1, Value::Array(items)) => {
            let repeated: Vec<_> = items.iter().cycle().take(copies).cloned().collect();
            items.extend(repeated);
        }
        (0 | 1, Value::String(text)) => *text = text.repeat(copies),
        (0, Value::Object(fields)) => {
            let key = choices.text().repeat(copies);
            let moved = std::mem::take(fields);
            fields.insert(key, moved.into());
        }
        (2, Value::String(text)) => text.push_str(&choices.text()),
        (3, _) => *place = choices.text().into(),
        (4, _) => {
            let odd = json!([
                null,
                "",
                true,
                0,
                -1,
                65536,
                i64::MAX,
                i64::MIN,
                1e300,
                [],
                [{}],
                {}
            ]);
            *place = odd.get(choices.below(12)).cloned().unwrap_or_default();
        }
        _ => {
            let mut donor = choices.scene();
            graft(place, descend(&mut donor, choices).take());
        }
    }
}

/// Adds a part of another example.
fn graft(place: &mut Value, part: Value) {
    match (place, part) {
        (Value::Object(fields), Value::Object(more)) => fields.extend(more),
        (Value::Array(items), Value::Array(more)) => items.extend(more),
        (Value::Array(items), part) => items.push(part),
        (place, part) => *place = part,
    }
}
