//! Which schema judges a kind: the cluster's, else a file's, else the built-in one.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::builtin;
use super::crd::Crd;

/// CRDs by kind. Few kinds exist in more than one group.
#[derive(Clone, Default)]
pub struct CrdSet(BTreeMap<String, Vec<Arc<Crd>>>);

impl CrdSet {
    pub fn get(&self, group: &str, kind: &str) -> Option<&Crd> {
        self.0.get(kind)?.iter().find(|crd| crd.group == group).map(|crd| &**crd)
    }

    pub fn insert(&mut self, crd: Crd) {
        self.remove(&crd.group, &crd.kind);
        self.0.entry(crd.kind.clone()).or_default().push(Arc::new(crd));
    }

    pub fn remove(&mut self, group: &str, kind: &str) {
        if let Some(crds) = self.0.get_mut(kind) {
            crds.retain(|crd| crd.group != group);
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &Crd> {
        self.0.values().flatten().map(|crd| &**crd)
    }
}

#[derive(Clone, Default)]
pub struct Catalog {
    /// `None` when no cluster is watched.
    pub cluster: Option<CrdSet>,
    pub files: CrdSet,
}

impl Catalog {
    pub fn get(&self, group: &str, kind: &str) -> Option<&Crd> {
        self.loaded(group, kind).or_else(|| builtin::get(group, kind))
    }

    /// A real CRD, as opposed to a built-in schema.
    pub fn loaded(&self, group: &str, kind: &str) -> Option<&Crd> {
        self.cluster.as_ref().and_then(|crds| crds.get(group, kind)).or_else(|| self.files.get(group, kind))
    }

    pub fn all_loaded(&self) -> impl Iterator<Item = &Crd> {
        self.cluster.iter().flat_map(CrdSet::iter).chain(self.files.iter())
    }
}
