//! A CRD upgrade, made safe by `audit` and `audit --fix`.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::support::objects::{named, ownership, widget};
use crate::support::{AUDITOR, ControlPlane, Gate, Run, crds, eventually, items, text};

const OLD: (&str, &[&str]) = ("v1beta1", &["size", "weight", "legacy"]);
const NEW: (&str, &[&str]) = ("v1", &["size", "weight"]);
/// More than one page of a list.
const MANY: usize = 505;

fn audit(plane: &ControlPlane, flags: &[&str]) -> Run {
    let config = plane.file("config.yaml", "groups: [example.com]");
    plane.crdgate(
        &[&["audit", "--output=json", "--config", &config], flags].concat(),
        "",
    )
}

/// Each finding as "name rule path", for all but the many plain objects.
fn findings(run: &Run) -> Vec<String> {
    let report = run.json();
    let objects =
        items(&report["objects"]).filter(|object| !text(&object["name"]).starts_with("plain-"));
    let lines = objects.flat_map(|object| {
        items(&object["findings"]).map(|finding| {
            [&object["name"], &finding["rule"], &finding["path"]]
                .map(text)
                .join(" ")
        })
    });
    BTreeSet::from_iter(lines).into_iter().collect()
}

fn stored_versions(plane: &ControlPlane) -> Value {
    plane.api.get(&crds::widgets(&[NEW])).ok()["status"]["storedVersions"].take()
}

fn in_etcd(plane: &ControlPlane, field: &str) -> Vec<Value> {
    plane
        .in_etcd("example.com", "widgets")
        .into_iter()
        .map(|mut widget| widget[field].take())
        .collect()
}

fn writes(plane: &ControlPlane) -> Vec<String> {
    plane
        .requests_by(AUDITOR)
        .into_iter()
        .filter(|request| request.is_write())
        .map(|request| request.uri)
        .collect()
}

