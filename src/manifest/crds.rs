//! Reads CRDs from files and folders.

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde_json::Value;

use super::source::Bytes;
use super::{Document, ReadError, documents};
use crate::engine::languages::yaml::{self, SyntaxError};
use crate::engine::model::cursor::Cursor;
use crate::engine::schema::{self, Crd, CrdError, CrdSet};

/// A smaller document is always read whole, so that a fault in it is always named.
const LARGE_BYTES: usize = 8 << 10;

#[derive(Debug, thiserror::Error)]
pub enum LoadError {
    #[error(transparent)]
    Read(#[from] ReadError),
    #[error("cannot load CRDs from {}: {cause}", path.display())]
    Syntax { path: PathBuf, cause: SyntaxError },
    #[error("cannot load the CRD {name} from {}: {cause}", path.display())]
    Crd {
        path: PathBuf,
        name: String,
        cause: CrdError,
    },
    #[error("{} holds no CustomResourceDefinition", .0.display())]
    Empty(PathBuf),
}

/// Parsing the CRDs is most of a short run, so a large one is passed over unless its kind is
/// `wanted`. Of two CRDs for one kind, the first wins.
pub fn load(
    paths: &[PathBuf],
    wanted: &(dyn Fn(&str) -> bool + Sync),
) -> Result<CrdSet, LoadError> {
    let mut set = CrdSet::default();
    each_definition(paths, wanted, parse)?
        .into_iter()
        .rev()
        .for_each(|crd| set.insert(crd));
    Ok(set)
}

pub fn parse(path: &Path, definition: Value) -> Result<Crd, LoadError> {
    let name = Cursor::new(&definition)
        .at(&["metadata", "name"])
        .str()
        .unwrap_or("with no name")
        .to_owned();
    Crd::new(definition, schema::SchemaSource::File).map_err(|cause| LoadError::Crd {
        path: path.to_owned(),
        name,
        cause,
    })
}

/// Documents that are not CRDs, such as the rest of an install bundle, are ignored.
pub fn each_definition<T: Send>(
    paths: &[PathBuf],
    wanted: &(dyn Fn(&str) -> bool + Sync),
    convert: impl Fn(&Path, Value) -> Result<T, LoadError> + Sync,
) -> Result<Vec<T>, LoadError> {
    let read_document =
        |path: &Path, document: &Document<'_>| -> Result<Vec<Option<T>>, LoadError> {
            if document.text.len() > LARGE_BYTES
                && declared_kind(document.text).is_some_and(|kind| !wanted(&kind))
            {
                return Ok(vec![None]);
            }
            let objects = document.objects().map_err(|cause| LoadError::Syntax {
                path: path.to_owned(),
                cause,
            })?;
            let definitions = objects
                .into_iter()
                .map(|object| object.value)
                .filter(schema::is_crd);
            definitions
                .map(|definition| convert(path, definition).map(Some))
                .collect()
        };
    let read_file = |file: Result<PathBuf, ReadError>| -> Result<Vec<Vec<Option<T>>>, LoadError> {
        let path = file?;
        let bytes = Bytes::read(&path)?;
        documents(&bytes.text()?)
            .par_iter()
            .map(|document| read_document(&path, document))
            .collect()
    };
    let mut converted = Vec::new();
    for path in paths {
        let files: Vec<_> = super::source::files(path)
            .into_par_iter()
            .map(read_file)
            .collect();
        let mut found = files
            .into_iter()
            .collect::<Result<Vec<_>, _>>()?
            .into_iter()
            .flatten()
            .flatten()
            .peekable();
        found.peek().ok_or_else(|| LoadError::Empty(path.clone()))?;
        converted.extend(found.flatten());
    }
    Ok(converted)
}

/// `spec.names.kind`, reading no further than that.
fn declared_kind(text: &str) -> Option<String> {
    let names = text.get(memchr::memmem::find(text.as_bytes(), b"\n  names:")? + 1..)?;
    let lines = names
        .split_inclusive('\n')
        .skip(1)
        .take_while(|line| line.starts_with("    "));
    let names = yaml::parse(&lines.collect::<String>()).ok()?;
    Some(names.get("kind")?.as_str()?.to_owned())
}
