//! The identity of an object.

use std::fmt;

use smol_str::SmolStr;

use super::kind::{Kind, Scope};

/// A name, or other short text. Most fit inline, and a copy never allocates.
pub type Name = SmolStr;

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Key {
    pub kind: Kind,
    /// Empty for a cluster-scoped kind.
    pub namespace: Name,
    pub name: Name,
}

impl Key {
    /// `namespace` is ignored for a cluster-scoped kind.
    pub fn new(kind: Kind, namespace: &str, name: &str) -> Self {
        let namespace = match kind.scope() {
            Scope::Cluster => "",
            Scope::Namespaced => namespace,
        };
        Self {
            kind,
            namespace: namespace.into(),
            name: name.into(),
        }
    }
}

/// As messages name an object: `Gateway "infra/edge"`.
impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = self.name.escape_debug();
        match self.namespace.as_str() {
            "" => write!(f, "{} \"{name}\"", self.kind),
            namespace => write!(f, "{} \"{}/{name}\"", self.kind, namespace.escape_debug()),
        }
    }
}
