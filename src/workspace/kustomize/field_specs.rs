//! Where kustomize's transformers write: its own lists of fields, and those of `configurations`.

use std::collections::BTreeMap;

use serde_json::Value;

use super::resource::ResourceId;
use crate::engine::model::path::FieldPath;

/// Each kind that has pods, and the way to its pod template.
pub const POD_TEMPLATES: [(&str, &str); 7] = [
    ("Deployment", "spec/template"),
    ("StatefulSet", "spec/template"),
    ("DaemonSet", "spec/template"),
    ("ReplicaSet", "spec/template"),
    ("ReplicationController", "spec/template"),
    ("Job", "spec/template"),
    ("CronJob", "spec/jobTemplate/spec/template"),
];

/// A path such as `spec/ports/name`, which passes through any list on its way.
#[derive(Clone, Default, PartialEq, serde::Deserialize)]
#[serde(default)]
pub struct FieldSpec {
    pub group: String,
    pub version: String,
    pub kind: String,
    pub path: String,
    /// Whether the field is made where it is missing.
    pub create: bool,
}

impl FieldSpec {
    pub fn existing(kind: &str, path: impl Into<String>) -> Self {
        Self {
            kind: kind.to_owned(),
            path: path.into(),
            ..Self::default()
        }
    }

    pub fn created(kind: &str, path: impl Into<String>) -> Self {
        Self {
            create: true,
            ..Self::existing(kind, path)
        }
    }

    pub fn read_all(list: &Value) -> Vec<Self> {
        serde_json::from_value(list.clone()).unwrap_or_default()
    }

    pub fn is_for(&self, id: &ResourceId) -> bool {
        let allows = |wanted: &str, own: &str| wanted.is_empty() || wanted == own;
        allows(&self.kind, &id.kind)
            && allows(&self.group, &id.group)
            && allows(&self.version, &id.version)
    }

    /// The fields of an object that this names, with those that it would make.
    pub fn paths_in(&self, id: &ResourceId, object: &Value) -> Vec<FieldPath> {
        let mut found = Vec::new();
        if self.is_for(id) {
            // A slash inside a key is written `\/`.
            let steps = self.path.trim_start_matches('/').replace("\\/", "\0");
            let steps: Vec<_> = steps
                .split('/')
                .map(|step| step.replace('\0', "/"))
                .collect();
            self.descend(object, &steps, FieldPath::default(), &mut found);
        }
        found
    }

    fn descend(
        &self,
        value: &Value,
        steps: &[String],
        path: FieldPath,
        found: &mut Vec<FieldPath>,
    ) {
        let Some((step, rest)) = steps.split_first() else {
            return found.push(path);
        };
        match value {
            Value::Array(items) => {
                for (index, item) in items.iter().enumerate() {
                    self.descend(item, steps, path.clone().index(index), found);
                }
            }
            Value::Object(_) | Value::Null => {
                let name = step.trim_end_matches("[]");
                // A list is never made.
                let may_create = self.create && name == step;
                if !value[name].is_null() || may_create {
                    self.descend(&value[name], rest, path.field(name), found);
                }
            }
            _ => {}
        }
    }
}

/// The fields in which objects of one type are named.
#[derive(Clone, PartialEq)]
pub struct NameReference {
    /// Only its type counts.
    pub target: FieldSpec,
    pub fields: Vec<FieldSpec>,
}

/// What `configurations` adds to kustomize's own lists.
#[derive(Default)]
pub struct FieldSpecs {
    by_transformer: BTreeMap<String, Vec<FieldSpec>>,
    pub name_references: Vec<NameReference>,
}

impl FieldSpecs {
    pub fn add_configuration(&mut self, configuration: &Value) {
        let mut added = Self::default();
        for (name, list) in configuration.as_object().into_iter().flatten() {
            added
                .by_transformer
                .insert(name.clone(), FieldSpec::read_all(list));
        }
        let targets = added
            .by_transformer
            .remove("nameReference")
            .unwrap_or_default();
        for (index, target) in targets.into_iter().enumerate() {
            let fields = FieldSpec::read_all(&configuration["nameReference"][index]["fieldSpecs"]);
            added.name_references.push(NameReference { target, fields });
        }
        self.add_all(added);
    }

