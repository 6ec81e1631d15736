//! The identity of an object.

use std::fmt;

use serde::ser::{Serialize, SerializeStruct, Serializer};
use smol_str::SmolStr;

use super::kind::{Kind, KindScope};

/// Where kubectl puts an object that names no namespace, unless told otherwise.
pub const DEFAULT_NAMESPACE: &str = "default";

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
            KindScope::Cluster => "",
            KindScope::Namespaced => namespace,
        };
        Self {
            kind,
            namespace: namespace.into(),
            name: name.into(),
        }
    }

    /// `infra/edge`, or the name alone for a cluster-scoped kind.
    pub fn short_name(&self) -> String {
        match self.namespace.as_str() {
            "" => self.name.to_string(),
            namespace => format!("{namespace}/{}", self.name),
        }
    }
}

/// As users' scripts read it: the namespace of a cluster-scoped kind is null.
impl Serialize for Key {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let namespace = Some(self.namespace.as_str()).filter(|namespace| !namespace.is_empty());
        let mut fields = serializer.serialize_struct("Key", 3)?;
        fields.serialize_field("kind", self.kind.name())?;
        fields.serialize_field("namespace", &namespace)?;
        fields.serialize_field("name", self.name.as_str())?;
        fields.end()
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
