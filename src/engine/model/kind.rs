//! The kinds that rules check or read as neighbours, each described by one row of one table.
//!
//! A row's [`Sort`] decides the kind's node, and with that its edges, tags and dependants. Its
//! [`Watching`] decides how a cluster is asked for it, and the chart's RBAC is made from that.

use serde_json::Value;

use super::json;

pub const GATEWAY_GROUP: &str = "gateway.networking.k8s.io";
pub const GATEWAY_EXPERIMENTAL_GROUP: &str = "gateway.networking.x-k8s.io";
pub const ENVOY_GROUP: &str = "gateway.envoyproxy.io";
pub const CILIUM_GROUP: &str = "cilium.io";
pub const TIERS_GROUP: &str = "policy.networking.k8s.io";
pub const LB_GROUP: &str = "lb.kilic.dev";

pub const FAMILY_GROUPS: [&str; 5] = [
    GATEWAY_GROUP,
    GATEWAY_EXPERIMENTAL_GROUP,
    ENVOY_GROUP,
    CILIUM_GROUP,
    LB_GROUP,
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
pub enum KindScope {
    Namespaced,
    Cluster,
}

/// What the graph reads a kind as. Kinds of one sort differ only in how they spell it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sort {
    Namespace,
    Service,
    EndpointSlice,
    /// What has pods, or is one.
    Workload,
    Machine,
    NetworkPolicy,
    /// Keys with values that others refer to.
    Data,
    Binding,
    Monitor,
    /// Has the API server call Services.
    Webhooks,
    LocalRedirect,
    Certificate,
    Issuer,
    Class,
    Gateway,
    ListenerSet,
    Route,
    Ingress,
    IngressClass,
    Middleware,
    Grant,
    /// A policy that has targets.
    Policy,
    Backend,
    Proxy,
    ExtensionFilter,
    LbPool,
    PodPool,
    BgpConfig,
    PeerConfig,
    Announcement,
    /// Only its name, its references and what it installs.
    Opaque,
    /// No other object's verdict depends on it, so the graph leaves it out.
    Alone,
}

/// Whether a cluster's objects of a kind are read. Those that are not stay unknown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Watching {
    Always,
    /// Unless `watch.workloads` is off.
    WithWorkloads,
    /// Only the metadata, and only if `watch` asks for the kind.
    Names,
    /// If its CRD is installed.
    Installed,
    /// If its CRD is installed and `groups` has its group.
    Guarded,
    Never,
}

macro_rules! kinds {
    ($($group:expr => {
        $($name:ident $plural:literal $scope:ident $sort:ident $watching:ident,)*
    })*) => {
        /// Variants are spelled as the `kind` field is.
        #[allow(clippy::upper_case_acronyms)]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum Kind { $($($name,)*)* }

        impl Kind {
            pub const ALL: &[Kind] = &[$($(Kind::$name,)*)*];

            pub fn group(self) -> &'static str { match self { $($(Kind::$name => $group,)*)* } }
            pub fn name(self) -> &'static str { match self { $($(Kind::$name => stringify!($name),)*)* } }
            pub fn plural(self) -> &'static str { match self { $($(Kind::$name => $plural,)*)* } }
            pub fn scope(self) -> KindScope { match self { $($(Kind::$name => KindScope::$scope,)*)* } }
            pub const fn sort(self) -> Sort { match self { $($(Kind::$name => Sort::$sort,)*)* } }
            pub fn watching(self) -> Watching { match self { $($(Kind::$name => Watching::$watching,)*)* } }

            pub fn find(group: &str, kind: &str) -> Option<Kind> {
                let found = match kind { $($(stringify!($name) => Kind::$name,)*)* _ => return None };
                (found.group() == group).then_some(found)
            }
        }
    };
}

