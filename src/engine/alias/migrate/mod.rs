//! Plans the edits that bring an object up to date. An object moves whole, or not at all.

mod convert;
mod draft;
mod list;
mod references;
mod stricter;

use std::collections::BTreeSet;

use serde_json::Value;

use self::draft::{Draft, DraftStep};
use super::AliasMap;
use super::edit::Edit;
use super::fields::{self, FieldStatus};
use crate::engine::model::Shape;
use crate::engine::model::budget::Budget;
use crate::engine::model::finding::Finding;
use crate::engine::model::kind::{FAMILY_GROUPS, GATEWAY_GROUP, Gvk, Kind};
use crate::engine::model::path::{FieldPath, Segment};
use crate::engine::model::unknown::any_part;
use crate::engine::schema::variant::{self, Variant};
use crate::engine::schema::{self, Catalog};

pub struct Migration<'a> {
    pub aliases: &'a AliasMap,
    /// If it has CRDs, objects move only to what they serve.
    pub catalog: &'a Catalog,
    pub shape: Shape,
    /// Objects that keep their old kind, so that references to them must stay too.
    pub held_back: BTreeSet<Held>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Held {
    kind: String,
    name: String,
}

#[derive(Debug, Default)]
pub struct MigrationPlan {
    pub edits: Vec<Edit>,
    pub notes: Vec<MigrationNote>,
    pub held_back: Vec<Held>,
}

#[derive(Debug)]
pub struct MigrationNote {
    pub weight: Weight,
    /// In the document.
    pub path: FieldPath,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Weight {
    Advice,
    /// The object was left as it is.
    NeedsPerson,
}

struct Obstacle {
    path: FieldPath,
    reason: String,
}

impl Obstacle {
    fn new(path: FieldPath, reason: impl Into<String>) -> Self {
        Self {
            path,
            reason: reason.into(),
        }
    }

    fn both(parent: &FieldPath, old: &str, new: &str) -> Self {
        Self::new(
            parent.clone().field(old),
            format!("{new} replaces this and is set too; keep one of them"),
        )
    }
}

impl MigrationPlan {
    pub fn needs_person(&self) -> bool {
        self.notes
            .iter()
            .any(|note| note.weight == Weight::NeedsPerson)
    }
}

impl<'a> Migration<'a> {
    /// `document` is an object, a List, or anything else, which needs no edit.
    pub fn plan(&self, document: &Value) -> MigrationPlan {
        let Some(written) = Gvk::of(document) else {
            return MigrationPlan::default();
        };
        if written.kind.ends_with("List")
            && let Some(list) = variant::take_items(&mut document.clone())
        {
            return self.plan_list(document, written, list);
        }
        let is_patch = |gvk: &Gvk<'_>| {
            self.aliases.get(*gvk).is_some()
                || variant::resolve(self.catalog, written).1 == Variant::Patch
        };
        match written
            .kind
            .strip_suffix("Patch")
            .map(|kind| Gvk { kind, ..written })
            .filter(is_patch)
        {
            Some(gvk) => self.plan_object(document, gvk, Shape::Patch),
            None => self.plan_object(document, written, self.shape),
        }
    }

    fn plan_object(&self, object: &Value, gvk: Gvk<'_>, shape: Shape) -> MigrationPlan {
        let mut draft = Draft {
            object: object.clone(),
            shape,
            edits: Vec::new(),
        };
        let name = draft
            .root()
            .at(&["metadata", "name"])
            .str()
            .unwrap_or_default();
        let label = format!("{} {name}", gvk.kind).trim_end().to_owned();
        if let Err(Obstacle { path, reason }) = self.migrate(&mut draft, gvk) {
            let message = format!("{label} was left as it is: {path}: {reason}");
            let notes = vec![MigrationNote {
                weight: Weight::NeedsPerson,
                path,
                message,
            }];
            return MigrationPlan {
                edits: Vec::new(),
                notes,
                held_back: self.held(object).into_iter().collect(),
            };
        }
        let advice = match (
            self.destination(gvk),
            self.aliases.successors(self.catalog, gvk).last(),
        ) {
            (Some(to), _) if (to.group, to.kind) != (gvk.group, gvk.kind) => Some(format!(
                "{label} gets the kind {}, which makes it a new object; create it before \
                 deleting the old one",
                to.kind
            )),
            (None, Some(to)) => Some(format!(
                "{label} keeps its version: the loaded CRDs do not serve {} {}",
                to.api_version(),
                to.kind
            )),
            _ => None,
        };
        let note = |message| MigrationNote {
            weight: Weight::Advice,
            path: FieldPath::of(&["kind"]),
            message,
        };
        let mut notes: Vec<_> = advice.map(note).into_iter().collect();
        notes.extend(cautions(object, gvk, &draft, &label));
        MigrationPlan {
            edits: draft.edits,
            notes,
            held_back: Vec::new(),
        }
    }

