//! Routes and their policies that are each accepted, and together do what nobody meant.

use crate::engine::graph::CANDIDATES;
use crate::engine::graph::links::attachment::{self, Placement};
use crate::engine::graph::links::targets::outer_policies;
use crate::engine::graph::nodes::listener::{Listener, Protocol};
use crate::engine::graph::nodes::route::{
    FilterAction, Match, PathChange, RedirectFilter, RouteRule, TextMatch,
};
use crate::engine::graph::tag::Tag;
use crate::engine::model::hostname::{covers, wildcards_over};
use crate::engine::rules::prelude::*;

pub static CHECKS: &[Check] = &[
    Check::across(
        &AUTHENTICATION_REPLACED,
        &[Kind::SecurityPolicy],
        authentication_replaced,
    ),
    Check::across(
        &ALLOW_LIST_REPLACED,
        &[Kind::SecurityPolicy],
        allow_list_replaced,
    ),
    Check::on(
        &HOSTNAME_TAKEN_OVER,
        &[Kind::HTTPRoute],
        hostname_taken_over,
    ),
    Check::on(&CAPTURE_IN_PATH, &[Kind::HTTPRoute], capture_in_path),
    Check::across(&REDIRECT_LOOP, &[Kind::HTTPRoute], redirect_loop),
];

static AUTHENTICATION_REPLACED: Rule = Rule {
    id: "traffic/authentication-replaced",
    severity: Severity::Warning,
    summary: "A SecurityPolicy on a route has only CORS or CSRF settings or address rules, and \
        the one on its Gateway authenticates.",
    effect: "Only the most specific policy applies, so the route loses the Gateway's \
        authentication. Both policies are accepted.",
    fix: "Set `mergeType` on the route's policy, or repeat the authentication in it.",
    upstream: ENVOY_GATEWAY,
};

fn authentication_replaced<'a>(linked: &Linked<'a>, report: &mut Report<'a>) {
    // An empty policy, or one that only allows, is how a route is exempted on purpose.
    let is_for_something_else = linked
        .node
        .security()
        .is_some_and(|own| own.authenticates.is_no() && own.has_other_settings);
    if !is_for_something_else || linked.node.policy().is_some_and(|policy| policy.merges) {
        return;
    }
    let outer = outer_policies(linked.world, linked.node, linked.targets());
    let authenticates = |policy: &&Node| {
        policy
            .security()
            .is_some_and(|theirs| theirs.authenticates.is_yes())
    };
    if let Some(replaced) = outer
        .into_iter()
        .map(|outer| outer.policy)
        .find(authenticates)
    {
        let message = format!(
            "this takes the place of {replaced} on its routes and has no authentication, so they \
            would be open to anyone"
        )
        .help("Set mergeType: StrategicMerge, or repeat the authentication here");
        report.add(linked.node.spec, message.about(&replaced.key));
    }
}

static ALLOW_LIST_REPLACED: Rule = Rule {
    id: "traffic/allow-list-replaced",
    severity: Severity::Warning,
    summary: "A SecurityPolicy on a route has no `authorization`, and the one on its Gateway \
        admits only some clients.",
    effect: "Only the most specific policy applies, so the route is reachable from anywhere. Both \
        policies are accepted.",
    fix: "Set `mergeType` on the route's policy. To open the route on purpose, write \
        `authorization: {defaultAction: Allow}`.",
    upstream: ENVOY_GATEWAY,
};

fn allow_list_replaced<'a>(linked: &Linked<'a>, report: &mut Report<'a>) {
    // An empty policy is how a route is exempted on purpose.
    let is_for_something_else = linked.node.security().is_some_and(|own| {
        own.authorizes.is_no() && (own.has_other_settings || own.authenticates.is_yes())
    });
    if !is_for_something_else || linked.node.policy().is_some_and(|policy| policy.merges) {
        return;
    }
    // The rules of a policy that authenticates are about its own users.
    let limits_addresses = |policy: &&Node| {
        policy
            .security()
            .is_some_and(|theirs| theirs.is_allow_list && theirs.authenticates.is_no())
    };
    let outer = outer_policies(linked.world, linked.node, linked.targets());
    if let Some(replaced) = outer
        .into_iter()
        .map(|outer| outer.policy)
        .find(limits_addresses)
    {
        let message = format!(
            "this takes the place of {replaced} on its routes, so they would lose its list of \
            allowed clients"
        )
        .help("Set mergeType: StrategicMerge, or give this its own authorization");
        report.add(linked.node.spec, message.about(&replaced.key));
    }
}