kinds! {
    "" => {
        Namespace "namespaces" Cluster Namespace Always,
        Service "services" Namespaced Service Always,
        // A cluster mirrors these into EndpointSlices.
        Endpoints "endpoints" Namespaced EndpointSlice Never,
        Secret "secrets" Namespaced Data Names,
        ConfigMap "configmaps" Namespaced Data Names,
        // Pods change too often to watch.
        Pod "pods" Namespaced Workload Never,
        Node "nodes" Cluster Machine WithWorkloads,
    }
    "apps" => {
        Deployment "deployments" Namespaced Workload WithWorkloads,
        StatefulSet "statefulsets" Namespaced Workload WithWorkloads,
        DaemonSet "daemonsets" Namespaced Workload WithWorkloads,
        // In a cluster these repeat their Deployments, ten revisions over.
        ReplicaSet "replicasets" Namespaced Workload Never,
    }
    "batch" => {
        Job "jobs" Namespaced Workload WithWorkloads,
        CronJob "cronjobs" Namespaced Workload WithWorkloads,
    }
    "discovery.k8s.io" => {
        EndpointSlice "endpointslices" Namespaced EndpointSlice WithWorkloads,
    }
    "networking.k8s.io" => {
        NetworkPolicy "networkpolicies" Namespaced NetworkPolicy Always,
        Ingress "ingresses" Namespaced Ingress Always,
        IngressClass "ingressclasses" Cluster IngressClass Always,
    }
    "traefik.io" => {
        Middleware "middlewares" Namespaced Middleware Guarded,
    }
    TIERS_GROUP => {
        ClusterNetworkPolicy "clusternetworkpolicies" Cluster NetworkPolicy Installed,
        AdminNetworkPolicy "adminnetworkpolicies" Cluster NetworkPolicy Installed,
        BaselineAdminNetworkPolicy "baselineadminnetworkpolicies" Cluster NetworkPolicy Installed,
    }
    "rbac.authorization.k8s.io" => {
        // Who may read bindings can map every permission.
        RoleBinding "rolebindings" Namespaced Binding Never,
        ClusterRoleBinding "clusterrolebindings" Cluster Binding Never,
    }
    "admissionregistration.k8s.io" => {
        ValidatingWebhookConfiguration "validatingwebhookconfigurations" Cluster Webhooks WithWorkloads,
        MutatingWebhookConfiguration "mutatingwebhookconfigurations" Cluster Webhooks WithWorkloads,
    }
    "apiregistration.k8s.io" => {
        APIService "apiservices" Cluster Webhooks WithWorkloads,
    }
    "cert-manager.io" => {
        Certificate "certificates" Namespaced Certificate Guarded,
        Issuer "issuers" Namespaced Issuer Guarded,
        ClusterIssuer "clusterissuers" Cluster Issuer Guarded,
    }
    "monitoring.coreos.com" => {
        PodMonitor "podmonitors" Namespaced Monitor Guarded,
        ServiceMonitor "servicemonitors" Namespaced Monitor Guarded,
    }
    "certificates.k8s.io" => {
        ClusterTrustBundle "clustertrustbundles" Cluster Opaque Never,
    }
    "multicluster.x-k8s.io" => {
        ServiceImport "serviceimports" Namespaced Service Guarded,
    }
    GATEWAY_GROUP => {
        GatewayClass "gatewayclasses" Cluster Class Guarded,
        Gateway "gateways" Namespaced Gateway Guarded,
        ListenerSet "listenersets" Namespaced ListenerSet Guarded,
        HTTPRoute "httproutes" Namespaced Route Guarded,
        GRPCRoute "grpcroutes" Namespaced Route Guarded,
        TLSRoute "tlsroutes" Namespaced Route Guarded,
        TCPRoute "tcproutes" Namespaced Route Guarded,
        UDPRoute "udproutes" Namespaced Route Guarded,
        ReferenceGrant "referencegrants" Namespaced Grant Guarded,
        BackendTLSPolicy "backendtlspolicies" Namespaced Policy Guarded,
        BackendLBPolicy "backendlbpolicies" Namespaced Policy Guarded,
    }
    GATEWAY_EXPERIMENTAL_GROUP => {
        XBackendTrafficPolicy "xbackendtrafficpolicies" Namespaced Policy Guarded,
    }
    ENVOY_GROUP => {
        Backend "backends" Namespaced Backend Guarded,
        BackendTrafficPolicy "backendtrafficpolicies" Namespaced Policy Guarded,
        ClientTrafficPolicy "clienttrafficpolicies" Namespaced Policy Guarded,
        EnvoyExtensionPolicy "envoyextensionpolicies" Namespaced Policy Guarded,
        EnvoyGateway "envoygateways" Cluster Opaque Never,
        EnvoyPatchPolicy "envoypatchpolicies" Namespaced Policy Guarded,
        EnvoyProxy "envoyproxies" Namespaced Proxy Guarded,
        HTTPRouteFilter "httproutefilters" Namespaced ExtensionFilter Guarded,
        SecurityPolicy "securitypolicies" Namespaced Policy Guarded,
    }
    CILIUM_GROUP => {
        CiliumNetworkPolicy "ciliumnetworkpolicies" Namespaced NetworkPolicy Guarded,
        CiliumClusterwideNetworkPolicy "ciliumclusterwidenetworkpolicies" Cluster NetworkPolicy Guarded,
        CiliumCIDRGroup "ciliumcidrgroups" Cluster Opaque Guarded,
        CiliumLoadBalancerIPPool "ciliumloadbalancerippools" Cluster LbPool Guarded,
        CiliumL2AnnouncementPolicy "ciliuml2announcementpolicies" Cluster Announcement Guarded,
        CiliumEgressGatewayPolicy "ciliumegressgatewaypolicies" Cluster Alone Never,
        CiliumLocalRedirectPolicy "ciliumlocalredirectpolicies" Namespaced LocalRedirect Guarded,
        CiliumEnvoyConfig "ciliumenvoyconfigs" Namespaced Opaque Guarded,
        CiliumClusterwideEnvoyConfig "ciliumclusterwideenvoyconfigs" Cluster Opaque Guarded,
        CiliumPodIPPool "ciliumpodippools" Cluster PodPool Guarded,
        CiliumBGPClusterConfig "ciliumbgpclusterconfigs" Cluster BgpConfig Guarded,
        CiliumBGPPeerConfig "ciliumbgppeerconfigs" Cluster PeerConfig Guarded,
        CiliumBGPAdvertisement "ciliumbgpadvertisements" Cluster Announcement Guarded,
        CiliumBGPNodeConfigOverride "ciliumbgpnodeconfigoverrides" Cluster BgpConfig Guarded,
    }
    // In a cluster, what runs says more than what these are to install.
    "helm.toolkit.fluxcd.io" => {
        HelmRelease "helmreleases" Namespaced Opaque Never,
    }
    "source.toolkit.fluxcd.io" => {
        OCIRepository "ocirepositories" Namespaced Opaque Never,
    }
    "argoproj.io" => {
        Application "applications" Namespaced Opaque Never,
    }
    "kustomize.config.k8s.io" => {
        Kustomization "kustomizations" Cluster Opaque Never,
    }
    LB_GROUP => {
        LoadBalancer "loadbalancers" Namespaced Alone Never,
        Upstream "upstreams" Namespaced Opaque Guarded,
    }
}