#[test]
#[ignore = "needs kube-apiserver: objects are stored at an old version"]
fn audit_names_the_risks_and_fix_clears_the_way() {
    let plane = ControlPlane::start();
    let api = &plane.api;
    api.install(&[crds::widgets(&[OLD])]);
    let plain =
        |version, index: usize| widget(version, &format!("plain-{index}"), json!({"size": 1}));
    (0..MANY).for_each(|index| _ = api.apply(&plain("v1beta1", index)).ok());
    api.apply(&widget("v1beta1", "lossy", json!({"size": 1, "legacy": 7})))
        .ok();
    let big = api
        .apply(&widget("v1beta1", "big", json!({"size": 99})))
        .ok();
    let mut owned = named("v1", "ConfigMap", "default/owned");
    owned["metadata"]["ownerReferences"] = json!([{
        "apiVersion": big["apiVersion"],
        "kind": "Widget",
        "name": "big",
        "uid": big["metadata"]["uid"],
    }]);
    api.apply(&owned).ok();
    assert_eq!(findings(&audit(&plane, &[]).ok()), [""; 0]);

    let mut next = crds::widgets(&[NEW]);
    next["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["spec"]["properties"]
        ["size"]["maximum"] = 10.into();
    let next_flag = format!("--next-crds={}", plane.file("next.json", &next));
    let risks = findings(&audit(&plane, &[&next_flag]).exits(1));
    for risk in [
        "big upgrade/refused spec.size",
        "big upgrade/not-served metadata.managedFields[0].apiVersion",
        "lossy upgrade/field-pruned spec.legacy",
        "widgets.example.com upgrade/not-served status.storedVersions[0]",
    ] {
        assert!(
            risks.iter().any(|found| found == risk),
            "{risk} is not in {risks:#?}"
        );
    }

    let both = crds::widgets(&[OLD, NEW]);
    let both_flag = format!("--next-crds={}", plane.file("both.json", &both));
    assert_eq!(
        findings(&audit(&plane, &[&both_flag]).ok()),
        ["lossy upgrade/field-pruned spec.legacy"]
    );
    api.install(&[both]);
    let report = audit(&plane, &[]).ok();
    let expected = [
        "big deprecated/writer metadata.managedFields[0].apiVersion",
        "lossy deprecated/writer metadata.managedFields[0].apiVersion",
        "owned deprecated/owner-reference metadata.ownerReferences[0].apiVersion",
        "widgets.example.com deprecated/stored-version status.storedVersions[0]",
    ];
    assert_eq!(findings(&report), expected);
    assert_eq!(
        items(&report.json()["objects"])
            .filter(|object| object["kind"] == "Widget")
            .count(),
        MANY + 2
    );
    assert!(
        plane
            .requests_by(AUDITOR)
            .iter()
            .any(|one| one.resource == "widgets" && one.uri.contains("continue="))
    );
    assert_eq!(writes(&plane), [""; 0]);
    assert!(api.dry_run(&next).refuses("storedVersions"));

    let specs = in_etcd(&plane, "spec");
    audit(&plane, &["--fix"])
        .exits(1)
        .says("left Widget default/lossy alone")
        .says("spec.legacy");
    assert_eq!(in_etcd(&plane, "spec"), specs);
    assert_eq!(
        in_etcd(&plane, "apiVersion")
            .iter()
            .filter(|version| *version != "example.com/v1")
            .count(),
        1
    );
    assert_eq!(stored_versions(&plane), json!(["v1beta1", "v1"]));

    api.apply(&widget("v1", "lossy", json!({"size": 1}))).ok();
    api.apply(&widget("v1", "big", json!({"size": 9}))).ok();
    audit(&plane, &["--fix", &next_flag])
        .ok()
        .says("widgets.example.com is now stored as v1 only");
    assert!(
        in_etcd(&plane, "apiVersion")
            .iter()
            .all(|version| version == "example.com/v1")
    );
    assert_eq!(stored_versions(&plane), json!(["v1"]));
    let is_trim = |uri: &String| uri.contains("widgets.example.com/status");
    let written = eventually(|| writes(&plane), |writes| writes.iter().any(is_trim));
    assert_eq!(written.iter().position(is_trim), Some(written.len() - 1));

    audit(&plane, &["--fix"]).ok().says("objects written: 0");
    assert_eq!(writes(&plane), written);
    api.install(&[next]);
    let others = ["lossy", "big"].map(|name| widget("v1", name, json!({"size": 2})));
    for object in (0..MANY).map(|index| plain("v1", index)).chain(others) {
        assert_eq!(ownership(&api.apply(&object).ok()), ["gitops v1: size"]);
    }
}

#[test]
#[ignore = "needs kube-apiserver: a dropped version locks an object"]
fn fix_unlocks_an_object_and_keeps_its_owners() {
    let plane = ControlPlane::start();
    plane.api.install(&[crds::widgets(&[OLD, NEW])]);
    for (name, spec) in [
        ("locked", json!({"size": 1})),
        ("locked-with-legacy", json!({"size": 1, "legacy": 1})),
    ] {
        plane.api.apply(&widget("v1beta1", name, spec)).ok();
        plane
            .api
            .apply_with(
                "fieldManager=scaler",
                &widget("v1", name, json!({"weight": 2})),
            )
            .ok();
    }
    plane.api.install(&[crds::widgets(&[NEW])]);
    // The repair has to pass through the webhook, as it does in a guarded cluster.
    let values = json!({
        "webhook": {"failurePolicy": "Fail", "extraResources": {"example.com": ["widgets"]}},
    });
    let Gate { plane, .. } = &Gate::start_on(plane, values, 1);
    let apply = |name| plane.api.apply(&widget("v1", name, json!({"size": 3})));
    assert!(apply("locked").refuses("invalid group/version"));
    let locked = findings(&audit(plane, &[]).exits(1));
    assert!(
        locked.len() == 2
            && locked
                .iter()
                .all(|finding| finding.contains("deprecated/locked")),
        "{locked:?}"
    );

    assert_eq!(
        findings(&audit(plane, &["--fix"]).ok().says("objects written: 2")),
        [""; 0]
    );
    for name in ["locked", "locked-with-legacy"] {
        let repaired = plane.api.get(&widget("v1", name, Value::Null)).ok();
        assert_eq!(repaired["spec"], json!({"size": 1, "weight": 2}));
        assert_eq!(
            ownership(&repaired),
            ["gitops v1: size", "scaler v1: weight"]
        );
        assert_eq!(apply(name).ok()["spec"], json!({"size": 3, "weight": 2}));
    }
}

#[test]
#[ignore = "needs kube-apiserver: it alone keeps managedFields"]
fn fix_waits_for_a_manifest_to_be_migrated_however_it_is_applied() {
    let plane = ControlPlane::start();
    plane.api.install(&[crds::widgets(&[OLD, NEW])]);
    let write_both = |version, spec: Value| {
        plane
            .kubectl_apply(widget(version, "client-side", spec.clone()))
            .ok();
        plane.api.apply(&widget(version, "server-side", spec)).ok();
    };
    let owners = |name| ownership(&plane.api.get(&widget("v1", name, Value::Null)).ok());
    write_both("v1beta1", json!({"size": 1, "legacy": 1}));
    let refusal = audit(&plane, &["--fix"])
        .exits(1)
        .says("server-side alone: a manager owns spec.legacy");
    refusal.says("client-side alone: a manager owns spec.legacy");
    assert_eq!(writes(&plane), [""; 0]);

    write_both("v1", json!({"size": 3}));
    assert!(
        owners("client-side").contains(&"kubectl-client-side-apply v1beta1: legacy".to_owned())
    );
    assert_eq!(findings(&audit(&plane, &["--fix"]).ok()), [""; 0]);
    assert_eq!(owners("server-side"), ["gitops v1: size"]);
    assert_eq!(
        owners("client-side"),
        ["kubectl-client-side-apply v1: size"]
    );
}
