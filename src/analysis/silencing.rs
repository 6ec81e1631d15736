//! A change can turn its own checks off. That must never go unseen, so no setting hides these.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::Value;

use super::project::FILE_NAME;
use super::{Analysis, Entry, Project};
use crate::engine::languages::yaml::{self, Position, YamlDialect};
use crate::engine::model::finding::printable;
use crate::engine::model::path::FieldPath;
use crate::engine::rules::config::CHANGED;
use crate::manifest::Source;
use crate::workspace::origin::Pinpoint;
use crate::workspace::paths::real;
use crate::workspace::{IgnoreRules, PassedOver};

pub fn check(analysis: &Analysis, project: &Project) -> Vec<Entry> {
    let mut entries = Vec::from_iter(changed_configuration(analysis, project));
    entries.extend(newly_ignored(analysis));
    entries
}

fn settings_in(text: &str) -> Value {
    yaml::parse_as(text, YamlDialect::Lenient).unwrap_or_default()
}

/// The checked tree's configuration, and the base's. `None` if it lies outside of both.
pub fn both_configurations(analysis: &Analysis, project: &Project) -> Option<(Value, Value)> {
    let files = &analysis.head.workspace.files;
    let location = project
        .file
        .as_ref()
        .map_or(files.top().join(FILE_NAME), |file| real(&file.path));
    let earlier = analysis
        .inputs
        .base
        .as_ref()?
        .counterpart_of(&location, &analysis.inputs.paths)?;
    let earlier = Source::read(&earlier)
        .ok()
        .map(|source| settings_in(&source.text));
    let now = project.file.as_ref().map(|file| settings_in(&file.text));
    let is_in_tree = files.is_checked(&location) && now.is_some()
        || earlier.is_some() && now.is_some() == location.exists();
    is_in_tree.then(|| (now.unwrap_or_default(), earlier.unwrap_or_default()))
}

fn changed_configuration(analysis: &Analysis, project: &Project) -> Option<Entry> {
    let (now, before) = both_configurations(analysis, project).filter(|_| !project.is_from_base)?;
    let keys: BTreeSet<_> = [&now, &before]
        .into_iter()
        .filter_map(Value::as_object)
        .flat_map(|map| map.keys())
        .collect();
    let is_changed = |key: &&String| match key.as_str() {
        "version" => false,
        // A further expectation silences nothing.
        "expect" => before[key]
            .as_array()
            .into_iter()
            .flatten()
            .any(|entry| !has_expectation(&now, entry)),
        _ => now[key] != before[key],
    };
    let changed: Vec<_> = keys
        .into_iter()
        .filter(is_changed)
        .map(String::as_str)
        .collect();
    let path = project
        .file
        .as_ref()
        .map_or(Path::new(FILE_NAME), |file| &file.path);
    let message = format!(
        "this change edits {} in the configuration that judges it",
        printable(&changed.join(", "))
    );
    (!changed.is_empty()).then(|| entry(path, message))
}

pub fn has_expectation(configuration: &Value, entry: &Value) -> bool {
    configuration["expect"]
        .as_array()
        .is_some_and(|entries| entries.contains(entry))
}

/// git still tracks a file that a `.gitignore` comes to name, and a deployer still applies it.
fn newly_ignored(analysis: &Analysis) -> Vec<Entry> {
    let Some((base, tree)) = analysis.base.as_ref().zip(analysis.inputs.base.as_ref()) else {
        return Vec::new();
    };
    let is_new = |path: &Path| {
        let earlier = tree.counterpart_of(&real(path), &analysis.inputs.paths);
        earlier.is_some_and(|earlier| {
            !IgnoreRules::of_git(&base.workspace.files, &earlier).cover(&earlier, path.is_dir())
        })
    };
    let unread = analysis.head.workspace.files.unread.iter();
    let ignored = unread.filter(|(path, reason)| *reason == PassedOver::Ignored && is_new(path));
    ignored
        .map(|(path, _)| {
            entry(
                path,
                "this change adds this to a .gitignore, so it is no longer checked".to_owned(),
            )
        })
        .collect()
}

fn entry(file: &Path, message: String) -> Entry {
    let place = Pinpoint {
        file: file.into(),
        position: Some(Position::START),
        excerpt: None,
    };
    Entry::of_place(CHANGED.finding(FieldPath::default(), message), place)
}
