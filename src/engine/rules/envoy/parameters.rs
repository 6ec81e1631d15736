//! Rules about how GatewayClasses and Gateways name their EnvoyProxy.

use crate::engine::model::kind::ENVOY_GROUP;
use crate::engine::rules::gateway::controller::{is_merged, parameters_ref, proxy_key, served};
use crate::engine::rules::gateway::prelude::*;

const OWNERS: &[Kind] = &[Kind::GatewayClass, Kind::Gateway];

pub static CHECKS: &[Check] = &[
    Check::on(&PARAMETERS_KIND, OWNERS, wrong_kind),
    Check::on(&PARAMETERS_MISSING, OWNERS, missing),
    Check::on(&MERGED_GATEWAY_PARAMETERS, &[Kind::Gateway], while_merged),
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
    let reference = parameters_ref(&Object::under_review(subject));
    let wrong = [("kind", Kind::EnvoyProxy.name()), ("group", ENVOY_GROUP)]
        .into_iter()
        .find_map(|(field, wanted)| {
            reference
                .get(field)
                .str()
                .filter(|given| *given != wanted)
                .map(|given| (field, given))
        });
    if let Some((field, given)) = wrong {
        let message = format!(
            "Envoy Gateway takes no parameters of {field} {given:?}, so it would refuse this {}. Write group {ENVOY_GROUP} and kind EnvoyProxy",
            subject.kind
        );
        served(subject).report(report, reference.get(field), message);
    }
}

static PARAMETERS_MISSING: Rule = Rule {
    id: "envoy/parameters-missing",
    severity: Severity::Warning,
    summary: "The EnvoyProxy that `parametersRef` names does not exist.",
    effect: "The class or the Gateway is refused (InvalidParameters).",
    fix: "Create the EnvoyProxy first. On a GatewayClass write its `namespace`, which otherwise is `default`.",
    upstream: ENVOY_GATEWAY,
};

fn missing<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    let owner = Object::under_review(subject);
    if let Some(key) = proxy_key(&owner).filter(|key| key.find(subject).is_absent()) {
        let message = format!(
            "{key} does not exist, so this {} would be refused. Create it, or correct the name and namespace",
            subject.kind
        );
        served(subject).report(report, parameters_ref(&owner).get("name"), message);
    }
}

static MERGED_GATEWAY_PARAMETERS: Rule = Rule {
    id: "envoy/merged-gateway-parameters",
    severity: Severity::Warning,
    summary: "A Gateway has parameters of its own, while its class merges all Gateways into one fleet.",
    effect: "The Gateway is refused.",
    fix: "Remove `infrastructure.parametersRef`, or use a class without `mergeGateways`.",
    upstream: ENVOY_GATEWAY,
};

fn while_merged<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    let gateway = Object::under_review(subject);
    if parameters_ref(&gateway).exists() && is_merged(subject, &gateway) {
        let message = "the class merges Gateways into one fleet, so a Gateway with parameters of its own would be refused. Remove parametersRef, or use another class";
        served(subject).report(report, parameters_ref(&gateway), message);
    }
}
