//! The GitHub Action's check, on a shallow checkout of a pull request. It needs no cluster.

use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use crate::support::objects::reversed_pool;
use crate::support::repository::{folder, program, serve};
use crate::support::{Run, isolated, run};

fn tool(program: &str, folder: &Path) -> Command {
    let mut command = isolated(program, folder);
    command.current_dir(folder);
    command.env("PATH", std::env::var_os("PATH").unwrap());
    command
}

fn git(folder: &Path, arguments: &str) -> String {
    let mut git = tool("git", folder);
    git.args(["-c", "user.name=test", "-c", "user.email=test@example.com"]);
    run(git.args(arguments.split(' ')), "").ok().stdout
}

fn commit_faulty_pool(origin: &Path, name: &str) {
    let file = origin.join(format!("{name}.json"));
    std::fs::write(file, reversed_pool(name).to_string()).unwrap();
    git(origin, "add --all");
    git(origin, "commit --message=change");
}

/// The run, and the job's summary.
fn check(checkout: &Path, base: &str) -> (Run, String) {
    check_with(checkout, base, &[("ARGS", "--only\n cilium")])
}

fn check_with(checkout: &Path, base: &str, inputs: &[(&str, &str)]) -> (Run, String) {
    let temporary = tempfile::tempdir().unwrap();
    let summary = temporary.path().join("summary.md");
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/.github/action/check");
    let mut script = tool(script, checkout);
    script
        .env("BINARY", env!("CARGO_BIN_EXE_crdgate"))
        .env("CHECKED_PATH", ".")
        .env("BASE", base)
        .env("ARGS", "")
        .envs(inputs.iter().copied())
        .env("GITHUB_EVENT_NAME", "pull_request")
        .env("GITHUB_SHA", git(checkout, "rev-parse HEAD").trim())
        .env("GITHUB_STEP_SUMMARY", &summary)
        .env("RUNNER_TEMP", temporary.path());
    let outcome = run(&mut script, "");
    (
        outcome,
        std::fs::read_to_string(summary).unwrap_or_default(),
    )
}

#[test]
#[ignore = "needs git and bash"]
fn the_action_reports_only_what_a_pull_request_brings_in() {
    let origin = tempfile::tempdir().unwrap();
    let origin = origin.path();
    git(origin, "init --initial-branch=main");
    commit_faulty_pool(origin, "old");
    git(origin, "switch --create topic");
    commit_faulty_pool(origin, "new");
    git(origin, "switch main");
    commit_faulty_pool(origin, "meanwhile");
    git(origin, "switch --create merged");
    git(origin, "merge --no-edit topic");
    let checkout = tempfile::tempdir().unwrap();
    let checkout = checkout.path();
    git(
        checkout,
        &format!("clone --depth=1 file://{} .", origin.display()),
    );

    for base in ["", "main"] {
        let (outcome, summary) = check(checkout, base);
        let outcome = outcome.exits(1).says("::error file=new.json,line=1,");
        assert_eq!(outcome.stdout.matches("::error").count(), 1, "{outcome:?}");
        assert!(summary.contains("new.json") && !summary.contains("old.json"));
    }
    let (everything, _) = check(checkout, "none");
    everything.exits(1).says("errors: 3");
    let (unchanged, _) = check(checkout, "HEAD");
    unchanged.ok();
    let (unknown, _) = check(checkout, "no-such-branch");
    unknown.exits(2).says("cannot fetch the base");
    assert_eq!(git(checkout, "worktree list").lines().count(), 1);
}

/// A clone with one commit of `files`.
fn committed(files: &[(&str, &str)]) -> tempfile::TempDir {
    let clone = folder(files);
    for step in ["init", "add --all", "commit --message=first"] {
        git(clone.path(), step);
    }
    clone
}

