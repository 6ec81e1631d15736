//! The admission webhook: HTTPS for the API server, and plain HTTP for probes and metrics.

mod admit;
mod decision;
mod intake;
mod metrics;
mod ops;
mod response;
mod routes;
mod server;
#[cfg(test)]
mod tests;
mod tls;
mod wire;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use arc_swap::ArcSwap;

pub use self::server::{Listeners, serve};
pub use self::tls::{CertificateFiles, Certificates};
#[cfg(fuzzing)]
pub use self::{admit::Hook, intake::Thread};
use crate::engine::model::lookup::Completeness;
use crate::engine::snapshot::Snapshot;

/// What every request shares.
pub struct Webhook {
    snapshot: Arc<ArcSwap<Snapshot>>,
    pub certificates: Arc<Certificates>,
    metrics: metrics::Metrics,
    intake: intake::Intake,
    stopping: AtomicBool,
}

impl Webhook {
    pub fn new(snapshot: Arc<ArcSwap<Snapshot>>) -> Result<Self, prometheus::Error> {
        Ok(Self {
            snapshot,
            certificates: Arc::default(),
            metrics: metrics::Metrics::new()?,
            intake: intake::Intake::default(),
            stopping: AtomicBool::new(false),
        })
    }

    fn is_stopping(&self) -> bool {
        self.stopping.load(Ordering::Relaxed)
    }

    /// An API server that goes away later does not make us unready: the last snapshot still serves.
    fn reason_not_ready(&self) -> Option<&'static str> {
        let snapshot = self.snapshot.load();
        let awaits_crds = snapshot.catalog.cluster.is_some()
            && snapshot.catalog.cluster_completeness == Completeness::Partial;
        let reasons = [
            (self.is_stopping(), "stopping"),
            (self.certificates.expiry().is_none(), "no certificate yet"),
            (awaits_crds, "the cluster's CRDs are not listed yet"),
        ];
        reasons
            .into_iter()
            .find_map(|(holds, reason)| holds.then_some(reason))
    }
}
