//! A connection: through a Service to a pod's port, then past the policy of both sides.

use super::steps::{Step, Trace, Unanswerable, label};
use crate::engine::graph::nodes::network_policy::{Direction, Entity};
use crate::engine::graph::nodes::service::{PodPort, ServicePort};
use crate::engine::graph::{Node, World};
use crate::engine::model::key::Key;
use crate::engine::model::kind::Kind;
use crate::engine::model::labels::Labels;
use crate::engine::model::lookup::Lookup;
use crate::engine::model::path::FieldPath;
use crate::engine::model::truth::Truth;
use crate::engine::traffic::endpoint::{Endpoint, Pods, Port};
use crate::engine::traffic::matching::endpoint_at;
use crate::engine::traffic::question::Party;
use crate::engine::traffic::reach::{Blocked, Destination, destinations};
use crate::engine::traffic::verdict::{Flow, Judgement, Reason};
use crate::engine::traffic::{pods, proxies, setup};

pub fn trace(
    world: World<'_>,
    from: &Party,
    to: &Party,
    port: Port,
) -> Result<Trace, Unanswerable> {
    let clients = members(world, from, to)?;
    let mut ways = Vec::new();
    if let Party::Object(key) = to
        && key.kind == Kind::Service
    {
        let service = find(world, key)?;
        ways.extend(
            clients
                .iter()
                .map(|from| (from, through_service(world, Some(from), service, port))),
        );
    } else {
        let servers = members(world, to, from)?;
        for from in &clients {
            ways.extend(
                servers
                    .iter()
                    .map(|to| (from, direct(world, Flow { from, to, port }))),
            );
        }
    }
    let dropped = ways.iter().filter(|(_, way)| way.arrives().is_no()).count();
    let count = ways.len();
    let best = ways.into_iter().min_by_key(|(_, way)| !way.arrives());
    let Some((client, mut way)) = best else {
        return Ok(Trace::default());
    };
    if count > 1 {
        let text = format!("from {client}, which gets furthest");
        let note =
            format!("The question stands for {count} connections, and {dropped} are dropped.");
        way.steps.insert(0, Step::new(Truth::Yes, text).note(note));
    }
    Ok(way)
}

fn direct<'a>(world: World<'a>, flow: Flow<'_, 'a>) -> Trace {
    match flow.from {
        Endpoint::Entity(Entity::Ingress) => as_seen_on_arrival(world, flow),
        _ => past_policy(world, flow, None),
    }
}

/// An entity as the client is an identity that arrives, so only the destination's side decides.
/// Cilium's proxy has a side of its own too, which is the concern of a request's trace.
fn as_seen_on_arrival<'a>(world: World<'a>, flow: Flow<'_, 'a>) -> Trace {
    let mut trace = past_sides(world, flow, None, &[Direction::Ingress]);
    let own_side = flow.judge(world, Direction::Egress);
    if own_side.passes.is_no() {
        let note = format!(
            "But a request through Cilium's proxy would not leave it: {}. Trace it with --url.",
            own_side.why_not()
        );
        trace.steps.insert(
            0,
            Step::new(
                Truth::Yes,
                "from entity ingress, as the destination sees it".to_owned(),
            )
            .note(note),
        );
    }
    trace
}

pub fn find<'a>(world: World<'a>, key: &Key) -> Result<&'a Node, Unanswerable> {
    world
        .graph
        .get(key)
        .found()
        .ok_or_else(|| Unanswerable::ObjectMissing(key.clone()))
}

/// Whom one end of a question stands for. Never empty.
fn members<'a>(
    world: World<'a>,
    party: &Party,
    other_end: &Party,
) -> Result<Vec<Endpoint<'a>>, Unanswerable> {
    Ok(match party {
        Party::Entity(Entity::Cluster) if matches!(other_end, Party::Entity(Entity::Cluster)) => {
            vec![Endpoint::Pods(Pods::imagined(None, Labels::default()))]
        }
        Party::Entity(Entity::Cluster) => cluster_members(world, other_end),
        Party::Entity(entity) => vec![Endpoint::Entity(*entity)],
        Party::Address(address) => vec![endpoint_at(world, *address)],
        Party::Object(key) if key.kind == Kind::Service => {
            let behind: Vec<_> = pods::behind(world, find(world, key)?)
                .map(Endpoint::Pods)
                .collect();
            if behind.is_empty() {
                return Err(Unanswerable::NoPods(key.clone()));
            }
            behind
        }
        Party::Name(name) => vec![Endpoint::Name(name.clone())],
        Party::Object(key) if key.kind == Kind::Gateway => {
            vec![proxies::of(world, find(world, key)?).unwrap_or(Endpoint::Anyone)]
        }
        Party::Object(key) => vec![Endpoint::Pods(Pods::of(find(world, key)?))],
    })
}

