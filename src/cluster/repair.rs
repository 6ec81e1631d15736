//! `audit --fix`: takes old versions out of a cluster's storage, without touching any spec.
//!
//! Every step leaves a valid cluster, and `storedVersions` is trimmed last, so a run can stop
//! anywhere.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::api::{Cluster, ClusterError, Collection, Subresource};
use super::raw::Raw;
use crate::engine::alias::rewrite::{self, Blockers, VersionRewrite};
use crate::engine::model::cursor::Cursor;
use crate::engine::model::kind::Gvk;
use crate::engine::model::path::FieldPath;
use crate::engine::review::old_versions::VersionStanding;
use crate::engine::schema::{Crd, CrdVersion, unknown_fields};
use crate::engine::snapshot::Snapshot;

/// Tries for an object that someone else keeps writing.
const ATTEMPTS: usize = 5;

const TOO_DEEP: &str = "it nests too deeply to be read whole";

pub enum RepairEvent<'a> {
    /// Its `managedFields` were repaired, or it was stored again.
    Written(&'a Value),
    LeftAlone(&'a Value, String),
    Trimmed {
        crd: &'a str,
        version: &'a str,
    },
    Failed(ClusterError),
}

pub async fn repair(cluster: &Cluster, snapshot: &Snapshot, mut take: impl FnMut(RepairEvent<'_>)) {
    for crd in snapshot.catalog.cluster.iter().flat_map(|crds| crds.iter()) {
        if let Err(error) = repair_kind(cluster, snapshot, &crd.name(), &mut take).await {
            take(RepairEvent::Failed(error));
        }
    }
}

async fn repair_kind(
    cluster: &Cluster,
    snapshot: &Snapshot,
    name: &str,
    take: &mut impl FnMut(RepairEvent<'_>),
) -> Result<(), ClusterError> {
    // Read afresh: its resourceVersion proves, at the trim, that the storage version never changed
    // meanwhile.
    let Some(definition) = cluster.crds().get(name).await?.parse() else {
        return Ok(());
    };
    let Ok(crd) = Crd::new(
        definition.clone(),
        crate::engine::schema::SchemaSource::Cluster,
    ) else {
        return Ok(());
    };
    let Some((storage, readable)) = crd.storage().zip(crd.preferred()) else {
        return Ok(());
    };
    let stored = Cursor::new(&definition)
        .at(&["status", "storedVersions"])
        .items()
        .filter_map(Cursor::str);
    let old_stored: Vec<_> = stored.filter(|version| *version != storage.name).collect();

    let mut would_lose = HashMap::new();
    for old in old_stored.iter().filter_map(|version| crd.served(version)) {
        find_losses(&cluster.objects_of(&crd, old), storage, &mut would_lose).await?;
    }
    let repairer = Repairer {
        snapshot,
        crd: &crd,
        objects: cluster.objects_of(&crd, readable),
        stores_again: !old_stored.is_empty(),
    };
    let mut all_stored_again = true;
    let take_page = async |page: Vec<Raw>| {
        for raw in page {
            let Some(object) = raw.parse() else {
                all_stored_again = false;
                continue;
            };
            let result = match would_lose.get(&object["metadata"]["uid"]) {
                _ if raw.is_too_deep() => Err(TOO_DEEP.to_owned()),
                Some(field) => Err(format!(
                    "{} has no {field}, so storing it again would lose that; migrate and apply it",
                    storage.name
                )),
                None => repairer.repair(object.clone()).await,
            };
            match result {
                Ok(Done::Written) => take(RepairEvent::Written(&object)),
                Ok(Done::Unchanged) => {}
                Err(reason) => {
                    all_stored_again = false;
                    take(RepairEvent::LeftAlone(&object, reason));
                }
            }
        }
    };
    repairer.objects.each_page(take_page).await?;

    if repairer.stores_again && all_stored_again {
        let trim = rewrite::replace(&["status", "storedVersions"], json!([storage.name]));
        cluster
            .crds()
            .patch(&definition, Subresource::Status, vec![trim])
            .await?;
        take(RepairEvent::Trimmed {
            crd: name,
            version: &storage.name,
        });
    }
    Ok(())
}

/// A field that only an old version declares shows only when the object is read in that version.
async fn find_losses(
    old: &Collection,
    storage: &CrdVersion,
    by_uid: &mut HashMap<Value, FieldPath>,
) -> Result<(), ClusterError> {
    let loss = |object: Value| {
        Some((
            object["metadata"]["uid"].clone(),
            unknown_fields(storage.node(), &object)
                .into_iter()
                .next()?
                .path,
        ))
    };
    old.each_page(async |page| by_uid.extend(page.iter().filter_map(Raw::parse).filter_map(loss)))
        .await
}

enum Done {
    Written,
    Unchanged,
}

struct Repairer<'a> {
    snapshot: &'a Snapshot,
    crd: &'a Crd,
    objects: Collection,
    stores_again: bool,
}

impl Repairer<'_> {
    async fn repair(&self, mut object: Value) -> Result<Done, String> {
        let is_old = |api_version: &str| {
            let gvk = Gvk::new(api_version, &self.crd.kind);
            self.crd
                .storage()
                .is_some_and(|storage| storage.name != gvk.version)
                && self.snapshot.standing(gvk) != VersionStanding::Current
        };
        for _ in 0..ATTEMPTS {
            // Any write stores the object at the storage version, so one patch does both jobs.
            let operations = match rewrite::managed_fields(
                self.crd,
                &object,
                Blockers::LiveClaims,
                is_old,
            ) {
                VersionRewrite::Patch(operations) => operations,
                VersionRewrite::Nothing if self.stores_again => Vec::new(),
                VersionRewrite::Nothing => return Ok(Done::Unchanged),
                VersionRewrite::Blocked { successor, field } => {
                    return Err(format!(
                        "a manager owns {field}, which {successor} lacks; migrate and apply its \
                         manifest"
                    ));
                }
            };
            let fresh = match self
                .objects
                .patch(&object, Subresource::Object, operations)
                .await
            {
                Ok(()) => return Ok(Done::Written),
                Err(conflict) if conflict.has_status(&[409]) => {
                    let metadata = &object["metadata"];
                    self.objects
                        .in_namespace(metadata["namespace"].as_str())
                        .get(metadata["name"].as_str().unwrap_or_default())
                        .await
                }
                Err(error) => Err(error),
            };
            match fresh {
                Ok(raw) if raw.is_too_deep() => return Err(TOO_DEEP.to_owned()),
                Ok(raw) => object = raw.parse().ok_or("it cannot be decoded")?,
                Err(gone) if gone.has_status(&[404]) => return Ok(Done::Unchanged),
                Err(error) => return Err(error.to_string()),
            }
        }
        Err("it kept changing; run again".into())
    }
}
