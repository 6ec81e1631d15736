//! Reads a CiliumNetworkPolicy or its clusterwide twin, for which `home` is `None`.

use super::parts::{
    Allowance, Attribute, Direction, Effect, Entity, Peer, PodSelector, PolicyEntry, PolicyRule,
    PolicySide, Ports,
};
use crate::engine::model::cursor::Cursor;
use crate::engine::model::key::{Key, Name};
use crate::engine::model::kind::Kind;
use crate::engine::model::labels::{Requirement, Selector};
use crate::engine::model::place::Place;
use crate::engine::model::truth::Truth;

const NAMESPACE_KEY: &str = "io.kubernetes.pod.namespace";

pub fn rules(root: Cursor<'_>, home: Option<&str>, allowance: &mut Allowance) -> Vec<PolicyRule> {
    let listed = allowance
        .items(root.get("specs"))
        .enumerate()
        .map(|(index, at)| (Some(index), at));
    let mut rules = Vec::new();
    for (index, at) in [(None, root.get("spec"))].into_iter().chain(listed) {
        let selector = at.get("endpointSelector");
        if selector.exists() {
            rules.push(PolicyRule {
                index,
                pods: subject_selector(selector, home),
                ingress: side(at, Direction::Ingress, home, allowance),
                egress: side(at, Direction::Egress, home, allowance),
            });
        }
    }
    rules
}

/// Splits a key into what it reads and the rest. `k8s:`, `any:` and no source all read a pod.
fn term(requirement: Requirement) -> (Attribute, Requirement) {
    let (source, key) = requirement
        .key
        .split_once(':')
        .unwrap_or(("any", &requirement.key));
    let (attribute, key) = match (source, key) {
        ("reserved", _) => (Attribute::Reserved, key),
        ("k8s" | "any", NAMESPACE_KEY) => (Attribute::Namespace, key),
        ("k8s" | "any", "io.cilium.k8s.policy.serviceaccount") => (Attribute::ServiceAccount, key),
        ("k8s" | "any", "io.cilium.k8s.policy.cluster") => (Attribute::Cluster, key),
        ("k8s" | "any", _) => match key.strip_prefix("io.cilium.k8s.namespace.labels.") {
            Some(label) => (Attribute::NamespaceLabel, label),
            None => (Attribute::Label, key),
        },
        _ => (Attribute::Foreign, key),
    };
    (
        attribute,
        Requirement {
            key: key.into(),
            test: requirement.test,
        },
    )
}

fn subject_selector(at: Cursor<'_>, home: Option<&str>) -> PodSelector {
    let mut requirements = Selector::read(at).requirements.into_vec();
    // Cilium overwrites this one spelling with the policy's own namespace.
    let overwritten = format!("k8s:{NAMESPACE_KEY}");
    if home.is_some()
        && at.at(&["matchLabels", &overwritten]).exists()
        && let Some(first) = requirements.iter().position(|one| one.key == overwritten)
    {
        requirements.remove(first);
    }
    PodSelector {
        place: at.place(),
        namespace: home.map(Into::into),
        terms: requirements.into_iter().map(term).collect(),
    }
}

fn peer_selector(at: Cursor<'_>, home: Option<&str>) -> PodSelector {
    let terms: Box<[_]> = Selector::read(at)
        .requirements
        .into_iter()
        .map(term)
        .collect();
    let leaves_home = terms.iter().any(|(attribute, _)| {
        matches!(
            attribute,
            Attribute::Namespace | Attribute::NamespaceLabel | Attribute::Reserved
        )
    });
    PodSelector {
        place: at.place(),
        namespace: home.filter(|_| !leaves_home).map(Into::into),
        terms,
    }
}

fn side(
    rule: Cursor<'_>,
    direction: Direction,
    home: Option<&str>,
    allowance: &mut Allowance,
) -> PolicySide {
    let mut entries = Vec::new();
    let mut first_list = None;
    for effect in [Effect::Allow, Effect::Deny] {
        let list = rule.get(direction.section(effect));
        first_list = first_list.or(list.has_items().then_some(list));
        for (index, at) in allowance.items(list).enumerate() {
            let port_rules = at.get("toPorts").items();
            entries.push(PolicyEntry {
                effect,
                index,
                peers: peers(at, direction, home, allowance).into(),
                ports: ports(at, allowance).into(),
                inspects: at.get("authentication").exists() || port_rules.clone().any(inspects),
                lookups: lookups(at, allowance),
                names: names(at),
                sees_dns: port_rules
                    .clone()
                    .any(|rule| rule.at(&["rules", "dns"]).has_items()),
            });
        }
    }
    // Any entry turns default deny on, even a denying one, and nothing else does.
    let switch = rule.at(&["enableDefaultDeny", direction.section(Effect::Allow)]);
    let is_enabled = Truth::from(switch.lookup().and_then(Cursor::bool).or_default_to(true));
    PolicySide {
        place: first_list.unwrap_or(rule).place(),
        closes: is_enabled.min(first_list.is_some().into()),
        is_unlisted: false,
        entries: entries.into(),
    }
}

