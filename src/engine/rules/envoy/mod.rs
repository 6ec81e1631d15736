//! The `envoy/` rules.

mod addresses;
mod authentication;
mod backends;
mod bootstrap;
mod client_policy;
mod command_line;
mod expressions;
mod extension_policy;
mod filters;
pub mod format_string;
mod formats;
mod ignored;
mod infra;
mod json_patch;
mod known_names;
mod listeners;
mod lua;
mod parameters;
mod patch_policy;
mod patch_values;
mod referents;
mod security_policy;
mod telemetry;
mod tls;
mod traffic_policy;
mod values;

use super::Check;

/// One slice per topic file.
pub static CHECKS: &[&[Check]] = &[
    parameters::CHECKS,
    listeners::CHECKS,
    backends::CHECKS,
    referents::CHECKS,
    filters::CHECKS,
    bootstrap::content::CHECKS,
    bootstrap::CHECKS,
    infra::CHECKS,
    command_line::CHECKS,
    telemetry::CHECKS,
    json_patch::CHECKS,
    patch_policy::CHECKS,
    patch_values::CHECKS,
    formats::CHECKS,
    expressions::CHECKS,
    traffic_policy::CHECKS,
    client_policy::CHECKS,
    authentication::CHECKS,
    security_policy::CHECKS,
    lua::CHECKS,
    extension_policy::CHECKS,
    tls::CHECKS,
    addresses::CHECKS,
    ignored::CHECKS,
];
