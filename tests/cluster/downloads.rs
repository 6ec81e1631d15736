//! `--render`, against a chart repository, an OCI registry and a git server on loopback.

use std::path::Path;
use std::process::Command;

use crate::support::repository::{CHART, crdgate, folder, helm_release, program, serve};
use crate::support::{Daemon, Run, run};

const RENDERED: &str = "name: from-chart";

fn serve_files(site: &Path) -> (Daemon, String) {
    serve(site, |port| {
        let mut python = Command::new("python3");
        python.current_dir(site).args([
            "-m",
            "http.server",
            "--bind",
            "127.0.0.1",
            &port.to_string(),
        ]);
        python
    })
}

fn tool(name: &str, folder: &Path, arguments: &str) -> Run {
    run(program(name, folder, folder).args(arguments.split(' ')), "").ok()
}

fn packaged_chart() -> tempfile::TempDir {
    let site = folder(&CHART);
    tool("helm", site.path(), "package .");
    site
}

fn build(files: &[(&str, &str)], home: &Path, flags: &[&str]) -> Run {
    run(
        crdgate(folder(files).path(), home)
            .args(["build", "."])
            .args(flags),
        "",
    )
}

#[test]
#[ignore = "needs helm and python3"]
fn a_chart_is_downloaded_once_and_only_with_the_listed_digest() {
    let site = packaged_chart();
    tool("helm", site.path(), "repo index .");
    let (server, host) = serve_files(site.path());
    let release = helm_release(
        "1.0.0",
        &format!("http://{host}"),
        "values: {host: a.example}",
    );
    let files = [("a.yaml", release.as_str())];
    let home = tempfile::tempdir().unwrap();
    build(&files, home.path(), &[]).says("--render downloads them");
    assert!(!server.log().contains("GET"), "a plain run uses no network");

    // Runs that share a cache do not disturb each other.
    std::thread::scope(|scope| {
        (0..3).for_each(|_| {
            _ = scope.spawn(|| build(&files, home.path(), &["--render"]).says(RENDERED))
        })
    });
    std::fs::write(site.path().join("web-1.0.0.tgz"), "something else").unwrap();
    build(&files, home.path(), &[]).says(RENDERED);
    let other_home = tempfile::tempdir().unwrap();
    let tampered = build(&files, other_home.path(), &["--render"]).says("does not have the digest");
    assert!(!tampered.has(RENDERED));
}

#[test]
#[ignore = "needs helm and python3"]
fn a_change_downloads_only_from_hosts_that_its_base_uses() {
    let site = packaged_chart();
    tool("helm", site.path(), "repo index .");
    let (server, host) = serve_files(site.path());
    let release = |version| {
        helm_release(
            version,
            &format!("http://{host}"),
            "values: {host: a.example}",
        )
    };
    let check = |base: &str| {
        let top = folder(&[("new/a.yaml", &release("1.0.0")), ("old/a.yaml", base)]);
        run(
            crdgate(top.path(), top.path()).args(["check", "new", "--base", "old", "--render"]),
            "",
        )
    };
    check("").says("the base uses nothing from");
    assert!(!server.log().contains("GET"));
    assert!(!check(&release("0.x")).ok().has("Not seen"));
}

#[test]
#[ignore = "needs helm and a registry"]
fn a_chart_comes_from_a_registry_by_tag_or_digest_with_the_users_login() {
    // The bcrypt hash of the password `open`.
    let users = "reader:$2b$04$WlQndslZ2wThfoT1DfjKtepIy9AZzIVkSpT1/Jj5siuN8ZrTdU2Ke";
    let site = packaged_chart();
    let (_registry, host) = serve(site.path(), |port| {
        let settings = format!(
            "version: 0.1\nstorage: {{inmemory: {{}}}}\nhttp: {{addr: '127.0.0.1:{port}'}}\nauth: {{htpasswd: {{realm: test, path: users}}}}"
        );
        std::fs::write(site.path().join("registry.yml"), settings).unwrap();
        std::fs::write(site.path().join("users"), users).unwrap();
        let mut registry = program("docker-registry", site.path(), site.path());
        registry.args(["serve", "registry.yml"]);
        registry
    });
    let home = site.path();
    tool(
        "helm",
        home,
        &format!("registry login {host} --plain-http --username reader --password open"),
    );
    let pushed = tool(
        "helm",
        home,
        &format!("push web-1.0.0.tgz oci://{host}/charts --plain-http"),
    );
    let output = pushed.stdout + &pushed.stderr;
    let digest = output
        .split_whitespace()
        .find(|word| word.starts_with("sha256:"))
        .unwrap();

    let with_ref = |reference: &str, home: &Path| {
        let objects = format!(
            "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {{name: web}}\n\
             spec: {{chartRef: {{kind: OCIRepository, name: a}}, values: {{host: a.example}}}}\n---\n\
             apiVersion: source.toolkit.fluxcd.io/v1\nkind: OCIRepository\nmetadata: {{name: a}}\n\
             spec: {{url: 'oci://{host}/charts/web', ref: {{{reference}}}}}\n"
        );
        build(&[("a.yaml", &objects)], home, &["--render"])
    };
    with_ref("tag: 1.0.0", home).says(RENDERED);
    with_ref(&format!("digest: '{digest}'"), home).says(RENDERED);
    with_ref(
        &format!("tag: 1.0.0, digest: 'sha256:{}'", "0".repeat(64)),
        home,
    )
    .says("could not pull");
    with_ref("tag: 1.0.0", tempfile::tempdir().unwrap().path()).says("could not pull");
}

#[test]
#[ignore = "needs git and python3"]
fn remote_bases_are_built_from_the_cache() {
    let service =
        |name: &str| format!("apiVersion: v1\nkind: Service\nmetadata: {{name: {name}}}\n");
    let site = folder(&[
        ("one.yaml", &service("from-file")),
        ("repo/app/kustomization.yaml", "resources: [a.yaml]"),
        ("repo/app/a.yaml", &service("from-git")),
    ]);
    let repository = site.path().join("repo");
    for step in [
        "init",
        "add .",
        "-c user.name=test -c user.email=test@example.com commit -m first",
        "tag v1",
    ] {
        tool("git", &repository, step);
    }
    let (_server, host) = serve_files(site.path());
    // git's own transport for ssh, with a command that stays on this machine in place of ssh.
    let listed = format!(
        "namePrefix: a-\nresources: ['http://{host}/one.yaml', 'ssh://localhost{}//app?ref=v1']",
        repository.display()
    );
    let top = folder(&[("kustomization.yaml", &listed)]);
    let home = tempfile::tempdir().unwrap();
    let mut command = crdgate(top.path(), home.path());
    command
        .env("GIT_SSH_VARIANT", "simple")
        .env("GIT_SSH_COMMAND", "sh -c 'eval \"$2\"' --");
    run(command.args(["build", "."]), "").says("2 remote bases");
    run(command.arg("--render"), "").says("downloading");
    build(&[("kustomization.yaml", &listed)], home.path(), &[])
        .says("a-from-file")
        .says("a-from-git");
}
