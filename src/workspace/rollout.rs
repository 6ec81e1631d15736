//! Follows one starting point through its deployers, to all that each cluster gets from it.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;

use rayon::prelude::*;

use super::delivery::Delivery;
use super::files::Manifest;
use super::neighbours::{Neighbours, Referents};
use super::object::{BuiltObject, ObjectId};
use super::origin::SiteId;
use super::placeholders::Placeholders;
use super::record::{BuildFault, Record};
use super::{Member, Tools, Trust, argo, flux};
use crate::engine::graph::Node;
use crate::engine::graph::coverage::Hole;
use crate::engine::model::Shape;
use crate::engine::model::kind::{Kind, Sort};

/// Deployers that each make two more would never end.
const MOST_DEPLOYERS: usize = 20_000;
const MOST_OBJECTS: usize = 1_000_000;

/// `None` for the cluster that the starting point is applied to.
pub type ClusterName = Option<String>;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Deployer {
    FluxKustomization,
    ResourceSet,
    HelmRelease,
    Application,
    ApplicationSet,
}

impl Deployer {
    fn of(id: &ObjectId) -> Option<Self> {
        match (id.group.as_str(), id.kind.as_str()) {
            ("kustomize.toolkit.fluxcd.io", "Kustomization")
            | ("fluxcd.controlplane.io", "FluxInstance") => Some(Self::FluxKustomization),
            ("fluxcd.controlplane.io", "ResourceSet") => Some(Self::ResourceSet),
            ("helm.toolkit.fluxcd.io", "HelmRelease") => Some(Self::HelmRelease),
            ("argoproj.io", "Application") => Some(Self::Application),
            ("argoproj.io", "ApplicationSet") => Some(Self::ApplicationSet),
            _ => None,
        }
    }
}

/// What one cluster has got so far.
#[derive(Default)]
pub struct Contents {
    /// Each with its unit. `None` where a later copy has replaced it.
    members: Vec<Option<(Member, usize)>>,
    pub holes: Vec<Hole>,
    pub installers: Vec<Node>,
    referents: Referents,
    /// Where the starting point's own objects are in `members`.
    from_start: HashMap<SiteId, usize>,
}

/// A deployer that has not been followed yet.
struct Task {
    cluster: ClusterName,
    /// In the cluster's members.
    position: usize,
    deployer: Deployer,
    object: Arc<BuiltObject>,
    unit: usize,
    trust: Trust,
}

/// A delivery, and the task that it came from.
struct Arrival {
    /// The cluster that the deployer is in.
    home: ClusterName,
    delivery: Delivery,
    unit: usize,
    trust: Trust,
}

/// The unit of the starting point's own objects. Each Flux Kustomization or Application has one of
/// its own, which its releases share.
const START: usize = 0;

#[derive(Default)]
pub struct Rollout {
    pub clusters: BTreeMap<ClusterName, Contents>,
    /// Without holes and installers, which are each cluster's.
    pub record: Record,
    /// Whether a deployer applies a folder of this repository.
    pub applies_repository: bool,
    /// The folder from which Flux manages the starting point itself.
    pub own_folder: Option<PathBuf>,
    tasks: Vec<Task>,
    releases: Vec<Task>,
    /// Those with a variable in their path, until it is known which folders others apply.
    guesses: Vec<Task>,
    claimed: Option<Arc<HashSet<PathBuf>>>,
    /// Flux applies the folder that holds its own Kustomization, so each is followed once.
    followed: HashSet<(ClusterName, String)>,
    units: usize,
    units_with_holes: HashSet<usize>,
    objects: usize,
}

impl Rollout {
    /// Follows everything but HelmReleases, since a starting point may yet turn out to be a part of
    /// another, which gives them other values.
    pub fn start(tools: &Tools, objects: Vec<Arc<BuiltObject>>, record: Record) -> Self {
        let mut rollout = Self::default();
        rollout.add(&None, objects, record, START, Trust::Sure);
        // What applies the starting point itself may patch it, so that goes first.
        let mut later = Vec::new();
        for task in std::mem::take(&mut rollout.tasks) {
            let folder = (task.deployer == Deployer::FluxKustomization)
                .then(|| flux::folder_of(tools, &task.object.traced()));
            match folder
                .flatten()
                .filter(|folder| task.object.site().file().location.starts_with(folder))
            {
                Some(folder) => {
                    rollout.own_folder.get_or_insert(folder);
                    rollout.tasks.push(task);
                }
                None => later.push(task),
            }
        }
        rollout.follow(tools);
        rollout.tasks = later;
        rollout.follow(tools);
        rollout
    }

