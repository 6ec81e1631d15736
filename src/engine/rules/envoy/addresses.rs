//! The rule about IP addresses and ranges that a schema lets through.

use std::net::IpAddr;

use super::infra::kubernetes;
use super::traffic_policy::rate_limit_selectors;
use crate::engine::rules::prelude::*;

pub static CHECKS: &[Check] = &[Check::on(
    &ADDRESS_SYNTAX,
    &[
        Kind::EnvoyProxy,
        Kind::SecurityPolicy,
        Kind::BackendTrafficPolicy,
    ],
    syntax,
)];

/// As Go reads it, which allows zeros before the prefix length but not in the address.
fn is_cidr(text: &str) -> bool {
    let Some((address, length)) = text.split_once('/') else {
        return false;
    };
    let Ok(address) = address.parse::<IpAddr>() else {
        return false;
    };
    !length.starts_with('+')
        && length
            .parse()
            .is_ok_and(|length| ipnet::IpNet::new(address, length).is_ok())
}

static ADDRESS_SYNTAX: Rule = Rule {
    id: "envoy/address-syntax",
    severity: Severity::Error,
    summary: "An address range is not a CIDR, or `loadBalancerIP` is not an IPv4 address.",
    effect: "Gateways with the EnvoyProxy are refused (InvalidParameters), or the policy is \
             Invalid.",
    fix: "Write a prefix length, such as `/32` for one address, and no leading zeros. Host bits \
          are fine.",
    upstream: ENVOY_GATEWAY,
};

fn syntax<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    let service = kubernetes(subject.spec).map(|provider| provider.get("envoyService"));
    let ranges = service
        .into_iter()
        .flat_map(|service| service.get("loadBalancerSourceRanges").items());
    let clients = select(
        subject.spec,
        "authorization.rules.*.principal.clientCIDRs.*",
    );
    let limited =
        rate_limit_selectors(subject.spec).map(|selector| selector.at(&["sourceCIDR", "value"]));
    for at in ranges.chain(clients).chain(limited) {
        if let Some(text) = at.str().filter(|text| !is_cidr(text)) {
            report.add(
                at,
                format!(
                    "{text:?} is not a CIDR, so Envoy Gateway would refuse this {}",
                    subject.kind
                )
                .help("Write an address and a prefix length, such as 192.0.2.7/32."),
            );
        }
    }
    if let Some(at) = service.map(|service| service.get("loadBalancerIP"))
        && let Some(text) = at.str().filter(|text| {
            !text
                .parse::<IpAddr>()
                .is_ok_and(|address| address.to_canonical().is_ipv4())
        })
    {
        report.add(
            at,
            format!(
                "{text:?} is not an IPv4 address, so Envoy Gateway would refuse this EnvoyProxy"
            )
            .help("Write four numbers without leading zeros."),
        );
    }
}
