//! The docs show what the binary prints.

use crate::support::crdgate;

#[test]
fn the_rules_page_is_current() {
    let page = crdgate(&["explain", "--markdown"], "").stdout;
    assert!(
        page == include_str!("../../docs/rules.md"),
        "run: cargo run -- explain --markdown > docs/rules.md"
    );
}

#[test]
fn the_readme_opens_with_real_output() {
    let examples: Vec<_> = include_str!("../../README.md")
        .split("```console\n$ crdgate ")
        .skip(1)
        .collect();
    assert!(examples.len() > 2);
    for example in examples {
        let (command, rest) = example.split_once('\n').unwrap();
        let run = crdgate(&command.split(' ').collect::<Vec<_>>(), "");
        assert_eq!(run.stdout, rest.split("```").next().unwrap(), "{command}");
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
    let pattern = regex::Regex::new(pattern).unwrap();
    let families = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/rules"));
    for family in families.unwrap().map(Result::unwrap) {
        let name = family.file_name().into_string().unwrap();
        assert!(!family.path().is_dir() || pattern.is_match(&name), "{name}");
    }
}
