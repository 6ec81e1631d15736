//! Look-alikes of the `gateway/` rules, accepted and flagged side by side.

use serde_json::json;

use super::prelude::*;
use crate::engine::model::Shape;
use crate::engine::model::lookup::Coverage;
use crate::engine::rules::testing::Scene;

const NOTHING: [&str; 0] = [];

fn lines(documents: &str) -> Vec<String> {
    Scene::new(documents).lines()
}

/// Moves the first document to another namespace.
fn from_namespace(namespace: &str, documents: &str) -> String {
    documents.replacen("namespace: shop", &format!("namespace: {namespace}"), 1)
}

fn created(scene: &mut Scene, own: &str, others: &str) {
    scene.object["metadata"]["creationTimestamp"] = json!(own);
    scene
        .others
        .iter_mut()
        .for_each(|other| other["metadata"]["creationTimestamp"] = json!(others));
}

macro_rules! redirect_under {
    ($name:expr, $parent:expr $(, $line:expr)*) => {
        gateway_api!(
            "HTTPRoute", $name, concat!("parentRefs: [", $parent, "]") $(, $line)*,
            "rules: [{filters: [{type: RequestRedirect, requestRedirect: {scheme: https}}]}]"
        )
    };
}

macro_rules! listener_set {
    ($name:expr, $listener:expr) => {
        gateway_api!(
            "ListenerSet",
            $name,
            "parentRef: {name: edge}",
            concat!("listeners: [", $listener, "]")
        )
    };
}

macro_rules! open_gateway {
    () => {
        gateway!(
            "allowedListeners: {namespaces: {from: All}}",
            "listeners: [{name: web, port: 80, protocol: HTTP}]"
        )
    };
}

#[test]
fn an_unknown_neighbour_is_silence() {
    let documents = gateway_api!(
        "HTTPRoute",
        "cart",
        "parentRefs: [{name: edge}]",
        "rules: [{backendRefs: [{name: a, namespace: b, port: 1}]}]"
    );
    assert_eq!(lines(documents).len(), 3);
    for coverage in [Coverage::Partial, Coverage::Stale] {
        assert_eq!(
            Scene {
                coverage,
                ..Scene::new(documents)
            }
            .lines(),
            NOTHING
        );
    }
}

#[test]
fn mesh_parents_and_foreign_backends_are_left_alone() {
    assert_eq!(
        lines(redirect_under!(
            "cart",
            "{group: '', kind: Service, name: cart}"
        )),
        NOTHING
    );
    assert_eq!(
        lines(route!(
            "backendRefs: [{group: pools.example, kind: Pool, name: a, namespace: b, port: 1}]"
        )),
        NOTHING
    );
    assert_eq!(
        lines(route!(
            "backendRefs: [{group: apps, kind: Deployment, name: cart, port: 1}]"
        )),
        ["warning envoy/reference-kind spec.rules[0].backendRefs[0]"]
    );
}

