//! Traps and edge cases of network policies.

use crate::engine::model::Shape;
use crate::engine::rules::cilium::examples::example;
use crate::engine::rules::cilium::tests::{assert_verdicts, verdict};
use crate::engine::rules::testing::Scene;

#[test]
fn an_empty_direction_is_told_how_to_deny_by_default() {
    for direction in ["ingress", "egress"] {
        let finding = Scene::new(&example!(policy: "@: []").replace('@', direction))
            .findings()
            .remove(0);
        assert_eq!(finding.path.to_string(), format!("spec.{direction}"));
        assert!(
            finding.message.contains(&format!("`{direction}: [{{}}]`")),
            "{}",
            finding.message
        );
    }
}

#[test]
fn a_rule_needs_one_entry_in_any_direction() {
    assert_verdicts(
        example!(policy: "ingress: []", "@"),
        &[
            ("egressDeny: [{}]", ""),
            ("egress: null", "error policy-no-rules"),
            (
                "enableDefaultDeny: {ingress: true}",
                "error policy-no-rules",
            ),
        ],
    );
}

#[test]
fn a_patch_may_add_to_spec_but_replaces_specs() {
    let patch = |yaml: &str| Scene {
        shape: Shape::Patch,
        ..Scene::new(yaml)
    };
    assert_eq!(verdict(&patch(example!(policy: "ingress: []"))), "");
    let specs = format!(
        "{}specs: [{{ingress: []}}]",
        example!(policy: "ingress: []")
    );
    assert_eq!(
        patch(&specs).lines(),
        ["error cilium/policy-no-rules specs[0].ingress"]
    );
}

#[test]
fn only_filled_lists_combine() {
    assert_verdicts(
        example!(policy: "egress: [{@}]"),
        &[
            ("toServices: [{}], toPorts: [{}], toGroups: []", ""),
            (
                "toServices: [{}], toFQDNs: [{}]",
                "error policy-mixed-peers",
            ),
            (
                "toEndpoints: [{}], toEntities: []",
                "warning policy-empty-peer-list",
            ),
            ("toEndpoints: [], toFQDNs: [], toPorts: [{}]", ""),
            ("icmps: [{}], toPorts: []", ""),
            ("icmps: [{}], toPorts: [{}]", "error policy-icmp-with-ports"),
        ],
    );
}

#[test]
fn fields_that_the_server_prunes_from_deny_entries_do_not_count() {
    assert_verdicts(
        example!(policy: "egressDeny: [{@}]"),
        &[
            ("toEndpoints: [{}], toFQDNs: [{}]", ""),
            ("toPorts: [{rules: {dns: [{}]}}]", ""),
        ],
    );
}

#[test]
fn exceptions_are_compared_with_a_cidr_only() {
    assert_verdicts(
        example!(policy: "ingress: [{fromCIDRSet: [{@}]}]"),
        &[
            ("cidr: 10.0.0.9/24, except: [10.0.0.0/24]", ""),
            (
                "cidr: '::/0', except: [10.0.0.0/24]",
                "error policy-except-outside-cidr",
            ),
            ("cidrGroupSelector: {}, except: [10.0.0.0/24]", ""),
            (
                "cidrGroupSelector: {}, except: [10.0.0.0/024]",
                "error invalid-cidr",
            ),
        ],
    );
}

#[test]
fn a_name_skips_the_checks_on_numbers() {
    assert_verdicts(
        example!(to_ports "egress": "ports: [{@}]"),
        &[
            ("port: '0x1f', protocol: ESP, endPort: 2", ""),
            (
                "port: '00', protocol: ESP",
                "error policy-port-on-portless-protocol",
            ),
            ("port: '2_000', endPort: 0", ""),
            ("port: '2_000', endPort: 1999", "warning policy-port-range"),
            ("port: '09'", "error policy-invalid-port"),
            ("protocol: VRRP", "warning policy-needs-agent-flag"),
        ],
    );
}

#[test]
fn icmp_types_belong_to_a_family() {
    assert_verdicts(
        example!(policy: "egress: [{icmps: [{fields: [{@}]}]}]"),
        &[
            ("type: EchoReply, family: IPv6", ""),
            ("type: '255'", ""),
            (
                "type: Redirect, family: IPv6",
                "error policy-icmp-type-unknown",
            ),
            ("type: -2147483648", "warning policy-icmp-type-wildcard"),
            ("type: -2147483649", "error policy-icmp-type-overflow"),
            ("type: 2147483647", "warning policy-icmp-type-range"),
        ],
    );
}

#[test]
fn empty_l7_lists_ask_for_nothing() {
    assert_verdicts(
        example!(to_ports "egress": "ports: [{port: '0', protocol: UDP}]", "rules: {@}"),
        &[
            ("http: []", ""),
            ("dns: []", ""),
            ("dns: [{}]", "error policy-l7-port-zero"),
            (
                "http: [{}]",
                "error policy-l7-needs-tcp, error policy-l7-port-zero",
            ),
        ],
    );
}

#[test]
fn nodes_take_dns_rules_on_egress() {
    assert_verdicts(
        example!(clusterwide_policy:
            "nodeSelector: {}", "egress: [{toPorts: [{ports: [{port: '53', protocol: TCP}], rules: {@: [{}]}}]}]"),
        &[("dns", ""), ("http", "error policy-l7-on-host")],
    );
}

#[test]
fn only_path_and_method_are_patterns() {
    assert_verdicts(
        example!(to_ports "ingress": "ports: [{port: web, protocol: TCP}]", "rules: {http: [{@}]}"),
        &[
            ("path: '/o/{id}', host: '*.example.org'", ""),
            ("method: '*'", "error policy-http-regex"),
        ],
    );
}

#[test]
fn entries_conflict_only_on_the_same_peers_and_traffic() {
    let conflict = "error policy-merge-conflict";
    assert_verdicts(
        example!(policy: "egress:",
            "- {toEntities: [host, world], toPorts: [{ports: [{port: '53', protocol: TCP}], rules: {http: [{}]}}]}",
            "- {@, rules: {dns: [{}]}}]}"),
        &[
            (
                "toEntities: [world, host], toPorts: [{ports: [{port: '53'}]",
                conflict,
            ),
            (
                "toEntities: [world, host], toPorts: [{ports: [{port: '53', protocol: UDP}]",
                "",
            ),
            (
                "toEntities: [cluster], toPorts: [{ports: [{port: '53'}]",
                "",
            ),
        ],
    );
    assert_verdicts(
        example!(policy: "egress: [{@, authentication: {mode: required}}, {@, authentication: {mode: disabled}}]"),
        &[
            ("toEndpoints: [{}]", conflict),
            ("toEndpoints: [], toPorts: [{ports: [{port: '1'}]}]", ""),
            ("toServices: [{}]", "warning policy-merge-conflict"),
        ],
    );
}

#[test]
fn a_service_selector_is_never_refused() {
    assert_verdicts(
        example!(policy: "egress: [{@}]"),
        &[
            (
                "toServices: [{k8sServiceSelector: {selector: {matchLabels: {a: '*'}}}}]",
                "warning invalid-selector",
            ),
            (
                "toEndpoints: [{matchLabels: {a: '*'}}]",
                "error invalid-selector",
            ),
        ],
    );
}
