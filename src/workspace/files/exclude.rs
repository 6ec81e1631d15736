//! The configuration's `exclude`.

use std::path::{Path, PathBuf};

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use crate::workspace::paths::real;

/// The files to leave out.
#[derive(Clone, Default)]
pub struct Exclude {
    patterns: Option<Gitignore>,
    /// A folder that is read, and the one whose patterns hold for it.
    copy: Option<(PathBuf, PathBuf)>,
    folders: Vec<PathBuf>,
}

impl Exclude {
    /// `patterns` are read as the lines of a `.gitignore` in `folder`.
    pub fn new(folder: &Path, patterns: &[String]) -> Result<Self, ignore::Error> {
        let mut builder = GitignoreBuilder::new(real(folder));
        for pattern in patterns {
            builder.add_line(None, pattern.trim_start_matches("./"))?;
        }
        Ok(Self {
            patterns: Some(builder.build()?).filter(|patterns| !patterns.is_empty()),
            ..Self::default()
        })
    }

    /// For reading `copy`, which is another version of `original`.
    pub fn for_copy(mut self, copy: &Path, original: &Path) -> Self {
        self.copy = Some((real(copy), real(original)));
        self
    }

    /// Also leaves out these folders, where they lie inside one that is searched.
    pub fn and_folders(mut self, folders: &[PathBuf]) -> Self {
        self.folders = folders.iter().map(|folder| real(folder)).collect();
        self
    }

    /// Whether this is one of the folders to leave out.
    pub(super) fn is_other_tree(&self, location: &Path) -> bool {
        self.folders.iter().any(|folder| folder == location)
    }

    pub(super) fn covers(&self, location: &Path) -> bool {
        let Some(patterns) = &self.patterns else {
            return false;
        };
        let original = self
            .copy
            .as_ref()
            .and_then(|(copy, original)| Some(original.join(location.strip_prefix(copy).ok()?)));
        let location = original.as_deref().unwrap_or(location);
        let relative = location.strip_prefix(patterns.path());
        relative.is_ok_and(|path| {
            patterns
                .matched_path_or_any_parents(path, false)
                .is_ignore()
        })
    }
}
