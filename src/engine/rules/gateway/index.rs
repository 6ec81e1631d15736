//! What the neighbour index keeps of Gateway API, Envoy Gateway and core kinds.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Map, Value, json};

use super::attachment::{MOST_PARENTS, parent_key};
use super::claims::Claim;
use super::controller::{ENVOY_CLASS_TAG, OTHER_CLASS_TAG, Served};
use super::listener::listeners;
use super::prelude::*;
use super::shadowing::{MOST_DEMANDS, demands};
use super::{grants, targets};
use crate::engine::graph::Description;

/// `None` for a kind that no rule reads, whatever the object.
pub fn describe(kind: Kind, namespace: &str, object: Cursor<'_>) -> Option<Description> {
    let (spec, labels) = (object.get("spec"), object.at(&["metadata", "labels"]));
    let mut kept = Value::Null;
    for path in kept_paths(kind)? {
        copy(spec, path, &mut kept);
    }
    let (mut fields, mut tags) = (Map::new(), tags(kind, namespace, spec));
    match kind {
        Kind::Secret | Kind::ConfigMap => kept = content_facts(kind, object),
        Kind::Namespace => _ = fields.insert("labels".into(), namespace_labels(object)),
        _ if ROUTES.contains(&kind) || LISTENER_OWNERS.contains(&kind) => {
            fields.extend(
                labels
                    .value()
                    .map(|labels| ("labels".to_owned(), labels.clone())),
            );
            tags.extend(targets::selectable_tags(namespace, labels));
        }
        _ => {}
    }
    if let (true, Value::Object(kept)) = (FILTERED_ROUTES.contains(&kind), &mut kept) {
        let count: usize = spec
            .get("rules")
            .items()
            .map(|rule| rule.get("matches").items().len().max(1))
            .sum();
        kept.insert("matchCount".into(), count.into());
    }
    fields.insert("spec".into(), kept);
    tags.sort_unstable();
    tags.dedup();
    Some(Description {
        fields: fields.into(),
        tags,
        ..Description::default()
    })
}

/// Paths under `spec`, as [`select`] reads them.
fn kept_paths(kind: Kind) -> Option<&'static [&'static str]> {
    Some(match kind {
        Kind::Namespace
        | Kind::Secret
        | Kind::ConfigMap
        | Kind::ClusterTrustBundle
        | Kind::ReferenceGrant => &[],
        Kind::Service | Kind::ServiceImport => {
            &["type", "ports.*.name", "ports.*.port", "ports.*.protocol"]
        }
        Kind::GatewayClass => &["controllerName", "parametersRef"],
        Kind::Gateway | Kind::ListenerSet => &[
            "gatewayClassName",
            "parentRef",
            "allowedListeners",
            "infrastructure.parametersRef",
            "listeners.*.name",
            "listeners.*.port",
            "listeners.*.protocol",
            "listeners.*.hostname",
            "listeners.*.allowedRoutes",
            "listeners.*.tls.mode",
        ],
        _ if ROUTES.contains(&kind) => &["parentRefs", "hostnames", "rules.*.name"],
        Kind::BackendTLSPolicy => &["validation.caCertificateRefs"],
        Kind::Backend => &["type", "endpoints", "tls"],
        Kind::BackendTrafficPolicy => &[
            "targetSelectors",
            "responseOverride.*.response.body.valueRef",
        ],
        Kind::EnvoyExtensionPolicy => {
            &["targetSelectors", "extProc.*.backendRefs", "lua.*.valueRef"]
        }
        Kind::SecurityPolicy => &[
            "targetSelectors",
            "apiKeyAuth.credentialRefs",
            "basicAuth.users",
            "cors",
            "csrf",
            "extAuth.grpc.backendRefs",
            "extAuth.http.backendRefs",
            "jwt.providers.*.localJWKS.valueRef",
            "oidc.clientSecret",
        ],
        Kind::ClientTrafficPolicy => &["targetSelectors", "clientIPDetection"],
        Kind::EnvoyProxy => &[
            "mergeGateways",
            "mergeType",
            "geoIP",
            "dynamicModules.*.name",
            "provider.type",
            "provider.kubernetes.useListenerPortAsContainerPort",
        ],
        Kind::HTTPRouteFilter => &[
            "urlRewrite",
            "matches",
            "directResponse.statusCode",
            "directResponse.body.valueRef",
            "credentialInjection.credential.valueRef",
        ],
        _ => return None,
    })
}

/// Copies what is at `path`, with the maps and lists on the way to it.
fn copy(from: Cursor<'_>, path: &str, into: &mut Value) {
    let Some(source) = from.value() else { return };
    let (step, rest) = path.split_once('.').unwrap_or((path, ""));
    if into.is_null() {
        *into = match (step, source) {
            ("", _) => source.clone(),
            ("*", Value::Array(items)) => Value::Array(vec![Value::Null; items.len()]),
            _ => Value::Object(Map::new()),
        };
    }
    match (step, into) {
        ("*", Value::Array(items)) => from
            .items()
            .zip(items)
            .for_each(|(item, into)| copy(item, rest, into)),
        (field, Value::Object(fields)) if !field.is_empty() && from.get(field).exists() => {
            copy(
                from.get(field),
                rest,
                fields.entry(field).or_insert(Value::Null),
            );
        }
        _ => {}
    }
}

