//! An object, cut down to what rules need of it beside other objects.

use std::net::IpAddr;

use serde_json::Value;

use super::nodes::announcement::{Announcement, PeerConfig};
use super::nodes::backend::Backend;
use super::nodes::bgp::BgpConfig;
use super::nodes::binding::Binding;
use super::nodes::cert_manager::{Certificate, Issuer};
use super::nodes::data::Data;
use super::nodes::extension_filter::ExtensionFilter;
use super::nodes::gateway::{Gateway, GatewayClass, ListenerSet, Parameters};
use super::nodes::grant::Grant;
use super::nodes::ingress::{Ingress, IngressClass};
use super::nodes::installation::Installation;
use super::nodes::link::{self, Link};
use super::nodes::listener::Listener;
use super::nodes::local_redirect::LocalRedirect;
use super::nodes::machine::Machine;
use super::nodes::middleware::Middleware;
use super::nodes::monitor::Monitor;
use super::nodes::network_policy::{NetworkPolicy, PolicyRule};
use super::nodes::policy::Policy;
use super::nodes::policy_settings::{PolicySettings, Security};
use super::nodes::pool::{LbPool, PodPool};
use super::nodes::proxy::Proxy;
use super::nodes::reference::{self, Reference};
use super::nodes::route::{Route, RouteRule};
use super::nodes::service::{EndpointSlice, Service};
use super::nodes::status::Status;
use super::nodes::webhooks::Webhooks;
use super::nodes::workload::{Workload, pod_template};
use crate::engine::model::cursor::Cursor;
use crate::engine::model::key::{DEFAULT_NAMESPACE, Key, Name};
use crate::engine::model::kind::{Kind, Sort};
use crate::engine::model::labels::Labels;
use crate::engine::model::lookup::Lookup;
use crate::engine::model::net::AddressRange;
use crate::engine::model::place::Place;

/// The API server gives every Namespace this label, which a file need not have.
pub const NAMESPACE_NAME_LABEL: &str = "kubernetes.io/metadata.name";

/// How much of an object its source gave.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    Whole,
    MetadataOnly,
}

#[derive(Clone, Debug)]
pub struct Node {
    /// The name is empty under `generateName`.
    pub key: Key,
    /// If not, the namespace is chosen when it is applied, and no error may depend on it.
    pub states_namespace: bool,
    /// RFC 3339 in UTC, so it sorts as text. `None` for an object that is not stored yet.
    pub created: Option<Name>,
    pub terminating: bool,
    pub spec: Place,
    /// For a workload, those of its pods.
    pub labels: Labels,
    pub references: Box<[Reference]>,
    pub links: Box<[Link]>,
    /// What it says of controllers.
    pub installations: Box<[Installation]>,
    /// Not part of what it says: a controller writes it.
    pub status: Option<Box<Status>>,
    pub content: Content,
}

/// The large and rare variants are boxed, as a cluster may have many thousands of the others.
#[derive(Clone, Debug, PartialEq)]
pub enum Content {
    /// Only that it exists: no rule reads more of its kind, or its source gave no more.
    Opaque,
    Service(Service),
    Data(Data),
    GatewayClass(Box<GatewayClass>),
    Gateway(Box<Gateway>),
    ListenerSet(Box<ListenerSet>),
    Route(Route),
    Ingress(Box<Ingress>),
    IngressClass(IngressClass),
    Middleware(Middleware),
    Grant(Grant),
    Policy(Box<Policy>),
    Backend(Box<Backend>),
    Proxy(Box<Proxy>),
    ExtensionFilter(ExtensionFilter),
    LbPool(Box<LbPool>),
    PodPool(PodPool),
    BgpConfig(BgpConfig),
    PeerConfig(PeerConfig),
    Announcement(Announcement),
    NetworkPolicy(NetworkPolicy),
    Workload(Workload),
    EndpointSlice(Box<EndpointSlice>),
    Machine(Machine),
    Binding(Binding),
    Monitor(Monitor),
    Webhooks(Webhooks),
    LocalRedirect(Box<LocalRedirect>),
    Certificate(Box<Certificate>),
    Issuer(Issuer),
}

