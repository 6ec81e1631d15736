//! Runs every check over the objects of a live cluster. Nothing here writes.

use rayon::prelude::*;
use serde_json::Value;

use super::api::{Cluster, ClusterError, Collection};
use super::mirror::is_guarded;
use super::raw::Raw;
use crate::engine::config::enforcement::{BREAK_GLASS_LABEL, Origin};
use crate::engine::graph::Detail;
use crate::engine::model::kind::{Gvk, KindScope};
use crate::engine::model::limits::NESTING;
use crate::engine::model::path::FieldPath;
use crate::engine::review::{Request, Review};
use crate::engine::schema::table::NOT_CHECKED;
use crate::engine::snapshot::Snapshot;

/// Why one of Kubernetes' own kinds is read.
#[derive(Clone, Copy)]
enum Reason {
    /// Controllers create it on behalf of a Gateway, so it can have an owner at an old version.
    Owners,
    Rules,
    /// As `Rules` if the configuration has workloads read, and else as `Owners`.
    Workload,
}

/// Jobs and Pods come and go, and would repeat the findings of what makes them.
const NATIVE: [(&str, &str, &str, Reason); 9] = [
    ("v1", "Service", "services", Reason::Rules),
    ("v1", "ServiceAccount", "serviceaccounts", Reason::Owners),
    ("v1", "ConfigMap", "configmaps", Reason::Owners),
    ("apps/v1", "Deployment", "deployments", Reason::Workload),
    ("apps/v1", "DaemonSet", "daemonsets", Reason::Workload),
    ("apps/v1", "StatefulSet", "statefulsets", Reason::Workload),
    ("batch/v1", "CronJob", "cronjobs", Reason::Workload),
    (
        "networking.k8s.io/v1",
        "NetworkPolicy",
        "networkpolicies",
        Reason::Rules,
    ),
    (
        "networking.k8s.io/v1",
        "Ingress",
        "ingresses",
        Reason::Rules,
    ),
];

pub enum AuditEvent<'a> {
    Reviewed(&'a Value, Review),
    /// A kind could not be listed, so the audit is not whole.
    Failed(ClusterError),
    /// One of Kubernetes' own kinds may not be listed, or is not served.
    Skipped(ClusterError),
}

/// With a `namespace`, only its objects are reviewed, against neighbours anywhere.
pub async fn audit(
    cluster: &Cluster,
    snapshot: &Snapshot,
    namespace: Option<&str>,
    mut take: impl FnMut(AuditEvent<'_>),
) {
    custom_objects(cluster, snapshot, namespace, &mut take).await;
    if namespace.is_none() {
        crds(cluster, snapshot, &mut take).await;
    }
    native_objects(cluster, snapshot, namespace, &mut take).await;
}

pub fn breaks_glass(object: &Value) -> bool {
    object["metadata"]["labels"][BREAK_GLASS_LABEL] == "true"
}

fn stored(object: &Value) -> Request<'_> {
    Request {
        origin: Origin::Stored,
        ..Request::new(object)
    }
}

async fn custom_objects(
    cluster: &Cluster,
    snapshot: &Snapshot,
    namespace: Option<&str>,
    take: &mut impl FnMut(AuditEvent<'_>),
) {
    let crds = snapshot.catalog.cluster.iter().flat_map(|crds| crds.iter());
    for crd in crds.filter(|crd| namespace.is_none() || crd.scope == KindScope::Namespaced) {
        let Some(version) = crd.preferred() else {
            continue;
        };
        let source = cluster.objects_of(crd, version).in_namespace(namespace);
        let review = |object: &Value| snapshot.review(stored(object));
        if let Err(error) = each(&source, None, review, take).await {
            take(AuditEvent::Failed(error));
        }
    }
}

async fn crds(cluster: &Cluster, snapshot: &Snapshot, take: &mut impl FnMut(AuditEvent<'_>)) {
    let gvk = Gvk::new("apiextensions.k8s.io/v1", "CustomResourceDefinition");
    let settings = &snapshot.enforcement.settings;
    let take_page = async |page: Vec<Raw>| {
        let guarded = page.iter().filter(|raw| is_guarded(raw, settings));
        for crd in guarded.filter_map(Raw::parse) {
            let crd = typed(crd, gvk);
            take(AuditEvent::Reviewed(
                &crd,
                snapshot.review_stored_versions(&crd),
            ));
        }
    };
    if let Err(error) = cluster.crds().each_page(take_page).await {
        take(AuditEvent::Failed(error));
    }
}

/// These are many, so only those with something to report are passed on.
async fn native_objects(
    cluster: &Cluster,
    snapshot: &Snapshot,
    namespace: Option<&str>,
    take: &mut impl FnMut(AuditEvent<'_>),
) {
    for (api_version, kind, plural, reason) in NATIVE {
        let detail = match reason {
            Reason::Rules => Detail::Whole,
            Reason::Workload if snapshot.enforcement.settings.watch.workloads => Detail::Whole,
            Reason::Workload | Reason::Owners => Detail::MetadataOnly,
        };
        let gvk = Gvk::new(api_version, kind);
        let source = cluster.collection(gvk, plural).with_detail(detail);
        let source = source.in_namespace(namespace);
        let review = |object: &Value| review_native(snapshot, object, detail);
        let mut take_notable = |event: AuditEvent<'_>| match &event {
            AuditEvent::Reviewed(object, review)
                if review.findings.is_empty() && !breaks_glass(object) => {}
            _ => take(event),
        };
        match each(&source, Some(gvk), review, &mut take_notable).await {
            Ok(()) => {}
            // The kinds that only may have an old owner are not worth a right to read them all.
            Err(error)
                if error.has_status(&[403]) && detail == Detail::Whole && namespace.is_none() =>
            {
                take(AuditEvent::Failed(error))
            }
            Err(error) if error.has_status(&[403, 404]) => take(AuditEvent::Skipped(error)),
            Err(error) => take(AuditEvent::Failed(error)),
        }
    }
}

fn review_native(snapshot: &Snapshot, object: &Value, detail: Detail) -> Review {
    let versions = snapshot.review_stored_versions(object);
    if detail == Detail::MetadataOnly {
        return versions;
    }
    let mut review = snapshot.review_effects(stored(object));
    review.findings.extend(versions.findings);
    review.omitted += versions.omitted;
    review.finish()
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
    take: &mut impl FnMut(AuditEvent<'_>),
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
            take(AuditEvent::Reviewed(&object, review));
        }
    };
    source.each_page(take_page).await
}
