//! The `lb/` rules. `lb.kilic.dev` has no public CRD or source, so they only warn.

mod upstream;

use super::Rule;

/// One slice per topic file.
pub static RULES: &[&[Rule]] = &[upstream::RULES];
