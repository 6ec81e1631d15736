//! Certificates that crdgate did not make.

use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};
use serde_json::{Value, json};

pub fn encode(text: &str) -> String {
    STANDARD.encode(text)
}

/// Empty for a field that is not there.
pub fn decode(field: &Value) -> String {
    String::from_utf8(STANDARD.decode(field.as_str().unwrap_or_default()).unwrap()).unwrap()
}

#[expect(deprecated, reason = "the provider that the product is built with")]
pub fn provider() -> Arc<rustls::crypto::CryptoProvider> {
    Arc::new(rustls::crypto::ring::default_provider())
}

pub struct Authority(CertifiedIssuer<'static, KeyPair>);

impl Authority {
    pub fn new(name: &str) -> Self {
        let mut params = CertificateParams::default();
        params.distinguished_name.push(DnType::CommonName, name);
        params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
        Self(CertifiedIssuer::self_signed(params, KeyPair::generate().unwrap()).unwrap())
    }

    pub fn pem(&self) -> String {
        self.0.pem()
    }

    /// A certificate and its key.
    pub fn issue(&self, host: &str) -> (String, String) {
        let key = KeyPair::generate().unwrap();
        let certificate = CertificateParams::new([host.to_owned()])
            .unwrap()
            .signed_by(&key, &self.0)
            .unwrap();
        (certificate.pem(), key.serialize_pem())
    }

    pub fn secret(&self, name: &str, host: &str) -> Value {
        let (certificate, key) = self.issue(host);
        let mut secret = super::objects::named("v1", "Secret", &format!("{}/{name}", super::NAME));
        secret["data"] = json!({
            "tls.crt": encode(&certificate),
            "tls.key": encode(&key),
            "ca.crt": encode(&self.pem()),
        });
        secret
    }
}
