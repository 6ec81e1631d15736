//! The admission routes.

use std::sync::Arc;

use axum::extract::Request;
use axum::http::{HeaderValue, Method, StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde_json::json;
use tokio::time::Instant;

use super::Webhook;
use super::admit::{Hook, OTHER_KIND};
use super::intake::{Rejection, time_allowed};
use super::metrics::ReviewResult;
use crate::engine::model::budget::Stop;

/// Takes every request, since the layers of a router would be a twentieth of a review.
pub async fn dispatch(webhook: Arc<Webhook>, request: Request) -> Response {
    let path = request.uri().path();
    match Hook::ALL.into_iter().find(|hook| hook.path() == path) {
        Some(hook) if request.method() == Method::POST => handle(webhook, hook, request).await,
        Some(_) => (StatusCode::METHOD_NOT_ALLOWED, [(header::ALLOW, "POST")]).into_response(),
        None => StatusCode::NOT_FOUND.into_response(),
    }
}

/// Ends a review when its request does: at the deadline, or when the caller hangs up.
struct StopOnDrop(Stop);

impl Drop for StopOnDrop {
    fn drop(&mut self) {
        self.0.raise();
    }
}

async fn handle(webhook: Arc<Webhook>, route: Hook, request: Request) -> Response {
    let start = Instant::now();
    let allowed = time_allowed(request.uri().query());
    let reviewer = webhook.clone();
    let stop = Stop::default();
    let _ends_review = StopOnDrop(stop.clone());
    let review = webhook
        .intake
        .run(request.into_body(), move |body, thread| {
            reviewer.admit(route, body, thread, &stop)
        });
    let answer = tokio::time::timeout_at(start + allowed, review).await;
    let elapsed = start.elapsed();
    // A small review does not yield, so it can finish late without the timer noticing.
    let answer = answer
        .ok()
        .filter(|_| elapsed <= allowed)
        .unwrap_or(Err(Rejection::Deadline(allowed)));

    let (status, body) = match answer {
        Ok(answer) => {
            webhook
                .metrics
                .count_request(route, &answer.kind, answer.outcome, elapsed);
            (StatusCode::OK, answer.body)
        }
        Err(rejection) => {
            let status = rejection.status();
            let message = rejection.to_string();
            webhook
                .metrics
                .count_request(route, OTHER_KIND, ReviewResult::of(&rejection), elapsed);
            tracing::warn!(
                route = route.path(),
                status = status.as_u16(),
                cause = message,
                "no verdict"
            );
            let body = json!({
                "apiVersion": "v1",
                "kind": "Status",
                "status": "Failure",
                "code": status.as_u16(),
                "message": message,
            });
            (status, body.to_string().into_bytes())
        }
    };
    let mut response = (
        status,
        [(
            header::CONTENT_TYPE,
            HeaderValue::from_static("application/json"),
        )],
        body,
    )
        .into_response();
    if webhook.is_stopping() {
        // The API server would otherwise keep this connection until we close it under a request.
        response
            .headers_mut()
            .insert(header::CONNECTION, HeaderValue::from_static("close"));
    }
    response
}
