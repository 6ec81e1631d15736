//! The files below the named paths, and those that builds lead to. Nothing is read from outside
//! the repository, whatever a link or a kustomization says.

mod exclude;
mod pulumi;
mod reading;
mod recognise;
mod walk;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rayon::prelude::*;

pub use self::exclude::Exclude;
pub use self::pulumi::Moment;
pub use self::reading::{Manifest, Strictness};
pub use self::recognise::{Guess, KUSTOMIZATION_NAMES, PassedOver};
pub use self::walk::{IgnoreRules, may_be_manifest};
use super::StandIns;
use super::paths::{between, folder_of, real, resolve};
use crate::engine::languages::yaml::Position;
use crate::manifest::{Document, ReadError, Source, Syntax, documents};

pub struct File {
    /// As reports show it.
    pub path: Arc<Path>,
    /// Absolute, with links followed, so that a file has only one.
    pub location: Arc<Path>,
    pub source: Result<Source, ReadError>,
    pub guess: Guess,
    /// On the command line.
    pub is_named: bool,
    /// If so, its objects are only the neighbours of others.
    pub is_excluded: bool,
    /// Its place among the files that were asked for. `None` if only a build led to it.
    pub rank: Option<usize>,
    /// Set once its content shows that it is no manifest.
    passed_over: OnceLock<PassedOver>,
    /// Where each document starts, and its length.
    outline: OnceLock<Vec<(usize, usize, Position, Syntax)>>,
}

impl File {
    fn read(path: &Path, location: &Path, stand_ins: &StandIns) -> Self {
        let source = match stand_ins.get(location) {
            Some(text) => Ok(Source {
                path: path.to_owned(),
                text: text.clone(),
                marked: None,
            }),
            None => Source::read(path),
        };
        Self {
            path: path.into(),
            location: location.into(),
            guess: recognise::by_text(location, &source),
            source,
            is_named: false,
            is_excluded: false,
            rank: None,
            passed_over: OnceLock::new(),
            outline: OnceLock::new(),
        }
    }

    /// Empty for a file that could not be read.
    pub fn text(&self) -> &str {
        self.source.as_ref().map_or("", |source| &source.text)
    }

    /// For a list of what was not seen. It is the same in another version of the tree.
    pub fn name(&self) -> String {
        self.location
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned()
    }

    pub fn folder(&self) -> &Path {
        folder_of(&self.location)
    }

    pub fn passed_over(&self) -> Option<PassedOver> {
        self.passed_over.get().copied()
    }

    pub fn pass_over(&self, reason: PassedOver) {
        _ = self.passed_over.set(reason);
    }

    pub fn document_at(&self, offset: usize) -> Option<Document<'_>> {
        let outline = self.outline.get_or_init(|| {
            let all = documents(self.text()).into_iter();
            all.map(|one| (one.offset, one.text.len(), one.start, one.syntax))
                .collect()
        });
        let index = outline
            .binary_search_by_key(&offset, |entry| entry.0)
            .ok()?;
        let (_, length, start, syntax) = *outline.get(index)?;
        let text = self.text().get(offset..offset + length)?;
        Some(Document {
            text,
            offset,
            start,
            syntax,
        })
    }
}

/// Why a path that a build names cannot be used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unavailable {
    #[error("does not exist")]
    Missing,
    #[error("is outside the repository")]
    Outside,
}

pub struct Files {
    /// Those that were named or found in a named folder, and may hold objects.
    pub asked_for: Vec<Arc<File>>,
    /// Those whose text was not kept, by the path that reports show.
    pub unread: Vec<(PathBuf, PassedOver)>,
    /// The named folders: as they were named, and where they are.
    pub roots: Vec<(PathBuf, PathBuf)>,
    working_folder: PathBuf,
    /// The folders that may be read.
    confines: Vec<PathBuf>,
    exclude: Exclude,
    stand_ins: StandIns,
    by_location: Mutex<HashMap<Arc<Path>, Arc<File>>>,
}

/// The top of the clone that a folder is in.
pub fn clone_around(location: &Path) -> Option<&Path> {
    location
        .ancestors()
        .find(|folder| folder.join(".git").exists())
}

impl Files {
    /// `also_readable` are further folders that builds may read.
    pub fn find(
        paths: &[PathBuf],
        options: &super::ReadOptions,
        also_readable: Vec<PathBuf>,
    ) -> Self {
        let mut files = Self {
            asked_for: Vec::new(),
            unread: Vec::new(),
            roots: Vec::new(),
            working_folder: real(Path::new(".")),
            confines: also_readable,
            exclude: options.exclude.clone(),
            stand_ins: options.stand_ins.clone(),
            by_location: Mutex::default(),
        };
        for path in paths {
            files.confines.push(files.repository_of(&real(path)));
        }
        let mut found = Vec::new();
        for path in paths {
            let location = real(path);
            if path.is_dir() {
                found.extend(files.read_folder(path, &location));
                files.roots.push((path.clone(), location));
            } else {
                found.push(File {
                    is_named: true,
                    ..File::read(path, &location, &files.stand_ins)
                });
            }
        }
        files.keep(found);
        files
    }

