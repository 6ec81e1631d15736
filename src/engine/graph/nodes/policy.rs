//! Policies that attach to Gateways, routes and backends.

use super::listener::Namespaces;
use super::policy_settings::PolicySettings;
use super::reference::{MOST_REFERENCES, Purpose, referent, service_blocks};
use crate::engine::model::cursor::Cursor;
use crate::engine::model::key::{Key, Name};
use crate::engine::model::kind::{GATEWAY_GROUP, Kind};
use crate::engine::model::labels::Selector;
use crate::engine::model::place::Place;

/// Each selector costs a search of the graph, and the CRDs set no limit.
const MOST_SELECTORS: usize = 64;

#[derive(Clone, Debug, PartialEq)]
pub struct Policy {
    pub targets: Box<[TargetRef]>,
    pub selectors: Box<[TargetSelector]>,
    /// It has a target whose name or section is not known, besides those.
    pub has_unknown_target: bool,
    /// It is laid over the policy of the listener or Gateway, and does not replace it.
    pub merges: bool,
    pub service_lists: Box<[ServiceList]>,
    pub settings: PolicySettings,
    /// Where an EnvoyPatchPolicy writes.
    pub edits: Box<[PatchEntry]>,
}

impl Policy {
    pub fn read(kind: Kind, spec: Cursor<'_>, namespace: &str) -> Self {
        let targets = target_refs(spec).take(MOST_REFERENCES);
        let selectors = spec.get("targetSelectors").items().take(MOST_SELECTORS);
        let lists = service_blocks(kind, spec)
            .into_iter()
            .map(|block| block.get("backendRefs"));
        let patches = spec.get("jsonPatches").items().take(MOST_REFERENCES);
        let is_unknown = |at: Cursor<'_>| {
            ["kind", "name", "sectionName"]
                .iter()
                .any(|it| at.get(it).is_unknown())
        };
        Self {
            has_unknown_target: target_refs(spec).any(is_unknown),
            targets: targets
                .filter_map(|at| TargetRef::read(kind, at, namespace))
                .collect(),
            selectors: selectors.filter_map(TargetSelector::read).collect(),
            merges: spec
                .get("mergeType")
                .str()
                .is_some_and(|merge| merge != "Replace"),
            service_lists: lists
                .filter(|list| list.has_items())
                .map(|list| ServiceList::read(list, namespace))
                .collect(),
            settings: PolicySettings::read(kind, spec),
            edits: patches
                .filter_map(|entry| PatchEntry::read(spec, entry))
                .collect(),
        }
    }
}

/// An entry of `jsonPatches`.
#[derive(Clone, Debug, PartialEq)]
pub struct PatchEntry {
    priority: i64,
    resource: Name,
    /// `None` under a `jsonPath`, which may lead anywhere.
    path: Option<Name>,
}

impl PatchEntry {
    pub fn read(spec: Cursor<'_>, entry: Cursor<'_>) -> Option<Self> {
        let operation = entry.get("operation");
        let has_query = operation.get("jsonPath").str_or("") != Some("");
        Some(Self {
            priority: spec.get("priority").int().unwrap_or(0),
            resource: entry.get("name").name()?,
            path: operation.get("path").name().filter(|_| !has_query),
        })
    }

    /// Whether this, in another policy, is applied later and writes inside what `earlier` wrote.
    pub fn may_complete(&self, earlier: &Self) -> bool {
        let is_inside = match (&self.path, &earlier.path) {
            (Some(own), Some(outer)) => own
                .strip_prefix(outer.as_str())
                .is_some_and(|rest| rest.starts_with('/')),
            _ => true,
        };
        self.priority > earlier.priority && self.resource == earlier.resource && is_inside
    }
}

/// `targetRef`, and each of `targetRefs`.
fn target_refs(spec: Cursor<'_>) -> impl Iterator<Item = Cursor<'_>> {
    let single = Some(spec.get("targetRef")).filter(|single| single.exists());
    single.into_iter().chain(spec.get("targetRefs").items())
}

/// The kind of each target and selector, or `None` for one that is not known.
pub fn target_kinds(spec: Cursor<'_>) -> impl Iterator<Item = Option<Kind>> {
    target_refs(spec)
        .chain(spec.get("targetSelectors").items())
        .map(target_kind)
}

/// The kind that a target reference or selector names.
fn target_kind(entry: Cursor<'_>) -> Option<Kind> {
    Kind::find(
        entry.get("group").str_or(GATEWAY_GROUP)?,
        entry.get("kind").str()?,
    )
}

#[derive(Clone, Debug, PartialEq)]
pub struct TargetRef {
    pub place: Place,
    pub key: Key,
    pub section: Option<Name>,
}

impl TargetRef {
    fn read(policy: Kind, at: Cursor<'_>, namespace: &str) -> Option<Self> {
        let section = at.get("sectionName");
        // The target of an EnvoyPatchPolicy has no section that could be unknown.
        if section.is_unknown() && policy != Kind::EnvoyPatchPolicy {
            return None;
        }
        let key = Key::new(target_kind(at)?, namespace, at.get("name").str()?);
        Some(Self {
            place: at.place(),
            key,
            section: section.name(),
        })
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct TargetSelector {
    pub place: Place,
    pub kind: Kind,
    pub labels: Selector,
    pub namespaces: Namespaces,
}

impl TargetSelector {
    pub fn leaves_home(&self) -> bool {
        self.namespaces != Namespaces::Same
    }

    fn read(at: Cursor<'_>) -> Option<Self> {
        Some(Self {
            place: at.place(),
            kind: target_kind(at)?,
            labels: Selector::read_valid(at)?,
            namespaces: Namespaces::read(at.get("namespaces"), "Same"),
        })
    }
}

/// The backends that share the calls to one side service.
#[derive(Clone, Debug, PartialEq)]
pub struct ServiceList {
    pub place: Place,
    pub backends: Box<[Key]>,
}

impl ServiceList {
    fn read(list: Cursor<'_>, namespace: &str) -> Self {
        let weighted = list.items().filter(|at| at.get("weight").int() != Some(0));
        let backends = weighted.filter_map(|at| referent(at, Purpose::SideService, namespace));
        Self {
            place: list.place(),
            backends: backends.take(MOST_REFERENCES).collect(),
        }
    }
}
