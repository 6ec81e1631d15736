//! Label selectors, wherever Cilium's kinds have them.

use super::{egress, policy};
use crate::engine::graph::nodes::network_policy::validation::Faults;
use crate::engine::graph::nodes::network_policy::validation::dialect::SelectorDialect;
use crate::engine::graph::nodes::network_policy::validation::selectors::{self, Consequence};
use crate::engine::model::finding::Severity;
use crate::engine::model::kind::Kind;
use crate::engine::model::rule::Rule;
use crate::engine::rules::{Check, Report, Subject};

pub static CHECKS: &[Check] = &[Check::on(
    &INVALID_SELECTOR,
    &[
        Kind::CiliumNetworkPolicy,
        Kind::CiliumClusterwideNetworkPolicy,
        Kind::CiliumLoadBalancerIPPool,
        Kind::CiliumL2AnnouncementPolicy,
        Kind::CiliumEgressGatewayPolicy,
        Kind::CiliumLocalRedirectPolicy,
        Kind::CiliumBGPClusterConfig,
        Kind::CiliumBGPPeerConfig,
        Kind::CiliumBGPAdvertisement,
    ],
    invalid_selector,
)];

static INVALID_SELECTOR: Rule = Rule {
    id: "cilium/invalid-selector",
    severity: Severity::Error,
    summary: "A selector has a malformed label key or value, or values that do not suit its \
              operator.",
    effect: "Cilium drops a network policy, L2 policy or BGP cluster config. An IP pool fails to \
             allocate, and a BGP peer config or advertisement fails to reconcile. The selectors \
             of egress gateways, local redirects and `k8sServiceSelector` are not validated when \
             Cilium loads them, so there this is a warning.",
    fix: "Use Kubernetes label syntax. Give `In` and `NotIn` values, and `Exists` and \
          `DoesNotExist` none. Only policies may put a source such as `k8s:` before a key.",
    upstream: "Cilium 1.20 (pre-release), whose code was run on such selectors. Some malformed \
               keys passed in older releases, and only warn there.",
};

fn invalid_selector<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    let spec = subject.spec;
    let mut faults = Faults::default();
    let mut check =
        |dialect, effect, selector| selectors::check(dialect, effect, selector, &mut faults);
    let mut breaks = |effect, selector| {
        check(
            SelectorDialect::Kubernetes,
            Consequence::Breaks(effect),
            selector,
        )
    };
    match subject.kind {
        Kind::CiliumLoadBalancerIPPool => {
            breaks(
                "Cilium would fail to give an address to Services that reach this pool",
                spec.get("serviceSelector"),
            );
        }
        Kind::CiliumL2AnnouncementPolicy => {
            ["nodeSelector", "serviceSelector"]
                .into_iter()
                .for_each(|field| breaks(policy::DROPPED, spec.get(field)));
        }
        Kind::CiliumBGPClusterConfig => breaks(
            "Cilium would configure BGP on no node",
            spec.get("nodeSelector"),
        ),
        Kind::CiliumBGPPeerConfig => {
            for family in spec.get("families").items() {
                breaks(
                    "Cilium would fail to advertise routes to these peers",
                    family.get("advertisements"),
                );
            }
        }
        Kind::CiliumBGPAdvertisement => {
            for advertisement in super::bgp::selecting_advertisements(spec) {
                breaks(
                    "Cilium would fail to advertise these routes",
                    advertisement.get("selector"),
                );
            }
        }
        Kind::CiliumEgressGatewayPolicy => {
            let of_sources = spec
                .get("selectors")
                .items()
                .flat_map(|source| source.entries().map(|(_, at)| at));
            let of_gateways =
                egress::gateways_in_use(spec).map(|gateway| gateway.get("nodeSelector"));
            of_sources.chain(of_gateways).for_each(|selector| {
                check(SelectorDialect::Sourced, Consequence::Unvalidated, selector)
            });
        }
        Kind::CiliumLocalRedirectPolicy => {
            check(
                SelectorDialect::Sourced,
                Consequence::Unvalidated,
                spec.at(&["redirectBackend", "localEndpointSelector"]),
            );
        }
        _ => selectors::of_policy(subject.root, &mut faults),
    }
    policy::report_faults(faults, report);
}
