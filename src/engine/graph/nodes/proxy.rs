//! Envoy Gateway's EnvoyProxies. A setting that is absent may come from the class's EnvoyProxy.

use crate::engine::model::cursor::Cursor;
use crate::engine::model::key::Name;
use crate::engine::model::lookup::Lookup;

#[derive(Clone, Debug, PartialEq)]
pub struct Proxy {
    /// On a Gateway, it is laid over the class's EnvoyProxy and does not replace it.
    pub merges_with_class: bool,
    pub merges_gateways: Lookup<bool>,
    pub runs_on_host: Lookup<bool>,
    /// `useListenerPortAsContainerPort`
    pub keeps_listener_ports: Lookup<bool>,
    pub modules: Lookup<Box<[Name]>>,
    /// The fields of `geoIP.provider.maxMind`.
    geo_databases: Box<[Name]>,
}

impl Proxy {
    pub fn read(spec: Cursor<'_>) -> Self {
        let provider = spec.get("provider");
        let kubernetes = provider.get("kubernetes");
        let module_names = |list: Cursor<'_>| {
            list.items()
                .map(|module| module.get("name").name())
                .collect()
        };
        let databases = spec.at(&["geoIP", "provider", "maxMind"]).entries();
        Self {
            merges_with_class: spec.get("mergeType").str_or("Replace") != Some("Replace"),
            merges_gateways: spec.get("mergeGateways").lookup().and_then(Cursor::bool),
            runs_on_host: provider
                .get("type")
                .lookup()
                .and_then(|at| Some(at.str()? == "Host")),
            keeps_listener_ports: kubernetes
                .get("useListenerPortAsContainerPort")
                .lookup()
                .and_then(Cursor::bool),
            modules: spec.get("dynamicModules").lookup().and_then(module_names),
            geo_databases: databases.map(|(field, _)| field.into()).collect(),
        }
    }

    pub fn geo_database(&self, field: &str) -> Lookup<()> {
        if self.geo_databases.iter().any(|own| own == field) {
            Lookup::Found(())
        } else {
            Lookup::Absent
        }
    }
}
