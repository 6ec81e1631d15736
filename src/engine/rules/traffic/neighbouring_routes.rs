//! Routes that are each right, and that undo each other.

use super::routes::has_only_a_path;
use crate::engine::graph::CANDIDATES;
use crate::engine::graph::links::attachment::{self, Placement};
use crate::engine::graph::links::targets::{policies_on, policy_over};
use crate::engine::graph::nodes::route::{Match, RouteRule, TextMatch};
use crate::engine::graph::tag::Tag;
use crate::engine::model::hostname::{HostPattern, covers};
use crate::engine::model::key::Name;
use crate::engine::rules::prelude::*;

const SECURITY: Kind = Kind::SecurityPolicy;

pub static CHECKS: &[Check] = &[
    Check::across(&LOGIN_BYPASSED, &[Kind::HTTPRoute], login_bypassed),
    Check::across(&HIDDEN_BY_HOSTNAME, &[Kind::HTTPRoute], hidden_by_hostname),
];

static LOGIN_BYPASSED: Rule = Rule {
    id: "traffic/login-bypassed",
    severity: Severity::Warning,
    summary: "A route has no SecurityPolicy, while another on the same listener is behind a login. \
        It serves pages under that route's hostname, or all of its backend under another.",
    effect: "Those requests skip the login. Paths that are usually left open on purpose, such as \
        `/api` and `/.well-known`, are not reported.",
    fix: "Add the route to the policy's targets. To leave it open on purpose, give it a \
        SecurityPolicy with no settings.",
    upstream: ENVOY_GATEWAY,
};

/// Programs and providers call the paths that have one of these in them, and cannot log in.
const OPEN_ON_PURPOSE: [&str; 22] = [
    "api",
    "hook",
    "health",
    "ping",
    "status",
    "metrics",
    "well-known",
    "auth",
    "callback",
    "login",
    "outpost",
    "static",
    "asset",
    "public",
    "share",
    "feed",
    "rss",
    "dav",
    "socket",
    "opds",
    ".",
    "/v",
];

fn is_for_people(conditions: &Match) -> bool {
    let (TextMatch::Prefix(path) | TextMatch::Exact(path)) = &conditions.path else {
        return false;
    };
    let path = path.to_ascii_lowercase();
    has_only_a_path(conditions) && !OPEN_ON_PURPOSE.iter().any(|part| path.contains(part))
}

fn is_root(conditions: &Match) -> bool {
    conditions.path == TextMatch::Prefix("/".into())
}

fn shares_listener(world: World<'_>, placement: &Placement<'_>, other: &Node) -> bool {
    let theirs = attachment::placements(world, other);
    let is_shared = |listener| attachment::is_on(&theirs, placement.owner, listener);
    placement.is_sure && placement.listeners.iter().copied().any(is_shared)
}

fn login_of<'a>(world: World<'a>, route: &Node) -> Option<&'a Node> {
    let logs_in = |policy: &&Node| {
        policy
            .security()
            .is_some_and(|it| it.authenticates.is_yes())
    };
    policies_on(world, SECURITY, route, None)
        .into_iter()
        .find(logs_in)
}

/// The routes whose login a rule of this route gets round.
fn rivals_of<'a>(linked: &Linked<'a>, rule: &'a RouteRule) -> Vec<&'a Node> {
    let Linked { world, node, .. } = *linked;
    let hosts = node
        .route()
        .into_iter()
        .flat_map(|route| &route.host_patterns);
    let named = hosts
        .map(HostPattern::as_str)
        .filter(|host| !host.is_empty());
    let mut rivals: Vec<_> = named
        .flat_map(|host| world.candidates(node.kind(), Tag::Serves(host)))
        .collect();
    // Where the guarded route has only some paths, the rest of the host is meant to be open.
    rivals.retain(|other| {
        other
            .route_rules()
            .iter()
            .flat_map(|it| &it.matches)
            .any(is_root)
    });
    if rule.matches.iter().any(is_root) {
        for backend in &rule.backends {
            let serves_all_of_it = |other: &&Node| {
                let mut whole = other
                    .route_rules()
                    .iter()
                    .filter(|it| it.matches.iter().any(is_root));
                whole.any(|it| {
                    it.backends
                        .iter()
                        .any(|own| (&own.key, own.port) == (&backend.key, backend.port))
                })
            };
            let others = backend
                .key
                .iter()
                .flat_map(|key| world.candidates(node.kind(), Tag::RefersTo(key)));
            rivals.extend(others.filter(serves_all_of_it));
        }
    }
    rivals
}

