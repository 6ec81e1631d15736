//! Objects in, findings out. Nothing here does I/O, reads a clock or counts metrics.

pub mod alias;
pub mod cursor;
pub mod finding;
pub mod json;
pub mod kind;
pub mod limits;
pub mod neighbours;
pub mod path;
pub mod policy;
pub mod release;
pub mod review;
pub mod rules;
pub mod schema;
pub mod settings;
pub mod stored;
pub mod syntax;
#[cfg(test)]
pub mod testing;
#[cfg(test)]
mod tests;
mod upgrade;
pub mod variant;
pub mod yaml;

use serde_json::Value;

use self::cursor::Cursor;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Whole,
    /// A server-side-apply fragment.
    Patch,
}

impl Shape {
    pub fn cursor(self, object: &Value) -> Cursor<'_> {
        match self {
            Self::Whole => Cursor::new(object),
            Self::Patch => Cursor::over_patch(object),
        }
    }
}
