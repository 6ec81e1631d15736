//! A rollout in steps, who may break glass, and the trace that both leave.

use serde_json::{Value, json};

use crate::support::objects::{REVERSED, named, object, reversed_pool};
use crate::support::{ControlPlane, Gate, Run, crds, eventually, run};

const NO_RULES: &str = "cilium/policy-no-rules";
const DEPLOYER: &str = "system:serviceaccount:ci:deployer";

fn faulty_policy(namespace: &str) -> Value {
    let spec = json!({"endpointSelector": {}, "ingress": []});
    let name = format!("{namespace}/deny");
    object("cilium.io/v2", "CiliumNetworkPolicy", &name, spec)
}

/// A dry run, by an administrator with this name and group.
fn create_as(plane: &ControlPlane, user: &str, group: &str, object: &Value) -> Run {
    let user = format!("--as={user}");
    let group = format!("--as-group={group}");
    let admin = "--as-group=system:masters";
    let arguments = [
        "create",
        "--filename=-",
        "--dry-run=server",
        &user,
        &group,
        admin,
    ];
    plane.kubectl(&arguments, object)
}

#[test]
#[ignore = "needs kube-apiserver: it relays warnings and refusals"]
fn warn_only_says_what_it_would_refuse_and_ends_by_namespace() {
    let plane = ControlPlane::start();
    let policies = crds::open(crds::CILIUM, "v2", "CiliumNetworkPolicy");
    plane.api.install(&[policies]);
    plane.api.apply(&named("v1", "Namespace", "shop")).ok();
    let values = json!({"config": {
        "warnOnly": true,
        "enforceNamespaces": ["shop"],
        "versions": {"cilium": "1.20"},
    }});
    let gate = Gate::start_on(plane, values, 1);
    let create = |namespace| create_as(&gate.plane, DEPLOYER, "ci", &faulty_policy(namespace));

    create("default")
        .ok()
        .says("would refuse this without warnOnly");
    create("shop").exits(1).says(&format!(
        "refused by crdgate; see: crdgate explain {NO_RULES}"
    ));

    let log = gate.replicas[0].process.log();
    let lines = log
        .lines()
        .filter_map(|line| serde_json::from_str::<Value>(line).ok());
    let held_back = Vec::from_iter(lines.filter(|line| line["would_refuse"] == NO_RULES));
    assert_eq!(held_back.len(), 1, "{log}");
    assert_eq!(held_back[0]["namespace"], "default");
    assert_eq!(held_back[0]["operation"], "CREATE");
    assert_eq!(held_back[0]["dry_run"], true);
}

#[test]
#[ignore = "needs kube-apiserver: it writes the audit log"]
fn a_refusal_is_in_the_api_servers_audit_log() {
    let gate = Gate::start(json!({}));
    let plane = &gate.plane;
    let binding = "create clusterrolebinding ci --clusterrole=cluster-admin \
                   --serviceaccount=default:ci";
    for command in ["create serviceaccount ci", binding] {
        plane.kubectl(&Vec::from_iter(command.split(' ')), "").ok();
    }
    let self_test = || run(plane.crdgate_as("default", "ci").arg("self-test"), "");
    eventually(self_test, |outcome| outcome.status == Some(0));
    eventually(
        || plane.requests_by("system:serviceaccount:default:ci"),
        |requests| {
            let mut annotations = requests.iter().map(|request| &request.annotations);
            annotations.any(|it| it["validate.crdgate.dev/refused"] == REVERSED)
        },
    );
}

#[test]
#[ignore = "needs kube-apiserver: it evaluates the hooks' matchConditions"]
fn only_named_users_and_groups_break_glass() {
    let allowed = json!({"users": ["o'brien"], "groups": ["on-call"]});
    let values = json!({"webhook": {"failurePolicy": "Fail", "breakGlass": allowed}});
    let Gate {
        plane, replicas, ..
    } = &mut Gate::start(values);
    let plain = reversed_pool("urgent");
    let mut labelled = plain.clone();
    labelled["metadata"]["labels"] = json!({"crdgate.dev/break-glass": "true"});

    create_as(plane, DEPLOYER, "ci", &labelled)
        .exits(1)
        .says(REVERSED);
    create_as(plane, "o'brien", "on-call", &plain)
        .exits(1)
        .says(REVERSED);
    replicas.clear();
    create_as(plane, "o'brien", "ci", &labelled).ok();
    create_as(plane, DEPLOYER, "on-call", &labelled).ok();

    let as_named_user = [
        "apply",
        "--filename=-",
        "--as=o'brien",
        "--as-group=system:masters",
    ];
    plane.kubectl(&as_named_user, &labelled).ok();
    plane
        .crdgate(&["audit"], "")
        .says("CiliumLoadBalancerIPPool urgent is labelled crdgate.dev/break-glass");
}
