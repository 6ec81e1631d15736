//! Gives each scope its graph.
//!
//! A scope holds its own objects, and borrows from the others only what those name, and their
//! controllers. So a route finds its Gateway in another folder, while two folders' pools and
//! routes never compete.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;

use super::builds::Build;
use super::paths::between;
use super::survey::Sighting;
use super::{FileId, Workspace};
use crate::engine::graph::edge::edges;
use crate::engine::graph::{Graph, Node, Unseen};
use crate::engine::model::key::Key;
use crate::engine::model::kind::Kind;

pub struct Scopes {
    pub all: Vec<Scope>,
    /// By build.
    scope_of: Vec<usize>,
    /// The scopes that have each object. Empty when there is only one scope.
    holders: HashMap<Key, Vec<usize>>,
    /// The objects, in any scope, that say something of a controller.
    installers: BTreeSet<Key>,
    unseen: Arc<Unseen>,
}

#[derive(Default)]
pub struct Scope {
    /// What tells it from the others, in another version of the repository too.
    name: (PathBuf, Option<String>),
    /// Each object's versions, of which there are several where files disagree.
    objects: HashMap<Key, Vec<Sighting>>,
}

/// A scope as the engine sees it.
#[derive(Clone)]
pub struct View {
    pub graph: Graph,
    /// Objects of other scopes, which may never meet this one's.
    pub borrowed: HashSet<Key>,
    /// For each file that has its own version of some objects, the graph with those.
    pub by_file: HashMap<FileId, Graph>,
}

impl Scope {
    fn add(&mut self, sighting: Sighting) {
        let versions = self.objects.entry(sighting.node.key.clone()).or_default();
        // In one file the later object replaces the earlier, as it does when it is applied. What a
        // controller makes counts only where no file has the object.
        versions.retain(|other| other.file.is_some() && other.file != sighting.file);
        if sighting.file.is_some() || versions.is_empty() {
            versions.push(sighting);
        }
    }
}

/// `None` if the versions differ.
fn agreed<'a>(versions: impl IntoIterator<Item = &'a Sighting>) -> Option<&'a Arc<Node>> {
    let mut nodes = versions.into_iter().map(|sighting| &sighting.node);
    let first = nodes.next()?;
    nodes
        .all(|other| other.says_the_same_as(first))
        .then_some(first)
}

/// With `--complete` all builds are one cluster's, but for those that are plainly alternatives:
/// they hold the same object, or name their cluster.
fn merged(workspace: &Workspace, sightings: &[Sighting]) -> Vec<usize> {
    let builds = workspace.builds.iter();
    let mut stands_apart: Vec<_> = builds.map(|build| build.cluster.is_some()).collect();
    let mut first_holder = HashMap::new();
    for sighting in sightings
        .iter()
        .filter(|one| one.node.kind() != Kind::Namespace)
    {
        let first = *first_holder
            .entry(&sighting.node.key)
            .or_insert(sighting.build);
        if first != sighting.build {
            stands_apart[first] = true;
            stands_apart[sighting.build] = true;
        }
    }
    let shared = stands_apart.iter().position(|is_apart| !is_apart);
    let scope_of =
        |(build, is_apart): (usize, &bool)| shared.filter(|_| !is_apart).unwrap_or(build);
    stands_apart.iter().enumerate().map(scope_of).collect()
}

impl Scopes {
    pub fn new(
        workspace: &Workspace,
        sightings: Vec<Sighting>,
        mut unseen: Unseen,
        is_complete: bool,
    ) -> Self {
        let scope_of = match is_complete {
            true => merged(workspace, &sightings),
            false => (0..workspace.builds.len()).collect(),
        };
        let scope = |build: &Build| Scope {
            name: (
                between(&workspace.top, &build.folder),
                build.cluster.clone(),
            ),
            objects: HashMap::new(),
        };
        let mut all: Vec<_> = workspace.builds.iter().map(scope).collect();
        let mut installers = BTreeSet::new();
        for sighting in sightings {
            if !sighting.node.installations.is_empty() {
                installers.insert(sighting.node.key.clone());
            }
            all[scope_of[sighting.build]].add(sighting);
        }
        let has_several = all.iter().filter(|scope| !scope.objects.is_empty()).count() > 1;
        let mut holders = HashMap::<_, Vec<_>>::new();
        for (index, scope) in all.iter().enumerate() {
            for (key, versions) in &scope.objects {
                if all.len() > 1 {
                    holders.entry(key.clone()).or_default().push(index);
                }
                if has_several || agreed(versions).is_none() {
                    unseen.add_key(key.clone());
                }
            }
        }
        Self {
            all,
            scope_of,
            holders,
            installers,
            unseen: Arc::new(unseen),
        }
    }

    pub fn of_build(&self, build: usize) -> usize {
        self.scope_of[build]
    }

    fn holders_of(&self, key: &Key) -> usize {
        match self.all.as_slice() {
            [only] => only.objects.contains_key(key).into(),
            _ => self.holders.get(key).map_or(0, Vec::len),
        }
    }

