//! Load balancer addresses that are not given out, not announced, or not free.

use super::LB_IPAM;
use crate::engine::graph::CANDIDATES;
use crate::engine::graph::tag::Tag;
use crate::engine::rules::prelude::*;
use crate::engine::traffic::addresses::{Balancer, Refusal};

const BALANCERS: &[Kind] = &[Kind::Service, Kind::Gateway];

pub static CHECKS: &[Check] = &[
    Check::across(&ADDRESS_NOT_GIVEN, BALANCERS, not_given),
    Check::across(&ADDRESS_TAKEN, BALANCERS, taken),
    Check::across(&ADDRESS_NOT_ANNOUNCED, BALANCERS, not_announced),
    Check::across(&L2_WITH_LOCAL_TRAFFIC, BALANCERS, l2_with_local_traffic),
    Check::across(
        &POOL_HOLDS_NODE_ADDRESS,
        &[Kind::CiliumLoadBalancerIPPool],
        pool_holds_node_address,
    ),
];

static ADDRESS_NOT_GIVEN: Rule = Rule {
    id: "traffic/address-in-no-pool",
    severity: Severity::Warning,
    summary: "A LoadBalancer Service or a Gateway asks for an address that is in no pool, or no \
        pool selects it.",
    effect: "The Service stays pending, and the Gateway is not programmed.",
    fix: "Ask for an address of a pool, and give the Service the labels that the pool selects. A \
        Gateway passes on its `infrastructure.labels`.",
    upstream: LB_IPAM,
};

fn not_given<'a>(linked: &Linked<'a>, report: &mut Report<'a>) {
    let Some(balancer) = Balancer::of(linked.world, linked.node) else {
        return;
    };
    let Some(refusal) = balancer.refusal(linked.world) else {
        for (place, address) in balancer
            .unmet_requests(linked.world)
            .filter_map(|it| it.request())
        {
            let message = format!(
                "no pool would give it {address}, so it would get only its other addresses"
            );
            report.add(
                place,
                message.help("Ask only for addresses of pools that select its Service"),
            );
        }
        return;
    };
    let message = refusal.to_string().help(refusal.advice());
    match refusal {
        Refusal::NoPool | Refusal::NoPoolSelects => report.add(linked.node.spec, message),
        Refusal::InNoPool(place, _) => report.add(place, message),
        Refusal::PoolDoesNotSelect(place, _, pool) => report.add(place, message.about(&pool.key)),
    }
}

static ADDRESS_TAKEN: Rule = Rule {
    id: "traffic/address-taken",
    severity: Severity::Warning,
    summary: "Two LoadBalancer Services or Gateways ask for one address, and they cannot share it: \
        their sharing keys, namespaces or traffic policies differ, or they have a port in common.",
    effect: "The first to ask keeps the address, and the other stays pending.",
    fix: "Choose a free address, or give both the same `lbipam.cilium.io/sharing-key`.",
    upstream: LB_IPAM,
};

fn taken<'a>(linked: &Linked<'a>, report: &mut Report<'a>) {
    let world = linked.world;
    if linked.node.requested_addresses().next().is_none() {
        return;
    }
    let Some(own) = Balancer::of(world, linked.node) else {
        return;
    };
    for &(place, address) in &own.request.addresses {
        let holds_it = |other: &Balancer<'_>| {
            own.obstacle_to_sharing(other).is_some()
                && other
                    .request
                    .addresses
                    .iter()
                    .any(|(_, theirs)| *theirs == address)
        };
        let others = BALANCERS
            .iter()
            .flat_map(|kind| world.candidates(*kind, Tag::Requests(address)));
        let earlier = others.filter(|other| !linked.is(other) && other.precedes(linked.node));
        if let Some(other) = earlier
            .filter_map(|other| Balancer::of(world, other))
            .find(holds_it)
        {
            let help = own.obstacle_to_sharing(&other).unwrap_or_default();
            let other = other.owner;
            let message = format!("{other} asks for {address} too, so only the first would get it");
            report.add(
                place,
                message
                    .help(format!("Choose a free address, or {help}"))
                    .about(&other.key),
            );
        }
    }
}

