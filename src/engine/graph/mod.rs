//! The index of other objects that cross-object rules read.
//!
//! Its maps share structure, so a watch publishes a new version in logarithmic time while requests keep
//! reading theirs.

use std::collections::BTreeMap;
use std::net::IpAddr;
use std::sync::{Arc, OnceLock};

use immutable_chunkmap::map::{Map, MapS};
use serde_json::Value;

use crate::engine::model::cursor::Cursor;
use crate::engine::model::kind::{Kind, Scope};
pub use crate::engine::model::lookup::{Coverage, Lookup};
use crate::engine::rules;

/// Where kubectl puts an object that names no namespace, unless told otherwise.
pub const DEFAULT_NAMESPACE: &str = "default";

/// How much of an object its source gave.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    Whole,
    MetadataOnly,
}

/// Addresses of one family, both ends included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct AddressRange {
    pub first: IpAddr,
    pub last: IpAddr,
}

/// What rules need of an object when it is someone else's neighbour.
#[derive(Debug, Default, PartialEq)]
pub struct Description {
    /// The fields that rules read, in any shape that suits them.
    pub fields: Value,
    /// Keys that [`Neighbours::tagged`] finds it by.
    pub tags: Vec<String>,
    /// Ranges that [`Neighbours::overlapping`] finds it by.
    pub ranges: Vec<AddressRange>,
}

#[derive(Debug)]
pub struct Node {
    pub kind: Kind,
    /// Empty for a cluster-scoped kind.
    pub namespace: Box<str>,
    pub name: Box<str>,
    /// RFC 3339 in UTC, so it sorts as text. `None` for an object that is not stored yet.
    pub created: Option<Box<str>>,
    pub terminating: bool,
    detail: Detail,
    /// Kept as text until first read: most neighbours never are, and a parsed tree is ten times the size.
    text: Box<str>,
    fields: OnceLock<Value>,
    tags: Vec<String>,
    ranges: Vec<AddressRange>,
}

impl Node {
    /// `None` for an object with no name, or of a kind that no rule reads.
    pub fn new(kind: Kind, object: &Value, detail: Detail) -> Option<Self> {
        let root = Cursor::new(object);
        let metadata = root.get("metadata");
        let name = metadata.get("name").str()?;
        let namespace = namespace_of(kind, root);
        let Description {
            fields,
            tags,
            ranges,
        } = rules::describe(kind, namespace, root)?;
        Some(Self {
            kind,
            namespace: namespace.into(),
            name: name.into(),
            created: metadata.get("creationTimestamp").str().map(Into::into),
            terminating: metadata.get("deletionTimestamp").exists(),
            detail,
            text: fields.to_string().into(),
            fields: OnceLock::new(),
            tags,
            ranges,
        })
    }

    /// The [`Description::fields`] of the object.
    pub fn fields(&self) -> Cursor<'_> {
        Cursor::new(self.fields.get_or_init(|| {
            crate::engine::model::json::parse(self.text.as_bytes()).unwrap_or_default()
        }))
    }

    pub fn is_metadata_only(&self) -> bool {
        self.detail == Detail::MetadataOnly
    }

    fn key(&self) -> Key {
        key(&self.namespace, &self.name)
    }
}

/// The namespace that an object is, or will be, stored in. Empty for a cluster-scoped kind.
pub fn namespace_of(kind: Kind, root: Cursor<'_>) -> &str {
    match kind.scope() {
        Scope::Cluster => "",
        Scope::Namespaced => root
            .at(&["metadata", "namespace"])
            .str()
            .filter(|name| !name.is_empty())
            .unwrap_or(DEFAULT_NAMESPACE),
    }
}

type Key = Arc<str>;
/// A chunk is allocated whole, and most tags have one member.
type Members = Map<Key, Arc<Node>, 4>;

fn key(namespace: &str, name: &str) -> Key {
    format!("{namespace}/{name}").into()
}

/// Ranges of one family whose length has the same number of bits. No member can start further than
/// that length before an address that it covers, which turns an overlap query into a range scan.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct SizeClass {
    ipv6: bool,
    bits: u32,
}

