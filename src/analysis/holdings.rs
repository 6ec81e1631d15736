//! The objects and holes of some parts together, by key.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use crate::engine::graph::Node;
use crate::engine::graph::coverage::Hole;
use crate::engine::model::key::{Key, Name};
use crate::workspace::{BuiltObject, Member, Part};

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
    pub namespaces: BTreeSet<Name>,
}

impl Holdings {
    pub fn of(parts: &[Part]) -> Self {
        let members = parts.iter().map(|part| part.members.len()).sum();
        let mut holdings = Self {
            by_key: HashMap::with_capacity(members),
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
        // Nearly always one, and a growing list would take room for four.
        let entry = self.by_key.entry(definition.node.key.clone());
        let versions = entry.or_insert_with(|| Vec::with_capacity(1));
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
