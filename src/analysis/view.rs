//! Puts a scope's graph, coverage and schemas together.
//!
//! A route in `apps/` can name a Gateway that another scope has. The scope then borrows that
//! Gateway, unless two scopes define it differently.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use anyhow::Result;

use super::assumptions;
use super::catalogs::layered;
use super::grouping::Group;
use super::holdings::{Definition, agreed};
use super::side::{Drafts, Ground};
use crate::engine::graph::Graph;
use crate::engine::graph::coverage::{Coverage, Hole, HoleCause};
use crate::engine::graph::edge::edges;
use crate::engine::model::key::{Key, Name};
use crate::engine::model::kind::Kind;
use crate::engine::model::release::Versions;
use crate::engine::schema::Catalog;
use crate::engine::snapshot::Snapshot;
use crate::workspace::{Part, PartKind};

/// A scope's graph and schemas, while its parts are still shared with the others.
pub struct View {
    pub snapshot: Snapshot,
    pub borrowed: HashMap<Key, Definition>,
    /// By part, where the parts are only taken together.
    pub catalogs: Vec<Arc<Catalog>>,
    pub disputed: Vec<Hole>,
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
