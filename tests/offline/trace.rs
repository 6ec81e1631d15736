//! `crdgate trace`, and the same questions under `expect`.

use serde_json::{Value, json};

use crate::support::{crdgate, crdgate_in, folder};

const GATEWAY: &str = include_str!("../../examples/shop/gateway.yaml");
const CART: &str = include_str!("../../examples/shop/cart.yaml");
const POLICY: &str = include_str!("../../examples/shop/policy.yaml");
const URL: &str = "http://shop.example.com/cart";

fn shop(policy: &str, configuration: &str) -> tempfile::TempDir {
    folder(&[
        ("gateway.yaml", GATEWAY),
        ("cart.yaml", CART),
        ("policy.yaml", policy),
        (".crdgate.yaml", configuration),
    ])
}

fn mended_policy() -> String {
    POLICY.replace("\"80\"", "\"8080\"")
}

#[test]
fn the_readme_shows_a_true_trace() {
    let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR"));
    let run = crdgate_in(root, &["trace", "--url", URL, "examples/shop"], "");
    assert_eq!(run.status, 1, "{}", run.stderr);
    assert!(run.stdout.contains("DROP"));
    assert!(
        include_str!("../../README.md").contains(&run.stdout),
        "{}",
        run.stdout
    );
}

#[test]
fn a_request_arrives_once_the_pods_port_is_open() {
    let files = shop(&mended_policy(), "{}");
    let run = crdgate_in(
        files.path(),
        &["trace", "--url", URL, "-o", "json", "."],
        "",
    );
    let answer = run.json();
    assert_eq!(run.status, 0);
    assert_eq!(answer["allowed"], true);
    assert_eq!(answer["backend"], "shop/cart");
    let last = answer["steps"].as_array().unwrap().last().unwrap();
    assert!(last["file"].as_str().unwrap().ends_with("policy.yaml"));
    assert_eq!(last["line"], 12);
}

#[test]
fn a_url_that_no_route_serves_shows_the_nearest_miss() {
    let files = shop(POLICY, "{}");
    let run = crdgate_in(
        files.path(),
        &["trace", "--url", "http://shop.example.com/carts", "."],
        "",
    );
    assert_eq!(run.status, 1);
    assert!(
        run.stdout.contains("only PathPrefix /cart"),
        "{}",
        run.stdout
    );
}

#[test]
fn a_connection_is_judged_on_the_pods_port() {
    let files = shop(&mended_policy(), "{}");
    let answer = |from, to, port| {
        let args = [
            "trace", "--from", from, "--to", to, "--port", port, "-o", "json", ".",
        ];
        let answer = crdgate_in(files.path(), &args, "").json();
        json!([answer["allowed"], answer["deniedAt"]])
    };
    assert_eq!(
        answer("entity/remote-node", "Service/shop/cart", "80"),
        json!([true, null])
    );
    assert_eq!(
        answer("entity/remote-node", "Deployment/shop/cart", "80"),
        json!([false, "ingress"])
    );
    assert_eq!(
        answer("192.0.2.1", "Deployment/shop/cart", "8080/TCP"),
        json!([false, "ingress"])
    );
}

#[test]
fn a_question_about_nothing_is_a_failure_to_run() {
    let files = shop(POLICY, "{}");
    let args = [
        "trace",
        "--from",
        "entity/world",
        "--to",
        "Deployment/shop/gone",
        "--port",
        "80",
        ".",
    ];
    let run = crdgate_in(files.path(), &args, "");
    assert_eq!(run.status, 2);
    assert!(run.stderr.contains("shop/gone"), "{}", run.stderr);
}

#[test]
fn check_fails_on_a_broken_expectation_unless_it_sees_too_little() {
    let expect = format!("expect:\n  - {{url: \"{URL}\", backend: shop/cart}}\n");
    let working = shop(&mended_policy(), &expect);
    assert_eq!(crdgate_in(working.path(), &["check", "."], "").status, 0);
    assert_eq!(
        crdgate_in(working.path(), &["check", "policy.yaml"], "").status,
        0
    );

    let broken = shop(POLICY, &expect);
    let run = crdgate_in(broken.path(), &["check", "."], "");
    assert_eq!(run.status, 1);
    for shown in ["traffic/expectation-broken", ".crdgate.yaml:2"] {
        assert!(run.stdout.contains(shown), "{}", run.stdout);
    }

    let status_against = |base: &tempfile::TempDir| {
        let args = ["check", ".", "--base", base.path().to_str().unwrap()];
        crdgate_in(broken.path(), &args, "").status
    };
    assert_eq!(status_against(&working), 1);
    assert_eq!(status_against(&shop(POLICY, &expect)), 0);
}

fn object(kind: &str, name: &str, spec: Value) -> Value {
    let version = if kind == "Service" {
        "v1"
    } else {
        "gateway.networking.k8s.io/v1"
    };
    json!({"apiVersion": version, "kind": kind, "metadata": {"name": name}, "spec": spec})
}

fn gateway(listener: Value) -> Value {
    object(
        "Gateway",
        "edge",
        json!({"gatewayClassName": "any", "listeners": [listener]}),
    )
}

fn http_listener() -> Value {
    json!({"name": "http", "port": 80, "protocol": "HTTP"})
}

