//! Rules about Backend objects, and about backends that exist but that Envoy Gateway will not use.

use crate::engine::graph::acceptance::backend::{
    lacks_authority, may_be_accepted, why_unusable, works_on_a_host,
};
use crate::engine::graph::nodes::backend::address_faults;
use crate::engine::graph::nodes::policy::ServiceList;
use crate::engine::graph::nodes::route::RouteRule;
use crate::engine::rules::gateway::referents::BACKEND_USERS;
use crate::engine::rules::prelude::*;

pub static CHECKS: &[Check] = &[
    Check::on(&BACKEND_ADDRESS, &[Kind::Backend], address),
    Check::across(&BACKEND_TLS_WITHOUT_CA, &[Kind::Backend], tls_without_ca),
    Check::across(
        &BACKEND_UNUSABLE,
        routes_and![SecurityPolicy, EnvoyExtensionPolicy, EnvoyProxy],
        unusable,
    ),
    Check::across(&BACKEND_EXTERNAL_NAME, BACKEND_USERS, external_name),
];

static BACKEND_ADDRESS: Rule = Rule {
    id: "envoy/backend-address",
    severity: Severity::Error,
    summary: "A Backend's hostname is an IP address or no DNS name, or its IP address does not \
              parse.",
    effect: "The Backend is not accepted, and routes to it fail. One-label names and loopback \
             addresses work with the Host provider. So they are warnings, and pass where Envoy \
             Gateway is seen to use it.",
    fix: "Put names of two or more labels under `fqdn`, and addresses under `ip`.",
    upstream: ENVOY_GATEWAY,
};

fn address<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    for (at, text, fault) in address_faults(subject.spec) {
        if may_be_accepted(subject.linked.world, fault) {
            continue;
        }
        let message = format!("{text:?} {fault}, so the Backend would not be accepted");
        add_or_warn(report, !works_on_a_host(fault), at, message);
    }
}

static BACKEND_TLS_WITHOUT_CA: Rule = Rule {
    id: "envoy/backend-tls-without-ca",
    severity: Severity::Warning,
    summary: "A Backend has `tls`, but nothing says which authority to trust.",
    effect: "The Backend is not accepted, and routes to it fail.",
    fix: "Add `caCertificateRefs` or `wellKnownCACertificates`, here or in a BackendTLSPolicy.",
    upstream: ENVOY_GATEWAY,
};

fn tls_without_ca<'a>(linked: &Linked<'a>, report: &mut Report<'a>) {
    if let Some(backend) = linked.node.backend()
        && lacks_authority(linked.world, &linked.node.key, backend)
    {
        let message = "neither this nor a BackendTLSPolicy names an authority to trust, so the \
                       Backend would not be accepted"
            .help("Add caCertificateRefs or wellKnownCACertificates: System.");
        report.add(linked.node.spec.field("tls"), message);
    }
}

static BACKEND_UNUSABLE: Rule = Rule {
    id: "envoy/backend-unusable",
    severity: Severity::Warning,
    summary: "The Backend exists, but is invalid or of a type that cannot be used here.",
    effect: "The reference is not resolved, or the policy is Invalid.",
    fix: "Keep Unix sockets out of routes, give a DynamicResolver a rule of its own, and use one \
          address type per side service.",
    upstream: ENVOY_GATEWAY,
};

fn unusable<'a>(linked: &Linked<'a>, report: &mut Report<'a>) {
    let mut found = linked
        .referents()
        .iter()
        .filter_map(|referent| referent.node.found());
    if !found.any(|node| node.kind() == Kind::Backend) || !linked.served_by_envoy().is_related() {
        return;
    }
    for referent in linked.referents() {
        if let Some(backend) = referent.node.found()
            && let Some(reason) = why_unusable(
                linked.world,
                linked.node,
                referent.reference.purpose,
                backend,
            )
        {
            let message = format!("{backend} {reason}, so traffic meant for it would fail");
            report.add(
                referent.reference.place.field("name"),
                message.about(&backend.key),
            );
        }
    }
    for rule in linked.node.route_rules() {
        dynamic_in_company(linked.world, rule, report);
    }
    for list in linked
        .node
        .policy()
        .into_iter()
        .flat_map(|policy| &policy.service_lists)
    {
        mixed_addresses(linked.world, list, report);
    }
}

fn dynamic_in_company<'a>(world: World<'a>, rule: &RouteRule, report: &mut Report<'a>) {
    let dynamic = rule.backends.iter().find_map(|reference| {
        let node = world.find(reference.key.as_ref()).found()?;
        node.backend()?
            .is_dynamic_resolver
            .then_some((reference, node))
    });
    let Some((reference, backend)) = dynamic else {
        return;
    };
    let at = reference.place.field("name");
    let mut extensions = rule.extensions().filter_map(|key| world.find(key).found());
    let takes_host_from_path = |node: &&Node| {
        node.extension_filter()
            .is_some_and(|filter| filter.takes_host_from_path)
    };
    if rule.backends.len() > 1 {
        let message = format!(
            "{backend} is a DynamicResolver and has other backends beside it, so the rule would \
             fail"
        )
        .help("Give it a rule of its own.");
        report.add(at, message.about(&backend.key));
    } else if let Some(filter) = extensions.find(takes_host_from_path) {
        let message = format!(
            "{backend} is a DynamicResolver and {filter} takes the host from the path, so the \
             rule would fail"
        )
        .help("Rewrite the host another way.");
        report.add(at, message.about(&backend.key).about(&filter.key));
    }
}

/// The backends of a list make one Envoy cluster, which resolves either names or addresses.
fn mixed_addresses<'a>(world: World<'a>, list: &ServiceList, report: &mut Report<'a>) {
    let mut backends = list
        .backends
        .iter()
        .filter_map(|key| world.graph.get(key).found()?.backend());
    let has_names = backends.clone().any(|backend| backend.has_dns_name);
    if has_names && backends.any(|backend| backend.has_ip_address || backend.has_unix_socket) {
        let message = "these backends mix DNS names with other addresses, so the policy would be \
                       Invalid"
            .help("Use one address type for all of them.");
        report.add(list.place, message);
    }
}

static BACKEND_EXTERNAL_NAME: Rule = Rule {
    id: "envoy/backend-external-name",
    severity: Severity::Warning,
    summary: "The backend Service is of type ExternalName.",
    effect: "The reference is not resolved, and its share of the traffic fails.",
    fix: "Use an Envoy Gateway Backend with an `fqdn` endpoint.",
    upstream: ENVOY_GATEWAY,
};

fn external_name<'a>(linked: &Linked<'a>, report: &mut Report<'a>) {
    for referent in linked.referents() {
        if let Some(node) = referent.node.found()
            && node
                .service()
                .is_some_and(|service| service.is_external_name)
        {
            let message = format!(
                "{node} is of type ExternalName, which Envoy Gateway does not resolve, so traffic \
                 meant for it would fail"
            )
            .help("Use a Backend with an fqdn endpoint.");
            let at = referent.reference.place.field("name");
            report.add_for(linked.served_by_envoy(), at, message.about(&node.key));
        }
    }
}
