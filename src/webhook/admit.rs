//! One AdmissionReview in, one out.

use super::Webhook;
use super::decision::{Decision, rule_ids};
use super::intake::{Rejection, Thread};
use super::metrics::ReviewResult;
use super::response::Response;
use super::wire::{AdmissionRequest, Operation};
use crate::engine::alias::deprecation;
use crate::engine::alias::rewrite::{self, Reach, VersionRewrite};
use crate::engine::config::enforcement::Origin;
use crate::engine::model::Shape;
use crate::engine::model::budget::Stop;
use crate::engine::model::finding::shortened;
use crate::engine::model::json;
use crate::engine::model::kind::{Gvk, Kind};
use crate::engine::model::limits::NESTING;
use crate::engine::review::{self, Review};
use crate::engine::schema::table::NOT_CHECKED;
use crate::engine::schema::variant;
use crate::engine::snapshot::Snapshot;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hook {
    Validate,
    ValidatePatch,
    ValidateImpact,
    Mutate,
    MutateManagedFields,
}

impl Hook {
    pub const ALL: [Self; 5] = [
        Self::Validate,
        Self::ValidatePatch,
        Self::ValidateImpact,
        Self::Mutate,
        Self::MutateManagedFields,
    ];

    pub fn path(self) -> &'static str {
        match self {
            Self::Validate => "/validate",
            Self::ValidatePatch => "/validate/patch",
            Self::ValidateImpact => "/validate/impact",
            Self::Mutate => "/mutate",
            Self::MutateManagedFields => "/mutate/managed-fields",
        }
    }

    fn mutates(self) -> bool {
        matches!(self, Self::Mutate | Self::MutateManagedFields)
    }
}

/// The kind in metrics for what no schema or rule knows, which keeps label values bounded.
pub const OTHER_KIND: &str = "other";

pub struct Reply {
    pub body: Vec<u8>,
    pub kind: String,
    pub outcome: ReviewResult,
}

impl Webhook {
    /// `None` when the review may take too long for a network thread.
    pub fn admit(
        &self,
        route: Hook,
        body: &[u8],
        thread: Thread,
        stop: &Stop,
    ) -> Result<Option<Reply>, Rejection> {
        let cut = json::cut_to_limit(body);
        let mut request = AdmissionRequest::parse(cut.as_deref().unwrap_or(body))
            .map_err(|cause| Rejection::NotAReview(shortened(&cause, 300)))?;
        if !route.mutates() {
            request.complete_object();
        }
        if thread == Thread::Network && !route.mutates() && may_have_many_dependants(&request) {
            return Ok(None);
        }
        let snapshot = self.snapshot.load_full();
        let kind = known_kind(&snapshot, &request).unwrap_or(OTHER_KIND);
        if route == Hook::Validate && request.is_write() {
            self.note_old_version(&snapshot, &request);
        }
        // What a stopped review found is a part at best, and must not be logged or counted.
        let answer = |review: Review| match stop.is_raised() {
            true => (Response::allow(&request), ReviewResult::Unavailable),
            false => self.answer(&snapshot, &request, kind, &review),
        };
        let (response, outcome) = match route {
            Hook::ValidateImpact if request.is_delete() && cut.is_none() => {
                answer(snapshot.review_delete(&request.old_object, origin(&request, stop)))
            }
            _ if !request.is_write() => (Response::allow(&request), ReviewResult::Skipped),
            _ if cut.is_some() => too_deep(route, &request),
            Hook::Validate => answer(snapshot.review(write(&request, Shape::Whole, stop))),
            Hook::ValidatePatch => answer(snapshot.review(write(&request, Shape::Patch, stop))),
            Hook::ValidateImpact => {
                answer(snapshot.review_effects(write(&request, Shape::Whole, stop)))
            }
            Hook::Mutate => self.mutate(&snapshot, &request, kind, Reach::Everything),
            Hook::MutateManagedFields => {
                self.mutate(&snapshot, &request, kind, Reach::ManagedFields)
            }
        };
        Ok(Some(Reply {
            body: response.to_bytes(),
            kind: kind.to_owned(),
            outcome,
        }))
    }

    /// Once `managedFields` are rewritten, only this shows that a client still sends an old
    /// version. No configuration silences it.
    fn note_old_version(&self, snapshot: &Snapshot, request: &AdmissionRequest<'_>) {
        let aliases = &snapshot.enforcement.aliases;
        let sent = request.sent_as().or_else(|| request.gvk());
        let is_old =
            |sent: &Gvk<'_>| deprecation::check(aliases, &snapshot.catalog, *sent).is_some();
        let Some(sent) = sent.filter(is_old) else {
            return;
        };
        let api_version = sent.api_version();
        self.metrics.count_old_version(sent.kind, &api_version);
        tracing::info!(
            kind = sent.kind,
            api_version,
            namespace = brief(request.metadata("namespace")),
            name = brief(request.metadata("name")),
            user = brief(request.user()),
            operation = request.operation.as_str(),
            dry_run = request.is_dry_run(),
            field_manager = request.field_manager().map(brief),
            "old version sent"
        );
    }

