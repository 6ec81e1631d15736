//! Runs rules on YAML.

use serde_json::{Value, json};

use super::{Subject, run};
use crate::engine::graph::{Coverage, Detail, Graph, Node};
use crate::engine::model::Shape;
use crate::engine::model::cursor::Cursor;
use crate::engine::model::finding::Finding;
use crate::engine::model::kind::Kind;
use crate::engine::settings::Settings;
use crate::engine::yaml;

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
        let documents = documents
            .split("\n---\n")
            .map(|text| yaml::parse(text).unwrap());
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
            let outcome = run(
                crate::engine::table::checks_of(subject.kind)
                    .iter()
                    .copied(),
                subject,
            );
            assert_eq!(outcome.crashed, [""; 0], "on {}", self.object);
            outcome.findings
        })
    }

    /// Each finding as `severity rule path`.
    pub fn lines(&self) -> Vec<String> {
        crate::engine::testing::lines(&self.findings())
    }

    fn with_subject<T>(&self, read: impl FnOnce(&Subject<'_>) -> T) -> T {
        let identity =
            |o: &Value| json!([o["kind"], o["metadata"]["namespace"], o["metadata"]["name"]]);
        let old = self
            .others
            .iter()
            .find(|other| identity(other) == identity(&self.object));
        let mut neighbours = Graph::with_coverage(self.coverage);
        for object in self
            .others
            .iter()
            .chain((self.shape == Shape::Whole).then_some(&self.object))
        {
            if let Some(neighbour) =
                Kind::of(object).and_then(|kind| Node::new(kind, object, Detail::Whole))
            {
                neighbours.add(neighbour);
            }
        }
        let (kind, root) = (
            Kind::of(&self.object).unwrap(),
            self.shape.cursor(&self.object),
        );
        read(&Subject::new(
            kind,
            root,
            old.map(Cursor::new),
            &neighbours,
            &self.settings,
            &Default::default(),
        ))
    }
}
