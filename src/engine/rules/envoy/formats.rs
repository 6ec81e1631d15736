//! Rules about the fields that Envoy reads as format strings.

use super::format_string;
use super::known_names::is_format_operator;
use crate::engine::model::select::select_all;
use crate::engine::rules::prelude::*;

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

/// The header modifiers in the `spec` of a route.
pub fn route_modifiers(spec: Cursor<'_>) -> Vec<Cursor<'_>> {
    let mut modifiers = Vec::new();
    for rule in spec.get("rules").items() {
        for owner in [rule].into_iter().chain(rule.get("backendRefs").items()) {
            for filter in owner.get("filters").items() {
                let both = ["requestHeaderModifier", "responseHeaderModifier"].into_iter();
                modifiers.extend(both.map(|name| filter.get(name)).filter(|at| at.exists()));
            }
        }
    }
    modifiers
}

fn header_modifiers(kind: Kind, spec: Cursor<'_>) -> Vec<Cursor<'_>> {
    match kind {
        Kind::ClientTrafficPolicy => select_all(
            spec,
            &["headers.earlyRequestHeaders", "headers.lateResponseHeaders"],
        ),
        Kind::HTTPRouteFilter => select(spec, "directResponse.header"),
        Kind::BackendTrafficPolicy => select(spec, "responseOverride.*.response.header"),
        _ => route_modifiers(spec),
    }
}

/// A text with a `%` in it that Envoy reads as a format string.
struct Format<'a> {
    at: Cursor<'a>,
    text: &'a str,
    /// How sure it is that Envoy parses it.
    certainty: Certainty,
}

fn formats<'a>(subject: &Subject<'a>) -> Vec<Format<'a>> {
    const BODIES: &[&str] = &[
        "directResponse.body.inline",
        "responseOverride.*.response.body.inline",
    ];
    let spec = subject.spec;
    let envoy = subject.linked.served_by_envoy();
    let mut found = Vec::new();
    if !envoy.is_related() {
        return found;
    }
    let mut add = |at: Cursor<'a>, certainty| {
        if let Some(text) = at.str().filter(|text| text.contains('%')) {
            found.push(Format {
                at,
                text,
                certainty,
            });
        }
    };
    for header in header_modifiers(subject.kind, spec)
        .into_iter()
        .flat_map(written_headers)
    {
        add(header.get("value"), envoy);
    }
    for body in select_all(spec, BODIES) {
        add(body, envoy.doubted());
    }
    for (_, tag) in spec.at(&["telemetry", "tracing", "tags"]).entries() {
        add(tag, envoy.doubted());
    }
    for format in access_log_settings(spec).flat_map(log_formats) {
        add(format, envoy);
    }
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
    let format = setting.get("format");
    let sinks = setting.get("sinks");
    let has_sink = |kind| {
        sinks
            .items()
            .any(|sink| sink.get("type").str() == Some(kind))
    };
    let file = has_sink("File");
    let open_telemetry = has_sink("OpenTelemetry");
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
    summary: "A header value or log format has a `%` that is neither doubled nor the start of an \
              operator.",
    effect: "The status stays Accepted, while Envoy rejects the whole route table or listener. In \
             response bodies and tracing tags this is a warning.",
    fix: "Write `%%` for a percent sign, and operators as `%NAME(arguments):length%`.",
    upstream: ENVOY,
};

fn syntax<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    for Format {
        at,
        text,
        certainty,
    } in formats(subject)
    {
        if let Err(fault) = format_string::parse(text) {
            let message = format!(
                "Envoy reads this as a format string, and {fault}, so it would reject the whole \
                 route table or listener"
            )
            .help(
                "Write \"%%\" for a percent sign, and operators such as %REQ(x-name?x-fallback)%.",
            );
            report.add_for(certainty, at, message);
        }
    }
}

static FORMAT_OPERATOR_UNKNOWN: Rule = Rule {
    id: "envoy/format-operator-unknown",
    severity: Severity::Warning,
    summary: "A header value or log format uses an operator that Envoy does not have.",
    effect: "Envoy rejects the whole route table or listener, unless it is a release that has the \
             operator.",
    fix: "Correct the name, or double the percent signs if it is plain text.",
    upstream: ENVOY,
};

fn unknown_operator<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    for Format { at, text, .. } in formats(subject) {
        if let Some(name) = format_string::parse(text)
            .into_iter()
            .flatten()
            .find(|name| !is_format_operator(name))
        {
            let message = format!(
                "Envoy reads this as a format string and has no operator {name:?}, so it would \
                 reject the whole route table or listener"
            )
            .help("Correct the name, or write \"%%\" for each percent sign.");
            report.add(at, message);
        }
    }
}
