//! Rules about TLS settings, towards clients and towards backends.

use crate::engine::graph::links::targets::PolicyTarget;
use crate::engine::graph::nodes::listener::{Protocol, TlsMode};
use crate::engine::graph::nodes::reference::{Purpose, sites};
use crate::engine::model::release::{Release, Version};
use crate::engine::rules::prelude::*;

/// From here on, Envoy Gateway itself checks the TLS settings of a ClientTrafficPolicy.
const CHECKS_CLIENT_TLS: Release = Release::EnvoyGateway(Version(1, 8));

/// Each TLS 1.2 suite that Envoy Gateway takes, by its OpenSSL and its IANA name.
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

/// The other suites, and the names for groups of them, in BoringSSL, which Envoy is built with.
const OTHER_CIPHER_NAMES: &str = "
    3DES AES AES128 AES256 AESGCM ALL CHACHA20 DES-CBC3-SHA ECDH ECDHE ECDHE-ECDSA-AES128-SHA256
    ECDHE-PSK-AES128-CBC-SHA ECDHE-PSK-AES256-CBC-SHA ECDHE-PSK-CHACHA20-POLY1305
    ECDHE-RSA-AES128-SHA256 ECDSA EECDH FIPS HIGH PSK PSK-AES128-CBC-SHA PSK-AES256-CBC-SHA RSA
    SHA SHA1 SSLv3 TLS_ECDHE_ECDSA_WITH_AES_128_CBC_SHA256 TLS_ECDHE_PSK_WITH_AES_128_CBC_SHA
    TLS_ECDHE_PSK_WITH_AES_256_CBC_SHA TLS_ECDHE_PSK_WITH_CHACHA20_POLY1305_SHA256
    TLS_ECDHE_RSA_WITH_AES_128_CBC_SHA256 TLS_PSK_WITH_AES_128_CBC_SHA
    TLS_PSK_WITH_AES_256_CBC_SHA TLS_RSA_WITH_3DES_EDE_CBC_SHA TLSv1 TLSv1.2 aECDSA aPSK aRSA
    kECDHE kEECDH kPSK kRSA";

const CURVES: &[&str] = &[
    "X25519",
    "P-256",
    "P-384",
    "P-521",
    "X25519MLKEM768",
    "MLKEM1024",
    "x25519",
    "prime256v1",
    "secp384r1",
    "secp521r1",
];

/// Envoy 1.39, which Envoy Gateway 1.9 runs, no longer has these.
const RETIRED_CURVES: &[&str] = &["P-224", "secp224r1", "X25519Kyber768Draft00"];

const SIGNATURE_ALGORITHMS: &[&str] = &[
    "ecdsa_secp256r1_sha256",
    "ecdsa_secp384r1_sha384",
    "ecdsa_secp521r1_sha512",
    "ecdsa_sha1",
    "ed25519",
    "mldsa44",
    "mldsa65",
    "mldsa87",
    "rsa_pkcs1_sha1",
    "rsa_pkcs1_sha256",
    "rsa_pkcs1_sha256_legacy",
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

/// Whether the target is known, and none of its listeners terminates TLS.
fn is_plain(target: &PolicyTarget<'_>) -> bool {
    let Some(owner) = target.node.found() else {
        return false;
    };
    let mut picked = owner
        .listeners()
        .iter()
        .filter(|listener| target.section.is_none_or(|name| listener.name() == name));
    picked.all(|listener| {
        !listener.protocol.found().is_some_and(Protocol::uses_tls)
            || listener.tls_mode == Some(TlsMode::Passthrough)
    })
}

/// Envoy Gateway reads the `tls` of a ClientTrafficPolicy only for listeners that terminate TLS.
pub(super) fn may_read_client_tls(subject: &Subject<'_>) -> bool {
    let targets = subject.linked.targets();
    targets.is_empty() || !targets.iter().all(is_plain)
}

fn add_client_fault<'a>(is_read: bool, report: &mut Report<'a>, at: Cursor<'a>, message: Message) {
    if is_read {
        report.add_since(CHECKS_CLIENT_TLS, at, message);
    } else {
        report.warn(at, message);
    }
}

static TLS_PARAMETER_UNKNOWN: Rule = Rule {
    id: "envoy/tls-parameter-unknown",
    severity: Severity::Error,
    summary: "A cipher suite, curve or signature algorithm is one that cannot be configured.",
    effect: "From Envoy Gateway 1.8 the ClientTrafficPolicy is Invalid. Towards backends, Envoy \
             rejects the cluster when a list has nothing but suites of TLS 1.3. Unknown curves \
             and algorithms are warnings, since builds differ.",
    fix: "List TLS 1.2 suites one by one. The suites of TLS 1.3 are always on.",
    upstream: ENVOY,
};

