//! An Ingress and a route that both serve a hostname, as they do while DNS is moved.

use super::UPSTREAM;
use crate::engine::graph::CANDIDATES;
use crate::engine::graph::nodes::listener::Protocol;
use crate::engine::graph::tag::Tag;
use crate::engine::model::hostname::HostPattern;
use crate::engine::rules::prelude::*;
use crate::engine::traffic::question::{HttpRequest, Url};
use crate::engine::traffic::routing::conditions::ValueTest;
use crate::engine::traffic::routing::table::{Door, Front};
use crate::engine::traffic::routing::{self, Focus};
use crate::engine::traffic::trace::difference::{ChangeKind, differences};
use crate::engine::traffic::trace::outcome::{Outcome, Target};
use crate::engine::traffic::trace::{Evidence, Walker};

pub static CHECKS: &[Check] = &[Check::across(
    &CUTOVER_DISAGREES,
    &[Kind::HTTPRoute],
    disagrees,
)];

static CUTOVER_DISAGREES: Rule = Rule {
    id: "ingress/cutover-disagrees",
    severity: Severity::Warning,
    summary: "An Ingress and an HTTPRoute have the same hostname, and send a request to different \
        Services, under different paths, or behind fewer guards on the route.",
    effect: "The application changes or opens when DNS moves to the Gateway. One ordinary request \
        is tried for each path that either writes.",
    fix: "Run `crdgate diff --urls` between the Ingresses and the routes, which lists every \
        difference and what to write.",
    upstream: UPSTREAM,
};

fn disagrees<'a>(linked: &Linked<'a>, report: &mut Report<'a>) {
    if !linked.world.graph.has_any(Kind::Ingress) {
        return;
    }
    let hostnames = linked
        .node
        .route()
        .into_iter()
        .flat_map(|it| &it.host_patterns);
    // Each application may give a variable such as `${HOST}` its own value.
    let is_one_name = |it: &&HostPattern| it.specificity().0 && !it.starts_with_variable();
    for hostname in hostnames.filter(is_one_name).take(CANDIDATES) {
        if let Some((ingress, text)) = disagreement(linked, hostname) {
            let message = text.help("make the route do what the Ingress does before DNS moves");
            report.add(linked.node.spec.field("rules"), message.about(&ingress));
        }
    }
}

/// The first, with the Ingress that it is about.
fn disagreement(linked: &Linked<'_>, hostname: &HostPattern) -> Option<(Key, String)> {
    let world = linked.world;
    let serving = |kind| world.graph.tagged(kind, Tag::Serves(hostname.as_str()));
    serving(Kind::Ingress).next()?;
    let others = serving(Kind::Ingress)
        .chain(serving(Kind::HTTPRoute))
        .filter(|it| !linked.is(it));
    let nodes: Vec<_> = others.chain([linked.node]).take(CANDIDATES + 1).collect();
    // With only some of a host's rules, the wrong one may seem to win.
    if nodes.len() > CANDIDATES {
        return None;
    }
    let fronts = routing::fronts(world, Focus::Routes(&nodes));
    let (classes, gateways): (Vec<_>, Vec<_>) = fronts
        .iter()
        .partition(|it| it.key.kind == Kind::IngressClass);
    let walker = Walker::new(world, Evidence::Specs);
    let outcome =
        |front, request: &HttpRequest| Outcome::of(world, &walker.follow(front, request), request);
    for request in requests(&fronts, hostname) {
        for gateway in &gateways {
            let new = outcome(gateway, &request);
            if new
                .sources
                .rule
                .as_ref()
                .is_none_or(|(key, _)| *key != linked.node.key)
            {
                continue;
            }
            let mut olds = classes.iter().map(|class| outcome(class, &request));
            if let Some(found) = olds.find_map(|old| describe(world, &request.url, old, &new)) {
                return Some(found);
            }
        }
    }
    None
}

fn describe(world: World<'_>, url: &Url, old: Outcome, new: &Outcome) -> Option<(Key, String)> {
    let is_plain = |it: &Outcome| {
        matches!(it.target, Target::Backends { .. }) && it.is_routing_sure && it.unread.is_empty()
    };
    if !is_plain(&old) || !is_plain(new) {
        return None;
    }
    // A repository with no SecurityPolicy at all is where a login is most easily lost.
    let sees_routes = world
        .graph
        .knows_all_in(Kind::HTTPRoute, &new.sources.rule.as_ref()?.0.namespace);
    let text = differences(&old, new)
        .into_iter()
        .find_map(|it| match it.kind {
            ChangeKind::Unguarded if it.is_sure || sees_routes => {
                Some(format!("is less guarded ({})", it.summary))
            }
            ChangeKind::Rerouted if it.is_sure => {
                Some(format!("goes to {} and not to {}", new.target, old.target))
            }
            _ => None,
        })?;
    let (ingress, _) = old.sources.rule?;
    let message = format!("{ingress} also serves {url}, which through this route {text}");
    Some((ingress, message))
}

/// Corners, such as a change of case or a missing slash, are left to `diff`.
fn requests(fronts: &[Front<'_>], hostname: &HostPattern) -> Vec<HttpRequest> {
    let doors = fronts
        .iter()
        .flat_map(|it| &it.doors)
        .filter(|it| it.protocol.carries_http());
    let mut urls: Vec<_> = doors.flat_map(|door| urls_at(door, hostname)).collect();
    urls.sort_by_cached_key(Url::to_string);
    urls.dedup_by_key(|it| it.to_string());
    urls.into_iter().map(HttpRequest::get).collect()
}

fn urls_at(door: &Door<'_>, hostname: &HostPattern) -> Vec<Url> {
    let sites = door.sites.all().filter(|(it, _)| *it == hostname);
    let paths = sites
        .flat_map(|(_, entries)| entries)
        .filter_map(|it| ordinary_path(&it.conditions.path));
    let url = |path| Url {
        is_https: door.protocol == Protocol::Https,
        host: hostname.as_str().to_owned(),
        port: door.port_or_usual(),
        path,
        query: String::new(),
    };
    paths.map(url).collect()
}

fn ordinary_path(test: &ValueTest) -> Option<String> {
    let text = test.text()?;
    let is_literal = |it: char| it.is_ascii_alphanumeric() || "/-_".contains(it);
    let path = match test {
        ValueTest::Exact(_) => text.to_owned(),
        ValueTest::Regex { .. } => format!(
            "{}/x",
            text.split(|it| !is_literal(it))
                .next()?
                .trim_end_matches('/')
        ),
        _ => format!("{}/x", text.trim_end_matches('/')),
    };
    test.passes(&path).is_yes().then_some(path)
}
