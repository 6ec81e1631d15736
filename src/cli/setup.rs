//! The flags that several commands share, and the snapshot that they describe.

use std::io::IsTerminal;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, bail};

use super::known::Known;
use super::project::Project;
use super::{Verdict, complain};
use crate::cluster::{self, Cluster};
use crate::engine::config::enforcement::Enforcement;
use crate::engine::config::rule_selector::RuleSelector;
use crate::engine::graph::Graph;
use crate::engine::model::lookup::Coverage;
use crate::engine::schema::Catalog;
use crate::engine::snapshot::Snapshot;
use crate::manifest;
use crate::report::{self, Entry, Format, Summary};

#[derive(clap::Args)]
pub struct Schemas {
    /// Load CRDs from this file or folder
    #[arg(long, value_name = "PATH")]
    pub crds: Vec<PathBuf>,
    /// Read the cluster, with the kubeconfig or else in-cluster credentials
    #[arg(long)]
    pub cluster: bool,
    /// The configuration file [default: the nearest .crdgate.yaml]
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
    pub only: Vec<RuleSelector>,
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
    pub fn project(&self) -> Result<Project> {
        Project::load(self.config.as_deref())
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

    /// The cluster's objects, or none. With `is_complete`, a kind that is not read has no objects.
    pub fn graph(&self, snapshot: &Snapshot, is_complete: bool) -> Result<Graph> {
        let mut snapshot = snapshot.clone();
        if is_complete {
            snapshot.graph = Graph::with_coverage(Coverage::Complete);
        }
        if self.cluster {
            let refusals = with_cluster(async |cluster| {
                Ok(cluster::read_neighbours(cluster, &mut snapshot).await?)
            })?;
            for refusal in refusals {
                complain(format_args!("{refusal}; rules that need them stay silent"));
            }
        }
        Ok(snapshot.graph)
    }

    /// What files and flags give, before any cluster is read.
    pub fn offline_snapshot(
        &self,
        checks: &Checks,
        wanted: &(dyn Fn(&str) -> bool + Sync),
    ) -> Result<Snapshot> {
        let next_crds = (!checks.next_crds.is_empty())
            .then(|| manifest::crds::load(&checks.next_crds, &|_| true));
        let project = self.project()?;
        let crds: Vec<_> = self.crds.iter().cloned().chain(project.crds()).collect();
        Ok(Snapshot {
            enforcement: Arc::new(Enforcement::new(project.settings, &checks.only)),
            catalog: Arc::new(Catalog {
                files: manifest::crds::load(&crds, wanted)?,
                ..Catalog::default()
            }),
            next_crds: next_crds.transpose()?.map(Arc::new),
            graph: Graph::default(),
        })
    }
}

/// For the commands that ask about all objects together, and report on none by itself.
#[derive(clap::Args)]
pub struct Topology {
    /// The files are everything: an object that is not there is absent
    #[arg(long)]
    complete: bool,
    #[command(flatten)]
    schemas: Schemas,
}

impl Topology {
    /// The cluster's objects, with those of all the files' scopes laid over them.
    pub fn load(&self, paths: &[PathBuf]) -> Result<(Snapshot, Known)> {
        let options = self.schemas.project()?.options(false)?;
        let files = if self.schemas.cluster {
            Known::read_around_faults(paths, &options)?
        } else {
            Known::read_around_faults(&or_standard_input(paths)?, &options)?
        };
        let mut snapshot = self.schemas.snapshot(&Checks::default(), &|_| false)?;
        snapshot.graph = self.schemas.graph(&snapshot, self.complete)?;
        files.scopes.add_all_to(&mut snapshot.graph);
        Ok((snapshot, files))
    }
}

/// The paths to read, where none means standard input.
pub fn or_standard_input(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    if !paths.is_empty() {
        return Ok(paths.to_vec());
    }
    if std::io::stdin().is_terminal() {
        bail!("name a file or folder, or - for standard input");
    }
    Ok(vec!["-".into()])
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
        Ok(self.verdict(entries))
    }

    pub fn report_on_files(&self, entries: &[Entry<'_>], passed_over: usize) -> Result<Verdict> {
        super::print(|out| report::write_on_files(self.output, entries, passed_over, out))?;
        Ok(self.verdict(entries))
    }

    pub fn verdict(&self, entries: &[Entry<'_>]) -> Verdict {
        let Summary {
            errors, warnings, ..
        } = Summary::of(entries);
        if errors > 0 || self.fail_on_warnings && warnings > 0 {
            Verdict::Faulty
        } else {
            Verdict::Clean
        }
    }
}
