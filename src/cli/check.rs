//! `crdgate check`

use std::path::PathBuf;

use anyhow::{Result, bail};

use super::setup::{Checks, Output, Sources};
use super::{Verdict, complain, controllers};
use crate::analysis::{BaseTree, Inputs};
use crate::engine::review;
use crate::report::Footer;

#[derive(clap::Args)]
pub struct Args {
    /// Files, folders, or - for standard input, which is the default
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Treat every object as a server-side-apply fragment
    #[arg(long, conflicts_with = "render")]
    patch: bool,
    /// The files before the change, or a git revision: report only new findings, and take what
    /// they alone have as deleted
    #[arg(long, value_name = "PATH", conflicts_with = "patch")]
    base: Vec<PathBuf>,
    /// Judge by the base's configuration, so that a change cannot turn its own checks off
    #[arg(long, requires = "base")]
    config_from_base: bool,
    /// List the files that were passed over, each with its reason, on standard error
    #[arg(long)]
    list_passed_over: bool,
    #[command(flatten)]
    sources: Sources,
    #[command(flatten)]
    checks: Checks,
    #[command(flatten)]
    output: Output,
}

pub fn run(args: Args) -> Result<Verdict> {
    rayon::spawn(review::prepare);
    let paths = super::setup::or_standard_input(&args.paths)?;
    let base = BaseTree::of(&args.base, &paths, super::tell)?;
    let schemas = &args.sources.schemas;
    let mut project = schemas.project()?;
    if let Some(base) = base.as_ref().filter(|_| args.config_from_base) {
        project = project.as_in(base, &paths)?;
    }
    let inputs = Inputs {
        base,
        are_fragments: args.patch,
        ..args.sources.inputs(paths)
    };
    let analysis = args
        .sources
        .analyse_for_check(inputs, &project, &args.checks)?;
    controllers::announce(analysis.scopes().map(|scope| &scope.snapshot));
    let entries = analysis.check(&project, schemas.cluster || schemas.config.is_some());

    let workspace = &analysis.head.workspace;
    let passed_over = workspace.passed_over();
    for (path, reason) in passed_over.iter().filter(|_| args.list_passed_over) {
        complain(format_args!("passed over {}: {reason}", path.display()));
    }
    if entries.is_empty() && workspace.unreadable.is_none() {
        complain("the input holds no Kubernetes objects, so nothing was checked");
    }
    let footer = Footer {
        passed_over: passed_over.len(),
        not_seen: analysis.not_seen(),
    };
    let verdict = args.output.report(&entries, &footer)?;
    if let Some(error) = &workspace.unreadable {
        bail!("{error}");
    }
    if args.sources.render && footer.not_seen.needs_helm() {
        bail!("--render needs helm on the PATH; the charts were left out");
    }

    // Freeing every graph and compiled schema would only delay the exit.
    std::mem::forget(entries);
    analysis.leave();
    Ok(verdict)
}
