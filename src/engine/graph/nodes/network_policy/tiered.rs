//! Reads a ClusterNetworkPolicy, or one of the two older kinds that it replaces.

use super::parts::{
    Allowance, Attribute, Condition, Direction, Effect, NetworkPolicy, Numbers, Peer, PodSelector,
    PolicyEntry, PolicyRule, PolicySide, Ports, Tier,
};
use super::validation::peers::NODE_LABELS;
use crate::engine::model::cursor::Cursor;
use crate::engine::model::key::Name;
use crate::engine::model::kind::Kind;
use crate::engine::model::labels::{LabelTest, Requirement};
use crate::engine::model::net::Transport;
use crate::engine::model::place::Place;
use crate::engine::model::select::select;
use crate::engine::model::truth::Truth;

pub fn read(kind: Kind, root: Cursor<'_>) -> NetworkPolicy {
    let spec = root.get("spec");
    let (tier, priority) = match (kind, spec.get("tier").str()) {
        (Kind::BaselineAdminNetworkPolicy, _) => (Some(Tier::Baseline), Some(0)),
        (Kind::AdminNetworkPolicy, _) | (_, Some("Admin")) => {
            (Some(Tier::Admin), spec.get("priority").int())
        }
        (_, Some("Baseline")) => (Some(Tier::Baseline), spec.get("priority").int()),
        _ => (None, None),
    };
    let mut allowance = Allowance::default();
    let subject = spec.get("subject");
    let rule = PolicyRule {
        index: None,
        pods: pod_selector(subject).unwrap_or_else(|| unknown_pods(subject.place())),
        ingress: side(spec, Direction::Ingress, &mut allowance),
        egress: side(spec, Direction::Egress, &mut allowance),
    };
    let actions = [
        select(spec, "ingress.*.action"),
        select(spec, "egress.*.action"),
    ];
    let knows_actions = actions.iter().flatten().all(|at| effect(*at).is_some());
    NetworkPolicy {
        is_whole: tier.is_some() && knows_actions && !allowance.ran_out() && !root.is_partial(),
        tier: tier.unwrap_or(Tier::Admin),
        priority,
        conditions: conditions(&rule).into(),
        rules: [rule].into(),
    }
}

fn conditions(rule: &PolicyRule) -> Vec<Condition> {
    let mut conditions = Vec::new();
    let mut entries = rule.egress.entries.iter();
    if entries.any(|entry| entry.effect != Effect::Allow && !entry.names.is_empty()) {
        conditions.push(Condition::Never);
    }
    if rule.peers().any(|peer| *peer == Peer::SomeNodes) {
        conditions.push(Condition::Switch(NODE_LABELS));
    }
    conditions
}

fn effect(action: Cursor<'_>) -> Option<Effect> {
    match action.str()? {
        "Accept" | "Allow" => Some(Effect::Allow),
        "Deny" => Some(Effect::Deny),
        "Pass" => Some(Effect::Pass),
        _ => None,
    }
}

/// Reads `namespaces` or `pods`, which a subject and a peer both have.
fn pod_selector(at: Cursor<'_>) -> Option<PodSelector> {
    let (namespaces, pods) = (at.get("namespaces"), at.get("pods"));
    let terms = if namespaces.exists() {
        PodSelector::terms_of(Attribute::NamespaceLabel, namespaces)
    } else if pods.exists() {
        let mut terms = PodSelector::terms_of(Attribute::Label, pods.get("podSelector"));
        let namespaces = pods.get("namespaceSelector");
        terms.extend(PodSelector::terms_of(Attribute::NamespaceLabel, namespaces));
        terms
    } else {
        return None;
    };
    Some(PodSelector {
        place: at.place(),
        namespace: None,
        terms: terms.into(),
    })
}

fn unknown_pods(place: Place) -> PodSelector {
    let requirement = Requirement {
        key: "".into(),
        test: LabelTest::Unknown,
    };
    PodSelector {
        place,
        namespace: None,
        terms: [(Attribute::Label, requirement)].into(),
    }
}

fn side(spec: Cursor<'_>, direction: Direction, allowance: &mut Allowance) -> PolicySide {
    let list = spec.get(direction.section(Effect::Allow));
    let mut entries = Vec::new();
    for (index, at) in allowance.items(list).enumerate() {
        entries.extend(entry(at, index, direction, allowance));
    }
    PolicySide {
        place: list.place(),
        entries: entries.into(),
        // What no entry decides is left to the next tier.
        closes: Truth::No,
        is_unlisted: false,
    }
}

