//! What a run found about one object, with the places that reports show.

use std::hash::Hash;
use std::path::Path;
use std::sync::Arc;

use serde::Serialize;
use serde_json::Value;

use super::edits::TextEdit;
use crate::engine::languages::yaml::Position;
use crate::engine::model::cursor::Cursor;
use crate::engine::model::finding::{Finding, printable};
use crate::engine::model::key::Key;
use crate::engine::review::Review;
use crate::engine::schema;
use crate::manifest::Excerpt;
use crate::workspace::origin::Pinpoint;

/// One object, or one document or file that could not be read.
#[derive(Default)]
pub struct Entry {
    /// `None` for an object in a cluster.
    pub file: Option<Arc<Path>>,
    pub line: Option<usize>,
    pub identity: Identity,
    pub schema: Option<schema::SchemaSource>,
    pub skipped: bool,
    pub findings: Vec<Located>,
    /// Findings past the limit for one object.
    pub omitted: usize,
    /// Of a CRD under audit.
    pub stored_versions: Option<Vec<String>>,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Identity {
    pub api_version: Option<String>,
    pub kind: Option<String>,
    pub namespace: Option<String>,
    pub name: Option<String>,
}

pub struct Located {
    pub finding: Finding,
    /// The file that a person must edit, which for a built object may be a patch or its values.
    pub file: Option<Arc<Path>>,
    pub position: Option<Position>,
    /// `None` where the text must not be shown, or an earlier finding shows the same cause.
    pub excerpt: Option<Excerpt>,
    /// Those of the finding's related objects that are in a file.
    pub places: Vec<RelatedPlace>,
    /// What `--fix` would do.
    pub edit: Option<TextEdit>,
    /// The scopes in which it holds.
    pub scopes: Vec<String>,
    /// Whether a reader needs the scopes, as the repository has others.
    pub is_one_of_many: bool,
}

/// Where an object's name is written.
pub struct RelatedPlace {
    pub key: Key,
    pub file: Arc<Path>,
    pub position: Position,
    pub excerpt: Option<Excerpt>,
}

impl Located {
    /// A finding with no place in a file.
    pub fn new(finding: Finding) -> Self {
        Self {
            finding,
            file: None,
            position: None,
            excerpt: None,
            places: Vec::new(),
            edit: None,
            scopes: Vec::new(),
            is_one_of_many: false,
        }
    }

    /// Equal for findings with one cause: equal words about the same other objects, or about none
    /// where an old version is meant. `None` for a fault that is its own object's.
    pub fn shared_cause(&self) -> Option<impl Hash + Eq> {
        let finding = &self.finding;
        let is_shared = !finding.related.is_empty() || finding.rule.starts_with("deprecated/");
        is_shared.then_some((
            finding.rule,
            finding.is_error(),
            &finding.message,
            &finding.related,
            &self.scopes,
        ))
    }

    pub fn at(mut self, place: Pinpoint) -> Self {
        self.set_place(place);
        self
    }

    pub fn set_place(&mut self, place: Pinpoint) {
        self.file = Some(place.file);
        self.position = place.position;
        self.excerpt = place.excerpt;
    }
}

impl Identity {
    pub fn of(object: &Value) -> Self {
        let text =
            |fields: &[&'static str]| Cursor::new(object).at(fields).str().map(str::to_owned);
        Self {
            api_version: text(&["apiVersion"]),
            kind: text(&["kind"]),
            namespace: text(&["metadata", "namespace"]),
            name: text(&["metadata", "name"]),
        }
    }

    /// `HTTPRoute shop/web`, safe to print. `None` for what is not an object.
    pub fn label(&self) -> Option<String> {
        let kind = self.kind.as_ref()?;
        let name = self.name.as_deref().unwrap_or_default();
        let label = match &self.namespace {
            Some(namespace) => format!("{kind} {namespace}/{name}"),
            None => format!("{kind} {name}"),
        };
        Some(printable(label.trim_end()))
    }
}

impl Entry {
    /// An entry with no place in a file.
    pub fn new(object: &Value, review: Review) -> Self {
        Self {
            identity: Identity::of(object),
            schema: review.schema,
            skipped: review.skipped,
            findings: review.findings.into_iter().map(Located::new).collect(),
            omitted: review.omitted,
            ..Self::default()
        }
    }

    /// For a finding about a file or a build, and no object.
    pub fn of_place(finding: Finding, place: Pinpoint) -> Self {
        Self {
            file: Some(place.file.clone()),
            line: place.position.map(|position| position.line),
            findings: vec![Located::new(finding).at(place)],
            ..Self::default()
        }
    }
}