fn tags(kind: Kind, namespace: &str, spec: Cursor<'_>) -> Vec<String> {
    let port_tags = |scope: Option<ObjectKey<'_>>| {
        listeners(spec)
            .flat_map(Claim::held_by)
            .filter_map(|claim| Some(claim.tag(scope?)))
            .collect()
    };
    match kind {
        Kind::GatewayClass => {
            let served =
                Served::by_controller(spec.get("controllerName").str().unwrap_or_default());
            vec![
                if served.involves_envoy() {
                    ENVOY_CLASS_TAG
                } else {
                    OTHER_CLASS_TAG
                }
                .to_owned(),
            ]
        }
        Kind::Gateway => port_tags(
            spec.get("gatewayClassName")
                .str()
                .map(|name| ObjectKey::new(Kind::GatewayClass, "", name)),
        ),
        Kind::ListenerSet => port_tags(parent_key(spec.get("parentRef"), namespace)),
        Kind::ReferenceGrant => grants::tags(namespace, spec),
        _ if ROUTES.contains(&kind) => route_tags(kind, namespace, spec),
        _ => targets::policy_tags(namespace, spec),
    }
}

/// The tag of routes under `parent` that name a host without a wildcard.
pub fn named_host_tag(parent: ObjectKey<'_>) -> String {
    parent.tag("named-host", "")
}

fn route_tags(kind: Kind, namespace: &str, spec: Cursor<'_>) -> Vec<String> {
    let parents = spec
        .get("parentRefs")
        .items()
        .take(MOST_PARENTS)
        .filter_map(|at| parent_key(at, namespace));
    let demands = demands(kind, spec);
    let of_parent = |parent| demands.iter().map(move |demand| demand.tag(parent));
    let mut tags: Vec<_> = parents
        .clone()
        .flat_map(of_parent)
        .take(MOST_DEMANDS)
        .collect();
    if spec
        .get("hostnames")
        .items()
        .filter_map(Cursor::str)
        .any(|name| !name.contains('*'))
    {
        tags.extend(parents.map(named_host_tag));
    }
    tags
}

/// With the label that the API server adds, which a file need not have.
fn namespace_labels(namespace: Cursor<'_>) -> Value {
    let metadata = namespace.get("metadata");
    let mut labels = metadata
        .get("labels")
        .value()
        .and_then(Value::as_object)
        .cloned()
        .unwrap_or_default();
    labels.insert(
        "kubernetes.io/metadata.name".into(),
        metadata.get("name").str().into(),
    );
    labels.into()
}

/// The type, which keys have a value, and whether passwords are in the form that Envoy reads. Never a value.
fn content_facts(kind: Kind, object: Cursor<'_>) -> Value {
    let entries = ["data", "binaryData", "stringData"]
        .into_iter()
        .flat_map(|field| object.get(field).entries());
    let keys: Map<_, _> = entries
        .map(|(key, value)| (key.to_owned(), (value.str() != Some("")).into()))
        .collect();
    let plain = object
        .at(&["stringData", ".htpasswd"])
        .str()
        .map(|text| text.as_bytes().to_vec());
    let passwords = plain.or_else(|| {
        STANDARD
            .decode(object.at(&["data", ".htpasswd"]).str()?)
            .ok()
    });
    let sha_passwords = passwords
        .filter(|_| kind == Kind::Secret)
        .map(|bytes| are_sha_passwords(&bytes));
    json!({"type": object.get("type").str(), "keys": keys, "shaPasswords": sha_passwords})
}

fn are_sha_passwords(htpasswd: &[u8]) -> bool {
    const SHA1_BYTES: usize = 20;
    String::from_utf8_lossy(htpasswd)
        .lines()
        .map(str::trim)
        .filter(|line| !line.is_empty())
        .all(|line| {
            let digest = line
                .split_once(':')
                .and_then(|(_, password)| password.strip_prefix("{SHA}"));
            digest
                .and_then(|digest| STANDARD.decode(digest).ok())
                .is_some_and(|digest| digest.len() == SHA1_BYTES)
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn kept(kind: Kind, object: &Value) -> Value {
        describe(kind, "shop", Cursor::new(object)).unwrap().fields
    }

    #[test]
    fn a_secret_is_reduced_to_facts() {
        let secret = json!({
            "metadata": {"annotations": {"applied": "hunter2"}},
            "data": {"token": "aHVudGVyMg==", "blank": ""},
            "stringData": {".htpasswd": "ann:hunter2"},
        });
        let facts = json!({"type": null, "keys": {"token": true, "blank": false, ".htpasswd": true}, "shaPasswords": false});
        assert_eq!(kept(Kind::Secret, &secret), json!({"spec": facts}));
    }

    #[test]
    fn only_the_fields_that_rules_read_are_kept() {
        let service = json!({"spec": {"selector": {"app": "cart"}, "ports": [{"port": 80, "targetPort": 8080}]}});
        assert_eq!(
            kept(Kind::Service, &service),
            json!({"spec": {"ports": [{"port": 80}]}})
        );
    }
}
