//! Rules about how a ClientTrafficPolicy fits the listeners that it targets.

use crate::engine::graph::CANDIDATES;
use crate::engine::graph::contested::Claim;
use crate::engine::graph::links::attachment::{self, Placement};
use crate::engine::graph::links::clashes::{holders_in_class, holders_in_gateway};
use crate::engine::graph::links::targets::{PolicyTarget, policies_naming};
use crate::engine::graph::nodes::listener::{Listener, Protocol};
use crate::engine::graph::nodes::policy_settings::PolicySettings;
use crate::engine::graph::tag::Tag;
use crate::engine::rules::prelude::*;

const POLICY: &[Kind] = &[Kind::ClientTrafficPolicy];

pub static CHECKS: &[Check] = &[
    Check::across(&CLIENT_POLICY_SHARED_HTTP_PORT, POLICY, shared_port),
    Check::across(&HTTP10_DEFAULT_HOST, POLICY, default_host),
];

/// The first fault that `check` finds among the listeners that a policy governs through a target.
fn first_fault<'a>(
    linked: &Linked<'a>,
    target: &PolicyTarget<'a>,
    check: impl Fn(&Placement<'a>, &'a Listener) -> Option<Message>,
) -> Option<Message> {
    // A policy on one listener takes it out of the reach of a policy on the whole object.
    let is_governed = |listener: &Listener| {
        let mut closer = policies_naming(
            linked.world,
            linked.node.kind(),
            target.key,
            Some(listener.name()),
        );
        target.section.is_some() || closer.all(|policy| linked.is(policy))
    };
    target
        .placements(linked.world)
        .iter()
        .find_map(|placement| {
            let mut governed = placement
                .listeners
                .iter()
                .filter(|listener| is_governed(listener));
            governed.find_map(|listener| check(placement, listener))
        })
}

static CLIENT_POLICY_SHARED_HTTP_PORT: Rule = Rule {
    id: "envoy/client-policy-shared-http-port",
    severity: Severity::Warning,
    summary: "A targeted plain HTTP listener shares its port with one outside the target.",
    effect: "Plain HTTP listeners on one port share their connection settings, so the policy is \
             Invalid.",
    fix: "Target the whole Gateway, or give the listener a port of its own.",
    upstream: ENVOY_GATEWAY,
};

fn shared_port<'a>(linked: &Linked<'a>, report: &mut Report<'a>) {
    for target in linked.targets() {
        let check = |placement: &Placement<'a>, listener: &'a Listener| {
            let port = listener.port.filter(|_| listener.speaks(Protocol::Http))?;
            let sharer = untargeted_sharer(linked.world, target, placement, listener, port)?;
            let name = listener.name();
            let owner = placement.owner;
            Some(
                format!(
                    "listener {name:?} of {owner} shares plain HTTP port {port} with {sharer}, \
                     which this does not target, so the policy would be Invalid"
                )
                .help("Target the whole Gateway, or separate the ports."),
            )
        };
        if let Some(message) = first_fault(linked, target, check) {
            report.add(target.place, message.about(target.key));
        }
    }
}

/// Plain HTTP listeners on one port are one filter chain in Envoy, which has one set of settings.
fn untargeted_sharer<'a>(
    world: World<'a>,
    target: &PolicyTarget<'a>,
    placement: &Placement<'a>,
    listener: &Listener,
    port: i64,
) -> Option<String> {
    let claim = Claim {
        port,
        protocol: Protocol::Http,
        hostname: None,
    };
    let owner = placement.owner;
    let gateway = placement.gateway?;
    let is_on_one_listener = target.section.is_some();
    let is_sibling = |other: &&Listener| other.name() != listener.name() && claim.is_held_by(other);
    if is_on_one_listener && let Some(sibling) = owner.listeners().iter().find(is_sibling) {
        return Some(format!("listener {:?}", sibling.name()));
    }
    let mut holders = Vec::new();
    // A policy on a whole Gateway covers its ListenerSets too.
    if is_on_one_listener || owner.key != gateway.key {
        holders.extend(holders_in_gateway(world, owner, claim));
    }
    holders.extend(holders_in_class(world, gateway, claim));
    holders.first().map(ToString::to_string)
}

static HTTP10_DEFAULT_HOST: Rule = Rule {
    id: "envoy/http10-default-host",
    severity: Severity::Warning,
    summary: "`useDefaultHost` is set, and neither the listener nor a single route supplies a \
              hostname.",
    effect: "The policy is Invalid.",
    fix: "Give the listener a hostname without a wildcard.",
    upstream: ENVOY_GATEWAY,
};

fn default_host<'a>(linked: &Linked<'a>, report: &mut Report<'a>) {
    let Some(PolicySettings::Client(client)) = linked.node.policy_settings() else {
        return;
    };
    let Some(at) = client.default_host else {
        return;
    };
    for target in linked.targets() {
        let check = |placement: &Placement<'a>, listener| {
            no_default_host(linked.world, placement.owner, listener)
        };
        if let Some(message) = first_fault(linked, target, check) {
            report.add(at, message.about(target.key));
        }
    }
}

/// The default host is the listener's exact hostname, or else the only exact one among its routes.
fn no_default_host<'a>(
    world: World<'a>,
    owner: &'a Node,
    listener: &'a Listener,
) -> Option<Message> {
    let hostname = listener.hostname()?;
    if !listener.carries_http() || !(hostname.is_empty() || hostname.contains('*')) {
        return None;
    }
    let routes = match exact_matches(world, owner, listener)? {
        0 => "no route",
        1 => return None,
        _ => "more than one route match",
    };
    let name = listener.name();
    Some(
        format!(
            "listener {name:?} of {owner} has no exact hostname and {routes} with one, so the \
             policy would be Invalid"
        )
        .help("Give the listener a hostname without a wildcard."),
    )
}

/// How many pairs of a match and a hostname without a wildcard a listener has, counted until there
/// are two. `None` when there may be more than were seen.
fn exact_matches<'a>(world: World<'a>, owner: &'a Node, listener: &'a Listener) -> Option<usize> {
    let routes = HTTP_ROUTES
        .iter()
        .flat_map(|kind| world.candidates(*kind, Tag::NamesHost(&owner.key)));
    let mut seen = 0;
    let mut pairs = 0;
    for route in routes {
        route.route()?.hostnames.as_ref()?;
        let placements = attachment::placements(world, route);
        if let Some(placement) = placements
            .iter()
            .find(|placement| placement.has(owner, listener))
        {
            let names = placement
                .hostnames_on(route, listener)
                .filter(|name| !name.contains('*'));
            let matches: usize = route
                .route_rules()
                .iter()
                .map(|rule| rule.matches.len())
                .sum();
            pairs += names.count() * matches.max(1);
        }
        if pairs > 1 {
            return Some(pairs);
        }
        seen += 1;
    }
    let knows_all = HTTP_ROUTES.iter().all(|kind| world.graph.knows_all(*kind));
    (seen < CANDIDATES && knows_all).then_some(pairs)
}
