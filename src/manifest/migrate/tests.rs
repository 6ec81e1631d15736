use serde_json::{Value, json};

use super::*;
use crate::engine::alias::{AliasMap, fields};
use crate::engine::languages::yaml;
use crate::engine::model::Shape;
use crate::engine::model::kind::Gvk;
use crate::engine::schema::{Catalog, Crd, SchemaSource};

/// Cases are separated by `=== name`. After `>>>` comes the result, or after `!!!` part of why a
/// person is needed.
const CASES: &str = include_str!("cases.txt");

fn with(catalog: &Catalog, text: &str) -> Migrated {
    migrate(
        text,
        &Migration {
            aliases: &AliasMap::new(&[], Default::default()),
            catalog,
            shape: Shape::Whole,
            held_back: Default::default(),
        },
    )
}

fn run(text: &str) -> Migrated {
    with(&Catalog::default(), text)
}

fn obstacles(result: &Migrated) -> Vec<&str> {
    result
        .notes
        .iter()
        .filter(|note| note.weight == Weight::NeedsPerson)
        .map(|note| &*note.message)
        .collect()
}

fn cases(marker: &'static str) -> impl Iterator<Item = (&'static str, &'static str, &'static str)> {
    CASES.split("=== ").filter_map(move |case| {
        let (name, rest) = case.split_once('\n')?;
        rest.split_once(marker)
            .map(|(input, outcome)| (name, input, outcome))
    })
}

fn values(text: &str) -> Vec<Value> {
    documents(text)
        .iter()
        .map(|document| {
            document
                .parse()
                .unwrap_or_else(|error| panic!("{error}\n{text}"))
        })
        .collect()
}

#[test]
fn only_the_lines_that_must_change_do() {
    assert!(cases(">>>\n").count() > 10);
    for (name, input, expected) in cases(">>>\n") {
        for line_end in ["\n", "\r\n"] {
            let result = run(&input.replace('\n', line_end));
            assert_eq!(obstacles(&result), [""; 0], "{name}");
            assert!(
                result.text == expected.replace('\n', line_end),
                "{name} gave:\n{}",
                result.text
            );
        }
        assert_eq!(
            run(input.trim_end()).text,
            expected.trim_end(),
            "{name}, with no last line end"
        );
    }
}

#[test]
fn what_needs_a_person_is_left_whole() {
    assert!(cases("!!! ").count() > 10);
    for (name, input, reason) in cases("!!! ") {
        let result = run(input);
        assert_eq!(result.text, input, "{name}");
        assert!(
            obstacles(&result)
                .iter()
                .any(|message| message.contains(reason.trim())),
            "{name}: {:?}",
            result.notes
        );
    }
}

/// Writes `value` in a random style, with numbered comments wherever one may go.
struct Scribe {
    random: fastrand::Rng,
    comments: usize,
}

impl Scribe {
    fn line_end(&mut self, indent: usize) -> String {
        let mut text = String::new();
        for start in ["  ", "\n", "\n      "] {
            if self.random.u8(..5) == 0 {
                self.comments += 1;
                text += &format!("{start}# é {}.", self.comments);
            }
        }
        format!("{text}\n{}", " ".repeat(indent))
    }

    fn flow(&mut self, value: &Value, indent: usize) -> String {
        let (brackets, parts): (_, Vec<_>) = match value {
            Value::Object(fields) => (
                ['{', '}'],
                fields
                    .iter()
                    .map(|(name, field)| format!("{name:?}: {}", self.flow(field, indent)))
                    .collect(),
            ),
            Value::Array(items) => (
                ['[', ']'],
                items.iter().map(|item| self.flow(item, indent)).collect(),
            ),
            Value::String(text) if self.random.bool() && !text.contains(['\'', '\n']) => {
                return format!("'{text}'");
            }
            scalar => return scalar.to_string(),
        };
        let mut spaced = |part| {
            if self.random.u8(..3) == 0 {
                format!("{}{part}", self.line_end(indent))
            } else {
                part
            }
        };
        let parts: Vec<_> = parts.into_iter().map(&mut spaced).collect();
        format!(
            "{}{}{}",
            brackets[0],
            parts.join(", "),
            spaced(brackets[1].to_string())
        )
    }

    fn block(&mut self, value: &Value, indent: usize) -> String {
        let mut entries: Vec<_> = match value {
            Value::Object(fields) => fields
                .iter()
                .map(|(name, field)| (format!("{name}:"), field))
                .collect(),
            _ => value
                .as_array()
                .unwrap()
                .iter()
                .map(|item| ("-".to_owned(), item))
                .collect(),
        };
        if value.is_object() {
            self.random.shuffle(&mut entries);
        }
        let mut text = String::new();
        for (lead, child) in entries {
            text += &if text.is_empty() {
                lead.clone()
            } else {
                self.line_end(indent) + &lead
            };
            let has_children =
                child.as_object().is_some_and(|map| !map.is_empty()) || child.get(0).is_some();
            text += &if !has_children || self.random.u8(..4) == 0 {
                format!(" {}", self.flow(child, indent + 2))
            } else if lead == "-" {
                format!(" {}", self.block(child, indent + 2))
            } else {
                let deeper = indent + self.random.usize(usize::from(child.is_object())..5);
                self.line_end(deeper) + &self.block(child, deeper)
            };
        }
        text
    }
}

