//! Which findings of an audit to look at first.

/// Rules that mean that requests or connections fail now. Most of them only warn, since the cause
/// lies in another object, so their severity cannot tell.
const STOP_TRAFFIC: &[&str] = &[
    "cilium/bgp-peer-config-missing",
    "cilium/l2-announces-nothing",
    "cilium/lb-pool-overlap",
    "envoy/backend-unusable",
    "envoy/filter-unsupported",
    "envoy/l4-route-rule-count",
    "envoy/listener-port-sharing",
    "envoy/listener-unsupported",
    "envoy/parameters-missing",
    "envoy/referent-content",
    "gateway/backend-missing",
    "gateway/backend-port-missing",
    "gateway/class-missing",
    "gateway/hostname-no-overlap",
    "gateway/listener-conflict",
    "gateway/listener-tls-missing",
    "gateway/listenerset-not-allowed",
    "gateway/parent-missing",
    "gateway/parent-section-missing",
    "gateway/reference-not-granted",
    "gateway/referent-missing",
    "gateway/route-not-allowed",
    "gateway/rule-without-backend",
    "traffic/address-in-no-pool",
    "traffic/address-not-announced",
    "traffic/address-taken",
    "traffic/api-server-blocked",
    "traffic/client-blocked",
    "traffic/deny-closes-all",
    "traffic/dns-blocked",
    "traffic/fqdn-without-dns-rule",
    "traffic/listener-blocked",
    "traffic/redirect-loop",
    "traffic/route-blocked",
    "traffic/service-port-opened",
    "traffic/service-selects-no-workload",
    "traffic/target-port-missing",
];

/// The most urgent comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Urgency {
    StopsTraffic,
    OtherFault,
    BeforeUpgrade,
}

impl Urgency {
    pub fn of(rule: &str) -> Self {
        match family(rule) {
            _ if STOP_TRAFFIC.contains(&rule) => Self::StopsTraffic,
            "deprecated" | "upgrade" => Self::BeforeUpgrade,
            _ => Self::OtherFault,
        }
    }
}

pub fn family(rule: &str) -> &str {
    rule.split_once('/').map_or(rule, |(family, _)| family)
}

#[cfg(test)]
mod tests {
    use super::STOP_TRAFFIC;
    use crate::engine::rules::table;

    #[test]
    fn each_listed_rule_exists() {
        for id in STOP_TRAFFIC {
            assert!(table::rules().any(|rule| rule.id == *id), "{id}");
        }
    }
}
