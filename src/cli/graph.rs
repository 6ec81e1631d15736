//! `crdgate graph`

use std::path::PathBuf;

use anyhow::Result;

use super::Verdict;
use super::setup::RepositoryFlags;
use crate::analysis::Scope;
use crate::engine::views::drawing::Drawing;
use crate::report::drawing::{self, DrawingFormat};

#[derive(clap::Args)]
pub struct GraphArgs {
    /// Files, folders, or - for standard input, which is the default without --cluster
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Draw only this namespace's objects, and what they are linked to
    #[arg(long, short, value_name = "NS")]
    namespace: Option<String>,
    /// The format of the drawing
    #[arg(long, short, value_enum, default_value_t)]
    output: DrawingFormat,
    #[command(flatten)]
    sources: RepositoryFlags,
}

pub fn run(args: GraphArgs) -> Result<Verdict> {
    let analysis = args.sources.analyse(&args.paths, None)?;
    let draw = |scope: &Scope| Drawing::of(&scope.snapshot, args.namespace.as_deref());
    let mut drawings: Vec<_> = analysis
        .scopes()
        .map(|scope| (scope, draw(scope)))
        .collect();
    // The largest is the likeliest to be meant.
    drawings.sort_by_key(|(_, drawing)| std::cmp::Reverse(drawing.boxes.len()));
    if let [(drawn, drawing), others @ ..] = drawings.as_slice() {
        super::print(|out| drawing::write(args.output, drawing, out))?;
        if others.iter().any(|(_, drawing)| !drawing.boxes.is_empty()) {
            super::complain(format_args!(
                "drew the scope {}; --scope picks one of {}",
                drawn.name,
                analysis.head.names()
            ));
        }
    }
    analysis.not_seen().sentences().for_each(super::complain);
    Ok(Verdict::Clean)
}