/// The kinds of one sort, in the table's order, as a constant.
macro_rules! kinds_of {
    ($sort:ident) => {{
        const FOUND: ([Kind; Kind::ALL.len()], usize) = gather(Sort::$sort);
        FOUND.0.split_at(FOUND.1).0
    }};
}

/// An array that starts with the kinds of this sort, and their number.
const fn gather(sort: Sort) -> ([Kind; Kind::ALL.len()], usize) {
    let mut found = [Kind::Namespace; Kind::ALL.len()];
    let mut count = 0;
    let mut rest = Kind::ALL;
    while let [kind, later @ ..] = rest {
        if kind.sort() as u8 == sort as u8 {
            found[count] = *kind;
            count += 1;
        }
        rest = later;
    }
    (found, count)
}

pub const ROUTES: &[Kind] = kinds_of!(Route);
pub const WORKLOADS: &[Kind] = kinds_of!(Workload);
pub const NETWORK_POLICIES: &[Kind] = kinds_of!(NetworkPolicy);
pub const WEBHOOKS: &[Kind] = kinds_of!(Webhooks);
pub const MONITORS: &[Kind] = kinds_of!(Monitor);
pub const ATTACHED_POLICIES: &[Kind] = kinds_of!(Policy);

/// The routes that have matches and filters.
pub const HTTP_ROUTES: &[Kind] = &[Kind::HTTPRoute, Kind::GRPCRoute];

pub const LISTENER_OWNERS: &[Kind] = &[Kind::Gateway, Kind::ListenerSet];

impl Kind {
    pub fn is_route(self) -> bool {
        self.sort() == Sort::Route
    }

    pub fn is_attached_policy(self) -> bool {
        self.sort() == Sort::Policy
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
        // Quicker than `split_once`, and a review comes here a dozen times.
        let (group, version) = match memchr::memchr(b'/', api_version.as_bytes()) {
            Some(slash) => (&api_version[..slash], &api_version[slash + 1..]),
            None => ("", api_version),
        };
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
