//! Rules about TLS settings, towards clients and towards backends.

use crate::engine::model::release::Version;
use crate::engine::rules::gateway::controller::Served;
use crate::engine::rules::gateway::listener::{Protocol, listeners};
use crate::engine::rules::gateway::prelude::*;
use crate::engine::rules::gateway::references::{Role, references};
use crate::engine::rules::gateway::targets::{Target, targets};

/// Each TLS 1.2 suite that Envoy has, by its OpenSSL and its IANA name.
const SUITES: [[&str; 2]; 14] = [
    ["AES128-GCM-SHA256", "TLS_RSA_WITH_AES_128_GCM_SHA256"],
    ["AES128-SHA", "TLS_RSA_WITH_AES_128_CBC_SHA"],
    ["AES256-GCM-SHA384", "TLS_RSA_WITH_AES_256_GCM_SHA384"],
    ["AES256-SHA", "TLS_RSA_WITH_AES_256_CBC_SHA"],
    [
        "ECDHE-ECDSA-AES128-GCM-SHA256",
        "TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256",
    ],
    [
        "ECDHE-ECDSA-AES128-SHA",
        "TLS_ECDHE_ECDSA_WITH_AES_128_CBC_SHA",
    ],
    [
        "ECDHE-ECDSA-AES256-GCM-SHA384",
        "TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384",
    ],
    [
        "ECDHE-ECDSA-AES256-SHA",
        "TLS_ECDHE_ECDSA_WITH_AES_256_CBC_SHA",
    ],
    [
        "ECDHE-ECDSA-CHACHA20-POLY1305",
        "TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305_SHA256",
    ],
    [
        "ECDHE-RSA-AES128-GCM-SHA256",
        "TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256",
    ],
    ["ECDHE-RSA-AES128-SHA", "TLS_ECDHE_RSA_WITH_AES_128_CBC_SHA"],
    [
        "ECDHE-RSA-AES256-GCM-SHA384",
        "TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384",
    ],
    ["ECDHE-RSA-AES256-SHA", "TLS_ECDHE_RSA_WITH_AES_256_CBC_SHA"],
    [
        "ECDHE-RSA-CHACHA20-POLY1305",
        "TLS_ECDHE_RSA_WITH_CHACHA20_POLY1305_SHA256",
    ],
];

const CURVES: &[&str] = &[
    "X25519",
    "P-256",
    "P-384",
    "P-521",
    "P-224",
    "X25519MLKEM768",
    "X25519Kyber768Draft00",
    "MLKEM1024",
    "x25519",
    "prime256v1",
    "secp224r1",
    "secp384r1",
    "secp521r1",
];

const SIGNATURE_ALGORITHMS: &[&str] = &[
    "ecdsa_secp256r1_sha256",
    "ecdsa_secp384r1_sha384",
    "ecdsa_secp521r1_sha512",
    "ecdsa_sha1",
    "ed25519",
    "rsa_pkcs1_sha1",
    "rsa_pkcs1_sha256",
    "rsa_pkcs1_sha384",
    "rsa_pkcs1_sha512",
    "rsa_pss_rsae_sha256",
    "rsa_pss_rsae_sha384",
    "rsa_pss_rsae_sha512",
];

pub static CHECKS: &[Check] = &[
    Check::on(
        &TLS_PARAMETER_UNKNOWN,
        &[Kind::ClientTrafficPolicy, Kind::EnvoyProxy, Kind::Backend],
        parameters,
    ),
    Check::on(
        &CLIENT_VALIDATION_WITHOUT_CA,
        &[Kind::ClientTrafficPolicy],
        validation_without_ca,
    ),
    Check::on(
        &CLIENT_CERT_OTHER_NAMESPACE,
        &[Kind::EnvoyProxy, Kind::Backend],
        certificate_elsewhere,
    ),
];

/// Doubted when no targeted listener terminates TLS, since Envoy Gateway then never reads `tls`.
fn client_tls_certainty(subject: &Subject<'_>) -> Served {
    let is_plain = |target: &Target<'_>| {
        let listeners = target.found().map(|owner| listeners(owner.spec));
        listeners.is_some_and(|all| {
            let mut picked =
                all.filter(|listener| target.section.is_none_or(|name| listener.name() == name));
            picked.all(|listener| {
                !listener.protocol().is_some_and(Protocol::uses_tls)
                    || listener.tls_mode() == Some("Passthrough")
            })
        })
    };
    let targets = targets(subject);
    Served::ByEnvoy.doubted_unless(targets.is_empty() || !targets.iter().all(is_plain))
}

