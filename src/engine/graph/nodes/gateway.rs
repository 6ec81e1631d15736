//! GatewayClasses, Gateways and ListenerSets.

use std::net::IpAddr;

use super::exposure::AddressRequest;
use super::listener::{self, Listener, Namespaces};
use super::section::SectionName;
use crate::engine::model::cursor::Cursor;
use crate::engine::model::key::{DEFAULT_NAMESPACE, Key, Name};
use crate::engine::model::kind::{GATEWAY_GROUP, Kind, LISTENER_OWNERS};
use crate::engine::model::labels::Labels;
use crate::engine::model::lookup::Lookup;
use crate::engine::model::net;
use crate::engine::model::place::Place;
use crate::engine::model::truth::Truth;

const MOST_ADDRESSES: usize = 64;

pub const DNS_TARGETS: [&str; 2] = [
    "external-dns.alpha.kubernetes.io/target",
    "external-dns.kubernetes.io/target",
];
const MOST_FEATURES: usize = 256;

/// A `parametersRef`.
#[derive(Clone, Debug, PartialEq)]
pub struct Parameters {
    pub place: Place,
    /// `None` unless it surely names an EnvoyProxy.
    pub proxy: Option<Key>,
}

impl Parameters {
    fn read(at: Cursor<'_>, namespace: Option<&str>) -> Lookup<Self> {
        let proxy = || {
            let kind = Kind::find(at.get("group").str()?, at.get("kind").str()?)?;
            let key = Key::new(kind, namespace?, at.get("name").str()?);
            (kind == Kind::EnvoyProxy).then_some(key)
        };
        at.lookup().map(|at| Self {
            place: at.place(),
            proxy: proxy(),
        })
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct GatewayClass {
    pub controller_name: Option<Name>,
    /// `status.supportedFeatures`, which few controllers fill in.
    pub features: Box<[Name]>,
    pub parameters: Lookup<Parameters>,
}

impl GatewayClass {
    pub fn read(root: Cursor<'_>) -> Self {
        let spec = root.get("spec");
        let features = root
            .at(&["status", "supportedFeatures"])
            .items()
            .take(MOST_FEATURES);
        let parameters = spec.get("parametersRef");
        let namespace = parameters.get("namespace").str_or(DEFAULT_NAMESPACE);
        Self {
            controller_name: spec.get("controllerName").name(),
            // Before Gateway API 1.2 they were plain names.
            features: features
                .filter_map(|it| it.get("name").name().or(it.name()))
                .collect(),
            parameters: Parameters::read(parameters, namespace),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Gateway {
    pub class: Option<Key>,
    pub parameters: Lookup<Parameters>,
    pub listeners: Box<[Listener]>,
    /// Where its ListenerSets may be.
    pub listener_sets: Namespaces,
    /// The IP addresses among `addresses`.
    pub addresses: Box<[(Place, IpAddr)]>,
    /// What its controller puts on the objects that it makes.
    pub infrastructure_labels: Labels,
    /// From the annotations that go there too.
    pub request: AddressRequest,
    pub client_validation: ClientValidation,
    /// What external-dns points the hostnames of its routes at, in place of its address.
    pub dns_target: Lookup<Name>,
}

impl Gateway {
    pub fn takes_listener_sets(&self) -> bool {
        self.listener_sets != Namespaces::None
    }

    pub fn read(root: Cursor<'_>, namespace: &str) -> Self {
        let spec = root.get("spec");
        let annotations = root.at(&["metadata", "annotations"]);
        let [old, new] = DNS_TARGETS.map(|key| annotations.get(key));
        let dns_target = if new.exists() { new } else { old };
        let class = spec.get("gatewayClassName").str();
        let parameters = spec.at(&["infrastructure", "parametersRef"]);
        Self {
            class: class.map(|name| Key::new(Kind::GatewayClass, "", name)),
            parameters: Parameters::read(parameters, Some(namespace)),
            dns_target: dns_target.lookup().and_then(Cursor::name),
            listeners: read_listeners(spec, namespace),
            listener_sets: Namespaces::read(spec.at(&["allowedListeners", "namespaces"]), "None"),
            addresses: spec
                .get("addresses")
                .items()
                .take(MOST_ADDRESSES)
                .filter_map(ip_address)
                .collect(),
            client_validation: ClientValidation::read(spec.at(&["tls", "frontend"])),
            infrastructure_labels: Labels::read(spec.at(&["infrastructure", "labels"])),
            request: AddressRequest::of_annotations(spec.at(&["infrastructure", "annotations"])),
        }
    }
}

fn read_listeners(spec: Cursor<'_>, namespace: &str) -> Box<[Listener]> {
    let listeners = listener::entries(spec).map(|at| Listener::read(at, namespace));
    listeners.collect()
}

/// `tls.frontend`: on which ports a client must show a certificate.
#[derive(Clone, Debug, PartialEq)]
pub struct ClientValidation {
    by_default: Truth,
    by_port: Box<[(Option<i64>, Truth)]>,
}

impl ClientValidation {
    fn read(frontend: Cursor<'_>) -> Self {
        let entries = frontend.get("perPort").items().take(MOST_ADDRESSES);
        let read_entry = |it: Cursor<'_>| (it.get("port").int(), Self::demands(it.get("tls")));
        Self {
            by_default: Self::demands(frontend.get("default")),
            by_port: entries.map(read_entry).collect(),
        }
    }

    fn demands(block: Cursor<'_>) -> Truth {
        let validation = block.get("validation");
        let mode = validation.get("mode").str_or("AllowValidOnly");
        let is_strict = Truth::from(mode.map(|mode| mode == "AllowValidOnly"));
        validation.lookup().exists().min(is_strict)
    }

    pub fn is_required_on(&self, port: Option<i64>) -> Truth {
        let own = self.by_port.iter().find(|(own, _)| *own == port);
        own.map_or(self.by_default, |(_, is_required)| *is_required)
    }
}

fn ip_address(entry: Cursor<'_>) -> Option<(Place, IpAddr)> {
    entry
        .get("type")
        .str_or("IPAddress")
        .filter(|sort| *sort == "IPAddress")?;
    let value = entry.get("value");
    Some((value.place(), net::address(value.str()?)?))
}

#[derive(Clone, Debug, PartialEq)]
pub struct ListenerSet {
    pub parent: ParentRef,
    pub listeners: Box<[Listener]>,
}

impl ListenerSet {
    pub fn read(spec: Cursor<'_>, namespace: &str) -> Self {
        Self {
            parent: ParentRef::read(spec.get("parentRef"), namespace),
            listeners: read_listeners(spec, namespace),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct ParentRef {
    pub place: Place,
    /// `None` unless it surely names a Gateway or a ListenerSet.
    pub key: Option<Key>,
    /// It names a Service, so the route is for a mesh.
    pub is_service: bool,
    pub states_namespace: bool,
    /// `None` picks any.
    pub section: Option<SectionName>,
    pub port: Option<i64>,
    has_unknown_port: bool,
}

impl ParentRef {
    pub fn read(at: Cursor<'_>, namespace: &str) -> Self {
        let group = at.get("group").str_or(GATEWAY_GROUP);
        let section = at.get("sectionName");
        let kind_name = at.get("kind").str_or("Gateway");
        let key = || {
            let kind =
                Kind::find(group?, kind_name?).filter(|kind| LISTENER_OWNERS.contains(kind))?;
            let namespace = at.get("namespace").str_or(namespace)?;
            Some(Key::new(kind, namespace, at.get("name").str()?))
        };
        Self {
            place: at.place(),
            key: key(),
            is_service: kind_name == Some("Service") && matches!(group, Some("" | "core")),
            states_namespace: at.get("namespace").exists(),
            section: (!section.is_absent()).then(|| SectionName::read(section)),
            port: at.get("port").int(),
            has_unknown_port: at.get("port").is_unknown(),
        }
    }

    pub fn picks(&self, listener: &Listener) -> Truth {
        let has_name = self
            .section
            .as_ref()
            .map_or(Truth::Yes, |it| it.equals(&listener.name));
        let has_port = match (self.port, listener.port) {
            (Some(wanted), Some(own)) => (wanted == own).into(),
            (None, _) if !self.has_unknown_port => Truth::Yes,
            _ => Truth::Unknown,
        };
        has_name.min(has_port)
    }
}
