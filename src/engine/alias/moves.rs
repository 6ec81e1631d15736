//! One field's move, as `map.yaml`, `fields.yaml` and the configuration write it.

use serde::Deserialize;
use serde_json::Value;

use crate::engine::model::cursor::Cursor;
use crate::engine::model::path::{FieldPath, Segment, Trail};
use crate::engine::model::release::{Release, Version, Versions};

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Move {
    /// The maps that may hold the field: `spec.rules[].http|grpc`. `[]` is every item, and `|` is
    /// either name.
    #[serde(rename = "in")]
    within: String,
    pub field: String,
    #[serde(rename = "do")]
    pub action: MoveAction,
    /// The first release that has what replaces the field.
    pub since: Option<Since>,
    /// For a field that protects something: what goes wrong without it, and how to avoid that.
    pub caution: Option<String>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Since {
    Cilium(Version),
    EnvoyGateway(Version),
}

impl Since {
    pub fn is_reached(self, versions: &Versions) -> bool {
        match self {
            Self::Cilium(first) => versions.reach(Release::Cilium(first)),
            Self::EnvoyGateway(first) => versions.reach(Release::EnvoyGateway(first)),
        }
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum MoveAction {
    Rename(String),
    /// Becomes the one item of a list of this name.
    Wrap(String),
    Drop,
    /// Dropped if it holds one of these values. Any other needs a person.
    DropIf(Vec<Value>),
    Switch(BooleanMove),
    /// Needs a person, who is told this.
    Manual(String),
    Convert(Conversion),
}

/// A boolean that becomes another field.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct BooleanMove {
    pub to: String,
    pub if_true: Option<Value>,
    pub if_false: Option<Value>,
    /// Beside `to` it has no effect, and so can be dropped.
    #[serde(default)]
    pub yields: bool,
}

/// Moves that depend on more than one field.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Conversion {
    OwnNamespace,
    PodSelector,
    UpdateOnDelete,
    GatewayBackendTls,
    GatewayFrontendTls,
    Compressor,
    RateLimitType,
    HashHeaders,
    TracingTags,
    ServiceAddress,
}

impl Move {
    /// The maps in `object` that hold the field. An empty list says nothing, so it needs no person.
    pub fn parents(&self, object: &Value) -> Vec<FieldPath> {
        let mut found = Vec::new();
        self.visit(Cursor::new(object), &self.within, Trail::Root, &mut found);
        found
    }

    /// Whether `parent` is one of the maps that may hold the field.
    pub fn is_within(&self, parent: &[Segment]) -> bool {
        let mut names = parent.iter().filter_map(|segment| match segment {
            Segment::Field(name) => Some(name.as_str()),
            Segment::Index(_) => None,
        });
        let follows = self.within.split('.').all(|step| {
            let name = names.next();
            step.split('|')
                .any(|choice| Some(choice.trim_end_matches("[]")) == name)
        });
        follows && names.next().is_none()
    }

    fn visit<'a>(
        &'a self,
        here: Cursor<'a>,
        pattern: &'a str,
        trail: Trail<'_>,
        found: &mut Vec<FieldPath>,
    ) {
        if !here.exists() {
            return;
        }
        if pattern.is_empty() {
            let field = here.get(&self.field);
            if field.exists()
                && !(field.is_empty_list() && matches!(self.action, MoveAction::Manual(_)))
            {
                found.push(trail.to_path());
            }
            return;
        }
        let (names, rest) = pattern.split_once('.').unwrap_or((pattern, ""));
        for name in names.split('|') {
            let Some(list) = name.strip_suffix("[]") else {
                self.visit(here.get(name), rest, Trail::Field(&trail, name), found);
                continue;
            };
            for (index, item) in here.get(list).items().enumerate() {
                self.visit(
                    item,
                    rest,
                    Trail::Index(&Trail::Field(&trail, list), index),
                    found,
                );
            }
        }
    }
}

impl MoveAction {
    /// The field that takes the old one's place, in the same map.
    pub fn successor(&self) -> Option<&str> {
        match self {
            Self::Rename(to) | Self::Wrap(to) | Self::Switch(BooleanMove { to, .. }) => Some(to),
            Self::Convert(Conversion::Compressor) => Some("compressor"),
            Self::Convert(Conversion::HashHeaders) => Some("headers"),
            Self::Convert(Conversion::TracingTags) => Some("tags"),
            _ => None,
        }
    }

    /// What to write instead.
    pub fn advice(&self) -> String {
        let detail = match self {
            Self::Manual(advice) => return advice.clone(),
            Self::Convert(Conversion::RateLimitType) => {
                return "write only global, local or both".to_owned();
            }
            Self::Convert(Conversion::ServiceAddress) => return "use fqdn, ip or unix".to_owned(),
            Self::Convert(Conversion::Compressor) => {
                ", where each entry also needs its gzip, brotli or zstd field"
            }
            Self::Convert(Conversion::HashHeaders) => ", with type Headers",
            Self::Convert(Conversion::TracingTags) => ", whose values are Envoy format strings",
            _ => "",
        };
        self.successor().map_or_else(
            || "remove it".to_owned(),
            |name| format!("use {name}{detail}"),
        )
    }
}
