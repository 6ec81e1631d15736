//! A request's way through one front: its address, a listener, a rule, the guards, and each backend.

use super::legs::Legs;
use super::steps::{Step, Trace, label};
use crate::engine::graph::acceptance::{Objection, reported};
use crate::engine::graph::controller::Controller;
use crate::engine::graph::links::fleet::class_of;
use crate::engine::graph::nodes::guard::GuardKind;
use crate::engine::graph::nodes::listener::Protocol;
use crate::engine::graph::{Node, World};
use crate::engine::model::kind::Kind;
use crate::engine::model::truth::Truth;
use crate::engine::traffic::question::HttpRequest;
use crate::engine::traffic::routing::access::Guard;
use crate::engine::traffic::routing::rewrite::rewritten;
use crate::engine::traffic::routing::select::{Hit, Selection};
use crate::engine::traffic::routing::table::{
    Answer, BACKEND_ERROR, Door, Forward, Front, Handling, NOT_FOUND, Obstacle, Share, Written,
    passes, percent,
};

const MISDIRECTED: i64 = 421;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Evidence {
    /// Only what the objects ask for. A status says nothing of a change that is still to be made.
    Specs,
    /// In a cluster, also what controllers report.
    SpecsAndStatus,
}

/// It remembers the legs that many requests share.
pub struct Walker<'a> {
    world: World<'a>,
    reads_status: bool,
    legs: Legs<'a>,
}

pub struct Journey<'t, 'a> {
    pub front: &'t Front<'a>,
    pub selection: Selection<'t, 'a>,
    pub trace: Trace,
    /// With those that only may hold.
    pub guards: Vec<Guard<'a>>,
}

impl Journey<'_, '_> {
    /// Whether a rule gets the request, on a Gateway and a listener that are not refused.
    pub fn is_served(&self) -> bool {
        let is_open = |hit: &Hit<'_, '_>| !passes(&hit.door.obstacles).is_no();
        !passes(&self.front.obstacles).is_no() && self.selection.hit().is_some_and(is_open)
    }
}

impl<'a> Walker<'a> {
    pub fn new(world: World<'a>, evidence: Evidence) -> Self {
        Self {
            world,
            reads_status: evidence == Evidence::SpecsAndStatus && world.catalog.cluster.is_some(),
            legs: Legs::new(world),
        }
    }

    pub fn follow<'t>(&self, front: &'t Front<'a>, request: &HttpRequest) -> Journey<'t, 'a> {
        self.follow_selected(front, front.select(request), request)
    }

    pub fn follow_selected<'t>(
        &self,
        front: &'t Front<'a>,
        selection: Selection<'t, 'a>,
        request: &HttpRequest,
    ) -> Journey<'t, 'a> {
        let mut walk = Walk {
            walker: self,
            front,
            request,
            trace: Trace::default(),
            guards: Vec::new(),
        };
        walk.all(&selection);
        let Walk {
            mut trace, guards, ..
        } = walk;
        let sure = guards.iter().filter(|it| it.holds.is_yes());
        trace.guards = sure.map(|it| it.kind).collect();
        trace.guards.sort();
        trace.guards.dedup();
        trace.may_have_more_guards |= guards.iter().any(|it| !it.holds.is_yes());
        Journey {
            front,
            selection,
            trace,
            guards,
        }
    }
}

struct Walk<'w, 'a> {
    walker: &'w Walker<'a>,
    front: &'w Front<'a>,
    request: &'w HttpRequest,
    trace: Trace,
    guards: Vec<Guard<'a>>,
}

/// A step that passes but for its obstacles, and points at the worst of them.
fn step_past(text: String, written: Option<&Written<'_>>, obstacles: &[Obstacle<'_>]) -> Step {
    let mut step = Step::new(passes(obstacles), text);
    step.notes = obstacles.iter().map(|it| it.reason.clone()).collect();
    let worst = obstacles.iter().min_by_key(|it| it.passes);
    match worst.and_then(|it| it.written.as_ref()).or(written) {
        Some(written) => step.at(written.node, written.path.clone()),
        None => step,
    }
}

fn step_at(passes: Truth, text: String, written: &Written<'_>) -> Step {
    Step::new(passes, text).at(written.node, written.path.clone())
}

