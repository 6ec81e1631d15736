//! The rule about fields that the CRD has and the controller does not implement.

use super::features::{FEATURES, Gap};
use crate::engine::graph::CANDIDATES;
use crate::engine::graph::links::fleet::class_of;
use crate::engine::rules::prelude::*;

pub const KINDS: &[Kind] = routes_and![
    Gateway,
    ListenerSet,
    Backend,
    BackendTLSPolicy,
    BackendTrafficPolicy,
    ClientTrafficPolicy,
    EnvoyExtensionPolicy,
    EnvoyProxy,
    HTTPRouteFilter,
    SecurityPolicy,
];

pub static CHECKS: &[Check] = &[Check::on(&NOT_IMPLEMENTED, KINDS, not_implemented)];

static NOT_IMPLEMENTED: Rule = Rule {
    id: "controller/not-implemented",
    severity: Severity::Error,
    summary: "The CRD allows a field or value that this controller, at its version, does not \
              implement.",
    effect: "The controller ignores the field or refuses the object. It is an error only for a \
             listener that no release of the controller serves.",
    fix: "Remove it, or move to a release that has it.",
    upstream: "Envoy Gateway 1.4 to 1.9, Cilium 1.19 and 1.20, Traefik 3.1 to 3.7, GKE 1.36",
};

fn not_implemented<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    let linked = &subject.linked;
    for gap in FEATURES
        .gaps
        .iter()
        .filter(|gap| gap.of.kinds.contains(&subject.kind))
    {
        let certainty = linked.served_by(gap.controller);
        if certainty.is_related() {
            report_gap(subject, gap, certainty, report);
        }
    }
    // Envoy Gateway has every feature that is checked, whatever its classes list.
    if subject.kind == Kind::HTTPRoute && linked.served_by_envoy() != Certainty::Sure {
        undeclared(subject, report);
    }
}

fn report_gap<'a>(
    subject: &Subject<'a>,
    gap: &'static Gap,
    certainty: Certainty,
    report: &mut Report<'a>,
) {
    let places = gap.of.places(subject);
    // A class that lists its features is more up to date than the table.
    if places.is_empty() || gap.feature.is_some() && !declaring_classes(subject).is_empty() {
        return;
    }
    let profile = subject.linked.world.profile(gap.controller);
    if gap
        .since
        .is_some_and(|since| !profile.reaches(since).is_no())
    {
        return;
    }
    let outcome = gap.outcome.as_deref().unwrap_or("it would be ignored");
    let released = gap
        .since
        .filter(|since| Some(*since) <= gap.controller.newest());
    let advice = released.map(|since| format!(". It came in {since}"));
    for (at, path) in places {
        let message = format!(
            "{} does not implement {}, so {outcome}{}",
            profile.title(),
            gap.of.noun(at, path),
            advice.as_deref().unwrap_or_default()
        );
        report.add_for(certainty.doubted_unless(gap.refused), at, message);
    }
}

/// The classes of a route's Gateways that list their features.
fn declaring_classes<'a>(subject: &Subject<'a>) -> Vec<&'a Node> {
    let linked = &subject.linked;
    let gateways = linked
        .placements()
        .filter_map(|placement| placement.gateway);
    let classes = gateways.filter_map(|gateway| class_of(linked.world, gateway).found());
    let declares = |node: &&Node| node.class().is_some_and(|class| !class.features.is_empty());
    let mut classes: Vec<_> = classes.take(CANDIDATES).filter(declares).collect();
    classes.sort_by_key(|class| &class.key);
    classes.dedup_by_key(|class| &class.key);
    classes
}

fn undeclared<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    for class in declaring_classes(subject) {
        let listed = class.class().map(|it| &*it.features).unwrap_or_default();
        let lacking = FEATURES.declared.iter();
        for declared in lacking.filter(|it| listed.iter().all(|name| *name != it.feature)) {
            for (at, path) in declared.of.places(subject) {
                let message = format!(
                    "{class} does not list {} among its supportedFeatures, so {} would be ignored \
                     or refused",
                    declared.feature,
                    declared.of.noun(at, path)
                );
                report.warn(at, message.about(&class.key));
            }
        }
    }
}
