//! Annotations for other controllers that stand on the wrong object, or lack their partner setting.

use std::sync::LazyLock;

use serde::Deserialize;

use crate::engine::graph::links::attachment::Placement;
use crate::engine::graph::links::fleet::proxy_setting;
use crate::engine::graph::links::targets::policy_over;
use crate::engine::graph::nodes::gateway::DNS_TARGETS;
use crate::engine::graph::nodes::listener::Protocol;
use crate::engine::graph::nodes::policy_settings::PolicySettings;
use crate::engine::languages::yaml;
use crate::engine::rules::prelude::*;

static MISPLACED: LazyLock<Vec<Misplaced>> = LazyLock::new(|| {
    let parsed = yaml::parse(include_str!("annotations.yaml")).unwrap_or_default();
    serde_json::from_value(parsed).unwrap_or_default()
});

const KINDS: &[Kind] = &[
    Kind::Service,
    Kind::Gateway,
    Kind::HTTPRoute,
    Kind::GRPCRoute,
    Kind::TLSRoute,
    Kind::TCPRoute,
    Kind::UDPRoute,
    Kind::Deployment,
    Kind::StatefulSet,
    Kind::DaemonSet,
];

pub static CHECKS: &[Check] = &[
    Check::on(&ANNOTATION_IGNORED, KINDS, annotation_ignored),
    Check::across(
        &PROXY_PROTOCOL_UNEXPECTED,
        &[Kind::Gateway],
        proxy_protocol_unexpected,
    ),
];

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct Misplaced {
    prefixes: Vec<String>,
    keys: Vec<String>,
    kinds: Vec<String>,
    service_types: Option<Vec<String>>,
    why: String,
    help: String,
}

impl Misplaced {
    fn is_about(&self, subject: &Subject<'_>, annotation: &str) -> bool {
        let has = |list: &[String], item: &str| list.iter().any(|own| own == item);
        let key = self
            .prefixes
            .iter()
            .find_map(|prefix| annotation.strip_prefix(prefix));
        let service_type = subject.spec.get("type").str_or("ClusterIP");
        key.is_some_and(|key| self.keys.is_empty() || has(&self.keys, key))
            && has(&self.kinds, subject.kind.name())
            && self
                .service_types
                .as_ref()
                .is_none_or(|types| service_type.is_some_and(|own| has(types, own)))
    }
}

static ANNOTATION_IGNORED: Rule = Rule {
    id: "addon/annotation-ignored",
    severity: Severity::Warning,
    summary: "An annotation for external-dns, cert-manager, ingress-nginx or a load balancer stands \
        on a kind of object that it is not read from.",
    effect: "It does nothing. The DNS record, the certificate, the login or the address is not what \
        it says.",
    fix: "Move it to the object that its controller reads.",
    upstream: "external-dns 0.22, cert-manager, ingress-nginx, MetalLB and Cilium",
};

/// A route that only repeats its Gateway's target does no harm.
fn differs_from_gateway(subject: &Subject<'_>, target: Cursor<'_>) -> bool {
    let mut gateways = subject
        .linked
        .placements()
        .filter_map(|it| it.owner.gateway())
        .peekable();
    gateways.peek().is_some()
        && gateways.all(|gateway| match &gateway.dns_target {
            Lookup::Found(own) => target.str().is_some_and(|it| it != own.as_str()),
            other => other.is_absent(),
        })
}

fn annotation_ignored<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    for (annotation, at) in subject.root.at(&["metadata", "annotations"]).entries() {
        if let Some(Misplaced { why, help, .. }) =
            MISPLACED.iter().find(|it| it.is_about(subject, annotation))
            && (!DNS_TARGETS.contains(&annotation) || differs_from_gateway(subject, at))
        {
            report.add(at, format!("this would do nothing, as {why}").help(help));
        }
    }
}

static PROXY_PROTOCOL_UNEXPECTED: Rule = Rule {
    id: "addon/proxy-protocol-unexpected",
    severity: Severity::Warning,
    summary: "An annotation tells the load balancer of an Envoy Gateway to send the PROXY protocol, \
        and no ClientTrafficPolicy tells a listener to expect it.",
    effect: "Envoy takes the header for the start of a request, so every connection fails.",
    fix: "Add a ClientTrafficPolicy with `proxyProtocol` for the Gateway, or remove the \
        annotation.",
    upstream: "Envoy Gateway 1.9; the load balancers of AWS, DigitalOcean and Hetzner",
};

fn proxy_protocol_unexpected<'a>(linked: &Linked<'a>, report: &mut Report<'a>) {
    const KIND: Kind = Kind::ClientTrafficPolicy;
    let Linked { world, node, .. } = *linked;
    let fleet = proxy_setting(world, node, |proxy| proxy.fleet.as_ref()).found();
    let of_service = fleet
        .and_then(|fleet| fleet.exposure.as_ref())
        .map(|it| &it.request);
    let mut requests = of_service
        .into_iter()
        .chain(node.gateway().map(|it| &it.request));
    if !requests.any(|request| request.sends_proxy_protocol)
        || linked.served_by_envoy() != Certainty::Sure
        || !world.graph.knows_all_in(KIND, &node.key.namespace)
        // A patch may add Envoy's own filter for it.
        || world.graph.has_any(Kind::EnvoyPatchPolicy)
    {
        return;
    }
    let placement = Placement::new(world, node, |listener| !listener.speaks(Protocol::Udp));
    let may_expect_it = |policy: &Node| !matches!(policy.policy_settings(), Some(PolicySettings::Client(it)) if !it.may_expect_proxy_protocol);
    let mut listeners = placement.listeners.iter();
    if let Some(listener) =
        listeners.find(|it| !policy_over(world, KIND, &placement, it).is_some_and(may_expect_it))
    {
        let message = "its load balancer sends the PROXY protocol and this listener does not expect it, so connections would fail";
        report.add(
            listener.place,
            message.help("Add a ClientTrafficPolicy with proxyProtocol for this Gateway"),
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_file_loads_and_names_only_kinds_that_are_checked() {
        assert!(!MISPLACED.is_empty());
        for name in MISPLACED.iter().flat_map(|entry| &entry.kinds) {
            assert!(KINDS.iter().any(|kind| kind.name() == name), "{name}");
        }
    }
}
