//! The configuration file, and what it says of the repository around it.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::engine::config::settings::Settings;
use crate::engine::languages::yaml::{self, Dialect};
use crate::engine::model::release::{Controller, Versions};
use crate::manifest::Source;
use crate::workspace::{Exclude, Options};

const FILE_NAME: &str = ".crdgate.yaml";

#[derive(Default)]
pub struct Project {
    pub settings: Settings,
    /// What the file's paths are relative to.
    folder: PathBuf,
    pub file: Option<Source>,
}

impl Project {
    /// Reads the named file, or else the nearest one in or above the working folder.
    pub fn load(named: Option<&Path>) -> Result<Self> {
        let Some(path) = named.map(Path::to_owned).or_else(nearest) else {
            return Ok(Self::default());
        };
        let file = Source::read(&path)?;
        let settings = parse(&file.text)
            .with_context(|| format!("the configuration {} is not valid", path.display()))?;
        Ok(Self {
            settings,
            folder: path.parent().unwrap_or(&path).to_owned(),
            file: Some(file),
        })
    }

    pub fn crds(&self) -> impl Iterator<Item = PathBuf> {
        self.settings.crds.iter().map(|path| self.folder.join(path))
    }

    pub fn options(&self, render: bool) -> Result<Options> {
        let exclude = Exclude::new(&self.folder, &self.settings.exclude)
            .context("the configuration's exclude is not valid")?;
        Ok(Options { exclude, render })
    }
}

fn parse(text: &str) -> Result<Settings> {
    Ok(Settings::from_value(yaml::parse_as(
        text,
        Dialect::Lenient,
    )?)?)
}

fn nearest() -> Option<PathBuf> {
    let working_folder = std::env::current_dir().ok()?;
    let mut candidates = working_folder
        .ancestors()
        .map(|folder| folder.join(FILE_NAME));
    candidates.find(|path| path.is_file())
}

/// Where `crds pull` keeps the CRDs of these releases. `None` for a user with no home folder.
pub fn cache(versions: Versions) -> Option<PathBuf> {
    let folder = |name| {
        std::env::var_os(name)
            .filter(|value| !value.is_empty())
            .map(PathBuf::from)
    };
    let caches = folder("XDG_CACHE_HOME").or_else(|| Some(folder("HOME")?.join(".cache")))?;
    let releases = format!(
        "cilium-{}-envoy-gateway-{}",
        versions.or_newest(Controller::Cilium),
        versions.or_newest(Controller::EnvoyGateway)
    );
    Some(caches.join("crdgate").join(releases))
}
