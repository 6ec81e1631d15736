//! The API server's objects as JSON, whatever their kind and whatever is wrong with them.

mod watch;
mod write;

use std::time::Duration;

use kube::api::{Api, ApiResource, ListParams};
use kube::core::{DynamicResourceScope, GroupVersionKind, ListMeta};

pub use self::watch::WatchEvent;
pub use self::write::Subresource;
use super::raw::Raw;
use crate::engine::graph::Detail;
use crate::engine::model::kind::Gvk;
use crate::engine::schema::{Crd, CrdVersion};

const REQUEST_TIMEOUT: Duration = Duration::from_secs(60);

#[derive(Debug, thiserror::Error)]
pub enum ClusterError {
    #[error("cannot find a cluster in the kubeconfig or in-cluster credentials: {0}")]
    Connect(Box<kube::Error>),
    #[error("cannot {action} {resource}: {cause}")]
    Request {
        action: &'static str,
        resource: String,
        code: Option<u16>,
        cause: String,
    },
}

impl ClusterError {
    pub fn has_status(&self, codes: &[u16]) -> bool {
        matches!(self, Self::Request { code: Some(code), .. } if codes.contains(code))
    }
}

/// Only the innermost error tells a refused connection from a bad certificate or an unknown name.
fn unreachable_because(error: &dyn std::error::Error) -> String {
    let mut cause = error;
    while let Some(inner) = cause.source() {
        cause = inner;
    }
    format!("no answer from the API server: {cause}")
}

#[derive(Clone)]
pub struct Cluster(kube::Client);

impl Cluster {
    pub async fn connect() -> Result<Self, ClusterError> {
        kube::Client::try_default()
            .await
            .map(Self)
            .map_err(|error| ClusterError::Connect(Box::new(error)))
    }

    pub fn own_namespace(&self) -> &str {
        self.0.default_namespace()
    }

    pub fn collection(&self, gvk: Gvk<'_>, plural: &str) -> Collection {
        let resource = ApiResource::from_gvk_with_plural(
            &GroupVersionKind::gvk(gvk.group, gvk.version, gvk.kind),
            plural,
        );
        Collection {
            client: self.0.clone(),
            resource,
            namespace: None,
            name: None,
            labels: None,
            detail: Detail::Whole,
            page_size: 500,
        }
    }

    pub fn objects_of(&self, crd: &Crd, version: &CrdVersion) -> Collection {
        self.collection(
            Gvk {
                group: &crd.group,
                version: &version.name,
                kind: &crd.kind,
            },
            &crd.plural,
        )
    }

    /// In small pages, since one CRD can be a megabyte.
    pub fn crds(&self) -> Collection {
        let gvk = Gvk::new("apiextensions.k8s.io/v1", "CustomResourceDefinition");
        Collection {
            page_size: 10,
            ..self.collection(gvk, "customresourcedefinitions")
        }
    }
}

/// The objects of one type.
#[derive(Clone)]
pub struct Collection {
    client: kube::Client,
    resource: ApiResource,
    namespace: Option<String>,
    name: Option<String>,
    labels: Option<String>,
    pub detail: Detail,
    page_size: u32,
}

impl Collection {
    pub fn in_namespace(&self, namespace: Option<&str>) -> Self {
        Self {
            namespace: namespace.map(str::to_owned),
            ..self.clone()
        }
    }

    /// Lists and watches only this name, which RBAC can grant by itself.
    pub fn named(self, name: &str) -> Self {
        Self {
            name: Some(name.to_owned()),
            ..self
        }
    }

    /// Lists and watches only what a label selector matches.
    pub fn labelled(self, selector: &str) -> Self {
        Self {
            labels: Some(selector.to_owned()),
            ..self
        }
    }

    pub fn with_detail(self, detail: Detail) -> Self {
        Self { detail, ..self }
    }

    pub fn version(&self) -> &str {
        &self.resource.version
    }

    fn field_selector(&self) -> Option<String> {
        let name = self.name.as_ref()?;
        Some(format!("metadata.name={name}"))
    }

    fn api(&self) -> Api<Raw> {
        self.api_of()
    }