    /// What references must know if `object` stays as it is. `None` unless its kind would change.
    pub fn held(&self, object: &Value) -> Option<Held> {
        let gvk = Gvk::of(object)?;
        self.destination(gvk)
            .filter(|to| (to.group, to.kind) != (gvk.group, gvk.kind))?;
        Some(Held {
            kind: gvk.kind.to_owned(),
            name: object.pointer("/metadata/name")?.as_str()?.to_owned(),
        })
    }

    /// The newest successor that is served.
    fn destination(&self, gvk: Gvk<'_>) -> Option<Gvk<'a>> {
        self.aliases
            .successors(self.catalog, gvk)
            .into_iter()
            .rfind(|to| self.is_served(*to))
    }

    fn is_served(&self, gvk: Gvk<'_>) -> bool {
        if let Some(crd) = self.catalog.loaded(gvk.group, gvk.kind) {
            return crd.served(gvk.version).is_some();
        }
        let is_native = !FAMILY_GROUPS.contains(&gvk.group)
            && (!gvk.group.contains('.') || gvk.group.ends_with(".k8s.io"));
        is_native || self.catalog.cluster.is_none() && self.catalog.all_loaded().next().is_none()
    }

    fn migrate(&self, draft: &mut Draft, from: Gvk<'_>) -> DraftStep {
        let to = self.move_type(draft, from)?;
        self.move_fields(draft, to)?;
        self.move_references(draft)?;

        let is_loaded = self.catalog.loaded(to.group, to.kind).is_some();
        if draft.edits.is_empty() {
            return if to.group == GATEWAY_GROUP {
                self.keeps_every_field(draft, to)
            } else {
                Ok(())
            };
        }
        if let Some(kind) = Kind::find(to.group, to.kind).filter(|_| to != from && !is_loaded) {
            match stricter::check(kind, draft.root()) {
                Err(obstacle) if is_filled_in_later(&obstacle.path, &draft.object) => {}
                verdict => verdict?,
            }
        }
        self.errors(draft, to).next().map_or(Ok(()), |error| {
            Err(Obstacle::new(
                error.path,
                format!(
                    "{} would refuse the result: {}",
                    to.api_version(),
                    error.message
                ),
            ))
        })
    }

    fn move_type<'g>(&self, draft: &mut Draft, from: Gvk<'g>) -> Result<Gvk<'g>, Obstacle>
    where
        'a: 'g,
    {
        let at_kind = |reason: String| Err(Obstacle::new(FieldPath::of(&["kind"]), reason));
        let last = self.aliases.chain(from).last();
        if last
            .and_then(|alias| self.aliases.get(alias.successor()?))
            .is_some()
        {
            return at_kind("the configured aliases of this type go round in a circle".to_owned());
        }
        if let Some(end) = last.filter(|alias| alias.is_due && alias.successor().is_none()) {
            return at_kind(format!("{} {} is {}", end.from, end.kind, end.note));
        }
        let Some(to) = self.destination(from) else {
            return Ok(from);
        };
        for change in self
            .aliases
            .chain(from)
            .take_while(|alias| alias.old() != to)
            .flat_map(|alias| &alias.moves)
        {
            change
                .parents(&draft.object)
                .iter()
                .try_for_each(|parent| draft.apply(change, parent))?;
        }
        let is_patch_kind = Gvk::of(&draft.object).is_some_and(|written| written.kind != from.kind);
        retype(draft, to, if is_patch_kind { "Patch" } else { "" })?;
        Ok(to)
    }

