//! The API server's verdicts, on small schemas.

mod bounds;
mod cel;
mod memo;

use serde_json::{Value, json};

use super::{Crd, SchemaSource, normalize, validate};
use crate::engine::model::Shape;
use crate::engine::model::budget::Budget;
use crate::engine::model::finding::Finding;
use crate::engine::testing::{lines, parse};

fn crd(spec_schema: &str) -> Crd {
    let schema = json!({"type": "object", "properties": {"spec": parse(spec_schema), "status": {"type": "string"}}});
    let version = json!({"name": "v1", "served": true, "subresources": {"status": {}}, "schema": {"openAPIV3Schema": schema}});
    let spec = json!({"group": "example.com", "names": {"kind": "Widget", "plural": "widgets"}, "versions": [version]});
    Crd::new(json!({"spec": spec}), SchemaSource::File).unwrap()
}

fn widget(spec: &str) -> Value {
    json!({"apiVersion": "example.com/v1", "kind": "Widget", "metadata": {"name": "a"}, "spec": parse(spec)})
}

fn judge(schema: &str, object: &Value, old: Option<&str>, shape: Shape) -> Vec<Finding> {
    let crd = crd(schema);
    validate(
        &crd,
        &crd.versions[0],
        object,
        old.map(widget).as_ref(),
        shape,
    )
}

fn create(schema: &str, spec: &str) -> Vec<String> {
    lines(&judge(schema, &widget(spec), None, Shape::Whole))
}

fn update(schema: &str, old: &str, spec: &str) -> Vec<String> {
    lines(&judge(schema, &widget(spec), Some(old), Shape::Whole))
}

fn patch(schema: &str, spec: &str) -> Vec<String> {
    lines(&judge(schema, &widget(spec), None, Shape::Patch))
}

fn with_rule(schema: &str, rule: &str) -> String {
    let mut schema = parse(schema);
    schema["x-kubernetes-validations"] = json!([{"rule": rule}]);
    schema.to_string()
}

const NOTHING: [&str; 0] = [];
const CEL_FAILS: [&str; 1] = ["error schema/cel spec"];
const SIZED: &str = "{type: object, required: [size], properties: {size: {type: integer, maximum: 9}, tier: {type: string, default: web}}}";
const PORTS: &str = "{type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [name], minItems: 2,
    items: {type: object, required: [name, port], properties: {name: {type: string}, port: {type: integer, maximum: 9}}}}";
const NUMBERS: &str = "{type: array, items: {type: integer, maximum: 9}}";

#[test]
fn unknown_fields_get_a_suggestion_and_nulls_are_dropped() {
    let findings = judge(SIZED, &widget("{szie: 1, size: null}"), None, Shape::Whole);
    assert_eq!(
        lines(&findings),
        [
            "error schema/unknown-field spec.szie",
            "error schema/required spec.size"
        ]
    );
    assert_eq!(findings[0].message, "unknown field; did you mean \"size\"?");
    assert_eq!(create(NUMBERS, "[null]"), ["error schema/type spec[0]"]);
    assert_eq!(
        create(
            "{type: object, x-kubernetes-preserve-unknown-fields: true}",
            "{any: {thing: null}}"
        ),
        NOTHING
    );
}

#[test]
fn keywords_have_their_kubernetes_meaning() {
    let cases = [
        ("{x-kubernetes-int-or-string: true}", "'50%'", "true"),
        (
            "{type: integer, format: int32}",
            "4294967296",
            "9223372036854775808",
        ),
        (
            "{type: number, minimum: 1, exclusiveMinimum: true}",
            "1.5",
            "1",
        ),
        ("{type: string, maxLength: 2}", "éé", "abc"),
        (r"{type: string, pattern: '^\d$'}", "'3'", "٣"),
        ("{type: string, format: ipv4}", "01.2.3.4", "1.2.3"),
        (
            "{type: array, items: {type: string}, x-kubernetes-list-type: set}",
            "[a, b]",
            "[a, a]",
        ),
        (
            PORTS,
            "[{name: a, port: 1}, {name: b, port: 1}]",
            "[{name: a, port: 1}, {name: a, port: 2}]",
        ),
        (
            "{type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}",
            "{apiVersion: v1, kind: Pod}",
            "{apiVersion: v1, kind: Pod, metadata: {labels: {a/b/c: d}}}",
        ),
    ];
    for (schema, good, bad) in cases {
        assert_eq!(create(schema, good), NOTHING, "{schema}");
        assert!(
            matches!(create(schema, bad).as_slice(), [one] if one.starts_with("error")),
            "{schema}"
        );
    }
}

