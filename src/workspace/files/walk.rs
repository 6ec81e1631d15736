//! Lists the YAML and JSON files below a folder, and says why it leaves one out.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ignore::gitignore::Gitignore;

use super::{Files, PassedOver, Unavailable, clone_around};
use crate::workspace::paths::{folder_of, has_extension};

/// Folders inside each other.
const MOST_DEPTH: usize = 200;

#[derive(Default)]
pub struct FileListing {
    /// Each as it is shown, and where it is. In name order.
    pub files: Vec<(PathBuf, PathBuf)>,
    pub skipped: Vec<(PathBuf, PassedOver)>,
}

pub fn may_be_manifest(path: &Path) -> bool {
    has_extension(path, &["yaml", "yml", "json"]) || path.ends_with("Kustomization")
}

/// The patterns in force in a folder, from files of one name such as `.gitignore`.
#[derive(Clone)]
pub struct IgnoreRules {
    file_name: &'static str,
    /// Outermost first.
    files: Vec<Arc<Gitignore>>,
}

impl IgnoreRules {
    /// Those of `top`, of `folder` and of each folder between them.
    pub fn down_to(file_name: &'static str, top: &Path, folder: &Path) -> Self {
        let mut folders: Vec<_> = folder
            .ancestors()
            .take_while(|one| one.starts_with(top))
            .collect();
        folders.reverse();
        let none = Self {
            file_name,
            files: Vec::new(),
        };
        folders.into_iter().fold(none, Self::inside)
    }

    /// Those of git that bear on a file.
    pub fn of_git(files: &Files, location: &Path) -> Self {
        let top = clone_around(location).unwrap_or(files.top());
        Self::down_to(".gitignore", top, folder_of(location))
    }

    pub fn inside(mut self, folder: &Path) -> Self {
        let file = folder.join(self.file_name);
        // git follows no link here either. A bad line spoils only itself.
        if file
            .symlink_metadata()
            .is_ok_and(|metadata| metadata.is_file())
        {
            self.files.push(Arc::new(Gitignore::new(file).0));
        }
        self
    }

    pub fn cover(&self, location: &Path, is_folder: bool) -> bool {
        let above = self
            .files
            .iter()
            .rev()
            .filter(|file| location.starts_with(file.path()));
        let mut verdicts = above.map(|file| file.matched_path_or_any_parents(location, is_folder));
        verdicts
            .find(|verdict| !verdict.is_none())
            .is_some_and(|verdict| verdict.is_ignore())
    }
}

pub fn walk(files: &Files, folder: &Path, root: &Path, heeds_git: bool) -> FileListing {
    let mut walker = Walker {
        files,
        root,
        listing: FileListing::default(),
        visited: HashSet::new(),
    };
    let top = clone_around(root).unwrap_or(root);
    let rules = heeds_git.then(|| IgnoreRules::down_to(".gitignore", top, root));
    walker.enter(folder, root, rules.as_ref(), 0);
    walker.listing
}

struct Walker<'a> {
    files: &'a Files,
    root: &'a Path,
    listing: FileListing,
    /// Links can lead to one folder in more ways than could ever be walked.
    visited: HashSet<PathBuf>,
}

impl Walker<'_> {
    fn enter(&mut self, shown: &Path, folder: &Path, rules: Option<&IgnoreRules>, depth: usize) {
        if depth > MOST_DEPTH || !self.visited.insert(folder.to_owned()) {
            return;
        }
        let Ok(entries) = std::fs::read_dir(folder) else {
            // Reading it as a file gives the error that is reported.
            return self
                .listing
                .files
                .push((shown.to_owned(), folder.to_owned()));
        };
        // Hidden entries are `.git`, editors' files, and the second copy of each file in a mounted
        // ConfigMap.
        let mut entries: Vec<_> = entries
            .flatten()
            .map(|entry| (entry.file_name(), entry))
            .collect();
        entries.retain(|(name, _)| !name.as_encoded_bytes().starts_with(b"."));
        entries.sort_by(|a, b| a.0.cmp(&b.0));
        for (name, entry) in entries {
            if let Ok(kind) = entry.file_type() {
                self.visit(shown.join(&name), folder.join(&name), kind, rules, depth);
            }
        }
    }

    fn visit(
        &mut self,
        shown: PathBuf,
        path: PathBuf,
        kind: std::fs::FileType,
        rules: Option<&IgnoreRules>,
        depth: usize,
    ) {
        let location = match kind.is_symlink().then(|| self.files.locate(&path)) {
            None => path.clone(),
            Some(Ok(target)) if self.is_met_anyway(&target) => return,
            Some(Ok(target)) => target,
            Some(Err(Unavailable::Missing)) => return self.skip(shown, PassedOver::DanglingLink),
            Some(Err(Unavailable::Outside)) => return self.skip(shown, PassedOver::LinkOutside),
        };
        let is_folder = kind.is_dir() || kind.is_symlink() && location.is_dir();
        let is_file = kind.is_file() || kind.is_symlink() && location.is_file();
        if !(is_folder || is_file && may_be_manifest(&path))
            || self.files.exclude.is_other_tree(&location)
        {
            return;
        }
        if rules.is_some_and(|rules| rules.cover(&path, is_folder)) {
            self.skip(shown, PassedOver::Ignored);
        } else if is_folder {
            let inner = rules.map(|rules| rules.clone().inside(&location));
            self.enter(&shown, &location, inner.as_ref(), depth + 1);
        } else if self.files.exclude.covers(&path) {
            self.skip(shown, PassedOver::Excluded);
        } else {
            self.listing.files.push((shown, location));
        }
    }

    /// Whether the walk comes to a link's target under the target's own name.
    fn is_met_anyway(&self, target: &Path) -> bool {
        let Ok(below) = target.strip_prefix(self.root) else {
            return false;
        };
        let is_hidden = below
            .iter()
            .any(|part| part.as_encoded_bytes().starts_with(b"."));
        !is_hidden && (target.is_dir() || may_be_manifest(target))
    }

    fn skip(&mut self, shown: PathBuf, reason: PassedOver) {
        self.listing.skipped.push((shown, reason));
    }
}
