//! Envoy Gateway's EnvoyProxies. A setting that is absent may come from the class's EnvoyProxy.

use super::exposure::Exposure;
use crate::engine::model::cursor::Cursor;
use crate::engine::model::key::Name;
use crate::engine::model::labels::Labels;
use crate::engine::model::lookup::Lookup;

#[derive(Clone, Debug, PartialEq)]
pub struct Proxy {
    /// It is laid over the EnvoyProxy of the class, or the controller's default, and does not
    /// replace it. `None` when it has no `mergeType`.
    pub merges: Option<bool>,
    pub preserves_route_order: Lookup<bool>,
    pub merges_gateways: Lookup<bool>,
    pub runs_on_host: Lookup<bool>,
    /// `luaValidation: Disabled`
    pub trusts_lua: Lookup<bool>,
    /// `useListenerPortAsContainerPort`
    pub keeps_listener_ports: Lookup<bool>,
    pub modules: Lookup<Box<[Name]>>,
    pub fleet: Lookup<Fleet>,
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
        let merge_type = spec.get("mergeType");
        let databases = spec.at(&["geoIP", "provider", "maxMind"]).entries();
        Self {
            merges: (!merge_type.is_absent()).then(|| merge_type.str() != Some("Replace")),
            preserves_route_order: spec
                .get("preserveRouteOrder")
                .lookup()
                .and_then(Cursor::bool),
            merges_gateways: spec.get("mergeGateways").lookup().and_then(Cursor::bool),
            runs_on_host: provider
                .get("type")
                .lookup()
                .and_then(|at| Some(at.str()? == "Host")),
            trusts_lua: spec
                .get("luaValidation")
                .lookup()
                .and_then(|at| Some(at.str()? == "Disabled")),
            keeps_listener_ports: kubernetes
                .get("useListenerPortAsContainerPort")
                .lookup()
                .and_then(Cursor::bool),
            modules: spec.get("dynamicModules").lookup().and_then(module_names),
            fleet: kubernetes.lookup().map(Fleet::read),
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

/// The pods and the Service that `provider.kubernetes` asks for.
#[derive(Clone, Debug, PartialEq)]
pub struct Fleet {
    pub is_daemon_set: bool,
    /// Its pods have a node selector or node affinity.
    pub is_pinned: bool,
    pub pod_labels: Labels,
    pub has_pod_patch: bool,
    pub service_labels: Labels,
    /// `None` unless the Service is surely a LoadBalancer as these settings describe it.
    pub exposure: Option<Exposure>,
}

impl Fleet {
    fn read(kubernetes: Cursor<'_>) -> Self {
        let daemon_set = kubernetes.get("envoyDaemonSet");
        let workload = if daemon_set.exists() {
            daemon_set
        } else {
            kubernetes.get("envoyDeployment")
        };
        let pod = workload.get("pod");
        let service = kubernetes.get("envoyService");
        let is_load_balancer = service.get("type").str_or("LoadBalancer") == Some("LoadBalancer");
        let is_as_described = is_load_balancer && service.get("patch").is_absent();
        Self {
            is_daemon_set: daemon_set.exists(),
            is_pinned: pod.get("nodeSelector").exists()
                || pod.at(&["affinity", "nodeAffinity"]).exists(),
            pod_labels: Labels::read(pod.get("labels")),
            has_pod_patch: !workload.get("patch").is_absent(),
            service_labels: Labels::read(service.get("labels")),
            exposure: is_as_described.then(|| Exposure::read(service, service.get("annotations"))),
        }
    }
}