impl SizeClass {
    fn of(range: &AddressRange) -> Self {
        let length = number(range.last).saturating_sub(number(range.first));
        Self {
            ipv6: range.first.is_ipv6(),
            bits: u128::BITS - length.leading_zeros(),
        }
    }

    fn longest(self) -> u128 {
        u128::MAX.checked_shr(u128::BITS - self.bits).unwrap_or(0)
    }
}

fn number(address: IpAddr) -> u128 {
    match address {
        IpAddr::V4(address) => address.to_bits().into(),
        IpAddr::V6(address) => address.to_bits(),
    }
}

/// First address, last address and owner.
type RangeKey = (u128, u128, Key);

/// The neighbours of one kind.
#[derive(Clone, Default)]
pub struct KindIndex {
    pub coverage: Coverage,
    members: MapS<Key, Arc<Node>>,
    tagged: MapS<Key, Members>,
    ranges: BTreeMap<SizeClass, MapS<RangeKey, (AddressRange, Arc<Node>)>>,
}

impl KindIndex {
    pub fn insert(&mut self, neighbour: Node) {
        self.remove(&neighbour.namespace, &neighbour.name);
        let (key, neighbour) = (neighbour.key(), Arc::new(neighbour));
        for tag in &neighbour.tags {
            self.tagged
                .get_or_default_cow(tag.as_str().into())
                .insert_cow(key.clone(), neighbour.clone());
        }
        for range in &neighbour.ranges {
            let class = self.ranges.entry(SizeClass::of(range)).or_default();
            class.insert_cow(
                (number(range.first), number(range.last), key.clone()),
                (*range, neighbour.clone()),
            );
        }
        self.members.insert_cow(key, neighbour);
    }

    pub fn remove(&mut self, namespace: &str, name: &str) {
        let key = key(namespace, name);
        let Some(neighbour) = self.members.remove_cow(&key) else {
            return;
        };
        for tag in &neighbour.tags {
            let Some(members) = self.tagged.get_mut_cow(tag.as_str()) else {
                continue;
            };
            members.remove_cow(&key);
            if members.len() == 0 {
                self.tagged.remove_cow(&Key::from(tag.as_str()));
            }
        }
        for range in &neighbour.ranges {
            if let Some(class) = self.ranges.get_mut(&SizeClass::of(range)) {
                class.remove_cow(&(number(range.first), number(range.last), key.clone()));
            }
        }
    }

    pub fn len(&self) -> usize {
        self.members.len()
    }
}

#[derive(Clone, Default)]
pub struct Graph {
    kinds: BTreeMap<Kind, KindIndex>,
}

impl Graph {
    /// An empty index in which every kind has this coverage.
    pub fn with_coverage(coverage: Coverage) -> Self {
        Self {
            kinds: Kind::ALL
                .iter()
                .map(|kind| {
                    (
                        *kind,
                        KindIndex {
                            coverage,
                            ..KindIndex::default()
                        },
                    )
                })
                .collect(),
        }
    }

    pub fn kinds(&self) -> impl Iterator<Item = (Kind, &KindIndex)> {
        self.kinds.iter().map(|(kind, index)| (*kind, index))
    }

    pub fn of_kind(&mut self, kind: Kind) -> &mut KindIndex {
        self.kinds.entry(kind).or_default()
    }

    /// Adds an object from a file, in place of any with its identity. The new version keeps the old one's age.
    pub fn add(&mut self, mut neighbour: Node) {
        if let Some(stored) = self
            .get(neighbour.kind, &neighbour.namespace, &neighbour.name)
            .found()
        {
            neighbour.created = neighbour.created.or_else(|| stored.created.clone());
        }
        self.of_kind(neighbour.kind).insert(neighbour);
    }

    pub fn coverage(&self, kind: Kind) -> Coverage {
        self.kinds
            .get(&kind)
            .map(|index| index.coverage)
            .unwrap_or_default()
    }

    pub fn has_any(&self, kind: Kind) -> bool {
        self.kinds.get(&kind).is_some_and(|index| index.len() > 0)
    }

