//! The rule about settings that Envoy Gateway accepts and then does nothing with.

use super::infra::{self, kubernetes};
use super::tls::may_read_client_tls;
use crate::engine::graph::links::serving;
use crate::engine::rules::prelude::*;

pub static CHECKS: &[Check] = &[Check::on(
    &FIELD_IGNORED,
    routes_and![
        EnvoyProxy,
        BackendTrafficPolicy,
        ClientTrafficPolicy,
        XBackendTrafficPolicy,
        BackendLBPolicy
    ],
    ignored,
)];

static FIELD_IGNORED: Rule = Rule {
    id: "envoy/field-ignored",
    severity: Severity::Warning,
    summary: "A setting has no effect on Envoy Gateway.",
    effect: "Nothing happens, and no status says so.",
    fix: "Remove the setting, or add what the message says that it needs.",
    upstream: ENVOY_GATEWAY,
};

fn ignored<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    let spec = subject.spec;
    match subject.kind {
        Kind::EnvoyProxy => {
            routing_type(spec, report);
            bootstrap(spec.get("bootstrap"), report);
            if let Some(provider) = kubernetes(spec) {
                workload(provider, report);
            }
        }
        Kind::BackendTrafficPolicy => {
            routing_type(spec, report);
            // Under mergeType, a bare entry is how a route turns off what its Gateway's policy
            // compresses.
            if spec.get("mergeType").is_absent() {
                for entry in spec.get("compressor").items() {
                    compressor(entry, report);
                }
            }
        }
        Kind::ClientTrafficPolicy => {
            if spec.get("tls").exists() && !may_read_client_tls(subject) {
                let message = "no targeted listener terminates TLS, so this would be ignored".help(
                    "Give the listener protocol: HTTPS and a certificate, whatever its port.",
                );
                report.add(spec.get("tls"), message);
            }
        }
        kind @ (Kind::XBackendTrafficPolicy | Kind::BackendLBPolicy) => {
            let message = format!("Envoy Gateway reads no {kind}, so this would do nothing")
                .help("Use its own BackendTrafficPolicy.");
            report.add_for(subject.linked.served_by_envoy(), spec, message);
        }
        _ => default_gateways(subject, report),
    }
}

fn default_gateways<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    let at = subject.spec.get("useDefaultGateways");
    if at.str().is_none_or(|scope| scope == "None") {
        return;
    }
    let envoy = if subject.spec.get("parentRefs").has_items() {
        subject.linked.served_by_envoy()
    } else {
        serving::of_every_class(subject.linked.world).by(Controller::EnvoyGateway)
    };
    let message = "Envoy Gateway has no default Gateways, so this would attach the route to \
                   nothing"
        .help("List the Gateways in parentRefs.");
    report.add_for(envoy, at, message);
}

fn routing_type<'a>(spec: Cursor<'a>, report: &mut Report<'a>) {
    let at = spec.get("routingType");
    if let Some(name) = at
        .str()
        .filter(|name| !matches!(*name, "Service" | "Endpoint"))
    {
        report.add(
            at,
            format!("{name:?} is not a routing type, so it would be ignored")
                .help("Write Service or Endpoint."),
        );
    }
}

fn bootstrap<'a>(bootstrap: Cursor<'a>, report: &mut Report<'a>) {
    let (field, needed) = match bootstrap.get("type").str_or("Replace") {
        Some("JSONPatch") => ("value", "Merge or Replace"),
        Some(_) => ("jsonPatches", "JSONPatch"),
        None => return,
    };
    let at = bootstrap.get(field);
    if at.exists() && !at.is_empty_list() {
        report.add(
            at,
            format!("{field} is read only when type is {needed}, so it would be ignored")
                .help("Remove it, or change the type."),
        );
    }
}

fn workload<'a>(provider: Cursor<'a>, report: &mut Report<'a>) {
    let (replicas, service) = (
        provider.at(&["envoyDeployment", "replicas"]),
        provider.get("envoyService"),
    );
    if replicas.exists() && provider.get("envoyHpa").exists() {
        report.add(
            replicas,
            "the autoscaler owns the number of replicas, so this would be ignored"
                .help("Use envoyHpa.minReplicas."),
        );
    }
    let class = service.get("loadBalancerClass");
    if let Some(kind) = service
        .get("type")
        .str()
        .filter(|kind| *kind != "LoadBalancer" && class.exists())
    {
        report.add(
            class,
            format!("a Service of type {kind:?} has no load balancer, so this would be ignored")
                .help("Remove it, or write type: LoadBalancer."),
        );
    }
    for (at, name) in infra::unknown_patch_fields(provider) {
        report.add(
            at,
            format!(
                "the patched object has no field {name:?} here, so it would be dropped. A patch \
                 starts at the top of the object, with metadata or spec"
            ),
        );
    }
}

fn compressor<'a>(entry: Cursor<'a>, report: &mut Report<'a>) {
    let is_named = |block: &&str| {
        entry
            .get("type")
            .str()
            .is_some_and(|name| name.eq_ignore_ascii_case(block))
    };
    if let Some(block) = ["gzip", "brotli", "zstd"]
        .into_iter()
        .find(is_named)
        .filter(|block| entry.get(block).is_absent())
    {
        report.add(
            entry,
            format!(
                "an entry without its {block} block is skipped, so nothing would be compressed \
                 this way"
            )
            .help(format!("Add {block}: {{}}.")),
        );
    }
}
