//! What release 0.1.0 read or wrote still opens. These fixtures never change.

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
