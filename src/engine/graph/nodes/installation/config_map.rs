//! The ConfigMaps that hold controllers' settings.

use super::{ENVOY_GATEWAY_SWITCHES, INFRASTRUCTURE, Installation, text_at};
use crate::engine::graph::nodes::proxy::Proxy;
use crate::engine::languages::yaml;
use crate::engine::model::cursor::Cursor;
use crate::engine::model::key::Key;
use crate::engine::model::lookup::Lookup;
use crate::engine::model::release::Controller;

pub const CONFIG_MAPS: [(&str, Controller); 2] = [
    ("cilium-config", Controller::Cilium),
    ("envoy-gateway-config", Controller::EnvoyGateway),
];

pub fn read(key: &Key, root: Cursor<'_>) -> Option<Installation> {
    // Its chart puts the release's name first, so it cannot be asked for by name in a cluster.
    if key.name.ends_with("ingress-nginx-controller") {
        let mut installation = Installation::new(Controller::IngressNginx, root.get("data"));
        installation.namespace = root.at(&["metadata", "namespace"]).name();
        read_nginx(&mut installation, root.get("data"));
        return Some(installation);
    }
    let (_, controller) = CONFIG_MAPS.iter().find(|(name, _)| key.name == *name)?;
    let data = root.get("data");
    let mut installation = Installation::new(*controller, data);
    installation.namespace = root.at(&["metadata", "namespace"]).name();
    if *controller == Controller::Cilium {
        installation.lists_every_switch = data.exists() && !data.is_partial();
        for (name, value) in data.entries() {
            installation.set(name, value.lookup().and_then(Cursor::name));
        }
    } else if let Some(Ok(file)) = data.get("envoy-gateway.yaml").str().map(yaml::parse) {
        read_envoy_gateway(&mut installation, Cursor::new(&file));
    }
    Some(installation)
}

/// `config` is an EnvoyGateway.
pub fn read_envoy_gateway(installation: &mut Installation, config: Cursor<'_>) {
    for name in ENVOY_GATEWAY_SWITCHES {
        installation.set(name, text_at(config, name));
    }
    let default_proxy = config.get("envoyProxy").lookup().found();
    installation.default_proxy = default_proxy.map(|spec| Proxy::read(spec).into());
    // Envoy Gateway reads `provider.custom` only under this type.
    let is_custom = text_at(config, "provider.type").map(|provider| provider == "Custom");
    if is_custom.or_default_to(false) == Some(false) {
        installation.set(INFRASTRUCTURE, Lookup::Absent);
    }
}

pub fn read_nginx(installation: &mut Installation, settings: Cursor<'_>) {
    for (name, value) in settings.entries() {
        let text = text_at(value, "").then(|text| match name {
            _ if text.is_empty() => Lookup::Absent,
            // Only that it is set counts, and a URL can hold a credential.
            "global-auth-url" => Lookup::Found("set".into()),
            _ => Lookup::Found(text),
        });
        installation.set(name, text);
    }
}
