//! kustomize 5, in process, so that each field keeps the line that wrote it. Plugins never run.
//!
//! Where kustomize would stop, this notes one fault and goes on, so that the rest of a repository
//! still has its neighbours.

mod charts;
mod field_specs;
mod generators;
mod json_patch;
pub mod listing;
mod merge;
mod patches;
mod plugins;
mod references;
mod replacements;
mod resource;
mod selector;
mod spelling;
#[cfg(test)]
mod tests;
mod transformers;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use self::field_specs::FieldSpecs;
pub use self::generators::UNREAD;
pub use self::patches::PatchUse;
use self::resource::Resource;
pub use self::resource::is_cluster_scoped;
use super::Tools;
use super::download::RemoteBase;
use super::files::{File, IgnoreRules, Manifest, Strictness, Unavailable};
use super::origin::{Site, Traced};
use super::paths::resolve;
use super::placeholders::is_unknown;
use super::record::{BuildFault, Record};
use crate::engine::graph::coverage::{Hole, HoleCause};

/// Kustomizations inside each other.
const MOST_NESTING: usize = 64;
/// Kustomizations that one build enters, and objects that it reads. Bases that each list the next
/// twice would never end.
const MOST_ENTERED: usize = 10_000;
const MOST_OBJECTS: usize = 200_000;

/// The fields of a kustomization, and the folder that their paths start from.
#[derive(Clone)]
pub struct Kustomization {
    pub fields: Traced,
    pub folder: PathBuf,
}

impl Kustomization {
    /// One that lists nothing yet, as a deployer makes for a folder that has none.
    pub fn empty(folder: &Path, site: &Site) -> Self {
        Self {
            fields: Traced::new(serde_json::json!({}), site.clone()),
            folder: folder.to_owned(),
        }
    }

    /// One that cannot be read lists nothing, and the record says why.
    pub fn read(file: &Arc<File>, record: &mut Record) -> Self {
        record.reached.insert(file.location.clone());
        let mut kustomization = Self::empty(file.folder(), &Site::document(file, 0));
        if let Err(error) = &file.source {
            record.add_unreadable(file, error);
        }
        match Traced::new(file.text(), Site::file_text(file)).embedded_documents() {
            Ok(documents) => {
                kustomization.fields = documents.into_iter().next().unwrap_or(kustomization.fields)
            }
            Err(_) if file.text().contains("{{") => file.pass_over(super::PassedOver::Template),
            Err(error) => record.fail(BuildFault::syntax(Site::document(file, 0), &error)),
        }
        kustomization
    }
}

/// What a kustomization has gathered so far. A component works on its parent's.
#[derive(Default)]
struct Gathered {
    resources: Vec<Resource>,
    field_specs: FieldSpecs,
    holes: Vec<Hole>,
    vars: Vec<Traced>,
    /// Those that have found nothing to change yet.
    overrides: Vec<generators::Override>,
}

struct Builder<'a> {
    tools: &'a Tools,
    record: &'a mut Record,
    /// The folders that are being read, outermost first.
    open: Vec<PathBuf>,
    entered: HashSet<PathBuf>,
    entries: usize,
    objects_read: usize,
}

/// `given` are objects that come before those that the kustomization lists.
pub fn build(
    tools: &Tools,
    kustomization: &Kustomization,
    given: Vec<Manifest>,
    record: &mut Record,
) -> Vec<Manifest> {
    let mut builder = Builder {
        tools,
        record,
        open: Vec::new(),
        entered: HashSet::new(),
        entries: 0,
        objects_read: 0,
    };
    let mut gathered = Gathered::default();
    let given = given.into_iter().map(Resource::new).collect();
    builder.add_resources(&mut gathered, given, kustomization.fields.site());
    builder.apply(kustomization, &mut gathered);

    generators::add_hashes(&mut gathered.resources);
    references::follow_renames(&mut gathered.resources, &gathered.field_specs);
    replacements::fill_vars(&mut gathered.resources, &gathered.vars);
    builder.record.holes.append(&mut gathered.holes);
    let applied = gathered
        .resources
        .into_iter()
        .filter(|one| !one.is_local_config());
    applied.map(Resource::into_manifest).collect()
}

/// A file's objects as kustomize reads them.
pub fn read_file(
    tools: &Tools,
    file: &Arc<File>,
    strictness: Strictness,
    record: &mut Record,
) -> Vec<Manifest> {
    file.read_objects(strictness, tools.moment, record, |mut manifest, text| {
        spelling::respell(&mut manifest.object.value, text);
        manifest
    })
}

