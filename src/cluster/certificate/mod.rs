//! Serves the certificate in a Secret, renews it if it is ours, and keeps `caBundle` right.
//!
//! Replicas do not coordinate. Each write is a compare-and-swap, a new authority is added to
//! `caBundle` before any replica switches to it, and the old one is removed well after all have.

mod renewal;

use std::time::Duration;

use base64::Engine;
use json_patch::{AddOperation, PatchOperation};
use serde_json::Value;
use time::OffsetDateTime;
use tokio::sync::watch;
use tokio::time::Instant;

pub use self::renewal::Renewal;
use self::renewal::{Stored, decode};
use super::api::{Cluster, Collection, Subresource, WatchEvent};
use crate::engine::model::kind::Gvk;
use crate::pki::{self, PemPair, PkiError};

/// How long a new authority is in `caBundle` before we serve what it signed, for every API server
/// to see it.
const SETTLE: Duration = Duration::from_secs(3);
/// How long the Secret is unchanged before `caBundle` loses the authorities that the Secret no
/// longer has.
const GRACE: Duration = Duration::from_secs(120);
const TICK: Duration = Duration::from_secs(1);

pub struct CertificatePlan {
    pub namespace: String,
    pub secret: String,
    /// `None` when someone else fills the Secret.
    pub renewal: Option<Renewal>,
    /// The name of the webhook configurations whose `caBundle` we keep. `None` when someone else
    /// does.
    pub configuration: Option<String>,
}

/// One named object, as last seen.
struct Watched {
    collection: Collection,
    object: watch::Receiver<Seen>,
}

#[derive(Clone)]
enum Seen {
    NotYet,
    Absent,
    Present(Value),
}

impl Watched {
    fn start(collection: Collection, name: &str, wake: &watch::Sender<()>) -> Self {
        let (sender, object) = watch::channel(Seen::NotYet);
        let wake = wake.clone();
        let mut listed = None;
        tokio::spawn(collection.clone().named(name).watch(move |change| {
            let object = match change {
                WatchEvent::Listing | WatchEvent::Lost => return listed = None,
                WatchEvent::ListedOne(raw) => return listed = raw.parse(),
                WatchEvent::Listed => listed.take(),
                WatchEvent::Written(raw) => raw.parse(),
                WatchEvent::Deleted(_) => None,
            };
            sender.send_replace(object.map_or(Seen::Absent, Seen::Present));
            wake.send_replace(());
        }));
        Self { collection, object }
    }

    fn seen(&self) -> Seen {
        self.object.borrow().clone()
    }

    async fn patch(&self, seen: &Value, operations: Vec<PatchOperation>, done: &str) {
        match self
            .collection
            .patch(seen, Subresource::Object, operations)
            .await
        {
            Ok(()) => tracing::info!("{done}"),
            // Another replica was first, and the watch will bring what it wrote.
            Err(error) if error.has_status(&[409]) => {}
            Err(error) => tracing::warn!(%error, "a certificate write failed"),
        }
    }
}

fn add(tokens: &[&str], value: Value) -> PatchOperation {
    PatchOperation::Add(AddOperation {
        path: json_patch::jsonptr::PointerBuf::from_tokens(tokens.iter().copied()),
        value,
    })
}

struct Keeper<F> {
    renewal: Option<Renewal>,
    secret: Watched,
    configurations: Vec<Watched>,
    install: F,
    /// The Secret's last usable content, and when we first saw it.
    wanted: Option<(Stored, Instant)>,
    /// Since when every `caBundle` has trusted `wanted`.
    trusted_since: Option<Instant>,
    served: Option<Stored>,
    last_problem: Option<String>,
}

/// Runs for ever, and calls `install` with each pair to serve.
pub async fn keep(
    cluster: Cluster,
    plan: CertificatePlan,
    install: impl Fn(&PemPair) -> Result<(), PkiError>,
) {
    let (wake, mut woken) = watch::channel(());
    let secrets = cluster
        .collection(Gvk::new("v1", "Secret"), "secrets")
        .in_namespace(Some(&plan.namespace));
    let watch_configurations = |name: &String| {
        [
            "ValidatingWebhookConfiguration",
            "MutatingWebhookConfiguration",
        ]
        .map(|kind| {
            let plural = format!("{}s", kind.to_lowercase());
            Watched::start(
                cluster.collection(Gvk::new("admissionregistration.k8s.io/v1", kind), &plural),
                name,
                &wake,
            )
        })
    };
    let mut keeper = Keeper {
        secret: Watched::start(secrets, &plan.secret, &wake),
        configurations: plan
            .configuration
            .iter()
            .flat_map(watch_configurations)
            .collect(),
        renewal: plan.renewal,
        install,
        wanted: None,
        trusted_since: None,
        served: None,
        last_problem: None,
    };
    loop {
        _ = tokio::time::timeout(TICK, woken.changed()).await;
        let problem = keeper.read_secret().await.err();
        if let Some(problem) = problem.as_ref().filter(|_| problem != keeper.last_problem) {
            tracing::warn!(
                secret = plan.secret,
                problem,
                "the certificate Secret cannot be used"
            );
        }
        keeper.last_problem = problem;
        keeper.publish_authorities().await;
        keeper.switch();
    }
}

