//! `crdgate audit`

mod policy_reports;
mod summary;
#[cfg(test)]
mod testing;
mod urgency;

use anyhow::{Result, bail};
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::Value;

use super::setup::{Checks, OutputFlags, Schemas, with_cluster};
use super::{Verdict, complain};
use crate::analysis::{Entry, Identity};
use crate::cluster::reports::Shelf;
use crate::cluster::{self, Cluster, audit, repair};
use crate::engine::config::enforcement::BREAK_GLASS_LABEL;
use crate::engine::model::kind::Gvk;
use crate::engine::snapshot::Snapshot;

/// Said before an upgrade, when a clean report could be taken for proof.
const UNSEEN: &str = "audit sees only stored objects, not clients that still send an old \
    version or the manifests in Helm's releases; see crdgate_old_version_writes_total and the \
    upgrade guide";

#[derive(clap::Args)]
pub struct AuditArgs {
    /// Repair managedFields, store objects again at the storage version, then trim storedVersions
    #[arg(long)]
    fix: bool,
    /// Report only on the objects of this namespace
    #[arg(long, short, value_name = "NAME", conflicts_with = "fix", value_parser = dns_label)]
    namespace: Option<String>,
    /// Print the findings by rule, with what stops traffic first
    #[arg(long, conflicts_with = "output")]
    summary: bool,
    /// Write the findings as PolicyReports named NAME-1 and so on, and remove stale ones. Findings
    /// then leave the exit status at 0
    #[arg(long, value_name = "NAME", conflicts_with = "fail_on_warnings", value_parser = dns_label)]
    policy_reports: Option<String>,
    #[command(flatten)]
    schemas: Schemas,
    #[command(flatten)]
    checks: Checks,
    #[command(flatten)]
    output: OutputFlags,
}

/// Both names go into URLs, and one into a label.
fn dns_label(text: &str) -> Result<String, &'static str> {
    let is_allowed = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-';
    let is_label = (1..=63).contains(&text.len())
        && text.chars().all(is_allowed)
        && text.trim_matches('-') == text;
    is_label
        .then(|| text.to_owned())
        .ok_or("use up to 63 lower-case letters, digits and inner hyphens")
}

#[derive(Default)]
struct Found {
    entries: Vec<Entry>,
    /// The objects that carry the break-glass label.
    breaking_glass: Vec<Identity>,
}

/// What kept the run from doing all of its work.
#[derive(Default)]
struct Shortfall {
    left_alone: usize,
    failures: usize,
}

pub fn run(args: AuditArgs) -> Result<Verdict> {
    let mut snapshot =
        args.schemas
            .offline_snapshot(&args.schemas.project()?, &args.checks, &|_| true)?;
    let mut shortfall = Shortfall::default();
    // Hidden unless standard error is a terminal.
    let progress = ProgressBar::no_length().with_style(ProgressStyle::with_template(
        "{spinner} {prefix} {pos} objects: {msg}",
    )?);
    let namespace = args.namespace.as_deref();
    let found = with_cluster(async |cluster| {
        if let Some(name) = namespace {
            require_namespace(cluster, name).await?;
        }
        cluster::read_crds(cluster, &mut snapshot).await?;
        if args.fix {
            progress.set_prefix("wrote");
            fix(cluster, &snapshot, &progress, &mut shortfall).await;
        }
        progress.reset();
        progress.set_prefix("checked");
        let refusals = cluster::read_neighbours(cluster, &mut snapshot).await?;
        for refusal in &refusals {
            // A team may audit its own namespace with no right to the neighbours elsewhere.
            let is_expected = namespace.is_some() && args.policy_reports.is_none();
            shortfall.failures += usize::from(refusal.has_status(&[403]) && !is_expected);
            progress.suspend(|| complain(refusal));
        }
        progress.suspend(|| super::controllers::announce([&snapshot]));
        Ok(review(cluster, &snapshot, namespace, &progress, &mut shortfall).await)
    });
    progress.finish_and_clear();
    let found = found?;
    let mut verdict = report(&args, &found)?;
    if args.fix || !args.checks.next_crds.is_empty() {
        complain(UNSEEN);
    }
    if shortfall.failures > 0 {
        bail!(
            "the audit is not complete: {} requests failed",
            shortfall.failures
        );
    }
    // Only now: reports from an audit that is not complete would hide findings.
    if let Some(owner) = &args.policy_reports {
        with_cluster(async |cluster| publish(cluster, owner, namespace, &found).await)?;
        verdict = Verdict::Clean;
    }
    Ok(if shortfall.left_alone > 0 {
        Verdict::Faulty
    } else {
        verdict
    })
}

