//! Look-alikes of the `envoy/` rules, accepted and flagged side by side.

use serde_json::{Value, json};

use crate::engine::model::Shape;
use crate::engine::model::release::Version;
use crate::engine::rules::gateway::prelude::*;
use crate::engine::rules::testing::Scene;

/// An EnvoyPatchPolicy with one operation on the listener `shop/edge/web`, and its Gateway.
macro_rules! listener_patch {
    ($operation:expr) => {
        listener_patch!("shop/edge/web", $operation)
    };
    ($name:expr, $operation:expr) => {
        concat!(
            patch_policy!(
                "Gateway, name: edge",
                "config.listener.v3.Listener",
                $name,
                $operation
            ),
            gateway!()
        )
    };
}

macro_rules! patch_policy {
    ($target:expr, $resource:expr, $name:expr, $operation:expr) => {
        envoy_api!(
            "EnvoyPatchPolicy",
            "tuning",
            concat!(
                "targetRef: {group: gateway.networking.k8s.io, kind: ",
                $target,
                "}"
            ),
            "type: JSONPatch",
            "jsonPatches:",
            concat!("- type: type.googleapis.com/envoy.", $resource),
            concat!("  name: ", $name),
            concat!("  operation: ", $operation)
        )
    };
}

const ENVOY_CONTROLLER: &str = "gateway.envoyproxy.io/gatewayclass-controller";
const LOOK_AHEAD: &str = route!(
    "matches: [{path: {type: RegularExpression, value: '/(?!a)'}}]",
    "backendRefs: [{name: cart, port: 8080}]"
);

/// The findings as `severity name`, joined by commas.
fn verdict(scene: &Scene) -> String {
    let findings = scene.findings();
    let each = findings.iter().map(|f| {
        format!(
            "{} {}",
            f.severity.as_str(),
            f.rule.trim_start_matches("envoy/")
        )
    });
    each.collect::<Vec<_>>().join(", ")
}

/// Puts each text in the place of `HERE`.
#[track_caller]
fn assert_verdicts(template: &str, cases: &[(&str, &str)]) {
    for (text, expected) in cases {
        assert_eq!(
            verdict(&Scene::new(&template.replace("HERE", text))),
            *expected,
            "{text}"
        );
    }
}

#[test]
fn a_route_is_judged_only_as_far_as_envoy_gateway_serves_it() {
    assert_eq!(verdict(&Scene::new(LOOK_AHEAD)), "error regex-invalid");
    assert_eq!(
        verdict(&Scene::new(
            &LOOK_AHEAD.replace(ENVOY_CONTROLLER, "io.cilium/gateway-controller")
        )),
        ""
    );
    let second_parent = LOOK_AHEAD.replace(
        "[{name: edge}]",
        "[{name: edge}, {group: '', kind: Service, name: cart}]",
    );
    assert_eq!(
        verdict(&Scene::new(&second_parent)),
        "warning regex-invalid"
    );
    assert_eq!(
        verdict(&Scene::new(&LOOK_AHEAD.replace(", namespace: shop", ""))),
        "warning regex-invalid"
    );
}

#[test]
fn the_configuration_stands_in_for_a_class() {
    let mut scene = Scene::new(&LOOK_AHEAD.replace(class!(), ""));
    assert_eq!(verdict(&scene), "");
    scene
        .settings
        .gateway_classes
        .insert("envoy".into(), ENVOY_CONTROLLER.into());
    assert_eq!(verdict(&scene), "error regex-invalid");
}

#[test]
fn a_patch_takes_its_parents_from_the_stored_route() {
    let mut scene = Scene {
        shape: Shape::Patch,
        ..Scene::new(LOOK_AHEAD)
    };
    let stored = scene.object.clone();
    scene.object["spec"]["parentRefs"] = Value::Null;
    assert_eq!(verdict(&scene), "");
    scene.others.push(stored);
    assert_eq!(verdict(&scene), "error regex-invalid");
}

