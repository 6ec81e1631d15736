//! What a rule about the object under review reads.

use super::linked::Linked;
use crate::engine::model::budget::Budget;
use crate::engine::model::cursor::Cursor;
use crate::engine::model::kind::Kind;

/// One subject serves all the rules of its kind.
pub struct Subject<'a> {
    pub kind: Kind,
    pub root: Cursor<'a>,
    pub spec: Cursor<'a>,
    /// The stored version, on an update.
    pub old: Option<Cursor<'a>>,
    /// The node that was read from `root`.
    pub linked: Linked<'a>,
    pub budget: &'a Budget,
}

impl<'a> Subject<'a> {
    pub fn new(
        root: Cursor<'a>,
        old: Option<Cursor<'a>>,
        linked: Linked<'a>,
        budget: &'a Budget,
    ) -> Self {
        Self {
            kind: linked.node.kind(),
            root,
            spec: root.get("spec"),
            old,
            linked,
            budget,
        }
    }

    /// For lookups: `default` when the object names none, and empty for a cluster-scoped kind.
    pub fn namespace(&self) -> &'a str {
        &self.linked.node.key.namespace
    }

    /// `None` when the namespace is chosen at apply time, in which case no error may depend on it.
    pub fn stated_namespace(&self) -> Option<&'a str> {
        self.linked.node.states_namespace.then(|| self.namespace())
    }
}
