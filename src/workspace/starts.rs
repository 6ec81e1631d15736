//! Finds where the builds of a repository start: at what nothing else leads to.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

use super::files::{File, Guess, PassedOver, Strictness};
use super::helm::{ChartRelease, ChartSource};
use super::kustomize::listing::Listed;
use super::kustomize::{self, Kustomization};
use super::object::BuiltObject;
use super::origin::{Site, Traced};
use super::paths::folder_of;
use super::placeholders::Placeholders;
use super::record::Record;
use super::rollout::Rollout;
use super::{PartKind, Tools, test_inputs};
use crate::engine::languages::yaml;

/// A build that reads less than one in this many of a cluster's files is an application of it.
const SMALL_SHARE: usize = 10;

#[derive(Clone)]
enum Start {
    Kustomization(Arc<File>),
    /// The files of one folder.
    Folder(Vec<Arc<File>>),
    /// The files that are named together.
    Named(Vec<Arc<File>>),
    /// By its `Chart.yaml`, with its default values.
    Chart(Arc<File>),
}

/// A starting point, and all that it leads to.
pub struct Build {
    start: Start,
    pub rollout: Rollout,
    /// It lies where a build would list it if it were meant to be applied.
    is_parked: bool,
}

impl Start {
    fn files(&self) -> &[Arc<File>] {
        match self {
            Self::Kustomization(file) | Self::Chart(file) => std::slice::from_ref(file),
            Self::Folder(files) | Self::Named(files) => files,
        }
    }

    fn folder(&self) -> &Path {
        self.files()
            .first()
            .map_or(Path::new(""), |file| file.folder())
    }

    /// `None` if others apply all of it.
    fn without(&self, taken: &HashSet<Arc<Path>>) -> Option<Self> {
        let left: Vec<_> = self
            .files()
            .iter()
            .filter(|file| !taken.contains(&file.location))
            .cloned()
            .collect();
        match self {
            _ if left.is_empty() => None,
            Self::Folder(_) => Some(Self::Folder(left)),
            Self::Named(_) => Some(Self::Named(left)),
            Self::Kustomization(_) | Self::Chart(_) => Some(self.clone()),
        }
    }

    fn build(self, tools: &Tools) -> Build {
        let mut record = Record::default();
        let seal = |manifest| BuiltObject::new(manifest, Placeholders::of_any_tool());
        let objects = match &self {
            Self::Kustomization(file) => {
                let kustomization = Kustomization::read(file, &mut record);
                let manifests = kustomize::build(tools, &kustomization, Vec::new(), &mut record);
                manifests.into_par_iter().map(seal).collect()
            }
            Self::Folder(files) => read_all(
                tools,
                files,
                Strictness::Found,
                Placeholders::of_any_tool(),
                &mut record,
            ),
            Self::Named(files) => read_all(
                tools,
                files,
                Strictness::Listed,
                Placeholders::default(),
                &mut record,
            ),
            Self::Chart(file) => {
                let rendered = with_default_values(file)
                    .render(tools, &mut record)
                    .into_iter();
                // A chart may well require values that have no default.
                record.faults.clear();
                rendered
                    .map(|one| BuiltObject::new(one.object.into(), Placeholders::default()))
                    .collect()
            }
        };
        Build {
            rollout: Rollout::start(tools, objects, record),
            start: self,
            is_parked: false,
        }
    }
}

fn read_all(
    tools: &Tools,
    files: &[Arc<File>],
    strictness: Strictness,
    placeholders: Placeholders,
    record: &mut Record,
) -> Vec<Arc<BuiltObject>> {
    let read = |file: &Arc<File>| {
        let mut record = Record::default();
        let seal = |manifest, _: &str| BuiltObject::new(manifest, placeholders);
        (
            file.read_objects(strictness, tools.moment, &mut record, seal),
            record,
        )
    };
    let mut objects = Vec::new();
    for (more, own) in files.par_iter().map(read).collect::<Vec<_>>() {
        objects.extend(more);
        record.add(own);
    }
    objects
}

