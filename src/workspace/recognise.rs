//! Tells manifests from the other YAML and JSON in a repository.

use std::fmt;
use std::path::Path;

use serde_json::Value;

use super::files::Role;
use super::paths::{folder_of, has_extension};
use crate::engine::model::cursor::Cursor;
use crate::manifest::{Cause, Parsed, ReadError, Source};

pub const KUSTOMIZATION_NAMES: [&str; 3] =
    ["kustomization.yaml", "kustomization.yml", "Kustomization"];

/// Why a file is passed over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    NoObjects,
    ChartTemplate,
    Template,
    BuildInput,
    Excluded,
    DanglingLink,
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NoObjects => "it holds no Kubernetes object",
            Self::ChartTemplate => "it is a chart's template, which only --render checks",
            Self::Template => "it is a template",
            Self::BuildInput => "kustomize reads it as data or settings",
            Self::Excluded => "the configuration excludes it",
            Self::DanglingLink => "it is a link to nothing",
        })
    }
}

/// What can be told without parsing.
pub fn by_text(location: &Path, source: &Result<Source, ReadError>) -> Role {
    let text = match source {
        Ok(source) => &source.text,
        // Data sets and dashboards are JSON too, in any size and encoding.
        Err(error)
            if !matches!(error.cause, Cause::Io(_)) && has_extension(location, &["json"]) =>
        {
            return Role::PassedOver(Reason::NoObjects);
        }
        Err(_) => return Role::Manifest,
    };
    if text.contains("{{") && is_in_chart_templates(location) {
        Role::PassedOver(Reason::ChartTemplate)
    } else if is_kustomization(location, text) {
        Role::Kustomization
    } else if text.contains("kind") || text.contains("apiVersion") {
        Role::Found
    } else {
        Role::PassedOver(Reason::NoObjects)
    }
}

/// People also give this name to a file that holds a Flux Kustomization.
fn is_kustomization(location: &Path, text: &str) -> bool {
    let is_flux = |line: &str| line.starts_with("apiVersion:") && line.contains("fluxcd.io");
    let name = location.file_name().unwrap_or_default();
    KUSTOMIZATION_NAMES.iter().any(|known| name == *known) && !text.lines().any(is_flux)
}

fn is_in_chart_templates(location: &Path) -> bool {
    let mut folders = location
        .ancestors()
        .filter(|one| one.ends_with("templates"));
    folders.any(|templates| folder_of(templates).join("Chart.yaml").is_file())
}

/// `None` for a manifest, be it a broken one.
pub fn by_document(parsed: &Parsed<'_>) -> Option<Reason> {
    let text = parsed.document.text;
    let is_manifest = match &parsed.objects {
        Ok(objects) => objects
            .iter()
            .any(|object| is_meant_as_object(&object.value)),
        Err(_) if is_template(text) => return Some(Reason::Template),
        Err(_) => has_object_header(text),
    };
    (!is_manifest).then_some(Reason::NoObjects)
}

impl Reason {
    /// From the reasons of a file's documents.
    pub(super) fn of_file(documents: &[Option<Self>]) -> Option<Self> {
        if documents.contains(&Some(Self::Template)) {
            Some(Self::Template)
        } else {
            (!documents.contains(&None)).then_some(Self::NoObjects)
        }
    }
}

/// Whether a line starts an action of Go's templates, Jinja or ytt outside quotes and comments.
fn is_template(text: &str) -> bool {
    text.lines().any(|line| {
        let code = line.split(['"', '\'', '#']).next().unwrap_or_default();
        ["{{", "{%", "<%", "%{"]
            .iter()
            .any(|start| code.contains(start))
            || line.trim_start().starts_with("#@")
            || code.starts_with("${")
    })
}

/// Talos, Helm and others use `apiVersion` or `kind` too, but not with a group or a name.
fn is_meant_as_object(value: &Value) -> bool {
    let root = Cursor::new(value);
    let has_name = root.at(&["metadata", "name"]).exists();
    match (root.get("apiVersion").str(), root.get("kind").str()) {
        (Some(version), Some(_)) => version == "v1" || version.contains('/') || has_name,
        (Some(version), None) => has_name || version.contains('/') && root.get("spec").exists(),
        (None, Some(_)) => has_name,
        (None, None) => false,
    }
}

fn has_object_header(text: &str) -> bool {
    let is_json = text.trim_start().starts_with('{');
    let has_key = |key: &str| {
        let starts_line = |line: &str| line.trim_start_matches('\u{feff}').starts_with(key);
        text.split(['\n', '\r']).any(starts_line) || is_json && text.contains(key)
    };
    // A slip of indentation may have moved one of them.
    let at_margin = ["apiVersion", "kind", "metadata"].map(has_key);
    at_margin.iter().filter(|is_there| **is_there).count() >= 2
        && text.contains("apiVersion")
        && text.contains("kind")
}
