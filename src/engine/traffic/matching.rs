//! Whether a selector, a peer or a port of a policy matches one end of a connection.

use std::net::IpAddr;
use std::ops::RangeInclusive;

use ipnet::IpNet;

use super::endpoint::{Endpoint, Pods, Port};
use super::setup::{self, Enforcer};
use crate::engine::graph::controller::Controller;
use crate::engine::graph::node::NAMESPACE_NAME_LABEL;
use crate::engine::graph::nodes::network_policy::{
    Attribute, Direction, Entity, Numbers, Peer, PodSelector, PolicyEntry, Ports,
};
use crate::engine::graph::tag::Tag;
use crate::engine::graph::{Node, World};
use crate::engine::model::key::Key;
use crate::engine::model::kind::Kind;
use crate::engine::model::labels::Selector;
use crate::engine::model::lookup::Lookup;
use crate::engine::model::net::{AddressRange, Transport};
use crate::engine::model::truth::Truth;

/// Cilium leaves labels that start so out of a pod's identity, unless it is configured otherwise.
const IGNORED_LABELS: [&str; 6] = [
    "io.cilium.k8s",
    "io.kubernetes",
    "kubernetes.io",
    "k8s.io",
    "annotation",
    "topology.kubernetes.io",
];

pub fn selects_pods(world: World<'_>, selector: &PodSelector, pods: &Pods<'_>) -> Truth {
    let is_in_namespace = match &selector.namespace {
        Some(home) => pods.namespace.map(|namespace| home == namespace).into(),
        None => Truth::Yes,
    };
    let holding = selector.terms.iter().map(|(attribute, requirement)| {
        requirement.holds(attribute_of(world, pods, *attribute, &requirement.key))
    });
    is_in_namespace.and(|| Truth::all(holding))
}

fn attribute_of<'a>(
    world: World<'a>,
    pods: &'a Pods<'_>,
    attribute: Attribute,
    key: &str,
) -> Lookup<&'a str> {
    let known = |value: Option<&'a str>| value.map_or(Lookup::Unknown, Lookup::Found);
    match attribute {
        Attribute::Label if is_ignored(world, key) => Lookup::Absent,
        Attribute::Label => pods.label(key),
        Attribute::Namespace => known(pods.namespace),
        Attribute::NamespaceLabel if key == NAMESPACE_NAME_LABEL => known(pods.namespace),
        Attribute::NamespaceLabel => {
            let key_of = pods
                .namespace
                .map(|name| Key::new(Kind::Namespace, "", name));
            let namespace = world.find(key_of.as_ref()).found();
            namespace.map_or(Lookup::Unknown, |namespace| namespace.labels.get(key))
        }
        Attribute::ServiceAccount => known(
            pods.workload()
                .and_then(|workload| workload.service_account.as_deref()),
        ),
        Attribute::Cluster => Lookup::Unknown,
        Attribute::Reserved | Attribute::Foreign => Lookup::Absent,
    }
}

/// A label that a selector asks for and Cilium does not see, where Cilium is known to run.
pub fn ignored_label<'a>(world: World<'_>, selector: &'a PodSelector) -> Option<&'a str> {
    let mut keys = selector.required_labels().map(|(key, _)| key);
    let key = keys.find(|key| is_ignored(world, key))?;
    world
        .profile(Controller::Cilium)
        .runs()
        .is_yes()
        .then_some(key)
}

fn is_ignored(world: World<'_>, key: &str) -> bool {
    is_left_out_of_identity(key) && setup::enforcer(world) == Enforcer::Cilium
}

pub fn is_left_out_of_identity(key: &str) -> bool {
    IGNORED_LABELS.iter().any(|start| key.starts_with(start))
}

/// A Service's selector, which reads the pod's labels as they are.
pub fn has_labels(selector: &Selector, pods: &Pods<'_>) -> Truth {
    Truth::all(
        selector
            .requirements
            .iter()
            .map(|one| one.holds(pods.label(&one.key))),
    )
}

