//! A question followed step by step, with the object that decides each step.

mod connection;
mod near_misses;
mod request;
mod steps;

pub use self::steps::{Step, Trace, Unanswerable};
use super::question::Question;
use crate::engine::graph::World;

pub fn answer(world: World<'_>, question: &Question) -> Result<Trace, Unanswerable> {
    match question {
        Question::Request { request, gateway } => request::trace(world, request, gateway.as_ref()),
        Question::Connection { from, to, port } => connection::trace(world, from, to, *port),
    }
}
