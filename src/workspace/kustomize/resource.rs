//! An object inside a build, with the names that it has had.

use serde_json::Value;

use super::spelling::respell_annotations;
use crate::engine::model::key::{DEFAULT_NAMESPACE, Name};
use crate::engine::model::kind::Gvk;
use crate::workspace::files::Manifest;
use crate::workspace::origin::Traced;

const LOCAL_CONFIG: &str = "config.kubernetes.io/local-config";

/// Kubernetes' own kinds that have no namespace. kustomize takes every other kind to have one.
const CLUSTER_SCOPED: [(&str, &[&str]); 12] = [
    (
        "",
        &["ComponentStatus", "Namespace", "Node", "PersistentVolume"],
    ),
    (
        "admissionregistration.k8s.io",
        &[
            "MutatingWebhookConfiguration",
            "ValidatingAdmissionPolicy",
            "ValidatingAdmissionPolicyBinding",
            "ValidatingWebhookConfiguration",
        ],
    ),
    ("apiextensions.k8s.io", &["CustomResourceDefinition"]),
    ("apiregistration.k8s.io", &["APIService"]),
    ("certificates.k8s.io", &["CertificateSigningRequest"]),
    (
        "flowcontrol.apiserver.k8s.io",
        &["FlowSchema", "PriorityLevelConfiguration"],
    ),
    ("networking.k8s.io", &["IngressClass"]),
    ("node.k8s.io", &["RuntimeClass"]),
    ("policy", &["PodSecurityPolicy"]),
    (
        "rbac.authorization.k8s.io",
        &["ClusterRole", "ClusterRoleBinding"],
    ),
    ("scheduling.k8s.io", &["PriorityClass"]),
    (
        "storage.k8s.io",
        &["CSIDriver", "CSINode", "StorageClass", "VolumeAttachment"],
    ),
];

pub fn is_cluster_scoped(group: &str, kind: &str) -> bool {
    CLUSTER_SCOPED
        .iter()
        .any(|(own, kinds)| *own == group && kinds.contains(&kind))
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct ResourceId {
    pub group: Name,
    pub version: Name,
    pub kind: Name,
    pub namespace: Name,
    pub name: Name,
}

impl ResourceId {
    pub fn of(object: &Value) -> Self {
        let text = |value: &Value| match value {
            Value::Number(number) => number.to_string().into(),
            other => Name::from(other.as_str().unwrap_or_default()),
        };
        let gvk = Gvk::new(object["apiVersion"].as_str().unwrap_or_default(), "");
        Self {
            group: gvk.group.into(),
            version: gvk.version.into(),
            kind: text(&object["kind"]),
            namespace: text(&object["metadata"]["namespace"]),
            name: text(&object["metadata"]["name"]),
        }
    }

    pub fn is_cluster_scoped(&self) -> bool {
        is_cluster_scoped(&self.group, &self.kind)
    }

    /// Empty for a kind that has none.
    pub fn effective_namespace(&self) -> &str {
        match self.namespace.as_str() {
            _ if self.is_cluster_scoped() => "",
            "" => DEFAULT_NAMESPACE,
            namespace => namespace,
        }
    }

    /// Equal for two objects that one build cannot both have.
    pub fn filed(&self) -> Self {
        let namespace = self.effective_namespace().into();
        Self {
            namespace,
            ..self.clone()
        }
    }
}

impl std::fmt::Display for ResourceId {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.namespace.as_str() {
            "" => write!(f, "{} {}", self.kind, self.name),
            namespace => write!(f, "{} {namespace}/{}", self.kind, self.name),
        }
    }
}

pub struct Resource {
    pub manifest: Manifest,
    pub id: ResourceId,
    /// Oldest first. Patches and references find an object by these too.
    pub earlier: Vec<ResourceId>,
    /// The prefixes and suffixes that its name was given, innermost first.
    pub affixes: Vec<Name>,
    pub needs_hash: bool,
}

impl Resource {
    pub fn new(manifest: Manifest) -> Self {
        Self {
            id: ResourceId::of(&manifest.object.value),
            manifest,
            earlier: Vec::new(),
            affixes: Vec::new(),
            needs_hash: false,
        }
    }

    pub fn object(&self) -> &Traced {
        &self.manifest.object
    }

    /// Changes the object, and remembers the name that it had if that changes.
    pub fn change<T>(&mut self, change: impl FnOnce(&mut Traced) -> T) -> T {
        let outcome = change(&mut self.manifest.object);
        let id = ResourceId::of(&self.manifest.object.value);
        if id != self.id {
            self.earlier.push(std::mem::replace(&mut self.id, id));
        }
        outcome
    }

    pub fn original_id(&self) -> &ResourceId {
        self.earlier.first().unwrap_or(&self.id)
    }

    pub fn all_ids(&self) -> impl Iterator<Item = &ResourceId> {
        self.earlier.iter().chain([&self.id])
    }

    /// Such an object only feeds replacements, and is never applied.
    pub fn is_local_config(&self) -> bool {
        let mark = &self.object().value["metadata"]["annotations"][LOCAL_CONFIG];
        !mark.is_null() && *mark != "false" && *mark != false
    }

    pub fn into_manifest(mut self) -> Manifest {
        respell_annotations(&mut self.manifest.object.value);
        self.manifest
    }
}
