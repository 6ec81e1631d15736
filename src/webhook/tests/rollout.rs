//! What an answer says about who refused, and about what `warnOnly` held back.

use serde_json::{Value, json};

use super::{ALLOW, REFUSE, REWRITE, configured, edited, get, post, response};

const NO_RULES: &str = "cilium/policy-no-rules";
const HELD_BACK: &str = "would refuse this without warnOnly";

/// Only the request names the namespace.
fn faulty_policy(namespace: &str) -> String {
    edited(REFUSE, |request| {
        request["namespace"] = namespace.into();
        request["requestKind"] = Value::Null;
        request["object"] = json!({
            "apiVersion": "cilium.io/v2",
            "kind": "CiliumNetworkPolicy",
            "metadata": {"name": "deny"},
            "spec": {"endpointSelector": {}, "ingress": []},
        });
    })
}

async fn answer(config: &str, review: String) -> Value {
    let (_, body) = post(&configured(config), "/validate", review).await;
    serde_json::from_str::<Value>(&body).unwrap()["response"].take()
}

#[tokio::test]
async fn a_refusal_names_crdgate_and_its_explanation() {
    let answer = answer("", faulty_policy("shop")).await;
    let source = format!("(refused by crdgate; see: crdgate explain {NO_RULES})");
    let status = &answer["status"];
    for text in [
        &status["message"],
        &status["details"]["causes"][0]["message"],
    ] {
        assert!(text.as_str().unwrap().ends_with(&source), "{text}");
    }
    assert_eq!(answer["auditAnnotations"], json!({"refused": NO_RULES}));
}

#[tokio::test]
async fn namespaces_are_enforced_one_by_one() {
    let config = "{warnOnly: true, enforceNamespaces: [shop, team-*]}";
    for namespace in ["shop", "team-a"] {
        let answer = answer(config, faulty_policy(namespace)).await;
        assert_eq!(answer["allowed"], false, "{namespace}");
    }
    let elsewhere = answer(config, faulty_policy("shopping")).await;
    assert_eq!(elsewhere["allowed"], true);
    assert!(elsewhere["warnings"][0].to_string().contains(HELD_BACK));
    let annotations = &elsewhere["auditAnnotations"];
    assert_eq!(annotations, &json!({"would-refuse": NO_RULES}));

    let everywhere = "{warnOnly: true, enforceNamespaces: ['*']}";
    let cluster_scoped = answer(everywhere, REFUSE.into()).await;
    assert_eq!(cluster_scoped["allowed"], true);
}

#[tokio::test]
async fn only_what_would_be_refused_says_so() {
    let unchanged = edited(&faulty_policy("shop"), |request| {
        request["operation"] = "UPDATE".into();
        request["oldObject"] = request["object"].clone();
    });
    let cases = [
        ("{warnOnly: true}", unchanged),
        (
            "{warnOnly: true, rules: {cilium: warning}}",
            faulty_policy("shop"),
        ),
    ];
    for (config, review) in cases {
        let answer = answer(config, review).await;
        assert_eq!(answer["auditAnnotations"], json!({"warned": NO_RULES}));
        assert!(!answer.to_string().contains(HELD_BACK), "{answer}");
    }
}

#[tokio::test]
async fn what_would_be_refused_is_counted_as_a_warning_too() {
    let webhook = configured("warnOnly: true");
    post(&webhook, "/validate", faulty_policy("shop")).await;
    let (_, metrics) = get(&webhook, "/metrics").await;
    for line in [
        format!(r#"crdgate_would_refuse_total{{kind="CiliumNetworkPolicy",rule="{NO_RULES}"}} 1"#),
        format!(r#"crdgate_findings_total{{rule="{NO_RULES}",severity="warning"}} 1"#),
        r#"result="warned",route="/validate"} 1"#.to_owned(),
    ] {
        assert!(metrics.contains(&line), "{line} is not in {metrics}");
    }
}

#[tokio::test]
async fn a_patch_is_annotated_and_a_clean_write_is_not() {
    let patched = response("/mutate", REWRITE.into()).await;
    let expected = json!({"patched": "deprecated/version"});
    assert_eq!(patched["auditAnnotations"], expected);
    let clean = response("/validate", ALLOW.into()).await;
    assert_eq!(clean.get("auditAnnotations"), None);
}
