//! The configuration file, and what it says of the repository around it.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::BaseTree;
use crate::engine::config::enforcement::Enforcement;
use crate::engine::config::rule_selector::RuleSelector;
use crate::engine::config::settings::Settings;
use crate::engine::languages::yaml::{self, YamlDialect};
use crate::manifest::Source;
use crate::workspace::Exclude;
use crate::workspace::paths::real;

pub(super) const FILE_NAME: &str = ".crdgate.yaml";

#[derive(Default)]
pub struct Project {
    pub settings: Settings,
    /// What the file's paths are relative to.
    pub(super) folder: PathBuf,
    /// It is the base's, and not the checked tree's own.
    pub(super) is_from_base: bool,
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
            is_from_base: false,
            file: Some(file),
        })
    }

    /// The file at the top of the checked folder, if one folder is checked and has one.
    pub fn file_in(checked: &[PathBuf]) -> Option<PathBuf> {
        let [folder] = checked else {
            return None;
        };
        Some(folder.join(FILE_NAME)).filter(|file| file.is_file())
    }

    /// The configuration as the base has it, with its paths still meant for the checked tree.
    pub fn into_base(self, base: &BaseTree, checked: &[PathBuf]) -> Result<Self> {
        // The change may have deleted the file.
        let own = self.file.as_ref().map(|file| real(&file.path));
        let own = own.or_else(|| Some(real(checked.first()?).join(FILE_NAME)));
        let Some(own) = own else {
            return Ok(self);
        };
        let earlier = base
            .counterpart_of(&own, checked)
            .filter(|path| path.is_file());
        let mut project = match earlier {
            Some(path) => Self::load(Some(&path))?,
            None => Self::default(),
        };
        project.folder = own.parent().unwrap_or(&own).to_owned();
        project.is_from_base = true;
        Ok(project)
    }

    pub fn crds(&self) -> impl Iterator<Item = PathBuf> {
        self.settings.crds.iter().map(|path| self.folder.join(path))
    }

    pub fn exclude(&self) -> Result<Exclude> {
        Exclude::new(&self.folder, &self.settings.exclude)
            .context("the configuration's exclude is not valid")
    }

    /// `only`, unless empty, turns every other rule off.
    pub fn enforcement(&self, only: &[RuleSelector]) -> Result<Enforcement> {
        let settings = self
            .file
            .as_ref()
            .map(|file| parse(&file.text))
            .transpose()?;
        Ok(Enforcement::new(settings.unwrap_or_default(), only))
    }
}

/// Whether a folder is the top of a repository.
pub(super) fn marks_root(folder: &Path) -> bool {
    let marks = [".git", FILE_NAME];
    marks.iter().any(|mark| folder.join(mark).exists())
}

fn parse(text: &str) -> Result<Settings> {
    Ok(Settings::from_value(yaml::parse_as(
        text,
        YamlDialect::Lenient,
    )?)?)
}

fn nearest() -> Option<PathBuf> {
    let working_folder = std::env::current_dir().ok()?;
    let mut candidates = working_folder
        .ancestors()
        .map(|folder| folder.join(FILE_NAME));
    candidates.find(|path| path.is_file())
}
