//! `check` finds the controllers of a repository by itself.

use crate::support::{crdgate_in, folder};

const POLICY: &str = "\
apiVersion: cilium.io/v2alpha1
kind: CiliumL2AnnouncementPolicy
metadata: {name: lan}
spec: {loadBalancerIPs: true}
";

fn chart(values: &str) -> String {
    format!("helmCharts: [{{name: cilium, version: 1.19.4, valuesInline: {values}}}]\n")
}

#[test]
fn a_chart_in_another_folder_gives_the_version_and_the_switches() {
    for (values, is_off) in [("{}", true), ("{l2announcements: {enabled: true}}", false)] {
        let repository = folder(&[
            ("cni/kustomization.yaml", &chart(values)),
            ("network/policy.yaml", POLICY),
        ]);
        let run = crdgate_in(repository.path(), &["check", "."], "");
        assert_eq!(
            run.stdout.contains("controller/feature-off"),
            is_off,
            "{run:?}"
        );
        let said = run.stderr.matches("found Cilium 1.19, from Kustomization");
        assert_eq!(said.count(), 1, "{run:?}");
    }
}

#[test]
fn clusters_that_differ_leave_a_switch_unknown() {
    let repository = folder(&[
        (
            "production/kustomization.yaml",
            &chart("{l2announcements: {enabled: true}}"),
        ),
        ("staging/kustomization.yaml", &chart("{}")),
        ("network/policy.yaml", POLICY),
    ]);
    let run = crdgate_in(repository.path(), &["check", "."], "");
    assert!(!run.stdout.contains("controller/feature-off"), "{run:?}");
}

const LOCAL_BACKEND: &str = "\
apiVersion: gateway.networking.k8s.io/v1
kind: GatewayClass
metadata: {name: envoy}
spec: {controllerName: gateway.envoyproxy.io/gatewayclass-controller}
---
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge, namespace: shop}
spec: {gatewayClassName: envoy, listeners: [{name: http, protocol: HTTP, port: 8080}]}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: cart, namespace: shop}
spec:
  parentRefs: [{name: edge}]
  rules: [{backendRefs: [{group: gateway.envoyproxy.io, kind: Backend, name: cart}]}]
---
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: Backend
metadata: {name: cart, namespace: shop}
spec: {endpoints: [{ip: {address: 127.0.0.1, port: 3000}}]}
";

fn envoy_gateway(provider: &str, infrastructure: &str) -> String {
    format!(
        "{{apiVersion: gateway.envoyproxy.io/v1alpha1, kind: EnvoyGateway, provider: \
         {{type: {provider}, custom: {{infrastructure: {{type: {infrastructure}}}}}}}}}"
    )
}

#[test]
fn only_the_host_provider_takes_a_loopback_backend() {
    for (provider, infrastructure, is_taken) in [
        ("Custom", "Host", true),
        ("Custom", "Remote", false),
        ("Kubernetes", "Host", false),
    ] {
        let file = envoy_gateway(provider, infrastructure);
        let repository = folder(&[
            ("envoy-gateway.yaml", &file),
            ("resources/shop.yaml", LOCAL_BACKEND),
        ]);
        let run = crdgate_in(repository.path(), &["check", "."], "");
        for rule in ["envoy/backend-address", "envoy/backend-unusable"] {
            assert_eq!(run.stdout.contains(rule), !is_taken, "{run:?}");
        }
        let said = run.stderr.contains("switches, from EnvoyGateway");
        assert_eq!(said, is_taken, "{run:?}");
        // The file leaves enableBackend out, but it may not be the only installation.
        assert!(!run.stdout.contains("controller/feature-off"), "{run:?}");
    }
}

#[test]
fn a_folder_keeps_the_provider_that_it_installs() {
    let config_map = "{apiVersion: v1, kind: ConfigMap, metadata: {name: envoy-gateway-config}, \
                      data: {envoy-gateway.yaml: 'provider: {type: Kubernetes}'}}";
    let repository = folder(&[
        ("cluster/controller.yaml", config_map),
        ("cluster/shop.yaml", LOCAL_BACKEND),
        ("laptop/controller.yaml", &envoy_gateway("Custom", "Host")),
        ("laptop/resources/shop.yaml", LOCAL_BACKEND),
    ]);
    let arguments = ["check", "--only", "envoy/backend-address", "."];
    let run = crdgate_in(repository.path(), &arguments, "");
    assert!(run.stdout.contains("cluster/shop.yaml"), "{run:?}");
    assert!(!run.stdout.contains("laptop/"), "{run:?}");
}
