//! Rules about the filters of HTTPRoutes and GRPCRoutes.

use super::formats::{route_modifiers, written_headers};
use crate::engine::graph::acceptance::filters::first_misfit;
use crate::engine::graph::nodes::route::FilterAction;
use crate::engine::model::kind::ENVOY_GROUP;
use crate::engine::model::release::{Release, Version};
use crate::engine::rules::prelude::*;

pub static CHECKS: &[Check] = &[
    Check::on(&FILTER_UNSUPPORTED, HTTP_ROUTES, unsupported),
    Check::across(&FILTER_COMBINATION, HTTP_ROUTES, combination),
    Check::on(&HEADER_NOT_MODIFIABLE, HTTP_ROUTES, header_not_modifiable),
];

#[derive(Clone, Copy)]
enum Owner {
    Rule,
    Backend,
}

fn placement_fault(route: Kind, owner: Owner, filter: Cursor<'_>) -> Option<(Cursor<'_>, Message)> {
    let at = filter.get("type");
    match (at.str()?, owner, route) {
        ("ExternalAuth", ..) => {
            let message = "Envoy Gateway has no ExternalAuth filter, so the rule would answer 500"
                .help("Use extAuth in a SecurityPolicy.");
            Some((at, message))
        }
        (_, Owner::Rule, _)
        | ("RequestHeaderModifier" | "ResponseHeaderModifier", ..)
        | ("ExtensionRef", _, Kind::HTTPRoute) => None,
        ("URLRewrite", _, Kind::HTTPRoute) => {
            let path = filter.at(&["urlRewrite", "path"]);
            let message = "Envoy Gateway rewrites no path for a single backend, so traffic meant \
                           for it would fail"
                .help("Move the filter to the rule.");
            path.exists().then_some((path, message))
        }
        (name, ..) => {
            let message = format!(
                "Envoy Gateway takes no {name:?} filter on a backend, so traffic meant for it \
                 would fail"
            )
            .help("Move the filter to the rule.");
            Some((at, message))
        }
    }
}

fn unknown_extension(extension: Cursor<'_>) -> Option<Message> {
    let group = extension.get("group").str()?;
    let kind = extension.get("kind").str()?;
    (Kind::find(group, kind) != Some(Kind::HTTPRouteFilter)).then(|| {
        format!(
            "Envoy Gateway has no filter {kind:?} in group {group:?}, so without an extension \
             server for it the rule would answer 500"
        )
        .help(format!("Use an HTTPRouteFilter of {ENVOY_GROUP}."))
    })
}

static FILTER_UNSUPPORTED: Rule = Rule {
    id: "envoy/filter-unsupported",
    severity: Severity::Error,
    summary: "A filter is one that Envoy Gateway does not have, or not in this place.",
    effect: "The rule is dropped, or answers 500. An unknown ExtensionRef kind is a warning, \
             since an extension server may add it.",
    fix: "Use a SecurityPolicy in place of ExternalAuth, keep mirrors apart from redirects, and \
          on a backend use only header modifiers, hostname rewrites and HTTPRouteFilters.",
    upstream: ENVOY_GATEWAY,
};

fn unsupported<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    let envoy = subject.linked.served_by_envoy();
    if !envoy.is_related() {
        return;
    }
    for rule in subject.spec.get("rules").items() {
        let of_rule = rule
            .get("filters")
            .items()
            .map(|filter| (Owner::Rule, filter));
        let of_backends = select(rule, "backendRefs.*.filters.*")
            .into_iter()
            .map(|filter| (Owner::Backend, filter));
        for (owner, filter) in of_rule.chain(of_backends) {
            let extension = filter.get("extensionRef");
            if let Some((at, message)) = placement_fault(subject.kind, owner, filter) {
                report.add_for(envoy, at, message);
            } else if let Some(message) = unknown_extension(extension) {
                report.warn(extension, message);
            }
        }
    }
    for rule in subject.linked.node.route_rules() {
        if let Some(mirror) = rule
            .filters
            .iter()
            .find(|filter| filter.action == FilterAction::Mirror)
            && rule
                .filters
                .iter()
                .any(|filter| matches!(filter.action, FilterAction::Redirect(_)))
        {
            let message = "a rule that redirects sends nothing to mirror, and Envoy Gateway would \
                           drop it"
                .help("Remove one of the two filters.");
            report.add_for_since(
                envoy,
                Release::EnvoyGateway(Version(1, 7)),
                mirror.place,
                message,
            );
        }
    }
}