impl<F: Fn(&PemPair) -> Result<(), PkiError>> Keeper<F> {
    async fn read_secret(&mut self) -> Result<(), String> {
        let secret = match self.secret.seen() {
            Seen::NotYet => return Ok(()),
            Seen::Absent => return Err("it does not exist".into()),
            Seen::Present(secret) => secret,
        };
        let stored = Stored::of(&secret);
        let due = self
            .renewal
            .as_ref()
            .map(|renewal| renewal.due(&stored, OffsetDateTime::now_utc()));
        if let Some(renewed) = due
            .transpose()
            .map_err(|error| error.to_string())?
            .flatten()
        {
            self.secret
                .patch(
                    &secret,
                    vec![add(&["data"], renewed.data())],
                    "renewed the certificate",
                )
                .await;
            // A new Secret is empty, which is no problem to report. The watch brings what replaced
            // it.
            if stored.server.load().is_err() {
                return Ok(());
            }
        }
        if self
            .wanted
            .as_ref()
            .is_none_or(|(wanted, _)| *wanted != stored)
        {
            stored.server.load().map_err(|error| error.to_string())?;
            if !self.configurations.is_empty()
                && pki::split(&stored.authority.certificate).is_empty()
            {
                return Err("it has no ca.crt to put in caBundle".into());
            }
            (self.wanted, self.trusted_since) = (Some((stored, Instant::now())), None);
        }
        Ok(())
    }

    async fn publish_authorities(&mut self) {
        let Some((wanted, since)) = &self.wanted else {
            return;
        };
        let mut needed = pki::split(&wanted.authority.certificate);
        needed.extend(
            self.served
                .iter()
                .flat_map(|served| pki::split(&served.authority.certificate))
                .take(1),
        );
        let may_remove = since.elapsed() > GRACE;

        let mut trusted = true;
        for configuration in &self.configurations {
            let object = match configuration.seen() {
                Seen::Present(object) => object,
                seen => {
                    trusted &= matches!(seen, Seen::Absent);
                    continue;
                }
            };
            let hooks = object["webhooks"]
                .as_array()
                .into_iter()
                .flatten()
                .enumerate();
            let repairs = hooks.filter_map(|(index, hook)| {
                let present = pki::split(&decode(&hook["clientConfig"]["caBundle"]));
                trusted &= needed.iter().all(|authority| present.contains(authority));
                let bundle = base64::engine::general_purpose::STANDARD
                    .encode(repaired(&present, &needed, may_remove)?.concat());
                Some(add(
                    &["webhooks", &index.to_string(), "clientConfig", "caBundle"],
                    bundle.into(),
                ))
            });
            let repairs: Vec<_> = repairs.collect();
            if !repairs.is_empty() {
                configuration
                    .patch(&object, repairs, "updated caBundle")
                    .await;
            }
        }
        self.trusted_since = trusted.then(|| self.trusted_since.unwrap_or_else(Instant::now));
    }

    fn switch(&mut self) {
        let Some((wanted, _)) = self
            .wanted
            .as_ref()
            .filter(|(wanted, _)| Some(wanted) != self.served.as_ref())
        else {
            return;
        };
        let keeps_authority = self
            .served
            .as_ref()
            .is_none_or(|served| served.authority == wanted.authority);
        let may_switch = |since: Instant| {
            keeps_authority || self.configurations.is_empty() || since.elapsed() >= SETTLE
        };
        if self.trusted_since.is_some_and(may_switch) {
            match (self.install)(&wanted.server) {
                Ok(()) => self.served = Some(wanted.clone()),
                Err(error) => tracing::warn!(%error, "keeping the old certificate"),
            }
        }
    }
}

/// The bundle to write, unless `present` will do.
fn repaired(present: &[String], needed: &[String], may_remove: bool) -> Option<Vec<String>> {
    let now = OffsetDateTime::now_utc();
    let stays = |pem: &&String| {
        needed.contains(pem) || !may_remove && pki::expiry(pem).is_some_and(|end| end > now)
    };
    let mut bundle: Vec<_> = present
        .iter()
        .filter(stays)
        .chain(needed)
        .cloned()
        .collect();
    bundle.sort_unstable();
    bundle.dedup();
    let is_complete = needed.iter().all(|authority| present.contains(authority));
    (!is_complete || may_remove && bundle.len() < present.len()).then_some(bundle)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_authority_leaves_the_bundle_only_after_the_grace_period() {
        let authority = || {
            PemPair::new_authority(OffsetDateTime::now_utc(), GRACE)
                .unwrap()
                .certificate
        };
        let old = [authority()];
        let new = [authority()];
        let both = repaired(&old, &new, false).unwrap();
        assert!(both.contains(&old[0]) && both.contains(&new[0]));
        assert_eq!(repaired(&both, &new, false), None);
        assert_eq!(repaired(&both, &new, true).unwrap(), new);
        assert_eq!(repaired(&new, &new, true), None);
    }
}
