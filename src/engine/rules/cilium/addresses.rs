//! CIDRs and addresses that pass the CRDs' patterns but not Go's parser.

use super::policy::DROPPED;
use super::{READ_IN_SOURCE, bgp, cilium, egress, lb_pool, net, pod_pool};
use crate::engine::graph::nodes::network_policy::validation::peers;
use crate::engine::model::cursor::Cursor;
use crate::engine::model::finding::Severity;
use crate::engine::model::kind::Kind;
use crate::engine::model::message::About;
use crate::engine::model::rule::Rule;
use crate::engine::rules::{Check, Report, Subject};

pub static CHECKS: &[Check] = &[
    Check::on(
        &INVALID_CIDR,
        &[
            Kind::CiliumNetworkPolicy,
            Kind::CiliumClusterwideNetworkPolicy,
            Kind::CiliumCIDRGroup,
            Kind::CiliumLoadBalancerIPPool,
            Kind::CiliumEgressGatewayPolicy,
            Kind::CiliumPodIPPool,
        ],
        invalid_cidr,
    ),
    Check::on(
        &INVALID_ADDRESS,
        &[
            Kind::CiliumLocalRedirectPolicy,
            Kind::CiliumEgressGatewayPolicy,
            Kind::CiliumBGPClusterConfig,
            Kind::CiliumBGPNodeConfigOverride,
        ],
        invalid_address,
    ),
];

static INVALID_CIDR: Rule = Rule {
    id: "cilium/invalid-cidr",
    severity: Severity::Error,
    summary: "A CIDR is malformed: it has a zero-padded number, an IPv6 group of over four \
              digits, or a zone.",
    effect: "Cilium drops a policy or a pool, and skips that entry of a CIDR group.",
    fix: "Write `address/length` with no padding and no zone.",
    upstream: "Cilium 1.20 (pre-release): run on network policies, and read in its source for the \
               other kinds.",
};

fn invalid_cidr<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    let spec = subject.spec;
    let mut check = |effect, at: Cursor<'a>| {
        let Some(text) = at.str().filter(|text| net::prefix(text).is_none()) else {
            return;
        };
        let message = format!("{text:?} is not a valid CIDR, so {effect}").help(
            "Write address/length with no zero-padded numbers and no zone, such as \
             \"10.8.0.0/16\".",
        );
        // Pod pools used to go through Go's older parser, which takes a padded length.
        let pads_length = || {
            text.split_once("/0")
                .is_some_and(|(ip, bits)| net::prefix(&format!("{ip}/{bits}")).is_some())
        };
        if subject.kind == Kind::CiliumPodIPPool && pads_length() {
            report.add_since(cilium(1, 20), at, message);
        } else {
            report.add(at, message);
        }
    };
    // Go cannot tell an empty string from a missing field.
    let is_set = |cidr: &Cursor<'_>| cidr.str() != Some("");
    match subject.kind {
        Kind::CiliumCIDRGroup => {
            spec.get("externalCIDRs")
                .items()
                .for_each(|cidr| check("Cilium would leave it out of the group", cidr));
        }
        Kind::CiliumLoadBalancerIPPool => {
            let cidrs = spec.get("blocks").items().map(|block| block.get("cidr"));
            cidrs
                .filter(is_set)
                .for_each(|cidr| check(lb_pool::NOT_LOADED, cidr));
        }
        Kind::CiliumEgressGatewayPolicy => {
            let cidrs = spec
                .get("destinationCIDRs")
                .items()
                .chain(spec.get("excludedCIDRs").items());
            cidrs.for_each(|cidr| check(DROPPED, cidr));
        }
        Kind::CiliumPodIPPool => {
            let cidrs = pod_pool::cidr_lists(spec).flat_map(Cursor::items);
            cidrs.for_each(|cidr| check(lb_pool::NOT_LOADED, cidr));
        }
        _ => {
            for cidr in peers::cidrs(subject.root) {
                check(DROPPED, cidr);
            }
        }
    }
}

static INVALID_ADDRESS: Rule = Rule {
    id: "cilium/invalid-address",
    severity: Severity::Error,
    summary: "An IP address is malformed: it has whitespace around it or a zero-padded number.",
    effect: "Cilium drops a local redirect or egress policy, leaves a BGP peer without an \
             address, or writes no BGP configuration for the node.",
    fix: "Write the address alone, with no spaces or padding.",
    upstream: READ_IN_SOURCE,
};

fn invalid_address<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    let spec = subject.spec;
    let mut check = |effect, at: Cursor<'a>| {
        if let Some(text) = at.str().filter(|text| net::address(text).is_none()) {
            let fix = "write the address alone, with no spaces or zero-padded numbers";
            report.add(
                at,
                format!("{text:?} is not a valid IP address, so {effect}").help(fix),
            );
        }
    };
    match subject.kind {
        Kind::CiliumLocalRedirectPolicy => check(
            DROPPED,
            spec.at(&["redirectFrontend", "addressMatcher", "ip"]),
        ),
        Kind::CiliumEgressGatewayPolicy => {
            let addresses = egress::gateways_in_use(spec).map(|gateway| gateway.get("egressIP"));
            addresses
                .filter(|address| address.str() != Some(""))
                .for_each(|address| check(DROPPED, address));
        }
        Kind::CiliumBGPClusterConfig => {
            bgp::peers(spec).for_each(|peer| {
                check(
                    "Cilium would never reach this peer",
                    peer.get("peerAddress"),
                )
            });
        }
        _ => {
            for instance in bgp::instances(spec) {
                check(
                    "Cilium would not update this node's BGP configuration",
                    instance.get("routerID"),
                );
            }
        }
    }
}
