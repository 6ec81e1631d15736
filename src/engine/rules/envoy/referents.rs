//! Rules about what a reference may name, and what a Secret or ConfigMap must hold.

use crate::engine::graph::acceptance::reference::lacking_content;
use crate::engine::graph::links::referents::{Referent, intermediaries, referents};
use crate::engine::graph::nodes::reference::{Purpose, group_and_kind, sites};
use crate::engine::model::kind::{ENVOY_GROUP, GATEWAY_GROUP};
use crate::engine::model::select::select_all;
use crate::engine::rules::gateway::referents::REFERRERS;
use crate::engine::rules::prelude::*;

pub static CHECKS: &[Check] = &[
    Check::on(&REFERENCE_KIND, REFERRERS, wrong_kind),
    Check::across(&REFERENT_CONTENT, REFERRERS, content),
];

/// The group and kind of a reference that Envoy Gateway cannot follow.
fn unread_kind(owner: Kind, at: Cursor<'_>, purpose: Purpose) -> Option<(&str, &str)> {
    let (group, kind) = group_and_kind(at, purpose)?;
    let listed = purpose.kinds().iter().find(|known| known.name() == kind);
    let is_secret = listed.is_some() && group.is_empty();
    let is_unread = match purpose {
        _ if purpose.is_backend() => {
            let is_read = listed.is_some_and(|kind| group.is_empty() || group == kind.group());
            !is_read && !may_be_an_extensions(group)
        }
        Purpose::Authority(_) => listed.is_none(),
        Purpose::ListenerCertificate => !is_secret,
        // In its own kinds, Envoy Gateway looks for a Secret whatever the reference says.
        Purpose::ClientCertificate => owner == Kind::Gateway && !is_secret,
        _ => false,
    };
    is_unread.then_some((group, kind))
}

/// Any group of a project's own may be served by an extension server.
fn may_be_an_extensions(group: &str) -> bool {
    group.contains('.')
        && ![ENVOY_GROUP, GATEWAY_GROUP].contains(&group)
        && !group.ends_with("multicluster.x-k8s.io")
}

static REFERENCE_KIND: Rule = Rule {
    id: "envoy/reference-kind",
    severity: Severity::Error,
    summary: "A certificate, authority or backend reference names a kind that Envoy Gateway does \
              not read there.",
    effect: "The reference is not resolved. It is a warning for backends, and while another entry \
             of the list is usable. Backends in other projects' groups are left alone.",
    fix: "Name a Secret for a certificate; a Secret, ConfigMap or ClusterTrustBundle for an \
          authority; a Service, ServiceImport or Backend for a backend.",
    upstream: ENVOY_GATEWAY,
};

fn wrong_kind<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    let envoy = subject.linked.served_by_envoy();
    if !envoy.is_related() {
        return;
    }
    let mut has_alternative = None;
    for (at, purpose) in sites(subject.kind, subject.spec) {
        let Some((group, kind)) = unread_kind(subject.kind, at, purpose) else {
            continue;
        };
        // Envoy Gateway gets by on the other entries of a list, as long as one of them is usable.
        let has_alternative = *has_alternative.get_or_insert_with(|| has_mixed_list(subject));
        let readable = purpose
            .kinds()
            .iter()
            .map(|kind| format!("{kind} (group {:?})", kind.group()));
        let readable = readable.collect::<Vec<_>>().join(", ");
        let message = format!(
            "Envoy Gateway reads no {kind:?} of group {group:?} here, so the reference would not \
             be resolved"
        )
        .help(format!("Name one of: {readable}."));
        let is_fatal = !purpose.is_backend() && !has_alternative;
        report.add_for(envoy.doubted_unless(is_fatal), at, message);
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
    let is_mixed = |list: Cursor<'_>, purpose| {
        let unread = list
            .items()
            .filter_map(|at| unread_kind(subject.kind, at, purpose));
        (1..list.items().len()).contains(&unread.count())
    };
    let mut certificates = select(subject.spec, "listeners.*.tls.certificateRefs").into_iter();
    let mut authorities = select_all(subject.spec, AUTHORITIES).into_iter();
    certificates.any(|list| is_mixed(list, Purpose::ListenerCertificate))
        || authorities.any(|list| is_mixed(list, Purpose::Authority(&[])))
}

/// A Secret or ConfigMap, and what it lacks for its purpose.
fn content_fault<'a>(referent: Referent<'a>) -> Option<(&'a Key, String)> {
    let node = referent.node.found()?;
    let reference = referent.reference;
    let fault = lacking_content(node, reference.purpose, reference.entry.as_deref())?;
    Some((&node.key, fault))
}

static REFERENT_CONTENT: Rule = Rule {
    id: "envoy/referent-content",
    severity: Severity::Warning,
    summary: "A Secret or ConfigMap lacks the type, key or format that Envoy Gateway reads. Only \
              files are checked, since a cluster's are never read.",
    effect: "The listener is not served, or the affected routes answer 500.",
    fix: "Store the value under the key that the message names. Certificates need the type \
          `kubernetes.io/tls`, and passwords `{SHA}`.",
    upstream: ENVOY_GATEWAY,
};

fn content<'a>(linked: &Linked<'a>, report: &mut Report<'a>) {
    let is_envoys = || linked.served_by_envoy().is_related();
    for referent in linked.referents() {
        let at = referent.reference.place.field("name");
        if let Some((key, fault)) = content_fault(*referent)
            && is_envoys()
        {
            let message = format!("{fault}, so what depends on it would not be served");
            report.add(at, message.about(key));
        }
        for user in intermediaries(linked.world, *referent) {
            if let Some((key, fault)) = referents(linked.world, user).find_map(content_fault)
                && is_envoys()
            {
                let message = format!("{user} applies here, and {fault}, so requests would fail");
                report.add(at, message.about(&user.key).about(key));
            }
        }
    }
}
