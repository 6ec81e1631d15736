//! Reading manifests as kubectl does, and finding fields in them again.

pub mod crds;
pub mod diff;
mod document;
mod edit;
pub mod locate;
mod masks;
pub mod migrate;
mod showable;
mod source;
mod split;
pub mod write;

pub use self::document::{Document, Object, Syntax};
pub use self::showable::{Excerpt, Showable};
pub use self::source::{ReadError, ReadFailure, Source};
pub use self::split::documents;
use crate::engine::languages::yaml::SyntaxError;

/// A document of a file, with its objects or the reason that it has none.
pub struct Parsed<'a> {
    pub document: Document<'a>,
    pub objects: Result<Vec<Object>, SyntaxError>,
}

impl<'a> Parsed<'a> {
    pub fn new(document: Document<'a>) -> Self {
        Self {
            document,
            objects: document.objects(),
        }
    }

    /// `None` unless the document parsed and holds no Secret.
    pub fn showable(&self) -> Option<Showable<'a>> {
        Showable::new(self.document, self.objects())
    }

    pub fn objects(&self) -> &[Object] {
        self.objects.as_deref().unwrap_or_default()
    }
}
