//! The `gateway/` rules.

pub mod index;

use super::Rule;

/// One slice per topic file.
pub static RULES: &[&[Rule]] = &[];
