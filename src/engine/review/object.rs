//! Runs every check on one object.

use std::borrow::Cow;
use std::panic::{AssertUnwindSafe, catch_unwind};

use super::{Request, Review};
use crate::engine::alias::upgrade;
use crate::engine::alias::{deprecation, fields};
use crate::engine::config::enforcement::Origin;
use crate::engine::graph::{Detail, Node};
use crate::engine::impact;
use crate::engine::impact::updates;
use crate::engine::model::Shape;
use crate::engine::model::budget::Budget;
use crate::engine::model::cursor::Cursor;
use crate::engine::model::finding::Finding;
use crate::engine::model::kind::{Gvk, Kind};
use crate::engine::model::path::FieldPath;
use crate::engine::review::unknowns::rests_on_unknown;
use crate::engine::rules::table;
use crate::engine::rules::traffic::client_addresses;
use crate::engine::rules::{self, Linked, RuleResults, Subject};
use crate::engine::schema::builtin::kubernetes;
use crate::engine::schema::table::NOT_CHECKED;
use crate::engine::schema::{self, SchemaSource, Verdict};
use crate::engine::snapshot::Snapshot;

impl Snapshot {
    pub(super) fn review_object(
        &self,
        gvk: Gvk<'_>,
        request: Request<'_>,
        budget: &Budget,
    ) -> Review {
        let mut review = Review::default();
        let check = || self.check_schemas(gvk, request, budget);
        let verdict = catch_unwind(AssertUnwindSafe(check)).unwrap_or_else(|_| {
            review.crashed.push("schema");
            Verdict::default()
        });
        review.findings = verdict.findings;
        review.findings.extend(self.check_versions(gvk, request));

        let kind = Kind::find(gvk.group, gvk.kind);
        // Rules must see a file as they would see it in the webhook, with the CRD's defaults.
        let needs_defaults = kind.is_some()
            && matches!(request.origin, Origin::File)
            && request.shape == Shape::Whole;
        let admit = |object| match needs_defaults {
            true => schema::as_admitted(&self.catalog, gvk, object),
            false => Cow::Borrowed(object),
        };
        let object = verdict.admitted.filter(|_| needs_defaults);
        let object = object.unwrap_or_else(|| admit(request.object));
        let old = request.old.map(admit);
        let admitted = Request {
            object: &object,
            old: old.as_deref(),
            ..request
        };
        if let Some(old) = admitted.old.filter(|_| request.is_admission()) {
            review.findings = updates::excuse_unchanged_content(review.findings, &object, old);
        }
        if let Some(kind) = kind {
            self.run_on_graph(kind, admitted, budget, &mut review);
        }
        let holds_values = matches!(kind, None | Some(Kind::HelmRelease | Kind::Application));
        if holds_values && !request.is_admission() && !schema::is_crd(request.object) {
            let root = request.shape.cursor(request.object).with(request.unknowns);
            review
                .findings
                .extend(client_addresses::of_any_object(self.world(), root, budget));
        }
        if let Some(unknowns) = request.unknowns {
            review
                .findings
                .retain(|finding| !rests_on_unknown(finding, request.object, unknowns));
        }
        if budget.ran_out()
            && !review
                .findings
                .iter()
                .any(|finding| finding.rule == NOT_CHECKED.id)
        {
            let message =
                "the checks of this object reached their memory limit, so it may have more faults";
            review
                .findings
                .push(NOT_CHECKED.finding(FieldPath::default(), message).doubted());
        }

        review.schema = self.catalog.get(gvk.group, gvk.kind).map(|crd| crd.source);
        if review.schema.is_none() && kubernetes::types().any(|native| native == gvk) {
            review.schema = matches!(request.origin, Origin::File).then_some(SchemaSource::BuiltIn);
        }
        let has_rules = kind.is_some_and(|kind| !table::checks_of(kind).is_empty());
        review.skipped = review.schema.is_none() && review.findings.is_empty() && !has_rules;
        review
    }