    /// `claimed` are the folders that some deployer surely applies.
    pub fn finish(&mut self, tools: &Tools, claimed: Arc<HashSet<PathBuf>>) {
        self.claimed = Some(claimed);
        self.tasks = std::mem::take(&mut self.guesses);
        self.follow(tools);
        while !self.releases.is_empty() {
            let releases = std::mem::take(&mut self.releases);
            let releases = self.still_wanted(releases);
            let install = |task: Task| {
                let delivery = flux::install(
                    tools,
                    &task.object.traced(),
                    &self.neighbours(tools, &task.cluster, &[]),
                );
                seal(Arrival {
                    home: task.cluster,
                    delivery,
                    unit: task.unit,
                    trust: task.trust,
                })
            };
            let installed: Vec<_> = releases.into_par_iter().map(install).collect();
            installed.into_iter().for_each(|sealed| self.arrive(sealed));
            self.follow(tools);
        }
    }

    fn follow(&mut self, tools: &Tools) {
        let mut waiting: Vec<Arrival> = Vec::new();
        while !self.tasks.is_empty() || !waiting.is_empty() {
            // With nothing else left to build, a ConfigMap that is still missing will not come.
            let is_last_chance = self.tasks.is_empty();
            waiting.extend(self.run_tasks(tools));
            let is_referent = |one: &&Manifest| {
                one.object.value["kind"] == "ConfigMap" || one.object.value["kind"] == "Secret"
            };
            let unfinished: Vec<_> = waiting
                .iter()
                .flat_map(|one| &one.delivery.manifests)
                .filter(is_referent)
                .collect();
            let variables_for = |arrival: &Arrival| {
                let Some(post_build) = &arrival.delivery.post_build else {
                    return Some(None);
                };
                let neighbours = self.neighbours(tools, &arrival.home, &unfinished);
                (is_last_chance || post_build.is_ready(&neighbours))
                    .then(|| Some(post_build.variables(&neighbours)))
            };
            let variables: Vec<_> = waiting.par_iter().map(variables_for).collect();
            let mut ready = Vec::new();
            for (arrival, variables) in std::mem::take(&mut waiting).into_iter().zip(variables) {
                match variables {
                    Some(variables) => ready.push((arrival, variables)),
                    None => waiting.push(arrival),
                }
            }
            let finished = ready.into_par_iter().map(|(mut arrival, variables)| {
                let Delivery {
                    post_build,
                    manifests,
                    record,
                    ..
                } = &mut arrival.delivery;
                if let Some((post_build, variables)) = post_build.as_ref().zip(variables) {
                    post_build.finish(&variables, manifests, record);
                }
                seal(arrival)
            });
            finished
                .collect::<Vec<_>>()
                .into_iter()
                .for_each(|sealed| self.arrive(sealed));
        }
    }

    fn run_tasks(&mut self, tools: &Tools) -> Vec<Arrival> {
        let tasks = std::mem::take(&mut self.tasks);
        let mut tasks = self.still_wanted(tasks);
        for task in &mut tasks {
            self.units += 1;
            task.unit = self.units;
        }
        let claimed = self.claimed.clone().unwrap_or_default();
        let run = |task: Task| {
            let object = task.object.traced();
            let deliveries = match task.deployer {
                Deployer::FluxKustomization => flux::apply_folder(tools, &object, &claimed),
                Deployer::ResourceSet => vec![flux::expand(&object)],
                Deployer::Application => vec![argo::sync(tools, &object)],
                Deployer::ApplicationSet => vec![argo::expand(tools, &object)],
                Deployer::HelmRelease => Vec::new(),
            };
            let arrival = move |delivery| Arrival {
                home: task.cluster.clone(),
                delivery,
                unit: task.unit,
                trust: task.trust,
            };
            deliveries.into_iter().map(arrival)
        };
        tasks.into_par_iter().flat_map_iter(run).collect()
    }

    /// Without those that were replaced, or that would repeat an earlier one.
    fn still_wanted(&mut self, mut tasks: Vec<Task>) -> Vec<Task> {
        tasks.retain(|task| {
            let members = self
                .clusters
                .get(&task.cluster)
                .map(|contents| &contents.members);
            let is_there =
                members.is_some_and(|members| matches!(members.get(task.position), Some(Some(_))));
            let id = &task.object.id;
            // Its name plays no part in what a Flux Kustomization applies.
            let name = if task.deployer == Deployer::FluxKustomization {
                ""
            } else {
                &id.name
            };
            let effect = format!(
                "{} {}/{name} {}",
                id.kind,
                id.namespace,
                task.object.value()["spec"]
            );
            is_there && self.followed.insert((task.cluster.clone(), effect))
        });
        if let Some(task) = tasks
            .first()
            .filter(|_| self.followed.len() > MOST_DEPLOYERS || self.objects > MOST_OBJECTS)
        {
            let mut record = Record::default();
            let message = format!(
                "this is past the limit of {MOST_DEPLOYERS} deployers or {MOST_OBJECTS} objects, so it was not followed"
            );
            record.fail(BuildFault::likely(task.object.site(), message));
            self.add(&task.cluster, Vec::new(), record, task.unit, Trust::Sure);
            return Vec::new();
        }
        tasks
    }

