//! `crdgate crds export`

use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use crate::engine::model::finding::printable;
use crate::engine::schema::export::{self, Exported};
use crate::engine::schema::{SchemaSource, builtin};
use crate::manifest::crds::{each_definition, parse};

#[derive(clap::Args)]
pub struct ExportArgs {
    /// Load CRDs from this file or folder. Built-in schemas cover the kinds that they leave out
    #[arg(long, value_name = "PATH")]
    crds: Vec<PathBuf>,
    /// The folder, which gets a GROUP/KIND_VERSION.json for each variant
    #[arg(long, value_name = "FOLDER", default_value = "schemas")]
    into: PathBuf,
}

pub fn run(args: ExportArgs) -> Result<()> {
    // A loaded CRD has lost its descriptions, which are what an editor shows.
    let from_files = each_definition(&args.crds, &|_| true, |path, definition| {
        parse(path, definition.clone()).map(|_| (definition, SchemaSource::File))
    })?;
    let mut seen = HashSet::new();
    let mut files = Vec::new();
    for (definition, source) in from_files
        .into_iter()
        .chain(builtin::definitions().map(|one| (one, SchemaSource::BuiltIn)))
    {
        if !seen.insert(
            ["/spec/group", "/spec/names/kind"].map(|pointer| definition.pointer(pointer).cloned()),
        ) {
            continue;
        }
        for Exported {
            group,
            version,
            kind,
            schema,
        } in export::schemas(&definition, source)
        {
            let is_name = |name: &str| {
                !name.is_empty()
                    && !name.starts_with('.')
                    && name
                        .chars()
                        .all(|c| c.is_ascii_alphanumeric() || ".-".contains(c))
            };
            ensure!(
                [group, version, &kind].into_iter().all(is_name),
                "{group}/{version} {kind} is not a valid name for a type"
            );
            files.push((
                args.into.join(group),
                format!("{}_{version}.json", kind.to_lowercase()),
                schema,
            ));
        }
    }
    for (folder, name, schema) in &files {
        let path = folder.join(name);
        std::fs::create_dir_all(folder)
            .and_then(|()| std::fs::write(&path, format!("{schema:#}\n")))
            .with_context(|| format!("cannot write {}", path.display()))?;
    }
    let folder = printable(&args.into.to_string_lossy());
    Ok(crate::cli::print(|out| {
        writeln!(out, "wrote {} schemas to {folder}", files.len())
    })?)
}
