//! Names in Cilium's policies that its DNS proxy refuses, or that can stand for no peer.

use crate::engine::graph::CANDIDATES;
use crate::engine::graph::nodes::network_policy::{Direction, Effect, PolicyEntry};
use crate::engine::model::labels::Labels;
use crate::engine::model::net::Transport;
use crate::engine::rules::prelude::*;
use crate::engine::traffic::dependants::SERVICE_DOMAIN;
use crate::engine::traffic::endpoint::{Endpoint, Pods, Port};
use crate::engine::traffic::fence::{knows_policies, rules_over};
use crate::engine::traffic::matching::{has_port, is_peer, may_match_name};
use crate::engine::traffic::{clients, pods};

const POLICIES: &[Kind] = &[
    Kind::CiliumNetworkPolicy,
    Kind::CiliumClusterwideNetworkPolicy,
];
const UPSTREAM: &str = "Cilium up to 1.20 (pre-release), as read in its source and docs";

pub static CHECKS: &[Check] = &[
    Check::across(&LOOKUP_REFUSED, POLICIES, lookup_refused),
    Check::across(&FQDN_FOR_SERVICE, POLICIES, fqdn_for_service),
];

static LOOKUP_REFUSED: Rule = Rule {
    id: "traffic/lookup-refused",
    severity: Severity::Warning,
    summary: "No `dns` rule over some pods matches a name that `toFQDNs` allows them, or a \
              Service that they call.",
    effect: "Cilium's DNS proxy refuses the lookup, so the connection is never made.",
    fix: "Add the name to the `dns` rules. A `*` stands for part of one label, so Services need \
          `*.*.svc.cluster.local`.",
    upstream: UPSTREAM,
};

/// An entry with no `dns` rule that reaches the servers lets every lookup through.
fn may_allow_every_lookup(world: World<'_>, entry: &PolicyEntry) -> bool {
    let server = Endpoint::Pods(Pods::imagined(Some("kube-system"), Labels::default()));
    let port = Port {
        number: 53,
        transport: Transport::Udp,
    };
    let has_dns_port = |ports| !has_port(ports, Direction::Egress, server.pods(), port).is_no();
    !entry.sees_dns
        && entry.ports.iter().any(has_dns_port)
        && entry
            .peers
            .iter()
            .any(|peer| !is_peer(world, peer, &server).is_no())
}

/// The patterns that limit the lookups of these pods. `None` unless they surely are limited.
fn allowed_lookups<'a>(world: World<'a>, pods: &Pods<'a>) -> Option<Vec<&'a str>> {
    let mut patterns = Vec::new();
    for applied in rules_over(world, &Endpoint::Pods(pods.clone()))? {
        let side = &applied.rule.egress;
        if !applied.policy.network_policy()?.is_whole {
            return None;
        }
        for entry in side
            .entries
            .iter()
            .filter(|entry| entry.effect == Effect::Allow)
        {
            // Without default deny, `dns` rules only observe.
            if may_allow_every_lookup(world, entry) || entry.sees_dns && !side.closes.is_yes() {
                return None;
            }
            patterns.extend(entry.lookups.iter().map(|pattern| pattern.as_str()));
        }
    }
    let is_limited = !patterns.is_empty() && !patterns.contains(&"*");
    (is_limited && knows_policies(world, pods.namespace)).then_some(patterns)
}

/// The full name of a Service that these pods call and that no pattern matches.
fn refused_service(world: World<'_>, pods: &Pods<'_>, patterns: &[&str]) -> Option<String> {
    let is_of_other_domain =
        |pattern: &&str| pattern.contains(".svc.") && !pattern.ends_with(".cluster.local");
    if patterns.iter().any(is_of_other_domain) {
        return None;
    }
    let calls = clients::calls_of(world, pods.owner?);
    let services = calls.iter().map(|dialled| &dialled.call.service);
    services
        .filter(|key| world.graph.get(key).found().is_some())
        .map(|key| format!("{}.{}{SERVICE_DOMAIN}", key.name, key.namespace))
        .find(|name| !patterns.iter().any(|pattern| may_match_name(pattern, name)))
}

fn lookup_refused<'a>(linked: &Linked<'a>, report: &mut Report<'a>) {
    let world = linked.world;
    let message = |pods: &Pods<'_>, name: &str| {
        format!("no dns rule for {pods} matches {name:?}, so Cilium would refuse to look it up")
            .help("Add it to the dns rules.")
    };
    for rule in linked.node.policy_rules().iter().take(CANDIDATES) {
        let entries = &rule.egress.entries;
        let has_dns_rules = entries.iter().any(|entry| entry.sees_dns);
        let names = entries
            .iter()
            .flat_map(|entry| &entry.names)
            .take(CANDIDATES);
        if !has_dns_rules && names.clone().next().is_none() {
            continue;
        }
        for pods in pods::sample_or_imagine(world, &rule.pods) {
            let Some(patterns) = allowed_lookups(world, &pods) else {
                continue;
            };
            let is_refused = |name: &str| {
                !name.contains('*') && !patterns.iter().any(|pattern| may_match_name(pattern, name))
            };
            if let Some((place, name)) = names.clone().find(|(_, name)| is_refused(name)) {
                report.add(*place, message(&pods, name));
                break;
            }
            if has_dns_rules && let Some(name) = refused_service(world, &pods, &patterns) {
                report.add(rule.egress.place, message(&pods, &name));
                break;
            }
        }
    }
}

static FQDN_FOR_SERVICE: Rule = Rule {
    id: "traffic/fqdn-for-service",
    severity: Severity::Warning,
    summary: "`toFQDNs` has the name of a Service that leads to pods.",
    effect: "A name stands for addresses outside the cluster, and policy sees the pod behind the \
             Service. So this allows nothing.",
    fix: "Use `toEndpoints` with the pods' labels, or `toServices`.",
    upstream: UPSTREAM,
};

fn service_with_pods<'a>(world: World<'a>, name: &str) -> Option<&'a Node> {
    let (name, namespace) = name.strip_suffix(SERVICE_DOMAIN)?.split_once('.')?;
    let node = world
        .graph
        .get(&Key::new(Kind::Service, namespace, name))
        .found()?;
    let service = node.service()?;
    (!service.is_external_name && service.selector.as_ref().found().is_some()).then_some(node)
}

fn fqdn_for_service<'a>(linked: &Linked<'a>, report: &mut Report<'a>) {
    let Linked { world, node, .. } = *linked;
    let entries = node
        .policy_rules()
        .iter()
        .flat_map(|rule| &rule.egress.entries);
    for (place, name) in entries.flat_map(|entry| &entry.names).take(CANDIDATES) {
        if let Some(service) = service_with_pods(world, name) {
            let message = format!(
                "this is the name of {service}, whose pods Cilium tells by identity and never by \
                 name, so it would allow nothing"
            )
            .help("Use toEndpoints or toServices.");
            report.add(*place, message.about(&service.key));
        }
    }
}
