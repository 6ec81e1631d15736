//! The ends that connections can have, numbered so that a set of them is a set of bits.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::ops::Range;

use fixedbitset::FixedBitSet;
use ipnet::{IpNet, IpSubnets, Ipv4Subnets, Ipv6Subnets};

use super::{MOST_ENDS, TooLarge};
use crate::engine::graph::nodes::network_policy::{Entity, Peer, PolicyRule};
use crate::engine::graph::{Node, World};
use crate::engine::model::address_set::AddressSet;
use crate::engine::model::key::{Key, Name};
use crate::engine::model::kind::{Kind, NETWORK_POLICIES};
use crate::engine::model::net::{self, AddressRange};
use crate::engine::traffic::endpoint::{Endpoint, Pods};
use crate::engine::traffic::matching::endpoint_at;
use crate::engine::traffic::{pods, proxies};

/// Ends, by their numbers in a [`Directory`].
pub type Ends = FixedBitSet;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum End {
    /// A workload, or a Gateway whose proxies are not among the objects.
    Pods(Key),
    Entity(Entity),
    Name(Name),
    /// No policy tells two of these apart.
    Addresses(AddressRange),
}

/// Pods come first, by namespace. Addresses come last, in order.
pub struct Directory {
    ends: Vec<End>,
    pod_count: usize,
    first_range: usize,
    numbers: HashMap<Key, usize>,
    /// The key that a renamed workload had, by its number.
    former_keys: HashMap<usize, Key>,
    /// Those that say nothing to a reader: the pod's own node, and pods that policy takes for theirs.
    pub(super) quiet: Ends,
}

impl Directory {
    /// Of one world, or of the two sides of a change. `cuts` are ranges to tell apart besides.
    pub fn new(worlds: &[World<'_>], cuts: &[IpNet]) -> Result<Self, TooLarge> {
        let owners: Vec<_> = worlds.iter().map(|world| pod_owners(*world)).collect();
        let renamed = match &owners[..] {
            [before, after] => renames(before, after),
            _ => HashMap::new(),
        };
        let keys = owners.iter().flat_map(BTreeMap::keys).copied();
        let mut keys: Vec<_> = keys.filter(|key| !renamed.contains_key(key)).collect();
        keys.sort_by_key(|key| (&key.namespace, &key.name, key.kind));
        keys.dedup();

        let mut numbers: HashMap<_, _> = keys.iter().map(|key| (*key).clone()).zip(0..).collect();
        let mut former_keys = HashMap::new();
        for (old, new) in renamed {
            if let Some(&number) = numbers.get(new) {
                numbers.insert(old.clone(), number);
                former_keys.insert(number, old.clone());
            }
        }
        let mut ends: Vec<_> = keys.iter().map(|key| End::Pods((*key).clone())).collect();
        ends.extend(entities(worlds).map(End::Entity));
        ends.extend(names(worlds).into_iter().map(End::Name));
        let first_range = ends.len();
        ends.extend(ranges(worlds, cuts).into_iter().map(End::Addresses));
        if ends.len() > MOST_ENDS {
            return Err(TooLarge::Ends(ends.len()));
        }
        let mut directory = Self {
            quiet: Ends::new(),
            pod_count: keys.len(),
            ends,
            first_range,
            numbers,
            former_keys,
        };
        let is_on_host = |owners: &BTreeMap<&Key, &Node>, key| {
            owners
                .get(key)
                .is_none_or(|node| Pods::of(node).is_on_host_network())
        };
        directory.quiet = directory.those(|end| match end {
            End::Pods(key) => owners.iter().all(|owners| is_on_host(owners, key)),
            _ => *end == End::Entity(Entity::Host),
        });
        Ok(directory)
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn get(&self, number: usize) -> Option<&End> {
        self.ends.get(number)
    }

    pub fn number_of(&self, key: &Key) -> Option<usize> {
        self.numbers.get(key).copied()
    }

    pub fn nobody(&self) -> Ends {
        Ends::with_capacity(self.len())
    }

    pub fn those<'d>(&'d self, is_wanted: impl Fn(&'d End) -> bool) -> Ends {
        let mut ends = self.nobody();
        let numbered = self.ends.iter().enumerate();
        ends.extend(
            numbered
                .filter(|(_, end)| is_wanted(end))
                .map(|(number, _)| number),
        );
        ends
    }

    pub fn pod_numbers(&self) -> Range<usize> {
        0..self.pod_count
    }

    pub(super) fn range_numbers(&self) -> Range<usize> {
        self.first_range..self.len()
    }

    /// The numbers of the pods of one namespace.
    pub fn in_namespace(&self, namespace: &str) -> Range<usize> {
        let pods = self.ends.get(self.pod_numbers()).unwrap_or_default();
        let start = pods.partition_point(|end| end.namespace() < Some(namespace));
        start..pods.partition_point(|end| end.namespace() <= Some(namespace))
    }

    /// The numbers of the ranges that share an address with this one.
    pub(super) fn overlapping(&self, wanted: AddressRange) -> Range<usize> {
        let ranges = self.ends.get(self.range_numbers()).unwrap_or_default();
        let count = |is_before: &dyn Fn(&AddressRange) -> bool| {
            ranges.partition_point(|end| matches!(end, End::Addresses(range) if is_before(range)))
        };
        let start = count(&|range| range.last < wanted.first);
        self.first_range + start..self.first_range + count(&|range| range.first <= wanted.last)
    }

    /// What each end is in one world. `None` for one that the world lacks.
    pub(super) fn endpoints<'a>(&self, world: World<'a>) -> Vec<Option<Endpoint<'a>>> {
        let endpoint = |(number, end): (usize, &End)| match end {
            End::Pods(key) => {
                let mut keys = [key].into_iter().chain(self.former_keys.get(&number));
                keys.find_map(|key| pods_of(world, world.graph.shared(key)?))
                    .map(Endpoint::Pods)
            }
            End::Entity(entity) => Some(Endpoint::Entity(*entity)),
            End::Name(name) => Some(Endpoint::Name(name.clone())),
            End::Addresses(range) => Some(Endpoint::Address(range.first)),
        };
        self.ends.iter().enumerate().map(endpoint).collect()
    }

