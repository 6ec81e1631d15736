//! Where each field of a built object was written, so that a finding points at the line to edit.

mod locate;
mod site;
mod traced;
mod values;

pub use self::locate::{Pinpoint, pinpoint};
pub use self::site::{Site, SiteId};
pub use self::traced::{Origins, Traced};
