//! `crdgate check`

mod base;
mod checker;
mod expectations;
mod origins;

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, bail};
use rayon::prelude::*;

use self::base::Base;
use self::checker::{Checker, Stage};
use self::expectations::Extent;
use super::known::Known;
use super::setup::{Checks, Output, Schemas, or_standard_input};
use super::{Verdict, complain, controllers, project, related};
use crate::engine::model::Shape;
use crate::engine::model::key::Name;
use crate::engine::review;
use crate::engine::rules::controller::needed_kinds;
use crate::engine::schema::table::MISSING;
use crate::engine::snapshot::Snapshot;
use crate::manifest::{self, Cause, Source};
use crate::report::Entry;
use crate::workspace::scopes::Scopes;
use crate::workspace::survey::Survey;
use crate::workspace::{Options, Workspace};

#[derive(clap::Args)]
pub struct Args {
    /// Files, folders, or - for standard input, which is the default
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Treat every object as a server-side-apply fragment
    #[arg(long)]
    patch: bool,
    /// Objects that exist beside the checked ones, or are their stored versions
    #[arg(long, value_name = "PATH")]
    context: Vec<PathBuf>,
    /// The files before the change: report only new findings, and take what they alone have as
    /// deleted
    #[arg(long, value_name = "PATH", conflicts_with = "patch")]
    base: Vec<PathBuf>,
    /// The checked files and the context are everything: a neighbour that is not there is absent
    #[arg(long)]
    complete: bool,
    /// Check what kustomize and helm make of the files, by running them
    #[arg(long, conflicts_with = "patch")]
    render: bool,
    /// List the files that were passed over, each with its reason, on standard error
    #[arg(long)]
    list_passed_over: bool,
    #[command(flatten)]
    schemas: Schemas,
    #[command(flatten)]
    checks: Checks,
    #[command(flatten)]
    output: Output,
}

impl Args {
    fn extent(&self, paths: &[PathBuf], configuration: &Source) -> Extent {
        if self.patch {
            Extent::SomeFiles
        } else if self.complete || self.schemas.cluster || self.schemas.config.is_some() {
            Extent::Everything
        } else {
            Extent::of(paths, configuration)
        }
    }
}

pub fn run(args: Args) -> Result<Verdict> {
    let paths = or_standard_input(&args.paths)?;
    rayon::spawn(review::prepare);
    let project = args.schemas.project()?;
    let options = project.options(args.render)?;
    let without_base = Options {
        exclude: options.exclude.clone().and_folders(&args.base),
        ..options
    };
    let workspace = Workspace::read(&paths, &without_base);
    let context = Known::read(&args.context, &options, "context")?;
    let base = base::read(&args.base, &paths, &options, args.complete);
    let mut survey = Survey::of(&workspace);

    let needed = survey
        .sightings
        .iter()
        .flat_map(|one| needed_kinds(&one.node));
    survey
        .kinds
        .extend(needed.map(|kind| Name::from(kind.name())));
    let mut snapshot = snapshot(&args, &survey)?;
    context.scopes.add_all_to(&mut snapshot.graph);
    // A fragment says too little to stand in for its object.
    if args.patch {
        survey.sightings.clear();
    }
    let scopes = Scopes::new(&workspace, survey.sightings, survey.unseen, args.complete);
    let base = base.as_ref().map(|known| Base::new(known, &snapshot));
    let is_update = args.schemas.cluster || !args.context.is_empty();
    let stages = (0..scopes.all.len()).into_par_iter();
    let stages =
        stages.map(|scope| Stage::new(&scopes, scope, &snapshot, base.as_ref(), is_update));
    let checker = Checker {
        workspace: &workspace,
        scopes: &scopes,
        stages: stages.collect(),
        alone: Snapshot {
            graph: Default::default(),
            ..snapshot.clone()
        },
        context: context.by_identity(&snapshot.catalog),
        base: base.as_ref(),
        shape: if args.patch {
            Shape::Patch
        } else {
            Shape::Whole
        },
    };
    controllers::announce(checker.stages.iter().map(Stage::snapshot));
    let files = (0..workspace.files.len()).into_par_iter();
    let files = files.filter(|file| !survey.passed_over.contains_key(file));
    let mut entries: Vec<_> = files.flat_map_iter(|file| checker.check(file)).collect();
    entries.extend(checker.build_faults());
    if let Some(configuration) = &project.file {
        let earlier = base.as_ref().map_or(&[][..], |base| &base.stages);
        entries.extend(expectations::check(
            configuration,
            args.extent(&paths, configuration),
            &checker.stages,
            earlier,
        ));
    }
    say_missing_schemas_once(&mut entries);
    let trees = [(&context.workspace, &context.scopes), (&workspace, &scopes)];
    related::place(&mut entries, &trees);

    let read = survey.passed_over.iter();
    let read = read.map(|(file, reason)| (workspace.files[*file].path(), *reason));
    let unread = workspace
        .unread
        .iter()
        .map(|(path, reason)| (path.as_path(), *reason));
    let passed_over: Vec<_> = read.chain(unread).collect();
    for (path, reason) in passed_over.iter().filter(|_| args.list_passed_over) {
        complain(format_args!("passed over {}: {reason}", path.display()));
    }
    if entries.is_empty() {
        complain("the input holds no Kubernetes objects, so nothing was checked");
    }
    let verdict = args.output.report_on_files(&entries, passed_over.len())?;
    let outcome = could_run(&workspace).map(|()| verdict);

    // Freeing every graph and compiled schema would only delay the exit.
    std::mem::forget((entries, checker));
    std::mem::forget(base);
    std::mem::forget((snapshot, scopes));
    outcome
}