fn with_default_values(chart_file: &Arc<File>) -> ChartRelease {
    let site = Site::document(chart_file, 0);
    ChartRelease {
        declarer: None,
        name: "release".to_owned(),
        namespace: None,
        chart: ChartSource::Folder(chart_file.folder().to_owned()),
        values: Traced::new(serde_json::json!({}), site.clone()),
        has_hidden_values: false,
        site,
    }
}

impl Build {
    pub fn folder(&self) -> &Path {
        self.rollout
            .own_folder
            .as_deref()
            .unwrap_or(self.start.folder())
    }

    pub fn kind(&self) -> PartKind {
        match self.start {
            _ if self.is_parked => PartKind::Parked,
            _ if self.rollout.applies_repository => PartKind::Deployed,
            Start::Kustomization(_) | Start::Chart(_) => PartKind::Built,
            Start::Folder(_) => PartKind::Loose,
            Start::Named(_) => PartKind::Named,
        }
    }

    fn reached(&self) -> &HashSet<Arc<Path>> {
        &self.rollout.record.reached
    }
}

/// With `tries_charts`, each chart that nothing installs is rendered with its default values.
pub fn builds(tools: &Tools, listed: &Listed, tries_charts: bool) -> Vec<Build> {
    test_inputs::pass_over(&tools.files);
    let mut candidates = Vec::new();
    let mut reached = HashSet::new();
    let is_unlisted = |file: &File| {
        let is_entered = file.guess == Guess::Kustomization && listed.parts.contains(file.folder());
        !is_entered && !listed.parts.contains(&*file.location)
    };
    build_in_order(
        tools,
        starts(tools, listed, &is_unlisted),
        &mut reached,
        &mut candidates,
    );
    // What is left is listed only by a component that nothing uses, or in a circle.
    let is_left = |file: &File| !reached.contains(&file.location) && !is_component(file);
    let left = starts(tools, listed, &is_left);
    build_in_order(tools, left, &mut reached, &mut candidates);

    let mut builds = outermost(tools, candidates);
    park(tools, &mut builds);
    let deployed = builds
        .iter()
        .filter(|build| build.rollout.applies_repository);
    let claimed = deployed
        .flat_map(Build::reached)
        .map(|file| folder_of(file).to_owned());
    let claimed = Arc::new(claimed.collect::<HashSet<_>>());
    let applied = builds.par_iter_mut().filter(|build| !build.is_parked);
    applied.for_each(|build| build.rollout.finish(tools, claimed.clone()));
    // That can have led to further folders.
    let mut builds = outermost(tools, builds);
    park(tools, &mut builds);
    if tries_charts {
        let idle = idle_charts(tools, &builds).into_par_iter();
        builds.extend(
            idle.map(|file| Start::Chart(file).build(tools))
                .collect::<Vec<_>>(),
        );
    }
    for file in tools.files.asked_for.iter().filter(|file| {
        listed.inputs.contains(&*file.location) && !listed.patches.contains(&*file.location)
    }) {
        file.pass_over(PassedOver::BuildInput);
    }
    builds.sort_by_key(|build| build.start.files().first().and_then(|file| file.rank));
    builds
}

fn is_component(file: &File) -> bool {
    file.guess == Guess::Kustomization
        && yaml::parse(file.text()).is_ok_and(|fields| fields["kind"] == "Component")
}

fn starts(tools: &Tools, listed: &Listed, is_wanted: &dyn Fn(&File) -> bool) -> Vec<Start> {
    let mut starts = Vec::new();
    let mut named = Vec::new();
    let mut by_folder = BTreeMap::<_, Vec<_>>::new();
    for file in tools.files.asked_for.iter().filter(|file| is_wanted(file)) {
        if file.guess == Guess::Kustomization {
            starts.push(Start::Kustomization(file.clone()));
        } else if listed.inputs.contains(&*file.location) {
            continue;
        } else if file.is_named {
            named.push(file.clone());
        } else if file.passed_over().is_none() {
            by_folder
                .entry(file.folder())
                .or_default()
                .push(file.clone());
        }
    }
    starts.extend(by_folder.into_values().map(Start::Folder));
    starts.extend((!named.is_empty()).then_some(Start::Named(named)));
    starts
}