static HOSTNAME_TAKEN_OVER: Rule = Rule {
    id: "traffic/hostname-taken-over",
    severity: Severity::Warning,
    summary: "A route takes every path of a hostname that an older route in another namespace \
        serves through a wildcard or its listener.",
    effect: "The more specific hostname wins, so the other namespace loses that traffic. Both \
        routes are accepted.",
    fix: "Choose a hostname of your own, or limit the listener's `allowedRoutes` to the \
        namespace that owns the domain.",
    upstream: GATEWAY_API,
};

fn takes_everything(conditions: &Match) -> bool {
    conditions.path == TextMatch::Prefix("/".into()) && has_only_a_path(conditions)
}

pub(super) fn has_only_a_path(conditions: &Match) -> bool {
    conditions.method.is_absent() && conditions.headers.is_empty() && conditions.query.is_empty()
}

/// A route in another namespace that serves an exact hostname today, under a broader one.
fn broader_route<'a>(
    linked: &Linked<'a>,
    placement: &Placement<'a>,
    hostname: &str,
) -> Option<&'a Node> {
    let listener = placement
        .listeners
        .iter()
        .find(|listener| listener.hostname().is_some_and(|own| covers(own, hostname)))?;
    let of_listener = (listener.hostname() == Some(hostname)).then(String::new);
    let is_displaced = |other: &&'a Node| {
        // One in the Gateway's own namespace, or with no backend, is a fallback that is meant to
        // give way.
        let homes = [&linked.node.key.namespace, &placement.owner.key.namespace];
        !homes.contains(&&other.key.namespace)
            && other.precedes(linked.node)
            && other
                .route_rules()
                .iter()
                .any(|rule| !rule.backends.is_empty())
            && attachment::is_on(
                &attachment::placements(linked.world, other),
                placement.owner,
                listener,
            )
    };
    wildcards_over(hostname)
        .chain(of_listener)
        .find_map(|broader| {
            linked
                .world
                .candidates(
                    Kind::HTTPRoute,
                    Tag::ServesBroadly(&placement.owner.key, &broader),
                )
                .find(is_displaced)
        })
}

fn hostname_taken_over<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    let linked = &subject.linked;
    if !linked
        .node
        .route_rules()
        .iter()
        .flat_map(|rule| &rule.matches)
        .any(takes_everything)
    {
        return;
    }
    for at in subject.spec.get("hostnames").items().take(CANDIDATES) {
        if let Some(hostname) = at.str().filter(|name| !name.starts_with('*'))
            && let Some(other) = linked
                .sure_placements()
                .find_map(|placement| broader_route(linked, placement, hostname))
        {
            let message = format!(
                "{other} serves {hostname:?} today, and this more specific route would take all \
                 of it from that namespace"
            )
            .help("Choose another hostname, unless that is agreed");
            report.add(at, message.about(&other.key));
        }
    }
}

static REDIRECT_LOOP: Rule = Rule {
    id: "traffic/redirect-loop",
    severity: Severity::Warning,
    summary: "A redirect leads to the URL that was asked for, on a listener that the route is \
        attached to.",
    effect: "Browsers give up with \"too many redirects\".",
    fix: "Attach the redirect to the HTTP listener alone, with `sectionName`.",
    upstream: GATEWAY_API,
};

