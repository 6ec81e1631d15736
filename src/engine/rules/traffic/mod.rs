//! The `traffic/` rules. Each asks the traffic model, and speaks only on a sure no.

mod addresses;
mod backend_protocols;
pub(super) mod blocked_paths;
pub mod client_addresses;
mod control_paths;
mod dns_names;
pub mod expectations;
mod hairpins;
mod idle_selectors;
mod lock_outs;
mod login;
mod monitors;
mod neighbouring_routes;
mod outward_calls;
mod policy_slips;
mod ports;
mod routes;

use super::Check;

/// One slice per topic file.
pub static CHECKS: &[&[Check]] = &[
    blocked_paths::CHECKS,
    policy_slips::CHECKS,
    lock_outs::CHECKS,
    idle_selectors::CHECKS,
    routes::CHECKS,
    addresses::CHECKS,
    control_paths::CHECKS,
    dns_names::CHECKS,
    ports::CHECKS,
    monitors::CHECKS,
    backend_protocols::CHECKS,
    login::CHECKS,
    hairpins::CHECKS,
    client_addresses::CHECKS,
    outward_calls::CHECKS,
    neighbouring_routes::CHECKS,
];

const POLICY_ENGINE: &str =
    "Cilium 1.20 (pre-release), whose policy engine was run; Kubernetes 1.34";
const LB_IPAM: &str =
    "Cilium up to 1.20 (pre-release) and Envoy Gateway 1.9, as read in their source and docs";
