//! The rules about what controllers do: a folder per family, and a file per topic.

pub mod addon;
mod advice;
mod check;
pub mod cilium;
pub mod config;
pub mod controller;
pub mod envoy;
pub mod examples;
pub mod gateway;
pub mod impact;
pub mod ingress;
pub mod kubernetes;
pub mod lb;
mod linked;
pub mod old_versions;
mod prelude;
mod repairs;
mod report;
mod subject;
pub mod table;
pub mod traefik;
pub mod traffic;

pub use self::advice::advice_for;
pub use self::check::{Check, RuleResults, run, run_across};
#[cfg(fuzzing)]
pub use self::envoy::format_string;
pub use self::linked::Linked;
pub use self::report::{Note, Report};
pub use self::subject::Subject;
