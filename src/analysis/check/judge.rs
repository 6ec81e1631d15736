//! Reviews one object in one scope, and weighs its findings by how sure that scope is.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use rayon::prelude::*;
use serde_json::Value;

use crate::analysis::edits::TextEdit;
use crate::analysis::{Analysis, Entry, Scope, Side};
use crate::engine::impact::updates;
use crate::engine::model::Shape;
use crate::engine::model::cursor::Cursor;
use crate::engine::model::finding::{Finding, Repair, printable};
use crate::engine::model::key::{Key, Name};
use crate::engine::model::kind::Kind;
use crate::engine::review::{Request, Review};
use crate::engine::snapshot::Snapshot;
use crate::workspace::origin::Site;
use crate::workspace::{BuiltObject, Member, PartKind, Trust};

/// An object's entry in one scope, before its places are found.
pub struct Judged<'a> {
    pub scope: &'a Scope,
    pub object: &'a Arc<BuiltObject>,
    pub entry: Entry,
    /// Where each finding is to be mended.
    pub sites: Vec<Site>,
}

pub struct Judge<'a> {
    analysis: &'a Analysis,
    /// The kind and name of each object that a build has. Empty if there are no other files.
    built: HashSet<(&'a Name, &'a Name)>,
    /// The objects of the files that no build lists.
    unlisted: HashMap<&'a Key, &'a BuiltObject>,
}

/// An object in a scope, with its part.
type Placed<'a> = (&'a Scope, usize, &'a Member);

impl<'a> Judge<'a> {
    pub fn new(analysis: &'a Analysis) -> Self {
        let scopes = &analysis.head.scopes;
        let has_others = scopes.iter().any(|scope| !scope.kind.is_build());
        let objects = scopes
            .iter()
            .filter(|scope| has_others && scope.kind.is_build())
            .flat_map(Scope::objects);
        let unapplied = scopes.iter().filter(|scope| is_unapplied(analysis, scope));
        let unlisted = unapplied
            .flat_map(Scope::objects)
            .filter_map(|object| Some((&object.node.as_ref()?.key, &**object)));
        Self {
            analysis,
            unlisted: unlisted.collect(),
            built: objects
                .map(|object| (&object.id.kind, &object.id.name))
                .collect(),
        }
    }

    /// In the order of `subjects`.
    pub fn judge_all(&self, subjects: Vec<Placed<'a>>) -> Vec<Judged<'a>> {
        let mut results: Vec<_> = subjects.iter().map(|_| None).collect();
        let mut work: Vec<_> = subjects.into_iter().zip(&mut results).collect();
        // One kind at a time keeps its schema and its rules in the processor's caches, which saves
        // a quarter of the time on mixed files.
        work.sort_by_cached_key(|((_, _, member), _)| member.object.id.kind.clone());
        work.into_par_iter()
            .for_each(|(subject, result)| *result = self.judge(subject));
        results.into_iter().flatten().collect()
    }

    /// `None` for an object that is only a neighbour.
    fn judge(&self, (scope, part, member): Placed<'a>) -> Option<Judged<'a>> {
        let object = &member.object;
        if member.trust == Trust::Unjudged || object.site().file().is_excluded {
            return None;
        }
        let value = object.value();
        let earlier = self.in_base((scope, part, member));
        let context = Some(&self.analysis.context).filter(|context| !context.is_empty());
        let old = earlier
            .map(|(_, _, member)| &member.object)
            .or_else(|| context?.get(&object.id.as_stored()));
        let old = old.map(|old| (old, old.value()));
        let mut review = self.review(
            (scope, part, member),
            &value,
            old.as_ref().map(|(old, value)| (&***old, value)),
        );
        if let Some((earlier, (_, old))) = earlier
            .zip(old.as_ref())
            .filter(|_| !review.findings.is_empty())
        {
            let before = self.review(earlier, old, None);
            review.findings = updates::only_new(review.findings, &value, &before.findings, old);
            review.omitted = review.omitted.saturating_sub(before.omitted);
        }
        if scope.kind.is_build() {
            for finding in &mut review.findings {
                self.name_unlisted_file(finding, scope);
            }
        }
        for rule in &review.crashed {
            (self.analysis.inputs.tell)(&format!(
                "{rule} failed on an object and was skipped; this is a bug"
            ));
        }
        let sites = review
            .findings
            .iter()
            .map(|finding| object.site_of(&finding.path, &value))
            .collect();
        let mut entry = Entry::new(&value, review);
        for located in &mut entry.findings {
            located.edit = TextEdit::of(&located.finding, object, &value, scope);
        }
        Some(Judged {
            scope,
            object,
            sites,
            entry,
        })
    }

    /// What is missing has often been written, and only left out of its kustomization.
    fn name_unlisted_file(&self, finding: &mut Finding, scope: &Scope) {
        // A grant is needed wherever the object is written.
        if matches!(finding.repair.as_deref(), Some(Repair::Add { .. })) {
            return;
        }
        let is_missing = |key: &&Key| scope.snapshot.graph.shared(key).is_none();
        let mut missing = finding.related.iter().filter(is_missing);
        if let Some(object) = missing.find_map(|key| self.unlisted.get(key)) {
            let file = &object.site().file().path;
            let file = file.strip_prefix(".").unwrap_or(file).to_string_lossy();
            let help = format!("{file} has it, but no build lists that file. Add it to one.");
            finding.help = Some(printable(&help));
            // A near name is then not the one that was meant.
            finding.repair = None;
        }
    }

    /// The object's earlier version: in the same part, or else in one that it has moved from.
    fn in_base(&self, (scope, part, member): Placed<'a>) -> Option<Placed<'a>> {
        let (head, base) = (&self.analysis.head, self.analysis.base.as_ref()?);
        let object = &member.object;
        let id = object.id.as_stored();
        let versions_in = |scope: &'a Scope| {
            scope
                .versions_of(&id)
                .iter()
                .map(move |(member, part)| (scope, *part, member))
        };
        let folder_of = |(scope, part, _): &Placed<'a>| &scope.parts[*part].folder;
        let is_same_part = |version: &Placed<'a>| *folder_of(version) == scope.parts[part].folder;
        let closeness = |version: &Placed<'a>| {
            let earlier = &version.2.object;
            let is_same_file = base.workspace.place_of(&earlier.site().file().location)
                == head.workspace.place_of(&object.site().file().location);
            (
                is_same_part(version),
                is_same_file,
                earlier.json() == object.json(),
            )
        };
        let counterpart = self.analysis.counterpart(scope);
        let best = counterpart
            .into_iter()
            .flat_map(versions_in)
            .max_by_key(closeness);
        if best.as_ref().is_some_and(is_same_part) || scope.kind == PartKind::Deployed {
            return best;
        }
        // Folders that no deployer names are grouped anew whenever one gains or loses a rival.
        let alike = |side: &'a Side| {
            side.scopes
                .iter()
                .filter(|other| other.kind == scope.kind)
                .flat_map(versions_in)
        };
        // A copy of an object that is still in its old folder is new.
        let has_moved = |old: &Placed<'a>| alike(head).all(|now| folder_of(&now) != folder_of(old));
        alike(base).find(is_same_part).or(best.filter(has_moved))
    }

