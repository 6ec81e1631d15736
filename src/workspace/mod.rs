//! Turns a repository into scopes: sets of objects that are applied to one cluster together.
//!
//! `files` finds the files, `builds` follows kustomize, Flux and Argo CD through them, and `layer`
//! says what those do to an object on its way. `survey` and `scopes` then give each scope a graph.

pub mod attachments;
mod builds;
mod change;
mod deployer;
mod files;
mod kustomization;
mod layer;
mod makers;
mod paths;
mod recognise;
mod render;
pub mod scopes;
mod spelling;
mod substitutes;
pub mod survey;
mod variables;

use std::path::PathBuf;
use std::sync::Arc;

use serde_json::Value;

use self::builds::Build;
pub use self::files::{Exclude, File, FileId, Role};
use self::layer::Layer;
pub use self::recognise::Reason;
pub use self::render::{Origin, Rendered};
use crate::engine::model::path::FieldPath;
use crate::manifest::{Document, Parsed};

#[derive(Clone, Default)]
pub struct Options {
    pub exclude: Exclude,
    /// Run kustomize and helm.
    pub render: bool,
}

pub struct Workspace {
    pub files: Vec<File>,
    /// Files that were not read at all.
    pub unread: Vec<(PathBuf, Reason)>,
    pub faults: Vec<Fault>,
    /// The programs that rendering needed and did not find.
    pub missing_tools: Vec<&'static str>,
    /// The first named folder, or else the working one.
    pub top: PathBuf,
    builds: Vec<Build>,
    /// How many of the files, from the first, were named or found in a named folder.
    asked_for: usize,
    /// By file.
    uses: Vec<Vec<Use>>,
}

/// One way in which a file's objects reach a cluster.
#[derive(Clone)]
pub struct Use {
    pub build: usize,
    layer: Option<Arc<Layer>>,
}

/// Something wrong with a build as a whole.
#[derive(PartialEq)]
pub struct Fault {
    pub file: FileId,
    pub path: FieldPath,
    pub message: String,
    pub is_sure: bool,
}

impl Workspace {
    pub fn read(paths: &[PathBuf], options: &Options) -> Self {
        let mut files = files::Files::find(paths, &options.exclude);
        let asked_for = files.all.len();
        let found = builds::find(&mut files, options.render);
        let mut uses = vec![Vec::new(); files.all.len()];
        for (index, build) in found.builds.iter().enumerate() {
            for member in &build.members {
                uses[member.file].push(Use {
                    build: index,
                    layer: member.layer.clone(),
                });
            }
        }
        Self {
            top: files.roots.first().unwrap_or(&files.working_folder).clone(),
            files: files.all,
            unread: files.unread,
            faults: found.faults,
            missing_tools: found.missing_tools,
            builds: found.builds,
            asked_for,
            uses,
        }
    }

    pub fn uses(&self, file: FileId) -> &[Use] {
        &self.uses[file]
    }

    /// A file's path from the top, which is the same in another version of the tree.
    pub fn place_of(&self, file: FileId) -> PathBuf {
        paths::between(&self.top, &self.files[file].location)
    }

    /// Whether a file is among those that were asked for, and not only listed by one of them.
    pub fn may_rewrite(&self, file: FileId) -> bool {
        file < self.asked_for
    }

    /// Why a document would not make its file a manifest.
    fn reason_to_pass_over(&self, file: FileId, document: &Parsed<'_>) -> Option<Reason> {
        match self.files[file].role {
            Role::PassedOver(reason) => Some(reason),
            Role::Found => recognise::by_document(document),
            Role::Manifest | Role::Kustomization | Role::Patch => None,
        }
    }
}

impl Use {
    /// Whether `apply` would change nothing, so that the object needs no copy.
    pub fn leaves_alone(&self, document: &Document<'_>) -> bool {
        let marks = ["$", "ENC[", "{{"];
        self.layer.is_none() && !marks.iter().any(|mark| document.text.contains(mark))
    }

    /// The object as it reaches the cluster. `None` if a patch deletes it.
    pub fn apply(&self, object: Value, document: &Document<'_>, file: &File) -> Option<Value> {
        layer::apply(self.layer.as_deref(), object, document.text, file.role)
    }
}

/// A strategic merge patch as a fragment to judge. `None` if it sets nothing.
pub fn fragment(patch: Value, document: &Document<'_>) -> Option<Value> {
    let fragment = change::without_directives(patch)?;
    layer::apply(None, fragment, document.text, Role::Patch)
}
