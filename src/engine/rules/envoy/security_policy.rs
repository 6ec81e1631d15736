//! Rules about how a SecurityPolicy fits the listeners and proxies that it lands on.

use crate::engine::graph::links::attachment::Placement;
use crate::engine::graph::links::fleet::proxy_setting;
use crate::engine::graph::links::targets::policy_over;
use crate::engine::graph::nodes::listener::{Listener, Protocol};
use crate::engine::graph::nodes::policy::target_kinds;
use crate::engine::graph::nodes::policy_settings::{
    ClientAddress, GeoField, PolicySettings, Security,
};
use crate::engine::model::place::Place;
use crate::engine::rules::prelude::*;

const POLICY: &[Kind] = &[Kind::SecurityPolicy];
const TCP_ADVICE: &str = "For TCP, keep only authorization by clientCIDRs";

pub static CHECKS: &[Check] = &[
    Check::across(&SECURITY_POLICY_ON_TCP, POLICY, on_tcp_listener),
    Check::on(&SECURITY_POLICY_ON_TCP, POLICY, on_tcp_route),
    Check::across(&GEOIP_PREREQUISITE, POLICY, geoip),
];

fn http_only_settings(policy: &Node) -> &[Place] {
    policy
        .security()
        .map(|security| &*security.http_only)
        .unwrap_or_default()
}

static SECURITY_POLICY_ON_TCP: Rule = Rule {
    id: "envoy/security-policy-on-tcp",
    severity: Severity::Error,
    summary: "A policy on a TCPRoute or a TCP listener uses more than authorization by client \
              address.",
    effect: "On a TCPRoute the policy is Invalid, and on a listener those settings protect \
             nothing. It is an error when every target is a TCPRoute.",
    fix: "Keep only `authorization` with `clientCIDRs` in a policy for TCP.",
    upstream: ENVOY_GATEWAY,
};

fn on_tcp_route<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    let is_tcp_route = |kind| kind == Some(Kind::TCPRoute);
    if !target_kinds(subject.spec).any(is_tcp_route) {
        return;
    }
    let is_only_for_tcp =
        target_kinds(subject.spec).all(is_tcp_route) && !subject.spec.is_partial();
    for at in http_only_settings(subject.linked.node) {
        let message = format!(
            "this setting needs HTTP, so the policy would be Invalid for the TCPRoute. \
             {TCP_ADVICE}"
        );
        report.add_for(
            Certainty::Sure.doubted_unless(is_only_for_tcp),
            *at,
            message,
        );
    }
}

fn on_tcp_listener<'a>(linked: &Linked<'a>, report: &mut Report<'a>) {
    for outer in linked.merge_parents() {
        let parent = outer.policy;
        if outer.route_kind == Kind::TCPRoute && !http_only_settings(parent).is_empty() {
            let message = format!(
                "{parent} has settings that need HTTP, so merged with it this policy would be \
                 Invalid for the TCPRoute"
            )
            .help("Remove mergeType.");
            report.warn(
                linked.node.spec.field("mergeType"),
                message.about(&parent.key),
            );
        }
    }
    let settings = http_only_settings(linked.node);
    let is_on_tcp_route = || {
        linked
            .targets()
            .iter()
            .any(|target| target.key.kind == Kind::TCPRoute)
    };
    if settings.is_empty() || is_on_tcp_route() {
        return;
    }
    if let Some(placement) = linked.target_placements().find(is_all_tcp) {
        for at in settings {
            let message = format!(
                "this setting needs HTTP, so it would not protect the TCP listener. {TCP_ADVICE}"
            );
            report.warn(*at, message.about(&placement.owner.key));
        }
    }
}

fn is_all_tcp(placement: &Placement<'_>) -> bool {
    !placement.listeners.is_empty()
        && placement
            .listeners
            .iter()
            .all(|listener| listener.speaks(Protocol::Tcp))
}

static GEOIP_PREREQUISITE: Rule = Rule {
    id: "envoy/geoip-prerequisite",
    severity: Severity::Warning,
    summary: "Authorization by location lacks its database, or a way to find the client's address.",
    effect: "The policy is Invalid, and its routes answer 500.",
    fix: "Add the database under `geoIP` in the EnvoyProxy, and `clientIPDetection` without \
          `trustedCIDRs` in a ClientTrafficPolicy.",
    upstream: ENVOY_GATEWAY,
};

fn geoip<'a>(linked: &Linked<'a>, report: &mut Report<'a>) {
    let Some(security) = linked
        .node
        .security()
        .filter(|security| !security.geo_fields.is_empty())
    else {
        return;
    };
    for placement in linked.target_placements() {
        if let Some((at, fault)) = geoip_fault(linked.world, security, &placement) {
            let message = format!("{fault}, so the policy would be Invalid");
            report.add(at, message.about(&placement.owner.key));
            return;
        }
    }
}

fn geoip_fault<'a>(
    world: World<'a>,
    security: &Security,
    placement: &Placement<'a>,
) -> Option<(Place, String)> {
    let gateway = placement.gateway?;
    for (at, field) in &security.geo_fields {
        if let Some(fault) = missing_database(world, gateway, field) {
            return Some((*at, fault));
        }
    }
    let (first_location, _) = security.geo_fields.first()?;
    let mut listeners = placement
        .listeners
        .iter()
        .filter(|listener| listener.carries_http());
    let fault = listeners.find_map(|listener| detection_fault(world, placement, listener))?;
    Some((*first_location, fault))
}

fn missing_database(world: World<'_>, gateway: &Node, field: &GeoField) -> Option<String> {
    let is_missing = |database: &&str| {
        proxy_setting(world, gateway, |proxy| proxy.geo_database(database)).is_absent()
    };
    let name = field.name;
    let usual = field.databases.first()?;
    field.databases.iter().all(is_missing).then(|| {
        format!(
            "the EnvoyProxy of {gateway} has no database for {name} (add \
             geoIP.provider.maxMind.{usual})"
        )
    })
}

fn detection_fault<'a>(
    world: World<'a>,
    placement: &Placement<'a>,
    listener: &Listener,
) -> Option<String> {
    let kind = Kind::ClientTrafficPolicy;
    if !world.graph.knows_all(kind) {
        return None;
    }
    let address =
        match policy_over(world, kind, placement, listener).and_then(Node::policy_settings) {
            Some(PolicySettings::Client(client)) => client.address,
            _ => ClientAddress::NotDetected,
        };
    let fault = match address {
        ClientAddress::NotDetected => "has no clientIPDetection (add it in a ClientTrafficPolicy)",
        ClientAddress::ByTrustedCidrs => {
            "finds the client by trustedCIDRs, which location lookups cannot use (write \
             numTrustedHops)"
        }
        ClientAddress::Detected => return None,
    };
    Some(format!(
        "listener {:?} of {} {fault}",
        listener.name(),
        placement.owner
    ))
}
