//! Holds `reach` to `trace`, and `diff` to both, on generated clusters.

use fastrand::Rng;
use serde_json::{Value, json};

use super::directory::Directory;
use super::*;
use crate::engine::graph::nodes::network_policy::Entity;
use crate::engine::graph::{Detail, Graph, Node};
use crate::engine::model::kind::Kind;
use crate::engine::model::lookup::Completeness;
use crate::engine::model::net::Transport;
use crate::engine::model::port_set::PortSet;
use crate::engine::model::truth::Truth;
use crate::engine::snapshot::Snapshot;
use crate::engine::testing::{parse, snapshot};
use crate::engine::traffic::endpoint::Port;
use crate::engine::traffic::question::{Party, Question};
use crate::engine::traffic::trace::{self, Evidence};

const NAMESPACES: [&str; 3] = ["shop", "data", "legacy"];
const CIDRS: [&str; 4] = [
    "0.0.0.0/0",
    "192.0.2.0/24",
    "192.0.2.128/25",
    "2001:db8::/32",
];

fn pick<T: Clone>(random: &mut Rng, options: &[T]) -> T {
    options[random.usize(..options.len())].clone()
}

fn some(random: &mut Rng, most: usize, mut make: impl FnMut(&mut Rng) -> Value) -> Vec<Value> {
    (0..random.usize(..=most)).map(|_| make(random)).collect()
}

fn selector(random: &mut Rng) -> Value {
    let key = pick(random, &["app", "tier"]);
    let value = pick(random, &["a", "b"]);
    let operator = pick(random, &["In", "NotIn"]);
    let options = [
        json!({}),
        json!({"matchLabels": {key: value}}),
        json!({"matchLabels": {"app": value, "tier": "a"}}),
        json!({"matchExpressions": [{"key": key, "operator": operator, "values": [value]}]}),
    ];
    pick(random, &options)
}

fn port(random: &mut Rng) -> Value {
    let options = [
        json!({"port": "80", "protocol": "TCP"}),
        json!({"port": "80", "endPort": 90}),
        json!({"port": "53", "protocol": "UDP"}),
        json!({"port": "web"}),
    ];
    pick(random, &options)
}

fn kubernetes_entry(random: &mut Rng, field: &str) -> Value {
    let peers = some(random, 2, |random| match random.u8(..4) {
        0 => json!({"podSelector": selector(random)}),
        1 => json!({"namespaceSelector": selector(random)}),
        2 => json!({"namespaceSelector": selector(random), "podSelector": selector(random)}),
        _ => json!({"ipBlock": {"cidr": pick(random, &CIDRS[..2]), "except": [CIDRS[2]]}}),
    });
    json!({field: peers, "ports": some(random, 2, port)})
}

fn cilium_entry(random: &mut Rng, side: &str) -> Value {
    let entity = pick(
        random,
        &[
            "world",
            "cluster",
            "host",
            "ingress",
            "kube-apiserver",
            "all",
        ],
    );
    let (field, peers) = match random.u8(..6) {
        0 => ("CIDR", json!([pick(random, &CIDRS)])),
        1 => ("Entities", json!([entity])),
        2 if side == "to" => ("FQDNs", json!([{"matchName": "pay.example.com"}])),
        3 if side == "to" => (
            "Services",
            json!([{"k8sService": {"namespace": "data", "serviceName": "db"}}]),
        ),
        _ => ("Endpoints", json!([selector(random)])),
    };
    let ports = some(random, 1, |random| json!({"ports": [port(random)]}));
    json!({format!("{side}{field}"): peers, "toPorts": ports})
}

fn tier_entry(random: &mut Rng, field: &str) -> Value {
    let protocol = |random: &mut Rng| {
        let range = json!({"tcp": {"destinationPort": {"range": {"start": 80, "end": 85}}}});
        pick(random, &[range, json!({"destinationNamedPort": "web"})])
    };
    json!({
        "action": pick(random, &["Accept", "Deny", "Pass"]),
        field: [{"namespaces": selector(random)}],
        "protocols": some(random, 1, protocol),
    })
}

