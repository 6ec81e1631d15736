//! What one cluster gets, as the engine sees it.
//!
//! A route in `apps/` can name a Gateway that another scope has. The scope then borrows that
//! Gateway, unless two scopes define it differently.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::{Arc, OnceLock};

use anyhow::Result;

use super::assumptions;
use super::catalogs::layered;
use super::grouping::Group;
use super::side::{Drafts, Ground};
use crate::engine::graph::coverage::{Coverage, Hole, HoleCause};
use crate::engine::graph::edge::edges;
use crate::engine::graph::{Graph, Node};
use crate::engine::model::key::{Key, Name};
use crate::engine::model::kind::Kind;
use crate::engine::model::path::FieldPath;
use crate::engine::model::release::Versions;
use crate::engine::schema::Catalog;
use crate::engine::snapshot::Snapshot;
use crate::workspace::origin::{Pinpoint, pinpoint};
use crate::workspace::{BuiltObject, Member, ObjectId, Part, PartKind};

/// One definition of an object.
#[derive(Clone)]
pub struct Definition {
    pub node: Arc<Node>,
    /// `None` for what a controller makes.
    pub object: Option<Arc<BuiltObject>>,
    pub part: usize,
}

/// What some parts hold together.
pub struct Holdings {
    /// There are several where files disagree.
    pub by_key: HashMap<Key, Vec<Definition>>,
    pub holes: Vec<Hole>,
    namespaces: BTreeSet<Name>,
}

impl Holdings {
    pub fn of(parts: &[Part]) -> Self {
        let mut holdings = Self {
            by_key: HashMap::new(),
            holes: Vec::new(),
            namespaces: BTreeSet::new(),
        };
        for (part, contents) in parts.iter().enumerate() {
            let made = |node| Definition {
                node,
                object: None,
                part,
            };
            holdings.holes.extend(contents.holes.iter().cloned());
            for Member { object, .. } in &contents.members {
                holdings.holes.extend(object.holes.iter().cloned());
                object
                    .made
                    .iter()
                    .for_each(|node| holdings.add(made(node.clone())));
                if let Some(node) = &object.node {
                    holdings.add(Definition {
                        object: Some(object.clone()),
                        ..made(node.clone())
                    });
                }
                let id = &object.id;
                holdings.namespaces.insert(
                    if id.is("", "Namespace") {
                        &id.name
                    } else {
                        &id.namespace
                    }
                    .clone(),
                );
            }
            for installer in &contents.installers {
                holdings.add_installer(installer, part);
            }
        }
        holdings.namespaces.extend(
            holdings
                .holes
                .iter()
                .filter_map(|hole| hole.namespace.clone()),
        );
        holdings
            .namespaces
            .extend(["default", "kube-system"].map(Name::from));
        holdings.holes.sort();
        holdings.holes.dedup();
        holdings
    }

    /// A release knows its chart and all of its values, so it outranks what its object says alone.
    fn add_installer(&mut self, installer: &Node, part: usize) {
        let versions = self.by_key.entry(installer.key.clone()).or_default();
        if versions.is_empty() {
            return versions.push(Definition {
                node: Arc::new(installer.clone()),
                object: None,
                part,
            });
        }
        let resolved = &installer.installations;
        for version in versions.iter_mut().filter(|version| version.part == part) {
            let node = Arc::make_mut(&mut version.node);
            let own = node.installations.iter();
            let others =
                own.filter(|one| resolved.iter().all(|it| it.controller != one.controller));
            node.installations = others.chain(resolved).cloned().collect();
        }
    }

    fn add(&mut self, definition: Definition) {
        let versions = self.by_key.entry(definition.node.key.clone()).or_default();
        // In one file the later object replaces the earlier, as it does when it is applied. What a
        // controller makes counts only where no file has the object.
        if let Some(new) = &definition.object {
            let is_elsewhere =
                |old: &Arc<BuiltObject>| !Arc::ptr_eq(old.site().file(), new.site().file());
            versions.retain(|other| other.object.as_ref().is_some_and(is_elsewhere));
        }
        if definition.object.is_some() || versions.is_empty() {
            versions.push(definition);
        }
    }
}

