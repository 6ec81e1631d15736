//! Tells manifests from the other YAML and JSON in a repository.

use std::fmt;
use std::path::Path;

use serde_json::Value;

use super::pulumi;
use crate::engine::model::cursor::Cursor;
use crate::manifest::{Parsed, ReadError, ReadFailure, Source};
use crate::workspace::paths::{folder_of, has_extension};

pub const KUSTOMIZATION_NAMES: [&str; 3] =
    ["kustomization.yaml", "kustomization.yml", "Kustomization"];

/// Why a file is passed over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PassedOver {
    NoObjects,
    ChartTemplate,
    Template,
    BuildInput,
    Excluded,
    DanglingLink,
    LinkOutside,
    Ignored,
    Encrypted,
    TestInput,
}

impl fmt::Display for PassedOver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NoObjects => "it holds no Kubernetes object",
            Self::ChartTemplate => {
                "it is a chart's template, and is judged by what helm makes of it"
            }
            Self::Template => "it is a template",
            Self::BuildInput => "kustomize reads it as data or settings",
            Self::Excluded => "the configuration excludes it",
            Self::LinkOutside => "it is a link that leads out of the repository",
            Self::Ignored => "a .gitignore names it",
            Self::Encrypted => "git-crypt has locked it",
            Self::TestInput => "a test matches objects against it, and never applies it",
            Self::DanglingLink => "it is a link to nothing",
        })
    }
}

/// What a file in a folder may be, as far as can be told without parsing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Guess {
    Manifest,
    Kustomization,
    Other(PassedOver),
}

pub fn by_text(location: &Path, source: &Result<Source, ReadError>) -> Guess {
    let text = match source {
        Ok(source) => &source.text,
        Err(error) if matches!(error.cause, ReadFailure::Encrypted) => {
            return Guess::Other(PassedOver::Encrypted);
        }
        // Data sets and dashboards are JSON too, in any size and encoding.
        Err(error)
            if !matches!(error.cause, ReadFailure::Io(_)) && has_extension(location, &["json"]) =>
        {
            return Guess::Other(PassedOver::NoObjects);
        }
        Err(_) => return Guess::Manifest,
    };
    let has = |word: &str| memchr::memmem::find(text.as_bytes(), word.as_bytes()).is_some();
    if is_in_chart_templates(location) && has("{{") {
        Guess::Other(PassedOver::ChartTemplate)
    } else if is_kustomization(location, text) {
        Guess::Kustomization
    } else if has("apiVersion") || has("kind") && has("metadata") {
        Guess::Manifest
    } else {
        Guess::Other(PassedOver::NoObjects)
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
pub fn by_document(parsed: &Parsed<'_>) -> Option<PassedOver> {
    let text = parsed.document.text;
    let is_manifest = match &parsed.objects {
        Ok(objects) => objects
            .iter()
            .any(|object| is_meant_as_object(&object.value) || pulumi::is_preview(&object.value)),
        Err(error) if is_template(text, error.position.line + 1 - parsed.document.start.line) => {
            return Some(PassedOver::Template);
        }
        Err(_) => has_object_header(text),
    };
    (!is_manifest).then_some(PassedOver::NoObjects)
}

impl PassedOver {
    /// From the reasons of a file's documents.
    pub(super) fn of_file(documents: &[Option<Self>]) -> Option<Self> {
        if documents.contains(&Some(Self::Template)) {
            Some(Self::Template)
        } else {
            (!documents.contains(&None)).then_some(Self::NoObjects)
        }
    }
}

/// Whether an action of Go's templates, Jinja or ytt is what stopped the parser at this line.
/// Alerts and dashboards have such braces too, but inside their texts.
fn is_template(text: &str, failed_line: usize) -> bool {
    const ACTIONS: [&str; 4] = ["{{", "{%", "<%", "%{"];
    let is_action = |(index, line): (usize, &str)| {
        let code = line.split(['"', '\'', '#']).next().unwrap_or_default();
        let is_near = (index + 1).abs_diff(failed_line) <= 2;
        let opens = |start: &&str| code.starts_with(start) || is_near && code.contains(start);
        ACTIONS.iter().any(opens)
            || line.trim_start().starts_with("#@")
            || code.starts_with("${")
            || is_near && code.trim_start().starts_with('$')
    };
    text.lines().enumerate().any(is_action)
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
