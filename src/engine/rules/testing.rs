//! Runs rules on YAML, and holds every rule to its own examples.

use std::collections::HashSet;

use serde_json::{Value, json};

use super::{Rule, Run, Subject, all, run, run_each};
use crate::engine::cursor::Cursor;
use crate::engine::finding::Finding;
use crate::engine::kind::Kind;
use crate::engine::neighbours::{Coverage, Detail, Neighbour, Neighbours};
use crate::engine::settings::Settings;
use crate::engine::{Shape, yaml};

/// An object and its surroundings.
pub struct Scene {
    pub object: Value,
    pub others: Vec<Value>,
    pub shape: Shape,
    pub coverage: Coverage,
    pub settings: Settings,
}

impl Scene {
    /// The first document is checked, and the rest are all of its neighbours.
    pub fn new(documents: &str) -> Self {
        let documents = documents.split("\n---\n").map(|text| yaml::parse(text).unwrap());
        let mut documents = documents.filter(|document| !document.is_null());
        Self {
            object: documents.next().unwrap(),
            others: documents.collect(),
            shape: Shape::Whole,
            coverage: Coverage::Complete,
            settings: Settings::default(),
        }
    }

    pub fn findings(&self) -> Vec<Finding> {
        self.with_subject(|subject| {
            let outcome = run(subject, |_| true);
            assert_eq!(outcome.crashed, [""; 0], "on {}", self.object);
            outcome.findings
        })
    }

    /// Each finding as `severity rule path`.
    pub fn lines(&self) -> Vec<String> {
        crate::engine::testing::lines(&self.findings())
    }

    fn with_subject<T>(&self, read: impl FnOnce(&Subject<'_>) -> T) -> T {
        let identity = |o: &Value| json!([o["kind"], o["metadata"]["namespace"], o["metadata"]["name"]]);
        let old = self.others.iter().find(|other| identity(other) == identity(&self.object));
        let mut neighbours = Neighbours::with_coverage(self.coverage);
        for object in self.others.iter().chain((self.shape == Shape::Whole).then_some(&self.object)) {
            if let Some(neighbour) = Kind::of(object).and_then(|kind| Neighbour::new(kind, object, Detail::Whole)) {
                neighbours.add(neighbour);
            }
        }
        let (kind, root) = (Kind::of(&self.object).unwrap(), self.shape.cursor(&self.object));
        read(&Subject::new(kind, root, old.map(Cursor::new), &neighbours, &self.settings))
    }
}

fn controller_rules() -> impl Iterator<Item = &'static Rule> {
    all().filter(|rule| matches!(rule.run, Run::On(..)))
}

/// JSON pointers to everything below `value`.
fn pointers(value: &Value, prefix: &str) -> Vec<String> {
    let children: Vec<(String, &Value)> = match value {
        Value::Object(fields) => fields.iter().map(|(k, v)| (k.replace('~', "~0").replace('/', "~1"), v)).collect(),
        Value::Array(items) => items.iter().enumerate().map(|(index, item)| (index.to_string(), item)).collect(),
        _ => Vec::new(),
    };
    let below = |(key, child)| {
        let pointer = format!("{prefix}/{key}");
        pointers(child, &pointer).into_iter().chain([pointer])
    };
    children.into_iter().flat_map(below).collect()
}

#[test]
fn ids_are_unique_and_every_rule_is_explained() {
    let mut seen = HashSet::new();
    for rule in all() {
        assert!(seen.insert(rule.id), "{} is listed twice", rule.id);
        let texts = [rule.summary, rule.effect, rule.fix, rule.upstream, rule.failing, rule.passing];
        assert!(texts.iter().all(|text| !text.is_empty()), "{} lacks a text", rule.id);
    }
}

#[test]
fn every_rule_flags_its_failing_example_and_not_its_passing_one() {
    for rule in controller_rules() {
        let failing = Scene::new(rule.failing).findings();
        let raised = |f: &Finding| f.rule == rule.id && f.severity == rule.severity && !f.path.0.is_empty();
        assert!(failing.iter().any(raised), "{}: the failing example gave {failing:?}", rule.id);
        let passing = Scene::new(rule.passing).findings();
        assert!(passing.iter().all(|f| f.rule != rule.id && !f.is_error()), "{}: {passing:?}", rule.id);
    }
}

#[test]
fn no_rule_panics_on_objects_that_break_their_schema() {
    let odd =
        [json!(null), json!(""), json!("é%[*."), json!(i64::MIN), json!(1e300), json!([]), json!([{}]), json!({})];
    let mut random = fastrand::Rng::with_seed(2);
    for rule in controller_rules() {
        for _ in 0..20 {
            let mut scene = Scene::new(rule.failing);
            let victim = scene.others.get_mut(random.usize(..8)).unwrap_or(&mut scene.object);
            let places = pointers(victim, "").into_iter().filter(|place| place != "/kind" && place != "/apiVersion");
            let place = random.choice(places.collect::<Vec<_>>()).unwrap();
            *victim.pointer_mut(&place).unwrap() = random.choice(&odd).unwrap().clone();
            scene.findings();
        }
    }
}

#[test]
fn no_fragment_of_a_working_object_is_refused_as_a_patch() {
    for rule in controller_rules() {
        let whole = Scene::new(rule.passing).object;
        let inside_list = |place: &String| place.split('/').any(|key| key.parse::<usize>().is_ok());
        for place in pointers(&whole, "").iter().filter(|place| place.starts_with("/spec") && !inside_list(place)) {
            let mut scene = Scene { shape: Shape::Patch, ..Scene::new(rule.passing) };
            *scene.object.pointer_mut(place).unwrap() = Value::Null;
            let findings = scene.findings();
            assert!(!findings.iter().any(Finding::is_error), "{} without {place}: {findings:?}", rule.id);
        }
    }
}

#[test]
fn a_rule_that_panics_costs_only_its_own_findings() {
    const fn rule(id: &'static str, check: for<'a> fn(&Subject<'a>, &mut super::Report<'a>)) -> Rule {
        let (severity, run) = (crate::engine::finding::Severity::Error, Run::On(&[], check));
        Rule { id, severity, run, summary: "", effect: "", fix: "", upstream: "", failing: "", passing: "" }
    }
    static RULES: [Rule; 2] = [
        rule("test/broken", |subject, report| {
            report.add(subject.spec, "half done");
            panic!("a bug");
        }),
        rule("test/sound", |subject, report| report.add(subject.spec.at(&["ports", "name"]), "missing")),
    ];
    let scene = Scene::new("{apiVersion: v1, kind: Service, spec: {}}");
    let outcome = scene.with_subject(|subject| run_each(RULES.iter(), subject));
    assert_eq!(outcome.crashed, ["test/broken"]);
    assert_eq!(outcome.findings, [RULES[1].finding(super::FieldPath::of(&["spec", "ports"]), "missing")]);
}
