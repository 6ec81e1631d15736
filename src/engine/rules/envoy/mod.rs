//! The `envoy/` rules.

mod addresses;
mod backends;
mod bootstrap;
mod client_policy;
mod expressions;
mod extension_policy;
mod filters;
pub mod format_string;
mod formats;
mod ignored;
mod infra;
mod json_patch;
mod listeners;
mod operators;
mod parameters;
mod patch_policy;
mod patch_values;
mod process;
mod referents;
mod security_policy;
mod telemetry;
#[cfg(test)]
mod tests;
mod tls;
mod traffic_policy;
mod values;

use super::Rule;

/// One slice per topic file.
pub static RULES: &[&[Rule]] = &[
    parameters::RULES,
    listeners::RULES,
    backends::RULES,
    referents::RULES,
    filters::RULES,
    bootstrap::RULES,
    infra::RULES,
    process::RULES,
    telemetry::RULES,
    json_patch::RULES,
    patch_policy::RULES,
    patch_values::RULES,
    formats::RULES,
    expressions::RULES,
    traffic_policy::RULES,
    client_policy::RULES,
    security_policy::RULES,
    extension_policy::RULES,
    tls::RULES,
    addresses::RULES,
    ignored::RULES,
];
