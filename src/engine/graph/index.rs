//! The nodes of one kind, by key, by tag and by address.

use std::collections::BTreeMap;
use std::sync::Arc;

use immutable_chunkmap::map::MapS;

use super::groups::{GroupMember, Groups};
use super::node::Node;
use super::tag::{Tag, choices_of, tags_of};
use crate::engine::model::key::{Key, Name};
use crate::engine::model::lookup::Completeness;
use crate::engine::model::net::{AddressRange, number};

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

/// By first address. The ranges of one pool never share one. No entry has `None`, which sorts first
/// and so is where a scan starts.
type Ranges = MapS<(u128, Option<GroupMember>), AddressRange>;

#[derive(Clone, Default)]
pub struct KindIndex {
    pub completeness: Completeness,
    /// Its watch is down, or has never been allowed to list the kind.
    pub has_failed_watch: bool,
    len: usize,
    by_namespace: Groups<Name>,
    by_tag: Groups<u64>,
    by_address: BTreeMap<SizeClass, Ranges>,
}

impl KindIndex {
    /// In place of any node with its key.
    pub fn insert(&mut self, node: impl Into<Arc<Node>>) {
        let member = GroupMember(node.into());
        self.remove(&member.0.key);
        for tag in tags_of(&member.0) {
            self.by_tag.add(tag.digest(), &member);
        }
        for choice in choices_of(&member.0) {
            let digests = choice.into_iter().map(Tag::digest);
            if let Some(rarest) = digests.min_by_key(|digest| self.by_tag.len(digest)) {
                self.by_tag.add(rarest, &member);
            }
        }
        for range in member.0.address_ranges() {
            let class = self.by_address.entry(SizeClass::of(range)).or_default();
            class.insert_cow((number(range.first), Some(member.clone())), *range);
        }
        self.by_namespace
            .add(member.0.key.namespace.clone(), &member);
        self.len += 1;
    }

    pub fn remove(&mut self, key: &Key) {
        let Some(member) = self.get(key).cloned().map(GroupMember) else {
            return;
        };
        let chosen = choices_of(&member.0).into_iter().flatten();
        for tag in tags_of(&member.0).into_iter().chain(chosen) {
            self.by_tag.remove(&tag.digest(), key);
        }
        for range in member.0.address_ranges() {
            if let Some(class) = self.by_address.get_mut(&SizeClass::of(range)) {
                class.remove_cow(&(number(range.first), Some(member.clone())));
            }
        }
        self.by_namespace.remove(&key.namespace, key);
        self.len -= 1;
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub(super) fn get(&self, key: &Key) -> Option<&Arc<Node>> {
        self.by_namespace.get(&key.namespace, key)
    }

    pub(super) fn all(&self) -> impl Iterator<Item = &Node> {
        self.by_namespace.all()
    }

    pub(super) fn in_namespace(&self, namespace: &str) -> impl Iterator<Item = &Node> + use<'_> {
        self.by_namespace.members(&namespace.into())
    }

    pub(super) fn tagged(&self, tag: Tag<'_>) -> impl Iterator<Item = &Node> + use<'_> {
        self.by_tag.members(&tag.digest())
    }

    pub(super) fn count(&self, tag: Tag<'_>) -> usize {
        self.by_tag.len(&tag.digest())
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
