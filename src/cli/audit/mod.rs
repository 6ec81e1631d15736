//! `crdgate audit`

use anyhow::{Result, bail};
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::Value;

use super::setup::{Checks, Output, Schemas, with_cluster};
use super::{Verdict, complain};
use crate::cluster::{self, Cluster, audit, repair};
use crate::engine::snapshot::Snapshot;
use crate::report::{Entry, Identity};

/// Said before an upgrade, when a clean report could be taken for proof.
const UNSEEN: &str = "audit sees only stored objects, not clients that still send an old \
    version or the manifests in Helm's releases; see crdgate_old_version_writes_total and the \
    upgrade guide";

#[derive(clap::Args)]
pub struct Args {
    /// Repair managedFields, store objects again at the storage version, then trim storedVersions
    #[arg(long)]
    fix: bool,
    #[command(flatten)]
    schemas: Schemas,
    #[command(flatten)]
    checks: Checks,
    #[command(flatten)]
    output: Output,
}

/// What kept the run from doing all of its work.
#[derive(Default)]
struct Shortfall {
    left_alone: usize,
    failures: usize,
}

pub fn run(args: Args) -> Result<Verdict> {
    let mut snapshot = args.schemas.offline_snapshot(&args.checks, &|_| true)?;
    let mut shortfall = Shortfall::default();
    // Hidden unless standard error is a terminal.
    let progress = ProgressBar::no_length().with_style(ProgressStyle::with_template(
        "{spinner} {prefix} {pos} objects: {msg}",
    )?);
    let entries = with_cluster(async |cluster| {
        cluster::read_crds(cluster, &mut snapshot).await?;
        if args.fix {
            progress.set_prefix("wrote");
            fix(cluster, &snapshot, &progress, &mut shortfall).await;
        }
        progress.reset();
        progress.set_prefix("checked");
        let refusals = cluster::read_neighbours(cluster, &mut snapshot).await?;
        refusals
            .iter()
            .for_each(|refusal| progress.suspend(|| complain(refusal)));
        progress.suspend(|| super::controllers::announce([&snapshot]));
        Ok(review(cluster, &snapshot, &progress, &mut shortfall).await)
    });
    progress.finish_and_clear();
    let verdict = args.output.report(&entries?)?;
    if args.fix || !args.checks.next_crds.is_empty() {
        complain(UNSEEN);
    }
    if shortfall.failures > 0 {
        bail!(
            "the audit is not complete: {} requests failed",
            shortfall.failures
        );
    }
    Ok(if shortfall.left_alone > 0 {
        Verdict::Faulty
    } else {
        verdict
    })
}

fn label(object: &Value) -> String {
    Identity::of(object).label().unwrap_or_default()
}

fn advance(progress: &ProgressBar, object: &Value) {
    progress.set_message(label(object));
    progress.inc(1);
}

async fn fix(
    cluster: &Cluster,
    snapshot: &Snapshot,
    progress: &ProgressBar,
    shortfall: &mut Shortfall,
) {
    let say = |line: String| progress.suspend(|| complain(line));
    let take = |event: repair::Event<'_>| match event {
        repair::Event::Written(object) => advance(progress, object),
        repair::Event::Trimmed { crd, version } => {
            say(format!("{crd} is now stored as {version} only"))
        }
        repair::Event::LeftAlone(object, reason) => {
            shortfall.left_alone += 1;
            say(format!("left {} alone: {reason}", label(object)));
        }
        repair::Event::Failed(error) => {
            shortfall.failures += 1;
            say(error.to_string());
        }
    };
    repair::repair(cluster, snapshot, take).await;
    say(format!("objects written: {}", progress.position()));
}

async fn review(
    cluster: &Cluster,
    snapshot: &Snapshot,
    progress: &ProgressBar,
    shortfall: &mut Shortfall,
) -> Vec<Entry<'static>> {
    let mut entries = Vec::new();
    let take = |event: audit::Event<'_>| match event {
        audit::Event::Reviewed(object, review) => {
            advance(progress, object);
            let versions = object
                .pointer("/status/storedVersions")
                .filter(|_| crate::engine::schema::is_crd(object));
            let stored_versions =
                versions.and_then(|versions| serde_json::from_value(versions.clone()).ok());
            entries.push(Entry {
                stored_versions,
                ..Entry::new(object, review)
            });
        }
        audit::Event::Skipped(error) => progress.suspend(|| {
            complain(format_args!(
                "{error}; their owner references were not checked"
            ))
        }),
        audit::Event::Failed(error) => {
            shortfall.failures += 1;
            progress.suspend(|| complain(error));
        }
    };
    audit::audit(cluster, snapshot, take).await;
    entries
}
