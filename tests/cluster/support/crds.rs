//! Small CRDs, under the real kinds' names and under our own.

use serde_json::{Value, json};

use super::objects::{named, plural};

pub const CILIUM: &str = "cilium.io";
pub const ENVOY: &str = "gateway.envoyproxy.io";
pub const GATEWAY: &str = "gateway.networking.k8s.io";

pub fn version(name: &str, spec: Value) -> Value {
    json!({"name": name, "served": true, "storage": false,
           "schema": {"openAPIV3Schema": {"type": "object", "properties": {"spec": spec}}}})
}

/// The last version is the storage version, and the others are deprecated.
pub fn crd(group: &str, kind: &str, scope: &str, mut versions: Vec<Value>) -> Value {
    let last = versions.len() - 1;
    for (index, version) in versions.iter_mut().enumerate() {
        version[if index == last {
            "storage"
        } else {
            "deprecated"
        }] = true.into();
    }
    let mut crd = named(
        "apiextensions.k8s.io/v1",
        "CustomResourceDefinition",
        &format!("{}.{group}", plural(kind)),
    );
    crd["metadata"]["annotations"] =
        json!({"api-approved.kubernetes.io": "unapproved, a stand-in for tests"});
    crd["spec"] = json!({
        "group": group,
        "scope": scope,
        "names": {"kind": kind, "plural": plural(kind)},
        "versions": versions,
    });
    crd
}

fn any_spec(name: &str) -> Value {
    version(
        name,
        json!({"type": "object", "x-kubernetes-preserve-unknown-fields": true}),
    )
}

/// A namespaced kind that takes any spec.
pub fn open(group: &str, name: &str, kind: &str) -> Value {
    crd(group, kind, "Namespaced", vec![any_spec(name)])
}

pub fn gateway_classes() -> Value {
    crd(GATEWAY, "GatewayClass", "Cluster", vec![any_spec("v1")])
}

pub fn pools() -> Value {
    crd(
        CILIUM,
        "CiliumLoadBalancerIPPool",
        "Cluster",
        vec![any_spec("v2alpha1"), any_spec("v2")],
    )
}

/// Each version by its name and the integer fields of its spec.
pub fn widgets(versions: &[(&str, &[&str])]) -> Value {
    let with_fields = |(name, fields): &(&str, &[&str])| {
        let properties: Value = fields
            .iter()
            .map(|field| (*field, json!({"type": "integer"})))
            .collect();
        version(name, json!({"type": "object", "properties": properties}))
    };
    crd(
        "example.com",
        "Widget",
        "Namespaced",
        versions.iter().map(with_fields).collect(),
    )
}
