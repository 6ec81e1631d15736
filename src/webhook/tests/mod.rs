//! The routes, called in process.

mod rollout;

use std::sync::Arc;

use arc_swap::ArcSwap;
use axum::body::{Body, Bytes};
use axum::http::{Request, Response};
use base64::Engine;
use http_body_util::BodyExt;
use serde_json::{Value, json};
use tower::ServiceExt;

use super::intake::{BODY_BYTES, QUEUED_REVIEWS, VALUES};
use super::{Webhook, ops, routes};
use crate::engine::schema::CrdSet;
use crate::engine::testing::snapshot;

const ALLOW: &str = include_str!("../../../examples/reviews/allow.json");
const REFUSE: &str = include_str!("../../../examples/reviews/refuse.json");
const REWRITE: &str = include_str!("../../../examples/reviews/rewrite.json");

fn webhook() -> Arc<Webhook> {
    configured("")
}

fn configured(config: &str) -> Arc<Webhook> {
    let snapshot = ArcSwap::from_pointee(snapshot(config, CrdSet::default()));
    Arc::new(Webhook::new(Arc::new(snapshot)).unwrap())
}

async fn read(response: Response<Body>) -> (u16, String) {
    let (head, body) = response.into_parts();
    (
        head.status.as_u16(),
        String::from_utf8(body.collect().await.unwrap().to_bytes().into()).unwrap(),
    )
}

async fn post(webhook: &Arc<Webhook>, path: &str, body: impl Into<Body>) -> (u16, String) {
    let request = Request::post(path).body(body.into()).unwrap();
    read(routes::dispatch(webhook.clone(), request).await).await
}

async fn get(webhook: &Arc<Webhook>, path: &str) -> (u16, String) {
    let request = Request::get(path).body(Body::empty()).unwrap();
    read(ops::router(webhook).oneshot(request).await.unwrap()).await
}

fn edited(review: &str, edit: impl FnOnce(&mut Value)) -> String {
    let mut review: Value = serde_json::from_str(review).unwrap();
    edit(&mut review["request"]);
    review.to_string()
}

fn padded(bytes: usize) -> String {
    format!("{ALLOW}{}", " ".repeat(bytes))
}

async fn response(path: &str, review: String) -> Value {
    let uid = serde_json::from_str::<Value>(&review).unwrap()["request"]["uid"].take();
    let (status, body) = post(&webhook(), path, review).await;
    let response = serde_json::from_str::<Value>(&body).unwrap()["response"].take();
    assert_eq!((status, &response["uid"]), (200, &uid), "{body}");
    response
}

#[tokio::test]
async fn only_a_post_to_a_hook_is_reviewed() {
    let webhook = webhook();
    for path in ["/", "/validate/", "/validate/other", "/metrics"] {
        assert_eq!(post(&webhook, path, ALLOW).await.0, 404, "{path}");
    }
    let request = Request::get("/validate").body(Body::empty()).unwrap();
    let response = routes::dispatch(webhook, request).await;
    assert_eq!(response.status(), 405);
    assert_eq!(response.headers()["allow"], "POST");
}

#[tokio::test]
async fn a_refusal_gives_every_cause_with_its_rule() {
    let review = edited(REFUSE, |request| {
        request["object"]["spec"]["disabled"] = json!("yes")
    });
    let response = response("/validate", review).await;
    assert_eq!(
        (&response["allowed"], &response["status"]["code"]),
        (&json!(false), &json!(422))
    );
    let causes = response["status"]["details"]["causes"].as_array().unwrap();
    let causes: Vec<_> = causes
        .iter()
        .map(|cause| {
            (
                cause["field"].as_str().unwrap(),
                cause["message"]
                    .as_str()
                    .unwrap()
                    .split(' ')
                    .next()
                    .unwrap(),
            )
        })
        .collect();
    assert_eq!(
        causes,
        [
            ("spec.disabled", "[schema/type]"),
            ("spec.blocks[0].stop", "[cilium/lb-pool-invalid-address]")
        ]
    );
}

#[tokio::test]
async fn deletes_subresources_and_unknown_kinds_are_allowed() {
    let edits: [fn(&mut Value); 3] = [
        |request| (request["operation"], request["object"]) = (json!("DELETE"), Value::Null),
        |request| request["subResource"] = json!("status"),
        |request| request["object"]["apiVersion"] = json!("example.com/v1"),
    ];
    for edit in edits {
        assert_eq!(
            response("/validate", edited(REFUSE, edit)).await["allowed"],
            true
        );
    }
}

