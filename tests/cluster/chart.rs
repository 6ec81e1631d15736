//! The chart and `deploy/`, as helm and the API server take them.

use serde_json::{Value, json};

use crate::support::objects::{REVERSED, named, reversed_pool};
use crate::support::{ControlPlane, Gate, NAME, Release, crds, eventually, items, run, text};

#[test]
#[ignore = "needs kube-apiserver: helm installs into it"]
fn helm_test_tells_the_truth_and_uninstall_leaves_nothing() {
    let plane = ControlPlane::start();
    // The test's pod is a real one, so this checks it against restricted Pod Security too.
    plane
        .kubectl(&["apply", "--filename=deploy/namespace.yaml"], "")
        .ok();
    let release = Release::install(&plane, json!({}));
    Release::test(&plane).ok().says("skipped");

    plane.api.install(&[crds::pools()]);
    Release::test(&plane).exits(1).says("FAILED");

    let gate = Gate {
        replicas: release.start(&plane, 1),
        release,
        plane,
    };
    let plane = &gate.plane;
    gate.await_calls();
    Release::test(plane)
        .ok()
        .says(&format!("{REVERSED} was refused"));
    assert_eq!(
        plane.in_etcd(crds::CILIUM, "ciliumloadbalancerippools"),
        [Value::Null; 0]
    );

    run(
        plane
            .tool("helm")
            .args(["uninstall", NAME, "--namespace", NAME]),
        "",
    )
    .ok();
    let kinds = "validatingwebhookconfigurations,mutatingwebhookconfigurations,clusterroles,clusterrolebindings,\
                 secrets,serviceaccounts";
    let left = plane
        .kubectl(&["get", kinds, "--namespace", NAME, "--output=name"], "")
        .ok()
        .stdout;
    assert!(!left.contains(NAME), "{left}");
    eventually(
        || plane.api.dry_run(&reversed_pool("unchecked")),
        |reply| reply.is_silent(),
    );
}

fn try_pod(plane: &ControlPlane) -> crate::support::Reply {
    let template = plane
        .api
        .get(&Release::object("apps/v1", "Deployment"))
        .ok()["spec"]["template"]
        .take();
    let mut pod = Release::object("v1", "Pod");
    pod["spec"] = template["spec"].clone();
    plane.api.dry_run(&pod)
}

#[test]
#[ignore = "needs kube-apiserver: it enforces Pod Security"]
fn deploy_is_the_rendered_chart_and_passes_restricted_pod_security() {
    let plane = ControlPlane::start();
    let rendered = run(
        &mut plane.tool(concat!(
            env!("CARGO_MANIFEST_DIR"),
            "/scripts/render-deploy"
        )),
        "",
    )
    .ok();
    assert!(
        rendered.stdout == include_str!("../../deploy/crdgate.yaml"),
        "run scripts/render-deploy > deploy/crdgate.yaml"
    );
    assert_eq!(
        plane
            .kubectl(&["apply", "--kustomize=deploy"], "")
            .ok()
            .stderr,
        ""
    );
    let reply = eventually(|| try_pod(&plane), |reply| !reply.refuses("not found"));
    assert!(reply.is_silent(), "{reply:?}");

    let on_host = json!({"spec": {"template": {"spec": {"hostNetwork": true}}}});
    plane
        .api
        .merge(&Release::object("apps/v1", "Deployment"), on_host)
        .ok();
    assert!(try_pod(&plane).refuses("violates PodSecurity \"restricted"));
}

