//! crdgate is a program. Its interface is the command line, not this library.

mod cli;
mod engine;
mod manifest;
mod report;

pub use cli::main;
