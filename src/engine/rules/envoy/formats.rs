//! Rules about the fields that Envoy reads as format strings.

use super::format_string;
use super::known_names::is_format_operator;
use crate::engine::rules::gateway::controller::{Served, served};
use crate::engine::rules::gateway::prelude::*;
use crate::engine::rules::gateway::select::{filters, select_all};

const KINDS: &[Kind] = &[
    Kind::HTTPRoute,
    Kind::GRPCRoute,
    Kind::BackendTrafficPolicy,
    Kind::ClientTrafficPolicy,
    Kind::EnvoyProxy,
    Kind::HTTPRouteFilter,
];

pub static CHECKS: &[Check] = &[
    Check::on(&FORMAT_STRING_SYNTAX, KINDS, syntax),
    Check::on(&FORMAT_OPERATOR_UNKNOWN, KINDS, unknown_operator),
];

/// The `{name, value}` entries of a header modifier.
pub fn written_headers(modifier: Cursor<'_>) -> impl Iterator<Item = Cursor<'_>> {
    ["add", "set", "addIfAbsent"]
        .into_iter()
        .flat_map(move |list| modifier.get(list).items())
}

/// The header modifiers of the route under review.
pub fn route_modifiers<'a>(subject: &Subject<'a>) -> impl Iterator<Item = Cursor<'a>> {
    let each = filters(subject).iter().flat_map(|filter| {
        ["requestHeaderModifier", "responseHeaderModifier"].map(|field| filter.at.get(field))
    });
    each.filter(|modifier| modifier.exists())
}

/// Each format string with a `%` in it, and how sure it is that Envoy parses it.
fn formats<'a>(subject: &Subject<'a>) -> Vec<(Cursor<'a>, &'a str, Served)> {
    let (spec, served, mut found) = (subject.spec, served(subject), Vec::new());
    let mut add = |at: Cursor<'a>, served: Served| {
        found.extend(
            at.str()
                .filter(|text| served.involves_envoy() && text.contains('%'))
                .map(|text| (at, text, served)),
        );
    };
    let (modifiers, bodies) = match subject.kind {
        Kind::ClientTrafficPolicy => (
            select_all(
                spec,
                &["headers.earlyRequestHeaders", "headers.lateResponseHeaders"],
            ),
            vec![],
        ),
        Kind::HTTPRouteFilter => (
            select(spec, "directResponse.header"),
            select(spec, "directResponse.body.inline"),
        ),
        Kind::BackendTrafficPolicy => (
            select(spec, "responseOverride.*.response.header"),
            select(spec, "responseOverride.*.response.body.inline"),
        ),
        _ => (route_modifiers(subject).collect(), vec![]),
    };
    modifiers
        .into_iter()
        .flat_map(written_headers)
        .for_each(|header| add(header.get("value"), served));
    bodies
        .into_iter()
        .for_each(|body| add(body, served.doubted()));
    let telemetry = spec.get("telemetry");
    telemetry
        .at(&["tracing", "tags"])
        .entries()
        .for_each(|(_, tag)| add(tag, served.doubted()));
    access_log_settings(spec)
        .flat_map(log_formats)
        .for_each(|format| add(format, served));
    found
}

/// The access log settings of an EnvoyProxy, unless logging is off.
pub fn access_log_settings(spec: Cursor<'_>) -> impl Iterator<Item = Cursor<'_>> {
    let log = spec.at(&["telemetry", "accessLog"]);
    log.get("settings")
        .items()
        .filter(move |_| log.get("disable").bool() != Some(true))
}

/// The formats that some sink of this setting hands to Envoy's formatter.
fn log_formats(setting: Cursor<'_>) -> impl Iterator<Item = Cursor<'_>> {
    let (format, sinks) = (setting.get("format"), setting.get("sinks"));
    let has_sink = |kind| {
        sinks
            .items()
            .any(|sink| sink.get("type").str() == Some(kind))
    };
    let (file, open_telemetry) = (has_sink("File"), has_sink("OpenTelemetry"));
    let (uses_text, uses_json) = match format.get("type").str() {
        Some("Text") => (file || open_telemetry, false),
        Some(_) => (false, file || open_telemetry),
        None => (open_telemetry, file || open_telemetry),
    };
    let json = format
        .get("json")
        .entries()
        .filter(move |_| uses_json || !sinks.has_items())
        .map(|(_, value)| value);
    uses_text
        .then_some(format.get("text"))
        .into_iter()
        .chain(json)
}

static FORMAT_STRING_SYNTAX: Rule = Rule {
    id: "envoy/format-string-syntax",
    severity: Severity::Error,
    summary: "A header value or log format has a `%` that is neither doubled nor the start of an operator.",
    effect: "The status stays Accepted, while Envoy rejects the whole route table or listener. In response bodies and tracing tags this is a warning.",
    fix: "Write `%%` for a percent sign, and operators as `%NAME(arguments):length%`.",
    upstream: ENVOY,
};

fn syntax<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    for (at, text, served) in formats(subject) {
        if let Err(fault) = format_string::parse(text) {
            served.report(report, at, format!("Envoy reads this as a format string, and {fault}, so it would reject the whole route table or listener. Write \"%%\" for a percent sign, and operators such as %REQ(x-name?x-fallback)%"));
        }
    }
}

static FORMAT_OPERATOR_UNKNOWN: Rule = Rule {
    id: "envoy/format-operator-unknown",
    severity: Severity::Warning,
    summary: "A header value or log format uses an operator that Envoy does not have.",
    effect: "Envoy rejects the whole route table or listener, unless it is a release that has the operator.",
    fix: "Correct the name, or double the percent signs if it is plain text.",
    upstream: ENVOY,
};

fn unknown_operator<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    for (at, text, _) in formats(subject) {
        if let Some(name) = format_string::parse(text)
            .into_iter()
            .flatten()
            .find(|name| !is_format_operator(name))
        {
            report.add(at, format!("Envoy reads this as a format string and has no operator {name:?}, so it would reject the whole route table or listener. Correct the name, or write \"%%\" for each percent sign"));
        }
    }
}
