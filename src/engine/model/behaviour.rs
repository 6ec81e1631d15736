//! How each controller serves traffic. Everything that differs between them is asked of this.

use super::release::Controller;
use super::truth::Truth;

pub struct Behaviour {
    pub ingress: IngressDialect,
    pub hosts: HostChoice,
    pub order: RuleOrder,
    pub regex: Anchoring,
    /// Whether it surely decodes a path, merges its slashes and resolves `..` before matching.
    pub tidies_paths: bool,
    pub proxies: Proxies,
    pub ports: PortMeaning,
    /// Whether a Service of the type ExternalName can be a route's backend.
    pub follows_external_names: Truth,
    /// Whether Envoy Gateway's own kinds, such as SecurityPolicy, take effect.
    pub reads_envoy_kinds: bool,
    /// Whether a rule is dropped when Go cannot compile one of its regular expressions.
    pub compiles_with_go: bool,
    /// Whether an HTTPS listener is served only with a Secret that it names.
    pub needs_certificate: bool,
}

/// How it reads an Ingress. Each has a file in `traffic::routing::ingress`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IngressDialect {
    Specification,
    Nginx,
    Cilium,
    Traefik,
}

/// Which hostnames' rules a request is tried on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HostChoice {
    /// Those of one listener: the most specific hostname first, and then broader ones.
    Descending,
    /// Only those of the most specific hostname of one listener.
    MostSpecific,
    /// The same, but plain HTTP listeners on a port share one list of hostnames.
    MostSpecificOnPort,
    /// All on the port, with the hostname as only a part of each rule's rank.
    Pooled,
}

/// How the rules of one hostname rank.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RuleOrder {
    /// Gateway API's, which leaves the place of a regular expression open.
    Specification,
    /// Gateway API's, with regular expressions between exact paths and prefixes.
    RegexSecond,
    /// The same for paths. A method counts as a header, and exact headers beat others.
    ExactHeadersFirst,
    /// A sum of points, in which a regular expression counts as a prefix of its length.
    Points,
}

/// How much of a text a regular expression must match.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Anchoring {
    Whole,
    Anywhere,
    Unknown,
}

/// Who the backends see as their client.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Proxies {
    /// Pods that the controller makes for each Gateway or class.
    Fleet,
    /// Cilium's identity `ingress`.
    IngressIdentity,
    /// The controller's own pods.
    Controller,
    Unknown,
}

/// What the port of a listener is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PortMeaning {
    /// The one that clients dial.
    Public,
    /// The one in the controller's container, which its Service may give another number.
    Container,
}

const SPECIFICATION: Behaviour = Behaviour {
    ingress: IngressDialect::Specification,
    hosts: HostChoice::Descending,
    order: RuleOrder::Specification,
    regex: Anchoring::Unknown,
    tidies_paths: false,
    proxies: Proxies::Unknown,
    ports: PortMeaning::Public,
    follows_external_names: Truth::Unknown,
    reads_envoy_kinds: false,
    compiles_with_go: false,
    needs_certificate: false,
};

/// As in 1.9: `internal/gatewayapi/sort.go` and `validate.go`, and `internal/xds/translator`.
const ENVOY_GATEWAY: Behaviour = Behaviour {
    ingress: IngressDialect::Specification,
    hosts: HostChoice::MostSpecificOnPort,
    order: RuleOrder::ExactHeadersFirst,
    regex: Anchoring::Whole,
    tidies_paths: false,
    proxies: Proxies::Fleet,
    ports: PortMeaning::Public,
    follows_external_names: Truth::No,
    reads_envoy_kinds: true,
    compiles_with_go: true,
    needs_certificate: true,
};

/// As in `operator/pkg/model/translation/envoy_virtual_host.go`.
const CILIUM: Behaviour = Behaviour {
    ingress: IngressDialect::Cilium,
    hosts: HostChoice::MostSpecific,
    order: RuleOrder::RegexSecond,
    regex: Anchoring::Whole,
    proxies: Proxies::IngressIdentity,
    needs_certificate: true,
    ..SPECIFICATION
};

/// As in 3.7: `pkg/provider/kubernetes/gateway/httproute.go` and `pkg/muxer/http`.
const TRAEFIK: Behaviour = Behaviour {
    ingress: IngressDialect::Traefik,
    hosts: HostChoice::Pooled,
    order: RuleOrder::Points,
    regex: Anchoring::Anywhere,
    proxies: Proxies::Controller,
    ports: PortMeaning::Container,
    ..SPECIFICATION
};

/// It serves only Ingresses.
const INGRESS_NGINX: Behaviour = Behaviour {
    ingress: IngressDialect::Nginx,
    hosts: HostChoice::MostSpecific,
    tidies_paths: true,
    proxies: Proxies::Controller,
    ..SPECIFICATION
};

impl Controller {
    /// By the `controller` of an IngressClass. Several installations of ingress-nginx in one cluster
    /// each have a name of their own under `k8s.io`.
    pub fn of_ingress_class(name: &str) -> Self {
        match name.split_once('/') {
            Some(("k8s.io", own)) if own != "ingress-gce" => Self::IngressNginx,
            Some(("traefik.io", "ingress-controller")) => Self::Traefik,
            Some(("cilium.io", "ingress-controller")) => Self::Cilium,
            _ => Self::Other,
        }
    }

    pub fn behaviour(self) -> &'static Behaviour {
        match self {
            Self::EnvoyGateway => &ENVOY_GATEWAY,
            Self::Cilium => &CILIUM,
            Self::Traefik => &TRAEFIK,
            Self::IngressNginx => &INGRESS_NGINX,
            Self::Gke | Self::Other | Self::NetworkPlugin => &SPECIFICATION,
        }
    }
}
