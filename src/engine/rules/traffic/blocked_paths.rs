//! Paths that manifests describe and that network policy cuts.

use std::cell::LazyCell;
use std::collections::HashSet;

use super::POLICY_ENGINE;
use crate::engine::graph::CANDIDATES;
use crate::engine::graph::links::fleet::gateway_of;
use crate::engine::graph::nodes::call::Call;
use crate::engine::graph::nodes::listener::Protocol;
use crate::engine::graph::nodes::monitor::{Monitor, ScrapedPort};
use crate::engine::graph::nodes::service::ServicePort;
use crate::engine::graph::tag::Tag;
use crate::engine::model::kind::{MONITORS, WORKLOADS};
use crate::engine::model::labels::Labels;
use crate::engine::model::net::Transport;
use crate::engine::rules::prelude::*;
use crate::engine::rules::report::Message;
use crate::engine::traffic::clients::{self, Dialled};
use crate::engine::traffic::endpoint::{Endpoint, Pods, Port};
use crate::engine::traffic::matching::has_labels;
use crate::engine::traffic::reach::{self, Blocked};
use crate::engine::traffic::{pods, proxies};

pub static CHECKS: &[Check] = &[
    Check::across(&ROUTE_BLOCKED, ROUTES, route_blocked),
    Check::across(
        &LISTENER_BLOCKED,
        &[Kind::Gateway, Kind::ListenerSet, Kind::Service],
        listener_blocked,
    ),
    Check::across(&SCRAPE_BLOCKED, MONITORS, scrape_blocked),
    Check::across(&CLIENT_BLOCKED, WORKLOADS, client_blocked),
];

/// `known_as` is the port that clients use.
pub fn message<'a>(
    world: World<'a>,
    outcome: &str,
    blocked: &Blocked<'a>,
    known_as: Option<i64>,
) -> Message {
    let text = format!("{outcome}, as {}", blocked.what());
    let help = format!(
        "{}. {}",
        blocked.judgement.why_not(),
        blocked.advice(world, known_as)
    );
    let ends = [&blocked.to, &blocked.from].map(|end| end.pods().and_then(|pods| pods.owner));
    let involved = blocked
        .judgement
        .policy()
        .into_iter()
        .chain(ends.into_iter().flatten());
    involved.fold(text.help(help), |message: Message, node| {
        message.about(&node.key)
    })
}

static ROUTE_BLOCKED: Rule = Rule {
    id: "traffic/route-blocked",
    severity: Severity::Warning,
    summary: "Network policy drops the connections from a Gateway's proxies to every pod of a \
        route's backend.",
    effect: "The route is accepted, and its requests time out or get 503.",
    fix: "Allow the proxies on the pod's port. Envoy Gateway's are pods with its labels, and \
        Cilium's are the entity `ingress`.",
    upstream: POLICY_ENGINE,
};

fn route_blocked<'a>(linked: &Linked<'a>, report: &mut Report<'a>) {
    let world = linked.world;
    if !reach::has_policies(world) {
        return;
    }
    let transport = match linked.node.kind() {
        Kind::UDPRoute => Transport::Udp,
        _ => Transport::Tcp,
    };
    let is_at_layer_4 = matches!(linked.node.kind(), Kind::TCPRoute | Kind::UDPRoute);
    let mut judged = HashSet::new();
    for gateway in linked
        .placements()
        .filter_map(|placement| placement.gateway)
    {
        // Whatever the proxies of another controller are, a port that is open to nobody stops them.
        let from = LazyCell::new(|| match proxies::of(world, gateway) {
            // Cilium serves these routes with no proxy, so the backend sees the client itself.
            Some(Endpoint::Entity(_)) if is_at_layer_4 => Endpoint::Anyone,
            proxies => proxies.unwrap_or(Endpoint::Anyone),
        });
        for backend in linked
            .node
            .route_rules()
            .iter()
            .flat_map(|rule| &rule.backends)
        {
            if backend.weight > 0
                && let Some(number) = backend.port
                && let Some(service) = world
                    .find(backend.key.as_ref())
                    .found()
                    .filter(|node| node.kind() == Kind::Service)
                && let Some(port) = service
                    .service()
                    .and_then(|service| service.port(number, transport))
                && judged.insert((&gateway.key, &backend.key, number))
                && let Some(blocked) = reach::blocked(world, &from, service, port)
            {
                let outcome = format!("requests for {service} would fail");
                report.add(
                    backend.place,
                    message(world, &outcome, &blocked, Some(number)).about(&service.key),
                );
            }
        }
    }
}

