//! A question followed step by step, with the object that decides each step.

mod connection;
pub mod difference;
mod legs;
mod near_misses;
pub mod outcome;
mod readiness;
mod request;
mod steps;
#[cfg(test)]
pub mod tests;
mod walk;

pub use self::legs::{deliver, no_address};
pub use self::steps::{Step, Trace, Unanswerable};
pub use self::walk::{Evidence, Walker};
use super::question::Question;
use crate::engine::graph::World;

pub fn answer(world: World<'_>, question: &Question) -> Result<Trace, Unanswerable> {
    let ways = ways(world, Evidence::SpecsAndStatus, question)?;
    ways.into_iter().next().ok_or(Unanswerable::NoGateway)
}

/// The answer, and then those through any other Gateways that serve the URL.
pub fn ways(
    world: World<'_>,
    evidence: Evidence,
    question: &Question,
) -> Result<Vec<Trace>, Unanswerable> {
    match question {
        Question::Request { request, gateway } => {
            request::ways(world, evidence, request, gateway.as_ref())
        }
        Question::Connection { from, to, port } => {
            Ok(vec![connection::trace(world, from, to, *port)?])
        }
    }
}
