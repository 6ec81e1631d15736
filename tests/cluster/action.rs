//! The GitHub Action's check, on a shallow checkout of a pull request. It needs no cluster.

use std::path::Path;
use std::process::Command;

use crate::support::objects::reversed_pool;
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
    let temporary = tempfile::tempdir().unwrap();
    let summary = temporary.path().join("summary.md");
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/.github/action/check");
    let mut script = tool(script, checkout);
    script
        .env("BINARY", env!("CARGO_BIN_EXE_crdgate"))
        .env("CHECKED_PATH", ".")
        .env("BASE", base)
        .env("ARGS", "--only\n cilium")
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
