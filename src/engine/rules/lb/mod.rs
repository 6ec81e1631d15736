//! The `lb/` rules. `lb.kilic.dev` has no public CRD or source, so they only warn.

mod upstream;

use super::Check;

/// One slice per topic file.
pub static CHECKS: &[&[Check]] = &[upstream::CHECKS];
