//! Runs every check on one object.

use std::borrow::Cow;
use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use serde_json::Value;

use crate::engine::alias::{deprecation, fields};
use crate::engine::enforcement::{Enforcement, Origin};
use crate::engine::graph::Graph;
use crate::engine::model::Shape;
use crate::engine::model::budget::Budget;
use crate::engine::model::cursor::Cursor;
use crate::engine::model::finding::{Finding, printable, shortened};
use crate::engine::model::kind::{Gvk, Kind};
use crate::engine::model::limits;
use crate::engine::model::path::{FieldPath, Segment};
use crate::engine::model::rule::covers;
use crate::engine::rules::{self, Subject};
use crate::engine::schema::table::{IDENTITY, REQUIRED, TYPE};
use crate::engine::schema::{self, Catalog, CrdSet, Source};
use crate::engine::table;
use crate::engine::upgrade;
use crate::engine::variant::{self, Variant};

/// Everything that a review reads besides the object. It never changes: a watch publishes a new one.
#[derive(Clone)]
pub struct Snapshot {
    pub catalog: Arc<Catalog>,
    pub next_crds: Option<Arc<CrdSet>>,
    pub graph: Graph,
    pub enforcement: Arc<Enforcement>,
}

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
}

impl Snapshot {
    pub fn review(&self, request: Request<'_>) -> Review {
        let Some(written) = Gvk::of(request.object) else {
            return Review {
                findings: vec![not_an_object(request.object)],
                ..Review::default()
            };
        };
        let (gvk, variant) = variant::resolve(&self.catalog, written);
        let mut review = match variant {
            Variant::Plain => self.review_object(gvk, request),
            Variant::Patch => self.review_object(
                gvk,
                Request {
                    shape: Shape::Patch,
                    ..request
                },
            ),
            Variant::List => self.review_list(request),
        };
        if let Some(promised) = request
            .listed_as
            .filter(|promised| *promised != gvk.kind && *promised != written.kind)
        {
            let message = format!(
                "an item of a {promised}List must be a {promised}; use kind: List to mix kinds"
            );
            review
                .findings
                .push(TYPE.finding(FieldPath::of(&["kind"]), message));
        }
        if variant != Variant::List {
            self.enforcement.apply(
                &mut review.findings,
                Cursor::new(request.object),
                request.origin,
            );
        }
        review.finish()
    }

    /// Only the old versions that a stored object of any kind carries.
    pub fn review_stored_versions(&self, object: &Value) -> Review {
        let mut findings = self.check_stored(object);
        self.enforcement
            .apply(&mut findings, Cursor::new(object), Origin::Stored);
        Review {
            findings,
            ..Review::default()
        }
        .finish()
    }

    fn review_list(&self, request: Request<'_>) -> Review {
        let path = FieldPath::of(&["items"]);
        let mut review = Review::default();
        let Some(list) = variant::take_items(&mut request.object.clone()) else {
            let message = format!(
                "a List needs a list of items, with Lists nested at most {} deep",
                limits::LIST_NESTING
            );
            review.findings.push(REQUIRED.finding(path, message));
            self.enforcement.apply(
                &mut review.findings,
                Cursor::new(request.object),
                request.origin,
            );
            return review;
        };
        for (index, object) in list.items.iter().enumerate() {
            let item = self.review(Request {
                object,
                old: None,
                sent_as: None,
                listed_as: list.item_kind.as_deref(),
                ..request
            });
            let within = |finding: Finding| Finding {
                path: path.clone().index(index).join(&finding.path),
                ..finding
            };
            review
                .findings
                .extend(item.findings.into_iter().map(within));
            review.omitted += item.omitted;
            review.crashed.extend(item.crashed);
        }
        review
    }

