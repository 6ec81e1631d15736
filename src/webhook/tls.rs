//! The served certificate, which can change between two handshakes.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use arc_swap::ArcSwapOption;
use rustls::ServerConfig;
use rustls::server::{ClientHello, ResolvesServerCert};
use rustls::sign::CertifiedKey;

use crate::pki::{self, PemPair, PkiError};

const RELOAD_INTERVAL: Duration = Duration::from_secs(1);

#[derive(Debug)]
struct Served {
    key: Arc<CertifiedKey>,
    expiry: i64,
}

#[derive(Debug, Default)]
pub struct Certificates(ArcSwapOption<Served>);

impl Certificates {
    /// A pair that cannot be used leaves the old one in place.
    pub fn install(&self, pair: &PemPair) -> Result<(), PkiError> {
        let key = Arc::new(pair.load()?);
        let expiry = pki::expiry(&pair.certificate)
            .ok_or(PkiError::Certificate)?
            .unix_timestamp();
        self.0.store(Some(Arc::new(Served { key, expiry })));
        tracing::info!(expiry, "serving a new certificate");
        Ok(())
    }

    /// Seconds since the epoch. `None` until there is a certificate.
    pub fn expiry(&self) -> Option<i64> {
        self.0.load().as_ref().map(|served| served.expiry)
    }

    pub(super) fn server_config(self: Arc<Self>) -> Result<ServerConfig, rustls::Error> {
        let builder = ServerConfig::builder_with_provider(Arc::new(pki::provider()));
        let mut config = builder
            .with_safe_default_protocol_versions()?
            .with_no_client_auth()
            .with_cert_resolver(self);
        // The API server asks a Service for nothing else, so that its requests spread over replicas.
        config.alpn_protocols = vec![b"http/1.1".to_vec()];
        Ok(config)
    }
}

impl ResolvesServerCert for Certificates {
    fn resolve(&self, _: ClientHello<'_>) -> Option<Arc<CertifiedKey>> {
        self.0.load().as_ref().map(|served| served.key.clone())
    }
}

pub struct CertificateFiles {
    pub certificate: PathBuf,
    pub key: PathBuf,
}

#[derive(Debug, thiserror::Error)]
#[error("cannot read {}: {cause}", path.display())]
pub struct UnreadableFile {
    path: PathBuf,
    cause: std::io::Error,
}

impl CertificateFiles {
    pub fn read(&self) -> Result<PemPair, UnreadableFile> {
        let read = |path: &PathBuf| {
            std::fs::read_to_string(path).map_err(|cause| UnreadableFile {
                path: path.clone(),
                cause,
            })
        };
        Ok(PemPair {
            certificate: read(&self.certificate)?,
            key: read(&self.key)?,
        })
    }

    /// Polls, since a mounted Secret changes by a swap of symbolic links that file watchers miss.
    pub async fn follow(self, mut last: PemPair, certificates: Arc<Certificates>) {
        loop {
            tokio::time::sleep(RELOAD_INTERVAL).await;
            if let Some(pair) = self.read().ok().filter(|pair| *pair != last) {
                if let Err(error) = certificates.install(&pair) {
                    tracing::warn!(%error, "keeping the old certificate");
                }
                last = pair;
            }
        }
    }
}