/// `None` if the definitions differ.
pub fn agreed<'a>(versions: impl IntoIterator<Item = &'a Definition>) -> Option<&'a Definition> {
    let mut versions = versions.into_iter();
    let first = versions.next()?;
    versions
        .all(|other| {
            Arc::ptr_eq(&other.node, &first.node) || other.node.says_the_same_as(&first.node)
        })
        .then_some(first)
}

/// A scope's graph and schemas, while its parts are still shared with the others.
pub struct View {
    snapshot: Snapshot,
    borrowed: HashMap<Key, Definition>,
    /// By part, where the parts are only taken together.
    catalogs: Vec<Arc<Catalog>>,
    disputed: Vec<Hole>,
}

impl Drafts<'_> {
    /// `deleted` are objects that the scope has lost since `former`.
    pub fn view(
        &self,
        index: usize,
        ground: &Ground,
        former: Option<Graph>,
        deleted: BTreeSet<Key>,
    ) -> Result<View> {
        let (group, holdings) = (&self.groups[index], &self.holdings[index]);
        let mut snapshot = ground.snapshot.clone();
        let graph = &mut snapshot.graph;
        former.into_iter().for_each(|former| graph.follow(former));
        let mut uncertain = ground.uncertain.clone();
        let mut disputed = Vec::new();
        // In the graph's own order, each insertion lands beside the last.
        let mut in_order: Vec<_> = holdings.by_key.iter().collect();
        in_order.sort_unstable_by_key(|(key, _)| *key);
        for (key, versions) in in_order {
            match agreed(versions) {
                Some(version) => graph.add(version.node.clone()),
                None => {
                    graph.remove(key);
                    uncertain.insert(key.clone());
                    disputed.extend((key.kind != Kind::Namespace).then(|| {
                        Hole::new(
                            HoleCause::Disputed,
                            format!("{} {}", key.kind, key.short_name()),
                        )
                    }));
                }
            }
        }
        let mut coverage = self.coverage(index, ground, graph, uncertain);
        let borrowed = self.borrowed(index, &coverage, &deleted);
        borrowed
            .values()
            .for_each(|other| graph.add(other.node.clone()));
        coverage.deleted = Arc::new(deleted);
        graph.cover(coverage);

        let pinned = Versions::from_each(|it| snapshot.world().profile(it).version());
        snapshot.enforcement = snapshot.enforcement.for_releases(pinned);
        let pulled = ground
            .catalogs
            .of_releases(pinned, snapshot.world().versions)?;
        let catalog_of = |parts: &[Part]| {
            let objects = parts
                .iter()
                .flat_map(|part| &part.members)
                .map(|member| &*member.object);
            layered(
                &ground.snapshot.catalog,
                &[&ground.catalogs.among(objects), &pulled],
            )
        };
        snapshot.catalog = catalog_of(&group.parts);
        let are_apart =
            !group.is_one_cluster && !Arc::ptr_eq(&snapshot.catalog, &ground.snapshot.catalog);
        let mut catalogs = Vec::new();
        if are_apart {
            for part in group.parts.chunks(1) {
                catalogs.push(catalog_of(part));
            }
        }
        Ok(View {
            snapshot,
            borrowed,
            catalogs,
            disputed,
        })
    }

    fn coverage(
        &self,
        index: usize,
        ground: &Ground,
        graph: &Graph,
        mut uncertain: BTreeSet<Key>,
    ) -> Coverage {
        let (group, holdings) = (&self.groups[index], &self.holdings[index]);
        let mut holes = [&holdings.holes[..], &ground.holes].concat();
        // Deployers that find their folders show the top of a repository as well as `.git` does.
        let is_all = match group.kind {
            PartKind::Deployed => true,
            PartKind::Built => self.is_root && !self.has_deployed,
            PartKind::Loose => self.is_root && !self.has_builds,
            PartKind::Named | PartKind::Parked => false,
        };
        let assumes = is_all && !ground.is_complete && ground.snapshot.catalog.cluster.is_none();
        let mut namespaces = holdings.namespaces.clone();
        let with_workloads = assumptions::namespaces_with_workloads(graph);
        if assumes {
            holes.extend(assumptions::holes_of_any_cluster());
            for hole in self.holes_of_neighbours(group, &with_workloads) {
                namespaces.extend(hole.namespace.clone());
                holes.push(hole.clone());
            }
            if group.kind == PartKind::Loose {
                holes.extend(assumptions::holes_of_hand_installs(
                    graph,
                    &holdings.namespaces,
                ));
            }
            // A deployer, or whoever applies the files, makes the namespaces that they need.
            let in_use = holdings
                .namespaces
                .iter()
                .map(|name| Key::new(Kind::Namespace, "", name));
            uncertain
                .extend(in_use.filter(|key| !key.name.is_empty() && graph.shared(key).is_none()));
        }
        let mut coverage = Coverage::new(&holes, namespaces, uncertain);
        coverage.holders = self.families.clone();
        coverage.family = group.is_whole.then_some(group.family);
        coverage.is_deployed = group.kind == PartKind::Deployed && !ground.is_complete;
        if assumes {
            coverage.assumed = assumptions::kinds_held_whole(graph);
            coverage.own_namespaces = Arc::new(with_workloads);
        }
        coverage
    }

    /// The holes of other builds that may go to the same cluster, such as a chart in `infra/` that
    /// makes a Service for `apps/`. They count only in the namespaces where `own` has no workload.
    fn holes_of_neighbours(
        &self,
        own: &Group,
        with_workloads: &BTreeSet<Name>,
    ) -> impl Iterator<Item = &Hole> {
        let may_meet = move |other: &Group| {
            other.kind == own.kind && (!own.is_whole || other.family != own.family)
        };
        let is_left_to_others = move |hole: &&Hole| {
            let namespace = hole.namespace.as_ref();
            namespace.is_some_and(|name| !with_workloads.contains(name))
        };
        let all = self.groups.iter().zip(self.holdings);
        all.filter(move |(other, _)| may_meet(other))
            .flat_map(|(_, holdings)| &holdings.holes)
            .filter(is_left_to_others)
    }

    /// What the scope's objects name and only others have, and the controllers that others install.
    fn borrowed(
        &self,
        index: usize,
        coverage: &Coverage,
        deleted: &BTreeSet<Key>,
    ) -> HashMap<Key, Definition> {
        let own = &self.holdings[index].by_key;
        let mut borrowed = HashMap::new();
        let lent = |key: &Key| {
            let holders = self.holders.get(key).filter(|_| {
                !own.contains_key(key) && !deleted.contains(key) && coverage.may_have(key)
            })?;
            agreed(
                holders
                    .iter()
                    .flat_map(|scope| &self.holdings[*scope].by_key[key]),
            )
        };
        let mut naming: Vec<_> = own
            .values()
            .flatten()
            .filter(|_| !self.holders.is_empty())
            .collect();
        let installed: HashSet<_> = naming
            .iter()
            .flat_map(|one| &one.node.installations)
            .map(|one| one.controller)
            .collect();
        while let Some(definition) = naming.pop() {
            // Names such as `login` recur in unrelated folders, with other keys.
            let named = edges(&definition.node)
                .into_iter()
                .filter(|edge| !matches!(edge.to.kind, Kind::Secret | Kind::ConfigMap));
            for other in named.filter_map(|edge| lent(edge.to)) {
                if borrowed
                    .insert(other.node.key.clone(), other.clone())
                    .is_none()
                {
                    naming.push(other);
                }
            }
        }
        for other in self.installers.iter().filter_map(|key| lent(key)) {
            if other
                .node
                .installations
                .iter()
                .all(|one| !installed.contains(&one.controller))
            {
                borrowed.insert(other.node.key.clone(), other.clone());
            }
        }
        borrowed
    }
}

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
