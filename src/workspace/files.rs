//! Finds and reads the files below the named paths, and those that builds lead to.

use std::collections::HashMap;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

use ignore::WalkBuilder;
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use rayon::prelude::*;

use super::paths::{between, has_extension, resolve};
use super::recognise::{self, KUSTOMIZATION_NAMES, Reason};
use super::render::Rendered;
use crate::manifest::{Cause, ReadError, Source};

pub type FileId = usize;

pub struct File {
    pub source: Result<Source, ReadError>,
    /// Absolute.
    pub location: PathBuf,
    pub role: Role,
    /// On the command line.
    pub is_named: bool,
    /// If so, its objects are only the neighbours of others.
    pub is_excluded: bool,
    /// Set for the output of kustomize or helm.
    pub rendered: Option<Rendered>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// In a folder, and listed by nothing. Its content tells whether it is a manifest.
    Found,
    /// Named, or listed under `resources`.
    Manifest,
    Kustomization,
    Patch,
    PassedOver(Reason),
}

impl File {
    /// Empty for a file that could not be read.
    pub fn text(&self) -> &str {
        self.source.as_ref().map_or("", |source| &source.text)
    }

    /// As reports show it.
    pub fn path(&self) -> &Path {
        match &self.source {
            Ok(source) => &source.path,
            Err(error) => &error.path,
        }
    }

    pub fn may_hold_objects(&self) -> bool {
        matches!(self.role, Role::Found | Role::Manifest)
    }
}

/// The files to leave out.
#[derive(Clone, Default)]
pub struct Exclude {
    patterns: Option<Gitignore>,
    /// A folder that is read, and the one whose patterns hold for it.
    copy: Option<(PathBuf, PathBuf)>,
    folders: Vec<PathBuf>,
}

fn absolute(path: &Path) -> PathBuf {
    resolve(&std::env::current_dir().unwrap_or_default(), path)
}

impl Exclude {
    /// `patterns` are read as the lines of a `.gitignore` in `folder`.
    pub fn new(folder: &Path, patterns: &[String]) -> Result<Self, ignore::Error> {
        let mut builder = GitignoreBuilder::new(absolute(folder));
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
        self.copy = Some((absolute(copy), absolute(original)));
        self
    }

    /// Also leaves out these folders, where they lie inside one that is searched.
    pub fn and_folders(mut self, folders: &[PathBuf]) -> Self {
        self.folders = folders.iter().map(|folder| absolute(folder)).collect();
        self
    }

