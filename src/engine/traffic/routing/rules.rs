//! The entries that the rules of one route make on one listener.

use super::middlewares::{self, Attached};

use super::access::Guard;
use super::conditions::{Conditions, ValueTest};
use super::policies::{self, AttachedAt};
use super::rank::{self, WrittenOrder};
use super::rewrite::{NOT_KNOWN, PathRewrite, Redirect};
use super::table::{
    Answer, BACKEND_ERROR, Forward, Handling, Obstacle, RoutingEntry, Share, Written, passes,
};
use crate::engine::graph::acceptance::{self, ObjectPart};
use crate::engine::graph::controller::Controller;
use crate::engine::graph::nodes::guard::GuardKind;
use crate::engine::graph::nodes::route::{
    self, BackendRef, Filter, FilterAction, RequestCondition, RouteRule,
};
use crate::engine::graph::{Node, World};
use crate::engine::model::key::{Key, Name};
use crate::engine::model::kind::Kind;
use crate::engine::model::lookup::Lookup;
use crate::engine::model::truth::Truth;

/// A route under one listener.
pub struct Mount<'m, 'a> {
    pub world: World<'a>,
    pub route: &'a Node,
    pub controller: Controller,
    /// Those of the listener. `None` where Envoy Gateway's policies surely do nothing.
    pub levels: Option<&'m [AttachedAt<'a>]>,
    pub is_https: bool,
    pub keeps_rule_order: bool,
    pub attachment: Option<Obstacle<'a>>,
    pub longest_hostname: usize,
}

