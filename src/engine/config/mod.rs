//! The configuration file, and what it makes of a finding.

pub mod enforcement;
pub mod rule_selector;
pub mod settings;
