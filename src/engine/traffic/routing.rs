//! How a Gateway picks a listener and a route rule for an HTTP request.

use std::cmp::Reverse;

use super::question::{HttpRequest, Url};
use crate::engine::graph::controller::Controller;
use crate::engine::graph::links::attachment::{self, admits_listener_set};
use crate::engine::graph::links::serving;
use crate::engine::graph::nodes::listener::{Listener, Protocol};
use crate::engine::graph::nodes::route::{Condition, Match, Pattern, RouteRule};
use crate::engine::graph::tag::Tag;
use crate::engine::graph::{Node, World};
use crate::engine::model::hostname::covers;
use crate::engine::model::kind::Kind;
use crate::engine::model::lookup::Lookup;
use crate::engine::model::truth::Truth;

/// A listener, and the Gateway or ListenerSet that has it.
#[derive(Clone, Copy)]
pub struct Door<'a> {
    pub owner: &'a Node,
    pub index: usize,
    pub listener: &'a Listener,
}

impl Door<'_> {
    pub fn is(&self, other: &Self) -> bool {
        std::ptr::eq(self.listener, other.listener)
    }
}

/// The listeners of a Gateway, then those of the ListenerSets that it admits, oldest first.
pub fn doors<'a>(world: World<'a>, gateway: &'a Node) -> Vec<Door<'a>> {
    let sets = world
        .graph
        .tagged(Kind::ListenerSet, Tag::RefersTo(&gateway.key));
    let mut owners: Vec<_> = sets
        .filter(|set| !admits_listener_set(world, gateway, &set.key.namespace).is_no())
        .collect();
    owners.sort_by_key(|set| age(set));
    owners.insert(0, gateway);
    let of_owner = |owner: &'a Node| {
        owner
            .listeners()
            .iter()
            .enumerate()
            .map(move |(index, listener)| Door {
                owner,
                index,
                listener,
            })
    };
    owners.into_iter().flat_map(of_owner).collect()
}

/// Sorts the older first, then by namespace and name.
fn age(node: &Node) -> impl Ord + '_ {
    (node.created.is_none(), &node.created, &node.key)
}

/// An exact name beats every wildcard, and a longer wildcard a shorter one.
fn specificity(hostname: &str) -> (bool, usize) {
    (
        !hostname.is_empty() && !hostname.starts_with('*'),
        hostname.len(),
    )
}

pub fn is_for(listener: &Listener, url: &Url) -> bool {
    let protocol = if url.is_https {
        Protocol::Https
    } else {
        Protocol::Http
    };
    listener.port == Some(url.port) && listener.speaks(protocol)
}

/// The one listener that gets a host. A miss there is never tried on a broader one.
pub fn door_for<'a>(doors: &[Door<'a>], url: &Url, host: &str) -> Lookup<Door<'a>> {
    let is_unclear = |door: &Door<'_>| {
        let listener = door.listener;
        let may_fit = listener.port.is_none_or(|port| port == url.port);
        may_fit
            && (listener.port.is_none()
                || listener.hostname().is_none()
                || listener.protocol == Lookup::Unknown)
    };
    let hostname = |door: &Door<'a>| door.listener.hostname().unwrap_or_default();
    let fitting = doors
        .iter()
        .filter(|door| is_for(door.listener, url) && covers(hostname(door), host));
    match fitting.min_by_key(|door| Reverse(specificity(hostname(door)))) {
        Some(door) if hostname(door) == host => Lookup::Found(*door),
        _ if doors.iter().any(is_unclear) => Lookup::Unknown,
        Some(door) => Lookup::Found(*door),
        None => Lookup::Absent,
    }
}

/// A match that a request fits, or may.
pub struct Hit<'a> {
    pub route: &'a Node,
    pub rule_index: usize,
    pub rule: &'a RouteRule,
    pub conditions: &'a Match,
    pub fits: Truth,
    /// The route's own hostname that covers the request's.
    hostname: &'a str,
}

impl Hit<'_> {
    /// Gateway API's order of precedence, in which the least wins.
    fn rank(&self) -> impl Ord + '_ {
        // The specification leaves the place of a regular expression open. This is Envoy Gateway's.
        let path = match &self.conditions.path {
            Pattern::Unknown => (3, 0),
            Pattern::Exact(_) => (2, 0),
            Pattern::Regex(pattern) => (1, pattern.len()),
            Pattern::Prefix(prefix) => (0, prefix.trim_end_matches('/').len()),
        };
        let Match {
            method,
            headers,
            query,
            ..
        } = self.conditions;
        let precision = (
            specificity(self.hostname),
            path,
            !method.is_absent(),
            headers.len(),
            query.len(),
        );
        (Reverse(precision), age(self.route), self.rule_index)
    }

    fn is_by_regex(&self) -> bool {
        matches!(self.conditions.path, Pattern::Regex(_))
    }
}

