//! The `cilium/` rules.

mod addresses;
mod bgp;
mod egress;
mod examples;
pub mod index;
mod l2;
mod labels;
mod lb_block;
mod lb_overlap;
mod lb_pool;
mod net;
mod pod_pool;
mod policy;
mod port;
mod redirect;
mod selectors;
#[cfg(test)]
mod tests;

use super::Rule;
use crate::engine::release::{Release, Version};

/// One slice per topic file.
pub static RULES: &[&[Rule]] = &[
    addresses::RULES,
    selectors::RULES,
    policy::structure::RULES,
    policy::peers::RULES,
    policy::ports::RULES,
    policy::icmp::RULES,
    policy::l7::RULES,
    policy::proxy::RULES,
    policy::merge::RULES,
    lb_pool::RULES,
    lb_overlap::RULES,
    l2::RULES,
    egress::RULES,
    redirect::RULES,
    pod_pool::RULES,
    bgp::RULES,
];

/// `upstream` of a rule that Cilium's own validation or policy engine was run on.
const RUN_ON_1_20: &str = "Cilium 1.20 (pre-release), whose code was run on such objects.";
/// `upstream` of a rule that was only read in Cilium's source.
const READ_IN_SOURCE: &str = "Cilium up to 1.20 (pre-release), as read in its source.";

const fn cilium(major: u32, minor: u32) -> Release {
    Release::Cilium(Version(major, minor))
}
