//! Objects in, findings out. Nothing here does I/O, reads a clock or counts metrics.

pub mod alias;
pub mod drawing;
pub mod enforcement;
pub mod examples;
pub mod expectations;
pub mod graph;
mod impact;
pub mod model;
pub mod old_versions;
pub mod review;
pub mod rules;
pub mod schema;
pub mod selector;
pub mod settings;
pub mod snapshot;
pub mod table;
#[cfg(test)]
pub mod testing;
#[cfg(test)]
mod tests;
pub mod traffic;
mod unknowns;
pub mod updates;
mod upgrade;
pub mod variant;
pub mod yaml;
