//! Objects from which a controller makes others, that then are in no file.

use serde_json::Value;

use crate::engine::model::cursor::Cursor;
use crate::engine::model::kind::{GATEWAY_GROUP, Gvk, Kind};

pub enum Made<'a> {
    /// With its name, if that is known. It is in the maker's namespace.
    Object(Kind, Option<&'a str>),
    /// Objects of this kind, in any namespace.
    Anywhere(Kind),
    /// Objects of any kind, in this namespace.
    Chart(Cursor<'a>),
}

pub fn made_by(object: &Value) -> Vec<Made<'_>> {
    let Some(gvk) = Gvk::of(object) else {
        return Vec::new();
    };
    let metadata = Cursor::new(object).get("metadata");
    let spec = Cursor::new(object).get("spec");
    let secret = |name| {
        vec![Made::Object(
            Kind::Secret,
            or(name, metadata.get("name")).str(),
        )]
    };
    let has_annotation = |part: &str| {
        let mut annotations = metadata.get("annotations").entries();
        annotations.any(|(key, _)| key.contains(part))
    };
    let mut made = match (gvk.group, gvk.kind) {
        ("cert-manager.io", "Certificate") => secret(spec.get("secretName")),
        ("external-secrets.io", "ExternalSecret") => secret(spec.at(&["target", "name"])),
        ("bitnami.com", "SealedSecret") | ("onepassword.com", "OnePasswordItem") => {
            secret(metadata.get("name"))
        }
        ("secrets.hashicorp.com", _) => secret(spec.at(&["destination", "name"])),
        ("external-secrets.io", "ClusterExternalSecret")
        | ("isindir.github.com" | "secrets.infisical.com" | "secrets.doppler.com", _)
        | ("secrets-store.csi.x-k8s.io", _) => vec![Made::Anywhere(Kind::Secret)],
        ("trust.cert-manager.io", "Bundle") => {
            vec![
                Made::Anywhere(Kind::ConfigMap),
                Made::Anywhere(Kind::Secret),
            ]
        }
        ("helm.toolkit.fluxcd.io", "HelmRelease") | ("helm.cattle.io", "HelmChart") => {
            vec![Made::Chart(or(
                spec.get("targetNamespace"),
                metadata.get("namespace"),
            ))]
        }
        // cert-manager makes the Secret of each listener of an annotated Gateway.
        (GATEWAY_GROUP, "Gateway" | "ListenerSet") if has_annotation("cert-manager.io/") => {
            let listeners = spec.get("listeners").items();
            let references = listeners.flat_map(|one| one.at(&["tls", "certificateRefs"]).items());
            references
                .map(|one| Made::Object(Kind::Secret, one.get("name").str()))
                .collect()
        }
        _ => Vec::new(),
    };
    let template = spec.at(&["secretTemplate", "annotations"]);
    let mut keys = template
        .entries()
        .chain(metadata.get("annotations").entries());
    if keys.any(|(key, _)| key.starts_with("reflector.v1.") || key.starts_with("replicator.v1.")) {
        made.push(Made::Anywhere(Kind::of(object).unwrap_or(Kind::Secret)));
    }
    made
}

fn or<'a>(field: Cursor<'a>, fallback: Cursor<'a>) -> Cursor<'a> {
    if field.is_absent() { fallback } else { field }
}
