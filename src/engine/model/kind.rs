//! The kinds that rules check or read as neighbours.

use serde_json::Value;

use super::json;

pub const GATEWAY_GROUP: &str = "gateway.networking.k8s.io";
pub const GATEWAY_EXPERIMENTAL_GROUP: &str = "gateway.networking.x-k8s.io";
pub const ENVOY_GROUP: &str = "gateway.envoyproxy.io";
pub const CILIUM_GROUP: &str = "cilium.io";
pub const LB_GROUP: &str = "lb.kilic.dev";

pub const FAMILY_GROUPS: [&str; 5] = [
    GATEWAY_GROUP,
    GATEWAY_EXPERIMENTAL_GROUP,
    ENVOY_GROUP,
    CILIUM_GROUP,
    LB_GROUP,
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
pub enum Scope {
    Namespaced,
    Cluster,
}

macro_rules! kinds {
    ($($group:expr => { $($name:ident $plural:literal $scope:ident,)* })*) => {
        /// Variants are spelled as the `kind` field is.
        #[allow(clippy::upper_case_acronyms)]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum Kind { $($($name,)*)* }

        impl Kind {
            pub const ALL: &[Kind] = &[$($(Kind::$name,)*)*];

            pub fn group(self) -> &'static str { match self { $($(Kind::$name => $group,)*)* } }
            pub fn name(self) -> &'static str { match self { $($(Kind::$name => stringify!($name),)*)* } }
            pub fn plural(self) -> &'static str { match self { $($(Kind::$name => $plural,)*)* } }
            pub fn scope(self) -> Scope { match self { $($(Kind::$name => Scope::$scope,)*)* } }

            pub fn find(group: &str, kind: &str) -> Option<Kind> {
                let found = match kind { $($(stringify!($name) => Kind::$name,)*)* _ => return None };
                (found.group() == group).then_some(found)
            }
        }
    };
}

kinds! {
    "" => {
        Namespace "namespaces" Cluster,
        Service "services" Namespaced,
        Secret "secrets" Namespaced,
        ConfigMap "configmaps" Namespaced,
        Pod "pods" Namespaced,
        Node "nodes" Cluster,
    }
    "apps" => {
        Deployment "deployments" Namespaced,
        StatefulSet "statefulsets" Namespaced,
        DaemonSet "daemonsets" Namespaced,
    }
    "batch" => {
        Job "jobs" Namespaced,
        CronJob "cronjobs" Namespaced,
    }
    "discovery.k8s.io" => {
        EndpointSlice "endpointslices" Namespaced,
    }
    "networking.k8s.io" => {
        NetworkPolicy "networkpolicies" Namespaced,
    }
    "rbac.authorization.k8s.io" => {
        RoleBinding "rolebindings" Namespaced,
        ClusterRoleBinding "clusterrolebindings" Cluster,
    }
    "monitoring.coreos.com" => {
        PodMonitor "podmonitors" Namespaced,
        ServiceMonitor "servicemonitors" Namespaced,
    }
    "certificates.k8s.io" => {
        ClusterTrustBundle "clustertrustbundles" Cluster,
    }
    "multicluster.x-k8s.io" => {
        ServiceImport "serviceimports" Namespaced,
    }
    GATEWAY_GROUP => {
        GatewayClass "gatewayclasses" Cluster,
        Gateway "gateways" Namespaced,
        ListenerSet "listenersets" Namespaced,
        HTTPRoute "httproutes" Namespaced,
        GRPCRoute "grpcroutes" Namespaced,
        TLSRoute "tlsroutes" Namespaced,
        TCPRoute "tcproutes" Namespaced,
        UDPRoute "udproutes" Namespaced,
        ReferenceGrant "referencegrants" Namespaced,
        BackendTLSPolicy "backendtlspolicies" Namespaced,
        BackendLBPolicy "backendlbpolicies" Namespaced,
    }
    GATEWAY_EXPERIMENTAL_GROUP => {
        XBackendTrafficPolicy "xbackendtrafficpolicies" Namespaced,
    }
    ENVOY_GROUP => {
        Backend "backends" Namespaced,
        BackendTrafficPolicy "backendtrafficpolicies" Namespaced,
        ClientTrafficPolicy "clienttrafficpolicies" Namespaced,
        EnvoyExtensionPolicy "envoyextensionpolicies" Namespaced,
        EnvoyGateway "envoygateways" Cluster,
        EnvoyPatchPolicy "envoypatchpolicies" Namespaced,
        EnvoyProxy "envoyproxies" Namespaced,
        HTTPRouteFilter "httproutefilters" Namespaced,
        SecurityPolicy "securitypolicies" Namespaced,
    }
    CILIUM_GROUP => {
        CiliumNetworkPolicy "ciliumnetworkpolicies" Namespaced,
        CiliumClusterwideNetworkPolicy "ciliumclusterwidenetworkpolicies" Cluster,
        CiliumCIDRGroup "ciliumcidrgroups" Cluster,
        CiliumLoadBalancerIPPool "ciliumloadbalancerippools" Cluster,
        CiliumL2AnnouncementPolicy "ciliuml2announcementpolicies" Cluster,
        CiliumEgressGatewayPolicy "ciliumegressgatewaypolicies" Cluster,
        CiliumLocalRedirectPolicy "ciliumlocalredirectpolicies" Namespaced,
        CiliumEnvoyConfig "ciliumenvoyconfigs" Namespaced,
        CiliumClusterwideEnvoyConfig "ciliumclusterwideenvoyconfigs" Cluster,
        CiliumPodIPPool "ciliumpodippools" Cluster,
        CiliumBGPClusterConfig "ciliumbgpclusterconfigs" Cluster,
        CiliumBGPPeerConfig "ciliumbgppeerconfigs" Cluster,
        CiliumBGPAdvertisement "ciliumbgpadvertisements" Cluster,
        CiliumBGPNodeConfigOverride "ciliumbgpnodeconfigoverrides" Cluster,
    }
    "helm.toolkit.fluxcd.io" => {
        HelmRelease "helmreleases" Namespaced,
    }
    "source.toolkit.fluxcd.io" => {
        OCIRepository "ocirepositories" Namespaced,
    }
    "argoproj.io" => {
        Application "applications" Namespaced,
    }
    "kustomize.config.k8s.io" => {
        Kustomization "kustomizations" Cluster,
    }
    LB_GROUP => {
        LoadBalancer "loadbalancers" Namespaced,
        Upstream "upstreams" Namespaced,
    }
}

pub const ROUTES: &[Kind] = &[
    Kind::HTTPRoute,
    Kind::GRPCRoute,
    Kind::TLSRoute,
    Kind::TCPRoute,
    Kind::UDPRoute,
];

/// The routes that have matches and filters.
pub const HTTP_ROUTES: &[Kind] = &[Kind::HTTPRoute, Kind::GRPCRoute];

pub const LISTENER_OWNERS: &[Kind] = &[Kind::Gateway, Kind::ListenerSet];

/// What has pods, or is one.
pub const WORKLOADS: &[Kind] = &[
    Kind::Deployment,
    Kind::StatefulSet,
    Kind::DaemonSet,
    Kind::CronJob,
    Kind::Job,
    Kind::Pod,
];

pub const NETWORK_POLICIES: &[Kind] = &[
    Kind::NetworkPolicy,
    Kind::CiliumNetworkPolicy,
    Kind::CiliumClusterwideNetworkPolicy,
];

pub const MONITORS: &[Kind] = &[Kind::PodMonitor, Kind::ServiceMonitor];

/// The policies that have targets.
pub const ATTACHED_POLICIES: &[Kind] = &[
    Kind::BackendTLSPolicy,
    Kind::BackendTrafficPolicy,
    Kind::ClientTrafficPolicy,
    Kind::EnvoyExtensionPolicy,
    Kind::SecurityPolicy,
    Kind::EnvoyPatchPolicy,
    Kind::BackendLBPolicy,
    Kind::XBackendTrafficPolicy,
];

impl Kind {
    pub fn is_route(self) -> bool {
        ROUTES.contains(&self)
    }

    pub fn is_attached_policy(self) -> bool {
        ATTACHED_POLICIES.contains(&self)
    }

    /// Whether a policy's `targetSelectors` can pick it.
    pub fn is_selectable(self) -> bool {
        self.is_route() || LISTENER_OWNERS.contains(&self)
    }

    pub fn of(object: &Value) -> Option<Kind> {
        let gvk = Gvk::of(object)?;
        Kind::find(gvk.group, gvk.kind)
    }
}

impl std::fmt::Display for Kind {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.name())
    }
}

/// Group, version and kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Gvk<'a> {
    pub group: &'a str,
    pub version: &'a str,
    pub kind: &'a str,
}

impl<'a> Gvk<'a> {
    pub fn new(api_version: &'a str, kind: &'a str) -> Self {
        let (group, version) = api_version.split_once('/').unwrap_or(("", api_version));
        Self {
            group,
            version,
            kind,
        }
    }

    pub fn of(object: &'a Value) -> Option<Self> {
        let text = |field| {
            json::field(object, field)
                .and_then(Value::as_str)
                .filter(|text| !text.is_empty())
        };
        Some(Self::new(text("apiVersion")?, text("kind")?))
    }

    pub fn api_version(&self) -> String {
        match self.group {
            "" => self.version.to_owned(),
            group => format!("{group}/{}", self.version),
        }
    }
}
