//! Nodes in groups, each in the order of their keys.
//!
//! The sets share structure, so a watch publishes a new version in logarithmic time while requests
//! keep reading theirs. A group is found by one lookup: a range of such a set takes time in
//! proportion to what lies before it.

use std::borrow::Borrow;
use std::cmp::Ordering;
use std::sync::Arc;

use immutable_chunkmap::map::Map;
use immutable_chunkmap::set::Set;

use super::node::Node;
use crate::engine::model::key::Key;

/// Entries in one allocation. Even a set of two takes a whole one.
const CHUNK: usize = 32;

/// A node that sorts by its key, so that an entry is one pointer and not a copy of the key.
#[derive(Clone)]
pub struct GroupMember(pub Arc<Node>);

impl Borrow<Key> for GroupMember {
    fn borrow(&self) -> &Key {
        &self.0.key
    }
}

impl Ord for GroupMember {
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.key.cmp(&other.0.key)
    }
}

impl PartialOrd for GroupMember {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for GroupMember {
    fn eq(&self, other: &Self) -> bool {
        self.0.key == other.0.key
    }
}

impl Eq for GroupMember {}

/// Never empty.
#[derive(Clone)]
enum Group {
    /// As most are.
    One(GroupMember),
    Many(Set<GroupMember, CHUNK>),
}

impl Group {
    fn with(self, member: GroupMember) -> Self {
        match self {
            Self::One(only) if only == member => Self::One(only),
            Self::One(only) => Self::Many(Set::from_iter([only, member])),
            Self::Many(mut members) => {
                members.insert_cow(member);
                Self::Many(members)
            }
        }
    }

    fn members(&self) -> impl Iterator<Item = &Node> {
        let (one, many) = match self {
            Self::One(only) => (Some(only), None),
            // This iterator holds a large stack inline, which each adaptor would copy.
            Self::Many(members) => (None, Some(Box::new(members.into_iter()))),
        };
        let members = one.into_iter().chain(many.into_iter().flatten());
        members.map(|member| &*member.0)
    }
}

#[derive(Clone, Default)]
pub struct Groups<N: Ord + Clone>(Map<N, Group, CHUNK>);

impl<N: Ord + Clone> Groups<N> {
    /// Any other node with this key must have been removed.
    pub fn add(&mut self, name: N, member: &GroupMember) {
        // Most names are new, and this way those take one search.
        let alone = Group::One(member.clone());
        if let Some(group) = self.0.insert_cow(name.clone(), alone) {
            self.0.insert_cow(name, group.with(member.clone()));
        }
    }

    pub fn remove(&mut self, name: &N, key: &Key) {
        if self.get(name, key).is_none() {
            return;
        }
        match self.0.get_mut_cow(name) {
            Some(Group::Many(members)) if members.len() > 1 => _ = members.remove_cow(key),
            _ => _ = self.0.remove_cow(name),
        }
    }

    pub fn get(&self, name: &N, key: &Key) -> Option<&Arc<Node>> {
        let member = match self.0.get(name)? {
            Group::One(only) => Some(only).filter(|only| only.0.key == *key),
            Group::Many(members) => members.get(key),
        };
        Some(&member?.0)
    }

    pub fn members<'a>(&'a self, name: &N) -> impl Iterator<Item = &'a Node> + use<'a, N> {
        self.0.get(name).into_iter().flat_map(Group::members)
    }

    pub fn len(&self, name: &N) -> usize {
        match self.0.get(name) {
            None => 0,
            Some(Group::One(_)) => 1,
            Some(Group::Many(members)) => members.len(),
        }
    }

    /// Group by group.
    pub fn all(&self) -> impl Iterator<Item = &Node> {
        Box::new(self.0.into_iter()).flat_map(|(_, group)| group.members())
    }
}
