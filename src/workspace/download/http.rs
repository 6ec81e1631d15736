//! Fetches files over HTTP, within limits.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use ureq::tls::{RootCerts, TlsConfig};

/// The index of the largest chart repositories comes near this. Any other file is far smaller.
const FILE_BYTES: u64 = 32 << 20;
const CONNECT_TIME: Duration = Duration::from_secs(15);

pub struct DownloadServer {
    agent: ureq::Agent,
    /// May hold credentials, so it is never printed.
    base: String,
    /// The value of an `Authorization` header.
    login: Option<String>,
}

impl DownloadServer {
    /// `timeout` is for each file.
    pub fn new(base: &str, timeout: Duration) -> Self {
        let tls = TlsConfig::builder()
            .unversioned_rustls_crypto_provider(Arc::new(crate::pki::provider()))
            .root_certs(RootCerts::PlatformVerifier);
        let config = ureq::Agent::config_builder()
            .tls_config(tls.build())
            // A redirect must not lead from HTTPS to HTTP.
            .https_only(!base.starts_with("http://"))
            .timeout_connect(Some(CONNECT_TIME))
            .timeout_global(Some(timeout))
            .user_agent(concat!("crdgate/", env!("CARGO_PKG_VERSION")));
        Self {
            agent: config.build().into(),
            base: base.trim_end_matches('/').to_owned(),
            login: None,
        }
    }

    pub fn with_login(self, login: Option<String>) -> Self {
        Self { login, ..self }
    }

    pub fn text(&self, path: &str) -> Result<String> {
        let text = String::from_utf8(self.bytes(path)?).map_err(|_| anyhow!("it is not UTF-8"));
        text.with_context(|| format!("cannot download {path}"))
    }

    /// `path` is below the base, or a whole URL. The login goes only to the base's own host.
    pub fn bytes(&self, path: &str) -> Result<Vec<u8>> {
        let url = match path.contains("://") {
            true => path.to_owned(),
            false => format!("{}/{path}", self.base),
        };
        let mut request = self.agent.get(&url);
        if let Some(login) = self
            .login
            .as_ref()
            .filter(|_| host_of(&url) == host_of(&self.base))
        {
            request = request.header("Authorization", login);
        }
        let read = |response: http::Response<ureq::Body>| {
            let body = response.into_body().into_with_config();
            body.limit(FILE_BYTES).read_to_vec()
        };
        let bytes = match request.call().and_then(read) {
            Ok(bytes) => Ok(bytes),
            Err(ureq::Error::StatusCode(404)) => {
                Err(anyhow!("it was not found; check the name of the release"))
            }
            Err(ureq::Error::BodyExceedsLimit(_)) => Err(anyhow!(
                "it is larger than the limit of {} MiB",
                FILE_BYTES >> 20
            )),
            Err(
                ureq::Error::BadUri(_) | ureq::Error::RequireHttpsOnly(_) | ureq::Error::Http(_),
            ) => Err(anyhow!(
                "the address is not a URL, or it redirects from HTTPS to HTTP"
            )),
            Err(error) => Err(error.into()),
        };
        bytes.with_context(|| format!("cannot download {}", without_secrets(path)))
    }
}

/// The host and port of a URL, with or without a scheme, or of git's `user@host:path`.
pub fn host_of(address: &str) -> String {
    let (rest, ends): (_, &[char]) = match address.split_once("://") {
        Some((_, rest)) => (rest, &['/', '?', '#', '\\']),
        None if address.starts_with("git@") => (address, &[':', '/']),
        None => (address, &['/', '?', '#', '\\']),
    };
    let authority = rest.split(ends).next().unwrap_or_default();
    authority
        .rsplit('@')
        .next()
        .unwrap_or_default()
        .to_ascii_lowercase()
}

/// An address without its scheme, login and query, any of which may hold a token.
pub fn without_secrets(address: &str) -> &str {
    let address = address.split(['?', '#']).next().unwrap_or_default();
    let rest = address.split_once("://").map_or(address, |(_, rest)| rest);
    let authority = rest.split('/').next().unwrap_or_default();
    rest.get(authority.rfind('@').map_or(0, |at| at + 1)..)
        .unwrap_or_default()
}
