//! `crdgate diff`

use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::Verdict;
use super::setup::RepositoryFlags;
use crate::analysis::{BaseTree, Compared};
use crate::engine::traffic::trace::difference::ChangeKind;
use crate::report::diff::{self, Comparison};
use crate::report::ways::WaysFormat;

#[derive(clap::Args)]
#[command(
    after_help = "Exit status: 0 no change that --fail-on names, 1 there is or may be one, 2 the \
    command could not run."
)]
pub struct DiffArgs {
    /// Files, folders, or - for standard input, which is the default
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The same files before the change, or a git revision. Without it, --cluster is the base
    #[arg(
        long,
        value_name = "PATH_OR_REVISION",
        required_unless_present = "cluster"
    )]
    base: Vec<PathBuf>,
    /// Compare only the ways in from outside, and not the connections between pods
    #[arg(long)]
    urls: bool,
    /// Exit with status 1 on a change of one of these kinds
    #[arg(long, value_name = "CHANGE", value_delimiter = ',', value_parser = change_kinds())]
    fail_on: Vec<ChangeKind>,
    /// The format of the report
    #[arg(long, short, value_enum, default_value_t)]
    output: WaysFormat,
    #[command(flatten)]
    sources: RepositoryFlags,
}

fn change_kinds() -> impl TypedValueParser<Value = ChangeKind> {
    let named = |name: String| {
        ChangeKind::ALL
            .into_iter()
            .find(|it| it.name() == name)
            .ok_or("no such change")
    };
    PossibleValuesParser::new(ChangeKind::ALL.map(ChangeKind::name)).try_map(named)
}

pub fn run(args: DiffArgs) -> Result<Verdict> {
    let paths = super::setup::or_standard_input(&args.paths)?;
    let base = BaseTree::of(&args.base, &paths)?;
    // Against nothing, no URL is closed and no guard is lost, so a mistyped base would pass.
    if let Some(missing) = base.iter().flat_map(BaseTree::missing).next() {
        bail!(
            "the base {} is neither a path nor a revision that git has; fetch it, or name an \
             empty folder to compare with nothing",
            missing.display()
        );
    }
    let analysis = args.sources.analyse(&paths, base)?;
    let compared = if args.urls {
        Compared::WaysIn
    } else {
        Compared::WaysInAndConnections
    };
    let comparison = Comparison {
        scopes: &analysis.changes(compared)?,
        not_seen: &analysis.not_seen(),
    };
    super::print(|out| diff::write(args.output, &comparison, out))?;
    let fails = comparison
        .changes()
        .any(|it| args.fail_on.contains(&it.changed.kind()));
    analysis.leave();
    Ok(if fails {
        Verdict::Faulty
    } else {
        Verdict::Clean
    })
}
