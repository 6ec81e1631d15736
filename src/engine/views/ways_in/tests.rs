//! The list and the changes are held to `trace`, on clusters drawn at random.

use std::collections::BTreeSet;

use fastrand::Rng;

use super::changes::{self, WayChange};
use super::listing;
use crate::engine::snapshot::Snapshot;
use crate::engine::traffic::question::{HttpRequest, Question};
use crate::engine::traffic::trace::difference::ChangeKind;
use crate::engine::traffic::trace::outcome::Arrival;
use crate::engine::traffic::trace::tests::{
    self as given, CILIUM, ENVOY, HTTP, TRAEFIK, route, rule, site,
};
use crate::engine::traffic::trace::{self, Trace};

fn pick<'a>(random: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[random.usize(..choices.len())]
}

fn some_match(random: &mut Rng) -> String {
    let path = pick(
        random,
        &[
            "{value: /}",
            "{value: /a}",
            "{value: /a/b}",
            "{value: /ab}",
            "{type: Exact, value: /a}",
            "{type: Exact, value: /a/}",
            "{type: RegularExpression, value: '/a[0-9]+'}",
            "{type: RegularExpression, value: '.*/b'}",
        ],
    );
    let more = pick(
        random,
        &[
            "",
            "",
            "",
            "method: POST",
            "headers: [{name: h, value: '1'}]",
            "headers: [{name: k, value: '1'}]",
            "headers: [{name: h, type: RegularExpression, value: '[12]'}]",
            "queryParams: [{name: q, value: '1'}]",
        ],
    );
    format!("path: {path}, {more}")
}

/// The route with this number, and at times a policy for it.
fn some_route(random: &mut Rng, number: usize) -> String {
    let hostnames = pick(random, &["", "x.a.test", "'*.a.test'", "x.a.test, b.test"]);
    let rules: Vec<_> = (0..random.usize(1..3))
        .map(|_| rule(&some_match(random), pick(random, &["a", "b", "c", "gone"])))
        .collect();
    let spec = format!("hostnames: [{hostnames}], rules: [{}]", rules.join(", "));
    let age = format!("{{metadata: {{creationTimestamp: '202{number}-01-01T00:00:00Z'}}, spec");
    let settings = pick(
        random,
        &[
            "",
            "",
            "jwt: {}",
            "authorization: {rules: [{action: Allow, operation: {methods: [GET]}}]}",
        ],
    );
    let policy = format!(
        "SecurityPolicy r{number} {{spec: {{targetRefs: [{{kind: HTTPRoute, name: \
            r{number}}}], {settings}}}}}\n"
    );
    route("HTTPRoute", &format!("r{number}"), &spec).replace("{spec", &age) + &policy
}

fn some_request(random: &mut Rng) -> String {
    let method = pick(random, &["GET", "POST", "PUT"]);
    let host = pick(
        random,
        &["x.a.test", "z.a.test", "z.z.a.test", "b.test", "c.test"],
    );
    let path = pick(
        random,
        &[
            "/", "/a", "/a/", "/a/b", "/a/b/c", "/ab", "/a1", "/a1/b", "/b", "/c",
        ],
    );
    let query = pick(random, &["", "?q=1"]);
    let headers = [
        pick(random, &["", " h:1", " h:2", " h:3"]),
        pick(random, &["", " k:1"]),
    ];
    format!("{method} http://{host}{path}{query}{}", headers.concat())
}

/// Two clusters that differ in one route.
fn some_change(random: &mut Rng) -> [Snapshot; 2] {
    let controller = pick(random, &[ENVOY, ENVOY, CILIUM, TRAEFIK]);
    let lasting: String = (0..3).map(|number| some_route(random, number)).collect();
    [(); 2].map(|()| site(controller, HTTP, &(some_route(random, 3) + &lasting)))
}

fn traced(snapshot: &Snapshot, request: &HttpRequest) -> Trace {
    let question = Question::Request {
        request: request.clone(),
        gateway: None,
    };
    trace::answer(snapshot.world(), &question).unwrap()
}

fn answer(trace: &Trace) -> String {
    format!(
        "{:?}",
        (trace.arrives(), trace.status, &trace.backend, &trace.guards)
    )
}

fn between(before: &Snapshot, after: &Snapshot) -> Vec<WayChange> {
    changes::between(before.world(), after.world()).changes
}

#[test]
fn each_change_has_a_request_that_shows_it_and_none_is_missed() {
    let mut random = Rng::with_seed(21);
    for _ in 0..40 {
        let [before, after] = some_change(&mut random);
        let changes = between(&before, &after);
        let mut shown = BTreeSet::new();
        for change in &changes {
            let request = change.request.as_ref().unwrap();
            let answers = [&before, &after].map(|it| answer(&traced(it, request)));
            assert!(
                answers[0] != answers[1] || !change.difference.is_sure,
                "{}",
                change.difference.summary
            );
            shown.insert(answers);
        }
        for _ in 0..60 {
            let request = some_request(&mut random);
            let traces = [&before, &after].map(|it| given::trace(it, &request));
            let answers = traces.each_ref().map(answer);
            let is_shut = traces.iter().all(|it| it.arrives().is_no());
            let is_sure = traces.iter().all(|it| !it.is_routing_doubtful);
            assert!(
                answers[0] == answers[1] || is_shut || !is_sure || shown.contains(&answers),
                "{request}: {answers:?}"
            );
        }
    }
}