    /// Lays a scope over `graph`. `deleted` are objects that it has lost.
    pub fn view(&self, scope: usize, mut graph: Graph, deleted: &BTreeSet<Key>) -> View {
        let own = &self.all[scope].objects;
        graph.allow_for(self.unseen.clone(), deleted.clone());
        let mut disputed = Vec::new();
        for (key, versions) in own {
            match agreed(versions) {
                Some(node) => graph.add(node.clone()),
                None => {
                    graph.remove(key);
                    disputed.extend(versions);
                }
            }
        }

        let mut borrowed = HashSet::new();
        let sightings = own.values().flatten().filter(|_| !self.holders.is_empty());
        let mut naming: Vec<_> = sightings.map(|sighting| &sighting.node).collect();
        while let Some(node) = naming.pop() {
            for key in edges(node).into_iter().map(|edge| edge.to) {
                if own.contains_key(key) || borrowed.contains(key) || deleted.contains(key) {
                    continue;
                }
                if let Some(other) = self.agreed_by_all(key) {
                    borrowed.insert(key.clone());
                    graph.add(other.clone());
                    naming.push(other);
                }
            }
        }

        for other in self.installers_for(scope) {
            borrowed.insert(other.key.clone());
            graph.add(other.clone());
        }

        let mut by_file = HashMap::new();
        for sighting in disputed {
            if let Some(file) = sighting.file {
                let own_graph = by_file.entry(file).or_insert_with(|| graph.clone());
                own_graph.add(sighting.node.clone());
            }
        }
        View {
            graph,
            borrowed,
            by_file,
        }
    }

    /// Controllers are mostly installed from a folder of their own. So a scope borrows what the
    /// others say of those that it does not install itself.
    fn installers_for(&self, scope: usize) -> impl Iterator<Item = &Arc<Node>> {
        let own = self
            .installers
            .iter()
            .filter_map(|key| self.all[scope].objects.get(key));
        let own = own
            .flatten()
            .flat_map(|sighting| &sighting.node.installations);
        let installed: HashSet<_> = own.map(|installation| installation.controller).collect();
        let others = self
            .installers
            .iter()
            .filter_map(|key| self.agreed_by_all(key));
        others.filter(move |node| {
            node.installations
                .iter()
                .all(|it| !installed.contains(&it.controller))
        })
    }

    fn agreed_by_all(&self, key: &Key) -> Option<&Arc<Node>> {
        let holders = self.holders.get(key)?.iter();
        agreed(
            holders
                .filter_map(|scope| self.all[*scope].objects.get(key))
                .flatten(),
        )
    }

    /// The files that hold an object.
    pub fn files_of<'a>(&'a self, key: &'a Key) -> impl Iterator<Item = FileId> + 'a {
        let scopes = self.holders.get(key).map_or(&[0][..], Vec::as_slice).iter();
        let versions = scopes.filter_map(move |scope| self.all.get(*scope)?.objects.get(key));
        versions.flatten().filter_map(|sighting| sighting.file)
    }

    /// Lays every scope over `graph`. An object on which they disagree is unknown.
    pub fn add_all_to(&self, graph: &mut Graph) {
        graph.allow_for(self.unseen.clone(), BTreeSet::new());
        for (key, versions) in self.all.iter().flat_map(|scope| &scope.objects) {
            let node = match self.holders.is_empty() {
                true => agreed(versions),
                false => self.agreed_by_all(key),
            };
            node.into_iter().for_each(|node| graph.add(node.clone()));
        }
    }

    /// The scope of `earlier` that became this one: of the same name, or else the most alike.
    pub fn counterpart(&self, scope: usize, earlier: &Self) -> Option<usize> {
        let own = &self.all[scope];
        if let ([_], [_]) = (self.all.as_slice(), earlier.all.as_slice()) {
            return Some(0);
        }
        let is_same = |other: &Scope| other.name == own.name && !other.objects.is_empty();
        earlier.all.iter().position(is_same).or_else(|| {
            let shared = |other: &Scope| {
                own.objects
                    .keys()
                    .filter(|key| other.objects.contains_key(key))
                    .count()
            };
            let counts = earlier.all.iter().map(shared).enumerate();
            let best = counts
                .filter(|(_, count)| *count > 0)
                .max_by_key(|(_, count)| *count);
            best.map(|(index, _)| index)
        })
    }

    /// What a scope has lost since its counterpart, and did not just hand to another scope.
    pub fn deleted(&self, scope: usize, earlier: &Self, counterpart: usize) -> BTreeSet<Key> {
        let is_deleted = |key: &&Key| {
            !self.all[scope].objects.contains_key(key)
                && self.holders_of(key) < earlier.holders_of(key)
                && self.holders_of(key) > 0
        };
        let keys = earlier.all[counterpart].objects.keys();
        keys.filter(is_deleted).cloned().collect()
    }
}
