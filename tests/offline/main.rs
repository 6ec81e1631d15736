//! The built binary, run as a user runs it. Nothing here needs a cluster or the network.
#![cfg(test)]

mod aliases;
mod check;
mod controllers;
mod crds;
mod docs;
mod fixes;
mod impact;
mod layout;
mod migrate;
mod reach;
mod released;
mod reports;
mod repository;
mod scopes;
mod secrets;
mod serve;
mod support;
mod trace;
mod ways_in;