/// A mistyped name would otherwise give a clean report. Not every user may look it up.
async fn require_namespace(cluster: &Cluster, name: &str) -> Result<()> {
    let namespaces = cluster.collection(Gvk::new("v1", "Namespace"), "namespaces");
    match namespaces.get(name).await {
        Err(error) if error.has_status(&[404]) => bail!("there is no namespace {name}"),
        _ => Ok(()),
    }
}

fn report(args: &AuditArgs, found: &Found) -> Result<Verdict> {
    if args.summary {
        super::print(|out| summary::write(found, out))?;
        return Ok(args.output.verdict(&found.entries));
    }
    let verdict = args.output.report(&found.entries, &Default::default())?;
    for object in found.breaking_glass.iter().filter_map(Identity::label) {
        complain(format_args!("{object} is labelled {BREAK_GLASS_LABEL}"));
    }
    Ok(verdict)
}

async fn publish(
    cluster: &Cluster,
    owner: &str,
    namespace: Option<&str>,
    found: &Found,
) -> Result<()> {
    let reports = policy_reports::build(found, owner, chrono::Utc::now().timestamp());
    let shelf = Shelf {
        cluster,
        owner,
        namespace,
    };
    let changes = match shelf.replace(&reports).await {
        Err(error) if error.has_status(&[404]) => {
            bail!("--policy-reports needs the CRDs of wgpolicyk8s.io/v1alpha2 in the cluster")
        }
        changes => changes?,
    };
    changes.failures.iter().for_each(complain);
    complain(format_args!(
        "reports written: {}, removed: {}",
        changes.written, changes.removed
    ));
    if !changes.failures.is_empty() {
        bail!("{} reports are out of date", changes.failures.len());
    }
    Ok(())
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
    let take = |event: repair::RepairEvent<'_>| match event {
        repair::RepairEvent::Written(object) => advance(progress, object),
        repair::RepairEvent::Trimmed { crd, version } => {
            say(format!("{crd} is now stored as {version} only"))
        }
        repair::RepairEvent::LeftAlone(object, reason) => {
            shortfall.left_alone += 1;
            say(format!("left {} alone: {reason}", label(object)));
        }
        repair::RepairEvent::Failed(error) => {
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
    namespace: Option<&str>,
    progress: &ProgressBar,
    shortfall: &mut Shortfall,
) -> Found {
    let mut found = Found::default();
    let take = |event: audit::AuditEvent<'_>| match event {
        audit::AuditEvent::Reviewed(object, review) => {
            advance(progress, object);
            let versions = object
                .pointer("/status/storedVersions")
                .filter(|_| crate::engine::schema::is_crd(object));
            let stored_versions =
                versions.and_then(|versions| serde_json::from_value(versions.clone()).ok());
            if audit::breaks_glass(object) {
                found.breaking_glass.push(Identity::of(object));
            }
            found.entries.push(Entry {
                stored_versions,
                ..Entry::new(object, review)
            });
        }
        audit::AuditEvent::Skipped(error) => {
            progress.suspend(|| complain(format_args!("{error}; they were not checked")));
        }
        audit::AuditEvent::Failed(error) => {
            shortfall.failures += 1;
            progress.suspend(|| complain(error));
        }
    };
    audit::audit(cluster, snapshot, namespace, take).await;
    found
}
