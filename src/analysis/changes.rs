//! What a change opens, closes and reroutes in each scope.

use anyhow::Result;

use super::{Analysis, Scope};
use crate::engine::snapshot::Snapshot;
use crate::engine::traffic::connections::{self, ConnectionChange};
use crate::engine::traffic::trace::difference::ChangeKind;
use crate::engine::traffic::trace::outcome::SourceField;
use crate::engine::views::ways_in::changes::{self as ways, SideOfChange, WayChange};
use crate::workspace::PartKind;
use crate::workspace::origin::Pinpoint;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Compared {
    WaysIn,
    WaysInAndConnections,
}

pub struct ScopeChanges {
    pub scope: String,
    /// The most dangerous first.
    pub changes: Vec<PlacedChange>,
    pub ways_compared: usize,
    pub not_compared: Vec<String>,
}

pub struct PlacedChange {
    pub changed: Changed,
    /// In the base, for what is gone.
    pub place: Option<Pinpoint>,
}

pub enum Changed {
    Way(Box<WayChange>),
    Connection(Box<ConnectionChange>),
}

impl Changed {
    pub fn kind(&self) -> ChangeKind {
        match self {
            Self::Way(way) => way.difference.kind,
            Self::Connection(it) if it.is_opened => ChangeKind::Opened,
            Self::Connection(_) => ChangeKind::Closed,
        }
    }

    pub fn is_sure(&self) -> bool {
        match self {
            Self::Way(way) => way.difference.is_sure,
            Self::Connection(connection) => connection.sure,
        }
    }

    fn cause(&self, version: SideOfChange) -> Option<SourceField> {
        let (own, source) = match self {
            Self::Way(way) => way.cause.clone()?,
            Self::Connection(connection) => {
                let cause = connection.cause.as_ref()?;
                let own = if cause.is_in_base {
                    SideOfChange::Before
                } else {
                    SideOfChange::After
                };
                (own, (cause.key.clone(), cause.path.clone()))
            }
        };
        (own == version).then_some(source)
    }
}

impl Analysis {
    /// With no base, the files are compared with the cluster or the context that they are laid over.
    pub fn changes(&self, compared: Compared) -> Result<Vec<ScopeChanges>> {
        let lasting = self
            .scopes()
            .map(|scope| [self.counterpart(scope), Some(scope)]);
        let gone = self.scopes_that_are_gone().map(|scope| [Some(scope), None]);
        lasting
            .chain(gone)
            .map(|pair| self.changes_in(pair, compared))
            .collect()
    }

    fn scopes_that_are_gone(&self) -> impl Iterator<Item = &Scope> {
        let has_heir = |index| {
            self.head
                .scopes
                .iter()
                .any(|it| it.counterpart == Some(index))
        };
        let earlier = self
            .base
            .iter()
            .flat_map(|base| base.scopes.iter().enumerate());
        let gone = earlier
            .filter(move |(index, _)| !has_heir(*index))
            .map(|(_, scope)| scope);
        gone.filter(|scope| scope.kind == PartKind::Deployed && self.is_picked(scope))
    }

    /// What a scope that has no earlier self is laid over.
    fn underneath(&self, scope: Option<&Scope>) -> Snapshot {
        let former = scope.and_then(|it| it.snapshot.graph.former());
        let graph = former.unwrap_or(&self.alone.graph);
        let graph = match self.alone.catalog.cluster {
            Some(_) => graph.clone(),
            None => graph.as_whole_network(),
        };
        Snapshot {
            graph,
            ..self.alone.clone()
        }
    }

    fn in_base(&self, place: Pinpoint) -> Pinpoint {
        let named = self
            .inputs
            .base
            .as_ref()
            .and_then(|it| it.name_in_git(&place.file));
        Pinpoint {
            file: named.map_or(place.file, Into::into),
            ..place
        }
    }

    fn changes_in(
        &self,
        [old, new]: [Option<&Scope>; 2],
        compared: Compared,
    ) -> Result<ScopeChanges> {
        let before = old.map_or_else(|| self.underneath(new), Scope::network);
        let after = new.map_or_else(|| self.underneath(None), Scope::network);
        let of_connections = || match compared {
            Compared::WaysIn => Ok(Vec::new()),
            Compared::WaysInAndConnections => connections::changes(before.world(), after.world()),
        };
        let (ways, connections) = rayon::join(
            || ways::between(before.world(), after.world()),
            of_connections,
        );
        let of_ways = ways.changes.into_iter().map(|it| Changed::Way(it.into()));
        let of_connections = connections?
            .into_iter()
            .map(|it| Changed::Connection(it.into()));
        let mut changes: Vec<_> = of_ways.chain(of_connections).collect();
        changes.sort_by_key(|it| (it.kind(), !it.is_sure()));

        let places = |scope: Option<&Scope>, version| match scope {
            Some(scope) => scope.locate_all(changes.iter().map(|it| it.cause(version))),
            None => changes.iter().map(|_| None).collect(),
        };
        let both = places(new, SideOfChange::After)
            .into_iter()
            .zip(places(old, SideOfChange::Before));
        let placed = changes.into_iter().zip(both);
        Ok(ScopeChanges {
            scope: new.or(old).map(|it| it.name.clone()).unwrap_or_default(),
            changes: placed
                .map(|(changed, (new, old))| PlacedChange {
                    changed,
                    place: new.or(old.map(|it| self.in_base(it))),
                })
                .collect(),
            ways_compared: ways.compared,
            not_compared: ways.not_compared.into_iter().collect(),
        })
    }
}
