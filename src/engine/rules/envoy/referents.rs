//! Rules about what a reference may name, and what a Secret or ConfigMap must hold.

use crate::engine::model::kind::{ENVOY_GROUP, GATEWAY_GROUP};
use crate::engine::rules::gateway::controller::served;
use crate::engine::rules::gateway::prelude::*;
use crate::engine::rules::gateway::reference_rules::{REFERRERS, intermediaries};
use crate::engine::rules::gateway::references::{self, Reference, Role, references};
use crate::engine::rules::gateway::select::select_all;

/// A Secret of this type holds the address of a server that has the certificate.
const SDS_SECRET: &str = "gateway.envoyproxy.io/sds";
const TLS_SECRET: &str = "kubernetes.io/tls";

pub static CHECKS: &[Check] = &[
    Check::on(&REFERENCE_KIND, REFERRERS, wrong_kind),
    Check::on(&REFERENT_CONTENT, REFERRERS, content),
];

/// The group and kind of a reference that Envoy Gateway cannot follow.
fn unread_kind<'a>(owner: Kind, reference: &Reference<'a>) -> Option<(&'a str, &'a str)> {
    let default = reference.role.kinds().first()?.name();
    let (group, kind) = (
        reference.at.get("group").str_or("")?,
        reference.at.get("kind").str_or(default)?,
    );
    let is_listed = reference
        .role
        .kinds()
        .iter()
        .any(|known| known.name() == kind);
    let is_unread = match reference.role {
        // Any group of a project's own may be served by an extension.
        role if role.is_backend() => {
            reference.key.is_none()
                && (!group.contains('.')
                    || [ENVOY_GROUP, GATEWAY_GROUP].contains(&group)
                    || group.ends_with("multicluster.x-k8s.io"))
        }
        Role::Authority(_) => !is_listed,
        Role::ListenerCertificate => !is_listed || !group.is_empty(),
        // In its own kinds, Envoy Gateway looks for a Secret whatever the reference says.
        Role::ClientCertificate => owner == Kind::Gateway && (!is_listed || !group.is_empty()),
        _ => false,
    };
    is_unread.then_some((group, kind))
}

static REFERENCE_KIND: Rule = Rule {
    id: "envoy/reference-kind",
    severity: Severity::Error,
    summary: "A certificate, authority or backend reference names a kind that Envoy Gateway does not read there.",
    effect: "The reference is not resolved. It is a warning for backends, and while another entry of the list is usable. Backends in other projects' groups are left alone.",
    fix: "Name a Secret for a certificate; a Secret, ConfigMap or ClusterTrustBundle for an authority; a Service, ServiceImport or Backend for a backend.",
    upstream: ENVOY_GATEWAY,
};

fn wrong_kind<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    let mut has_alternative = None;
    for reference in references(subject) {
        let Some((group, kind)) = unread_kind(subject.kind, reference) else {
            continue;
        };
        // Envoy Gateway gets by on the other entries of a list, as long as one of them is usable.
        let has_alternative = *has_alternative.get_or_insert_with(|| has_mixed_list(subject));
        let readable: Vec<_> = reference
            .role
            .kinds()
            .iter()
            .map(|kind| format!("{kind} (group {:?})", kind.group()))
            .collect();
        let message = format!(
            "Envoy Gateway reads no {kind:?} of group {group:?} here, so the reference would not be resolved. Name one of: {}",
            readable.join(", ")
        );
        served(subject)
            .doubted_unless(!reference.role.is_backend() && !has_alternative)
            .report(report, reference.at, message);
    }
}

/// Whether some list of certificates or authorities has both usable and unusable entries.
fn has_mixed_list(subject: &Subject<'_>) -> bool {
    const AUTHORITIES: &[&str] = &[
        "validation.caCertificateRefs",
        "tls.caCertificateRefs",
        "tls.frontend.default.validation.caCertificateRefs",
        "tls.frontend.perPort.*.tls.validation.caCertificateRefs",
    ];
    let certificates = select(subject.spec, "listeners.*.tls.certificateRefs")
        .into_iter()
        .map(|list| (list, Role::ListenerCertificate));
    let authorities = select_all(subject.spec, AUTHORITIES)
        .into_iter()
        .map(|list| (list, Role::Authority(&[])));
    certificates.chain(authorities).any(|(list, role)| {
        let unread = list.items().filter(|at| {
            unread_kind(
                subject.kind,
                &Reference::resolve(subject, subject.namespace, *at, role),
            )
            .is_some()
        });
        (1..list.items().len()).contains(&unread.count())
    })
}

/// What the referent lacks, from the facts that the index keeps of it.
fn content_fault(reference: &Reference<'_>) -> Option<String> {
    let referent = reference
        .readable()
        .filter(|it| matches!(it.key.kind, Kind::Secret | Kind::ConfigMap))?;
    let (facts, keys) = (referent.spec, referent.spec.get("keys"));
    let kind = facts.get("type").str().unwrap_or("Opaque");
    let lacking = |key: &str| keys.value().and_then(|keys| keys.get(key)?.as_bool()) != Some(true);
    let needs = |key: &str| {
        lacking(key).then(|| format!("{referent} has no value under the key {key:?} (add one)"))
    };
    match reference.role {
        _ if kind == SDS_SECRET => None,
        Role::ListenerCertificate if kind != TLS_SECRET => {
            Some(format!("{referent} has the type {kind:?} (create it as {TLS_SECRET})"))
        }
        Role::ListenerCertificate | Role::ClientCertificate => needs("tls.crt").or_else(|| needs("tls.key")),
        Role::Authority(names) if keys.entries().count() != 1 && names.iter().all(|key| lacking(key)) => {
            needs(names.first()?)
        }
        Role::Text(key) if keys.entries().next().is_none() => needs(key),
        Role::Entry(key) => needs(key),
        Role::NamedEntry => reference.at.get("key").str().filter(|key| !keys.get(key).exists()).and_then(needs),
        Role::Passwords if facts.get("shaPasswords").bool() == Some(false) => needs(".htpasswd")
            .or(Some(format!("{referent} has passwords that are not {{SHA}} digests (create them with htpasswd -s)"))),
        Role::Passwords => needs(".htpasswd"),
        _ => None,
    }
}

static REFERENT_CONTENT: Rule = Rule {
    id: "envoy/referent-content",
    severity: Severity::Warning,
    summary: "A Secret or ConfigMap lacks the type, key or format that Envoy Gateway reads. Only files are checked, since a cluster's are never read.",
    effect: "The listener is not served, or the affected routes answer 500.",
    fix: "Store the value under the key that the message names. Certificates need the type `kubernetes.io/tls`, and passwords `{SHA}`.",
    upstream: ENVOY_GATEWAY,
};

fn content<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    let served = served(subject);
    for reference in references(subject)
        .iter()
        .filter(|_| served.involves_envoy())
    {
        let at = reference.at.get("name");
        if let Some(fault) = content_fault(reference) {
            report.add(
                at,
                format!("{fault}, so what depends on it would not be served"),
            );
        }
        for user in intermediaries(subject, reference) {
            if let Some(fault) = references::resolve(subject, &user)
                .iter()
                .find_map(content_fault)
            {
                report.add(
                    at,
                    format!("{user} applies here, and {fault}, so requests would fail"),
                );
            }
        }
    }
}
