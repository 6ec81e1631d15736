//! `crdgate check`

use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::{Result, bail};
use rayon::prelude::*;

use super::known::{ByIdentity, Known, node_of};
use super::setup::{Checks, Output, Schemas, or_standard_input};
use super::{Verdict, complain, entries, related};
use crate::engine::graph::Node;
use crate::engine::model::Shape;
use crate::engine::model::kind::Gvk;
use crate::engine::review::{Request, Review};
use crate::engine::snapshot::Snapshot;
use crate::engine::updates;
use crate::manifest::{self, Cause, Parsed, ReadError, Source};
use crate::report::Entry;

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
    #[command(flatten)]
    schemas: Schemas,
    #[command(flatten)]
    checks: Checks,
    #[command(flatten)]
    output: Output,
}

pub fn run(args: Args) -> Result<Verdict> {
    let files = manifest::read_all(&or_standard_input(&args.paths)?);
    let context = Known::read(&args.context, "context")?;
    let base = Known::read(&args.base, "base")?;
    let Survey { kinds, nodes } = Survey::of(files.iter().flatten());

    let mut snapshot = args
        .schemas
        .snapshot(&args.checks, &|kind| is_related(kind, &kinds))?;
    snapshot.graph = args.schemas.graph(&snapshot, args.complete)?;
    context.add_to(&mut snapshot.graph);
    let mut before = snapshot.clone();
    base.add_to(&mut before.graph);
    if args.schemas.cluster || !args.context.is_empty() || !args.base.is_empty() {
        snapshot.graph.follow(before.graph.clone());
    }
    // A fragment says too little to stand in for its object.
    for node in nodes.into_iter().filter(|_| !args.patch) {
        snapshot.graph.add(node);
    }

    let checker = Checker {
        shape: if args.patch {
            Shape::Patch
        } else {
            Shape::Whole
        },
        context: context.by_identity(&snapshot.catalog),
        base: base.by_identity(&snapshot.catalog),
        snapshot: &snapshot,
        before: &before,
    };
    let mut entries: Vec<_> = files
        .par_iter()
        .flat_map(|file| checker.check(file))
        .collect();
    let sources: Vec<_> = context
        .sources
        .iter()
        .chain(files.iter().flatten())
        .collect();
    related::place(&mut entries, &sources);
    let verdict = args.output.report(&entries)?;

    // Freeing every compiled schema would only delay the exit.
    drop(checker);
    std::mem::forget((snapshot, before));
    let mut unread = files.iter().filter_map(|file| file.as_ref().err());
    match unread.find(|error| matches!(error.cause, Cause::Io(_))) {
        Some(error) => bail!(error.to_string()),
        None => Ok(verdict),
    }
}

struct Checker<'a> {
    snapshot: &'a Snapshot,
    /// With the base in place of the checked objects.
    before: &'a Snapshot,
    context: ByIdentity<'a>,
    base: ByIdentity<'a>,
    shape: Shape,
}

impl Checker<'_> {
    fn check<'f>(&self, file: &'f Result<Source, ReadError>) -> Vec<Entry<'f>> {
        match file {
            Ok(source) => Parsed::each(source)
                .flat_map_iter(|document| {
                    entries::of_document(&document, |object| self.review(object))
                })
                .collect(),
            Err(error) => vec![entries::of_unreadable(error)],
        }
    }

    fn review(&self, object: &manifest::Object) -> Review {
        let value = &object.value;
        let in_base = self.base.find(value);
        let mut review = self.snapshot.review(Request {
            old: in_base.or_else(|| self.context.find(value)),
            shape: self.shape,
            listed_as: object.listed_as.as_deref(),
            ..Request::new(value)
        });
        for rule in &review.crashed {
            complain(format_args!(
                "{rule} failed on an object and was skipped; this is a bug"
            ));
        }
        if let Some(old) = in_base.filter(|_| !review.findings.is_empty()) {
            let earlier = self.before.review(Request::new(old));
            review.findings = updates::only_new(review.findings, value, &earlier.findings, old);
            review.omitted = review.omitted.saturating_sub(earlier.omitted);
        }
        review
    }
}

/// Whether a CRD of this kind judges any of `kinds`, in any variant.
fn is_related(crd_kind: &str, kinds: &HashSet<String>) -> bool {
    let suffixes = kinds.iter().filter_map(|kind| kind.strip_prefix(crd_kind));
    suffixes
        .into_iter()
        .any(|suffix| matches!(suffix, "" | "Patch" | "List"))
}

/// What must be known of all objects before any is reviewed. They are parsed again for that, which
/// is quicker than keeping them: their trees would be most of the memory.
struct Survey {
    kinds: HashSet<String>,
    /// In input order, so that a later object replaces an earlier one with its identity.
    nodes: Vec<Node>,
}

impl Survey {
    fn of<'a>(sources: impl Iterator<Item = &'a Source>) -> Self {
        let describe = |object: manifest::Object| {
            let kind = Gvk::of(&object.value).map(|gvk| gvk.kind.to_owned());
            (kind, node_of(&object.value))
        };
        let sources: Vec<_> = sources.collect();
        let (kinds, nodes): (Vec<_>, Vec<_>) = sources
            .into_par_iter()
            .flat_map(Parsed::each)
            .flat_map_iter(|document| document.objects.into_iter().flatten().map(describe))
            .unzip();
        Self {
            kinds: kinds.into_iter().flatten().collect(),
            nodes: nodes.into_iter().flatten().collect(),
        }
    }
}
