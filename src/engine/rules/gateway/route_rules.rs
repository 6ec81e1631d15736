//! Rules about routes that are accepted, but get no traffic or have nowhere to send it.

use crate::engine::graph::contested::{Demand, MOST_DEMANDS, demands};
use crate::engine::graph::links::attachment::{self, Placement};
use crate::engine::graph::nodes::route::{Filter, FilterAction};
use crate::engine::graph::tag::Tag;
use crate::engine::rules::prelude::*;

pub static CHECKS: &[Check] = &[
    Check::across(
        &ROUTE_SHADOWED,
        &[Kind::HTTPRoute, Kind::TCPRoute, Kind::UDPRoute],
        shadowed,
    ),
    Check::across(&RULE_WITHOUT_BACKEND, HTTP_ROUTES, without_backend),
];

static ROUTE_SHADOWED: Rule = Rule {
    id: "gateway/route-shadowed",
    severity: Severity::Warning,
    summary: "An older route holds the same TCP or UDP listener, or the same hostname and match.",
    effect: "Both routes are accepted, and the older one gets all of that traffic.",
    fix: "Make the matches differ, or list both backends in one rule with weights.",
    upstream: GATEWAY_API,
};

fn shadowed<'a>(linked: &Linked<'a>, report: &mut Report<'a>) {
    const OUTCOME: &str = "and the route created first would get all of that traffic";
    if linked.placements().next().is_none() {
        return;
    }
    let demands = demands(linked.node);
    let placed = linked
        .parents()
        .iter()
        .filter_map(|parent| Some((parent.reference, parent.placement()?)));
    let pairs = placed.flat_map(|placed| demands.iter().map(move |demand| (placed, *demand)));
    for ((parent, placement), demand) in pairs.take(MOST_DEMANDS) {
        let Some(rival) = older_rival(linked, placement, demand) else {
            continue;
        };
        let owner = placement.owner;
        if let Some(requests) = demand.requests {
            let host = demand
                .hostname
                .map(|name| format!(" for {name:?}"))
                .unwrap_or_default();
            let message = format!("{rival} has the same match{host} on {owner}, {OUTCOME}")
                .help("Make the matches differ, or weigh both backends in one rule.");
            report.add(requests.place, message.about(&rival.key));
        } else {
            let message = format!("{rival} is on the same listener of {owner}, {OUTCOME}")
                .help("Give each route its own listener.");
            report.add(parent.place, message.about(&rival.key));
        }
    }
}

fn older_rival<'a>(
    linked: &Linked<'a>,
    placement: &Placement<'a>,
    demand: Demand<'_>,
) -> Option<&'a Node> {
    let tag = Tag::Demands(&placement.owner.key, demand);
    let mut rivals = linked.world.candidates(linked.node.kind(), tag);
    rivals.find(|rival| {
        !linked.is(rival)
            && rival.precedes(linked.node)
            && is_on_every_listener(linked.world, rival, placement)
    })
}

fn is_on_every_listener<'a>(world: World<'a>, rival: &'a Node, ours: &Placement<'a>) -> bool {
    let theirs = attachment::placements(world, rival);
    let is_shared = |listener| attachment::is_on(&theirs, ours.owner, listener);
    ours.is_sure && ours.listeners.iter().copied().all(is_shared)
}

static RULE_WITHOUT_BACKEND: Rule = Rule {
    id: "gateway/rule-without-backend",
    severity: Severity::Warning,
    summary: "A rule has no backend with a weight above 0, and no filter that answers.",
    effect: "Requests that match the rule get an error response.",
    fix: "Add a backend, raise a weight, or add a redirect or a direct response.",
    upstream: GATEWAY_API,
};

fn without_backend<'a>(linked: &Linked<'a>, report: &mut Report<'a>) {
    for rule in linked.node.route_rules() {
        let forwards = rule.backends.iter().any(|backend| backend.weight != 0);
        if forwards
            || rule
                .filters
                .iter()
                .any(|filter| may_answer(linked.world, filter))
        {
            continue;
        }
        let (fault, advice) = if rule.backends.is_empty() {
            ("the rule has no backend", "Add backendRefs")
        } else {
            ("every backend has weight 0", "Raise a weight")
        };
        let message = format!("{fault} and no filter answers, so matching requests would fail")
            .help(format!("{advice}, or add a redirect."));
        report.add(rule.place.field("backendRefs"), message);
    }
}

fn may_answer(world: World<'_>, filter: &Filter) -> bool {
    match &filter.action {
        FilterAction::Redirect(_) | FilterAction::Cors => true,
        FilterAction::Extension(key) => {
            let extension = world
                .find(key.as_ref())
                .found()
                .and_then(Node::extension_filter);
            extension.is_none_or(|extension| extension.response.is_some())
        }
        FilterAction::Rewrite(_)
        | FilterAction::Mirror
        | FilterAction::ExternalAuth
        | FilterAction::Other => false,
    }
}