    /// An exported copy has no `.git`, so then the configuration or the working folder marks it.
    fn repository_of(&self, location: &Path) -> PathBuf {
        let configured = || {
            location
                .ancestors()
                .find(|one| one.join(".crdgate.yaml").is_file())
        };
        let working = Some(&*self.working_folder).filter(|folder| location.starts_with(folder));
        let own = if location.is_dir() {
            location
        } else {
            folder_of(location)
        };
        clone_around(location)
            .or_else(configured)
            .or(working)
            .unwrap_or(own)
            .to_owned()
    }

    fn read_folder(&mut self, folder: &Path, root: &Path) -> Vec<File> {
        let mut listing = walk::walk(self, folder, root, true);
        // Who names a folder that git ignores, such as one of rendered output, means its files.
        if listing.files.is_empty() {
            listing = walk::walk(self, folder, root, false);
        }
        self.unread.append(&mut listing.skipped);
        let read = listing.files.into_par_iter().map(|(path, location)| {
            let file = File::read(&path, &location, &self.stand_ins);
            match file.guess {
                // Its text is dropped at once. The few that a build needs are read again.
                Guess::Other(reason) => Err((path, reason)),
                Guess::Manifest | Guess::Kustomization => Ok(file),
            }
        });
        let mut kept = Vec::new();
        for file in read.collect::<Vec<_>>() {
            match file {
                Ok(file) => kept.push(file),
                Err(unread) => self.unread.push(unread),
            }
        }
        kept
    }

    fn keep(&mut self, found: Vec<File>) {
        let named = found.iter().filter(|file| file.is_named);
        let named: std::collections::HashSet<_> = named.map(|file| file.location.clone()).collect();
        let known = self
            .by_location
            .get_mut()
            .unwrap_or_else(PoisonError::into_inner);
        for mut file in found {
            if known.contains_key(&file.location) {
                continue;
            }
            file.is_named = named.contains(&file.location);
            file.rank = Some(self.asked_for.len());
            let file = Arc::new(file);
            known.insert(file.location.clone(), file.clone());
            self.asked_for.push(file);
        }
    }

    fn may_read(&self, location: &Path) -> bool {
        // `.git/config` can hold a token.
        let is_in_git = location.components().any(|part| part.as_os_str() == ".git");
        !is_in_git && self.confines.iter().any(|top| location.starts_with(top))
    }

    /// Where a path really leads, if that may be read.
    pub fn locate(&self, path: &Path) -> Result<PathBuf, Unavailable> {
        match path.canonicalize() {
            Ok(location) if self.may_read(&location) => Ok(location),
            Err(_) if self.may_read(path) => Err(Unavailable::Missing),
            _ => Err(Unavailable::Outside),
        }
    }

    pub fn known(&self, location: &Path) -> Option<Arc<File>> {
        let known = self
            .by_location
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        known.get(location).cloned()
    }

    /// A file that a build names, which may be outside the named folders or ignored by git.
    pub fn open(
        &self,
        folder: &Path,
        relative: impl AsRef<Path>,
    ) -> Result<Arc<File>, Unavailable> {
        let path = resolve(folder, relative);
        if let Some(file) = self.known(&path) {
            return Ok(file);
        }
        let location = self.locate(&path)?;
        if let Some(file) = self.known(&location) {
            return Ok(file);
        }
        // Reading a pipe or a device would never end.
        if !location.is_file() {
            return Err(Unavailable::Missing);
        }
        let file = File {
            is_excluded: self.exclude.covers(&location) || !self.is_in_repository(&location),
            ..File::read(&self.shown(&location), &location, &self.stand_ins)
        };
        let mut known = self
            .by_location
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        Ok(known
            .entry(file.location.clone())
            .or_insert(Arc::new(file))
            .clone())
    }

    /// As opposed to the cache of downloads, whose files nobody edits.
    pub fn is_in_repository(&self, location: &Path) -> bool {
        let is_download = |part: &Path| part.ends_with(super::cache::BASES);
        !location.ancestors().any(is_download)
    }

    pub fn kustomization_in(&self, folder: &Path) -> Option<Arc<File>> {
        let found = KUSTOMIZATION_NAMES
            .iter()
            .find_map(|name| self.open(folder, name).ok());
        found.filter(|file| file.guess != Guess::Manifest || file.source.is_err())
    }

    /// As the named folder's other files are shown.
    pub fn shown(&self, location: &Path) -> PathBuf {
        let below_root = |(named, root): &(PathBuf, PathBuf)| {
            Some(named.join(location.strip_prefix(root).ok()?))
        };
        let shown = self.roots.iter().find_map(below_root);
        shown.unwrap_or_else(|| between(&self.working_folder, location))
    }

    /// The first named folder, or else the working one.
    pub fn top(&self) -> &Path {
        self.roots
            .first()
            .map_or(&self.working_folder, |(_, root)| root)
    }

    pub fn is_checked(&self, location: &Path) -> bool {
        self.roots
            .iter()
            .any(|(_, root)| location.starts_with(root))
    }
}
