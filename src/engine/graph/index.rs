//! The nodes of one kind, by key, by tag and by address.
//!
//! Its sets share structure, so a watch publishes a new version in logarithmic time while requests
//! keep reading theirs. Their iterators hold a large stack inline, which each adaptor would copy,
//! so they are boxed.

use std::borrow::Borrow;
use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::sync::Arc;

use immutable_chunkmap::map::MapS;

use super::node::Node;
use super::tag::{Tag, tags_of};
use crate::engine::model::key::{Key, Name};
use crate::engine::model::lookup::Coverage;
use crate::engine::model::net::{AddressRange, number};

/// A node that sorts by its key, so that an entry is one pointer and not a copy of the key.
#[derive(Clone)]
struct Member(Arc<Node>);

impl Borrow<Key> for Member {
    fn borrow(&self) -> &Key {
        &self.0.key
    }
}

impl Ord for Member {
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.key.cmp(&other.0.key)
    }
}

impl PartialOrd for Member {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Member {
    fn eq(&self, other: &Self) -> bool {
        self.0.key == other.0.key
    }
}

impl Eq for Member {}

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

/// Members sorted by `T`. No entry has `None`, which sorts first and so is where a scan starts.
type MembersBy<T, V> = MapS<(T, Option<Member>), V>;

#[derive(Clone, Default)]
pub struct KindIndex {
    pub coverage: Coverage,
    members: MapS<Member, ()>,
    by_tag: MembersBy<u64, ()>,
    /// By first address. The ranges of one pool never share one.
    by_address: BTreeMap<SizeClass, MembersBy<u128, AddressRange>>,
}

impl KindIndex {
    /// In place of any node with its key.
    pub fn insert(&mut self, node: impl Into<Arc<Node>>) {
        let member = Member(node.into());
        self.remove(&member.0.key);
        for tag in tags_of(&member.0) {
            self.by_tag
                .insert_cow((tag.digest(), Some(member.clone())), ());
        }
        for range in member.0.address_ranges() {
            let class = self.by_address.entry(SizeClass::of(range)).or_default();
            class.insert_cow((number(range.first), Some(member.clone())), *range);
        }
        self.members.insert_cow(member, ());
    }

    pub fn remove(&mut self, key: &Key) {
        let Some(member) = self.get(key).cloned().map(Member) else {
            return;
        };
        for tag in tags_of(&member.0) {
            self.by_tag
                .remove_cow(&(tag.digest(), Some(member.clone())));
        }
        for range in member.0.address_ranges() {
            if let Some(class) = self.by_address.get_mut(&SizeClass::of(range)) {
                class.remove_cow(&(number(range.first), Some(member.clone())));
            }
        }
        self.members.remove_cow(&member);
    }

    pub fn len(&self) -> usize {
        self.members.len()
    }

    pub(super) fn get(&self, key: &Key) -> Option<&Arc<Node>> {
        self.members.get_key(key).map(|member| &member.0)
    }

    pub(super) fn all(&self) -> impl Iterator<Item = &Node> {
        Box::new(self.members.into_iter()).map(|(member, ())| &*member.0)
    }

    /// `first` is the key in that namespace with an empty name.
    pub(super) fn in_namespace(&self, first: Key) -> impl Iterator<Item = &Node> {
        let namespace: Name = first.namespace.clone();
        let from_first = Box::new(self.members.range(first..)).map(|(member, ())| &*member.0);
        from_first.take_while(move |node| node.key.namespace == namespace)
    }

    pub(super) fn tagged(&self, tag: Tag<'_>) -> impl Iterator<Item = &Node> + use<'_> {
        let digest = tag.digest();
        Box::new(self.by_tag.range((digest, None)..))
            .take_while(move |((own, _), ())| *own == digest)
            .filter_map(|((_, member), ())| Some(&*member.as_ref()?.0))
    }

    pub(super) fn overlapping(
        &self,
        wanted: AddressRange,
    ) -> impl Iterator<Item = (AddressRange, &Node)> {
        let is_ipv6 = wanted.first.is_ipv6();
        let classes = self
            .by_address
            .iter()
            .filter(move |(class, _)| class.ipv6 == is_ipv6);
        classes.flat_map(move |(class, ranges)| {
            let earliest = number(wanted.first).saturating_sub(class.longest());
            ranges
                .range((earliest, None)..)
                .take_while(move |(_, range)| range.first <= wanted.last)
                .filter(move |(_, range)| range.last >= wanted.first)
                .filter_map(|((_, member), range)| Some((*range, &*member.as_ref()?.0)))
        })
    }
}
