//! Builds, against the real kustomize and helm. They need no cluster.

use std::path::Path;

use serde_json::Value;

use crate::support::repository::{CHART, crdgate, findings, folder, helm_release};
use crate::support::{isolated, run, tools};

/// Each object as JSON, in a fixed order.
fn objects_in(yaml: &str, home: &Path) -> Vec<String> {
    let printed = run(crdgate(home, home).args(["build", "-"]), yaml)
        .ok()
        .stdout;
    let mut objects: Vec<_> = printed.split("---\n").map(str::to_owned).collect();
    objects.sort();
    objects
}

#[test]
#[ignore = "needs kubectl"]
fn the_kustomize_cases_say_what_the_real_one_does() {
    for case in include_str!("../fixtures/kustomize.txt")
        .split("\n==== ")
        .skip(1)
    {
        let mut sections = case.split("#### ");
        let title = sections.next().unwrap();
        let mut files: Vec<_> = sections
            .map(|section| section.split_once('\n').unwrap())
            .collect();
        let (outcome, expected) = files.pop().unwrap();
        let top = folder(&files);
        let real = run(
            isolated(tools().join("kubectl"), top.path())
                .arg("kustomize")
                .arg(top.path()),
            "",
        );
        assert_eq!(
            real.status == Some(0),
            outcome == "builds",
            "{title}{real:?}"
        );
        if outcome == "builds" {
            assert_eq!(
                objects_in(&real.stdout, top.path()),
                objects_in(expected, top.path()),
                "{title}"
            );
        }
    }
}

fn check(files: &[(&str, &str)]) -> (Vec<String>, Value) {
    let in_folder = CHART.map(|(path, text)| (format!("charts/web-1.0.0/{path}"), text));
    let chart = in_folder.iter().map(|(path, text)| (path.as_str(), *text));
    let top = folder(&files.iter().copied().chain(chart).collect::<Vec<_>>());
    let home = tempfile::tempdir().unwrap();
    let report = run(
        crdgate(top.path(), home.path()).args(["check", ".", "--charts", "charts", "-o", "json"]),
        "",
    )
    .json();
    (findings(&report), report["notSeen"].clone())
}

#[test]
#[ignore = "needs helm"]
fn a_finding_in_a_chart_points_at_the_values() {
    let flux = helm_release(
        "1.0.0",
        "https://charts.example",
        "values:\n    host: a.example\n    routePort: 81",
    );
    assert_eq!(
        check(&[("a.yaml", &flux)]).0,
        ["warning gateway/backend-port-missing a.yaml:8"]
    );

    let argo = "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {name: web}\nspec:\n  sources:\n  \
                - {chart: web, targetRevision: 1.0.0, helm: {valueFiles: [$git/site.yaml]}}\n  - {ref: git}\n";
    let site = "host: a.example\nroutePort: 81\n";
    assert_eq!(
        check(&[("a.yaml", argo), ("site.yaml", site)]).0,
        ["warning gateway/backend-port-missing site.yaml:2"]
    );

    let kustomization = "helmCharts: [{name: web, version: 1.0.0, valuesFile: site.yaml}]";
    assert_eq!(
        check(&[("kustomization.yaml", kustomization), ("site.yaml", site)]).0,
        ["warning gateway/backend-port-missing site.yaml:2"]
    );
}

#[test]
#[ignore = "needs helm"]
fn only_the_pinned_version_with_known_values_is_judged() {
    let outcome = |version, more| {
        let (found, not_seen) = check(&[(
            "a.yaml",
            &helm_release(version, "https://charts.example", more),
        )]);
        (found, not_seen[0]["cause"].as_str().unwrap().to_owned())
    };
    assert_eq!(
        outcome("1.0.0", ""),
        (
            vec!["error schema/syntax a.yaml:3".to_owned()],
            "chart-not-rendered".to_owned()
        )
    );
    assert_eq!(
        outcome("1.0.0", "values: {other: '${A}'}").0,
        ["warning schema/syntax a.yaml:3"],
        "the refusal is the same whatever the variable is"
    );
    for (version, more, cause) in [
        ("1.0.1", "", "chart-not-at-hand"),
        ("1.x", "", "chart-not-pinned"),
        (
            "1.0.0",
            "valuesFrom: [{kind: Secret, name: a}]",
            "chart-values-hidden",
        ),
    ] {
        assert_eq!(outcome(version, more), (Vec::new(), cause.to_owned()));
    }
}

#[test]
#[ignore = "needs helm"]
fn neither_the_cache_nor_a_link_gives_a_secret_away() {
    let outside = folder(&[("token", "hunter2")]);
    let application = "{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: a}, spec: {source: {path: web}}}";
    let template = "apiVersion: v1\nkind: Secret\nmetadata: {name: a}\nstringData: {a: {{ print \"hunter\" 2 }} }\n---\n\
                    apiVersion: v1\nkind: ConfigMap\nmetadata: {name: stolen}\ndata: {a: '{{ .Files.Get \"token\" }}'}\n";
    let top = folder(&[
        ("a.yaml", application),
        ("web/Chart.yaml", CHART[0].1),
        ("web/templates/a.yaml", template),
    ]);
    std::os::unix::fs::symlink(outside.path().join("token"), top.path().join("web/token")).unwrap();
    let home = tempfile::tempdir().unwrap();
    let built = run(crdgate(top.path(), home.path()).args(["build", "."]), "")
        .ok()
        .says("name: stolen");
    assert!(!built.has("hunter2"), "{built:?}");

    let renders: Vec<_> = std::fs::read_dir(home.path().join(".cache/crdgate/renders"))
        .unwrap()
        .collect();
    let [Ok(render)] = renders.as_slice() else {
        panic!("{renders:?}")
    };
    let stored = std::fs::read_to_string(render.path()).unwrap();
    assert!(!stored.contains("hunter2"), "{stored}");
    // A second run reads the render, and does not run helm again.
    std::fs::write(render.path(), stored.replace("stolen", "cached")).unwrap();
    run(crdgate(top.path(), home.path()).args(["build", "."]), "").says("name: cached");

    let mut without_helm = crdgate(top.path(), home.path());
    without_helm.env("PATH", "");
    run(without_helm.args(["check", "."]), "")
        .ok()
        .says("Install helm");
    run(without_helm.arg("--render"), "").exits(2);
}