static FILTER_COMBINATION: Rule = Rule {
    id: "envoy/filter-combination",
    severity: Severity::Warning,
    summary: "An HTTPRouteFilter does not go with the other filters of its rule.",
    effect: "The rule is dropped, or the route is refused.",
    fix: "Use no direct response after a mirror, one rewrite per part, one filter with matches, \
          and no 2xx direct response for gRPC.",
    upstream: ENVOY_GATEWAY,
};

fn combination<'a>(linked: &Linked<'a>, report: &mut Report<'a>) {
    for rule in linked.node.route_rules() {
        let of_backends = rule.backends.iter().map(|backend| &backend.filters);
        for filters in of_backends.chain([&rule.filters]) {
            if let Some((filter, reason)) = first_misfit(linked.world, linked.node.kind(), filters)
            {
                let message = format!("{reason}, so the rule would be dropped");
                report.add_for(linked.served_by_envoy(), filter.place, message);
            }
        }
    }
}

fn is_plain_value(value: &str) -> bool {
    let is_word = |word: &str| !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_graphic());
    value.split([' ', '\t']).all(is_word)
}

fn is_fixed_header(name: &str) -> bool {
    name.is_empty() || name.eq_ignore_ascii_case("host") || name.contains(['/', ':'])
}

static HEADER_NOT_MODIFIABLE: Rule = Rule {
    id: "envoy/header-not-modifiable",
    severity: Severity::Error,
    summary: "A header modifier touches Host or a pseudo-header, or sets a value that is not \
              plain ASCII words.",
    effect: "The route is not accepted (UnsupportedValue).",
    fix: "Change the host with a URLRewrite filter. Keep values to visible ASCII with single \
          spaces between words.",
    upstream: "Envoy Gateway 1.4 to 1.9. Host also under Cilium 1.17 to 1.20",
};

fn header_not_modifiable<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    const SINCE: Release = Release::EnvoyGateway(Version(1, 4));
    let envoy = subject.linked.served_by_envoy();
    for modifier in route_modifiers(subject.spec) {
        let written = written_headers(modifier).map(|header| header.get("name"));
        for at in written.chain(modifier.get("remove").items()) {
            if !envoy.is_related() && at.str().is_some_and(|it| it.eq_ignore_ascii_case("host")) {
                let message = "Cilium cannot modify Host. It would refuse the route, or stop \
                               updating the Gateway"
                    .help("Change the host with a URLRewrite filter.");
                report.add_for(subject.linked.served_by(Controller::Cilium), at, message);
            }
            if let Some(name) = at.str().filter(|name| is_fixed_header(name)) {
                let message = format!(
                    "Envoy Gateway does not modify the header {name:?}, so the route would not be \
                     accepted"
                )
                .help("Change the host or the path with a URLRewrite filter.");
                report.add_for_since(envoy, SINCE, at, message);
            }
        }
        for at in written_headers(modifier).map(|header| header.get("value")) {
            if at.str().is_some_and(|value| !is_plain_value(value)) {
                // The value is not quoted, since headers often carry tokens.
                let message = "this value is empty, or has outer or doubled spaces or a character \
                               outside visible ASCII, so the route would not be accepted"
                    .help("Trim or encode it.");
                report.add_for_since(envoy, SINCE, at, message);
            }
        }
    }
}