fn entry(
    at: Cursor<'_>,
    index: usize,
    direction: Direction,
    allowance: &mut Allowance,
) -> Option<PolicyEntry> {
    let effect = effect(at.get("action"))?;
    let listed = match direction {
        Direction::Ingress => at.get("from"),
        Direction::Egress => at.get("to"),
    };
    let mut peers = Vec::new();
    let mut names = Vec::new();
    for peer in allowance.items(listed) {
        if let Some(selector) = pod_selector(peer) {
            peers.push(Peer::Pods(selector));
        } else if peer.get("networks").exists() {
            let networks = allowance.items(peer.get("networks"));
            peers.extend(networks.map(|cidr| Peer::of_cidr(cidr, cidr.get("except"))));
        } else if peer.get("nodes").exists() {
            peers.push(Peer::SomeNodes);
        } else if peer.get("domainNames").exists() {
            peers.push(Peer::Outside { is_by_name: true });
            names.extend(
                allowance
                    .items(peer.get("domainNames"))
                    .filter_map(domain_name),
            );
        } else {
            // A plugin that does not know a peer's field fails closed, and one that does may not.
            peers.push(Peer::Unknown);
        }
    }
    if listed.is_unknown() {
        peers.push(Peer::Unknown);
    }
    let ports = ports(at, allowance);
    Some(PolicyEntry {
        names: names.into(),
        ..PolicyEntry::plain(effect, index, peers, ports)
    })
}

fn domain_name(at: Cursor<'_>) -> Option<(Place, Name)> {
    let name = at.str()?.trim_end_matches('.').to_ascii_lowercase();
    Some((at.place(), name.into()))
}

fn ports(entry: Cursor<'_>, allowance: &mut Allowance) -> Vec<Ports> {
    let (newer, older) = (entry.get("protocols"), entry.get("ports"));
    let mut ports: Vec<_> = allowance.items(newer).map(protocol).collect();
    ports.extend(allowance.items(older).map(older_port));
    if newer.is_unknown() || older.is_unknown() {
        ports.push(ports_at(entry, None, Numbers::Unknown));
    } else if ports.is_empty() {
        ports.push(Ports::every(entry.place()));
    }
    ports
}

/// An item of a ClusterNetworkPolicy's `protocols`.
fn protocol(at: Cursor<'_>) -> Ports {
    let fields = [
        ("tcp", Transport::Tcp),
        ("udp", Transport::Udp),
        ("sctp", Transport::Sctp),
    ];
    let Some((field, transport)) = fields.into_iter().find(|(field, _)| at.get(field).exists())
    else {
        return named_port(at.get("destinationNamedPort"));
    };
    let port = at.at(&[field, "destinationPort"]);
    let numbers = if port.is_absent() {
        Numbers::All
    } else if port.get("range").exists() {
        range(port.at(&["range", "start"]), port.at(&["range", "end"]))
    } else {
        range(port.get("number"), port.get("number"))
    };
    ports_at(port, Some(transport), numbers)
}

/// An item of the older kinds' `ports`.
fn older_port(at: Cursor<'_>) -> Ports {
    let (single, several) = (at.get("portNumber"), at.get("portRange"));
    let (port, numbers) = if single.exists() {
        (single, range(single.get("port"), single.get("port")))
    } else if several.exists() {
        (several, range(several.get("start"), several.get("end")))
    } else {
        return named_port(at.get("namedPort"));
    };
    match port
        .get("protocol")
        .str_or("TCP")
        .and_then(Transport::named)
    {
        Some(transport) => ports_at(port, Some(transport), numbers),
        None => ports_at(port, None, Numbers::Unknown),
    }
}

/// The container's port says the protocol.
fn named_port(at: Cursor<'_>) -> Ports {
    let numbers = at
        .name()
        .map_or(Numbers::Unknown, |name| Numbers::Named(name, None));
    ports_at(at, None, numbers)
}

fn range(first: Cursor<'_>, last: Cursor<'_>) -> Numbers {
    match (first.int(), last.int()) {
        (Some(first), Some(last)) => Numbers::Range(first, last),
        _ => Numbers::Unknown,
    }
}

fn ports_at(at: Cursor<'_>, transport: Option<Transport>, numbers: Numbers) -> Ports {
    Ports {
        place: at.place(),
        transport,
        numbers,
    }
}