    fn neighbours<'a>(
        &'a self,
        tools: &'a Tools,
        cluster: &ClusterName,
        waiting: &'a [&'a Manifest],
    ) -> Neighbours<'a> {
        static NONE: std::sync::LazyLock<Referents> = std::sync::LazyLock::new(Referents::default);
        let built = self
            .clusters
            .get(cluster)
            .map_or(&*NONE, |contents| &contents.referents);
        Neighbours {
            tools,
            built,
            waiting,
        }
    }

    fn arrive(&mut self, (arrival, objects): (Arrival, Vec<Arc<BuiltObject>>)) {
        self.applies_repository |= arrival.delivery.is_from_repository;
        let cluster = arrival.delivery.cluster.or(arrival.home);
        self.add(
            &cluster,
            objects,
            arrival.delivery.record,
            arrival.unit,
            arrival.trust,
        );
    }

    /// `inherited` is the trust in the deployer that gave these objects.
    fn add(
        &mut self,
        cluster: &ClusterName,
        mut objects: Vec<Arc<BuiltObject>>,
        mut record: Record,
        unit: usize,
        inherited: Trust,
    ) {
        let trust = match inherited {
            _ if record.has_failed => Trust::Unjudged,
            Trust::Sure if !record.is_doubtful => Trust::Sure,
            _ => Trust::Doubtful,
        };
        if record.holes.iter().any(|hole| hole.kind.is_none()) {
            self.units_with_holes.insert(unit);
        }
        if inherited != Trust::Sure {
            record
                .faults
                .iter_mut()
                .for_each(|fault| fault.is_sure &= fault.position.is_some());
        }
        for fragment in record.fragments.drain(..) {
            let manifest = Manifest {
                shape: Shape::Patch,
                ..fragment.into()
            };
            objects.push(BuiltObject::new(manifest, Placeholders::of_any_tool()));
        }
        let contents = self.clusters.entry(cluster.clone()).or_default();
        contents.members.reserve(objects.len());
        contents.holes.append(&mut record.holes);
        contents.installers.append(&mut record.installers);
        self.record.add(record);
        self.objects += objects.len();
        for object in objects {
            self.add_object(cluster, object, unit, trust);
        }
    }

    fn add_object(
        &mut self,
        cluster: &ClusterName,
        object: Arc<BuiltObject>,
        unit: usize,
        trust: Trust,
    ) {
        let deployer = Deployer::of(&object.id).filter(|_| object.shape == Shape::Whole);
        let contents = self.clusters.entry(cluster.clone()).or_default();
        let position = contents.members.len();
        let site = object.site();
        if unit == START {
            contents
                .from_start
                .extend(site.document_offset().map(|_| (site.id(), position)));
        } else if !site.is_rendered()
            && let Some(earlier) = contents.from_start.remove(&site.id())
        {
            contents.members[earlier] = None;
        }
        contents.referents.add(&object);
        contents.members.push(Some((
            Member {
                object: object.clone(),
                trust,
                knows_its_own: None,
            },
            unit,
        )));
        if let Some(deployer) = deployer {
            let list = match deployer {
                Deployer::HelmRelease => &mut self.releases,
                Deployer::FluxKustomization
                    if self.claimed.is_none() && flux::has_unknown_path(&object.traced()) =>
                {
                    &mut self.guesses
                }
                _ => &mut self.tasks,
            };
            list.push(Task {
                cluster: cluster.clone(),
                position,
                deployer,
                object,
                unit,
                trust,
            });
        }
    }

    /// The objects of each cluster.
    pub fn take_clusters(&mut self) -> Vec<(ClusterName, Vec<Member>, Contents)> {
        let mut clusters = Vec::new();
        for (name, mut contents) in std::mem::take(&mut self.clusters) {
            let members: Vec<_> = contents.members.drain(..).flatten().collect();
            let is_whole = |unit: &usize| *unit != START && !self.units_with_holes.contains(unit);
            let mut made = HashSet::new();
            for (member, unit) in members.iter().filter(|(_, unit)| is_whole(unit)) {
                let node = member.object.node.as_ref();
                made.extend(node.map(|it| (*unit, it.kind(), it.key.namespace.clone())));
            }
            let mark = |(member, unit): (Member, usize)| {
                let knows_its_own = member.object.node.as_ref().and_then(|node| {
                    let kind = usual_companion(node.kind())?;
                    let is_made = made.contains(&(unit, kind, node.key.namespace.clone()));
                    is_made.then_some(kind)
                });
                Member {
                    knows_its_own,
                    ..member
                }
            };
            clusters.push((name, members.into_iter().map(mark).collect(), contents));
        }
        clusters
    }
}

/// What an object of this kind names, and is nearly always deployed together with.
fn usual_companion(kind: Kind) -> Option<Kind> {
    match kind.sort() {
        Sort::Route => Some(Kind::Service),
        Sort::Policy => Some(Kind::HTTPRoute),
        _ => None,
    }
}

fn seal(mut arrival: Arrival) -> (Arrival, Vec<Arc<BuiltObject>>) {
    let manifests = std::mem::take(&mut arrival.delivery.manifests).into_iter();
    let objects = manifests.map(|manifest| BuiltObject::new(manifest, Placeholders::default()));
    (arrival, objects.collect())
}
