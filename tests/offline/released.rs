//! What earlier releases read or wrote still opens, and what they printed is still there. These
//! fixtures never change. `0.1.0` is commit 884f669, whose Secret and CRD formats 95daa45 kept.

use crate::support::{crdgate, crdgate_in, folder};

const FIXTURES: &str = "tests/fixtures/0.1.0";

#[test]
fn its_example_configuration_takes_effect() {
    let config = format!("{FIXTURES}/config.yaml");
    let widget = "{apiVersion: example.com/v1beta1, kind: Widget}";
    let run = crdgate(&["check", "--config", &config], widget);
    let advice = "is removed in widget-operator 3; use example.com/v1";
    assert!(run.status == 1 && run.stdout.contains(advice), "{run:?}");
}

#[test]
fn a_configuration_need_not_suit_kubectl() {
    let files = folder(&[("config.yaml", "rules: {\"schema\\/required\": off}\n\t\n")]);
    let run = crdgate_in(files.path(), &["check", "--config", "config.yaml"], "");
    assert_eq!(run.status, 0, "{run:?}");
}

#[test]
fn its_pulled_crds_judge_objects() {
    let crds = format!("{FIXTURES}/crds");
    let widget = "{apiVersion: gateway.networking.k8s.io/v1, kind: Widget, metadata: {name: a}, \
                  spec: {size: large}}";
    let report = crdgate(&["check", "--crds", &crds, "--output", "json"], widget).json();
    assert_eq!(report["objects"][0]["schema"], "file");
    assert_eq!(report["objects"][0]["findings"][0]["rule"], "schema/type");
}

fn assert_has_keys(object: &serde_json::Value, keys: &str) {
    for key in keys.split(' ') {
        assert!(object.get(key).is_some(), "{key} in {object}");
    }
}

#[test]
fn the_configuration_of_95daa45_gives_the_findings_and_the_keys_that_it_gave() {
    let config = "tests/fixtures/95daa45/config.yaml";
    let run = crdgate(
        &["check", "--config", config, "examples/shop", "-o", "json"],
        "",
    );
    assert_eq!(run.status, 1, "{run:?}");
    let report = run.json();
    assert_has_keys(&report["summary"], "objects errors warnings skipped");
    let mut rules = Vec::new();
    for object in report["objects"].as_array().unwrap() {
        assert_has_keys(
            object,
            "apiVersion file findings kind line name namespace omittedFindings schema",
        );
        for finding in object["findings"].as_array().unwrap() {
            assert_has_keys(finding, "column line message path related rule severity");
            rules.push(finding["rule"].as_str().unwrap());
        }
    }
    assert_eq!(
        rules,
        ["traffic/service-port-opened", "traffic/expectation-broken"]
    );
}

#[test]
fn a_trace_has_the_keys_of_95daa45() {
    let url = "http://shop.example.com/cart";
    let trace = crdgate(&["trace", "--url", url, "examples/shop", "-o", "json"], "").json();
    assert_has_keys(&trace, "allowed backend deniedAt status steps");
    assert_has_keys(
        &trace["steps"][0],
        "file line notes object passes path text",
    );
}
