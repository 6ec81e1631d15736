//! `trace` and `exposure` on a cluster, where the test writes what controllers would.

use serde_json::{Value, json};

use crate::support::ControlPlane;
use crate::support::crds::{self, GATEWAY};
use crate::support::objects::{named, object};

const URL: &str = "http://shop.example.com/";

fn with_status(mut crd: Value) -> Value {
    let version = &mut crd["spec"]["versions"][0];
    version["subresources"] = json!({"status": {}});
    version["schema"]["openAPIV3Schema"]["properties"]["status"] =
        json!({"type": "object", "x-kubernetes-preserve-unknown-fields": true});
    crd
}

fn conditions(sort: &str, is_true: bool, generation: u8) -> Value {
    let (status, reason) = if is_true {
        ("True", sort)
    } else {
        ("False", "Refused")
    };
    json!([{"type": sort, "status": status, "reason": reason, "observedGeneration": generation}])
}

fn slice(is_ready: bool) -> Value {
    let mut slice = named("discovery.k8s.io/v1", "EndpointSlice", "default/cart-1");
    slice["metadata"]["labels"] = json!({
        "kubernetes.io/service-name": "cart",
        "endpointslice.kubernetes.io/managed-by": "endpointslice-controller.k8s.io",
    });
    slice["addressType"] = "IPv4".into();
    slice["endpoints"] = json!([{"addresses": ["192.0.2.7"], "conditions": {"ready": is_ready}}]);
    slice
}

fn application() -> [Value; 2] {
    let labels = json!({"app": "cart"});
    let pod = json!({"containers": [{"name": "cart", "image": "cart"}]});
    let pods = json!({"selector": {"matchLabels": labels}, "template": {"metadata": {"labels": labels}, "spec": pod}});
    [
        object("apps/v1", "Deployment", "default/cart", pods),
        object(
            "v1",
            "Service",
            "default/cart",
            json!({"selector": labels, "ports": [{"port": 80}]}),
        ),
    ]
}

#[test]
#[ignore = "needs kube-apiserver: it keeps status and generations"]
fn what_is_not_accepted_or_has_no_ready_endpoint_is_not_ok() {
    let plane = ControlPlane::start();
    let api = &plane.api;
    let kinds = [
        crds::gateway_classes(),
        crds::open(GATEWAY, "v1", "Gateway"),
        crds::open(GATEWAY, "v1", "HTTPRoute"),
    ];
    api.install(&kinds.map(with_status));
    let version = format!("{GATEWAY}/v1");
    let class = object(
        &version,
        "GatewayClass",
        "main",
        json!({"controllerName": "example.com/gateway"}),
    );
    let listener = json!({"name": "web", "port": 80, "protocol": "HTTP"});
    let gateway = object(
        &version,
        "Gateway",
        "default/edge",
        json!({"gatewayClassName": "main", "listeners": [listener]}),
    );
    let rules = json!([{"backendRefs": [{"name": "cart", "port": 80}]}]);
    let mut route = object(
        &version,
        "HTTPRoute",
        "default/cart",
        json!({"parentRefs": [{"name": "edge"}], "rules": rules}),
    );
    for one in [&class, &gateway, &route, &slice(true)]
        .into_iter()
        .chain(&application())
    {
        api.apply(one).ok();
    }
    let allowed = || {
        let traced = plane
            .crdgate(&["trace", "--cluster", "--url", URL, "-o", "json"], "")
            .json();
        let listed = plane
            .crdgate(&["exposure", "--cluster", "-o", "json"], "")
            .json();
        assert_eq!(
            listed["scopes"][0]["ways"][0]["arrives"], traced["allowed"],
            "{traced}"
        );
        traced["allowed"].clone()
    };
    let report_on_gateway = |is_programmed, serves_listener| {
        let listener =
            json!({"name": "web", "conditions": conditions("Programmed", serves_listener, 1)});
        api.set_status(&gateway, json!({"conditions": conditions("Programmed", is_programmed, 1), "listeners": [listener]}));
    };
    let report_on_route = |route: &Value, is_accepted| {
        let parent = json!({"parentRef": {"name": "edge"}, "conditions": conditions("Accepted", is_accepted, 1)});
        api.set_status(route, json!({"parents": [parent]}));
    };

    assert_eq!(allowed(), Value::Null, "no controller has spoken");
    api.set_status(
        &class,
        json!({"conditions": conditions("Accepted", true, 1)}),
    );
    report_on_gateway(true, true);
    report_on_route(&route, true);
    assert_eq!(allowed(), true);

    for (is_programmed, serves_listener, expected) in [
        (false, true, false),
        (true, false, false),
        (true, true, true),
    ] {
        report_on_gateway(is_programmed, serves_listener);
        assert_eq!(allowed(), expected);
    }
    for is_ready in [false, true] {
        api.apply(&slice(is_ready)).ok();
        assert_eq!(allowed(), is_ready);
    }
    report_on_route(&route, false);
    assert_eq!(allowed(), false);
    route["spec"]["hostnames"] = json!(["shop.example.com"]);
    api.apply(&route).ok();
    assert_eq!(
        allowed(),
        Value::Null,
        "the status is of an earlier generation"
    );
}

#[test]
#[ignore = "needs kube-apiserver: it holds the base"]
fn diff_compares_a_file_with_the_ingress_in_the_cluster() {
    let plane = ControlPlane::start();
    let version = "networking.k8s.io/v1";
    let class = object(
        version,
        "IngressClass",
        "nginx",
        json!({"controller": "k8s.io/ingress-nginx"}),
    );
    let backend = json!({"service": {"name": "cart", "port": {"number": 80}}});
    let paths = json!([{"path": "/", "pathType": "Prefix", "backend": backend}]);
    let rules = json!([{"host": "shop.example.com", "http": {"paths": paths}}]);
    let open = object(
        version,
        "Ingress",
        "default/cart",
        json!({"ingressClassName": "nginx", "rules": rules}),
    );
    let mut guarded = open.clone();
    guarded["metadata"]["annotations"] = json!({"nginx.ingress.kubernetes.io/auth-type": "basic"});
    for one in [&class, &guarded].into_iter().chain(&application()) {
        plane.api.apply(one).ok();
    }
    let traced = plane
        .crdgate(&["trace", "--cluster", "--url", URL, "-o", "json"], "")
        .json();
    assert_eq!(
        json!([traced["allowed"], traced["guards"]]),
        json!([true, ["basic-auth"]])
    );

    let diff =
        |file: &Value| plane.crdgate(&["diff", "--cluster", "--fail-on", "unguarded", "-"], file);
    diff(&guarded).ok().says("No change");
    diff(&open).exits(1).says("no longer behind basic auth");
}
