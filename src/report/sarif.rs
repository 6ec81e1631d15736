//! `--output sarif`: SARIF 2.1.0, for code scanning.

use std::collections::HashSet;
use std::io::{self, Write};
use std::path::Path;

use serde_json::{Map, Value, json};

use super::{Entry, Located};
use crate::engine::model::rule::Rule;
use crate::engine::table;

pub fn write(entries: &[Entry<'_>], out: &mut dyn Write) -> io::Result<()> {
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

fn result(
    entry: &Entry<'_>,
    Located {
        finding, position, ..
    }: &Located,
) -> Value {
    let mut location = Map::new();
    if let Some(path) = entry.path_on_disk() {
        let mut physical =
            Map::from_iter([("artifactLocation".to_owned(), json!({"uri": uri(path)}))]);
        physical.extend(position.map(|at| {
            (
                "region".to_owned(),
                json!({"startLine": at.line, "startColumn": at.column}),
            )
        }));
        location.insert("physicalLocation".into(), physical.into());
    }
    if let Some(label) = entry.identity.label() {
        location.insert(
            "logicalLocations".into(),
            json!([{"fullyQualifiedName": label, "kind": "resource"}]),
        );
    }
    // SARIF reads `[text](target)` as a link, so a user's text may not close a bracket before a parenthesis.
    let text = entry.sentence(finding).replace("](", "\\](");
    json!({"ruleId": finding.rule, "level": finding.severity, "message": {"text": text}, "locations": [location]})
}

fn uri(path: &Path) -> String {
    let encoded = path
        .as_os_str()
        .as_encoded_bytes()
        .iter()
        .map(|&byte| match char::from(byte) {
            c if std::path::is_separator(c) => "/".to_owned(),
            c if c.is_ascii_alphanumeric() || "-._~".contains(c) => c.to_string(),
            _ => format!("%{byte:02X}"),
        });
    let encoded: String = encoded.collect();
    if path.is_absolute() {
        format!("file:///{}", encoded.trim_start_matches('/'))
    } else {
        encoded
    }
}
