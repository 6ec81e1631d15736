//! Rules about where telemetry goes, and what statistics are called.

use crate::engine::graph::links::referents::Referent;
use crate::engine::graph::nodes::reference::Purpose;
use crate::engine::rules::gateway::referents::port_fault;
use crate::engine::rules::prelude::*;

const ROUTE_OPERATORS: &[&str] = &[
    "ROUTE_NAME",
    "ROUTE_NAMESPACE",
    "ROUTE_KIND",
    "ROUTE_RULE_NAME",
];
const CLUSTER_OPERATORS: &[&str] = &[
    "ROUTE_NAME",
    "ROUTE_NAMESPACE",
    "ROUTE_KIND",
    "ROUTE_RULE_NAME",
    "ROUTE_RULE_NUMBER",
    "BACKEND_REFS",
];

pub static CHECKS: &[Check] = &[
    Check::across(
        &TELEMETRY_BACKEND_MISSING,
        &[Kind::EnvoyProxy],
        backend_missing,
    ),
    Check::on(
        &STAT_NAME_OPERATOR,
        &[Kind::EnvoyProxy, Kind::BackendTrafficPolicy],
        stat_names,
    ),
];

static TELEMETRY_BACKEND_MISSING: Rule = Rule {
    id: "envoy/telemetry-backend-missing",
    severity: Severity::Warning,
    summary: "The backend of an access log, metrics or tracing sink does not resolve.",
    effect: "Every Gateway that uses the EnvoyProxy is refused.",
    fix: "Create the backend first, or correct its name, namespace and port. It needs no \
          ReferenceGrant.",
    upstream: ENVOY_GATEWAY,
};

fn backend_missing<'a>(linked: &Linked<'a>, report: &mut Report<'a>) {
    for referent in linked.referents() {
        let reference = referent.reference;
        if reference.purpose == Purpose::TelemetrySink
            && let Some(key) = &reference.key
            && let Some((field, fault, advice)) = sink_fault(linked.node, referent)
        {
            let message =
                format!("{fault}, so every Gateway with this EnvoyProxy would be refused")
                    .help(advice);
            report.add(reference.place.field(field), message.about(key));
        }
    }
}

/// The field at fault, what is wrong, and what to do.
fn sink_fault(
    proxy: &Node,
    referent: &Referent<'_>,
) -> Option<(&'static str, String, &'static str)> {
    if let Some(key) = referent.missing() {
        let advice = "Create it first, or correct the name and namespace";
        return Some(("name", format!("{key} does not exist"), advice));
    }
    let node = referent.node.found()?;
    if node.service()?.is_external_name {
        let advice = "Use a Backend with an fqdn endpoint";
        return Some(("name", format!("{node} is of type ExternalName"), advice));
    }
    let fault = port_fault(proxy, referent)?;
    Some(("port", fault, "Write one of the Service's ports"))
}

static STAT_NAME_OPERATOR: Rule = Rule {
    id: "envoy/stat-name-operator",
    severity: Severity::Error,
    summary: "A statistics name has an operator that Envoy Gateway does not fill in, or a lone \
              `%`.",
    effect: "Gateways with the EnvoyProxy are refused (InvalidParameters), or the policy is \
             Invalid.",
    fix: "Use ROUTE_NAME, ROUTE_NAMESPACE, ROUTE_KIND and ROUTE_RULE_NAME. Cluster names also \
          take ROUTE_RULE_NUMBER and BACKEND_REFS.",
    upstream: ENVOY_GATEWAY,
};

fn stat_names<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    let (field, known) = match subject.kind {
        Kind::EnvoyProxy => ("clusterStatName", CLUSTER_OPERATORS),
        _ => ("routeStatName", ROUTE_OPERATORS),
    };
    let at = subject.spec.at(&["telemetry", "metrics", field]);
    let Some(name) = at.str() else { return };
    let signs = name.matches('%').count();
    let fault = match name
        .split('%')
        .skip(1)
        .step_by(2)
        .take(signs / 2)
        .find(|operator| !known.contains(operator))
    {
        Some(operator) => format!("{operator:?} is not an operator here"),
        None if signs == 1 => format!("the \"%\" in {name:?} is never closed"),
        None => return,
    };
    report.add(
        at,
        format!(
            "{fault}, so Envoy Gateway would refuse this {}",
            subject.kind
        )
        .help(format!(
            "Between percent signs, write one of {}.",
            known.join(", ")
        )),
    );
}
