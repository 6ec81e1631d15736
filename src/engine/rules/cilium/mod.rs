//! The `cilium/` rules.

mod addresses;
mod bgp;
mod bgp_links;
mod egress;
mod envoy_config;
mod gateway;
mod l2;
mod lb_overlap;
mod lb_pool;
mod lb_request;
mod nodes;
mod pod_pool;
mod policy;
mod redirect;
mod regex_size;
mod selectors;
#[cfg(test)]
mod tests;

use super::Check;
use crate::engine::graph::nodes::lb_block;
use crate::engine::model::net;
use crate::engine::model::release::{Release, Version};

/// One slice per topic file.
pub static CHECKS: &[&[Check]] = &[
    addresses::CHECKS,
    selectors::CHECKS,
    policy::structure::CHECKS,
    policy::peers::CHECKS,
    policy::ports::CHECKS,
    policy::icmp::CHECKS,
    policy::l7::CHECKS,
    policy::proxy::CHECKS,
    policy::merge::CHECKS,
    lb_pool::CHECKS,
    lb_overlap::CHECKS,
    lb_request::CHECKS,
    nodes::CHECKS,
    l2::CHECKS,
    egress::CHECKS,
    redirect::CHECKS,
    regex_size::CHECKS,
    envoy_config::CHECKS,
    gateway::CHECKS,
    pod_pool::CHECKS,
    bgp::CHECKS,
    bgp_links::CHECKS,
];

/// `upstream` of a rule that Cilium's own validation or policy engine was run on.
const RUN_ON_1_20: &str = "Cilium 1.20 (pre-release), whose code was run on such objects.";
/// `upstream` of a rule that was only read in Cilium's source.
const READ_IN_SOURCE: &str = "Cilium up to 1.20 (pre-release), as read in its source.";

const fn cilium(major: u32, minor: u32) -> Release {
    Release::Cilium(Version(major, minor))
}
