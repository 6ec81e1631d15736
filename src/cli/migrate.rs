//! `crdgate migrate`

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use rayon::prelude::*;

use super::setup::{Checks, Schemas, or_standard_input};
use super::{Verdict, complain};
use crate::analysis::{oldest_releases, with_own_crds};
use crate::engine::alias::migrate::{Migration, Weight};
use crate::engine::model::Shape;
use crate::engine::model::finding::printable;
use crate::engine::model::release::{Controller, Versions};
use crate::manifest::migrate::{Migrated, migrate_within};
use crate::manifest::{self, ReadFailure, Source};
use crate::workspace::cache::Cache;
use crate::workspace::{File, ReadOptions, Workspace, attachments};

#[derive(clap::Args)]
pub struct MigrateArgs {
    /// Files or folders to show a diff for, or - for standard input to standard output, which is
    /// the default
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Replace the files
    #[arg(long, conflicts_with = "check")]
    write: bool,
    /// Name the files that would change, and exit with status 1 if there are any
    #[arg(long)]
    check: bool,
    /// Treat every object as a fragment, such as a server-side-apply or Kustomize patch
    #[arg(long)]
    patch: bool,
    #[command(flatten)]
    schemas: Schemas,
}

pub fn run(args: MigrateArgs) -> Result<Verdict> {
    let mut verdict = Verdict::Clean;
    let project = args.schemas.project_of(&args.paths)?;
    let options = ReadOptions {
        records_patches: true,
        ..ReadOptions::new(project.exclude()?, Cache::of_user(), super::tell)
    };
    let workspace = Workspace::read(&or_standard_input(&args.paths)?, &options);
    let mut sources = Vec::new();
    for file in &workspace.files.asked_for {
        match &file.source {
            _ if file.passed_over().is_some() || file.is_excluded => {}
            _ if !workspace.may_rewrite(file) => complain(format_args!(
                "{} leads out of the named folders, so it is left alone",
                file.path.display()
            )),
            Ok(source) => sources.push((&**file, source)),
            // Before anything is written, so that a mistyped path changes nothing.
            Err(error) if matches!(error.cause, ReadFailure::Io(_)) => bail!("{error}"),
            Err(error) => {
                complain(error);
                verdict = Verdict::Faulty;
            }
        }
    }
    let mut snapshot = args
        .schemas
        .snapshot(&project, &Checks::default(), &|_| true)?;
    // The repository's own CRDs say which versions are deprecated, as they do for `check`.
    snapshot.catalog = with_own_crds(&snapshot.catalog, &workspace);
    let configured = snapshot.enforcement.settings.versions;
    let releases = oldest_releases(&workspace, configured);
    announce(releases, configured);
    let enforcement = snapshot.enforcement.for_releases(releases);
    let mut migration = Migration {
        aliases: &enforcement.aliases,
        catalog: &snapshot.catalog,
        shape: if args.patch {
            Shape::Patch
        } else {
            Shape::Whole
        },
        held_back: BTreeSet::new(),
    };
    let mut results = migrate_all(&workspace, &sources, &migration);
    if results.iter().any(|result| !result.held_back.is_empty()) {
        migration.held_back = results
            .into_iter()
            .flat_map(|result| result.held_back)
            .collect();
        results = migrate_all(&workspace, &sources, &migration);
    }

    for ((_, source), result) in sources.iter().zip(&results) {
        for note in &result.notes {
            let path = source.path.display();
            let at = note.position;
            complain(format_args!(
                "{path}:{}:{}: {}",
                at.line, at.column, note.message
            ));
        }
        deliver(&args, source, &result.text)?;
        if args.check && result.text != source.text
            || result
                .notes
                .iter()
                .any(|note| note.weight == Weight::NeedsPerson)
        {
            verdict = Verdict::Faulty;
        }
    }
    Ok(verdict)
}

/// Says why an object may stay on a version that is deprecated in the newest release.
fn announce(releases: Versions, configured: Versions) {
    for controller in [Controller::Cilium, Controller::EnvoyGateway] {
        if let Some(version) = releases.of(controller)
            && configured.of(controller).is_none()
            && Some(version) < controller.newest()
        {
            complain(format_args!(
                "found {controller} {version}; nothing moves to what that release lacks"
            ));
        }
    }
}

fn migrate_all(
    workspace: &Workspace,
    sources: &[(&File, &Source)],
    migration: &Migration<'_>,
) -> Vec<Migrated> {
    let constraints = attachments::constraints(workspace, migration);
    let for_patches = Migration {
        shape: Shape::Patch,
        held_back: migration.held_back.clone(),
        ..*migration
    };
    let patch_files = workspace.patch_files();
    let none = BTreeMap::new();
    let results = sources.par_iter().map(|(file, source)| {
        let is_patch = patch_files.contains(&file.location);
        let migration = if is_patch { &for_patches } else { migration };
        migrate_within(
            &source.text,
            migration,
            constraints.get(&file.location).unwrap_or(&none),
        )
    });
    results.collect()
}

fn deliver(args: &MigrateArgs, source: &Source, text: &str) -> Result<()> {
    let name = printable(&source.path.to_string_lossy());
    let output = if source.path == std::path::Path::new("-") && !args.check {
        source.encode(text)
    } else if text == source.text {
        return Ok(());
    } else if args.check {
        format!("would migrate {name}\n").into()
    } else if args.write {
        manifest::write::atomically(&source.path, &source.encode(text))
            .with_context(|| format!("cannot write {name}"))?;
        format!("migrated {name}\n").into()
    } else {
        diff(source, &name, text).into()
    };
    // Not through `print`, which drops what looks like a colour code.
    let mut out = io::stdout().lock();
    match out.write_all(&output).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

fn diff(source: &Source, name: &str, text: &str) -> String {
    manifest::diff::unified(name, &source.text, text).unwrap_or_else(|| {
        format!("would migrate {name}; its diff is not shown, since it could show a Secret\n")
    })
}
