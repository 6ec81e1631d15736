//! Rules about the filters of HTTPRoutes and GRPCRoutes.

use super::formats::{route_modifiers, written_headers};
use crate::engine::model::kind::ENVOY_GROUP;
use crate::engine::model::release::Version;
use crate::engine::rules::gateway::controller::served;
use crate::engine::rules::gateway::prelude::*;
use crate::engine::rules::gateway::references::{Reference, Role};
use crate::engine::rules::gateway::select::{Filter, FilterOwner, filters};

pub static CHECKS: &[Check] = &[
    Check::on(&FILTER_UNSUPPORTED, FILTERED_ROUTES, unsupported),
    Check::on(&FILTER_COMBINATION, FILTERED_ROUTES, combination),
    Check::on(
        &HEADER_NOT_MODIFIABLE,
        FILTERED_ROUTES,
        header_not_modifiable,
    ),
];

fn is_of_type(filter: Cursor<'_>, name: &str) -> bool {
    filter.get("type").str() == Some(name)
}

fn placement_fault<'a>(route: Kind, filter: Filter<'a>) -> Option<(Cursor<'a>, String)> {
    let (at, path) = (filter.at.get("type"), filter.at.at(&["urlRewrite", "path"]));
    match (at.str()?, filter.owner, route) {
        ("ExternalAuth", ..) => Some((at, "Envoy Gateway has no ExternalAuth filter, so the rule would answer 500. Use extAuth in a SecurityPolicy".to_owned())),
        (_, FilterOwner::Rule, _) | ("RequestHeaderModifier" | "ResponseHeaderModifier", ..) | ("ExtensionRef", _, Kind::HTTPRoute) => None,
        ("URLRewrite", _, Kind::HTTPRoute) => path.exists().then(|| {
            (path, "Envoy Gateway rewrites no path for a single backend, so traffic meant for it would fail. Move the filter to the rule".to_owned())
        }),
        (name, ..) => Some((at, format!("Envoy Gateway takes no {name:?} filter on a backend, so traffic meant for it would fail. Move the filter to the rule"))),
    }
}

static FILTER_UNSUPPORTED: Rule = Rule {
    id: "envoy/filter-unsupported",
    severity: Severity::Error,
    summary: "A filter is one that Envoy Gateway does not have, or not in this place.",
    effect: "The rule is dropped, or answers 500. An unknown ExtensionRef kind is a warning, since an extension server may add it.",
    fix: "Use a SecurityPolicy in place of ExternalAuth, keep mirrors apart from redirects, and on a backend use only header modifiers, hostname rewrites and HTTPRouteFilters.",
    upstream: ENVOY_GATEWAY,
};

fn unsupported<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    let served = served(subject);
    if filters(subject).is_empty() || !served.involves_envoy() {
        return;
    }
    for filter in filters(subject) {
        let extension = filter.at.get("extensionRef");
        if let Some((at, message)) = placement_fault(subject.kind, *filter) {
            served.report(report, at, message);
        } else if let (Some(group), Some(kind)) =
            (extension.get("group").str(), extension.get("kind").str())
            && Kind::find(group, kind) != Some(Kind::HTTPRouteFilter)
        {
            report.warn(extension, format!("Envoy Gateway has no filter {kind:?} in group {group:?}, so without an extension server for it the rule would answer 500. Use an HTTPRouteFilter of {ENVOY_GROUP}"));
        }
    }
    for list in subject
        .spec
        .get("rules")
        .items()
        .map(|rule| rule.get("filters"))
    {
        if let Some(mirror) = list
            .items()
            .find(|filter| is_of_type(*filter, "RequestMirror"))
            && list
                .items()
                .any(|filter| is_of_type(filter, "RequestRedirect"))
        {
            served.report_since(Version(1, 7), report, mirror, "a rule that redirects sends nothing to mirror, and Envoy Gateway would drop it. Remove one of the two filters");
        }
    }
}

/// Which sort of filter has rewritten a part of the request.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Rewriter {
    Core,
    Extension,
}

/// What the earlier filters of one list have done.
#[derive(Default)]
struct Applied {
    mirror: bool,
    matches: bool,
    hostname: Option<Rewriter>,
    path: Option<Rewriter>,
}

impl Applied {
    /// Adds a rewrite, and says whether it clashes with an earlier one.
    fn rewrite(&mut self, rewrite: Cursor<'_>, by: Rewriter) -> bool {
        let repeats_sort = [self.hostname, self.path].contains(&Some(by));
        let mut clashes = false;
        for (part, field) in [(&mut self.hostname, "hostname"), (&mut self.path, "path")] {
            if rewrite.get(field).exists() {
                clashes |= part.replace(by).is_some() || repeats_sort;
            }
        }
        clashes
    }
}

