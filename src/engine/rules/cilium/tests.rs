//! Traps and edge cases of the kinds other than network policies.

use serde_json::{Value, json};

use super::examples::{documents, example};
use crate::engine::model::Shape;
use crate::engine::model::finding::Finding;
use crate::engine::model::lookup::Coverage;
use crate::engine::model::release::Version;
use crate::engine::rules::testing::Scene;

/// The findings as `severity name`, joined by commas.
pub fn verdict(scene: &Scene) -> String {
    let brief = |f: &Finding| format!("{} {}", f.severity.as_str(), f.rule.replace("cilium/", ""));
    scene
        .findings()
        .iter()
        .map(brief)
        .collect::<Vec<_>>()
        .join(", ")
}

/// Puts each case in place of the `@` in `template`, and compares its verdict.
#[track_caller]
pub fn assert_verdicts(template: &str, cases: &[(&str, &str)]) {
    for (text, expected) in cases {
        assert_eq!(
            verdict(&Scene::new(&template.replace('@', text))),
            *expected,
            "{text}"
        );
    }
}

fn on_cilium(minor: u32, yaml: &str) -> Scene {
    let mut scene = Scene::new(yaml);
    scene.settings.versions.cilium = Version(1, minor);
    scene
}

const OVERLAPPING: &str = documents!(
    example!(lb_pool "new": "blocks: [{cidr: 10.0.0.0/30}]"),
    example!(lb_pool "old": "blocks: [{start: 10.0.0.3, stop: 10.0.0.9}]", "disabled: true"),
);

#[test]
fn pool_blocks_are_read_as_the_operator_reads_them() {
    assert_verdicts(
        example!(lb_pool "p": "blocks: [@]"),
        &[
            (
                "{start: 10.0.0.9, stop: ''}, {cidr: '', start: 10.0.0.10}",
                "",
            ),
            (
                "{start: 10.0.0.9}, {start: 10.0.0.9}",
                "error lb-pool-self-overlap",
            ),
            ("{start: 'fd00::9', stop: 'FD00::A'}", ""),
            (
                "{start: 'fd00::10', stop: 'fd00::a'}",
                "error lb-pool-range-reversed",
            ),
            ("{cidr: 0.0.0.0/0}, {cidr: '::/0'}", ""),
            (
                "{start: '::ffff:10.0.0.1', stop: 10.0.0.2}",
                "error lb-pool-mixed-families",
            ),
            (
                "{cidr: 10.0.0.0/31, start: junk}",
                "warning lb-pool-cidr-and-range",
            ),
            (
                "{cidr: 10.0.0.9/24}, {start: 10.0.0.1}",
                "warning lb-pool-host-bits, error lb-pool-self-overlap",
            ),
            ("{start: 7}", ""),
        ],
    );
}

#[test]
fn an_overlap_names_the_other_pool_the_loser_and_the_override() {
    let mut scene = Scene::new(OVERLAPPING);
    scene.others[0]["metadata"]["creationTimestamp"] = json!("2025-02-01T00:00:00Z");
    let message = scene.findings().remove(0).message;
    for part in [
        "\"old\"",
        "from this pool",
        "crdgate.dev/break-glass",
        "crdgate.dev/ignore: cilium/lb-pool-overlap",
    ] {
        assert!(message.contains(part), "{message}");
    }
    scene.object["metadata"]["creationTimestamp"] = json!("2025-01-01T00:00:00Z");
    assert!(scene.findings()[0].message.contains("from that pool"));
}

#[test]
fn an_overlap_only_warns_when_the_other_pool_may_not_count() {
    let doubts: [fn(&mut Scene); 4] = [
        |scene| scene.others[0]["metadata"]["deletionTimestamp"] = json!("2025-02-01T00:00:00Z"),
        |scene| {
            scene.others[0]["status"] =
                json!({"conditions": [{"type": "cilium.io/PoolConflict", "status": "True"}]})
        },
        |scene| scene.others[0]["spec"]["blocks"] = json!([{"start": "10.0.0.3"}, {}]),
        |scene| scene.coverage = Coverage::Stale,
    ];
    for doubt in doubts {
        let mut scene = Scene::new(OVERLAPPING);
        assert_eq!(verdict(&scene), "error lb-pool-overlap");
        doubt(&mut scene);
        assert_eq!(verdict(&scene), "warning lb-pool-overlap");
    }
}

