//! `crdgate reach`

use std::path::PathBuf;

use anyhow::Result;

use super::setup::RepositoryFlags;
use super::{Verdict, complain};
use crate::engine::traffic::connections::{ConnectionFilter, PeerPattern};
use crate::report::reach::{self, ReachFormat};

#[derive(clap::Args)]
#[command(
    after_help = "A PEER is KIND/NAMESPACE/NAME of a workload, Service or Gateway, namespace/NAME, \
        an IP address, a CIDR, entity/NAME or fqdn/NAME."
)]
pub struct ReachArgs {
    /// Files, folders, or - for standard input, which is the default without --cluster
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// List only what this peer can reach
    #[arg(long, value_name = "PEER")]
    from: Option<PeerPattern>,
    /// List only who can reach this peer
    #[arg(long, value_name = "PEER")]
    to: Option<PeerPattern>,
    /// List only the connections that start or end in this namespace
    #[arg(long, short, value_name = "NS")]
    namespace: Option<String>,
    /// The format of the list
    #[arg(long, short, value_enum, default_value_t)]
    output: ReachFormat,
    #[command(flatten)]
    sources: RepositoryFlags,
}

pub fn run(args: ReachArgs) -> Result<Verdict> {
    let filter = ConnectionFilter {
        from: args.from,
        to: args.to,
        namespace: args.namespace.map(Into::into),
    };
    let analysis = args.sources.analyse(&args.paths, None)?;
    let not_seen = analysis.not_seen();
    let listings = analysis
        .connections(&filter)
        .inspect_err(|_| not_seen.sentences().for_each(complain))?;
    super::print(|out| reach::write(args.output, &listings, &not_seen, out))?;
    analysis.leave();
    Ok(Verdict::Clean)
}
