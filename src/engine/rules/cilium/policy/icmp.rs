//! ICMP types.

use super::{EFFECT_DROPPED, EFFECT_UNREADABLE, POLICIES, validate};
use crate::engine::graph::nodes::network_policy::validation::icmp::{self, Family, types};
use crate::engine::model::cursor::Cursor;
use crate::engine::model::finding::Severity;
use crate::engine::model::message::About;
use crate::engine::model::rule::Rule;
use crate::engine::rules::cilium::RUN_ON_1_20;
use crate::engine::rules::{Check, Report, Subject};

pub static CHECKS: &[Check] = &[
    Check::on(&POLICY_ICMP_WITH_PORTS, POLICIES, |subject, report| {
        validate(icmp::with_ports, subject, report)
    }),
    Check::on(&POLICY_ICMP_TYPE_UNKNOWN, POLICIES, |subject, report| {
        validate(icmp::type_unknown, subject, report)
    }),
    Check::on(&POLICY_ICMP_TYPE_OVERFLOW, POLICIES, |subject, report| {
        validate(icmp::type_overflow, subject, report)
    }),
    Check::on(&POLICY_ICMP_TYPE_WILDCARD, POLICIES, type_wildcard),
    Check::on(&POLICY_ICMP_TYPE_RANGE, POLICIES, type_range),
];

/// A type that is written as a number, with or without quotes.
fn number(at: Cursor<'_>) -> Option<i32> {
    at.int()
        .and_then(|number| number.try_into().ok())
        .or_else(|| at.str()?.parse().ok())
}

static POLICY_ICMP_WITH_PORTS: Rule = Rule {
    id: "cilium/policy-icmp-with-ports",
    severity: Severity::Error,
    summary: "One entry has both `icmps` and `toPorts`.",
    effect: EFFECT_DROPPED,
    fix: "Give each an entry of its own.",
    upstream: RUN_ON_1_20,
};

static POLICY_ICMP_TYPE_UNKNOWN: Rule = Rule {
    id: "cilium/policy-icmp-type-unknown",
    severity: Severity::Error,
    summary: "An ICMP type's name does not belong to its family, which is IPv4 unless stated.",
    effect: EFFECT_UNREADABLE,
    fix: "Set `family`, or write the type's number.",
    upstream: RUN_ON_1_20,
};

static POLICY_ICMP_TYPE_OVERFLOW: Rule = Rule {
    id: "cilium/policy-icmp-type-overflow",
    severity: Severity::Error,
    summary: "An ICMP type does not fit in 32 bits.",
    effect: EFFECT_UNREADABLE,
    fix: "Write a type from 1 to 255.",
    upstream: RUN_ON_1_20,
};

static POLICY_ICMP_TYPE_WILDCARD: Rule = Rule {
    id: "cilium/policy-icmp-type-wildcard",
    severity: Severity::Warning,
    summary: "An ICMP type is 0, negative, or IPv4's `EchoReply`, which is 0.",
    effect: "Cilium treats it as a wildcard, and matches every ICMP type.",
    fix: "To allow ping, allow `EchoRequest`: replies to an allowed request pass by themselves.",
    upstream: RUN_ON_1_20,
};

fn type_wildcard<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    for (at, family) in types(subject.root) {
        if let Some(value) = at.value()
            && (matches!(number(at), Some(..=0))
                || (family == Family::IPv4 && value == "EchoReply"))
        {
            let fix = "list the types that you mean, such as EchoRequest, whose replies pass by \
                       themselves";
            report.add(
                at,
                format!("Cilium takes type {value} as a wildcard, so it would match all ICMP")
                    .help(fix),
            );
        }
    }
}

static POLICY_ICMP_TYPE_RANGE: Rule = Rule {
    id: "cilium/policy-icmp-type-range",
    severity: Severity::Warning,
    summary: "An ICMP type is above 255.",
    effect: "It matches no packet.",
    fix: "Write a type from 1 to 255.",
    upstream: RUN_ON_1_20,
};

fn type_range<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    for (at, _) in types(subject.root) {
        if let Some(number @ 256..) = number(at) {
            report.add(
                at,
                format!("there is no ICMP type {number}, so this would match nothing")
                    .help("Write one up to 255."),
            );
        }
    }
}
