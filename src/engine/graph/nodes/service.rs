//! Services and ServiceImports, and the EndpointSlices that people write for them.

use std::net::IpAddr;

use super::exposure::Exposure;
use crate::engine::model::cursor::Cursor;
use crate::engine::model::key::{Key, Name};
use crate::engine::model::kind::Kind;
use crate::engine::model::labels::Selector;
use crate::engine::model::lookup::Lookup;
use crate::engine::model::net::{self, Transport};
use crate::engine::model::place::Place;
use crate::engine::model::select::select;

const MOST_PORTS: usize = 4096;
const MOST_ADDRESSES: usize = 1000;

#[derive(Clone, Debug, PartialEq)]
pub struct Service {
    pub is_external_name: bool,
    /// Its name resolves to the pods, so clients reach any port of theirs.
    pub is_headless: bool,
    pub is_node_port: bool,
    /// It lists pods before they are ready, as those need that form a cluster with each other.
    pub lists_unready_pods: bool,
    pub ports: Box<[ServicePort]>,
    pub selector: Lookup<Selector>,
    /// Only for the type LoadBalancer.
    pub exposure: Option<Box<Exposure>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ServicePort {
    pub place: Place,
    pub name: Lookup<Name>,
    pub number: Option<i64>,
    pub app_protocol: Option<Name>,
    pub transport: Option<Transport>,
    pub target: Option<PodPort>,
    pub node_port: Option<i64>,
}

/// A port of a pod, as Services and monitors give it.
#[derive(Clone, Debug, PartialEq)]
pub enum PodPort {
    Number(i64),
    Name(Name),
}

impl PodPort {
    pub fn read(at: Cursor<'_>) -> Option<Self> {
        at.int()
            .map(Self::Number)
            .or_else(|| at.name().map(Self::Name))
    }
}

impl Service {
    pub fn read(root: Cursor<'_>) -> Self {
        let spec = root.get("spec");
        let service_type = spec.get("type").str();
        let ports = spec.get("ports").items().take(MOST_PORTS);
        let selector = match spec.get("selector").lookup().map(Selector::of_labels) {
            _ if spec.is_partial() => Lookup::Unknown,
            // To Kubernetes an empty selector is none, and not one that takes every pod.
            Lookup::Found(selector) if selector.requirements.is_empty() => Lookup::Absent,
            other => other,
        };
        Self {
            is_external_name: service_type == Some("ExternalName"),
            lists_unready_pods: spec.get("publishNotReadyAddresses").bool() == Some(true),
            is_headless: spec.get("clusterIP").str() == Some("None"),
            is_node_port: service_type == Some("NodePort"),
            ports: ports.map(ServicePort::read).collect(),
            selector,
            exposure: (service_type == Some("LoadBalancer"))
                .then(|| Exposure::of_service(root).into()),
        }
    }

    pub fn may_have_port(&self, number: i64, transport: Transport) -> bool {
        self.ports.iter().any(|port| {
            port.number.is_none_or(|own| own == number)
                && port.transport.is_none_or(|own| own == transport)
        })
    }

    pub fn port(&self, number: i64, transport: Transport) -> Option<&ServicePort> {
        self.ports
            .iter()
            .find(|port| port.number == Some(number) && port.transport == Some(transport))
    }
}

impl ServicePort {
    fn read(at: Cursor<'_>) -> Self {
        let target = at.get("targetPort");
        Self {
            place: at.place(),
            name: at.get("name").lookup().and_then(Cursor::name),
            app_protocol: at.get("appProtocol").name(),
            number: at.get("port").int(),
            node_port: at.get("nodePort").int(),
            transport: at.get("protocol").str_or("TCP").and_then(Transport::named),
            target: PodPort::read(if target.is_absent() {
                at.get("port")
            } else {
                target
            }),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct EndpointSlice {
    pub service: Option<Key>,
    pub addresses: Box<[IpAddr]>,
    /// Some endpoint does not say that it is not ready.
    pub has_ready_endpoint: bool,
    /// Each number, under the name of the Service's port.
    pub ports: Box<[(Name, i64)]>,
}

impl EndpointSlice {
    /// The slice that a cluster would mirror an Endpoints object into.
    pub fn of_endpoints(root: Cursor<'_>, namespace: &str) -> Self {
        let name = root.at(&["metadata", "name"]).str();
        let addresses = select(root, "subsets.*.addresses.*.ip");
        let ports = select(root, "subsets.*.ports.*")
            .into_iter()
            .take(MOST_PORTS);
        Self {
            has_ready_endpoint: !addresses.is_empty(),
            service: name.map(|name| Key::new(Kind::Service, namespace, name)),
            addresses: addresses
                .into_iter()
                .take(MOST_ADDRESSES)
                .filter_map(|at| net::address(at.str()?))
                .collect(),
            ports: ports.filter_map(named_number).collect(),
        }
    }

    pub fn read(root: Cursor<'_>, namespace: &str) -> Self {
        let service = root
            .at(&["metadata", "labels", "kubernetes.io/service-name"])
            .str();
        let addresses = select(root, "endpoints.*.addresses.*")
            .into_iter()
            .take(MOST_ADDRESSES);
        let is_ready = |it: Cursor<'_>| it.at(&["conditions", "ready"]).bool() != Some(false);
        Self {
            has_ready_endpoint: root.get("endpoints").items().any(is_ready),
            service: service.map(|name| Key::new(Kind::Service, namespace, name)),
            addresses: addresses.filter_map(|at| net::address(at.str()?)).collect(),
            ports: root
                .get("ports")
                .items()
                .take(MOST_PORTS)
                .filter_map(named_number)
                .collect(),
        }
    }
}

fn named_number(port: Cursor<'_>) -> Option<(Name, i64)> {
    Some((port.get("name").str_or("")?.into(), port.get("port").int()?))
}
