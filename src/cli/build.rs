//! `crdgate build`

use std::path::PathBuf;

use anyhow::Result;

use super::setup::RepositoryFlags;
use super::{Verdict, complain};
use crate::report::objects;

#[derive(clap::Args)]
pub struct BuildArgs {
    /// Files, folders, or - for standard input, which is the default
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    sources: RepositoryFlags,
}

pub fn run(args: BuildArgs) -> Result<Verdict> {
    let analysis = args.sources.analyse(&args.paths, None)?;
    super::print(|out| objects::write(analysis.scopes(), out))?;
    let mut verdict = Verdict::Clean;
    for fault in analysis
        .head
        .workspace
        .faults
        .iter()
        .filter(|fault| fault.is_sure)
    {
        complain(format_args!(
            "{}: {}",
            fault.site.file().path.display(),
            fault.message
        ));
        verdict = Verdict::Faulty;
    }
    analysis.not_seen().sentences().for_each(complain);
    Ok(verdict)
}
