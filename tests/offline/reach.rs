//! `crdgate reach`, on the example of its page.

use serde_json::json;

use crate::support::crdgate;

const EXAMPLE: &str = "examples/reach";

#[test]
fn the_page_shows_what_the_command_prints() {
    let run = crdgate(&["reach", EXAMPLE, "--to", "StatefulSet/data/postgres"], "");
    assert!(run.stdout.contains("all of shop"), "{}", run.stdout);
    assert!(
        include_str!("../../docs/reach.md").contains(&run.stdout),
        "{}",
        run.stdout
    );
}

#[test]
fn json_has_exact_ports_and_the_unprotected_workloads() {
    let report = crdgate(
        &[
            "reach",
            EXAMPLE,
            "--from",
            "Deployment/shop/cart",
            "-o",
            "json",
        ],
        "",
    )
    .json();
    let scope = &report["scopes"][0];
    let mut connections = scope["connections"].as_array().unwrap().iter();
    let to_database = connections
        .find(|it| it["to"] == json!(["StatefulSet/data/postgres"]))
        .unwrap();
    assert_eq!(to_database["ports"], json!({"TCP": [[5432, 5432]]}));
    assert_eq!(to_database["sure"], true);
    assert_eq!(
        scope["unprotected"],
        json!([
            "Deployment/legacy/wiki",
            "Deployment/shop/cart",
            "Deployment/shop/web"
        ])
    );
}

#[test]
fn a_filter_that_names_nothing_is_an_error() {
    for filter in [
        "--to=Deployment/shop/crat",
        "--from=fqdn/example.com",
        "--namespace=sohp",
    ] {
        let run = crdgate(&["reach", EXAMPLE, filter], "");
        assert_eq!((run.status, run.stdout.as_str()), (2, ""), "{filter}");
        assert!(run.stderr.contains("stands for no"), "{}", run.stderr);
    }
}

#[test]
fn a_name_stays_text_in_every_format() {
    let pod = json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "a\"]\n<b>|", "namespace": "x"}});
    for (format, shown) in [
        ("text", "a\"]\\n<b>|"),
        ("markdown", "` Pod x/a\"]\\n<b>\\|"),
        ("mermaid", "a#34;#93;#92;n#60;b#62;#124;"),
        ("dot", "a\\\"]\\\\n<b>|"),
    ] {
        let run = crdgate(&["reach", "-", "-o", format], &pod.to_string());
        assert!(run.stdout.contains(shown), "{}", run.stdout);
    }
}