#[tokio::test]
async fn deprecation_is_judged_by_the_version_that_was_sent() {
    let converted = edited(ALLOW, |request| {
        request["requestKind"]["version"] = json!("v2alpha1")
    });
    let warning = response("/validate", converted).await["warnings"][0].take();
    assert!(warning.as_str().is_some_and(
        |line| line.starts_with("deprecated/version") && line.contains("use cilium.io/v2 ")
    ));
    assert_eq!(
        response("/validate", ALLOW.into()).await["warnings"],
        Value::Null
    );
}

#[tokio::test]
async fn a_rewrite_applies_and_a_second_pass_changes_nothing() {
    let patch = response("/mutate", REWRITE.into()).await["patch"].take();
    let patch = base64::engine::general_purpose::STANDARD
        .decode(patch.as_str().unwrap())
        .unwrap();
    let patch: json_patch::Patch = serde_json::from_slice(&patch).unwrap();
    let rewritten = edited(REWRITE, |request| {
        json_patch::patch(&mut request["object"], &patch).unwrap();
        assert!(!request["object"].to_string().contains("v2alpha1"));
    });
    assert_eq!(response("/mutate", rewritten).await["patch"], Value::Null);
}

#[tokio::test]
async fn warnings_are_single_lines_that_fit_the_api_servers_limit() {
    let blocks: Vec<_> = (0..200)
        .map(|n| json!({"cidr": format!("10.{n}.0.1/24")}))
        .collect();
    let review = edited(ALLOW, |request| {
        request["object"]["spec"]["blocks"] = blocks.into()
    });
    let warnings: Vec<String> =
        serde_json::from_value(response("/validate", review).await["warnings"].take()).unwrap();
    assert!(warnings.concat().len() < 4_096 && !warnings.concat().contains('\n'));
    assert!(
        warnings
            .last()
            .unwrap()
            .contains(&format!("{} more", 200 - (warnings.len() - 1)))
    );
}

#[tokio::test]
async fn what_is_not_a_review_gets_a_400_that_names_the_cause() {
    let cases = [
        ("{".to_owned(), "EOF while parsing"),
        (
            "{\"apiVersion\": \"v1\", \"kind\": \"Pod\"}".to_owned(),
            "expected admission.k8s.io/v1 AdmissionReview",
        ),
        (
            ALLOW.replace("\"request\":", "\"response\":"),
            "missing field `request`",
        ),
        (ALLOW.replace("\"uid\":", "\"id\":"), "missing field `uid`"),
        (
            edited(ALLOW, |request| request["userInfo"] = json!("hunter2")),
            "request.userInfo has the wrong type",
        ),
        (
            edited(ALLOW, |request| request["object"] = Value::Null),
            "request.object is not an object",
        ),
        ("[".repeat(1_001), "has the wrong type"),
    ];
    for (body, cause) in cases {
        let (status, answer) = post(&webhook(), "/validate", body).await;
        assert!(
            status == 400 && answer.contains(cause) && !answer.contains("hunter2"),
            "{status} {answer}"
        );
    }
}

#[tokio::test]
async fn bodies_past_a_limit_get_a_413_that_names_it() {
    let chunks = std::iter::repeat_n(
        Ok::<_, std::convert::Infallible>(Bytes::from(vec![b' '; 1 << 20])),
        (BODY_BYTES >> 20) + 1,
    );
    let bodies = [
        (Body::from(padded(BODY_BYTES)), "limit of 40 MiB"),
        (
            Body::from_stream(futures::stream::iter(chunks)),
            "limit of 40 MiB",
        ),
        (
            Body::from("0,".repeat(VALUES + 1)),
            "limit of 4200000 values",
        ),
    ];
    for (body, limit) in bodies {
        let (status, answer) = post(&webhook(), "/validate", body).await;
        assert!(status == 413 && answer.contains(limit), "{status} {answer}");
    }
}

