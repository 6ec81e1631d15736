//! Ingresses under each controller.

use super::*;
use crate::engine::graph::nodes::guard::GuardKind::*;
use crate::engine::model::truth::Truth;

pub const NGINX: &str = "k8s.io/ingress-nginx";
const TRAEFIKS: &str = "traefik.io/ingress-controller";
const CILIUMS: &str = "cilium.io/ingress-controller";
const OTHER: &str = "example.com/ingress";
const TLS: &str = "tls: [{hosts: [a.test], secretName: tls}]";

/// For the host `a.test`. Each of `paths` is `TYPE PATH SERVICE`, and `N/` and `T/` stand for the
/// prefixes of nginx's and Traefik's annotations. A name that sorts earlier is older.
pub fn ingress(name: &str, annotations: &str, paths: &[&str], more: &str) -> String {
    let path = |text: &&str| {
        let [sort, path, service] = text.split(' ').collect::<Vec<_>>()[..] else {
            panic!("{text}");
        };
        let sort = sort.replace("Own", "ImplementationSpecific");
        format!(
            "{{path: '{path}', pathType: {sort}, backend: {{service: {{name: {service}, port: \
                {{number: 80}}}}}}}}"
        )
    };
    let paths = paths.iter().map(path).collect::<Vec<_>>().join(", ");
    let annotations = annotations
        .replace("N/", "nginx.ingress.kubernetes.io/")
        .replace("T/", "traefik.ingress.kubernetes.io/");
    format!(
        "Ingress {name} {{metadata: {{creationTimestamp: '2026{name}', annotations: {{{annotations}}}}}, \
         spec: {{ingressClassName: main, rules: [{{host: a.test, http: {{paths: [{paths}]}}}}], {more}}}}}\n"
    )
}

pub fn under(controller: &str, objects: &str) -> Snapshot {
    cluster(&format!(
        "IngressClass main {{spec: {{controller: {controller}}}}}\n{}{objects}",
        applications()
    ))
}

#[track_caller]
fn assert_outcomes(site: &Snapshot, cases: &[(&str, &str)]) {
    for (request, expected) in cases {
        assert_eq!(outcome(site, request), *expected, "{request}");
    }
}

/// Under the specification, ingress-nginx, Cilium and Traefik.
fn under_each(objects: &str, request: &str) -> [String; 4] {
    [OTHER, NGINX, CILIUMS, TRAEFIKS].map(|it| outcome(&under(it, objects), request))
}

#[test]
fn controllers_read_one_path_in_their_own_ways() {
    let prefix = ingress("i", "", &["Prefix /docs a"], "");
    assert_eq!(
        under_each(&prefix, "http://a.test/docs/x"),
        ["Yes 200 a"; 4]
    );
    assert_eq!(
        under_each(&prefix, "http://a.test/docsx"),
        ["No 404 -", "No 404 -", "No 404 -", "Yes 200 a"]
    );
    let own = ingress("i", "", &["Own /docs a"], "");
    assert_eq!(
        under_each(&own, "http://a.test/docs/x"),
        ["Unknown 200 a", "Yes 200 a", "No 404 -", "Yes 200 a"]
    );
    let slash = ingress("i", "", &["Prefix /docs/ a"], "");
    assert_eq!(
        under_each(&slash, "http://a.test/docs"),
        ["Yes 200 a", "Yes 301 -", "Yes 200 a", "No 404 -"]
    );
}

#[test]
fn tls_brings_a_redirect_under_some() {
    let secure = ingress("i", "", &["Prefix / a"], TLS);
    assert_eq!(
        under_each(&secure, "http://a.test/"),
        ["Yes 200 a", "Yes 308 -", "Yes 301 -", "Yes 200 a"]
    );
    assert_eq!(under_each(&secure, "https://a.test/"), ["Yes 200 a"; 4]);
}

#[test]
fn a_wildcard_covers_one_label() {
    let wild = ingress("i", "", &["Prefix / a"], "").replace("a.test", "'*.a.test'");
    assert_eq!(under_each(&wild, "http://x.a.test/"), ["Yes 200 a"; 4]);
    assert_eq!(under_each(&wild, "http://x.x.a.test/"), ["No 404 -"; 4]);
}

#[test]
fn under_traefik_a_missing_backend_leaves_its_path_to_another() {
    let both = ingress("i", "", &["Prefix /x gone", "Prefix / a"], "");
    assert_eq!(
        under_each(&both, "http://a.test/x"),
        ["No 503 -", "No 503 -", "No 503 -", "Yes 200 a"]
    );
}

#[test]
fn one_rewrite_makes_patterns_of_all_the_paths_of_a_host() {
    let plain = ingress("i", "", &["Exact /health a"], "");
    let rewriting = ingress("j", "N/rewrite-target: /$2", &["Own /api(/|$)(.*) b"], "");
    assert_outcomes(
        &under(NGINX, &plain),
        &[("http://a.test/Healthz", "No 404 -")],
    );
    let site = under(NGINX, &(plain + &rewriting));
    assert_outcomes(
        &site,
        &[
            ("http://a.test/Healthz", "Yes 200 a"),
            ("http://a.test/apiary", "No 404 -"),
            ("http://a.test//x/../%61pi", "Yes 200 b"),
        ],
    );
    let steps = trace(&site, "http://a.test/API/items").steps;
    assert!(
        steps
            .iter()
            .any(|it| it.text == "the backend gets the path /items")
    );
}

