//! An HTTP request: to a Gateway's address and listener, then by a route's rule to a backend.

use super::connection::{find, past_policy, through_service};
use super::near_misses;
use super::steps::{Step, Trace, Unanswerable, label};
use crate::engine::graph::links::permission::permits;
use crate::engine::graph::nodes::route::{Action, BackendRef, Pattern, RouteRule};
use crate::engine::graph::{Node, World};
use crate::engine::model::key::Key;
use crate::engine::model::kind::Kind;
use crate::engine::model::lookup::Lookup;
use crate::engine::model::net::Transport;
use crate::engine::model::path::FieldPath;
use crate::engine::model::truth::Truth;
use crate::engine::traffic::addresses::Balancer;
use crate::engine::traffic::endpoint::{Endpoint, Port};
use crate::engine::traffic::proxies;
use crate::engine::traffic::question::HttpRequest;
use crate::engine::traffic::routing::{self, Door, Hit};
use crate::engine::traffic::verdict::Flow;

const NOT_FOUND: i64 = 404;
const MISDIRECTED: i64 = 421;
const BACKEND_ERROR: i64 = 500;

/// With no Gateway named, it follows the one that takes the request furthest.
pub fn trace(
    world: World<'_>,
    request: &HttpRequest,
    gateway: Option<&Key>,
) -> Result<Trace, Unanswerable> {
    if let Some(key) = gateway {
        return Ok(Walk::from(world, find(world, key)?, request));
    }
    let gateways = world.graph.all(Kind::Gateway);
    let mut ways: Vec<_> = gateways
        .map(|gateway| (gateway, Walk::from(world, gateway, request)))
        .collect();
    let is_routed = |trace: &Trace| !matches!(trace.status, None | Some(NOT_FOUND | MISDIRECTED));
    // A redirect for every name is less likely to be what was asked about than a route to a
    // backend.
    ways.sort_by_key(|(_, way)| {
        std::cmp::Reverse((way.backend.is_some(), is_routed(way), way.steps.len()))
    });
    let mut ways = ways.into_iter();
    let (_, mut best) = ways.next().ok_or(Unanswerable::NoGateway)?;
    let others: Vec<_> = ways
        .filter(|(_, way)| is_routed(way))
        .map(|(gateway, _)| gateway.key.short_name())
        .collect();
    if let Some(first) = best.steps.first_mut().filter(|_| !others.is_empty()) {
        first.notes.push(format!(
            "Also served by {}. DNS decides; name a Gateway to follow it.",
            others.join(", ")
        ));
    }
    Ok(best)
}

struct Walk<'r, 'a> {
    world: World<'a>,
    gateway: &'a Node,
    request: &'r HttpRequest,
    trace: Trace,
}

impl<'r, 'a> Walk<'r, 'a> {
    fn from(world: World<'a>, gateway: &'a Node, request: &'r HttpRequest) -> Trace {
        let mut walk = Self {
            world,
            gateway,
            request,
            trace: Trace::default(),
        };
        walk.address();
        if let Some(door) = walk.listener() {
            walk.proxy_policy(door);
            if let Some(hit) = walk.rule(door) {
                walk.answer(&hit);
            }
        }
        walk.trace
    }

    fn stop(&mut self, status: i64, step: Step) {
        self.trace.status = step.passes.is_no().then_some(status);
        self.trace.steps.push(step);
    }

    /// Only where Cilium is to give it one.
    fn address(&mut self) {
        let Some(balancer) = Balancer::of(self.world, self.gateway) else {
            return;
        };
        let fault = match balancer.refusal(self.world) {
            Some(refusal) => format!("{refusal}."),
            None if balancer.is_unannounced(self.world) => {
                "No L2 policy or BGP advertisement announces it.".to_owned()
            }
            None => return,
        };
        let step = Step::new(Truth::No, format!("the address of {}", label(self.gateway)));
        self.trace
            .steps
            .push(step.at(self.gateway, FieldPath::of(&["spec"])).note(fault));
    }

