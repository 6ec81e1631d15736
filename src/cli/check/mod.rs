//! `crdgate check`

mod fix;

use std::path::PathBuf;

use anyhow::{Result, bail};

use super::setup::{Checks, OutputFlags, RepositoryFlags};
use super::{Verdict, complain, controllers};
use crate::analysis::{Analysis, BaseTree, Entry, Inputs, edits};
use crate::engine::review;
use crate::report::Footer;
use crate::workspace::StandIns;

#[derive(clap::Args)]
pub struct CheckArgs {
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
    /// Make the repairs that are sure, in manifests, patches and values, and keep their comments
    #[arg(long, conflicts_with = "patch")]
    fix: bool,
    /// Show what --fix would change, and write nothing
    #[arg(long, requires = "fix", conflicts_with = "output")]
    dry_run: bool,
    /// List the files that were passed over, each with its reason, on standard error
    #[arg(long)]
    list_passed_over: bool,
    #[command(flatten)]
    sources: RepositoryFlags,
    #[command(flatten)]
    checks: Checks,
    #[command(flatten)]
    output: OutputFlags,
}

impl CheckArgs {
    /// `edited` are texts to check in place of their files.
    fn check(&self, edited: StandIns) -> Result<(Analysis, Vec<Entry>)> {
        let paths = super::setup::or_standard_input(&self.paths)?;
        let base = BaseTree::of(&self.base, &paths)?;
        for path in base.iter().flat_map(BaseTree::missing) {
            let name = path.display();
            complain(format_args!(
                "the base {name} does not exist, so it counts as empty"
            ));
        }
        let schemas = &self.sources.schemas;
        let mut project = schemas.project_of(&paths)?;
        if let Some(base) = base.as_ref().filter(|_| self.config_from_base) {
            project = project.into_base(base, &paths)?;
        }
        let inputs = Inputs {
            base,
            edited,
            are_fragments: self.patch,
            ..self.sources.inputs(paths)
        };
        let analysis = self
            .sources
            .analyse_for_check(inputs, &project, &self.checks)?;
        let entries = analysis.check(&project, schemas.cluster || schemas.config.is_some());
        Ok((analysis, entries))
    }

    /// Gives the run as it is after the repairs.
    fn fix(&self, before: (Analysis, Vec<Entry>)) -> Result<(Analysis, Vec<Entry>)> {
        let workspace = &before.0.head.workspace;
        if !workspace
            .files
            .asked_for
            .iter()
            .all(|file| fix::is_on_disk(file))
        {
            bail!("--fix needs files, and cannot change standard input");
        }
        let edited = edits::edited_files(&before.1, |file| workspace.may_rewrite(file));
        if edited.is_empty() {
            complain("no finding has a sure repair");
            return Ok(before);
        }
        let after = self.check(
            edited
                .iter()
                .map(|one| (one.file.location.clone(), one.text.clone()))
                .collect(),
        )?;
        if let Some(new) = edits::first_new(&before.1, &after.1) {
            complain(format_args!(
                "nothing was fixed, since the repairs would bring in {}: {}",
                new.finding.rule, new.finding.message
            ));
            return Ok(before);
        }
        if self.dry_run {
            fix::show(&edited)?;
            return Ok(before);
        }
        fix::write(&edited)?;
        Ok(after)
    }
}

pub fn run(args: CheckArgs) -> Result<Verdict> {
    rayon::spawn(review::prepare);
    let checked = args.check(StandIns::new())?;
    let (analysis, entries) = if args.fix {
        args.fix(checked)?
    } else {
        checked
    };
    if args.dry_run {
        return Ok(args.output.verdict(&entries));
    }
    controllers::announce(analysis.scopes().map(|scope| &scope.snapshot));

    let workspace = &analysis.head.workspace;
    let passed_over = workspace.passed_over();
    for (path, reason) in passed_over.iter().filter(|_| args.list_passed_over) {
        complain(format_args!("passed over {}: {reason}", path.display()));
    }
    if entries.is_empty() && workspace.unreadable.is_none() {
        complain("the input holds no Kubernetes objects, so nothing was checked");
    }
    if analysis.is_part_of_repository() {
        complain(
            "only a part of the repository was read, so nothing is reported as missing; check \
             its root for that",
        );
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
