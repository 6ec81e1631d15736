//! The `controller/` rules: what this controller, at its version and with its switches, lacks.

mod crds;
mod features;
mod fields;
mod switches;

use super::Check;

/// One slice per topic file.
pub static CHECKS: &[&[Check]] = &[switches::CHECKS, fields::CHECKS, crds::CHECKS];

pub use self::crds::needed_kinds;
pub use self::features::FEATURES;
