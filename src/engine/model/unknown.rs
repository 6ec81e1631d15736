//! Marks for values that a file does not give, such as `${VAR}` or what a patch may change.
//!
//! A mark is a string with a random part that is drawn when the first one is made. Only the
//! workspace makes any, so in the webhook no string is one, and no file can spell one.

use std::hash::{BuildHasher, RandomState};
use std::sync::OnceLock;

use serde_json::Value;

const START: &str = "${unknown-";

struct Marks {
    value: String,
    anything: String,
}

static MARKS: OnceLock<Marks> = OnceLock::new();

fn marks() -> &'static Marks {
    MARKS.get_or_init(|| {
        let draw = |salt: u8| format!("{START}{:x}}}", RandomState::new().hash_one(salt));
        Marks {
            value: draw(0),
            anything: draw(1),
        }
    })
}

/// Stands for a value that is there.
pub fn value() -> Value {
    marks().value.as_str().into()
}

/// Stands for a value of any shape, or for none.
pub fn anything() -> Value {
    marks().anything.as_str().into()
}

#[inline]
pub fn is_mark(text: &str) -> bool {
    MARKS
        .get()
        .is_some_and(|marks| text == marks.value || text == marks.anything)
}

#[inline]
pub fn is(value: &Value) -> bool {
    value.as_str().is_some_and(is_mark)
}

/// Whether it is unknown, but surely there.
pub fn is_present(value: &Value) -> bool {
    MARKS.get().is_some_and(|marks| *value == *marks.value)
}

pub fn is_within(value: &Value) -> bool {
    MARKS.get().is_some() && has_leaf(value, is)
}

/// Whether some part is unknown even in its shape.
pub fn hides_structure(value: &Value) -> bool {
    MARKS.get().is_some() && has_leaf(value, |leaf| is(leaf) && !is_present(leaf))
}

/// Whether a message shows a mark, as a value that it finds fault with.
pub fn is_quoted_in(message: &str) -> bool {
    MARKS.get().is_some() && message.contains(START)
}

pub fn has_leaf(value: &Value, test: fn(&Value) -> bool) -> bool {
    match value {
        Value::Array(items) => items.iter().any(|item| has_leaf(item, test)),
        Value::Object(fields) => fields.values().any(|field| has_leaf(field, test)),
        leaf => test(leaf),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::engine::model::cursor::Cursor;

    #[test]
    fn a_mark_reads_as_unknown_and_its_likeness_as_text() {
        let object = json!({"a": value(), "b": anything(), "c": "${unknown-0}"});
        let root = Cursor::new(&object);
        for cursor in [root.get("a"), root.get("b"), root.at(&["b", "below"])] {
            assert!(cursor.is_unknown() && !cursor.is_absent());
            assert_eq!(cursor.str_or("default"), None);
            assert!(cursor.lookup().found().is_none());
        }
        assert!(root.get("a").exists() && !root.get("b").exists());
        assert_eq!(root.get("c").str(), Some("${unknown-0}"));
    }
}
