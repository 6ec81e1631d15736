//! What almost serves a URL that nothing serves.

use super::steps::label;
use crate::engine::graph::acceptance::{self, ObjectPart};
use crate::engine::graph::controller::Controller;
use crate::engine::graph::links::attachment::{self, Attachment};
use crate::engine::graph::nodes::listener::Listener;
use crate::engine::graph::{Node, World};
use crate::engine::model::hostname::Wildcard;
use crate::engine::model::kind::{HTTP_ROUTES, Kind};
use crate::engine::model::spelling::closest;
use crate::engine::traffic::question::HttpRequest;
use crate::engine::traffic::routing::table::{Door, Front, RoutingEntry};

const SHOWN: usize = 5;

pub fn listeners(doors: &[Door<'_>]) -> Vec<String> {
    doors.iter().filter_map(describe).take(SHOWN).collect()
}

fn describe(door: &Door<'_>) -> Option<String> {
    let (.., listener) = door.listener?;
    let protocol = listener.protocol.found().map_or("?", |it| it.name());
    let port = door.port.map_or("?".to_owned(), |port| port.to_string());
    let hostname = match door.hostname.as_str() {
        "" => "any name",
        name => name,
    };
    let name = listener.name();
    Some(format!(
        "Listener {name} is {protocol} on port {port}, for {hostname}."
    ))
}

/// The routes that have the hostname, or else one with a name like it.
pub fn routes<'a>(
    world: World<'a>,
    front: &Front<'a>,
    door: &Door<'a>,
    request: &HttpRequest,
) -> Vec<String> {
    let host = request.host();
    let mut misses = Vec::new();
    let mut mounted = Vec::new();
    for (hostname, entries) in door.sites.near(&host) {
        if hostname.takes(&host, front.wildcard).is_no() {
            continue;
        }
        for entry in entries {
            let route = entry.route();
            if misses.len() < SHOWN && !mounted.contains(&&route.key) {
                misses.push(unmatched(route, entries, request));
            }
            mounted.push(&route.key);
        }
    }
    if let Some((owner, _, listener)) = door.listener {
        let routes = HTTP_ROUTES.iter().flat_map(|kind| world.graph.all(*kind));
        let others = routes.filter(|it| names(it, &host) && !mounted.contains(&&it.key));
        let explain = |it| unattached(world, front.controller, it, owner, listener);
        misses.extend(others.take(SHOWN).map(explain));
    }
    if misses.is_empty() {
        misses.extend(similar_hostname(world, &host));
    }
    misses.truncate(SHOWN);
    misses
}

/// A route for any name on another listener is no near miss.
fn names(route: &Node, host: &str) -> bool {
    let mut patterns = route.route().into_iter().flat_map(|it| &it.host_patterns);
    patterns.any(|it| !it.as_str().is_empty() && it.takes(host, Wildcard::AnyLabels).is_yes())
}

fn unmatched(route: &Node, site: &[RoutingEntry<'_>], request: &HttpRequest) -> String {
    let own = site.iter().filter(|it| it.route().key == route.key);
    let all = own.map(|it| &it.conditions);
    let route = label(route);
    let path = &request.url.path;
    match all.clone().find(|it| it.path.passes(path).is_yes()) {
        Some(conditions) if conditions.fit(request, path).is_yes() => {
            format!(
                "{route} has the path, but the controller tries only the routes of the most \
                    specific hostname."
            )
        }
        Some(conditions) => {
            let wanted = conditions.describe_others().join(", ");
            format!("{route} has the hostname and path, and also matches on {wanted}.")
        }
        None => {
            let paths: Vec<_> = all.take(SHOWN).map(|it| it.path.to_string()).collect();
            format!("{route} has the hostname, but only {}.", paths.join(", "))
        }
    }
}

fn unattached<'a>(
    world: World<'a>,
    controller: Controller,
    route: &'a Node,
    owner: &Node,
    listener: &Listener,
) -> String {
    let title = label(route);
    let rules = (0..route.route_rules().len()).map(|index| ObjectPart::Rule { route, index });
    let mut objections = rules.flat_map(|rule| acceptance::objections(world, controller, rule));
    if let Some(dropped) = objections.find(|it| it.fault.drops_rule()) {
        return format!(
            "{title} has the hostname, but a rule is dropped. {}",
            dropped.fault
        );
    }
    let parents = attachment::parents(world, route);
    let here = parents
        .iter()
        .find(|parent| parent.reference.key.as_ref() == Some(&owner.key));
    let listener = listener.name();
    let fault = match here.map(|parent| &parent.attachment) {
        None => format!("its parentRefs do not name {}", label(owner)),
        Some(Attachment::NamespaceNotAllowed(_)) => {
            "the listener's allowedRoutes do not admit its namespace".to_owned()
        }
        Some(Attachment::KindNotAllowed(_)) => {
            "the listener's allowedRoutes do not admit its kind".to_owned()
        }
        Some(_) => format!(
            "it is not attached to listener {listener}, which gets this name; check its \
             sectionName and port"
        ),
    };
    format!("{title} has the hostname, but {fault}.")
}

fn similar_hostname(world: World<'_>, host: &str) -> Option<String> {
    let names = world
        .graph
        .all(Kind::HTTPRoute)
        .filter_map(|route| route.route()?.hostnames.as_ref())
        .flatten();
    let similar = closest(host, names.map(|name| name.as_str()))?;
    Some(format!("No route has this hostname. One has {similar}."))
}
