//! What a rule reads.

use super::gateway::Resolved;
use crate::engine::graph::{Graph, Node, namespace_of};
use crate::engine::model::budget::Budget;
use crate::engine::model::cursor::Cursor;
use crate::engine::model::kind::Kind;
use crate::engine::settings::Settings;

/// The object under review. One subject serves all the rules of its kind.
pub struct Subject<'a> {
    pub kind: Kind,
    pub root: Cursor<'a>,
    /// The stored version, on an update.
    pub old: Option<Cursor<'a>>,
    /// May hold this object or its stored version: see [`Subject::is`].
    pub graph: &'a Graph,
    pub settings: &'a Settings,
    pub budget: &'a Budget,
    /// Empty with `generateName`.
    pub name: &'a str,
    /// For lookups: `default` when the object names none, and empty for a cluster-scoped kind.
    pub namespace: &'a str,
    pub spec: Cursor<'a>,
    pub(super) resolved: Resolved<'a>,
}

impl<'a> Subject<'a> {
    pub fn new(
        kind: Kind,
        root: Cursor<'a>,
        old: Option<Cursor<'a>>,
        graph: &'a Graph,
        settings: &'a Settings,
        budget: &'a Budget,
    ) -> Self {
        let name = root.at(&["metadata", "name"]).str().unwrap_or_default();
        Self {
            kind,
            root,
            old,
            graph,
            settings,
            budget,
            name,
            namespace: namespace_of(kind, root),
            spec: root.get("spec"),
            resolved: Resolved::default(),
        }
    }

    /// `None` when the namespace is chosen at apply time, in which case no error may depend on it.
    pub fn stated_namespace(&self) -> Option<&'a str> {
        self.root
            .at(&["metadata", "namespace"])
            .str()
            .filter(|name| !name.is_empty())
    }

    /// Whether a neighbour is this very object, or its stored version.
    pub fn is(&self, neighbour: &Node) -> bool {
        neighbour.kind == self.kind
            && &*neighbour.name == self.name
            && &*neighbour.namespace == self.namespace
    }

    /// When the object was first stored. `None` means now, which is later than any neighbour's time.
    pub fn created(&self) -> Option<&'a str> {
        let created = |root: Cursor<'a>| root.at(&["metadata", "creationTimestamp"]).str();
        created(self.root).or_else(|| created(self.old?))
    }
}