/// Named CRDs come first, then those among the files, then those that `crds pull` cached.
fn snapshot(args: &Args, survey: &Survey<'_>) -> Result<Snapshot> {
    let wanted = |kind: &str| is_related(kind, &survey.kinds);
    let mut snapshot = args.schemas.snapshot(&args.checks, &wanted)?;
    let cache = project::cache(snapshot.enforcement.settings.versions);
    let cache = Vec::from_iter(cache.filter(|folder| folder.join("crds.yaml").is_file()));
    let mut crds = manifest::crds::load(&cache, &wanted)?;
    survey
        .crds(&wanted)
        .into_iter()
        .for_each(|crd| crds.insert(crd));
    Arc::make_mut(&mut snapshot.catalog).files.fill_from(crds);
    snapshot.graph = args.schemas.graph(&snapshot, args.complete)?;
    Ok(snapshot)
}

/// Whether a CRD of this kind judges any of `kinds`, in any variant.
fn is_related(crd_kind: &str, kinds: &HashSet<Name>) -> bool {
    let mut suffixes = kinds.iter().filter_map(|kind| kind.strip_prefix(crd_kind));
    suffixes.any(|suffix| matches!(suffix, "" | "Patch" | "List"))
}

fn say_missing_schemas_once(entries: &mut [Entry<'_>]) {
    let mut said = HashSet::new();
    for entry in entries {
        entry.findings.retain(|located| {
            let finding = &located.finding;
            // A mistyped kind or group is this object's own fault.
            let is_about_setup =
                finding.rule == MISSING.id && !finding.message.contains("did you mean");
            !is_about_setup || said.insert(finding.message.clone())
        });
    }
}

fn could_run(workspace: &Workspace) -> Result<()> {
    let mut unread = workspace
        .files
        .iter()
        .filter_map(|file| file.source.as_ref().err());
    if let Some(error) = unread.find(|error| matches!(error.cause, Cause::Io(_))) {
        bail!(error.to_string());
    }
    if !workspace.missing_tools.is_empty() {
        let tools = workspace.missing_tools.join(" and ");
        let tools = tools.replace("kustomize", "kustomize (or kubectl)");
        bail!("--render needs {tools} on the PATH; those builds were checked as written");
    }
    Ok(())
}
