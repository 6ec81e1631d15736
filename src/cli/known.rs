//! Objects that a command reads but does not report on, such as those of `--context`.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use anyhow::{Result, bail};
use rayon::prelude::*;
use serde_json::Value;

use super::complain;
use crate::engine::model::cursor::Cursor;
use crate::engine::model::key::{DEFAULT_NAMESPACE, Name};
use crate::engine::model::kind::{Gvk, Kind, Scope};
use crate::engine::schema::Catalog;
use crate::engine::schema::variant;
use crate::manifest::Parsed;
use crate::workspace::scopes::Scopes;
use crate::workspace::survey::Survey;
use crate::workspace::{FileId, Options, Workspace};

pub struct Known {
    pub workspace: Workspace,
    pub scopes: Scopes,
    passed_over: HashSet<FileId>,
    /// What is wrong with the first manifest that cannot be read.
    first_fault: Option<String>,
}

impl Known {
    /// `role` names the files in an error.
    pub fn read(paths: &[PathBuf], options: &Options, role: &str) -> Result<Self> {
        let known = Self::read_leniently(paths, options, false);
        match &known.first_fault {
            Some(fault) => bail!("cannot read the {role} {fault}"),
            None => Ok(known),
        }
    }

    /// For a question about the whole of a repository, which one broken file should not stop.
    pub fn read_around_faults(paths: &[PathBuf], options: &Options) -> Result<Self> {
        if !paths.iter().all(|path| path.is_dir()) {
            return Self::read(paths, options, "file");
        }
        let known = Self::read_leniently(paths, options, false);
        if let Some(fault) = &known.first_fault {
            complain(format_args!(
                "left out what does not parse, such as in {fault}"
            ));
        }
        Ok(known)
    }

    /// Leaves out what cannot be read.
    pub fn read_leniently(paths: &[PathBuf], options: &Options, is_complete: bool) -> Self {
        let workspace = Workspace::read(paths, options);
        let survey = Survey::of(&workspace);
        Self {
            passed_over: survey.passed_over.into_keys().collect(),
            first_fault: survey.first_fault,
            scopes: Scopes::new(&workspace, survey.sightings, survey.unseen, is_complete),
            workspace,
        }
    }

    pub fn by_identity<'a>(&self, catalog: &'a Catalog) -> ByIdentity<'a> {
        let files = (0..self.workspace.files.len()).into_par_iter();
        let manifests = files.filter(|id| !self.passed_over.contains(id));
        let found = manifests.flat_map_iter(|id| self.versions_in(id, catalog));
        let mut objects = HashMap::<_, Vec<_>>::new();
        for (identity, version) in found.collect::<Vec<_>>() {
            objects.entry(identity).or_default().push(version);
        }
        ByIdentity { catalog, objects }
    }

    fn versions_in(&self, id: FileId, catalog: &Catalog) -> Vec<(Identity, Version)> {
        let file = &self.workspace.files[id];
        let uses = self.workspace.uses(id);
        let mut versions = Vec::new();
        for parsed in file
            .source
            .iter()
            .filter(|_| !uses.is_empty())
            .flat_map(Parsed::all)
        {
            for (written, one) in parsed
                .objects()
                .iter()
                .flat_map(|object| uses.iter().map(move |one| (&object.value, one)))
            {
                let Some(object) = one.apply(written.clone(), &parsed.document, file) else {
                    continue;
                };
                if let Some(identity) = identity(catalog, &object, written) {
                    let version = Version {
                        scope: self.scopes.of_build(one.build),
                        file: id,
                        place: self.workspace.place_of(id),
                        object,
                    };
                    versions.push((identity, version));
                }
            }
        }
        versions
    }
}

/// Group, kind, namespace and name.
type Identity = [Name; 4];

pub struct Version {
    pub scope: usize,
    pub file: FileId,
    /// The file's path in its tree.
    pub place: PathBuf,
    pub object: Value,
}

pub struct ByIdentity<'a> {
    catalog: &'a Catalog,
    objects: HashMap<Identity, Vec<Version>>,
}

impl ByIdentity<'_> {
    /// The known versions of an object, which was `written` so before its build.
    pub fn find(&self, object: &Value, written: &Value) -> &[Version] {
        if self.objects.is_empty() {
            return &[];
        }
        let versions =
            identity(self.catalog, object, written).and_then(|key| self.objects.get(&key));
        versions.map_or(&[], Vec::as_slice)
    }
}

/// Where a part is unknown, the text that stands for it serves.
fn identity(catalog: &Catalog, object: &Value, written: &Value) -> Option<Identity> {
    let (gvk, _) = variant::resolve(catalog, Gvk::of(object)?);
    let field = |name| {
        let read = |root| Cursor::new(root).at(&["metadata", name]).str();
        read(object).or_else(|| read(written))
    };
    let by_crd = catalog.loaded(gvk.group, gvk.kind).map(|crd| crd.scope);
    let namespace = match by_crd.or_else(|| Kind::find(gvk.group, gvk.kind).map(Kind::scope)) {
        Some(Scope::Cluster) => "",
        _ => field("namespace").unwrap_or(DEFAULT_NAMESPACE),
    };
    Some([gvk.group, gvk.kind, namespace, field("name")?].map(Name::from))
}
