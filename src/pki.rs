//! Reading and making the certificates that the webhook serves.

use std::time::Duration;

use rcgen::{
    BasicConstraints, CertificateParams, DnType, ExtendedKeyUsagePurpose, IsCa, Issuer, KeyPair,
    KeyUsagePurpose,
};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::sign::CertifiedKey;
use time::OffsetDateTime;
use x509_parser::prelude::{GeneralName, X509Certificate};

/// Certificates start this much in the past, for API servers whose clock is behind ours.
const CLOCK_SKEW: Duration = Duration::from_secs(300);

#[derive(Debug, thiserror::Error)]
pub enum PkiError {
    #[error("the certificate is not PEM, or not X.509")]
    Certificate,
    #[error("the key is not a PEM private key")]
    Key,
    #[error("the certificate and key cannot be used together: {0}")]
    Pair(#[from] rustls::Error),
    #[error("cannot make a certificate: {0}")]
    Issue(#[from] rcgen::Error),
}

#[expect(
    deprecated,
    reason = "ring has no post-quantum key exchange, but builds with only a C compiler"
)]
pub fn provider() -> rustls::crypto::CryptoProvider {
    rustls::crypto::ring::default_provider()
}

/// A certificate chain and its key, as PEM. Not `Debug`, so that the key cannot reach a log.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct PemPair {
    pub certificate: String,
    pub key: String,
}

impl PemPair {
    pub fn load(&self) -> Result<CertifiedKey, PkiError> {
        let chain: Result<Vec<_>, _> =
            CertificateDer::pem_slice_iter(self.certificate.as_bytes()).collect();
        let chain = chain
            .ok()
            .filter(|chain| !chain.is_empty())
            .ok_or(PkiError::Certificate)?;
        let key = PrivateKeyDer::from_pem_slice(self.key.as_bytes()).map_err(|_| PkiError::Key)?;
        Ok(CertifiedKey::from_der(chain, key, &provider())?)
    }

    pub fn new_authority(now: OffsetDateTime, lifetime: Duration) -> Result<Self, PkiError> {
        // The time in the name keeps two authorities in one bundle apart.
        let mut params = parameters(
            &format!("crdgate-ca-{}", now.unix_timestamp()),
            &[],
            now,
            now + lifetime,
        )?;
        params.is_ca = IsCa::Ca(BasicConstraints::Constrained(0));
        params.key_usages = vec![KeyUsagePurpose::KeyCertSign];
        let key = KeyPair::generate()?;
        Ok(Self {
            certificate: params.self_signed(&key)?.pem(),
            key: key.serialize_pem(),
        })
    }

    /// A server certificate for `names`, signed by this authority.
    pub fn issue(
        &self,
        names: &[String],
        now: OffsetDateTime,
        lifetime: Duration,
    ) -> Result<Self, PkiError> {
        let mut params = parameters("crdgate", names, now, now + lifetime)?;
        params.extended_key_usages = vec![ExtendedKeyUsagePurpose::ServerAuth];
        params.use_authority_key_identifier_extension = true;
        let issuer = Issuer::from_ca_cert_pem(&self.certificate, KeyPair::from_pem(&self.key)?)?;
        let key = KeyPair::generate()?;
        Ok(Self {
            certificate: params.signed_by(&key, &issuer)?.pem(),
            key: key.serialize_pem(),
        })
    }
}

fn parameters(
    name: &str,
    hosts: &[String],
    now: OffsetDateTime,
    end: OffsetDateTime,
) -> Result<CertificateParams, PkiError> {
    let mut params = CertificateParams::new(hosts)?;
    params.distinguished_name.push(DnType::CommonName, name);
    params.not_before = now - CLOCK_SKEW;
    params.not_after = end;
    Ok(params)
}

/// Reads the first certificate of a PEM text.
fn inspect<T>(pem: &str, read: impl FnOnce(&X509Certificate<'_>) -> T) -> Option<T> {
    let der = CertificateDer::from_pem_slice(pem.as_bytes()).ok()?;
    x509_parser::parse_x509_certificate(&der)
        .ok()
        .map(|(_, certificate)| read(&certificate))
}

pub fn expiry(pem: &str) -> Option<OffsetDateTime> {
    inspect(pem, |certificate| {
        certificate.validity().not_after.to_datetime()
    })
}

pub fn is_signed_by(pem: &str, authority: &str) -> bool {
    let verify = |issuer: &X509Certificate<'_>| {
        inspect(pem, |own| {
            own.verify_signature(Some(issuer.public_key())).is_ok()
        })
    };
    inspect(authority, verify).flatten() == Some(true)
}

pub fn is_for_host(pem: &str, host: &str) -> bool {
    let has_name = |certificate: &X509Certificate<'_>| {
        let names = certificate.subject_alternative_name().ok().flatten();
        names.is_some_and(|names| {
            names
                .value
                .general_names
                .contains(&GeneralName::DNSName(host))
        })
    };
    inspect(pem, has_name) == Some(true)
}

/// Each certificate of a bundle, as PEM in one spelling.
pub fn split(bundle: &str) -> Vec<String> {
    let spelling = pem::EncodeConfig::new().set_line_ending(pem::LineEnding::LF);
    // Block by block, so that a damaged one costs no other.
    CertificateDer::pem_slice_iter(bundle.as_bytes())
        .flatten()
        .map(|der| pem::encode_config(&pem::Pem::new("CERTIFICATE", der.to_vec()), spelling))
        .filter(|block| expiry(block).is_some())
        .collect()
}
