//! Rules about the Kubernetes objects that Envoy Gateway generates from an EnvoyProxy.

mod patch;
mod shape;

pub use self::patch::unknown_patch_fields;
use super::values::{quantity, shown};
use crate::engine::model::grammars::is_dns_label;
use crate::engine::model::labels::label_faults;
use crate::engine::rules::prelude::*;

pub static CHECKS: &[Check] = &[
    Check::on(&INFRA_PATCH_TYPE, &[Kind::EnvoyProxy], patch::check_types),
    Check::on(&INFRA_PATCH_SHAPE, &[Kind::EnvoyProxy], patch::check_shapes),
    Check::on(&INFRA_INVALID, &[Kind::EnvoyProxy], invalid),
];

static INFRA_PATCH_SHAPE: Rule = Rule {
    id: "envoy/infra-patch-shape",
    severity: Severity::Error,
    summary: "An infrastructure patch cannot be merged, or leaves a container without an image.",
    effect: "The EnvoyProxy is accepted, and the workload is never created or updated.",
    fix: "Write the value as a map. Give list items their merge key, and new containers an image. \
          JSONMerge replaces whole lists.",
    upstream: ENVOY_GATEWAY,
};

static INFRA_PATCH_TYPE: Rule = Rule {
    id: "envoy/infra-patch-type",
    severity: Severity::Error,
    summary: "The `type` of an infrastructure patch is neither StrategicMerge nor JSONMerge.",
    effect: "Gateways with the EnvoyProxy are refused, or the DaemonSet is not rendered.",
    fix: "Write StrategicMerge or JSONMerge, with a fragment of the object as the value.",
    upstream: ENVOY_GATEWAY,
};

/// The Kubernetes settings of an EnvoyProxy, unless another provider is in use.
pub fn kubernetes(spec: Cursor<'_>) -> Option<Cursor<'_>> {
    let provider = spec.get("provider");
    Some(provider.get("kubernetes"))
        .filter(|settings| settings.exists() && provider.get("type").str() != Some("Host"))
}

type Fault<'a> = (Cursor<'a>, String);

fn workload_faults<'a>(provider: Cursor<'a>, workload: Cursor<'a>) -> Vec<Fault<'a>> {
    let mut faults: Vec<_> = label_faults(workload.at(&["pod", "labels"])).collect();
    let replicas = workload.get("replicas");
    let strategy = workload.get("strategy");
    if let Some(count) = replicas
        .int()
        .filter(|count| *count < 0 && provider.get("envoyHpa").is_absent())
    {
        faults.push((
            replicas,
            format!("{count} is not a number of replicas (write 0 or more)"),
        ));
    }
    if strategy.get("type").str() == Some("Recreate") && strategy.get("rollingUpdate").exists() {
        faults.push((
            strategy.get("rollingUpdate"),
            "the strategy Recreate takes no rollingUpdate (remove one of the two)".to_owned(),
        ));
    }
    for resources in workload
        .get("initContainers")
        .items()
        .chain([workload.get("container")])
        .map(|it| it.get("resources"))
    {
        for (name, request) in resources.get("requests").entries() {
            let limit = resources.at(&["limits", name]);
            // The margin absorbs the rounding of two spellings of one amount.
            if quantity(request)
                .zip(quantity(limit))
                .is_some_and(|(request, limit)| request > limit * (1.0 + 1e-12))
            {
                faults.push((
                    request,
                    format!(
                        "the request of {} is above the limit of {} (lower it)",
                        shown(request),
                        shown(limit)
                    ),
                ));
            }
        }
    }
    faults
}

fn service_faults(service: Cursor<'_>) -> Vec<Fault<'_>> {
    let at = service.get("name");
    let name = at.str().filter(|name| !is_dns_label(name));
    let name = name.map(|name| {
        (
            at,
            format!(
                "{name:?} is not a Service name (write up to 63 lower-case letters, digits and \
                 \"-\")"
            ),
        )
    });
    label_faults(service.get("labels")).chain(name).collect()
}

fn budget_faults(budget: Cursor<'_>) -> Vec<Fault<'_>> {
    let is_percentage = |text: &str| {
        text.strip_suffix('%')
            .and_then(|number| number.parse::<u8>().ok())
            .is_some_and(|number| number <= 100)
    };
    let is_wrong = |at: &Cursor<'_>| {
        at.str().is_some_and(|text| !is_percentage(text)) || at.int().is_some_and(i64::is_negative)
    };
    let wrong = [budget.get("minAvailable"), budget.get("maxUnavailable")]
        .into_iter()
        .filter(is_wrong);
    wrong
        .map(|at| {
            (
                at,
                format!(
                    "{} is neither a count nor a percentage (write a number without quotes, or 0% \
                     to 100%)",
                    shown(at)
                ),
            )
        })
        .collect()
}

static INFRA_INVALID: Rule = Rule {
    id: "envoy/infra-invalid",
    severity: Severity::Error,
    summary: "A setting makes a generated Deployment, DaemonSet, Service or disruption budget \
              invalid.",
    effect: "The EnvoyProxy is accepted, and the API server refuses the generated object. Beside \
             a patch, which may mend it, this is a warning.",
    fix: "Write the value as the generated object needs it. The message says how.",
    upstream: ENVOY_GATEWAY,
};

fn invalid<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    let Some(provider) = kubernetes(subject.spec) else {
        return;
    };
    for (field, settings) in provider.entries() {
        let faults = match field {
            "envoyDeployment" | "envoyDaemonSet" => workload_faults(provider, settings),
            "envoyService" => service_faults(settings),
            "envoyPDB" => budget_faults(settings),
            _ => continue,
        };
        for (at, fault) in faults {
            add_or_warn(
                report,
                !settings.get("patch").exists(),
                at,
                format!("{fault}, so the API server would refuse the generated object"),
            );
        }
    }
}