    pub fn add_all(&mut self, other: Self) {
        for (name, specs) in other.by_transformer {
            add_new(self.by_transformer.entry(name).or_default(), specs);
        }
        add_new(&mut self.name_references, other.name_references);
    }

    /// `own` with what was configured under this name, such as `commonLabels`.
    pub fn with_configured(&self, name: &str, mut own: Vec<FieldSpec>) -> Vec<FieldSpec> {
        add_new(
            &mut own,
            self.by_transformer.get(name).cloned().unwrap_or_default(),
        );
        own
    }
}

fn add_new<T: PartialEq>(list: &mut Vec<T>, more: Vec<T>) {
    for item in more {
        if !list.contains(&item) {
            list.push(item);
        }
    }
}

/// The `labels` or `annotations` of objects and of their templates.
pub fn metadata_and_templates(map: &str) -> Vec<FieldSpec> {
    let mut specs = vec![
        FieldSpec::created("", format!("metadata/{map}")),
        FieldSpec::created("CronJob", format!("spec/jobTemplate/metadata/{map}")),
    ];
    for (kind, template) in POD_TEMPLATES {
        specs.push(FieldSpec::created(
            kind,
            format!("{template}/metadata/{map}"),
        ));
    }
    specs
}

/// Cilium's selectors are not among them: kustomize knows only Kubernetes' own kinds.
pub fn labels_and_selectors() -> Vec<FieldSpec> {
    let mut specs = metadata_and_templates("labels");
    specs.push(FieldSpec::created(
        "StatefulSet",
        "spec/volumeClaimTemplates[]/metadata/labels",
    ));
    for kind in ["Service", "ReplicationController"] {
        specs.push(FieldSpec {
            version: "v1".to_owned(),
            ..FieldSpec::created(kind, "spec/selector")
        });
    }
    for kind in ["Deployment", "ReplicaSet", "DaemonSet", "StatefulSet"] {
        specs.push(FieldSpec::created(kind, "spec/selector/matchLabels"));
    }
    for kind in ["Job", "PodDisruptionBudget"] {
        specs.push(FieldSpec::existing(kind, "spec/selector/matchLabels"));
    }
    specs.push(FieldSpec::existing(
        "CronJob",
        "spec/jobTemplate/spec/selector/matchLabels",
    ));
    for holder in ["spec", "spec/ingress/from", "spec/egress/to"] {
        let spec =
            FieldSpec::existing("NetworkPolicy", format!("{holder}/podSelector/matchLabels"));
        specs.push(FieldSpec {
            group: "networking.k8s.io".to_owned(),
            ..spec
        });
    }
    let mut holders = vec!["topologySpreadConstraints".to_owned()];
    for affinity in ["podAffinity", "podAntiAffinity"] {
        holders.push(format!(
            "affinity/{affinity}/requiredDuringSchedulingIgnoredDuringExecution"
        ));
        holders.push(format!(
            "affinity/{affinity}/preferredDuringSchedulingIgnoredDuringExecution/podAffinityTerm"
        ));
    }
    for holder in holders {
        let path = format!("spec/template/spec/{holder}/labelSelector/matchLabels");
        specs.extend(["Deployment", "StatefulSet"].map(|kind| FieldSpec::existing(kind, &path)));
    }
    specs
}

/// Beside an object's own namespace.
pub fn namespaces() -> Vec<FieldSpec> {
    vec![
        FieldSpec::created("APIService", "spec/service/namespace"),
        FieldSpec::existing(
            "CustomResourceDefinition",
            "spec/conversion/webhook/clientConfig/service/namespace",
        ),
    ]
}
