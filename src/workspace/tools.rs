//! What every build of one tree works with.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::download::Downloads;
use super::files::{Files, Moment};
use super::helm::{Chart, Renderer, Unrendered};
use super::memo::Memo;
use super::origin::{Site, Traced};
use crate::engine::model::key::Name;
use crate::engine::model::kind::{GATEWAY_GROUP, Kind};

pub struct Tools {
    pub files: Files,
    pub moment: Moment,
    pub records_patches: bool,
    pub downloads: Downloads,
    pub renderer: Arc<Renderer>,
    /// Those of `--charts`.
    pub chart_folders: Vec<PathBuf>,
    pub charts: Memo<PathBuf, Result<Arc<Chart>, Unrendered>>,
    /// Objects as their files have them, by kind and name.
    pub written: Memo<(Name, Name), Arc<[Traced]>>,
    pub apis: OnceLock<Vec<String>>,
}

impl Tools {
    /// The first document of a file of values. `None` if it cannot be read, or is encrypted.
    pub fn values_file(&self, location: &Path) -> Option<Traced> {
        let file = self
            .files
            .open(location, "")
            .ok()
            .filter(|file| file.source.is_ok())?;
        let text = Traced::new(file.text(), Site::file_text(&file));
        let first = text.embedded_documents().ok()?.into_iter().next();
        let values =
            first.unwrap_or_else(|| Traced::new(serde_json::json!({}), Site::document(&file, 0)));
        values.value["sops"]["mac"].is_null().then_some(values)
    }

    /// What a chart finds when it asks which APIs the cluster has: those that the repository uses.
    /// Without them a chart leaves its routes and monitors out, or writes an old version.
    pub fn apis(&self) -> &[String] {
        self.apis.get_or_init(|| {
            let mut versions = BTreeSet::from([
                format!("{GATEWAY_GROUP}/v1"),
                "monitoring.coreos.com/v1".to_owned(),
            ]);
            for file in &self.files.asked_for {
                let lines = file
                    .text()
                    .lines()
                    .filter_map(|line| line.strip_prefix("apiVersion: "));
                versions.extend(
                    lines
                        .map(|rest| rest.trim_matches(['"', '\'', ' ']))
                        .filter(|text| is_custom_api(text))
                        .map(str::to_owned),
                );
            }
            let mut apis = Vec::new();
            for version in versions {
                let kinds = Kind::ALL
                    .iter()
                    .filter(|kind| version.split('/').next() == Some(kind.group()));
                apis.extend(kinds.map(|kind| format!("{version}/{kind}")));
                apis.push(version);
            }
            apis
        })
    }
}

fn is_custom_api(text: &str) -> bool {
    let is_plain = text
        .chars()
        .all(|c| c.is_ascii_alphanumeric() || "./-".contains(c));
    is_plain
        && text.len() < 128
        && text
            .split_once('/')
            .is_some_and(|(group, _)| group.contains('.'))
}
