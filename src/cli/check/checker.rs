//! Reviews each object in every scope that it reaches, and reports it once.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap, HashSet};

use rayon::prelude::*;
use serde_json::Value;

use super::base::Base;
use super::origins;
use crate::cli::known::{ByIdentity, Version};
use crate::cli::{complain, entries};
use crate::engine::impact::updates;
use crate::engine::model::Shape;
use crate::engine::model::cursor::Cursor;
use crate::engine::model::finding::Finding;
use crate::engine::model::key::Key;
use crate::engine::model::kind::Gvk;
use crate::engine::review::{Request, Review};
use crate::engine::snapshot::Snapshot;
use crate::manifest::{Document, Object, Parsed};
use crate::report::Entry;
use crate::workspace::scopes::Scopes;
use crate::workspace::{self, FileId, Role, Use, Workspace};

/// What the objects of one scope are reviewed against.
pub struct Stage {
    pub snapshot: Snapshot,
    by_file: HashMap<FileId, Snapshot>,
    borrowed: HashSet<Key>,
    /// The same scope in the base.
    counterpart: Option<usize>,
}

impl Stage {
    /// `snapshot` has the cluster and the context. With `is_update`, those are the former state.
    pub fn new(
        scopes: &Scopes,
        scope: usize,
        snapshot: &Snapshot,
        base: Option<&Base<'_>>,
        is_update: bool,
    ) -> Self {
        let mut graph = snapshot.graph.clone();
        let mut deleted = BTreeSet::new();
        let counterpart = base.and_then(|base| scopes.counterpart(scope, &base.known.scopes));
        if let Some((base, counterpart)) = base.zip(counterpart) {
            graph.follow(base.stages[counterpart].snapshot.graph.clone());
            deleted = scopes.deleted(scope, &base.known.scopes, counterpart);
        } else if is_update || base.is_some() {
            graph.follow(snapshot.graph.clone());
        }
        let view = scopes.view(scope, graph, &deleted);
        let with = |graph| Snapshot {
            graph,
            ..snapshot.clone()
        };
        let by_file = view.by_file.into_iter();
        Self {
            snapshot: with(view.graph),
            by_file: by_file.map(|(file, graph)| (file, with(graph))).collect(),
            borrowed: view.borrowed,
            counterpart,
        }
    }

    pub fn snapshot(&self) -> &Snapshot {
        &self.snapshot
    }

    fn snapshot_for(&self, file: FileId) -> &Snapshot {
        self.by_file.get(&file).unwrap_or(&self.snapshot)
    }

    /// No error rests on an object that this one may never meet.
    fn doubt_borrowed(&self, finding: Finding) -> Finding {
        let rests_on_one = finding
            .related
            .iter()
            .any(|key| self.borrowed.contains(key));
        if rests_on_one {
            finding.doubted()
        } else {
            finding
        }
    }
}

pub struct Checker<'a> {
    pub workspace: &'a Workspace,
    pub scopes: &'a Scopes,
    /// By scope.
    pub stages: Vec<Stage>,
    /// With no neighbours.
    pub alone: Snapshot,
    pub context: ByIdentity<'a>,
    pub base: Option<&'a Base<'a>>,
    pub shape: Shape,
}