fn parameters<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    let tls = match subject.kind {
        Kind::EnvoyProxy => subject.spec.get("backendTLS"),
        _ => subject.spec.get("tls"),
    };
    if subject.kind == Kind::ClientTrafficPolicy {
        client_ciphers(subject, tls.get("ciphers"), report);
    } else {
        backend_ciphers(tls.get("ciphers"), report);
    }
    let is_current = subject
        .linked
        .world
        .reaches(Release::EnvoyGateway(Version(1, 9)))
        .is_yes();
    let retired = if is_current { &[] } else { RETIRED_CURVES };
    unknown_names(tls.get("ecdhCurves"), CURVES, retired, report);
    unknown_names(
        tls.get("signatureAlgorithms"),
        SIGNATURE_ALGORITHMS,
        &[],
        report,
    );
}

fn names(list: Cursor<'_>) -> impl Iterator<Item = (Cursor<'_>, &str)> {
    list.items().filter_map(|at| Some((at, at.str()?)))
}

fn is_suite(name: &str) -> bool {
    SUITES.as_flattened().contains(&name)
}

fn is_tls_1_3_suite(name: &str) -> bool {
    name.starts_with("TLS_AES_") || name.starts_with("TLS_CHACHA20_")
}

fn tls_1_3_message(name: &str) -> Message {
    format!(
        "{name:?} is a suite of TLS 1.3, which cannot be configured, so these TLS settings would \
         be rejected"
    )
    .help("Remove it: it is always on.")
}

fn client_ciphers<'a>(subject: &Subject<'a>, ciphers: Cursor<'a>, report: &mut Report<'a>) {
    let is_read = ciphers.has_items() && may_read_client_tls(subject);
    for (at, name) in names(ciphers).filter(|(_, name)| !is_suite(name)) {
        let message = if is_tls_1_3_suite(name) {
            tls_1_3_message(name)
        } else {
            format!(
                "{name:?} is not a suite that Envoy Gateway takes, so the policy would be Invalid"
            )
            .help("List suites such as ECDHE-RSA-AES128-GCM-SHA256 one by one.")
        };
        add_client_fault(is_read, report, at, message);
    }
}

/// Envoy Gateway hands these to Envoy, which passes over TLS 1.3 names as long as a suite is left.
fn backend_ciphers<'a>(ciphers: Cursor<'a>, report: &mut Report<'a>) {
    let leaves_no_suite =
        names(ciphers).all(|(_, name)| is_tls_1_3_suite(name) && !name.contains(':'));
    for (at, name) in names(ciphers) {
        if leaves_no_suite {
            report.add(at, tls_1_3_message(name));
        } else if !name
            .split(['[', '|', ']', ':', '!', '+'])
            .all(is_cipher_name)
        {
            report.warn(
                at,
                format!("{name:?} is not a known suite, so Envoy may reject the cluster")
                    .help("Write one such as ECDHE-RSA-AES128-GCM-SHA256."),
            );
        }
    }
}

fn is_cipher_name(part: &str) -> bool {
    let name = part.trim_start_matches('-');
    name.is_empty()
        || is_suite(name)
        || is_tls_1_3_suite(name)
        || OTHER_CIPHER_NAMES
            .split_whitespace()
            .any(|known| known == name)
}

fn unknown_names<'a>(list: Cursor<'a>, known: &[&str], also: &[&str], report: &mut Report<'a>) {
    // Envoy joins the items with colons, and takes the form RSA+SHA256 too.
    let is_known = |part: &str| known.contains(&part) || also.contains(&part) || part.contains('+');
    for (at, name) in names(list).filter(|(_, name)| !name.split(':').all(is_known)) {
        let choices = known.join(", ");
        report.warn(
            at,
            format!("{name:?} is not known to Envoy, which would reject these TLS settings")
                .help(format!("Write one of {choices}.")),
        );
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
        let message = "client certificates are to be verified against no authority, so the policy \
                       would be Invalid"
            .help("Add caCertificateRefs, or write mode: Request or RequireAny.");
        add_client_fault(may_read_client_tls(subject), report, authorities, message);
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
    for (reference, purpose) in sites(subject.kind, subject.spec) {
        let at = reference.get("namespace");
        if let (Some(own), Some(other)) = (subject.stated_namespace(), at.str())
            && own != other
            && purpose == Purpose::ClientCertificate
        {
            report.add(
                at,
                format!(
                    "the Secret is in {other:?} and not in {own:?}, which no ReferenceGrant can \
                     allow, so connections to TLS backends would fail"
                )
                .help(format!("Copy the Secret to {own:?}.")),
            );
        }
    }
}
