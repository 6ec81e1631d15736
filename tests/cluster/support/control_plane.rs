//! An etcd and a kube-apiserver of one test's own, with no nodes and no controllers.

use std::ffi::OsStr;
use std::net::{Ipv4Addr, TcpListener};
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};

use super::api::{Api, agent};
use super::objects::named;
use super::process::{Daemon, Run, isolated, run, tools};
use super::{Authority, encode, eventually, text};

/// An administrator whose requests are logged, as those of ServiceAccounts are.
pub const AUDITOR: &str = "auditor";

/// Turned off for a faster start.
const UNUSED_APIS: [&str; 4] = [
    "autoscaling/v1",
    "autoscaling/v2",
    "certificates.k8s.io/v1",
    "flowcontrol.apiserver.k8s.io/v1",
];

pub struct ControlPlane {
    pub api: Api,
    /// A loopback address that only this test uses, so nothing takes a port between our choosing
    /// and using it.
    pub host: Ipv4Addr,
    server: Option<Daemon>,
    server_flags: Vec<String>,
    _etcd: Daemon,
    etcd_url: String,
    authority: String,
    folder: tempfile::TempDir,
}

/// A request in the API server's audit log.
#[derive(Debug)]
pub struct Logged {
    pub verb: String,
    pub group: String,
    pub resource: String,
    pub uri: String,
    pub succeeded: bool,
    pub annotations: Value,
    /// Known only for lists of Secrets and ConfigMaps.
    pub response: Value,
}

impl Logged {
    pub fn is_write(&self) -> bool {
        !matches!(self.verb.as_str(), "get" | "list" | "watch")
    }
}

fn audit_policy() -> Value {
    let accounts = ["system:serviceaccounts"];
    json!({"apiVersion": "audit.k8s.io/v1", "kind": "Policy", "omitStages": ["RequestReceived"], "rules": [
        {"level": "RequestResponse", "userGroups": accounts, "verbs": ["list"],
         "resources": [{"resources": ["secrets", "configmaps"]}]},
        {"level": "Metadata", "userGroups": accounts},
        {"level": "Metadata", "users": [AUDITOR]},
    ]})
}

impl ControlPlane {
    pub fn start() -> Self {
        let b = fastrand::u8(100..);
        let c = fastrand::u8(..);
        let host = Ipv4Addr::new(127, b, c, 200);
        let [port, client_port, peer_port] = [(); 3]
            .map(|()| TcpListener::bind((host, 0)).unwrap())
            .map(|socket| socket.local_addr().unwrap().port());
        let folder = tempfile::tempdir().unwrap();
        let path = |name: &str| folder.path().join(name).display().to_string();
        let file = |name: &str, content: &str| {
            std::fs::write(path(name), content)
                .map(|()| path(name))
                .unwrap()
        };

        let etcd_url = format!("http://{host}:{client_port}");
        let peer_url = format!("http://{host}:{peer_port}");
        let mut etcd = isolated(tools().join("etcd"), folder.path());
        etcd.args(["--data-dir", &path("etcd"), "--unsafe-no-fsync"])
            .args([
                "--listen-client-urls",
                &etcd_url,
                "--advertise-client-urls",
                &etcd_url,
            ])
            .args([
                "--listen-peer-urls",
                &peer_url,
                "--initial-advertise-peer-urls",
                &peer_url,
            ])
            .args(["--initial-cluster", &format!("default={peer_url}")]);
        let etcd = Daemon::start(&mut etcd, path("etcd.log").into());

        let authority = Authority::new("control-plane");
        let (certificate, key) = authority.issue(&host.to_string());
        let token = format!("{:032x}", fastrand::u128(..));
        let users = format!(
            "{token},admin,1,system:masters\n{token}{AUDITOR},{AUDITOR},2,system:masters\n"
        );
        let signing_key = rcgen::KeyPair::generate().unwrap();
        let server_flags = [
            ("etcd-servers", etcd_url.clone()),
            ("bind-address", host.to_string()),
            ("advertise-address", host.to_string()),
            ("secure-port", port.to_string()),
            ("tls-cert-file", file("server.crt", &certificate)),
            ("tls-private-key-file", file("server.key", &key)),
            // A process that listens on a loopback ClusterIP gets the Service's webhook calls.
            ("service-cluster-ip-range", format!("127.{b}.{c}.0/25")),
            ("endpoint-reconciler-type", "none".into()),
            ("enable-priority-and-fairness", "false".into()),
            (
                "runtime-config",
                UNUSED_APIS.map(|api| format!("{api}=false")).join(","),
            ),
            ("authorization-mode", "RBAC".into()),
            ("token-auth-file", file("users.csv", &users)),
            ("service-account-issuer", "crdgate-tests".into()),
            (
                "service-account-key-file",
                file("accounts.pub", &signing_key.public_key_pem()),
            ),
            (
                "service-account-signing-key-file",
                file("accounts.key", &signing_key.serialize_pem()),
            ),
            (
                "audit-policy-file",
                file("audit-policy.json", &audit_policy().to_string()),
            ),
            ("audit-log-path", path("audit.log")),
        ];
        let mut plane = Self {
            api: Api {
                agent: agent(Some(&authority.pem())),
                url: format!("https://{host}:{port}"),
                token,
            },
            host,
            server: None,
            server_flags: server_flags
                .iter()
                .map(|(flag, value)| format!("--{flag}={value}"))
                .collect(),
            _etcd: etcd,
            etcd_url,
            authority: authority.pem(),
            folder,
        };
        plane.start_server();
        plane
    }

