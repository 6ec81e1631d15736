//! Whether anyone but the listed peers reaches a destination.

use super::directory::{Directory, End, Ends};
use super::listing::{Confidence, ListingError, open_to};
use super::pattern::{PeerPattern, ends_at};
use super::table::ConnectionTable;
use crate::engine::graph::World;
use crate::engine::graph::nodes::network_policy::Entity;
use crate::engine::model::key::Key;
use crate::engine::model::kind::Kind;
use crate::engine::model::port_set::PortSet;
use crate::engine::traffic::endpoint::{Endpoint, Port};
use crate::engine::traffic::question::Party;
use crate::engine::traffic::reach::destinations;

/// Peers that are not listed and get through, or may.
pub struct Intruder {
    pub confidence: Confidence,
    /// As in `all of legacy on 5432/TCP`.
    pub text: String,
    pub policies: Vec<Key>,
}

/// The surest one. The destination's own pods and their node are never intruders: replicas talk to
/// each other, and no policy but a deny keeps the node out.
pub fn intruder(
    world: World<'_>,
    to: &PeerPattern,
    port: Option<Port>,
    allowed: &[PeerPattern],
) -> Result<Option<Intruder>, ListingError> {
    let cuts: Vec<_> = allowed
        .iter()
        .chain([to])
        .filter_map(PeerPattern::cut)
        .collect();
    let directory = Directory::new(&[world], &cuts)?;
    let targets = to.ends(world, &directory);
    if targets.is_clear() {
        return Err(ListingError::NamesNothing(to.clone()));
    }
    let mut others = directory.those(|end| *end != End::Entity(Entity::Host));
    others.difference_with(&targets);
    for pattern in allowed {
        others.difference_with(&pattern.ends(world, &directory));
    }
    // A pod on the host's network is its node to policy, so the nodes answer for it.
    others.difference_with(&directory.quiet);

    let table = ConnectionTable::new(world, &directory)?;
    let mut found = Vec::new();
    for destination in targets.ones() {
        let mut alone = directory.nobody();
        alone.insert(destination);
        let asked = asked_ports(world, &directory, to, port, &alone);
        for ((confidence, ports), sources) in open_to(&table, destination, &others) {
            let ports = ports.shared_with(&asked);
            if !ports.is_empty() {
                found.push((confidence, ports, sources, alone.clone()));
            }
        }
    }
    let surest = found
        .into_iter()
        .min_by(|a, b| (a.0, &a.1).cmp(&(b.0, &b.1)));
    Ok(surest.map(|(confidence, ports, from, to)| Intruder {
        confidence,
        text: format!("{} on {ports}", directory.describe(&from)),
        policies: table
            .allowing(&from, &to, &ports)
            .into_iter()
            .map(|it| it.key.clone())
            .collect(),
    }))
}

/// The port of a Service stands for the pod's port behind it, and for all where that is not known.
fn asked_ports(
    world: World<'_>,
    directory: &Directory,
    to: &PeerPattern,
    port: Option<Port>,
    destination: &Ends,
) -> PortSet {
    let only = |port: Port| PortSet::range(Some(port.transport), port.number, port.number);
    let Some(port) = port else {
        return PortSet::all();
    };
    let service = match to {
        PeerPattern::One(Party::Object(key)) if key.kind == Kind::Service => {
            world.graph.get(key).found()
        }
        _ => None,
    };
    let proxied =
        service.and_then(|node| Some((node, node.service().filter(|it| !it.is_headless)?)));
    let Some((node, service)) = proxied else {
        return only(port);
    };
    let is_it = |endpoint: &Endpoint<'_>| ends_at(directory, endpoint) == *destination;
    let own = service.port(port.number, port.transport).into_iter();
    let found = own
        .flat_map(|own| destinations(world, node, own))
        .find(|it| is_it(&it.endpoint));
    found
        .and_then(|it| it.port.found())
        .map_or(PortSet::all(), only)
}
