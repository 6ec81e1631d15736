//! Every way in, for `exposure`.

use std::collections::HashMap;
use std::net::IpAddr;

use super::{address, probes, services};
use crate::engine::graph::nodes::guard::GuardKind;
use crate::engine::graph::{Node, World};
use crate::engine::model::truth::Truth;
use crate::engine::traffic::question::HttpRequest;
use crate::engine::traffic::routing::select::{Hit, Selection};
use crate::engine::traffic::routing::table::{Front, RoutingEntry};
use crate::engine::traffic::routing::{self, Focus};
use crate::engine::traffic::trace::outcome::{Arrival, Outcome, Target};
use crate::engine::traffic::trace::{Evidence, Walker};

pub struct Way {
    pub url: String,
    /// How the path is compared, and what else a request must have.
    pub conditions: Vec<String>,
    /// Those that its Gateway or Service asks for, or has been given.
    pub addresses: Vec<IpAddr>,
    /// One that goes this way. `None` for TCP and UDP, and for a rule that gets no request.
    pub request: Option<HttpRequest>,
    pub outcome: Outcome,
}

impl Way {
    /// Whether a client may reach a backend without saying who it is. Source ranges are no login.
    pub fn lacks_login(&self) -> bool {
        let outcome = &self.outcome;
        outcome.is_open()
            && matches!(outcome.target, Target::Backends { .. })
            && outcome
                .sure_guards()
                .all(|kind| kind == GuardKind::SourceRanges)
    }
}

pub fn ways(world: World<'_>) -> Vec<Way> {
    let walker = Walker::new(world, Evidence::SpecsAndStatus);
    let mut ways = Vec::new();
    for front in routing::fronts(world, Focus::Everything) {
        ways.extend(through(world, &walker, &front));
    }
    ways.extend(services::all(world).into_iter().map(|it| Way {
        url: it.url,
        conditions: vec![it.condition],
        addresses: addresses(it.node),
        request: None,
        outcome: it.outcome,
    }));
    ways
}

fn addresses(node: &Node) -> Vec<IpAddr> {
    let exposure = node.service().and_then(|it| it.exposure.as_ref());
    let of_service = exposure.into_iter().flat_map(|it| &it.assigned);
    let of_gateway = node.status.iter().flat_map(|it| &it.addresses);
    let mut all: Vec<_> = node
        .requested_addresses()
        .chain(of_service.chain(of_gateway).copied())
        .collect();
    all.sort();
    all.dedup();
    all
}

/// For each entry that gets requests, one for each way in which they fare.
struct Winners<'a> {
    by_entry: HashMap<*const RoutingEntry<'a>, Vec<(HttpRequest, Outcome)>>,
    is_complete: bool,
}

fn winners<'a>(world: World<'a>, walker: &Walker<'a>, front: &Front<'a>) -> Winners<'a> {
    let mut winners = Winners {
        by_entry: HashMap::new(),
        is_complete: true,
    };
    for probes in probes::all(&[front]) {
        winners.is_complete &= probes.incomplete.is_none();
        for request in probes.requests {
            let Selection::Hit(hit, rivals) = front.select(&request) else {
                continue;
            };
            let contenders: Vec<_> = [hit].into_iter().chain(rivals).collect();
            for (index, contender) in contenders
                .iter()
                .enumerate()
                .filter(|(_, it)| it.names(&request))
            {
                let known = winners.by_entry.entry(contender.entry).or_default();
                // Only rules of authorization treat the requests of one entry differently.
                if !known.is_empty() && contender.entry.handling.access.is_none() {
                    continue;
                }
                let mut others = contenders.clone();
                others.remove(index);
                let journey =
                    walker.follow_selected(front, Selection::Hit(*contender, others), &request);
                let outcome = Outcome::of(world, &journey, &request);
                let fares_alike = |(_, it): &(_, Outcome)| {
                    it.arrival == outcome.arrival && it.clients == outcome.clients
                };
                if !known.iter().any(fares_alike) {
                    known.push((request.clone(), outcome));
                }
            }
        }
    }
    winners
}

fn through<'a>(world: World<'a>, walker: &Walker<'a>, front: &Front<'a>) -> Vec<Way> {
    let mut winners = winners(world, walker, front);
    let addresses = front.node.map(addresses).unwrap_or_default();
    let mut ways: Vec<Way> = Vec::new();
    for door in &front.doors {
        for (hostname, entries) in door.sites.all() {
            for (index, entry) in entries.iter().enumerate().filter(|(_, it)| !it.is_fallback) {
                let hit = Hit {
                    door,
                    hostname,
                    entry,
                    fits: Truth::Yes,
                };
                let fates = match winners.by_entry.remove(&std::ptr::from_ref(entry)) {
                    Some(fates) => fates
                        .into_iter()
                        .map(|(request, it)| (Some(request), it))
                        .collect(),
                    None if door.is_raw() => vec![(
                        None,
                        unprobed(world, walker, front, hit, (index == 0).into()),
                    )],
                    None if entry.is_implied => continue,
                    None if winners.is_complete => {
                        vec![(None, unprobed(world, walker, front, hit, Truth::No))]
                    }
                    None => vec![(None, unprobed(world, walker, front, hit, Truth::Unknown))],
                };
                let is_divided = fates.len() > 1;
                for (request, outcome) in fates {
                    let mut conditions = entry.conditions.describe();
                    conditions.extend(
                        request
                            .as_ref()
                            .filter(|_| is_divided)
                            .map(|it| format!("such as {} {}", it.method, it.url.path)),
                    );
                    ways.push(Way {
                        url: address(
                            &front.key,
                            door,
                            hostname.as_str(),
                            entry.conditions.path.text().unwrap_or("/?"),
                        ),
                        conditions,
                        addresses: addresses.clone(),
                        request,
                        outcome,
                    });
                }
            }
        }
    }
    ways.sort_by(|a, b| a.url.cmp(&b.url));
    ways
}

/// Of an entry that no request was found for.
fn unprobed<'a>(
    world: World<'a>,
    walker: &Walker<'a>,
    front: &Front<'a>,
    hit: Hit<'_, 'a>,
    gets_traffic: Truth,
) -> Outcome {
    let mut request = probes::of_stream(hit.door);
    request.url.host = hit.hostname.as_str().to_owned();
    let journey = walker.follow_selected(front, Selection::Hit(hit, Vec::new()), &request);
    let mut outcome = Outcome::of(world, &journey, &request);
    let (arrival, reason) = match gets_traffic {
        Truth::Yes => return outcome,
        Truth::No => (Arrival::No, "Other rules get all of its traffic."),
        Truth::Unknown => (Arrival::Unknown, "Other rules may get all of its traffic."),
    };
    if outcome.arrival > arrival {
        outcome.arrival = arrival;
        outcome.reason = Some(reason.to_owned());
    }
    outcome
}
