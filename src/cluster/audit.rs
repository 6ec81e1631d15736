//! Runs every check over the objects of a live cluster. Nothing here writes.

use rayon::prelude::*;
use serde_json::Value;

use super::api::{Cluster, ClusterError, Collection};
use super::mirror::is_guarded;
use super::raw::Raw;
use crate::engine::enforcement::Origin;
use crate::engine::graph::Detail;
use crate::engine::model::kind::Gvk;
use crate::engine::model::limits::NESTING;
use crate::engine::model::path::FieldPath;
use crate::engine::review::{Request, Review};
use crate::engine::schema::table::NOT_CHECKED;
use crate::engine::snapshot::Snapshot;

/// What controllers create on behalf of a Gateway, and so where else owner references are looked
/// for.
const OWNED: [(&str, &str, &str); 5] = [
    ("v1", "Service", "services"),
    ("v1", "ServiceAccount", "serviceaccounts"),
    ("v1", "ConfigMap", "configmaps"),
    ("apps/v1", "Deployment", "deployments"),
    ("apps/v1", "DaemonSet", "daemonsets"),
];

pub enum Event<'a> {
    Reviewed(&'a Value, Review),
    /// A kind could not be listed, so the audit is not whole.
    Failed(ClusterError),
    /// A kind that is read only for owner references could not be listed.
    Skipped(ClusterError),
}

pub async fn audit(cluster: &Cluster, snapshot: &Snapshot, mut take: impl FnMut(Event<'_>)) {
    for crd in snapshot.catalog.cluster.iter().flat_map(|crds| crds.iter()) {
        let Some(version) = crd.preferred() else {
            continue;
        };
        let review = |object: &Value| {
            snapshot.review(Request {
                origin: Origin::Stored,
                ..Request::new(object)
            })
        };
        if let Err(error) = each(&cluster.objects_of(crd, version), None, review, &mut take).await {
            take(Event::Failed(error));
        }
    }
    let take_crds = async |page: Vec<Raw>| {
        for crd in page
            .iter()
            .filter(|raw| is_guarded(raw, &snapshot.enforcement.settings))
            .filter_map(Raw::parse)
        {
            let crd = typed(
                crd,
                Gvk::new("apiextensions.k8s.io/v1", "CustomResourceDefinition"),
            );
            take(Event::Reviewed(&crd, snapshot.review_stored_versions(&crd)));
        }
    };
    if let Err(error) = cluster.crds().each_page(take_crds).await {
        take(Event::Failed(error));
    }
    for (api_version, kind, plural) in OWNED {
        let gvk = Gvk::new(api_version, kind);
        let source = cluster
            .collection(gvk, plural)
            .with_detail(Detail::MetadataOnly);
        let mut take_faulty = |event: Event<'_>| {
            if matches!(&event, Event::Reviewed(_, review) if !review.findings.is_empty()) {
                take(event);
            }
        };
        if let Err(error) = each(
            &source,
            Some(gvk),
            |object| snapshot.review_stored_versions(object),
            &mut take_faulty,
        )
        .await
        {
            take(Event::Skipped(error));
        }
    }
}

/// Items in a list of a native kind do not state their type.
fn typed(mut object: Value, gvk: Gvk<'_>) -> Value {
    if let Value::Object(fields) = &mut object {
        fields.extend([
            ("apiVersion".into(), gvk.api_version().into()),
            ("kind".into(), gvk.kind.into()),
        ]);
    }
    object
}

fn too_deep() -> Review {
    let message = format!(
        "this object nests deeper than the limit of {NESTING} levels, so it was not checked"
    );
    Review {
        findings: vec![NOT_CHECKED.finding(FieldPath::default(), message)],
        ..Review::default()
    }
}

async fn each(
    source: &Collection,
    native: Option<Gvk<'_>>,
    review: impl Fn(&Value) -> Review + Sync,
    take: &mut impl FnMut(Event<'_>),
) -> Result<(), ClusterError> {
    let judge = |raw: &Raw| {
        let object = native.into_iter().fold(raw.parse()?, typed);
        let review = if raw.is_too_deep() {
            too_deep()
        } else {
            review(&object)
        };
        Some((object, review))
    };
    let take_page = async |page: Vec<Raw>| {
        let reviewed: Vec<_> = page.par_iter().filter_map(judge).collect();
        for (object, review) in reviewed {
            take(Event::Reviewed(&object, review));
        }
    };
    source.each_page(take_page).await
}
