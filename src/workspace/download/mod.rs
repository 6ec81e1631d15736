//! Charts and remote bases: what is in the cache, and under `--render` what can be fetched into it.

mod bases;
mod charts;
pub mod crds;
mod http;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use anyhow::Result;

pub use self::bases::RemoteBase;
use self::http::host_of;
use super::cache::{Cache, sha256};
use super::helm::RemoteChart;
use super::memo::Memo;

/// For one file, or one run of helm or git.
const TIME: Duration = Duration::from_secs(120);

/// Where a run may download from.
#[derive(Clone, Default)]
pub enum Network {
    #[default]
    Off,
    Any,
    /// A pull request chooses its own addresses, so it gets only the hosts that its base uses.
    Only(BTreeSet<String>),
}

pub struct Downloads {
    cache: Option<Cache>,
    network: Network,
    /// Says what is going on, to a person who waits.
    tell: fn(&str),
    /// Every host that a build named, whether or not anything was fetched.
    hosts: Mutex<BTreeSet<String>>,
    /// By the entry's path: whether it is there now.
    fetched: Memo<PathBuf, bool>,
    indexes: charts::Indexes,
}

impl Downloads {
    pub fn new(cache: Option<Cache>, network: Network, tell: fn(&str)) -> Self {
        Self {
            cache,
            network,
            tell,
            hosts: Mutex::default(),
            fetched: Memo::default(),
            indexes: Memo::default(),
        }
    }

    pub fn hosts(&self) -> BTreeSet<String> {
        self.hosts
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .clone()
    }

    pub fn note_host_of(&self, address: &str) {
        let mut hosts = self.hosts.lock().unwrap_or_else(PoisonError::into_inner);
        hosts.insert(host_of(address));
    }

    /// The chart's archive.
    pub fn chart(&self, chart: &RemoteChart) -> Option<PathBuf> {
        let path = self.cache.as_ref()?.chart(&chart.identity());
        let fetch = |path: &Path| charts::fetch(chart, &self.indexes, path);
        self.ensure(&path, &chart.repository, &format!("chart {chart}"), fetch)
            .then_some(path)
    }

    /// The file or folder that the entry names.
    pub fn base(&self, base: &RemoteBase) -> Option<PathBuf> {
        let entry = self
            .cache
            .as_ref()?
            .bases()
            .join(sha256(base.identity().as_bytes()));
        let fetch = |entry: &Path| base.fetch(entry);
        self.ensure(&entry, base.address(), &base.to_string(), fetch)
            .then(|| base.path_in(&entry))
    }

    fn ensure(
        &self,
        entry: &Path,
        address: &str,
        name: &str,
        fetch: impl FnOnce(&Path) -> Result<()>,
    ) -> bool {
        self.note_host_of(address);
        self.fetched.get(entry.to_owned(), || {
            let host = host_of(address);
            match &self.network {
                _ if entry.exists() => return true,
                _ if host.is_empty() => return false,
                Network::Off => return false,
                Network::Only(hosts) if !hosts.contains(&host) => {
                    (self.tell)(&format!(
                        "{name} was not downloaded, since the base uses nothing from {host}"
                    ));
                    return false;
                }
                Network::Any | Network::Only(_) => (self.tell)(&format!("downloading {name}")),
            }
            fetch(entry)
                .inspect_err(|error| (self.tell)(&format!("{name}: {error:#}")))
                .is_ok()
        })
    }
}
