//! `--base`: the tree before the change.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::checker::Stage;
use crate::cli::complain;
use crate::cli::known::{ByIdentity, Known};
use crate::engine::snapshot::Snapshot;
use crate::manifest::documents;
use crate::workspace::{Fault, FileId, Options, Workspace};

/// `None` without the flag. A base that does not exist, as before a first commit, is empty.
pub fn read(
    paths: &[PathBuf],
    checked: &[PathBuf],
    options: &Options,
    is_complete: bool,
) -> Option<Known> {
    let mut options = options.clone();
    options.exclude = options.exclude.for_copy(paths.first()?, checked.first()?);
    let is_there = |path: &PathBuf| path.exists() || path == Path::new("-");
    let (present, missing): (Vec<_>, Vec<_>) = paths.iter().cloned().partition(is_there);
    for path in missing {
        complain(format_args!(
            "the base {} does not exist, so it counts as empty",
            path.display()
        ));
    }
    Some(Known::read_leniently(&present, &options, is_complete))
}

pub struct Base<'a> {
    pub known: &'a Known,
    /// By scope.
    pub stages: Vec<Stage>,
    pub objects: ByIdentity<'a>,
    texts: HashSet<&'a str>,
}

impl<'a> Base<'a> {
    pub fn new(known: &'a Known, snapshot: &'a Snapshot) -> Self {
        let scopes = (0..known.scopes.all.len()).into_par_iter();
        let stages = scopes.map(|scope| Stage::new(&known.scopes, scope, snapshot, None, false));
        let files = known.workspace.files.iter();
        let texts = files.flat_map(|file| documents(file.text()));
        Self {
            known,
            stages: stages.collect(),
            objects: known.by_identity(&snapshot.catalog),
            texts: texts.map(|document| document.text).collect(),
        }
    }

    pub fn has_document(&self, text: &str) -> bool {
        self.texts.contains(text)
    }

    /// The file at the same place in the base.
    fn counterpart(&self, workspace: &Workspace, file: FileId) -> Option<FileId> {
        let place = workspace.place_of(file);
        let earlier = &self.known.workspace;
        (0..earlier.files.len()).find(|other| earlier.place_of(*other) == place)
    }

    /// Whether this file could not be read in the base either, for the same cause.
    pub fn had_failure(&self, workspace: &Workspace, file: FileId, cause: &str) -> bool {
        let Some(earlier) = self.counterpart(workspace, file) else {
            return false;
        };
        match &self.known.workspace.files[earlier].source {
            Ok(source) => {
                let mut parsed = documents(&source.text).into_iter().map(|one| one.parse());
                parsed.any(|one| one.is_err_and(|error| error.cause == cause))
            }
            Err(error) => error.cause.to_string() == cause,
        }
    }

    /// Whether this file's build had as grave a fault in the base. Messages hold paths, which
    /// differ between the trees, so the line's own text is compared.
    pub fn had_fault(&self, workspace: &Workspace, fault: &Fault) -> bool {
        let earlier = &self.known.workspace;
        let file = self.counterpart(workspace, fault.file);
        let mut faults = earlier
            .faults
            .iter()
            .filter(|other| Some(other.file) == file);
        faults.any(|other| {
            other.is_sure == fault.is_sure && subject(earlier, other) == subject(workspace, fault)
        })
    }
}

/// The entry of a kustomization that a fault is about. `None` for one about the whole build.
fn subject(workspace: &Workspace, fault: &Fault) -> Option<String> {
    let mut documents = documents(workspace.files[fault.file].text()).into_iter();
    documents.find_map(|one| Some(fault.path.resolve(&one.parse().ok()?)?.as_str()?.to_owned()))
}
