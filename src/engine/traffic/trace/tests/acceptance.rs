//! What a controller does not take carries no traffic.

use super::*;

fn to_a() -> String {
    route("HTTPRoute", "r", &format!("rules: [{}]", rule("", "a")))
}

#[test]
fn a_listener_is_served_only_when_its_controller_takes_it() {
    let https = |rest: &str| format!("{{name: tls, port: 443, protocol: HTTPS, {rest}}}");
    let sound = https("tls: {certificateRefs: [{name: tls}]}");
    for (controller, listeners, expected) in [
        (ENVOY, sound.clone(), "Yes 200 a"),
        (
            ENVOY,
            https("tls: {certificateRefs: [{name: gone}, {name: tls}]}"),
            "Yes 200 a",
        ),
        (
            ENVOY,
            https("tls: {certificateRefs: [{name: gone}]}"),
            "No 404 -",
        ),
        (ENVOY, https(""), "No 404 -"),
        ("example.com/cloud", https(""), "Unknown 200 a"),
        (
            ENVOY,
            https(
                "tls: {certificateRefs: [{name: tls}]}, allowedRoutes: {kinds: [{kind: \
                    HTTPRoute}, {kind: TCPRoute}]}",
            ),
            "No 404 -",
        ),
        (
            ENVOY,
            format!("{sound}, {{name: raw, port: 443, protocol: TCP}}"),
            "No 404 -",
        ),
        (
            CILIUM,
            format!("{sound}, {{name: raw, port: 443, protocol: TCP}}"),
            "Unknown 200 a",
        ),
    ] {
        let site = site(controller, &listeners, &to_a());
        assert_eq!(outcome(&site, "https://a.test/"), expected, "{listeners}");
    }
}

#[test]
fn a_gateway_needs_its_class_and_its_parameters() {
    let gateway = |spec: &str| {
        format!(
            "{}Gateway edge {{spec: {{listeners: [{HTTP}], {spec}}}}}",
            to_a()
        )
    };
    let parameters = "gatewayClassName: main, infrastructure: {parametersRef: {group: \
        gateway.envoyproxy.io, kind: EnvoyProxy, name: gone}}";
    for spec in ["gatewayClassName: gone", parameters] {
        assert_eq!(
            outcome(&site(ENVOY, HTTP, &gateway(spec)), "http://a.test/"),
            "No 404 -"
        );
    }
}

#[test]
fn a_rule_that_is_dropped_leaves_its_requests_to_the_next() {
    let both = "path: {value: /x}}, {path: {type: RegularExpression, value: '(?=x)'}";
    let spec = format!("rules: [{}, {}]", rule(both, "b"), rule("", "a"));
    let site = site(ENVOY, HTTP, &route("HTTPRoute", "r", &spec));
    assert_eq!(outcome(&site, "http://a.test/x"), "Yes 200 a");
}

#[test]
fn every_share_is_followed() {
    let with_weights = |weights: [u8; 2]| {
        let [a, gone] = weights;
        let spec = format!(
            "rules: [{{backendRefs: [{{name: a, port: 80, weight: {a}}}, {{name: gone, port: \
                80, weight: {gone}}}]}}]"
        );
        outcome(
            &site(ENVOY, HTTP, &route("HTTPRoute", "r", &spec)),
            "http://a.test/",
        )
    };
    assert_eq!(
        [[9, 1], [1, 0], [0, 1]].map(with_weights),
        ["Unknown 200 a", "Yes 200 a", "No 500 -"]
    );
}

#[test]
fn a_service_needs_something_behind_it() {
    let slice = |ready| {
        format!(
            "EndpointSlice a {{metadata: {{labels: {{kubernetes.io/service-name: a}}}}, \
                endpoints: [{{conditions: {{ready: {ready}}}}}]}}"
        )
    };
    for (change, expected) in [
        (slice(true), "Yes"),
        (slice(false), "No"),
        (
            "Service a {spec: {selector: {app: typo}, ports: [{port: 80}]}}".to_owned(),
            "No",
        ),
        (
            "Deployment a {spec: {replicas: 0, template: {metadata: {labels: {app: a}}}}}"
                .to_owned(),
            "Unknown",
        ),
    ] {
        let site = site(ENVOY, HTTP, &(to_a() + &change));
        assert_eq!(
            outcome(&site, "http://a.test/"),
            format!("{expected} 200 a"),
            "{change}"
        );
    }
}
