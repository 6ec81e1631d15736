//! An object as the API server sent it.

use std::borrow::Cow;

use kube::api::{ApiResource, ObjectMeta};
use kube::core::{DynamicResourceScope, PartialObjectMeta};
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use crate::engine::model::json;

/// An object, unparsed but for its identity, so that one that cannot be decoded stalls nothing.
#[derive(Clone, Debug)]
pub struct Raw {
    metadata: ObjectMeta,
    json: Box<RawValue>,
}

impl Raw {
    pub fn name(&self) -> &str {
        self.metadata.name.as_deref().unwrap_or_default()
    }

    pub fn namespace(&self) -> Option<&str> {
        self.metadata.namespace.as_deref()
    }

    /// What lies past the nesting limit is left out, so that the object still counts as a
    /// neighbour.
    pub fn parse(&self) -> Option<Value> {
        let whole = self.json.get().as_bytes();
        let cut = json::cut_to_limit(whole);
        json::parse(cut.as_deref().unwrap_or(whole))
            .inspect_err(|error| tracing::warn!(name = self.name(), %error, "skipping an object"))
            .ok()
    }

    /// Whether [`Self::parse`] leaves something out. Such an object is not judged or written back.
    pub fn is_too_deep(&self) -> bool {
        json::is_too_deep(self.json.get().as_bytes())
    }

    /// Annotations are left behind, since one of them can hold a copy of a Secret's values.
    pub fn of_metadata(partial: PartialObjectMeta<Raw>) -> Self {
        let metadata = ObjectMeta {
            annotations: None,
            managed_fields: None,
            ..partial.metadata
        };
        Self {
            json: serde_json::value::to_raw_value(&json!({"metadata": metadata}))
                .unwrap_or_default(),
            metadata,
        }
    }
}

impl<'de> Deserialize<'de> for Raw {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Default, Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Identity {
            name: Option<String>,
            namespace: Option<String>,
            resource_version: Option<String>,
        }
        #[derive(Default, Deserialize)]
        struct Head {
            metadata: Identity,
        }
        let json = Box::<RawValue>::deserialize(deserializer)?;
        let Identity {
            name,
            namespace,
            resource_version,
        } = serde_json::from_str::<Head>(json.get())
            .unwrap_or_default()
            .metadata;
        Ok(Self {
            metadata: ObjectMeta {
                name,
                namespace,
                resource_version,
                ..ObjectMeta::default()
            },
            json,
        })
    }
}

impl kube::Resource for Raw {
    type DynamicType = ApiResource;
    type Scope = DynamicResourceScope;

    fn kind(resource: &ApiResource) -> Cow<'_, str> {
        resource.kind.as_str().into()
    }

    fn group(resource: &ApiResource) -> Cow<'_, str> {
        resource.group.as_str().into()
    }

    fn version(resource: &ApiResource) -> Cow<'_, str> {
        resource.version.as_str().into()
    }

    fn plural(resource: &ApiResource) -> Cow<'_, str> {
        resource.plural.as_str().into()
    }

    fn meta(&self) -> &ObjectMeta {
        &self.metadata
    }

    fn meta_mut(&mut self) -> &mut ObjectMeta {
        &mut self.metadata
    }
}
