//! What a change breaks: `--context`, `--base`, and the drawing of broken links.

use serde_json::{Value, json};

use crate::support::{crdgate_in, folder};

const ROUTES: &str = "\
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: cart, namespace: shop}
spec:
  parentRefs: [{name: edge, sectionName: web}]
  rules: [{backendRefs: [{name: cart, port: 80}]}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: old-fault, namespace: shop}
spec:
  parentRefs: [{name: edge, sectionName: never-was}]
  rules: [{backendRefs: [{name: old, port: 80}]}]
";

const SERVICE: &str = "\
apiVersion: v1
kind: Service
metadata: {name: cart, namespace: shop}
spec: {ports: [{port: 80}]}
";

fn gateway(listener: &str) -> String {
    format!(
        "apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {{name: edge, namespace: shop}}
spec:
  gatewayClassName: envoy
  listeners: [{{name: {listener}, port: 80, protocol: HTTP}}]
"
    )
}

/// Each finding as `name rule`.
fn findings(report: &Value) -> Vec<String> {
    let mut lines = Vec::new();
    for object in report["objects"].as_array().unwrap() {
        for finding in object["findings"].as_array().unwrap() {
            lines.push(format!(
                "{} {}",
                object["name"].as_str().unwrap(),
                finding["rule"].as_str().unwrap()
            ));
        }
    }
    lines
}

#[test]
fn a_changed_object_names_what_it_breaks_in_the_context() {
    let files = folder(&[
        ("stored/routes.yaml", ROUTES),
        ("stored/gateway.yaml", &gateway("web")),
        ("gateway.yaml", &gateway("http")),
    ]);
    let check = ["check", "gateway.yaml", "--context", "stored"];
    let report = crdgate_in(files.path(), &[&check[..], &["--output=json"]].concat(), "").json();
    assert_eq!(findings(&report), ["edge impact/change-breaks-others"]);
    let related = &report["objects"][0]["findings"][0]["related"];
    assert_eq!(
        related,
        &json!([{"kind": "HTTPRoute", "namespace": "shop", "name": "cart"}])
    );

    let text = crdgate_in(files.path(), &check, "");
    assert!(
        text.status == 0 && text.stdout.contains("routes.yaml:3:"),
        "{text:?}"
    );
}

#[test]
fn a_base_leaves_only_new_findings_and_shows_deletions() {
    let files = folder(&[
        ("base/routes.yaml", ROUTES),
        ("base/gateway.yaml", &gateway("web")),
        ("base/service.yaml", SERVICE),
        ("head/routes.yaml", ROUTES),
        ("head/gateway.yaml", &gateway("http")),
    ]);
    let against_base = |input| {
        findings(
            &crdgate_in(
                files.path(),
                &["check", input, "--base=base", "--output=json"],
                "",
            )
            .json(),
        )
    };
    assert_eq!(
        against_base("head"),
        [
            "cart gateway/parent-section-missing",
            "cart gateway/backend-missing"
        ]
    );
    assert_eq!(against_base("base"), [""; 0]);
}

#[test]
fn a_drawing_has_the_rule_on_each_broken_link() {
    let files = folder(&[
        ("routes.yaml", ROUTES),
        ("gateway.yaml", &gateway("web")),
        ("service.yaml", SERVICE),
    ]);
    let draw = |flags: &[&str]| {
        crdgate_in(
            files.path(),
            &[&["graph", ".", "--complete"], flags].concat(),
            "",
        )
    };
    let drawing = draw(&["--output=json"]).json();
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    let edges = drawing["edges"].as_array().unwrap().iter();
    let edges: Vec<_> = edges
        .map(|edge| {
            [
                &edge["from"]["name"],
                &edge["role"],
                &edge["to"]["name"],
                &edge["rules"][0],
            ]
            .map(text)
        })
        .collect();
    assert_eq!(
        edges,
        [
            ["edge", "class", "envoy", "gateway/class-missing"],
            ["cart", "backend", "cart", ""],
            ["cart", "parent", "edge", ""],
            ["old-fault", "backend", "old", "gateway/backend-missing"],
            [
                "old-fault",
                "parent",
                "edge",
                "gateway/parent-section-missing"
            ],
        ]
    );
    assert_eq!(draw(&[]).stdout.matches("linkStyle").count(), 3);
    assert_eq!(
        draw(&["--output=json", "--namespace=other"]).json()["nodes"],
        json!([])
    );
}

#[test]
fn names_stay_text_in_a_drawing() {
    let name = "a\"] --> <b>&amp;`\\N\n";
    let route = json!({"apiVersion": "gateway.networking.k8s.io/v1", "kind": "HTTPRoute", "metadata": {"name": name}});
    let draw =
        |format| crate::support::crdgate(&["graph", "--output", format], &route.to_string()).stdout;
    let mermaid = "default/a#34;#93; --#62; #60;b#62;#38;amp#59;#96;#92;N#92;n\"]\n";
    assert!(draw("mermaid").ends_with(mermaid), "{}", draw("mermaid"));
    assert!(
        draw("dot").contains(r#"default/a\"] --> <b>&amp;amp;`\\N\\n"]"#),
        "{}",
        draw("dot")
    );
}
