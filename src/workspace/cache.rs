//! The folder that keeps downloads and renders between runs. Each entry appears by one rename, so
//! parallel runs never see half of one.

use std::io;
use std::path::{Path, PathBuf};

use crate::engine::model::release::{Controller, Versions};

/// The folder of remote bases, below the cache's own.
pub const BASES: &str = "crdgate/bases";

#[derive(Clone)]
pub struct Cache {
    /// The user's folder of caches.
    caches: PathBuf,
}

impl Cache {
    /// `None` for a user with no home folder.
    pub fn of_user() -> Option<Self> {
        let folder = |name| {
            std::env::var_os(name)
                .filter(|value| !value.is_empty())
                .map(PathBuf::from)
        };
        let caches = folder("XDG_CACHE_HOME").or_else(|| Some(folder("HOME")?.join(".cache")))?;
        Some(Self {
            caches: super::paths::real(&caches),
        })
    }

    /// Where `crds pull` keeps the CRDs of these releases.
    pub fn crds(&self, versions: Versions) -> PathBuf {
        let cilium = versions.or_newest(Controller::Cilium);
        let envoy = versions.or_newest(Controller::EnvoyGateway);
        self.caches
            .join(format!("crdgate/cilium-{cilium}-envoy-gateway-{envoy}"))
    }

    pub fn bases(&self) -> PathBuf {
        self.caches.join(BASES)
    }

    /// Two repositories can each have a chart of one name and version, so all of `identity` counts.
    pub fn chart(&self, identity: &str) -> PathBuf {
        self.caches.join(format!(
            "crdgate/charts/{}.tgz",
            sha256(identity.as_bytes())
        ))
    }

    pub fn render(&self, key: &str) -> PathBuf {
        self.caches.join(format!("crdgate/renders/{key}.json"))
    }
}

/// Only its owner can read the file, since a private chart is the owner's alone.
pub fn store(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let folder = super::paths::folder_of(path);
    std::fs::create_dir_all(folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    io::Write::write_all(&mut file, bytes)?;
    file.persist(path)?;
    Ok(())
}

/// In hexadecimal.
pub fn sha256(bytes: &[u8]) -> String {
    let digest = ring::digest::digest(&ring::digest::SHA256, bytes);
    digest
        .as_ref()
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect()
}