    fn move_fields(&self, draft: &mut Draft, gvk: Gvk<'_>) -> DraftStep {
        for (status, change) in fields::of(gvk).filter(|(_, change)| self.aliases.is_due(change)) {
            let is_due = |parent: &FieldPath| match status {
                FieldStatus::Deprecated => !fields::is_too_early(self.catalog, gvk, change, parent),
                FieldStatus::Removed => {
                    fields::is_declared(self.catalog, gvk, &parent.clone().field(&change.field))
                        != Some(true)
                }
            };
            let parents: Vec<_> = change
                .parents(&draft.object)
                .into_iter()
                .filter(is_due)
                .collect();
            if parents.is_empty() {
                continue;
            }
            let mut moved = draft.clone();
            parents
                .iter()
                .try_for_each(|parent| moved.apply(change, parent))?;
            // An older CRD may still insist on a field that is deprecated now.
            let is_needed = status == FieldStatus::Deprecated
                && self.catalog.loaded(gvk.group, gvk.kind).is_some()
                && self.errors(&moved, gvk).count() > self.errors(draft, gvk).count();
            if !is_needed {
                *draft = moved;
            }
        }
        Ok(())
    }

    /// Catches a move from Gateway API's experimental channel to its standard one.
    fn keeps_every_field(&self, draft: &Draft, gvk: Gvk<'_>) -> DraftStep {
        let version = self
            .catalog
            .loaded(gvk.group, gvk.kind)
            .and_then(|crd| crd.served(gvk.version));
        let unknown = version.and_then(|version| {
            schema::unknown_fields(version.node(), &draft.object)
                .into_iter()
                .next()
        });
        unknown.map_or(Ok(()), |field| {
            Err(Obstacle::new(
                field.path,
                "the loaded CRD has no such field, so it would be lost",
            ))
        })
    }

    fn errors(&self, draft: &Draft, gvk: Gvk<'_>) -> impl Iterator<Item = Finding> + use<> {
        let mut findings = schema::judge(
            self.catalog,
            gvk,
            &draft.object,
            None,
            draft.shape,
            &Budget::default(),
        )
        .findings;
        findings.retain(|one| one.is_error() && !is_filled_in_later(&one.path, &draft.object));
        findings.into_iter()
    }
}

/// Whether what is at `path` holds a variable or an encrypted value, or is a directive of
/// kustomize. No schema ever sees those.
fn is_filled_in_later(path: &FieldPath, object: &Value) -> bool {
    let is_variable = |leaf: &Value| {
        leaf.as_str()
            .is_some_and(|text| text.contains("${") || text.starts_with("ENC["))
    };
    let is_directive = matches!(path.0.last(), Some(Segment::Field(name)) if name == "$patch");
    is_directive
        || path
            .resolve(object)
            .is_some_and(|value| any_part(value, &is_variable))
}

/// A note for each protective field that has moved: it is off until the cluster knows its new
/// place.
fn cautions(object: &Value, gvk: Gvk<'_>, draft: &Draft, label: &str) -> Vec<MigrationNote> {
    let mut notes = Vec::new();
    for (_, change) in fields::of(gvk) {
        let Some(caution) = &change.caution else {
            continue;
        };
        let mut parents = change.parents(object).into_iter();
        if let Some(parent) = parents.find(|at| draft.get(at, &change.field).is_none()) {
            let field = &change.field;
            notes.push(MigrationNote {
                weight: Weight::Advice,
                path: parent.field(field),
                message: format!(
                    "{label}: {field} has moved, and older CRDs drop its new form; {caution}"
                ),
            });
        }
    }
    notes
}

fn retype(draft: &mut Draft, to: Gvk<'_>, suffix: &str) -> DraftStep {
    draft.set(&FieldPath::default(), &["apiVersion"], to.api_version())?;
    draft.set(&FieldPath::default(), &["kind"], [to.kind, suffix].concat())
}