/// The `matchName` or `matchPattern` of a selector, as Cilium compares it.
fn dns_name(selector: Cursor<'_>) -> Option<(Place, Name)> {
    let fields = [selector.get("matchName"), selector.get("matchPattern")];
    let at = fields.into_iter().find(|at| at.exists())?;
    let name = at.str()?.trim_end_matches('.').to_ascii_lowercase();
    Some((at.place(), name.into()))
}

fn names(entry: Cursor<'_>) -> Box<[(Place, Name)]> {
    const MOST_NAMES: usize = 4096;
    let selectors = entry.get("toFQDNs").items().take(MOST_NAMES);
    selectors.filter_map(dns_name).collect()
}

fn lookups(entry: Cursor<'_>, allowance: &mut Allowance) -> Box<[Name]> {
    let mut patterns = Vec::new();
    for port_rule in entry.get("toPorts").items() {
        for selector in allowance.items(port_rule.at(&["rules", "dns"])) {
            patterns.push(dns_name(selector).map_or("*".into(), |(_, name)| name));
        }
    }
    patterns.into()
}

fn inspects(port_rule: Cursor<'_>) -> bool {
    // The usual `dns` rule is there for Cilium to see the answers, and turns no query away.
    let allows_every_name = |list: Cursor<'_>| {
        list.items()
            .any(|rule| rule.get("matchPattern").str() == Some("*"))
    };
    let has_rules = port_rule.get("rules").entries().any(|(protocol, list)| {
        list.has_items() && !(protocol == "dns" && allows_every_name(list))
    });
    has_rules || port_rule.get("serverNames").has_items() || port_rule.get("listener").exists()
}

#[derive(Clone, Copy)]
enum List {
    Endpoints,
    Cidrs,
    CidrSets,
    Entities,
    Services,
    Names,
    Groups,
    Nodes,
}

fn peer_lists(direction: Direction) -> &'static [(&'static str, List)] {
    match direction {
        Direction::Ingress => &[
            ("fromEndpoints", List::Endpoints),
            ("fromCIDR", List::Cidrs),
            ("fromCIDRSet", List::CidrSets),
            ("fromEntities", List::Entities),
            ("fromGroups", List::Groups),
            ("fromNodes", List::Nodes),
        ],
        Direction::Egress => &[
            ("toEndpoints", List::Endpoints),
            ("toCIDR", List::Cidrs),
            ("toCIDRSet", List::CidrSets),
            ("toEntities", List::Entities),
            ("toServices", List::Services),
            ("toFQDNs", List::Names),
            ("toGroups", List::Groups),
            ("toNodes", List::Nodes),
        ],
    }
}

fn peers(
    entry: Cursor<'_>,
    direction: Direction,
    home: Option<&str>,
    allowance: &mut Allowance,
) -> Vec<Peer> {
    let mut peers = Vec::new();
    for (field, sort) in peer_lists(direction) {
        let list = entry.get(field);
        // For these three `[]` is the same as no list. For the others it voids the entry.
        if list.is_empty_list() && !matches!(sort, List::Services | List::Names | List::Groups) {
            return Vec::new();
        }
        peers.extend(allowance.items(list).filter_map(|at| peer(*sort, at, home)));
        if list.is_unknown() {
            peers.push(Peer::Unknown);
        }
    }
    let names_peers = peer_lists(direction)
        .iter()
        .any(|(field, _)| entry.get(field).has_items());
    if !names_peers && (entry.get("toPorts").has_items() || entry.get("icmps").has_items()) {
        peers.push(Peer::Anyone);
    }
    peers
}

/// `None` for one that matches no traffic that is modelled.
fn peer(sort: List, at: Cursor<'_>, home: Option<&str>) -> Option<Peer> {
    Some(match sort {
        List::Endpoints => Peer::Pods(peer_selector(at, home)),
        List::Cidrs => Peer::of_cidr(at, at.get("except")),
        List::CidrSets => Peer::of_cidr(at.get("cidr"), at.get("except")),
        List::Entities => match at.str() {
            Some("all") => Peer::Anyone,
            Some("none" | "health" | "init") => return None,
            Some("world-ipv4" | "world-ipv6") => Peer::Outside { is_by_name: false },
            name => name
                .and_then(Entity::named)
                .map_or(Peer::Unknown, Peer::Entity),
        },
        List::Services => named_service(at.get("k8sService")).map_or(Peer::Unknown, Peer::Service),
        List::Names => Peer::Outside { is_by_name: true },
        List::Groups => Peer::Outside { is_by_name: false },
        List::Nodes => Peer::SomeNodes,
    })
}

/// With no namespace it is the Service of that name in any, which is not modelled.
fn named_service(at: Cursor<'_>) -> Option<Key> {
    let namespace = at
        .get("namespace")
        .str()
        .filter(|namespace| !namespace.is_empty())?;
    Some(Key::new(
        Kind::Service,
        namespace,
        at.get("serviceName").str()?,
    ))
}

fn ports(entry: Cursor<'_>, allowance: &mut Allowance) -> Vec<Ports> {
    let port_rules = entry.get("toPorts");
    if !port_rules.has_items() && !entry.get("icmps").has_items() {
        return vec![Ports::every(entry.place())];
    }
    let mut ports = Vec::new();
    for port_rule in allowance.items(port_rules) {
        ports.extend(
            allowance
                .items(port_rule.get("ports"))
                .map(|at| Ports::read(at, "ANY")),
        );
    }
    ports
}
