//! Workloads and Pods, cut down to what network policy sees of their pods.

use crate::engine::model::cursor::Cursor;
use crate::engine::model::grammars::is_dns_label;
use crate::engine::model::key::{Key, Name};
use crate::engine::model::kind::Kind;
use crate::engine::model::net::Transport;
use crate::engine::model::place::Place;

const MOST_PORTS: usize = 256;
const MOST_CALLS: usize = 64;

#[derive(Clone, Debug, PartialEq)]
pub struct Workload {
    /// It asks for no pod.
    pub is_scaled_to_zero: bool,
    pub service_account: Option<Name>,
    pub ports: Box<[ContainerPort]>,
    /// The Services that its environment or its flags name.
    pub calls: Box<[Call]>,
    pub is_on_host_network: bool,
    /// It has a node selector or node affinity.
    pub is_pinned: bool,
    /// Its names are resolved by the cluster's DNS.
    pub uses_cluster_dns: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ContainerPort {
    pub name: Option<Name>,
    pub number: Option<i64>,
    pub transport: Option<Transport>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Call {
    pub place: Place,
    pub service: Key,
    pub port: Option<i64>,
}

/// What holds the `metadata` and `spec` of the pods.
pub fn pod_template(kind: Kind, root: Cursor<'_>) -> Cursor<'_> {
    match kind {
        Kind::Pod => root,
        Kind::CronJob => root.at(&["spec", "jobTemplate", "spec", "template"]),
        _ => root.at(&["spec", "template"]),
    }
}

impl Workload {
    pub fn read(kind: Kind, root: Cursor<'_>, namespace: &str) -> Self {
        let pod = pod_template(kind, root).get("spec");
        let containers = pod.get("containers").items();
        // An init container that is restarted is a sidecar, and Services can target its ports.
        let sidecars = pod
            .get("initContainers")
            .items()
            .filter(|container| container.get("restartPolicy").exists());
        let ports = containers
            .clone()
            .chain(sidecars)
            .flat_map(|container| container.get("ports").items());
        let variables = containers
            .clone()
            .flat_map(|container| container.get("env").items());
        let arguments = containers.flat_map(|container| container.get("args").items());
        let calls = variables
            .filter_map(|variable| Call::read(variable, namespace))
            .chain(arguments.filter_map(|argument| Call::of_flag(argument, namespace)));
        let account = pod.get("serviceAccountName");
        let account = if account.exists() {
            account
        } else {
            pod.get("serviceAccount")
        };
        Self {
            is_scaled_to_zero: root.at(&["spec", "replicas"]).int() == Some(0),
            service_account: account.str_or("default").map(Name::from),
            ports: ports.take(MOST_PORTS).map(ContainerPort::read).collect(),
            calls: calls.take(MOST_CALLS).collect(),
            is_on_host_network: pod.get("hostNetwork").bool() == Some(true),
            is_pinned: [
                pod.get("nodeSelector"),
                pod.get("nodeName"),
                pod.at(&["affinity", "nodeAffinity"]),
            ]
            .into_iter()
            .any(Cursor::exists),
            uses_cluster_dns: pod
                .get("dnsPolicy")
                .str_or("ClusterFirst")
                .is_some_and(|policy| policy.starts_with("ClusterFirst")),
        }
    }
}

impl ContainerPort {
    fn read(at: Cursor<'_>) -> Self {
        Self {
            name: at.get("name").str_or("").map(Name::from),
            number: at.get("containerPort").int(),
            transport: at.get("protocol").str_or("TCP").and_then(Transport::named),
        }
    }
}

impl Call {
    fn read(variable: Cursor<'_>, namespace: &str) -> Option<Self> {
        let at = variable.get("value");
        Self::of_setting(at, variable.get("name").str()?, at.str()?, namespace)
    }

    /// Reads `--name=value`.
    fn of_flag(at: Cursor<'_>, namespace: &str) -> Option<Self> {
        let (name, value) = at.str()?.strip_prefix('-')?.split_once('=')?;
        Self::of_setting(at, name, value, namespace)
    }

    /// A value may be a password, so only a part that is plainly a host is kept.
    fn of_setting(at: Cursor<'_>, name: &str, value: &str, namespace: &str) -> Option<Self> {
        let name = name.to_ascii_uppercase();
        let (scheme, authority) = split_address(value)?;
        let is_an_address = scheme.is_some()
            || authority.contains(".svc")
            || ADDRESS_NAMES.iter().any(|end| name.ends_with(end));
        if !is_an_address || OWN_ADDRESS_NAMES.iter().any(|part| name.contains(part)) {
            return None;
        }
        let (host, port) = match (authority.split_once(':'), scheme) {
            (Some((host, port)), _) => (host, Some(port.parse::<u16>().ok()?.into())),
            (None, Some("http")) => (authority, Some(80)),
            (None, Some("https")) => (authority, Some(443)),
            (None, _) => (authority, None),
        };
        Some(Self {
            place: at.place(),
            service: service_named(host, namespace)?,
            port,
        })
    }
}

const ADDRESS_NAMES: [&str; 7] = [
    "HOST", "HOSTNAME", "ADDR", "ADDRESS", "ENDPOINT", "SERVER", "URL",
];

/// Such a variable says where the pod itself is found, or whom it is not to proxy.
const OWN_ADDRESS_NAMES: [&str; 8] = [
    "AUDIENCE",
    "REDIRECT",
    "NO_PROXY",
    "ADVERTISE",
    "PUBLIC",
    "EXTERNAL",
    "ORIGIN",
    "ALLOWED",
];

/// The scheme, and the host with its port. `None` where credentials cannot be told from those.
fn split_address(text: &str) -> Option<(Option<&str>, &str)> {
    let (scheme, rest) = match text.split_once("://") {
        Some((scheme, rest)) => (Some(scheme), rest),
        None => (None, text),
    };
    if scheme.is_none() && rest.contains('@') {
        return None;
    }
    let after_credentials = rest.rsplit('@').next()?;
    Some((scheme, after_credentials.split(['/', '?']).next()?))
}

/// Reads `NAME`, `NAME.NAMESPACE` and `NAME.NAMESPACE.svc`, with any cluster domain after that.
fn service_named(host: &str, home: &str) -> Option<Key> {
    let labels: Vec<_> = host.trim_end_matches('.').splitn(4, '.').collect();
    let (name, namespace) = match labels.as_slice() {
        [name] => (*name, home),
        [name, namespace] | [name, namespace, "svc", ..] => (*name, *namespace),
        _ => return None,
    };
    let is_service = is_dns_label(name) && is_dns_label(namespace) && name != "localhost";
    is_service.then(|| Key::new(Kind::Service, namespace, name))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_the_service_and_port_of_a_value_are_kept() {
        let cases = [
            (
                "A",
                "postgres://ann:hunter2@db.data.svc.cluster.local:5432/x",
                Some("data/db 5432"),
            ),
            (
                "A",
                "postgres://ann:hun/ter@2@db:5432",
                Some("shop/db 5432"),
            ),
            ("A", "http://cart", Some("shop/cart 80")),
            ("A", "cache.data.svc", Some("data/cache 0")),
            ("DB_HOST", "db.data:6543", Some("data/db 6543")),
            ("PASSWORD", "hunter2", None),
            ("PASSWORD", "hunter:2", None),
            ("MAIL_ADDRESS", "ann@db", None),
            ("A", "https://pay.example.com", None),
            ("A", "db-0.db.data.svc", None),
            ("NO_PROXY", "db.data.svc", None),
        ];
        for (name, value, expected) in cases {
            let variable = json!({"name": name, "value": value});
            let call = Call::read(Cursor::new(&variable), "shop");
            let kept = call
                .map(|call| format!("{} {}", call.service.short_name(), call.port.unwrap_or(0)));
            assert_eq!(kept.as_deref(), expected, "{value}");
        }
    }
}