/// Every other pod, and the other nodes. A pod's own node is left out, as it always gets in.
fn cluster_members<'a>(world: World<'a>, other_end: &Party) -> Vec<Endpoint<'a>> {
    let is_another = |node: &&Node| !matches!(other_end, Party::Object(key) if *key == node.key);
    let workloads = pods::workloads(world, None, None).filter(is_another);
    let mut members: Vec<_> = workloads.map(Pods::of).map(Endpoint::Pods).collect();
    if !pods::knows_workloads(world, None) {
        members.push(Endpoint::Pods(Pods::imagined(None, Labels::default())));
    }
    members.extend([Entity::RemoteNode, Entity::ApiServer].map(Endpoint::Entity));
    members
}

fn only(step: Step) -> Trace {
    Trace {
        steps: vec![step],
        ..Trace::default()
    }
}

/// Follows the way that gets furthest, where a Service has pods of several workloads. `from` is
/// `None` when the client's pods are not known.
pub fn through_service<'a>(
    world: World<'a>,
    from: Option<&Endpoint<'a>>,
    node: &'a Node,
    port: Port,
) -> Trace {
    let text = format!("{}, port {}", label(node), port.number);
    let ports = FieldPath::of(&["spec", "ports"]);
    let Some(service) = node.service().filter(|service| !service.is_external_name) else {
        let step = Step::new(Truth::Unknown, text).at(node, FieldPath::of(&["spec"]));
        return only(step.note("It leads out of the cluster, and is not followed."));
    };
    if service.is_headless && service.selector.as_ref().found().is_some() {
        return to_pods_of_headless(world, from, node, port);
    }
    let is_it = |(_, own): &(usize, &ServicePort)| {
        own.number == Some(port.number) && own.transport == Some(port.transport)
    };
    let Some((index, service_port)) = service.ports.iter().enumerate().find(is_it) else {
        let passes =
            Truth::from(service.may_have_port(port.number, port.transport)).min(Truth::Unknown);
        let numbers: Vec<_> = service
            .ports
            .iter()
            .filter_map(|port| port.number)
            .collect();
        let note = format!(
            "It has no port {port}, only {numbers:?}. Use the Service's port, not the pod's."
        );
        return only(Step::new(passes, text).at(node, ports).note(note));
    };
    let step = |passes, text| Step::new(passes, text).at(node, ports.clone().index(index));
    let way_to = |destination: Destination<'a>| match destination.port {
        Lookup::Found(pod_port) => {
            let mut trace = only(step(
                Truth::Yes,
                format!("{text} to pod port {}", pod_port.number),
            ));
            trace.append(to_pods(
                world,
                from,
                &destination.endpoint,
                pod_port,
                port.number,
            ));
            trace
        }
        unresolved => only(
            step(unresolved.exists(), text.clone())
                .note(no_such_pod_port(&destination, service_port)),
        ),
    };
    let ways = destinations(world, node, service_port).map(way_to);
    ways.min_by_key(|way| !way.arrives()).unwrap_or_else(|| {
        // An operator may make the pods, and a controller the endpoints.
        let note = "No known workload or endpoint is behind it, so policy is not judged.";
        only(step(Truth::Unknown, text.clone()).note(note))
    })
}

/// Nothing proxies a headless Service. Its name resolves to the pods, and the client dials their port.
fn to_pods_of_headless<'a>(
    world: World<'a>,
    from: Option<&Endpoint<'a>>,
    service: &'a Node,
    port: Port,
) -> Trace {
    let text = format!("{}, headless, to pod port {}", label(service), port.number);
    let ways = pods::behind(world, service)
        .map(|pods| to_pods(world, from, &Endpoint::Pods(pods), port, port.number));
    let best = ways.min_by_key(|way| !way.arrives());
    let passes = if best.is_some() {
        Truth::Yes
    } else {
        Truth::Unknown
    };
    let mut step = Step::new(passes, text).at(service, FieldPath::of(&["spec", "clusterIP"]));
    if best.is_none() {
        step = step.note("No known workload is behind it, so policy is not judged.");
    }
    let mut trace = only(step);
    trace.append(best.unwrap_or_default());
    trace
}

