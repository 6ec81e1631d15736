//! Rules about BackendTrafficPolicy, and the `backendSettings` blocks that share its fields.

use super::values::{quantity, shown};
use crate::engine::graph::nodes::reference::service_blocks;
use crate::engine::model::grammars::parse_duration;
use crate::engine::model::release::{Release, Version};
use crate::engine::model::select::select_all;
use crate::engine::rules::prelude::*;

const WITH_BACKEND_SETTINGS: &[Kind] = &[
    Kind::BackendTrafficPolicy,
    Kind::SecurityPolicy,
    Kind::EnvoyExtensionPolicy,
    Kind::EnvoyProxy,
];

const BUFFER_BYTES: (u32, u32) = (0, u32::MAX);
const WINDOW_BYTES: (u32, u32) = (65_535, 2_147_483_647);
const LARGEST_HASH_TABLE: i64 = 5_000_011;

pub static CHECKS: &[Check] = &[
    Check::on(
        &QUANTITY_RANGE,
        &[
            Kind::BackendTrafficPolicy,
            Kind::ClientTrafficPolicy,
            Kind::SecurityPolicy,
            Kind::EnvoyExtensionPolicy,
            Kind::EnvoyProxy,
        ],
        quantity_range,
    ),
    Check::on(&RETRY_BACKOFF, WITH_BACKEND_SETTINGS, retry_backoff),
    Check::on(&HASH_TABLE_NOT_PRIME, WITH_BACKEND_SETTINGS, hash_table),
    Check::on(
        &RATE_LIMIT_RULES,
        &[Kind::BackendTrafficPolicy],
        rate_limits,
    ),
];

/// The blocks that hold `connection`, `http2`, `retry` and `loadBalancer`.
fn settings_blocks<'a>(subject: &Subject<'a>) -> Vec<Cursor<'a>> {
    match subject.kind {
        Kind::BackendTrafficPolicy | Kind::ClientTrafficPolicy => vec![subject.spec],
        kind => service_blocks(kind, subject.spec)
            .into_iter()
            .map(|block| block.get("backendSettings"))
            .collect(),
    }
}

fn seconds_in(unit: &str) -> Option<u32> {
    const DAY: u32 = 86_400;
    let units = [
        ("Second", 1),
        ("Minute", 60),
        ("Hour", 3600),
        ("Day", DAY),
        ("Week", 7 * DAY),
        ("Month", 30 * DAY),
        ("Year", 365 * DAY),
    ];
    units
        .into_iter()
        .find_map(|(name, seconds)| (name == unit).then_some(seconds))
}

static QUANTITY_RANGE: Rule = Rule {
    id: "envoy/quantity-range",
    severity: Severity::Error,
    summary: "A buffer limit, HTTP/2 window or bandwidth is outside the range that Envoy takes.",
    effect: "The policy is Invalid, and its routes answer 500.",
    fix: "Keep buffers under 4Gi, windows from 65535 to 2147483647, and bandwidth at 1 KiB/s or \
          more.",
    upstream: ENVOY_GATEWAY,
};

fn quantity_range<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    let bounded = [
        ("connection.bufferLimit", BUFFER_BYTES),
        ("requestBuffer.limit", BUFFER_BYTES),
        ("http2.initialStreamWindowSize", WINDOW_BYTES),
        ("http2.initialConnectionWindowSize", WINDOW_BYTES),
    ];
    for block in settings_blocks(subject) {
        for (path, (least, most)) in bounded {
            let is_outside = |at: &Cursor<'_>| {
                quantity(*at)
                    .is_some_and(|bytes| !(f64::from(least)..=f64::from(most)).contains(&bytes))
            };
            for at in select(block, path).into_iter().filter(is_outside) {
                report.add(
                    at,
                    format!(
                        "{} is out of range, so the {} would be Invalid",
                        shown(at),
                        subject.kind
                    )
                    .help(format!("Write from {least} to {most} bytes.")),
                );
            }
        }
    }
    for limit in select_all(
        subject.spec,
        &[
            "bandwidthLimit.request.limit",
            "bandwidthLimit.response.limit",
        ],
    ) {
        let at = limit.get("value");
        if let (Some(bytes), Some(seconds)) = (
            quantity(at),
            limit.get("unit").str_or("Second").and_then(seconds_in),
        ) && bytes < 1024.0 * f64::from(seconds)
        {
            report.add(
                at,
                format!(
                    "{} is under 1 KiB per second, so the policy would be Invalid",
                    shown(at)
                )
                .help(format!("Write {seconds}Ki or more for this unit.")),
            );
        }
    }
}

static RETRY_BACKOFF: Rule = Rule {
    id: "envoy/retry-backoff",
    severity: Severity::Error,
    summary: "A retry back-off interval is zero, or the longest is below the first.",
    effect: "The policy is Invalid, and its routes answer 500.",
    fix: "Write intervals above zero, with `maxInterval` at least `baseInterval`.",
    upstream: ENVOY_GATEWAY,
};

fn retry_backoff<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    const CHECKED_FROM: Release = Release::EnvoyGateway(Version(1, 3));
    for backoff in settings_blocks(subject)
        .into_iter()
        .map(|block| block.at(&["retry", "perRetry", "backOff"]))
    {
        let base = backoff.get("baseInterval");
        let max = backoff.get("maxInterval");
        let length = |at: Cursor<'_>| parse_duration(at.str()?);
        if let Some(at) = [base, max].into_iter().find(|at| length(*at) == Some(0)) {
            report.add_since(
                CHECKED_FROM,
                at,
                format!("a back-off of zero would make the {} Invalid", subject.kind)
                    .help("Write a longer interval, or leave it out."),
            );
        } else if length(base)
            .zip(length(max))
            .is_some_and(|(base, max)| max < base)
        {
            report.add_since(
                CHECKED_FROM,
                max,
                format!(
                    "{} is below the baseInterval of {}, so the {} would be Invalid",
                    shown(max),
                    shown(base),
                    subject.kind
                )
                .help("Raise it."),
            );
        }
    }
}

