//! `crdgate exposure` and `crdgate diff`, on the examples of their pages.

use std::path::Path;

use serde_json::{Value, json};

use crate::support::{Run, command, crdgate_in, folder};

fn in_example(name: &str, line: &str) -> Run {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("examples");
    let args: Vec<_> = line.split(' ').collect();
    crdgate_in(&folder.join(name), &args, "")
}

fn pluck(items: &Value, key: &str) -> Value {
    let items = items.as_array().unwrap();
    items.iter().map(|it| it[key].clone()).collect()
}

#[test]
fn only_the_named_changes_fail() {
    for (kinds, status) in [("closed,guarded", 0), ("closed,unguarded", 1), ("open", 2)] {
        let line = format!("diff after --base before --fail-on {kinds}");
        assert_eq!(in_example("change", &line).status, status, "{kinds}");
    }
}

#[test]
fn swapping_the_sides_mirrors_the_changes() {
    let kinds = |line| pluck(&in_example("change", line).json()["changes"], "change");
    assert_eq!(
        kinds("diff before --base after -o json"),
        json!(["moved", "closed", "guarded"])
    );
    assert_eq!(
        kinds("diff after --base before -o json --urls"),
        json!(["unguarded", "moved"])
    );
    assert_eq!(kinds("diff after --base after -o json"), json!([]));
}

#[test]
fn trace_answers_the_request_of_a_change_as_diff_says() {
    let report = in_example("change", "diff after --base before -o json").json();
    let change = &report["changes"][0];
    let url = change["request"]["url"].as_str().unwrap();
    for (side, guards) in [("before", json!(["jwt"])), ("after", json!([]))] {
        let trace = in_example("change", &format!("trace --url {url} {side} -o json")).json();
        assert_eq!(
            (&trace["guards"], &change[side]["guards"]),
            (&guards, &guards)
        );
    }
}

#[test]
fn no_login_leaves_out_what_has_one() {
    let report = in_example("change", "exposure before --no-login -o json").json();
    let ways = &report["scopes"][0]["ways"];
    assert_eq!(
        pluck(ways, "url"),
        json!(["https://wiki.example.com/", "https://shop.example.com/"])
    );
    assert_eq!(
        pluck(ways, "gateway"),
        json!(["infra/office", "infra/public"])
    );
}

#[test]
fn a_regular_expression_does_not_read_as_part_of_the_host() {
    let run = in_example("migration", "exposure repaired --context applications.yaml");
    assert!(
        run.stdout.contains("shop.example.com (?i)/orders"),
        "{run:?}"
    );
}

#[test]
fn a_long_comment_is_folded_and_cut_and_keeps_paths_as_text() {
    let gateways = include_str!("../../examples/change/before/gateways.yaml");
    let route = |index| {
        json!({
            "apiVersion": "gateway.networking.k8s.io/v1",
            "kind": "HTTPRoute",
            "metadata": {"name": format!("r{index}"), "namespace": "shop"},
            "spec": {
                "parentRefs": [{"name": "public", "namespace": "infra"}],
                "hostnames": [format!("h{index}.example.com")],
                "rules": [{
                    "matches": [{"path": {"type": "RegularExpression", "value": "/(<b>|`)@all"}}],
                    "backendRefs": [{"name": "web", "port": 80}],
                }],
            },
        })
    };
    let routes: String = (0..400).map(|it| format!("---\n{}\n", route(it))).collect();
    let files = folder(&[
        ("old/all.yaml", gateways),
        ("new/all.yaml", &format!("{gateways}{routes}")),
    ]);
    let args = ["diff", "new", "--base", "old", "-o", "markdown"];
    let comment = crdgate_in(files.path(), &args, "").stdout;
    assert!(
        comment.starts_with("### crdgate diff: 400 opened"),
        "{comment}"
    );
    assert!(comment.len() < 31_000, "{}", comment.len());
    assert!(comment.contains("<details>") && comment.contains("more rows are not shown"));
    for row in comment.lines().filter(|it| it.contains("<b>")) {
        assert_eq!(row.replace("\\|", "").matches('|').count(), 6, "{row}");
        assert!(row.contains("| `` https://"), "{row}");
    }
}

