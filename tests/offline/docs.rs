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
    let run = crdgate(
        &["check", "--only", "cilium", "examples/default-deny.yaml"],
        "",
    );
    assert_eq!(run.status, 1);
    assert!(
        include_str!("../../README.md").contains(&run.stdout),
        "{}",
        run.stdout
    );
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
