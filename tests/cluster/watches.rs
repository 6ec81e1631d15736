//! The snapshot follows the cluster, and outlasts the API server.

use serde_json::{Value, json};

use crate::support::objects::{named, pool, widget};
use crate::support::{Gate, NAME, Release, crds, eventually};

const POOL: &str = "CiliumLoadBalancerIPPool";

#[test]
#[ignore = "needs kube-apiserver: CRDs are watched"]
fn a_crd_takes_effect_when_installed_upgraded_and_deleted() {
    let values = json!({"webhook": {"extraResources": {"example.com": ["widgets"]}}});
    let Gate {
        plane, replicas, ..
    } = &Gate::start(values);
    let api = &plane.api;
    let replica = &replicas[0];
    assert_eq!(replica.metric("crdgate_crds"), Some(1));

    api.install(&[
        crds::open("unguarded.example.org", "v1", "Gadget"),
        crds::widgets(&[("v1", &["size"])]),
    ]);
    replica.await_metric("crdgate_crds", 2);
    let mistyped = widget("v1", "a", json!({"szie": 1}));
    let lenient = plane.kubectl(&["apply", "--validate=ignore", "--filename=-"], &mistyped);
    lenient
        .ok()
        .says("Warning: schema/pruned-field")
        .says("spec.szie");

    let secret = Release::self_managed_secret(plane);
    let warnings = || {
        replica.review(
            &secret,
            &widget("v1", "b", json!({"size": "big", "weight": 1})),
        )["warnings"]
            .to_string()
    };
    assert!(warnings().contains("spec.weight"), "{}", warnings());
    let upgraded = crds::widgets(&[("v1", &["size", "weight"])]);
    api.install(std::slice::from_ref(&upgraded));
    eventually(warnings, |said| {
        said.contains("spec.size") && !said.contains("spec.weight")
    });
    api.delete(&upgraded).ok();
    eventually(warnings, |said| !said.contains("spec.size"));
    assert_eq!(replica.metric("crdgate_crds"), Some(1));

    // The watch on a kind of neighbour ends and starts with its CRD.
    api.apply(&pool("before", 1, 9)).ok();
    replica.await_neighbours(POOL, 1);
    api.delete(&crds::pools()).ok();
    replica.await_metric("crdgate_crds", 0);
    eventually(
        || replica.metric(&format!("crdgate_watch_connected{{kind=\"{POOL}\"}}")),
        Option::is_none,
    );
    api.install(&[crds::pools()]);
    replica.await_neighbours(POOL, 0);
    api.apply(&pool("after", 1, 9)).ok();
    eventually(
        || api.dry_run(&pool("overlapping", 5, 6)),
        |reply| reply.refuses("after"),
    );
}

#[test]
#[ignore = "needs kube-apiserver: it is killed and restarted"]
fn the_last_snapshot_serves_until_the_api_server_is_back() {
    let Gate {
        plane, replicas, ..
    } = &mut Gate::start(json!({}));
    let replica = &replicas[0];
    let secret = Release::self_managed_secret(plane);
    plane.api.apply(&pool("before", 1, 9)).ok();
    replica.await_neighbours(POOL, 1);

    plane.kill_server();
    for kind in [POOL, "CustomResourceDefinition"] {
        replica.await_metric(&format!("crdgate_watch_connected{{kind=\"{kind}\"}}"), 0);
    }
    assert!(replica.endpoint.is_ready());
    assert_eq!(replica.metric("crdgate_crds"), Some(1));
    // The stored pool may have been deleted meanwhile, so an overlap with it only warns.
    let answer = replica.review(&secret, &pool("overlapping", 5, 6));
    assert!(
        answer["allowed"] == true && answer["warnings"].to_string().contains("before"),
        "{answer}"
    );

    plane.start_server();
    plane
        .api
        .install(&[crds::open(crds::CILIUM, "v2", "CiliumNetworkPolicy")]);
    eventually(
        || plane.api.apply(&pool("after", 20, 29)),
        |reply| reply.is_ok(),
    );
    replica.await_metric("crdgate_crds", 2);
    replica.await_neighbours(POOL, 2);
    eventually(
        || plane.api.dry_run(&pool("overlapping", 25, 26)),
        |reply| reply.refuses("after"),
    );
}

#[test]
#[ignore = "needs kube-apiserver: it refuses the list"]
fn a_kind_that_is_forbidden_from_the_start_shows_as_a_watch_that_is_down() {
    let Gate {
        plane,
        replicas,
        release,
    } = &mut Gate::start(json!({}));
    replicas.clear();
    let role = named("rbac.authorization.k8s.io/v1", "ClusterRole", NAME);
    let granted = plane.api.get(&role).ok()["rules"].to_string();
    let rules: Value = granted
        .replace("\"services\"", "\"endpoints\"")
        .parse()
        .unwrap();
    plane.api.merge(&role, json!({"rules": rules})).ok();
    let user = format!("--as={}", Release::USER);
    let may_list = || plane.kubectl(&["auth", "can-i", "list", "services", "-A", &user], "");
    eventually(may_list, |answer| answer.stdout.starts_with("no"));
    let replicas = release.start(plane, 1);
    replicas[0].await_metric("crdgate_watch_connected{kind=\"Service\"}", 0);
    replicas[0].await_metric("crdgate_watch_connected{kind=\"Namespace\"}", 1);
}
