//! From text back to files.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use encoding_rs::{UTF_16BE, UTF_16LE};

use super::Source;

impl Source {
    /// `text` in the encoding that this file was read in, with its byte order mark.
    pub fn encode(&self, text: &str) -> Vec<u8> {
        let Some(encoding) = self.marked else {
            return text.into();
        };
        let marked = format!("\u{feff}{text}");
        // encoding_rs only reads UTF-16.
        if encoding == UTF_16LE {
            marked.encode_utf16().flat_map(u16::to_le_bytes).collect()
        } else if encoding == UTF_16BE {
            marked.encode_utf16().flat_map(u16::to_be_bytes).collect()
        } else {
            marked.into_bytes()
        }
    }
}

/// A reader sees the old content or the new, never a part. An existing file keeps its mode, and a symbolic
/// link stays one.
pub fn atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let (path, existing) = match fs::metadata(path) {
        Ok(metadata) if metadata.is_file() => (fs::canonicalize(path)?, Some(metadata)),
        Ok(_) => return Err(io::Error::other("it is not a regular file")),
        Err(error) if error.kind() == io::ErrorKind::NotFound => (std::path::absolute(path)?, None),
        Err(error) => return Err(error),
    };
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    if existing.is_none() {
        // The umask narrows this, as for any new file.
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    }
    let mut file = builder.tempfile_in(path.parent().unwrap_or(&path))?;
    file.write_all(bytes)?;
    if let Some(metadata) = existing {
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            // Only root may keep another user's ownership, as in a container with the repository mounted.
            _ = fchown(file.as_file(), Some(metadata.uid()), Some(metadata.gid()));
        }
        file.as_file().set_permissions(metadata.permissions())?;
    }
    file.as_file().sync_all()?;
    file.persist(&path)
        .map(drop)
        .map_err(|failure| failure.error)
}
