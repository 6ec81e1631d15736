//! `audit --policy-reports`: the findings in the format of Kubernetes' policy working group.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::Found;
use super::urgency::{Urgency, family};
use crate::analysis::Identity;
use crate::cluster::reports::PolicyReport;
use crate::engine::config::enforcement::BREAK_GLASS_LABEL;
use crate::engine::model::finding::{Finding, printable, shortened};
use crate::engine::rules::advice_for;

/// With messages at their longest, this many still fit etcd's limit of 1.5 MiB for an object.
const RESULTS_PER_REPORT: usize = 200;
const PATH_CHARS: usize = 300;
const HELP_CHARS: usize = 250;

/// One report for each namespace with results and one for the cluster, or more where they are many.
/// `now` is in seconds since 1970.
pub fn build(found: &Found, name: &str, now: i64) -> Vec<PolicyReport> {
    let mut by_namespace = BTreeMap::<_, Vec<_>>::new();
    let mut add = |identity: &Identity, mut result: Value| {
        result["source"] = "crdgate".into();
        result["resources"] = json!([reference(identity)]);
        result["timestamp"] = json!({"seconds": now, "nanos": 0});
        let results = by_namespace.entry(identity.namespace.clone());
        results.or_default().push(result);
    };
    for entry in &found.entries {
        for located in &entry.findings {
            add(&entry.identity, result_of(&located.finding));
        }
    }
    for identity in &found.breaking_glass {
        add(identity, break_glass_result());
    }

    let mut reports = Vec::new();
    for (namespace, results) in by_namespace {
        for (index, results) in results.chunks(RESULTS_PER_REPORT).enumerate() {
            reports.push(PolicyReport {
                namespace: namespace.clone(),
                name: format!("{name}-{}", index + 1),
                summary: summary(results),
                results: results.to_vec(),
            });
        }
    }
    reports
}

fn reference(identity: &Identity) -> Value {
    let mut reference = json!(identity);
    if let Value::Object(fields) = &mut reference {
        fields.retain(|_, value| !value.is_null());
    }
    reference
}

fn result_of(finding: &Finding) -> Value {
    let severity = match Urgency::of(finding.rule) {
        Urgency::StopsTraffic => "high",
        Urgency::OtherFault => "medium",
        Urgency::BeforeUpgrade => "low",
    };
    json!({
        "policy": finding.rule,
        "category": family(finding.rule),
        "result": if finding.is_error() { "fail" } else { "warn" },
        "severity": severity,
        "message": finding.message,
        "properties": {
            "path": shortened(&printable(&finding.path.to_string()), PATH_CHARS),
            "help": shortened(advice_for(finding), HELP_CHARS),
        },
    })
}

fn break_glass_result() -> Value {
    json!({
        "policy": "break-glass",
        "category": "break-glass",
        "result": "warn",
        "severity": "medium",
        "message": format!("the label {BREAK_GLASS_LABEL} lets writes to this object past crdgate"),
    })
}

fn summary(results: &[Value]) -> Value {
    let failed = results.iter().filter(|it| it["result"] == "fail").count();
    json!({"pass": 0, "fail": failed, "warn": results.len() - failed, "error": 0, "skip": 0})
}

#[cfg(test)]
mod tests {
    use super::super::testing::{entry, identity};
    use super::*;
    use crate::engine::model::limits::MESSAGE_CHARS;

    #[test]
    fn results_go_to_their_objects_namespace() {
        let found = Found {
            entries: vec![
                entry("shop/cart", "gateway/parent-missing", "no Gateway"),
                entry("clean/cart", "", ""),
                entry("wide", "envoy/regex-invalid", "a bad pattern"),
            ],
            breaking_glass: vec![identity("shop/urgent")],
        };
        let reports = build(&found, "crdgate", 7);
        let namespaces = Vec::from_iter(reports.iter().map(|it| it.namespace.as_deref()));
        assert_eq!(namespaces, [None, Some("shop")]);
        assert_eq!(reports[0].summary["fail"], 1);
        assert_eq!(reports[0].results[0]["resources"][0].get("namespace"), None);
        assert_eq!(reports[1].summary["warn"], 2);
        assert_eq!(reports[1].results[1]["policy"], "break-glass");
        let help = advice_for(&found.entries[0].findings[0].finding);
        let expected = json!({
            "source": "crdgate",
            "policy": "gateway/parent-missing",
            "category": "gateway",
            "result": "warn",
            "severity": "high",
            "message": "no Gateway",
            "properties": {"path": "spec", "help": help},
            "resources": [identity("shop/cart")],
            "timestamp": {"seconds": 7, "nanos": 0},
        });
        assert_eq!(reports[1].results[0], expected);
    }

    #[test]
    fn many_long_results_are_split_into_reports_that_etcd_takes() {
        let message = "𝕏".repeat(MESSAGE_CHARS);
        let entries = (0..450).map(|_| entry("shop/cart", "gateway/parent-missing", &message));
        let found = Found {
            entries: entries.collect(),
            breaking_glass: Vec::new(),
        };
        let reports = build(&found, "crdgate", 7);
        let sizes = Vec::from_iter(
            reports
                .iter()
                .map(|it| (it.name.as_str(), it.results.len())),
        );
        let expected = [("crdgate-1", 200), ("crdgate-2", 200), ("crdgate-3", 50)];
        assert_eq!(sizes, expected);
        assert!(json!(reports[0].results).to_string().len() < 1 << 20);
    }
}
