//! Label selectors, wherever Cilium's kinds have them.

use super::labels::Dialect;
use super::{cilium, egress, policy};
use crate::engine::model::cursor::Cursor;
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

/// What a broken selector does to its object.
#[derive(Clone, Copy)]
enum Effect {
    Breaks(&'static str),
    /// Cilium loads the object without looking.
    Unvalidated,
}

struct Checker<'r, 'a> {
    report: &'r mut Report<'a>,
    dialect: Dialect,
    effect: Effect,
}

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
    let mut check = |dialect, effect, selector| {
        Checker {
            report,
            dialect,
            effect,
        }
        .selector(selector)
    };
    let mut breaks =
        |effect, selector| check(Dialect::Kubernetes, Effect::Breaks(effect), selector);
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
            of_sources
                .chain(of_gateways)
                .for_each(|selector| check(Dialect::Sourced, Effect::Unvalidated, selector));
        }
        Kind::CiliumLocalRedirectPolicy => {
            check(
                Dialect::Sourced,
                Effect::Unvalidated,
                spec.at(&["redirectBackend", "localEndpointSelector"]),
            );
        }
        _ => policy_selectors(subject, check),
    }
}

fn policy_selectors<'a>(subject: &Subject<'a>, mut check: impl FnMut(Dialect, Effect, Cursor<'a>)) {
    let dropped = Effect::Breaks(policy::DROPPED);
    for rule in policy::rules(subject) {
        check(Dialect::Sourced, dropped, rule.get("endpointSelector"));
        check(Dialect::Sourced, dropped, rule.get("nodeSelector"));
    }
    for item in policy::items(subject) {
        for selector in item
            .peers(policy::Peer::Endpoints)
            .items()
            .chain(item.peers(policy::Peer::Nodes).items())
        {
            check(Dialect::Sourced, dropped, selector);
        }
        for set in item.peers(policy::Peer::CidrSet).items() {
            check(Dialect::CidrGroup, dropped, set.get("cidrGroupSelector"));
        }
        for service in item.at.get("toServices").items() {
            check(
                Dialect::Sourced,
                Effect::Unvalidated,
                service.at(&["k8sServiceSelector", "selector"]),
            );
        }
    }
}

impl<'a> Checker<'_, 'a> {
    fn selector(&mut self, selector: Cursor<'a>) {
        for (key, value) in selector.get("matchLabels").entries() {
            self.key(key, value);
            self.value(value);
        }
        for expression in selector.get("matchExpressions").items() {
            if let Some(key) = expression.get("key").str() {
                self.key(key, expression.get("key"));
            }
            self.operator(expression.get("operator"), expression.get("values"));
            expression
                .get("values")
                .items()
                .for_each(|value| self.value(value));
        }
    }

    fn key(&mut self, key: &str, at: Cursor<'a>) {
        if self.dialect.accepts(key) {
            return;
        }
        let problem = format!("{key:?} is not a label key");
        let fix = if Dialect::Sourced.accepts(key) {
            "remove the source before the colon, which only policies understand"
        } else {
            "write up to 63 letters, digits and inner \"-\", \"_\" or \".\", after an optional \
             lower-case domain and \"/\""
        };
        match self.effect {
            Effect::Breaks(effect) if self.dialect.once_accepted(key) => {
                self.report
                    .add_since(cilium(1, 20), at, format!("{problem}, so {effect}; {fix}"));
            }
            _ => self.fault(at, &problem, fix),
        }
    }

    fn value(&mut self, at: Cursor<'a>) {
        if let Some(value) = at
            .str()
            .filter(|value| !crate::engine::model::grammars::is_label_value(value))
        {
            let fix = "write up to 63 letters, digits and inner \"-\", \"_\" or \".\" (there are \
                       no wildcards)";
            self.fault(at, &format!("{value:?} is not a label value"), fix);
        }
    }

    fn operator(&mut self, operator: Cursor<'a>, values: Cursor<'a>) {
        match operator.str() {
            Some(name @ ("In" | "NotIn")) if policy::is_empty(values) => {
                self.fault(
                    values,
                    &format!("{name} has no values"),
                    "list some, or use Exists or DoesNotExist",
                );
            }
            Some(name @ ("Exists" | "DoesNotExist")) if values.has_items() => {
                self.fault(
                    values,
                    &format!("{name} takes no values"),
                    "remove them, or use In or NotIn",
                );
            }
            Some("In" | "NotIn" | "Exists" | "DoesNotExist") | None => {}
            Some(name) => {
                self.fault(
                    operator,
                    &format!("{name:?} is not an operator"),
                    "use In, NotIn, Exists or DoesNotExist",
                );
            }
        }
    }

    fn fault(&mut self, at: Cursor<'a>, problem: &str, fix: &str) {
        match self.effect {
            Effect::Breaks(effect) => self
                .report
                .add(at, format!("{problem}, so {effect}; {fix}")),
            Effect::Unvalidated => self.report.warn(
                at,
                format!("{problem}, so the selector may match nothing; {fix}"),
            ),
        }
    }
}
