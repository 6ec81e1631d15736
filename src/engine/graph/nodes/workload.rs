//! Workloads and Pods, cut down to what network policy sees of their pods.

use super::call::{self, Call, OutwardCall, SettingsSource};
use crate::engine::model::cursor::Cursor;
use crate::engine::model::key::Name;
use crate::engine::model::kind::Kind;
use crate::engine::model::net::Transport;

const MOST_PORTS: usize = 256;

#[derive(Clone, Debug, PartialEq)]
pub struct Workload {
    /// It asks for no pod.
    pub is_scaled_to_zero: bool,
    pub service_account: Option<Name>,
    pub ports: Box<[ContainerPort]>,
    /// The Services that its environment or its flags name.
    pub calls: Box<[Call]>,
    /// The other hosts that they name.
    pub outward_calls: Box<[OutwardCall]>,
    /// The ConfigMaps that its containers read, which may name more.
    pub settings: Box<[SettingsSource]>,
    /// It asks for more than one pod.
    pub has_replicas: bool,
    pub is_on_host_network: bool,
    /// It has a node selector or node affinity.
    pub is_pinned: bool,
    /// Its names are resolved by the cluster's DNS.
    pub uses_cluster_dns: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ContainerPort {
    pub name: Option<Name>,
    pub number: Option<i64>,
    pub transport: Option<Transport>,
}

/// How the labels start that controllers put on a pod, which its template does not show, and the
/// kinds whose pods get them. The proxies of a Gateway may be of two kinds.
const GENERATED_LABELS: [(&str, &[Kind]); 8] = [
    ("pod-template-hash", &[Kind::Deployment, Kind::Gateway]),
    ("pod-template-generation", &[Kind::DaemonSet, Kind::Gateway]),
    (
        "controller-revision-hash",
        &[Kind::DaemonSet, Kind::StatefulSet, Kind::Gateway],
    ),
    ("controller-uid", &[Kind::Job, Kind::CronJob]),
    ("job-name", &[Kind::Job, Kind::CronJob]),
    ("batch.kubernetes.io/", &[Kind::Job, Kind::CronJob]),
    ("statefulset.kubernetes.io/", &[Kind::StatefulSet]),
    ("apps.kubernetes.io/pod-index", &[Kind::StatefulSet]),
];

/// Whether the pods of this kind may have a label that their template lacks.
pub fn may_generate(kind: Kind, key: &str) -> bool {
    let mut generated = GENERATED_LABELS.iter();
    generated.any(|(start, kinds)| key.starts_with(start) && kinds.contains(&kind))
}

/// No index finds pods by a label that their template lacks.
pub fn is_indexed_label((key, _): &(&str, &str)) -> bool {
    !GENERATED_LABELS
        .iter()
        .any(|(start, _)| key.starts_with(start))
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
        let mut ports: Vec<_> = ports
            .take(MOST_PORTS + 1)
            .map(ContainerPort::read)
            .collect();
        if let Some(past_the_limit) = ports.get_mut(MOST_PORTS) {
            *past_the_limit = ContainerPort::UNKNOWN;
        }
        let (calls, outward_calls) = call::of_pod(pod, namespace);
        let account = pod.get("serviceAccountName");
        let account = if account.exists() {
            account
        } else {
            pod.get("serviceAccount")
        };
        Self {
            is_scaled_to_zero: root.at(&["spec", "replicas"]).int() == Some(0),
            service_account: account.str_or("default").map(Name::from),
            ports: ports.into(),
            calls,
            outward_calls,
            has_replicas: root.at(&["spec", "replicas"]).int() > Some(1),
            settings: call::settings_of(pod, namespace),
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
    const UNKNOWN: Self = Self {
        name: None,
        number: None,
        transport: None,
    };

    fn read(at: Cursor<'_>) -> Self {
        Self {
            name: at.get("name").str_or("").map(Name::from),
            number: at.get("containerPort").int(),
            transport: at.get("protocol").str_or("TCP").and_then(Transport::named),
        }
    }
}
