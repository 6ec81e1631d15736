//! Small repositories with a chart, for the tests of builds.

use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::process::Command;

use serde_json::Value;

use super::{Daemon, eventually, isolated, items, text, tools};

pub const CHART: [(&str, &str); 2] = [
    ("Chart.yaml", "apiVersion: v2\nname: web\nversion: 1.0.0\n"),
    (
        "templates/all.yaml",
        "apiVersion: v1\nkind: Service\nmetadata: {name: from-chart}\nspec: {ports: [{port: 80}]}\n---\n\
         apiVersion: gateway.networking.k8s.io/v1\nkind: HTTPRoute\nmetadata: {name: from-chart}\nspec:\n  \
         hostnames: [{{ required \"a host is needed\" .Values.host }}]\n  \
         rules: [{backendRefs: [{name: from-chart, port: {{ .Values.routePort | default 80 }} }]}]\n",
    ),
];

/// A release of [`CHART`] with its repository. `more` starts on line 6.
pub fn helm_release(version: &str, repository: &str, more: &str) -> String {
    format!(
        "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {{name: web}}\nspec:\n  \
         chart: {{spec: {{chart: web, version: {version}, sourceRef: {{kind: HelmRepository, name: a}}}}}}\n  {more}\n---\n\
         {{apiVersion: source.toolkit.fluxcd.io/v1, kind: HelmRepository, metadata: {{name: a}}, spec: {{url: '{repository}'}}}}\n"
    )
}

pub fn folder(files: &[(&str, &str)]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, content) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, content).unwrap();
    }
    folder
}

/// With the test tools, and then the system's, on the PATH.
pub fn program(name: impl AsRef<std::ffi::OsStr>, folder: &Path, home: &Path) -> Command {
    let mut command = isolated(name, home);
    let path = format!("{}:{}", tools().display(), std::env::var("PATH").unwrap());
    command.current_dir(folder).env("PATH", path);
    command
}

pub fn crdgate(folder: &Path, home: &Path) -> Command {
    program(env!("CARGO_BIN_EXE_crdgate"), folder, home)
}

/// Each as `severity rule file:line`.
pub fn findings(report: &Value) -> Vec<String> {
    let all = items(&report["objects"]).flat_map(|object| items(&object["findings"]));
    let line = |finding: &Value| {
        let file = text(&finding["file"]).trim_start_matches("./");
        format!(
            "{} {} {file}:{}",
            text(&finding["severity"]),
            text(&finding["rule"]),
            finding["line"]
        )
    };
    all.map(line).collect()
}

/// Starts a server on a free port, and gives its host and port.
pub fn serve(site: &Path, command: impl FnOnce(u16) -> Command) -> (Daemon, String) {
    let port = TcpListener::bind("127.0.0.1:0")
        .unwrap()
        .local_addr()
        .unwrap()
        .port();
    let daemon = Daemon::start(&mut command(port), site.join(".log"));
    eventually(
        || TcpStream::connect(("127.0.0.1", port)).is_ok(),
        |is_up| *is_up,
    );
    (daemon, format!("127.0.0.1:{port}"))
}
