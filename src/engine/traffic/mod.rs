//! Whether traffic arrives: address, listener, route rule, Service port, pod port, then policy on
//! both sides. Each step answers yes, no or unknown. `trace` prints them, and `traffic/` rules ask.

pub mod addresses;
pub mod clients;
pub mod connections;
pub mod dependants;
pub mod endpoint;
pub mod expectation;
pub mod fence;
mod logic;
pub mod matching;
pub mod pods;
pub mod proxies;
pub mod question;
pub mod reach;
pub mod routing;
pub mod setup;
pub mod trace;
pub mod verdict;
