//! The flags that several commands share, and the snapshot that they describe.

use std::io::IsTerminal;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, bail};

use super::{Verdict, complain};
use crate::analysis::{Analysis, BaseTree, Entry, Inputs, Project, Reading, WantedKinds};
use crate::cluster::{self, Cluster};
use crate::engine::config::rule_selector::RuleSelector;
use crate::engine::graph::Graph;
use crate::engine::model::lookup::Completeness;
use crate::engine::schema::Catalog;
use crate::engine::snapshot::Snapshot;
use crate::manifest;
use crate::report::{self, Footer, Format, Summary};
use crate::workspace::cache::Cache;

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
pub struct OutputFlags {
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

    /// For a command that reads files. With no other configuration, the named folder's own counts.
    pub fn project_of(&self, paths: &[PathBuf]) -> Result<Project> {
        let project = self.project()?;
        match Project::file_in(paths) {
            Some(own) if project.file.is_none() => Project::load(Some(&own)),
            _ => Ok(project),
        }
    }

    /// The schemas and configuration, with no neighbours. CRDs of kinds that are not `wanted` may
    /// be left out.
    pub fn snapshot(
        &self,
        project: &Project,
        checks: &Checks,
        wanted: &(dyn Fn(&str) -> bool + Sync),
    ) -> Result<Snapshot> {
        let mut snapshot = self.offline_snapshot(project, checks, wanted)?;
        if self.cluster {
            with_cluster(async |cluster| Ok(cluster::read_crds(cluster, &mut snapshot).await?))?;
        }
        Ok(snapshot)
    }

    /// The cluster's objects, or none. With `is_complete`, a kind that is not read has no objects.
    pub fn graph(&self, snapshot: &Snapshot, is_complete: bool) -> Result<Graph> {
        let mut snapshot = snapshot.clone();
        if is_complete {
            snapshot.graph = Graph::with_completeness(Completeness::Complete);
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
        project: &Project,
        checks: &Checks,
        wanted: &(dyn Fn(&str) -> bool + Sync),
    ) -> Result<Snapshot> {
        let next_crds = (!checks.next_crds.is_empty())
            .then(|| manifest::crds::load(&checks.next_crds, &|_| true));
        let crds: Vec<_> = self.crds.iter().cloned().chain(project.crds()).collect();
        Ok(Snapshot {
            enforcement: Arc::new(project.enforcement(&checks.only)?),
            catalog: Arc::new(Catalog {
                files: manifest::crds::load(&crds, wanted)?,
                ..Catalog::default()
            }),
            next_crds: next_crds.transpose()?.map(Arc::new),
            graph: Graph::default(),
        })
    }
}

/// For the commands that read a repository.
#[derive(clap::Args)]
pub struct RepositoryFlags {
    /// Objects that exist beside the named ones, or are their stored versions
    #[arg(long, value_name = "PATH")]
    context: Vec<PathBuf>,
    /// The files and the context are everything: an object that is not there is absent
    #[arg(long)]
    complete: bool,
    /// A folder of charts, each named NAME-VERSION or NAME-VERSION.tgz
    #[arg(long, value_name = "DIR")]
    charts: Vec<PathBuf>,
    /// Download the charts, remote bases and CRDs that the cache lacks
    #[arg(long)]
    pub render: bool,
    /// Only this cluster or overlay
    #[arg(long, value_name = "NAME")]
    scope: Option<String>,
    #[command(flatten)]
    pub schemas: Schemas,
}

impl RepositoryFlags {
    pub fn inputs(&self, paths: Vec<PathBuf>) -> Inputs {
        Inputs {
            paths,
            context: self.context.clone(),
            base: None,
            chart_folders: self.charts.clone(),
            cache: Cache::of_user(),
            downloads: self.render,
            is_complete: self.complete,
            are_fragments: false,
            scope: self.scope.clone(),
            edited: Default::default(),
            tell: super::tell,
        }
    }

    /// For a question about all the objects together. With `--cluster`, there need be no paths.
    pub fn analyse(&self, paths: &[PathBuf], base: Option<BaseTree>) -> Result<Analysis> {
        let (reading, snapshot) = self.read(paths, base)?;
        Analysis::new(reading, snapshot, WantedKinds::default())
    }

    /// For a question about how traffic fares now. In a cluster, that takes every EndpointSlice.
    pub fn analyse_with_endpoints(&self, paths: &[PathBuf]) -> Result<Analysis> {
        let (reading, mut snapshot) = self.read(paths, None)?;
        if self.schemas.cluster {
            let read = async |cluster: &Cluster| {
                Ok(cluster::read_endpoints(cluster, &mut snapshot.graph).await?)
            };
            if let Some(refusal) = with_cluster(read)? {
                complain(format_args!(
                    "{refusal}; whether pods are ready is not known"
                ));
            }
        }
        Analysis::new(reading, snapshot, WantedKinds::default())
    }

    fn read(&self, paths: &[PathBuf], base: Option<BaseTree>) -> Result<(Reading, Snapshot)> {
        let paths = if self.schemas.cluster {
            paths.to_vec()
        } else {
            or_standard_input(paths)?
        };
        let project = self.schemas.project_of(&paths)?;
        let reading = Reading::of(
            Inputs {
                base,
                ..self.inputs(paths)
            },
            &project,
        )?;
        reading.require_named_files()?;
        for file in reading.files_with_mistyped_objects() {
            complain(format_args!(
                "{} has a document with a missing or mistyped kind, which is left out; check \
                 names the fault",
                file.display()
            ));
        }
        let snapshot = self.snapshot(&project, &Checks::default(), &|_| false)?;
        Ok((reading, snapshot))
    }

    /// With the CRDs of the kinds that the files have.
    pub fn analyse_for_check(
        &self,
        inputs: Inputs,
        project: &Project,
        checks: &Checks,
    ) -> Result<Analysis> {
        let reading = Reading::of(inputs, project)?;
        let kinds = reading.kinds();
        let snapshot = self.snapshot(project, checks, &|kind| kinds.has(kind))?;
        Analysis::new(reading, snapshot, kinds)
    }

    fn snapshot(
        &self,
        project: &Project,
        checks: &Checks,
        wanted: &(dyn Fn(&str) -> bool + Sync),
    ) -> Result<Snapshot> {
        let mut snapshot = self.schemas.snapshot(project, checks, wanted)?;
        snapshot.graph = self.schemas.graph(&snapshot, self.complete)?;
        Ok(snapshot)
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

impl OutputFlags {
    pub fn report(&self, entries: &[Entry], footer: &Footer) -> Result<Verdict> {
        super::print(|out| report::write(self.output, entries, footer, out))?;
        if !self.output.has_room_for_notes() {
            footer.not_seen.sentences().for_each(complain);
        }
        Ok(self.verdict(entries))
    }

    pub fn verdict(&self, entries: &[Entry]) -> Verdict {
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
