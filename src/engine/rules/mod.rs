//! The rules about what controllers do: a folder per family, and a file per topic.

mod check;
pub mod cilium;
pub mod envoy;
pub mod gateway;
pub mod go_regexp;
pub mod lb;
mod report;
mod subject;
#[cfg(test)]
pub mod testing;

pub use self::check::{Check, run};
#[cfg(fuzzing)]
pub use self::envoy::format_string;
pub use self::report::Report;
pub use self::subject::Subject;
use crate::engine::graph::Description;
use crate::engine::model::cursor::Cursor;
use crate::engine::model::kind::Kind;

/// What the neighbour index keeps of an object. `None` for a kind that no rule reads.
pub fn describe(kind: Kind, namespace: &str, object: Cursor<'_>) -> Option<Description> {
    cilium::index::describe(kind, object)
        .or_else(|| gateway::index::describe(kind, namespace, object))
        .or_else(|| (kind == Kind::Upstream).then(Description::default))
}

pub fn reads_neighbours_of(kind: Kind) -> bool {
    describe(kind, "", Cursor::new(&serde_json::Value::Null)).is_some()
}
