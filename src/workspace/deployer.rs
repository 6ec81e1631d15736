//! Flux Kustomizations and Argo CD Applications, which apply a folder of a repository.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::files::Files;
use super::layer::Placement;
use super::paths::resolve;
use super::variables::Variables;
use crate::engine::model::cursor::Cursor;
use crate::engine::model::kind::Gvk;
use crate::engine::model::path::FieldPath;

const FLUX: &str = "kustomize.toolkit.fluxcd.io";
const ARGO: &str = "argoproj.io";

pub struct Deployment<'a> {
    /// `None` where it is not in this repository, or cannot be told.
    pub folder: Option<PathBuf>,
    pub namespace: Option<Placement>,
    /// `None` for the cluster that the deployer itself is in.
    pub cluster: Option<String>,
    /// The fields that it shares with a kustomization, and where they are.
    pub fields: Cursor<'a>,
    pub fields_at: FieldPath,
    pub variables: Option<Variables>,
    /// Whether it takes the folders below one that has no kustomization.
    pub recurses: bool,
    pub is_flux: bool,
}

pub fn may_be_in(text: &str) -> bool {
    text.contains("kustomize.toolkit.fluxcd.io/v") || text.contains("argoproj.io/v")
}

/// `file` is where the object is written.
pub fn deployments<'a>(object: &'a Value, file: &Path, files: &Files) -> Vec<Deployment<'a>> {
    let spec = Cursor::new(object).get("spec");
    let finder = Finder { file, files };
    match Gvk::of(object).map(|gvk| (gvk.group, gvk.kind)) {
        Some((FLUX, "Kustomization")) => vec![flux(spec, &finder)],
        Some((ARGO, "Application")) => application(spec, &finder),
        Some((ARGO, "ApplicationSet")) => application_set(spec, &finder),
        _ => Vec::new(),
    }
}

struct Finder<'a> {
    file: &'a Path,
    files: &'a Files,
}

impl Finder<'_> {
    /// The folders that may be the top of the repository, likeliest first.
    fn tops(&self) -> Vec<&Path> {
        let above = || self.file.ancestors().skip(1);
        let clone = above().find(|folder| folder.join(".git").exists());
        let is_named = |folder: &Path| self.files.roots.iter().any(|root| folder.starts_with(root));
        let mut tops: Vec<_> = above()
            .take_while(|folder| {
                is_named(folder) && clone.is_none_or(|top| folder.starts_with(top))
            })
            .collect();
        tops.reverse();
        tops.extend(clone);
        tops
    }

    /// A deployer may name another repository, and then its path is rarely here too. Only folders
    /// in the checked ones are followed, so that checking a part does not check the whole.
    fn folder(&self, path: &str) -> Option<PathBuf> {
        let path = path.trim_start_matches('/');
        let mut folders = self.tops().into_iter().map(|top| resolve(top, path));
        let folder = folders.find(|folder| folder.is_dir())?;
        let is_checked = self.files.roots.iter().any(|root| folder.starts_with(root));
        is_checked.then_some(folder)
    }
}

/// Every repository has a top, so this path says nothing of which one is meant.
fn is_top(path: &str) -> bool {
    path.trim_matches(['.', '/']).is_empty()
}

fn flux<'a>(spec: Cursor<'a>, finder: &Finder<'_>) -> Deployment<'a> {
    let is_bootstrap_source = spec.at(&["sourceRef", "name"]).str() == Some("flux-system");
    let path = spec.get("path").str_or(".");
    let path = path.filter(|path| is_bootstrap_source || !is_top(path));
    let target = spec.get("targetNamespace");
    let remote = spec.get("kubeConfig");
    Deployment {
        folder: path.and_then(|path| finder.folder(path)),
        namespace: match target.str() {
            Some(name) => Some(Placement::Always(name.to_owned())),
            None => target.is_unknown().then_some(Placement::Unknown),
        },
        cluster: remote.value().map(Value::to_string),
        fields: spec,
        fields_at: FieldPath::of(&["spec"]),
        variables: Some(post_build(spec.get("postBuild"))),
        recurses: true,
        is_flux: true,
    }
}

fn post_build(settings: Cursor<'_>) -> Variables {
    let inline = settings.get("substitute");
    let sources = settings.get("substituteFrom");
    let mut variables = Variables {
        has_hidden_source: inline.is_unknown() || sources.is_unknown(),
        ..Variables::default()
    };
    for (name, value) in inline.entries() {
        variables
            .inline
            .insert(name.to_owned(), value.str().map(str::to_owned));
    }
    for source in sources.items() {
        match (source.get("kind").str(), source.get("name").str()) {
            (Some("ConfigMap"), Some(name)) => variables.config_maps.push(name.to_owned()),
            _ => variables.has_hidden_source = true,
        }
    }
    variables
}

