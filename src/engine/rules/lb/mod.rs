//! The `lb/` rules.

use super::Rule;

/// One slice per topic file.
pub static RULES: &[&[Rule]] = &[];
