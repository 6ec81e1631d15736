//! The pods and Services that operators make. `operators.yaml` has the facts.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::makers::Made;
use super::object::ObjectId;
use crate::engine::graph::coverage::{Hole, HoleCause};
use crate::engine::graph::{Detail, Node};
use crate::engine::languages::yaml;
use crate::engine::model::cursor::Cursor;
use crate::engine::model::key::DEFAULT_NAMESPACE;
use crate::engine::model::kind::{Kind, WORKLOADS};

static FACTS: LazyLock<Facts> = LazyLock::new(|| {
    let parsed = yaml::parse(include_str!("operators.yaml")).unwrap_or_default();
    serde_json::from_value(parsed).unwrap_or_default()
});

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct Facts {
    passive_groups: Vec<String>,
    passive_kinds: Vec<String>,
    active_kinds: Vec<String>,
    runtime_services: Vec<String>,
    operators: Vec<Operator>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct Operator {
    group: String,
    kind: String,
    workload: StandIn,
    labels: BTreeMap<String, String>,
    /// Those that differ between its pods, or between releases.
    varying_labels: Vec<String>,
    /// The field of `spec` that gives more labels.
    labels_at: Vec<String>,
    ports: BTreeMap<String, u16>,
    /// The ports of each. With none, only its name is known.
    services: BTreeMap<String, BTreeMap<String, u16>>,
    /// The label by which its Services find the pods.
    selector: String,
}

/// The workload that stands for an operator's pods.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct StandIn {
    kind: String,
    name: String,
}

pub fn add_made_by(id: &ObjectId, root: Cursor<'_>, made: &mut Made) {
    let metadata = root.get("metadata");
    let namespace = metadata.get("namespace").str_or(DEFAULT_NAMESPACE);
    let (Some(name), Some(namespace)) = (metadata.get("name").str(), namespace) else {
        return;
    };
    let operator = FACTS.operators.iter().find(|it| id.is(&it.group, &it.kind));
    if let Some(operator) = operator {
        made.nodes
            .extend(operator.nodes(name, namespace, root.get("spec")));
    } else if is_passive(id) {
        return;
    }
    // By custom, whatever else an operator makes has the resource's name in its own.
    let hole = Hole {
        stem: Some(name.into()),
        keeps_to_stem: true,
        ..Hole::new(HoleCause::Controller, id.kind.to_lowercase()).in_namespace(Some(namespace))
    };
    made.holes
        .extend([Kind::Service, Kind::Deployment].map(|kind| hole.clone().of_kind(kind)));
}

/// The Services that may be in any cluster, though nothing in its files leads to them.
pub fn holes_of_runtime_services() -> impl Iterator<Item = Hole> {
    FACTS.runtime_services.iter().map(|stem| Hole {
        stem: Some(stem.into()),
        keeps_to_stem: true,
        ..Hole::new(HoleCause::Controller, "").of_kind(Kind::Service)
    })
}

fn is_passive(id: &ObjectId) -> bool {
    let has_kind = |kinds: &[String]| kinds.iter().any(|kind| id.kind == *kind);
    let is_built_in = !id.group.contains('.') || Kind::find(&id.group, &id.kind).is_some();
    let is_in_passive_group = FACTS
        .passive_groups
        .iter()
        .any(|end| id.group.ends_with(end));
    !has_kind(&FACTS.active_kinds)
        && (is_built_in || is_in_passive_group || has_kind(&FACTS.passive_kinds))
}

impl Operator {
    fn nodes(&self, name: &str, namespace: &str, spec: Cursor<'_>) -> Vec<Node> {
        let metadata =
            |pattern: &str| json!({"name": pattern.replace("NAME", name), "namespace": namespace});
        let labels = self.pod_labels(name, spec);
        let mut nodes = Vec::new();
        for (pattern, ports) in &self.services {
            let detail = if ports.is_empty() {
                Detail::MetadataOnly
            } else {
                Detail::Whole
            };
            let ports: Vec<_> = ports
                .iter()
                .map(|(name, port)| json!({"name": name, "port": port}))
                .collect();
            let selector = json!({&self.selector: labels.get(&self.selector)});
            let service = json!({"metadata": metadata(pattern), "spec": {"selector": selector, "ports": ports}});
            nodes.extend(Node::new(Kind::Service, &service, detail));
        }
        // Sidecars, the service account and further ports are the operator's to choose.
        let known = self
            .ports
            .iter()
            .map(|(name, port)| json!({"name": name, "containerPort": port}));
        let ports: Vec<_> = known.chain([json!({"name": unreadable()})]).collect();
        let pod = json!({"serviceAccountName": unreadable(), "containers": [{"ports": ports}]});
        let mut object = json!({"metadata": metadata(&self.workload.name), "spec": pod});
        let kind = WORKLOADS
            .iter()
            .find(|kind| kind.name() == self.workload.kind);
        if kind == Some(&Kind::Pod) {
            object["metadata"]["labels"] = labels.into();
        } else {
            object["spec"] = json!({"template": {"metadata": {"labels": labels}, "spec": pod}});
        }
        nodes.extend(kind.and_then(|kind| Node::new(*kind, &object, Detail::Whole)));
        nodes
    }

    fn pod_labels(&self, name: &str, spec: Cursor<'_>) -> Map<String, Value> {
        let mut labels = Map::new();
        labels.extend(
            self.varying_labels
                .iter()
                .map(|key| (key.clone(), unreadable())),
        );
        labels.extend(
            self.labels
                .iter()
                .map(|(key, value)| (key.clone(), value.replace("NAME", name).into())),
        );
        let given = self.labels_at.iter().fold(spec, |at, field| at.get(field));
        for (key, value) in given.entries() {
            // Releases differ in whether these win over the operator's own.
            let is_contested = labels.contains_key(key);
            let known = value.str().filter(|_| !is_contested);
            labels.insert(key.to_owned(), known.map_or_else(unreadable, Value::from));
        }
        labels
    }
}

/// Where a node expects text, any other value reads as not known.
fn unreadable() -> Value {
    Value::Bool(false)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::model::lookup::Lookup;

    fn made_by(api_version: &str, kind: &str) -> Made {
        let spec = json!({"inheritedMetadata": {"labels": {"tier": "data"}}});
        let metadata = json!({"name": "pg", "namespace": "data"});
        let object =
            json!({"apiVersion": api_version, "kind": kind, "metadata": metadata, "spec": spec});
        super::super::makers::made_by(&ObjectId::of(&object), Cursor::new(&object))
    }

    #[test]
    fn a_known_operator_gives_its_services_and_pods() {
        let made = made_by("postgresql.cnpg.io/v1", "Cluster");
        let names: Vec<_> = made
            .nodes
            .iter()
            .map(|node| node.key.name.as_str())
            .collect();
        assert_eq!(names, ["pg-r", "pg-ro", "pg-rw", "pg-1"]);
        let labels = &made.nodes[3].labels;
        assert_eq!(labels.get("cnpg.io/cluster"), Lookup::Found("pg"));
        assert_eq!(labels.get("tier"), Lookup::Found("data"));
        assert_eq!(labels.get("cnpg.io/instanceRole"), Lookup::Unknown);
    }

    #[test]
    fn another_custom_resource_hides_only_names_like_its_own() {
        let holes = made_by("example.com/v1", "Store").holes;
        assert!(holes.iter().all(|hole| hole.keeps_to_stem) && !holes.is_empty());
        assert!(
            made_by("monitoring.coreos.com/v1", "PrometheusRule")
                .holes
                .is_empty()
        );
        assert!(made_by("v1", "ServiceAccount").holes.is_empty());
    }
}