impl Content {
    fn read(kind: Kind, root: Cursor<'_>, namespace: &str) -> Self {
        let spec = root.get("spec");
        match kind.sort() {
            Sort::Service => Self::Service(Service::read(root)),
            Sort::EndpointSlice if kind == Kind::Endpoints => {
                Self::EndpointSlice(EndpointSlice::of_endpoints(root, namespace).into())
            }
            Sort::EndpointSlice => Self::EndpointSlice(EndpointSlice::read(root, namespace).into()),
            Sort::Workload => Self::Workload(Workload::read(kind, root, namespace)),
            Sort::Machine => Self::Machine(Machine::read(root)),
            Sort::NetworkPolicy => Self::NetworkPolicy(NetworkPolicy::read(kind, root, namespace)),
            Sort::Data => Self::Data(Data::read(kind, root, namespace)),
            Sort::Binding => Self::Binding(Binding::read(root, namespace)),
            Sort::Monitor => Self::Monitor(Monitor::read(kind, spec, namespace)),
            Sort::Webhooks => Self::Webhooks(Webhooks::read(root)),
            Sort::LocalRedirect => Self::LocalRedirect(LocalRedirect::read(spec, namespace).into()),
            Sort::Certificate => Self::Certificate(Certificate::read(spec, namespace).into()),
            Sort::Issuer => Self::Issuer(Issuer::read(spec)),
            Sort::Class => Self::GatewayClass(GatewayClass::read(root).into()),
            Sort::Gateway => Self::Gateway(Gateway::read(root, namespace).into()),
            Sort::ListenerSet => Self::ListenerSet(ListenerSet::read(spec, namespace).into()),
            Sort::Route => Self::Route(Route::read(spec, namespace)),
            Sort::Ingress => Self::Ingress(Ingress::read(root, namespace).into()),
            Sort::IngressClass => Self::IngressClass(IngressClass::read(root)),
            Sort::Middleware => Self::Middleware(Middleware::read(spec, namespace)),
            Sort::Grant => Self::Grant(Grant::read(spec, namespace)),
            Sort::Policy => Self::Policy(Policy::read(kind, spec, namespace).into()),
            Sort::Backend => Self::Backend(Backend::read(spec).into()),
            Sort::Proxy => Self::Proxy(Proxy::read(spec).into()),
            Sort::ExtensionFilter => Self::ExtensionFilter(ExtensionFilter::read(spec)),
            Sort::LbPool => Self::LbPool(LbPool::read(root).into()),
            Sort::PodPool => Self::PodPool(PodPool::read(spec)),
            Sort::BgpConfig => Self::BgpConfig(BgpConfig::read(spec)),
            Sort::PeerConfig => Self::PeerConfig(PeerConfig::read(spec)),
            Sort::Announcement if kind == Kind::CiliumBGPAdvertisement => {
                Self::Announcement(Announcement::of_bgp_advertisement(spec))
            }
            Sort::Announcement => Self::Announcement(Announcement::of_l2_policy(spec)),
            Sort::Namespace | Sort::Opaque | Sort::Alone => Self::Opaque,
        }
    }
}

impl Node {
    /// A node for the graph. `None` for an object with no name, or of a kind that it does not hold.
    pub fn new(kind: Kind, object: &Value, detail: Detail) -> Option<Self> {
        Self::of(kind, Cursor::new(object), detail)
    }

    /// As [`Node::new`], for an object that may have unknown values.
    pub fn of(kind: Kind, root: Cursor<'_>, detail: Detail) -> Option<Self> {
        let is_in_graph = kind.sort() != Sort::Alone;
        let node = is_in_graph.then(|| Self::read(kind, root, detail));
        node.filter(|node| !node.key.name.is_empty())
    }

    pub fn read(kind: Kind, root: Cursor<'_>, detail: Detail) -> Self {
        let metadata = root.get("metadata");
        let name = metadata.get("name").str().unwrap_or_default();
        let stated_namespace = metadata
            .get("namespace")
            .str()
            .filter(|name| !name.is_empty());
        let key = Key::new(kind, stated_namespace.unwrap_or(DEFAULT_NAMESPACE), name);
        let labels = metadata.get("labels");
        let labels = match kind.sort() {
            Sort::Data | Sort::Binding => Labels::default(),
            Sort::Workload => Labels::read(pod_template(kind, root).at(&["metadata", "labels"])),
            Sort::Namespace => Labels::read(labels).with([(NAMESPACE_NAME_LABEL, Some(name))]),
            _ => Labels::read(labels),
        };
        let spec = root.get("spec");
        let sites = reference::sites(kind, spec).into_iter();
        let content = match detail {
            Detail::Whole => Content::read(kind, root, &key.namespace),
            Detail::MetadataOnly => Content::Opaque,
        };
        Self {
            states_namespace: stated_namespace.is_some(),
            created: metadata.get("creationTimestamp").name(),
            terminating: metadata.get("deletionTimestamp").exists(),
            spec: spec.place(),
            labels,
            references: sites
                .map(|(at, purpose)| Reference::read(at, purpose, &key.namespace))
                .collect(),
            links: link::links(kind, root, &key.namespace),
            installations: match detail {
                Detail::Whole => Installation::read(&key, root),
                Detail::MetadataOnly => Box::default(),
            },
            status: Status::read(kind, root, &key.namespace),
            content,
            key,
        }
    }

    pub fn kind(&self) -> Kind {
        self.key.kind
    }

    pub fn is_opaque(&self) -> bool {
        matches!(self.content, Content::Opaque)
    }

    /// Whether no rule could tell the two versions apart.
    pub fn says_the_same_as(&self, other: &Self) -> bool {
        self.content == other.content
            && self.labels == other.labels
            && self.references == other.references
            && self.links == other.links
            && self.installations == other.installations
    }

