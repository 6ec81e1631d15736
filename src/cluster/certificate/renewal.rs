//! What the self-managed Secret should hold. Its four keys are a stored format.

use std::time::Duration;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};
use time::OffsetDateTime;

use crate::pki::{self, PemPair, PkiError};

/// The content of a certificate Secret.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Stored {
    pub server: PemPair,
    /// The signing authority first, then earlier ones that have not expired. Only a self-managed
    /// Secret has the key.
    pub authority: PemPair,
}

pub fn decode(field: &Value) -> String {
    let bytes = field.as_str().and_then(|text| STANDARD.decode(text).ok());
    bytes
        .and_then(|bytes| String::from_utf8(bytes).ok())
        .unwrap_or_default()
}

impl Stored {
    pub fn of(secret: &Value) -> Self {
        let pair = |certificate, key| PemPair {
            certificate: decode(&secret["data"][certificate]),
            key: decode(&secret["data"][key]),
        };
        Self {
            server: pair("tls.crt", "tls.key"),
            authority: pair("ca.crt", "ca.key"),
        }
    }

    pub fn data(&self) -> Value {
        json!({
            "tls.crt": STANDARD.encode(&self.server.certificate),
            "tls.key": STANDARD.encode(&self.server.key),
            "ca.crt": STANDARD.encode(&self.authority.certificate),
            "ca.key": STANDARD.encode(&self.authority.key),
        })
    }
}

pub struct Renewal {
    /// The name that the API server connects to.
    pub host: String,
    pub lifetime: Duration,
    pub authority_lifetime: Duration,
}

impl Renewal {
    /// New content, if anything is missing, broken or in the last third of its life.
    pub fn due(&self, stored: &Stored, now: OffsetDateTime) -> Result<Option<Stored>, PkiError> {
        let is_fresh = |pair: &PemPair, lifetime: Duration| {
            pair.load().is_ok()
                && pki::expiry(&pair.certificate).is_some_and(|expiry| expiry > now + lifetime / 3)
        };
        let mut authority = stored.authority.clone();
        if !is_fresh(&authority, self.authority_lifetime) {
            // A replica that cannot reach the API server still serves what an earlier authority
            // signed.
            let earlier = pki::split(&authority.certificate)
                .into_iter()
                .filter(|pem| pki::expiry(pem).is_some_and(|end| end > now));
            authority = PemPair::new_authority(now, self.authority_lifetime)?;
            authority.certificate.extend(earlier.take(1));
        }
        let server = &stored.server;
        if is_fresh(server, self.lifetime)
            && pki::is_for_host(&server.certificate, &self.host)
            && pki::is_signed_by(&server.certificate, &authority.certificate)
        {
            return Ok(None);
        }
        Ok(Some(Stored {
            server: authority.issue(std::slice::from_ref(&self.host), now, self.lifetime)?,
            authority,
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const DAY: Duration = Duration::from_secs(86_400);

    fn renewal(host: &str) -> Renewal {
        Renewal {
            host: host.into(),
            lifetime: 90 * DAY,
            authority_lifetime: 900 * DAY,
        }
    }

    #[test]
    fn every_certificate_stays_valid_and_trusted_until_its_successor_is_in_place() {
        let renewal = renewal("gate.ns.svc");
        let mut now = OffsetDateTime::UNIX_EPOCH + 20_000 * DAY;
        let mut stored = renewal.due(&Stored::default(), now).unwrap().unwrap();
        let mut renewals = 0;
        let mut rotations = 0;
        for _ in 0..130 {
            now += 10 * DAY;
            assert!(pki::expiry(&stored.server.certificate).unwrap() > now);
            let Some(next) = renewal.due(&stored, now).unwrap() else {
                continue;
            };
            let bundle = pki::split(&next.authority.certificate);
            for served in [&stored, &next] {
                assert!(
                    bundle
                        .iter()
                        .any(|authority| pki::is_signed_by(&served.server.certificate, authority))
                );
            }
            (renewals, rotations) = (
                renewals + 1,
                rotations + usize::from(next.authority != stored.authority),
            );
            stored = Stored::of(&json!({"data": next.data()}));
        }
        assert_eq!((renewals, rotations), (21, 2));
    }

    /// Release 0.1.0 wrote the fixture, with keys that were made for this test alone.
    #[test]
    fn the_first_releases_secret_is_served_and_renewed() {
        let secret = include_str!("../../../tests/fixtures/0.1.0/certificate-secret.json");
        let stored = Stored::of(&serde_json::from_str(secret).unwrap());
        let renewal = renewal("crdgate.crdgate.svc");
        let expiry = pki::expiry(&stored.server.certificate).unwrap();
        assert!(renewal.due(&stored, expiry - 80 * DAY).unwrap().is_none());
        let renewed = renewal.due(&stored, expiry - DAY).unwrap().unwrap();
        assert!(renewed.authority == stored.authority && renewed.server != stored.server);
        assert_eq!(
            pki::split(&stored.authority.certificate),
            [stored.authority.certificate]
        );
    }

    #[test]
    fn a_renamed_service_gets_a_new_certificate_from_the_same_authority() {
        let now = OffsetDateTime::UNIX_EPOCH + 20_000 * DAY;
        let stored = renewal("old.ns.svc")
            .due(&Stored::default(), now)
            .unwrap()
            .unwrap();
        let renamed = renewal("new.ns.svc").due(&stored, now).unwrap().unwrap();
        assert!(
            renamed.authority == stored.authority
                && pki::is_for_host(&renamed.server.certificate, "new.ns.svc")
        );
    }
}
