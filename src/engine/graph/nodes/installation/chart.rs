//! The controllers' Helm charts, as Flux and Argo CD install them.

use super::config_map::{read_envoy_gateway, read_nginx};
use super::{Installation, text_at};
use crate::engine::languages::yaml;
use crate::engine::model::cursor::Cursor;
use crate::engine::model::key::{Key, Name};
use crate::engine::model::lookup::Lookup;
use crate::engine::model::release::{Controller, Version};

/// Charts that are read of one object.
const MOST_CHARTS: usize = 64;

/// Keys of `cilium-config`, and the chart's values that set them.
const CILIUM_VALUES: [(&str, &str); 14] = [
    ("default-lb-service-ipam", "defaultLBServiceIPAM"),
    ("enable-bgp-control-plane", "bgpControlPlane.enabled"),
    ("enable-egress-gateway", "egressGateway.enabled"),
    ("enable-host-firewall", "hostFirewall.enabled"),
    ("enable-ipv4-egress-gateway", "egressGateway.enabled"),
    (
        "enable-k8s-cluster-network-policy",
        "k8sClusterNetworkPolicy.enabled",
    ),
    ("enable-l2-announcements", "l2announcements.enabled"),
    ("enable-lb-ipam", "enableLBIPAM"),
    ("enable-node-selector-labels", "nodeSelectorLabels"),
    ("enable-policy", "policyEnforcementMode"),
    (
        "gateway-api-hostnetwork-enabled",
        "gatewayAPI.hostNetwork.enabled",
    ),
    ("kube-proxy-replacement", "kubeProxyReplacement"),
    ("policy-audit-mode", "policyAuditMode"),
    ("policy-cidr-match-mode", "policyCIDRMatchMode"),
];

struct Chart<'a> {
    /// A name, or a path or address that ends in one.
    name: Cursor<'a>,
    version: Cursor<'a>,
    values: Cursor<'a>,
    /// Some values come from elsewhere.
    has_more_values: bool,
    namespace: Option<Name>,
}

pub fn of_helm_release(key: &Key, spec: Cursor<'_>) -> Option<Installation> {
    let chart = spec.at(&["chart", "spec"]);
    // A `chartRef` names an OCIRepository, which by custom is named after its chart.
    let name = [chart.get("chart"), spec.at(&["chartRef", "name"])];
    let target = spec.get("targetNamespace").name();
    read(&Chart {
        name: name.into_iter().find(|name| name.exists())?,
        version: chart.get("version"),
        values: spec.get("values"),
        has_more_values: spec.is_partial()
            || spec.get("valuesFrom").has_items()
            || spec.get("postRenderers").has_items()
            || chart.get("valuesFiles").has_items(),
        // An overlay often supplies the namespace, so the default one says nothing.
        namespace: target.or(Some(key.namespace.clone()).filter(|it| it != "default")),
    })
}

pub fn of_repository(spec: Cursor<'_>) -> Option<Installation> {
    read(&Chart {
        name: spec.get("url"),
        version: spec.at(&["ref", "tag"]),
        values: spec.get("values"),
        has_more_values: true,
        namespace: None,
    })
}

pub fn of_application(spec: Cursor<'_>) -> Box<[Installation]> {
    let namespace = spec.at(&["destination", "namespace"]).name();
    let sources = spec.get("sources").items().chain([spec.get("source")]);
    let found = sources
        .take(MOST_CHARTS)
        .filter_map(|it| of_source(it, namespace.clone()));
    found.collect()
}

fn of_source(source: Cursor<'_>, namespace: Option<Name>) -> Option<Installation> {
    let name = [source.get("chart"), source.get("repoURL")];
    let is_chart = |at: &Cursor<'_>| at.str().is_some_and(|it| !it.starts_with("http"));
    let name = name.into_iter().find(is_chart)?;
    controller_of(name.str()?)?;
    let helm = source.get("helm");
    let as_object = helm.get("valuesObject");
    // `valuesObject` takes the place of `values`.
    let as_text = helm
        .get("values")
        .str()
        .filter(|_| !as_object.exists())
        .map(yaml::parse);
    let elsewhere = ["valueFiles", "parameters", "fileParameters"];
    read(&Chart {
        name,
        version: source.get("targetRevision"),
        values: match &as_text {
            Some(Ok(values)) => Cursor::new(values),
            _ => as_object,
        },
        has_more_values: source.is_partial()
            || matches!(as_text, Some(Err(_)))
            || elsewhere.iter().any(|field| helm.get(field).has_items()),
        namespace,
    })
}

pub fn installs_controller(chart: &str) -> bool {
    controller_of(chart).is_some()
}

fn controller_of(chart: &str) -> Option<Controller> {
    match chart.rsplit('/').next()? {
        "cilium" => Some(Controller::Cilium),
        "tigera-operator" | "antrea" | "kube-ovn" => Some(Controller::NetworkPlugin),
        "gateway-helm" => Some(Controller::EnvoyGateway),
        "traefik" => Some(Controller::Traefik),
        "ingress-nginx" => Some(Controller::IngressNginx),
        _ => None,
    }
}

fn read(chart: &Chart<'_>) -> Option<Installation> {
    let controller = controller_of(chart.name.str()?)?;
    let mut installation = Installation::new(controller, chart.version);
    installation.namespace.clone_from(&chart.namespace);
    let values = match chart.values.value() {
        Some(values) if chart.has_more_values => Cursor::over_patch(values),
        None if chart.has_more_values => Cursor::over_patch(&serde_json::Value::Null),
        _ => chart.values,
    };
    // The charts of Cilium, Envoy Gateway and Traefik all prefer this to the release's namespace.
    match chart
        .values
        .get("namespaceOverride")
        .lookup()
        .and_then(Cursor::name)
    {
        Lookup::Found(name) if !name.is_empty() => installation.namespace = Some(name),
        Lookup::Unknown if chart.values.get("namespaceOverride").exists() => {
            installation.namespace = None;
        }
        _ => {}
    }
    let tag = match controller {
        Controller::EnvoyGateway => {
            read_envoy_gateway(&mut installation, values.at(&["config", "envoyGateway"]));
            values.at(&["deployment", "envoyGateway", "image", "tag"])
        }
        Controller::Cilium => {
            read_cilium(&mut installation, values);
            values.at(&["image", "tag"])
        }
        Controller::IngressNginx => {
            read_nginx(&mut installation, values.at(&["controller", "config"]));
            return Some(installation);
        }
        _ => values.at(&["image", "tag"]),
    };
    // Traefik's chart is numbered apart from Traefik.
    let version = chart
        .version
        .str()
        .filter(|_| controller != Controller::Traefik);
    let tag = tag.str().filter(|tag| !tag.is_empty());
    installation.version = tag.or(version).and_then(Version::of_release);
    Some(installation)
}

fn read_cilium(installation: &mut Installation, values: Cursor<'_>) {
    for (name, path) in CILIUM_VALUES {
        installation.set(name, text_at(values, path));
    }
    let redirects = match text_at(values, "localRedirectPolicies.enabled") {
        Lookup::Absent => text_at(values, "localRedirectPolicy"),
        newer_name => newer_name,
    };
    installation.set("enable-local-redirect-policy", redirects);
    for (name, value) in values.get("extraConfig").entries() {
        installation.set(name, text_at(value, ""));
    }
    // Flags win over all of that.
    for flag in values.get("extraArgs").items().filter_map(Cursor::str) {
        let flag = flag.trim_start_matches('-');
        let (name, value) = flag.split_once('=').unwrap_or((flag, "true"));
        installation.set(name, Lookup::Found(value.into()));
    }
}
