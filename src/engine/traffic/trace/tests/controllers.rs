//! Where controllers route alike, and where they differ.

use super::*;

const OTHER: &str = "example.com/gateway";

/// The outcome under Envoy Gateway, Cilium, Traefik and another controller.
fn under_each(routes: &str, request: &str) -> [String; 4] {
    [ENVOY, CILIUM, TRAEFIK, OTHER].map(|it| outcome(&site(it, HTTP, routes), request))
}

fn rules(rules: &[String]) -> String {
    route("HTTPRoute", "r", &format!("rules: [{}]", rules.join(", ")))
}

#[test]
fn only_some_controllers_fall_back_to_a_broader_hostname() {
    let exact = format!(
        "hostnames: [x.a.test], rules: [{}]",
        rule("path: {value: /cart}", "a")
    );
    let broad = format!("hostnames: ['*.a.test'], rules: [{}]", rule("", "b"));
    let routes = route("HTTPRoute", "exact", &exact) + &route("HTTPRoute", "broad", &broad);
    assert_eq!(
        under_each(&routes, "http://x.a.test/"),
        ["No 404 -", "No 404 -", "Yes 200 b", "Yes 200 b"]
    );
    assert_eq!(
        under_each(&routes, "http://x.a.test/cart"),
        ["Yes 200 a"; 4]
    );
}

#[test]
fn a_regular_expression_is_anchored_as_its_controller_has_it() {
    let routes = rules(&[rule(
        "path: {type: RegularExpression, value: '/v[0-9]'}",
        "a",
    )]);
    assert_eq!(under_each(&routes, "http://a.test/v1"), ["Yes 200 a"; 4]);
    assert_eq!(
        under_each(&routes, "http://a.test/v1/x"),
        ["No 404 -", "No 404 -", "Yes 200 a", "Unknown 200 a"]
    );
}

#[test]
fn a_method_outranks_two_headers_except_under_envoy_gateway() {
    let headers = "headers: [{name: x, value: '1'}, {name: z, value: '1'}]";
    let routes = rules(&[rule("method: GET", "a"), rule(headers, "b")]);
    assert_eq!(
        under_each(&routes, "http://a.test/ x:1 z:1"),
        ["Yes 200 b", "Yes 200 a", "Yes 200 a", "Yes 200 a"]
    );
}

#[test]
fn files_do_not_say_which_of_two_equal_routes_is_older() {
    let to = |name| route("HTTPRoute", name, &format!("rules: [{}]", rule("", name)));
    assert_eq!(
        under_each(&(to("a") + &to("b")), "http://a.test/"),
        ["Unknown 200 a"; 4]
    );
}

#[test]
fn envoy_gateway_can_keep_the_order_of_rules() {
    let routes = rules(&[rule("", "a"), rule("path: {value: /cart}", "b")]);
    let keeping = format!(
        "{routes}EnvoyProxy p {{spec: {{preserveRouteOrder: true}}}}
        GatewayClass main {{spec: {{controllerName: {ENVOY}, parametersRef: \
            {{group: gateway.envoyproxy.io, kind: EnvoyProxy, name: p, namespace: shop}}}}}}"
    );
    assert_eq!(
        outcome(&site(ENVOY, HTTP, &routes), "http://a.test/cart"),
        "Yes 200 b"
    );
    assert_eq!(
        outcome(&site(ENVOY, HTTP, &keeping), "http://a.test/cart"),
        "Yes 200 a"
    );
}

#[test]
fn a_filters_cookies_are_conditions() {
    let filter = "{type: ExtensionRef, extensionRef: {group: gateway.envoyproxy.io, kind: \
        HTTPRouteFilter, name: f}}";
    let canary = format!("{{filters: [{filter}], backendRefs: [{{name: b, port: 80}}]}}");
    let more = rules(&[rule("", "a"), canary])
        + "HTTPRouteFilter f {spec: {matches: [{cookies: [{name: t, value: '1'}]}]}}";
    let site = site(ENVOY, HTTP, &more);
    assert_eq!(outcome(&site, "http://a.test/"), "Yes 200 a");
    assert_eq!(outcome(&site, "http://a.test/ cookie:s=2;t=1"), "Yes 200 b");
}

#[test]
fn traefiks_listener_is_dialled_on_its_services_port() {
    let listener = "{name: web, port: 8000, protocol: HTTP}";
    let routes = rules(&[rule("", "a")]);
    assert_eq!(
        outcome(&site(TRAEFIK, listener, &routes), "http://a.test/"),
        "Yes 200 a"
    );
    assert_eq!(
        outcome(&site(ENVOY, listener, &routes), "http://a.test/"),
        "No 404 -"
    );
}

#[test]
fn grpc_calls_and_streams_are_followed() {
    let listeners = format!(
        "{HTTP}, {{name: sni, port: 443, protocol: TLS, tls: {{mode: Passthrough}}}}, {{name: \
            raw, port: 81, protocol: TCP}}"
    );
    let routes = [
        route(
            "GRPCRoute",
            "g",
            &format!("rules: [{}]", rule("method: {service: shop.Cart}", "a")),
        ),
        route(
            "TLSRoute",
            "t",
            "hostnames: [a.test], rules: [{backendRefs: [{name: b, port: 80}]}]",
        ),
        route(
            "TCPRoute",
            "r",
            "rules: [{backendRefs: [{name: c, port: 80}]}]",
        ),
    ];
    let site = site(ENVOY, &listeners, &routes.concat());
    for (request, expected) in [
        ("POST http://a.test/shop.Cart/Add", "Yes 200 a"),
        ("POST http://a.test/shop.Carts/Add", "No 404 -"),
        ("https://a.test/any host:b.test", "Yes 200 b"),
        ("https://b.test/", "No 404 -"),
        ("http://a.test:81/", "Yes 200 c"),
    ] {
        assert_eq!(outcome(&site, request), expected, "{request}");
    }
}

#[test]
fn a_path_that_tidying_would_send_elsewhere_is_not_a_sure_answer() {
    let site = site(
        ENVOY,
        HTTP,
        &rules(&[rule("", "a"), rule("path: {value: /admin}", "b")]),
    );
    assert_eq!(outcome(&site, "http://a.test/x/../admin"), "Unknown 200 a");
    assert_eq!(outcome(&site, "http://a.test/x//y"), "Yes 200 a");
}

#[test]
fn a_rule_on_the_host_header_sees_the_host_of_the_url() {
    let routes = rules(&[rule("headers: [{name: Host, value: a.test}]", "a")]);
    assert_eq!(under_each(&routes, "http://a.test/"), ["Yes 200 a"; 4]);
    assert_eq!(under_each(&routes, "http://b.test/"), ["No 404 -"; 4]);
}

#[test]
fn of_two_listeners_that_may_conflict_the_one_with_a_route_is_followed() {
    let listeners = "{name: raw, port: 443, protocol: TLS, hostname: '*.test', tls: {mode: Passthrough}}, \
        {name: web, port: 443, protocol: HTTPS, hostname: '*.test', tls: {certificateRefs: [{name: tls}]}}";
    let snapshot = site(CILIUM, listeners, &rules(&[rule("", "a")]));
    assert_eq!(outcome(&snapshot, "https://a.test/"), "Unknown 200 a");
}
