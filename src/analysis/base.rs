//! `--base`: the files before the change, as paths or as a git revision.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result};
use tempfile::TempDir;

use crate::workspace::paths::{between, real};
use crate::workspace::{clone_around, program};

const GIT_TIME: Duration = Duration::from_secs(300);

pub struct BaseTree {
    pub paths: Vec<PathBuf>,
    /// Holds the files of a revision, until the run ends.
    checkout: Option<Checkout>,
}

struct Checkout {
    revision: String,
    /// Where the top of the repository is.
    top: PathBuf,
    _folder: TempDir,
}

pub(super) fn is_there(path: &Path) -> bool {
    path.exists() || path == Path::new("-")
}

impl BaseTree {
    /// `None` if `named` is empty.
    pub fn of(named: &[PathBuf], checked: &[PathBuf]) -> Result<Option<Self>> {
        if let [only] = named
            && !is_there(only)
            && let Some(tree) = Self::of_revision(only.as_os_str(), checked)?
        {
            return Ok(Some(tree));
        }
        Ok((!named.is_empty()).then(|| Self {
            paths: named.to_vec(),
            checkout: None,
        }))
    }

    /// The names that are neither a path nor a revision. They are read as empty.
    pub fn missing(&self) -> impl Iterator<Item = &PathBuf> {
        let named = self.paths.iter().filter(|_| self.checkout.is_none());
        named.filter(|path| !is_there(path))
    }

    /// `None` if git knows no such revision. The clone's own index and files are not touched.
    fn of_revision(revision: &OsStr, checked: &[PathBuf]) -> Result<Option<Self>> {
        let first = real(checked.first().map_or(Path::new("."), PathBuf::as_path));
        let (Some(clone), Some(git)) = (clone_around(&first), program::find("git")) else {
            return Ok(None);
        };
        let checkout = tempfile::tempdir()?;
        let top = checkout.path().join("base");
        let run = |arguments: &[&str]| {
            let mut command = Command::new(&git);
            command
                .current_dir(clone)
                .env("GIT_INDEX_FILE", checkout.path().join("index"));
            program::run(command.args(arguments), &[], GIT_TIME)
        };
        let wanted = format!("{}^{{tree}}", revision.display());
        let Ok(tree) = run(&[
            "rev-parse",
            "--verify",
            "--quiet",
            "--end-of-options",
            &wanted,
        ]) else {
            return Ok(None);
        };
        run(&["read-tree", String::from_utf8_lossy(&tree).trim()])
            .and_then(|_| {
                run(&[
                    "checkout-index",
                    "--all",
                    &format!("--prefix={}/", top.display()),
                ])
            })
            .with_context(|| format!("git cannot check out {}", revision.display()))?;
        // This marks the top of a repository, as in the clone.
        std::fs::create_dir_all(top.join(".git"))?;
        let paths = checked
            .iter()
            .map(|path| top.join(between(clone, &real(path))));
        Ok(Some(Self {
            paths: paths.collect(),
            checkout: Some(Checkout {
                revision: revision.display().to_string(),
                top,
                _folder: checkout,
            }),
        }))
    }

    /// A file of a revision as git names it, since its copy does not outlast the run.
    pub fn name_in_git(&self, file: &Path) -> Option<PathBuf> {
        let Checkout { revision, top, .. } = self.checkout.as_ref()?;
        let inside = file.strip_prefix(top).ok()?;
        Some(format!("{revision}:{}", inside.display()).into())
    }

    /// Where a file of the checked tree would be in this one.
    pub fn counterpart_of(&self, location: &Path, checked: &[PathBuf]) -> Option<PathBuf> {
        let (copy, original) = self
            .paths
            .first()
            .zip(checked.first().filter(|path| path.is_dir()))?;
        Some(crate::workspace::paths::resolve(
            &real(copy),
            between(&real(original), location),
        ))
    }
}
