//! What kubectl shows to the person whose change breaks other objects.

use serde_json::{Value, json};

use crate::support::crds::{self, GATEWAY};
use crate::support::objects::{named, object};
use crate::support::{ControlPlane, Gate, eventually};

fn gateway(listener: &str) -> Value {
    let public = json!({"from": "Selector", "selector": {"matchLabels": {"public": "yes"}}});
    let listener = json!({"name": listener, "port": 80, "protocol": "HTTP", "allowedRoutes": {"namespaces": public}});
    let spec = json!({"gatewayClassName": "edge", "listeners": [listener]});
    object(&format!("{GATEWAY}/v1"), "Gateway", "default/edge", spec)
}

fn service(port: u16) -> Value {
    object(
        "v1",
        "Service",
        "shop/cart",
        json!({"ports": [{"port": port}]}),
    )
}

/// A route in `shop` that works, with crdgate installed.
fn shop(values: Value) -> Gate {
    let plane = ControlPlane::start();
    plane
        .api
        .install(&["Gateway", "HTTPRoute"].map(|kind| crds::open(GATEWAY, "v1", kind)));
    let mut namespace = named("v1", "Namespace", "shop");
    namespace["metadata"]["labels"] = json!({"public": "yes"});
    let route = json!({
        "parentRefs": [{"name": "edge", "namespace": "default", "sectionName": "web"}],
        "rules": [{"backendRefs": [{"name": "cart", "port": 80}]}],
    });
    let route = object(&format!("{GATEWAY}/v1"), "HTTPRoute", "shop/cart", route);
    for object in [namespace, service(80), gateway("web"), route] {
        plane.kubectl_apply(object).ok();
    }
    let gate = Gate::start_on(plane, values, 1);
    // The watches have listed everything once each of these has its say.
    for probe in ["service/cart --namespace=shop", "gateway/edge"] {
        let delete = format!("delete {probe} --dry-run=server");
        eventually(
            || kubectl(&gate, &delete).stderr,
            |said| said.contains("impact/"),
        );
    }
    let unlabel = "label namespace shop public- --dry-run=server";
    eventually(
        || kubectl(&gate, unlabel).stderr,
        |said| said.contains("impact/"),
    );
    gate
}

fn kubectl(gate: &Gate, line: &str) -> crate::support::Run {
    gate.plane.kubectl(&line.split(' ').collect::<Vec<_>>(), "")
}

#[test]
#[ignore = "needs kube-apiserver: kubectl talks to it"]
fn kubectl_is_warned_of_what_an_update_or_delete_breaks() {
    let gate = shop(json!({}));
    let plane = &gate.plane;
    assert_eq!(
        kubectl(&gate, "annotate service/cart --namespace=shop a=b")
            .ok()
            .stderr,
        ""
    );
    plane
        .kubectl_apply(service(8080))
        .ok()
        .says("Warning: impact/change-breaks-others")
        .says("gateway/backend-port-missing");
    plane
        .kubectl_apply(gateway("http"))
        .ok()
        .says("Warning: impact/change-breaks-others")
        .says("HTTPRoute \"shop/cart\"");
    plane.kubectl_apply(gateway("web")).ok();
    kubectl(&gate, "delete gateway/edge")
        .ok()
        .says("Warning: impact/delete-breaks-others")
        .says("gateway/parent-missing");
}

#[test]
#[ignore = "needs kube-apiserver: kubectl talks to it"]
fn at_the_level_error_people_are_refused_and_cleaning_up_is_not() {
    let gate =
        shop(json!({"config": {"rules": {"impact": "error"}}, "webhook": {"bypassUsers": []}}));
    kubectl(&gate, "label namespace shop public-")
        .exits(1)
        .says("gateway/route-not-allowed");
    kubectl(&gate, "delete gateway/edge")
        .exits(1)
        .says("impact/delete-breaks-others");
    let collector = "--as=system:serviceaccount:kube-system:generic-garbage-collector --as-group=system:masters";
    kubectl(
        &gate,
        &format!("delete gateway/edge --dry-run=server {collector}"),
    )
    .ok();

    // No controller runs here, so the Namespace stays terminating.
    let delete_service = "delete service/cart --namespace=shop";
    kubectl(&gate, delete_service).exits(1);
    kubectl(&gate, "delete namespace shop --wait=false").ok();
    eventually(
        || kubectl(&gate, delete_service).status,
        |status| *status == Some(0),
    );
}

#[test]
#[ignore = "needs kube-apiserver: kubectl talks to it"]
fn a_network_policy_is_warned_of_the_route_that_it_cuts_off() {
    let gate = shop(json!({}));
    let plane = &gate.plane;
    let labels = json!({"app": "cart"});
    let pod = json!({"containers": [{"name": "cart", "image": "example.com/cart"}]});
    let spec = json!({
        "selector": {"matchLabels": labels},
        "template": {"metadata": {"labels": labels}, "spec": pod},
    });
    plane
        .kubectl_apply(object("apps/v1", "Deployment", "shop/cart", spec))
        .ok();
    let mut service = service(80);
    service["spec"] = json!({"selector": labels, "ports": [{"port": 80, "targetPort": 8080}]});
    plane.kubectl_apply(service).ok();

    let said_of_opening = |port: u16| {
        let spec = json!({"podSelector": {}, "ingress": [{"ports": [{"port": port}]}]});
        let policy = object(
            "networking.k8s.io/v1",
            "NetworkPolicy",
            "shop/only-web",
            spec,
        );
        let apply = ["apply", "--dry-run=server", "--filename=-"];
        plane.kubectl(&apply, policy.to_string()).ok().stderr
    };
    eventually(
        || said_of_opening(80),
        |said| said.contains("traffic/route-blocked") && said.contains("HTTPRoute \"shop/cart\""),
    );
    assert_eq!(said_of_opening(8080), "");
}
