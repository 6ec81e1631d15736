//! Changes to a collection's objects.

use kube::api::{DeleteParams, Patch, PatchParams};
use serde_json::Value;

use super::{ClusterError, Collection};

const FIELD_MANAGER: &str = "crdgate";

#[derive(Clone, Copy)]
pub enum Subresource {
    Object,
    Status,
}

impl Collection {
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
        part: Subresource,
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
            Subresource::Object => self
                .request("patch", api.patch(name, &params, &patch))
                .await
                .map(drop),
            Subresource::Status => self
                .request("patch", api.patch_status(name, &params, &patch))
                .await
                .map(drop),
        }
    }
}