#[test]
fn the_graph_shows_hostnames_guards_workloads_and_their_policies() {
    let drawing = in_example("change", "graph before").stdout;
    for part in [
        "HTTPRoute<br>shop/checkout<br>shop.example.com<br>behind a JWT",
        "Deployment<br>shop/web",
    ] {
        assert!(drawing.contains(part), "{drawing}");
    }
    assert!(
        in_example("shop", "graph .")
            .stdout
            .contains("NetworkPolicy<br>shop/")
    );
}

#[test]
fn during_a_cutover_check_warns_until_the_routes_are_repaired() {
    let old = include_str!("../../examples/migration/ingress/shop.yaml");
    let applications = include_str!("../../examples/migration/applications.yaml");
    let converted = include_str!("../../examples/migration/converted/shop.yaml");
    let repaired = include_str!("../../examples/migration/repaired/shop.yaml");
    let expect = "expect: [{url: 'http://shop.example.com/orders', ingressClass: nginx, \
        guards: [source-ranges]}]";
    for (routes, rules) in [
        (converted, json!(["ingress/cutover-disagrees"])),
        (repaired, json!([])),
    ] {
        let files = folder(&[
            ("all.yaml", &[old, applications, routes].join("---\n")),
            (".crdgate.yaml", expect),
        ]);
        let report = crdgate_in(files.path(), &["check", ".", "-o", "json"], "").json();
        let objects = report["objects"].as_array().unwrap().iter();
        let findings = objects.flat_map(|it| it["findings"].as_array().unwrap().clone());
        assert_eq!(pluck(&findings.collect(), "rule"), rules);
    }
}

#[test]
fn a_line_that_only_a_revision_has_is_named_as_git_names_it() {
    let files = folder(&[
        (
            "gateways.yaml",
            include_str!("../../examples/change/before/gateways.yaml"),
        ),
        (
            "tools.yaml",
            include_str!("../../examples/change/before/tools.yaml"),
        ),
    ]);
    for line in [
        "init -q",
        "add .",
        "-c user.name=t -c user.email=t@example.com commit -qm first",
    ] {
        let mut git = std::process::Command::new("git");
        assert!(
            git.current_dir(&files)
                .args(line.split(' '))
                .status()
                .unwrap()
                .success()
        );
    }
    std::fs::remove_file(files.path().join("tools.yaml")).unwrap();
    let output = command()
        .env("PATH", std::env::var_os("PATH").unwrap())
        .current_dir(&files)
        .args(["diff", ".", "--base", "HEAD", "--urls", "-o", "json"])
        .output();
    let report: Value = serde_json::from_slice(&output.unwrap().stdout).unwrap();
    assert_eq!(
        pluck(&report["changes"], "file"),
        json!(["HEAD:tools.yaml"])
    );
}

#[test]
fn a_base_that_does_not_exist_cannot_pass_the_gate() {
    let run = in_example("change", "diff after --base befor --fail-on unguarded");
    assert!(
        run.status == 2 && run.stderr.contains("the base befor is neither"),
        "{run:?}"
    );
}

#[test]
fn a_document_with_no_usable_kind_is_named() {
    let namespace = "apiVersion: v1\nkind: Namespace\nmetadata: {name: a}\n---\n";
    for (kind, is_named) in [
        ("kind: NetworkPolicy", false),
        ("kind: IPAddress", false),
        ("kind: NetworkPolcy", true),
        ("knid: NetworkPolicy", true),
        ("kind: NETWORKPOLICY", true),
        ("kind: ＮetworkPolicy", true),
    ] {
        let policy =
            format!("{namespace}apiVersion: networking.k8s.io/v1\n{kind}\nmetadata: {{name: a}}\n");
        let top = folder(&[("policy.yaml", &policy)]);
        let run = crdgate_in(top.path(), &["exposure", "."], "");
        assert_eq!(
            run.stderr.contains("policy.yaml has a document"),
            is_named,
            "{run:?}"
        );
    }
}

#[test]
fn a_hostname_that_is_only_a_variable_is_no_cutover() {
    let examples = include_str!("../../examples/rules/ingress/cutover-disagrees.yaml");
    let mut cases = examples.split("\n\n--- # ");
    let first = format!("{}\n--- # {}", cases.next().unwrap(), cases.next().unwrap());
    for (host, disagrees) in [("'shop.${DOMAIN}'", true), ("'${HOST}'", false)] {
        let top = folder(&[("all.yaml", &first.replace("shop.example", host))]);
        let run = crdgate_in(top.path(), &["check", ".", "--complete"], "");
        assert_eq!(run.stdout.contains("cutover"), disagrees, "{run:?}");
    }
}