#[test]
fn a_terminating_pool_does_not_hide_a_live_one() {
    let mut scene = Scene::new(OVERLAPPING);
    let mut leaving = scene.others[0].clone();
    leaving["metadata"] = json!({"name": "leaving", "deletionTimestamp": "2025-02-01T00:00:00Z"});
    scene.others.push(leaving);
    assert_eq!(verdict(&scene), "error lb-pool-overlap");
}

#[test]
fn a_pool_does_not_conflict_with_its_stored_version() {
    let scene = Scene::new(&OVERLAPPING.replace("name: old", "name: new"));
    assert_eq!(
        verdict(&Scene {
            shape: Shape::Patch,
            ..scene
        }),
        ""
    );
}

#[test]
fn nested_blocks_are_not_compared_pair_by_pair() {
    const BLOCKS: u32 = 5000;
    let address = |number: u32| std::net::Ipv4Addr::from(number).to_string();
    let mut scene = Scene {
        shape: Shape::Patch,
        ..Scene::new(&OVERLAPPING.replace("name: old", "name: new"))
    };
    let nested = (0..BLOCKS).map(|n| json!({"start": address(n), "stop": address(4 * BLOCKS - n)}));
    scene.object["spec"]["blocks"] = nested.collect::<Value>();
    scene.others[0]["spec"]["blocks"] = (0..BLOCKS)
        .map(|n| json!({"start": address(BLOCKS + 2 * n)}))
        .collect::<Value>();
    assert_eq!(scene.findings().len(), BLOCKS as usize - 1);
}

#[test]
fn only_the_gateways_in_use_are_checked() {
    let policy = example!(egress: "egressGateway: {interface: ens5, egressIP: 10.0.0.1}", "egressGateways: @");
    assert_verdicts(
        policy,
        &[
            ("[]", "error egress-interface-and-ip"),
            ("[{interface: '', egressIP: 10.0.0.2}, {egressIP: ''}]", ""),
            ("[{egressIP: 10.0.0.02}]", "error invalid-address"),
            (
                "[{nodeSelector: {matchLabels: {'a b': c}}}]",
                "warning invalid-selector",
            ),
        ],
    );
    assert_eq!(
        verdict(&Scene {
            shape: Shape::Patch,
            ..Scene::new(&policy.replace('@', "null"))
        }),
        ""
    );
}

#[test]
fn an_exclusion_need_only_touch_a_destination() {
    assert_verdicts(
        example!(egress: "destinationCIDRs: [10.2.0.0/16, 10.0.0.0/16]", "excludedCIDRs: [@]"),
        &[
            ("10.0.0.0/8, 10.2.255.255/32", ""),
            ("10.1.0.0/16", "warning egress-excluded-outside"),
        ],
    );
}

#[test]
fn a_redirect_with_no_stated_namespace_may_land_in_any() {
    let policy = example!(redirect: "redirectFrontend: {serviceMatcher: {serviceName: s, namespace: x, toPorts: []}}");
    assert_eq!(
        verdict(&Scene::new(policy)),
        "error redirect-service-namespace"
    );
    assert_eq!(
        verdict(&Scene::new(&policy.replace(", namespace: infra", ""))),
        ""
    );
}

#[test]
fn redirect_ports_need_names_only_when_there_are_several() {
    assert_verdicts(
        example!(redirect:
            "redirectFrontend: {addressMatcher: {ip: 10.0.0.1, toPorts: [@]}}",
            "redirectBackend: {toPorts: [{port: '1', name: a_b}]}"),
        &[
            ("{port: '1'}", ""),
            (
                "{port: '1', name: a}, {port: '2', name: b}",
                "error redirect-port-name",
            ),
        ],
    );
}

