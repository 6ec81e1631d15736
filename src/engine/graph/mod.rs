//! One typed graph of the objects that exist beside each other.
//!
//! `nodes/` reads each kind, `edge` and `tag` say how a node is found, `store` holds them, and
//! `links/` works out what Gateway API and its controllers make of them. `acceptance/` says what
//! they take.

pub mod acceptance;
pub mod contested;
pub mod controller;
pub mod coverage;
pub mod edge;
mod groups;
mod index;
pub mod links;
pub mod node;
pub mod nodes;
pub mod profile;
mod store;
pub mod switches;
pub mod tag;
mod world;

pub use self::index::KindIndex;
pub use self::node::{Detail, Node};
pub use self::store::Graph;
pub use self::world::{CANDIDATES, World};
