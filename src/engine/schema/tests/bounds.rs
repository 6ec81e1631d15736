//! Small objects and rules that ask for a lot of memory.

use std::sync::Arc;

use serde_json::{Value, json};

use super::{CEL_FAILS, NOTHING, crd, create, judge, widget, with_rule};
use crate::engine::model::Shape;
use crate::engine::model::budget::Budget;
use crate::engine::model::finding::Finding;
use crate::engine::model::limits::{REVIEW_BYTES, STACK_BYTES};
use crate::engine::schema::pattern::Pattern;
use crate::engine::schema::validate_within;
use crate::engine::testing::lines;

#[test]
fn a_long_key_is_not_copied_for_every_finding_below_it() {
    const KEY_BYTES: usize = 1 << 20;
    let unknown: Value = (0..100).map(|field| (field.to_string(), field)).collect();
    let zeros = json!(vec![0; 100]);
    let cases = [
        ("{type: object}", unknown),
        ("{type: array, items: {type: string}}", zeros.clone()),
        (
            "{type: array, items: {}, x-kubernetes-list-type: set}",
            zeros.clone(),
        ),
        (
            "{type: array, items: {x-kubernetes-validations: [{rule: 'false'}]}}",
            zeros,
        ),
        (
            "{type: array, items: {type: object, x-kubernetes-embedded-resource: true}}",
            json!(vec![json!({}); 100]),
        ),
    ];
    for (schema, value) in cases {
        let mut object = widget("{}");
        object["spec"]["k".repeat(KEY_BYTES)] = value;
        let schema = format!("{{type: object, additionalProperties: {schema}}}");
        let findings = judge(&schema, &object, None, Shape::Whole);
        assert!(findings.iter().any(Finding::is_error), "{schema}");
        assert!(findings.len() * KEY_BYTES <= REVIEW_BYTES, "{schema}");
    }
}

#[test]
fn a_default_is_not_copied_into_every_item_of_a_long_list() {
    let note = json!({"type": "string", "default": "x".repeat(1 << 20)});
    let schema =
        json!({"type": "array", "items": {"type": "object", "properties": {"note": note}}});
    let items = json!(vec![json!({}); 100]);
    let findings = create(&schema.to_string(), &items.to_string());
    assert_eq!(findings, ["warning schema/not-checked "]);
}

#[test]
fn a_rule_that_grows_a_value_again_and_again_is_not_checked() {
    // These rules nest too deeply for a test's own stack.
    let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
    thread
        .spawn(assert_growing_rules_are_not_checked)
        .unwrap()
        .join()
        .unwrap();
}

fn assert_growing_rules_are_not_checked() {
    let steps = [
        ("self", "x + x"),
        ("bytes(self)", "x + x"),
        ("[1]", "x + x"),
        ("[1]", "[x, x]"),
        ("{}", "{1: x, 2: x}"),
        ("[1]", "[optional.of(x), optional.of(x)]"),
        ("self", "x.replace('a', x)"),
        ("self", "x.split('').join(x)"),
        ("self", "'%s%s'.format([x, x])"),
        ("self", "strings.quote(strings.quote(x))"),
    ];
    for (first, step) in steps {
        let rule = format!(
            "[{first}]{}.size() == 0",
            format!(".map(x, {step})").repeat(40)
        );
        let crd = crd(&with_rule("{type: string}", &rule));
        let budget = Budget::default();
        budget.draw(REVIEW_BYTES - (1 << 20)).unwrap();
        let object = widget("aaa");
        let findings =
            validate_within(&crd, &crd.versions[0], &object, None, Shape::Whole, &budget);
        assert_eq!(
            lines(&findings),
            ["warning schema/not-checked spec"],
            "{step}"
        );
        assert!(
            findings[0].message.contains("too large"),
            "{}",
            findings[0].message
        );
    }
}

#[test]
fn a_pattern_is_kept_only_if_the_crd_wrote_it() {
    let schema = with_rule(
        "{type: array, items: {type: string}}",
        "self[0].matches(self[1]) && self[0].find('written|kept') == ''",
    );
    assert_eq!(create(&schema, "[given, '^given+$']"), NOTHING);
    assert_eq!(create(&schema, "[given, '^other+$']"), CEL_FAILS);

    let is_kept = |source| {
        let pattern = Arc::downgrade(&Pattern::transient(source));
        Pattern::transient("the next one");
        pattern.upgrade().is_some()
    };
    assert!(is_kept("written|kept"));
    assert!(!is_kept("^given+$"));
}

#[test]
fn a_rule_of_any_depth_is_judged_or_not_checked() {
    let judge_chains = || {
        for link in ["!", "true?true:", "1==1&&", "(", "[", "1+", "self."] {
            for bytes in [490, 2_000, 20_000] {
                let rule = format!("{}true", link.repeat(bytes / link.len() / 2 * 2));
                let findings = create(&with_rule("{type: string}", &rule), "a");
                let is_harmless = |line: &String| line.starts_with("warning schema/not-checked");
                assert!(findings.iter().all(is_harmless), "{link}: {findings:?}");
            }
        }
    };
    let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
    thread.spawn(judge_chains).unwrap().join().unwrap();
}

#[test]
fn a_spent_budget_never_refuses_what_a_whole_one_lets_through() {
    let schema = "{type: array, x-kubernetes-list-type: set, items: {type: integer, maximum: 9,
        x-kubernetes-validations: [{rule: self + self < 9}]}}";
    let crd = crd(schema);
    let object = widget("[10, 10, 10]");
    for bytes in (0..12_000).step_by(100) {
        let budget = Budget::default();
        budget.draw(REVIEW_BYTES - bytes).unwrap();
        let old = Some(&object);
        let mut errors =
            validate_within(&crd, &crd.versions[0], &object, old, Shape::Whole, &budget);
        errors.retain(Finding::is_error);
        assert_eq!(lines(&errors), NOTHING, "with {bytes} bytes");
    }
}