    /// Whether this wins a conflict with `other`, or may: of two objects that are not stored yet,
    /// either can be first.
    pub fn precedes(&self, other: &Self) -> bool {
        match (&self.created, &other.created) {
            (Some(mine), Some(theirs)) => {
                (mine, &self.key.namespace, &self.key.name)
                    < (theirs, &other.key.namespace, &other.key.name)
            }
            (None, Some(_)) => false,
            (_, None) => true,
        }
    }

    /// Those of a Gateway or a ListenerSet.
    pub fn listeners(&self) -> &[Listener] {
        match &self.content {
            Content::Gateway(gateway) => &gateway.listeners,
            Content::ListenerSet(set) => &set.listeners,
            _ => &[],
        }
    }

    pub fn route_rules(&self) -> &[RouteRule] {
        self.route().map(|route| &*route.rules).unwrap_or_default()
    }

    pub fn policy_settings(&self) -> Option<&PolicySettings> {
        Some(&self.policy()?.settings)
    }

    /// The settings of a SecurityPolicy.
    pub fn security(&self) -> Option<&Security> {
        match self.policy_settings()? {
            PolicySettings::Security(security) => Some(security),
            _ => None,
        }
    }

    /// Those of a GatewayClass or a Gateway.
    pub fn parameters(&self) -> Lookup<&Parameters> {
        match &self.content {
            Content::GatewayClass(class) => class.parameters.as_ref(),
            Content::Gateway(gateway) => gateway.parameters.as_ref(),
            _ => Lookup::Unknown,
        }
    }

    pub fn policy_rules(&self) -> &[PolicyRule] {
        self.network_policy()
            .map(|policy| &*policy.rules)
            .unwrap_or_default()
    }

    /// The load balancer addresses that a Service or a Gateway itself names.
    pub fn requested_addresses(&self) -> impl Iterator<Item = IpAddr> {
        let exposure = self.service().and_then(|service| service.exposure.as_ref());
        let of_service = exposure
            .into_iter()
            .flat_map(|exposure| &exposure.request.addresses);
        let of_gateway = self
            .gateway()
            .into_iter()
            .flat_map(|gateway| gateway.request.addresses.iter().chain(&gateway.addresses));
        of_service.chain(of_gateway).map(|(_, address)| *address)
    }

    /// Those of a pool or a machine.
    pub fn address_ranges(&self) -> &[AddressRange] {
        match &self.content {
            Content::LbPool(pool) => &pool.ranges,
            Content::PodPool(pool) => &pool.ranges,
            Content::Machine(machine) => &machine.ranges,
            _ => &[],
        }
    }
}

/// A method for each variant of [`Content`], which gives the variant's value or `None`.
macro_rules! views {
    ($($method:ident: $variant:ident,)*) => {
        impl Node {
            $(pub fn $method(&self) -> Option<&$variant> {
                match &self.content {
                    Content::$variant(content) => Some(content),
                    _ => None,
                }
            })*
        }
    };
}

views! {
    service: Service,
    data: Data,
    class: GatewayClass,
    gateway: Gateway,
    listener_set: ListenerSet,
    route: Route,
    ingress: Ingress,
    ingress_class: IngressClass,
    middleware: Middleware,
    grant: Grant,
    policy: Policy,
    backend: Backend,
    proxy: Proxy,
    extension_filter: ExtensionFilter,
    lb_pool: LbPool,
    bgp_config: BgpConfig,
    peer_config: PeerConfig,
    announcement: Announcement,
    network_policy: NetworkPolicy,
    workload: Workload,
    endpoint_slice: EndpointSlice,
    binding: Binding,
    monitor: Monitor,
    webhooks: Webhooks,
    local_redirect: LocalRedirect,
    certificate: Certificate,
    issuer: Issuer,
}

impl std::fmt::Display for Node {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.key.fmt(f)
    }
}

pub fn oldest<'a>(nodes: impl IntoIterator<Item = &'a Node>) -> Option<&'a Node> {
    nodes
        .into_iter()
        .reduce(|first, other| if other.precedes(first) { other } else { first })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_secret_is_reduced_to_facts() {
        let secret = json!({
            "metadata": {"name": "users", "annotations": {"applied": "hunter2"}},
            "data": {"token": "aHVudGVyMg==", "blank": ""},
            "stringData": {".htpasswd": "ann:hunter2"},
        });
        let node = Node::new(Kind::Secret, &secret, Detail::Whole).unwrap();
        let kept = format!("{node:?}");
        assert!(
            !kept.contains("hunter2") && !kept.contains("aHVudGVyMg"),
            "{kept}"
        );
        let data = node.data().unwrap();
        assert!(data.has_value("token") && data.has_unreadable_passwords);
        assert!(data.has_key("blank") && !data.has_value("blank"));
    }
}
