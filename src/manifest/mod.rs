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

use rayon::prelude::*;

pub use self::document::{Document, Object, Syntax};
pub use self::showable::{Excerpt, Showable};
pub use self::source::{Cause, ReadError, Source};
pub use self::split::documents;
use crate::engine::languages::yaml::SyntaxError;

/// A document of a file, with its objects or the reason that it has none.
pub struct Parsed<'a> {
    pub source: &'a Source,
    pub document: Document<'a>,
    pub objects: Result<Vec<Object>, SyntaxError>,
}

impl<'a> Parsed<'a> {
    pub fn new(source: &'a Source, document: Document<'a>) -> Self {
        Self {
            source,
            document,
            objects: document.objects(),
        }
    }

    pub fn each(source: &'a Source) -> impl ParallelIterator<Item = Self> {
        documents(&source.text)
            .into_par_iter()
            .map(move |document| Self::new(source, document))
    }

    /// `None` unless the document parsed and holds no Secret.
    pub fn showable(&self) -> Option<Showable<'a>> {
        Showable::new(self.document, self.objects())
    }

    pub fn all(source: &'a Source) -> Vec<Self> {
        Self::each(source).collect()
    }

    pub fn objects(&self) -> &[Object] {
        self.objects.as_deref().unwrap_or_default()
    }
}
