//! crdgate is a program. Its interface is the command line, not this library.

mod analysis;
mod cli;
mod cluster;
mod engine;
#[cfg(fuzzing)]
pub mod fuzzing;
mod manifest;
mod pki;
mod report;
mod webhook;
mod workspace;

pub use cli::main;
