//! Writes the YAML of the rules' examples, so that each states only its `spec`.

/// `example!(kind: "line of spec", ...)`. Where a name may follow the kind, it tells neighbours apart.
macro_rules! example {
    // A policy for the pods of one application, given its directions.
    (policy: $($line:expr),*) => {
        example!(namespaced_policy: "endpointSelector: {matchLabels: {app: store}}" $(, $line)*)
    };
    // A policy with one `toPorts` entry, given that entry's fields.
    (to_ports $direction:literal: $first:literal $(, $line:literal)*) => {
        example!(policy: concat!($direction, ":"), "- toPorts:", concat!("  - ", $first) $(, concat!("    ", $line))*)
    };
    (namespaced_policy: $($line:expr),*) => {
        example!(@ "v2", "CiliumNetworkPolicy", "store, namespace: retail" $(, $line)*)
    };
    (clusterwide_policy: $($line:expr),*) => {
        example!(@ "v2", "CiliumClusterwideNetworkPolicy", "nodes" $(, $line)*)
    };
    (cidr_group $name:literal: $($line:expr),*) => { example!(@ "v2", "CiliumCIDRGroup", $name $(, $line)*) };
    (lb_pool $name:literal: $($line:expr),*) => { example!(@ "v2", "CiliumLoadBalancerIPPool", $name $(, $line)*) };
    (pod_pool $name:literal: $($line:expr),*) => { example!(@ "v2alpha1", "CiliumPodIPPool", $name $(, $line)*) };
    (l2: $($line:expr),*) => { example!(@ "v2alpha1", "CiliumL2AnnouncementPolicy", "office" $(, $line)*) };
    (egress: $($line:expr),*) => { example!(@ "v2", "CiliumEgressGatewayPolicy", "to-bank" $(, $line)*) };
    (redirect: $($line:expr),*) => {
        example!(@ "v2", "CiliumLocalRedirectPolicy", "node-dns, namespace: infra" $(, $line)*)
    };
    (bgp_cluster $name:literal: $($line:expr),*) => { example!(@ "v2", "CiliumBGPClusterConfig", $name $(, $line)*) };
    (bgp_peer $name:literal: $($line:expr),*) => { example!(@ "v2", "CiliumBGPPeerConfig", $name $(, $line)*) };
    (bgp_advertisement: $($line:expr),*) => { example!(@ "v2", "CiliumBGPAdvertisement", "public" $(, $line)*) };
    (bgp_override: $($line:expr),*) => { example!(@ "v2", "CiliumBGPNodeConfigOverride", "worker-1" $(, $line)*) };
    (@ $version:literal, $kind:literal, $name:literal $(, $line:expr)*) => {
        concat!(
            "apiVersion: cilium.io/", $version, "\nkind: ", $kind, "\nmetadata: {name: ", $name, "}\nspec:\n",
            $("  ", $line, "\n"),*
        )
    };
}

/// An example and its neighbours.
macro_rules! documents {
    ($first:expr $(, $other:expr)+ $(,)?) => { concat!($first $(, "---\n", $other)+) };
}

pub(super) use {documents, example};
