//! What kubectl and the API server take, crdgate takes too.

use serde_json::{Value, json};

use crate::support::objects::pool;
use crate::support::{ControlPlane, Gate};

#[test]
#[ignore = "needs kubectl: it gave the verdicts"]
fn kubectl_still_reads_each_yaml_form_as_listed() {
    let plane = ControlPlane::start();
    let head = "apiVersion: v1\nkind: A\nmetadata:\n  name: a\n";
    let args = [
        "patch",
        "--local",
        "--type=merge",
        "--patch={}",
        "--output=json",
        "--filename=-",
    ];
    let content = |object: serde_json::Result<Value>| {
        let mut object = object.unwrap();
        json_patch::merge(
            &mut object,
            &json!({"apiVersion": null, "kind": null, "metadata": null}),
        );
        object
    };
    for line in include_str!("../fixtures/kubectl-yaml.jsonl").lines() {
        let form: Value = serde_json::from_str(line).unwrap();
        let run = plane.kubectl(&args, form["text"].as_str().unwrap().replace("HEAD", head));
        let objects = serde_json::Deserializer::from_str(&run.stdout).into_iter();
        let verdict = (run.status == Some(0)).then(|| objects.map(content).collect::<Value>());
        assert_eq!(verdict.unwrap_or_default(), form["kubectl"], "{line}");
    }
}

#[test]
#[ignore = "needs kube-apiserver: it sets how deep an object may be"]
fn a_deep_object_is_admitted_watched_and_named_by_audit() {
    let gate = Gate::start(json!({"webhook": {"failurePolicy": "Fail"}}));
    let create = |name: &str, start: u8, levels: usize| {
        let mut deep = pool(name, start, start + 9);
        deep["spec"]["deep"] = json!("HERE");
        let nested = "[".repeat(levels) + &"]".repeat(levels);
        let manifest = deep.to_string().replace("\"HERE\"", &nested);
        gate.plane
            .kubectl(&["create", "--filename=-"], manifest)
            .ok()
            .says("schema/not-checked");
    };
    create("deep", 10, 1_500);
    create("deepest", 30, 9_900);
    gate.replicas[0].await_neighbours("CiliumLoadBalancerIPPool", 2);
    let overlapping = gate.plane.api.dry_run(&pool("other", 12, 13));
    assert!(
        overlapping.said.contains("cilium/lb-pool-overlap"),
        "{overlapping:?}"
    );

    let audit = gate.plane.crdgate(&["audit"], "").ok();
    audit
        .says("CiliumLoadBalancerIPPool deepest")
        .says("deeper than the limit");
}