fn is_prime(number: i64) -> bool {
    number > 1 && (2..=number.isqrt()).all(|divisor| number % divisor != 0)
}

static HASH_TABLE_NOT_PRIME: Rule = Rule {
    id: "envoy/hash-table-not-prime",
    severity: Severity::Error,
    summary: "The table size for consistent hashing is not a prime.",
    effect: "The policy is Invalid, and its routes answer 500.",
    fix: "Write a prime, or leave the default of 65537.",
    upstream: ENVOY_GATEWAY,
};

fn hash_table<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    for at in settings_blocks(subject)
        .into_iter()
        .map(|block| block.at(&["loadBalancer", "consistentHash", "tableSize"]))
    {
        if let Some(size) = at
            .int()
            .filter(|size| *size > LARGEST_HASH_TABLE || !is_prime(*size))
        {
            let next = (size.max(2)..LARGEST_HASH_TABLE)
                .find(|size| is_prime(*size))
                .unwrap_or(LARGEST_HASH_TABLE);
            report.add(
                at,
                format!(
                    "{size} is not a prime up to {LARGEST_HASH_TABLE}, so the {} would be Invalid",
                    subject.kind
                )
                .help(format!("Write {next}.")),
            );
        }
    }
}

/// The rules under `local` or `global`, unless `type` picks the other block.
fn rules_in_force<'a>(
    spec: Cursor<'a>,
    block: &'a str,
) -> impl Iterator<Item = Cursor<'a>> + Clone {
    let limits = spec.get("rateLimit");
    let is_read = limits
        .get("type")
        .str()
        .is_none_or(|picked| picked.eq_ignore_ascii_case(block));
    limits
        .at(&[block, "rules"])
        .items()
        .filter(move |_| is_read)
}

pub fn rate_limit_selectors(spec: Cursor<'_>) -> impl Iterator<Item = Cursor<'_>> {
    rules_in_force(spec, "local")
        .chain(rules_in_force(spec, "global"))
        .flat_map(|rule| rule.get("clientSelectors").items())
}

fn matcher_fault(matcher: Cursor<'_>) -> Option<(Cursor<'_>, &'static str)> {
    let value = matcher.get("value");
    let invert = matcher.get("invert");
    match matcher.get("type").str_or("Exact")? {
        "Distinct" if invert.bool() == Some(true) => Some((
            invert,
            "a Distinct match cannot be inverted (remove invert)",
        )),
        "Distinct" => value.exists().then_some((
            value,
            "a Distinct match takes no value (remove it, or write type: Exact)",
        )),
        _ => value.is_absent().then_some((
            value,
            "this match has no value (add one, or write type: Distinct)",
        )),
    }
}

static RATE_LIMIT_RULES: Rule = Rule {
    id: "envoy/rate-limit-rules",
    severity: Severity::Error,
    summary: "Rate limit rules contradict each other, or a selector cannot be evaluated.",
    effect: "The policy is Invalid, and its routes answer 500.",
    fix: "Have at most one local rule without selectors, and give the others a multiple of its \
          unit. A Distinct match takes no value and no `invert`.",
    upstream: ENVOY_GATEWAY,
};

fn rate_limits<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    let spec = subject.spec;
    let limits = subject.spec.get("rateLimit");
    let picked = limits.get("type");
    if let Some(block) = picked.str().and_then(|name| {
        ["local", "global"]
            .into_iter()
            .find(|block| name.eq_ignore_ascii_case(block))
    }) && limits.get(block).is_absent()
    {
        // A parent policy may supply the block.
        add_or_warn(
            report,
            spec.get("mergeType").is_absent(),
            picked,
            format!(
                "type picks the {block} block and there is none, so the policy would be Invalid"
            )
            .help("Remove type, which is not needed."),
        );
    }
    let local = rules_in_force(spec, "local");
    let mut defaults = local
        .clone()
        .filter(|rule| !rule.get("clientSelectors").has_items());
    let unit = |rule: Cursor<'a>| rule.at(&["limit", "unit"]);
    let period = defaults
        .next()
        .and_then(|rule| Some((unit(rule).str()?, seconds_in(unit(rule).str()?)?)));
    for rule in defaults {
        report.add(
            rule,
            "this is a second local rule without clientSelectors, so the policy would be Invalid"
                .help("Add selectors, or keep one of the two."),
        );
    }
    for at in local
        .filter(|rule| rule.get("clientSelectors").has_items())
        .map(unit)
    {
        if let (Some((name, default)), Some(seconds)) = (period, at.str().and_then(seconds_in))
            && !seconds.is_multiple_of(default)
        {
            report.add(
                at,
                format!(
                    "{} is not a multiple of {name:?}, the unit of the rule without \
                     clientSelectors, so the policy would be Invalid",
                    shown(at)
                )
                .help("Use that unit or a multiple of it."),
            );
        }
    }
    let matchers = rate_limit_selectors(spec).flat_map(|selector| {
        selector
            .get("headers")
            .items()
            .chain(selector.get("queryParams").items())
    });
    for (at, fault) in matchers.filter_map(matcher_fault) {
        report.add(at, format!("{fault}, so the policy would be Invalid"));
    }
}