fn policy(random: &mut Rng, number: usize) -> Value {
    let (kind, spec) = match random.u8(..7) {
        0..3 => (
            Kind::NetworkPolicy,
            json!({
                "podSelector": selector(random),
                "ingress": some(random, 2, |it| kubernetes_entry(it, "from")),
                "egress": some(random, 1, |it| kubernetes_entry(it, "to")),
            }),
        ),
        3..5 => (
            pick(
                random,
                &[
                    Kind::CiliumNetworkPolicy,
                    Kind::CiliumClusterwideNetworkPolicy,
                ],
            ),
            json!({
                "endpointSelector": selector(random),
                "ingress": some(random, 2, |it| cilium_entry(it, "from")),
                "ingressDeny": some(random, 1, |it| cilium_entry(it, "from")),
                "egress": some(random, 2, |it| cilium_entry(it, "to")),
            }),
        ),
        _ => (
            Kind::ClusterNetworkPolicy,
            json!({
                "tier": pick(random, &["Admin", "Baseline"]),
                "priority": random.u8(..2),
                "subject": {"namespaces": selector(random)},
                "ingress": some(random, 2, |it| tier_entry(it, "from")),
                "egress": some(random, 1, |it| tier_entry(it, "to")),
            }),
        ),
    };
    object(kind, pick(random, &NAMESPACES), &format!("p{number}"), spec)
}

fn object(kind: Kind, namespace: &str, name: &str, spec: Value) -> Value {
    let api_version = format!("{}/v1", kind.group());
    json!({
        "apiVersion": api_version.trim_start_matches('/'),
        "kind": kind.name(),
        "metadata": {"namespace": namespace, "name": name},
        "spec": spec,
    })
}

fn labels(random: &mut Rng) -> Value {
    json!({"app": pick(random, &["a", "b"]), "tier": pick(random, &["a", "b"])})
}

/// The policies come last.
fn cluster(random: &mut Rng) -> Vec<Value> {
    let mut objects = vec![object(
        Kind::Service,
        "data",
        "db",
        json!({"selector": {"app": "a"}}),
    )];
    // The labels of the last namespace are not known.
    for name in &NAMESPACES[..2] {
        let mut namespace = object(Kind::Namespace, "", name, json!({}));
        namespace["metadata"]["labels"] = labels(random);
        objects.push(namespace);
    }
    for number in 0..5 {
        let ports = some(
            random,
            1,
            |it| json!({"name": "web", "containerPort": pick(it, &[80, 8080])}),
        );
        let pod = json!({"hostNetwork": random.u8(..12) == 0, "containers": [{"ports": ports}]});
        let spec = json!({"template": {"metadata": {"labels": labels(random)}, "spec": pod}});
        objects.push(object(
            Kind::Deployment,
            pick(random, &NAMESPACES),
            &format!("w{number}"),
            spec,
        ));
    }
    objects.extend((0..random.usize(1..6)).map(|number| policy(random, number)));
    objects
}

fn loaded(objects: &[Value], completeness: Completeness) -> Snapshot {
    let mut snapshot = snapshot("", Default::default());
    snapshot.graph = Graph::with_completeness(completeness);
    for object in objects {
        snapshot
            .graph
            .add(Node::new(Kind::of(object).unwrap(), object, Detail::Whole).unwrap());
    }
    snapshot
}

fn party(end: &End) -> Party {
    match end {
        End::Pods(key) => Party::Object(key.clone()),
        End::Entity(entity) => Party::Entity(*entity),
        End::Name(name) => Party::Name(name.clone()),
        End::Addresses(range) => Party::Address(range.last),
    }
}

