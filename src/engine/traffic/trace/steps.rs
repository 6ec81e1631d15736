//! What a trace is made of.

use crate::engine::graph::Node;
use crate::engine::graph::nodes::guard::GuardKind;
use crate::engine::graph::nodes::network_policy::Direction;
use crate::engine::model::key::Key;
use crate::engine::model::path::FieldPath;
use crate::engine::model::truth::Truth;

#[derive(Clone, Debug)]
pub struct Step {
    pub passes: Truth,
    pub text: String,
    /// The object and the field that decide it.
    pub source: Option<(Key, FieldPath)>,
    /// Why, and what to change.
    pub notes: Vec<String>,
}

impl Step {
    pub(super) fn new(passes: Truth, text: String) -> Self {
        Self {
            passes,
            text,
            source: None,
            notes: Vec::new(),
        }
    }

    pub(super) fn at(self, node: &Node, path: FieldPath) -> Self {
        Self {
            source: Some((node.key.clone(), path)),
            ..self
        }
    }

    pub(super) fn note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }
}

#[derive(Clone, Debug, Default)]
pub struct Trace {
    pub steps: Vec<Step>,
    /// The side whose policy drops it.
    pub denied_at: Option<Direction>,
    /// For a request: what routing alone gives, if that is known.
    pub status: Option<i64>,
    /// For a request: where routing sends it.
    pub backend: Option<Key>,
    /// Another rule may get the request, so `status`, `backend` and `guards` are a best guess.
    pub is_routing_doubtful: bool,
    /// Sorted, and each once.
    pub guards: Vec<GuardKind>,
    /// Something on the way that is not seen, or not understood, may guard it too.
    pub may_have_more_guards: bool,
    /// No route or listener names the request's host.
    pub is_host_foreign: bool,
    /// No listener is for the request's scheme, port and host.
    pub has_no_listener: bool,
    /// The share of one backend is dropped, and that of another is not.
    pub is_split: bool,
}

impl Trace {
    /// Unknown also where only a share of the requests does.
    pub fn arrives(&self) -> Truth {
        if self.is_split {
            return Truth::Unknown;
        }
        Truth::all(self.steps.iter().map(|step| step.passes))
    }

    /// The step at which it stops, or else the last.
    pub fn deciding_step(&self) -> Option<&Step> {
        let mut steps = self.steps.iter();
        steps.find(|step| step.passes.is_no()).or(self.steps.last())
    }

    /// The first step that is not known to pass.
    pub fn doubtful_step(&self) -> Option<&Step> {
        self.steps.iter().find(|step| !step.passes.is_yes())
    }

    pub(super) fn append(&mut self, rest: Self) {
        self.steps.extend(rest.steps);
        self.denied_at = self.denied_at.or(rest.denied_at);
    }
}

/// The question names something that the graph does not have.
#[derive(Debug, thiserror::Error)]
pub enum Unanswerable {
    #[error("{0} is not among the objects")]
    ObjectMissing(Key),
    #[error("there is no Gateway or Ingress among the objects")]
    NoGateway,
    #[error("{0} selects no known pod, so there is none to start from")]
    NoPods(Key),
}

/// `Gateway infra/edge`
pub(super) fn label(node: &Node) -> String {
    format!("{} {}", node.kind(), node.key.short_name())
}
