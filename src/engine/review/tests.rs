//! Whole reviews: variants, updates and the configuration.

use serde_json::{Value, json};

use crate::engine::config::enforcement::Origin;
use crate::engine::model::limits;
use crate::engine::review::Request;
use crate::engine::schema::CrdSet;
use crate::engine::testing::{lines, parse, snapshot};

const NOTHING: [&str; 0] = [];
const REVERSED: &str = "{start: 192.0.2.9, stop: 192.0.2.1}";
const ADMISSION: Origin<'_> = Origin::Admission {
    stop: None,
    user: "system:serviceaccount:ci:deployer",
};

fn pool(blocks: &str) -> Value {
    parse(&format!(
        "{{apiVersion: cilium.io/v2, kind: CiliumLoadBalancerIPPool, metadata: {{name: a}}, spec: {{blocks: [{blocks}]}}}}"
    ))
}

fn review(configuration: &str, request: Request<'_>) -> Vec<String> {
    lines(
        &snapshot(configuration, CrdSet::default())
            .review(request)
            .findings,
    )
}

fn update(configuration: &str, old: &Value, object: &Value) -> Vec<String> {
    review(
        configuration,
        Request {
            old: Some(old),
            origin: ADMISSION,
            ..Request::new(object)
        },
    )
}

#[test]
fn envoy_gateways_configuration_file_needs_no_crd() {
    let findings = |kind| {
        let object = parse(&format!(
            "{{apiVersion: gateway.envoyproxy.io/v1alpha1, kind: {kind}}}"
        ));
        review("", Request::new(&object))
    };
    assert_eq!(findings("EnvoyGateway"), [""; 0]);
    assert_eq!(findings("EnvoyGate"), ["warning schema/missing kind"]);
}

#[test]
fn an_update_is_refused_only_for_what_it_brings_in() {
    let old = pool(REVERSED);
    let moved = pool(&format!("{{cidr: 198.51.100.0/24}}, {REVERSED}"));
    assert_eq!(
        update("", &old, &moved),
        ["warning cilium/lb-pool-range-reversed spec.blocks[1].stop"]
    );
    let repeated = update("", &old, &pool(&format!("{REVERSED}, {REVERSED}")));
    assert_eq!(
        repeated[0],
        "error cilium/lb-pool-range-reversed spec.blocks[1].stop"
    );
    let changed = pool("{start: 192.0.2.9, stop: 192.0.2.2}");
    assert_eq!(
        update("", &old, &changed),
        ["error cilium/lb-pool-range-reversed spec.blocks[0].stop"]
    );
}

#[test]
fn nothing_keeps_a_finalizer_in_place() {
    let released =
        parse("{apiVersion: cilium.io/v2alpha1, kind: CiliumCIDRGroup, metadata: {name: a}}");
    let mut held = released.clone();
    held["metadata"]["finalizers"] = json!(["example.com/hold"]);
    let strict = "rules: {deprecated: error}";
    assert_eq!(
        update(strict, &held, &released),
        [
            "warning schema/required spec",
            "warning deprecated/version apiVersion"
        ]
    );
    assert_eq!(
        update(strict, &released, &held),
        [
            "error schema/required spec",
            "warning deprecated/version apiVersion"
        ]
    );
}

#[test]
fn the_configuration_sets_levels_and_exemptions() {
    let mut object = pool(REVERSED);
    object["metadata"]["namespace"] = json!("sandbox-1");
    object["metadata"]["annotations"] =
        json!({"crdgate.dev/ignore": "lb, cilium/lb-pool-range-reversed"});
    let cases = [
        ("", Some("error")),
        ("rules: {cilium: off}", None),
        (
            "rules: {cilium: off, cilium/lb-pool-range-reversed: warning}",
            Some("warning"),
        ),
        ("exemptions: [{namespaces: [sandbox-*]}]", None),
        ("exemptions: [{namespaces: [sandbox]}]", Some("error")),
        (
            "exemptions: [{users: ['system:serviceaccount:ci:*'], rules: [cilium]}]",
            None,
        ),
        (
            "exemptions: [{users: ['system:serviceaccount:ci:*'], rules: [envoy]}]",
            Some("error"),
        ),
        ("honourIgnoreAnnotation: true", None),
    ];
    for (configuration, expected) in cases {
        let found = review(
            configuration,
            Request {
                origin: ADMISSION,
                ..Request::new(&object)
            },
        );
        assert_eq!(
            found.first().and_then(|line| line.split(' ').next()),
            expected,
            "{configuration}"
        );
    }
    assert_eq!(review("", Request::new(&object)), NOTHING);
}

#[test]
fn every_kind_has_a_list_and_a_patch_variant() {
    let fragment =
        parse("{apiVersion: cilium.io/v2, kind: CiliumCIDRGroupPatch, metadata: {name: a}}");
    assert_eq!(review("", Request::new(&fragment)), NOTHING);
    let mut list = parse("{apiVersion: cilium.io/v2, kind: CiliumCIDRGroupList}");
    assert_eq!(
        review("", Request::new(&list)),
        ["error schema/required items"]
    );
    list["items"] = json!([{"metadata": {"name": "a"}}, pool("{cidr: 192.0.2.0/24}")]);
    assert_eq!(
        review("", Request::new(&list)),
        [
            "error schema/required items[0].spec",
            "error schema/type items[1].kind"
        ]
    );
}

#[test]
fn only_kinds_outside_the_families_are_skipped() {
    let snapshot = snapshot("", CrdSet::default());
    assert!(
        snapshot
            .review(Request::new(&parse(
                "{apiVersion: example.com/v1, kind: AccessList}"
            )))
            .skipped
    );
    let typo = snapshot.review(Request::new(&parse(
        "{apiVersion: gateway.networking.k8s.io/v1, kind: HttpRoute}",
    )));
    assert!(
        !typo.skipped
            && typo.findings[0]
                .help
                .as_ref()
                .unwrap()
                .contains("Did you mean HTTPRoute?")
    );
}

#[test]
fn findings_are_bounded_with_errors_first() {
    let warned = (0..150)
        .map(|n| format!("{{cidr: 10.{n}.0.1/24}}, "))
        .collect::<String>();
    let review = snapshot("", CrdSet::default()).review(Request::new(&pool(&format!(
        "{warned}{{start: \"{}\\e[2J\"}}",
        "é".repeat(5_000)
    ))));
    assert_eq!(
        (review.findings.len(), review.omitted),
        (limits::FINDINGS, 51)
    );
    assert!(
        review.findings[0].is_error()
            && review.findings[0].message.chars().count() <= limits::MESSAGE_CHARS + 1
    );
}
