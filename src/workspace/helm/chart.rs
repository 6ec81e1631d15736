//! Finds a chart's files: in the repository, in a `--charts` folder, or in the cache.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use serde_json::Value;
use tempfile::TempDir;

use super::Unrendered;
use crate::engine::graph::coverage::HoleCause;
use crate::engine::languages::yaml;
use crate::workspace::Tools;
use crate::workspace::cache::sha256;
use crate::workspace::files::IgnoreRules;
use crate::workspace::paths::{entries_of, folder_of, resolve};

/// Many times what the largest public charts have.
const MOST_FILES: usize = 10_000;
const MOST_BYTES: u64 = 100 << 20;
/// Folders, and dependencies, inside each other.
const MOST_DEPTH: usize = 16;

#[derive(Clone)]
pub enum ChartSource {
    /// In the repository.
    Folder(PathBuf),
    Remote(RemoteChart),
}

#[derive(Clone, Default)]
pub struct RemoteChart {
    /// An HTTP address, or a registry's host and path. Empty where it is not known.
    pub repository: String,
    pub name: String,
    /// As it is written, so it may be a range.
    pub version: String,
    pub digest: Option<String>,
}

impl RemoteChart {
    pub fn new(repository: &str, name: &str, version: &str) -> Self {
        let (version, digest) = match version.split_once("sha256:") {
            Some((tag, hex)) => (tag.trim_end_matches('@'), Some(format!("sha256:{hex}"))),
            None => (version, None),
        };
        Self {
            repository: repository
                .trim_start_matches("oci://")
                .trim_end_matches('/')
                .to_owned(),
            name: name.to_owned(),
            // A tag cannot hold a plus sign, and has an underscore for it.
            version: version.trim().trim_start_matches('=').replace('_', "+"),
            digest,
        }
    }

    /// From an OCI address, which ends in the chart's name.
    pub fn at(url: &str, version: &str) -> Self {
        let (repository, name) = url
            .trim_end_matches('/')
            .rsplit_once('/')
            .unwrap_or(("", url));
        Self::new(repository, name, version)
    }

    /// Whether the version is one release, and not a range or a tag that moves.
    fn has_exact_version(&self) -> bool {
        let version = self.version.trim_start_matches('v');
        let numbers: Vec<_> = version
            .split(['-', '+'])
            .next()
            .unwrap_or_default()
            .split('.')
            .collect();
        let is_plain = version
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || ".-+".contains(c));
        is_plain && numbers.len() == 3 && numbers.iter().all(|number| number.parse::<u64>().is_ok())
    }

    pub fn is_version(&self, other: &str) -> bool {
        self.version.trim_start_matches('v') == other.trim_start_matches('v')
    }

    pub fn identity(&self) -> String {
        format!(
            "{} {} {}",
            self.repository,
            self.name,
            self.digest.as_ref().unwrap_or(&self.version)
        )
    }

    /// Its folder or archive. No other version ever stands in: their objects differ.
    fn find(&self, tools: &Tools) -> Result<PathBuf, HoleCause> {
        tools.downloads.note_host_of(&self.repository);
        if !self.has_exact_version() && self.digest.is_none() {
            return Err(HoleCause::ChartNotPinned);
        }
        let bare = self.version.trim_start_matches('v');
        let names = [
            format!("{}-{bare}", self.name),
            format!("{}-v{bare}", self.name),
        ];
        let names = names
            .iter()
            .flat_map(|name| [name.clone(), format!("{name}.tgz")]);
        let names: Vec<_> = names.filter(|name| !name.contains('/')).collect();
        let mut candidates = tools
            .chart_folders
            .iter()
            .flat_map(|folder| names.iter().map(|name| folder.join(name)));
        let at_hand = candidates.find_map(|path| tools.files.locate(&path).ok());
        at_hand
            .or_else(|| tools.downloads.chart(self))
            .ok_or(HoleCause::ChartNotAtHand)
    }
}

impl std::fmt::Display for RemoteChart {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} {}", self.name, self.version)
    }
}