    pub fn start_server(&mut self) {
        let mut command = isolated(tools().join("kube-apiserver"), self.folder.path());
        let mut server = Daemon::start(
            command.args(&self.server_flags),
            self.new_path("apiserver.log"),
        );
        let readiness = || {
            assert!(server.is_running(), "kube-apiserver exited");
            self.api.send("GET", "/readyz", "json", None)
        };
        eventually(readiness, |reply| reply.is_ok());
        eventually(
            || self.api.get(&named("v1", "Namespace", "default")),
            |reply| reply.is_ok(),
        );
        self.server = Some(server);
    }

    pub fn kill_server(&mut self) {
        self.server = None;
    }

    pub fn new_path(&self, name: &str) -> PathBuf {
        self.folder
            .path()
            .join(format!("{:016x}-{name}", fastrand::u64(..)))
    }

    pub fn file(&self, name: &str, content: impl ToString) -> String {
        let path = self.new_path(name);
        std::fs::write(&path, content.to_string()).unwrap();
        path.display().to_string()
    }

    fn command(&self, program: impl AsRef<OsStr>, token: &str, namespace: &str) -> Command {
        let cluster =
            json!({"server": self.api.url, "certificate-authority-data": encode(&self.authority)});
        let kubeconfig = json!({
            "apiVersion": "v1", "kind": "Config", "current-context": "test",
            "clusters": [{"name": "test", "cluster": cluster}],
            "users": [{"name": "test", "user": {"token": token}}],
            "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test", "namespace": namespace}}],
        });
        let mut command = isolated(program, self.folder.path());
        command.env("KUBECONFIG", self.file("kubeconfig", kubeconfig));
        command
    }

    /// kubectl, helm or a script that calls them, as the administrator.
    pub fn tool(&self, program: impl AsRef<Path>) -> Command {
        let mut command = self.command(tools().join(program), &self.api.token, "default");
        command.env(
            "PATH",
            format!("{}:{}", tools().display(), std::env::var("PATH").unwrap()),
        );
        command
    }

    pub fn kubectl(&self, args: &[&str], stdin: impl ToString) -> Run {
        run(self.tool("kubectl").args(args), &stdin.to_string())
    }

    pub fn kubectl_apply(&self, manifest: impl ToString) -> Run {
        self.kubectl(&["apply", "--filename=-"], manifest)
    }

    /// The binary, as [`AUDITOR`].
    pub fn crdgate(&self, args: &[&str], stdin: impl ToString) -> Run {
        let token = format!("{}{AUDITOR}", self.api.token);
        run(
            self.command(env!("CARGO_BIN_EXE_crdgate"), &token, "default")
                .args(args),
            &stdin.to_string(),
        )
    }

    /// The binary, with the credentials that a pod of this ServiceAccount has.
    pub fn crdgate_as(&self, namespace: &str, account: &str) -> Command {
        let path = format!("/api/v1/namespaces/{namespace}/serviceaccounts/{account}/token");
        let issued = self
            .api
            .send("POST", &path, "json", Some(&json!({"spec": {}})))
            .ok();
        self.command(
            env!("CARGO_BIN_EXE_crdgate"),
            text(&issued["status"]["token"]),
            namespace,
        )
    }

    /// Custom resources as etcd holds them, before any conversion.
    pub fn in_etcd(&self, group: &str, plural: &str) -> Vec<Value> {
        let mut etcdctl = isolated(tools().join("etcdctl"), self.folder.path());
        etcdctl.args([
            "--endpoints",
            &self.etcd_url,
            "--command-timeout=2m",
            "get",
            "--print-value-only",
            "--prefix",
        ]);
        let values = run(etcdctl.arg(format!("/registry/{group}/{plural}/")), "")
            .ok()
            .stdout;
        serde_json::Deserializer::from_str(&values)
            .into_iter()
            .map(Result::unwrap)
            .collect()
    }

    pub fn requests_by(&self, user: &str) -> Vec<Logged> {
        let log = std::fs::read_to_string(self.folder.path().join("audit.log")).unwrap_or_default();
        let events = log
            .lines()
            .filter_map(|line| serde_json::from_str::<Value>(line).ok());
        let field = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        let logged = |event: Value| Logged {
            verb: field(&event["verb"]),
            annotations: event["annotations"].clone(),
            group: field(&event["objectRef"]["apiGroup"]),
            resource: field(&event["objectRef"]["resource"]),
            uri: field(&event["requestURI"]),
            succeeded: event["responseStatus"]["code"]
                .as_u64()
                .is_some_and(|code| code < 300),
            response: event["responseObject"].clone(),
        };
        events
            .filter(|event| event["user"]["username"] == user)
            .map(logged)
            .collect()
    }
}
