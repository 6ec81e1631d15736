//! Addresses in a client's settings that lead to no Service, or to no port of one.

use crate::engine::graph::CANDIDATES;
use crate::engine::graph::coverage::Coverage;
use crate::engine::graph::nodes::call::{self, AddressForm, Call};
use crate::engine::graph::nodes::service::Service;
use crate::engine::graph::tag::Tag;
use crate::engine::model::budget::Budget;
use crate::engine::model::finding::Finding;
use crate::engine::model::kind::WORKLOADS;
use crate::engine::model::lookup::Completeness;
use crate::engine::model::spelling::closest;
use crate::engine::rules::prelude::*;
use crate::engine::rules::report::{self, Message};
use crate::engine::traffic::clients::{self, Dialled};

const KUBERNETES: &str = "Kubernetes 1.34";

/// The Services that are compared with one name.
const COMPARED: usize = 512;

pub static CHECKS: &[Check] = &[
    Check::across(&CLIENT_PORT_MISSING, WORKLOADS, |linked, report| {
        of_workload(port_fault, linked, report)
    }),
    Check::across(&CLIENT_SERVICE_MISSING, WORKLOADS, |linked, report| {
        of_workload(name_fault, linked, report)
    }),
];

type Judge = fn(World<'_>, &Call) -> Option<Message>;

fn of_workload<'a>(judge: Judge, linked: &Linked<'a>, report: &mut Report<'a>) {
    for Dialled { call, config_map } in clients::calls_of(linked.world, linked.node) {
        if let Some(message) = judge(linked.world, &call) {
            report.add(
                call.place,
                config_map
                    .iter()
                    .fold(message, |it, map| it.about(&map.key)),
            );
        }
    }
}

/// The same faults in an object that no rule is for, such as a custom resource or a chart's values.
pub fn of_any_object(world: World<'_>, root: Cursor<'_>, budget: &Budget) -> Vec<Finding> {
    let mut calls = call::of_anything(root.get("spec"));
    // Where a chart is rendered, the workload that gets the value has the finding.
    calls.retain(|call| {
        !WORKLOADS
            .iter()
            .chain([&Kind::ConfigMap])
            .any(|kind| has_call(world, *kind, call))
    });
    let mut notes = Vec::new();
    for (rule, judge) in [
        (&CLIENT_PORT_MISSING, port_fault as Judge),
        (&CLIENT_SERVICE_MISSING, name_fault),
    ] {
        let mut report = Report::new(rule, world, budget);
        for call in &calls {
            judge(world, call)
                .into_iter()
                .for_each(|message| report.add(call.place, message));
        }
        notes.append(&mut report.notes);
    }
    root.value()
        .map(|value| report::locate(value, notes, budget))
        .unwrap_or_default()
}

fn has_call(world: World<'_>, kind: Kind, wanted: &Call) -> bool {
    world
        .candidates(kind, Tag::RefersTo(&wanted.service))
        .any(|node| {
            let own = node
                .workload()
                .into_iter()
                .flat_map(|workload| &workload.calls);
            let listed = node
                .data()
                .into_iter()
                .flat_map(|data| &data.calls)
                .map(|(_, call)| call);
            own.chain(listed)
                .any(|call| call.service == wanted.service && call.port == wanted.port)
        })
}

static CLIENT_PORT_MISSING: Rule = Rule {
    id: "traffic/client-port-missing",
    severity: Severity::Warning,
    summary: "A container's environment, flags or ConfigMaps, a chart's values or a custom resource \
        name a Service, with a port that the Service does not have.",
    effect: "The client's connections fail, if it makes them.",
    fix: "Use the Service's `port`, and not its `targetPort`.",
    upstream: KUBERNETES,
};

fn port_fault(world: World<'_>, call: &Call) -> Option<Message> {
    let number = call.port.filter(|_| call.states_port)?;
    let node = world.graph.get(&call.service).found()?;
    let service = node
        .service()
        .filter(|it| !it.is_headless && !it.is_external_name)?;
    let numbers: Vec<_> = service
        .ports
        .iter()
        .map(|port| port.number)
        .collect::<Option<_>>()?;
    let first = numbers.first().filter(|_| !numbers.contains(&number))?;
    let message = format!("{node} has no port {number}, so connections to it would fail");
    Some(
        message
            .help(format!("Use one of its ports, such as {first}"))
            .about(&node.key),
    )
}

static CLIENT_SERVICE_MISSING: Rule = Rule {
    id: "traffic/client-service-missing",
    severity: Severity::Warning,
    summary: "A client's settings name a Service that does not exist, while one has nearly that \
        name, or has it in another namespace.",
    effect: "The name does not resolve, so the client's connections fail.",
    fix: "Use the name that the Service has. Charts often add a suffix to a release's name, or \
        leave one off.",
    upstream: KUBERNETES,
};

/// A chart that is not seen names its Services after its release or after itself.
fn is_missing(world: World<'_>, service: &Key) -> bool {
    let graph = world.graph;
    let is_unlikely = |coverage: &Coverage| {
        graph.completeness(Kind::Service) == Completeness::Complete
            && graph.shared(service).is_none()
            && !coverage.may_have(service)
            && !coverage.has_hole_like(Kind::Service, &service.namespace, &[&service.name])
    };
    graph.get(service).is_absent() || graph.coverage().is_some_and(is_unlikely)
}

fn name_fault(world: World<'_>, call: &Call) -> Option<Message> {
    let wanted = &call.service;
    if call.form == AddressForm::Possible || !is_missing(world, wanted) {
        return None;
    }
    // A Service that lacks the port too is not the one that was meant.
    let may_be_meant = |node: &&Node| {
        let port = call.port.filter(|_| call.states_port);
        let has_port = |it: &Service| {
            it.ports
                .iter()
                .any(|own| port.is_none() || own.number == port)
        };
        node.service().is_some_and(has_port)
    };
    let extends = |long: &str, short: &str| {
        long.strip_prefix(short)
            .is_some_and(|end| end.starts_with('-'))
    };
    let is_like = |node: &&Node| {
        let own = node.key.name.as_str();
        extends(own, &wanted.name)
            || extends(&wanted.name, own)
            || wanted.name.len() > 3 && closest(&wanted.name, [own]).is_some()
    };
    let nearby = world
        .graph
        .in_namespace(Kind::Service, &wanted.namespace)
        .take(COMPARED);
    // Without `.svc`, two labels may be a domain outside the cluster.
    let is_surely_inside = call.form == AddressForm::Qualified;
    let elsewhere = world
        .graph
        .tagged(Kind::Service, Tag::Named(&wanted.name))
        .take(CANDIDATES);
    let meant = nearby
        .filter(is_like)
        .chain(elsewhere.filter(|_| is_surely_inside))
        .find(may_be_meant)?;
    let message = format!("there is no {wanted}, so this name would not resolve");
    Some(
        message
            .help(format!("Did you mean {meant}?"))
            .about(&meant.key),
    )
}
