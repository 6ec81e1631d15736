//! The request of an AdmissionReview. Objects stay JSON values, since typed ones fail on the faults
//! we report.

use std::borrow::Cow;

use serde::Deserialize;
use serde_json::Value;

use crate::engine::model::cursor::Cursor;
use crate::engine::model::json;
use crate::engine::model::kind::Gvk;

pub const API_VERSION: &str = "admission.k8s.io/v1";
pub const KIND: &str = "AdmissionReview";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Envelope<'a> {
    #[serde(borrow)]
    api_version: Cow<'a, str>,
    #[serde(borrow)]
    kind: Cow<'a, str>,
    #[serde(borrow)]
    request: Option<AdmissionRequest<'a>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct AdmissionRequest<'a> {
    #[serde(borrow)]
    pub uid: Cow<'a, str>,
    pub operation: Operation,
    #[serde(borrow)]
    kind: Option<TypeName<'a>>,
    #[serde(borrow)]
    request_kind: Option<TypeName<'a>>,
    sub_resource: Option<String>,
    namespace: Option<String>,
    user_info: Option<UserInfo>,
    options: Option<Options>,
    dry_run: Option<bool>,
    #[serde(default)]
    pub object: Value,
    #[serde(default)]
    pub old_object: Value,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Operation {
    Create,
    Update,
    Delete,
    Connect,
}

impl Operation {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Create => "CREATE",
            Self::Update => "UPDATE",
            Self::Delete => "DELETE",
            Self::Connect => "CONNECT",
        }
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct TypeName<'a> {
    #[serde(borrow)]
    group: Cow<'a, str>,
    #[serde(borrow)]
    version: Cow<'a, str>,
    #[serde(borrow)]
    kind: Cow<'a, str>,
}

impl TypeName<'_> {
    fn gvk(&self) -> Gvk<'_> {
        Gvk {
            group: &self.group,
            version: &self.version,
            kind: &self.kind,
        }
    }
}

#[derive(Deserialize)]
struct UserInfo {
    username: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Options {
    field_manager: Option<String>,
}

impl<'a> AdmissionRequest<'a> {
    /// `body` has been [cut to the limit](json::cut_to_limit). The error names what makes it
    /// something other than a review.
    pub fn parse(body: &'a [u8]) -> Result<Self, String> {
        let envelope: Envelope<'_> =
            json::parse_shallow(body).map_err(|error| cause(body, &error))?;
        if envelope.api_version != API_VERSION || envelope.kind != KIND {
            return Err(format!(
                "expected {API_VERSION} {KIND}, found {:?} {:?}",
                envelope.api_version, envelope.kind
            ));
        }
        let request = envelope.request.ok_or("missing field `request`")?;
        if request.uid.is_empty() {
            return Err("request.uid is empty".into());
        }
        if request.is_write() && !request.object.is_object() {
            return Err("request.object is not an object".into());
        }
        Ok(request)
    }

    /// A create or update of the object itself.
    pub fn is_write(&self) -> bool {
        matches!(self.operation, Operation::Create | Operation::Update) && self.is_of_whole_object()
    }

    pub fn is_delete(&self) -> bool {
        self.operation == Operation::Delete && self.is_of_whole_object()
    }

    fn is_of_whole_object(&self) -> bool {
        self.sub_resource.as_ref().is_none_or(String::is_empty)
    }

    /// The object that is written, or else the one that is deleted.
    fn subject(&self) -> &Value {
        if self.is_delete() {
            &self.old_object
        } else {
            &self.object
        }
    }

    /// Gives the object the type and namespace that only the request states.
    pub fn complete_object(&mut self) {
        let subject = if self.is_delete() {
            &mut self.old_object
        } else {
            &mut self.object
        };
        let Value::Object(fields) = subject else {
            return;
        };
        if let Some(gvk) = self
            .kind
            .as_ref()
            .map(TypeName::gvk)
            .filter(|_| !fields.contains_key("kind"))
        {
            fields.insert("kind".into(), gvk.kind.into());
            fields
                .entry("apiVersion")
                .or_insert_with(|| gvk.api_version().into());
        }
        if let (Some(Value::Object(metadata)), Some(namespace)) =
            (fields.get_mut("metadata"), &self.namespace)
            && !metadata.contains_key("namespace")
        {
            metadata.insert("namespace".into(), namespace.as_str().into());
        }
    }

    pub fn gvk(&self) -> Option<Gvk<'_>> {
        Gvk::of(self.subject()).or_else(|| self.kind.as_ref().map(TypeName::gvk))
    }

    pub fn sent_as(&self) -> Option<Gvk<'_>> {
        self.request_kind.as_ref().map(TypeName::gvk)
    }

    pub fn user(&self) -> &str {
        self.user_info
            .as_ref()
            .and_then(|user| user.username.as_deref())
            .unwrap_or_default()
    }

    pub fn is_dry_run(&self) -> bool {
        self.dry_run.unwrap_or_default()
    }

    /// `None` for a cluster-scoped object.
    pub fn namespace(&self) -> Option<&str> {
        let own = Some(self.metadata("namespace")).filter(|name| !name.is_empty());
        own.or(self.namespace.as_deref())
            .filter(|name| !name.is_empty())
    }

    /// The name that the client gave itself, if it gave one.
    pub fn field_manager(&self) -> Option<&str> {
        self.options.as_ref()?.field_manager.as_deref()
    }

    pub fn metadata(&self, field: &'static str) -> &str {
        Cursor::new(self.subject())
            .at(&["metadata", field])
            .str()
            .unwrap_or_default()
    }
}

/// serde quotes a value of the wrong type, which could be a secret, so that error names the field
/// instead.
fn cause(body: &[u8], error: &serde_json::Error) -> String {
    if !error.to_string().starts_with("invalid type") {
        return error.to_string();
    }
    let again = serde_path_to_error::deserialize::<_, Envelope<'_>>(
        &mut serde_json::Deserializer::from_slice(body),
    );
    match again
        .err()
        .map(|error| error.path().to_string())
        .filter(|path| path != ".")
    {
        Some(path) => format!("{path} has the wrong type"),
        None => "it is not a JSON object".to_owned(),
    }
}
