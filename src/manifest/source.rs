//! From paths on the command line to text.

use std::borrow::Cow;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

/// Bytes in one file or on standard input.
const FILE_BYTES: u64 = 256 << 20;

pub struct Source {
    /// `-` for standard input.
    pub path: PathBuf,
    pub text: String,
    /// The encoding that the file's byte order mark names, if it has one.
    pub marked: Option<&'static encoding_rs::Encoding>,
}

#[derive(Debug, thiserror::Error)]
#[error("cannot read {}: {cause}", path.display())]
pub struct ReadError {
    pub path: PathBuf,
    pub cause: ReadFailure,
}

impl ReadError {
    fn new(path: &Path, cause: ReadFailure) -> Self {
        let path = path.to_owned();
        Self { path, cause }
    }
}

#[derive(Debug, thiserror::Error)]
pub enum ReadFailure {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("it is larger than the limit of {} MiB", FILE_BYTES >> 20)]
    TooLarge,
    #[error("it is not UTF-8, nor UTF-16 with a byte order mark; save it as UTF-8")]
    Encoding,
    #[error("git-crypt has locked it")]
    Encrypted,
}

impl Source {
    pub fn read(path: &Path) -> Result<Self, ReadError> {
        let bytes = Bytes::read(path)?;
        Ok(Self {
            path: path.to_owned(),
            text: bytes.text()?.into_owned(),
            marked: encoding_rs::Encoding::for_bom(&bytes.content).map(|(encoding, _)| encoding),
        })
    }
}

/// A file for a reader that keeps none of its text, and so needs no copy of it.
pub(super) struct Bytes<'p> {
    path: &'p Path,
    content: Vec<u8>,
}

impl<'p> Bytes<'p> {
    pub fn read(path: &'p Path) -> Result<Self, ReadError> {
        let content = read_bytes(path).map_err(|cause| ReadError::new(path, cause))?;
        Ok(Self { path, content })
    }

    pub fn text(&self) -> Result<Cow<'_, str>, ReadError> {
        if self.content.starts_with(b"\0GITCRYPT\0") {
            return Err(ReadError::new(self.path, ReadFailure::Encrypted));
        }
        match encoding_rs::UTF_8.decode(&self.content) {
            (text, _, false) => Ok(text),
            (_, _, true) => Err(ReadError::new(self.path, ReadFailure::Encoding)),
        }
    }
}

fn read_bytes(path: &Path) -> Result<Vec<u8>, ReadFailure> {
    let mut bytes = Vec::new();
    if path == Path::new("-") {
        io::stdin().take(FILE_BYTES + 1).read_to_end(&mut bytes)?;
    } else {
        let file = std::fs::File::open(path)?;
        let length = file.metadata()?.len();
        if length > FILE_BYTES {
            return Err(ReadFailure::TooLarge);
        }
        bytes.reserve(usize::try_from(length).unwrap_or_default());
        file.take(FILE_BYTES + 1).read_to_end(&mut bytes)?;
    }
    if bytes.len() as u64 > FILE_BYTES {
        Err(ReadFailure::TooLarge)
    } else {
        Ok(bytes)
    }
}

/// The named file, or the YAML and JSON files below the named folder, in name order.
pub(super) fn files(path: &Path) -> Vec<Result<PathBuf, ReadError>> {
    if !path.is_dir() {
        return vec![Ok(path.to_owned())];
    }
    // Hidden entries are `.git`, editors' files, and the second copy of each file in a mounted
    // ConfigMap.
    let is_visible = |entry: &walkdir::DirEntry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let is_manifest = |path: &Path| {
        path.extension().is_some_and(|end| {
            ["yaml", "yml", "json"]
                .iter()
                .any(|known| end.eq_ignore_ascii_case(known))
        })
    };
    let entries = WalkDir::new(path)
        .follow_links(true)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(is_visible);
    let wanted = entries.filter_map(|entry| match entry {
        Ok(entry) => (entry.file_type().is_file() && is_manifest(entry.path()))
            .then(|| Ok(entry.into_path())),
        Err(error) if error.loop_ancestor().is_some() => None,
        Err(error) => Some(Err(ReadError {
            path: error.path().unwrap_or(path).to_owned(),
            cause: ReadFailure::Io(error.into()),
        })),
    });
    wanted.collect()
}