#[test]
#[ignore = "needs git and bash"]
fn the_action_fails_on_what_the_bases_configuration_refuses() {
    let clone = committed(&[(".crdgate.yaml", "version: 1")]);
    std::fs::write(clone.path().join(".crdgate.yaml"), "rules: {cilium: 'off'}").unwrap();
    check(clone.path(), "HEAD").0.ok().says("config/changed");
    std::fs::write(clone.path().join("a.json"), reversed_pool("a").to_string()).unwrap();
    check(clone.path(), "HEAD")
        .0
        .exits(1)
        .says("lb-pool-range-reversed");
}

#[test]
#[ignore = "needs git and bash"]
fn the_action_lists_changes_and_fails_on_the_named_kinds() {
    let base = concat!(
        include_str!("../../examples/gitops/base/gateway.yaml"),
        "---\n",
        include_str!("../../examples/gitops/base/cart.yaml")
    );
    let clone = committed(&[
        ("a.yaml", base),
        (
            "login.yaml",
            include_str!("../../examples/gitops/base/login.yaml"),
        ),
    ]);
    std::fs::remove_file(clone.path().join("login.yaml")).unwrap();
    let (outcome, summary) = check_with(clone.path(), "HEAD", &[("FAIL_ON", "closed")]);
    outcome.ok();
    assert!(
        summary.contains("UNGUARDED") && summary.contains("impact/guard-removed"),
        "{summary}"
    );
    check_with(clone.path(), "HEAD", &[("FAIL_ON", "closed,unguarded")])
        .0
        .exits(1);

    // The command line takes a revision too, and leaves the clone as it was.
    let mut diff = tool(env!("CARGO_BIN_EXE_crdgate"), clone.path());
    run(diff.args(["diff", ".", "--base", "HEAD"]), "").says("UNGUARDED");
    assert_eq!(git(clone.path(), "status --short"), " D login.yaml\n");
}

#[test]
#[ignore = "needs bash, curl, jq and python3"]
fn one_comment_is_kept_up_to_date() {
    let site = folder(&[("comments.json", "[]")]);
    let store = site.path().join("comments.json");
    let (_server, host) = serve(site.path(), |port| {
        let mut python = Command::new("python3");
        python.arg(concat!(
            env!("CARGO_MANIFEST_DIR"),
            "/tests/cluster/support/github.py"
        ));
        python.arg(port.to_string()).arg(&store);
        python
    });
    let post = |token: &str, report: &str| {
        std::fs::write(site.path().join("report.md"), report).unwrap();
        let mut script = program(
            concat!(env!("CARGO_MANIFEST_DIR"), "/.github/action/comment"),
            site.path(),
            site.path(),
        );
        script
            .env("GITHUB_API_URL", format!("http://{host}"))
            .env("TOKEN", token);
        script.envs([
            ("GITHUB_REPOSITORY", "owner/name"),
            ("PULL_REQUEST", "7"),
            ("CHECKED_PATH", "."),
            ("REPORT", "report.md"),
        ]);
        run(&mut script, "").ok()
    };
    let stored = || serde_json::from_slice::<Vec<Value>>(&std::fs::read(&store).unwrap()).unwrap();

    post("write", "### crdgate: first");
    // People who copy the marker push the real comment to the second page.
    let mut own = stored().remove(0);
    let copy =
        |id| json!({"id": id, "body": own["body"], "user": {"login": "someone", "type": "User"}});
    let mut comments: Vec<_> = (0..120).map(copy).collect();
    own["id"] = 120.into();
    comments.push(own);
    std::fs::write(&store, json!(comments).to_string()).unwrap();

    let report = "### crdgate: 1 error\n` $(id) \"\\ `\n### crdgate diff: 2 opened\n";
    post("write", report);
    let after = stored();
    assert_eq!((after.len(), &after[..120]), (121, &comments[..120]));
    let body = after[120]["body"].as_str().unwrap();
    assert!(
        body.contains("**crdgate:** 1 error; 2 opened\n") && body.ends_with(report),
        "{body}"
    );

    post("read", "### crdgate: third").says("only in the job's summary");
    assert_eq!(stored(), after);
}
