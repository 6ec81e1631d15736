//! Follows one starting point through kustomizations and deployers.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::Value;

use super::{Build, Member, Reach, Start};
use crate::engine::model::path::FieldPath;
use crate::manifest::documents;
use crate::workspace::Fault;
use crate::workspace::deployer::{self, Deployment};
use crate::workspace::files::{FileId, Files, Role, may_be_manifest};
use crate::workspace::kustomization::{Kustomization, Resource, Site};
use crate::workspace::layer::{self, Layer, Placement};
use crate::workspace::paths::{folder_of, has_extension};
use crate::workspace::render::Renderer;

/// Kustomizations and deployers inside each other.
const MOST_NESTING: usize = 64;
/// Kustomizations that one build enters. Bases that each list the next twice would never end.
const MOST_ENTERED: usize = 100_000;

pub(super) fn follow(start: &Start, files: &mut Files, renderer: Option<&mut Renderer>) -> Reach {
    let first = match start {
        Start::Kustomization(file) => Some(file),
        Start::Files(group) => group.first(),
    };
    let folder = first.map(|file| folder_of(&files.all[*file].location).to_owned());
    let mut follower = Follower {
        files,
        renderer,
        reach: Reach::default(),
        current: 0,
        open: Vec::new(),
        entered: 0,
        deployed: HashSet::new(),
        pending: Vec::new(),
    };
    follower.reach.builds.push(Build {
        folder: folder.unwrap_or_default(),
        ..Build::default()
    });
    match start {
        Start::Kustomization(file) => follower.build(*file, None),
        Start::Files(group) => group
            .iter()
            .for_each(|file| follower.add_member(*file, None)),
    }
    while let Some((build, member)) = follower.pending.pop() {
        follower.follow_deployers(build, &member);
    }
    follower.reach
}

#[derive(PartialEq, Eq, Hash)]
struct Deployed {
    file: FileId,
    offset: usize,
    name: Option<String>,
    folder: PathBuf,
    namespace: Option<Placement>,
}

struct Follower<'a> {
    files: &'a mut Files,
    renderer: Option<&'a mut Renderer>,
    reach: Reach,
    /// The build that members are added to.
    current: usize,
    /// The kustomizations that are being read, outermost first.
    open: Vec<FileId>,
    entered: usize,
    /// Flux applies the folder that holds its own Kustomization, so each is followed once.
    deployed: HashSet<Deployed>,
    /// Members that may hold deployers, each with its build.
    pending: Vec<(usize, Member)>,
}

