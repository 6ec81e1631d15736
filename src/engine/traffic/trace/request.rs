//! An HTTP request, followed through the front that takes it furthest.

use std::cmp::Reverse;

use super::near_misses;
use super::steps::{Trace, Unanswerable};
use super::walk::{Evidence, Journey, Walker};
use crate::engine::graph::World;
use crate::engine::model::hostname::Wildcard;
use crate::engine::model::key::Key;
use crate::engine::model::kind::ROUTES;
use crate::engine::traffic::question::HttpRequest;
use crate::engine::traffic::routing::select::Selection;
use crate::engine::traffic::routing::table::{Answer, Front, RoutingEntry};
use crate::engine::traffic::routing::{self, Focus};

/// The likeliest way first. Any others lead to a backend by a route that names the host too.
pub fn ways(
    world: World<'_>,
    evidence: Evidence,
    request: &HttpRequest,
    named: Option<&Key>,
) -> Result<Vec<Trace>, Unanswerable> {
    let host = request.host();
    // A passthrough listener goes by the server name, and any other by the `Host` header.
    let focus = if host == request.url.host {
        Focus::Host(&host)
    } else {
        Focus::Everything
    };
    let mut fronts = routing::fronts(world, focus);
    if let Some(key) = named {
        if fronts.iter().all(|front| front.key != *key) {
            return Err(Unanswerable::ObjectMissing(key.clone()));
        }
        fronts.retain(|front| front.key == *key || front.key == routing::nameless_gateway());
    }
    let walker = Walker::new(world, evidence);
    let mut journeys: Vec<_> = fronts
        .iter()
        .map(|front| walker.follow(front, request))
        .collect();
    journeys.sort_by_key(|journey| Reverse(promise(journey)));
    let mut journeys = journeys.into_iter();
    let best = journeys.next().ok_or(Unanswerable::NoGateway)?;
    let others: Vec<_> = journeys.filter(is_rival_way).collect();

    let hints = match best.selection {
        Selection::NoDoor => near_misses::listeners(&best.front.doors),
        Selection::NoEntry(door, _) => near_misses::routes(world, best.front, door, request),
        Selection::Misdirected { .. } | Selection::Hit(..) => Vec::new(),
    };
    let mut trace = best.trace;
    trace.has_no_listener = matches!(best.selection, Selection::NoDoor);
    trace.is_host_foreign = trace.backend.is_none() && !is_named(world, &fronts, &host);
    if let Some(last) = trace.steps.last_mut() {
        last.notes.extend(hints);
    }
    if let Some(first) = trace.steps.first_mut().filter(|_| !others.is_empty()) {
        let names: Vec<_> = others.iter().map(|it| it.front.key.short_name()).collect();
        let names = names.join(", ");
        first.notes.push(format!(
            "Also served by {names}. DNS decides; name a Gateway or an Ingress class to follow it."
        ));
    }
    Ok([trace]
        .into_iter()
        .chain(others.into_iter().map(|it| it.trace))
        .collect())
}

/// A rule for every name is less likely to be what was asked about than one for this name.
fn promise(journey: &Journey<'_, '_>) -> impl Ord + use<> {
    let hit = journey.selection.hit().map(|hit| {
        let is_for_the_name = !hit.hostname.as_str().is_empty();
        let has_backend = journey.trace.backend.is_some();
        (
            hit.fits,
            is_for_the_name,
            journey.is_served(),
            has_backend,
            !hit.entry.is_fallback,
        )
    });
    let may_arrive = !journey.trace.arrives().is_no();
    (
        hit,
        may_arrive,
        journey.front.node.is_some(),
        journey.trace.steps.len(),
    )
}

fn is_rival_way(journey: &Journey<'_, '_>) -> bool {
    let hit = journey.selection.hit();
    journey.trace.backend.is_some() && hit.is_some_and(|it| !it.hostname.as_str().is_empty())
}

/// Whether a route has the host, attached or not, or sends its requests to a backend, or a
/// listener has exactly that name.
fn is_named(world: World<'_>, fronts: &[Front<'_>], host: &str) -> bool {
    let routes = ROUTES.iter().flat_map(|kind| world.graph.all(*kind));
    let of_routes = routes
        .filter_map(|it| it.route())
        .flat_map(|it| &it.host_patterns);
    let doors = fronts.iter().flat_map(|front| &front.doors);
    let sites = doors.clone().flat_map(|door| door.sites.all());
    let forwards = |entry: &RoutingEntry<'_>| matches!(entry.handling.answer, Answer::Forward(_));
    let of_sites = sites
        .filter(|(_, entries)| entries.iter().any(forwards))
        .map(|(it, _)| it);
    let of_doors = doors.map(|door| &door.hostname);
    let exact = of_doors.filter(|it| it.specificity().0);
    let mut patterns = of_routes
        .filter(|it| !it.as_str().is_empty())
        .chain(exact)
        .chain(of_sites);
    patterns.any(|it| !it.takes(host, Wildcard::AnyLabels).is_no())
}
