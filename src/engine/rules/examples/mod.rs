//! The files in `examples/rules/`, which `explain` shows and the tests run. Their README gives the format.

#[cfg(test)]
mod tests;

use include_dir::{Dir, include_dir};
use serde_json::Value;

use crate::engine::languages::yaml;
use crate::engine::model::finding::Severity;
use crate::engine::model::rule::Rule;

static FILES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/examples/rules");

/// One object and its surroundings. Each document is YAML text.
#[derive(Default)]
pub struct Example {
    /// The worst severity that the rule gives. `None` when the object passes.
    pub expected: Option<Severity>,
    /// How the object is checked, such as `patch`.
    #[cfg_attr(not(test), expect(dead_code))]
    pub modes: Vec<&'static str>,
    pub title: &'static str,
    pub object: &'static str,
    neighbours: Vec<&'static str>,
    /// Neighbours of several examples.
    shared: Vec<&'static str>,
    pub configuration: &'static str,
}

impl Example {
    /// Its own neighbours, then the shared ones that none of its own objects replaces.
    pub fn surroundings(&self) -> Vec<&'static str> {
        let own: Vec<_> = self
            .neighbours
            .iter()
            .chain([&self.object])
            .map(|text| identity_in(text))
            .collect();
        let shared = self
            .shared
            .iter()
            .filter(|text| !own.contains(&identity_in(text)));
        self.neighbours.iter().chain(shared).copied().collect()
    }
}

fn identity_in(document: &str) -> [Option<Value>; 3] {
    identity(&yaml::parse(document).unwrap_or_default())
}

fn identity(object: &Value) -> [Option<Value>; 3] {
    ["/kind", "/metadata/namespace", "/metadata/name"]
        .map(|pointer| object.pointer(pointer).cloned())
}

pub fn path_of(rule: &Rule) -> String {
    format!("{}.yaml", rule.id)
}

pub fn of(rule: &Rule) -> Vec<Example> {
    let file = FILES.get_file(path_of(rule));
    let text = file
        .and_then(|file| file.contents_utf8())
        .unwrap_or_default();
    let mut examples = Vec::<Example>::new();
    let mut shared = Vec::new();
    for (label, document) in labelled_documents(text) {
        match (label, examples.last_mut()) {
            ("shared", _) => shared.push(document),
            ("configuration", Some(example)) => example.configuration = document,
            ("", Some(example)) => example.neighbours.push(document),
            _ => examples.push(Example {
                object: document,
                shared: shared.clone(),
                ..from_label(label)
            }),
        }
    }
    examples
}

/// Each document, with the comment on its `---` line. Text before the first such line is a comment.
fn labelled_documents(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let after_first_separator = text
        .strip_prefix("---")
        .or_else(|| Some(text.split_once("\n---")?.1));
    let parts = after_first_separator
        .into_iter()
        .flat_map(|rest| rest.split("\n---"));
    parts.map(|part| {
        let (label, document) = part.split_once('\n').unwrap_or((part, ""));
        (label.trim_start_matches([' ', '#']), document.trim_end())
    })
}

/// Reads `warning [patch, partial]: The title.`
fn from_label(label: &'static str) -> Example {
    let (head, title) = label.split_once(": ").unwrap_or((label, ""));
    let mut words = head
        .split([' ', '[', ']', ','])
        .filter(|word| !word.is_empty());
    let expected = match words.next() {
        Some("error") => Some(Severity::Error),
        Some("warning") => Some(Severity::Warning),
        _ => None,
    };
    Example {
        expected,
        modes: words.collect(),
        title,
        ..Example::default()
    }
}
