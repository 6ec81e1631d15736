//! Whether a controller takes a class, a Gateway, a listener, a rule, a backend or a policy.
//!
//! Rules report these faults, and traffic leaves out what has one. Where a route attaches is in
//! `links::attachment`. An object that is not seen is taken to be sound.

pub mod backend;
mod fault;
pub mod filters;
pub mod gateway;
pub mod ingress;
pub mod listener;
pub mod reference;
pub mod reported;
mod rule;

pub use self::fault::Fault;
use crate::engine::graph::controller::Controller;
use crate::engine::graph::{Node, World};
use crate::engine::model::key::Key;
use crate::engine::model::path::FieldPath;
use crate::engine::model::truth::Truth;

#[derive(Clone, Copy)]
pub enum ObjectPart<'a> {
    /// With its class.
    Gateway(&'a Node),
    /// Of a Gateway or a ListenerSet.
    Listener {
        owner: &'a Node,
        index: usize,
    },
    Rule {
        route: &'a Node,
        index: usize,
    },
    Backend {
        route: &'a Node,
        rule: usize,
        index: usize,
    },
    Policy(&'a Node),
}

/// A reason why a part is not taken, or may not be.
pub struct Objection<'a> {
    pub fault: Fault<'a>,
    /// Never yes.
    pub is_taken: Truth,
    /// The object and the field to change.
    pub node: &'a Node,
    pub path: FieldPath,
}

impl<'a> Objection<'a> {
    fn new(fault: Fault<'a>, node: &'a Node, path: FieldPath) -> Self {
        Self {
            fault,
            is_taken: Truth::No,
            node,
            path,
        }
    }

    fn doubted_unless(self, is_certain: bool) -> Self {
        let is_taken = if is_certain {
            self.is_taken
        } else {
            Truth::Unknown
        };
        Self { is_taken, ..self }
    }
}

/// Empty when the controller takes the part. [`Controller::Other`] also stands for one that is not
/// known.
pub fn objections<'a>(
    world: World<'a>,
    controller: Controller,
    part: ObjectPart<'a>,
) -> Vec<Objection<'a>> {
    match part {
        ObjectPart::Gateway(node) => gateway::objections(world, controller, node),
        ObjectPart::Listener { owner, index } => {
            listener::objections(world, controller, owner, index)
        }
        ObjectPart::Rule { route, index } => rule::objections(world, controller, route, index),
        ObjectPart::Backend { route, rule, index } => {
            backend::objections(world, controller, route, rule, index)
        }
        ObjectPart::Policy(node) => reference::objections(world, controller, node),
    }
}

/// Whether an object is absent, and not only taken to be because a repository has others of its kind.
pub fn is_surely_missing(world: World<'_>, key: &Key) -> bool {
    let sure = world.graph.without_assumptions();
    sure.as_ref().unwrap_or(world.graph).get(key).is_absent()
}