/// Each pair that `reach` answers for, on ports at and around the edges of those in use.
fn questions(directory: &Directory) -> Vec<(usize, usize, Port)> {
    let udp = Port {
        number: 53,
        transport: Transport::Udp,
    };
    let ports = [80, 86, 91, 8080].map(Port::tcp);
    let mut questions = Vec::new();
    for from in 0..directory.len() {
        for to in 0..directory.len() {
            let has_pods = directory.pod_numbers().contains(&from.min(to));
            let is_listed = !matches!(directory.get(from), Some(End::Name(_)))
                && directory.get(to) != Some(&End::Entity(Entity::Ingress));
            if has_pods && is_listed {
                questions.extend(ports.into_iter().chain([udp]).map(|port| (from, to, port)));
            }
        }
    }
    questions
}

fn traced(
    snapshot: &Snapshot,
    directory: &Directory,
    (from, to, port): (usize, usize, Port),
) -> Truth {
    let [from, to] = [from, to].map(|number| party(directory.get(number).unwrap()));
    let question = Question::Connection { from, to, port };
    trace::ways(snapshot.world(), Evidence::Specs, &question).unwrap()[0].arrives()
}

fn has(ports: &PortSet, port: Port) -> bool {
    ports.overlaps(&PortSet::range(
        Some(port.transport),
        port.number,
        port.number,
    ))
}

#[test]
fn reach_lists_what_trace_answers() {
    let mut random = Rng::with_seed(11);
    let mut answers = std::collections::BTreeSet::new();
    for round in 0..40 {
        let objects = cluster(&mut random);
        let completeness = if round % 8 == 0 {
            Completeness::Partial
        } else {
            Completeness::Complete
        };
        let snapshot = loaded(&objects, completeness);
        let listing =
            ConnectionListing::of(snapshot.world(), &ConnectionFilter::default()).unwrap();
        for question @ (from, to, port) in questions(&listing.directory) {
            let mut rows = listing.connections.iter();
            let row = rows
                .find(|it| it.from.contains(from) && it.to.contains(to) && has(&it.ports, port));
            let listed = match row.map(|row| row.confidence) {
                Some(Confidence::Sure) => Truth::Yes,
                Some(_) => Truth::Unknown,
                None => Truth::No,
            };
            let ends = [from, to].map(|number| listing.directory.get(number));
            assert_eq!(
                listed,
                traced(&snapshot, &listing.directory, question),
                "{ends:?} {port} {}",
                json!(objects)
            );
            answers.insert(listed);
        }
    }
    assert_eq!(answers.len(), 3);
}

/// Whether an end is among these peers.
fn is_among(peers: &[String], directory: &Directory, number: usize) -> bool {
    let mut alone = directory.nobody();
    alone.insert(number);
    match directory.get(number).unwrap() {
        End::Addresses(range) => {
            let mut cidrs = peers
                .iter()
                .filter_map(|it| it.parse::<ipnet::IpNet>().ok());
            cidrs.any(|cidr| cidr.contains(&range.last))
        }
        _ => peers.contains(&directory.spelled(&alone)[0]),
    }
}

#[test]
fn diff_is_what_trace_answers_differently_and_is_mirrored() {
    let mut random = Rng::with_seed(12);
    let mut sure_changes = 0;
    for _ in 0..25 {
        let old = cluster(&mut random);
        let mut new = old.clone();
        new.pop();
        new.extend(some(&mut random, 1, |random| policy(random, 9)));
        let [before, after] = [&old, &new].map(|objects| loaded(objects, Completeness::Complete));
        assert!(changes(before.world(), before.world()).unwrap().is_empty());
        let forward = changes(before.world(), after.world()).unwrap();
        let backward = changes(after.world(), before.world()).unwrap();
        assert!(forward.iter().all(|change| change.cause.is_some()));
        let directory = Directory::new(&[before.world(), after.world()], &[]).unwrap();
        for question @ (from, to, port) in questions(&directory) {
            let said = |changes: &[ConnectionChange]| {
                let is_about_it = |it: &&ConnectionChange| {
                    it.sure
                        && has(&it.ports, port)
                        && is_among(&it.from, &directory, from)
                        && is_among(&it.to, &directory, to)
                };
                changes
                    .iter()
                    .find(is_about_it)
                    .map(|change| change.is_opened)
            };
            let expected = match [&before, &after].map(|side| traced(side, &directory, question)) {
                [Truth::No, Truth::Yes] => Some(true),
                [Truth::Yes, Truth::No] => Some(false),
                _ => None,
            };
            assert_eq!(
                said(&forward),
                expected,
                "{question:?} {} {}",
                json!(old),
                json!(new)
            );
            assert_eq!(said(&backward), expected.map(|is_opened| !is_opened));
            sure_changes += usize::from(expected.is_some());
        }
    }
    assert!(sure_changes > 100, "{sure_changes}");
}