    fn review_object(&self, gvk: Gvk<'_>, request: Request<'_>) -> Review {
        let Request {
            object,
            old,
            shape,
            origin,
            ..
        } = request;
        let Enforcement {
            aliases,
            runs_schema,
            ..
        } = &*self.enforcement;
        let mut review = Review::default();
        let budget = Budget::default();
        let is_admission = matches!(origin, Origin::Admission { .. });

        let by_schema = catch_unwind(AssertUnwindSafe(|| {
            let mut findings = Vec::new();
            if *runs_schema || self.next_crds.is_some() {
                findings = schema::judge(&self.catalog, gvk, object, old, shape, &budget);
            }
            let coming = self
                .next_crds
                .as_ref()
                .map(|next| upgrade::check(next, aliases, gvk, object, shape, &findings, &budget));
            findings.extend(coming.into_iter().flatten().map(|finding| {
                if is_admission {
                    finding.doubted()
                } else {
                    finding
                }
            }));
            findings
        }));
        match by_schema {
            Ok(findings) => review.findings = findings,
            Err(_) => review.crashed.push("schema"),
        }
        let sent = request
            .sent_as
            .filter(|sent| sent.kind == gvk.kind)
            .unwrap_or(gvk);
        review
            .findings
            .extend(deprecation::check(aliases, &self.catalog, sent));
        review
            .findings
            .extend(fields::check(aliases, &self.catalog, gvk, object));
        if matches!(origin, Origin::Stored) {
            review.findings.extend(self.check_stored(object));
        }

        let kind = Kind::find(gvk.group, gvk.kind);
        if let Some(kind) = kind {
            // In the webhook the API server has done this already.
            let admitted = |object| {
                if is_admission {
                    Cow::Borrowed(object)
                } else {
                    schema::as_admitted(&self.catalog, gvk, object, Shape::Whole)
                }
            };
            let object = if shape == Shape::Whole {
                admitted(object)
            } else {
                Cow::Borrowed(object)
            };
            let old = old.map(admitted);
            let request = Request {
                object: &object,
                old: old.as_deref(),
                ..request
            };
            self.run_controller_rules(kind, request, &budget, &mut review);
        }
        if let Some(old) = old
            .filter(|old| is_admission && !review.findings.is_empty() && same_content(object, old))
        {
            // What is left of the schema's errors is what the API server does not ratchet either. Even those
            // must not keep a finalizer in place, in case our schema is the stale one.
            let finalizers = |object| {
                Cursor::new(object)
                    .at(&["metadata", "finalizers"])
                    .items()
                    .len()
            };
            let releases = finalizers(object) < finalizers(old);
            let excuse = |f: Finding| {
                if releases || !covers("schema", f.rule) {
                    f.doubted()
                } else {
                    f
                }
            };
            review.findings = review.findings.into_iter().map(excuse).collect();
        }
        review.schema = self.catalog.get(gvk.group, gvk.kind).map(|crd| crd.source);
        review.skipped = review.schema.is_none()
            && review.findings.is_empty()
            && kind.is_none_or(|kind| table::checks_of(kind).is_empty());
        review
    }

    fn run_controller_rules(
        &self,
        kind: Kind,
        request: Request<'_>,
        budget: &Budget,
        review: &mut Review,
    ) {
        let Request {
            object, old, shape, ..
        } = request;
        let run = |root, old| {
            let subject = Subject::new(
                kind,
                root,
                old,
                &self.graph,
                &self.enforcement.settings,
                budget,
            );
            let checks = table::checks_of(kind).iter().copied();
            rules::run(
                checks.filter(|check| self.enforcement.is_on(check.rule.id)),
                &subject,
            )
        };
        let mut outcome = run(shape.cursor(object), old.map(Cursor::new));
        if let Some(old) = old.filter(|_| outcome.findings.iter().any(|finding| !finding.doubtful))
        {
            outcome.findings = excuse_stored(
                outcome.findings,
                object,
                &run(Cursor::new(old), None).findings,
                old,
            );
        }
        review.findings.extend(outcome.findings);
        review.crashed.extend(outcome.crashed);
    }
}

/// An update is refused only for faults that it brings in. They are compared by rule and offending value,
/// since inserting an item moves every later index.
fn excuse_stored(
    findings: Vec<Finding>,
    object: &Value,
    stored: &[Finding],
    old: &Value,
) -> Vec<Finding> {
    let mut allowance = HashMap::<_, usize>::new();
    for finding in stored.iter().filter(|finding| !finding.doubtful) {
        *allowance.entry(offence(finding, old)).or_default() += 1;
    }
    let excuse = |finding: Finding| match allowance.get_mut(&offence(&finding, object)) {
        Some(left) if *left > 0 && !finding.doubtful => {
            *left -= 1;
            if finding.is_error() {
                finding.already_stored()
            } else {
                finding.doubted()
            }
        }
        _ => finding,
    };
    findings.into_iter().map(excuse).collect()
}

/// The rule, the field's name and its value. The name tells a bad key, or a missing field, from another.
fn offence<'a>(
    finding: &Finding,
    object: &'a Value,
) -> (&'static str, Option<Segment>, Option<&'a Value>) {
    let name = finding
        .path
        .0
        .last()
        .filter(|last| matches!(last, Segment::Field(_)));
    (finding.rule, name.cloned(), finding.path.resolve(object))
}

/// Whether `spec`, `specs` and any other top-level content are unchanged.
fn same_content(object: &Value, old: &Value) -> bool {
    fn content(object: &Value) -> impl Iterator<Item = (&str, Option<&Value>)> {
        let fields = Cursor::new(object)
            .entries()
            .map(|(name, field)| (name, field.value()));
        fields.filter(|(name, _)| !matches!(*name, "apiVersion" | "kind" | "metadata" | "status"))
    }
    content(object).eq(content(old))
}

fn not_an_object(document: &Value) -> Finding {
    let lacks = |field: &&str| {
        document
            .get(field)
            .and_then(Value::as_str)
            .is_none_or(str::is_empty)
    };
    let missing: Vec<_> = ["apiVersion", "kind"].into_iter().filter(lacks).collect();
    let message = format!(
        "this is not a Kubernetes object: it has no {}",
        missing.join(" and no ")
    );
    IDENTITY.finding(FieldPath::default(), message)
}
