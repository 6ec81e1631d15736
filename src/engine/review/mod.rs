//! What can be asked of a snapshot about an object or a List, and the answer.

mod object;
pub mod old_versions;
#[cfg(test)]
mod tests;
mod unknowns;

use std::sync::LazyLock;

use serde_json::Value;

use crate::engine::config::enforcement::Origin;
use crate::engine::graph::{Detail, Node};
use crate::engine::impact;
use crate::engine::model::budget::Budget;
use crate::engine::model::cursor::Cursor;
use crate::engine::model::finding::{Finding, printable, shortened};
use crate::engine::model::kind::{Gvk, Kind};
use crate::engine::model::path::FieldPath;
use crate::engine::model::unknown::Unknowns;
use crate::engine::model::{Shape, limits, secrecy};
use crate::engine::rules::{self, RuleResults};
use crate::engine::schema::table::{IDENTITY, REQUIRED, TYPE};
use crate::engine::schema::variant::{self, Variant};
use crate::engine::schema::{self, SchemaSource};
use crate::engine::snapshot::Snapshot;

#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub object: &'a Value,
    /// The stored object, on an update.
    pub old: Option<&'a Value>,
    pub shape: Shape,
    /// The texts of both objects that something fills in later. Only files have any.
    pub unknowns: Option<&'a Unknowns>,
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
            unknowns: None,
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
    pub schema: Option<SchemaSource>,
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
            if let Some(help) = &mut finding.help {
                *help = printable(&shortened(help, limits::MESSAGE_CHARS));
            }
        }
        self
    }

    fn take(&mut self, outcome: RuleResults<Finding>) {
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
        self.review_within(request, &request.origin.budget())
    }

    /// Only what the controller rules say of an object, and what it breaks. This is for Kubernetes'
    /// own kinds, which the API server has validated.
    pub fn review_effects(&self, request: Request<'_>) -> Review {
        let mut review = Review::default();
        if let Some(kind) = Kind::of(request.object) {
            self.run_on_graph(kind, request, &request.origin.budget(), &mut review);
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
        for finding in &mut review.findings {
            secrecy::scrub(finding, object);
        }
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
