//! Objects in, findings out. Nothing here does I/O, reads a clock or counts metrics.

pub mod alias;
pub mod config;
pub mod graph;
pub mod impact;
pub mod languages;
pub mod model;
pub mod review;
pub mod rules;
pub mod schema;
pub mod snapshot;
#[cfg(test)]
pub mod testing;
pub mod traffic;
pub mod views;