/// Whether the scheme and port of a redirect are those of a listener.
fn leads_back_to(redirect: &RedirectFilter, listener: &Listener) -> Option<bool> {
    let own_scheme = if listener.speaks(Protocol::Https) {
        "https"
    } else {
        "http"
    };
    // With a scheme, the port is that scheme's well-known one. With none, it is the listener's.
    let (scheme, default_port) = match redirect
        .scheme
        .as_ref()
        .map(|scheme| Some(scheme.as_str()))
        .or_default_to(None)?
    {
        Some("https") => ("https", 443),
        Some(other) => (other, 80),
        None => (own_scheme, listener.port?),
    };
    Some(
        listener.carries_http()
            && scheme == own_scheme
            && redirect.port.or_default_to(default_port)? == listener.port?,
    )
}

/// Whether some request that a rule matches is sent to its own host and path.
fn keeps_host_and_path(
    route: &Node,
    rule: &RouteRule,
    redirect: &RedirectFilter,
    listener: &Listener,
) -> bool {
    let hostnames = route.route().and_then(|route| route.hostnames.as_deref());
    let keeps_host = match redirect.hostname.as_ref() {
        Lookup::Absent => true,
        // Under a broader name, a more specific route may be what serves the new host.
        Lookup::Found(host) => hostnames.is_some_and(|names| {
            names.contains(host) || names.is_empty() && listener.hostname() == Some(host)
        }),
        Lookup::Unknown => false,
    };
    // A match on a header, such as X-Forwarded-Proto, may well fail the second time.
    let mut plain = rule
        .matches
        .iter()
        .filter(|conditions| has_only_a_path(conditions));
    let keeps_path = |conditions: &Match| match (redirect.path.as_ref(), &conditions.path) {
        (Lookup::Absent, _) => true,
        (
            Lookup::Found(PathChange::Whole(new) | PathChange::Prefix(new)),
            TextMatch::Exact(old) | TextMatch::Prefix(old),
        ) => new == old,
        _ => false,
    };
    keeps_host && plain.any(keeps_path)
}

fn redirect_loop<'a>(linked: &Linked<'a>, report: &mut Report<'a>) {
    for rule in linked.node.route_rules() {
        for filter in &rule.filters {
            let FilterAction::Redirect(redirect) = &filter.action else {
                continue;
            };
            let loops = |listener: &Listener| {
                leads_back_to(redirect, listener) == Some(true)
                    && keeps_host_and_path(linked.node, rule, redirect, listener)
            };
            let looping = linked.sure_placements().find_map(|placement| {
                Some((
                    placement.owner,
                    placement
                        .listeners
                        .iter()
                        .find(|listener| loops(listener))?,
                ))
            });
            if let Some((owner, listener)) = looping {
                let name = listener.name();
                let message = format!(
                    "on listener {name:?} of {owner} this redirects a request to its own URL, so \
                     it would loop"
                )
                .help("Keep the route off that listener with sectionName, or redirect elsewhere");
                report.add(filter.place, message.about(&owner.key));
            }
        }
    }
}

static CAPTURE_IN_PATH: Rule = Rule {
    id: "traffic/capture-in-path",
    severity: Severity::Warning,
    summary: "The new path of a rewrite or a redirect has a group of a regular expression in it, \
        such as nginx's `$1`.",
    effect: "Gateway API takes the path as it is written, so the backend gets `$1` itself.",
    fix: "Match a `PathPrefix` and use `ReplacePrefixMatch`. Envoy Gateway's HTTPRouteFilter can \
        rewrite by a regular expression.",
    upstream: GATEWAY_API,
};

fn capture_in_path<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    let rewrites = select(subject.spec, "rules.*.filters.*.urlRewrite.path");
    let redirects = select(subject.spec, "rules.*.filters.*.requestRedirect.path");
    for change in rewrites.into_iter().chain(redirects) {
        for at in [
            change.get("replaceFullPath"),
            change.get("replacePrefixMatch"),
        ] {
            let mut after_marks = at.str().unwrap_or_default().split(['$', '\\']).skip(1);
            if after_marks.any(|rest| {
                rest.starts_with(|c: char| c.is_ascii_digit()) || rest.starts_with("request_uri")
            }) {
                let message =
                    "nothing is filled into this path, so requests would get it as it is written";
                report.add(
                    at,
                    message.help("Match a PathPrefix, and use ReplacePrefixMatch"),
                );
            }
        }
    }
}
