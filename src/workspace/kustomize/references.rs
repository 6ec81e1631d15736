//! Makes references follow an object that a build has renamed or moved. kustomize knows only those
//! of Kubernetes' own kinds, so a route's `backendRefs` stay behind unless a configuration lists them.

use std::collections::HashMap;
use std::sync::LazyLock;

use serde_json::Value;

use super::field_specs::{FieldSpec, FieldSpecs, NameReference, POD_TEMPLATES};
use super::resource::{Resource, ResourceId};
use crate::engine::model::key::Name;
use crate::engine::model::path::FieldPath;

/// By the kind that is named: the fields of a pod's spec, and of its containers.
const IN_PODS: [(&str, &[&str], &[&str]); 5] = [
    (
        "ConfigMap",
        &[
            "volumes/configMap/name",
            "volumes/projected/sources/configMap/name",
        ],
        &[
            "env/valueFrom/configMapKeyRef/name",
            "envFrom/configMapRef/name",
        ],
    ),
    (
        "Secret",
        &[
            "volumes/secret/secretName",
            "volumes/projected/sources/secret/name",
            "imagePullSecrets/name",
        ],
        &["env/valueFrom/secretKeyRef/name", "envFrom/secretRef/name"],
    ),
    ("ServiceAccount", &["serviceAccountName"], &[]),
    (
        "PersistentVolumeClaim",
        &["volumes/persistentVolumeClaim/claimName"],
        &[],
    ),
    ("PriorityClass", &["priorityClassName"], &[]),
];

/// The kinds that are named, the kinds that name them, and the field.
const ELSEWHERE: [(&str, &str, &str); 18] = [
    (
        "Deployment StatefulSet ReplicaSet",
        "HorizontalPodAutoscaler",
        "spec/scaleTargetRef/name",
    ),
    (
        "ConfigMap Secret",
        "Role ClusterRole",
        "rules/resourceNames",
    ),
    ("Secret", "Ingress", "spec/tls/secretName"),
    (
        "Secret",
        "Ingress",
        "metadata/annotations/nginx.ingress.kubernetes.io\\/auth-secret",
    ),
    (
        "Secret",
        "Ingress",
        "metadata/annotations/nginx.ingress.kubernetes.io\\/auth-tls-secret",
    ),
    ("Secret", "ServiceAccount", "imagePullSecrets/name"),
    ("Service", "StatefulSet", "spec/serviceName"),
    (
        "Service",
        "Ingress",
        "spec/rules/http/paths/backend/service/name",
    ),
    ("Service", "Ingress", "spec/defaultBackend/service/name"),
    ("Service", "APIService", "spec/service/name"),
    (
        "Service",
        "ValidatingWebhookConfiguration MutatingWebhookConfiguration",
        "webhooks/clientConfig/service",
    ),
    (
        "Role ClusterRole",
        "RoleBinding ClusterRoleBinding",
        "roleRef/name",
    ),
    (
        "ServiceAccount",
        "RoleBinding ClusterRoleBinding",
        "subjects",
    ),
    (
        "PersistentVolume",
        "PersistentVolumeClaim",
        "spec/volumeName",
    ),
    ("PersistentVolume", "ClusterRole", "rules/resourceNames"),
    (
        "StorageClass",
        "PersistentVolume PersistentVolumeClaim",
        "spec/storageClassName",
    ),
    (
        "StorageClass",
        "StatefulSet",
        "spec/volumeClaimTemplates/spec/storageClassName",
    ),
    (
        "ValidatingAdmissionPolicy",
        "ValidatingAdmissionPolicyBinding",
        "spec/policyName",
    ),
];