/// An entity has one label, `reserved:NAME`, with no value.
pub fn selects_entity(selector: &PodSelector, entity: Entity) -> Truth {
    let holding = selector.terms.iter().map(|(attribute, requirement)| {
        let is_its_label = *attribute == Attribute::Reserved && requirement.key == entity.name();
        requirement.holds(if is_its_label {
            Lookup::Found("")
        } else {
            Lookup::Absent
        })
    });
    Truth::from(selector.namespace.is_none()).and(|| Truth::all(holding))
}

/// Whether a peer stays in a namespace where a Gateway's unseen proxies cannot run. They run beside
/// their controller or their Gateway.
fn is_away_from_proxies(world: World<'_>, selector: &PodSelector, pods: &Pods<'_>) -> bool {
    let (Some(home), Some(gateway), None) = (&selector.namespace, pods.owner, pods.namespace)
    else {
        return false;
    };
    *home != gateway.key.namespace && !setup::may_hold_envoy_gateway(world, home)
}

pub fn is_peer(world: World<'_>, peer: &Peer, other: &Endpoint<'_>) -> Truth {
    match (peer, other) {
        (Peer::Pods(selector), Endpoint::Pods(pods))
            if is_away_from_proxies(world, selector, pods) =>
        {
            Truth::No
        }
        (Peer::Anyone, _) => Truth::Yes,
        (Peer::Unknown, _) | (_, Endpoint::Anyone) => Truth::Unknown,
        // To policy, such a pod is its node: the pod's own or another.
        (_, Endpoint::Pods(pods)) if pods.is_on_host_network() => {
            is_entity(world, peer, Entity::RemoteNode).max(Truth::Unknown)
        }
        (_, Endpoint::Pods(pods)) => is_pods(world, peer, pods),
        (_, Endpoint::Address(address)) => is_address(world, peer, *address),
        (_, Endpoint::Entity(entity)) => is_entity(world, peer, *entity),
        // A name is taken to lie outside every range but the whole.
        (Peer::Cidr { cidr, .. }, Endpoint::Name(_)) => (cidr.prefix_len() == 0).into(),
        (Peer::Outside { .. } | Peer::Service(_), Endpoint::Name(_)) => Truth::No,
        (_, Endpoint::Name(_)) => is_entity(world, peer, Entity::World),
    }
}

/// Whether the other end of a connection is among the peers of an entry.
pub fn has_peer(world: World<'_>, entry: &PolicyEntry, other: &Endpoint<'_>) -> Truth {
    match other {
        Endpoint::Name(name) if allows_name(entry, name) => Truth::Yes,
        _ => Truth::any(entry.peers.iter().map(|peer| is_peer(world, peer, other))),
    }
}

/// `name` may be a pattern itself, which only the same pattern or a wider one allows.
pub fn allows_name(entry: &PolicyEntry, name: &str) -> bool {
    let mut patterns = entry.names.iter();
    patterns.any(|(_, pattern)| pattern == name || may_match_name(pattern, name))
}

fn is_pods(world: World<'_>, peer: &Peer, pods: &Pods<'_>) -> Truth {
    match peer {
        Peer::Pods(selector) => selects_pods(world, selector, pods),
        Peer::Entity(entity) => (*entity == Entity::Cluster).into(),
        Peer::Service(key) => match world.graph.get(key).and_then(|node| node.service()) {
            Lookup::Found(service) => {
                let is_in_namespace = Truth::from(pods.namespace.map(|name| key.namespace == name));
                let selector = service.selector.as_ref();
                is_in_namespace.and(|| {
                    selector
                        .found()
                        .map_or(selector.exists(), |selector| has_labels(selector, pods))
                })
            }
            other => other.exists(),
        },
        Peer::Cidr { cidr, except, .. } if setup::cidrs_match_pods(world) => {
            let is_inside = |pods: IpNet| {
                let is_excepted = |hole: &IpNet| hole.contains(&pods) || pods.contains(hole);
                cidr.contains(&pods) && !except.iter().any(is_excepted)
            };
            // Manifests do not say which address of that range a pod gets.
            Truth::from(setup::pod_range(world).is_some_and(is_inside)).max(Truth::Unknown)
        }
        Peer::Outside { is_by_name: false } if setup::cidrs_match_pods(world) => Truth::Unknown,
        Peer::Cidr { .. } | Peer::Outside { .. } | Peer::SomeNodes => Truth::No,
        Peer::Anyone => Truth::Yes,
        Peer::Unknown => Truth::Unknown,
    }
}