const SECOND_REWRITE: &str = "an earlier filter already rewrites the request (keep one rewrite per part, in one HTTPRouteFilter)";

/// The first filter of a list that does not go with those before it, and why.
fn first_misfit<'a>(subject: &Subject<'a>, list: Cursor<'a>) -> Option<(Cursor<'a>, &'static str)> {
    let mut applied = Applied::default();
    for filter in list.items() {
        applied.mirror |= is_of_type(filter, "RequestMirror");
        if applied.rewrite(filter.get("urlRewrite"), Rewriter::Core) {
            return Some((filter, SECOND_REWRITE));
        }
        let reference = Reference::resolve(
            subject,
            subject.namespace,
            filter.get("extensionRef"),
            Role::Filter,
        );
        let Some(extension) = reference.readable().map(|extension| extension.spec) else {
            continue;
        };
        if extension.get("matches").has_items() && std::mem::replace(&mut applied.matches, true) {
            return Some((
                filter,
                "an earlier HTTPRouteFilter has matches too (put them all in one)",
            ));
        }
        if applied.rewrite(extension.get("urlRewrite"), Rewriter::Extension) {
            return Some((filter, SECOND_REWRITE));
        }
        let response = extension.get("directResponse");
        if response.exists() {
            let succeeds = (200..300).contains(&response.get("statusCode").int().unwrap_or(200));
            // Envoy Gateway reads no filter after a direct response.
            return match subject.kind {
                _ if applied.mirror => Some((
                    filter,
                    "a direct response leaves nothing to mirror (remove one of the two)",
                )),
                Kind::GRPCRoute if succeeds => Some((
                    filter,
                    "a direct response cannot succeed in gRPC (give it a statusCode outside 2xx)",
                )),
                _ => None,
            };
        }
    }
    None
}

static FILTER_COMBINATION: Rule = Rule {
    id: "envoy/filter-combination",
    severity: Severity::Warning,
    summary: "An HTTPRouteFilter does not go with the other filters of its rule.",
    effect: "The rule is dropped, or the route is refused.",
    fix: "Use no direct response after a mirror, one rewrite per part, one filter with matches, and no 2xx direct response for gRPC.",
    upstream: ENVOY_GATEWAY,
};

fn combination<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    if !filters(subject)
        .iter()
        .any(|filter| is_of_type(filter.at, "ExtensionRef"))
    {
        return;
    }
    let owners = subject
        .spec
        .get("rules")
        .items()
        .flat_map(|rule| rule.get("backendRefs").items().chain([rule]));
    for (at, reason) in owners.filter_map(|owner| first_misfit(subject, owner.get("filters"))) {
        served(subject).report(
            report,
            at,
            format!("{reason}, so the rule would be dropped"),
        );
    }
}

fn is_plain_value(value: &str) -> bool {
    value
        .split([' ', '\t'])
        .all(|word| !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_graphic()))
}

static HEADER_NOT_MODIFIABLE: Rule = Rule {
    id: "envoy/header-not-modifiable",
    severity: Severity::Error,
    summary: "A header modifier touches Host or a pseudo-header, or sets a value that is not plain ASCII words.",
    effect: "The route is not accepted (UnsupportedValue).",
    fix: "Change the host with a URLRewrite filter. Keep values to visible ASCII with single spaces between words.",
    upstream: "Envoy Gateway 1.4 to 1.9",
};

fn header_not_modifiable<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    let mut refuse = |at, message| served(subject).report_since(Version(1, 4), report, at, message);
    for modifier in route_modifiers(subject) {
        for at in written_headers(modifier)
            .map(|header| header.get("name"))
            .chain(modifier.get("remove").items())
        {
            if let Some(name) = at.str().filter(|name| {
                name.is_empty() || name.eq_ignore_ascii_case("host") || name.contains(['/', ':'])
            }) {
                refuse(
                    at,
                    format!(
                        "Envoy Gateway does not modify the header {name:?}, so the route would not be accepted. Change the host or the path with a URLRewrite filter"
                    ),
                );
            }
        }
        // The value is not quoted, since headers often carry tokens.
        for at in written_headers(modifier).map(|header| header.get("value")) {
            if at.str().is_some_and(|value| !is_plain_value(value)) {
                refuse(at, "this value is empty, or has outer or doubled spaces or a character outside visible ASCII, so the route would not be accepted. Trim or encode it".to_owned());
            }
        }
    }
}
