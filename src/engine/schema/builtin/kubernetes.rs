//! The structure of Kubernetes' own kinds, for files. In a cluster the API server has judged them.

use std::sync::OnceLock;

use k8s_openapi::api::{
    apps, autoscaling, batch, core, discovery, networking, policy, rbac, storage,
};
use serde_json::{Value, json};

use super::native::structural;
use crate::engine::model::Shape;
use crate::engine::model::budget::Budget;
use crate::engine::model::finding::Finding;
use crate::engine::model::kind::Gvk;
use crate::engine::model::path::FieldPath;
use crate::engine::schema::table::{TYPE, UNKNOWN_FIELD};
use crate::engine::schema::{Crd, SchemaSource, validate_within};

struct Native {
    gvk: Gvk<'static>,
    schema: fn() -> Value,
    crd: OnceLock<Option<Crd>>,
}

const fn native<T: k8s_openapi::Resource + schemars::JsonSchema>() -> Native {
    Native {
        gvk: Gvk {
            group: T::GROUP,
            version: T::VERSION,
            kind: T::KIND,
        },
        schema: || structural::<T>(&[]),
        crd: OnceLock::new(),
    }
}

static NATIVES: [Native; 27] = [
    native::<apps::v1::DaemonSet>(),
    native::<apps::v1::Deployment>(),
    native::<apps::v1::StatefulSet>(),
    native::<autoscaling::v2::HorizontalPodAutoscaler>(),
    native::<batch::v1::CronJob>(),
    native::<batch::v1::Job>(),
    native::<core::v1::ConfigMap>(),
    native::<core::v1::Endpoints>(),
    native::<core::v1::LimitRange>(),
    native::<core::v1::Namespace>(),
    native::<core::v1::PersistentVolume>(),
    native::<core::v1::PersistentVolumeClaim>(),
    native::<core::v1::Pod>(),
    native::<core::v1::ResourceQuota>(),
    native::<core::v1::Secret>(),
    native::<core::v1::Service>(),
    native::<core::v1::ServiceAccount>(),
    native::<discovery::v1::EndpointSlice>(),
    native::<networking::v1::Ingress>(),
    native::<networking::v1::IngressClass>(),
    native::<networking::v1::NetworkPolicy>(),
    native::<policy::v1::PodDisruptionBudget>(),
    native::<rbac::v1::ClusterRole>(),
    native::<rbac::v1::ClusterRoleBinding>(),
    native::<rbac::v1::Role>(),
    native::<rbac::v1::RoleBinding>(),
    native::<storage::v1::StorageClass>(),
];

pub fn types() -> impl Iterator<Item = Gvk<'static>> {
    NATIVES.iter().map(|native| native.gvk)
}

impl Native {
    fn compile(&self) -> Option<Crd> {
        let mut schema = (self.schema)();
        keep_untyped_fields(&mut schema);
        let version = json!({"name": self.gvk.version, "served": true, "storage": true,
            "subresources": {"status": {}}, "schema": {"openAPIV3Schema": schema}});
        let names = json!({"kind": self.gvk.kind, "plural": self.gvk.kind.to_lowercase()});
        let definition = json!({"apiVersion": "apiextensions.k8s.io/v1",
            "kind": "CustomResourceDefinition",
            "spec": {"group": self.gvk.group, "names": names, "scope": "Namespaced",
                     "versions": [version]}});
        Crd::new(definition, SchemaSource::BuiltIn).ok()
    }
}

fn keep_untyped_fields(schema: &mut Value) {
    let Value::Object(keywords) = schema else {
        return;
    };
    let mut has_children = false;
    for (keyword, value) in keywords.iter_mut() {
        match (keyword.as_str(), value) {
            ("properties", Value::Object(all)) => all.values_mut().for_each(keep_untyped_fields),
            ("items" | "additionalProperties", child) => keep_untyped_fields(child),
            _ => continue,
        }
        has_children = true;
    }
    if !has_children && keywords.get("type").is_none_or(|name| name == "object") {
        keywords.insert("x-kubernetes-preserve-unknown-fields".into(), true.into());
    }
}

/// `None` for another type.
pub fn judge(gvk: Gvk<'_>, object: &Value, shape: Shape, budget: &Budget) -> Option<Vec<Finding>> {
    let native = NATIVES.iter().find(|native| native.gvk == gvk)?;
    let crd = native.crd.get_or_init(|| native.compile()).as_ref()?;
    let mut findings = validate_within(crd, crd.storage()?, object, None, shape, budget);
    // A role's name may be nearly anything, as in `system:controller`.
    let name = FieldPath::of(&["metadata", "name"]);
    findings.retain(|finding| finding.path != name || !gvk.group.starts_with("rbac."));
    Some(
        findings
            .into_iter()
            .map(|finding| adapt(finding, gvk))
            .collect(),
    )
}

fn adapt(mut finding: Finding, gvk: Gvk<'_>) -> Finding {
    if gvk.kind == "Secret" && finding.rule == TYPE.id {
        let expectation = finding.message.split(", found").next().unwrap_or_default();
        finding.message = format!("{expectation}; a Secret's value is not shown");
    }
    // The cluster may be newer than this schema.
    if finding.rule == UNKNOWN_FIELD.id {
        finding.doubted()
    } else {
        finding
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_takes_a_bare_object_and_doubts_an_unknown_field() {
        for gvk in types() {
            let object = json!({"apiVersion": gvk.api_version(), "kind": gvk.kind,
                "metadata": {"name": "a", "labels": null}, "sepc": {}});
            let findings = judge(gvk, &object, Shape::Whole, &Budget::default()).unwrap();
            let verdicts: Vec<_> = findings
                .iter()
                .map(|one| (one.rule, one.doubtful))
                .collect();
            assert_eq!(verdicts, [(UNKNOWN_FIELD.id, true)], "{}", gvk.kind);
        }
    }
}
