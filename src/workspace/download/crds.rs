//! The CRDs of a release, from where its project publishes them.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use clap::ValueEnum;
use indicatif::ProgressIterator;

use super::http::DownloadServer;
use crate::engine::model::finding::printable;
use crate::engine::model::kind::{
    CILIUM_GROUP, ENVOY_GROUP, GATEWAY_EXPERIMENTAL_GROUP, GATEWAY_GROUP,
};
use crate::engine::model::release::{Controller, Versions};
use crate::engine::schema::{self, Crd};
use crate::manifest::{self, Syntax};

/// Several times as many as any release has.
const MOST_FILES: usize = 100;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Upstream {
    GatewayApi,
    EnvoyGateway,
    Cilium,
}

pub fn name(value: impl ValueEnum) -> String {
    value
        .to_possible_value()
        .map(|value| value.get_name().to_owned())
        .unwrap_or_default()
}

impl Upstream {
    fn site(self) -> &'static str {
        match self {
            Self::GatewayApi | Self::EnvoyGateway => "https://github.com",
            Self::Cilium => "https://raw.githubusercontent.com",
        }
    }

    /// Envoy Gateway's bundle also holds a copy of Gateway API, which would hide a release pulled
    /// by name.
    fn owns(self, group: &str) -> bool {
        match self {
            Self::GatewayApi => [GATEWAY_GROUP, GATEWAY_EXPERIMENTAL_GROUP].contains(&group),
            Self::EnvoyGateway => group == ENVOY_GROUP,
            Self::Cilium => group == CILIUM_GROUP,
        }
    }
}

/// Where the CRDs come from.
pub struct CrdServers<'a> {
    /// A base URL in place of GitHub's, with the same paths.
    pub mirror: Option<&'a str>,
    /// For each file.
    pub timeout: Duration,
}

impl CrdServers<'_> {
    pub fn of(&self, project: Upstream) -> DownloadServer {
        DownloadServer::new(self.mirror.unwrap_or(project.site()), self.timeout)
    }

    /// Gateway API comes from Envoy Gateway's bundle, which is the release that it was built on.
    pub fn fill(&self, folder: &Path, versions: Versions) -> Result<String> {
        let envoy = format!("v{}.0", versions.or_newest(Controller::EnvoyGateway));
        let cilium = format!("v{}.0", versions.or_newest(Controller::Cilium));
        let bundle = self.of(Upstream::EnvoyGateway).text(&envoy_path(&envoy))?;
        let mut definitions = definitions_in(&bundle, Upstream::EnvoyGateway)?;
        definitions.extend(definitions_in(&bundle, Upstream::GatewayApi)?);
        let site = self.of(Upstream::Cilium);
        definitions.extend(download(
            &site,
            &cilium_paths(&site, &cilium)?,
            Upstream::Cilium,
        )?);
        let title = format!("envoy-gateway {envoy}, its gateway-api, and cilium {cilium}");
        store(folder, "crds", &title, &definitions)
    }
}

pub fn envoy_path(release: &str) -> String {
    format!("envoyproxy/gateway/releases/download/{release}/install.yaml")
}

pub fn download(site: &DownloadServer, paths: &[String], project: Upstream) -> Result<Vec<String>> {
    let mut definitions = Vec::new();
    for path in paths.iter().progress() {
        definitions.extend(
            definitions_in(&site.text(path)?, project)
                .with_context(|| format!("cannot use {path}"))?,
        );
    }
    Ok(definitions)
}

/// One file, so that one rename replaces the release and leaves no CRD of the last one behind.
/// Gives a line that says what was written.
pub fn store(folder: &Path, name: &str, title: &str, definitions: &[String]) -> Result<String> {
    let file = folder.join(format!("{name}.yaml"));
    let content = format!(
        "# The CRDs of {title}, from `crdgate crds pull`.\n{}",
        definitions.concat()
    );
    std::fs::create_dir_all(folder)
        .and_then(|()| manifest::write::atomically(&file, content.as_bytes()))
        .with_context(|| format!("cannot write {}", file.display()))?;
    let file = printable(&file.to_string_lossy());
    Ok(format!(
        "wrote {} CRDs of {title} to {file}",
        definitions.len()
    ))
}

/// Cilium publishes no bundle, and its files differ by release. The source file that embeds them
/// lists them.
pub fn cilium_paths(site: &DownloadServer, release: &str) -> Result<Vec<String>> {
    let folder = format!("cilium/cilium/{release}/pkg/k8s/apis/cilium.io/client");
    let source = site.text(&format!("{folder}/register.go"))?;
    let embedded = regex::Regex::new(r"(?m)^\s*//go:embed (crds/[a-z0-9]+/[a-z0-9]+\.yaml)\s*$")?;
    let files = embedded
        .captures_iter(&source)
        .filter_map(|found| found.get(1));
    let paths: Vec<_> = files
        .map(|file| format!("{folder}/{}", file.as_str()))
        .collect();
    ensure!(
        (1..=MOST_FILES).contains(&paths.len()),
        "cannot tell from {folder}/register.go which CRDs this release has"
    );
    Ok(paths)
}

/// The text of each of the project's CRDs, as a YAML document that `--crds` is known to load.
fn definitions_in(text: &str, project: Upstream) -> Result<Vec<String>> {
    let mut definitions = Vec::new();
    for document in manifest::documents(text) {
        let value = document.parse()?;
        if schema::is_crd(&value)
            && project.owns(&Crd::new(value, schema::SchemaSource::File)?.group)
        {
            let has_marker = document.syntax == Syntax::Yaml && document.text.starts_with("---");
            let start = if has_marker { "" } else { "---\n" };
            let end = if document.text.ends_with('\n') {
                ""
            } else {
                "\n"
            };
            definitions.push([start, document.text, end].concat());
        }
    }
    if definitions.is_empty() {
        bail!("it holds no CustomResourceDefinition of {}", name(project));
    }
    Ok(definitions)
}
