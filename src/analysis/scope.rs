//! What one cluster gets, as the engine sees it.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use super::grouping::Group;
use super::holdings::{Definition, Holdings};
use super::view::View;
use crate::engine::graph::coverage::Hole;
use crate::engine::model::key::Key;
use crate::engine::model::path::FieldPath;
use crate::engine::schema::Catalog;
use crate::engine::snapshot::Snapshot;
use crate::workspace::origin::{Pinpoint, pinpoint};
use crate::workspace::{BuiltObject, Member, ObjectId, Part, PartKind};

pub struct Scope {
    /// The cluster's where the repository gives one, or else the folder of its outermost build.
    pub name: String,
    pub kind: PartKind,
    pub snapshot: Snapshot,
    pub(super) parts: Vec<Part>,
    pub(super) is_one_cluster: bool,
    pub(super) holes: Vec<Hole>,
    /// In the base's scopes.
    pub(super) counterpart: Option<usize>,
    by_key: HashMap<Key, Vec<Definition>>,
    borrowed: HashMap<Key, Definition>,
    catalogs: Vec<Arc<Catalog>>,
    /// Each object with its part.
    by_id: OnceLock<HashMap<ObjectId, Vec<(Member, usize)>>>,
}

impl Scope {
    pub(super) fn new(
        group: Group,
        holdings: Holdings,
        view: View,
        counterpart: Option<usize>,
    ) -> Self {
        Self {
            name: group.name,
            kind: group.kind,
            snapshot: view.snapshot,
            parts: group.parts,
            is_one_cluster: group.is_one_cluster,
            holes: [holdings.holes, view.disputed].concat(),
            counterpart,
            by_key: holdings.by_key,
            borrowed: view.borrowed,
            catalogs: view.catalogs,
            by_id: OnceLock::new(),
        }
    }

    /// A folder's last part will do, so `prod` names `clusters/prod`.
    pub fn is_named(&self, name: &str) -> bool {
        std::path::Path::new(&self.name).ends_with(name.trim_start_matches("./"))
            || self.name == name
    }

    /// In the order in which they are applied.
    pub fn objects(&self) -> impl Iterator<Item = &Arc<BuiltObject>> {
        self.parts
            .iter()
            .flat_map(|part| &part.members)
            .map(|member| &member.object)
    }

    pub(super) fn keys(&self) -> impl Iterator<Item = &Key> {
        self.by_key.keys()
    }

    pub(super) fn definitions(&self, key: &Key) -> &[Definition] {
        let own = self.by_key.get(key).map(Vec::as_slice);
        own.or(self.borrowed.get(key).map(std::slice::from_ref))
            .unwrap_or_default()
    }

    pub(super) fn borrows(&self, key: &Key) -> bool {
        self.borrowed.contains_key(key)
    }

    pub(super) fn versions_of(&self, id: &ObjectId) -> &[(Member, usize)] {
        let by_id = self.by_id.get_or_init(|| {
            let mut by_id = HashMap::<_, Vec<_>>::new();
            for (index, part) in self.parts.iter().enumerate() {
                for member in &part.members {
                    by_id
                        .entry(member.object.id.as_stored())
                        .or_default()
                        .push((member.clone(), index));
                }
            }
            by_id
        });
        by_id.get(id).map_or(&[], Vec::as_slice)
    }

    /// The file and line that a person must edit to change this field of an object.
    pub fn locate(&self, key: &Key, field: &FieldPath) -> Option<Pinpoint> {
        self.locate_all([Some((key.clone(), field.clone()))])
            .pop()?
    }

    /// An item for each field, with each document read once.
    pub fn locate_all(
        &self,
        fields: impl IntoIterator<Item = Option<(Key, FieldPath)>>,
    ) -> Vec<Option<Pinpoint>> {
        let site_of = |(key, field): (Key, FieldPath)| {
            let object = self.definitions(&key).last()?.object.as_ref()?;
            Some((object.site_of(&field, &object.value()), false))
        };
        let sites: Vec<_> = fields.into_iter().map(|it| it.and_then(site_of)).collect();
        let has_site: Vec<_> = sites.iter().map(Option::is_some).collect();
        let sites: Vec<_> = sites.into_iter().flatten().collect();
        let mut found = pinpoint(&sites).into_iter();
        has_site
            .into_iter()
            .map(|has_one| has_one.then(|| found.next()).flatten())
            .collect()
    }

    /// The snapshot for questions about traffic. Whoever asks where traffic goes has given the
    /// objects that decide it.
    pub fn network(&self) -> Snapshot {
        // A cluster says for itself what it lets us see.
        let graph = match self.snapshot.catalog.cluster {
            Some(_) => self.snapshot.graph.clone(),
            None => self.snapshot.graph.as_whole_network(),
        };
        Snapshot {
            graph,
            ..self.snapshot.clone()
        }
    }

    /// The snapshot in which one of the scope's objects is judged.
    pub(super) fn snapshot_for(&self, member: &Member, part: usize) -> Cow<'_, Snapshot> {
        let mut snapshot = Cow::Borrowed(&self.snapshot);
        // A CRD judges only the part that installs it.
        if let Some(catalog) = self.catalogs.get(part) {
            snapshot.to_mut().catalog = catalog.clone();
        }
        let Some(node) = &member.object.node else {
            return snapshot;
        };
        // Where two files differ on an object, each file sees its own version.
        let is_own = |one: &&Definition| {
            one.object.as_ref().is_some_and(|object| {
                Arc::ptr_eq(object.site().file(), member.object.site().file())
            })
        };
        let Some(coverage) = self.snapshot.graph.coverage() else {
            return snapshot;
        };
        for key in coverage.uncertain() {
            if let Some(own) = self
                .by_key
                .get(key)
                .and_then(|versions| versions.iter().find(is_own))
            {
                snapshot.to_mut().graph.add(own.node.clone());
            }
        }
        if let Some(kind) = member.knows_its_own {
            let mut coverage = coverage.clone();
            coverage.known_nearby = Some((kind, node.key.namespace.clone()));
            snapshot.to_mut().graph.cover(coverage);
        }
        snapshot
    }
}
