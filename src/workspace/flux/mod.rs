//! Flux: Kustomizations, HelmReleases and ResourceSets.

mod kustomization;
mod release;
mod resource_set;
mod variables;

pub use self::kustomization::{PostBuild, apply_folder, folder_of, has_unknown_path};
pub use self::release::install;
pub use self::resource_set::expand;
use super::files::Manifest;
use super::origin::Traced;

/// The cluster that a `kubeConfig` leads to, by the name of what holds it.
fn remote_cluster(spec: &Traced) -> Option<String> {
    let holder = |field| spec.text(&["kubeConfig", field, "name"]);
    let name = holder("secretRef").or_else(|| holder("configMapRef"))?;
    Some(name.trim_end_matches("-kubeconfig").to_owned())
}

/// It leaves selectors and pod templates alone.
fn add_common_metadata(manifests: &mut [Manifest], common: &Traced) {
    for map in ["labels", "annotations"] {
        for (key, value) in common.at(&[map]).into_fields() {
            for manifest in manifests.iter_mut() {
                manifest
                    .object
                    .set_at(&["metadata", map, &key], value.clone());
            }
        }
    }
}
