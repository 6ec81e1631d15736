//! `crdgate aliases`

use anyhow::Result;

use super::setup::{Checks, Schemas};
use super::{Verdict, complain};
use crate::engine::alias::name::TypeName;
use crate::engine::alias::{Alias, AliasMap};
use crate::engine::model::finding::printable;
use crate::engine::model::kind::Gvk;
use crate::engine::schema::{Catalog, builtin};

#[derive(clap::Args)]
pub struct AliasesArgs {
    /// A kind, an apiVersion, GROUP/VERSION/KIND, or a Pulumi type token
    name: Option<String>,
    #[command(flatten)]
    schemas: Schemas,
}

pub fn run(args: AliasesArgs) -> Result<Verdict> {
    let snapshot = args
        .schemas
        .snapshot(&args.schemas.project()?, &Checks::default(), &|_| true)?;
    let aliases = &snapshot.enforcement.aliases;
    let catalog = &*snapshot.catalog;
    let name = args
        .name
        .as_deref()
        .map_or(Some(TypeName::default()), TypeName::parse);
    let line = |gvk: Gvk<'_>| {
        let name = name.as_ref()?;
        let suffix = name.suffix_for(gvk)?;
        let show = |gvk: Gvk<'_>| match name.package {
            Some(_) => format!("kubernetes:{}:{}{suffix}", gvk.api_version(), gvk.kind),
            None => format!("{} {}{suffix}", gvk.api_version(), gvk.kind),
        };
        match (
            aliases.successors(catalog, gvk).last(),
            aliases
                .get(gvk)
                .filter(|alias| alias.is_due())
                .map(|alias| alias.note.as_str()),
        ) {
            (Some(to), note) => Some(format!(
                "{} -> {} ({})",
                show(gvk),
                show(*to),
                note.unwrap_or("by its CRD")
            )),
            (None, Some(note)) => Some(format!("{} -> nothing ({note})", show(gvk))),
            (None, None) => args
                .name
                .is_some()
                .then(|| format!("{} has no successor", show(gvk))),
        }
    };
    let lines: Vec<_> = known_types(aliases, catalog)
        .into_iter()
        .filter_map(line)
        .collect();
    if lines.is_empty() {
        let name = args.name.unwrap_or_default();
        complain(format_args!(
            "no alias or schema knows {name:?}; give a kind, GROUP/VERSION/KIND or a Pulumi type \
             token, or load its CRD with --crds"
        ));
        return Ok(Verdict::Faulty);
    }
    super::print(|out| {
        lines
            .iter()
            .try_for_each(|line| writeln!(out, "{}", printable(line)))
    })?;
    Ok(Verdict::Clean)
}

fn known_types<'a>(aliases: &'a AliasMap, catalog: &'a Catalog) -> Vec<Gvk<'a>> {
    let mut types: Vec<_> = aliases
        .iter()
        .map(Alias::old)
        .chain(aliases.iter().filter_map(Alias::successor))
        .collect();
    for crd in catalog.all_loaded().chain(builtin::all()) {
        types.extend(crd.versions.iter().map(|version| Gvk {
            group: &crd.group,
            version: &version.name,
            kind: &crd.kind,
        }));
    }
    types.sort_by_key(|gvk| (gvk.group, gvk.kind, gvk.version));
    types.dedup();
    types
}