    fn listener(&mut self) -> Option<Door<'a>> {
        let url = &self.request.url;
        let host = self.request.host();
        let doors = routing::doors(self.world, self.gateway);
        let by_host = routing::door_for(&doors, url, &host);
        // TLS picks a listener by the server name before any header is read.
        let by_name = if url.is_https {
            routing::door_for(&doors, url, &url.host)
        } else {
            by_host
        };
        let (Lookup::Found(door), Lookup::Found(handshake)) = (by_host, by_name) else {
            let passes = by_host.exists().min(by_name.exists());
            let scheme = if url.is_https { "HTTPS" } else { "HTTP" };
            let text = format!(
                "{}: no {scheme} listener for {host} on port {}",
                label(self.gateway),
                url.port
            );
            let mut step =
                Step::new(passes, text).at(self.gateway, FieldPath::of(&["spec", "listeners"]));
            step.notes = near_misses::listeners(&doors);
            self.stop(NOT_FOUND, step);
            return None;
        };
        let text = format!("{}, listener {}", label(door.owner), door.listener.name());
        let step = Step::new(door.is(&handshake).into(), text).at(
            door.owner,
            FieldPath::of(&["spec", "listeners"]).index(door.index),
        );
        if step.passes.is_no() {
            let other = handshake.listener.name();
            self.stop(
                MISDIRECTED,
                step.note(format!(
                    "The TLS server name picks listener \
                {other:?} and the Host header this one, which gives 421."
                )),
            );
            return None;
        }
        self.trace.steps.push(step);
        Some(door)
    }

    /// The client is not known, so this only tells when nobody at all gets in.
    fn proxy_policy(&mut self, door: Door<'a>) {
        let Some(proxies) = proxies::envoy_pods(self.world, self.gateway) else {
            return;
        };
        let Some(number) = proxies::pod_port(self.world, self.gateway, door.listener) else {
            return;
        };
        let flow = Flow {
            from: &Endpoint::Anyone,
            to: &Endpoint::Pods(proxies),
            port: Port::tcp(number),
        };
        let policy = past_policy(self.world, flow, door.listener.port);
        if policy.arrives().is_no() {
            self.trace.append(policy);
        }
    }

    fn rule(&mut self, door: Door<'a>) -> Option<Hit<'a>> {
        let Some(hit) = routing::best_hit(self.world, self.gateway, door, self.request) else {
            let text = format!(
                "no route on that listener takes {} {}",
                self.request.method, self.request.url
            );
            let is_known = self.world.graph.knows_all(Kind::HTTPRoute);
            let mut step = Step::new(if is_known { Truth::No } else { Truth::Unknown }, text);
            step.notes = near_misses::routes(self.world, door, self.request);
            self.stop(NOT_FOUND, step);
            return None;
        };
        let text = format!(
            "{}, rule {}: {}",
            label(hit.route),
            hit.rule_index + 1,
            near_misses::path_of(hit.conditions)
        );
        let mut step = Step::new(hit.fits, text).at(hit.route, rule_path(&hit));
        if !hit.fits.is_yes() {
            let is_regex = matches!(hit.conditions.path, Pattern::Regex(_));
            step = step.note(if is_regex {
                "How a regular expression matches and ranks is up to the controller."
            } else {
                "It has a hostname or condition that is not known."
            });
        }
        self.trace.steps.push(step);
        Some(hit)
    }

    fn answer(&mut self, hit: &Hit<'a>) {
        let path = rule_path(hit);
        if let Some((index, status)) = direct_answer(self.world, hit.rule) {
            let step = Step::new((status < 400).into(), format!("a filter answers {status}"));
            self.trace
                .steps
                .push(step.at(hit.route, path.field("filters").index(index)));
            self.trace.status = Some(status);
            return;
        }
        let weighted = hit
            .rule
            .backends
            .iter()
            .enumerate()
            .filter(|(_, backend)| backend.weight > 0);
        let Some((index, backend)) = weighted
            .clone()
            .min_by_key(|(_, backend)| std::cmp::Reverse(backend.weight))
        else {
            let may_answer = hit
                .rule
                .extensions()
                .any(|key| !self.world.find(key).exists().is_yes());
            let step = Step::new(
                if may_answer {
                    Truth::Unknown
                } else {
                    Truth::No
                },
                "the rule has no backend".to_owned(),
            );
            self.stop(
                BACKEND_ERROR,
                step.at(hit.route, path)
                    .note("Add backendRefs with a weight above 0, or a redirect."),
            );
            return;
        };
        if weighted.count() > 1
            && let Some(step) = self.trace.steps.last_mut()
        {
            step.notes.push(
                "It has several backends. The one with the most weight is followed.".to_owned(),
            );
        }
        self.backend(hit.route, path.field("backendRefs").index(index), backend);
    }

    fn backend(&mut self, route: &'a Node, path: FieldPath, backend: &BackendRef) {
        let world = self.world;
        let step = |passes, text| Step::new(passes, text).at(route, path.clone());
        let Some(key) = &backend.key else {
            // A controller's extension may know the kind, but Gateway API's own answer is 500.
            self.trace.status = Some(BACKEND_ERROR);
            self.trace.steps.push(step(
                Truth::Unknown,
                "a backend of a kind that Gateway API does not have".to_owned(),
            ));
            return;
        };
        let text = format!("{} {}", key.kind, key.short_name());
        let node = world.graph.get(key);
        let is_granted = permits(world, &route.key, key);
        let lacks_port = node
            .found()
            .and_then(Node::service)
            .zip(backend.port)
            .is_some_and(|(service, number)| {
                !service.is_external_name && !service.may_have_port(number, Transport::Tcp)
            });
        if node.is_absent() {
            return self.stop(
                BACKEND_ERROR,
                step(Truth::No, text)
                    .note("It does not exist. Create it, or correct the name and namespace."),
            );
        }
        if !is_granted.is_yes() {
            let note = format!(
                "No known ReferenceGrant in {} lets HTTPRoutes of {} use it.",
                key.namespace, route.key.namespace
            );
            return self.stop(BACKEND_ERROR, step(is_granted, text).note(note));
        }
        if lacks_port {
            self.trace.status = Some(BACKEND_ERROR);
        } else {
            self.trace.status = Some(200);
            self.trace.backend = Some(key.clone());
        }
        match (
            node.found().filter(|node| node.kind() == Kind::Service),
            backend.port,
        ) {
            (Some(service), Some(number)) => {
                let proxies = proxies::of(world, self.gateway);
                self.trace.append(through_service(
                    world,
                    proxies.as_ref(),
                    service,
                    Port::tcp(number),
                ));
            }
            _ if node.exists().is_yes() => self
                .trace
                .steps
                .push(step(Truth::Unknown, text).note("Only Services are followed further.")),
            _ => self
                .trace
                .steps
                .push(step(Truth::Unknown, text).note("It is not among the objects.")),
        }
    }
}

fn rule_path(hit: &Hit<'_>) -> FieldPath {
    FieldPath::of(&["spec", "rules"]).index(hit.rule_index)
}

/// The index of the filter that answers in a backend's place, and its status.
fn direct_answer(world: World<'_>, rule: &RouteRule) -> Option<(usize, i64)> {
    rule.filters.iter().enumerate().find_map(|(index, filter)| {
        let status = match &filter.action {
            Action::Redirect(redirect) => redirect.status,
            Action::Extension(key) => match world.find(key.as_ref()) {
                Lookup::Absent => BACKEND_ERROR,
                found => found.found()?.extension_filter()?.response?,
            },
            _ => return None,
        };
        Some((index, status))
    })
}
