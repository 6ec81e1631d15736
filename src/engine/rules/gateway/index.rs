//! What the neighbour index keeps of Gateway API, Envoy Gateway and core kinds.

use crate::engine::cursor::Cursor;
use crate::engine::kind::Kind;
use crate::engine::neighbours::Description;

/// `None` for a kind that no rule reads, whatever the object.
pub fn describe(kind: Kind, _namespace: &str, _object: Cursor<'_>) -> Option<Description> {
    (kind == Kind::Service).then(Description::default)
}