static TLS_PARAMETER_UNKNOWN: Rule = Rule {
    id: "envoy/tls-parameter-unknown",
    severity: Severity::Error,
    summary: "A cipher suite, curve or signature algorithm is one that cannot be configured.",
    effect: "The ClientTrafficPolicy is Invalid, or Envoy rejects the listener or cluster. Unknown curves and algorithms are warnings, since builds differ.",
    fix: "List TLS 1.2 suites one by one. The suites of TLS 1.3 are always on.",
    upstream: ENVOY,
};

fn parameters<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    let tls = subject.spec.get(if subject.kind == Kind::EnvoyProxy {
        "backendTLS"
    } else {
        "tls"
    });
    let names = |field| {
        tls.get(field)
            .items()
            .filter_map(|at| Some((at, at.str()?)))
    };
    let is_suite = |name: &str| SUITES.as_flattened().contains(&name);
    for (at, name) in names("ciphers").filter(|(_, name)| !is_suite(name)) {
        if name.starts_with("TLS_AES_") || name.starts_with("TLS_CHACHA20_") {
            let served = if subject.kind == Kind::ClientTrafficPolicy {
                client_tls_certainty(subject)
            } else {
                Served::ByEnvoy
            };
            served.report(report, at, format!("{name:?} is a suite of TLS 1.3, which cannot be configured, so these TLS settings would be rejected. Remove it: it is always on"));
        } else if subject.kind == Kind::ClientTrafficPolicy {
            let message = format!(
                "{name:?} is not a suite that Envoy Gateway takes, so the policy would be Invalid. List suites such as ECDHE-RSA-AES128-GCM-SHA256 one by one"
            );
            client_tls_certainty(subject).report_since(Version(1, 8), report, at, message);
        } else if !name
            .split(['[', '|', ']', ':'])
            .all(|part| part.is_empty() || is_suite(part))
        {
            report.warn(at, format!("{name:?} is not a known suite, so Envoy may reject the cluster. Write one such as ECDHE-RSA-AES128-GCM-SHA256"));
        }
    }
    for (field, known) in [
        ("ecdhCurves", CURVES),
        ("signatureAlgorithms", SIGNATURE_ALGORITHMS),
    ] {
        // The form RSA+SHA256 is accepted too.
        for (at, name) in
            names(field).filter(|(_, name)| !known.contains(name) && !name.contains('+'))
        {
            report.warn(
                at,
                format!(
                    "{name:?} is not known to Envoy, which would reject these TLS settings. Write one of {}",
                    known.join(", ")
                ),
            );
        }
    }
}

static CLIENT_VALIDATION_WITHOUT_CA: Rule = Rule {
    id: "envoy/client-validation-without-ca",
    severity: Severity::Error,
    summary: "Client certificates are to be verified, but against no authority.",
    effect: "The policy is Invalid.",
    fix: "Add `caCertificateRefs`, or use the mode Request or RequireAny.",
    upstream: "Envoy Gateway 1.8 to 1.9",
};

fn validation_without_ca<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    let validation = subject.spec.at(&["tls", "clientValidation"]);
    let authorities = validation.get("caCertificateRefs");
    if validation.exists()
        && matches!(
            validation.get("mode").str_or("RequireAndVerify"),
            Some("RequireAndVerify" | "VerifyIfGiven")
        )
        && (authorities.is_absent() || authorities.is_empty_list())
    {
        let message = "client certificates are to be verified against no authority, so the policy would be Invalid. Add caCertificateRefs, or write mode: Request or RequireAny";
        client_tls_certainty(subject).report_since(Version(1, 8), report, authorities, message);
    }
}

static CLIENT_CERT_OTHER_NAMESPACE: Rule = Rule {
    id: "envoy/client-cert-other-namespace",
    severity: Severity::Error,
    summary: "`clientCertificateRef` names a Secret in another namespace.",
    effect: "Connections to TLS backends fail. No ReferenceGrant helps.",
    fix: "Copy the Secret into this object's namespace.",
    upstream: ENVOY_GATEWAY,
};

fn certificate_elsewhere<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    for reference in references(subject)
        .iter()
        .filter(|reference| reference.role == Role::ClientCertificate)
    {
        let at = reference.at.get("namespace");
        if let (Some(own), Some(other)) = (subject.stated_namespace(), at.str())
            && own != other
        {
            report.add(at, format!("the Secret is in {other:?} and not in {own:?}, which no ReferenceGrant can allow, so connections to TLS backends would fail. Copy the Secret to {own:?}"));
        }
    }
}
