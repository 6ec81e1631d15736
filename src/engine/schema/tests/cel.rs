//! CEL rules, as the API server evaluates them.

use serde_json::json;

use super::{CEL_FAILS, NOTHING, NUMBERS, PORTS, SIZED, create, patch, update, with_rule};
use crate::engine::testing::parse;

/// Each case is a schema, a rule, a spec that passes it and one that fails it.
fn assert_tells_apart(cases: &[(&str, &str, &str, &str)]) {
    for (schema, rule, good, bad) in cases {
        let schema = with_rule(schema, rule);
        assert_eq!(create(&schema, good), NOTHING, "{rule}");
        assert_eq!(create(&schema, bad), CEL_FAILS, "{rule}");
    }
}

#[test]
fn cel_reads_times_in_utc_and_durations_in_days() {
    let cases = [
        (
            "{type: string, format: date-time}",
            "self.getHours() == 23",
            "2026-01-01T00:00:00+01:00",
            "2026-01-01T23:00:00+01:00",
        ),
        (
            "{type: string}",
            "timestamp(self).getFullYear() == 2025",
            "2026-01-01T00:00:00+01:00",
            "2026-01-01T00:00:00Z",
        ),
        (
            "{type: string, format: duration}",
            "self == duration('36h')",
            "1d 12 hours",
            "1w",
        ),
        (
            "{type: string, format: duration}",
            "self.getHours() == 48",
            "2d",
            "2h",
        ),
    ];
    assert_tells_apart(&cases);
}

#[test]
fn cel_on_a_patch_fails_only_when_no_stored_object_could_help() {
    for rule in [
        "has(self.size)",
        "self.tier == 'db'",
        "self.?size.orValue(0) > 0",
        "self.size() > 5",
    ] {
        assert_eq!(patch(&with_rule(SIZED, rule), "{}"), NOTHING, "{rule}");
    }
    assert_eq!(
        patch(
            &with_rule(SIZED, "self.tier == 'db' && self.size > 1"),
            "{size: 1}"
        ),
        CEL_FAILS
    );
    assert_eq!(
        patch(
            &with_rule(PORTS, "self.exists(p, p.name == 'b')"),
            "[{name: a}]"
        ),
        NOTHING
    );
    assert_eq!(
        patch(
            &with_rule(PORTS, "self.all(p, p.name == 'b')"),
            "[{name: a}]"
        ),
        CEL_FAILS
    );
}

#[test]
fn cel_sees_values_as_the_api_server_does() {
    let text = "{type: string}";
    let map = "{type: object, additionalProperties: {type: integer}}";
    let cases = [
        (
            SIZED,
            "self.tier == 'web'",
            "{size: 1}",
            "{size: 1, tier: db}",
        ),
        (
            "{type: object, properties: {a-b: {type: integer}}}",
            "has(self.a__dash__b)",
            "{a-b: 1}",
            "{}",
        ),
        (
            "{type: object, properties: {namespace: {type: string}}}",
            "self.__namespace__ == 'a'",
            "{namespace: a}",
            "{}",
        ),
        (
            "{type: object, properties: {a: {type: integer, nullable: true}}}",
            "!has(self.a)",
            "{a: null}",
            "{a: 1}",
        ),
        ("{type: number}", "self / 2.0 == 1.5", "3", "2"),
        (
            "{type: string, format: date}",
            "self > timestamp('2020-01-01T00:00:00Z')",
            "2024-01-01",
            "2019-01-01",
        ),
        (text, "self.size() == 2", "éé", "é"),
        (text, r"self.matches('^\\d$')", "'3'", "٣"),
        (text, "duration(self) > duration('1s')", "1h30m", "1d"),
        (text, "isIP(self)", "'::1'", "'::ffff:1.2.3.4'"),
        (text, "isCIDR(self)", "10.0.0.0/8", "10.0.0.0/08"),
        (
            text,
            "quantity(self).isLessThan(quantity('1Gi'))",
            "1G",
            "2G",
        ),
        (
            text,
            "!format.dns1123Label().validate(self).hasValue()",
            "ok",
            "NO_",
        ),
        (text, "self.split('/')[1].lowerAscii() == 'b'", "a/B", "a"),
        (NUMBERS, "self.all(i, v, v > i)", "[1, 2]", "[1, 1]"),
        (
            NUMBERS,
            "[1, 2] == self && self.isSorted()",
            "[1, 2]",
            "[2, 1]",
        ),
        (NUMBERS, "sets.contains(self + [3], [1, 3])", "[1]", "[2]"),
        (NUMBERS, "[[1], [2]] != [[1], self]", "[3]", "[2]"),
        (NUMBERS, "self in [[1], [2]]", "[2]", "[3]"),
        (
            NUMBERS,
            "(self.size() > 0 ? [1] : [2]) == self",
            "[1]",
            "[2]",
        ),
        (
            map,
            "self.exists(k, v, k == 'a' && v == 1)",
            "{a: 1}",
            "{a: 2}",
        ),
        (text, "self.split('', 2) == ['é', 'bc']", "ébc", "bc"),
        (text, "self.split(',') == ['', 'a', '']", "',a,'", "a"),
        (
            text,
            "self.split(',', 0) == [] && self.split('') == []",
            "''",
            "a",
        ),
        (text, "self.split('.').join('-') == 'a-b'", "a.b", "b.a"),
        (text, "self.replace('a', 'b', 1) == 'ba'", "aa", "ab"),
        (text, "self.replace('', '-') == '-a-'", "a", "b"),
        (text, "'%s!'.format([self]) == 'a!'", "a", "b"),
        ("{type: number}", "string(self) == '1.5'", "1.5", "2.5"),
        (
            "{type: array, items: {type: integer}, x-kubernetes-list-type: set}",
            "[1, 2] != self && self == [1, 2] && self in [[1, 2]]",
            "[2, 1]",
            "[1, 2]",
        ),
        (map, "self == {'a': 1}", "{a: 1}", "{b: 1}"),
    ];
    assert_tells_apart(&cases);
}