    pub fn addresses(&self, ends: &Ends) -> AddressSet {
        let ranges = ends.ones().filter_map(|number| match self.get(number) {
            Some(End::Addresses(range)) => subnets(*range),
            _ => None,
        });
        AddressSet::of(ranges.flatten())
    }

    /// As scripts read them, and as `--from` and `--to` take them.
    pub fn spelled(&self, ends: &Ends) -> Vec<String> {
        let named = ends.ones().filter_map(|number| match self.get(number)? {
            End::Pods(key) => Some(format!("{}/{}", key.kind, key.short_name())),
            End::Entity(entity) => Some(format!("entity/{}", entity.name())),
            End::Name(name) => Some(format!("fqdn/{name}")),
            End::Addresses(_) => None,
        });
        let addresses = self.addresses(ends);
        named
            .chain(addresses.prefixes().iter().map(IpNet::to_string))
            .collect()
    }
}

impl End {
    pub fn namespace(&self) -> Option<&str> {
        match self {
            Self::Pods(key) => Some(&key.namespace),
            _ => None,
        }
    }
}

fn pods_of<'a>(world: World<'a>, node: &'a Node) -> Option<Pods<'a>> {
    match node.kind() {
        Kind::Gateway => proxies::envoy_pods(world, node).filter(|pods| pods.workload().is_none()),
        _ => Some(Pods::of(node)),
    }
}

fn pod_owners(world: World<'_>) -> BTreeMap<&Key, &Node> {
    let gateways = world
        .graph
        .all(Kind::Gateway)
        .filter(|node| pods_of(world, node).is_some());
    let owners = pods::workloads(world, None, None).chain(gateways);
    owners.map(|node| (&node.key, node)).collect()
}

/// The new key of each workload that went while one with its labels came, in its namespace.
fn renames<'k>(
    before: &BTreeMap<&'k Key, &Node>,
    after: &BTreeMap<&'k Key, &Node>,
) -> HashMap<&'k Key, &'k Key> {
    fn identity(node: &Node) -> (&str, Vec<(&str, Option<&str>)>) {
        (&node.key.namespace, node.labels.iter().collect())
    }
    let mut newcomers = HashMap::<_, Vec<_>>::new();
    for (key, node) in after.iter().filter(|(key, _)| !before.contains_key(*key)) {
        newcomers.entry(identity(node)).or_default().push(*key);
    }
    let gone = before.iter().filter(|(key, _)| !after.contains_key(*key));
    gone.filter_map(|(key, node)| Some((*key, newcomers.get_mut(&identity(node))?.pop()?)))
        .collect()
}

