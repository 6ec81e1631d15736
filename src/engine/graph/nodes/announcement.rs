//! What tells the network about load balancer addresses: L2 policies and BGP advertisements.

use crate::engine::model::cursor::Cursor;
use crate::engine::model::labels::Selector;

const MOST_ENTRIES: usize = 256;

#[derive(Clone, Debug, PartialEq)]
pub struct Announcement {
    /// The Services whose load balancer addresses it announces.
    pub services: Box<[Selector]>,
    /// It announces from some nodes only.
    pub is_pinned: bool,
}

impl Announcement {
    pub fn of_l2_policy(spec: Cursor<'_>) -> Self {
        let switch = spec.get("loadBalancerIPs");
        let is_off = switch.is_absent() || switch.bool() == Some(false);
        let services = Selector::read(spec.get("serviceSelector"));
        Self {
            services: (!is_off).then_some(services).into_iter().collect(),
            is_pinned: !Selector::read(spec.get("nodeSelector"))
                .requirements
                .is_empty(),
        }
    }

    pub fn of_bgp_advertisement(spec: Cursor<'_>) -> Self {
        let entries = spec.get("advertisements").items().take(MOST_ENTRIES);
        let selectors = entries
            .filter(is_of_load_balancers)
            .map(|entry| entry.get("selector"));
        // Unlike in an L2 policy, no selector means no Service.
        let services = selectors
            .filter(|selector| !selector.is_absent())
            .map(Selector::read);
        Self {
            services: services.collect(),
            is_pinned: false,
        }
    }
}

fn is_of_load_balancers(entry: &Cursor<'_>) -> bool {
    let mut addresses = entry.at(&["service", "addresses"]).items();
    entry.get("advertisementType").str() == Some("Service")
        && addresses.any(|sort| sort.str().is_none_or(|sort| sort == "LoadBalancerIP"))
}

/// A CiliumBGPPeerConfig.
#[derive(Clone, Debug, PartialEq)]
pub struct PeerConfig {
    /// The advertisements that each family sends.
    pub advertisements: Box<[Selector]>,
}

impl PeerConfig {
    pub fn read(spec: Cursor<'_>) -> Self {
        let families = spec.get("families").items().take(MOST_ENTRIES);
        let selectors = families.map(|family| family.get("advertisements"));
        Self {
            advertisements: selectors
                .filter(|selector| !selector.is_absent())
                .map(Selector::read)
                .collect(),
        }
    }
}
