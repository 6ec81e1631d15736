//! `crdgate exposure`

use std::path::PathBuf;

use anyhow::Result;

use super::Verdict;
use super::setup::RepositoryFlags;
use crate::report::exposure::{self, WaysIn};
use crate::report::ways::WaysFormat;

#[derive(clap::Args)]
pub struct ExposureArgs {
    /// Files, folders, or - for standard input, which is the default without --cluster
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// List only what reaches a backend with no login or client certificate
    #[arg(long)]
    no_login: bool,
    /// The format of the list
    #[arg(long, short, value_enum, default_value_t)]
    output: WaysFormat,
    #[command(flatten)]
    sources: RepositoryFlags,
}

pub fn run(args: ExposureArgs) -> Result<Verdict> {
    let analysis = args.sources.analyse_with_endpoints(&args.paths)?;
    let listing = WaysIn {
        scopes: &analysis.exposure(|way| !args.no_login || way.lacks_login()),
        not_seen: &analysis.not_seen(),
    };
    super::print(|out| exposure::write(args.output, &listing, out))?;
    analysis.leave();
    Ok(Verdict::Clean)
}
