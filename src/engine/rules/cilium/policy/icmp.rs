//! ICMP types.

use super::{DROPPED, EFFECT_DROPPED, EFFECT_UNREADABLE, POLICIES, UNREADABLE, items};
use crate::engine::model::cursor::Cursor;
use crate::engine::model::finding::Severity;
use crate::engine::model::rule::Rule;
use crate::engine::rules::cilium::RUN_ON_1_20;
use crate::engine::rules::{Check, Report, Subject};

pub static CHECKS: &[Check] = &[
    Check::on(&POLICY_ICMP_WITH_PORTS, POLICIES, with_ports),
    Check::on(&POLICY_ICMP_TYPE_UNKNOWN, POLICIES, type_unknown),
    Check::on(&POLICY_ICMP_TYPE_OVERFLOW, POLICIES, type_overflow),
    Check::on(&POLICY_ICMP_TYPE_WILDCARD, POLICIES, type_wildcard),
    Check::on(&POLICY_ICMP_TYPE_RANGE, POLICIES, type_range),
];

const NAMES_IN_BOTH: &str = "DestinationUnreachable EchoReply EchoRequest ExtendedEchoReply \
                             ExtendedEchoRequest ParameterProblem RouterAdvertisement TimeExceeded";
const NAMES_IN_IPV4: &str = "Echo Photuris Redirect RouterSelection Timestamp TimestampReply";
const NAMES_IN_IPV6: &str = "\
    DuplicateAddressConfirmationCodeSuffix DuplicateAddressRequestCodeSuffix \
    HomeAgentAddressDiscoveryReply HomeAgentAddressDiscoveryRequest ICMPNodeInformationQuery \
    ICMPNodeInformationResponse InverseNeighborDiscoveryAdvertisement \
    InverseNeighborDiscoverySolicitation MobilePrefixAdvertisement MobilePrefixSolicitation \
    MulticastListenerDone MulticastListenerQuery MulticastListenerReport NeighborAdvertisement \
    NeighborSolicitation PacketTooBig RedirectMessage RouterRenumbering RouterSolicitation";

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
enum Family {
    IPv4,
    IPv6,
}

impl Family {
    fn of(field: Cursor<'_>) -> Self {
        if field.get("family").str() == Some("IPv6") {
            Self::IPv6
        } else {
            Self::IPv4
        }
    }

    fn other(self) -> Self {
        if self == Self::IPv4 {
            Self::IPv6
        } else {
            Self::IPv4
        }
    }

    fn knows(self, name: &str) -> bool {
        let own = if self == Self::IPv4 {
            NAMES_IN_IPV4
        } else {
            NAMES_IN_IPV6
        };
        NAMES_IN_BOTH
            .split(' ')
            .chain(own.split(' '))
            .any(|known| known == name)
    }
}

/// Each `type`, with its family.
fn types<'a>(subject: &Subject<'a>) -> impl Iterator<Item = (Cursor<'a>, Family)> + use<'a> {
    let fields = items(subject)
        .flat_map(|item| item.at.get("icmps").items())
        .flat_map(|icmp| icmp.get("fields").items());
    fields.map(|field| (field.get("type"), Family::of(field)))
}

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

fn with_ports<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    for item in items(subject)
        .filter(|item| item.at.get("icmps").has_items() && item.at.get("toPorts").has_items())
    {
        let fix = format!(
            "move icmps to an entry of its own under {}",
            item.section.field
        );
        item.refuse(
            report,
            item.at.get("icmps"),
            format!("one entry cannot have both icmps and toPorts, so {DROPPED}; {fix}"),
        );
    }
}

static POLICY_ICMP_TYPE_UNKNOWN: Rule = Rule {
    id: "cilium/policy-icmp-type-unknown",
    severity: Severity::Error,
    summary: "An ICMP type's name does not belong to its family, which is IPv4 unless stated.",
    effect: EFFECT_UNREADABLE,
    fix: "Set `family`, or write the type's number.",
    upstream: RUN_ON_1_20,
};

fn type_unknown<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    for (at, family) in types(subject) {
        let Some(name) = at
            .str()
            .filter(|name| name.parse::<i64>().is_err() && !family.knows(name))
        else {
            continue;
        };
        let fix = if family.other().knows(name) {
            format!(
                "set `family: {:?}`, or write a type of {family:?}",
                family.other()
            )
        } else {
            "write the type's number".into()
        };
        report.add(
            at,
            format!("{name:?} is not an ICMP type of {family:?}, so {UNREADABLE}; {fix}"),
        );
    }
}

static POLICY_ICMP_TYPE_OVERFLOW: Rule = Rule {
    id: "cilium/policy-icmp-type-overflow",
    severity: Severity::Error,
    summary: "An ICMP type does not fit in 32 bits.",
    effect: EFFECT_UNREADABLE,
    fix: "Write a type from 1 to 255.",
    upstream: RUN_ON_1_20,
};

fn type_overflow<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    let fits = f64::from(i32::MIN)..=f64::from(i32::MAX);
    for (at, _) in types(subject) {
        if let Some(value) = at
            .value()
            .filter(|value| value.as_f64().is_some_and(|number| !fits.contains(&number)))
        {
            report.add(
                at,
                format!(
                    "{value} does not fit in 32 bits, so {UNREADABLE}; write a type from 1 to 255"
                ),
            );
        }
    }
}

static POLICY_ICMP_TYPE_WILDCARD: Rule = Rule {
    id: "cilium/policy-icmp-type-wildcard",
    severity: Severity::Warning,
    summary: "An ICMP type is 0, negative, or IPv4's `EchoReply`, which is 0.",
    effect: "Cilium treats it as a wildcard, and matches every ICMP type.",
    fix: "To allow ping, allow `EchoRequest`: replies to an allowed request pass by themselves.",
    upstream: RUN_ON_1_20,
};

fn type_wildcard<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    for (at, family) in types(subject) {
        if let Some(value) = at.value()
            && (matches!(number(at), Some(..=0))
                || (family == Family::IPv4 && value == "EchoReply"))
        {
            let fix = "list the types that you mean, such as EchoRequest, whose replies pass by \
                       themselves";
            report.add(
                at,
                format!(
                    "Cilium takes type {value} as a wildcard, so it would match all ICMP; {fix}"
                ),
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
    for (at, _) in types(subject) {
        if let Some(number @ 256..) = number(at) {
            report.add(
                at,
                format!(
                    "there is no ICMP type {number}, so this would match nothing; write one up to \
                     255"
                ),
            );
        }
    }
}