/// A chart with all of its dependencies.
pub struct Chart {
    content: ChartContent,
    /// Of its content, so that an equal chart in another tree shares its renders.
    pub digest: String,
    /// The APIs of the repository that its templates mention. A new one for any other must not
    /// make every release be rendered again.
    pub apis: Vec<String>,
    copy: OnceLock<Option<TempDir>>,
}

enum ChartContent {
    Archive(PathBuf),
    /// The path in the chart of each file and folder, and where it is.
    Files(Vec<(PathBuf, PathBuf)>),
}

impl ChartSource {
    pub fn name(&self) -> String {
        match self {
            Self::Folder(folder) => folder
                .file_name()
                .unwrap_or_default()
                .to_string_lossy()
                .into_owned(),
            Self::Remote(remote) => remote.name.clone(),
        }
    }

    pub fn folder(&self) -> Option<&Path> {
        match self {
            Self::Folder(folder) => Some(folder),
            Self::Remote(_) => None,
        }
    }

    fn find(&self, tools: &Tools) -> Result<PathBuf, Unrendered> {
        let found = match self {
            Self::Folder(folder) => tools
                .files
                .locate(folder)
                .map_err(|_| HoleCause::FolderElsewhere),
            Self::Remote(remote) => remote.find(tools),
        };
        found.map_err(|cause| (cause, self.name()))
    }

    pub(super) fn load(&self, tools: &Tools) -> Result<Arc<Chart>, Unrendered> {
        let path = self.find(tools)?;
        tools.charts.get(path.clone(), || {
            let mut files = Vec::new();
            let content = match path.is_dir() {
                true => add_chart(tools, &path, Path::new(""), &mut files)
                    .map(|()| ChartContent::Files(files))?,
                false => ChartContent::Archive(path),
            };
            let digest = content
                .digest()
                .map_err(|_| (HoleCause::ChartNotRendered, self.name()))?;
            let mut chart = Chart {
                content,
                digest,
                apis: Vec::new(),
                copy: OnceLock::new(),
            };
            let templates = chart.templates().unwrap_or_default().concat();
            let is_mentioned = |api: &&String| {
                api.split('/')
                    .next()
                    .is_some_and(|group| templates.contains(group))
            };
            chart.apis = tools.apis().iter().filter(is_mentioned).cloned().collect();
            Ok(Arc::new(chart))
        })
    }
}

/// Lists a chart's files under `below`, with those of each dependency that it does not hold.
fn add_chart(
    tools: &Tools,
    folder: &Path,
    below: &Path,
    files: &mut Vec<(PathBuf, PathBuf)>,
) -> Result<(), Unrendered> {
    add_folder(
        tools,
        folder,
        below,
        &IgnoreRules::down_to(".helmignore", folder, folder),
        files,
    );
    let read = |name| {
        let file = tools.files.open(folder, name).ok()?;
        yaml::parse(file.text()).ok()
    };
    let declared = read("Chart.yaml").unwrap_or_default();
    let locked = read("Chart.lock").unwrap_or_default();
    for dependency in declared["dependencies"].as_array().into_iter().flatten() {
        let name = dependency["name"].as_str().unwrap_or_default();
        let target = below.join("charts").join(name.replace(['/', '.'], "-"));
        let is_it = |path: &PathBuf| {
            let own = path.file_name().unwrap_or_default().to_string_lossy();
            own.strip_prefix(name)
                .is_some_and(|rest| rest.is_empty() || rest.starts_with('-'))
        };
        let is_added = files
            .iter()
            .any(|(path, _)| path.starts_with(&target) || *path == target.with_extension("tgz"));
        if is_added || entries_of(&folder.join("charts")).iter().any(is_it) {
            continue;
        }
        let source = source_of(dependency, &locked, folder);
        match source.find(tools)? {
            _ if target.components().count() > MOST_DEPTH || files.len() > MOST_FILES => {
                return Err((HoleCause::ChartNotRendered, source.name()));
            }
            path if path.is_dir() => add_chart(tools, &path, &target, files)?,
            archive => files.push((target.with_extension("tgz"), archive)),
        }
    }
    Ok(())
}

