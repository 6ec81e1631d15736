//! Ingresses under Traefik 3, as in its `pkg/provider/kubernetes/ingress`.

use super::parts::{ClassMember, Doors, LAST, Lane, to_https};
use crate::engine::graph::World;
use crate::engine::graph::acceptance::ingress::backend_fault;
use crate::engine::graph::acceptance::is_surely_missing;
use crate::engine::graph::controller::Controller;
use crate::engine::graph::nodes::ingress::{IngressPath, PathType};
use crate::engine::graph::nodes::ingress_annotations::TRAEFIK;
use crate::engine::graph::nodes::installation::{TRAEFIK_REDIRECT, TRAEFIK_STRICT_PREFIX};
use crate::engine::graph::nodes::middleware;
use crate::engine::model::behaviour::Anchoring;
use crate::engine::model::hostname::HostPattern;
use crate::engine::model::lookup::Lookup;
use crate::engine::traffic::routing::conditions::{Conditions, ValueTest};
use crate::engine::traffic::routing::middlewares::{self, Attached};
use crate::engine::traffic::routing::rank::of_points;
use crate::engine::traffic::routing::table::{Handling, Rank, RoutingEntry, Written};

/// The names of its entry points for HTTP and HTTPS, as its chart has them.
const WEB: &str = "web";
const WEB_SECURE: &str = "websecure";

struct Router<'r, 'a> {
    lane: &'r Lane<'a>,
    host: &'r HostPattern,
    path: ValueTest,
    rank: Rank,
}

pub fn fill<'a>(world: World<'a>, members: &[ClassMember<'a>], doors: &mut Doors<'a>) {
    let profile = world.profile(Controller::Traefik);
    let is_strict = profile.is_on(TRAEFIK_STRICT_PREFIX, false).is_yes();
    let redirects = profile.switch(TRAEFIK_REDIRECT).exists().is_yes();
    for member in members {
        for (host, path, lane) in member.paths() {
            let (test, matcher) = matcher(*member, path, is_strict);
            let priority = member
                .annotated(TRAEFIK)
                .number("router.priority")
                .filter(|it| *it != 0);
            let rank = of_points(priority.unwrap_or_else(|| rule_length(host, &matcher)));
            add(
                world,
                doors,
                &Router {
                    lane: &lane,
                    host,
                    path: test,
                    rank,
                },
                redirects,
            );
        }
        // One beside rules is not read.
        if let Some(lane) = member
            .default_lane()
            .filter(|_| member.ingress.rules.is_empty())
        {
            let host = &HostPattern::default();
            let path = ValueTest::Segments("/".into());
            add(
                world,
                doors,
                &Router {
                    lane: &lane,
                    host,
                    path,
                    rank: LAST,
                },
                redirects,
            );
        }
    }
}

/// With the text that Traefik writes for it in the router's rule.
fn matcher(member: ClassMember<'_>, path: &IngressPath, is_strict: bool) -> (ValueTest, String) {
    let Some(text) = path.path.clone() else {
        return (ValueTest::Unknown, String::new());
    };
    let name = match path.path_type {
        PathType::Exact => "Path",
        PathType::Prefix => "PathPrefix",
        PathType::ImplementationSpecific => member
            .annotated(TRAEFIK)
            .text("router.pathmatcher")
            .unwrap_or("PathPrefix"),
    };
    let plain = format!("{name}({text:?})");
    match name {
        "Path" => (ValueTest::Exact(text), plain),
        "PathRegexp" => (ValueTest::regex(&text, Anchoring::Anywhere), plain),
        "PathPrefix" if text == "/" => (ValueTest::Segments(text), plain),
        "PathPrefix" if is_strict => {
            let folder = text.trim_end_matches('/');
            let rule = format!("(Path({folder:?}) || PathPrefix(\"{folder}/\"))");
            (ValueTest::Segments(text), rule)
        }
        "PathPrefix" => (ValueTest::Starts(text), plain),
        _ => (ValueTest::Unknown, plain),
    }
}

/// The longer rule wins.
fn rule_length(host: &HostPattern, matcher: &str) -> i64 {
    let of_host = match host.as_str() {
        "" => 0,
        name => format!("Host({name:?}) && ").len(),
    };
    (of_host + matcher.len()) as i64
}

fn add<'a>(world: World<'a>, doors: &mut Doors<'a>, router: &Router<'_, 'a>, redirects: bool) {
    let Router { lane, host, .. } = *router;
    // Traefik makes no router for a backend that it cannot load, so another may get the request.
    if backend_fault(world, lane.backend).is_some_and(|it| it.is_certain(world)) {
        return;
    }
    let annotated = lane.member.annotated(TRAEFIK);
    let listed = annotated.text("router.entrypoints");
    let listed: Vec<_> = listed
        .into_iter()
        .flat_map(|it| it.split(','))
        .map(str::trim)
        .collect();
    let has_other = listed.iter().any(|it| ![WEB, WEB_SECURE].contains(it));
    let is_on = |name| listed.is_empty() || has_other || listed.contains(&name);
    let entry = |mut handling: Handling<'a>| {
        handling
            .unread
            .extend(has_other.then(|| lane.member.unread(TRAEFIK, "router.entrypoints")));
        RoutingEntry::new(
            Conditions::of_path(router.path.clone()),
            router.rank,
            handling,
        )
    };

    // Any of these makes it a router for TLS alone.
    let is_tls_only = annotated.flag("router.tls") == Some(true)
        || annotated.names().any(|it| it.starts_with("router.tls."));
    let has_http = is_on(WEB) && !is_tls_only;
    if redirects {
        let answer = to_https(301, Written::whole_spec(lane.member.node));
        let handling = Handling::new(lane.written.clone(), lane.title.clone(), answer);
        doors.http.sites.of(host).push(RoutingEntry {
            is_implied: true,
            ..entry(handling)
        });
    } else if has_http {
        doors
            .http
            .sites
            .of(host)
            .push(entry(handling(world, lane, false)));
    }
    if is_on(WEB_SECURE) {
        let is_fallback = has_http && !redirects && !lane.member.has_tls_for(host);
        doors.https.sites.of(host).push(RoutingEntry {
            is_fallback,
            ..entry(handling(world, lane, true))
        });
    }
}

fn handling<'a>(world: World<'a>, lane: &Lane<'a>, is_https: bool) -> Handling<'a> {
    let member = lane.member;
    let annotated = member.annotated(TRAEFIK);
    let mut handling = lane.forwarding(world);
    // TLS options can ask for a client certificate, and the older syntax has patterns in its paths.
    let others = ["router.tls.options", "router.rulesyntax"].into_iter();
    let unread = annotated
        .variables()
        .chain(others.filter(|it| annotated.has(it)));
    handling
        .unread
        .extend(unread.map(|name| member.unread(TRAEFIK, name)));
    for name in annotated
        .text("router.middlewares")
        .into_iter()
        .flat_map(|it| it.split(','))
    {
        let readings: Vec<_> = middleware::readings(name).collect();
        let is_missing =
            || !readings.is_empty() && readings.iter().all(|it| is_surely_missing(world, it));
        let node = match readings.iter().find_map(|it| world.graph.get(it).found()) {
            Some(node) => Lookup::Found(node),
            None if is_missing() => Lookup::Absent,
            None => Lookup::Unknown,
        };
        let written = member.annotation(TRAEFIK, "router.middlewares");
        let attached = Attached {
            node,
            name: name.trim().to_owned(),
            written,
        };
        middlewares::apply(world, attached, is_https, &mut handling);
    }
    handling
}
