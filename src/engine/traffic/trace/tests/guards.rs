//! Which guards stand before a URL.

use super::*;
use crate::engine::graph::nodes::guard::GuardKind::{self, *};
use crate::engine::model::truth::Truth;

const JWT: &str = "jwt: {providers: []}";
const EXT_AUTH: &str = "extAuth: {http: {backendRefs: [{name: c, port: 80}]}}";
const OFFICES: &str =
    "authorization: {rules: [{action: Allow, principal: {clientCIDRs: [192.0.2.0/24]}}]}";

fn policy(name: &str, target: &str, settings: &str) -> String {
    format!("SecurityPolicy {name} {{spec: {{targetRefs: [{{{target}}}], {settings}}}}}\n")
}

fn on_route(settings: &str) -> String {
    policy("route", "kind: HTTPRoute, name: r", settings)
}

fn on_gateway(settings: &str) -> String {
    policy("gateway", "kind: Gateway, name: edge", settings)
}

fn traced(controller: &str, policies: &str, request: &str) -> (Truth, Vec<GuardKind>) {
    let listener = "{name: tls, port: 443, protocol: HTTPS, tls: {certificateRefs: [{name: tls}]}}";
    let rules = "rules: [{name: only, backendRefs: [{name: a, port: 80}]}]";
    let site = site(
        controller,
        listener,
        &(route("HTTPRoute", "r", rules) + policies),
    );
    let trace = trace(&site, request);
    (trace.arrives(), trace.guards)
}

fn guards(policies: &str) -> Vec<GuardKind> {
    let (arrives, guards) = traced(ENVOY, policies, "https://a.test/");
    assert_eq!(arrives, Truth::Yes, "{policies}");
    guards
}

#[test]
fn the_most_specific_policy_applies_alone_unless_it_merges() {
    let outer = on_gateway(OFFICES);
    let on_rule = policy(
        "rule",
        "kind: HTTPRoute, name: r, sectionName: only",
        EXT_AUTH,
    );
    assert_eq!(guards(&outer), [SourceRanges]);
    assert_eq!(guards(&(on_route(JWT) + &outer)), [Jwt]);
    assert_eq!(guards(&(on_route(JWT) + &outer + &on_rule)), [ExtAuth]);
    assert_eq!(
        guards(&(on_route(&format!("mergeType: JSONMerge, {JWT}")) + &outer)),
        [Jwt, SourceRanges]
    );
}

#[test]
fn what_lets_everyone_through_is_no_guard() {
    assert_eq!(guards(&on_route("jwt: {optional: true}")), []);
    assert_eq!(
        guards(&on_route(&OFFICES.replace("192.0.2.0/24", "0.0.0.0/0"))),
        []
    );
    assert_eq!(
        guards(&on_route(
            &OFFICES.replace("{rules", "{defaultAction: Allow, rules")
        )),
        []
    );
    assert_eq!(traced(CILIUM, &on_route(JWT), "https://a.test/").1, []);
}

#[test]
fn a_client_certificate_guards_only_where_it_is_required() {
    let with = |validation: &str| {
        guards(&format!(
            "ClientTrafficPolicy c {{spec: {{targetRefs: [{{kind: Gateway, name: edge}}], tls: \
                {{clientValidation: {{{validation}}}}}}}}}"
        ))
    };
    assert_eq!(with(""), [ClientCertificate]);
    assert_eq!(with("optional: true"), []);
    assert_eq!(with("mode: VerifyIfGiven"), []);
}

#[test]
fn authorization_is_judged_for_the_method_and_the_path() {
    let arrives = |rule: &str, request| {
        let policy = on_route(&format!(
            "authorization: {{rules: [{{action: Allow, {rule}}}]}}"
        ));
        traced(ENVOY, &policy, request).0
    };
    let reading = "operation: {methods: [GET], path: {value: /docs}}";
    assert_eq!(arrives(reading, "https://a.test/docs/1"), Truth::Yes);
    assert_eq!(arrives(reading, "https://a.test/"), Truth::No);
    assert_eq!(arrives(reading, "PUT https://a.test/docs"), Truth::No);
    assert_eq!(
        arrives("principal: {headers: [{name: x}]}", "https://a.test/"),
        Truth::Unknown
    );
    assert_eq!(
        arrives("principal: {jwt: {scopes: [read]}}", "https://a.test/"),
        Truth::Yes
    );
}

#[test]
fn a_policy_that_cannot_be_built_fails_its_route_unless_it_may_fail_open() {
    let broken = EXT_AUTH.replace("name: c", "name: gone");
    let lenient = broken.replace("{http", "{failOpen: true, http");
    assert_eq!(
        traced(ENVOY, &on_route(&broken), "https://a.test/").0,
        Truth::No
    );
    assert_eq!(
        traced(ENVOY, &on_route(&lenient), "https://a.test/").0,
        Truth::Unknown
    );
}