    fn answer<'a>(
        &self,
        snapshot: &Snapshot,
        request: &'a AdmissionRequest<'_>,
        kind: &str,
        review: &Review,
    ) -> (Response<'a>, ReviewResult) {
        let decision = Decision::new(review, snapshot.enforcement.enforces(request.namespace()));
        self.metrics.count_decision(kind, &decision);
        let outcome = match review.findings.first() {
            Some(_) if decision.refusing.is_empty() => ReviewResult::Warned,
            Some(_) => ReviewResult::Denied,
            None if review.skipped => ReviewResult::Skipped,
            None => ReviewResult::Allowed,
        };
        if !review.findings.is_empty() {
            let held_back = &decision.held_back;
            let would_refuse = (!held_back.is_empty()).then(|| rule_ids(held_back.iter().copied()));
            log(request, outcome, &rule_ids(&review.findings), would_refuse);
        }
        for rule in &review.crashed {
            self.metrics.count_rule_failure(rule);
            tracing::error!(rule, "a rule failed and was skipped");
        }
        (Response::of_decision(request, &decision), outcome)
    }

    fn mutate<'a>(
        &self,
        snapshot: &Snapshot,
        request: &'a AdmissionRequest<'_>,
        kind: &str,
        reach: Reach,
    ) -> (Response<'a>, ReviewResult) {
        let enforcement = &snapshot.enforcement;
        if !enforcement.enforces(request.namespace()) {
            return (Response::allow(request), ReviewResult::Allowed);
        }
        let rule = deprecation::VERSION.id;
        match rewrite::plan(
            &enforcement.aliases,
            &snapshot.catalog,
            &request.object,
            reach,
        ) {
            VersionRewrite::Nothing => (Response::allow(request), ReviewResult::Allowed),
            VersionRewrite::Patch(operations) => {
                self.metrics.count_rewrite(kind);
                log(request, ReviewResult::Patched, rule, None);
                let response = Response::patch(request, &operations);
                (response.annotated("patched", rule), ReviewResult::Patched)
            }
            VersionRewrite::Blocked { successor, field } => {
                let warning = format!(
                    "{rule}: {field}: {successor} differs in this field, so managedFields \
                     keep the old version; migrate every writer, then run crdgate audit --fix"
                );
                (
                    Response::warn(request, rule, &warning),
                    ReviewResult::Warned,
                )
            }
        }
    }
}

/// Thousands of routes can hang on a small Gateway or Service, and next to nothing on a route.
fn may_have_many_dependants(request: &AdmissionRequest<'_>) -> bool {
    let kind = request
        .gvk()
        .and_then(|gvk| Kind::find(gvk.group, gvk.kind));
    kind.is_some_and(|kind| !kind.is_route())
}

fn origin<'a>(request: &'a AdmissionRequest<'_>, stop: &'a Stop) -> Origin<'a> {
    Origin::Admission {
        user: request.user(),
        stop: Some(stop),
    }
}

fn write<'a>(
    request: &'a AdmissionRequest<'_>,
    shape: Shape,
    stop: &'a Stop,
) -> review::Request<'a> {
    let is_update = request.operation == Operation::Update && request.old_object.is_object();
    review::Request {
        old: is_update.then_some(&request.old_object),
        shape,
        origin: origin(request, stop),
        sent_as: request.sent_as(),
        ..review::Request::new(&request.object)
    }
}

/// The API server stores deeper objects than crdgate reads, so they are let through.
fn too_deep<'a>(route: Hook, request: &'a AdmissionRequest<'_>) -> (Response<'a>, ReviewResult) {
    if route.mutates() {
        return (Response::allow(request), ReviewResult::Skipped);
    }
    log(request, ReviewResult::Warned, NOT_CHECKED.id, None);
    let warning = format!(
        "{}: this object nests deeper than the limit of {NESTING} levels, so it was not checked",
        NOT_CHECKED.id
    );
    let response = Response::warn(request, NOT_CHECKED.id, &warning);
    (response, ReviewResult::Warned)
}

fn brief(text: &str) -> String {
    shortened(text, 253)
}

fn known_kind<'a>(snapshot: &Snapshot, request: &'a AdmissionRequest<'_>) -> Option<&'a str> {
    let (gvk, _) = variant::resolve(&snapshot.catalog, request.gvk()?);
    let is_known = Kind::find(gvk.group, gvk.kind).is_some()
        || snapshot.catalog.get(gvk.group, gvk.kind).is_some();
    is_known.then_some(gvk.kind)
}

/// Names the object and the rules, and none of the object's content.
fn log(
    request: &AdmissionRequest<'_>,
    outcome: ReviewResult,
    rules: &str,
    would_refuse: Option<String>,
) {
    tracing::info!(
        uid = brief(&request.uid),
        kind = request.gvk().map(|gvk| brief(gvk.kind)),
        namespace = brief(request.metadata("namespace")),
        name = brief(request.metadata("name")),
        user = brief(request.user()),
        operation = request.operation.as_str(),
        dry_run = request.is_dry_run(),
        rules,
        would_refuse,
        "{}",
        outcome.label()
    );
}
