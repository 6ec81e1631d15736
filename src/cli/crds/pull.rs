//! `crdgate crds pull`

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use clap::ValueEnum;
use indicatif::ProgressIterator;

use super::download::Site;
use crate::cli::project;
use crate::engine::model::finding::printable;
use crate::engine::model::kind::{
    CILIUM_GROUP, ENVOY_GROUP, GATEWAY_EXPERIMENTAL_GROUP, GATEWAY_GROUP,
};
use crate::engine::model::release::Controller;
use crate::engine::schema::{self, Crd};
use crate::manifest::{self, Syntax};

/// Several times as many as any release has.
const MOST_FILES: usize = 100;

/// Starts the tags of Gateway API's snapshots of its experimental channel.
const MONTHLY: &str = "monthly-";

#[derive(clap::Args)]
pub struct Args {
    /// With none, the releases of the configuration go into a cache, where `check` finds them
    #[arg(requires = "release")]
    project: Option<Project>,
    /// The release, such as v1.6.1, or monthly-2026.05 for Gateway API
    #[arg(value_parser = tag)]
    release: Option<String>,
    /// The folder. The project's file in it is replaced, and nothing else is touched
    #[arg(
        long,
        value_name = "FOLDER",
        default_value = "crds",
        requires = "project"
    )]
    into: PathBuf,
    /// For Gateway API [default: standard]
    #[arg(long, requires = "project")]
    channel: Option<Channel>,
    /// Download from this base URL in place of GitHub's, with the same paths
    #[arg(long, value_name = "URL")]
    mirror: Option<String>,
    /// The longest wait for each file
    #[arg(long, value_name = "SECONDS", default_value_t = 120)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..))]
    timeout: u16,
    /// The configuration file [default: the nearest .crdgate.yaml]
    #[arg(long, value_name = "FILE", conflicts_with = "project")]
    config: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Project {
    GatewayApi,
    EnvoyGateway,
    Cilium,
}

#[derive(Clone, Copy, ValueEnum)]
enum Channel {
    Standard,
    Experimental,
}

fn name(value: impl ValueEnum) -> String {
    value
        .to_possible_value()
        .map(|value| value.get_name().to_owned())
        .unwrap_or_default()
}

/// The release goes into a URL and a comment, so it may hold nothing that means something there.
fn tag(release: &str) -> Result<String> {
    let prefix = if release.starts_with(MONTHLY) {
        MONTHLY
    } else {
        "v"
    };
    let number = release.strip_prefix(prefix).unwrap_or(release);
    let is_version = number.starts_with(|c: char| c.is_ascii_digit())
        && number
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || ".-".contains(c));
    ensure!(
        is_version,
        "name a release, such as v1.6.1 or monthly-2026.05"
    );
    Ok(format!("{prefix}{number}"))
}

impl Project {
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

pub fn run(args: Args) -> Result<()> {
    match (&args.project, &args.release) {
        (Some(project), Some(release)) => pull_one(&args, project, release),
        _ => fill_cache(&args),
    }
}

impl Args {
    fn site(&self, project: Project) -> Site {
        let base = self.mirror.as_deref().unwrap_or(project.site());
        Site::new(base, Duration::from_secs(self.timeout.into()))
    }
}

/// Gateway API comes from Envoy Gateway's bundle, which is the release that it was built on.
fn fill_cache(args: &Args) -> Result<()> {
    let versions = project::Project::load(args.config.as_deref())?
        .settings
        .versions;
    let folder = project::cache(versions).context("set HOME or XDG_CACHE_HOME, for the cache")?;
    let envoy = format!("v{}.0", versions.or_newest(Controller::EnvoyGateway));
    let cilium = format!("v{}.0", versions.or_newest(Controller::Cilium));
    let bundle = args.site(Project::EnvoyGateway).text(&envoy_path(&envoy))?;
    let mut definitions = definitions_in(&bundle, Project::EnvoyGateway)?;
    definitions.extend(definitions_in(&bundle, Project::GatewayApi)?);
    let site = args.site(Project::Cilium);
    definitions.extend(download(
        &site,
        &cilium_paths(&site, &cilium)?,
        Project::Cilium,
    )?);
    let title = format!("envoy-gateway {envoy}, its gateway-api, and cilium {cilium}");
    store(&folder, "crds", &title, &definitions)
}

fn envoy_path(release: &str) -> String {
    format!("envoyproxy/gateway/releases/download/{release}/install.yaml")
}

fn pull_one(args: &Args, project: &Project, release: &str) -> Result<()> {
    ensure!(
        args.channel.is_none() || *project == Project::GatewayApi,
        "only gateway-api has channels"
    );
    let site = args.site(*project);
    let mut title = format!("{} {release}", name(*project));
    let paths = match project {
        Project::GatewayApi if release.starts_with(MONTHLY) => {
            ensure!(
                !matches!(args.channel, Some(Channel::Standard)),
                "a monthly release has only the experimental channel"
            );
            vec![format!(
                "kubernetes-sigs/gateway-api/releases/download/{release}/{release}-install.yaml"
            )]
        }
        Project::GatewayApi => {
            let channel = name(args.channel.unwrap_or(Channel::Standard));
            title = format!("{title}, {channel} channel");
            vec![format!(
                "kubernetes-sigs/gateway-api/releases/download/{release}/{channel}-install.yaml"
            )]
        }
        Project::EnvoyGateway => vec![envoy_path(release)],
        Project::Cilium => cilium_paths(&site, release)?,
    };
    let definitions = download(&site, &paths, *project)?;
    store(&args.into, &name(*project), &title, &definitions)
}

fn download(site: &Site, paths: &[String], project: Project) -> Result<Vec<String>> {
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
fn store(folder: &Path, name: &str, title: &str, definitions: &[String]) -> Result<()> {
    let file = folder.join(format!("{name}.yaml"));
    let content = format!(
        "# The CRDs of {title}, from `crdgate crds pull`.\n{}",
        definitions.concat()
    );
    std::fs::create_dir_all(folder)
        .and_then(|()| manifest::write::atomically(&file, content.as_bytes()))
        .with_context(|| format!("cannot write {}", file.display()))?;
    let file = printable(&file.to_string_lossy());
    Ok(crate::cli::print(|out| {
        writeln!(out, "wrote {} CRDs of {title} to {file}", definitions.len())
    })?)
}

/// Cilium publishes no bundle, and its files differ by release. The source file that embeds them
/// lists them.
fn cilium_paths(site: &Site, release: &str) -> Result<Vec<String>> {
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
fn definitions_in(text: &str, project: Project) -> Result<Vec<String>> {
    let mut definitions = Vec::new();
    for document in manifest::documents(text) {
        let value = document.parse()?;
        if schema::is_crd(&value) && project.owns(&Crd::new(value, schema::Source::File)?.group) {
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