fn rules<'a>(worlds: &[World<'a>]) -> impl Iterator<Item = &'a PolicyRule> {
    let of_world = |world: &World<'a>| {
        let graph = world.graph;
        NETWORK_POLICIES
            .iter()
            .flat_map(move |kind| graph.all(*kind))
    };
    worlds
        .iter()
        .flat_map(of_world)
        .flat_map(Node::policy_rules)
}

/// Cilium's own proxies are an end only where something shows that they exist.
fn entities(worlds: &[World<'_>]) -> impl Iterator<Item = Entity> + use<> {
    let has_gateway = worlds.iter().any(|world| {
        let mut proxies = world
            .graph
            .all(Kind::Gateway)
            .map(|it| proxies::of(*world, it));
        proxies.any(|proxies| matches!(proxies, Some(Endpoint::Entity(Entity::Ingress))))
    });
    let mut peers = rules(worlds).flat_map(PolicyRule::peers);
    let has_ingress = has_gateway || peers.any(|peer| *peer == Peer::Entity(Entity::Ingress));
    let always = [Entity::Host, Entity::RemoteNode, Entity::ApiServer];
    always
        .into_iter()
        .chain(has_ingress.then_some(Entity::Ingress))
}

fn names(worlds: &[World<'_>]) -> BTreeSet<Name> {
    let entries = rules(worlds).flat_map(|rule| &rule.egress.entries);
    entries
        .flat_map(|entry| &entry.names)
        .map(|(_, name)| name.clone())
        .collect()
}

/// All addresses outside the cluster, cut wherever an answer may change.
fn ranges(worlds: &[World<'_>], cuts: &[IpNet]) -> Vec<AddressRange> {
    let mut marked: Vec<_> = AddressSet::everything().prefixes().to_vec();
    marked.extend(cuts);
    for peer in rules(worlds).flat_map(PolicyRule::peers) {
        if let Peer::Cidr { cidr, except, .. } = peer {
            marked.push(*cidr);
            marked.extend(except);
        }
    }
    let mut marked: Vec<_> = marked.into_iter().map(net::range_of).collect();
    for world in worlds {
        marked.extend(world.graph.all(Kind::Node).flat_map(Node::address_ranges));
        // Only a Service with no selector is known by its addresses.
        let has_selector = |key| {
            let service = world.find(key).found().and_then(Node::service);
            service.is_some_and(|service| !service.selector.is_absent())
        };
        let slices = world
            .graph
            .all(Kind::EndpointSlice)
            .chain(world.graph.all(Kind::Endpoints))
            .filter_map(Node::endpoint_slice);
        let written = slices.filter(|slice| !has_selector(slice.service.as_ref()));
        marked.extend(
            written
                .flat_map(|slice| &slice.addresses)
                .copied()
                .map(AddressRange::single),
        );
    }
    let starts = marked
        .iter()
        .flat_map(|range| [Some(range.first), step(range.last, 1)]);
    let starts: Vec<_> = starts
        .flatten()
        .collect::<BTreeSet<_>>()
        .into_iter()
        .collect();
    let mut ranges = Vec::new();
    for (index, &first) in starts.iter().enumerate() {
        let before_next = starts.get(index + 1).and_then(|next| step(*next, -1));
        let last = before_next.unwrap_or(match first {
            IpAddr::V4(_) => Ipv4Addr::BROADCAST.into(),
            IpAddr::V6(_) => Ipv6Addr::from(u128::MAX).into(),
        });
        let is_outside =
            |world: &World<'_>| matches!(endpoint_at(*world, first), Endpoint::Address(_));
        if worlds.iter().all(is_outside) {
            ranges.push(AddressRange { first, last });
        }
    }
    ranges
}

/// A neighbouring address, within its family.
fn step(address: IpAddr, by: i8) -> Option<IpAddr> {
    Some(match address {
        IpAddr::V4(own) => Ipv4Addr::from(own.to_bits().checked_add_signed(by.into())?).into(),
        IpAddr::V6(own) => Ipv6Addr::from(own.to_bits().checked_add_signed(by.into())?).into(),
    })
}

fn subnets(range: AddressRange) -> Option<IpSubnets> {
    match (range.first, range.last) {
        (IpAddr::V4(first), IpAddr::V4(last)) => Some(Ipv4Subnets::new(first, last, 0).into()),
        (IpAddr::V6(first), IpAddr::V6(last)) => Some(Ipv6Subnets::new(first, last, 0).into()),
        _ => None,
    }
}
