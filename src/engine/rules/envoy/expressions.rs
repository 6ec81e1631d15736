//! Rules about regular expressions and CEL.

use super::formats::access_log_settings;
use super::traffic_policy::rate_limit_selectors;
use crate::engine::graph::nodes::extension_filter::{self, REGEX_REWRITES};
use crate::engine::languages::go_regexp;
use crate::engine::model::select::select_all;
use crate::engine::rules::prelude::*;

/// Bytes per expression, and expressions per object, that are parsed. The parser is slow enough to
/// hold up a request.
const LONGEST_CEL: usize = 4096;
const MOST_CEL: usize = 64;

pub static CHECKS: &[Check] = &[
    Check::on(
        &REGEX_INVALID,
        &[
            Kind::HTTPRoute,
            Kind::GRPCRoute,
            Kind::HTTPRouteFilter,
            Kind::BackendTrafficPolicy,
            Kind::ClientTrafficPolicy,
            Kind::SecurityPolicy,
            Kind::EnvoyProxy,
        ],
        regex_invalid,
    ),
    Check::across(&REGEX_INVALID, HTTP_ROUTES, regex_in_filter),
    Check::on(
        &REWRITE_SUBSTITUTION,
        &[Kind::HTTPRouteFilter],
        substitution,
    ),
    Check::on(
        &CEL_SYNTAX,
        &[Kind::EnvoyProxy, Kind::SecurityPolicy],
        cel_syntax,
    ),
];

/// The `value` of each matcher that has the type RegularExpression.
fn patterns_of<'a>(
    matchers: impl IntoIterator<Item = Cursor<'a>>,
) -> impl Iterator<Item = Cursor<'a>> {
    matchers
        .into_iter()
        .filter(|matcher| is_regex(*matcher))
        .map(|matcher| matcher.get("value"))
}

fn is_regex(matcher: Cursor<'_>) -> bool {
    matcher.get("type").str() == Some("RegularExpression")
}

fn request_matchers(conditions: Cursor<'_>) -> impl Iterator<Item = Cursor<'_>> {
    conditions
        .get("headers")
        .items()
        .chain(conditions.get("queryParams").items())
        .chain([conditions.get("path")])
}

/// The patterns that Envoy Gateway compiles before Envoy does.
fn compiled_patterns(kind: Kind, spec: Cursor<'_>) -> Vec<Cursor<'_>> {
    let matches = spec
        .get("rules")
        .items()
        .flat_map(|rule| rule.get("matches").items());
    match kind {
        Kind::HTTPRoute => patterns_of(matches.flat_map(request_matchers)).collect(),
        Kind::GRPCRoute => {
            let methods = matches
                .clone()
                .map(|conditions| conditions.get("method"))
                .filter(|method| is_regex(*method));
            let names = methods.flat_map(|method| [method.get("service"), method.get("method")]);
            patterns_of(matches.flat_map(request_matchers))
                .chain(names)
                .collect()
        }
        Kind::HTTPRouteFilter => extension_filter::regexes(spec),
        Kind::BackendTrafficPolicy => {
            patterns_of(rate_limit_selectors(spec).flat_map(request_matchers)).collect()
        }
        Kind::SecurityPolicy => {
            patterns_of(select(spec, "authorization.rules.*.operation.path")).collect()
        }
        Kind::EnvoyProxy => patterns_of(select(spec, "telemetry.metrics.matches.*")).collect(),
        _ => Vec::new(),
    }
}

/// Where the matchers are that go to Envoy unchecked. RE2 takes a little that Go does not, so these
/// only warn.
fn forwarded_matchers(kind: Kind) -> &'static [&'static str] {
    match kind {
        Kind::BackendTrafficPolicy => &["responseOverride.*.match.responseHeaders.*.value"],
        Kind::SecurityPolicy => &["oidc.denyRedirect.headers.*"],
        Kind::ClientTrafficPolicy => &[
            "headers.earlyRequestHeaders.removeOnMatch.*",
            "headers.lateResponseHeaders.removeOnMatch.*",
            "http1.ignoredUpgradeTypes.*",
            "tls.clientValidation.subjectAltNames.dnsNames.*",
            "tls.clientValidation.subjectAltNames.emailAddresses.*",
            "tls.clientValidation.subjectAltNames.ipAddresses.*",
            "tls.clientValidation.subjectAltNames.otherNames.*",
            "tls.clientValidation.subjectAltNames.uris.*",
        ],
        _ => &[],
    }
}

fn regex_fault(pattern: &str) -> Option<Message> {
    match go_regexp::check(pattern) {
        Ok(parsed) => parsed.refused_by_re2.map(|part| {
            format!("RE2 refuses {part:?} in {pattern:?}, so Envoy would reject the whole update")
                .help("Write it another way, such as \\pL for letters.")
        }),
        Err(fault) => Some(
            format!(
                "{pattern:?} is not a regular expression: {fault}. What uses it would be dropped"
            )
            .help("Write RE2 syntax."),
        ),
    }
}

static REGEX_INVALID: Rule = Rule {
    id: "envoy/regex-invalid",
    severity: Severity::Error,
    summary: "A regular expression is refused by Go or by RE2, which Envoy uses. This holds for \
              routes under Cilium too.",
    effect: "The rule is dropped or the policy is Invalid. When only RE2 refuses, Envoy rejects \
             the whole update.",
    fix: "Write RE2 syntax: no look-around, back-references or possessive repeats, and `.*` in \
          place of a bare `*`.",
    upstream: ENVOY,
};

fn regex_invalid<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    // Cilium's Gateways are Envoy too.
    let envoy = subject
        .linked
        .served_by_any(&[Controller::EnvoyGateway, Controller::Cilium]);
    if !envoy.is_related() {
        return;
    }
    let compiled = compiled_patterns(subject.kind, subject.spec);
    let compiled = compiled.into_iter().map(|at| (at, envoy));
    let forwarded = patterns_of(select_all(subject.spec, forwarded_matchers(subject.kind)));
    let forwarded = forwarded.map(|at| (at, envoy.doubted()));
    for (at, certainty) in compiled.chain(forwarded) {
        if let Some(fault) = at.str().and_then(regex_fault) {
            report.add_for(certainty, at, fault);
        }
    }
}

