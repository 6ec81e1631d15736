//! Properties of the `gateway/` rules. Their cases are in `examples/rules/gateway/`.

use serde_json::json;

use crate::engine::rules::testing::Scene;

const TWO_ROUTES: &str = "
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: new}
spec: {parentRefs: [{name: edge}], rules: [{filters: [{type: RequestRedirect}]}]}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: old}
spec: {parentRefs: [{name: edge}], rules: [{filters: [{type: RequestRedirect}]}]}
---
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge}
spec: {gatewayClassName: envoy, listeners: [{name: web, port: 80, protocol: HTTP}]}
";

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
    let mut scene = Scene::new(TWO_ROUTES);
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
