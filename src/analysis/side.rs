//! One version of a repository, as scopes.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use anyhow::Result;

use super::catalogs::Catalogs;
use super::grouping::{self, Group};
use super::holdings::{Holdings, agreed};
use super::project::marks_root;
use super::reading::{Inputs, WantedKinds};
use super::scope::Scope;
use crate::engine::graph::coverage::{Holder, Holders, Hole};
use crate::engine::model::key::Key;
use crate::engine::snapshot::Snapshot;
use crate::workspace::{Part, PartKind, Workspace};

/// What lies under every scope: the configuration, the cluster and the context.
pub struct Ground {
    pub snapshot: Snapshot,
    pub holes: Vec<Hole>,
    /// The objects on which the context's files disagree.
    pub uncertain: BTreeSet<Key>,
    /// Whether its objects are the former state of the checked ones.
    pub is_former_state: bool,
    pub is_complete: bool,
    pub are_fragments: bool,
    pub catalogs: Catalogs,
}

impl Ground {
    pub fn new(
        mut snapshot: Snapshot,
        context: &[Part],
        inputs: &Inputs,
        wanted: WantedKinds,
    ) -> Self {
        let holdings = Holdings::of(context);
        let mut uncertain = BTreeSet::new();
        for (key, versions) in &holdings.by_key {
            match agreed(versions) {
                Some(version) => snapshot.graph.add(version.node.clone()),
                None => _ = uncertain.insert(key.clone()),
            }
        }
        Self {
            is_former_state: snapshot.catalog.cluster.is_some() || !inputs.context.is_empty(),
            snapshot,
            holes: holdings.holes,
            uncertain,
            is_complete: inputs.is_complete,
            are_fragments: inputs.are_fragments,
            catalogs: Catalogs {
                wanted,
                cache: inputs.cache.clone(),
                tell_download: inputs.downloads.then_some(inputs.tell),
                compiled: Default::default(),
                pulled: Default::default(),
            },
        }
    }
}

pub struct Side {
    /// Its parts have moved into the scopes.
    pub workspace: Workspace,
    pub scopes: Vec<Scope>,
    /// The scopes that have each object, but for parked ones. Empty if there is only one scope.
    holders: HashMap<Key, Vec<usize>>,
}

/// The scopes of a side, while their graphs are being put together.
pub struct Drafts<'a> {
    pub groups: &'a [Group],
    pub holdings: &'a [Holdings],
    pub holders: &'a HashMap<Key, Vec<usize>>,
    pub families: Arc<Holders>,
    /// The objects, in any scope, that say something of a controller.
    pub installers: BTreeSet<&'a Key>,
    /// The named folder is the top of a repository.
    pub is_root: bool,
    pub has_deployed: bool,
    pub has_builds: bool,
}

impl Side {
    pub fn new(mut workspace: Workspace, ground: &Ground, earlier: Option<&Self>) -> Result<Self> {
        let mut groups = grouping::group(std::mem::take(&mut workspace.parts), ground.is_complete);
        if groups.is_empty() {
            groups.push(Group::empty(if ground.snapshot.catalog.cluster.is_some() {
                "cluster"
            } else {
                "."
            }));
        }
        // A fragment says too little to stand in for its object.
        let held = |group: &Group| {
            Holdings::of(if ground.are_fragments {
                &[]
            } else {
                &group.parts
            })
        };
        let holdings: Vec<_> = groups.iter().map(held).collect();
        let holders = holders_among(&groups, &holdings);
        let installs = |key: &&Key| {
            holders[*key]
                .iter()
                .flat_map(|scope| &holdings[*scope].by_key[*key])
                .any(|one| !one.node.installations.is_empty())
        };
        let top = workspace.files.top();
        let drafts = Drafts {
            groups: &groups,
            holdings: &holdings,
            families: Arc::new(families_of(&holders, &groups)),
            installers: holders.keys().filter(installs).collect(),
            holders: &holders,
            is_root: workspace.files.roots.len() == 1 && marks_root(top),
            has_builds: workspace.has_builds,
            has_deployed: groups.iter().any(|group| group.kind == PartKind::Deployed),
        };
        let pairing = earlier.map(|earlier| Pairing::new(earlier, &groups));
        let mut views = Vec::new();
        for index in 0..groups.len() {
            let counterpart = pairing
                .as_ref()
                .and_then(|pairing| pairing.counterpart(&drafts, index));
            let former = earlier
                .zip(counterpart)
                .map(|(earlier, index)| (earlier, &earlier.scopes[index]));
            let deleted = former
                .map(|(earlier, scope)| earlier.lost(scope, &drafts, index))
                .unwrap_or_default();
            let former = match former {
                Some((_, scope)) => Some(scope.snapshot.graph.clone()),
                None => (earlier.is_some() || ground.is_former_state)
                    .then(|| ground.snapshot.graph.clone()),
            };
            views.push((counterpart, drafts.view(index, ground, former, deleted)?));
        }
        let drafted = groups.into_iter().zip(holdings).zip(views);
        let scopes = drafted.map(|((group, holdings), (counterpart, view))| {
            Scope::new(group, holdings, view, counterpart)
        });
        Ok(Self {
            scopes: scopes.collect(),
            workspace,
            holders,
        })
    }

