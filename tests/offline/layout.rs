//! Imports point down the layout in `docs/architecture.md`, and so never in a circle.

use std::path::{Path, PathBuf};

use regex::Regex;

/// For each folder, its modules from the top down. A module may import only those below it.
const LAYOUT: &[(&str, &str)] = &[
    (
        "",
        "fuzzing cli webhook cluster report analysis workspace manifest pki engine",
    ),
    (
        "engine",
        "review views impact snapshot config rules traffic graph alias schema languages model",
    ),
    (
        "engine/rules",
        "advice table examples config addon kubernetes impact old_versions ingress traffic controller traefik lb envoy gateway cilium prelude check subject linked repairs report",
    ),
    (
        "engine/traffic",
        "expectation trace connections dependants clients addresses routing question reach verdict fence logic pods proxies matching setup endpoint",
    ),
    (
        "engine/graph",
        "acceptance links profile world switches store coverage index groups tag contested edge controller node nodes",
    ),
];

fn source_files(folder: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for entry in std::fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        let is_test = matches!(
            path.file_stem().unwrap().to_str(),
            Some("tests" | "testing")
        );
        if path.is_dir() && !is_test {
            files.extend(source_files(&path));
        } else if !is_test && path.extension().is_some_and(|extension| extension == "rs") {
            files.push(path);
        }
    }
    files
}

/// The paths that a module names, each from the crate's root. Its own tests may import anything.
fn imports(module: &[&str], text: &str) -> Vec<Vec<String>> {
    let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
    let path = Regex::new(r"\b(crate|super)((?:::\w+)*)(?:::\{([^;]*)\})?").unwrap();
    let mut found = Vec::new();
    for captures in path.captures_iter(code) {
        let mut prefix = if &captures[1] == "crate" {
            Vec::new()
        } else {
            module[..module.len() - 1].to_vec()
        };
        for segment in captures[2].split("::").skip(1) {
            if segment == "super" {
                prefix.pop();
            } else {
                prefix.push(segment);
            }
        }
        for member in captures
            .get(3)
            .map_or("", |group| group.as_str())
            .split(',')
        {
            let whole = prefix.iter().copied().chain(member.trim().split("::"));
            found.push(whole.map(str::to_owned).collect());
        }
    }
    found
}

fn upward_imports(module: &[&str], text: &str) -> Vec<String> {
    let mut faults = Vec::new();
    for (folder, order) in LAYOUT {
        let folder: Vec<_> = folder.split_terminator('/').collect();
        let Some([own, ..]) = module.strip_prefix(folder.as_slice()) else {
            continue;
        };
        let rank = |name: &str| order.split_whitespace().position(|listed| listed == name);
        let Some(own_rank) = rank(own) else {
            faults.push(format!("{} has no place in the layout", module.join("::")));
            continue;
        };
        for import in imports(module, text) {
            let is_inside = import.iter().zip(&folder).all(|(a, b)| a == b);
            let other_rank = import.get(folder.len()).and_then(|name| rank(name));
            if is_inside && other_rank.is_some_and(|other| other < own_rank) {
                faults.push(format!(
                    "{} imports {}",
                    module.join("::"),
                    import.join("::")
                ));
            }
        }
    }
    faults
}

#[test]
fn no_import_points_up() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut faults = Vec::new();
    for file in source_files(&root) {
        let name = file.strip_prefix(&root).unwrap().with_extension("");
        let mut module: Vec<_> = name.iter().map(|part| part.to_str().unwrap()).collect();
        module.retain(|part| !matches!(*part, "mod" | "lib" | "main"));
        if !module.is_empty() {
            faults.extend(upward_imports(
                &module,
                &std::fs::read_to_string(&file).unwrap(),
            ));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn an_import_that_points_up_is_seen_in_each_spelling() {
    let module = ["engine", "model", "key"];
    for text in [
        "use crate::engine::rules::Check;",
        "use crate::engine::{languages::yaml, model};",
        "let _ = super::super::rules::table::rules();",
    ] {
        assert_eq!(upward_imports(&module, text).len(), 1, "{text}");
    }
    assert_eq!(upward_imports(&module, "use super::kind::Kind;"), [""; 0]);
}

#[test]
fn one_name_means_one_public_type() {
    let definition = Regex::new(r"(?m)^pub(?:\(\w+\))? (?:struct|enum|trait|type) (\w+)").unwrap();
    let mut homes = std::collections::BTreeMap::<_, Vec<_>>::new();
    for file in source_files(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src")) {
        for found in definition.captures_iter(&std::fs::read_to_string(&file).unwrap()) {
            homes
                .entry(found[1].to_owned())
                .or_default()
                .push(file.clone());
        }
    }
    assert!(homes.contains_key("Finding"));
    homes.retain(|_, files| files.len() > 1);
    assert!(homes.is_empty(), "{homes:#?}");
}
