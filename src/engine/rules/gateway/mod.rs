//! The `gateway/` rules, which hold for every controller.

mod kinds;
pub mod listeners;
mod parents;
mod policy_targets;
pub mod referents;
mod route_rules;

use super::Check;

/// One slice per topic file.
pub static CHECKS: &[&[Check]] = &[
    parents::CHECKS,
    listeners::CHECKS,
    referents::CHECKS,
    kinds::CHECKS,
    policy_targets::CHECKS,
    route_rules::CHECKS,
];