#[test]
fn an_older_release_turns_a_newer_check_into_a_warning() {
    let mut scene = Scene::new(concat!(
        policy!(
            "ClientTrafficPolicy",
            "tls: {ciphers: ['[AES128-SHA|AES256-SHA]']}"
        ),
        gateway!("listeners: [{name: web, port: 443, protocol: HTTPS}]")
    ));
    assert_eq!(verdict(&scene), "error tls-parameter-unknown");
    scene.settings.versions.envoy_gateway = Version(1, 7);
    assert_eq!(verdict(&scene), "warning tls-parameter-unknown");
}

#[test]
fn a_listener_with_one_usable_certificate_is_not_refused() {
    let template = concat!(
        gateway!(
            "listeners: [{name: web, port: 443, protocol: HTTPS, tls: {certificateRefs: [HERE]}}]"
        ),
        document!(
            "v1",
            "Secret",
            "name: good, namespace: shop",
            "type: kubernetes.io/tls",
            "data: {tls.crt: eA==, tls.key: eA==}"
        ),
        document!(
            "v1",
            "Secret",
            "name: opaque, namespace: shop",
            "data: {tls.crt: eA==, tls.key: eA==}"
        )
    );
    assert_verdicts(
        template,
        &[
            ("{name: good}", ""),
            ("{name: opaque}", "warning referent-content"),
            ("{kind: ConfigMap, name: good}", "error reference-kind"),
            (
                "{kind: ConfigMap, name: good}, {name: good}",
                "warning reference-kind",
            ),
        ],
    );
}

#[test]
fn an_authority_is_read_under_its_key_or_under_the_only_one() {
    let template = concat!(
        envoy_api!(
            "Backend",
            "stock",
            "tls: {caCertificateRefs: [{group: '', kind: ConfigMap, name: ca}]}"
        ),
        document!(
            "v1",
            "ConfigMap",
            "name: ca, namespace: shop",
            "data: {HERE}"
        )
    );
    assert_verdicts(
        template,
        &[
            ("ca.crt: x, note: x", ""),
            ("root.pem: x", ""),
            ("root.pem: x, note: x", "warning referent-content"),
        ],
    );
}

#[test]
fn bootstrap_fragments() {
    assert_verdicts(
        proxy!("bootstrap: {type: Merge, value: 'HERE'}"),
        &[
            ("", ""),
            ("a: [", "error bootstrap-unparsable"),
            ("stats_flush_interval: 5", "error bootstrap-unparsable"),
            ("stats_flush_interval: 250ms", ""),
            (
                "dynamicResources: {ldsConfig: {initialFetchTimeout: 9s, resourceApiVersion: 2}}",
                "",
            ),
            (
                "dynamic_resources: {ads_config: {set_node_on_first_message_only: false}}",
                "",
            ),
            (
                "dynamic_resources: {ads_config: {request_timeout: 9s}}",
                "error bootstrap-xds-changed",
            ),
            (
                "dynamic_resources: {ads_config: {novelty: 1}}",
                "warning bootstrap-xds-changed",
            ),
            (
                "dynamic_resources: {ads_config: {grpc_services: [{envoy_grpc: {cluster_name: xds_cluster}}]}}",
                "error bootstrap-xds-changed",
            ),
            ("static_resources: {clusters: [{name: a}, {name: b}]}", ""),
            (
                "static_resources: {clusters: [{name: a}, {name: a}]}",
                "error bootstrap-duplicate-name",
            ),
        ],
    );
}

