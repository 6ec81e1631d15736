//! Finds the folder that a deployer names, and lists what it would apply from there.

use std::path::{Path, PathBuf};

use globset::{GlobBuilder, GlobMatcher};

use super::files::{Files, clone_around};
use super::origin::Site;
use super::paths::{between, entries_of, resolve};

/// Entries that one listing or pattern visits.
const MOST_ENTRIES: usize = 200_000;

/// A folder or file of the repository.
pub struct InRepository {
    /// The top of the repository, from which the deployer's paths start.
    pub top: PathBuf,
    pub location: PathBuf,
}

impl InRepository {
    /// As the deployer would write it.
    pub fn path(&self) -> String {
        between(&self.top, &self.location)
            .to_string_lossy()
            .into_owned()
    }
}

/// A deployer may name another repository, and then its path is rarely here too. Only what lies in
/// the checked folders is found, so that checking a part does not check the whole.
pub struct Finder<'a> {
    files: &'a Files,
    /// The folders that may be the top of the repository, likeliest first.
    tops: Vec<&'a Path>,
}

impl<'a> Finder<'a> {
    /// `site` is where the deployer is written.
    pub fn new(files: &'a Files, site: &'a Site) -> Self {
        let folder = site.file().folder();
        let clone = clone_around(folder);
        let may_be_top =
            |one: &&Path| files.is_checked(one) && clone.is_none_or(|top| one.starts_with(top));
        let mut tops: Vec<_> = folder.ancestors().take_while(may_be_top).collect();
        tops.reverse();
        tops.extend(clone.filter(|top| !tops.contains(top)));
        Self { files, tops }
    }

    fn located(&self, top: &Path, path: &Path) -> Option<InRepository> {
        let location = self
            .files
            .locate(path)
            .ok()
            .filter(|location| self.files.is_checked(location))?;
        Some(InRepository {
            top: top.to_owned(),
            location,
        })
    }

    pub fn find(&self, path: &str) -> Option<InRepository> {
        let path = path.trim_start_matches('/');
        self.tops
            .iter()
            .find_map(|top| self.located(top, &resolve(top, path)))
    }

    pub fn folder(&self, path: &str) -> Option<InRepository> {
        self.find(path).filter(|found| found.location.is_dir())
    }

    /// The files and folders that fit a pattern, in name order.
    pub fn matching(&self, pattern: &str, wildcards: Wildcards) -> Vec<InRepository> {
        let pattern = pattern.trim_start_matches("./").trim_matches('/');
        let Some(matcher) = glob(pattern, wildcards) else {
            return Vec::new();
        };
        let parts: Vec<_> = pattern.split('/').collect();
        let fixed: PathBuf = parts
            .iter()
            .take_while(|part| !part.contains(['*', '?', '[', '{']))
            .collect();
        let depth = match wildcards {
            Wildcards::WithinLevel if !pattern.contains("**") => parts.len() - fixed.iter().count(),
            _ => usize::MAX,
        };
        let below = |top: &&Path| {
            let start = self.located(top, &resolve(top, &fixed))?;
            let all = entries_below(&start.location, depth, &|_| true)
                .into_iter()
                .chain([start.location]);
            let fitting = all.filter(|path| matcher.is_match(between(top, path)));
            let found: Vec<_> = fitting
                .filter_map(|path| self.located(top, &path))
                .collect();
            (!found.is_empty()).then_some(found)
        };
        self.tops.iter().find_map(below).unwrap_or_default()
    }
}

/// Every repository has a top, so this path says nothing of which one is meant.
pub fn is_top(path: &str) -> bool {
    path.trim_matches(['.', '/']).is_empty()
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wildcards {
    WithinLevel,
    /// A `*` also matches a slash.
    AcrossLevels,
}

pub fn glob(pattern: &str, wildcards: Wildcards) -> Option<GlobMatcher> {
    let built = GlobBuilder::new(pattern)
        .literal_separator(wildcards == Wildcards::WithinLevel)
        .build();
    Some(built.ok()?.compile_matcher())
}

/// What a folder holds down to `depth` levels, each folder before its content. Links to folders are
/// not entered, and neither is a folder that `enters` refuses.
pub fn entries_below(folder: &Path, depth: usize, enters: &dyn Fn(&Path) -> bool) -> Vec<PathBuf> {
    let mut found = Vec::new();
    let mut open = vec![(folder.to_owned(), 0)];
    while let Some((path, level)) = open.pop().filter(|_| found.len() < MOST_ENTRIES) {
        let is_folder = path
            .symlink_metadata()
            .is_ok_and(|metadata| metadata.is_dir());
        if is_folder && level < depth && (level == 0 || enters(&path)) {
            open.extend(
                entries_of(&path)
                    .into_iter()
                    .rev()
                    .map(|entry| (entry, level + 1)),
            );
        }
        found.extend((level > 0).then_some(path));
    }
    found
}