fn application<'a>(spec: Cursor<'a>, finder: &Finder<'_>) -> Vec<Deployment<'a>> {
    let mut deployments = Vec::new();
    for (source, at) in sources(spec, FieldPath::of(&["spec"])) {
        let path = source.get("path").str().filter(|path| !is_top(path));
        let folder = path.and_then(|path| finder.folder(path));
        deployments.push(argo(spec, source, at, folder));
    }
    deployments
}

fn sources(spec: Cursor<'_>, at: FieldPath) -> Vec<(Cursor<'_>, FieldPath)> {
    let mut sources = vec![(spec.get("source"), at.clone().field("source"))];
    for (index, source) in spec.get("sources").items().enumerate() {
        sources.push((source, at.clone().field("sources").index(index)));
    }
    // One with only a `ref` lends its files to another.
    sources.retain(|(source, _)| !source.get("path").is_absent() || source.get("chart").exists());
    sources
}

fn argo<'a>(
    spec: Cursor<'a>,
    source: Cursor<'a>,
    at: FieldPath,
    folder: Option<PathBuf>,
) -> Deployment<'a> {
    let destination = spec.get("destination");
    let namespace = destination.get("namespace");
    let cluster = destination
        .get("server")
        .str()
        .or(destination.get("name").str());
    let is_local = |name: &&str| *name == "in-cluster" || name.contains("kubernetes.default.svc");
    let is_generated = |folder: &PathBuf| {
        source.get("plugin").exists()
            || folder.join("Chart.yaml").exists() && !folder.join("kustomization.yaml").exists()
    };
    Deployment {
        folder: folder.filter(|folder| !is_generated(folder)),
        namespace: match namespace.str() {
            Some(name) if !name.contains("{{") => Some(Placement::ByDefault(name.to_owned())),
            _ => (!namespace.is_absent()).then_some(Placement::UnknownByDefault),
        },
        cluster: cluster.filter(|name| !is_local(name)).map(str::to_owned),
        fields: source.get("kustomize"),
        fields_at: at.field("kustomize"),
        variables: None,
        recurses: source.at(&["directory", "recurse"]).bool() == Some(true),
        is_flux: false,
    }
}

/// Follows the generator of git directories. What any other makes is unknown.
fn application_set<'a>(set: Cursor<'a>, finder: &Finder<'_>) -> Vec<Deployment<'a>> {
    let spec = set.at(&["template", "spec"]);
    let mut folders = Vec::new();
    let mut excluded = Vec::new();
    let mut knows_all = true;
    for generator in set.get("generators").items() {
        let directories = generator.at(&["git", "directories"]);
        knows_all &= directories.has_items();
        for directory in directories.items() {
            let matches = matching_folders(directory.get("path").str().unwrap_or("."), finder);
            match directory.get("exclude").bool() {
                Some(true) => excluded.extend(matches),
                _ => folders.extend(matches),
            }
        }
    }
    folders.retain(|folder| !excluded.contains(folder));

    let mut deployments = Vec::new();
    for (source, at) in sources(spec, FieldPath::of(&["spec", "template", "spec"])) {
        let takes_folder = is_parameter(source.get("path"), &["path", ".path.path"]);
        let is_one_cluster = !argo(spec, source, at.clone(), None)
            .cluster
            .is_some_and(|name| name.contains("{{"));
        if !(knows_all && takes_folder && is_one_cluster) || folders.is_empty() {
            deployments.push(argo(spec, source, at, None));
            continue;
        }
        let namespace = spec.at(&["destination", "namespace"]);
        for folder in &folders {
            let mut deployment = argo(spec, source, at.clone(), Some(folder.clone()));
            if is_parameter(namespace, &["path.basename", ".path.basename"]) {
                let name = folder.file_name().unwrap_or_default().to_string_lossy();
                deployment.namespace = Some(Placement::ByDefault(name.into_owned()));
            }
            deployments.push(deployment);
        }
    }
    deployments
}

fn is_parameter(field: Cursor<'_>, names: &[&str]) -> bool {
    let inner = field
        .str()
        .and_then(|text| text.strip_prefix("{{")?.strip_suffix("}}"));
    inner.is_some_and(|inner| names.contains(&inner.trim()))
}

/// For a pattern whose wildcards are whole parts, as in `apps/*/prod`.
fn matching_folders(pattern: &str, finder: &Finder<'_>) -> Vec<PathBuf> {
    let fixed = pattern.split('*').next().unwrap_or_default();
    let mut folders = Vec::from_iter(finder.folder(fixed).filter(|_| !is_top(fixed)));
    let rest = pattern.strip_prefix(fixed).unwrap_or_default();
    for part in rest.split_terminator('/') {
        folders = match part {
            "*" => folders
                .iter()
                .flat_map(|folder| entries_of(folder))
                .collect(),
            name => folders.iter().map(|folder| folder.join(name)).collect(),
        };
        folders.retain(|folder| folder.is_dir());
    }
    folders
}

/// In name order, without hidden ones.
pub fn entries_of(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let visible = entries.filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    let mut paths: Vec<_> = visible.map(|entry| entry.path()).collect();
    paths.sort();
    paths
}
