//! Schemas for a first run with no CRDs. They leave unknown fields open, and are never stricter
//! than the real ones.

pub mod kubernetes;
mod native;

use std::sync::{LazyLock, OnceLock};

use serde_json::{Value, json};

use super::crd::{Crd, SchemaSource};
use crate::engine::languages::yaml;
use crate::engine::model::kind::{Kind, KindScope};

const GATEWAY: &str = include_str!("gateway.yaml");
const ENVOY: &str = include_str!("envoy.yaml");
const CILIUM: &str = include_str!("cilium.yaml");
const LB: &str = include_str!("lb.yaml");

struct BuiltIn {
    group: &'static str,
    kind: &'static str,
    plural: &'static str,
    scope: KindScope,
    /// The storage version first.
    versions: &'static [&'static str],
    schema: Schema,
    crd: OnceLock<Option<Crd>>,
}

enum Schema {
    /// Under the kind's name in this YAML.
    Written(&'static str),
    Native(fn() -> Value),
}

static BUILT_INS: LazyLock<Vec<BuiltIn>> = LazyLock::new(|| {
    let written = |kind: Kind, versions, file| BuiltIn {
        group: kind.group(),
        kind: kind.name(),
        plural: kind.plural(),
        scope: kind.scope(),
        versions,
        schema: Schema::Written(file),
        crd: OnceLock::new(),
    };
    let native = |group, kind, plural, scope, versions, schema| BuiltIn {
        group,
        kind,
        plural,
        scope,
        versions,
        schema: Schema::Native(schema),
        crd: OnceLock::new(),
    };
    vec![
        written(Kind::GatewayClass, &["v1", "v1beta1", "v1alpha2"], GATEWAY),
        written(Kind::Gateway, &["v1", "v1beta1", "v1alpha2"], GATEWAY),
        written(Kind::HTTPRoute, &["v1", "v1beta1", "v1alpha2"], GATEWAY),
        written(Kind::GRPCRoute, &["v1", "v1alpha2"], GATEWAY),
        written(
            Kind::ReferenceGrant,
            &["v1beta1", "v1", "v1alpha2"],
            GATEWAY,
        ),
        written(Kind::BackendLBPolicy, &["v1alpha2"], GATEWAY),
        written(Kind::EnvoyProxy, &["v1alpha1"], ENVOY),
        written(Kind::EnvoyPatchPolicy, &["v1alpha1"], ENVOY),
        written(Kind::CiliumCIDRGroup, &["v2", "v2alpha1"], CILIUM),
        written(Kind::CiliumLoadBalancerIPPool, &["v2", "v2alpha1"], CILIUM),
        written(Kind::TCPRoute, &["v1", "v1alpha2"], GATEWAY),
        written(Kind::UDPRoute, &["v1", "v1alpha2"], GATEWAY),
        written(Kind::TLSRoute, &["v1", "v1alpha3", "v1alpha2"], GATEWAY),
        written(Kind::ListenerSet, &["v1"], GATEWAY),
        written(Kind::BackendTLSPolicy, &["v1", "v1alpha3"], GATEWAY),
        written(Kind::Backend, &["v1alpha1"], ENVOY),
        written(Kind::HTTPRouteFilter, &["v1alpha1"], ENVOY),
        written(Kind::EnvoyExtensionPolicy, &["v1alpha1"], ENVOY),
        written(Kind::BackendTrafficPolicy, &["v1alpha1"], ENVOY),
        written(Kind::ClientTrafficPolicy, &["v1alpha1"], ENVOY),
        written(Kind::SecurityPolicy, &["v1alpha1"], ENVOY),
        written(Kind::CiliumNetworkPolicy, &["v2"], CILIUM),
        written(Kind::CiliumClusterwideNetworkPolicy, &["v2"], CILIUM),
        written(Kind::CiliumL2AnnouncementPolicy, &["v2alpha1"], CILIUM),
        written(Kind::CiliumBGPClusterConfig, &["v2", "v2alpha1"], CILIUM),
        written(Kind::CiliumBGPPeerConfig, &["v2", "v2alpha1"], CILIUM),
        written(Kind::CiliumBGPAdvertisement, &["v2", "v2alpha1"], CILIUM),
        written(Kind::LoadBalancer, &["v1alpha1"], LB),
        written(Kind::Upstream, &["v1alpha1"], LB),
        native(
            "apiregistration.k8s.io",
            "APIService",
            "apiservices",
            KindScope::Cluster,
            &["v1", "v1beta1"],
            native::api_service,
        ),
        native(
            "apps",
            "ControllerRevision",
            "controllerrevisions",
            KindScope::Namespaced,
            &["v1", "v1beta2", "v1beta1"],
            native::controller_revision,
        ),
        native(
            "apps",
            "DaemonSet",
            "daemonsets",
            KindScope::Namespaced,
            &["v1", "v1beta2"],
            native::daemon_set,
        ),
    ]
});

pub fn get(group: &str, kind: &str) -> Option<&'static Crd> {
    let found = BUILT_INS
        .iter()
        .find(|built_in| built_in.kind == kind && built_in.group == group)?;
    found
        .crd
        .get_or_init(|| Crd::new(found.definition()?, SchemaSource::BuiltIn).ok())
        .as_ref()
}

