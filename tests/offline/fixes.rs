//! `check --fix`, and how a report words its findings.

use std::path::Path;

use crate::repository::{NONE, check_in, gateway_in_infra, route};
use crate::support::{crdgate_in, folder};

const SERVICE: &str = "apiVersion: v1\nkind: Service\nmetadata: {name: shop, namespace: data}\nspec: {ports: [{port: 80, targetPort: 8080}]}";

fn read(top: &Path, name: &str) -> String {
    std::fs::read_to_string(top.join(name)).unwrap()
}

#[test]
fn a_repair_changes_only_its_value_even_inside_a_patch() {
    let kustomization = "resources: [gateway.yaml, route.yaml]\r\npatches:\r\n  - target: {kind: HTTPRoute}\r\n    patch: |\r\n      \
                         # why\r\n      - {op: replace, path: /spec/parentRefs/0/sectionName, value: 'htpt'} # kept\r\n";
    let top = folder(&[
        ("kustomization.yaml", kustomization),
        ("gateway.yaml", &gateway_in_infra()),
        ("route.yaml", &route("http")),
    ]);
    let shown = crdgate_in(top.path(), &["check", ".", "--fix", "--dry-run"], "").stdout;
    assert!(shown.contains("'http'"), "{shown}");
    assert_eq!(read(top.path(), "kustomization.yaml"), kustomization);

    let sarif = crdgate_in(top.path(), &["check", ".", "-o", "sarif"], "").json();
    let replacement =
        &sarif["runs"][0]["results"][0]["fixes"][0]["artifactChanges"][0]["replacements"][0];
    assert_eq!(
        replacement["deletedRegion"],
        serde_json::json!({"startLine": 6, "startColumn": 68, "endColumn": 74})
    );

    assert_eq!(check_in(top.path(), &["--fix"]), NONE);
    assert_eq!(
        read(top.path(), "kustomization.yaml"),
        kustomization.replace("htpt", "http")
    );
}

#[test]
fn a_grant_is_added_and_a_port_corrected() {
    let across = route("http").replace(
        "name: web, port: 80",
        "name: shop, namespace: data, port: 8080",
    );
    let top = folder(&[
        ("route.yaml", &across),
        ("service.yaml", SERVICE),
        ("gateway.yaml", &gateway_in_infra()),
    ]);
    assert_eq!(
        check_in(
            top.path(),
            &[
                "--complete",
                "--only",
                "gateway/reference-not-granted,gateway/backend-port-missing",
                "--fix"
            ]
        ),
        NONE
    );
    assert_eq!(read(top.path(), "route.yaml"), across.replace("8080", "80"));
    assert!(read(top.path(), "service.yaml").starts_with(&format!(
        "{SERVICE}\n---\napiVersion: gateway.networking.k8s.io/v1beta1\nkind: ReferenceGrant\n"
    )));
}

#[test]
fn nothing_is_changed_if_a_repair_brings_in_a_finding() {
    // The listener that was meant takes no routes from this namespace.
    let gateway = gateway_in_infra().replace("All", "Same");
    let top = folder(&[
        ("gateway.yaml", &gateway),
        (
            "route.yaml",
            &route("htpt").replace("name: web}", "name: web, namespace: shop}"),
        ),
    ]);
    let before = read(top.path(), "route.yaml");
    let run = crdgate_in(top.path(), &["check", ".", "--fix"], "");
    assert!(
        run.stderr
            .contains("would bring in gateway/route-not-allowed"),
        "{run:?}"
    );
    assert_eq!(read(top.path(), "route.yaml"), before);
}

#[test]
fn one_cause_is_shown_once_with_its_advice() {
    let second = route("gone").replace("{name: web}", "{name: other}");
    let top = folder(&[
        ("a.yaml", &route("gone")),
        ("b.yaml", &second),
        ("gateway.yaml", &gateway_in_infra()),
    ]);
    assert_eq!(check_in(top.path(), &[]).len(), 2);
    for format in ["text", "markdown"] {
        let report = crdgate_in(top.path(), &["check", ".", "-o", format], "").stdout;
        assert_eq!(report.matches("has no listener").count(), 1, "{report}");
        assert!(
            report.contains("HTTPRoute other at b.yaml:5") && report.contains("Pick one of"),
            "{report}"
        );
    }
}

#[test]
fn a_markdown_fence_is_named() {
    let top = folder(&[("a.yaml", &format!("```yaml\n{SERVICE}\n```\n"))]);
    let run = crdgate_in(top.path(), &["check", "."], "");
    assert!(
        run.status == 1 && run.stdout.contains("Markdown fence"),
        "{run:?}"
    );
}

#[test]
fn a_policy_gets_the_port_of_the_pod() {
    let shop = Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/shop");
    let names = ["cart.yaml", "gateway.yaml", "policy.yaml"];
    let texts = names.map(|name| read(&shop, name));
    let files: Vec<_> = names
        .into_iter()
        .zip(texts.iter().map(String::as_str))
        .collect();
    let top = folder(&files);
    assert_eq!(check_in(top.path(), &["--fix"]), NONE);
    assert_eq!(
        read(top.path(), "policy.yaml"),
        texts[2].replace(r#"port: "80""#, r#"port: "8080""#)
    );
}