static BUILT_IN: LazyLock<Vec<NameReference>> = LazyLock::new(|| {
    let reference = |kind, fields| NameReference {
        target: FieldSpec::existing(kind, ""),
        fields,
    };
    let mut references = Vec::new();
    for (named, in_spec, in_container) in IN_PODS {
        let mut paths: Vec<_> = in_spec.iter().map(|path| (*path).to_owned()).collect();
        for list in ["containers", "initContainers"] {
            paths.extend(in_container.iter().map(|path| format!("{list}/{path}")));
        }
        let mut fields = Vec::new();
        for (kind, template) in POD_TEMPLATES.into_iter().chain([("Pod", "")]) {
            fields.extend(
                paths
                    .iter()
                    .map(|path| FieldSpec::existing(kind, format!("{template}/spec/{path}"))),
            );
        }
        references.push(reference(named, fields));
    }
    for (named, naming, path) in ELSEWHERE {
        let fields: Vec<_> = naming
            .split(' ')
            .map(|kind| FieldSpec::existing(kind, path))
            .collect();
        references.extend(named.split(' ').map(|kind| reference(kind, fields.clone())));
    }
    references
});

/// An object that no longer has the name or namespace that it was written with.
struct Renamed {
    id: ResourceId,
    original: ResourceId,
    affixes: Vec<Name>,
}

/// By each name that they have had.
type ByOldName = HashMap<Name, Vec<Renamed>>;

pub fn follow_renames(resources: &mut [Resource], configured: &FieldSpecs) {
    let mut renamed = ByOldName::new();
    for resource in resources.iter() {
        let mut names: Vec<_> = resource.earlier.iter().map(|id| &id.name).collect();
        names.dedup();
        for name in names {
            renamed.entry(name.clone()).or_default().push(Renamed {
                id: resource.id.clone(),
                original: resource.original_id().clone(),
                affixes: resource.affixes.clone(),
            });
        }
    }
    for reference in BUILT_IN.iter().chain(&configured.name_references) {
        if !renamed
            .values()
            .flatten()
            .any(|one| reference.target.is_for(&one.id))
        {
            continue;
        }
        for resource in resources.iter_mut() {
            for spec in &reference.fields {
                for path in spec.paths_in(&resource.id, &resource.object().value) {
                    follow(resource, path, &reference.target, &renamed);
                }
            }
        }
    }
}

/// The field is a name, a map with a name and a namespace, or a list of either.
fn follow(referrer: &mut Resource, path: FieldPath, target: &FieldSpec, renamed: &ByOldName) {
    let value = path
        .resolve(&referrer.object().value)
        .unwrap_or(&Value::Null);
    if let Some(count) = value.as_array().map(Vec::len) {
        return (0..count)
            .for_each(|index| follow(referrer, path.clone().index(index), target, renamed));
    }
    let Some(found) = referent(referrer, &path, value, target, renamed) else {
        return;
    };
    let mut changes = vec![(path.clone(), &found.id.name)];
    if value.is_object() {
        changes = vec![
            (path.clone().field("name"), &found.id.name),
            (path.field("namespace"), &found.id.namespace),
        ];
    }
    for (path, text) in changes.into_iter().filter(|(_, text)| !text.is_empty()) {
        referrer
            .manifest
            .object
            .edit(&path.0, |field| field.value = text.as_str().into());
    }
}

fn referent<'a>(
    referrer: &Resource,
    path: &FieldPath,
    value: &Value,
    target: &FieldSpec,
    renamed: &'a ByOldName,
) -> Option<&'a Renamed> {
    let name = value.as_str().or(value["name"].as_str())?;
    let mut candidates: Vec<_> = renamed
        .get(name)?
        .iter()
        .filter(|one| target.is_for(&one.id))
        .collect();
    if *path == FieldPath::of(&["roleRef", "name"]) {
        candidates.retain(|one| referrer.object().value["roleRef"]["kind"] == one.id.kind.as_str());
    }
    if let Some(namespace) = value["namespace"].as_str() {
        candidates.retain(|one| {
            [&one.original, &one.id]
                .iter()
                .any(|id| id.effective_namespace() == namespace)
        });
    }
    let is_in_reach = |one: &&Renamed| {
        referrer.id.is_cluster_scoped()
            || one.id.is_cluster_scoped()
            || one.id.effective_namespace() == referrer.id.effective_namespace()
            || one.id.kind == "ServiceAccount" && value["namespace"] == one.id.namespace.as_str()
    };
    candidates.retain(is_in_reach);
    // Two overlays of one base each have a copy, and each referrer means its own.
    let sibling = candidates
        .iter()
        .find(|one| one.affixes == referrer.affixes);
    sibling.or(candidates.first()).copied()
}