#[test]
fn equal_sides_give_nothing_and_swapped_sides_give_the_mirror() {
    let mirrored = |kind| match kind {
        ChangeKind::Opened => ChangeKind::Closed,
        ChangeKind::Closed => ChangeKind::Opened,
        ChangeKind::Guarded => ChangeKind::Unguarded,
        ChangeKind::Unguarded => ChangeKind::Guarded,
        other => other,
    };
    let mut random = Rng::with_seed(22);
    for _ in 0..30 {
        let [before, after] = some_change(&mut random);
        assert!(between(&before, &before).is_empty());
        let lines = |changes: Vec<WayChange>, turn: fn(ChangeKind) -> ChangeKind| {
            let lines = changes
                .into_iter()
                .map(|it| (turn(it.difference.kind), it.difference.is_sure));
            let mut lines: Vec<_> = lines.collect();
            lines.sort();
            lines
        };
        assert_eq!(
            lines(between(&before, &after), |it| it),
            lines(between(&after, &before), mirrored)
        );
    }
}

#[test]
fn the_list_has_every_way_that_trace_finds_and_no_other() {
    let mut random = Rng::with_seed(23);
    for _ in 0..40 {
        let [cluster, _] = some_change(&mut random);
        let ways = listing::ways(cluster.world());
        let mut listed = BTreeSet::new();
        for way in ways.iter().filter(|it| it.outcome.arrival == Arrival::Yes) {
            let trace = traced(&cluster, way.request.as_ref().unwrap());
            assert!(trace.arrives().is_yes(), "{}", way.url);
            assert_eq!(trace.backend, way.outcome.portions()[0].backend);
            assert!(way.outcome.sure_guards().eq(trace.guards.iter().copied()));
        }
        listed.extend(
            ways.iter()
                .filter(|it| it.outcome.is_open())
                .map(|it| it.outcome.sources.rule.clone()),
        );
        for _ in 0..40 {
            let request = some_request(&mut random);
            let trace = given::trace(&cluster, &request);
            assert!(
                !trace.arrives().is_yes() || listed.contains(&trace.steps[1].source),
                "{request}"
            );
        }
    }
}

fn told(before: &str, after: &str) -> Vec<String> {
    let listeners = format!("{HTTP}, {{name: raw, port: 5432, protocol: TCP}}");
    let [before, after] = [before, after].map(|it| site(ENVOY, &listeners, it));
    let line = |it: WayChange| {
        let doubt = if it.difference.is_sure { "" } else { "?" };
        format!(
            "{}{doubt} {} {}",
            it.difference.kind, it.url, it.difference.summary
        )
    };
    between(&before, &after).into_iter().map(line).collect()
}

#[test]
fn a_rename_or_a_respelling_is_no_change() {
    let one = route(
        "HTTPRoute",
        "r",
        "rules: [{matches: [{path: {value: /a}}], backendRefs: [{name: a, port: 80, weight: 7}]}]",
    );
    let two = format!(
        "rules: [{}]",
        rule("path: {type: RegularExpression, value: '/a(/.*)?'}", "a")
    );
    assert_eq!(told(&one, &route("HTTPRoute", "other", &two)), [""; 0]);
}

#[test]
fn source_ranges_are_compared_as_sets() {
    let from = |ranges: &str| {
        format!(
            "Service a {{spec: {{type: LoadBalancer, selector: {{app: a}}, ports: [{{port: \
                80}}], loadBalancerSourceRanges: [{ranges}]}}}}"
        )
    };
    assert_eq!(
        told(&from("10.0.0.0/8"), &from("10.128.0.0/9, 10.0.0.0/9")),
        [""; 0]
    );
    assert_eq!(
        told(&from("10.0.0.0/9"), &from("10.0.0.0/8")),
        ["unguarded tcp://a.shop:80 clients: 10.0.0.0/9 -> 10.0.0.0/8"]
    );
    assert_eq!(
        told("", &from("")),
        ["opened tcp://a.shop:80 now reaches shop/a, with no guard"]
    );
}

#[test]
fn a_stream_and_a_second_gateway_are_ways_in() {
    let to = |name| {
        route(
            "TCPRoute",
            "r",
            &format!("rules: [{{backendRefs: [{{name: {name}, port: 80}}]}}]"),
        )
    };
    assert_eq!(
        told(&to("a"), &to("b")),
        ["rerouted tcp://edge.shop:5432 shop/a -> shop/b"]
    );

    let under = |parents: &str| {
        format!(
            "Gateway public {{spec: {{gatewayClassName: main, listeners: [{HTTP}]}}}}
        HTTPRoute r {{spec: {{parentRefs: [{parents}], hostnames: [a.test], rules: [{}]}}}}",
            rule("", "a")
        )
    };
    assert_eq!(
        told(&under("{name: edge}"), &under("{name: public}")),
        ["moved http://a.test/ Gateway shop/edge -> Gateway shop/public"]
    );
    assert_eq!(
        told(
            &under("{name: edge}"),
            &under("{name: edge}, {name: public}")
        ),
        ["opened http://a.test/ now reaches shop/a through Gateway shop/public, with no guard"]
    );
}

#[test]
fn a_pattern_that_cannot_be_read_hides_no_other_change_and_is_named() {
    let with = |unread: &str, plain: &str| {
        let rules = [
            rule("path: {type: RegularExpression, value: '/{id}'}", unread),
            rule("", plain),
        ];
        route("HTTPRoute", "r", &format!("rules: [{}]", rules.join(", ")))
    };
    assert_eq!(
        told(&with("a", "b"), &with("a", "c")),
        ["rerouted? http://*/ shop/b -> shop/c"]
    );
    assert_eq!(
        told(&with("a", "b"), &with("c", "b")),
        [
            "rerouted? http://*/ cannot be compared. It is not known whether the rule for \
                RegularExpression /{id} to shop/a gets it"
        ]
    );
}
