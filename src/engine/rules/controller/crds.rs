//! The rule about controllers that need a version of a CRD which is not served.

use super::features::{CrdNeed, FEATURES};
use crate::engine::graph::nodes::installation::Installation;
use crate::engine::model::lookup::Completeness;
use crate::engine::rules::prelude::*;

const WORKLOADS: &[Kind] = &[Kind::Deployment, Kind::DaemonSet];

pub static CHECKS: &[Check] = &[Check::on(&CRD_NOT_SERVED, WORKLOADS, not_served)];

static CRD_NOT_SERVED: Rule = Rule {
    id: "controller/crd-not-served",
    severity: Severity::Warning,
    summary: "A controller's release reads a version of a Gateway API kind that the CRD does not \
              serve.",
    effect: "The controller does not start, or ignores every object of that kind.",
    fix: "Upgrade the Gateway API CRDs first. Helm does not upgrade the CRDs of a chart.",
    upstream: "Envoy Gateway 1.6 to 1.9, Traefik 3.7",
};

fn needs(installation: &Installation) -> impl Iterator<Item = &'static CrdNeed> {
    // Traefik reads Gateway API only when its flags say so.
    let reads_them =
        installation.controller != Controller::Traefik || installation.lists_every_switch;
    let version = installation.version.filter(|_| reads_them);
    FEATURES.crds.iter().filter(move |need| {
        need.controller == installation.controller
            && version.is_some_and(|version| need.releases.contains(&version))
    })
}

/// The kinds whose CRDs this rule reads for a node.
pub fn needed_kinds(node: &Node) -> impl Iterator<Item = Kind> {
    let needs = node.installations.iter().flat_map(needs);
    needs.flat_map(|need| need.kinds.iter().copied())
}

fn not_served<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    let world = subject.linked.world;
    for installation in &subject.linked.node.installations {
        for need in needs(installation) {
            let lacking = need
                .kinds
                .iter()
                .filter(|kind| is_lacking(world, need, **kind));
            let names: Vec<_> = lacking.map(|kind| kind.name()).collect();
            let Some(release) = installation.version.filter(|_| !names.is_empty()) else {
                continue;
            };
            let outcome = match need.optional {
                true => "it would ignore those objects",
                false => "it would serve no Gateway",
            };
            let message = format!(
                "{} {release} reads {} as {}, which the CRDs do not serve, so {outcome}",
                need.controller,
                names.join(" and "),
                need.version
            )
            .help("Upgrade the Gateway API CRDs first.");
            report.add(installation.place.field("image"), message);
        }
    }
}

fn is_lacking(world: World<'_>, need: &CrdNeed, kind: Kind) -> bool {
    let catalog = world.catalog;
    if need.optional && !world.graph.has_any(kind) {
        return false;
    }
    match catalog.loaded(kind.group(), kind.name()) {
        Some(crd) => !crd
            .versions
            .iter()
            .any(|it| it.served && it.name == need.version),
        // Files may hold only some of the CRDs, and a cluster's group may not be watched.
        None => {
            catalog.cluster_completeness == Completeness::Complete
                && catalog.loaded(kind.group(), Kind::Gateway.name()).is_some()
        }
    }
}
