//! Reads a Kubernetes NetworkPolicy.

use super::parts::{
    Allowance, Attribute, Direction, Effect, Peer, PodSelector, PolicyEntry, PolicyRule,
    PolicySide, Ports,
};
use crate::engine::model::cursor::Cursor;

pub fn rule(spec: Cursor<'_>, namespace: &str, allowance: &mut Allowance) -> PolicyRule {
    let selector = spec.get("podSelector");
    PolicyRule {
        index: None,
        pods: PodSelector {
            place: selector.place(),
            namespace: Some(namespace.into()),
            terms: PodSelector::terms_of(Attribute::Label, selector).into(),
        },
        ingress: side(spec, Direction::Ingress, namespace, allowance),
        egress: side(spec, Direction::Egress, namespace, allowance),
    }
}

fn side(
    spec: Cursor<'_>,
    direction: Direction,
    namespace: &str,
    allowance: &mut Allowance,
) -> PolicySide {
    let (type_name, peers_field) = match direction {
        Direction::Ingress => ("Ingress", "from"),
        Direction::Egress => ("Egress", "to"),
    };
    let list = spec.get(direction.section(Effect::Allow));
    let types = spec.get("policyTypes");
    let is_listed = if types.has_items() {
        types.items().any(|listed| listed.str() == Some(type_name))
    } else {
        // The API server's default.
        direction == Direction::Ingress || list.has_items()
    };
    let mut entries = Vec::new();
    for (index, at) in allowance.items(list).enumerate() {
        let mut peers: Vec<_> = allowance
            .items(at.get(peers_field))
            .map(|at| peer(at, namespace))
            .collect();
        let mut ports: Vec<_> = allowance
            .items(at.get("ports"))
            .map(|at| Ports::read(at, "TCP"))
            .collect();
        // Unlike in Cilium's own kinds, an empty list allows all.
        if peers.is_empty() {
            peers.push(Peer::Anyone);
        }
        if ports.is_empty() {
            ports.push(Ports::every(at.place()));
        }
        entries.push(PolicyEntry::plain(Effect::Allow, index, peers, ports));
    }
    PolicySide {
        place: if list.exists() {
            list.place()
        } else {
            types.place()
        },
        closes: (is_listed || list.has_items()).into(),
        is_unlisted: !is_listed,
        entries: entries.into(),
    }
}

fn peer(at: Cursor<'_>, home: &str) -> Peer {
    let block = at.get("ipBlock");
    if block.exists() {
        return Peer::of_cidr(block.get("cidr"), block.get("except"));
    }
    let namespaces = at.get("namespaceSelector");
    let mut terms = PodSelector::terms_of(Attribute::Label, at.get("podSelector"));
    terms.extend(PodSelector::terms_of(Attribute::NamespaceLabel, namespaces));
    Peer::Pods(PodSelector {
        place: at.place(),
        namespace: namespaces.is_absent().then(|| home.into()),
        terms: terms.into(),
    })
}
