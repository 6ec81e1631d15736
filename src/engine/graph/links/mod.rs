//! What the objects in the graph are to each other, as controllers work it out.

pub mod attachment;
pub mod clashes;
pub mod dependants;
pub mod fleet;
pub mod permission;
pub mod referents;
pub mod serving;
pub mod targets;
