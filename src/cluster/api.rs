//! Lists, watches and patches of objects as JSON, whatever their kind and whatever is wrong with
//! them.

use std::time::Duration;

use futures::StreamExt;
use kube::api::{Api, ApiResource, DeleteParams, ListParams, Patch, PatchParams};
use kube::core::{DynamicResourceScope, GroupVersionKind, ListMeta};
use kube::runtime::watcher::{self, Event};
use serde_json::Value;

use super::backoff::Backoff;
use super::raw::Raw;
use crate::engine::graph::Detail;
use crate::engine::model::kind::Gvk;
use crate::engine::schema::{Crd, CrdVersion};

const FIELD_MANAGER: &str = "crdgate";
/// How long a watch may be silent before it is opened again, which is how a cut connection is
/// noticed.
const WATCH_SECONDS: u32 = 60;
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

    /// A server-side apply, which takes its fields from whoever else has set them.
    pub async fn apply(&self, name: &str, object: &Value) -> Result<(), ClusterError> {
        let params = PatchParams::apply(FIELD_MANAGER).force();
        let patch = Patch::Apply(object);
        self.request("write", self.api().patch(name, &params, &patch))
            .await
            .map(drop)
    }

    pub async fn delete(&self, name: &str) -> Result<(), ClusterError> {
        let params = DeleteParams::default();
        self.request("delete", self.api().delete(name, &params))
            .await
            .map(drop)
    }

    /// The status code and everything that the API server says, warnings included, to a dry-run
    /// create.
    pub async fn try_creating(&self, object: &Value) -> Result<(u16, String), ClusterError> {
        let send = async {
            let params = kube::api::PostParams {
                dry_run: true,
                field_manager: Some(FIELD_MANAGER.into()),
            };
            let request = kube::core::Request::new(self.api().resource_url())
                .create(&params, object.to_string().into());
            let (head, body) = self
                .client
                .send(request.map_err(kube::Error::BuildRequest)?.map(Into::into))
                .await?
                .into_parts();
            let status: Value =
                serde_json::from_slice(&body.collect_bytes().await?).unwrap_or_default();
            let warnings = head
                .headers
                .get_all("warning")
                .iter()
                .filter_map(|warning| warning.to_str().ok());
            Ok((
                head.status.as_u16(),
                warnings
                    .chain(status["message"].as_str())
                    .collect::<Vec<_>>()
                    .join("; "),
            ))
        };
        self.request("create", send).await
    }

    /// Applies JSON Patch operations, or fails with 409 if the object has changed since it was read
    /// as `seen`.
    pub async fn patch(
        &self,
        seen: &Value,
        part: Part,
        operations: Vec<json_patch::PatchOperation>,
    ) -> Result<(), ClusterError> {
        let metadata = &seen["metadata"];
        let precondition = crate::engine::alias::rewrite::replace(
            &["metadata", "resourceVersion"],
            metadata["resourceVersion"].clone(),
        );
        let patch = Patch::<()>::Json(json_patch::Patch(
            [precondition].into_iter().chain(operations).collect(),
        ));
        let api = self.in_namespace(metadata["namespace"].as_str()).api();
        let name = metadata["name"].as_str().unwrap_or_default();
        let params = PatchParams {
            field_manager: Some(FIELD_MANAGER.into()),
            ..PatchParams::default()
        };
        match part {
            Part::Object => self
                .request("patch", api.patch(name, &params, &patch))
                .await
                .map(drop),
            Part::Status => self
                .request("patch", api.patch_status(name, &params, &patch))
                .await
                .map(drop),
        }
    }

    /// Runs for ever. After any error it lists again, so that `Listed` always marks the return to a
    /// true picture.
    pub async fn watch(self, mut take: impl FnMut(Change)) {
        let mut config = watcher::Config::default()
            .page_size(self.page_size)
            .timeout(WATCH_SECONDS);
        config.field_selector = self.field_selector();
        config.label_selector.clone_from(&self.labels);
        let mut backoff = Backoff::default();
        loop {
            let mut changes = match self.detail {
                Detail::Whole => watcher::watcher(self.api(), config.clone())
                    .map(|event| event.map(|e| Change::of(e, |raw| raw)))
                    .boxed(),
                Detail::MetadataOnly => {
                    let events = watcher::watcher(self.api_of(), config.clone());
                    events
                        .map(|event| event.map(|event| Change::of(event, Raw::of_metadata)))
                        .boxed()
                }
            };
            let opened = tokio::time::Instant::now();
            let error = loop {
                match changes.next().await {
                    Some(Ok(change)) => take(change),
                    ended => break ended.and_then(Result::err),
                }
            };
            take(Change::Lost);
            let is_forbidden = error.as_ref().is_some_and(is_forbidden);
            tracing::warn!(
                resource = self.resource.plural,
                error = error.map(|error| error.to_string()),
                "a watch is down"
            );
            tokio::time::sleep(backoff.after(opened.elapsed(), is_forbidden)).await;
        }
    }
}

fn is_forbidden(error: &watcher::Error) -> bool {
    match error {
        watcher::Error::InitialListFailed(kube::Error::Api(status)) => status.code == 403,
        _ => false,
    }
}

#[derive(Clone, Copy)]
pub enum Part {
    Object,
    Status,
}

pub enum Change {
    /// A new list starts. What was known stays true until it ends.
    Listing,
    ListedOne(Raw),
    Listed,
    Written(Raw),
    Deleted(Raw),
    Lost,
}

impl Change {
    fn of<K>(event: Event<K>, raw: impl FnOnce(K) -> Raw) -> Self {
        match event {
            Event::Init => Self::Listing,
            Event::InitApply(object) => Self::ListedOne(raw(object)),
            Event::InitDone => Self::Listed,
            Event::Apply(object) => Self::Written(raw(object)),
            Event::Delete(object) => Self::Deleted(raw(object)),
        }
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
