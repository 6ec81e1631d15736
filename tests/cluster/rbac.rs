//! The chart grants what crdgate reads, and nothing else.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::support::crds::{self, CILIUM, ENVOY, GATEWAY};
use crate::support::objects::{named, object};
use crate::support::{ControlPlane, Gate, Logged, NAME, Release, eventually, items, text};

/// Every kind that the hooks match, but for the pools that each [`Gate`] has, and one that is only
/// a neighbour.
const KINDS: [(&str, &str); 7] = [
    (
        CILIUM,
        "CiliumBGPAdvertisement CiliumBGPClusterConfig CiliumBGPNodeConfigOverride CiliumBGPPeerConfig \
         CiliumBGPPeeringPolicy CiliumCIDRGroup CiliumClusterwideEnvoyConfig CiliumClusterwideNetworkPolicy \
         CiliumEgressGatewayPolicy CiliumEnvoyConfig CiliumGatewayClassConfig CiliumL2AnnouncementPolicy \
         CiliumLocalRedirectPolicy CiliumNetworkPolicy CiliumNodeConfig CiliumPodIPPool",
    ),
    (
        ENVOY,
        "Backend BackendTrafficPolicy ClientTrafficPolicy EnvoyExtensionPolicy EnvoyPatchPolicy EnvoyProxy \
         HTTPRouteFilter SecurityPolicy",
    ),
    (
        GATEWAY,
        "BackendLBPolicy BackendTLSPolicy GatewayClass Gateway GRPCRoute HTTPRoute ListenerSet ReferenceGrant \
         TCPRoute TLSRoute UDPRoute",
    ),
    (
        "gateway.networking.x-k8s.io",
        "XBackend XBackendTrafficPolicy XListenerSet XMesh",
    ),
    (
        "policy.networking.k8s.io",
        "AdminNetworkPolicy BaselineAdminNetworkPolicy ClusterNetworkPolicy",
    ),
    ("lb.kilic.dev", "LoadBalancer Upstream"),
    ("multicluster.x-k8s.io", "ServiceImport"),
];

/// The `resource.group` names in RBAC or webhook rules.
fn resources(rules: &Value) -> BTreeSet<String> {
    let of_rule = |rule: &Value| -> Vec<_> {
        items(&rule["resources"])
            .map(|name| format!("{}.{}", text(name), text(&rule["apiGroups"][0])))
            .collect()
    };
    items(rules).flat_map(of_rule).collect()
}

/// Without the certificate's Secret, which a Role grants.
fn cluster_wide_requests(plane: &ControlPlane) -> impl Iterator<Item = Logged> {
    plane
        .requests_by(Release::USER)
        .into_iter()
        .filter(|request| !request.uri.contains(&format!("/namespaces/{NAME}/")))
}

#[track_caller]
fn assert_grants_are_what_is_watched(plane: &ControlPlane) -> BTreeSet<String> {
    let granted = resources(
        &plane
            .api
            .get(&named("rbac.authorization.k8s.io/v1", "ClusterRole", NAME))
            .ok()["rules"],
    );
    let requested = |counts: fn(&Logged) -> bool| -> BTreeSet<_> {
        cluster_wide_requests(plane)
            .filter(counts)
            .map(|one| format!("{}.{}", one.resource, one.group))
            .collect()
    };
    eventually(
        || &granted - &requested(|one| one.verb == "watch" && one.succeeded),
        BTreeSet::is_empty,
    );
    assert_eq!(&requested(|_| true) - &granted, BTreeSet::new());
    granted
}

#[test]
#[ignore = "needs kube-apiserver: its audit log shows what was read"]
fn every_watch_is_granted_and_every_grant_is_watched() {
    let plane = ControlPlane::start();
    let of_group = |(group, kinds): (_, &'static str)| {
        kinds
            .split(' ')
            .map(move |kind| crds::open(group, "v1", kind))
    };
    let all: Vec<_> = KINDS
        .into_iter()
        .flat_map(of_group)
        .chain([crds::pools()])
        .collect();
    plane.api.install(&all);
    let Gate {
        plane,
        replicas,
        release,
    } = &mut Gate::start_on(plane, json!({}), 1);
    let installed: BTreeSet<_> = all
        .iter()
        .map(|crd| text(&crd["metadata"]["name"]).to_owned())
        .collect();
    let matched = resources(&plane.api.get(&Release::hooks()[0]).ok()["webhooks"][0]["rules"]);
    assert_eq!(&matched - &installed, BTreeSet::new(), "add these to KINDS");
    let by_default = assert_grants_are_what_is_watched(plane);

    let may_list = |what: &str| {
        let user = format!("--as={}", Release::USER);
        let asked = plane.kubectl(
            &["auth", "can-i", "list", what, "--all-namespaces", &user],
            "",
        );
        asked.status == Some(0)
    };
    assert!(may_list("configmaps/cilium-config") && !may_list("configmaps"));

    let mut secret = named("v1", "Secret", "default/present");
    secret["stringData"] = json!({"note": "no certificate"});
    plane.api.apply(&secret).ok();
    let gateway = |secret: &str| {
        let listener = json!({
            "name": "web",
            "port": 443,
            "protocol": "HTTPS",
            "tls": {"certificateRefs": [{"name": secret}]},
        });
        let spec = json!({"gatewayClassName": "none", "listeners": [listener]});
        plane.api.dry_run(&object(
            &format!("{GATEWAY}/v1"),
            "Gateway",
            "default/edge",
            spec,
        ))
    };
    let missing = "gateway/referent-missing";
    assert!(gateway("absent").is_ok() && !gateway("absent").warns(missing));

    replicas.clear();
    let config = json!({
        "watch": {"secrets": true, "configMaps": true},
        "groups": ["multicluster.x-k8s.io"],
    });
    Release::helm(plane, "upgrade", json!({"config": config})).ok();
    *replicas = release.start(plane, 1);
    let added = &assert_grants_are_what_is_watched(plane) - &by_default;
    assert_eq!(
        Vec::from_iter(added),
        ["secrets.", "serviceimports.multicluster.x-k8s.io"]
    );
    eventually(|| gateway("absent"), |reply| reply.warns(missing));
    assert!(gateway("present").is_ok() && !gateway("present").warns(missing));

    let lists = cluster_wide_requests(plane).filter(|one| one.succeeded && !one.response.is_null());
    // The controllers' ConfigMaps are read whole, and by name.
    let lists = lists.filter(|one| !one.uri.contains("fieldSelector=metadata.name"));
    let shapes: BTreeSet<_> = lists
        .map(|list| format!("{} {}", list.resource, text(&list.response["kind"])))
        .collect();
    assert_eq!(
        Vec::from_iter(shapes),
        [
            "configmaps PartialObjectMetadataList",
            "secrets PartialObjectMetadataList"
        ]
    );
}
