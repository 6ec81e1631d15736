//! Holds every rule to its examples, and pins what it prints for them.

use std::collections::HashSet;
use std::fmt::Write;
use std::sync::Arc;

use serde_json::{Value, json};

use super::{Example, FILES, identity};
use crate::analysis::testing;
use crate::engine::config::enforcement::Origin;
use crate::engine::graph::{Detail, Graph, Node};
use crate::engine::impact::expectations;
use crate::engine::languages::yaml;
use crate::engine::model::Shape;
use crate::engine::model::finding::Finding;
use crate::engine::model::kind::Kind;
use crate::engine::model::lookup::Completeness;
use crate::engine::model::rule::{Rule, covers};
use crate::engine::review::Request;
use crate::engine::rules::table;
use crate::engine::schema::{self, CrdSet};
use crate::engine::testing::{crd_set, parse, snapshot};

/// Characters of a message. What to do belongs in its help.
const LONGEST_THOUGHT: usize = 200;

const MODES: [&str; 8] = [
    "configuration-edit",
    "delete",
    "patch",
    "partial",
    "stale",
    "audit",
    "next-crds",
    "metadata-only",
];

/// An example, parsed.
#[derive(Clone)]
struct Scene<'a> {
    example: &'a Example,
    object: Value,
    others: Vec<Value>,
    shape: Shape,
}

impl<'a> Scene<'a> {
    fn new(example: &'a Example) -> Self {
        let object = parse(example.object);
        let others = example.surroundings().into_iter().map(parse).collect();
        let shape = if example.modes.contains(&"patch") {
            Shape::Patch
        } else {
            Shape::Whole
        };
        Self {
            example,
            object,
            others,
            shape,
        }
    }

    fn is(&self, mode: &str) -> bool {
        self.example.modes.contains(&mode)
    }

    /// The other objects, with the checked one written over them.
    fn graph(&self) -> Graph {
        let completeness = if self.is("partial") {
            Completeness::Partial
        } else if self.is("stale") {
            Completeness::Stale
        } else {
            Completeness::Complete
        };
        let mut graph = Graph::with_completeness(completeness);
        self.others
            .iter()
            .filter_map(|other| self.node(other))
            .for_each(|node| graph.add(node));
        graph.follow(graph.clone());
        if let Some(node) = self
            .node(&self.object)
            .filter(|_| self.shape == Shape::Whole)
        {
            graph.add(node);
        }
        graph
    }

    fn node(&self, object: &Value) -> Option<Node> {
        let kind = Kind::of(object)?;
        let is_hidden = self.is("metadata-only") && matches!(kind, Kind::Secret | Kind::ConfigMap);
        Node::new(
            kind,
            object,
            if is_hidden {
                Detail::MetadataOnly
            } else {
                Detail::Whole
            },
        )
    }

    fn findings(&self) -> Vec<Finding> {
        let crds = crd_set(
            self.others
                .iter()
                .filter(|other| schema::is_crd(other))
                .cloned(),
        );
        let mut snapshot = snapshot(self.example.configuration, CrdSet::default());
        if self.is("next-crds") {
            snapshot.next_crds = Some(Arc::new(crds));
        } else {
            Arc::make_mut(&mut snapshot.catalog).files = crds;
        }
        snapshot.graph = self.graph();
        if self.is("delete") {
            return snapshot.review_delete(&self.object, Origin::File).findings;
        }
        let review = snapshot.review(Request {
            old: self
                .others
                .iter()
                .find(|other| identity(other) == identity(&self.object)),
            shape: self.shape,
            origin: if self.is("audit") {
                Origin::Stored
            } else {
                Origin::File
            },
            ..Request::new(&self.object)
        });
        assert_eq!(review.crashed, [""; 0], "on {}", self.object);
        let mut findings = review.findings;
        if !snapshot.enforcement.settings.expect.is_empty() {
            let standings = expectations::in_force(&snapshot)
                .iter()
                .map(|one| one.standing(snapshot.world()))
                .enumerate();
            findings.extend(standings.filter_map(|(index, it)| expectations::finding(index, it)));
        }
        findings
    }
}

fn findings_of(example: &Example) -> Vec<Finding> {
    let plain = snapshot("", CrdSet::default());
    let entries = if example.modes.contains(&"configuration-edit") {
        let tree = |text| testing::folder(&[(".crdgate.yaml", text)]).unwrap();
        let (now, before) = (tree(example.object), tree(example.surroundings()[0]));
        testing::check(now.path(), Some(before.path()), plain)
    } else if yaml::parse(example.object).is_err() {
        // Text that does not parse never reaches the engine, so it takes the way of `check`.
        testing::check_text(example.object, plain)
    } else {
        return Scene::new(example).findings();
    };
    let located = entries
        .unwrap()
        .into_iter()
        .flat_map(|entry| entry.findings);
    located.map(|located| located.finding).collect()
}

