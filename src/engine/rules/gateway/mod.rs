//! The `gateway/` rules, and the resolution of parents, targets and references that `envoy/` rules share.

pub mod attachment;
pub mod claims;
pub mod controller;
pub mod grants;
pub mod index;
pub mod labels;
pub mod listener;
mod listener_rules;
pub mod object;
mod parent_rules;
mod policy_rules;
pub mod prelude;
pub mod reference_rules;
pub mod references;
pub mod select;
mod shadowing;
pub mod targets;
#[cfg(test)]
mod tests;
mod traffic_rules;

use std::cell::OnceCell;

use super::Check;

/// One slice per topic file.
pub static CHECKS: &[&[Check]] = &[
    parent_rules::CHECKS,
    listener_rules::CHECKS,
    reference_rules::CHECKS,
    policy_rules::CHECKS,
    traffic_rules::CHECKS,
];

/// What the subject is tied to, worked out by the first rule that asks.
#[derive(Default)]
pub struct Resolved<'a> {
    parents: OnceCell<Vec<attachment::Parent<'a>>>,
    served: OnceCell<controller::Served>,
    references: OnceCell<Vec<references::Reference<'a>>>,
    targets: OnceCell<Vec<targets::Target<'a>>>,
    filters: OnceCell<Vec<select::Filter<'a>>>,
}