fn workload(namespace: &str, name: &str, app: &str) -> Value {
    let spec = json!({"template": {"metadata": {"labels": {"app": app}}}});
    object(Kind::Deployment, namespace, name, spec)
}

fn shop(ingress: &str) -> Vec<Value> {
    let spec = parse(&format!("{{podSelector: {{}}, ingress: {ingress}}}"));
    vec![
        workload("shop", "cart", "cart"),
        workload("shop", "web", "web"),
        workload("legacy", "one", "one"),
        workload("legacy", "two", "two"),
        workload("data", "db", "db"),
        object(Kind::NetworkPolicy, "data", "db", spec),
    ]
}

fn lines(before: &[Value], after: &[Value], completeness: Completeness) -> Vec<String> {
    let found = changes(
        loaded(before, completeness).world(),
        loaded(after, completeness).world(),
    )
    .unwrap();
    let line = |it: ConnectionChange| {
        let cause = it.cause.unwrap();
        format!(
            "{} {} {}: {} {}",
            it.is_opened, it.sure, it.text, cause.key, cause.path
        )
    };
    found.into_iter().map(line).collect()
}

const FROM_LEGACY: &str = "[{from: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: legacy}}}], \
                           ports: [{port: 5432}]}]";

#[test]
fn a_change_names_its_cause_and_a_doubt_on_both_sides_hides_nothing() {
    let said =
        "all of legacy -> Deployment data/db, 5432/TCP: NetworkPolicy \"data/db\" spec.ingress[0]";
    let (before, after) = (shop("[]"), shop(FROM_LEGACY));
    assert_eq!(
        lines(&before, &after, Completeness::Complete),
        [format!("true true {said}")]
    );
    assert_eq!(
        lines(&before, &after, Completeness::Partial),
        [format!("true false {said}")]
    );
}

#[test]
fn a_renamed_workload_is_no_change_and_a_relabelled_one_is_the_cause() {
    let before =
        shop("[{from: [{namespaceSelector: {}, podSelector: {matchLabels: {app: cart}}}]}]");
    let mut after = before.clone();
    after[0] = workload("shop", "basket", "cart");
    assert_eq!(lines(&before, &after, Completeness::Complete), [""; 0]);
    after[0] = workload("shop", "cart", "basket");
    let said = "false true Deployment shop/cart -> Deployment data/db, all ports: \
                Deployment \"shop/cart\" spec.template.metadata.labels";
    assert_eq!(lines(&before, &after, Completeness::Complete), [said]);
}

#[test]
fn only_from_names_whoever_else_gets_in() {
    let snapshot = loaded(&shop(FROM_LEGACY), Completeness::Complete);
    let ask = |port: Option<i64>, allowed: &[&str]| {
        let allowed: Vec<_> = allowed.iter().map(|it| it.parse().unwrap()).collect();
        let to = "Deployment/data/db".parse().unwrap();
        intruder(snapshot.world(), &to, port.map(Port::tcp), &allowed)
            .unwrap()
            .map(|it| it.text)
    };
    assert_eq!(ask(None, &["namespace/legacy"]), None);
    assert_eq!(ask(Some(80), &[]), None);
    assert_eq!(
        ask(None, &["Deployment/legacy/one"]).unwrap(),
        "Deployment legacy/two on 5432/TCP"
    );
}
