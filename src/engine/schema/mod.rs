//! The API server's verdict on an object, reached by the same steps in the same order.

pub mod builtin;
mod catalog;
mod cel;
mod crd;
pub mod export;
mod formats;
mod keywords;
pub mod lower;
mod metadata;
mod node;
mod normalize;
mod pattern;
mod ratchet;
mod structure;
mod suggestion;
pub mod table;
#[cfg(test)]
mod tests;
mod validation;
pub mod variant;
mod verdict;

pub use self::catalog::{Catalog, CrdSet};
pub use self::crd::{Crd, CrdError, CrdVersion, SchemaSource, is_crd};
pub use self::keywords::prepare_compiler;
pub use self::node::SchemaNode;
pub use self::normalize::unknown_fields;
#[cfg(fuzzing)]
pub use self::pattern::Pattern;
pub use self::validation::{Verdict, validate, validate_within};
pub use self::verdict::{as_admitted, judge, not_served};
