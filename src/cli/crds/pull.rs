//! `crdgate crds pull`

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;

use crate::analysis::Project;
use crate::workspace::cache::Cache;
use crate::workspace::download::crds::{
    CrdServers, Upstream, cilium_paths, download, envoy_path, name, store,
};

/// Starts the tags of Gateway API's snapshots of its experimental channel.
const MONTHLY: &str = "monthly-";

#[derive(clap::Args)]
pub struct PullArgs {
    /// With none, the releases of the configuration go into a cache, where `check` finds them
    #[arg(requires = "release")]
    project: Option<Upstream>,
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
    #[arg(
        long,
        value_name = "URL",
        env = "CRDGATE_CRD_MIRROR",
        hide_env_values = true
    )]
    mirror: Option<String>,
    /// The longest wait for each file
    #[arg(long, value_name = "SECONDS", default_value_t = 120)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..))]
    timeout: u16,
    /// The configuration file [default: the nearest .crdgate.yaml]
    #[arg(long, value_name = "FILE", conflicts_with = "project")]
    config: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Channel {
    Standard,
    Experimental,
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

pub fn run(args: PullArgs) -> Result<()> {
    let servers = CrdServers {
        mirror: args.mirror.as_deref(),
        timeout: Duration::from_secs(args.timeout.into()),
    };
    let written = match (&args.project, &args.release) {
        (Some(project), Some(release)) => pull_one(&args, &servers, project, release)?,
        _ => {
            let versions = Project::load(args.config.as_deref())?.settings.versions;
            let cache = Cache::of_user().context("set HOME or XDG_CACHE_HOME, for the cache")?;
            servers.fill(&cache.crds(versions), versions)?
        }
    };
    Ok(crate::cli::print(|out| writeln!(out, "{written}"))?)
}

fn pull_one(
    args: &PullArgs,
    servers: &CrdServers<'_>,
    project: &Upstream,
    release: &str,
) -> Result<String> {
    ensure!(
        args.channel.is_none() || *project == Upstream::GatewayApi,
        "only gateway-api has channels"
    );
    let site = servers.of(*project);
    let mut title = format!("{} {release}", name(*project));
    let paths = match project {
        Upstream::GatewayApi if release.starts_with(MONTHLY) => {
            ensure!(
                !matches!(args.channel, Some(Channel::Standard)),
                "a monthly release has only the experimental channel"
            );
            vec![format!(
                "kubernetes-sigs/gateway-api/releases/download/{release}/{release}-install.yaml"
            )]
        }
        Upstream::GatewayApi => {
            let channel = name(args.channel.unwrap_or(Channel::Standard));
            title = format!("{title}, {channel} channel");
            vec![format!(
                "kubernetes-sigs/gateway-api/releases/download/{release}/{channel}-install.yaml"
            )]
        }
        Upstream::EnvoyGateway => vec![envoy_path(release)],
        Upstream::Cilium => cilium_paths(&site, release)?,
    };
    let definitions = download(&site, &paths, *project)?;
    store(&args.into, &name(*project), &title, &definitions)
}