#[test]
fn a_list_in_place_of_a_formatted_string_only_warns() {
    assert_eq!(
        create("{type: string, format: cidr}", "[]"),
        ["warning schema/type spec"]
    );
    assert_eq!(create("{type: string}", "[]"), ["error schema/type spec"]);
}

#[test]
fn what_the_api_server_compares_loosely_only_warns() {
    let cases = [
        ("{type: number, minimum: 0.5}", "0", "0.25"),
        ("{type: number, maximum: -1.5}", "-1", "0"),
        ("{type: number, enum: [1, 2]}", "1.5", "3"),
        (
            "{type: number, multipleOf: 0.1}",
            "0.30000000000000004",
            "a",
        ),
        ("{type: string, format: k8s-short-name}", "A", "1"),
    ];
    for (schema, doubtful, bad) in cases {
        assert_eq!(
            create(schema, doubtful),
            ["warning schema/value spec"],
            "{schema}"
        );
        assert!(create(schema, bad)[0].starts_with("error"), "{schema}");
    }
    assert_eq!(
        create("{type: integer, multipleOf: 2}", "3"),
        ["error schema/value spec"]
    );
    assert_eq!(create("{type: string, enum: []}", "a"), NOTHING);
}

#[test]
fn a_check_that_takes_too_much_never_counts_against_a_value() {
    assert_eq!(create("{type: string, not: {format: isbn}}", "a"), NOTHING);
    assert_eq!(
        create("{type: string, not: {format: ipv4}}", "1.2.3.4"),
        ["error schema/value spec"]
    );
    assert_eq!(
        create(
            r"{type: string, oneOf: [{pattern: '\101'}, {pattern: b}]}",
            "b"
        ),
        NOTHING
    );
    let contact = "{type: string, oneOf: [{format: email}, {format: uri}]}";
    assert_eq!(create(contact, "http://a@b/c d"), NOTHING);
    assert_eq!(create(contact, "a"), ["error schema/value spec"]);
}

#[test]
fn a_patch_may_give_part_of_an_embedded_resource_or_of_a_listed_map() {
    let resource = "{type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}";
    assert_eq!(patch(resource, "{data: 1}"), NOTHING);
    let replaced = patch(
        &format!("{{type: array, items: {resource}}}"),
        "[{apiVersion: v1}]",
    );
    assert_eq!(replaced, ["error schema/required spec[0].kind"]);
    let pair = "{type: object, additionalProperties: {type: integer}, enum: [{a: 1, b: 2}]}";
    assert_eq!(patch(pair, "{a: 1}"), NOTHING);
    assert_eq!(create(pair, "{a: 1}"), ["error schema/value spec"]);
}

#[test]
fn a_name_prefix_is_judged_with_the_name_that_it_gives() {
    let errors = |metadata: &str| {
        let mut object = widget("{size: 1}");
        object["metadata"] = parse(metadata);
        judge(SIZED, &object, None, Shape::Whole).len()
    };
    let metadata = [
        "{generateName: a-}",
        "{generateName: a_-, name: a}",
        "{generateName: a.-}",
        "{generateName: A}",
    ];
    assert_eq!(metadata.map(errors), [0, 0, 1, 1]);
}

#[test]
fn status_is_not_the_writers_and_a_name_may_be_generated() {
    let mut object = widget("{size: 1}");
    (object["status"], object["metadata"]) = (json!(7), json!({"generateName": "web-"}));
    assert_eq!(lines(&judge(SIZED, &object, None, Shape::Whole)), NOTHING);
    assert_eq!(
        lines(&judge(SIZED, &object, None, Shape::Patch)),
        ["error schema/required metadata.name"]
    );
}

