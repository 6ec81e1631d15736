//! Runs every check on one object.

use std::borrow::Cow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::LazyLock;

use serde_json::Value;

use crate::engine::alias::{deprecation, fields};
use crate::engine::enforcement::Origin;
use crate::engine::graph::{Detail, Node};
use crate::engine::model::budget::Budget;
use crate::engine::model::cursor::Cursor;
use crate::engine::model::finding::{Finding, printable, shortened};
use crate::engine::model::kind::{Gvk, Kind};
use crate::engine::model::path::FieldPath;
use crate::engine::model::{Shape, limits};
use crate::engine::rules::{self, Linked, Outcome, Subject};
use crate::engine::schema::builtin::kubernetes;
use crate::engine::schema::table::{IDENTITY, NOT_CHECKED, REQUIRED, TYPE};
use crate::engine::schema::{self, Source, Verdict};
use crate::engine::snapshot::Snapshot;
use crate::engine::unknowns::rests_on_unknown;
use crate::engine::variant::{self, Variant};
use crate::engine::{impact, table, updates, upgrade};

#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub object: &'a Value,
    /// The stored object, on an update.
    pub old: Option<&'a Value>,
    pub shape: Shape,
    pub origin: Origin<'a>,
    /// The type that the client sent, if the API server converted the object since.
    pub sent_as: Option<Gvk<'a>>,
    /// The kind that the typed list around this object promises.
    pub listed_as: Option<&'a str>,
}

impl<'a> Request<'a> {
    pub fn new(object: &'a Value) -> Self {
        Self {
            object,
            old: None,
            shape: Shape::Whole,
            origin: Origin::File,
            sent_as: None,
            listed_as: None,
        }
    }

    fn is_admission(&self) -> bool {
        matches!(self.origin, Origin::Admission { .. })
    }
}

#[derive(Debug, Default)]
pub struct Review {
    /// Errors first.
    pub findings: Vec<Finding>,
    /// Findings past [`limits::FINDINGS`].
    pub omitted: usize,
    pub schema: Option<Source>,
    /// No schema, rule or alias knows this kind.
    pub skipped: bool,
    /// Rules, or the `schema` family, that panicked.
    pub crashed: Vec<&'static str>,
}

impl Review {
    /// Puts errors first, and bounds what the answer holds.
    pub fn finish(mut self) -> Self {
        self.findings.sort_by_key(|finding| !finding.is_error());
        self.omitted += self.findings.len().saturating_sub(limits::FINDINGS);
        self.findings.truncate(limits::FINDINGS);
        for finding in &mut self.findings {
            finding.message = printable(&shortened(&finding.message, limits::MESSAGE_CHARS));
        }
        self
    }

    fn take(&mut self, outcome: Outcome<Finding>) {
        self.findings.extend(outcome.found);
        self.omitted += outcome
            .dropped
            .iter()
            .map(|(_, count)| count)
            .sum::<usize>();
        self.crashed.extend(outcome.crashed);
    }
}

/// Builds what the first review would otherwise wait for. That is a fifth of a short run, which a
/// second thread can do while files are read.
pub fn prepare() {
    schema::prepare_compiler();
    LazyLock::force(&rules::controller::FEATURES);
}

impl Snapshot {
    pub fn review(&self, request: Request<'_>) -> Review {
        self.review_within(request, &Budget::default())
    }

    /// Only what the controller rules say of an object, and what it breaks. This is for Kubernetes'
    /// own kinds, which the API server has validated.
    pub fn review_effects(&self, request: Request<'_>) -> Review {
        let mut review = Review::default();
        if let Some(kind) = Kind::of(request.object) {
            self.run_on_graph(kind, request, &Budget::default(), &mut review);
        }
        self.enforced(review, request.object, request.origin)
    }

    /// What deleting a stored object breaks.
    pub fn review_delete(&self, stored: &Value, origin: Origin<'_>) -> Review {
        let mut review = Review::default();
        if let Some(node) = Kind::of(stored).and_then(|kind| Node::new(kind, stored, Detail::Whole))
        {
            review.take(impact::of_delete(self, &node, origin));
        }
        self.enforced(review, stored, origin)
    }

    /// Only the old versions that a stored object of any kind carries.
    pub fn review_stored_versions(&self, object: &Value) -> Review {
        let review = Review {
            findings: self.check_stored(object),
            ..Review::default()
        };
        self.enforced(review, object, Origin::Stored)
    }

