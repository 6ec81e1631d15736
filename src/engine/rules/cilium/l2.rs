//! L2 announcement policies.

use super::READ_IN_SOURCE;
use super::policy::DROPPED;
use crate::engine::languages::go_regexp;
use crate::engine::model::finding::Severity;
use crate::engine::model::kind::Kind;
use crate::engine::model::message::About;
use crate::engine::model::rule::Rule;
use crate::engine::rules::{Check, Report, Subject};

const POLICIES: &[Kind] = &[Kind::CiliumL2AnnouncementPolicy];

pub static CHECKS: &[Check] = &[
    Check::on(&L2_INTERFACE_REGEX, POLICIES, interface_regex),
    Check::on(&L2_ANNOUNCES_NOTHING, POLICIES, announces_nothing),
];

static L2_INTERFACE_REGEX: Rule = Rule {
    id: "cilium/l2-interface-regex",
    severity: Severity::Error,
    summary: "An entry of `interfaces` is not a Go regular expression.",
    effect: "Cilium drops the policy, and says so in a status condition.",
    fix: "Write a regular expression, not a glob. Leave `interfaces` out to use every interface.",
    upstream: READ_IN_SOURCE,
};

fn interface_regex<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    for at in subject.spec.get("interfaces").items() {
        if let Some(pattern) = at.str()
            && let Err(error) = go_regexp::check(pattern)
        {
            let fix = "write one such as \"^eth[0-9]+$\", or leave interfaces out to use them all";
            report.add(
                at,
                format!("{pattern:?} is not a Go regular expression ({error}), so {DROPPED}")
                    .help(fix),
            );
        }
    }
}

static L2_ANNOUNCES_NOTHING: Rule = Rule {
    id: "cilium/l2-announces-nothing",
    severity: Severity::Warning,
    summary: "Neither `loadBalancerIPs` nor `externalIPs` is true.",
    effect: "The policy announces no address.",
    fix: "Set at least one of them.",
    upstream: READ_IN_SOURCE,
};

fn announces_nothing<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    let switches = ["loadBalancerIPs", "externalIPs"].map(|field| subject.spec.get(field));
    if switches
        .iter()
        .all(|switch| switch.is_absent() || switch.bool() == Some(false))
    {
        let message = "neither loadBalancerIPs nor externalIPs is true, so nothing would be \
                       announced"
            .help("Set one of them.");
        report.add(subject.spec, message);
    }
}
