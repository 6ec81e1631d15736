//! What a LoadBalancer Service asks for, whether people write it or a Gateway's controller does.

use std::net::IpAddr;

use super::guard::source_ranges;
use crate::engine::model::address_set::AddressSet;
use crate::engine::model::cursor::Cursor;
use crate::engine::model::key::Name;
use crate::engine::model::lookup::Lookup;
use crate::engine::model::net;
use crate::engine::model::place::Place;
use crate::engine::model::select::select;

const MOST_ADDRESSES: usize = 64;

/// Each has an older spelling, which Cilium still reads.
pub const ADDRESSES: [&str; 2] = ["lbipam.cilium.io/ips", "io.cilium/lb-ipam-ips"];
const SHARING_KEY: [&str; 2] = [
    "lbipam.cilium.io/sharing-key",
    "io.cilium/lb-ipam-sharing-key",
];

const SHARING_NAMESPACES: [&str; 2] = [
    "lbipam.cilium.io/sharing-cross-namespace",
    "io.cilium/lb-ipam-sharing-cross-namespace",
];

/// The annotations that have a cloud's load balancer start each connection with a PROXY header.
const PROXY_PROTOCOL: [(&str, &str); 3] = [
    (
        "service.beta.kubernetes.io/aws-load-balancer-proxy-protocol",
        "*",
    ),
    (
        "service.beta.kubernetes.io/do-loadbalancer-enable-proxy-protocol",
        "true",
    ),
    ("load-balancer.hetzner.cloud/uses-proxyprotocol", "true"),
];

/// Annotations that start so are for another provider of load balancers.
pub const OTHER_PROVIDERS: [&str; 7] = [
    "metallb.",
    "kube-vip.io/",
    "purelb.io/",
    "service.beta.kubernetes.io/",
    "cloud.google.com/",
    "networking.gke.io/",
    "load-balancer.hetzner.cloud/",
];

#[derive(Clone, Debug, PartialEq)]
pub struct Exposure {
    pub class: Lookup<Name>,
    pub request: AddressRequest,
    /// Whether `externalTrafficPolicy` is `Local`.
    pub is_local: Lookup<bool>,
    /// The addresses in its status.
    pub assigned: Box<[IpAddr]>,
    /// `loadBalancerSourceRanges`
    pub clients: Lookup<AddressSet>,
}

impl Exposure {
    pub fn of_service(root: Cursor<'_>) -> Self {
        let assigned = select(root, "status.loadBalancer.ingress.*.ip")
            .into_iter()
            .take(MOST_ADDRESSES);
        Self {
            assigned: assigned.filter_map(|at| net::address(at.str()?)).collect(),
            ..Self::read(root.get("spec"), root.at(&["metadata", "annotations"]))
        }
    }

    /// `settings` has the fields of a Service's `spec`.
    pub fn read(settings: Cursor<'_>, annotations: Cursor<'_>) -> Self {
        let mut request = AddressRequest::of_annotations(annotations);
        request.add(settings.get("loadBalancerIP"));
        let traffic_policy = settings.get("externalTrafficPolicy").lookup();
        Self {
            class: settings
                .get("loadBalancerClass")
                .lookup()
                .and_then(Cursor::name),
            request,
            is_local: traffic_policy.and_then(|policy| Some(policy.str()? == "Local")),
            assigned: [].into(),
            clients: source_ranges(settings.get("loadBalancerSourceRanges")),
        }
    }
}

/// What is asked of Cilium's LB-IPAM.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct AddressRequest {
    pub addresses: Vec<(Place, IpAddr)>,
    /// It has Cilium's own annotation, so it counts on LB-IPAM.
    pub names_cilium: bool,
    pub names_other_provider: bool,
    pub sends_proxy_protocol: bool,
    pub sharing: Option<Sharing>,
}

/// With whom a load balancer is willing to share its address. `None` in a field is not known.
#[derive(Clone, Debug, PartialEq)]
pub struct Sharing {
    pub key: Option<Name>,
    /// The other namespaces that it shares with, parted by commas.
    pub namespaces: Option<Name>,
}

impl Sharing {
    fn read(annotations: Cursor<'_>) -> Option<Self> {
        let given = SHARING_KEY.map(|key| annotations.get(key));
        let key = given.into_iter().find(|key| !key.is_absent())?;
        let given = SHARING_NAMESPACES.map(|key| annotations.get(key));
        let namespaces = given.into_iter().find(|key| !key.is_absent());
        Some(Self {
            key: key.name(),
            namespaces: namespaces.map_or(Some(Name::default()), Cursor::name),
        })
    }

    pub fn may_admit(&self, namespace: &str) -> bool {
        let is_listed = |list: &str| list.split(',').any(|it| it == "*" || it == namespace);
        self.namespaces.as_deref().is_none_or(is_listed)
    }
}

impl AddressRequest {
    pub fn of_annotations(annotations: Cursor<'_>) -> Self {
        let is_foreign = |key: &str| OTHER_PROVIDERS.iter().any(|start| key.starts_with(start));
        let mut request = Self {
            addresses: Vec::new(),
            names_cilium: ADDRESSES
                .into_iter()
                .any(|key| annotations.get(key).exists()),
            names_other_provider: annotations.entries().any(|(key, _)| is_foreign(key)),
            sends_proxy_protocol: PROXY_PROTOCOL
                .iter()
                .any(|(key, value)| annotations.get(key).str() == Some(value)),
            sharing: Sharing::read(annotations),
        };
        for key in ADDRESSES {
            request.add(annotations.get(key));
        }
        request
    }

    /// Adds the addresses in a text, which commas part.
    pub fn add(&mut self, at: Cursor<'_>) {
        let listed = at.str().unwrap_or_default().split(',');
        // No pool gives these out: they are the defaults of variables that are set elsewhere.
        let addresses = listed
            .filter_map(|text| net::address(text.trim()))
            .filter(|address| !address.is_loopback() && !address.is_unspecified());
        self.addresses
            .extend(addresses.map(|address| (at.place(), address)));
        self.addresses.truncate(MOST_ADDRESSES);
    }
}
