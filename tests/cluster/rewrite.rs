//! What `/mutate` does for an object whose version is later dropped.

use serde_json::{Value, json};

use crate::support::objects::{ownership, widget};
use crate::support::{ControlPlane, Gate, crds, eventually};

const OLD: (&str, &[&str]) = ("v1beta1", &["size", "weight", "legacy"]);
const NEW: (&str, &[&str]) = ("v1", &["size", "weight", "modern"]);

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
    let blocked = apply_twice(json!({"size": 1, "legacy": 1}));
    assert!(
        blocked.warns("spec.legacy: example.com/v1 has no such field"),
        "{blocked:?}"
    );
    assert_eq!(ownership(&blocked.body), ["gitops v1beta1: legacy size"]);
    assert_eq!(
        ownership(&apply_twice(json!({"size": 2, "weight": 1})).ok()),
        ["gitops v1: size weight"]
    );
    let applied = apply_twice(json!({"size": 3})).ok();
    assert_eq!(
        (ownership(&applied), &applied["spec"]),
        (vec!["gitops v1: size".to_owned()], &json!({"size": 3}))
    );

    // The limit that the upgrade guide states: once any entry is at the new version, the API server refuses
    // to add a field that only the old one has, before it calls a hook.
    let regressed = api.apply(&widget(
        "v1beta1",
        "applied",
        json!({"size": 3, "legacy": 1}),
    ));
    assert!(
        regressed.refuses(".spec.legacy: field not declared in schema"),
        "{regressed:?}"
    );

    // One manager's updates through two versions become one entry.
    let [old, new] = ["v1beta1", "v1"].map(|version| widget(version, "edited", json!({})));
    api.apply(&new).ok();
    api.merge(&new, json!({"spec": {"size": 1}})).ok();
    api.merge(&old, json!({"spec": {"weight": 2}})).ok();
    let edited = api.merge(&new, json!({"spec": {"modern": 3}})).ok();
    assert_eq!(
        ownership(&edited),
        ["editor v1: modern size weight", "gitops v1: "]
    );
}