    fn api_of<K: kube::Resource<DynamicType = ApiResource, Scope = DynamicResourceScope>>(
        &self,
    ) -> Api<K> {
        match &self.namespace {
            Some(namespace) => Api::namespaced_with(self.client.clone(), namespace, &self.resource),
            None => Api::all_with(self.client.clone(), &self.resource),
        }
    }

    async fn request<T>(
        &self,
        action: &'static str,
        request: impl Future<Output = kube::Result<T>>,
    ) -> Result<T, ClusterError> {
        let (code, cause) = match tokio::time::timeout(REQUEST_TIMEOUT, request).await {
            Ok(Ok(answer)) => return Ok(answer),
            Ok(Err(kube::Error::Api(status))) => (Some(status.code), status.message),
            Ok(Err(error @ kube::Error::Service(_))) => (None, unreachable_because(&error)),
            Ok(Err(error)) => (None, error.to_string()),
            Err(_) => (None, format!("no answer in {REQUEST_TIMEOUT:?}")),
        };
        Err(ClusterError::Request {
            action,
            resource: self.resource.plural.clone(),
            code,
            cause,
        })
    }

    async fn page(&self, params: &ListParams) -> kube::Result<(ListMeta, Vec<Raw>)> {
        let page = match self.detail {
            Detail::Whole => self
                .api()
                .list(params)
                .await
                .map(|list| (list.metadata, list.items)),
            Detail::MetadataOnly => {
                let list = self.api().list_metadata(params).await;
                list.map(|list| {
                    (
                        list.metadata,
                        list.items.into_iter().map(Raw::of_metadata).collect(),
                    )
                })
            }
        };
        // A token expires in five minutes, which a repair can outlast. The refusal holds one for
        // the rest of the list.
        let resumption = match &page {
            Err(kube::Error::Api(status)) if status.code == 410 => status.metadata.clone(),
            _ => None,
        };
        let is_new = |rest: &ListMeta| {
            rest.continue_
                .as_ref()
                .is_some_and(|token| !token.is_empty())
                && rest.continue_ != params.continue_token
        };
        resumption
            .filter(is_new)
            .map_or(page, |rest| Ok((rest, Vec::new())))
    }

    pub async fn each_page(&self, mut take: impl AsyncFnMut(Vec<Raw>)) -> Result<(), ClusterError> {
        let mut params = ListParams::default().limit(self.page_size);
        params.label_selector.clone_from(&self.labels);
        params.field_selector = self.field_selector();
        loop {
            let (page, items) = self.request("list", self.page(&params)).await?;
            take(items).await;
            params.continue_token = page.continue_.filter(|token| !token.is_empty());
            if params.continue_token.is_none() {
                return Ok(());
            }
        }
    }

    pub async fn get(&self, name: &str) -> Result<Raw, ClusterError> {
        self.request("get", self.api().get(name)).await
    }
}

#[cfg(test)]
mod tests {
    use axum::http::{Request, Response};
    use kube::client::Body;
    use serde_json::json;

    use super::*;

    #[tokio::test]
    async fn a_list_goes_on_after_its_token_expires() {
        let server = tower::service_fn(async |request: Request<Body>| {
            let page = |name, token| {
                json!({
                    "metadata": {"continue": token},
                    "items": [{"metadata": {"name": name}}],
                })
            };
            let (code, body) = match request
                .uri()
                .query()
                .unwrap()
                .split('&')
                .find_map(|pair| pair.strip_prefix("continue="))
            {
                None => (200, page("first", "expired")),
                Some("expired") => (
                    410,
                    json!({"kind": "Status", "code": 410, "metadata": {"continue": "fresh"}}),
                ),
                Some(_) => (200, page("second", "")),
            };
            Response::builder()
                .status(code)
                .body(Body::from(body.to_string().into_bytes()))
        });
        let mut names = Vec::new();
        let crds = Cluster(kube::Client::new(server, "default")).crds();
        crds.each_page(async |page| names.extend(page.iter().map(|raw| raw.name().to_owned())))
            .await
            .unwrap();
        assert_eq!(names, ["first", "second"]);
    }
}
