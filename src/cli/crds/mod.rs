//! `crdgate crds`

mod export;
mod pull;

use anyhow::Result;

use super::Verdict;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Download the CRDs of a release into a folder for --crds
    Pull(pull::PullArgs),
    /// Write JSON Schemas for editors: the whole, List and Patch variants of each kind
    Export(export::ExportArgs),
}

pub fn run(command: Command) -> Result<Verdict> {
    match command {
        Command::Pull(args) => pull::run(args),
        Command::Export(args) => export::run(args),
    }
    .map(|()| Verdict::Clean)
}
