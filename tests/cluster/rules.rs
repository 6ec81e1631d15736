//! What kubectl shows to the person who applies an object.

use serde_json::{Value, json};

use crate::support::crds::{self, CILIUM, ENVOY, GATEWAY};
use crate::support::objects::{REVERSED, named, object, pool, reversed_pool};
use crate::support::{ControlPlane, Gate, items};

#[test]
#[ignore = "needs kube-apiserver: kubectl talks to it"]
fn kubectl_is_refused_what_cilium_would_drop() {
    let plane = ControlPlane::start();
    plane
        .api
        .install(&[crds::open(CILIUM, "v2", "CiliumNetworkPolicy")]);
    let Gate {
        plane, replicas, ..
    } = &Gate::start_on(
        plane,
        json!({"config": {"versions": {"cilium": "1.20"}}}),
        1,
    );

    let default_deny = |ingress: Value| {
        object(
            "cilium.io/v2",
            "CiliumNetworkPolicy",
            "default/deny",
            json!({"endpointSelector": {}, "ingress": ingress}),
        )
    };
    plane
        .kubectl_apply(default_deny(json!([])))
        .exits(1)
        .says("cilium/policy-no-rules")
        .says("ingress: [{}]");
    assert_eq!(
        plane.kubectl_apply(default_deny(json!([{}]))).ok().stderr,
        ""
    );

    plane
        .kubectl_apply(reversed_pool("backwards"))
        .exits(1)
        .says(REVERSED)
        .says("spec.blocks[0].stop");
    let mut stored = pool("stored", 10, 19);
    stored["apiVersion"] = "cilium.io/v2alpha1".into();
    plane
        .kubectl_apply(stored)
        .ok()
        .says("Warning: deprecated/version")
        .says("use cilium.io/v2");
    replicas[0].await_neighbours("CiliumLoadBalancerIPPool", 1);
    plane
        .kubectl_apply(pool("overlapping", 19, 29))
        .exits(1)
        .says("cilium/lb-pool-overlap")
        .says("stored");
    assert_eq!(
        plane.kubectl_apply(pool("adjacent", 20, 29)).ok().stderr,
        ""
    );

    let report = plane
        .crdgate(
            &["check", "--cluster", "--output=json"],
            pool("in-a-file", 5, 10),
        )
        .exits(1)
        .json();
    let rules: Vec<_> = items(&report["objects"][0]["findings"])
        .map(|finding| &finding["rule"])
        .collect();
    assert_eq!(rules, ["cilium/lb-pool-overlap"]);
    assert_eq!(report["objects"][0]["schema"], "cluster");
}

fn gateway_api(kind: &str, name: &str, spec: Value) -> Value {
    object(&format!("{GATEWAY}/v1"), kind, name, spec)
}

#[test]
#[ignore = "needs kube-apiserver: kubectl talks to it"]
fn kubectl_is_told_why_a_route_or_proxy_will_not_work() {
    let plane = ControlPlane::start();
    plane.api.install(
        &["Gateway", "HTTPRoute", "ReferenceGrant"].map(|kind| crds::open(GATEWAY, "v1", kind)),
    );
    plane.api.install(&[
        crds::gateway_classes(),
        crds::open(ENVOY, "v1alpha1", "EnvoyProxy"),
    ]);
    plane.api.apply(&named("v1", "Namespace", "shop")).ok();
    plane
        .api
        .apply(&object(
            "v1",
            "Service",
            "shop/cart",
            json!({"ports": [{"port": 80}]}),
        ))
        .ok();
    for (name, controller) in [
        ("envoy", "gateway.envoyproxy.io/gatewayclass-controller"),
        ("cilium", "io.cilium/gateway-controller"),
    ] {
        plane
            .api
            .apply(&gateway_api(
                "GatewayClass",
                name,
                json!({"controllerName": controller}),
            ))
            .ok();
        let spec = json!({
            "gatewayClassName": name,
            "listeners": [{"name": "web", "port": 80, "protocol": "HTTP"}],
        });
        plane
            .api
            .apply(&gateway_api("Gateway", &format!("default/{name}"), spec))
            .ok();
    }
    let Gate {
        plane, replicas, ..
    } = &Gate::start_on(plane, json!({}), 1);
    for (kind, count) in [("GatewayClass", 2), ("Gateway", 2), ("ReferenceGrant", 0)] {
        replicas[0].await_neighbours(kind, count);
    }

    let route = |gateway: &str, header: &str| {
        let modifier = json!({"set": [{"name": "x-offer", "value": header}]});
        let rule = json!({"backendRefs": [{"namespace": "shop", "name": "cart", "port": 80}],
                          "filters": [{"type": "RequestHeaderModifier", "requestHeaderModifier": modifier}]});
        gateway_api(
            "HTTPRoute",
            "default/cart",
            json!({"parentRefs": [{"name": gateway}], "rules": [rule]}),
        )
    };
    plane
        .kubectl_apply(route("envoy", "none"))
        .ok()
        .says("Warning: gateway/reference-not-granted");
    let grant = json!({"from": [{"group": GATEWAY, "kind": "HTTPRoute", "namespace": "default"}],
                       "to": [{"group": "", "kind": "Service"}]});
    plane
        .api
        .apply(&gateway_api("ReferenceGrant", "shop/routes", grant))
        .ok();
    replicas[0].await_neighbours("ReferenceGrant", 1);
    assert_eq!(
        plane
            .kubectl_apply(route("envoy", "half"))
            .ok()
            .says("configured")
            .stderr,
        ""
    );

    plane
        .kubectl_apply(route("envoy", "50% off"))
        .exits(1)
        .says("envoy/format-string-syntax");
    assert_eq!(
        plane
            .kubectl_apply(route("cilium", "50% off"))
            .ok()
            .says("configured")
            .stderr,
        ""
    );

    let bootstrap = json!({"bootstrap": {"type": "Merge", "value": "admin: ["}});
    let proxy = object(
        &format!("{ENVOY}/v1alpha1"),
        "EnvoyProxy",
        "default/fleet",
        bootstrap,
    );
    plane
        .kubectl_apply(proxy)
        .exits(1)
        .says("envoy/bootstrap-unparsable");
}