impl Builder<'_> {
    /// The steps of one kustomization, in kustomize's order.
    fn apply(&mut self, kustomization: &Kustomization, gathered: &mut Gathered) {
        let Kustomization { fields, folder } = kustomization;
        self.open.push(folder.clone());
        for entry in fields
            .list("resources")
            .into_iter()
            .chain(fields.list("bases"))
        {
            self.add_entry(&entry, folder, gathered);
        }
        for entry in fields.list("configurations") {
            for document in self.documents_of(&entry, folder) {
                gathered.field_specs.add_configuration(&document.value);
            }
        }
        self.generate(kustomization, gathered);
        self.add_charts(kustomization, gathered);
        self.run_plugins("generators", kustomization, gathered);
        let waiting = std::mem::take(&mut gathered.overrides);
        for entry in fields.list("components") {
            if let Some(component) = self.enter(&entry, folder, gathered) {
                self.apply(&component, gathered);
            }
        }
        self.absorb_late(waiting, gathered);
        self.transform(kustomization, gathered);
        self.run_plugins("transformers", kustomization, gathered);
        gathered.vars.extend(fields.list("vars"));
        self.open.pop();
    }

    fn add_entry(&mut self, entry: &Traced, folder: &Path, gathered: &mut Gathered) {
        let Some(path) = self.path_of(entry, folder) else {
            return gathered.holes.push(remote_hole(entry));
        };
        if let Ok(file) = self.tools.files.open(folder, &path) {
            let known_holes = self.record.holes.len();
            let manifests = read_file(self.tools, &file, Strictness::Listed, self.record);
            // What the file hides moves to the kustomization's namespace with the rest.
            gathered
                .holes
                .extend(self.record.holes.drain(known_holes..));
            self.objects_read += manifests.len();
            let resources = manifests.into_iter().map(Resource::new).collect();
            return self.add_resources(gathered, resources, entry.site());
        }
        if let Some(base) = self.enter(entry, folder, gathered) {
            let mut inner = Gathered::default();
            self.apply(&base, &mut inner);
            gathered.field_specs.add_all(inner.field_specs);
            gathered.holes.append(&mut inner.holes);
            gathered.vars.append(&mut inner.vars);
            self.add_resources(gathered, inner.resources, entry.site());
        }
    }

    /// Where an entry leads on this machine. `None` for a remote one that is not in the cache.
    fn path_of(&self, entry: &Traced, folder: &Path) -> Option<PathBuf> {
        let text = entry.value.as_str().unwrap_or_default();
        let local = resolve(folder, text);
        match RemoteBase::parse(text).filter(|_| !local.exists()) {
            Some(remote) => self.tools.downloads.base(&remote),
            None => Some(local),
        }
    }

    /// The kustomization that an entry names, if it can be entered.
    fn enter(
        &mut self,
        entry: &Traced,
        folder: &Path,
        gathered: &mut Gathered,
    ) -> Option<Kustomization> {
        let Some(path) = self.path_of(entry, folder) else {
            gathered.holes.push(remote_hole(entry));
            return None;
        };
        let Some(file) = self.tools.files.kustomization_in(&path) else {
            let hole = self.note_unusable(entry, &path);
            gathered.holes.push(hole);
            return None;
        };
        self.entries += 1;
        let is_repeat = !self.entered.insert(file.folder().to_owned());
        let message = if self.open.iter().any(|open| open == file.folder()) {
            "this leads back to a kustomization that lists it, so kustomize stops".to_owned()
        } else if self.open.len() > MOST_NESTING
            || self.entries > MOST_ENTERED
            || self.objects_read > MOST_OBJECTS
        {
            format!(
                "this build is past the limit of {MOST_NESTING} levels, {MOST_ENTERED} kustomizations or {MOST_OBJECTS} objects"
            )
        } else if is_repeat && self.record.has_failed {
            return None;
        } else {
            return Some(Kustomization::read(&file, self.record));
        };
        self.record.fail(BuildFault::likely(entry.site(), message));
        None
    }

    /// Says why a listed path cannot be used, and gives the hole that it leaves.
    fn note_unusable(&mut self, entry: &Traced, path: &Path) -> Hole {
        let files = &self.tools.files;
        let written = entry.value.as_str().unwrap_or_default();
        let cause = match files.locate(path) {
            Ok(_) => "has no kustomization".to_owned(),
            Err(cause) => cause.to_string(),
        };
        // A repository ignores, or names by a variable, what its own tooling makes first.
        let is_generated =
            is_unknown(written) || IgnoreRules::of_git(files, path).cover(path, false);
        if !is_generated {
            let is_outside = files.locate(path) == Err(Unavailable::Outside);
            let effect = if is_outside {
                "it was not read"
            } else {
                "the build fails unless something makes it first"
            };
            let fault = BuildFault::likely(entry.site(), format!("{written} {cause}, so {effect}"));
            self.record
                .faults
                .push(fault.with_help("Correct the path, or take the entry out."));
        }
        Hole::new(HoleCause::FailedBuild, written)
    }

    /// The text of the file that an entry names. Without it, the build's result is in doubt.
    fn text_of(&mut self, entry: &Traced, folder: &Path) -> Option<Traced> {
        let file = self.file_of(entry, folder)?;
        if let Err(error) = &file.source {
            self.record.is_doubtful = true;
            if !matches!(error.cause, crate::manifest::ReadFailure::Encrypted) {
                self.record.add_unreadable(&file, error);
            }
            return None;
        }
        Some(Traced::new(file.text(), Site::file_text(&file)))
    }

    fn file_of(&mut self, entry: &Traced, folder: &Path) -> Option<Arc<File>> {
        let path = self.path_of(entry, folder);
        let file = path
            .as_ref()
            .and_then(|path| self.tools.files.open(folder, path).ok());
        let Some(file) = file else {
            let hole = path.map_or_else(
                || remote_hole(entry),
                |path| self.note_unusable(entry, &path),
            );
            self.record.holes.push(hole);
            self.record.is_doubtful = true;
            return None;
        };
        self.record.reached.insert(file.location.clone());
        Some(file)
    }

    /// A file that only fills a key of a ConfigMap or a Secret. Its absence hides no object.
    fn data_file(&mut self, entry: &Traced, folder: &Path) -> Option<Arc<File>> {
        let (holes, was_doubtful) = (self.record.holes.len(), self.record.is_doubtful);
        let file = self.file_of(entry, folder);
        self.record.holes.truncate(holes);
        self.record.is_doubtful = was_doubtful;
        file
    }

    fn documents_of(&mut self, entry: &Traced, folder: &Path) -> Vec<Traced> {
        let text = self.text_of(entry, folder);
        text.map(|text| self.parse(&text)).unwrap_or_default()
    }

    /// The documents in a file's text, or in an inline one.
    fn parse(&mut self, text: &Traced) -> Vec<Traced> {
        text.embedded_documents().unwrap_or_else(|error| {
            let fault = match text.site().embedded(0).document_offset() {
                Some(_) => BuildFault::syntax(text.site().embedded(0), &error),
                None => BuildFault::sure(
                    text.site(),
                    format!("this is not YAML, so kustomize stops: {error}"),
                ),
            };
            self.record.fail(fault);
            Vec::new()
        })
    }

    /// kustomize refuses a second object of one name.
    fn add_resources(&mut self, gathered: &mut Gathered, more: Vec<Resource>, entry: &Site) {
        let mut known: HashMap<_, _> = HashMap::with_capacity(more.len());
        let names: HashSet<_> = more.iter().map(|one| one.id.name.clone()).collect();
        let namesakes = gathered
            .resources
            .iter()
            .filter(|one| names.contains(&one.id.name));
        known.extend(namesakes.map(|one| (one.id.filed(), one.object().site().clone())));
        for resource in more {
            let site = resource.object().site().clone();
            match known.insert(resource.id.filed(), site) {
                Some(first) if !resource.id.name.is_empty() => {
                    let file = first.file().name();
                    let message = format!(
                        "{} is in this build twice, first from {file}, so kustomize stops",
                        resource.id
                    );
                    let name = resource.object().at(&["metadata", "name"]);
                    // One object that is reached twice is the fault of the entry that lists it again.
                    let is_same_object = first.id() == resource.object().site().id();
                    let site = if is_same_object { entry } else { name.site() };
                    let fault = BuildFault::sure(site, message);
                    self.record
                        .fail(fault.with_help("Rename one of the two, or list it only once."));
                }
                _ => gathered.resources.push(resource),
            }
        }
    }

    /// Whether something that could not be seen may have what a step looks for.
    fn may_lack_objects(&self, gathered: &Gathered) -> bool {
        !gathered.holes.is_empty() || !self.record.holes.is_empty()
    }
}

fn remote_hole(entry: &Traced) -> Hole {
    let remote = entry.value.as_str().and_then(RemoteBase::parse);
    Hole::new(
        HoleCause::RemoteBase,
        remote.map(|remote| remote.to_string()).unwrap_or_default(),
    )
}
