//! Fetches text over HTTP, within limits.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use ureq::tls::{RootCerts, TlsConfig};

/// The largest real file is about a tenth of this.
const FILE_BYTES: u64 = 32 << 20;
const CONNECT_TIME: Duration = Duration::from_secs(15);

pub struct Site {
    agent: ureq::Agent,
    /// May hold credentials, so it is never printed.
    base: String,
}

impl Site {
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
        }
    }

    pub fn text(&self, path: &str) -> Result<String> {
        let response = self.agent.get(format!("{}/{path}", self.base)).call();
        let text = match response.and_then(|response| {
            response
                .into_body()
                .into_with_config()
                .limit(FILE_BYTES)
                .read_to_vec()
        }) {
            Ok(bytes) => String::from_utf8(bytes).map_err(|_| anyhow!("it is not UTF-8")),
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
        text.with_context(|| format!("cannot download {path}"))
    }
}