pub fn routes_under<'a>(
    world: World<'a>,
    owner: &Node,
) -> impl Iterator<Item = &'a Node> + use<'a> {
    world
        .graph
        .tagged(Kind::HTTPRoute, Tag::RefersTo(&owner.key))
}

/// The most specific hostname of a route that covers a host, which is empty if it lists none.
pub fn hostname_for<'a>(route: &'a Node, host: &str) -> Lookup<&'a str> {
    let Some(names) = route.route().and_then(|route| route.hostnames.as_ref()) else {
        return Lookup::Unknown;
    };
    if names.is_empty() {
        return Lookup::Found("");
    }
    let covering = names.iter().filter(|name| covers(name, host));
    covering
        .max_by_key(|name| specificity(name))
        .map_or(Lookup::Absent, |name| Lookup::Found(name))
}

pub fn is_attached<'a>(world: World<'a>, route: &'a Node, door: Door<'a>) -> bool {
    let placements = attachment::placements(world, route);
    placements
        .iter()
        .any(|placement| placement.has(door.owner, door.listener))
}

/// The match that gets a request on a listener.
pub fn best_hit<'a>(
    world: World<'a>,
    gateway: &Node,
    door: Door<'a>,
    request: &HttpRequest,
) -> Option<Hit<'a>> {
    let host = request.host();
    let mut hits = Vec::new();
    for route in routes_under(world, door.owner) {
        let hostname = hostname_for(route, &host);
        if hostname.is_absent() || !is_attached(world, route, door) {
            continue;
        }
        for (rule_index, rule) in route.route_rules().iter().enumerate() {
            for conditions in &rule.matches {
                let fits = hostname
                    .exists()
                    .and(|| fits(conditions, request))
                    .and(|| extensions_fit(world, rule));
                let hostname = hostname.found().unwrap_or_default();
                hits.extend((!fits.is_no()).then_some(Hit {
                    route,
                    rule_index,
                    rule,
                    conditions,
                    fits,
                    hostname,
                }));
            }
        }
    }
    let is_envoys = serving::of_gateway(world, gateway)
        .by(Controller::EnvoyGateway)
        .is_related();
    let is_order_open = hits.len() > 1 && !is_envoys && hits.iter().any(Hit::is_by_regex);
    let mut best = hits.into_iter().min_by(|a, b| a.rank().cmp(&b.rank()))?;
    if is_order_open {
        best.fits = Truth::Unknown;
    }
    Some(best)
}

/// An HTTPRouteFilter can add conditions of its own, such as cookies.
fn extensions_fit(world: World<'_>, rule: &RouteRule) -> Truth {
    let mut filters = rule
        .extensions()
        .filter_map(|key| world.find(key).found()?.extension_filter());
    if filters.any(|filter| filter.has_matches()) {
        Truth::Unknown
    } else {
        Truth::Yes
    }
}

fn fits(conditions: &Match, request: &HttpRequest) -> Truth {
    let method = match &conditions.method {
        Lookup::Found(method) => (*method == request.method).into(),
        other => !other.exists(),
    };
    let holds = |condition: &Condition, given: Option<&str>| match given {
        Some(text) => has_pattern(&condition.value, text),
        None if condition.value == Pattern::Unknown => Truth::Unknown,
        None => Truth::No,
    };
    let headers = conditions
        .headers
        .iter()
        .map(|one| holds(one, request.header(&one.name)));
    let query = conditions
        .query
        .iter()
        .map(|one| holds(one, request.url.parameter(&one.name)));
    method
        .and(|| has_pattern(&conditions.path, &request.url.path))
        .and(|| Truth::all(headers.chain(query)))
}

pub fn has_pattern(pattern: &Pattern, text: &str) -> Truth {
    const REGEX_BYTES: usize = 1 << 20;
    match pattern {
        Pattern::Exact(value) => (value == text).into(),
        // Whole segments only: `/v2` takes `/v2/x`, and not `/v2x`.
        Pattern::Prefix(prefix) => {
            let rest = text.strip_prefix(prefix.trim_end_matches('/'));
            rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
                .into()
        }
        Pattern::Regex(pattern) => {
            let regex = regex::RegexBuilder::new(&format!("^(?:{pattern})$"))
                .size_limit(REGEX_BYTES)
                .build();
            regex.ok().map(|regex| regex.is_match(text)).into()
        }
        Pattern::Unknown => Truth::Unknown,
    }
}