fn is_in(cidr: IpNet, except: &[IpNet], address: IpAddr) -> bool {
    cidr.contains(&address) && !except.iter().any(|hole| hole.contains(&address))
}

fn is_address(world: World<'_>, peer: &Peer, address: IpAddr) -> Truth {
    match peer {
        Peer::Cidr { cidr, except, .. } => is_in(*cidr, except, address).into(),
        Peer::Service(key) if endpoint_addresses(world, key).any(|own| own == address) => {
            Truth::Yes
        }
        Peer::Service(_) | Peer::Outside { .. } => Truth::Unknown,
        _ => is_entity(world, peer, Entity::World),
    }
}

fn is_entity(world: World<'_>, peer: &Peer, entity: Entity) -> Truth {
    let is_machine = matches!(entity, Entity::Host | Entity::RemoteNode);
    match peer {
        Peer::Anyone => Truth::Yes,
        Peer::Unknown => Truth::Unknown,
        Peer::Entity(Entity::Cluster) => (entity != Entity::World).into(),
        Peer::Entity(named) if *named == entity => Truth::Yes,
        // Only a selector that asks for a reserved label is not confined to pods.
        Peer::Pods(selector) => Truth::from(selector.reads(Attribute::Reserved))
            .and(|| selects_entity(selector, entity)),
        // It runs on a node, which both of these are then too, or else outside the cluster.
        Peer::Entity(Entity::Host | Entity::RemoteNode) | Peer::Service(_)
            if entity == Entity::ApiServer =>
        {
            Truth::Unknown
        }
        Peer::Entity(Entity::World) if entity == Entity::ApiServer => is_api_server_outside(world),
        Peer::Entity(Entity::ApiServer) if is_machine => Truth::Unknown,
        Peer::SomeNodes if is_machine || entity == Entity::ApiServer => Truth::Unknown,
        Peer::Entity(_) | Peer::SomeNodes => Truth::No,
        Peer::Cidr { .. } | Peer::Outside { .. } | Peer::Service(_) => match entity {
            Entity::World => Truth::Unknown,
            _ if setup::cidrs_match_nodes(world) && entity != Entity::Ingress => Truth::Unknown,
            Entity::ApiServer => is_api_server_outside(world).min(Truth::Unknown),
            _ => Truth::No,
        },
    }
}

/// A Service's EndpointSlices, and its Endpoints object.
pub fn slices_of<'a>(world: World<'a>, service: &Key) -> impl Iterator<Item = &'a Node> + use<'a> {
    let tagged = |kind| world.graph.tagged(kind, Tag::RefersTo(service));
    tagged(Kind::EndpointSlice).chain(tagged(Kind::Endpoints))
}

/// The addresses in a Service's hand-written EndpointSlices.
pub fn endpoint_addresses<'a>(
    world: World<'a>,
    service: &Key,
) -> impl Iterator<Item = IpAddr> + use<'a> {
    let slices = slices_of(world, service);
    slices
        .filter_map(|node| node.endpoint_slice())
        .flat_map(|slice| slice.addresses.iter().copied())
}

pub fn api_server_addresses(world: World<'_>) -> Vec<IpAddr> {
    endpoint_addresses(world, &Key::new(Kind::Service, "default", "kubernetes")).collect()
}

