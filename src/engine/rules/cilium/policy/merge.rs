//! Entries that pass validation one by one, but contradict each other.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::POLICIES;
use crate::engine::graph::nodes::network_policy::validation::port;
use crate::engine::graph::nodes::network_policy::validation::walk::{
    EGRESS, INGRESS, Item, PeerList, PortRule, is_empty, port_number, rules,
};
use crate::engine::model::cursor::Cursor;
use crate::engine::model::finding::Severity;
use crate::engine::model::message::About;
use crate::engine::model::rule::Rule;
use crate::engine::rules::cilium::RUN_ON_1_20;
use crate::engine::rules::{Check, Report, Subject};

pub static CHECKS: &[Check] = &[Check::on(&POLICY_MERGE_CONFLICT, POLICIES, merge_conflict)];

/// The traffic that Cilium keeps one filter for.
#[derive(PartialEq, Eq, Hash)]
enum Traffic<'a> {
    AllPorts,
    Numbered {
        first: u16,
        last: i64,
        protocol: &'a str,
    },
    Named {
        name: String,
        protocol: &'a str,
    },
}

/// Something that an item asks for, of which a filter can hold only one.
#[derive(Clone, Copy)]
struct Demand<'a> {
    at: Cursor<'a>,
    choice: &'a str,
    /// The ports that it is for. `None` is for all of the item's traffic.
    within: Option<PortRule<'a>>,
}

static POLICY_MERGE_CONFLICT: Rule = Rule {
    id: "cilium/policy-merge-conflict",
    severity: Severity::Error,
    summary: "For the same peers, port and protocol, one rule asks for both `http` and `dns`, or \
              for two authentication modes.",
    effect: "The policy passes validation, and then Cilium fails to compute any policy for the \
             pods that it selects.",
    fix: "Keep one of them, or separate them by peer, port or protocol. An omitted protocol \
          includes TCP.",
    upstream: RUN_ON_1_20,
};

fn merge_conflict<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    for rule in rules(subject.root) {
        for items in [INGRESS.items(rule), EGRESS.items(rule)] {
            find_conflicts(items.clone(), "L7 protocol", l7_demands, report);
            find_conflicts(items, "authentication mode", authentication_demand, report);
        }
    }
}

fn l7_demands(item: Item<'_>) -> impl Iterator<Item = Demand<'_>> {
    item.port_rules().filter_map(|entry| {
        Some(Demand {
            at: entry.at.get("rules"),
            choice: entry.l7()?.field(),
            within: Some(entry),
        })
    })
}

fn authentication_demand(item: Item<'_>) -> impl Iterator<Item = Demand<'_>> {
    let at = item.at.get("authentication");
    let mode = at
        .get("mode")
        .str()
        .filter(|mode| matches!(*mode, "required" | "disabled" | "test-always-fail"));
    mode.map(|choice| Demand {
        at,
        choice,
        within: None,
    })
    .into_iter()
}

fn find_conflicts<'a, D: Iterator<Item = Demand<'a>>>(
    items: impl Iterator<Item = Item<'a>> + Clone,
    what: &str,
    demands: impl Fn(Item<'a>) -> D,
    report: &mut Report<'a>,
) {
    // Nearly every policy makes one choice throughout, and needs no tables.
    let mut choices = items.clone().flat_map(&demands).map(|demand| demand.choice);
    if choices
        .next()
        .is_none_or(|first| choices.all(|choice| choice == first))
    {
        return;
    }
    let mut chosen_by_peers = HashMap::new();
    for (index, item) in items
        .enumerate()
        .filter(|(_, item)| item.voiding_peer_lists().next().is_none())
    {
        let chosen: &mut HashMap<_, _> = chosen_by_peers.entry(peers(item)).or_default();
        for demand in demands(item) {
            let earlier = traffic(item, demand)
                .into_iter()
                .map(|key| *chosen.entry(key).or_insert((index, demand.choice)));
            let Some((other, choice)) =
                earlier.filter(|(_, choice)| *choice != demand.choice).min()
            else {
                continue;
            };
            let message = format!(
                "{}[{other}] sets the {what} {choice:?} for the same peers and port, and this \
                 sets {:?}, so Cilium would fail to compute the policy of every selected pod",
                item.section.field, demand.choice
            )
            .help("Keep one, or separate them by peer, port or protocol.");
            // These stand for addresses that are looked up later, and may stand for none.
            if item
                .filled_peer_lists()
                .any(|(peer, _)| matches!(peer, PeerList::Services | PeerList::Groups))
            {
                report.warn(demand.at, message);
            } else {
                report.add(demand.at, message);
            }
        }
    }
}

/// The item's peers, in a form that ignores their order.
fn peers(item: Item<'_>) -> Vec<(PeerList, BTreeSet<String>)> {
    let texts = |list: Cursor<'_>| {
        list.items()
            .filter_map(Cursor::value)
            .map(ToString::to_string)
            .collect()
    };
    item.filled_peer_lists()
        .map(|(peer, list)| (peer, texts(list)))
        .collect()
}

fn traffic<'a>(item: Item<'a>, demand: Demand<'a>) -> HashSet<Traffic<'a>> {
    let has_no_l4 = is_empty(item.at.get("toPorts")) && is_empty(item.at.get("icmps"));
    match demand.within {
        Some(entry) => entry.ports().flat_map(traffic_on_port).collect(),
        None if has_no_l4 => item
            .filled_peer_lists()
            .map(|_| Traffic::AllPorts)
            .collect(),
        None => item
            .port_rules()
            .flat_map(PortRule::ports)
            .flat_map(traffic_on_port)
            .collect(),
    }
}

fn traffic_on_port(entry: Cursor<'_>) -> impl Iterator<Item = Traffic<'_>> {
    let stated = entry.get("protocol").str_or("ANY");
    let protocols = ["TCP", "UDP", "SCTP"]
        .into_iter()
        .filter(move |one| stated == Some("ANY") || stated == Some(one));
    protocols.filter_map(move |protocol| match port_number(entry) {
        Some(first) => Some(Traffic::Numbered {
            first,
            last: entry.get("endPort").int().unwrap_or(0),
            protocol,
        }),
        None => {
            let name = entry.get("port").str().filter(|name| port::is_name(name))?;
            Some(Traffic::Named {
                name: name.to_ascii_lowercase(),
                protocol,
            })
        }
    })
}
