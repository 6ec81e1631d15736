//! Which schema judges a kind: the cluster's, else a file's, else the built-in one.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::builtin;
use super::crd::Crd;
use crate::engine::model::lookup::Completeness;

/// CRDs by kind. Few kinds exist in more than one group.
#[derive(Clone, Default)]
pub struct CrdSet(BTreeMap<String, Vec<Arc<Crd>>>);

impl CrdSet {
    pub fn get(&self, group: &str, kind: &str) -> Option<&Crd> {
        self.0
            .get(kind)?
            .iter()
            .find(|crd| crd.group == group)
            .map(|crd| &**crd)
    }

    pub fn insert(&mut self, crd: impl Into<Arc<Crd>>) {
        let crd = crd.into();
        let same_kind = self.0.entry(crd.kind.clone()).or_default();
        same_kind.retain(|other| other.group != crd.group);
        same_kind.push(crd);
    }

    /// Takes those of `other` whose kinds this has no CRD for.
    pub fn fill_from(&mut self, other: Self) {
        for crd in other.0.into_values().flatten() {
            if self.get(&crd.group, &crd.kind).is_none() {
                self.0.entry(crd.kind.clone()).or_default().push(crd);
            }
        }
    }

    pub fn remove_named(&mut self, name: &str) {
        self.0
            .values_mut()
            .for_each(|crds| crds.retain(|crd| crd.name() != name));
    }

    pub fn iter(&self) -> impl Iterator<Item = &Crd> {
        self.0.values().flatten().map(|crd| &**crd)
    }
}

#[derive(Clone, Default)]
pub struct Catalog {
    /// `None` when no cluster is watched.
    pub cluster: Option<CrdSet>,
    /// Whether `cluster` has been listed yet, and is still being watched.
    pub cluster_completeness: Completeness,
    pub files: CrdSet,
}

impl Catalog {
    pub fn get(&self, group: &str, kind: &str) -> Option<&Crd> {
        self.loaded(group, kind)
            .or_else(|| builtin::get(group, kind))
    }

    /// A real CRD, as opposed to a built-in schema.
    pub fn loaded(&self, group: &str, kind: &str) -> Option<&Crd> {
        self.cluster
            .as_ref()
            .and_then(|crds| crds.get(group, kind))
            .or_else(|| self.files.get(group, kind))
    }

    pub fn all_loaded(&self) -> impl Iterator<Item = &Crd> {
        self.cluster
            .iter()
            .flat_map(CrdSet::iter)
            .chain(self.files.iter())
    }
}
