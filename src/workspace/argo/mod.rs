//! Argo CD: Applications and ApplicationSets.

mod application;
mod application_set;
mod generators;
mod helm;

pub use self::application::sync;
pub use self::application_set::expand;
