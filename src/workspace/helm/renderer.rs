//! Runs `helm template`, and keeps its output by its inputs.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::ChartRelease;
use super::chart::Chart;
use crate::engine::graph::coverage::HoleCause;
use crate::engine::model::json;
use crate::engine::model::key::DEFAULT_NAMESPACE;
use crate::manifest::documents;
use crate::workspace::cache::{self, Cache, sha256};
use crate::workspace::masking::mask_secret;
use crate::workspace::memo::Memo;
use crate::workspace::program::{self, RunError};

/// The slowest public charts take a few seconds.
const TIME: Duration = Duration::from_secs(30);
/// After this many renders have hit a limit, no more are started.
const MOST_STOPPED: usize = 2;
const KUBERNETES: &str = "1.34.0";

#[derive(Serialize, Deserialize)]
pub enum Rendering {
    Objects(Vec<HelmDocument>),
    /// With helm's standard error.
    Refused(String),
}

#[derive(Serialize, Deserialize)]
pub struct HelmDocument {
    /// The template that made it.
    pub source: String,
    pub object: Value,
}

/// One serves both sides of a change. Charts can draw random values, so equal inputs must share
/// one render.
pub struct Renderer {
    helm: Option<PathBuf>,
    cache: Option<Cache>,
    /// As JSON.
    done: Memo<String, Option<Arc<[u8]>>>,
    stopped: AtomicUsize,
}

impl Renderer {
    pub fn new(cache: Option<Cache>) -> Self {
        Self {
            helm: program::find("helm"),
            cache,
            done: Memo::default(),
            stopped: AtomicUsize::new(0),
        }
    }

    pub(super) fn render(
        &self,
        chart: &Chart,
        release: &ChartRelease,
    ) -> Result<Rendering, HoleCause> {
        let helm = self.helm.as_ref().ok_or(HoleCause::HelmMissing)?;
        let mut flags = vec![
            format!(
                "--namespace={}",
                release.namespace.as_deref().unwrap_or(DEFAULT_NAMESPACE)
            ),
            format!("--kube-version={KUBERNETES}"),
            format!("--api-versions={}", chart.apis.join(",")),
        ];
        // helm would fetch each address that a chart's schema refers to.
        flags.extend(
            [
                "--skip-schema-validation",
                "--skip-tests",
                "--include-crds",
                "--values=-",
                "--",
            ]
            .map(str::to_owned),
        );
        flags.push(release.name.clone());
        let values = release.values.value.to_string();
        // Another build of helm may render otherwise. Its size tells, and survives a fresh install.
        let build = helm
            .metadata()
            .map(|metadata| metadata.len())
            .unwrap_or_default();
        let key = sha256(format!("{build} {} {flags:?} {values}", chart.digest).as_bytes());

        let stored = self.cache.as_ref().map(|cache| cache.render(&key));
        let bytes = self.done.get(key, || {
            let earlier = stored.as_ref().and_then(|path| std::fs::read(path).ok());
            if let Some(bytes) =
                earlier.filter(|bytes| json::parse::<serde::de::IgnoredAny>(bytes).is_ok())
            {
                return Some(bytes.into());
            }
            let bytes = serde_json::to_vec(&self.run(helm, chart, &flags, &values)?).ok()?;
            // Without a cache that can be written, the next run only takes longer.
            _ = stored.map(|path| cache::store(&path, &bytes));
            Some(bytes.into())
        });
        bytes
            .and_then(|bytes| json::parse(&bytes).ok())
            .ok_or(HoleCause::ChartNotRendered)
    }

    fn run(&self, helm: &Path, chart: &Chart, flags: &[String], values: &str) -> Option<Rendering> {
        if self.stopped.load(Ordering::Relaxed) >= MOST_STOPPED {
            return None;
        }
        // With an empty home it has no plugins, logins or kubeconfig.
        let home = tempfile::tempdir().ok()?;
        let mut command = Command::new(helm);
        command
            .env_clear()
            .env("HOME", home.path())
            .current_dir(home.path());
        // It ends too soon for collecting its garbage to pay.
        command.env("GOGC", "400");
        command
            .arg("template")
            .args(flags)
            .arg(chart.path_for_helm()?);
        match program::run(&mut command, values.as_bytes(), TIME) {
            Ok(output) => objects_in(&String::from_utf8_lossy(&output)).map(Rendering::Objects),
            Err(RunError::Failed(reason)) => Some(Rendering::Refused(reason)),
            Err(RunError::PastLimit) => {
                self.stopped.fetch_add(1, Ordering::Relaxed);
                None
            }
            Err(RunError::Io(_)) => None,
        }
    }
}

/// Secrets lose their values here, before anything is kept.
fn objects_in(output: &str) -> Option<Vec<HelmDocument>> {
    let mut outputs = Vec::new();
    let mut source = "";
    for document in documents(output) {
        source = document
            .text
            .lines()
            .find_map(|line| line.strip_prefix("# Source: "))
            .unwrap_or(source);
        for mut written in document.objects().ok()? {
            mask_secret(&mut written.value);
            outputs.push(HelmDocument {
                source: source.to_owned(),
                object: written.value,
            });
        }
    }
    Some(outputs)
}