    fn enforced(&self, mut review: Review, object: &Value, origin: Origin<'_>) -> Review {
        self.enforcement
            .apply(&mut review.findings, Cursor::new(object), origin);
        if review.findings.is_empty() {
            review.omitted = 0;
        }
        review.finish()
    }

    fn review_within(&self, request: Request<'_>, budget: &Budget) -> Review {
        let Some(written) = Gvk::of(request.object) else {
            return Review {
                findings: vec![not_an_object(request.object)],
                ..Review::default()
            };
        };
        let (gvk, variant) = variant::resolve(&self.catalog, written);
        let mut review = match variant {
            Variant::Plain => self.review_object(gvk, request, budget),
            Variant::Patch => self.review_object(
                gvk,
                Request {
                    shape: Shape::Patch,
                    ..request
                },
                budget,
            ),
            Variant::List => self.review_list(request, budget),
        };
        if let Some(promised) = request.listed_as
            && promised != gvk.kind
            && promised != written.kind
        {
            let message = format!(
                "an item of a {promised}List must be a {promised}; use kind: List to mix kinds"
            );
            review
                .findings
                .push(TYPE.finding(FieldPath::of(&["kind"]), message));
        }
        match variant {
            // Each item was held to the configuration by its own namespace and annotations.
            Variant::List => review.finish(),
            Variant::Plain | Variant::Patch => {
                self.enforced(review, request.object, request.origin)
            }
        }
    }

    fn review_list(&self, request: Request<'_>, budget: &Budget) -> Review {
        let items = FieldPath::of(&["items"]);
        let mut review = Review::default();
        let Some(list) = variant::take_items(&mut request.object.clone()) else {
            let most = limits::LIST_NESTING;
            let message =
                format!("a List needs a list of items, with Lists nested at most {most} deep");
            review.findings.push(REQUIRED.finding(items, message));
            return self.enforced(review, request.object, request.origin);
        };
        let listed_as = list.item_kind.as_deref();
        for (index, object) in list.items.iter().enumerate() {
            let item = self.review_within(
                Request {
                    object,
                    old: None,
                    sent_as: None,
                    listed_as,
                    ..request
                },
                budget,
            );
            for finding in item.findings {
                let path = items.clone().index(index).join(&finding.path);
                review.findings.push(Finding { path, ..finding });
            }
            review.omitted += item.omitted;
            review.crashed.extend(item.crashed);
            if review.findings.len() > limits::NOTES_PER_RULE {
                review = review.finish();
            }
        }
        review
    }

    fn review_object(&self, gvk: Gvk<'_>, request: Request<'_>, budget: &Budget) -> Review {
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
        review
            .findings
            .retain(|finding| !rests_on_unknown(finding, request.object));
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
            review.schema = matches!(request.origin, Origin::File).then_some(Source::BuiltIn);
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
    fn run_on_graph(&self, kind: Kind, request: Request<'_>, budget: &Budget, review: &mut Review) {
        let root = request.shape.cursor(request.object);
        let old = request
            .old
            .map(|old| (old, Node::read(kind, Cursor::new(old), Detail::Whole)));
        let mut node = Node::read(kind, root, Detail::Whole);
        if node.created.is_none() {
            let stored = old
                .as_ref()
                .map(|(_, node)| node)
                .or_else(|| self.graph.former()?.get(&node.key).found());
            node.created = stored.and_then(|stored| stored.created.clone());
        }

        let mut outcome = self.run_rules(&node, root, request.old, budget);
        if let Some((old, old_node)) = &old {
            if outcome.found.iter().any(|finding| !finding.doubtful) {
                let stored = self.run_rules(old_node, Cursor::new(old), None, budget);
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
        old: Option<&Value>,
        budget: &Budget,
    ) -> Outcome<Finding> {
        let linked = Linked::new(self.world(), node);
        let subject = Subject::new(root, old.map(Cursor::new), linked, budget);
        let checks = table::checks_of(node.kind()).iter().copied();
        rules::run(
            checks.filter(|check| self.enforcement.is_on(check.rule.id)),
            &subject,
        )
    }
}

fn not_an_object(document: &Value) -> Finding {
    let lacks = |field: &&str| {
        Cursor::new(document)
            .get(field)
            .str()
            .is_none_or(str::is_empty)
    };
    let missing: Vec<_> = ["apiVersion", "kind"].into_iter().filter(lacks).collect();
    let missing = missing.join(" and no ");
    IDENTITY.finding(
        FieldPath::default(),
        format!("this is not a Kubernetes object: it has no {missing}"),
    )
}
