//! Raw Envoy configuration, judged by Envoy's protobuf schemas and their validation rules.
//!
//! `table` holds the schemas, `path` finds what belongs where a patch writes, and `walk` checks a
//! value against that.

mod constraints;
mod extensions;
mod messages;
mod names;
mod patches;
mod path;
mod scalars;
mod steps;
mod table;
#[cfg(test)]
mod tests;
mod walk;

pub use self::patches::{Patch, check_patches};
pub use self::path::first_json_name;
pub use self::walk::Checker;
use crate::engine::model::cursor::Cursor;

pub const UPSTREAM: &str = "Envoy's API between 1.38 and 1.39, with verdicts from Envoy 1.39";

pub const SHAPE_FIX: &str = "Write the value as Envoy's JSON: `@type` in every `typed_config`, \
    durations in seconds such as `0.25s`, and one member of each choice.";
pub const CONSTRAINT_FIX: &str = "Give the required fields, and keep values in their range.";

pub fn is_known_type(url: &str) -> bool {
    table::message_at(url).is_some()
}

/// Who reads the JSON.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum JsonReader {
    /// Go, by protobuf's JSON mapping to the letter.
    Strict,
    /// Envoy itself, which also takes `01s`.
    Envoy,
    /// Envoy Gateway, before it merges a bootstrap. It drops unknown fields, settles conflicts
    /// silently, and takes Go's durations.
    Merge,
    /// Cilium, which is strict and then fills in some fields itself.
    Cilium,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FaultClass {
    /// A value that cannot be decoded as its field's type.
    Shape,
    /// A field, enum value or type that the schemas lack.
    Name,
    /// A value that decodes, and that Envoy does not allow.
    Constraint,
}

#[derive(Debug)]
pub struct ProtoFault<'a> {
    pub class: FaultClass,
    pub at: Cursor<'a>,
    /// The path from the checked value, for a value that is not part of the object itself.
    pub location: String,
    /// What is wrong. It never quotes free text, which may be a key or a password.
    pub problem: String,
    pub verdict: EnvoyVerdict,
}

impl ProtoFault<'_> {
    pub fn is_refused(&self) -> bool {
        self.verdict == EnvoyVerdict::Refused
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EnvoyVerdict {
    Refused,
    /// The user's Envoy may be newer than the schemas, or the type had to be guessed.
    PerhapsRefused,
    /// The reader leaves the field out, and goes on.
    Dropped,
}