#[test]
fn an_update_may_keep_an_invalid_value_that_it_leaves_alone() {
    assert_eq!(
        update(SIZED, "{size: 10}", "{size: 10, tier: db}"),
        ["warning schema/value spec.size"]
    );
    assert_eq!(
        update(SIZED, "{size: 10}", "{size: 11}"),
        ["error schema/value spec.size"]
    );
    let moved = update(
        PORTS,
        "[{name: a, port: 10}]",
        "[{name: b, port: 1}, {name: a, port: 10}]",
    );
    assert_eq!(moved, ["warning schema/value spec[1].port"]);
    assert_eq!(
        update(NUMBERS, "[10]", "[10, 1]"),
        ["error schema/value spec[0]"]
    );
    let positive = with_rule("{type: integer}", "self > 0");
    assert_eq!(update(&positive, "0", "0"), ["warning schema/cel spec"]);
}

#[test]
fn a_patch_needs_only_list_keys_and_the_whole_of_what_it_replaces() {
    assert_eq!(patch(SIZED, "{}"), NOTHING);
    assert_eq!(patch(PORTS, "[{name: a}]"), NOTHING);
    assert_eq!(
        patch(PORTS, "[{port: 1}]"),
        ["error schema/required spec[0].name"]
    );
    let atomic = format!("{{type: array, items: {SIZED}}}");
    assert_eq!(
        patch(&atomic, "[{}]"),
        ["error schema/required spec[0].size"]
    );
    assert_eq!(
        patch(&atomic, "[{size: null}]"),
        ["error schema/type spec[0].size"]
    );
    let either =
        "{type: object, properties: {a: {}, b: {}}, oneOf: [{required: [a]}, {required: [b]}]}";
    assert_eq!(
        (
            patch(either, "{}").len(),
            patch(either, "{a: 1, b: 1}").len()
        ),
        (0, 1)
    );
}

#[test]
fn a_time_that_only_go_reads_never_refuses() {
    let findings = |time: &str| {
        let mut object = widget("{size: 1}");
        object["metadata"]["creationTimestamp"] = time.into();
        lines(&judge(SIZED, &object, None, Shape::Whole))
    };
    for time in [
        "2026-01-01T1:00:00Z",
        "2026-01-01T01:00:00,5Z",
        "2026-01-01T01:00:00+24:00",
    ] {
        assert_eq!(
            findings(time),
            ["warning schema/not-checked metadata.creationTimestamp"]
        );
    }
    assert_eq!(
        findings("2026-01-01"),
        ["error schema/type metadata.creationTimestamp"]
    );
}

#[test]
fn a_broken_crd_is_named_with_its_cause() {
    let version = json!({"name": "v1", "schema": {"openAPIV3Schema": {"properties": {"spec": {"type": "strnig"}}}}});
    let error = Crd::new(json!({"spec": {"versions": [version]}}), SchemaSource::File)
        .err()
        .unwrap();
    assert_eq!(
        error.to_string(),
        "the schema of version v1 is not valid: spec: type cannot be \"strnig\""
    );
}

fn random_value(random: &mut fastrand::Rng, depth: usize) -> Value {
    let count = random.usize(..4);
    match random.u8(..if depth == 0 { 3 } else { 7 }) {
        0 => Value::Null,
        1 => random.u8(..12).into(),
        2 => "a".into(),
        3 => (0..count)
            .map(|_| random_value(random, depth - 1))
            .collect(),
        _ => (0..count)
            .map(|_| {
                (
                    random.choice(["size", "tier", "one", "many"]).unwrap(),
                    random_value(random, depth - 1),
                )
            })
            .collect(),
    }
}

#[test]
fn normalizing_is_idempotent_and_an_unchanged_spec_is_never_refused() {
    let crd = crd(&format!(
        "{{type: object, properties: {{one: {SIZED}, many: {{type: array, items: {SIZED}}}}}}}"
    ));
    let version = &crd.versions[0];
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..500 {
        let object = widget(&random_value(&mut random, 3).to_string());
        let budget = Budget::default();
        let (stored, _) =
            normalize::normalize(version.node(), &object, Shape::Whole, &budget).unwrap();
        let (again, unknown) =
            normalize::normalize(version.node(), &stored, Shape::Whole, &budget).unwrap();
        assert!(again == stored && unknown.is_empty(), "{object}");
        assert!(
            !validate(&crd, version, &stored, Some(&stored), Shape::Whole)
                .iter()
                .any(Finding::is_error),
            "{object}"
        );
    }
}
