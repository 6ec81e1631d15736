//! Everything that talks to an API server.

mod api;
pub mod audit;
mod backoff;
pub mod certificate;
mod controllers;
mod endpoints;
mod mirror;
pub mod probe;
mod raw;
pub mod repair;
pub mod reports;

pub use self::api::Cluster;
pub use self::endpoints::read_endpoints;
pub use self::mirror::{follow, read_crds, read_neighbours};