    /// `namespace` is ignored for a cluster-scoped kind.
    pub fn get(&self, kind: Kind, namespace: &str, name: &str) -> Lookup<&Node> {
        let Some(index) = self.kinds.get(&kind) else {
            return Lookup::Unknown;
        };
        let namespace = if kind.scope() == Scope::Cluster {
            ""
        } else {
            namespace
        };
        match (
            index.members.get([namespace, "/", name].concat().as_str()),
            index.coverage,
        ) {
            (Some(neighbour), _) => Lookup::Found(neighbour),
            (None, Coverage::Complete) => Lookup::Absent,
            (None, Coverage::Partial | Coverage::Stale) => Lookup::Unknown,
        }
    }

    /// The objects described with this tag, by namespace and name. There may be more unless the kind's
    /// coverage is complete.
    pub fn tagged<'a>(&'a self, kind: Kind, tag: &str) -> impl Iterator<Item = &'a Node> + use<'a> {
        let members = self
            .kinds
            .get(&kind)
            .and_then(|index| index.tagged.get(tag));
        members
            .into_iter()
            .flatten()
            .map(|(_, neighbour)| &**neighbour)
    }

    /// Each stored range that shares an address with `range`, and its owner.
    pub fn overlapping(
        &self,
        kind: Kind,
        range: AddressRange,
    ) -> impl Iterator<Item = (AddressRange, &Node)> {
        let (first, last) = (number(range.first), number(range.last));
        let classes = self
            .kinds
            .get(&kind)
            .into_iter()
            .flat_map(|index| &index.ranges);
        classes
            .filter(move |(class, _)| class.ipv6 == range.first.is_ipv6())
            .flat_map(move |(class, stored)| {
                stored
                    .range((first.saturating_sub(class.longest()), 0, Key::default())..)
                    .take_while(move |((start, _, _), _)| *start <= last)
                    .filter(move |((_, end, _), _)| *end >= first)
                    .map(|(_, (range, neighbour))| (*range, &**neighbour))
            })
    }
}

#[cfg(test)]
mod tests {
    use std::net::Ipv4Addr;

    use super::*;

    const POOL: Kind = Kind::CiliumLoadBalancerIPPool;

    fn pool(name: &str, ranges: Vec<AddressRange>) -> Node {
        Node {
            kind: POOL,
            namespace: "".into(),
            name: name.into(),
            created: None,
            terminating: false,
            detail: Detail::Whole,
            text: "{}".into(),
            fields: OnceLock::new(),
            tags: vec!["tag".into()],
            ranges,
        }
    }

    #[test]
    fn only_complete_coverage_says_absent() {
        for (coverage, absent) in [
            (Coverage::Partial, false),
            (Coverage::Stale, false),
            (Coverage::Complete, true),
        ] {
            assert_eq!(
                Graph::with_coverage(coverage)
                    .get(POOL, "", "a")
                    .is_absent(),
                absent
            );
        }
    }

    #[test]
    fn a_published_version_does_not_see_later_changes() {
        let mut index = Graph::default();
        index.add(pool("a", vec![]));
        let published = index.clone();
        index.of_kind(POOL).remove("", "a");
        assert_eq!(
            (
                published.tagged(POOL, "tag").count(),
                index.tagged(POOL, "tag").count()
            ),
            (1, 0)
        );
    }

    #[test]
    fn overlap_queries_agree_with_a_scan() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut range = || {
            let (first, bits) = (random.u32(..5000), random.u32(..11));
            let last = first + random.u32(..1 << bits);
            AddressRange {
                first: Ipv4Addr::from(first).into(),
                last: Ipv4Addr::from(last).into(),
            }
        };
        let (mut index, mut stored) = (Graph::default(), BTreeMap::new());
        for step in 0..400 {
            let (name, new, query) = ((step % 90).to_string(), range(), range());
            index.add(pool(&name, vec![new]));
            stored.insert(name, new);
            let mut found: Vec<_> = index
                .overlapping(POOL, query)
                .map(|(_, pool)| &*pool.name)
                .collect();
            found.sort_unstable();
            let scanned = stored
                .iter()
                .filter(|(_, range)| range.first <= query.last && query.first <= range.last);
            assert_eq!(found, scanned.map(|(name, _)| name).collect::<Vec<_>>());
        }
    }
}
