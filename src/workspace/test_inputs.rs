//! Files that a Chainsaw or kuttl test matches objects against. They look like manifests, and are
//! patterns with only the fields that the test cares about.

use serde_json::Value;

use super::files::{File, Files, PassedOver};
use super::folders::{Wildcards, glob};
use super::paths::resolve;
use crate::manifest::documents;

const CHAINSAW: &str = "chainsaw.kyverno.io/";
/// The operations whose file is not applied as it stands.
const MATCHING: [&str; 4] = ["assert", "error", "patch", "delete"];

pub fn pass_over(files: &Files) {
    for file in files.asked_for.iter().filter(|file| !file.is_named) {
        if is_kuttl_assertion(file) {
            file.pass_over(PassedOver::TestInput);
        }
        if memchr::memmem::find(file.text().as_bytes(), CHAINSAW.as_bytes()).is_some() {
            let tests = documents(file.text())
                .into_iter()
                .filter_map(|document| document.parse().ok());
            tests.for_each(|test| pass_over_named(files, file, &test));
        }
    }
}

/// kuttl knows them by names such as `01-assert.yaml`.
fn is_kuttl_assertion(file: &File) -> bool {
    let name = file
        .location
        .file_name()
        .unwrap_or_default()
        .to_string_lossy();
    name.split_once('-').is_some_and(|(step, rest)| {
        step.parse::<u32>().is_ok() && (rest.starts_with("assert") || rest.starts_with("errors"))
    })
}

fn pass_over_named(files: &Files, test: &File, value: &Value) {
    for path in MATCHING
        .iter()
        .filter_map(|operation| value[operation]["file"].as_str())
    {
        let location = resolve(test.folder(), path);
        let pattern = path
            .contains('*')
            .then(|| glob(&location.to_string_lossy(), Wildcards::WithinLevel))
            .flatten();
        let fitting = pattern.iter().flat_map(|pattern| {
            files
                .asked_for
                .iter()
                .filter(|file| pattern.is_match(&file.location))
        });
        fitting
            .cloned()
            .chain(files.known(&location))
            .for_each(|file| file.pass_over(PassedOver::TestInput));
    }
    match value {
        Value::Array(items) => items
            .iter()
            .for_each(|item| pass_over_named(files, test, item)),
        Value::Object(fields) => fields
            .values()
            .for_each(|field| pass_over_named(files, test, field)),
        _ => {}
    }
}
