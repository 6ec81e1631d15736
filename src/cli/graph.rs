//! `crdgate graph`

use std::path::PathBuf;

use anyhow::Result;

use super::Verdict;
use super::setup::Topology;
use crate::engine::views::drawing::Drawing;
use crate::report::drawing::{self, Format};

#[derive(clap::Args)]
pub struct Args {
    /// Files, folders, or - for standard input, which is the default without --cluster
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Draw only this namespace's objects, and what they are linked to
    #[arg(long, short, value_name = "NS")]
    namespace: Option<String>,
    /// The format of the drawing
    #[arg(long, short, value_enum, default_value_t)]
    output: Format,
    #[command(flatten)]
    topology: Topology,
}

pub fn run(args: Args) -> Result<Verdict> {
    let (snapshot, _files) = args.topology.load(&args.paths)?;
    let drawing = Drawing::of(&snapshot, args.namespace.as_deref());
    super::print(|out| drawing::write(args.output, &drawing, out))?;
    Ok(Verdict::Clean)
}
