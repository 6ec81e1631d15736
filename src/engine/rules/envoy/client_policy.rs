//! Rules about how a ClientTrafficPolicy fits the listeners that it targets.

use crate::engine::rules::gateway::attachment::{self, Parent, Placement, hostnames_on};
use crate::engine::rules::gateway::claims::{Claim, holders_in_class, holders_in_gateway};
use crate::engine::rules::gateway::controller::Served;
use crate::engine::rules::gateway::index::named_host_tag;
use crate::engine::rules::gateway::listener::{Listener, Protocol, listeners};
use crate::engine::rules::gateway::object::{CANDIDATES, all_known, tagged};
use crate::engine::rules::gateway::prelude::*;
use crate::engine::rules::gateway::targets::{Target, policies_naming, targets};

pub static CHECKS: &[Check] = &[
    Check::on(
        &CLIENT_POLICY_SHARED_HTTP_PORT,
        &[Kind::ClientTrafficPolicy],
        shared_port,
    ),
    Check::on(
        &HTTP10_DEFAULT_HOST,
        &[Kind::ClientTrafficPolicy],
        default_host,
    ),
];

/// Calls `check` for each listener that the policy under review governs, until it has a finding for a target.
fn first_fault_per_target<'a>(
    subject: &Subject<'a>,
    mut check: impl FnMut(&Target<'a>, &Placement<'a>, Listener<'a>) -> Option<String>,
) -> Vec<(Cursor<'a>, String)> {
    let fault = |target: &Target<'a>| {
        // A policy on one listener takes it out of the reach of a policy on the whole object.
        let is_governed = |listener: &&Listener<'_>| {
            target.section.is_some()
                || policies_naming(subject, subject.kind, target.key, Some(listener.name()))
                    .next()
                    .is_none()
        };
        let placements = target.placements(subject);
        let mut each = placements.iter().flat_map(|placed| {
            placed
                .listeners
                .iter()
                .filter(is_governed)
                .map(move |listener| (placed, *listener))
        });
        each.find_map(|(placed, listener)| Some((target.at, check(target, placed, listener)?)))
    };
    targets(subject).iter().filter_map(fault).collect()
}

static CLIENT_POLICY_SHARED_HTTP_PORT: Rule = Rule {
    id: "envoy/client-policy-shared-http-port",
    severity: Severity::Warning,
    summary: "A targeted plain HTTP listener shares its port with one outside the target.",
    effect: "Plain HTTP listeners on one port share their connection settings, so the policy is Invalid.",
    fix: "Target the whole Gateway, or give the listener a port of its own.",
    upstream: ENVOY_GATEWAY,
};

fn shared_port<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    let faults = first_fault_per_target(subject, |target, placed, listener| {
        let protocol = listener
            .protocol()
            .filter(|protocol| *protocol == Protocol::Http)?;
        let (claim, owner, gateway) = (
            Claim {
                port: listener.port()?,
                protocol,
                hostname: None,
            },
            placed.owner,
            placed.gateway?,
        );
        let is_partial = target.section.is_some();
        let own = listeners(owner.spec).find(|other| {
            is_partial && other.name() != listener.name() && claim.is_held_by(*other)
        });
        let sharer = own
            .map(|other| format!("listener {:?}", other.name()))
            .or_else(|| {
                // A policy on a whole Gateway covers its ListenerSets too.
                let in_gateway = if is_partial || owner.key != gateway.key {
                    holders_in_gateway(subject, &owner, claim)
                } else {
                    vec![]
                };
                in_gateway
                    .into_iter()
                    .chain(holders_in_class(subject, &gateway, claim))
                    .next()
                    .map(|other| other.to_string())
            })?;
        Some(format!(
            "listener {:?} of {owner} shares plain HTTP port {} with {sharer}, which this does not target, so the policy would be Invalid. Target the whole Gateway, or separate the ports",
            listener.name(),
            claim.port
        ))
    });
    faults
        .into_iter()
        .for_each(|(at, message)| report.add(at, message));
}

/// How many pairs of a match and a hostname without a wildcard a listener has, counted up to two.
/// `None` when there may be more than were seen.
fn named_routes<'a>(
    subject: &Subject<'a>,
    owner: &Object<'a>,
    listener: Listener<'a>,
) -> Option<usize> {
    let tag = named_host_tag(owner.key);
    let (mut seen, mut pairs) = (0, 0_usize);
    for route in FILTERED_ROUTES
        .iter()
        .flat_map(|kind| tagged(subject, *kind, &tag))
    {
        let is_here = |placed: &Placement<'_>| {
            placed.owner.key == owner.key
                && placed
                    .listeners
                    .iter()
                    .any(|it| it.name() == listener.name())
        };
        if attachment::resolve(subject, &route)
            .iter()
            .filter_map(Parent::placement)
            .any(is_here)
        {
            let names = hostnames_on(&route, owner, listener, Served::ByEnvoy)
                .filter(|name| !name.contains('*'))
                .count();
            let matches = route
                .spec
                .get("matchCount")
                .int()
                .and_then(|count| usize::try_from(count).ok())
                .unwrap_or(1);
            pairs = pairs.saturating_add(names.saturating_mul(matches.max(1)));
        }
        if pairs > 1 {
            return Some(2);
        }
        seen += 1;
    }
    (seen < CANDIDATES && FILTERED_ROUTES.iter().all(|kind| all_known(subject, *kind)))
        .then_some(pairs)
}

static HTTP10_DEFAULT_HOST: Rule = Rule {
    id: "envoy/http10-default-host",
    severity: Severity::Warning,
    summary: "`useDefaultHost` is set, and neither the listener nor a single route supplies a hostname.",
    effect: "The policy is Invalid.",
    fix: "Give the listener a hostname without a wildcard.",
    upstream: ENVOY_GATEWAY,
};

fn default_host<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    let at = subject.spec.at(&["http1", "http10", "useDefaultHost"]);
    if at.bool() != Some(true) {
        return;
    }
    let faults = first_fault_per_target(subject, |_, placed, listener| {
        listener.hostname().filter(|name| {
            listener.protocol().is_some_and(Protocol::carries_http)
                && (name.is_empty() || name.contains('*'))
        })?;
        let routes = match named_routes(subject, &placed.owner, listener)? {
            0 => "no route",
            1 => return None,
            _ => "more than one route match",
        };
        Some(format!(
            "listener {:?} of {} has no exact hostname and {routes} with one, so the policy would be Invalid. Give the listener a hostname without a wildcard",
            listener.name(),
            placed.owner
        ))
    });
    faults
        .into_iter()
        .for_each(|(_, message)| report.add(at, message));
}
