//! The flags that several commands share, and the snapshot that they describe.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};

use super::Verdict;
use crate::cluster::{self, Cluster};
use crate::engine::enforcement::Enforcement;
use crate::engine::graph::Graph;
use crate::engine::review::Snapshot;
use crate::engine::schema::Catalog;
use crate::engine::selector::Selector;
use crate::engine::settings::Settings;
use crate::engine::yaml::{self, Dialect};
use crate::manifest::{self, Source};
use crate::report::{self, Entry, Format, Summary};

#[derive(clap::Args)]
pub struct Schemas {
    /// Load CRDs from this file or folder
    #[arg(long, value_name = "PATH")]
    pub crds: Vec<PathBuf>,
    /// Read the cluster, with the kubeconfig or else in-cluster credentials
    #[arg(long)]
    pub cluster: bool,
    /// The configuration file
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
}

#[derive(Default, clap::Args)]
pub struct Checks {
    /// Also report what these coming CRDs would refuse, prune or no longer serve
    #[arg(long, value_name = "PATH")]
    pub next_crds: Vec<PathBuf>,
    /// Run only these families or rules
    #[arg(long, value_name = "FAMILY_OR_RULE", value_delimiter = ',')]
    pub only: Vec<Selector>,
}

#[derive(clap::Args)]
pub struct Output {
    /// The format of the report
    #[arg(long, short, value_enum, default_value_t)]
    output: Format,
    /// Exit with status 1 on warnings too
    #[arg(long)]
    fail_on_warnings: bool,
}

impl Schemas {
    pub fn settings(&self) -> Result<Settings> {
        let Some(path) = &self.config else {
            return Ok(Settings::default());
        };
        let text = Source::read(path)?.text;
        let parse = || {
            anyhow::Ok(Settings::from_value(yaml::parse_as(
                &text,
                Dialect::Lenient,
            )?)?)
        };
        parse().with_context(|| format!("the configuration {} is not valid", path.display()))
    }

    /// The schemas and configuration, with no neighbours. CRDs of kinds that are not `wanted` may
    /// be left out.
    pub fn snapshot(
        &self,
        checks: &Checks,
        wanted: &(dyn Fn(&str) -> bool + Sync),
    ) -> Result<Snapshot> {
        let mut snapshot = self.offline_snapshot(checks, wanted)?;
        if self.cluster {
            with_cluster(async |cluster| Ok(cluster::read_crds(cluster, &mut snapshot).await?))?;
        }
        Ok(snapshot)
    }

    /// What files and flags give, before any cluster is read.
    pub fn offline_snapshot(
        &self,
        checks: &Checks,
        wanted: &(dyn Fn(&str) -> bool + Sync),
    ) -> Result<Snapshot> {
        let next_crds = (!checks.next_crds.is_empty())
            .then(|| manifest::crds::load(&checks.next_crds, &|_| true));
        Ok(Snapshot {
            enforcement: Arc::new(Enforcement::new(self.settings()?, &checks.only)),
            catalog: Arc::new(Catalog {
                files: manifest::crds::load(&self.crds, wanted)?,
                ..Catalog::default()
            }),
            next_crds: next_crds.transpose()?.map(Arc::new),
            graph: Graph::default(),
        })
    }
}

/// Runs a command's work against the cluster, on this thread.
pub fn with_cluster<T>(work: impl AsyncFnOnce(&Cluster) -> Result<T>) -> Result<T> {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()?;
    runtime.block_on(async { work(&Cluster::connect().await?).await })
}

impl Output {
    pub fn report(&self, entries: &[Entry<'_>]) -> Result<Verdict> {
        super::print(|out| report::write(self.output, entries, out))?;
        let Summary {
            errors, warnings, ..
        } = Summary::of(entries);
        Ok(if errors > 0 || self.fail_on_warnings && warnings > 0 {
            Verdict::Faulty
        } else {
            Verdict::Clean
        })
    }
}