#[test]
fn transition_rules_pair_items_by_key_and_never_ratchet() {
    let immutable = with_rule(
        "{type: array, items: {type: string}, x-kubernetes-list-type: set}",
        "self == oldSelf",
    );
    assert_eq!(create(&immutable, "[a]"), NOTHING);
    assert_eq!(update(&immutable, "[a, b]", "[b, a]"), NOTHING);
    assert_eq!(update(&immutable, "[a, b]", "[a, c]"), CEL_FAILS);
    assert_eq!(
        update(&with_rule("{type: integer}", "self > oldSelf"), "1", "1"),
        CEL_FAILS
    );
    let mut ports = parse(PORTS);
    ports["items"]["x-kubernetes-validations"] =
        json!([{"rule": "self.port == oldSelf.port", "fieldPath": ".port"}]);
    let changed = update(
        &ports.to_string(),
        "[{name: a, port: 1}]",
        "[{name: b, port: 2}, {name: a, port: 3}]",
    );
    assert_eq!(changed, ["error schema/cel spec[1].port"]);
}

#[test]
fn a_rule_that_cannot_run_never_refuses() {
    for rule in [
        "url(self).getHost() == 'a'",
        "self ==",
        "self + 1 == 2",
        "self",
    ] {
        assert_eq!(
            create(&with_rule("{type: string}", rule), "b"),
            ["warning schema/not-checked spec"],
            "{rule}"
        );
    }
}

#[test]
fn what_the_api_server_evaluates_differently_never_refuses() {
    let map = "{type: object, additionalProperties: {type: integer}}";
    let cases = [
        ("{type: number}", "string(self) == '1e+06'", "1000000"),
        (
            "{type: string}",
            "quantity(self).isGreaterThan(quantity('9007199254740992'))",
            "'9007199254740993'",
        ),
        ("{type: string}", "quantity(self) == quantity('1n')", "0.1n"),
        (map, "has(self.a__dash__b)", "{a__dash__b: 1}"),
        (map, "optional.ofNonZeroValue(self).hasValue()", "{}"),
    ];
    for (schema, rule, spec) in cases {
        let findings = create(&with_rule(schema, rule), spec);
        assert_eq!(findings, ["warning schema/not-checked spec"], "{rule}");
    }
}

#[test]
fn cel_is_bounded_by_cost_and_skipped_after_a_type_error() {
    let cubic = with_rule(NUMBERS, "self.all(a, self.all(b, !(10 in self)))");
    assert_eq!(create(&cubic, &json!(vec![1; 20]).to_string()), NOTHING);
    assert_eq!(
        create(&cubic, &json!(vec![1; 1_000]).to_string()),
        CEL_FAILS
    );
    let sums = with_rule(NUMBERS, "self.all(a, self.all(b, a + b > 0))");
    assert_eq!(create(&sums, &json!(vec![1; 1_000]).to_string()), CEL_FAILS);
    assert_eq!(
        create(&with_rule(NUMBERS, "false"), "[a]"),
        ["error schema/type spec[0]"]
    );
}