impl<'a> Mount<'_, 'a> {
    pub fn entries(&self) -> Vec<RoutingEntry<'a>> {
        let rules = self.route.route_rules().iter().enumerate();
        let mut entries: Vec<_> = rules
            .flat_map(|(index, rule)| self.of_rule(index, rule))
            .collect();
        if self.route.route().is_some_and(|it| it.has_unknown_rules) {
            let written = Written::in_spec(self.route, "rules");
            let handling = Handling::new(
                written,
                "rules".to_owned(),
                Answer::Forward(Forward::default()),
            );
            entries.push(self.entry(Conditions::of_path(ValueTest::Unknown), handling, 0));
        }
        entries
    }

    fn of_rule(&self, index: usize, rule: &'a RouteRule) -> Vec<RoutingEntry<'a>> {
        let part = ObjectPart::Rule {
            route: self.route,
            index,
        };
        let objections = acceptance::objections(self.world, self.controller, part);
        if objections.iter().any(|it| it.fault.drops_rule()) {
            return Vec::new();
        }
        let written = Written::in_spec(self.route, "rules").index(index);
        let shares = rule
            .backends
            .iter()
            .enumerate()
            .filter(|(_, it)| it.weight > 0);
        let forward = Forward {
            shares: shares
                .map(|(position, it)| self.share(&written, index, position, it))
                .collect(),
            ..Forward::default()
        };
        let mut common = Handling::new(
            written,
            format!("rule {}", index + 1),
            Answer::Forward(forward),
        );
        common.attachment.clone_from(&self.attachment);
        common
            .obstacles
            .extend(objections.into_iter().map(Obstacle::from));
        if let Some(outer) = self.levels {
            let by_name = rule
                .name
                .as_ref()
                .found()
                .map(|name| (self.route, Some(name.as_str())));
            let own: Vec<_> = by_name.into_iter().chain([(self.route, None)]).collect();
            policies::apply(self.world, &own, outer, &mut common);
        }

        let mut entries = Vec::new();
        for one in &rule.matches {
            for cookies in self.cookie_matches(rule) {
                let conditions =
                    Conditions::of_match(one, cookies, self.controller.behaviour().regex);
                // A new prefix takes the place of the one that matched, so each match has its own.
                let mut handling = common.clone();
                for (position, filter) in rule.filters.iter().enumerate() {
                    self.apply(filter, position, &conditions.path, &mut handling);
                }
                entries.push(self.entry(conditions, handling, index));
            }
        }
        entries
    }

    fn entry(
        &self,
        conditions: Conditions,
        handling: Handling<'a>,
        index: usize,
    ) -> RoutingEntry<'a> {
        let position = WrittenOrder {
            longest_hostname: self.longest_hostname,
            later_rules: self.route.route_rules().len().saturating_sub(index),
        };
        let rank = match self.keeps_rule_order {
            true => rank::of_points(0),
            false => rank::rank(self.controller.behaviour().order, &conditions, &position),
        };
        RoutingEntry::new(conditions, rank, handling)
    }

    /// An HTTPRouteFilter can add cookies to each match of its rule.
    fn cookie_matches(&self, rule: &RouteRule) -> Vec<&'a [RequestCondition]> {
        let filters = rule
            .extensions()
            .filter_map(|key| self.world.find(key).found());
        let mut filters = filters.filter_map(Node::extension_filter);
        match filters.find(|it| it.has_matches()) {
            Some(filter) => filter.cookie_matches.iter().map(|it| &**it).collect(),
            None => vec![&[]],
        }
    }

    fn middleware_of(&self, filter: &Filter) -> Option<Key> {
        let (kind, name) = filter.extension.as_ref()?;
        let is_traefiks = kind == Kind::Middleware.name()
            && matches!(self.controller, Controller::Traefik | Controller::Other);
        is_traefiks.then(|| Key::new(Kind::Middleware, &self.route.key.namespace, name))
    }

    fn share(
        &self,
        rule: &Written<'a>,
        rule_index: usize,
        index: usize,
        backend: &BackendRef,
    ) -> Share<'a> {
        let written = rule.field("backendRefs").index(index);
        let part = ObjectPart::Backend {
            route: self.route,
            rule: rule_index,
            index,
        };
        let objections = acceptance::objections(self.world, self.controller, part);
        let mut obstacles: Vec<_> = objections.into_iter().map(Obstacle::from).collect();
        // A controller's extension may know the kind, but Gateway API's own answer is 500.
        let fails = backend.is_foreign || passes(&obstacles).is_no();
        if backend.has_unknown_weight {
            obstacles.push(Obstacle::doubt("Its weight is not known.", written.clone()));
        }
        if backend.filters.iter().any(bears_on_routing) {
            let reason = "It has filters of its own, which are not followed.";
            obstacles.push(Obstacle::doubt(reason, written.field("filters")));
        }
        Share {
            backend: backend.key.clone(),
            port: backend.port,
            weight: backend.weight,
            written,
            obstacles,
            error: fails.then_some(BACKEND_ERROR),
        }
    }

    fn apply(
        &self,
        filter: &Filter,
        position: usize,
        path: &ValueTest,
        handling: &mut Handling<'a>,
    ) {
        let written = handling.written.field("filters").index(position);
        // No filter is read after one that answers.
        let Answer::Forward(forward) = &mut handling.answer else {
            return;
        };
        match &filter.action {
            FilterAction::Redirect(redirect) => {
                handling.answer = Answer::Redirect(redirect_of(redirect, path), written)
            }
            FilterAction::Rewrite(rewrite) => rewrite_in(forward, rewrite, path),
            FilterAction::ExternalAuth => {
                handling
                    .guards
                    .extend(Guard::new(GuardKind::ExtAuth, Truth::Yes, written));
            }
            FilterAction::Extension(None) if let Some(key) = self.middleware_of(filter) => {
                let attached = Attached {
                    node: self.world.graph.get(&key),
                    name: key.short_name(),
                    written,
                };
                middlewares::apply(self.world, attached, self.is_https, handling);
            }
            FilterAction::Extension(key) => match self
                .world
                .find(key.as_ref())
                .and_then(Node::extension_filter)
            {
                Lookup::Found(extension) => {
                    rewrite_in(forward, &extension.rewrite, path);
                    if let Some(status) = extension.response {
                        handling.answer = Answer::Status(status, written);
                    }
                }
                Lookup::Absent => handling.answer = Answer::Status(BACKEND_ERROR, written),
                Lookup::Unknown => {
                    let reason = format!(
                        "The filter {} is not known, and may answer, rewrite or guard.",
                        filter.extension_title()
                    );
                    handling.unread.push(Obstacle::doubt(reason, written));
                }
            },
            FilterAction::Mirror | FilterAction::Cors | FilterAction::Other => {}
        }
    }
}

fn bears_on_routing(filter: &Filter) -> bool {
    match &filter.action {
        FilterAction::Rewrite(rewrite) => !rewrite.path.is_absent(),
        FilterAction::Redirect(_) | FilterAction::ExternalAuth | FilterAction::Extension(None) => {
            true
        }
        FilterAction::Mirror
        | FilterAction::Cors
        | FilterAction::Extension(Some(_))
        | FilterAction::Other => false,
    }
}

fn rewrite_in(forward: &mut Forward<'_>, rewrite: &route::RewriteFilter, path: &ValueTest) {
    forward
        .rewrites
        .extend(PathRewrite::of(rewrite.path.as_ref(), path));
    forward.host = stated(&rewrite.hostname).or(forward.host.take());
}

fn stated(name: &Lookup<Name>) -> Option<Name> {
    match name {
        Lookup::Found(name) => Some(name.clone()),
        Lookup::Absent => None,
        Lookup::Unknown => Some(NOT_KNOWN.into()),
    }
}

fn redirect_of(written: &route::RedirectFilter, path: &ValueTest) -> Redirect {
    Redirect {
        status: written.status,
        is_https: stated(&written.scheme).map(|scheme| scheme != "http"),
        host: stated(&written.hostname),
        port: written.port.found(),
        rewrites: PathRewrite::of(written.path.as_ref(), path)
            .into_iter()
            .collect(),
    }
}
