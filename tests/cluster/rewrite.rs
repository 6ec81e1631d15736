//! What `/mutate` does for an object whose version is later dropped.

use serde_json::{Value, json};

use crate::support::objects::{ownership, widget};
use crate::support::{ControlPlane, Gate, crds, eventually};

const OLD: (&str, &[&str]) = ("v1beta1", &["size", "weight"]);
const WIDER: (&str, &[&str]) = ("v1beta1", &["size", "weight", "legacy"]);
const NEW: (&str, &[&str]) = ("v1", &["size", "weight"]);

fn guard_widgets(plane: ControlPlane) -> Gate {
    Gate::start_on(
        plane,
        json!({"webhook": {"extraResources": {"example.com": ["widgets"]}}}),
        1,
    )
}

#[test]
#[ignore = "needs kube-apiserver: it alone keeps managedFields"]
fn only_a_rewritten_object_can_be_applied_after_its_version_is_dropped() {
    let plane = ControlPlane::start();
    plane.api.install(&[crds::widgets(&[OLD, NEW])]);
    let unguarded = plane
        .api
        .apply(&widget("v1beta1", "unguarded", json!({"size": 1})))
        .ok();
    assert_eq!(ownership(&unguarded), ["gitops v1beta1: size"]);

    let gate = guard_widgets(plane);
    let api = &gate.plane.api;
    let written = api.apply(&widget("v1beta1", "guarded", json!({"size": 1})));
    assert!(written.warns("use example.com/v1"), "{written:?}");
    api.apply_with(
        "fieldManager=scaler",
        &widget("v1beta1", "guarded", json!({"weight": 2})),
    )
    .ok();

    api.install(&[crds::widgets(&[NEW])]);
    let locked = || api.dry_run(&widget("v1", "unguarded", json!({"size": 3})));
    eventually(locked, |reply| reply.refuses("invalid group/version"));
    let applied = api.apply(&widget("v1", "guarded", json!({"size": 3}))).ok();
    assert_eq!(applied["spec"], json!({"size": 3, "weight": 2}));
    assert_eq!(
        ownership(&applied),
        ["gitops v1: size", "scaler v1: weight"]
    );
    let theft = api.apply(&widget("v1", "guarded", json!({"size": 3, "weight": 4})));
    assert!(theft.refuses("conflict with \"scaler\""), "{theft:?}");
}

#[test]
#[ignore = "needs kube-apiserver: it alone keeps managedFields"]
fn old_clients_keep_working_and_keep_their_fields() {
    let plane = ControlPlane::start();
    plane.api.install(&[crds::widgets(&[OLD, NEW])]);
    let gate = guard_widgets(plane);
    let api = &gate.plane.api;

    let apply_twice = |spec: Value| {
        api.apply(&widget("v1beta1", "applied", spec.clone())).ok();
        api.apply(&widget("v1beta1", "applied", spec))
    };
    assert_eq!(
        ownership(&apply_twice(json!({"size": 2, "weight": 1})).ok()),
        ["gitops v1: size weight"]
    );
    let applied = apply_twice(json!({"size": 3})).ok();
    assert_eq!(
        (ownership(&applied), &applied["spec"]),
        (vec!["gitops v1: size".to_owned()], &json!({"size": 3}))
    );

    let series =
        r#"crdgate_old_version_writes_total{api_version="example.com/v1beta1",kind="Widget"}"#;
    assert!(gate.replicas[0].metric(series) >= Some(4));
    let log = gate.replicas[0].process.log();
    let names_client = |line: &str| line.contains("old version sent") && line.contains("gitops");
    assert!(log.lines().any(names_client), "{log}");

    // One manager's updates through two versions become one entry.
    let [old, new] = ["v1beta1", "v1"].map(|version| widget(version, "edited", json!({})));
    api.apply(&new).ok();
    api.merge(&new, json!({"spec": {"size": 1}})).ok();
    api.merge(&old, json!({"spec": {"weight": 2}})).ok();
    let edited = api.merge(&new, json!({"spec": {"size": 3}})).ok();
    assert_eq!(
        ownership(&edited),
        ["editor v1: size weight", "gitops v1: "]
    );
}

#[test]
#[ignore = "needs kube-apiserver: it alone keeps managedFields"]
fn a_version_with_a_field_of_its_own_is_never_rewritten() {
    let plane = ControlPlane::start();
    plane.api.install(&[crds::widgets(&[WIDER, NEW])]);
    let gate = guard_widgets(plane);
    for spec in [json!({"size": 1}), json!({"size": 1, "legacy": 1})] {
        let reply = gate.plane.api.apply(&widget("v1beta1", "a", spec));
        assert!(
            reply.warns("spec.legacy: example.com/v1 differs in this field"),
            "{reply:?}"
        );
        assert!(ownership(&reply.body)[0].starts_with("gitops v1beta1"));
    }
}
