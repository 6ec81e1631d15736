//! Rules about how GatewayClasses and Gateways name their EnvoyProxy.

use crate::engine::graph::acceptance::gateway::{has_parameters_while_merged, missing_parameters};
use crate::engine::model::kind::ENVOY_GROUP;
use crate::engine::rules::prelude::*;

const OWNERS: &[Kind] = &[Kind::GatewayClass, Kind::Gateway];

pub static CHECKS: &[Check] = &[
    Check::on(&PARAMETERS_KIND, OWNERS, wrong_kind),
    Check::across(&PARAMETERS_MISSING, OWNERS, missing),
    Check::across(&MERGED_GATEWAY_PARAMETERS, &[Kind::Gateway], while_merged),
];

static PARAMETERS_KIND: Rule = Rule {
    id: "envoy/parameters-kind",
    severity: Severity::Error,
    summary: "`parametersRef` names something other than an EnvoyProxy.",
    effect: "The class or the Gateway is refused (InvalidParameters).",
    fix: "Write group `gateway.envoyproxy.io` and kind `EnvoyProxy`.",
    upstream: ENVOY_GATEWAY,
};

fn wrong_kind<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    let kind = subject.kind;
    let reference = match kind {
        Kind::Gateway => subject.spec.at(&["infrastructure", "parametersRef"]),
        _ => subject.spec.get("parametersRef"),
    };
    for (field, wanted) in [("kind", Kind::EnvoyProxy.name()), ("group", ENVOY_GROUP)] {
        let at = reference.get(field);
        if let Some(given) = at.str().filter(|given| *given != wanted) {
            let message = format!(
                "Envoy Gateway takes no parameters of {field} {given:?}, so it would refuse this \
                 {kind}"
            )
            .help(format!("Write group {ENVOY_GROUP} and kind EnvoyProxy."));
            report.add_for(subject.linked.served_by_envoy(), at, message);
            return;
        }
    }
}

static PARAMETERS_MISSING: Rule = Rule {
    id: "envoy/parameters-missing",
    severity: Severity::Warning,
    summary: "The EnvoyProxy that `parametersRef` names does not exist.",
    effect: "The class or the Gateway is refused (InvalidParameters).",
    fix: "Create the EnvoyProxy first. On a GatewayClass write its `namespace`, which otherwise \
          is `default`.",
    upstream: ENVOY_GATEWAY,
};

fn missing<'a>(linked: &Linked<'a>, report: &mut Report<'a>) {
    if let Some(parameters) = linked.node.parameters().found()
        && let Some(key) = missing_parameters(linked.world, linked.node)
    {
        let kind = linked.node.kind();
        let message = format!("{key} does not exist, so this {kind} would be refused")
            .help("Create it, or correct the name and namespace.");
        report.add_for(
            linked.served_by_envoy(),
            parameters.place.field("name"),
            message.about(key),
        );
    }
}

static MERGED_GATEWAY_PARAMETERS: Rule = Rule {
    id: "envoy/merged-gateway-parameters",
    severity: Severity::Warning,
    summary: "A Gateway has parameters of its own, while its class merges all Gateways into one \
              fleet.",
    effect: "The Gateway is refused.",
    fix: "Remove `infrastructure.parametersRef`, or use a class without `mergeGateways`.",
    upstream: ENVOY_GATEWAY,
};

fn while_merged<'a>(linked: &Linked<'a>, report: &mut Report<'a>) {
    if let Some(parameters) = linked.node.parameters().found()
        && let Some(class) = linked
            .node
            .gateway()
            .and_then(|gateway| gateway.class.as_ref())
        && has_parameters_while_merged(linked.world, linked.node)
    {
        let message = "the class merges Gateways into one fleet, so a Gateway with parameters of \
                       its own would be refused"
            .help("Remove parametersRef, or use another class.");
        report.add_for(
            linked.served_by_envoy(),
            parameters.place,
            message.about(class),
        );
    }
}
