//! Objects that may exist though the graph lacks them, such as those that a chart makes.

use std::collections::BTreeSet;

use crate::engine::model::key::{Key, Name};
use crate::engine::model::kind::Kind;

/// A namespace of `None` is any namespace.
#[derive(Default)]
pub struct Unseen {
    any_kind_in: BTreeSet<Option<Name>>,
    kinds: BTreeSet<(Kind, Option<Name>)>,
    /// Those that are somewhere among the files, but in another scope or in several versions.
    keys: BTreeSet<Key>,
}

impl Unseen {
    pub fn add_any_kind(&mut self, namespace: Option<Name>) {
        self.any_kind_in.insert(namespace);
    }

    pub fn add_kind(&mut self, kind: Kind, namespace: Option<Name>) {
        self.kinds.insert((kind, namespace));
    }

    pub fn add_key(&mut self, key: Key) {
        self.keys.insert(key);
    }

    pub fn extend(&mut self, mut other: Self) {
        self.any_kind_in.append(&mut other.any_kind_in);
        self.kinds.append(&mut other.kinds);
        self.keys.append(&mut other.keys);
    }

    /// Whether there may be objects of unknown name. The empty namespace asks about all of them,
    /// as it does for a cluster-scoped kind, which a chart in any namespace can make.
    pub fn has_unnamed(&self, kind: Kind, namespace: &str) -> bool {
        if namespace.is_empty() {
            return !self.any_kind_in.is_empty() || self.kinds.iter().any(|(own, _)| *own == kind);
        }
        let mut places = [None, Some(Name::from(namespace))].into_iter();
        places.any(|place| self.any_kind_in.contains(&place) || self.kinds.contains(&(kind, place)))
    }

    pub fn has_key(&self, key: &Key) -> bool {
        self.keys.contains(key)
    }

    /// The empty namespace asks about all of them.
    pub fn keys_in<'a>(&'a self, kind: Kind, namespace: &'a str) -> impl Iterator<Item = &'a Key> {
        let first = Key {
            kind,
            namespace: namespace.into(),
            name: Name::default(),
        };
        let is_asked = move |key: &&Key| {
            key.kind == kind && (namespace.is_empty() || key.namespace == namespace)
        };
        self.keys.range(first..).take_while(is_asked)
    }
}