    fn covers(&self, location: &Path) -> bool {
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

pub struct Files {
    pub all: Vec<File>,
    pub unread: Vec<(PathBuf, Reason)>,
    /// The named folders, absolute.
    pub roots: Vec<PathBuf>,
    pub working_folder: PathBuf,
    exclude: Exclude,
    by_location: HashMap<OsString, FileId>,
}

impl Files {
    pub fn find(paths: &[PathBuf], exclude: &Exclude) -> Self {
        let mut files = Self {
            all: Vec::new(),
            unread: Vec::new(),
            roots: Vec::new(),
            working_folder: std::env::current_dir().unwrap_or_default(),
            exclude: exclude.clone(),
            by_location: HashMap::new(),
        };
        for path in paths {
            let location = resolve(&files.working_folder, path);
            if path.is_dir() {
                files.add_folder(path, &location);
                files.roots.push(location);
                continue;
            }
            let known = files.known(&location);
            let id = known.unwrap_or_else(|| files.add(read(path, location)));
            let file = &mut files.all[id];
            file.is_named = true;
            if file.role != Role::Kustomization {
                file.role = Role::Manifest;
            }
        }
        files
    }

    fn add_folder(&mut self, folder: &Path, root: &Path) {
        let mut found = walk(folder, true);
        // Who names a folder that git ignores, such as one of rendered output, means its files.
        if found.is_empty() {
            found = walk(folder, false);
        }
        let mut inner = self.exclude.folders.clone();
        inner.retain(|other| other != root && other.starts_with(root));
        let mut wanted = Vec::new();
        for entry in found {
            let path = entry.as_ref().unwrap_or_else(|error| &error.path).clone();
            let location = resolve(&self.working_folder, &path);
            if self.known(&location).is_some() || inner.iter().any(|one| location.starts_with(one))
            {
                continue;
            }
            match entry {
                _ if self.exclude.covers(&location) => self.unread.push((path, Reason::Excluded)),
                Err(_) if path.is_symlink() => self.unread.push((path, Reason::DanglingLink)),
                entry => wanted.push((entry, location)),
            }
        }
        let read_all = wanted.into_par_iter().map(|(entry, location)| match entry {
            Ok(path) => read(&path, location),
            Err(error) => new_file(Err(error), location),
        });
        for file in read_all.collect::<Vec<_>>() {
            self.add(file);
        }
    }

    pub fn add(&mut self, file: File) -> FileId {
        let id = self.all.len();
        if file.rendered.is_none() {
            self.by_location.insert(file.location.clone().into(), id);
        }
        self.all.push(file);
        id
    }

    pub fn known(&self, location: &Path) -> Option<FileId> {
        self.by_location.get(location.as_os_str()).copied()
    }

    /// A file that a build lists, which may be outside the named folders or ignored by git.
    pub fn open(&mut self, location: &Path) -> Option<FileId> {
        if let Some(id) = self.known(location) {
            return Some(id);
        }
        if !location.is_file() {
            return None;
        }
        let mut file = read(&self.shown(location), location.to_owned());
        file.is_excluded = self.exclude.covers(location);
        Some(self.add(file))
    }

    pub fn shown(&self, location: &Path) -> PathBuf {
        between(&self.working_folder, location)
    }

    pub fn kustomization_in(&mut self, folder: &Path) -> Option<FileId> {
        let mut names = KUSTOMIZATION_NAMES.iter();
        names.find_map(|name| self.open(&folder.join(name)))
    }
}

fn read(path: &Path, location: PathBuf) -> File {
    new_file(Source::read(path), location)
}

fn new_file(source: Result<Source, ReadError>, location: PathBuf) -> File {
    File {
        role: recognise::by_text(&location, &source),
        source,
        location,
        is_named: false,
        is_excluded: false,
        rendered: None,
    }
}

pub fn may_be_manifest(path: &Path) -> bool {
    has_extension(path, &["yaml", "yml", "json"]) || path.ends_with("Kustomization")
}

/// In name order. Hidden entries are `.git`, editors' files, and the second copy of each file in
/// a mounted ConfigMap.
fn walk(folder: &Path, heeds_git: bool) -> Vec<Result<PathBuf, ReadError>> {
    let entries = WalkBuilder::new(folder)
        .standard_filters(false)
        .hidden(true)
        .git_ignore(heeds_git)
        .parents(heeds_git)
        // An exported copy of a repository should give the same result as a clone.
        .require_git(folder_is_in_clone(folder))
        .follow_links(true)
        .sort_by_file_name(Ord::cmp)
        .build();
    let wanted = entries.filter_map(|entry| match entry {
        Ok(entry) => {
            let is_file = entry.file_type().is_some_and(|kind| kind.is_file());
            (is_file && may_be_manifest(entry.path())).then(|| Ok(entry.into_path()))
        }
        Err(error) => unreadable(error, folder).map(Err),
    });
    wanted.collect()
}

fn folder_is_in_clone(folder: &Path) -> bool {
    let folder = absolute(folder);
    folder.ancestors().any(|one| one.join(".git").exists())
}

/// `None` for what loses no manifest, such as a loop of links or a bad line in a `.gitignore`.
fn unreadable(error: ignore::Error, path: &Path) -> Option<ReadError> {
    match error {
        ignore::Error::WithPath { path, err } => unreadable(*err, &path),
        ignore::Error::WithDepth { err, .. } => unreadable(*err, path),
        ignore::Error::Io(error) => {
            let is_hidden = path.file_name()?.as_encoded_bytes().starts_with(b".");
            (!is_hidden).then(|| ReadError {
                path: path.to_owned(),
                cause: Cause::Io(io::Error::new(error.kind(), error.kind().to_string())),
            })
        }
        _ => None,
    }
}
