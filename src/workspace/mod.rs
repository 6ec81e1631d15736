//! Turns a repository into the objects that its clusters get.
//!
//! `files` finds the files, and `starts` where builds begin. `rollout` follows each through `flux`
//! and `argo`, which call `kustomize` and `helm`. `origin` remembers where each field was written.

mod argo;
pub mod attachments;
pub mod cache;
mod delivery;
pub mod download;
mod files;
mod flux;
mod folders;
mod helm;
mod kustomize;
mod makers;
pub mod masking;
mod memo;
mod neighbours;
mod object;
mod operators;
pub mod origin;
pub mod paths;
mod placeholders;
pub mod program;
mod record;
mod rollout;
mod starts;
mod test_inputs;
mod tools;

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use self::cache::Cache;
use self::download::{Downloads, Network};
pub use self::files::{Exclude, File, Files, IgnoreRules, Moment, PassedOver, clone_around};
pub use self::helm::Renderer;
use self::kustomize::PatchUse;
use self::kustomize::listing::Listed;
pub use self::object::{BuiltObject, ObjectId};
pub use self::operators::holes_of_runtime_services;
pub use self::record::BuildFault;
use self::record::Record;
use self::tools::Tools;
use crate::engine::graph::Node;
use crate::engine::graph::coverage::Hole;
use crate::engine::model::kind::Kind;

pub type StandIns = HashMap<Arc<Path>, String>;

#[derive(Clone)]
pub struct ReadOptions {
    pub exclude: Exclude,
    /// Folders of charts, each named `NAME-VERSION` or `NAME-VERSION.tgz`.
    pub chart_folders: Vec<PathBuf>,
    pub network: Network,
    pub cache: Option<Cache>,
    pub renderer: Arc<Renderer>,
    pub moment: Moment,
    /// Texts that stand in for files, by location.
    pub stand_ins: StandIns,
    /// For a migration, which must keep patches attached.
    pub records_patches: bool,
    /// Says what is going on, to a person who waits.
    pub tell: fn(&str),
}

impl ReadOptions {
    /// With no network.
    pub fn new(exclude: Exclude, cache: Option<Cache>, tell: fn(&str)) -> Self {
        Self {
            exclude,
            chart_folders: Vec::new(),
            network: Network::Off,
            renderer: Arc::new(Renderer::new(cache.clone())),
            cache,
            moment: Moment::After,
            stand_ins: StandIns::new(),
            records_patches: false,
            tell,
        }
    }
}

pub struct Workspace {
    pub files: Files,
    pub parts: Vec<Part>,
    pub faults: Vec<BuildFault>,
    /// Whether a kustomization or a deployer says what is applied.
    pub has_builds: bool,
    pub charts_rendered: usize,
    /// The names of the repository's own charts that nothing installs, and that were not rendered.
    pub idle_charts: Vec<String>,
    /// The hosts that its charts and remote bases come from.
    pub hosts: BTreeSet<String>,
    /// Why the system would not let some file be read.
    pub unreadable: Option<String>,
    patches: Vec<PatchUse>,
}

/// What one cluster gets from one starting point.
pub struct Part {
    /// The starting point's folder, from the top. It is the same in another version of the tree.
    pub folder: String,
    /// Set where a deployer names the cluster.
    pub cluster: Option<String>,
    pub kind: PartKind,
    pub members: Vec<Member>,
    pub holes: Vec<Hole>,
    /// What says something of a controller, and is no object of this cluster.
    pub installers: Vec<Node>,
}

/// How much is known of whether a part is applied.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum PartKind {
    /// Flux or Argo CD applies folders of this repository.
    Deployed,
    /// A kustomization that no deployer names.
    Built,
    /// Files on the command line.
    Named,
    /// The files of a folder that nothing lists.
    Loose,
    /// Left out of the list that would apply it.
    Parked,
}

impl PartKind {
    pub fn is_build(self) -> bool {
        matches!(self, Self::Deployed | Self::Built)
    }
}

#[derive(Clone)]
pub struct Member {
    pub object: Arc<BuiltObject>,
    pub trust: Trust,
    /// The kind that it leads to, if its own deployer is fully built and makes one in its namespace.
    pub knows_its_own: Option<Kind>,
}

