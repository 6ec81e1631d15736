//! Holds the checked files to the configuration's `expect`.

use std::path::PathBuf;

use serde_json::Value;

use super::checker::Stage;
use crate::cli::entries;
use crate::engine::config::enforcement::Origin;
use crate::engine::impact::expectations;
use crate::engine::model::cursor::Cursor;
use crate::engine::model::finding::Finding;
use crate::engine::traffic::expectation::Standing;
use crate::manifest::Source;
use crate::report::Entry;

/// How much of what the expectations are about is being checked.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    Everything,
    /// An expectation that names what is not here is about another folder.
    SomeFolders,
    /// As from a pre-commit hook. These say too little of where traffic goes.
    SomeFiles,
}

impl Extent {
    pub fn of(paths: &[PathBuf], configuration: &Source) -> Self {
        let configuration = configuration.path.canonicalize().unwrap_or_default();
        let folders = paths.iter().filter(|path| path.is_dir());
        let folders: Vec<_> = folders
            .filter_map(|path| path.canonicalize().ok())
            .collect();
        if folders
            .iter()
            .any(|folder| configuration.starts_with(folder))
        {
            Self::Everything
        } else if folders.is_empty() {
            Self::SomeFiles
        } else {
            Self::SomeFolders
        }
    }
}

/// With a base, only the expectations that stood there.
pub fn check<'a>(
    configuration: &'a Source,
    extent: Extent,
    stages: &[Stage],
    base: &[Stage],
) -> Vec<Entry<'a>> {
    let Some(stage) = stages.first().filter(|_| extent != Extent::SomeFiles) else {
        return Vec::new();
    };
    let mut findings = failures(stages, extent);
    let earlier = failures(base, extent);
    findings.retain(|finding| earlier.iter().all(|old| old.path != finding.path));
    stage
        .snapshot
        .enforcement
        .apply(&mut findings, Cursor::new(&Value::Null), Origin::File);
    let entry = |finding| entries::in_file(&configuration.path, &configuration.text, finding);
    findings.into_iter().map(entry).collect()
}

/// Scopes are separate clusters, so an expectation need only make sense in one of them.
fn failures(stages: &[Stage], extent: Extent) -> Vec<Finding> {
    let mut worst: Vec<Standing> = Vec::new();
    for stage in stages {
        for (index, standing) in expectations::standings(&stage.snapshot)
            .into_iter()
            .enumerate()
        {
            match (worst.get(index), &standing) {
                (None, _) => worst.push(standing),
                (Some(Standing::Broken(_)), _) | (_, Standing::NotHere(_)) => {}
                _ => worst[index] = standing,
            }
        }
    }
    let counts = |(_, standing): &(usize, Standing)| {
        extent == Extent::Everything || matches!(standing, Standing::Broken(_))
    };
    let standings = worst.into_iter().enumerate().filter(counts);
    standings
        .filter_map(|(index, standing)| expectations::finding(index, standing))
        .collect()
}