pub fn all<'a>() -> impl Iterator<Item = &'a Crd> {
    BUILT_INS
        .iter()
        .filter_map(|built_in| get(built_in.group, built_in.kind))
}

/// Every built-in schema, as a CustomResourceDefinition.
pub fn definitions() -> impl Iterator<Item = Value> {
    BUILT_INS.iter().filter_map(BuiltIn::definition)
}

impl BuiltIn {
    fn definition(&self) -> Option<Value> {
        let mut schema = match self.schema {
            Schema::Written(file) => yaml::parse(file).ok()?.get_mut(self.kind)?.take(),
            Schema::Native(schema) => schema(),
        };
        complete(&mut schema);
        let versions = self.versions.iter().enumerate().map(|(position, name)| {
            json!({"name": name, "served": true, "storage": position == 0,
                "subresources": {"status": {}},
                   "schema": {"openAPIV3Schema": schema}})
        });
        Some(json!({"apiVersion": "apiextensions.k8s.io/v1",
            "kind": "CustomResourceDefinition", "spec": {
            "group": self.group,
            "names": {"kind": self.kind, "plural": self.plural},
            "scope": if self.scope == KindScope::Cluster { "Cluster" } else { "Namespaced" },
            "versions": versions.collect::<Vec<_>>(),
        }}))
    }
}

/// Fills in what the short form leaves out: the type where a keyword implies it, and open fields.
fn complete(schema: &mut Value) {
    let Value::Object(keywords) = schema else {
        return;
    };
    let has = |names: &[&str]| names.iter().any(|name| keywords.contains_key(*name));
    let implied = [
        ("object", has(&["properties", "additionalProperties"])),
        ("array", has(&["items"])),
        ("integer", has(&["minimum"])),
        ("string", has(&["pattern", "maxLength", "enum", "format"])),
    ];
    let open = !has(&["additionalProperties", "items"]);
    if let Some((name, _)) = implied.into_iter().find(|(_, implied)| *implied) {
        keywords.entry("type").or_insert(name.into());
    }
    if open && keywords.get("type").is_none_or(|name| name == "object") {
        keywords.insert("x-kubernetes-preserve-unknown-fields".into(), true.into());
    }
    for (keyword, value) in keywords {
        match (keyword.as_str(), value) {
            ("properties", Value::Object(properties)) => properties.values_mut().for_each(complete),
            ("items" | "additionalProperties", child) => complete(child),
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::model::Shape;
    use crate::engine::schema::validate;
    use crate::engine::testing::{lines, parse};

    #[test]
    fn every_built_in_compiles() {
        for BuiltIn { group, kind, .. } in BUILT_INS.iter() {
            let version = get(group, kind)
                .and_then(Crd::storage)
                .unwrap_or_else(|| panic!("{kind} did not load"));
            assert!(
                version.keywords(Shape::Whole).is_ok() && version.keywords(Shape::Patch).is_ok(),
                "{kind}"
            );
        }
    }

    #[test]
    fn a_built_in_names_a_fault_and_leaves_new_fields_open() {
        // Each spec is valid until the first text is replaced by the second.
        let cases = [
            (
                Kind::ListenerSet,
                "parentRef: {name: edge}, listeners: [{name: web, protocol: HTTP, port: 80}]",
                ("80", "0"),
                "spec.listeners[0].port",
            ),
            (
                Kind::BackendTLSPolicy,
                "targetRefs: [{group: '', kind: Service, name: cart}], validation: {hostname: a.b}",
                ("a.b", "a..b"),
                "spec.validation.hostname",
            ),
            (
                Kind::Backend,
                "endpoints: [{fqdn: {hostname: a.example.com, port: 443}}]",
                ("443", "https"),
                "spec.endpoints[0].fqdn.port",
            ),
            (
                Kind::HTTPRouteFilter,
                "directResponse: {statusCode: 404}",
                ("404", "'404'"),
                "spec.directResponse.statusCode",
            ),
            (
                Kind::EnvoyExtensionPolicy,
                "targetSelectors: [{kind: Gateway}], lua: [{type: Inline, inline: return}]",
                ("Inline", "inline"),
                "spec.lua[0].type",
            ),
        ];
        for (kind, spec, (right, wrong), path) in cases {
            let crd = get(kind.group(), kind.name()).unwrap();
            let judge = |spec: &str| {
                let text = format!("{{metadata: {{name: a}}, spec: {{{spec}, newField: 1}}}}");
                let version = crd.storage().unwrap();
                lines(&validate(crd, version, &parse(&text), None, Shape::Whole))
            };
            assert_eq!(judge(spec), [""; 0], "{spec}");
            let faults = judge(&spec.replace(right, wrong));
            assert!(
                matches!(&faults[..], [one] if one.starts_with("error") && one.ends_with(path)),
                "{faults:?}"
            );
        }
    }
}
