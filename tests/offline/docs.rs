//! The docs show what the binary prints.

use std::path::{Path, PathBuf};

use regex::Regex;

use crate::support::{crdgate, crdgate_in};

#[test]
fn the_rules_page_is_current() {
    let page = crdgate(&["explain", "--markdown"], "").stdout;
    assert!(
        page == include_str!("../../docs/rules.md"),
        "run: cargo run -- explain --markdown > docs/rules.md"
    );
}

/// The README, the changelog and the manual, each with its path.
fn pages() -> Vec<(PathBuf, String)> {
    let top = Path::new(env!("CARGO_MANIFEST_DIR"));
    let manual = top
        .join("docs")
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let all = manual.chain(["README.md", "CHANGELOG.md"].map(|name| top.join(name)));
    all.filter(|path| path.extension().unwrap_or_default() == "md")
        .map(|path| (path.clone(), std::fs::read_to_string(path).unwrap()))
        .collect()
}

#[test]
fn every_console_example_is_real_output() {
    let mut commands = 0;
    for (page, text) in pages() {
        // A `cd` holds for the rest of its page.
        let mut folder = PathBuf::from(env!("CARGO_MANIFEST_DIR"));
        let blocks = text
            .split("```console")
            .skip(1)
            .map(|rest| rest.split("```").next().unwrap());
        for example in blocks.flat_map(|block| block.split("\n$ ").skip(1)) {
            let (line, shown) = example.split_once('\n').unwrap_or((example, ""));
            match line.split(' ').collect::<Vec<_>>().as_slice() {
                ["cd", name] => folder.push(name),
                ["crdgate", args @ ..] => {
                    assert_eq!(
                        crdgate_in(&folder, args, "").stdout,
                        shown,
                        "{page:?}: {line}"
                    );
                    commands += 1;
                }
                _ => panic!("{page:?}: {line}"),
            }
        }
    }
    assert!(commands > 10);
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let link = Regex::new(r"\]\(([^):#]*)(?:#([^)]+))?\)").unwrap();
    let anchor_of = |heading: &str| {
        let words = heading
            .trim_start_matches('#')
            .trim()
            .to_lowercase()
            .replace(' ', "-");
        words.replace(|c: char| !c.is_alphanumeric() && c != '-', "")
    };
    for (page, text) in pages() {
        for found in link.captures_iter(&text) {
            let target = match &found[1] {
                "" => page.clone(),
                name => page.with_file_name(name),
            };
            assert!(target.exists(), "{page:?}: {}", &found[0]);
            if let Some(anchor) = found.get(2) {
                let linked = std::fs::read_to_string(target).unwrap();
                let mut headings = linked.lines().filter(|line| line.starts_with('#'));
                assert!(
                    headings.any(|it| anchor_of(it) == anchor.as_str()),
                    "{page:?}: {}",
                    &found[0]
                );
            }
        }
    }
}

/// The example is format version 1, which every release must keep reading.
#[test]
fn the_example_configuration_loads_and_takes_effect() {
    let run = crdgate(
        &["check", "--config", "examples/config.yaml", "-"],
        "{apiVersion: example.com/v1beta1, kind: Widget}",
    );
    assert!(
        run.status == 1
            && run
                .stdout
                .contains("is removed in widget-operator 3; use example.com/v1"),
        "{run:?}"
    );
}

/// The chart's schema repeats the configuration's keys, so that Helm refuses a mistyped one.
#[test]
fn the_chart_takes_every_family_and_every_key_of_the_webhook() {
    let parse = |text| serde_json::from_str::<serde_json::Value>(text).unwrap();
    let chart = parse(include_str!("../../charts/crdgate/values.schema.json"));
    let chart = &chart["properties"]["config"]["properties"];
    let schema = parse(include_str!("../../docs/configuration.schema.json"));
    let keys = |object: &serde_json::Value| -> Vec<String> {
        object.as_object().unwrap().keys().cloned().collect()
    };
    for key in keys(&schema["properties"]) {
        let is_for_files = ["exclude", "crds"].contains(&key.as_str());
        assert!(is_for_files || chart.get(&key).is_some(), "{key}");
    }
    for (key, definition) in [("versions", "Versions"), ("watch", "Watch")] {
        for inner in keys(&schema["definitions"][definition]["properties"]) {
            assert!(
                chart[key]["properties"].get(&inner).is_some(),
                "{key}.{inner}"
            );
        }
    }

    let pattern = chart["rules"]["propertyNames"]["pattern"].as_str().unwrap();
    let pattern = Regex::new(pattern).unwrap();
    let families = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/rules"));
    for family in families.unwrap().map(Result::unwrap) {
        let name = family.file_name().into_string().unwrap();
        assert!(!family.path().is_dir() || pattern.is_match(&name), "{name}");
    }
}
