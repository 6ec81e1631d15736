//! What one deployer hands to a cluster.

use super::files::Manifest;
use super::flux::PostBuild;
use super::kustomize::is_cluster_scoped;
use super::object::ObjectId;
use super::origin::Traced;
use super::placeholders::is_unknown;
use super::record::Record;
use crate::engine::graph::coverage::{Hole, HoleCause};

#[derive(Default)]
pub struct Delivery {
    /// `None` for the cluster that the deployer itself is in.
    pub cluster: Option<String>,
    pub manifests: Vec<Manifest>,
    pub record: Record,
    /// Flux's last steps, which must wait for the ConfigMaps that they read.
    pub post_build: Option<PostBuild>,
    /// Whether it comes from a folder of this repository.
    pub is_from_repository: bool,
}

impl Delivery {
    /// `namespace` is where its objects would go, if that is known.
    pub fn add_hole(&mut self, cause: HoleCause, subject: &str, namespace: Option<&str>) {
        let namespace = namespace.filter(|name| !is_unknown(name));
        self.record
            .holes
            .push(Hole::new(cause, subject).in_namespace(namespace));
    }

    /// Gives this namespace to what names none.
    pub fn fill_namespace(&mut self, namespace: &Traced) {
        let Some(name) = namespace.value.as_str().filter(|name| !name.is_empty()) else {
            return;
        };
        for manifest in &mut self.manifests {
            let id = ObjectId::of(&manifest.object.value);
            let is_namespaced =
                !is_cluster_scoped(&id.group, &id.kind) && !id.as_stored().namespace.is_empty();
            if id.namespace.is_empty() && !id.kind.is_empty() && is_namespaced {
                manifest
                    .object
                    .set_at(&["metadata", "namespace"], namespace.clone());
            }
        }
        for hole in self
            .record
            .holes
            .iter_mut()
            .filter(|hole| hole.namespace.is_none() && !is_unknown(name))
        {
            hole.namespace = Some(name.into());
        }
    }
}
