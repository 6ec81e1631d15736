//! The CRDs that judge a scope: the named ones, then its own, then those in the cache.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use anyhow::Result;

use super::reading::WantedKinds;
use crate::engine::model::release::{Controller, Versions};
use crate::engine::schema::{self, Catalog, Crd, CrdSet};
use crate::manifest;
use crate::workspace::cache::{Cache, sha256};
use crate::workspace::download::crds::CrdServers;
use crate::workspace::{BuiltObject, Workspace};

#[derive(Default)]
pub struct Catalogs {
    pub wanted: WantedKinds,
    pub cache: Option<Cache>,
    /// Set if what the cache lacks is to be downloaded.
    pub tell_download: Option<fn(&str)>,
    /// Scopes share what they have in common, so that each schema is compiled once.
    pub compiled: Mutex<HashMap<String, Option<Arc<Crd>>>>,
    pub pulled: Mutex<HashMap<PathBuf, CrdSet>>,
}

impl Catalogs {
    /// Where two of them differ on a kind, the cluster's is not known.
    pub fn among<'a>(&self, objects: impl Iterator<Item = &'a BuiltObject>) -> CrdSet {
        let mut by_name = BTreeMap::<_, Vec<_>>::new();
        for object in objects.filter(|object| {
            object
                .defines
                .as_ref()
                .is_some_and(|kind| self.wanted.has(kind))
        }) {
            by_name.entry(&object.id.name).or_default().push(object);
        }
        let mut crds = CrdSet::default();
        for copies in by_name.into_values() {
            let Some((first, others)) = copies.split_first() else {
                continue;
            };
            let agrees = |other: &&BuiltObject| {
                other.json() == first.json() || other.value()["spec"] == first.value()["spec"]
            };
            if others.iter().all(agrees) {
                let mut compiled = self.compiled.lock().unwrap_or_else(PoisonError::into_inner);
                let compile = || {
                    Crd::new(first.value(), schema::SchemaSource::File)
                        .ok()
                        .map(Arc::new)
                };
                let crd = compiled
                    .entry(sha256(first.json().as_bytes()))
                    .or_insert_with(compile);
                crd.clone().into_iter().for_each(|crd| crds.insert(crd));
            }
        }
        crds
    }

    /// Those of the releases that the scope runs, or else of the configured ones.
    pub fn of_releases(&self, pinned: Versions, configured: Versions) -> Result<CrdSet> {
        let Some(cache) = &self.cache else {
            return Ok(CrdSet::default());
        };
        let is_pinned = [Controller::Cilium, Controller::EnvoyGateway]
            .iter()
            .any(|one| pinned.of(*one).is_some());
        let folder = cache.crds(pinned);
        let mut pulled = self.pulled.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(crds) = pulled.get(&folder) {
            return Ok(crds.clone());
        }
        let is_filled = |folder: &PathBuf| folder.join("crds.yaml").is_file();
        if let Some(tell) = self
            .tell_download
            .filter(|_| is_pinned && !is_filled(&folder))
        {
            tell("downloading the CRDs of the pinned releases");
            let mirror = std::env::var("CRDGATE_CRD_MIRROR").ok();
            let servers = CrdServers {
                mirror: mirror.as_deref(),
                timeout: Duration::from_secs(120),
            };
            tell(
                &servers
                    .fill(&folder, pinned)
                    .unwrap_or_else(|error| format!("{error:#}")),
            );
        }
        let found = [folder.clone(), cache.crds(configured)]
            .into_iter()
            .find(is_filled);
        let crds = manifest::crds::load(found.as_slice(), &|kind| self.wanted.has(kind))?;
        pulled.insert(folder, crds.clone());
        Ok(crds)
    }
}

/// `named` with the others, each of which yields to the ones before it.
pub fn layered(named: &Arc<Catalog>, others: &[&CrdSet]) -> Arc<Catalog> {
    let mut catalog = named.clone();
    for crds in others.iter().filter(|crds| crds.iter().next().is_some()) {
        Arc::make_mut(&mut catalog).files.fill_from((*crds).clone());
    }
    catalog
}

/// `named`, and the CRDs on which all the builds of a repository agree.
pub fn with_own_crds(named: &Arc<Catalog>, workspace: &Workspace) -> Arc<Catalog> {
    let objects = || {
        workspace
            .parts
            .iter()
            .flat_map(|part| &part.members)
            .map(|member| &*member.object)
    };
    let catalogs = Catalogs {
        wanted: WantedKinds::of(objects()),
        ..Catalogs::default()
    };
    layered(named, &[&catalogs.among(objects())])
}
