//! How two outcomes of one request differ.

use std::fmt;

use super::outcome::{Arrival, Outcome, Target};
use crate::engine::graph::nodes::guard::GuardKind;
use crate::engine::model::kind::Kind;
use crate::engine::model::lookup::Lookup;

/// The most dangerous first. Users' scripts depend on the names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ChangeKind {
    Unguarded,
    Opened,
    Moved,
    Closed,
    Rerouted,
    Guarded,
}

impl ChangeKind {
    pub const ALL: [Self; 6] = [
        Self::Unguarded,
        Self::Opened,
        Self::Moved,
        Self::Closed,
        Self::Rerouted,
        Self::Guarded,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Unguarded => "unguarded",
            Self::Opened => "opened",
            Self::Moved => "moved",
            Self::Closed => "closed",
            Self::Rerouted => "rerouted",
            Self::Guarded => "guarded",
        }
    }
}

impl fmt::Display for ChangeKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

pub struct Difference {
    pub kind: ChangeKind,
    pub is_sure: bool,
    /// A phrase for people.
    pub summary: String,
}

/// Swapping the two turns `opened` into `closed` and `guarded` into `unguarded`, and changes nothing
/// else.
pub fn differences(before: &Outcome, after: &Outcome) -> Vec<Difference> {
    let mut found = Vec::new();
    let mut add = |kind, is_sure, summary| {
        found.push(Difference {
            kind,
            is_sure,
            summary,
        })
    };
    let is_routing_sure = before.is_routing_sure && after.is_routing_sure;
    let are_served = before.is_served() && after.is_served();

    if let Some(is_sure) = arrives_less(before, after) {
        add(ChangeKind::Closed, is_sure, closing(before, after));
    }
    if let Some(is_sure) = arrives_less(after, before) {
        add(ChangeKind::Opened, is_sure, opening(before, after));
    }
    if are_served && before.front != after.front {
        let summary = format!("{} -> {}", front_title(before), front_title(after));
        add(ChangeKind::Moved, is_routing_sure, summary);
    }
    // A route that answered only errors still shows when it comes or goes.
    let is_compared = are_served || !before.is_open() && !after.is_open();
    if is_compared && !before.target.is_same_as(&after.target) {
        add(
            ChangeKind::Rerouted,
            is_routing_sure,
            format!("{} -> {}", before.target, after.target),
        );
    } else if let Some(doubt) = new_doubt(before, after)
        .or(new_doubt(after, before))
        .filter(|_| are_served)
    {
        add(
            ChangeKind::Rerouted,
            false,
            format!("cannot be compared. {doubt}"),
        );
    }
    if forwards(before) && forwards(after) {
        if let Some(loss) = lost_guards(before, after) {
            add(
                ChangeKind::Unguarded,
                loss.is_sure && is_routing_sure,
                loss.told("no longer behind", before, after),
            );
        }
        if let Some(gain) = lost_guards(after, before) {
            add(
                ChangeKind::Guarded,
                gain.is_sure && is_routing_sure,
                gain.told("now behind", before, after),
            );
        }
    }
    found
}

fn forwards(outcome: &Outcome) -> bool {
    outcome.is_open() && matches!(outcome.target, Target::Backends { .. })
}

pub fn front_title(outcome: &Outcome) -> String {
    format!("{} {}", outcome.front.kind, outcome.front.short_name())
}

/// Whether less arrives under `less` than under `more`, and then whether surely so.
fn arrives_less(more: &Outcome, less: &Outcome) -> Option<bool> {
    if !more.is_open() {
        return None;
    }
    if !less.is_open() {
        return Some(more.arrival != Arrival::Unknown && less.arrival == Arrival::No);
    }
    // Another backend or other proxies bring doubts of their own, and that change is reported.
    let is_same_way = more.front == less.front
        && more.target.is_same_as(&less.target)
        && more.unread == less.unread
        && more.rivals == less.rivals;
    match (more.arrival, less.arrival) {
        (Arrival::Yes, Arrival::Partly) => Some(true),
        (Arrival::Unknown, Arrival::Partly) => Some(false),
        (Arrival::Yes, Arrival::Unknown) if is_same_way => Some(false),
        _ => None,
    }
}