/// The shallow ones tend to lead to the deep ones, which then need no build by themselves.
fn build_in_order(
    tools: &Tools,
    starts: Vec<Start>,
    reached: &mut HashSet<Arc<Path>>,
    builds: &mut Vec<Build>,
) {
    let mut by_depth = BTreeMap::<_, Vec<_>>::new();
    for start in starts {
        by_depth
            .entry(start.folder().components().count())
            .or_default()
            .push(start);
    }
    for level in by_depth.into_values() {
        let built: Vec<_> = level
            .par_iter()
            .filter_map(|start| Some(start.without(reached)?.build(tools)))
            .collect();
        reached.extend(
            built
                .iter()
                .flat_map(|build| build.reached().iter().cloned()),
        );
        builds.extend(built);
    }
}

fn outermost(tools: &Tools, mut candidates: Vec<Build>) -> Vec<Build> {
    // What leads to another reaches at least as much.
    candidates.sort_by_key(|build| std::cmp::Reverse(build.reached().len()));
    let mut taken = HashSet::new();
    let mut kept = Vec::new();
    for mut build in candidates {
        let Some(left) = build.start.without(&taken) else {
            continue;
        };
        if left.files().len() < build.start.files().len() {
            build = Build {
                is_parked: build.is_parked,
                ..left.build(tools)
            };
        }
        taken.extend(build.reached().iter().cloned());
        kept.push(build);
    }
    kept
}

/// People switch an application off by taking it out of a list, and leave its files where they are.
fn park(tools: &Tools, builds: &mut [Build]) {
    let kustomizations = || {
        tools
            .files
            .asked_for
            .iter()
            .filter(|file| file.guess == Guess::Kustomization)
    };
    let with_list: HashSet<_> = kustomizations().map(|file| file.folder()).collect();
    // The folders whose lists a larger, deployed build has read.
    let mut deployed: HashSet<PathBuf> = HashSet::new();
    // The folders that hold those, each with the size of the largest such build.
    let mut beside = HashMap::new();
    for build in builds {
        let folder = build.start.folder();
        let is_below = |folders: &dyn Fn(&Path) -> bool| folder.ancestors().any(folders);
        // Another cluster lies beside the first one's folders too, but is of a like size.
        let is_left_out = || {
            let size = folder
                .ancestors()
                .skip(1)
                .take(2)
                .find_map(|above| beside.get(above));
            let size = size.filter(|_| build.rollout.own_folder.is_none());
            size.is_some_and(|size| *size > SMALL_SHARE * build.reached().len())
        };
        build.is_parked = match build.kind() {
            PartKind::Loose => is_below(&|folder| with_list.contains(folder)),
            PartKind::Built => is_below(&|folder| deployed.contains(folder)),
            PartKind::Deployed => is_below(&|folder| deployed.contains(folder)) || is_left_out(),
            PartKind::Named => false,
            PartKind::Parked => true,
        };
        if build.kind() == PartKind::Deployed {
            let read = build
                .reached()
                .iter()
                .filter_map(|location| tools.files.known(location));
            for file in read.filter(|file| file.guess == Guess::Kustomization) {
                beside
                    .entry(folder_of(file.folder()).to_owned())
                    .or_insert(build.reached().len());
                deployed.insert(file.folder().to_owned());
            }
        }
    }
}

/// The repository's own charts that nothing installs, each by its `Chart.yaml`.
pub fn idle_charts(tools: &Tools, builds: &[Build]) -> Vec<Arc<File>> {
    let installed: HashSet<_> = builds
        .iter()
        .flat_map(|build| &build.rollout.record.installed_charts)
        .map(PathBuf::as_path)
        .collect();
    let is_idle = |file: &&Arc<File>| {
        let mut above = file.location.ancestors().skip(2);
        let is_subchart =
            above.any(|one| one.ends_with("charts") && one.with_file_name("Chart.yaml").exists());
        let is_at_hand = file
            .folder()
            .parent()
            .is_some_and(|parent| tools.chart_folders.iter().any(|one| one == parent));
        let is_library = yaml::parse(file.text()).is_ok_and(|chart| chart["type"] == "library");
        !(is_subchart || is_at_hand || is_library || installed.contains(file.folder()))
    };
    let charts = tools
        .files
        .asked_for
        .iter()
        .filter(|file| file.location.ends_with("Chart.yaml"));
    charts.filter(is_idle).cloned().collect()
}
