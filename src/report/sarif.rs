//! `--output sarif`: SARIF 2.1.0, for code scanning.

use std::collections::{HashMap, HashSet};
use std::io::{self, Write};
use std::path::Path;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};
use serde_json::{Value, json};

use super::{Entry, Located, on_disk};
use crate::analysis::edits::TextEdit;
use crate::engine::languages::yaml::Position;
use crate::engine::model::rule::Rule;
use crate::engine::rules::table;

const ESCAPED_IN_PATHS: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'-')
    .remove(b'.')
    .remove(b'_')
    .remove(b'~');

pub fn write(entries: &[Entry], out: &mut dyn Write) -> io::Result<()> {
    let findings = || {
        entries
            .iter()
            .flat_map(|entry| entry.findings.iter().map(move |located| (entry, located)))
    };
    let raised: HashSet<_> = findings()
        .map(|(_, located)| located.finding.rule)
        .collect();
    let rules: Vec<_> = table::rules()
        .filter(|rule| raised.contains(rule.id))
        .map(descriptor)
        .collect();
    let results: Vec<_> = findings()
        .map(|(entry, located)| result(entry, located))
        .collect();
    let driver = json!({"name": "crdgate", "version": env!("CARGO_PKG_VERSION"), "rules": rules});
    let run =
        json!({"tool": {"driver": driver}, "columnKind": "unicodeCodePoints", "results": results});
    let schema = "https://json.schemastore.org/sarif-2.1.0.json";
    serde_json::to_writer(
        &mut *out,
        &json!({"$schema": schema, "version": "2.1.0", "runs": [run]}),
    )?;
    writeln!(out)
}

fn descriptor(rule: &Rule) -> Value {
    json!({
        "id": rule.id,
        "shortDescription": {"text": rule.summary},
        "fullDescription": {"text": rule.effect},
        "help": {"text": rule.fix},
        "defaultConfiguration": {"level": rule.severity},
    })
}

fn result(entry: &Entry, located: &Located) -> Value {
    let finding = &located.finding;
    let physical = physical_location(located.file.as_deref(), located.position);
    let related = related_locations(located, &physical);
    let mut location = json!({"physicalLocation": physical});
    if let Some(label) = entry.identity.label() {
        location["logicalLocations"] = json!([{"fullyQualifiedName": label, "kind": "resource"}]);
    }
    let mut result = json!({
        "ruleId": finding.rule,
        "level": finding.severity,
        "message": message(&entry.sentence(located)),
        "locations": [location],
        "relatedLocations": related,
    });
    if let Some(edit) = &located.edit {
        result["fixes"] = json!([{"description": message(located.help()), "artifactChanges": [artifact_change(edit)]}]);
    }
    result
}

fn artifact_change(edit: &TextEdit) -> Value {
    let mut location = physical_location(Some(&edit.file.path), Some(edit.position));
    let mut region = location["region"].take();
    region["endColumn"] = (edit.position.column + edit.old_text().chars().count()).into();
    json!({
        "artifactLocation": location["artifactLocation"],
        "replacements": [{"deletedRegion": region, "insertedContent": {"text": edit.text}}],
    })
}

/// An object that is in no file is given the finding's `own` place.
fn related_locations(located: &Located, own: &Value) -> Vec<Value> {
    let places: HashMap<_, _> = located
        .places
        .iter()
        .map(|place| (&place.key, place))
        .collect();
    let mut locations = Vec::new();
    for (id, key) in located.finding.related.iter().enumerate() {
        let physical = match places.get(key) {
            Some(place) => physical_location(Some(&place.file), Some(place.position)),
            None => own.clone(),
        };
        let message = message(&key.to_string());
        locations.push(json!({"id": id, "physicalLocation": physical, "message": message}));
    }
    locations
}

/// GitHub rejects a whole upload if one location lacks this, so what is no file gets a name too.
fn physical_location(file: Option<&Path>, position: Option<Position>) -> Value {
    let uri = match file.map(on_disk) {
        Some(Some(path)) => uri(path),
        Some(None) => "stdin".to_owned(),
        None => "cluster".to_owned(),
    };
    let at = position.unwrap_or(Position::START);
    json!({
        "artifactLocation": {"uri": uri},
        "region": {"startLine": at.line, "startColumn": at.column},
    })
}

/// SARIF reads `[text](target)` as a link, so a user's text may not hold `](`.
fn message(text: &str) -> Value {
    json!({"text": text.replace("](", "\\](")})
}

fn uri(path: &Path) -> String {
    let encoded = percent_encode(path.as_os_str().as_encoded_bytes(), ESCAPED_IN_PATHS);
    let scheme = if path.is_absolute() { "file://" } else { "" };
    format!("{scheme}{encoded}")
}