fn closing(before: &Outcome, after: &Outcome) -> String {
    let extent = match after.arrival {
        _ if !after.is_open() => "no longer reaches",
        Arrival::Partly => "only in part reaches",
        _ => "may no longer reach",
    };
    let was = match before.target {
        Target::Backends { .. } => format!("{extent} {}", before.target),
        _ => format!("no longer gets {}", before.target),
    };
    match after
        .reason
        .as_ref()
        .filter(|_| after.sources.rule.is_some())
    {
        Some(reason) => format!("{was}. {}", reason.trim_end_matches('.')),
        None => was,
    }
}

fn opening(before: &Outcome, after: &Outcome) -> String {
    if !forwards(after) {
        return format!("now gets {}, at {}", after.target, front_title(after));
    }
    let verb = if before.is_open() {
        "now fully reaches"
    } else {
        "now reaches"
    };
    let mut text = format!("{verb} {}", after.target);
    if after.front.kind != Kind::Service {
        text = format!("{text} through {}", front_title(after));
    }
    match listed(after.sure_guards()) {
        Some(guards) => format!("{text}, behind {guards}"),
        None if after.may_have_more_guards => format!("{text}, with no guard in sight"),
        None => format!("{text}, with no guard"),
    }
}

pub fn listed(kinds: impl Iterator<Item = GuardKind>) -> Option<String> {
    let names: Vec<_> = kinds.map(|kind| kind.to_string()).collect();
    (!names.is_empty()).then(|| names.join(" and "))
}

/// A doubt that is the same on both sides is none.
fn new_doubt(with: &Outcome, without: &Outcome) -> Option<String> {
    let unread = with.unread.iter().find(|it| !without.unread.contains(it));
    let rival = with.rivals.iter().find(|it| !without.rivals.contains(it));
    let rival = rival.map(|it| format!("It is not known whether the rule for {it} gets it"));
    unread
        .map(|it| it.trim_end_matches('.').to_owned())
        .or(rival)
}

struct Loss {
    kinds: Vec<GuardKind>,
    /// Both have source ranges, and these admit addresses that the others did not.
    is_wider: bool,
    is_sure: bool,
}

/// What `more` has and `less` lacks.
fn lost_guards(more: &Outcome, less: &Outcome) -> Option<Loss> {
    // An Ingress hands its login to another service, and OIDC in the proxy is its counterpart.
    let is_migration = more.front.kind != less.front.kind;
    let is_replaced = |kind, by| {
        is_migration
            && less.guards.contains_key(&by)
            && !more.guards.contains_key(&by)
            && !less.guards.contains_key(&kind)
    };
    let is_lost = |(kind, is_sure): (&GuardKind, &bool)| match *kind {
        GuardKind::ExtAuth if is_replaced(*kind, GuardKind::Oidc) => false,
        GuardKind::Oidc if is_replaced(*kind, GuardKind::ExtAuth) => false,
        _ => less.guards.get(kind) < Some(is_sure),
    };
    let lost = more.guards.iter().filter(|it| is_lost(*it));
    let kinds: Vec<_> = lost.clone().map(|(kind, _)| *kind).collect();
    let is_surely_lost = lost
        .clone()
        .any(|(kind, is_sure)| *is_sure && !less.guards.contains_key(kind));
    let is_wider = match (&more.clients, &less.clients) {
        (Lookup::Found(narrow), Lookup::Found(wide)) => Some(!wide.without(narrow).is_empty()),
        (Lookup::Found(_), Lookup::Unknown) | (Lookup::Unknown, Lookup::Found(_)) => None,
        _ => Some(false),
    };
    // What was not understood may have been a guard.
    let may_have_lost = !more.unread.is_empty() && less.unread.is_empty();
    (!kinds.is_empty() || is_wider != Some(false) || may_have_lost).then_some(Loss {
        kinds,
        is_wider: is_wider != Some(false),
        is_sure: (is_surely_lost || is_wider == Some(true)) && !less.may_have_more_guards,
    })
}

impl Loss {
    fn told(&self, verb: &str, before: &Outcome, after: &Outcome) -> String {
        let ranges = |outcome: &Outcome| match &outcome.clients {
            Lookup::Found(clients) => clients.to_string(),
            _ => "ranges that are not known".to_owned(),
        };
        let mut parts = Vec::new();
        parts.extend(listed(self.kinds.iter().copied()).map(|it| format!("{verb} {it}")));
        parts.extend(
            self.is_wider
                .then(|| format!("clients: {} -> {}", ranges(before), ranges(after))),
        );
        if parts.is_empty() {
            return format!("{verb} something that is not understood, and may be a guard");
        }
        parts.join("; ")
    }
}
