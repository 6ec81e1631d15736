//! The chart's CronJob and its PolicyReports, and `audit` for one namespace.

use serde_json::{Value, json};

use crate::support::objects::{REVERSED, named, object, reversed_pool};
use crate::support::{ControlPlane, Release, Run, crds, eventually, items, run, text};

const REPORTS: &str = "wgpolicyk8s.io/v1alpha2";
const NO_RULES: &str = "cilium/policy-no-rules";
const NO_PORT: &str = "traffic/target-port-missing";

fn report_crd(kind: &str, scope: &str) -> Value {
    let mut version = crds::version("v1alpha2", json!({"type": "object"}));
    version["schema"]["openAPIV3Schema"]["x-kubernetes-preserve-unknown-fields"] = true.into();
    crds::crd("wgpolicyk8s.io", kind, scope, vec![version])
}

fn faulty_policy(name: &str) -> Value {
    let spec = json!({"endpointSelector": {}, "ingress": []});
    object("cilium.io/v2", "CiliumNetworkPolicy", name, spec)
}

/// A fault outside any namespace, one in `web`, and a Service in `shop` that misses its pods' port.
fn faulty_cluster() -> ControlPlane {
    let plane = ControlPlane::start();
    let policies = crds::open(crds::CILIUM, "v2", "CiliumNetworkPolicy");
    plane.api.install(&[crds::pools(), policies]);
    let labels = json!({"app": "cart"});
    let pod = json!({"containers": [{"name": "cart", "image": "example.com/cart"}]});
    let deployment = json!({
        "selector": {"matchLabels": labels},
        "template": {"metadata": {"labels": labels}, "spec": pod},
    });
    let service = json!({"selector": labels, "ports": [{"port": 80, "targetPort": "web"}]});
    for object in [
        named("v1", "Namespace", "shop"),
        named("v1", "Namespace", "web"),
        reversed_pool("edge"),
        faulty_policy("web/deny"),
        object("apps/v1", "Deployment", "shop/cart", deployment),
        object("v1", "Service", "shop/cart", service),
    ] {
        plane.api.apply(&object).ok();
    }
    plane
}

fn run_job(plane: &ControlPlane, flags: &[&str]) -> Run {
    let cron_job = named("batch/v1", "CronJob", "crdgate/crdgate-audit");
    let cron_job = plane.api.get(&cron_job).ok();
    let pod = &cron_job["spec"]["jobTemplate"]["spec"]["template"]["spec"];
    run(Release::container(plane, pod).args(flags), "")
}

/// The results of the three faults, each as "namespace result rule".
fn results(plane: &ControlPlane) -> Vec<String> {
    let mut lines = Vec::new();
    for kind in ["ClusterPolicyReport", "PolicyReport"] {
        let list = plane.api.get(&named(REPORTS, kind, "")).ok();
        for report in items(&list["items"]) {
            let namespace = report["metadata"]["namespace"].as_str().unwrap_or("-");
            for result in items(&report["results"]) {
                let rule = text(&result["policy"]);
                if [REVERSED, NO_RULES, NO_PORT].contains(&rule) {
                    lines.push(format!("{namespace} {} {rule}", text(&result["result"])));
                }
            }
        }
    }
    lines
}

#[test]
#[ignore = "needs kube-apiserver: it holds the job to its role"]
fn the_cron_job_writes_reports_and_removes_only_its_stale_ones() {
    let plane = faulty_cluster();
    let config = json!({"warnOnly": true, "versions": {"cilium": "1.20"}});
    let values = json!({"audit": {"enabled": true}, "config": config});
    Release::install(&plane, values);
    let without_crds = eventually(|| run_job(&plane, &[]), |job| job.has("Stops traffic"));
    without_crds.exits(2);

    plane.api.install(&[
        report_crd("PolicyReport", "Namespaced"),
        report_crd("ClusterPolicyReport", "Cluster"),
    ]);
    let foreign = named(REPORTS, "PolicyReport", "web/another-tool");
    plane.api.apply(&foreign).ok();
    let job = run_job(&plane, &[]).ok();
    // Every other kind that an audit reads is granted.
    let refusals = job.stderr.lines().filter(|line| line.contains("forbidden"));
    let refusals = Vec::from_iter(refusals);
    assert!(
        matches!(refusals[..], [only] if only.contains("configmaps")),
        "{refusals:?}"
    );
    let pool = format!("- fail {REVERSED}");
    let service = format!("shop warn {NO_PORT}");
    let policy = format!("web fail {NO_RULES}");
    assert_eq!(results(&plane), [&*pool, &service, &policy]);

    plane.api.delete(&faulty_policy("web/deny")).ok();
    plane.api.delete(&reversed_pool("edge")).ok();
    run_job(&plane, &["--namespace=web"])
        .ok()
        .says("removed: 1");
    assert_eq!(results(&plane), [&*pool, &service]);
    run_job(&plane, &[]).ok();
    assert_eq!(results(&plane), [service]);
    plane.api.get(&foreign).ok();

    // An audit that cannot see everything leaves the last reports as they are.
    plane.api.delete(&named("v1", "Service", "shop/cart")).ok();
    let role = named(
        "rbac.authorization.k8s.io/v1",
        "ClusterRole",
        "crdgate-audit",
    );
    let granted = plane.api.get(&role).ok()["rules"].to_string();
    let rules: Value = granted
        .replace("\"services\"", "\"endpoints\"")
        .parse()
        .unwrap();
    plane.api.merge(&role, json!({"rules": rules})).ok();
    let account = "--as=system:serviceaccount:crdgate:crdgate-audit";
    let may_list = || plane.kubectl(&["auth", "can-i", "list", "services", account], "");
    eventually(may_list, |answer| answer.stdout.starts_with("no"));
    run_job(&plane, &[]).exits(2).says("not complete");
    assert_eq!(results(&plane).len(), 1);
}

#[test]
#[ignore = "needs kube-apiserver: it holds the objects"]
fn a_namespace_is_audited_by_itself() {
    let plane = faulty_cluster();
    let shop = plane.crdgate(&["audit", "--namespace=shop", "--summary"], "");
    let shop = shop
        .ok()
        .says(&format!("Stops traffic\n  warning[{NO_PORT}]: 1 object"));
    assert!(!shop.has(NO_RULES) && !shop.has(REVERSED), "{shop:?}");
    let strict = ["audit", "-n", "shop", "--summary", "--fail-on-warnings"];
    plane.crdgate(&strict, "").exits(1).says("Stops traffic");
    let config = plane.file("config.yaml", "versions: {cilium: '1.20'}");
    let web = plane.crdgate(
        &["audit", "-n", "web", "--summary", "--config", &config],
        "",
    );
    web.exits(1).says(NO_RULES);
    let mistyped = plane.crdgate(&["audit", "--namespace=shpo"], "");
    mistyped.exits(2).says("there is no namespace shpo");
    let no_crds = plane.crdgate(&["audit", "--policy-reports=crdgate"], "");
    no_crds.exits(2).says("needs the CRDs of wgpolicyk8s.io");
}