fn login_bypassed<'a>(linked: &Linked<'a>, report: &mut Report<'a>) {
    let Linked { world, node, .. } = *linked;
    let graph = world.graph;
    if !graph.has_any(SECURITY)
        || !graph.knows_all_in(SECURITY, &node.key.namespace)
        || graph.has_tagged(SECURITY, Tag::RefersTo(&node.key))
        || !policies_on(world, SECURITY, node, None).is_empty()
    {
        return;
    }
    let is_bare = |placement: &&Placement<'a>| {
        placement
            .listeners
            .iter()
            .all(|it| policy_over(world, SECURITY, placement, it).is_none())
    };
    for rule in node.route_rules().iter().take(CANDIDATES) {
        let has_own_filter = rule.filters.iter().any(|filter| filter.extension.is_some());
        if rule.backends.is_empty() || has_own_filter || !rule.matches.iter().any(is_for_people) {
            continue;
        }
        for other in rivals_of(linked, rule) {
            if let Some(policy) = login_of(world, other)
                && linked
                    .placements()
                    .filter(is_bare)
                    .any(|it| shares_listener(world, it, other))
            {
                let message = format!("this has no login, and so gets round the one of {other}");
                let help = format!("Add this route to the targets of {policy}");
                return report.add(
                    rule.place,
                    message.help(help).about(&policy.key).about(&other.key),
                );
            }
        }
    }
}

static HIDDEN_BY_HOSTNAME: Rule = Rule {
    id: "traffic/path-hidden-by-hostname",
    severity: Severity::Warning,
    summary: "A route serves only some paths, for every hostname under a wildcard, and another route \
        on its listener names one of those hostnames.",
    effect: "The more specific hostname gets all of its own requests, so those paths are not served \
        there.",
    fix: "List each hostname in the route, or add the paths to the other routes.",
    upstream: GATEWAY_API,
};

fn hidden_by_hostname<'a>(linked: &Linked<'a>, report: &mut Report<'a>) {
    let Linked { world, node, .. } = *linked;
    let Some(own_hosts) = node.route().and_then(|route| route.hostnames.as_deref()) else {
        return;
    };
    let mut matches = node.route_rules().iter().flat_map(|rule| &rule.matches);
    let is_for_some_paths = matches.all(|it| !is_root(it) && it.path != TextMatch::Unknown);
    let is_broad = !own_hosts.is_empty() && own_hosts.iter().all(|host| host.starts_with('*'));
    // Traefik ranks all rules of a port together, so a long path can win there.
    let picks_host_first =
        || linked.served_by_any(&[Controller::EnvoyGateway, Controller::Cilium]) == Certainty::Sure;
    if !is_broad || !is_for_some_paths || node.route_rules().is_empty() || !picks_host_first() {
        return;
    }
    for placement in linked.placements() {
        for other in world.candidates(node.kind(), Tag::NamesHost(&placement.owner.key)) {
            let hosts = other
                .route()
                .and_then(|route| route.hostnames.as_deref())
                .unwrap_or_default();
            let is_below = |host: &&Name| {
                !host.starts_with('*') && own_hosts.iter().any(|own| covers(own, host))
            };
            if let Some(host) = hosts.iter().find(is_below)
                && shares_listener(world, placement, other)
            {
                let message =
                    format!("{other} names {host:?}, so these paths would not be served there");
                let help = "List each hostname here, since the most specific one takes all of its requests";
                return report.add(
                    node.spec.field("hostnames"),
                    message.help(help).about(&other.key),
                );
            }
        }
    }
}
