//! `admission.k8s.io/v1` on the wire. Objects stay JSON values, since typed ones fail on the faults
//! we report.

use std::borrow::Cow;

use base64::Engine;
use json_patch::PatchOperation;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::engine::model::cursor::Cursor;
use crate::engine::model::finding::{Finding, printable, shortened};
use crate::engine::model::json;
use crate::engine::model::kind::Gvk;
use crate::engine::review::Review;

const API_VERSION: &str = "admission.k8s.io/v1";
const KIND: &str = "AdmissionReview";

/// Past 4,096 characters in all, the API server cuts every warning to 256 and drops the rest. Its
/// own warnings and other webhooks' share that room.
const WARNING_CHARS: usize = 3_500;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Envelope<'a> {
    #[serde(borrow)]
    api_version: Cow<'a, str>,
    #[serde(borrow)]
    kind: Cow<'a, str>,
    #[serde(borrow)]
    request: Option<Request<'a>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Request<'a> {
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

impl<'a> Request<'a> {
    /// The error names what makes the body something other than a review.
    pub fn parse(body: &'a [u8]) -> Result<Self, String> {
        let envelope: Envelope<'_> = json::parse(body).map_err(|error| cause(body, &error))?;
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

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Response<'a> {
    uid: &'a str,
    allowed: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    status: Option<Value>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    warnings: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    patch_type: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    patch: Option<String>,
}

impl<'a> Response<'a> {
    pub fn allow(request: &'a Request<'_>) -> Self {
        Self {
            uid: &request.uid,
            allowed: true,
            ..Self::default()
        }
    }

    pub fn warn(request: &'a Request<'_>, warning: &str) -> Self {
        Self {
            warnings: vec![printable(&shortened(warning, WARNING_CHARS))],
            ..Self::allow(request)
        }
    }

    pub fn patch(request: &'a Request<'_>, operations: &[PatchOperation]) -> Self {
        let patch = base64::engine::general_purpose::STANDARD.encode(json!(operations).to_string());
        Self {
            patch_type: Some("JSONPatch"),
            patch: Some(patch),
            ..Self::allow(request)
        }
    }

    pub fn of_review(request: &'a Request<'_>, review: &Review) -> Self {
        let (errors, warnings): (Vec<_>, Vec<_>) = review
            .findings
            .iter()
            .partition(|finding| finding.is_error());
        let status = (!errors.is_empty()).then(|| refusal(request, &errors));
        Self {
            allowed: status.is_none(),
            status,
            warnings: warning_lines(&warnings, review.omitted),
            ..Self::allow(request)
        }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        #[derive(Serialize)]
        #[serde(rename_all = "camelCase")]
        struct Envelope<'r, 'a> {
            api_version: &'static str,
            kind: &'static str,
            response: &'r Response<'a>,
        }
        serde_json::to_vec(&Envelope {
            api_version: API_VERSION,
            kind: KIND,
            response: self,
        })
        .unwrap_or_default()
    }
}

fn field(finding: &Finding) -> String {
    printable(&shortened(&finding.path.to_string(), 300))
}

fn line(finding: &Finding) -> String {
    match field(finding).as_str() {
        "" => format!("{}: {}", finding.rule, finding.message),
        path => format!("{}: {path}: {}", finding.rule, finding.message),
    }
}

/// kubectl prints only the causes of such a status, and other clients only its message, so each
/// says it all.
fn refusal(request: &Request<'_>, errors: &[&Finding]) -> Value {
    let cause = |finding: &&Finding| {
        let field = Some(field(finding))
            .filter(|field| !field.is_empty())
            .unwrap_or_else(|| "<root>".into());
        json!({
            "reason": "FieldValueInvalid",
            "field": field,
            "message": format!("[{}] {}", finding.rule, finding.message),
        })
    };
    let shown = |text| printable(&shortened(text, 253));
    json!({
        "status": "Failure",
        "code": 422,
        "reason": "Invalid",
        "message": errors.iter().map(|finding| line(finding)).collect::<Vec<_>>().join("; "),
        "details": {
            "group": request.gvk().map(|gvk| shown(gvk.group)),
            "kind": request.gvk().map(|gvk| shown(gvk.kind)),
            "name": shown(request.metadata("name")),
            "causes": errors.iter().map(cause).collect::<Vec<_>>(),
        },
    })
}

fn warning_lines(warnings: &[&Finding], omitted: usize) -> Vec<String> {
    let mut used = 0;
    let fits = |line: &String| {
        used += line.chars().count();
        used <= WARNING_CHARS
    };
    let mut lines: Vec<_> = warnings
        .iter()
        .map(|finding| line(finding))
        .take_while(fits)
        .collect();
    let more = warnings.len() - lines.len() + omitted;
    if more > 0 {
        lines.push(format!(
            "crdgate: {more} more findings do not fit the limit of one answer; run crdgate check \
             for them"
        ));
    }
    lines
}