static ADDRESS_NOT_ANNOUNCED: Rule = Rule {
    id: "traffic/address-not-announced",
    severity: Severity::Warning,
    summary: "The cluster announces load balancer addresses over L2 or BGP, and no policy or \
        advertisement has this one.",
    effect: "The Service gets an address that nothing outside the cluster can reach, unless a \
        static route leads there.",
    fix: "Match the `serviceSelector` of an L2 policy that has `loadBalancerIPs: true`, or the \
        selector of an advertisement that a peer config sends.",
    upstream: LB_IPAM,
};

fn not_announced<'a>(linked: &Linked<'a>, report: &mut Report<'a>) {
    let world = linked.world;
    if Balancer::of(world, linked.node).is_some_and(|balancer| balancer.is_unannounced(world)) {
        let message =
            "no L2 policy with loadBalancerIPs selects its Service, nor does a BGP advertisement \
            that a peer config sends, so its address would not be reachable from outside"
                .help("Give it the labels that one of them selects");
        report.add(linked.node.spec, message);
    }
}

static L2_WITH_LOCAL_TRAFFIC: Rule = Rule {
    id: "traffic/l2-with-local-traffic",
    severity: Severity::Warning,
    summary: "An address is announced over L2 while its Service has `externalTrafficPolicy: \
        Local` and its pods are not on every node. Envoy Gateway's Services are Local by default.",
    effect: "The announcing node is chosen without regard to the pods, and drops the traffic \
        when it has none.",
    fix: "Write `externalTrafficPolicy: Cluster`, for Envoy Gateway under `envoyService` in an \
        EnvoyProxy, or run the pods as a DaemonSet.",
    upstream: LB_IPAM,
};

fn l2_with_local_traffic<'a>(linked: &Linked<'a>, report: &mut Report<'a>) {
    let world = linked.world;
    if !world.graph.has_any(Kind::CiliumL2AnnouncementPolicy) {
        return;
    }
    let Some(balancer) = Balancer::of(world, linked.node).filter(|balancer| balancer.is_local)
    else {
        return;
    };
    let mut policies = balancer.l2_policies(world).into_iter();
    if let Some((policy, _)) = policies
        .find(|(policy, selects)| selects.is_yes() && balancer.misses_nodes_of(world, policy))
    {
        let (at, setting) = match linked.node.kind() {
            Kind::Service => (
                linked.node.spec.field("externalTrafficPolicy"),
                "externalTrafficPolicy",
            ),
            _ => (
                linked.node.spec.into(),
                "envoyService.externalTrafficPolicy in the EnvoyProxy",
            ),
        };
        let message = format!(
            "{policy} may announce this address from a node that has none of its pods, where a \
            Service with externalTrafficPolicy Local drops the traffic"
        )
        .help(format!("Set {setting} to Cluster"));
        report.add(at, message.about(&policy.key));
    }
}

static POOL_HOLDS_NODE_ADDRESS: Rule = Rule {
    id: "traffic/pool-holds-node-address",
    severity: Severity::Warning,
    summary: "A load balancer pool has an address of a Node.",
    effect: "Once a Service is given that address, the node's own ports on it can stop \
        answering, the API server's among them.",
    fix: "Narrow the block to addresses that no machine has.",
    upstream: LB_IPAM,
};

fn pool_holds_node_address<'a>(linked: &Linked<'a>, report: &mut Report<'a>) {
    let graph = linked.world.graph;
    let Some(pool) = linked.node.lb_pool().filter(|_| graph.has_any(Kind::Node)) else {
        return;
    };
    for (place, block) in &pool.blocks {
        let mut machines = graph.overlapping(Kind::Node, *block).take(CANDIDATES);
        if let Some((range, machine)) = machines.find(|(range, _)| range.first == range.last) {
            let message = format!(
                "{} is the address of {machine}, whose own ports there could stop answering once \
                 a Service is given it",
                range.first
            )
            .help("Leave it out of the block");
            report.add(*place, message.about(&machine.key));
        }
    }
}
