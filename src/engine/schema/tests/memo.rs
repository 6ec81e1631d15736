//! Passes that are remembered.

use serde_json::{Value, json};

use super::{CEL_FAILS, crd, create, judge, widget, with_rule};
use crate::engine::model::Shape;
use crate::engine::schema::validate;

const ITEMS: &str = "{type: array, items: {type: object, properties: {
    size: {type: integer}, tier: {type: string}, a-b: {type: string},
    wait: {type: string, format: duration}, any: {x-kubernetes-preserve-unknown-fields: true},
    labels: {type: object, additionalProperties: {type: string}}}}}";

/// One for each way in which a rule can learn something. Each passes some lists and fails others.
const RULES: [&str; 28] = [
    "self.size() < 2",
    "self.all(a, has(a.tier))",
    "self.all(a, a.size > 1)",
    "self.all(a, self.exists_one(b, a == b))",
    "self.all(a, a.tier.size() < 2)",
    "self.all(a, a.tier.size() < a.size)",
    "self.all(a, a.tier == 'a')",
    "self.all(a, 'a' != a.tier)",
    "self.all(a, a.tier in ['a', 'é'])",
    "self.all(a, a.tier.contains('b'))",
    "self.all(a, a.tier.startsWith('a'))",
    "self.all(a, a.tier.endsWith('a'))",
    "self.all(a, a.tier.matches('^a+$'))",
    "self.all(a, a.a__dash__b == 'a')",
    "self.all(a, a.?tier.orValue('a') == 'a')",
    "self.all(a, a.wait < duration('2s'))",
    "self.all(a, a.any == 'a')",
    "self.all(a, size(a.any) == 1)",
    "self.all(a, a.labels.size() == 1)",
    "self.all(a, a.labels['a'] == 'a')",
    "self.all(a, 'a' in a.labels)",
    "self.all(a, a.labels.all(key, key == 'a'))",
    "self.all(a, a.labels.all(key, a, a == 'a'))",
    "self.all(a, ['a'].all(a, a != '') && a.tier == 'a')",
    "self[0].tier == 'a'",
    "self.filter(a, a.tier == 'a').size() == 1",
    "self.filter(a, a.tier != 'a').all(a, a.size > 1)",
    "self.map(a, has(a.tier), a.size + 1).size() == 1",
];

fn random_item(random: &mut fastrand::Rng) -> Value {
    let mut text = || random.choice(["a", "a", "ab", "ba", "é"]).unwrap();
    let mut item = json!({
        "tier": text(),
        "a-b": text(),
        "labels": {text(): text(), text(): text()},
    });
    item["size"] = random.u8(1..4).into();
    item["wait"] = random.choice(["1s", "3s"]).into();
    let anything = [
        json!("a"),
        json!("ab"),
        json!(["a"]),
        json!({"a": 1, "b": 1}),
    ];
    item["any"] = random.choice(anything).into();
    let fields = item.as_object_mut().unwrap();
    fields.retain(|_, _| random.u8(..8) > 0);
    item
}

#[test]
fn remembered_passes_never_change_a_verdict() {
    let mut random = fastrand::Rng::with_seed(4);
    for rule in RULES {
        let schema = with_rule(ITEMS, rule);
        let remembering = crd(&schema);
        let version = &remembering.versions[0];
        let mut passes = 0;
        for _ in 0..80 {
            let first = random_item(&mut random);
            let items = match random.u8(..5) {
                0 => json!([first, first]),
                1 | 2 => json!([first, random_item(&mut random)]),
                _ => json!([first]),
            };
            let object = widget(&items.to_string());
            let verdict = validate(&remembering, version, &object, None, Shape::Whole);
            let fresh = judge(&schema, &object, None, Shape::Whole);
            assert_eq!(verdict, fresh, "{rule} on {items}");
            passes += usize::from(verdict.is_empty());
        }
        assert!((1..80).contains(&passes), "{rule} passed {passes} times");
    }
}

#[test]
fn a_pass_on_create_says_nothing_of_an_update() {
    let crd = crd(&with_rule("{type: string}", "self == oldSelf"));
    let version = &crd.versions[0];
    let new = widget("a");
    assert_eq!(validate(&crd, version, &new, None, Shape::Whole), []);
    let update = validate(&crd, version, &new, Some(&widget("b")), Shape::Whole);
    assert_eq!(crate::engine::testing::lines(&update), CEL_FAILS);
}

#[test]
fn costly_passes_add_up_however_alike_they_are() {
    let row = with_rule(
        "{type: array, items: {type: integer}}",
        "self.all(a, !(0 in self))",
    );
    let table = json!(vec![vec![1; 900]; 15]);
    let findings = create(
        &format!("{{type: array, items: {row}}}"),
        &table.to_string(),
    );
    assert_eq!(findings, ["error schema/cel spec[12]"]);
}