static LISTENER_BLOCKED: Rule = Rule {
    id: "traffic/listener-blocked",
    severity: Severity::Warning,
    summary: "Network policy opens the pod port of a listener, or of a LoadBalancer Service, to \
        nobody.",
    effect: "The address is there, and every connection to that port times out.",
    fix: "Open the pod's port. On Envoy Gateway's proxies, a listener's port below 1024 is 10000 \
        higher.",
    upstream: POLICY_ENGINE,
};

fn listener_blocked<'a>(linked: &Linked<'a>, report: &mut Report<'a>) {
    let world = linked.world;
    if !reach::has_policies(world) {
        return;
    }
    if linked.node.kind() == Kind::Service {
        return load_balancer_blocked(linked, report);
    }
    let Some(gateway) = gateway_of(world, linked.node).found() else {
        return;
    };
    let Some(to) = proxies::envoy_pods(world, gateway).map(Endpoint::Pods) else {
        return;
    };
    for listener in linked.node.listeners() {
        let transport = if listener.speaks(Protocol::Udp) {
            Transport::Udp
        } else {
            Transport::Tcp
        };
        if let Some(number) = proxies::pod_port(world, gateway, listener)
            && let Some(blocked) =
                Blocked::of(world, &Endpoint::Anyone, &to, Port { number, transport })
        {
            let outcome = format!("listener {:?} would get no connection", listener.name());
            report.add(
                listener.place.field("port"),
                message(world, &outcome, &blocked, listener.port),
            );
        }
    }
}

fn load_balancer_blocked<'a>(linked: &Linked<'a>, report: &mut Report<'a>) {
    let world = linked.world;
    let Some(service) = linked
        .node
        .service()
        .filter(|service| service.exposure.is_some())
    else {
        return;
    };
    // The Gateway gets the finding for the Service of its proxies.
    if pods::behind(world, linked.node).any(|pods| !proxies::gateways_of(world, &pods).is_empty()) {
        return;
    }
    for port in service.ports.iter().take(CANDIDATES) {
        if let Some(blocked) = reach::blocked(world, &Endpoint::Anyone, linked.node, port) {
            report.add(
                port.place,
                message(
                    world,
                    "this port would get no connection",
                    &blocked,
                    port.number,
                ),
            );
        }
    }
}

static SCRAPE_BLOCKED: Rule = Rule {
    id: "traffic/scrape-blocked",
    severity: Severity::Warning,
    summary: "Network policy keeps every scraper from a port that a PodMonitor or ServiceMonitor \
        names.",
    effect: "The targets are down, and alerts that need their metrics never fire.",
    fix: "Allow ingress from Prometheus's pods on the container's metrics port.",
    upstream: POLICY_ENGINE,
};

/// The `app.kubernetes.io/name` of the programs that read monitors.
const SCRAPERS: [&str; 5] = [
    "prometheus",
    "prometheus-agent",
    "vmagent",
    "alloy",
    "grafana-agent",
];

/// The known scrapers. Operators make theirs, so with no Prometheus in sight any pod may be one.
fn scrapers(world: World<'_>) -> Vec<Endpoint<'_>> {
    let named = |name| pods::workloads(world, None, Some(("app.kubernetes.io/name", name)));
    let known = SCRAPERS.into_iter().flat_map(named).take(CANDIDATES);
    let mut scrapers: Vec<_> = known.map(Pods::of).collect();
    if scrapers.len() == CANDIDATES || named("prometheus").next().is_none() {
        scrapers.push(Pods {
            description: "Prometheus's pods",
            ..Pods::imagined(None, Labels::default())
        });
    }
    scrapers.into_iter().map(Endpoint::Pods).collect()
}

/// The pods and ports that one endpoint of a monitor stands for.
fn scrape_targets<'a>(
    world: World<'a>,
    kind: Kind,
    monitor: &'a Monitor,
    port: &ScrapedPort,
) -> Vec<(Pods<'a>, i64)> {
    let namespaces: Vec<_> = match &monitor.namespaces {
        Some(names) => names.iter().map(|name| Some(name.as_str())).collect(),
        None => vec![None],
    };
    let mut targets = Vec::new();
    for namespace in namespaces {
        if kind == Kind::PodMonitor {
            let candidates =
                pods::workloads_with(world, namespace, monitor.selector.required_labels())
                    .take(CANDIDATES)
                    .map(Pods::of);
            let selected = candidates.filter(|pods| has_labels(&monitor.selector, pods).is_yes());
            targets.extend(selected.filter_map(|pods| with_port(pods, &[], port)));
            continue;
        }
        let labels = monitor.selector.required_labels();
        let label = world.graph.rarest(&[Kind::Service], namespace, labels);
        let tag = namespace
            .map(|namespace| Tag::Labelled(namespace, label))
            .or(label.map(Tag::LabelledAnywhere));
        for node in tag
            .into_iter()
            .flat_map(|tag| world.candidates(Kind::Service, tag))
        {
            if let Some(service) = node.service()
                && monitor.selector.matches(&node.labels).is_yes()
            {
                let behind = pods::behind(world, node).take(CANDIDATES);
                targets.extend(behind.filter_map(|pods| with_port(pods, &service.ports, port)));
            }
        }
    }
    targets
}