fn regex_in_filter<'a>(linked: &Linked<'a>, report: &mut Report<'a>) {
    for referent in linked.referents() {
        if let Some(node) = referent.node.found()
            && let Some(filter) = node.extension_filter()
            && let Some(fault) = filter
                .regexes
                .iter()
                .find_map(|pattern| regex_fault(pattern))
        {
            let at = referent.reference.place.field("name");
            let text = format!("in {node}, {}", fault.text);
            let message = Message { text, ..fault }.about(&node.key);
            report.add_for(linked.served_by_envoy().doubted(), at, message);
        }
    }
}

/// The highest group that a substitution refers to as `\N`.
fn highest_group(substitution: &str) -> Option<u32> {
    substitution
        .split("\\\\")
        .flat_map(|part| part.split('\\').skip(1))
        .filter_map(|after| after.chars().next()?.to_digit(10))
        .max()
}

static REWRITE_SUBSTITUTION: Rule = Rule {
    id: "envoy/rewrite-substitution",
    severity: Severity::Warning,
    summary: "A rewrite refers to a group as `$1`, or to a group that its pattern lacks.",
    effect: "Envoy loads the filter, and then rewrites to the wrong path or host.",
    fix: "Write `\\1` for the first group in parentheses.",
    upstream: ENVOY,
};

fn substitution<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    for rewrite in select_all(subject.spec, REGEX_REWRITES) {
        let at = rewrite.get("substitution");
        let Some(text) = at.str() else { continue };
        let starts_with_digit = |after: &str| {
            after
                .trim_start_matches('{')
                .starts_with(|c: char| c.is_ascii_digit())
        };
        let pattern = rewrite
            .get("pattern")
            .str()
            .and_then(|pattern| go_regexp::check(pattern).ok());
        if text.split('$').skip(1).any(starts_with_digit) {
            report.add(
                at,
                format!("\"$\" is plain text in {text:?}, so it would end up in the request")
                    .help("Write \\1 for the first group."),
            );
        } else if let (Some(group), Some(groups)) = (
            highest_group(text),
            pattern.map(|pattern| pattern.capture_groups),
        ) && group as usize > groups
        {
            report.add(
                at,
                format!(
                    "{text:?} refers to group {group}, but the pattern has {groups}, so the \
                     rewrite would go wrong"
                )
                .help("Put parentheses around the part to keep."),
            );
        }
    }
}

static CEL_SYNTAX: Rule = Rule {
    id: "envoy/cel-syntax",
    severity: Severity::Error,
    summary: "An access log match or an authorization expression is not CEL.",
    effect: "Every Gateway that uses the EnvoyProxy is refused, or the SecurityPolicy is Invalid.",
    fix: "Correct the syntax. Names and types are not checked.",
    upstream: ENVOY_GATEWAY,
};

fn cel_syntax<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    let log_matches =
        access_log_settings(subject.spec).flat_map(|setting| setting.get("matches").items());
    let outcome = match subject.kind {
        Kind::EnvoyProxy => "every Gateway with this EnvoyProxy would be refused",
        _ => "the policy would be Invalid",
    };
    for at in log_matches
        .chain(select(subject.spec, "authorization.rules.*.cel"))
        .take(MOST_CEL)
    {
        let Some(source) = at.str().filter(|source| source.len() <= LONGEST_CEL) else {
            continue;
        };
        let Err(failure) = cel::parser::Parser::new()
            .enable_ident_escape_syntax(true)
            .parse(source)
        else {
            continue;
        };
        // Go's parser nests deeper than this one.
        let is_too_deep = failure
            .errors
            .iter()
            .any(|error| error.msg.to_ascii_lowercase().contains("recursion"));
        if let Some(error) = failure.errors.first().filter(|_| !is_too_deep) {
            let (line, column) = error.pos;
            report.add(
                at,
                format!("{source:?} is not CEL, so {outcome}").help(format!(
                    "Correct the syntax at line {line}, column {column}."
                )),
            );
        }
    }
}
