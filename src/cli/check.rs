//! `crdgate check`

use std::collections::{HashMap, HashSet};
use std::io::IsTerminal;
use std::path::PathBuf;

use anyhow::{Result, bail};
use rayon::prelude::*;
use serde_json::Value;

use super::setup::{Checks, Output, Schemas, with_cluster};
use super::{Verdict, complain, entries, related};
use crate::cluster;
use crate::engine::graph::{DEFAULT_NAMESPACE, Detail, Graph, Node};
use crate::engine::model::Shape;
use crate::engine::model::cursor::Cursor;
use crate::engine::model::kind::{Gvk, Kind, Scope};
use crate::engine::model::lookup::Coverage;
use crate::engine::review::{Request, Review, Snapshot};
use crate::engine::variant;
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

/// The paths to read, where none means standard input.
pub fn or_standard_input(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    if paths.is_empty() && std::io::stdin().is_terminal() {
        bail!("name a file or folder, or - for standard input");
    }
    Ok(if paths.is_empty() {
        vec!["-".into()]
    } else {
        paths.to_vec()
    })
}

pub fn run(args: Args) -> Result<Verdict> {
    let files = manifest::read_all(&or_standard_input(&args.paths)?);
    let context_files = manifest::read_all(&args.context);
    let context_files = context_files.into_iter().collect::<Result<Vec<_>, _>>()?;
    let context = read_context(&context_files)?;
    let Survey { kinds, neighbours } = Survey::of(files.iter().flatten());
    let mut snapshot = args
        .schemas
        .snapshot(&args.checks, &|kind| is_related(kind, &kinds))?;
    if args.complete {
        snapshot.graph = Graph::with_coverage(Coverage::Complete);
    }
    if args.schemas.cluster {
        let refusals = with_cluster(async |cluster| {
            Ok(cluster::read_neighbours(cluster, &mut snapshot).await?)
        })?;
        refusals.iter().for_each(|refusal| {
            complain(format_args!("{refusal}; rules that need them stay silent"))
        });
    }
    let checked = neighbours.into_iter().filter(|_| !args.patch);
    context
        .iter()
        .filter_map(neighbour)
        .chain(checked)
        .for_each(|neighbour| snapshot.graph.add(neighbour));

    let stored: HashMap<_, _> = context
        .iter()
        .filter_map(|object| Some((identity(&snapshot, object)?, object)))
        .collect();
    let review = |object: &manifest::Object| -> Review {
        let old = identity(&snapshot, &object.value)
            .filter(|_| !stored.is_empty())
            .and_then(|key| stored.get(&key).copied());
        let shape = if args.patch {
            Shape::Patch
        } else {
            Shape::Whole
        };
        let review = snapshot.review(Request {
            old,
            shape,
            listed_as: object.listed_as.as_deref(),
            ..Request::new(&object.value)
        });
        review.crashed.iter().for_each(|rule| {
            complain(format_args!(
                "{rule} failed on an object and was skipped; this is a bug"
            ))
        });
        review
    };
    let entries = files.par_iter().flat_map(|file| match file {
        Ok(source) => Parsed::each(source)
            .flat_map_iter(|document| entries::of_document(&document, review))
            .collect(),
        Err(error) => vec![entries::of_unreadable(error)],
    });
    let mut entries: Vec<Entry<'_>> = entries.collect();
    let sources: Vec<_> = context_files.iter().chain(files.iter().flatten()).collect();
    related::place(&mut entries, &sources);
    let verdict = args.output.report(&entries)?;

    let missing = files.iter().find_map(|file| {
        file.as_ref()
            .err()
            .filter(|error| matches!(error.cause, Cause::Io(_)))
    });
    let failure = missing.map(ReadError::to_string);
    // Freeing every compiled schema would only delay the exit.
    std::mem::forget(snapshot);
    failure.map_or(Ok(verdict), |message| bail!(message))
}

/// Whether a CRD of this kind judges any of `kinds`, in any variant.
fn is_related(crd_kind: &str, kinds: &HashSet<String>) -> bool {
    kinds.iter().any(|kind| {
        kind.strip_prefix(crd_kind)
            .is_some_and(|suffix| matches!(suffix, "" | "Patch" | "List"))
    })
}

fn read_context(sources: &[Source]) -> Result<Vec<Value>> {
    let mut objects = Vec::new();
    for source in sources {
        for document in Parsed::all(source) {
            match document.objects {
                Ok(found) => objects.extend(found.into_iter().map(|object| object.value)),
                Err(error) => bail!("cannot read the context {}: {error}", source.path.display()),
            }
        }
    }
    Ok(objects)
}

fn neighbour(object: &Value) -> Option<Node> {
    Node::new(Kind::of(object)?, object, Detail::Whole)
}

/// What must be known of all objects before any is reviewed. They are parsed again for that, which
/// is quicker than keeping them: their trees would be most of the memory.
struct Survey {
    kinds: HashSet<String>,
    /// In input order, so that a later object replaces an earlier one with its identity.
    neighbours: Vec<Node>,
}

impl Survey {
    fn of<'a>(sources: impl Iterator<Item = &'a Source>) -> Self {
        let describe = |object: manifest::Object| {
            (
                Gvk::of(&object.value).map(|gvk| gvk.kind.to_owned()),
                neighbour(&object.value),
            )
        };
        let documents = sources
            .collect::<Vec<_>>()
            .into_par_iter()
            .flat_map(Parsed::each);
        let (kinds, neighbours): (Vec<_>, Vec<_>) = documents
            .flat_map_iter(|document| document.objects.into_iter().flatten().map(describe))
            .unzip();
        Self {
            kinds: kinds.into_iter().flatten().collect(),
            neighbours: neighbours.into_iter().flatten().collect(),
        }
    }
}

/// Group, kind, namespace and name.
fn identity<'a>(snapshot: &Snapshot, object: &'a Value) -> Option<[&'a str; 4]> {
    let (gvk, _) = variant::resolve(&snapshot.catalog, Gvk::of(object)?);
    let metadata = Cursor::new(object).get("metadata");
    let by_rules = || Kind::find(gvk.group, gvk.kind).map(Kind::scope);
    let namespace = match snapshot
        .catalog
        .loaded(gvk.group, gvk.kind)
        .map(|crd| crd.scope)
        .or_else(by_rules)
    {
        Some(Scope::Cluster) => "",
        _ => metadata.get("namespace").str().unwrap_or(DEFAULT_NAMESPACE),
    };
    Some([gvk.group, gvk.kind, namespace, metadata.get("name").str()?])
}