/// What the rule says of each example, and the examples whose label is untrue.
fn run_examples(rule: &Rule) -> (String, Vec<String>) {
    let mut output = String::new();
    let mut untrue = Vec::new();
    for example in super::of(rule) {
        let findings = findings_of(&example);
        let own: Vec<_> = findings
            .iter()
            .filter(|finding| finding.rule == rule.id)
            .collect();
        let worst = own.iter().map(|finding| finding.severity).max();
        let is_wrongly_refused =
            example.expected.is_none() && findings.iter().any(Finding::is_error);
        if worst != example.expected || is_wrongly_refused {
            untrue.push(format!("{}: {}\n{findings:#?}", rule.id, example.title));
        }
        writeln!(output, "# {}", example.title).unwrap();
        for finding in own {
            writeln!(
                output,
                "{} {}: {}",
                finding.severity.as_str(),
                finding.path,
                finding.message
            )
            .unwrap();
            if let Some(help) = &finding.help {
                writeln!(output, "  help: {help}").unwrap();
            }
            if finding.message.chars().count() > LONGEST_THOUGHT {
                untrue.push(format!("{} says too much: {}", rule.id, finding.message));
            }
        }
    }
    (output, untrue)
}

#[test]
fn every_rule_says_what_its_examples_and_its_snapshot_expect() {
    let mut settings = insta::Settings::clone_current();
    settings.set_snapshot_path(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/snapshots"));
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    let _bound = settings.bind_to_scope();
    let mut untrue = Vec::new();
    let mut changed = Vec::new();
    for rule in table::rules() {
        let (output, wrong) = run_examples(rule);
        untrue.extend(wrong);
        // One snapshot that differs must not hide the others.
        let compared = std::panic::catch_unwind(|| {
            insta::assert_snapshot!(rule.id.replace('/', "--"), output)
        });
        changed.extend(compared.is_err().then_some(rule.id));
    }
    assert!(untrue.is_empty(), "{}", untrue.join("\n"));
    assert!(
        changed.is_empty(),
        "{changed:?} changed; INSTA_UPDATE=always accepts that"
    );
}

#[test]
fn every_rule_is_explained_and_has_examples_both_ways() {
    let mut ids = HashSet::new();
    for rule in table::rules() {
        assert!(ids.insert(rule.id), "{} is listed twice", rule.id);
        let texts = [rule.summary, rule.effect, rule.fix, rule.upstream];
        assert!(
            texts.iter().all(|text| !text.is_empty()),
            "{} lacks a text",
            rule.id
        );
        let examples = super::of(rule);
        for expected in [Some(rule.severity), None] {
            let has_one = examples.iter().any(|example| example.expected == expected);
            assert!(
                has_one,
                "{} has no example that gives {expected:?}",
                rule.id
            );
        }
        for example in examples {
            assert!(
                !example.title.is_empty(),
                "{} has an example with no title",
                rule.id
            );
            assert!(
                example.modes.iter().all(|mode| MODES.contains(mode)),
                "{}: {:?}",
                rule.id,
                example.modes
            );
        }
    }
    let files = FILES.dirs().flat_map(|family| family.files());
    assert_eq!(
        files.count(),
        ids.len(),
        "a file in examples/rules has no rule"
    );
}

/// JSON pointers to everything below `value`.
fn pointers(value: &Value, prefix: &str) -> Vec<String> {
    let escaped = |key: &str| key.replace('~', "~0").replace('/', "~1");
    let children: Vec<(String, &Value)> = match value {
        Value::Object(fields) => fields
            .iter()
            .map(|(key, child)| (escaped(key), child))
            .collect(),
        Value::Array(items) => items
            .iter()
            .enumerate()
            .map(|(index, item)| (index.to_string(), item))
            .collect(),
        _ => Vec::new(),
    };
    let mut found = Vec::new();
    for (key, child) in children {
        let pointer = format!("{prefix}/{key}");
        found.extend(pointers(child, &pointer));
        found.push(pointer);
    }
    found
}

#[test]
fn no_rule_panics_on_objects_that_break_their_schema() {
    let odd_values = json!([null, "", "é%[*.", i64::MIN, 1e300, [], [{}], {}]);
    let mut random = fastrand::Rng::with_seed(2);
    for check in table::checks() {
        let examples = super::of(check.rule);
        for _ in 0..20 {
            let mut scene = Scene::new(random.choice(&examples).unwrap());
            scene.others.retain(|other| !schema::is_crd(other));
            let victim = scene
                .others
                .get_mut(random.usize(..8))
                .unwrap_or(&mut scene.object);
            let mut places = pointers(victim, "");
            places.retain(|place| place != "/kind" && place != "/apiVersion");
            let place = random.choice(places).unwrap();
            *victim.pointer_mut(&place).unwrap() = random
                .choice(odd_values.as_array().unwrap())
                .unwrap()
                .clone();
            scene.findings();
        }
    }
}

#[test]
fn no_fragment_of_a_working_object_is_refused_as_a_patch() {
    let is_inside_list = |place: &str| place.split('/').any(|key| key.parse::<usize>().is_ok());
    for check in table::checks() {
        let examples = super::of(check.rule);
        let working = examples
            .iter()
            .find(|example| example.expected.is_none())
            .unwrap();
        let whole = Scene::new(working);
        for place in pointers(&whole.object, "") {
            if !place.starts_with("/spec") || is_inside_list(&place) {
                continue;
            }
            let mut scene = Scene {
                shape: Shape::Patch,
                ..whole.clone()
            };
            *scene.object.pointer_mut(&place).unwrap() = Value::Null;
            let mut errors = scene.findings();
            errors.retain(|finding| finding.is_error() && !covers("schema", finding.rule));
            assert_eq!(errors, [], "{} without {place}", check.rule.id);
        }
    }
}