impl<'a> Walk<'_, 'a> {
    fn all(&mut self, selection: &Selection<'_, 'a>) {
        if !self.enter_front() {
            return;
        }
        match selection {
            Selection::NoDoor => self.no_door(),
            Selection::Misdirected { by_name, by_host } => self.misdirected(by_name, by_host),
            Selection::NoEntry(door, is_sure) => {
                if self.enter_door(door) {
                    self.no_entry(*is_sure);
                }
            }
            Selection::Hit(hit, rivals) => {
                if self.enter_door(hit.door) {
                    self.rule(hit, rivals);
                    self.pass_guards(hit);
                    self.answer(hit);
                }
            }
        }
    }

    /// Whether the walk goes on. If not, routing gives `status`.
    fn take(&mut self, step: Step, status: i64) -> bool {
        let stops = step.passes.is_no();
        self.trace.status = stops.then_some(status);
        self.trace.steps.push(step);
        !stops
    }

    fn reports(&self, found: impl IntoIterator<Item = Option<Objection<'a>>>) -> Vec<Obstacle<'a>> {
        let wanted = found
            .into_iter()
            .flatten()
            .filter(|_| self.walker.reads_status);
        wanted.map(Obstacle::from).collect()
    }

    fn title(&self) -> String {
        format!("{} {}", self.front.key.kind, self.front.key.short_name())
    }

    fn enter_front(&mut self) -> bool {
        let mut obstacles = self.front.obstacles.clone();
        if let Some(gateway) = self.front.node.filter(|it| it.kind() == Kind::Gateway) {
            let class = class_of(self.walker.world, gateway).found();
            let nodes = class.into_iter().chain([gateway]);
            obstacles.extend(self.reports(nodes.map(reported::of_object)));
            self.trace.steps.extend(self.walker.legs.address(gateway));
        }
        self.trace.may_have_more_guards |=
            self.front.node.is_none() && self.front.controller == Controller::Other;
        obstacles.is_empty() || self.take(step_past(self.title(), None, &obstacles), NOT_FOUND)
    }

    fn no_door(&mut self) {
        let url = &self.request.url;
        let scheme = if url.is_https { "HTTPS" } else { "HTTP" };
        let host = self.request.host();
        let text = format!(
            "{}: no {scheme} listener for {host} on port {}",
            self.title(),
            url.port
        );
        let step = match self.front.node {
            Some(node) if self.may_have_more_doors(node) => {
                Step::new(Truth::Unknown, text).note("A ListenerSet that is not seen may add one.")
            }
            Some(node) if node.kind() == Kind::Gateway => {
                step_at(Truth::No, text, &Written::in_spec(node, "listeners"))
            }
            // An Ingress controller can be given other ports, which no Ingress shows.
            _ => Step::new(Truth::Unknown, text),
        };
        self.take(step, NOT_FOUND);
    }

    fn may_have_more_doors(&self, node: &Node) -> bool {
        let takes_sets = node.gateway().is_some_and(|it| it.takes_listener_sets());
        takes_sets && !self.walker.world.graph.knows_all(Kind::ListenerSet)
    }

    fn door_title(&self, door: &Door<'a>) -> String {
        match door.listener {
            Some((owner, _, listener)) => format!("{}, listener {}", label(owner), listener.name()),
            None => format!(
                "{}, {} on port {}",
                self.title(),
                door.protocol,
                door.port_or_usual()
            ),
        }
    }

    fn misdirected(&mut self, by_name: &Door<'a>, by_host: &Door<'a>) {
        let other = by_name.listener.map_or("", |(.., it)| it.name());
        let obstacle = Obstacle {
            passes: Truth::No,
            reason: format!(
                "The TLS server name picks listener {other:?} and the Host header this one, \
                    which gives 421."
            ),
            written: by_host.written(),
        };
        self.take(
            step_past(self.door_title(by_host), None, &[obstacle]),
            MISDIRECTED,
        );
    }

    fn enter_door(&mut self, door: &Door<'a>) -> bool {
        let mut obstacles = door.obstacles.clone();
        if let Some((owner, _, listener)) = door.listener {
            obstacles.extend(self.reports([reported::of_listener(owner, listener)]));
        }
        let step = step_past(self.door_title(door), door.written().as_ref(), &obstacles);
        if !self.take(step, NOT_FOUND) {
            return false;
        }
        self.trace
            .append(self.walker.legs.to_proxies(self.front, door));
        true
    }

    fn no_entry(&mut self, is_host_sure: Truth) {
        let HttpRequest { method, url, .. } = self.request;
        let text = format!("no route on that listener takes {method} {url}");
        let step = if !is_host_sure.is_yes() {
            Step::new(Truth::Unknown, text).note("A hostname with a variable may be this one.")
        } else if !self.walker.world.graph.knows_all(self.front.route_kind()) {
            Step::new(Truth::Unknown, text).note("A route that is not seen may take it.")
        } else {
            Step::new(Truth::No, text)
        };
        self.take(step, NOT_FOUND);
    }

    fn rule(&mut self, hit: &Hit<'_, 'a>, rivals: &[Hit<'_, 'a>]) {
        let handling = &hit.entry.handling;
        let doubt = |reason: String| Obstacle::doubt(reason, handling.written.clone());
        let mut doubts: Vec<_> = handling.attachment.iter().cloned().collect();
        if !hit.fits.is_yes() {
            let reason = "Whether it fits depends on a variable, or on how the controller \
                reads a path or a regular expression.";
            doubts.push(doubt(reason.to_owned()));
        }
        if let Some(rival) = rivals.first() {
            doubts.push(doubt(format!(
                "{} may get the request in its place.",
                rule_title(rival)
            )));
        }
        self.trace.is_routing_doubtful = !doubts.is_empty();
        self.trace.may_have_more_guards |=
            handling.may_have_more_guards || !handling.unread.is_empty();
        doubts.extend(self.reports([self.status_under(hit.entry.route(), hit.door)]));
        let step = step_past(rule_title(hit), Some(&handling.written), &doubts);
        self.trace.steps.push(step);
        for obstacle in handling.obstacles.iter().chain(&handling.unread) {
            let node = obstacle
                .written
                .as_ref()
                .map_or(handling.written.node, |it| it.node);
            self.trace
                .steps
                .push(step_past(label(node), None, std::slice::from_ref(obstacle)));
        }
    }

    fn status_under(&self, node: &'a Node, door: &Door<'a>) -> Option<Objection<'a>> {
        let (owner, _, listener) = door.listener?;
        reported::under(node, [&owner.key, &self.front.key], listener)
    }

    fn pass_guards(&mut self, hit: &Hit<'_, 'a>) {
        let handling = &hit.entry.handling;
        for guard in hit.door.guards.iter().chain(&handling.guards) {
            self.pass_guard(guard.clone(), hit.door);
        }
        let Some(access) = &handling.access else {
            return;
        };
        let admission = access.admission(&self.request.method, &self.front.path_of(self.request));
        if let Some(guard) = admission.guard {
            self.pass_guard(guard, hit.door);
        }
        let note = match admission.passes {
            Truth::Yes => return,
            Truth::Unknown => "It depends on headers, an expression or a variable.",
            Truth::No => "No rule allows this request, so every client is refused.",
        };
        let text = format!("the authorization of {}", label(access.written.node));
        self.trace
            .steps
            .push(step_at(admission.passes, text, &access.written).note(note));
    }

    fn pass_guard(&mut self, mut guard: Guard<'a>, door: &Door<'a>) {
        let node = guard.written.node;
        let text = match (&guard.clients, guard.kind) {
            (Some(clients), GuardKind::SourceRanges) => {
                format!("only from {clients}, by {}", label(node))
            }
            (_, kind) => format!("behind {kind}, by {}", label(node)),
        };
        let report = node.policy().and_then(|_| self.status_under(node, door));
        let mut obstacles = self.reports([report]);
        if !obstacles.is_empty() {
            guard.holds = Truth::Unknown;
        }
        // A policy that is not accepted may fail its routes, or leave them open.
        obstacles
            .iter_mut()
            .for_each(|it| it.passes = Truth::Unknown);
        let mut step = step_past(text, Some(&guard.written), &obstacles);
        if !guard.holds.is_yes() {
            step = step.note("Whether it is in force is not known.");
        }
        self.trace.steps.push(step);
        self.guards.push(guard);
    }

    fn answer(&mut self, hit: &Hit<'_, 'a>) {
        let handling = &hit.entry.handling;
        match &handling.answer {
            Answer::Forward(forward) => self.forward(handling, forward, hit.door),
            Answer::Redirect(redirect, written) => {
                let location = redirect.location(&self.request.url);
                let text = format!("a redirect, {} to {location}", redirect.status);
                self.trace.steps.push(step_at(Truth::Yes, text, written));
                self.trace.status = Some(redirect.status);
            }
            Answer::Status(status, written) => {
                let text = format!("a filter answers {status}");
                self.trace
                    .steps
                    .push(step_at((*status < 400).into(), text, written));
                self.trace.status = Some(*status);
            }
        }
    }

    fn forward(&mut self, handling: &Handling<'a>, forward: &Forward<'a>, door: &Door<'a>) {
        let Some(heaviest) = forward.shares.iter().min_by_key(|it| -it.weight) else {
            // A filter or a rule that is not known may answer.
            let may_answer = !handling.unread.is_empty() || self.trace.is_routing_doubtful;
            let passes = if may_answer {
                Truth::Unknown
            } else {
                Truth::No
            };
            let step = step_at(
                passes,
                "the rule has no backend".to_owned(),
                &handling.written,
            );
            self.take(
                step.note("Add backendRefs with a weight above 0, or a redirect."),
                BACKEND_ERROR,
            );
            return;
        };
        self.trace.status = Some(heaviest.error.unwrap_or(200));
        self.trace.backend = heaviest
            .backend
            .clone()
            .filter(|_| heaviest.error.is_none());
        if !forward.rewrites.is_empty() {
            let path = rewritten(&forward.rewrites, &self.front.path_of(self.request));
            let text = format!("the backend gets the path {path}");
            self.trace
                .steps
                .push(step_at(Truth::Yes, text, &handling.written));
        }

        let so_far = self.trace.arrives();
        let mut best = Truth::No;
        for share in &forward.shares {
            let mut leg = self.share(share, door.protocol);
            best = best.max(leg.arrives());
            if let Some(first) = leg.steps.first_mut().filter(|_| forward.shares.len() > 1) {
                first.text = format!("{}: {}", percent(forward.part_of(share.weight)), first.text);
            }
            self.trace.append(leg);
        }
        self.trace.is_split = !so_far.is_no() && !best.is_no() && self.trace.arrives().is_no();
    }

    fn share(&self, share: &Share<'a>, protocol: Protocol) -> Trace {
        let text = match &share.backend {
            Some(key) => format!("{} {}", key.kind, key.short_name()),
            None => "a backend that is not known".to_owned(),
        };
        let mut leg = Trace::default();
        if !share.obstacles.is_empty() {
            leg.steps.push(step_past(
                text.clone(),
                Some(&share.written),
                &share.obstacles,
            ));
        }
        let node = self.walker.world.find(share.backend.as_ref()).found();
        let note = match (node, share.port) {
            _ if share.error.is_some() => return leg,
            (Some(service), Some(port)) if service.kind() == Kind::Service => {
                leg.append(
                    self.walker
                        .legs
                        .to_service(self.front, service, port, protocol),
                );
                return leg;
            }
            (Some(service), None) if service.kind() == Kind::Service => "Its port is not known.",
            (Some(_), _) => "Only Services are followed further.",
            // The step above has said that it is missing.
            (None, _) if !share.obstacles.is_empty() && leg.arrives() == Truth::Unknown => {
                return leg;
            }
            (None, _) => "It is not among the objects.",
        };
        leg.steps
            .push(step_at(Truth::Unknown, text, &share.written).note(note));
        leg
    }
}

fn rule_title(hit: &Hit<'_, '_>) -> String {
    let route = label(hit.entry.route());
    let part = &hit.entry.handling.title;
    match hit.door.protocol.carries_http() {
        true => format!("{route}, {part}: {}", hit.entry.conditions.path),
        false => format!("{route}, {part}"),
    }
}