    fn review(
        &self,
        placed: Placed<'_>,
        value: &Value,
        old: Option<(&BuiltObject, &Value)>,
    ) -> Review {
        let (scope, part, member) = placed;
        let object = &member.object;
        let mut unknowns = object.unknowns.as_deref().map(Cow::Borrowed);
        if let Some(more) = old.and_then(|(old, _)| old.unknowns.as_deref()) {
            unknowns.get_or_insert_default().to_mut().add_all(more);
        }
        let is_unapplied = is_unapplied(self.analysis, scope);
        // Such a file is a patch for kubectl, or one that was left behind.
        let is_stray_patch =
            is_unapplied && self.built.contains(&(&object.id.kind, &object.id.name));
        let request = Request {
            old: old.map(|(_, value)| value),
            unknowns: unknowns.as_deref(),
            shape: if self.analysis.inputs.are_fragments || is_stray_patch {
                Shape::Patch
            } else {
                object.shape
            },
            listed_as: object.listed_as.as_deref(),
            ..Request::new(value)
        };
        // In an unknown namespace, no neighbour is known.
        let snapshot = match Cursor::new(value)
            .with(request.unknowns)
            .at(&["metadata", "namespace"])
            .is_unknown()
        {
            true => Cow::Owned(Snapshot {
                catalog: scope.snapshot.catalog.clone(),
                ..self.analysis.alone.clone()
            }),
            false => scope.snapshot_for(member, part),
        };
        let mut review = snapshot.review(request);
        doubt_what_is_assumed(&mut review, &snapshot, request);
        let is_doubtful = is_unapplied || member.trust != Trust::Sure;
        let findings = review
            .findings
            .into_iter()
            .filter_map(|finding| across_parts(finding, placed));
        review.findings = findings
            .map(|finding| {
                if is_doubtful {
                    finding.doubted()
                } else {
                    finding
                }
            })
            .collect();
        review
    }
}

/// Where a repository has builds, a file that none of them lists may never be applied.
fn is_unapplied(analysis: &Analysis, scope: &Scope) -> bool {
    scope.kind == PartKind::Parked
        || scope.kind == PartKind::Loose && analysis.head.workspace.has_builds
}

/// No error rests on a repository being all there is, since nobody has said so.
fn doubt_what_is_assumed(review: &mut Review, snapshot: &Snapshot, request: Request<'_>) {
    if !review.findings.iter().any(Finding::is_error) {
        return;
    }
    let Some(graph) = snapshot.graph.without_assumptions() else {
        return;
    };
    let sure = Snapshot {
        graph,
        ..snapshot.clone()
    }
    .review(request)
    .findings;
    for finding in &mut review.findings {
        let is_same = |other: &Finding| {
            other.is_error() && other.rule == finding.rule && other.path == finding.path
        };
        if finding.is_error() && !sure.iter().any(is_same) {
            *finding = finding.clone().doubted();
        }
    }
}

/// No error rests on an object that this one may never meet. `None` if not even a warning can.
fn across_parts(finding: Finding, (scope, part, member): Placed<'_>) -> Option<Finding> {
    let is_in_other_part = |key: &&Key| {
        let definitions = scope.definitions(key);
        !scope.is_one_cluster
            && !definitions.is_empty()
            && definitions.iter().all(|one| one.part != part)
    };
    let strangers: Vec<_> = finding
        .related
        .iter()
        .filter(|key| scope.borrows(key) || is_in_other_part(key))
        .collect();
    // Two folders' pools or routes are more likely for two clusters than in conflict, and a
    // Secret's name is too common to go by.
    let own_kind = member.object.node.as_ref().map(|node| node.kind());
    let is_chance = |key: &&Key| {
        Some(key.kind) == own_kind || matches!(key.kind, Kind::Secret | Kind::ConfigMap)
    };
    match strangers.as_slice() {
        [] => Some(finding),
        _ if strangers
            .iter()
            .any(|key| is_chance(key) && !scope.borrows(key)) =>
        {
            None
        }
        _ => Some(finding.doubted()),
    }
}
