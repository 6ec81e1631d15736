//! One analysis under every command: inputs become scopes, each with a snapshot and a coverage.
//!
//! [`Reading`] builds the files. [`Analysis`] groups them into scopes over the schemas and the
//! cluster, and pairs each with its earlier self. The commands then only ask it questions.

mod assumptions;
mod base;
mod catalogs;
mod changes;
mod check;
mod connections;
pub mod edits;
mod entry;
mod expectations;
mod exposure;
mod grouping;
mod holdings;
mod not_seen;
mod project;
mod questions;
mod reading;
mod releases;
mod scope;
mod side;
mod silencing;
#[cfg(any(test, fuzzing))]
pub mod testing;
mod view;

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::{Result, bail};

pub use self::base::BaseTree;
pub use self::catalogs::with_own_crds;
pub use self::changes::{Changed, Compared, PlacedChange, ScopeChanges};
pub use self::connections::ScopedListing;
pub use self::entry::{Entry, Identity, Located, RelatedPlace};
pub use self::exposure::ScopeWays;
pub use self::not_seen::NotSeen;
pub use self::project::Project;
pub use self::questions::ScopedTrace;
pub use self::reading::{Inputs, Reading, WantedKinds};
pub use self::releases::oldest_releases;
pub use self::scope::Scope;
use self::side::Ground;
pub use self::side::Side;
use crate::engine::snapshot::Snapshot;
use crate::workspace::paths::real;
use crate::workspace::{BuiltObject, ObjectId, PartKind};

pub struct Analysis {
    pub head: Side,
    /// The tree before the change.
    pub base: Option<Side>,
    /// The objects of `--context`, each in its last version.
    context: HashMap<ObjectId, Arc<BuiltObject>>,
    /// With no neighbours.
    alone: Snapshot,
    inputs: Inputs,
}

impl Analysis {
    /// `snapshot` has the configuration, the named CRDs, and the cluster if one is read. The
    /// scopes get their own CRDs for `kinds`.
    pub fn new(reading: Reading, snapshot: Snapshot, kinds: WantedKinds) -> Result<Self> {
        let Reading {
            head,
            base,
            context,
            inputs,
        } = reading;
        let context = context.parts;
        let alone = Snapshot {
            graph: Default::default(),
            ..snapshot.clone()
        };
        let ground = Ground::new(snapshot, &context, &inputs, kinds);
        let base = base
            .map(|workspace| Side::new(workspace, &ground, None))
            .transpose()?;
        let head = Side::new(head, &ground, base.as_ref())?;
        let objects = context.into_iter().flat_map(|part| part.members);
        let analysis = Self {
            head,
            base,
            context: objects
                .map(|member| (member.object.id.as_stored(), member.object))
                .collect(),
            alone,
            inputs,
        };
        analysis.require_named_scope()?;
        Ok(analysis)
    }

    fn require_named_scope(&self) -> Result<()> {
        let earlier = self.base.iter().flat_map(|base| &base.scopes);
        if let Some(name) = &self.inputs.scope
            && !self
                .head
                .scopes
                .iter()
                .chain(earlier)
                .any(|scope| self.is_picked(scope))
        {
            bail!(
                "there is no scope {name}; the scopes are {}",
                self.head.names()
            );
        }
        Ok(())
    }

    /// Whether `--scope` lets it through.
    fn is_picked(&self, scope: &Scope) -> bool {
        self.inputs
            .scope
            .as_deref()
            .is_none_or(|name| scope.is_named(name))
    }

    fn is_asked(&self, scope: &Scope) -> bool {
        self.is_picked(scope) && (scope.kind != PartKind::Parked || self.inputs.scope.is_some())
    }

    /// The scopes that a question is put to: the picked one, or else all that may be applied.
    pub fn scopes(&self) -> impl Iterator<Item = &Scope> {
        self.head.scopes.iter().filter(|scope| self.is_asked(scope))
    }

    /// The same scope before the change.
    pub fn counterpart(&self, scope: &Scope) -> Option<&Scope> {
        self.base.as_ref()?.scopes.get(scope.counterpart?)
    }

    /// Ends the analysis without freeing its memory, for a process that is about to exit.
    pub fn leave(mut self) {
        // A checked-out base is still deleted.
        drop(self.inputs.base.take());
        std::mem::forget(self);
    }

    /// Whether only a folder below a repository's top is read, and nothing stands for the rest.
    pub fn is_part_of_repository(&self) -> bool {
        let [folder] = self.inputs.paths.as_slice() else {
            return false;
        };
        let knows_the_rest = self.inputs.is_complete
            || self.alone.catalog.cluster.is_some()
            || !self.inputs.context.is_empty();
        let location = real(folder);
        let top = location.ancestors().find(|it| project::marks_root(it));
        folder.is_dir() && !knows_the_rest && top.is_some_and(|top| top != location)
    }

    /// What the answers leave out.
    pub fn not_seen(&self) -> NotSeen {
        NotSeen::of(&self.head.workspace, self.scopes())
    }
}