fn with_port<'a>(
    pods: Pods<'a>,
    service_ports: &[ServicePort],
    port: &ScrapedPort,
) -> Option<(Pods<'a>, i64)> {
    let pod_port = match port {
        ScrapedPort::OfPod(port) => port,
        ScrapedPort::OfService(name) => service_ports
            .iter()
            .find(|port| port.name.as_ref().found() == Some(name))?
            .target
            .as_ref()?,
    };
    let number = pods.resolve(pod_port).found()?;
    Some((pods, number))
}

fn scrape_blocked<'a>(linked: &Linked<'a>, report: &mut Report<'a>) {
    let world = linked.world;
    let Some(monitor) = linked.node.monitor().filter(|_| reach::has_policies(world)) else {
        return;
    };
    let scrapers = scrapers(world);
    let blocked_for_all = |(pods, number): (Pods<'a>, i64)| {
        let to = Endpoint::Pods(pods);
        let each = scrapers
            .iter()
            .map(|from| Blocked::of(world, from, &to, Port::tcp(number)));
        each.collect::<Option<Vec<_>>>()?.into_iter().next()
    };
    for (place, port) in &monitor.endpoints {
        let targets = scrape_targets(world, linked.node.kind(), monitor, port);
        if let Some(blocked) = targets
            .into_iter()
            .take(CANDIDATES)
            .find_map(blocked_for_all)
        {
            report.add(
                *place,
                message(world, "this scrape would fail", &blocked, None),
            );
        }
    }
}

static CLIENT_BLOCKED: Rule = Rule {
    id: "traffic/client-blocked",
    severity: Severity::Warning,
    summary: "A container's environment, flags or ConfigMaps name a Service, and network policy drops the \
        connections to every pod behind it.",
    effect: "The client's connections time out, if it makes them.",
    fix: "Allow the client's egress and the server's ingress, on the server pod's port.",
    upstream: POLICY_ENGINE,
};

/// Why a workload gets through to no port of a Service that a call may mean, and the first of them.
fn blocked_call<'a>(
    world: World<'a>,
    client: &'a Node,
    call: &Call,
    service: &'a Node,
) -> Option<(Blocked<'a>, Option<i64>)> {
    let from = Endpoint::Pods(Pods::of(client));
    let ports = service.service()?.ports.iter();
    let mut first = None;
    for port in ports.filter(|port| call.port.is_none() || call.port == port.number) {
        let blocked = reach::blocked(world, &from, service, port)?;
        first.get_or_insert((blocked, port.number));
    }
    first
}

fn client_blocked<'a>(linked: &Linked<'a>, report: &mut Report<'a>) {
    let Linked { world, node, .. } = *linked;
    if !reach::has_policies(world) {
        return;
    }
    for Dialled { call, config_map } in clients::calls_of(world, node) {
        let Some(service) = world.graph.get(&call.service).found() else {
            continue;
        };
        // A server is often told its own address, which it does not call.
        let is_server = |workload: &Node| {
            let mut behind = pods::behind(world, service).filter_map(|pods| pods.owner);
            behind.any(|owner| owner.key == workload.key)
        };
        let Some((blocked, known_as)) = blocked_call(world, node, &call, service) else {
            continue;
        };
        // Several workloads may share one list of addresses, of which each needs a few.
        let mut readers = config_map
            .into_iter()
            .flat_map(|it| clients::readers_of(world, it));
        let is_for_another = readers.any(|reader| {
            !is_server(reader) && blocked_call(world, reader, &call, service).is_none()
        });
        if !is_server(node) && !is_for_another {
            let outcome = format!("calls to {service} would fail");
            let message = message(world, &outcome, &blocked, known_as).about(&service.key);
            report.add(
                call.place,
                config_map
                    .iter()
                    .fold(message, |it, map| it.about(&map.key)),
            );
        }
    }
}
