//! Fetches one version of a chart, from an HTTP repository or an OCI registry.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use base64::Engine;
use serde_json::Value;

use super::TIME;
use super::http::{DownloadServer, host_of};
use crate::engine::languages::yaml::{self, YamlDialect};
use crate::workspace::cache::{sha256, store};
use crate::workspace::helm::RemoteChart;
use crate::workspace::memo::Memo;
use crate::workspace::paths::entries_of;
use crate::workspace::program;

/// The `index.yaml` of each repository, or why it could not be had.
pub type Indexes = Memo<String, Result<Arc<Value>, String>>;

pub fn fetch(chart: &RemoteChart, indexes: &Indexes, path: &Path) -> Result<()> {
    let archive = match chart.repository.starts_with("http") {
        true => from_repository(chart, indexes)?,
        false => from_registry(chart)?,
    };
    store(path, &archive).context("cannot write to the cache")
}

fn from_repository(chart: &RemoteChart, indexes: &Indexes) -> Result<Vec<u8>> {
    let server =
        DownloadServer::new(&chart.repository, TIME).with_login(login_for(&chart.repository));
    let read_index = || -> Result<Value> {
        Ok(yaml::parse_as(
            &server.text("index.yaml")?,
            YamlDialect::Lenient,
        )?)
    };
    let index = indexes.get(chart.repository.clone(), || {
        read_index()
            .map(Arc::new)
            .map_err(|error| format!("{error:#}"))
    });
    let index = index.map_err(|cause| anyhow!(cause))?;
    let mut versions = index["entries"][&chart.name]
        .as_array()
        .into_iter()
        .flatten();
    let is_pinned = |entry: &&Value| {
        entry["version"]
            .as_str()
            .is_some_and(|version| chart.is_version(version))
    };
    let entry = versions
        .find(is_pinned)
        .context("the repository does not list this version")?;
    let archive = server.bytes(
        entry["urls"][0]
            .as_str()
            .context("the repository gives no address for it")?,
    )?;
    if let Some(digest) = entry["digest"].as_str().filter(|digest| !digest.is_empty()) {
        ensure!(
            digest.trim_start_matches("sha256:") == sha256(&archive),
            "the download does not have the digest that the repository lists"
        );
    }
    Ok(archive)
}

/// What `helm repo add --username` stored for this repository.
fn login_for(repository: &str) -> Option<String> {
    let variable = |name| std::env::var_os(name).map(PathBuf::from);
    let settings = variable("XDG_CONFIG_HOME").or_else(|| Some(variable("HOME")?.join(".config")));
    let file = variable("HELM_REPOSITORY_CONFIG")
        .or_else(|| Some(settings?.join("helm/repositories.yaml")))?;
    let known = yaml::parse(&std::fs::read_to_string(file).ok()?).ok()?;
    let is_it = |entry: &&Value| {
        entry["url"]
            .as_str()
            .is_some_and(|url| url.trim_end_matches('/') == repository)
    };
    let entry = known["repositories"].as_array()?.iter().find(is_it)?;
    let user = entry["username"].as_str().filter(|user| !user.is_empty())?;
    let pair = format!("{user}:{}", entry["password"].as_str()?);
    Some(format!(
        "Basic {}",
        base64::engine::general_purpose::STANDARD.encode(pair)
    ))
}

/// helm knows the user's logins, and checks each blob against its digest.
fn from_registry(chart: &RemoteChart) -> Result<Vec<u8>> {
    let helm = program::find("helm").context("helm is not installed")?;
    let folder = tempfile::tempdir()?;
    let mut reference = format!("oci://{}/{}", chart.repository, chart.name);
    let mut command = Command::new(helm);
    command
        .current_dir(folder.path())
        .args(["pull", "--destination", "."]);
    match &chart.digest {
        Some(digest) => reference += &format!("@{digest}"),
        None => _ = command.arg(format!("--version={}", chart.version)),
    }
    // As for docker, a registry on this machine needs no TLS.
    let host = host_of(&chart.repository);
    if matches!(host.split(':').next(), Some("localhost" | "127.0.0.1")) {
        command.arg("--plain-http");
    }
    program::run(command.args(["--", &reference]), &[], TIME).context("helm could not pull it")?;
    let archive = entries_of(folder.path())
        .pop()
        .context("helm pulled nothing")?;
    Ok(std::fs::read(archive)?)
}