/// A route to the Service of its own name.
fn route(name: &str, hostname: &str, prefix: &str) -> Value {
    let rule = json!({
        "matches": [{"path": {"value": prefix}}],
        "backendRefs": [{"name": name, "port": 80}],
    });
    let spec = json!({"parentRefs": [{"name": "edge"}], "hostnames": [hostname], "rules": [rule]});
    object("HTTPRoute", name, spec)
}

fn backend_among(url: &str, objects: &[&Value]) -> Value {
    let services = ["a", "b"].map(|name| object("Service", name, json!({"ports": [{"port": 80}]})));
    let items: Vec<_> = objects.iter().copied().chain(&services).collect();
    let list = json!({"apiVersion": "v1", "kind": "List", "items": items}).to_string();
    crdgate(&["trace", "--url", url, "-o", "json", "-"], &list).json()["backend"].take()
}

#[test]
fn a_more_specific_hostname_outranks_a_longer_path() {
    let longer = route("a", "*.example.com", "/cart");
    let exact = route("b", "shop.example.com", "/");
    assert_eq!(
        backend_among(URL, &[&gateway(http_listener()), &longer, &exact]),
        "default/b"
    );
}

#[test]
fn between_equal_routes_the_older_wins_and_then_the_first_by_name() {
    let edge = gateway(http_listener());
    let [mut a, mut b] = ["a", "b"].map(|name| route(name, "shop.example.com", "/"));
    a["metadata"]["creationTimestamp"] = "2025-01-01T00:00:00Z".into();
    b["metadata"]["creationTimestamp"] = "2025-01-01T00:00:00Z".into();
    assert_eq!(backend_among(URL, &[&edge, &b, &a]), "default/a");
    b["metadata"]["creationTimestamp"] = "2024-01-01T00:00:00Z".into();
    assert_eq!(backend_among(URL, &[&edge, &a, &b]), "default/b");
}

#[test]
fn a_listener_serves_only_its_kinds_and_its_protocol() {
    let route = route("a", "shop.example.com", "/");
    let mut listener = http_listener();
    let over_tls = "https://shop.example.com:80/cart";
    assert_eq!(
        backend_among(URL, &[&gateway(listener.clone()), &route]),
        "default/a"
    );
    assert_eq!(
        backend_among(over_tls, &[&gateway(listener.clone()), &route]),
        Value::Null
    );
    listener["allowedRoutes"] = json!({"kinds": [{"kind": "GRPCRoute"}]});
    assert_eq!(
        backend_among(URL, &[&gateway(listener), &route]),
        Value::Null
    );
}

#[test]
fn a_listener_set_serves_only_where_its_gateway_allows_it() {
    let mut edge = gateway(json!({"name": "other", "port": 8080, "protocol": "HTTP"}));
    let spec = json!({"parentRef": {"name": "edge"}, "listeners": [http_listener()]});
    let set = object("ListenerSet", "more", spec);
    let mut route = route("a", "shop.example.com", "/");
    route["spec"]["parentRefs"] = json!([{"kind": "ListenerSet", "name": "more"}]);
    assert_eq!(backend_among(URL, &[&edge, &set, &route]), Value::Null);
    edge["spec"]["allowedListeners"] = json!({"namespaces": {"from": "Same"}});
    assert_eq!(backend_among(URL, &[&edge, &set, &route]), "default/a");
}

#[test]
fn the_controllers_configuration_changes_the_answer() {
    let allowed_with = |policy: &str, installation: &str| {
        let input = [GATEWAY, CART, policy, installation].join("---\n");
        crdgate(&["trace", "--url", URL, "-o", "json", "-"], &input).json()["allowed"].take()
    };
    let cilium = |data: &str| {
        format!(
            "apiVersion: v1\nkind: ConfigMap\nmetadata: {{name: cilium-config, namespace: kube-system}}\ndata: {{{data}}}\n"
        )
    };
    assert_eq!(
        allowed_with(POLICY, &cilium("enable-policy: default")),
        false
    );
    assert_eq!(
        allowed_with(POLICY, &cilium("policy-audit-mode: 'true'")),
        Value::Null
    );
    assert_eq!(
        allowed_with("", &cilium("enable-policy: always")),
        Value::Null
    );

    let from_proxies = "fromEndpoints: [{matchLabels: {io.kubernetes.pod.namespace: proxies}}]";
    let policy = mended_policy().replace("fromEntities: [cluster]", from_proxies);
    let envoy_gateway_in = |namespace: &str| {
        let release = json!({
            "apiVersion": "helm.toolkit.fluxcd.io/v2",
            "kind": "HelmRelease",
            "metadata": {"name": "eg", "namespace": namespace},
            "spec": {"chart": {"spec": {"chart": "gateway-helm"}}},
        });
        format!("{release}\n")
    };
    assert_eq!(allowed_with(&policy, ""), Value::Null);
    // The chart may bring policies of its own, for the proxies' egress.
    assert_eq!(
        allowed_with(&policy, &envoy_gateway_in("proxies")),
        Value::Null
    );
    assert_eq!(allowed_with(&policy, &envoy_gateway_in("elsewhere")), false);
}
