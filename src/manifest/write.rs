//! From text back to files.

use std::fs::{self, File, Metadata};
use std::io::{self, Write};
use std::path::Path;

use encoding_rs::{UTF_16BE, UTF_16LE};

use super::Source;

/// The umask narrows this, as for any new file.
#[cfg(unix)]
const NEW_FILE_MODE: u32 = 0o666;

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

/// A reader sees the old content or the new, never a part. An existing file keeps its mode, and a
/// symbolic link stays one.
pub fn atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let (path, existing) = match fs::metadata(path) {
        Ok(metadata) if metadata.is_file() => (fs::canonicalize(path)?, Some(metadata)),
        Ok(_) => return Err(io::Error::other("it is not a regular file")),
        Err(error) if error.kind() == io::ErrorKind::NotFound => (std::path::absolute(path)?, None),
        Err(error) => return Err(error),
    };
    let folder = path.parent().unwrap_or(&path);
    #[cfg(target_os = "linux")]
    if let Ok(named) = staged_without_name(folder, bytes, existing.as_ref()) {
        return named.persist(&path).map_err(|failure| failure.error);
    }
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    if existing.is_none() {
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(NEW_FILE_MODE));
    }
    let file = builder.tempfile_in(folder)?;
    fill(file.as_file(), bytes, existing.as_ref())?;
    file.persist(&path)
        .map(drop)
        .map_err(|failure| failure.error)
}

/// Writes to a file that has no name until it is complete, so that a killed process leaves nothing
/// behind. Not every file system can.
#[cfg(target_os = "linux")]
fn staged_without_name(
    folder: &Path,
    bytes: &[u8],
    existing: Option<&Metadata>,
) -> io::Result<tempfile::TempPath> {
    use std::os::fd::AsRawFd;

    use rustix::fs::{AtFlags, CWD, Mode, OFlags, linkat, open};

    let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
    let file = File::from(open(folder, flags, Mode::from_raw_mode(NEW_FILE_MODE))?);
    fill(&file, bytes, existing)?;
    let handle = format!("/proc/self/fd/{}", file.as_raw_fd());
    let link = |name: &Path| Ok(linkat(CWD, &handle, CWD, name, AtFlags::SYMLINK_FOLLOW)?);
    Ok(tempfile::Builder::new()
        .make_in(folder, link)?
        .into_temp_path())
}

fn fill(mut file: &File, bytes: &[u8], existing: Option<&Metadata>) -> io::Result<()> {
    file.write_all(bytes)?;
    if let Some(metadata) = existing {
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            // Only root may keep another user's ownership, as in a container with the repository
            // mounted.
            _ = fchown(file, Some(metadata.uid()), Some(metadata.gid()));
        }
        file.set_permissions(metadata.permissions())?;
    }
    file.sync_all()
}
