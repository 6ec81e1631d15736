//! crdgate is a program. Its interface is the command line, not this library.

mod cli;
mod engine;

pub use cli::main;