    /// What a scope has lost since it was `scope` here, and another still has. It was not just
    /// handed over, as fewer scopes have it now.
    fn lost(&self, scope: &Scope, drafts: &Drafts<'_>, index: usize) -> BTreeSet<Key> {
        let is_lost = |key: &&Key| {
            let now = drafts.holders.get(*key).map_or(0, Vec::len);
            let before = self.holders.get(*key).map_or(1, Vec::len);
            0 < now && now < before && !drafts.holdings[index].by_key.contains_key(*key)
        };
        scope.keys().filter(is_lost).cloned().collect()
    }

    /// For a message.
    pub fn names(&self) -> String {
        const SHOWN: usize = 20;
        let names: Vec<_> = self
            .scopes
            .iter()
            .take(SHOWN)
            .map(|scope| scope.name.as_str())
            .collect();
        names.join(", ")
            + if self.scopes.len() > SHOWN {
                " and more"
            } else {
                ""
            }
    }
}

fn holders_among(groups: &[Group], holdings: &[Holdings]) -> HashMap<Key, Vec<usize>> {
    let mut holders = HashMap::<_, Vec<_>>::new();
    for (index, own) in holdings.iter().enumerate().filter(|_| groups.len() > 1) {
        for key in own
            .by_key
            .keys()
            .filter(|_| groups[index].kind != PartKind::Parked)
        {
            holders.entry(key.clone()).or_default().push(index);
        }
    }
    holders
}

fn families_of(holders: &HashMap<Key, Vec<usize>>, groups: &[Group]) -> Holders {
    let holder_of = |scopes: &[usize]| {
        let is_deployed = scopes
            .iter()
            .any(|scope| groups[*scope].kind == PartKind::Deployed);
        // Beside a deployed object, a copy in some other file is an example or a leftover.
        let counting = scopes
            .iter()
            .map(|scope| &groups[*scope])
            .filter(|group| !is_deployed || group.kind == PartKind::Deployed);
        let mut families = counting.map(|group| group.family);
        let family = families
            .next()
            .filter(|first| families.all(|other| other == *first));
        Holder {
            family,
            is_deployed,
        }
    };
    holders
        .iter()
        .map(|(key, scopes)| (key.clone(), holder_of(scopes)))
        .collect()
}

/// Finds the scope of the base that became each of the head's.
struct Pairing<'a> {
    earlier: &'a Side,
    by_name: HashMap<(&'a str, PartKind), usize>,
    /// Those whose name is gone.
    renamed: Vec<usize>,
}

impl<'a> Pairing<'a> {
    fn new(earlier: &'a Side, groups: &[Group]) -> Self {
        let names: HashSet<_> = groups
            .iter()
            .map(|group| (group.name.as_str(), group.kind))
            .collect();
        let by_name: HashMap<_, _> = earlier
            .scopes
            .iter()
            .enumerate()
            .map(|(index, scope)| ((scope.name.as_str(), scope.kind), index))
            .collect();
        let mut renamed: Vec<_> = by_name
            .iter()
            .filter(|(name, _)| !names.contains(*name))
            .map(|(_, index)| *index)
            .collect();
        renamed.sort_unstable();
        Self {
            earlier,
            by_name,
            renamed,
        }
    }

    /// A new scope beside one that is still there has none, however alike they are: a fault that is
    /// copied from staging to prod is new in prod.
    fn counterpart(&self, drafts: &Drafts<'_>, index: usize) -> Option<usize> {
        let group = &drafts.groups[index];
        if drafts.groups.len() == 1 && self.earlier.scopes.len() == 1 {
            return Some(0);
        }
        let is_alike = |other: &usize| {
            (self.earlier.scopes[*other].kind == PartKind::Parked)
                == (group.kind == PartKind::Parked)
        };
        let shared = |other: usize| {
            self.earlier.scopes[other]
                .keys()
                .filter(|key| drafts.holdings[index].by_key.contains_key(*key))
                .count()
        };
        let most_alike = || {
            let counted = self
                .renamed
                .iter()
                .copied()
                .filter(is_alike)
                .map(|other| (shared(other), other));
            counted
                .filter(|(count, _)| *count > 0)
                .max()
                .map(|(_, other)| other)
        };
        self.by_name
            .get(&(group.name.as_str(), group.kind))
            .copied()
            .or_else(most_alike)
    }
}