fn no_such_pod_port(destination: &Destination<'_>, port: &ServicePort) -> String {
    match &port.target {
        Some(PodPort::Name(name)) if destination.port.is_absent() => {
            format!(
                "{} has no port named {name:?}. Name the container's port, or write its number \
                 as targetPort.",
                destination.endpoint
            )
        }
        _ => "The pod's port is not known.".to_owned(),
    }
}

fn to_pods<'a>(
    world: World<'a>,
    from: Option<&Endpoint<'a>>,
    to: &Endpoint<'a>,
    port: Port,
    known_as: i64,
) -> Trace {
    let from = from.unwrap_or(&Endpoint::Anyone);
    past_policy(world, Flow { from, to, port }, Some(known_as))
}

/// A step for each side that has policy, up to the first that drops the connection.
pub fn past_policy<'a>(world: World<'a>, flow: Flow<'_, 'a>, known_as: Option<i64>) -> Trace {
    past_sides(
        world,
        flow,
        known_as,
        &[Direction::Egress, Direction::Ingress],
    )
}

fn past_sides<'a>(
    world: World<'a>,
    flow: Flow<'_, 'a>,
    known_as: Option<i64>,
    sides: &[Direction],
) -> Trace {
    let mut trace = Trace::default();
    for &direction in sides {
        let (own, _) = flow.ends(direction);
        if !own.has_policy() {
            continue;
        }
        let judgement = flow.judge(world, direction);
        let mut step = policy_step(own, judgement);
        if judgement.passes == Truth::Unknown
            && setup::policy_mode(world) != setup::PolicyMode::Default
        {
            step.notes = vec![
                "Cilium does not enforce policy in its default mode, and its other \
                modes are not modelled."
                    .to_owned(),
            ];
        }
        if judgement.passes.is_no() {
            let blocked = Blocked {
                from: flow.from.clone(),
                to: flow.to.clone(),
                port: flow.port,
                judgement,
            };
            let step = step.note(format!("{}.", judgement.why_not()));
            trace
                .steps
                .push(step.note(format!("{}.", blocked.advice(world, known_as))));
            trace.denied_at = Some(direction);
            break;
        }
        trace.steps.push(step);
    }
    trace
}

fn policy_step(own: &Endpoint<'_>, judgement: Judgement<'_>) -> Step {
    let own = match own.pods().and_then(|pods| pods.owner) {
        Some(workload) if workload.workload().is_some() => label(workload),
        Some(gateway) => format!("the proxies of {}", label(gateway)),
        None => own.to_string(),
    };
    let side = match judgement.direction {
        Direction::Egress => format!("egress from {own}"),
        Direction::Ingress => format!("ingress to {own}"),
    };
    let passes = judgement.passes;
    let step = match (passes, judgement.reason) {
        (Truth::No, _) => Step::new(passes, side),
        (Truth::Yes, Reason::Entry(applied, _)) => Step::new(
            passes,
            format!("{side}, allowed by {}", label(applied.policy)),
        ),
        (Truth::Yes, _) => Step::new(passes, format!("{side}, which no policy restricts")),
        (Truth::Unknown, Reason::Open) => {
            Step::new(passes, side).note("Not all policies are known.")
        }
        (Truth::Unknown, Reason::Entry(applied, entry)) if entry.inspects => {
            Step::new(passes, side).note(format!(
                "{} has rules above layer 4 here, which are not modelled.",
                applied.policy
            ))
        }
        (Truth::Unknown, Reason::Entry(applied, _) | Reason::Closed(applied)) => {
            Step::new(passes, side).note(format!(
                "It depends on {}, and on labels, addresses or policies that are not known.",
                applied.policy
            ))
        }
    };
    match judgement.policy() {
        Some(policy) => step.at(policy, judgement.path()),
        None => step,
    }
}