#[test]
fn nginx_redirects_in_its_own_order() {
    let objects = [
        ingress(
            "i",
            "N/server-alias: b.test, N/from-to-www-redirect: 'true'",
            &["Prefix / a"],
            TLS,
        ),
        ingress(
            "j",
            "N/app-root: /app, N/ssl-redirect: 'false'",
            &["Prefix /app b"],
            "",
        ),
        ingress(
            "k",
            "N/temporal-redirect: 'https://c.test/'",
            &["Prefix /old b"],
            "",
        ),
        ingress(
            "l",
            "N/auth-url: 'https://c.test/'",
            &["Prefix /.well-known/acme-challenge c"],
            "",
        ),
    ];
    let site = under(NGINX, &objects.concat());
    assert_outcomes(
        &site,
        &[
            ("http://a.test/", "Yes 302 -"),
            ("http://a.test/x", "Yes 308 -"),
            ("http://a.test/app", "Yes 200 b"),
            ("http://a.test/old", "Yes 302 -"),
            ("https://b.test/x", "Yes 200 a"),
            ("https://www.a.test/x", "Yes 308 -"),
            ("http://a.test/.well-known/acme-challenge/x", "Yes 200 c"),
        ],
    );
    assert_eq!(
        trace(&site, "http://a.test/.well-known/acme-challenge/x").guards,
        []
    );
}

#[test]
fn a_canary_follows_the_service_by_header_then_cookie_then_weight() {
    let settings =
        "N/canary: 'true', N/canary-by-header: h, N/canary-by-cookie: k, N/canary-weight: '60'";
    let objects = ingress("i", "", &["Prefix /x a", "Prefix /z a"], "")
        + &ingress("j", settings, &["Prefix /x b"], "");
    assert_outcomes(
        &under(NGINX, &objects),
        &[
            ("http://a.test/z", "Yes 200 b"),
            ("http://a.test/z cookie:k=never", "Yes 200 a"),
            ("http://a.test/z h:always cookie:k=never", "Yes 200 b"),
            ("http://a.test/z h:never", "Yes 200 a"),
        ],
    );
}

#[test]
fn annotations_are_guards_and_a_snippet_is_unknown_by_name() {
    let with = |annotations| {
        trace(
            &under(NGINX, &ingress("i", annotations, &["Prefix / a"], TLS)),
            "https://a.test/",
        )
    };
    let all = "N/auth-type: basic, N/auth-url: 'https://c.test/', N/auth-tls-secret: shop/ca, \
        N/denylist-source-range: 192.0.2.1";
    assert_eq!(
        with(all).guards,
        [BasicAuth, ClientCertificate, ExtAuth, SourceRanges]
    );
    assert_eq!(
        with("N/auth-type: basic, N/allowlist-source-range: 192.0.2.0/24, N/satisfy: any").guards,
        []
    );
    assert_eq!(with("N/proxy-body-size: 8m").arrives(), Truth::Yes);

    let snippet = with("N/configuration-snippet: 'set $key hunter2;'");
    let told = format!("{snippet:?}");
    assert_eq!(snippet.arrives(), Truth::Unknown);
    assert!(
        told.contains("configuration-snippet") && !told.contains("hunter2"),
        "{told}"
    );
}

#[test]
fn the_controllers_own_login_guards_every_ingress_that_does_not_opt_out() {
    let guards = |annotations| {
        let settings =
            "ConfigMap ingress-nginx-controller {data: {global-auth-url: 'https://c.test/'}}";
        trace(
            &under(
                NGINX,
                &(ingress("i", annotations, &["Prefix / a"], "") + settings),
            ),
            "http://a.test/",
        )
        .guards
    };
    assert_eq!(guards(""), [ExtAuth]);
    assert_eq!(guards("N/enable-global-auth: 'false'"), []);
}

#[test]
fn traefiks_middlewares_guard_redirect_and_rewrite() {
    let middlewares = "Middleware all-of-it {spec: {chain: {middlewares: [{name: tls}, {name: login}, {name: strip}]}}}
        Middleware tls {spec: {redirectScheme: {scheme: https}}}
        Middleware login {spec: {forwardAuth: {address: 'http://c.test'}}}
        Middleware strip {spec: {stripPrefix: {prefixes: [/x]}}}
        Middleware loop {spec: {chain: {middlewares: [{name: loop}]}}}";
    let with = |name: &str| {
        let annotation = format!("T/router.middlewares: {name}");
        under(
            TRAEFIKS,
            &(ingress("i", &annotation, &["Prefix /x a"], "") + middlewares),
        )
    };
    let site = with("shop-all-of-it@kubernetescrd");
    assert_eq!(outcome(&site, "http://a.test/x/1"), "Yes 302 -");
    let secure = trace(&site, "https://a.test/x/1");
    assert_eq!(secure.guards, [ExtAuth]);
    assert!(
        secure
            .steps
            .iter()
            .any(|it| it.text.ends_with("the path /1"))
    );
    for (name, expected) in [
        ("shop-gone@kubernetescrd", "No"),
        ("login@file", "Unknown"),
        ("shop-loop@kubernetescrd", "Unknown"),
    ] {
        assert_eq!(
            outcome(&with(name), "http://a.test/x"),
            format!("{expected} 200 a")
        );
    }
}
