//! Finds the builds of a repository, and the files that each one applies.

mod follow;

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;

use serde_json::Value;

use self::follow::follow;
use super::files::{FileId, Files, Role};
use super::kustomization::Generated;
use super::layer::Layer;
use super::paths::folder_of;
use super::render::Renderer;
use super::{Fault, substitutes};

/// What is applied to one cluster from one starting point.
#[derive(Default)]
pub struct Build {
    /// The folder of the starting point, absolute.
    pub folder: PathBuf,
    /// Set where a deployer applies it to another cluster than its own.
    pub cluster: Option<String>,
    pub members: Vec<Member>,
    /// With the namespace that each ends up in.
    pub generated: Vec<(Generated, Value)>,
    /// The namespaces in which it makes objects that no file shows. Null where it may be any.
    pub unseen: Vec<Value>,
    /// Its kustomizations that install a controller's chart.
    pub installers: Vec<crate::engine::graph::Node>,
}

#[derive(Clone)]
pub struct Member {
    pub file: FileId,
    pub layer: Option<Arc<Layer>>,
}

pub struct Found {
    pub builds: Vec<Build>,
    pub faults: Vec<Fault>,
    pub missing_tools: Vec<&'static str>,
}

enum Start {
    Kustomization(FileId),
    /// The files of one folder, or those that are named together.
    Files(Vec<FileId>),
}

/// All that one starting point leads to.
#[derive(Default)]
struct Reach {
    /// The first is for the starting point's own cluster.
    builds: Vec<Build>,
    files: HashSet<FileId>,
    faults: Vec<Fault>,
}

pub fn find(files: &mut Files, render: bool) -> Found {
    let mut renderer = Renderer::default();
    let mut found = Found {
        builds: Vec::new(),
        faults: Vec::new(),
        missing_tools: Vec::new(),
    };
    for (start, mut reach) in outermost(files) {
        if render {
            reach = follow(&start, files, Some(&mut renderer));
        }
        found.builds.extend(reach.builds);
        for fault in reach.faults {
            if !found.faults.contains(&fault) {
                found.faults.push(fault);
            }
        }
    }
    if render {
        for file in renderer.charts(files, &mut found.faults) {
            found
                .builds
                .extend(follow(&Start::Files(vec![file]), files, None).builds);
        }
    }
    found
        .builds
        .iter()
        .for_each(|build| substitutes::look_up(build, files));
    found.missing_tools = renderer.missing_tools;
    found
}

/// The starting points that no other leads to.
fn outermost(files: &mut Files) -> Vec<(Start, Reach)> {
    let mut candidates = Vec::new();
    let mut reached = HashSet::<FileId>::new();
    let mut kustomizations: Vec<_> = (0..files.all.len())
        .filter(|file| files.all[*file].role == Role::Kustomization)
        .collect();
    // The shallow ones tend to list the deep ones, which then need no reading by themselves.
    kustomizations.sort_by_key(|file| files.all[*file].location.components().count());
    for file in kustomizations {
        if !reached.contains(&file) {
            let start = Start::Kustomization(file);
            let reach = follow(&start, files, None);
            reached.extend(&reach.files);
            candidates.push((start, reach));
        }
    }
    // Only now is it known which files are patches and data.
    for group in loose_groups(files, &reached) {
        let start = Start::Files(group);
        let reach = follow(&start, files, None);
        candidates.push((start, reach));
    }

    // What leads to another reaches at least as much.
    candidates.sort_by_key(|(_, reach)| std::cmp::Reverse(reach.files.len()));
    let mut taken = HashSet::<FileId>::new();
    let mut kept = Vec::new();
    for (mut start, mut reach) in candidates {
        match &mut start {
            Start::Kustomization(file) if taken.contains(file) => continue,
            Start::Files(group) if group.iter().any(|file| taken.contains(file)) => {
                group.retain(|file| !taken.contains(file));
                if group.is_empty() {
                    continue;
                }
                reach = follow(&start, files, None);
            }
            _ => {}
        }
        taken.extend(&reach.files);
        kept.push((start, reach));
    }
    kept
}

fn loose_groups(files: &Files, reached: &HashSet<FileId>) -> Vec<Vec<FileId>> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for (id, file) in files.all.iter().enumerate() {
        if file.may_hold_objects() && !reached.contains(&id) {
            let folder = (!file.is_named).then(|| folder_of(&file.location));
            groups.entry(folder).or_default().push(id);
        }
    }
    groups.into_values().collect()
}
