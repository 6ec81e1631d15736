//! What an object says of a controller's installation: its version, and its switches.

mod chart;
mod config_map;
mod standalone;
mod workload;

pub use self::chart::installs_controller;
pub use self::config_map::CONFIG_MAPS;
pub use self::standalone::name_after_file;
use super::proxy::Proxy;
use crate::engine::model::cursor::Cursor;
use crate::engine::model::key::{Key, Name};
use crate::engine::model::kind::Kind;
use crate::engine::model::lookup::Lookup;
use crate::engine::model::place::Place;
use crate::engine::model::release::{Controller, Version};

/// The kinds that can say something.
pub const KINDS: [Kind; 8] = [
    Kind::Deployment,
    Kind::DaemonSet,
    Kind::ConfigMap,
    Kind::EnvoyGateway,
    Kind::HelmRelease,
    Kind::OCIRepository,
    Kind::Application,
    Kind::Kustomization,
];

/// Switches that are kept of one object, and the bytes of each.
const MOST_SWITCHES: usize = 256;
const LONGEST_VALUE: usize = 64;

#[derive(Clone, Debug, PartialEq)]
pub struct Installation {
    pub controller: Controller,
    /// The container, or whatever else says this.
    pub place: Place,
    pub version: Option<Version>,
    /// Where the controller runs.
    pub namespace: Option<Name>,
    /// A later entry wins. One that is absent is left at the controller's default.
    switches: Vec<(Name, Lookup<Name>)>,
    /// A switch that is not listed is absent too.
    pub lists_every_switch: bool,
    /// The `envoyProxy` in Envoy Gateway's own configuration.
    pub default_proxy: Option<Box<Proxy>>,
}

impl Installation {
    /// Few objects have one, and only a list of charts can have more.
    pub fn read(key: &Key, root: Cursor<'_>) -> Box<[Self]> {
        let found = match key.kind {
            Kind::Deployment | Kind::DaemonSet => workload::read(key, root),
            Kind::ConfigMap => config_map::read(key, root),
            Kind::EnvoyGateway => standalone::read(root),
            Kind::HelmRelease => chart::of_helm_release(key, root.get("spec")),
            Kind::OCIRepository => chart::of_repository(root.get("spec")),
            Kind::Application => return chart::of_application(root.get("spec")),
            _ => None,
        };
        found.into_iter().collect()
    }

    fn new(controller: Controller, at: Cursor<'_>) -> Self {
        Self {
            controller,
            place: at.place(),
            version: None,
            namespace: None,
            switches: Vec::new(),
            lists_every_switch: false,
            default_proxy: None,
        }
    }

    pub fn switch(&self, name: &str) -> Lookup<&str> {
        match self.switches.iter().rfind(|(own, _)| own == name) {
            Some((_, value)) => value.as_ref().map(Name::as_str),
            None if self.lists_every_switch && is_switch(self.controller, name) => Lookup::Absent,
            None => Lookup::Unknown,
        }
    }

    /// For Traefik: its flags are seen, and none of them is for Gateways.
    pub fn serves_only_ingresses(&self) -> bool {
        let mut names = self.switch_names();
        !self.switches.is_empty() && !names.any(|name| name.starts_with(TRAEFIK_GATEWAYS))
    }

    pub fn switch_names(&self) -> impl Iterator<Item = &str> {
        self.switches.iter().map(|(name, _)| name.as_str())
    }

    /// Keeps the value only if `name` is a switch, since the rest may be credentials.
    fn set(&mut self, name: &str, value: Lookup<Name>) {
        if !is_switch(self.controller, name) {
            return;
        }
        if self.switches.len() == MOST_SWITCHES {
            self.lists_every_switch = false;
            return;
        }
        // What still has a `$` is filled in later, by Flux or by the kubelet.
        let is_plain = |text: &Name| text.len() <= LONGEST_VALUE && !text.contains('$');
        let value = value.and_then(|text| Some(text).filter(is_plain));
        self.switches.push((name.into(), value));
    }
}

/// The switch that says where Envoy Gateway runs its proxies, and its value for processes on a host.
pub const INFRASTRUCTURE: &str = "provider.custom.infrastructure.type";
pub const HOST: &str = "Host";

/// Envoy Gateway's switches, as paths in its configuration.
const ENVOY_GATEWAY_SWITCHES: [&str; 8] = [
    "extensionApis.disableLua",
    "extensionApis.enableBackend",
    "extensionApis.enableEnvoyPatchPolicy",
    "extensionApis.enableLua",
    "extensionApis.enableSDSSecretRef",
    INFRASTRUCTURE,
    "provider.kubernetes.deploy.type",
    "rateLimit.backend.type",
];

/// Cilium's switches beside those that start with `enable-`.
const CILIUM_MODES: [&str; 9] = [
    "cluster-pool-ipv4-cidr",
    "default-lb-service-ipam",
    "enforce-ingress-https",
    "gateway-api-hostnetwork-enabled",
    "ingress-default-lb-mode",
    "ipam",
    "kube-proxy-replacement",
    "policy-audit-mode",
    "policy-cidr-match-mode",
];

/// The keys of ingress-nginx's ConfigMap that redirect or guard every Ingress.
const NGINX_SWITCHES: [&str; 5] = [
    "denylist-source-range",
    "force-ssl-redirect",
    "global-auth-url",
    "ssl-redirect",
    "whitelist-source-range",
];

const TRAEFIK_GATEWAYS: &str = "providers.kubernetesgateway";
pub const TRAEFIK_REDIRECT: &str = "entrypoints.web.http.redirections.entrypoint.to";
pub const TRAEFIK_STRICT_PREFIX: &str = "providers.kubernetesingress.strictprefixmatching";

pub fn is_switch(controller: Controller, name: &str) -> bool {
    match controller {
        Controller::EnvoyGateway => ENVOY_GATEWAY_SWITCHES.contains(&name),
        Controller::Cilium => name.starts_with("enable-") || CILIUM_MODES.contains(&name),
        Controller::Traefik => {
            is_entry_point(name)
                || [TRAEFIK_GATEWAYS, TRAEFIK_REDIRECT, TRAEFIK_STRICT_PREFIX].contains(&name)
                || name == "providers.kubernetesgateway.experimentalchannel"
        }
        Controller::IngressNginx => NGINX_SWITCHES.contains(&name),
        Controller::Gke | Controller::Other | Controller::NetworkPlugin => false,
    }
}

/// Whether this is the Traefik option that gives an entry point's address.
pub fn is_entry_point(name: &str) -> bool {
    name.starts_with("entrypoints.") && name.ends_with(".address")
}

/// The single value at a dotted path, as text. Helm's values also have lists of one.
fn text_at<'a>(root: Cursor<'a>, path: &'a str) -> Lookup<Name> {
    let value = path.split_terminator('.').fold(root, Cursor::get);
    value.lookup().and_then(|at| {
        let only_item = at.items().next().filter(|_| at.items().len() == 1);
        let at = only_item.unwrap_or(at);
        at.name().or_else(|| Some(at.bool()?.to_string().into()))
    })
}

#[cfg(test)]
mod tests;