#[test]
fn bootstrap_patches() {
    assert_verdicts(
        proxy!("bootstrap: {type: JSONPatch, jsonPatches: [HERE]}"),
        &[
            (
                "{op: replace, path: /static_resources/clusters/-1/connect_timeout, value: 9s}",
                "",
            ),
            (
                "{op: replace, path: /static_resources/clusters/3/connect_timeout, value: 9s}",
                "error bootstrap-patch-misses",
            ),
            (
                "{op: replace, path: /admin/address/socket_address/port_value, value: 1}",
                "",
            ),
            (
                "{op: add, path: /stats_sinks/-, value: {name: a}}, {op: replace, path: /stats_sinks/0/name, value: b}",
                "",
            ),
            (
                "{op: remove, path: /admin}, {op: test, path: /admin, value: {}}",
                "error bootstrap-patch-misses",
            ),
            (
                "{op: copy, from: /tracing, path: /node}",
                "error bootstrap-patch-misses",
            ),
            (
                "{op: add, jsonPath: '$.admin', path: a, value: 1}, {op: remove, path: /admin/a}",
                "",
            ),
            ("{op: remove, path: /static_resources/clusters/0}", ""),
            (
                "{op: remove, path: /static_resources/clusters/2}",
                "error bootstrap-xds-changed",
            ),
            (
                "{op: replace, path: /dynamic_resources/cds_config/initial_fetch_timeout, value: 9s}",
                "",
            ),
        ],
    );
}

#[test]
fn no_series_of_bootstrap_patches_panics() {
    let mut random = fastrand::Rng::with_seed(7);
    let mut scene = Scene::new(proxy!("bootstrap: {type: JSONPatch}"));
    for _ in 0..300 {
        let mut operation = |_| {
            let segments = [
                "/static_resources",
                "/clusters",
                "/admin",
                "/0",
                "/9",
                "/-",
                "/-1",
                "/-0",
                "/-9",
                "/",
                "/~",
            ];
            let [path, from] = [(); 2].map(|()| {
                (0..random.usize(..4))
                    .map(|_| random.choice(segments).unwrap())
                    .collect::<String>()
            });
            match random
                .choice(["add", "add", "replace", "remove", "move", "copy"])
                .unwrap()
            {
                "remove" => json!({"op": "remove", "path": path}),
                op @ ("move" | "copy") => json!({"op": op, "path": path, "from": from}),
                op => {
                    json!({"op": op, "path": path, "value": random.choice([json!([]), json!({}), json!(1)])})
                }
            }
        };
        scene.object["spec"]["bootstrap"]["jsonPatches"] = (0..4).map(&mut operation).collect();
        assert!(
            scene
                .findings()
                .iter()
                .all(|finding| finding.rule.starts_with("envoy/bootstrap-"))
        );
    }
}

#[test]
fn workload_patches() {
    let template = proxy!(
        "provider:",
        "  type: Kubernetes",
        "  kubernetes:",
        "    envoyDeployment:",
        "      initContainers: [{name: warm, image: warm}]",
        "      patch: {value: {spec: {template: HERE}}}"
    );
    assert_verdicts(
        template,
        &[
            ("{spec: {initContainers: [{name: warm, tty: true}]}}", ""),
            (
                "{spec: {initContainers: [{name: cold, tty: true}]}}",
                "error infra-patch-shape",
            ),
            (
                "{spec: {containers: [{name: envoy, resources: {limits: {cpu: 1}}}, {name: gone, $patch: delete}]}}",
                "",
            ),
            (
                "{spec: {containers: [{name: envoy}, {$patch: replace}]}}",
                "error infra-patch-shape",
            ),
            (
                "{spec: {containers: [{name: envoy, ports: [{name: web, hostPort: 80}]}]}}",
                "error infra-patch-shape",
            ),
            ("{metadata: {annotations: {scrape: 'true'}}}", ""),
            (
                "{metadata: {annotations: {scrape: true}}}",
                "error infra-patch-shape",
            ),
            ("{spec: {hostnetwork: true, volumes: null}}", ""),
            ("{spec: {hostNet: true}}", "warning field-ignored"),
        ],
    );
}

