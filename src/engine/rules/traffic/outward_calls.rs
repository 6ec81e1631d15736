//! Calls that policy drops although they name no Service: to outside hosts, back in through the
//! cluster's own Gateway, and between the replicas of one workload.

use std::collections::HashSet;

use super::POLICY_ENGINE;
use super::blocked_paths::message;
use super::hairpins::blocked_hostname;
use crate::engine::graph::nodes::call::OutwardCall;
use crate::engine::graph::nodes::network_policy::{Direction, Entity};
use crate::engine::graph::tag::Tag;
use crate::engine::model::kind::WORKLOADS;
use crate::engine::rules::prelude::*;
use crate::engine::rules::report::Message;
use crate::engine::traffic::endpoint::{Endpoint, Pods, Port};
use crate::engine::traffic::pods;
use crate::engine::traffic::reach::{self, Blocked};

pub static CHECKS: &[Check] = &[
    Check::across(&OUTWARD_CALL_BLOCKED, WORKLOADS, outward_call_blocked),
    Check::across(&REPLICAS_BLOCKED, &[Kind::StatefulSet], replicas_blocked),
];

static OUTWARD_CALL_BLOCKED: Rule = Rule {
    id: "traffic/outward-call-blocked",
    severity: Severity::Warning,
    summary: "A container's settings name a server by its DNS name, such as a mail server or a \
        login's issuer, and policy drops the pod's egress to it. Where the cluster's own \
        Gateway serves the name, policy sees its proxies and not the world.",
    effect: "The client's connections time out.",
    fix: "Allow egress to that name and port. For the cluster's own Gateway, allow its proxies \
        on their own port, where 443 is 10443.",
    upstream: POLICY_ENGINE,
};

fn outward_fault<'a>(world: World<'a>, node: &'a Node, call: &OutwardCall) -> Option<Message> {
    let from = Endpoint::Pods(Pods::of(node));
    let host = &call.host;
    let Some(route) = world
        .graph
        .tagged(Kind::HTTPRoute, Tag::Serves(host))
        .next()
    else {
        if host.contains('$') {
            return None;
        }
        let to = Endpoint::Entity(Entity::World);
        let blocked = Blocked::of(world, &from, &to, Port::tcp(call.port))?;
        // A Gateway or an Ingress that is not seen may serve the name, if the pod may reach one.
        let inside = Endpoint::Pods(Pods::imagined(None, Default::default()));
        if call.port == 443
            && [443, 8443, 10443]
                .iter()
                .any(|it| Blocked::of(world, &from, &inside, Port::tcp(*it)).is_none())
        {
            return None;
        }
        return Some(message(
            world,
            &format!("calls to {host} would fail"),
            &blocked,
            None,
        ));
    };
    // An application is often told its own public address, which it does not call.
    let backends = route.route_rules().iter().flat_map(|rule| &rule.backends);
    let services = backends.filter_map(|backend| world.find(backend.key.as_ref()).found());
    let mut served = services.flat_map(|service| pods::behind(world, service));
    if served.any(|pods| pods.owner.is_some_and(|owner| owner.key == node.key)) {
        return None;
    }
    let blocked = blocked_hostname(world, &from, host)
        .filter(|it| it.judgement.direction == Direction::Egress)?;
    let outcome = format!("calls to {host} would fail");
    Some(message(world, &outcome, &blocked, None).about(&route.key))
}

fn outward_call_blocked<'a>(linked: &Linked<'a>, report: &mut Report<'a>) {
    let Linked { world, node, .. } = *linked;
    let calls = node
        .workload()
        .into_iter()
        .flat_map(|workload| &workload.outward_calls);
    let mut judged = HashSet::new();
    for call in
        calls.filter(|call| reach::has_policies(world) && judged.insert((&call.host, call.port)))
    {
        if let Some(message) = outward_fault(world, node, call) {
            report.add(call.place, message);
        }
    }
}

static REPLICAS_BLOCKED: Rule = Rule {
    id: "traffic/replicas-blocked",
    severity: Severity::Warning,
    summary: "The replicas of a StatefulSet find each other through a headless Service, and policy \
        drops their connections to each other on all of its ports.",
    effect: "The replicas never form a cluster, or lose their quorum at the next restart.",
    fix: "Allow the pods to reach each other. A default deny applies between the pods of one \
        workload too.",
    upstream: POLICY_ENGINE,
};

fn replicas_blocked<'a>(linked: &Linked<'a>, report: &mut Report<'a>) {
    let Linked { world, node, .. } = *linked;
    let Some(workload) = node
        .workload()
        .filter(|it| it.has_replicas && reach::has_policies(world))
    else {
        return;
    };
    let own = Pods::of(node);
    let endpoint = Endpoint::Pods(own.clone());
    for service_node in pods::services_of(world, &own) {
        // Every StatefulSet has a headless Service, whether or not its pods talk to each other.
        let is_called = workload
            .calls
            .iter()
            .any(|call| call.service == service_node.key);
        let Some(service) = service_node
            .service()
            .filter(|it| it.is_headless && (it.lists_unready_pods || is_called))
        else {
            continue;
        };
        let each = service.ports.iter().map(|port| {
            let number = own.resolve(port.target.as_ref()?).found()?;
            Blocked::of(
                world,
                &endpoint,
                &endpoint,
                Port {
                    number,
                    transport: port.transport?,
                },
            )
        });
        if let Some(blocked) = each
            .collect::<Option<Vec<_>>>()
            .and_then(|mut all| all.pop())
        {
            let message = message(world, "its replicas could not talk", &blocked, None);
            return report.add(
                node.spec.field("replicas"),
                message.about(&service_node.key),
            );
        }
    }
}
