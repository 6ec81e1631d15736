//! Whether a rule of a route is served as it is written.

use super::reference::Use;
use super::{Fault, Objection, filters};
use crate::engine::graph::controller::Controller;
use crate::engine::graph::nodes::reference::Purpose;
use crate::engine::graph::nodes::route::{Filter, FilterAction, RouteRule, TextMatch};
use crate::engine::graph::{Node, World};
use crate::engine::languages::go_regexp;
use crate::engine::model::kind::Kind;
use crate::engine::model::path::FieldPath;

pub(super) fn objections<'a>(
    world: World<'a>,
    controller: Controller,
    route: &'a Node,
    index: usize,
) -> Vec<Objection<'a>> {
    let Some(rule) = route.route_rules().get(index) else {
        return Vec::new();
    };
    let behaviour = controller.behaviour();
    let path = || FieldPath::of(&["spec", "rules"]).index(index);
    let mut found = Vec::new();
    if behaviour.compiles_with_go && has_invalid_regex(rule) {
        found.push(Objection::new(
            Fault::InvalidRegex,
            route,
            path().field("matches"),
        ));
    }
    for (position, filter) in rule.filters.iter().enumerate() {
        if let Some((fault, is_certain)) = filter_fault(world, controller, route, filter) {
            let path = path().field("filters").index(position);
            found.push(Objection::new(fault, route, path).doubted_unless(is_certain));
        }
    }
    if !behaviour.reads_envoy_kinds {
        return found;
    }
    if let Some((_, reason)) = filters::first_misfit(world, route.kind(), &rule.filters) {
        found.push(Objection::new(
            Fault::FiltersMisfit(reason),
            route,
            path().field("filters"),
        ));
    }
    if matches!(route.kind(), Kind::TCPRoute | Kind::UDPRoute) && route.route_rules().len() > 1 {
        found.push(Objection::new(Fault::TooManyRules, route, path()));
    }
    found
}

fn has_invalid_regex(rule: &RouteRule) -> bool {
    let mut patterns = rule.matches.iter().flat_map(|one| {
        let conditions = one.headers.iter().chain(&one.query);
        conditions.map(|it| &it.value).chain([&one.path])
    });
    patterns.any(|it| matches!(it, TextMatch::Regex(text) if go_regexp::check(text).is_err()))
}

fn filter_fault<'a>(
    world: World<'a>,
    controller: Controller,
    route: &'a Node,
    filter: &'a Filter,
) -> Option<(Fault<'a>, bool)> {
    let is_envoys = controller.behaviour().reads_envoy_kinds;
    match &filter.action {
        FilterAction::ExternalAuth if is_envoys => Some((Fault::UnsupportedFilter, true)),
        FilterAction::Extension(Some(key)) => {
            Use::of(route, key, Purpose::Filter).fault(world, controller)
        }
        // Others only leave the mirror out.
        FilterAction::Mirror if is_envoys => {
            let key = filter.backend.as_ref()?;
            Use::of(route, key, Purpose::RouteBackend).fault(world, controller)
        }
        _ => None,
    }
}
