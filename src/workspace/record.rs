//! What a build notes on its way, beside the objects that it makes.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::files::File;
use super::kustomize::PatchUse;
use super::origin::{Site, Traced};
use crate::engine::graph::Node;
use crate::engine::graph::coverage::{Hole, HoleCause};
use crate::engine::languages::yaml::{Position, SyntaxError};
use crate::manifest::{ReadError, ReadFailure};

/// Something wrong with a file or a build, as opposed to an object.
#[derive(Clone)]
pub struct BuildFault {
    pub site: Site,
    /// Set for a document that does not parse, and so has no paths.
    pub position: Option<Position>,
    /// It never holds a value of an object, which may be a Secret.
    pub message: String,
    pub help: Option<&'static str>,
    pub is_sure: bool,
}

impl BuildFault {
    pub fn sure(site: &Site, message: impl Into<String>) -> Self {
        Self {
            site: site.clone(),
            position: None,
            message: message.into(),
            help: None,
            is_sure: true,
        }
    }

    pub fn likely(site: &Site, message: impl Into<String>) -> Self {
        Self {
            is_sure: false,
            ..Self::sure(site, message)
        }
    }

    pub fn syntax(document: Site, error: &SyntaxError) -> Self {
        Self {
            position: Some(error.position),
            ..Self::sure(&document, &error.cause)
        }
    }

    /// Whether a file cannot be read as YAML, as opposed to a build that goes wrong.
    pub fn is_about_text(&self) -> bool {
        self.position.is_some() || self.site.file().source.is_err()
    }

    pub fn with_help(self, help: &'static str) -> Self {
        Self {
            help: Some(help),
            ..self
        }
    }
}

#[derive(Default)]
pub struct Record {
    /// The files that it read.
    pub reached: HashSet<Arc<Path>>,
    pub holes: Vec<Hole>,
    pub faults: Vec<BuildFault>,
    /// What its releases say of controllers.
    pub installers: Vec<Node>,
    pub patches: Vec<PatchUse>,
    /// Merge patches whose object could not be seen, which are judged by themselves.
    pub fragments: Vec<Traced>,
    /// A step went wrong, so its objects are not what their author meant.
    pub has_failed: bool,
    /// A step could not be carried out here, so the cluster's objects may differ.
    pub is_doubtful: bool,
    pub charts_rendered: usize,
    /// The folders of the repository's own charts that it installs.
    pub installed_charts: Vec<PathBuf>,
    /// The first file that the system would not let it read.
    pub unreadable: Option<String>,
}

impl Record {
    pub fn add(&mut self, other: Self) {
        self.reached.extend(other.reached);
        self.holes.extend(other.holes);
        self.faults.extend(other.faults);
        self.installers.extend(other.installers);
        self.patches.extend(other.patches);
        self.fragments.extend(other.fragments);
        self.charts_rendered += other.charts_rendered;
        self.installed_charts.extend(other.installed_charts);
        self.is_doubtful |= other.is_doubtful;
        self.has_failed |= other.has_failed;
        self.unreadable = self.unreadable.take().or(other.unreadable);
    }

    /// Only the first is kept, since the later ones may follow from it.
    pub fn fail(&mut self, fault: BuildFault) {
        if !std::mem::replace(&mut self.has_failed, true) {
            let file = fault.site.file().name();
            self.holes.push(Hole::new(HoleCause::FailedBuild, file));
            self.faults.push(fault);
        }
    }

    pub fn add_unreadable(&mut self, file: &Arc<File>, error: &ReadError) {
        self.holes
            .push(Hole::new(HoleCause::FailedBuild, file.name()));
        if matches!(error.cause, ReadFailure::Io(_)) {
            self.unreadable.get_or_insert_with(|| error.to_string());
        } else {
            let message = format!("cannot read the file: {}", error.cause);
            self.faults
                .push(BuildFault::sure(&Site::file_text(file), message));
        }
    }
}