#[tokio::test]
async fn a_large_review_in_progress_holds_up_only_other_large_ones() {
    let webhook = webhook();
    let running = webhook.intake.large.acquire().await.unwrap();
    assert_eq!(post(&webhook, "/validate", ALLOW).await.0, 200);
    assert_eq!(post(&webhook, "/validate", padded(100 << 10)).await.0, 200);
    let (status, answer) = post(&webhook, "/validate?timeout=50ms", padded(1 << 20)).await;
    assert!(
        status == 503 && answer.contains("deadline of 45ms"),
        "{answer}"
    );
    drop(running);
    assert_eq!(post(&webhook, "/validate", padded(1 << 20)).await.0, 200);
}

#[tokio::test]
async fn overload_is_a_503_and_never_a_denial() {
    let webhook = webhook();
    let _full = webhook
        .intake
        .queue
        .acquire_many(QUEUED_REVIEWS as u32)
        .await
        .unwrap();
    let (status, answer) = post(&webhook, "/validate", padded(100 << 10)).await;
    assert!(
        status == 503
            && answer.contains("limit of 1024 concurrent reviews")
            && !answer.contains("allowed")
    );

    let _held = webhook
        .intake
        .bytes
        .acquire_many(webhook.intake.bytes.available_permits() as u32)
        .await
        .unwrap();
    let (status, answer) = post(&webhook, "/validate", padded(1 << 20)).await;
    assert!(
        status == 503 && answer.contains("large bodies at once"),
        "{answer}"
    );

    let stalled = Body::from_stream(futures::stream::pending::<Result<Bytes, std::io::Error>>());
    assert_eq!(
        post(&webhook, "/validate?timeout=10ms", stalled).await.0,
        503
    );
}

#[tokio::test]
async fn metrics_count_by_bounded_labels() {
    let webhook = webhook();
    post(&webhook, "/validate", REFUSE).await;
    post(&webhook, "/mutate", REWRITE).await;
    post(
        &webhook,
        "/validate",
        ALLOW.replace("CiliumLoadBalancerIPPool", "Invented"),
    )
    .await;
    let (_, metrics) = get(&webhook, "/metrics").await;
    for line in [
        r#"crdgate_requests_total{kind="CiliumLoadBalancerIPPool",result="denied",route="/validate"} 1"#,
        r#"crdgate_requests_total{kind="other",result="warned",route="/validate"} 1"#,
        r#"crdgate_findings_total{rule="cilium/lb-pool-invalid-address",severity="error"} 1"#,
        r#"crdgate_rewrites_total{kind="CiliumCIDRGroup"} 1"#,
        r#"crdgate_request_duration_seconds_count{route="/validate"} 2"#,
    ] {
        assert!(metrics.contains(line), "{line} is not in {metrics}");
    }
    assert!(!metrics.contains("Invented"));
}

#[tokio::test]
async fn a_webhook_with_no_certificate_is_alive_but_not_ready() {
    assert_eq!(get(&webhook(), "/healthz").await.0, 200);
    assert_eq!(
        get(&webhook(), "/readyz").await,
        (503, "no certificate yet\n".to_owned())
    );
}

#[tokio::test]
async fn the_managed_fields_route_leaves_the_api_version() {
    let patch = response("/mutate/managed-fields", REWRITE.into()).await["patch"].take();
    let patch = base64::engine::general_purpose::STANDARD.decode(patch.as_str().unwrap());
    let patch: Vec<Value> = serde_json::from_slice(&patch.unwrap()).unwrap();
    let paths: Vec<_> = patch.iter().map(|operation| &operation["path"]).collect();
    assert_eq!(paths, ["/metadata/managedFields"]);
}

#[tokio::test]
async fn warn_only_sends_no_patch_and_old_versions_count_even_when_silenced() {
    let webhook = configured("{warnOnly: true, rules: {deprecated: off}}");
    for path in ["/mutate", "/mutate/managed-fields", "/validate"] {
        let (status, answer) = post(&webhook, path, REWRITE).await;
        assert!(status == 200 && !answer.contains("patch"), "{answer}");
    }
    post(&webhook, "/validate", ALLOW).await;
    let (_, metrics) = get(&webhook, "/metrics").await;
    let counted: Vec<_> = metrics
        .lines()
        .filter_map(|line| line.strip_prefix("crdgate_old_version_writes_total"))
        .collect();
    assert_eq!(
        counted,
        [r#"{api_version="cilium.io/v2alpha1",kind="CiliumCIDRGroup"} 1"#]
    );
}