/// On a node it has the node's identity, which no CIDR matches.
pub fn is_api_server_outside(world: World<'_>) -> Truth {
    let addresses = api_server_addresses(world);
    let is_a_nodes = |address: &IpAddr| {
        world
            .graph
            .overlapping(Kind::Node, AddressRange::single(*address))
            .next()
            .is_some()
    };
    if !addresses.is_empty() && addresses.iter().all(is_a_nodes) {
        Truth::No
    } else {
        Truth::Unknown
    }
}

/// The ports that one item of an entry stands for.
pub struct PortSpan {
    /// `None` for any.
    pub transport: Option<Transport>,
    pub numbers: RangeInclusive<i64>,
    /// If not, it stands for some of these.
    pub is_sure: bool,
}

/// `destination` is `None` when the connection does not end at pods.
pub fn span_of(
    ports: &Ports,
    direction: Direction,
    destination: Option<&Pods<'_>>,
) -> Option<PortSpan> {
    const EVERY: RangeInclusive<i64> = 1..=65_535;
    let span = |numbers, is_sure| PortSpan {
        transport: ports.transport,
        numbers,
        is_sure,
    };
    let (name, end) = match &ports.numbers {
        Numbers::All => return Some(span(EVERY, true)),
        Numbers::Unknown => return Some(span(EVERY, false)),
        Numbers::Range(first, last) => return Some(span(*first..=*last, true)),
        Numbers::Named(name, end) => (name, end),
    };
    let named = match destination?.named_port(name) {
        Lookup::Found(named) => named,
        Lookup::Absent => return None,
        Lookup::Unknown => return Some(span(EVERY, false)),
    };
    if ports
        .transport
        .zip(named.transport)
        .is_some_and(|(wanted, own)| wanted != own)
    {
        return None;
    }
    // Cilium extends a name by endPort on ingress only.
    let end = end.filter(|_| direction == Direction::Ingress);
    Some(PortSpan {
        transport: ports.transport.or(named.transport),
        numbers: named
            .number
            .map_or(EVERY, |first| first..=end.unwrap_or(first).max(first)),
        is_sure: named.number.is_some() && named.transport.is_some(),
    })
}

pub fn has_port(
    ports: &Ports,
    direction: Direction,
    destination: Option<&Pods<'_>>,
    port: Port,
) -> Truth {
    let has_it = |span: &PortSpan| {
        span.transport.is_none_or(|own| own == port.transport)
            && span.numbers.contains(&port.number)
    };
    match span_of(ports, direction, destination).filter(has_it) {
        Some(span) if span.is_sure => Truth::Yes,
        Some(_) => Truth::Unknown,
        None => Truth::No,
    }
}

/// Who has an address. One in a node's range for pods may be any pod.
pub fn endpoint_at<'a>(world: World<'a>, address: IpAddr) -> Endpoint<'a> {
    let single = AddressRange::single(address);
    match world.graph.overlapping(Kind::Node, single).next() {
        Some(_) if api_server_addresses(world).contains(&address) => {
            Endpoint::Entity(Entity::ApiServer)
        }
        Some((range, _)) if range == single => Endpoint::Entity(Entity::RemoteNode),
        Some(_) => Endpoint::Pods(Pods::imagined(None, Default::default())),
        None if api_server_addresses(world).contains(&address) => {
            Endpoint::Entity(Entity::ApiServer)
        }
        None => Endpoint::Address(address),
    }
}

/// Whether a pattern may match a name. A label with a `*` is judged by its two ends alone.
pub fn may_match_name(pattern: &str, name: &str) -> bool {
    let label_may_match =
        |(wanted, label): (&str, &str)| match (wanted.split_once('*'), wanted.rsplit_once('*')) {
            (Some((start, _)), Some((_, end))) => label.starts_with(start) && label.ends_with(end),
            _ => wanted == label,
        };
    match pattern.rsplit_once("**") {
        _ if pattern == "*" => true,
        Some((_, end)) => end.contains('*') || name.ends_with(end),
        None => {
            pattern.split('.').count() == name.split('.').count()
                && pattern.split('.').zip(name.split('.')).all(label_may_match)
        }
    }
}