#[test]
fn only_ipv6_limits_the_number_of_node_blocks() {
    assert_verdicts(
        example!(pod_pool "p": "@"),
        &[
            ("ipv4: {cidrs: [10.0.0.0/8], maskSize: 30}", ""),
            (
                "ipv4: {cidrs: [10.0.0.0/8, 11.0.0.0/25], maskSize: 24}",
                "error pod-pool-mask-size",
            ),
            ("ipv6: {cidrs: ['fd00::/8'], maskSize: 24}", ""),
            (
                "ipv6: {cidrs: ['fd00::/8'], maskSize: 25}",
                "error pod-pool-mask-size",
            ),
        ],
    );
}

#[test]
fn the_mask_of_a_pool_that_never_loaded_can_be_repaired() {
    assert_verdicts(
        documents!(
            example!(pod_pool "p": "ipv6: {cidrs: ['fd00::/48'], maskSize: 64}"),
            example!(pod_pool "p": "ipv6: {cidrs: ['fd00::/48'], maskSize: @}"),
        ),
        &[
            ("60", "error pod-pool-mask-changed"),
            ("120", "warning pod-pool-mask-changed"),
        ],
    );
}

#[test]
fn older_releases_only_warn_of_what_they_accepted() {
    for (yaml, minor, rule) in [
        (
            example!(lb_pool "p": "cidrs: [{cidr: 10.0.0.0/24}]"),
            16,
            "lb-pool-removed-cidrs",
        ),
        (
            example!(pod_pool "p": "ipv4: {cidrs: [10.0.0.0/016]}"),
            20,
            "invalid-cidr",
        ),
        (example!(policy: "ingress: []"), 17, "policy-no-rules"),
        (
            example!(policy: "ingress: [{fromEndpoints: [{matchLabels: {$host: ''}}]}]"),
            20,
            "invalid-selector",
        ),
        (
            example!(policy: "egress: [{toCIDRSet: [{cidr: 10.0.0.0/9, except: [10.0.0.0/8]}]}]"),
            20,
            "policy-except-outside-cidr",
        ),
    ] {
        assert_eq!(verdict(&on_cilium(minor, yaml)), format!("error {rule}"));
        assert_eq!(
            verdict(&on_cilium(minor - 1, yaml)),
            format!("warning {rule}")
        );
    }
}

#[test]
fn bgp_rules_are_silent_about_what_they_cannot_see() {
    let config = example!(bgp_cluster "c": "bgpInstances: [{name: i, peers: [{name: p, peerConfigRef: {name: x}}]}]");
    let scene = || Scene::new(config);
    assert_eq!(
        verdict(&scene()),
        "error bgp-peer-no-address, warning bgp-no-local-asn, warning bgp-peer-config-missing"
    );
    assert_eq!(
        verdict(&Scene {
            coverage: Coverage::Partial,
            ..scene()
        }),
        "error bgp-peer-no-address"
    );
    assert_eq!(
        verdict(&Scene {
            shape: Shape::Patch,
            ..scene()
        }),
        "warning bgp-peer-config-missing"
    );
}

#[test]
fn an_override_matches_peers_within_their_instance() {
    assert_verdicts(
        documents!(
            example!(bgp_override: "bgpInstances: [{name: @, peers: [{name: p}]}]"),
            example!(bgp_cluster "c": "bgpInstances: [{name: a, peers: [{name: p}]}, {name: b}]"),
        ),
        &[("a", ""), ("b", "warning bgp-override-unmatched")],
    );
}

#[test]
fn cluster_configs_clash_on_equal_or_empty_selectors() {
    let clash = "warning bgp-cluster-config-overlap";
    assert_verdicts(
        documents!(
            example!(bgp_cluster "a": "nodeSelector: @"),
            example!(bgp_cluster "b": "nodeSelector: {matchLabels: {row: east}}"),
        ),
        &[
            ("{matchLabels: {row: west}}", ""),
            ("{matchLabels: {row: east}, matchExpressions: []}", clash),
            ("{}", clash),
        ],
    );
}
