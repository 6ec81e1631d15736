//! Whole runs of `check` inside the process, for tests and fuzzing.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{Analysis, BaseTree, Entry, Inputs, Project, Reading};
use crate::engine::snapshot::Snapshot;

/// Files by path and text.
pub fn folder(files: &[(&str, &str)]) -> Result<tempfile::TempDir> {
    let folder = tempfile::tempdir()?;
    for (name, text) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap_or(&path))?;
        std::fs::write(path, text)?;
    }
    Ok(folder)
}

/// With the configuration that `path` holds, if it is a folder that has one.
pub fn analyse(
    path: &Path,
    base: Option<&Path>,
    snapshot: Snapshot,
) -> Result<(Analysis, Project)> {
    let paths = vec![path.to_owned()];
    let base = Vec::from_iter(base.map(PathBuf::from));
    let project = Project::file_in(&paths)
        .map(|file| Project::load(Some(&file)))
        .transpose()?
        .unwrap_or_default();
    let inputs = Inputs {
        base: BaseTree::of(&base, &paths)?,
        paths,
        context: Vec::new(),
        chart_folders: Vec::new(),
        cache: None,
        downloads: false,
        is_complete: false,
        are_fragments: false,
        scope: None,
        edited: Default::default(),
        tell: |_| {},
    };
    let reading = Reading::of(inputs, &project)?;
    let kinds = reading.kinds();
    Ok((Analysis::new(reading, snapshot, kinds)?, project))
}

pub fn check(path: &Path, base: Option<&Path>, snapshot: Snapshot) -> Result<Vec<Entry>> {
    let (analysis, project) = analyse(path, base, snapshot)?;
    Ok(analysis.check(&project, false))
}

/// As if the text were a file on the command line.
pub fn check_text(text: &str, snapshot: Snapshot) -> Result<Vec<Entry>> {
    let folder = folder(&[("input.yaml", text)])?;
    check(&folder.path().join("input.yaml"), None, snapshot)
}
