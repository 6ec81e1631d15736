//! Under `failurePolicy: Fail`, crdgate does not take the cluster down with it.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::support::objects::{REVERSED, named, pool, reversed_pool};
use crate::support::{
    ControlPlane, Gate, PATIENCE, Release, crds, eventually, read_answer, review_request,
};

#[test]
#[ignore = "needs kube-apiserver: it evaluates the hooks' matchConditions"]
fn cilium_break_glass_and_finalizers_get_through() {
    let plane = ControlPlane::start();
    plane.api.install(&[
        crds::pools(),
        crds::open(crds::CILIUM, "v2", "CiliumEndpoint"),
    ]);
    let mut held = reversed_pool("held");
    held["metadata"]["finalizers"] = json!(["example.com/hold"]);
    plane.api.apply(&held).ok();
    let Gate {
        plane, replicas, ..
    } = &mut Gate::start_on(plane, json!({"webhook": {"failurePolicy": "Fail"}}), 1);
    let api = &plane.api;

    let mut doomed = pool("doomed", 100, 109);
    doomed["metadata"]["finalizers"] = json!(["example.com/first", "example.com/last"]);
    api.apply(&doomed).ok();

    let released = api.merge(&held, json!({"metadata": {"finalizers": null}}));
    assert!(released.warns(REVERSED), "{released:?}");
    api.delete(&held).ok();
    assert!(api.apply(&held).refuses(REVERSED));

    replicas.clear();
    api.delete(&doomed).ok();
    let edit = api.merge(&doomed, json!({"spec": {"disabled": true}}));
    assert!(edit.refuses("failed calling webhook"), "{edit:?}");
    for left in [json!(["example.com/last"]), Value::Null] {
        api.merge(&doomed, json!({"metadata": {"finalizers": left}}))
            .ok();
    }
    assert_eq!(api.get(&doomed).code, 404);

    let create_as = |user: &str, name: &str| {
        let user = format!("--as=system:serviceaccount:{user}");
        plane.kubectl(
            &["create", "--filename=-", &user, "--as-group=system:masters"],
            pool(name, 1, 9),
        )
    };
    create_as("default:cilium", "impostor")
        .exits(1)
        .says("failed calling webhook");
    create_as("kube-system:cilium", "agent").ok();
    create_as("kube-system:cilium-operator", "operator").ok();
    api.apply(&named("cilium.io/v2", "CiliumEndpoint", "default/pod"))
        .ok();

    let mut urgent = pool("urgent", 1, 9);
    assert!(api.apply(&urgent).refuses("failed calling webhook"));
    urgent["metadata"]["labels"] = json!({"crdgate.dev/break-glass": "true"});
    api.apply(&urgent).ok();
    plane
        .kubectl(
            &[
                "label",
                "ciliumloadbalancerippool",
                "agent",
                "crdgate.dev/break-glass=true",
            ],
            "",
        )
        .ok();
    api.delete(&pool("operator", 1, 9)).ok();
}

#[test]
#[ignore = "needs kube-apiserver: its connections are drained"]
fn sigterm_fails_no_request() {
    let values = json!({"webhook": {"failurePolicy": "Fail"}});
    let Gate {
        plane,
        replicas,
        release,
    } = &mut Gate::start(values);
    // The successor starts second, so the connections that the API server holds lead to the one
    // that stops.
    let leaving = &mut replicas[0];
    let successor = release.start(plane, 1);
    eventually(|| successor[0].endpoint.is_ready(), |ready| *ready);

    // "100 Continue" shows that this request is in flight. Its body is held back until the drain
    // has begun.
    let mut slow = leaving
        .connect(&Release::self_managed_secret(plane))
        .unwrap();
    let (head, body) = review_request(&reversed_pool("slow"));
    write!(slow, "{head}expect: 100-continue\r\n\r\n").unwrap();
    let mut interim = [0; "HTTP/1.1 100 Continue\r\n\r\n".len()];
    slow.read_exact(&mut interim).unwrap();
    assert!(interim.starts_with(b"HTTP/1.1 100"));

    leaving.process.terminate();
    let start = Instant::now();
    let address = leaving.endpoint.admission;
    let write = |round: usize| {
        let mut labelled = pool("steady", 1, 9);
        labelled["metadata"]["labels"] = json!({"round": round.to_string()});
        let reply = plane.api.apply(&labelled);
        assert!(reply.is_silent(), "{reply:?}");
    };
    for round in (0..).take_while(|round| *round == 0 || TcpStream::connect(address).is_ok()) {
        assert!(start.elapsed() < PATIENCE, "the listener never closed");
        write(round);
        std::thread::sleep(Duration::from_millis(20));
    }
    assert!(!leaving.endpoint.is_ready());
    slow.write_all(body.as_bytes()).unwrap();
    assert_eq!(read_answer(slow)["allowed"], false);
    assert!(leaving.process.succeeds());
    (0..10).for_each(write);
}