    /// The verdict of the CRD in force, and of the coming one.
    fn check_schemas<'a>(
        &self,
        gvk: Gvk<'_>,
        request: Request<'a>,
        budget: &Budget,
    ) -> Verdict<'a> {
        let Request {
            object, old, shape, ..
        } = request;
        if !self.enforcement.runs_schema && self.next_crds.is_none() {
            return Verdict::default();
        }
        let mut verdict = schema::judge(&self.catalog, gvk, object, old, shape, budget);
        let findings = &mut verdict.findings;
        if matches!(request.origin, Origin::File) {
            // A DaemonSet has a stricter schema too, whose findings stand.
            for finding in kubernetes::judge(gvk, object, shape, budget).unwrap_or_default() {
                if !findings.iter().any(|other| other.path == finding.path) {
                    findings.push(finding);
                }
            }
        }
        if let Some(next) = &self.next_crds {
            let aliases = &self.enforcement.aliases;
            for finding in upgrade::check(next, aliases, gvk, object, shape, findings, budget) {
                // The write works today.
                findings.push(if request.is_admission() {
                    finding.doubted()
                } else {
                    finding
                });
            }
        }
        verdict
    }

    fn check_versions(&self, gvk: Gvk<'_>, request: Request<'_>) -> Vec<Finding> {
        let aliases = &self.enforcement.aliases;
        let sent = request
            .sent_as
            .filter(|sent| sent.kind == gvk.kind)
            .unwrap_or(gvk);
        let mut findings = Vec::new();
        findings.extend(deprecation::check(aliases, &self.catalog, sent));
        findings.extend(fields::check(aliases, &self.catalog, gvk, request.object));
        if matches!(request.origin, Origin::Stored) {
            findings.extend(self.check_stored(request.object));
        }
        findings
    }

    /// The controller rules, then what the change breaks.
    pub(super) fn run_on_graph(
        &self,
        kind: Kind,
        request: Request<'_>,
        budget: &Budget,
        review: &mut Review,
    ) {
        let root = request.shape.cursor(request.object).with(request.unknowns);
        let stored_root = |old| Cursor::new(old).with(request.unknowns);
        let old = request
            .old
            .map(|old| (old, Node::read(kind, stored_root(old), Detail::Whole)));
        let mut node = Node::read(kind, root, Detail::Whole);
        if node.created.is_none() {
            let stored = old
                .as_ref()
                .map(|(_, node)| node)
                .or_else(|| self.graph.former()?.get(&node.key).found());
            node.created = stored.and_then(|stored| stored.created.clone());
        }

        let mut outcome = self.run_rules(&node, root, request.old.map(stored_root), budget);
        if let Some((old, old_node)) = &old {
            if outcome.found.iter().any(|finding| !finding.doubtful) {
                let stored = self.run_rules(old_node, stored_root(old), None, budget);
                outcome.found = updates::excuse_stored(outcome.found, request.object, &stored, old);
                // Past the budget a finding has no path, so it cannot be compared.
                if budget.ran_out() {
                    outcome.found = outcome.found.into_iter().map(Finding::doubted).collect();
                }
            }
            if request.is_admission() {
                outcome.found =
                    updates::excuse_unchanged_content(outcome.found, request.object, old);
            }
        }
        review.take(outcome);

        if request.shape == Shape::Whole {
            let write = impact::Write {
                node: &node,
                object: request.object,
                old: old.as_ref().map(|(old, node)| (*old, node)),
                origin: request.origin,
            };
            review.take(impact::of_write(self, write, &review.findings));
        }
    }

    fn run_rules(
        &self,
        node: &Node,
        root: Cursor<'_>,
        old: Option<Cursor<'_>>,
        budget: &Budget,
    ) -> RuleResults<Finding> {
        let linked = Linked::new(self.world(), node);
        let subject = Subject::new(root, old, linked, budget);
        let checks = table::checks_of(node.kind()).iter().copied();
        rules::run(
            checks.filter(|check| self.enforcement.is_on(check.rule.id)),
            &subject,
        )
    }
}
