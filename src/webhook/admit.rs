//! One AdmissionReview in, one out.

use super::Webhook;
use super::intake::Rejection;
use super::metrics::Outcome;
use super::wire::{Operation, Request, Response};
use crate::engine::alias::deprecation;
use crate::engine::alias::rewrite::{self, Rewrite};
use crate::engine::enforcement::Origin;
use crate::engine::model::Shape;
use crate::engine::model::finding::shortened;
use crate::engine::model::kind::Kind;
use crate::engine::review::{self, Snapshot};
use crate::engine::variant;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Route {
    Validate,
    ValidatePatch,
    Mutate,
}

impl Route {
    pub const ALL: [Self; 3] = [Self::Validate, Self::ValidatePatch, Self::Mutate];

    pub fn path(self) -> &'static str {
        match self {
            Self::Validate => "/validate",
            Self::ValidatePatch => "/validate/patch",
            Self::Mutate => "/mutate",
        }
    }
}

/// The kind in metrics for what no schema or rule knows, which keeps label values bounded.
pub const OTHER_KIND: &str = "other";

pub struct Answer {
    pub body: Vec<u8>,
    pub kind: String,
    pub outcome: Outcome,
}

impl Webhook {
    pub fn admit(&self, route: Route, body: &[u8]) -> Result<Answer, Rejection> {
        let mut request =
            Request::parse(body).map_err(|cause| Rejection::NotAReview(shortened(&cause, 300)))?;
        if route != Route::Mutate {
            request.complete_object();
        }
        let snapshot = self.snapshot.load_full();
        let kind = known_kind(&snapshot, &request).unwrap_or(OTHER_KIND);
        let (response, outcome) = match route {
            _ if !request.is_write() => (Response::allow(&request), Outcome::Skipped),
            Route::Validate => self.validate(&snapshot, &request, Shape::Whole),
            Route::ValidatePatch => self.validate(&snapshot, &request, Shape::Patch),
            Route::Mutate => self.mutate(&snapshot, &request, kind),
        };
        Ok(Answer {
            body: response.to_bytes(),
            kind: kind.to_owned(),
            outcome,
        })
    }

    fn validate<'a>(
        &self,
        snapshot: &Snapshot,
        request: &'a Request<'_>,
        shape: Shape,
    ) -> (Response<'a>, Outcome) {
        let review = snapshot.review(review::Request {
            old: Some(&request.old_object)
                .filter(|old| old.is_object() && request.operation == Operation::Update),
            shape,
            origin: Origin::Admission {
                user: request.user(),
            },
            sent_as: request.sent_as(),
            ..review::Request::new(&request.object)
        });
        self.metrics.count_review(&review);
        let outcome = match review.findings.first() {
            Some(worst) if worst.is_error() => Outcome::Denied,
            Some(_) => Outcome::Warned,
            None if review.skipped => Outcome::Skipped,
            None => Outcome::Allowed,
        };
        if !review.findings.is_empty() {
            let rules: std::collections::BTreeSet<_> =
                review.findings.iter().map(|finding| finding.rule).collect();
            log(
                request,
                outcome,
                &rules.into_iter().collect::<Vec<_>>().join(","),
            );
        }
        review
            .crashed
            .iter()
            .for_each(|rule| tracing::error!(rule, "a rule failed and was skipped"));
        (Response::of_review(request, &review), outcome)
    }

    fn mutate<'a>(
        &self,
        snapshot: &Snapshot,
        request: &'a Request<'_>,
        kind: &str,
    ) -> (Response<'a>, Outcome) {
        match rewrite::plan(
            &snapshot.enforcement.aliases,
            &snapshot.catalog,
            &request.object,
        ) {
            Rewrite::Nothing => (Response::allow(request), Outcome::Allowed),
            Rewrite::Patch(operations) => {
                self.metrics.count_rewrite(kind);
                log(request, Outcome::Patched, deprecation::VERSION.id);
                (Response::patch(request, &operations), Outcome::Patched)
            }
            Rewrite::Blocked { successor, field } => {
                let warning = format!(
                    "{}: {field}: {successor} has no such field, so the object was not moved to it; run crdgate migrate",
                    deprecation::VERSION.id
                );
                (Response::warn(request, &warning), Outcome::Warned)
            }
        }
    }
}

fn known_kind<'a>(snapshot: &Snapshot, request: &'a Request<'_>) -> Option<&'a str> {
    let (gvk, _) = variant::resolve(&snapshot.catalog, request.gvk()?);
    let is_known = Kind::find(gvk.group, gvk.kind).is_some()
        || snapshot.catalog.get(gvk.group, gvk.kind).is_some();
    is_known.then_some(gvk.kind)
}

/// Names the object and the rules, and none of the object's content.
fn log(request: &Request<'_>, outcome: Outcome, rules: &str) {
    let brief = |text| shortened(text, 253);
    tracing::info!(
        uid = brief(&request.uid),
        kind = request.gvk().map(|gvk| brief(gvk.kind)),
        namespace = brief(request.metadata("namespace")),
        name = brief(request.metadata("name")),
        user = brief(request.user()),
        rules,
        "{}",
        outcome.label()
    );
}
