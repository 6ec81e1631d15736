//! Reading manifests as kubectl does, and finding fields in them again.

pub mod crds;
mod document;
mod edit;
pub mod locate;
pub mod migrate;
mod source;
pub mod write;

pub use self::document::{Document, Object, Syntax, documents};
pub use self::source::{Cause, ReadError, Source, read_all};

use rayon::prelude::*;

use crate::engine::yaml::SyntaxError;

/// A document of a file, with its objects or the reason that it has none.
pub struct Parsed<'a> {
    pub source: &'a Source,
    pub document: Document<'a>,
    pub objects: Result<Vec<Object>, SyntaxError>,
}

impl<'a> Parsed<'a> {
    pub fn each(source: &'a Source) -> impl ParallelIterator<Item = Self> {
        documents(&source.text)
            .into_par_iter()
            .map(move |document| Self {
                source,
                document,
                objects: document.objects(),
            })
    }

    pub fn all(source: &'a Source) -> Vec<Self> {
        Self::each(source).collect()
    }

    pub fn objects(&self) -> &[Object] {
        self.objects.as_deref().unwrap_or_default()
    }
}
