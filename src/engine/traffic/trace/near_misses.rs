//! What almost serves a URL that nothing serves.

use super::steps::label;
use crate::engine::graph::links::attachment::{self, Attachment};
use crate::engine::graph::nodes::route::{Match, Pattern};
use crate::engine::graph::{Node, World};
use crate::engine::model::kind::Kind;
use crate::engine::model::lookup::Lookup;
use crate::engine::model::spelling::closest;
use crate::engine::traffic::question::HttpRequest;
use crate::engine::traffic::routing::{self, Door};

const SHOWN: usize = 5;

pub fn listeners(doors: &[Door<'_>]) -> Vec<String> {
    let describe = |door: &Door<'_>| {
        let listener = door.listener;
        let protocol = listener
            .protocol
            .found()
            .map_or("?", |protocol| protocol.name());
        let port = listener
            .port
            .map_or("?".to_owned(), |port| port.to_string());
        let hostname = match listener.hostname() {
            Some("") => "any name",
            name => name.unwrap_or("a name that is not known"),
        };
        format!(
            "Listener {} is {protocol} on port {port}, for {hostname}.",
            listener.name()
        )
    };
    doors.iter().take(SHOWN).map(describe).collect()
}

/// The routes that have the hostname, or else one with a name like it.
pub fn routes<'a>(world: World<'a>, door: Door<'a>, request: &HttpRequest) -> Vec<String> {
    let host = request.host();
    let mut misses = Vec::new();
    for route in world.graph.all(Kind::HTTPRoute) {
        match routing::hostname_for(route, &host) {
            Lookup::Found(_) if routing::is_attached(world, route, door) => {
                misses.push((0, unmatched(route, request)))
            }
            // A route for any name on another listener is no near miss.
            Lookup::Found(name) if !name.is_empty() => {
                misses.push((1, unattached(world, route, door)))
            }
            _ => {}
        }
    }
    if misses.is_empty() {
        return similar_hostname(world, &host).into_iter().collect();
    }
    misses.sort_by_key(|(distance, _)| *distance);
    misses
        .into_iter()
        .take(SHOWN)
        .map(|(_, miss)| miss)
        .collect()
}

pub fn path_of(conditions: &Match) -> String {
    match &conditions.path {
        Pattern::Exact(path) => format!("Exact {path}"),
        Pattern::Prefix(path) => format!("PathPrefix {path}"),
        Pattern::Regex(path) => format!("RegularExpression {path}"),
        Pattern::Unknown => "a path that is not known".to_owned(),
    }
}

fn unmatched(route: &Node, request: &HttpRequest) -> String {
    let matches = route.route_rules().iter().flat_map(|rule| &rule.matches);
    let has_path =
        |conditions: &&Match| routing::has_pattern(&conditions.path, &request.url.path).is_yes();
    let Some(conditions) = matches.clone().find(has_path) else {
        let paths: Vec<_> = matches.take(SHOWN).map(path_of).collect();
        return format!(
            "{} has the hostname, but only {}.",
            label(route),
            paths.join(", ")
        );
    };
    // Values are left out, as a header may hold a token.
    let method = conditions
        .method
        .as_ref()
        .found()
        .map(|method| format!("the method {method}"));
    let headers = conditions
        .headers
        .iter()
        .map(|header| format!("the header {}", header.name));
    let query = conditions
        .query
        .iter()
        .map(|parameter| format!("the parameter {}", parameter.name));
    let wanted: Vec<_> = method.into_iter().chain(headers).chain(query).collect();
    format!(
        "{} has the hostname and path, and also matches on {}.",
        label(route),
        wanted.join(", ")
    )
}

fn unattached<'a>(world: World<'a>, route: &'a Node, door: Door<'a>) -> String {
    let parents = attachment::parents(world, route);
    let here = parents
        .iter()
        .find(|parent| parent.reference.key.as_ref() == Some(&door.owner.key));
    let listener = door.listener.name();
    let fault = match here.map(|parent| &parent.attachment) {
        None => format!("its parentRefs do not name {}", label(door.owner)),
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
    format!("{} has the hostname, but {fault}.", label(route))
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