#[test]
fn in_any_style_the_result_is_the_same_keeps_every_comment_and_is_final() {
    let aliases = AliasMap::new(&[], Default::default());
    let catalog = Catalog::default();
    let migration = Migration {
        aliases: &aliases,
        catalog: &catalog,
        shape: Shape::Whole,
        held_back: Default::default(),
    };
    for (name, input, expected) in cases(">>>\n") {
        for seed in 0..25 {
            let mut scribe = Scribe {
                random: fastrand::Rng::with_seed(seed),
                comments: 0,
            };
            let parts: Vec<_> = values(input)
                .iter()
                .map(|value| scribe.block(value, 0) + &scribe.line_end(0))
                .collect();
            let text = parts
                .join("---\n")
                .replace('\n', if scribe.random.bool() { "\n" } else { "\r\n" });
            let once = migrate(&text, &migration).text;
            assert!(
                values(&once) == values(expected),
                "{name}, seed {seed}:\n{text}\ngave\n{once}"
            );
            assert!(
                (1..=scribe.comments).all(|n| once.matches(&format!("# é {n}.")).count() == 1),
                "{text}\ngave\n{once}"
            );
            assert_eq!(migrate(&once, &migration).text, once);
        }
    }
}

#[test]
fn json_stays_json() {
    for (name, input, expected) in cases(">>>\n") {
        for print in [
            |value: &Value| format!("{value}\n"),
            |value: &Value| format!("{value:#}\n"),
        ] {
            let result = run(&values(input).iter().map(print).collect::<String>()).text;
            let stream = serde_json::Deserializer::from_str(&result).into_iter::<Value>();
            assert_eq!(
                stream.map(Result::unwrap).collect::<Vec<_>>(),
                values(expected),
                "{name}"
            );
            assert!(result.ends_with("}\n"));
        }
    }
}

#[test]
fn damaged_text_never_panics_and_a_second_run_changes_nothing() {
    let mut random = fastrand::Rng::with_seed(6);
    let aliases = AliasMap::new(&[], Default::default());
    let catalog = Catalog::default();
    let migration = Migration {
        aliases: &aliases,
        catalog: &catalog,
        shape: Shape::Whole,
        held_back: Default::default(),
    };
    for (_, input, _) in cases(">>>\n") {
        for _ in 0..40 {
            let mut text = input.to_owned();
            let piece = random.choice([
                "é", "\r", "\t", " #", "&a ", "*a", "? ", "|\n", "{", ",", "\n", "!!str ",
                "\n---\n",
            ]);
            text.insert_str(
                text.floor_char_boundary(random.usize(..text.len())),
                piece.unwrap(),
            );
            let once = migrate(&text, &migration).text;
            assert_eq!(migrate(&once, &migration).text, once, "{text}");
        }
    }
}

/// One CRD, whose versions all have these fields in `spec`.
fn catalog(group: &str, kind: &str, versions: &[&str], fields: &str) -> Catalog {
    let schema = json!({
        "type": "object",
        "properties": {"spec": {"type": "object", "properties": yaml::parse(fields).unwrap()}},
    });
    let version =
        |name| json!({"name": name, "served": true, "schema": {"openAPIV3Schema": schema}});
    let versions: Vec<_> = versions.iter().map(version).collect();
    let spec =
        json!({"group": group, "names": {"kind": kind, "plural": "things"}, "versions": versions});
    let mut catalog = Catalog::default();
    catalog
        .files
        .insert(Crd::new(json!({"spec": spec}), SchemaSource::File).unwrap());
    catalog
}

#[test]
fn loaded_crds_say_how_far_an_object_moves() {
    let route = "apiVersion: gateway.networking.k8s.io/v1alpha2\nkind: TLSRoute\nmetadata: {name: \
                 a}\nspec: {hostnames: [a]}\n";
    let moved = |versions, fields| {
        with(
            &catalog("gateway.networking.k8s.io", "TLSRoute", versions, fields),
            route,
        )
    };
    assert_eq!(
        moved(&["v1alpha2", "v1alpha3"], "hostnames: {}").text,
        route.replace("v1alpha2", "v1alpha3")
    );

    let too_early = moved(&["v1alpha2"], "hostnames: {}");
    assert_eq!(
        (&*too_early.text, too_early.notes[0].weight),
        (route, Weight::Advice)
    );
    assert_eq!(
        with(&catalog("example.com", "Other", &["v1"], "{}"), route).text,
        route
    );

    for lossy in [
        moved(&["v1"], "other: {}"),
        moved(&["v1alpha2"], "other: {}"),
    ] {
        assert_eq!(lossy.text, route);
        assert!(obstacles(&lossy)[0].contains("spec.hostnames"));
    }
}

#[test]
fn a_field_is_deprecated_and_moved_only_once_the_crd_has_its_successor() {
    let policy = "apiVersion: gateway.envoyproxy.io/v1alpha1\nkind: \
                  ClientTrafficPolicy\nmetadata: {name: a}\nspec: {enableProxyProtocol: true}\n";
    let object = yaml::parse(policy).unwrap();
    for (fields, is_due) in [
        ("{enableProxyProtocol: {}}", false),
        ("{enableProxyProtocol: {}, proxyProtocol: {}}", true),
    ] {
        let catalog = catalog(
            "gateway.envoyproxy.io",
            "ClientTrafficPolicy",
            &["v1alpha1"],
            fields,
        );
        assert_eq!(with(&catalog, policy).text != policy, is_due);
        assert_eq!(
            fields::check(
                &AliasMap::new(&[], Default::default()),
                &catalog,
                Gvk::of(&object).unwrap(),
                &object
            )
            .len(),
            usize::from(is_due)
        );
    }
}
