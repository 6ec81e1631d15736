//! Verdicts follow the controllers that run in the cluster.

use serde_json::{Value, json};

use crate::support::crds::{self, CILIUM, ENVOY};
use crate::support::objects::{named, object};
use crate::support::{ControlPlane, Gate, eventually};

const FEATURE_OFF: &str = "controller/feature-off";

fn envoy_gateway_config(has_backends: bool) -> Value {
    let mut config = named("v1", "ConfigMap", "kube-system/envoy-gateway-config");
    let file = format!("extensionApis: {{enableBackend: {has_backends}}}");
    config["data"] = json!({"envoy-gateway.yaml": file});
    config
}

fn follows_the_config_map(values: Value) {
    let plane = ControlPlane::start();
    plane
        .api
        .install(&[crds::open(ENVOY, "v1alpha1", "Backend")]);
    plane.api.apply(&envoy_gateway_config(false)).ok();
    let Gate { plane, .. } = &Gate::start_on(plane, values, 1);
    let spec = json!({"endpoints": [{"ip": {"address": "192.0.2.40", "port": 80}}]});
    let backend = object(
        &format!("{ENVOY}/v1alpha1"),
        "Backend",
        "default/printer",
        spec,
    );
    let write = || plane.api.dry_run(&backend);

    eventually(write, |reply| reply.is_ok() && reply.warns(FEATURE_OFF));
    plane.api.apply(&envoy_gateway_config(true)).ok();
    eventually(write, |reply| reply.is_silent());
    plane.api.apply(&envoy_gateway_config(false)).ok();
    eventually(write, |reply| reply.warns("extensionApis.enableBackend"));
    plane.api.delete(&envoy_gateway_config(false)).ok();
    eventually(write, |reply| reply.is_silent());
}

#[test]
#[ignore = "needs kube-apiserver: it serves the watch"]
fn a_finding_goes_away_when_the_controllers_config_map_changes() {
    follows_the_config_map(json!({}));
}

#[test]
#[ignore = "needs kube-apiserver: it serves the watch"]
fn the_watch_of_every_config_map_does_not_hide_the_controllers() {
    follows_the_config_map(json!({"config": {"watch": {"configMaps": true}}}));
}

fn cilium_agent(tag: &str) -> Value {
    let labels = json!({"k8s-app": "cilium"});
    let container = json!({"name": "agent", "image": format!("quay.io/cilium/cilium:{tag}")});
    let spec = json!({
        "selector": {"matchLabels": labels},
        "template": {"metadata": {"labels": labels}, "spec": {"containers": [container]}},
    });
    object("apps/v1", "DaemonSet", "kube-system/cilium", spec)
}

#[test]
#[ignore = "needs kube-apiserver: it serves the watch"]
fn a_rule_of_some_releases_refuses_only_once_such_a_release_is_found() {
    const NO_RULES: &str = "cilium/policy-no-rules";
    let plane = ControlPlane::start();
    plane
        .api
        .install(&[crds::open(CILIUM, "v2", "CiliumNetworkPolicy")]);
    let Gate {
        plane, replicas, ..
    } = &Gate::start_on(plane, json!({}), 1);
    let spec = json!({"endpointSelector": {}, "ingress": []});
    let policy = object("cilium.io/v2", "CiliumNetworkPolicy", "default/deny", spec);
    let write = || plane.api.dry_run(&policy);

    assert!(write().is_ok() && write().warns(NO_RULES));
    plane.api.apply(&cilium_agent("v1.19.4")).ok();
    eventually(write, |reply| reply.refuses(NO_RULES));
    let labels = r#"controller="Cilium",source="DaemonSet/kube-system/cilium",version="1.19""#;
    replicas[0].await_metric(&format!("crdgate_controller_info{{{labels}}}"), 1);
    plane.api.apply(&cilium_agent("v1.16.9")).ok();
    eventually(write, |reply| reply.is_ok() && reply.warns(NO_RULES));
}
