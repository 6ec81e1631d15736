//! The rule about references to kinds that no controller reads in their place.

use crate::engine::graph::nodes::reference::{Purpose, group_and_kind, sites};
use crate::engine::rules::prelude::*;

pub static CHECKS: &[Check] = &[Check::on(
    &REFERENCE_KIND,
    &[Kind::Gateway, Kind::ListenerSet, Kind::BackendTLSPolicy],
    wrong_kind,
)];

static REFERENCE_KIND: Rule = Rule {
    id: "gateway/reference-kind",
    severity: Severity::Warning,
    summary: "A certificate or an authority is of a kind in the core group that holds neither.",
    effect: "The reference is not resolved. Kinds of other groups are left alone, since a \
             controller may read them.",
    fix: "Name a Secret for a certificate, and a ConfigMap for an authority.",
    upstream: "Gateway API 1.6",
};

fn wrong_kind<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    for (at, purpose) in sites(subject.kind, subject.spec) {
        let Some(("" | "core", kind)) = group_and_kind(at, purpose) else {
            continue;
        };
        let usual = match purpose {
            _ if purpose.kinds().iter().any(|known| known.name() == kind) => continue,
            Purpose::ListenerCertificate | Purpose::ClientCertificate => Kind::Secret,
            Purpose::Authority(_) => Kind::ConfigMap,
            _ => continue,
        };
        // These have a rule of their own for it.
        let own_rules: &[_] = match purpose {
            Purpose::ListenerCertificate => &[
                Controller::EnvoyGateway,
                Controller::Cilium,
                Controller::Traefik,
            ],
            _ => &[Controller::EnvoyGateway],
        };
        if !subject.linked.served_by_any(own_rules).is_related() {
            let message = format!(
                "a {kind:?} of the core group cannot be used here, so the reference would not be \
                 resolved"
            )
            .help(format!("Name a {usual}."));
            report.add(at.get("kind"), message);
        }
    }
}