#[test]
fn xds_patches() {
    assert_verdicts(
        listener_patch!("{HERE}"),
        &[
            ("op: add, path: /statPrefix, value: ''", ""),
            (
                "op: replace, path: /statPrefix, value: a",
                "warning patch-path-misses",
            ),
            (
                "op: add, path: /metadata/filter_metadata/myKey/timeout, value: 5m",
                "",
            ),
            (
                "op: add, path: /a, value: {typedConfig: {'@type': t, value: {timeout: 5m}}}",
                "",
            ),
            (
                "op: add, path: /a, value: {typedConfig: {'@type': t, idleTimeout: 5m}}",
                "error patch-value-shape",
            ),
            ("op: add, path: /a/typed_config, value: {}", ""),
            (
                "op: add, path: /a/typed_config, value: {b: 1}",
                "error patch-value-shape",
            ),
            (
                "op: add, jsonPath: '..http_filters', path: '-', value: {name: a}",
                "warning patch-filter-after-router",
            ),
            (
                "op: add, jsonPath: 'filter_chains[0', path: a, value: 0",
                "error json-patch-path-syntax",
            ),
        ],
    );
    assert_verdicts(
        listener_patch!("HERE", "{op: add, path: /a, value: 1}"),
        &[
            ("tcp-80", ""),
            ("shop/edge/shop/extra/alt", ""),
            ("shop/edge/web-quic", ""),
            ("blog/edge/web", "warning patch-resource-name"),
        ],
    );
}

#[test]
fn a_log_format_that_no_sink_reads_is_not_judged() {
    assert_verdicts(
        proxy!("telemetry: {accessLog: {HERE}}"),
        &[
            (
                "settings: [{format: {type: Text, text: 5%}, sinks: [{type: File}]}]",
                "error format-string-syntax",
            ),
            (
                "settings: [{format: {type: Text, text: 5%}, sinks: [{type: File}]}], disable: true",
                "",
            ),
            (
                "settings: [{format: {type: JSON, text: 5%, json: {a: b}}, sinks: [{type: File}]}]",
                "",
            ),
        ],
    );
}

#[test]
fn jwt_issuers() {
    assert_verdicts(
        concat!(
            policy!(
                "SecurityPolicy",
                "jwt: {providers: [{name: a, issuer: 'HERE'}]}"
            ),
            gateway!()
        ),
        &[
            ("the shop", ""),
            ("urn:shop:id", ""),
            ("https://[2001:db8::1]", ""),
            ("robot@shop.example", ""),
            ("192.0.2.7:8443", "error jwt-provider"),
            ("https://id.example:port", "error jwt-provider"),
            ("robot@", "error jwt-provider"),
        ],
    );
}

#[test]
fn a_policy_that_also_serves_http_is_not_refused_for_tcp() {
    let template = envoy_api!(
        "SecurityPolicy",
        "all",
        "cors: {}",
        "targetSelectors: [{kind: TCPRoute}, {kind: HERE}]"
    );
    assert_verdicts(
        template,
        &[
            ("TCPRoute", "error security-policy-on-tcp"),
            ("HTTPRoute", "warning security-policy-on-tcp"),
        ],
    );
}

#[test]
fn a_rate_limit_block_that_type_passes_over_is_not_judged() {
    let template = concat!(
        policy!(
            "BackendTrafficPolicy",
            "rateLimit: {type: HERE, global: {}, local: {rules: [{}, {}]}}"
        ),
        gateway!()
    );
    assert_verdicts(
        template,
        &[("Global", ""), ("Local", "error rate-limit-rules")],
    );
}

#[test]
fn ports_do_not_collide_when_the_proxy_keeps_them_as_they_are() {
    let template = concat!(
        bare_gateway!(
            "listeners: [{name: a, port: 80, protocol: HTTP}, {name: b, port: 10080, protocol: HTTP}]"
        ),
        class_with_proxy!(
            "provider: {type: Kubernetes, kubernetes: {useListenerPortAsContainerPort: HERE}}"
        )
    );
    assert_verdicts(
        template,
        &[("true", ""), ("false", "warning listener-port-reserved")],
    );
}
