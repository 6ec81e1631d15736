//! What makes Cilium drop a policy. The `cilium/` rules report these faults, and traffic leaves out
//! a policy that has one.

pub mod dialect;
pub mod icmp;
pub mod l7;
pub mod peers;
pub mod port;
pub mod ports;
pub mod proxy;
pub mod selectors;
pub mod structure;
pub mod walk;

use super::parts::Condition;
use crate::engine::model::cursor::Cursor;
use crate::engine::model::limits::NOTES_PER_RULE;
use crate::engine::model::message::Message;
use crate::engine::model::release::{Release, Version};

/// For messages, after "so".
pub const DROPPED: &str = "Cilium would drop the whole policy";
const UNREADABLE: &str =
    "Cilium could not decode this policy, nor any list of policies that holds it";

pub type Validator = for<'a> fn(Cursor<'a>, &mut Faults<'a>);

/// Those for both kinds of policy.
const VALIDATORS: &[Validator] = &[
    icmp::with_ports,
    icmp::type_unknown,
    icmp::type_overflow,
    l7::needs_tcp,
    l7::port_zero,
    l7::on_host,
    l7::dns_on_ingress,
    l7::dns_without_ports,
    l7::dns_port_range,
    peers::mixed_peers,
    peers::except_outside_cidr,
    ports::invalid_port,
    ports::port_on_portless_protocol,
    ports::too_many_ports,
    proxy::http_regex,
    proxy::header_secret_name,
    proxy::sni_needs_tls,
    proxy::listener_on_ingress,
    proxy::listener_with_l7,
    structure::no_rules,
    structure::label_key_empty,
    selectors::of_policy,
];

#[derive(Clone, Copy)]
pub enum ViolationWeight {
    Fatal,
    /// Earlier releases take the object.
    FatalSince(Release),
    /// Cilium loads the object without looking.
    Tolerated,
}

pub struct PolicyViolation<'a> {
    pub at: Cursor<'a>,
    pub message: Message,
    pub weight: ViolationWeight,
}

#[derive(Default)]
pub struct Faults<'a> {
    pub found: Vec<PolicyViolation<'a>>,
    has_fatal: bool,
}

impl<'a> Faults<'a> {
    fn add(&mut self, at: Cursor<'a>, message: impl Into<Message>) {
        self.keep(at, message.into(), ViolationWeight::Fatal);
    }

    fn add_since(&mut self, release: Release, at: Cursor<'a>, message: impl Into<Message>) {
        self.keep(at, message.into(), ViolationWeight::FatalSince(release));
    }

    fn tolerate(&mut self, at: Cursor<'a>, message: impl Into<Message>) {
        self.keep(at, message.into(), ViolationWeight::Tolerated);
    }

    /// The verdict must not depend on the limit, so the first fatal fault is always kept.
    fn keep(&mut self, at: Cursor<'a>, message: Message, weight: ViolationWeight) {
        let decides = matches!(weight, ViolationWeight::Fatal) && !self.has_fatal;
        if decides || self.found.len() <= NOTES_PER_RULE {
            self.has_fatal |= decides;
            self.found.push(PolicyViolation {
                at,
                message,
                weight,
            });
        }
    }
}

const fn cilium(major: u32, minor: u32) -> Release {
    Release::Cilium(Version(major, minor))
}

/// What must hold for Cilium to load a policy.
pub(super) fn conditions(root: Cursor<'_>, is_namespaced: bool) -> Vec<Condition> {
    let mut faults = Faults::default();
    for validate in VALIDATORS {
        validate(root, &mut faults);
    }
    if is_namespaced {
        structure::node_selector_namespaced(root, &mut faults);
    }
    if faults.has_fatal || peers::cidrs(root).into_iter().any(peers::is_invalid_cidr) {
        return vec![Condition::Never];
    }
    let first_to_refuse = faults.found.iter().filter_map(|fault| match fault.weight {
        ViolationWeight::FatalSince(release) => Some(release.version()),
        ViolationWeight::Fatal | ViolationWeight::Tolerated => None,
    });
    let mut conditions = Vec::from_iter(first_to_refuse.min().map(Condition::Before));
    if peers::naming_nodes(root).next().is_some() {
        conditions.push(Condition::Switch(peers::NODE_LABELS));
    }
    if peers::without_port(root).next().is_some() {
        conditions.push(Condition::Switch(peers::EXTENDED_PROTOCOLS));
    }
    conditions
}