#[test]
#[ignore = "needs kube-apiserver: it validates what helm renders"]
fn every_option_reaches_the_cluster_and_bad_values_do_not() {
    let plane = ControlPlane::start();
    let monitoring = "monitoring.coreos.com";
    plane.api.install(
        &["ServiceMonitor", "PrometheusRule"].map(|kind| crds::open(monitoring, "v1", kind)),
    );
    plane
        .api
        .install(&[crds::open("cert-manager.io", "v1", "Certificate")]);
    let values = json!({
        "monitoring": {"serviceMonitor": true, "alerts": true, "dashboard": true, "labels": {"release": "metrics"}},
        "hostNetwork": {"enabled": true},
        "tls": {"mode": "certManager", "issuerRef": {"name": "corp", "kind": "ClusterIssuer"}},
        "webhook": {"mutate": false, "namespaceSelector": {"matchLabels": {"guarded": "yes"}}},
        "image": {"tag": "1", "pullSecrets": [{"name": "registry"}]},
        "podLabels": {"team": "net"}, "podAnnotations": {"note": "hi"}, "priorityClassName": "high",
        "nodeSelector": {"pool": "infra"}, "tolerations": [{"operator": "Exists"}],
        "extraArgs": ["--next-crds=/next"],
        "extraVolumes": [{"name": "next", "emptyDir": {}}],
        "extraVolumeMounts": [{"name": "next", "mountPath": "/next"}],
    });
    Release::install(&plane, values.clone());
    let get = |object: Value| plane.api.get(&object).ok();

    let template = get(Release::object("apps/v1", "Deployment"))["spec"]["template"].take();
    let pod = &template["spec"];
    let container = &template["spec"]["containers"][0];
    for field in ["priorityClassName", "nodeSelector", "tolerations"] {
        assert_eq!(pod[field], values[field]);
    }
    assert_eq!(pod["imagePullSecrets"], values["image"]["pullSecrets"]);
    assert_eq!(
        (&pod["hostNetwork"], &container["ports"][0]["containerPort"]),
        (&json!(true), &json!(10350))
    );
    let args: Vec<_> = items(&container["args"]).map(text).collect();
    assert!(
        args.contains(&"--listen=0.0.0.0:10350") && args.contains(&"--next-crds=/next"),
        "{args:?}"
    );
    assert_eq!(template["metadata"]["labels"]["team"], "net");
    assert_eq!(container["volumeMounts"][1], values["extraVolumeMounts"][0]);

    let [validating, mutating] = Release::hooks();
    assert_eq!(
        get(validating)["webhooks"][0]["namespaceSelector"],
        values["webhook"]["namespaceSelector"]
    );
    assert_eq!(plane.api.get(&mutating).code, 404);
    let certificate = get(Release::object("cert-manager.io/v1", "Certificate"));
    assert_eq!(certificate["spec"]["issuerRef"], values["tls"]["issuerRef"]);
    let dashboard = get(named(
        "v1",
        "ConfigMap",
        &format!("{NAME}/{NAME}-dashboard"),
    ));
    assert!(
        serde_json::from_str::<Value>(text(&dashboard["data"]["crdgate.json"])).unwrap()["panels"]
            .is_array()
    );
    let [monitor, alerts] = ["ServiceMonitor", "PrometheusRule"]
        .map(|kind| get(Release::object(&format!("{monitoring}/v1"), kind)));
    for object in [monitor, alerts, dashboard] {
        assert_eq!(object["metadata"]["labels"]["release"], "metrics");
    }

    let mistakes = [
        (json!({"replica": 3}), "replica"),
        (
            json!({"webhook": {"failurePolicy": "Never"}}),
            "failurePolicy",
        ),
        (
            json!({"webhook": {"extraResources": {"cilium.io": ["ciliumnodes"]}}}),
            "extraResources",
        ),
        (
            json!({"webhook": {"extraResources": {"cilium.io": ["*"]}}}),
            "extraResources",
        ),
        (json!({"config": {"rules": {"schema": "warn"}}}), "rules"),
        (json!({"tls": {"lifetime": "90d"}}), "lifetime"),
    ];
    for (values, key) in mistakes {
        Release::helm(&plane, "template", values)
            .exits(1)
            .says("specifications of the schema")
            .says(key);
    }
    Release::helm(
        &plane,
        "template",
        json!({"tls": {"mode": "existingSecret"}}),
    )
    .exits(1)
    .says("tls.secretName");
    let issued = |lifetime: &str| {
        Release::helm(
            &plane,
            "template",
            json!({"tls": {"mode": "certManager", "lifetime": lifetime}}),
        )
    };
    issued("59m59s").exits(1).says("at least 1h");
    issued("59m60s").ok();
}

#[test]
#[ignore = "needs kube-apiserver: it validates what helm renders"]
fn hardening_values_reach_every_pod_and_hook() {
    let plane = ControlPlane::start();
    let digest = format!("sha256:{}", "a".repeat(64));
    let prometheus = json!([{"namespaceSelector": {"matchLabels": {"team": "metrics"}}}]);
    let spread = json!({"topologyKey": "rack", "maxSkew": 2, "whenUnsatisfiable": "DoNotSchedule"});
    let values = json!({
        "image": {"tag": "1", "digest": digest},
        "extraEnv": [{"name": "NO_COLOR", "value": "1"}],
        "podSecurityContext": {"runAsUser": 1000},
        "securityContext": {"readOnlyRootFilesystem": false},
        "topologySpreadConstraints": [spread],
        "webhook": {"objectSelector": {"matchLabels": {"guarded": "yes"}}},
        "networkPolicy": {"enabled": true, "metricsFrom": prometheus, "apiServerPorts": [7445]},
        "audit": {"enabled": true},
    });
    Release::install(&plane, values.clone());
    let get = |object: Value| plane.api.get(&object).ok();

    let deployment = get(Release::object("apps/v1", "Deployment"))["spec"].take();
    let cron_job = get(named("batch/v1", "CronJob", "crdgate/crdgate-audit"));
    let job = &cron_job["spec"]["jobTemplate"]["spec"];
    for pod in [&deployment["template"]["spec"], &job["template"]["spec"]] {
        let container = &pod["containers"][0];
        assert_eq!(container["image"], format!("localhost/crdgate@{digest}"));
        assert_eq!(container["env"], values["extraEnv"]);
        assert_eq!(pod["securityContext"]["runAsUser"], 1000);
        assert_eq!(pod["securityContext"]["runAsNonRoot"], true);
        let security = &container["securityContext"];
        assert_eq!(security["readOnlyRootFilesystem"], false);
        assert_eq!(security["capabilities"]["drop"], json!(["ALL"]));
    }
    let mut spread = spread;
    spread["labelSelector"] = deployment["selector"].clone();
    let pod = &deployment["template"]["spec"];
    assert_eq!(pod["topologySpreadConstraints"], json!([spread]));
    let audit_labels = &job["template"]["metadata"]["labels"];
    assert_eq!(audit_labels["app.kubernetes.io/name"], "crdgate-audit");

    for configuration in Release::hooks().map(get) {
        for hook in items(&configuration["webhooks"]) {
            assert_eq!(hook["objectSelector"], values["webhook"]["objectSelector"]);
        }
    }
    let policy = get(Release::object("networking.k8s.io/v1", "NetworkPolicy"))["spec"].take();
    assert_eq!(policy["podSelector"], deployment["selector"]);
    let ingress = json!([
        {"ports": [{"port": 10250, "protocol": "TCP"}]},
        {"ports": [{"port": 8080, "protocol": "TCP"}], "from": prometheus},
    ]);
    assert_eq!(policy["ingress"], ingress);
    assert_eq!(policy["egress"][0]["ports"][0]["port"], 7445);
}
