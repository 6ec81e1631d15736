//! Requests for a load balancer address that its provider never reads.

use crate::engine::graph::nodes::exposure::{ADDRESSES, OTHER_PROVIDERS};
use crate::engine::rules::prelude::*;
use crate::engine::traffic::addresses::Balancer;

pub static CHECKS: &[Check] = &[Check::on(
    &LB_REQUEST_IGNORED,
    &[Kind::Service, Kind::Gateway],
    request_ignored,
)];

static LB_REQUEST_IGNORED: Rule = Rule {
    id: "cilium/lb-request-ignored",
    severity: Severity::Warning,
    summary: "`lbipam.cilium.io/ips` holds a CIDR, or stands in a Gateway's own annotations, \
              which do not reach its Service. So does an annotation for another provider of load \
              balancers, on a Cilium Gateway.",
    effect: "The Service gets any free address, and not the one that DNS and firewalls expect.",
    fix: "Write bare addresses, parted by commas. On a Gateway, put them under \
          `spec.infrastructure.annotations`.",
    upstream: "Cilium 1.20 (pre-release), as read in its source and as its users report",
};

fn requests(annotations: Cursor<'_>) -> impl Iterator<Item = Cursor<'_>> {
    ADDRESSES
        .into_iter()
        .map(move |key| annotations.get(key))
        .filter(|at| at.exists())
}

fn is_for_provider(key: &str) -> bool {
    OTHER_PROVIDERS.iter().any(|start| key.starts_with(start))
}

fn request_ignored<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    let Linked { world, node, .. } = subject.linked;
    let own = subject.root.at(&["metadata", "annotations"]);
    let passed_on = match subject.kind {
        Kind::Gateway => subject.spec.at(&["infrastructure", "annotations"]),
        _ => own,
    };
    for at in requests(passed_on) {
        let mut listed = at.str().unwrap_or_default().split(',');
        if let Some(cidr) = listed.find(|text| text.trim().parse::<ipnet::IpNet>().is_ok()) {
            let message = format!("{cidr:?} is not an address, so Cilium would ignore it")
                .help("Leave out the prefix length.");
            report.add(at, message);
        }
    }
    if subject.kind == Kind::Gateway
        && subject.linked.served_by(Controller::Cilium) == Certainty::Sure
        && let Some((key, at)) = own
            .entries()
            .find(|(key, _)| is_for_provider(key) && passed_on.get(key).is_absent())
    {
        let message = format!(
            "a Gateway's own annotations do not reach its Service, so the load balancer would not \
             see {key:?}"
        )
        .help("Move it under spec.infrastructure.annotations.");
        report.add(at, message);
    }
    if subject.kind == Kind::Gateway
        && let Some(at) = requests(own).next()
        && subject.spec.get("addresses").is_absent()
        && ADDRESSES
            .into_iter()
            .all(|key| passed_on.get(key).is_absent())
        && Balancer::of(world, node)
            .is_some_and(|it| it.request.addresses.is_empty() && !it.request.names_cilium)
    {
        let message = "a Gateway's own annotations do not reach its Service, so it would get \
                       another address"
            .help("Move this under spec.infrastructure.annotations.");
        report.add(at, message);
    }
}
