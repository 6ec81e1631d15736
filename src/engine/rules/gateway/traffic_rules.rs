//! Rules about routes that are accepted, but get no traffic or have nowhere to send it.

use super::attachment::{self, Parent, Placement, parents};
use super::object::tagged;
use super::prelude::*;
use super::references::{Reference, Role};
use super::shadowing::{MOST_DEMANDS, demands};

pub static CHECKS: &[Check] = &[
    Check::on(
        &ROUTE_SHADOWED,
        &[Kind::HTTPRoute, Kind::TCPRoute, Kind::UDPRoute],
        shadowed,
    ),
    Check::on(&RULE_WITHOUT_BACKEND, FILTERED_ROUTES, without_backend),
];

/// Whether `rival` is attached to every one of these listeners.
fn covers<'a>(subject: &Subject<'a>, rival: &Object<'a>, placement: &Placement<'a>) -> bool {
    let parents = attachment::resolve(subject, rival);
    let shared = parents
        .iter()
        .filter_map(Parent::placement)
        .filter(|theirs| theirs.owner.key == placement.owner.key);
    let held: Vec<_> = shared
        .flat_map(|theirs| &theirs.listeners)
        .map(|listener| listener.name())
        .collect();
    placement
        .listeners
        .iter()
        .all(|listener| held.contains(&listener.name()))
}

static ROUTE_SHADOWED: Rule = Rule {
    id: "gateway/route-shadowed",
    severity: Severity::Warning,
    summary: "An older route holds the same TCP or UDP listener, or the same hostname and match.",
    effect: "Both routes are accepted, and the older one gets all of that traffic.",
    fix: "Make the matches differ, or list both backends in one rule with weights.",
    upstream: GATEWAY_API,
};

fn shadowed<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    let mut placed = parents(subject)
        .iter()
        .filter_map(|parent| Some((parent.at, parent.placement()?)))
        .peekable();
    if placed.peek().is_none() {
        return;
    }
    let (route, demands) = (
        Object::under_review(subject),
        demands(subject.kind, subject.spec),
    );
    let pairs = placed
        .flat_map(|(at, placement)| demands.iter().map(move |demand| (at, placement, demand)));
    for (parent, placement, demand) in pairs.take(MOST_DEMANDS) {
        let mut rivals = tagged(subject, subject.kind, &demand.tag(placement.owner.key));
        let Some(rival) =
            rivals.find(|rival| rival.precedes(&route) && covers(subject, rival, placement))
        else {
            continue;
        };
        let (owner, outcome) = (
            placement.owner,
            "and the route created first would get all of that traffic",
        );
        if subject.kind == Kind::HTTPRoute {
            let host = demand
                .hostname
                .map(|name| format!(" for {name:?}"))
                .unwrap_or_default();
            report.add(demand.at, format!("{rival} has the same match{host} on {owner}, {outcome}. Make the matches differ, or weigh both backends in one rule"));
        } else {
            report.add(
                parent,
                format!("{rival} is on the same listener of {owner}, {outcome}. Give each route its own listener"),
            );
        }
    }
}

fn may_answer<'a>(subject: &Subject<'a>, filter: Cursor<'a>) -> bool {
    match filter.get("type").str() {
        Some("RequestRedirect" | "CORS") => true,
        Some("ExtensionRef") => {
            let reference = Reference::resolve(
                subject,
                subject.namespace,
                filter.get("extensionRef"),
                Role::Filter,
            );
            reference
                .readable()
                .is_none_or(|extension| extension.spec.get("directResponse").exists())
        }
        _ => false,
    }
}

static RULE_WITHOUT_BACKEND: Rule = Rule {
    id: "gateway/rule-without-backend",
    severity: Severity::Warning,
    summary: "A rule has no backend with a weight above 0, and no filter that answers.",
    effect: "Requests that match the rule get an error response.",
    fix: "Add a backend, raise a weight, or add a redirect or a direct response.",
    upstream: GATEWAY_API,
};

fn without_backend<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    for rule in subject.spec.get("rules").items() {
        let backends = rule.get("backendRefs");
        if backends
            .items()
            .all(|backend| backend.get("weight").int() == Some(0))
            && !rule
                .get("filters")
                .items()
                .any(|filter| may_answer(subject, filter))
        {
            let (fault, advice) = match backends.has_items() {
                true => ("every backend has weight 0", "Raise a weight"),
                false => ("the rule has no backend", "Add backendRefs"),
            };
            report.add(
                backends,
                format!("{fault} and no filter answers, so matching requests would fail. {advice}, or add a redirect"),
            );
        }
    }
}