#[test]
fn a_grant_counts_only_for_its_kinds_namespace_and_name() {
    let findings = |from: &str, to: &str| {
        let route = route!("backendRefs: [{name: invoices, namespace: billing, port: 80}]");
        let service = document!(
            "v1",
            "Service",
            "name: invoices, namespace: billing",
            "spec: {ports: [{port: 80}]}"
        );
        let grant = document!(
            "gateway.networking.k8s.io/v1",
            "ReferenceGrant",
            "name: g, namespace: billing",
            "spec: SPEC"
        );
        let spec = format!(
            "{{from: [{{group: gateway.networking.k8s.io, {from}}}], to: [{{group: '', {to}}}]}}"
        );
        Scene::new(&[route, service, &grant.replace("SPEC", &spec)].concat()).findings()
    };
    let (from, to) = (
        "kind: HTTPRoute, namespace: shop",
        "kind: Service, name: invoices",
    );
    assert_eq!(findings(from, to), []);
    assert_eq!(findings(from, "kind: Service"), []);
    for (from, to) in [
        ("kind: GRPCRoute, namespace: shop", to),
        ("kind: HTTPRoute, namespace: blog", to),
        (from, "kind: Service, name: refunds"),
        (from, "kind: Secret"),
    ] {
        let message = &findings(from, to)[0].message;
        assert!(message.contains(r#"in namespace "billing" with from: [{group: "gateway.networking.k8s.io", kind: HTTPRoute, namespace: "shop"}]"#), "{message}");
    }
}

#[test]
fn a_namespace_selector_sees_the_name_label_and_needs_the_namespace() {
    let documents = concat!(
        redirect_under!("cart", "{name: edge, namespace: shop}"),
        gateway!(
            "listeners:",
            "- name: web",
            "  port: 80",
            "  protocol: HTTP",
            "  allowedRoutes: {namespaces: {from: Selector, selector: {matchLabels: {kubernetes.io/metadata.name: blog}}}}"
        ),
        document!("v1", "Namespace", "name: blog"),
        document!("v1", "Namespace", "name: wiki")
    );
    assert_eq!(lines(&from_namespace("blog", documents)), NOTHING);
    assert_eq!(
        lines(&from_namespace("wiki", documents)),
        ["warning gateway/route-not-allowed spec.parentRefs[0]"]
    );
    assert_eq!(lines(&from_namespace("unseen", documents)), NOTHING);
}

#[test]
fn the_listeners_of_a_listener_set_are_not_the_gateways() {
    let surroundings = concat!(
        listener_set!("extra", "{name: alt, port: 8080, protocol: HTTP}"),
        open_gateway!()
    );
    assert_eq!(
        lines(
            &[
                redirect_under!("cart", "{kind: ListenerSet, name: extra, sectionName: alt}"),
                surroundings
            ]
            .concat()
        ),
        NOTHING
    );
    assert_eq!(
        lines(
            &[
                redirect_under!("cart", "{name: edge, sectionName: alt}"),
                surroundings
            ]
            .concat()
        ),
        ["warning gateway/parent-section-missing spec.parentRefs[0].sectionName"]
    );
}

#[test]
fn only_envoy_gateway_gives_an_exact_hostname_to_one_listener() {
    let documents = concat!(
        redirect_under!(
            "cart",
            "{name: edge, sectionName: any}",
            "hostnames: [www.example]"
        ),
        gateway!(
            "listeners: [{name: any, port: 80, protocol: HTTP}, {name: www, port: 80, protocol: HTTP, hostname: www.example}]"
        )
    );
    assert_eq!(
        lines(documents),
        ["warning gateway/hostname-no-overlap spec.hostnames"]
    );
    assert_eq!(
        lines(&documents.replace("gateway.envoyproxy.io/", "other.example/")),
        NOTHING
    );
}

#[test]
fn between_listener_sets_the_older_wins_unless_it_lost_to_the_gateway() {
    let mut scene = Scene::new(concat!(
        listener_set!("blue", "{name: db, port: 5432, protocol: TCP}"),
        listener_set!("green", "{name: db, port: 5432, protocol: TCP}"),
        open_gateway!()
    ));
    created(&mut scene, "2026-02-01T00:00:00Z", "2026-01-01T00:00:00Z");
    assert_eq!(
        scene.lines(),
        ["warning gateway/listener-conflict spec.listeners[0].port"]
    );
    created(&mut scene, "2026-01-01T00:00:00Z", "2026-02-01T00:00:00Z");
    assert_eq!(scene.lines(), NOTHING);

    let behind_a_loser = concat!(
        listener_set!(
            "blue",
            "{name: www, port: 80, protocol: HTTP, hostname: www.example}"
        ),
        listener_set!("green", "{name: raw, port: 80, protocol: TCP}"),
        open_gateway!()
    );
    assert_eq!(lines(behind_a_loser), NOTHING);
}

#[test]
fn https_without_tls_is_refused_only_where_it_is_known_not_to_work() {
    let documents = gateway!("listeners: [{name: web, port: 443, protocol: HTTPS}]");
    for (controller, severity) in [
        ("io.cilium/gateway-controller", "error"),
        ("cloud.example/gateway", "warning"),
    ] {
        let documents =
            documents.replace("gateway.envoyproxy.io/gatewayclass-controller", controller);
        assert_eq!(
            lines(&documents),
            [format!(
                "{severity} gateway/listener-tls-missing spec.listeners[0].tls"
            )]
        );
    }
    assert_eq!(
        Scene {
            shape: Shape::Patch,
            ..Scene::new(documents)
        }
        .lines(),
        NOTHING
    );
}

#[test]
fn a_selector_conflicts_with_a_reference_from_either_side() {
    let named = policy!("SecurityPolicy");
    let selecting = envoy_api!(
        "SecurityPolicy",
        "by-label",
        "targetSelectors: [{kind: Gateway, matchLabels: {tier: public}}]"
    );
    let labelled = |tier| {
        gateway!().replacen(
            "name: edge",
            &format!("name: edge, labels: {{tier: {tier}}}"),
            1,
        )
    };
    for (first, second, path) in [
        (named, selecting, "targetRefs"),
        (selecting, named, "targetSelectors"),
    ] {
        let taken = format!("warning gateway/policy-target-taken spec.{path}[0]");
        assert_eq!(
            lines(&[first, second, &labelled("public")].concat()),
            [taken]
        );
        assert_eq!(
            lines(&[first, second, &labelled("private")].concat()),
            NOTHING
        );
    }
}

#[test]
fn a_merged_policy_inherits_a_missing_referent() {
    let documents = concat!(
        envoy_api!(
            "SecurityPolicy",
            "cart",
            "targetRefs: [{group: gateway.networking.k8s.io, kind: HTTPRoute, name: cart}]",
            "mergeType: JSONMerge"
        ),
        policy!("SecurityPolicy", "basicAuth: {users: {name: staff}}"),
        route!("backendRefs: [{name: cart, port: 8080}]")
    );
    assert_eq!(
        lines(documents),
        ["warning gateway/referent-missing spec.mergeType"]
    );
    assert_eq!(
        lines(&documents.replace("mergeType: JSONMerge", "cors: {}")),
        NOTHING
    );
}

#[test]
fn a_route_is_shadowed_only_when_a_rival_holds_all_its_listeners() {
    let gateway = gateway!(
        "listeners: [{name: web, port: 80, protocol: HTTP}, {name: alt, port: 8080, protocol: HTTP}]"
    );
    let (narrow, wide) = (
        redirect_under!("narrow", "{name: edge, sectionName: web}"),
        redirect_under!("wide", "{name: edge}"),
    );
    assert_eq!(lines(&[wide, narrow, gateway].concat()), NOTHING);
    assert_eq!(
        lines(&[narrow, wide, gateway].concat()),
        ["warning gateway/route-shadowed spec.rules[0]"]
    );
    let other_host = redirect_under!("other", "{name: edge}", "hostnames: [blog.example]");
    assert_eq!(lines(&[wide, other_host, gateway].concat()), NOTHING);
}

#[test]
fn matches_are_equal_whatever_their_order_and_spelled_out_defaults() {
    let mut random = fastrand::Rng::with_seed(6);
    let mut spelling = |value: &str| {
        let mut headers = [
            json!({"name": "a", "value": value}),
            json!({"name": "b", "value": "2", "type": "Exact"}),
        ];
        random.shuffle(&mut headers);
        let path = random.choice([
            json!(null),
            json!({}),
            json!({"type": "PathPrefix", "value": "/"}),
        ]);
        json!([{"headers": headers, "path": path}])
    };
    let mut scene = Scene::new(concat!(
        redirect_under!("new", "{name: edge}"),
        redirect_under!("old", "{name: edge}"),
        gateway!()
    ));
    for (value, findings) in [("1", 1), ("3", 0)].repeat(20) {
        scene.object["spec"]["rules"][0]["matches"] = spelling("1");
        scene.others[0]["spec"]["rules"][0]["matches"] = spelling(value);
        assert_eq!(
            scene.lines().len(),
            findings,
            "{} and {}",
            scene.object,
            scene.others[0]
        );
    }
}

#[test]
fn a_grant_may_name_another_projects_kind_of_the_same_name() {
    let granting = |group| {
        gateway_api!("ReferenceGrant", "g", "to: [{group: GROUP, kind: Service}]")
            .replace("GROUP", group)
    };
    assert_eq!(lines(&granting("serving.knative.dev")), NOTHING);
    assert_eq!(
        lines(&granting("core")),
        ["warning gateway/grant-matches-nothing spec.to[0].group"]
    );
}
