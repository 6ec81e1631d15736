//! The chart, installed with helm, and its containers run as processes.

use std::process::Command;

use serde_json::{Value, json};

use super::objects::{REVERSED, named, ownership, reversed_pool};
use super::process::Daemon;
use super::service::Service;
use super::{ControlPlane, Replica, Run, crds, eventually, items, run, text};

/// The release, its namespace and most of its objects.
pub const NAME: &str = "crdgate";
pub const HOST: &str = "crdgate.crdgate.svc";
pub const CHART: &str = "charts/crdgate";
const SERVICE_PORT: u16 = 8443;

pub struct Release {
    pub service: Service,
}

impl Release {
    pub const USER: &str = "system:serviceaccount:crdgate:crdgate";

    pub fn helm(plane: &ControlPlane, action: &str, overrides: Value) -> Run {
        Self::helm_with(plane, action, CHART, overrides)
    }

    fn helm_with(plane: &ControlPlane, action: &str, chart: &str, overrides: Value) -> Run {
        // The longest timeout, for loaded machines.
        let mut values =
            json!({"service": {"port": SERVICE_PORT}, "webhook": {"timeoutSeconds": 30}});
        json_patch::merge(&mut values, &overrides);
        let mut helm = plane.tool("helm");
        run(
            helm.args([action, NAME, chart, "--namespace", NAME, "--values=-"]),
            &values.to_string(),
        )
    }

    pub fn install(plane: &ControlPlane, values: Value) -> Self {
        Self::install_chart(plane, CHART, values)
    }

    pub fn install_chart(plane: &ControlPlane, chart: &str, values: Value) -> Self {
        plane.api.apply(&named("v1", "Namespace", NAME)).ok();
        Self::helm_with(plane, "install", chart, values).ok();
        let service = plane.api.get(&Self::object("v1", "Service")).ok();
        let address = (
            text(&service["spec"]["clusterIP"])
                .parse::<std::net::IpAddr>()
                .unwrap(),
            SERVICE_PORT,
        );
        Self {
            service: Service::listen(address.into()),
        }
    }

    pub fn object(api_version: &str, kind: &str) -> Value {
        named(api_version, kind, &format!("{NAME}/{NAME}"))
    }

    pub fn hooks() -> [Value; 2] {
        [
            "ValidatingWebhookConfiguration",
            "MutatingWebhookConfiguration",
        ]
        .map(|kind| named("admissionregistration.k8s.io/v1", kind, NAME))
    }

    pub fn self_managed_secret(plane: &ControlPlane) -> Value {
        plane
            .api
            .get(&named("v1", "Secret", &format!("{NAME}/{NAME}-tls")))
            .ok()
    }

    /// The pod's own arguments and account. Only its addresses and the path of its configuration
    /// differ.
    pub fn container(plane: &ControlPlane, pod: &Value) -> Command {
        let mut command = plane.crdgate_as(NAME, text(&pod["serviceAccountName"]));
        let local = |argument: &Value| match text(argument).split_once('=') {
            Some((flag @ ("--listen" | "--ops-listen"), _)) => format!("{flag}={}:0", plane.host),
            Some(("--config", path)) => {
                let mount = text(&pod["containers"][0]["volumeMounts"][0]["mountPath"]);
                let key = path.strip_prefix(mount).unwrap().trim_start_matches('/');
                let source = format!("{NAME}/{}", text(&pod["volumes"][0]["configMap"]["name"]));
                let map = plane.api.get(&named("v1", "ConfigMap", &source)).ok();
                format!("--config={}", plane.file(key, text(&map["data"][key])))
            }
            _ => text(argument).to_owned(),
        };
        command.args(items(&pod["containers"][0]["args"]).map(local));
        command
    }

    /// The replicas may not be ready yet.
    pub fn start(&self, plane: &ControlPlane, count: usize) -> Vec<Replica> {
        let deployment = plane.api.get(&Self::object("apps/v1", "Deployment")).ok();
        let pod = &deployment["spec"]["template"]["spec"];
        let commands =
            (0..count).map(|_| (Self::container(plane, pod), plane.new_path("crdgate.log")));
        let replicas = Replica::start_all(commands.collect());
        replicas
            .iter()
            .for_each(|replica| self.service.add(replica.endpoint));
        replicas
    }

    /// Runs `helm test`, and plays the kubelet for its pod. Returns the container's run, which helm
    /// agrees with.
    pub fn test(plane: &ControlPlane) -> Run {
        let mut helm = plane.tool("helm");
        let mut helm = Daemon::start(
            helm.args(["test", NAME, "--namespace", NAME]),
            plane.new_path("helm.log"),
        );
        let pod = named("v1", "Pod", &format!("{NAME}/{NAME}-test"));
        let pod = eventually(
            || plane.api.get(&pod).body,
            |pod| pod["status"]["phase"] == "Pending",
        );
        let mut container = Self::container(plane, &pod["spec"]);
        // A real pod takes longer to start than its new rights take to reach the authorizer.
        let account = format!("--as=system:serviceaccount:{NAME}:{NAME}-test");
        let role = format!("clusterroles/{NAME}-test");
        let may_delete_role = || plane.kubectl(&["auth", "can-i", "delete", &role, &account], "");
        eventually(may_delete_role, |answer| answer.status == Some(0));
        let outcome = run(&mut container, "");
        let role = named(
            "rbac.authorization.k8s.io/v1",
            "ClusterRole",
            &format!("{NAME}-test"),
        );
        // A failed test has given up its rights before Helm hears of it.
        assert_eq!(plane.api.get(&role).is_ok(), outcome.status == Some(0));
        let passed = outcome.status == Some(0);
        plane.api.set_status(
            &pod,
            json!({"phase": if passed { "Succeeded" } else { "Failed" }}),
        );
        assert_eq!(helm.succeeds(), passed, "{}", helm.log());
        outcome
    }
}

/// A cluster that has the pool CRD, and whose API server calls both hooks.
pub struct Gate {
    pub replicas: Vec<Replica>,
    pub release: Release,
    pub plane: ControlPlane,
}

impl Gate {
    pub fn start(values: Value) -> Self {
        Self::start_on(ControlPlane::start(), values, 1)
    }

    pub fn start_on(plane: ControlPlane, values: Value, replicas: usize) -> Self {
        plane.api.install(&[crds::pools()]);
        let release = Release::install(&plane, values);
        let gate = Self {
            replicas: release.start(&plane, replicas),
            release,
            plane,
        };
        gate.await_calls();
        gate
    }

    #[track_caller]
    pub fn await_calls(&self) {
        eventually(
            || {
                self.replicas
                    .iter()
                    .all(|replica| replica.endpoint.is_ready())
            },
            |ready| *ready,
        );
        let api = &self.plane.api;
        eventually(
            || api.dry_run(&reversed_pool("probe")),
            |reply| reply.said.contains(REVERSED),
        );
        let config = api
            .get(&Release::object("v1", "ConfigMap"))
            .body
            .to_string();
        if config.contains("warnOnly: true") {
            return;
        }
        let old = super::objects::object(
            "cilium.io/v2alpha1",
            "CiliumLoadBalancerIPPool",
            "probe",
            json!({"a": 1}),
        );
        eventually(
            || ownership(&api.dry_run(&old).body),
            |owners| *owners == ["gitops v2: a"],
        );
    }
}
