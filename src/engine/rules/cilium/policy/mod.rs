//! Network policies, namespaced and clusterwide. What makes Cilium drop one is found by the
//! model's [`validation`], so that rules and traffic agree on it.

pub mod icmp;
pub mod l7;
pub mod merge;
pub mod peers;
pub mod ports;
pub mod proxy;
pub mod structure;

pub use crate::engine::graph::nodes::network_policy::validation::DROPPED;
pub use crate::engine::graph::nodes::network_policy::validation::walk::is_empty;
use crate::engine::graph::nodes::network_policy::validation::{self, Faults, ViolationWeight};
use crate::engine::model::kind::Kind;
use crate::engine::rules::{Report, Subject};

const POLICIES: &[Kind] = &[
    Kind::CiliumNetworkPolicy,
    Kind::CiliumClusterwideNetworkPolicy,
];

const EFFECT_DROPPED: &str = "Cilium drops the whole policy, with every entry of `specs`, so its \
                              default-deny is lost as well.";
const EFFECT_UNREADABLE: &str = "Cilium cannot decode the policy, nor a list that contains it, \
                                 which can stall the agents' watch of every policy of this kind.";

/// Reports what one step of Cilium's validation finds.
fn validate<'a>(step: validation::Validator, subject: &Subject<'a>, report: &mut Report<'a>) {
    let mut faults = Faults::default();
    step(subject.root, &mut faults);
    report_faults(faults, report);
}

pub fn report_faults<'a>(faults: Faults<'a>, report: &mut Report<'a>) {
    for fault in faults.found {
        match fault.weight {
            ViolationWeight::Fatal => report.add(fault.at, fault.message),
            ViolationWeight::FatalSince(release) => {
                report.add_since(release, fault.at, fault.message)
            }
            ViolationWeight::Tolerated => report.warn(fault.at, fault.message),
        }
    }
}
