//! The alias map: which old types have a successor.

mod compatible;
pub mod deprecation;
pub mod edit;
pub mod fields;
pub mod migrate;
mod moves;
pub mod name;
mod ownership;
pub mod rewrite;
pub mod upgrade;

use serde::Deserialize;

use self::moves::{Move, Since};
use crate::engine::languages::yaml;
use crate::engine::model::kind::Gvk;
use crate::engine::model::release::Versions;
use crate::engine::schema::{Catalog, Crd};

/// An entry as `map.yaml` and the configuration write it.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(schemars_derive::JsonSchema))]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct AliasEntry {
    kinds: Vec<String>,
    from: String,
    to: Option<String>,
    to_kind: Option<String>,
    note: Option<String>,
    #[cfg_attr(test, schemars(with = "Option<serde_json::Value>"))]
    since: Option<Since>,
    #[serde(default)]
    #[cfg_attr(test, schemars(with = "Vec<serde_json::Value>"))]
    moves: Vec<Move>,
}

#[derive(Debug)]
pub struct Alias {
    from: String,
    kind: String,
    /// The successor's `apiVersion`.
    to: Option<String>,
    to_kind: String,
    /// What happened to the old type: "removed in Gateway API 1.2".
    pub note: String,
    /// Whether the releases in use are new enough for this entry.
    is_due: bool,
    moves: Vec<Move>,
}

impl Alias {
    fn new(entry: &AliasEntry, kind: &str, versions: &Versions) -> Self {
        Self {
            from: entry.from.clone(),
            kind: kind.to_owned(),
            to: entry.to.clone(),
            to_kind: entry.to_kind.as_deref().unwrap_or(kind).to_owned(),
            note: entry.note.as_deref().unwrap_or("deprecated").to_owned(),
            is_due: entry.since.is_none_or(|since| since.is_reached(versions)),
            moves: entry.moves.clone(),
        }
    }

    pub fn is_due(&self) -> bool {
        self.is_due
    }

    pub fn old(&self) -> Gvk<'_> {
        Gvk::new(&self.from, &self.kind)
    }

    pub fn successor(&self) -> Option<Gvk<'_>> {
        Some(Gvk::new(self.to.as_deref()?, &self.to_kind))
    }
}

#[derive(Debug)]
pub struct AliasMap {
    aliases: Vec<Alias>,
    versions: Versions,
}

/// Longer than any real chain, and ends a cycle in configured entries.
const LONGEST_CHAIN: usize = 8;

impl AliasMap {
    /// `extra` entries win over the built-in ones.
    pub fn new(extra: &[AliasEntry], versions: Versions) -> Self {
        let built_in = yaml::parse(include_str!("map.yaml"))
            .ok()
            .and_then(|map| Vec::<AliasEntry>::deserialize(map).ok());
        let mut aliases = Vec::new();
        for entry in extra.iter().chain(built_in.iter().flatten()) {
            aliases.extend(
                entry
                    .kinds
                    .iter()
                    .map(|kind| Alias::new(entry, kind, &versions)),
            );
        }
        Self { aliases, versions }
    }

    /// Whether the releases in use have what replaces the field.
    fn is_due(&self, change: &Move) -> bool {
        change
            .since
            .is_none_or(|since| since.is_reached(&self.versions))
    }

    pub fn get(&self, gvk: Gvk<'_>) -> Option<&Alias> {
        self.aliases
            .iter()
            .find(|alias| alias.kind == gvk.kind && alias.old() == gvk)
    }

    /// Without the entries that a configured one hides.
    pub fn iter(&self) -> impl Iterator<Item = &Alias> {
        self.aliases.iter().filter(|alias| {
            self.get(alias.old())
                .is_some_and(|first| std::ptr::eq(first, *alias))
        })
    }

    /// The entry for `gvk`, then its successor's, and so on.
    pub fn chain(&self, gvk: Gvk<'_>) -> impl Iterator<Item = &Alias> + use<'_> {
        std::iter::successors(self.get(gvk), |alias| self.get(alias.successor()?))
            .take(LONGEST_CHAIN)
    }

    /// Every later type that the releases in use have, nearest first. Where the map is silent, a
    /// CRD's deprecated version leads to its storage version.
    pub fn successors<'a>(&'a self, catalog: &'a Catalog, gvk: Gvk<'_>) -> Vec<Gvk<'a>> {
        let due = self.chain(gvk).take_while(|alias| alias.is_due);
        let mut later: Vec<_> = due.filter_map(Alias::successor).collect();
        let last =
            Some(later.last().copied().unwrap_or(gvk)).filter(|last| self.get(*last).is_none());
        later.extend(last.and_then(|last| {
            declared_successor(catalog.loaded(last.group, last.kind)?, last.version)
        }));
        later
    }
}

fn declared_successor<'a>(crd: &'a Crd, version: &str) -> Option<Gvk<'a>> {
    let is_old = crd
        .versions
        .iter()
        .any(|old| old.name == version && (old.deprecated || !old.served));
    let storage = crd
        .storage()
        .filter(|storage| is_old && storage.served && !storage.deprecated)?;
    Some(Gvk {
        group: &crd.group,
        version: &storage.name,
        kind: &crd.kind,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn chains_lead_to_the_newest_type() {
        let map = AliasMap::new(&[], Versions::default());
        let catalog = Catalog::default();
        let versions = |old, kind| {
            map.successors(&catalog, Gvk::new(old, kind))
                .iter()
                .map(|to| to.version)
                .collect::<Vec<_>>()
        };
        assert_eq!(
            versions("gateway.networking.k8s.io/v1alpha2", "TLSRoute"),
            ["v1alpha3", "v1"]
        );
        assert_eq!(
            versions("gateway.networking.k8s.io/v1beta1", "ReferenceGrant"),
            [""; 0]
        );
        assert_eq!(versions("cilium.io/v2alpha1", "CiliumPodIPPool"), [""; 0]);
    }

    #[test]
    fn a_configured_cycle_ends() {
        let entries =
            yaml::parse("[{kinds: [A], from: x/v1, to: x/v2}, {kinds: [A], from: x/v2, to: x/v1}]")
                .unwrap();
        let map = AliasMap::new(&Vec::deserialize(entries).unwrap(), Versions::default());
        assert_eq!(map.chain(Gvk::new("x/v1", "A")).count(), LONGEST_CHAIN);
    }
}
