//! Keeps a cluster's PolicyReports equal to those of the last audit.

use std::collections::HashSet;

use serde_json::{Value, json};

use super::api::{Cluster, ClusterError, Collection};
use super::raw::Raw;
use crate::engine::graph::Detail;
use crate::engine::model::kind::Gvk;

const API_VERSION: &str = "wgpolicyk8s.io/v1alpha2";
const NAMESPACED: (&str, &str) = ("PolicyReport", "policyreports");
const CLUSTER_WIDE: (&str, &str) = ("ClusterPolicyReport", "clusterpolicyreports");

/// Names the audit that wrote a report. No report without it is ever deleted.
const OWNER_LABEL: &str = "crdgate.dev/audit";

pub struct PolicyReport {
    /// `None` for the results of cluster-scoped objects.
    pub namespace: Option<String>,
    pub name: String,
    pub summary: Value,
    pub results: Vec<Value>,
}

/// The reports of one audit, in one namespace or everywhere.
pub struct Shelf<'a> {
    pub cluster: &'a Cluster,
    pub owner: &'a str,
    pub namespace: Option<&'a str>,
}

#[derive(Default)]
pub struct Changes {
    pub written: usize,
    pub removed: usize,
    pub failures: Vec<ClusterError>,
}

impl Shelf<'_> {
    /// Writes these reports and removes the audit's others. One that fails does not stop the rest.
    pub async fn replace(&self, reports: &[PolicyReport]) -> Result<Changes, ClusterError> {
        let earlier = self.list().await?;
        let mut changes = Changes::default();
        for report in reports {
            match self.write(report).await {
                Ok(()) => changes.written += 1,
                Err(error) if is_namespace_gone(&error) => {}
                Err(error) => changes.failures.push(error),
            }
        }
        let current: HashSet<_> = reports
            .iter()
            .map(|report| (report.namespace.as_deref(), report.name.as_str()))
            .collect();
        let is_stale = |raw: &&Raw| !current.contains(&(raw.namespace(), raw.name()));
        for stale in earlier.iter().filter(is_stale) {
            match self.home(stale.namespace()).delete(stale.name()).await {
                Err(error) if !error.has_status(&[404]) => changes.failures.push(error),
                _ => changes.removed += 1,
            }
        }
        Ok(changes)
    }

    async fn list(&self) -> Result<Vec<Raw>, ClusterError> {
        let mut sources = vec![self.collection(NAMESPACED).in_namespace(self.namespace)];
        if self.namespace.is_none() {
            sources.push(self.collection(CLUSTER_WIDE));
        }
        let selector = format!("{OWNER_LABEL}={}", self.owner);
        let mut reports = Vec::new();
        for source in sources {
            let source = source.labelled(&selector).with_detail(Detail::MetadataOnly);
            source.each_page(async |page| reports.extend(page)).await?;
        }
        Ok(reports)
    }

    async fn write(&self, report: &PolicyReport) -> Result<(), ClusterError> {
        let namespace = report.namespace.as_deref();
        let (kind, _) = type_in(namespace);
        let labels = json!({"app.kubernetes.io/managed-by": "crdgate", OWNER_LABEL: self.owner});
        let object = json!({
            "apiVersion": API_VERSION,
            "kind": kind,
            "metadata": {"name": report.name, "labels": labels},
            "summary": report.summary,
            "results": report.results,
        });
        self.home(namespace).apply(&report.name, &object).await
    }

    fn home(&self, namespace: Option<&str>) -> Collection {
        self.collection(type_in(namespace)).in_namespace(namespace)
    }

    fn collection(&self, (kind, plural): (&str, &str)) -> Collection {
        self.cluster.collection(Gvk::new(API_VERSION, kind), plural)
    }
}

fn type_in(namespace: Option<&str>) -> (&'static str, &'static str) {
    namespace.map_or(CLUSTER_WIDE, |_| NAMESPACED)
}

/// A namespace that is being deleted still has objects to report on, but takes no new one.
fn is_namespace_gone(error: &ClusterError) -> bool {
    error.has_status(&[404])
        || error.has_status(&[403]) && error.to_string().contains("being terminated")
}
