//! Asks the traffic model every kind of question about a grown example, and holds the answers to
//! each other.

use crate::engine::graph::World;
use crate::engine::model::port_set::PortSet;
use crate::engine::model::truth::Truth;
use crate::engine::traffic::connections::{
    self, Confidence, ConnectionFilter, ConnectionListing, End,
};
use crate::engine::traffic::endpoint::Port;
use crate::engine::traffic::question::{Party, Question};
use crate::engine::traffic::trace::outcome::Arrival;
use crate::engine::traffic::trace::{self, Evidence};
use crate::engine::views::ways_in::{changes, listing};

/// Each pair is traced, so more would take the time that belongs to other inputs.
const MOST_WORKLOADS: usize = 6;
const MOST_URLS: usize = 16;
const PORTS: [i64; 4] = [80, 443, 5432, 8080];

/// `exposure` and `reach` say what `trace` says.
pub fn answers_agree(world: World<'_>) {
    listed_urls_arrive(world);
    listed_connections_are_traced(world);
}

/// `diff` finds nothing between equal sides, and as much from either side.
pub fn changes_are_mirrored(before: World<'_>, after: World<'_>) {
    assert!(changes::between(after, after).changes.is_empty());
    let [forward, backward] = [(before, after), (after, before)]
        .map(|(from, to)| changes::between(from, to).changes.is_empty());
    assert_eq!(forward, backward);

    if let Ok(unchanged) = connections::changes(after, after) {
        assert!(unchanged.is_empty());
    }
    let surely = |from, to, is_opened: bool| {
        let found = connections::changes(from, to).ok()?;
        Some(found.iter().any(|it| it.sure && it.is_opened == is_opened))
    };
    assert_eq!(surely(before, after, true), surely(after, before, false));
}

fn listed_urls_arrive(world: World<'_>) {
    for way in listing::ways(world).into_iter().take(MOST_URLS) {
        let Some(request) = way.request else {
            continue;
        };
        let question = Question::Request {
            request,
            gateway: Some(way.outcome.front.clone()),
        };
        let answer = trace::answer(world, &question);
        if way.outcome.arrival == Arrival::Yes {
            let arrives = answer.map(|trace| trace.arrives());
            assert!(matches!(arrives, Ok(Truth::Yes)), "{}", way.url);
        }
    }
}

fn listed_connections_are_traced(world: World<'_>) {
    let Ok(listing) = ConnectionListing::of(world, &ConnectionFilter::default()) else {
        return;
    };
    let workloads = || listing.directory.pod_numbers().take(MOST_WORKLOADS);
    let party = |number| match listing.directory.get(number)? {
        End::Pods(key) => Some(Party::Object(key.clone())),
        _ => None,
    };
    let pairs = workloads().flat_map(|from| workloads().map(move |to| (from, to)));
    for (from, to) in pairs {
        let (Some(client), Some(server)) = (party(from), party(to)) else {
            continue;
        };
        for port in PORTS.map(Port::tcp) {
            let question = Question::Connection {
                from: client.clone(),
                to: server.clone(),
                port,
            };
            let ways = trace::ways(world, Evidence::Specs, &question).unwrap_or_default();
            if let Some(trace) = ways.first() {
                assert_eq!(listed(&listing, from, to, port), trace.arrives());
            }
        }
    }
}

fn listed(listing: &ConnectionListing, from: usize, to: usize, port: Port) -> Truth {
    let asked = PortSet::range(Some(port.transport), port.number, port.number);
    let mut rows = listing.connections.iter();
    let row =
        rows.find(|it| it.from.contains(from) && it.to.contains(to) && it.ports.overlaps(&asked));
    match row.map(|row| row.confidence) {
        Some(Confidence::Sure) => Truth::Yes,
        Some(_) => Truth::Unknown,
        None => Truth::No,
    }
}