impl Follower<'_> {
    fn current(&mut self) -> &mut Build {
        &mut self.reach.builds[self.current]
    }

    fn add_member(&mut self, file: FileId, layer: Option<Arc<Layer>>) {
        self.reach.files.insert(file);
        let member = Member { file, layer };
        if deployer::may_be_in(self.files.all[file].text()) {
            self.pending.push((self.current, member.clone()));
        }
        self.current().members.push(member);
    }

    /// A kustomization that is built by itself, and not as the base of another.
    fn build(&mut self, file: FileId, outer: Option<Arc<Layer>>) {
        let first_member = self.current().members.len();
        let first_pending = self.pending.len();
        let first_unseen = self.current().unseen.len();
        let has_charts = self.enter(file, outer.clone());
        let Some(renderer) = self.renderer.as_deref_mut() else {
            return;
        };
        let members = &self.reach.builds[self.current].members;
        let sources = members.get(first_member..).unwrap_or_default();
        let faults = &mut self.reach.faults;
        if let Some(output) = renderer.kustomize(self.files, file, sources, has_charts, faults) {
            self.current().members.truncate(first_member);
            self.current().unseen.truncate(first_unseen);
            self.pending.truncate(first_pending);
            self.add_member(output, outer);
        }
    }

    /// Whether it, or one below it, has `helmCharts`.
    fn enter(&mut self, file: FileId, outer: Option<Arc<Layer>>) -> bool {
        self.entered += 1;
        if self.open.contains(&file)
            || self.open.len() > MOST_NESTING
            || self.entered > MOST_ENTERED
        {
            let message = "this kustomization includes itself, or is nested too deeply to follow";
            self.add_fault(file, FieldPath::default(), message.to_owned());
            return false;
        }
        let mut kustomization = Kustomization::default();
        kustomization.add_file(self.files, file, 0);
        kustomization.layer.outer = outer;
        self.open.push(file);
        let (_, has_charts) = self.add_contents(kustomization);
        self.open.pop();
        has_charts
    }

    fn add_contents(&mut self, kustomization: Kustomization) -> (Arc<Layer>, bool) {
        let layer = Arc::new(kustomization.layer);
        let mut has_charts = kustomization.has_charts;
        self.reach.files.extend(kustomization.files);
        for resource in kustomization.resources {
            has_charts |= self.add_resource(resource, &layer);
        }
        for generated in kustomization.generated {
            let namespace = layer::namespace_of(Some(&layer), generated.namespace.as_deref());
            self.current().generated.push((generated, namespace));
        }
        self.current().installers.extend(kustomization.installers);
        for own in kustomization.unseen {
            let namespace = layer::namespace_of(Some(&layer), own.as_deref());
            self.current().unseen.push(namespace);
            // kustomize does not always move a chart's objects out of the chart's namespace.
            self.current().unseen.extend(own.map(Value::from));
        }
        (layer, has_charts)
    }

    fn add_resource(&mut self, resource: Resource, layer: &Arc<Layer>) -> bool {
        let location = &resource.location;
        let known_folder = || self.files.known(&location.join("kustomization.yaml"));
        let is_folder = self.files.known(location).is_none() && known_folder().is_some();
        if !is_folder && let Some(file) = self.files.open(location) {
            if self.files.all[file].role != Role::Kustomization {
                self.files.all[file].role = Role::Manifest;
                self.add_member(file, Some(layer.clone()));
            }
        } else if let Some(file) = self.files.kustomization_in(location) {
            return self.enter(file, Some(layer.clone()));
        } else {
            self.current()
                .unseen
                .push(layer::namespace_of(Some(layer), None));
            let fault = if location.is_dir() {
                "has no kustomization"
            } else {
                "does not exist"
            };
            let message = format!(
                "{} {fault}, so the build would fail unless something makes it first",
                self.files.shown(location).display()
            );
            self.add_fault(resource.listed_in, resource.listed_at, message);
        }
        false
    }

    fn add_fault(&mut self, file: FileId, path: FieldPath, message: String) {
        let fault = Fault {
            file,
            path,
            message,
            is_sure: false,
        };
        if !self.reach.faults.contains(&fault) {
            self.reach.faults.push(fault);
        }
    }

    fn follow_deployers(&mut self, build: usize, member: &Member) {
        let file = &self.files.all[member.file];
        let location = file.location.clone();
        let mut objects = Vec::new();
        for document in documents(file.text()) {
            if !deployer::may_be_in(document.text) {
                continue;
            }
            for object in document.objects().unwrap_or_default() {
                let layer = member.layer.as_deref();
                let built = layer::apply(layer, object.value, document.text, Role::Manifest);
                objects.extend(built.map(|built| (document.offset, object.path, built)));
            }
        }
        for (offset, path, object) in objects {
            for deployment in deployer::deployments(&object, &location, self.files) {
                self.current = self.build_for(deployment.cluster.as_ref()).unwrap_or(build);
                let site = Site {
                    file: member.file,
                    offset,
                    path: path.clone().join(&deployment.fields_at),
                    folder: deployment.folder.clone().unwrap_or_default(),
                    depth: 0,
                };
                self.deploy(deployment, &site, object["metadata"]["name"].as_str());
            }
        }
    }

    fn build_for(&mut self, cluster: Option<&String>) -> Option<usize> {
        let cluster = Some(cluster?.clone());
        let builds = &mut self.reach.builds;
        let known = builds.iter().position(|build| build.cluster == cluster);
        if known.is_none() {
            builds.push(Build {
                folder: builds.first()?.folder.clone(),
                cluster,
                ..Build::default()
            });
        }
        known.or(Some(builds.len() - 1))
    }

    fn deploy(&mut self, deployment: Deployment<'_>, site: &Site, name: Option<&str>) {
        let mut kustomization = Kustomization::default();
        kustomization.layer.namespace = deployment.namespace.clone();
        let Some(folder) = deployment.folder else {
            let namespace = layer::namespace_of(Some(&kustomization.layer), None);
            return self.current().unseen.push(namespace);
        };
        let identity = Deployed {
            file: site.file,
            offset: site.offset,
            name: name.map(str::to_owned),
            folder: folder.clone(),
            namespace: deployment.namespace,
        };
        if !self.deployed.insert(identity) {
            return;
        }
        kustomization.add_fields(self.files, deployment.fields, site);
        kustomization.layer.variables = deployment.variables;
        kustomization.layer.skips_kustomize = !deployment.is_flux;
        let (layer, _) = self.add_contents(kustomization);
        self.add_folder(&folder, &layer, deployment.recurses, 0);
    }

    /// As Flux reads a folder: by its kustomization, or else file by file.
    fn add_folder(&mut self, folder: &Path, layer: &Arc<Layer>, recurses: bool, depth: usize) {
        if let Some(file) = self.files.kustomization_in(folder) {
            return self.build(file, Some(layer.clone()));
        }
        for path in deployer::entries_of(folder) {
            if let Some(file) = self.files.known(&path).filter(|_| may_be_manifest(&path)) {
                let is_read = layer.skips_kustomize || !has_extension(&path, &["json"]);
                if is_read && self.files.all[file].may_hold_objects() {
                    self.add_member(file, Some(layer.clone()));
                }
            } else if recurses && depth < MOST_NESTING && path.is_dir() && !path.is_symlink() {
                self.add_folder(&path, layer, recurses, depth + 1);
            }
        }
    }
}
