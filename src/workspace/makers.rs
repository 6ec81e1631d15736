//! Objects from which a controller makes others, that then are in no file.

use serde_json::json;

use super::object::ObjectId;
use super::operators;
use crate::engine::graph::coverage::{Hole, HoleCause};
use crate::engine::graph::{Detail, Node};
use crate::engine::model::cursor::Cursor;
use crate::engine::model::key::DEFAULT_NAMESPACE;
use crate::engine::model::kind::{GATEWAY_GROUP, Kind};

#[derive(Default)]
pub struct Made {
    pub nodes: Vec<Node>,
    pub holes: Vec<Hole>,
}

pub fn made_by(id: &ObjectId, root: Cursor<'_>) -> Made {
    let metadata = root.get("metadata");
    let spec = root.get("spec");
    let namespace = metadata.get("namespace");
    let own_name = metadata.get("name");
    let mut made = Made::default();
    let mut secret = |name| made.add(Kind::Secret, or(name, own_name), namespace);
    match (id.group.as_str(), id.kind.as_str()) {
        ("cert-manager.io", "Certificate") => secret(spec.get("secretName")),
        ("external-secrets.io", "ExternalSecret") => secret(spec.at(&["target", "name"])),
        ("bitnami.com", "SealedSecret") | ("onepassword.com", "OnePasswordItem") => {
            secret(own_name)
        }
        ("secrets.hashicorp.com", _) => secret(spec.at(&["destination", "name"])),
        ("external-secrets.io", "ClusterExternalSecret")
        | ("isindir.github.com" | "secrets.infisical.com" | "secrets.doppler.com", _)
        | ("secrets-store.csi.x-k8s.io", _) => made.add_anywhere(Kind::Secret),
        ("trust.cert-manager.io", "Bundle") => {
            made.add_anywhere(Kind::ConfigMap);
            made.add_anywhere(Kind::Secret);
        }
        ("helm.cattle.io", "HelmChart") => {
            let target = or(spec.get("targetNamespace"), namespace);
            let hole = Hole::new(HoleCause::ChartNotRendered, id.name.clone());
            made.holes.push(hole.in_namespace(target.str()));
        }
        // cert-manager makes the Secret of each listener of an annotated Gateway.
        (GATEWAY_GROUP, "Gateway" | "ListenerSet")
            if has_annotation(metadata, "cert-manager.io/") =>
        {
            let listeners = spec.get("listeners").items();
            let references = listeners.flat_map(|one| one.at(&["tls", "certificateRefs"]).items());
            let own = references.filter(|it| {
                it.get("namespace")
                    .str()
                    .is_none_or(|name| Some(name) == namespace.str())
            });
            own.for_each(|reference| secret(reference.get("name")));
        }
        _ => operators::add_made_by(id, root, &mut made),
    }
    let is_copied = |holder| {
        has_annotation(holder, "reflector.v1.") || has_annotation(holder, "replicator.v1.")
    };
    if is_copied(metadata) || is_copied(spec.get("secretTemplate")) {
        made.add_anywhere(Kind::find(&id.group, &id.kind).unwrap_or(Kind::Secret));
    }
    made
}

impl Made {
    fn add(&mut self, kind: Kind, name: Cursor<'_>, namespace: Cursor<'_>) {
        let (name, namespace) = (name.str(), namespace.str_or(DEFAULT_NAMESPACE));
        let object = json!({"metadata": {"name": name, "namespace": namespace}});
        match namespace.and(Node::new(kind, &object, Detail::MetadataOnly)) {
            Some(node) => self.nodes.push(node),
            None => self.holes.push(by_controller(kind).in_namespace(namespace)),
        }
    }

    fn add_anywhere(&mut self, kind: Kind) {
        self.holes.push(by_controller(kind));
    }
}

fn by_controller(kind: Kind) -> Hole {
    Hole::new(HoleCause::Controller, "").of_kind(kind)
}

fn has_annotation(holder: Cursor<'_>, part: &str) -> bool {
    let mut annotations = holder.get("annotations").entries();
    annotations.any(|(key, _)| key.contains(part))
}

fn or<'a>(field: Cursor<'a>, fallback: Cursor<'a>) -> Cursor<'a> {
    if field.is_absent() { fallback } else { field }
}