/// How sure it is that the cluster gets an object just as it was built here.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trust {
    Sure,
    /// A plugin or something else that could not be seen may change it.
    Doubtful,
    /// Its build failed, and that is the one thing to say of it.
    Unjudged,
}

impl Workspace {
    pub fn read(paths: &[PathBuf], options: &ReadOptions) -> Self {
        let chart_folders: Vec<_> = options
            .chart_folders
            .iter()
            .map(|folder| paths::real(folder))
            .collect();
        let also_readable = chart_folders
            .iter()
            .cloned()
            .chain(options.cache.as_ref().map(Cache::bases));
        let mut files = Files::find(paths, options, also_readable.collect());
        let listed = Listed::in_files(&files);
        // A JSON patch holds no object, and is judged all the same through those that it changes.
        files
            .unread
            .retain(|(path, _)| !listed.patches.contains(&paths::real(path)));
        let tools = Tools {
            files,
            moment: options.moment,
            records_patches: options.records_patches,
            downloads: Downloads::new(options.cache.clone(), options.network.clone(), options.tell),
            renderer: options.renderer.clone(),
            chart_folders,
            charts: Default::default(),
            written: Default::default(),
            apis: Default::default(),
        };
        let builds = starts::builds(&tools, &listed, !matches!(options.network, Network::Off));
        let idle_charts = starts::idle_charts(&tools, &builds);
        let has_builds = builds.iter().any(|build| build.kind().is_build());
        let mut record = Record::default();
        let mut parts = Vec::new();
        for mut build in builds {
            let folder = paths::between(tools.files.top(), build.folder());
            let folder =
                Some(folder.to_string_lossy().into_owned()).filter(|name| !name.is_empty());
            let kind = build.kind();
            for (cluster, members, contents) in build.rollout.take_clusters() {
                parts.push(Part {
                    folder: folder.clone().unwrap_or(".".to_owned()),
                    cluster,
                    kind,
                    members,
                    holes: contents.holes,
                    installers: contents.installers,
                });
            }
            if kind == PartKind::Parked || kind == PartKind::Loose && has_builds {
                build
                    .rollout
                    .record
                    .faults
                    .iter_mut()
                    .for_each(|fault| fault.is_sure = false);
            }
            record.add(build.rollout.record);
        }
        parts.retain(|part| {
            !part.members.is_empty() || !part.holes.is_empty() || !part.installers.is_empty()
        });
        Self {
            parts,
            has_builds,
            faults: distinct(record.faults),
            charts_rendered: record.charts_rendered,
            idle_charts: idle_charts
                .iter()
                .map(|file| helm::ChartSource::Folder(file.folder().to_owned()).name())
                .collect(),
            hosts: tools.downloads.hosts(),
            unreadable: record.unreadable,
            patches: record.patches,
            files: tools.files,
        }
    }

    /// A file's path from the top, which is the same in another version of the tree.
    pub fn place_of(&self, location: &Path) -> PathBuf {
        paths::between(self.files.top(), location)
    }

    /// Whether a file was named, or really lies in a named folder.
    pub fn may_rewrite(&self, file: &File) -> bool {
        file.is_named || self.files.is_checked(&file.location) && !file.is_excluded
    }

    /// The files that were not judged, as reports show them.
    pub fn passed_over(&self) -> Vec<(&Path, PassedOver)> {
        let read = self
            .files
            .asked_for
            .iter()
            .filter_map(|file| Some((&*file.path, file.passed_over()?)));
        let unread = self
            .files
            .unread
            .iter()
            .map(|(path, reason)| (path.as_path(), *reason));
        read.chain(unread).collect()
    }
}

/// A base is built once for each overlay, and its faults with it. The gravest copy is kept.
fn distinct(mut faults: Vec<BuildFault>) -> Vec<BuildFault> {
    faults.sort_by_key(|fault| !fault.is_sure);
    let mut seen = HashSet::new();
    faults.retain(|fault| seen.insert((fault.site.id(), fault.message.clone())));
    faults
}