impl<'a> Checker<'a> {
    pub fn check(&self, id: FileId) -> Vec<Entry<'a>> {
        let file = &self.workspace.files[id];
        let was_broken = |cause: &str| {
            self.base
                .is_some_and(|base| base.had_failure(self.workspace, id, cause))
        };
        let source = match &file.source {
            _ if file.is_excluded || file.role == Role::Kustomization => return Vec::new(),
            Ok(source) => source,
            Err(error) if was_broken(&error.cause.to_string()) => return Vec::new(),
            Err(error) => return vec![entries::of_unreadable(error)],
        };
        // What no build uses any more is judged in the output of one.
        let is_judged = file.role == Role::Patch || !self.workspace.uses(id).is_empty();
        let is_wanted = |parsed: &Parsed<'_>| match &parsed.objects {
            Ok(_) => is_judged,
            Err(error) => !self.was_there(&parsed.document) && !was_broken(&error.cause),
        };
        let documents = Parsed::each(source).filter(is_wanted);
        documents
            .flat_map_iter(|parsed| self.check_document(id, &parsed))
            .collect()
    }

    fn was_there(&self, document: &Document<'_>) -> bool {
        self.base
            .is_some_and(|base| base.has_document(document.text))
    }

    fn check_document(&self, id: FileId, parsed: &Parsed<'a>) -> Vec<Entry<'a>> {
        let mut namespaces = Vec::new();
        let mut entries = entries::of_document(parsed, |object| {
            let (review, namespace) = self.review(id, &parsed.document, object);
            namespaces.push(namespace);
            review
        });
        for (entry, namespace) in entries.iter_mut().zip(namespaces) {
            entry.identity.namespace = namespace.or(entry.identity.namespace.take());
            origins::trace_back(entry, self.workspace, id, &parsed.document);
        }
        entries
    }

    /// With the namespace that its builds give the object, if they agree on one.
    fn review(
        &self,
        id: FileId,
        document: &Document<'_>,
        object: &Object,
    ) -> (Review, Option<String>) {
        let file = &self.workspace.files[id];
        if file.role == Role::Patch {
            return (self.review_fragment(document, object), None);
        }
        let mut merged: Option<Review> = None;
        let mut namespaces = BTreeSet::new();
        for one in self.workspace.uses(id) {
            let built = match one.leaves_alone(document) {
                true => Some(Cow::Borrowed(&object.value)),
                false => one
                    .apply(object.value.clone(), document, file)
                    .map(Cow::Owned),
            };
            let Some(built) = built else {
                continue;
            };
            namespaces.insert(namespace_of(&built).str().map(str::to_owned));
            let review = self.review_built(id, one, &built, object);
            merged = Some(match merged {
                Some(earlier) => merge(earlier, review),
                None => review,
            });
        }
        let mut review = merged.unwrap_or_default();
        if Gvk::of(&object.value).is_none() && self.was_there(document) {
            review.findings.clear();
        }
        for rule in &review.crashed {
            complain(format_args!(
                "{rule} failed on an object and was skipped; this is a bug"
            ));
        }
        (
            review,
            namespaces
                .pop_first()
                .filter(|_| namespaces.is_empty())
                .flatten(),
        )
    }

    fn review_fragment(&self, document: &Document<'_>, object: &Object) -> Review {
        let fragment = workspace::fragment(object.value.clone(), document);
        let Some(fragment) = fragment.filter(|_| !self.was_there(document)) else {
            return Review::default();
        };
        self.alone.review(Request {
            shape: Shape::Patch,
            ..Request::new(&fragment)
        })
    }

    fn review_built(&self, id: FileId, one: &Use, built: &Value, written: &Object) -> Review {
        let stage = &self.stages[self.scopes.of_build(one.build)];
        let in_base = self.base.and_then(|base| {
            let closeness = |version: &&Version| {
                let is_same_file = version.place == self.workspace.place_of(id);
                (Some(version.scope) == stage.counterpart, is_same_file)
            };
            let version = base
                .objects
                .find(built, &written.value)
                .iter()
                .max_by_key(closeness)?;
            Some((version, &base.stages[version.scope]))
        });
        let in_context = || self.context.find(built, &written.value).last();
        let old = in_base.map(|(version, _)| version).or_else(in_context);
        let mut review = self.snapshot_for(stage, id, built).review(Request {
            old: old.map(|version| &version.object),
            shape: self.shape,
            listed_as: written.listed_as.as_deref(),
            ..Request::new(built)
        });
        if let Some((old, before)) = in_base.filter(|_| !review.findings.is_empty()) {
            let snapshot = self.snapshot_for(before, old.file, &old.object);
            let earlier = snapshot.review(Request::new(&old.object));
            review.findings =
                updates::only_new(review.findings, built, &earlier.findings, &old.object);
            review.omitted = review.omitted.saturating_sub(earlier.omitted);
        }
        let findings = review.findings.into_iter();
        review.findings = findings
            .map(|finding| stage.doubt_borrowed(finding))
            .collect();
        review
    }

    /// In an unknown namespace, no neighbour is known.
    fn snapshot_for<'s>(&'s self, stage: &'s Stage, file: FileId, object: &Value) -> &'s Snapshot {
        match namespace_of(object).is_unknown() {
            true => &self.alone,
            false => stage.snapshot_for(file),
        }
    }

    pub fn build_faults(&self) -> Vec<Entry<'a>> {
        let mut entries = Vec::new();
        for fault in &self.workspace.faults {
            let file = &self.workspace.files[fault.file];
            let is_old = self
                .base
                .is_some_and(|base| base.had_fault(self.workspace, fault));
            if !is_old && !file.is_excluded {
                entries.extend(entries::of_fault(file, fault, &self.alone.enforcement));
            }
        }
        entries
    }
}

fn namespace_of(object: &Value) -> Cursor<'_> {
    Cursor::new(object).at(&["metadata", "namespace"])
}

/// A fault that several builds share is one finding, at its gravest.
fn merge(mut first: Review, second: Review) -> Review {
    let count = first.findings.len();
    for finding in second.findings {
        let mut earlier = first.findings.iter_mut().take(count);
        match earlier.find(|other| other.rule == finding.rule && other.path == finding.path) {
            Some(same) if finding.severity > same.severity => *same = finding,
            Some(_) => {}
            None => first.findings.push(finding),
        }
    }
    first.omitted = first.omitted.max(second.omitted);
    first.crashed.extend(second.crashed);
    first.findings.sort_by_key(|finding| !finding.is_error());
    first
}
