//! `crdgate serve`

use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use arc_swap::ArcSwap;

use super::Verdict;
use super::setup::{Checks, Schemas};
use crate::cluster::certificate::{self, CertificatePlan, Renewal};
use crate::cluster::{self, Cluster};
use crate::engine::model::grammars;
use crate::engine::model::limits::STACK_BYTES;
use crate::pki::PemPair;
use crate::webhook::{self, CertificateFiles, Certificates, Listeners, Webhook};

#[derive(clap::Args)]
pub struct ServeArgs {
    /// HTTPS, for the admission routes
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:8443")]
    listen: SocketAddr,
    /// Plain HTTP, for /healthz, /readyz and /metrics
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:8080")]
    ops_listen: SocketAddr,
    /// How long to keep serving, unready, after SIGTERM
    #[arg(long, value_name = "DURATION", default_value = "0s", value_parser = duration)]
    shutdown_delay: Duration,
    /// error, warn, info, debug or trace
    #[arg(long, value_name = "LEVEL", default_value = "info")]
    log_level: tracing::Level,
    #[command(flatten)]
    schemas: Schemas,
    #[command(flatten)]
    checks: Checks,
    #[command(flatten)]
    tls: Tls,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Certificate (with none of these, a temporary one is made)")]
struct Tls {
    /// A PEM certificate chain, read again when it changes
    #[arg(long, value_name = "FILE", requires = "tls_key")]
    tls_cert: Option<PathBuf>,
    /// Its PEM private key
    #[arg(long, value_name = "FILE", requires = "tls_cert")]
    tls_key: Option<PathBuf>,
    /// Serve the certificate in this Secret, and follow its changes
    #[arg(
        long,
        value_name = "[NAMESPACE/]NAME",
        requires = "cluster",
        conflicts_with = "tls_cert"
    )]
    tls_secret: Option<String>,
    /// Fill and renew that Secret, with a certificate for this DNS name
    #[arg(long, value_name = "HOST", requires = "tls_secret")]
    tls_issue_for: Option<String>,
    /// Keep that Secret's ca.crt in the caBundle of the webhook configurations with this name
    #[arg(long, value_name = "NAME", requires = "tls_secret")]
    tls_inject_ca: Option<String>,
    /// The life of an issued certificate; it is renewed with a third left
    #[arg(long, value_name = "DURATION", default_value = "2160h", value_parser = duration)]
    tls_lifetime: Duration,
    /// The life of the issuing authority; it is replaced with a third left
    #[arg(long, value_name = "DURATION", default_value = "43800h", value_parser = duration)]
    tls_ca_lifetime: Duration,
}

fn duration(text: &str) -> Result<Duration, &'static str> {
    grammars::parse_time_span(text).ok_or("use a duration such as 5s or 2160h")
}

pub fn run(args: ServeArgs) -> Result<Verdict> {
    // Huge pages make a short check a fifth quicker, but would add a third to a server's memory.
    #[cfg(target_os = "linux")]
    let _ = rustix::thread::disable_transparent_huge_pages(true);
    start_logging(args.log_level);
    let snapshot = Arc::new(ArcSwap::from_pointee(args.schemas.offline_snapshot(
        &args.schemas.project()?,
        &args.checks,
        &|_| true,
    )?));
    let webhook = Arc::new(Webhook::new(snapshot.clone())?);
    let runtime = tokio::runtime::Builder::new_multi_thread()
        .thread_stack_size(STACK_BYTES)
        .enable_all()
        .build()?;
    let served = runtime.block_on(async {
        let listeners = Listeners::bind(args.listen, args.ops_listen)?;
        let cluster = if args.schemas.cluster {
            Some(Cluster::connect().await?)
        } else {
            None
        };
        args.tls
            .start(cluster.clone(), webhook.certificates.clone())?;
        if let Some(cluster) = cluster {
            cluster::follow(cluster, snapshot);
        }
        anyhow::Ok(webhook::serve(webhook, listeners, args.shutdown_delay).await?)
    });
    // A review that missed its deadline may still be running, and nobody is waiting for it.
    runtime.shutdown_background();
    served.map(|()| Verdict::Clean)
}

/// One JSON object a line, on standard error. Other crates log only their errors, since their debug
/// output can hold objects.
fn start_logging(level: tracing::Level) {
    use tracing_subscriber::prelude::*;
    let targets = tracing_subscriber::filter::Targets::new()
        .with_target("crdgate", level)
        .with_default(tracing::Level::ERROR);
    let lines = tracing_subscriber::fmt::layer()
        .json()
        .flatten_event(true)
        .with_target(false)
        .with_writer(std::io::stderr);
    tracing_subscriber::registry()
        .with(lines.log_internal_errors(false))
        .with(targets)
        .init();
    std::panic::set_hook(Box::new(|panic| {
        tracing::error!(at = panic.location().map(ToString::to_string), "panic")
    }));
}

impl Tls {
    fn start(self, cluster: Option<Cluster>, certificates: Arc<Certificates>) -> Result<()> {
        if let Some((certificate, key)) = self.tls_cert.zip(self.tls_key) {
            let files = CertificateFiles { certificate, key };
            let pair = files.read()?;
            certificates
                .install(&pair)
                .with_context(|| format!("cannot serve {}", files.certificate.display()))?;
            tokio::spawn(files.follow(pair, certificates));
        } else if let Some((secret, cluster)) = self.tls_secret.zip(cluster) {
            // The last third has to outlast the wait for a new authority to be trusted.
            ensure!(
                self.tls_lifetime >= Duration::from_secs(30),
                "--tls-lifetime must be at least 30s"
            );
            ensure!(
                self.tls_ca_lifetime / 2 >= self.tls_lifetime,
                "--tls-ca-lifetime must be at least twice --tls-lifetime"
            );
            let (namespace, name) = secret
                .split_once('/')
                .unwrap_or((cluster.own_namespace(), &secret));
            let renewal = |host| Renewal {
                host,
                lifetime: self.tls_lifetime,
                authority_lifetime: self.tls_ca_lifetime,
            };
            let plan = CertificatePlan {
                namespace: namespace.to_owned(),
                secret: name.to_owned(),
                renewal: self.tls_issue_for.map(renewal),
                configuration: self.tls_inject_ca,
            };
            tokio::spawn(certificate::keep(cluster, plan, move |pair| {
                certificates.install(pair)
            }));
        } else {
            let now = time::OffsetDateTime::now_utc();
            let hosts = ["localhost", "127.0.0.1", "::1"].map(String::from);
            certificates.install(&PemPair::new_authority(now, self.tls_ca_lifetime)?.issue(
                &hosts,
                now,
                self.tls_ca_lifetime,
            )?)?;
            tracing::warn!(
                "no certificate was given, so this one is temporary and nothing trusts it"
            );
        }
        Ok(())
    }
}