fn source_of(dependency: &Value, locked: &Value, folder: &Path) -> ChartSource {
    let repository = dependency["repository"].as_str().unwrap_or_default();
    if let Some(path) = repository.strip_prefix("file://") {
        return ChartSource::Folder(resolve(folder, path));
    }
    let as_remote = |entry: &Value| {
        let text = |field: &str| entry[field].as_str().unwrap_or_default();
        RemoteChart::new(repository, text("name"), text("version"))
    };
    let declared = as_remote(dependency);
    let mut locks = locked["dependencies"].as_array().into_iter().flatten();
    let lock =
        locks.find(|lock| lock["name"] == dependency["name"] && !declared.has_exact_version());
    ChartSource::Remote(lock.map_or(declared, as_remote))
}

/// helm would follow a link to any file on the machine, so it only ever gets a copy of these.
fn add_folder(
    tools: &Tools,
    folder: &Path,
    below: &Path,
    ignored: &IgnoreRules,
    files: &mut Vec<(PathBuf, PathBuf)>,
) {
    for entry in entries_of(folder) {
        let (Ok(location), Some(name)) = (tools.files.locate(&entry), entry.file_name()) else {
            continue;
        };
        let is_folder = location.is_dir();
        // Folders count against the limit too, since links can repeat them endlessly.
        if ignored.cover(&entry, is_folder) || files.len() > MOST_FILES {
            continue;
        } else if is_folder && below.components().count() < MOST_DEPTH {
            files.push((below.join(name), location.clone()));
            add_folder(tools, &location, &below.join(name), ignored, files);
        } else if location.is_file() {
            files.push((below.join(name), location));
        }
    }
}

impl ChartContent {
    /// Each file by its path in the chart. An archive is one file with no path.
    fn files(&self) -> Vec<(&Path, &Path)> {
        match self {
            Self::Archive(path) => vec![(Path::new(""), path)],
            Self::Files(entries) => {
                let files = entries.iter().filter(|(_, location)| !location.is_dir());
                files
                    .map(|(path, location)| (&**path, &**location))
                    .collect()
            }
        }
    }

    fn digest(&self) -> io::Result<String> {
        let mut listing = String::new();
        let mut bytes = 0;
        for (path, location) in self.files() {
            bytes += location.metadata()?.len();
            if bytes > MOST_BYTES
                || matches!(self, Self::Files(entries) if entries.len() > MOST_FILES)
            {
                return Err(io::ErrorKind::FileTooLarge.into());
            }
            listing += &format!("{path:?} {}\n", sha256(&std::fs::read(location)?));
        }
        Ok(sha256(listing.as_bytes()))
    }
}

impl Chart {
    /// What helm is given.
    pub(super) fn path_for_helm(&self) -> Option<&Path> {
        match &self.content {
            ChartContent::Archive(path) => Some(path),
            ChartContent::Files(_) => self
                .copy
                .get_or_init(|| self.copied().ok())
                .as_ref()
                .map(TempDir::path),
        }
    }

    fn copied(&self) -> io::Result<TempDir> {
        let copy = tempfile::tempdir()?;
        for (path, location) in self.content.files() {
            let target = copy.path().join(path);
            std::fs::create_dir_all(folder_of(&target))?;
            std::fs::copy(location, target)?;
        }
        Ok(copy)
    }

    /// The text of each template, its dependencies' too.
    pub(super) fn templates(&self) -> io::Result<Vec<String>> {
        let is_template = |path: &Path| path.iter().any(|part| part == "templates");
        let mut texts = Vec::new();
        for (path, location) in self.content.files() {
            if is_template(path) {
                texts.extend(std::fs::read_to_string(location).ok());
            } else if location
                .extension()
                .is_some_and(|extension| extension == "tgz")
            {
                let unpacked = flate2::read::GzDecoder::new(std::fs::File::open(location)?);
                for entry in tar::Archive::new(unpacked.take(MOST_BYTES)).entries()? {
                    let entry = entry?;
                    if is_template(&entry.path()?) {
                        texts.extend(io::read_to_string(entry).ok());
                    }
                }
            }
        }
        Ok(texts)
    }
}
