//! Probes and metrics.

use std::sync::Arc;

use axum::Router;
use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use axum::routing::get;

use super::Webhook;

pub fn router(webhook: &Arc<Webhook>) -> Router {
    let routes = Router::new()
        .route("/healthz", get(async || "ok\n"))
        .route("/readyz", get(ready));
    routes
        .route("/metrics", get(metrics))
        .with_state(webhook.clone())
}

async fn ready(State(webhook): State<Arc<Webhook>>) -> impl IntoResponse {
    match webhook.reason_not_ready() {
        None => (StatusCode::OK, "ok\n".to_owned()),
        Some(reason) => (StatusCode::SERVICE_UNAVAILABLE, format!("{reason}\n")),
    }
}

async fn metrics(State(webhook): State<Arc<Webhook>>) -> impl IntoResponse {
    let text = webhook
        .metrics
        .render(&webhook.snapshot.load(), webhook.certificates.expiry());
    ([(header::CONTENT_TYPE, prometheus::TEXT_FORMAT)], text)
}
