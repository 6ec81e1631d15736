//! Rules about the values that an EnvoyPatchPolicy writes.

use super::bootstrap::snake_case;
use super::patch_policy::{patches, resource_type};
use super::values::shown;
use crate::engine::model::grammars::parse_duration;
use crate::engine::model::release::{Release, Version};
use crate::engine::rules::prelude::*;

const SYSTEM_TRUST_STORE: &str = "system_ca_certificates";

pub static CHECKS: &[Check] = &[
    Check::on(&PATCH_VALUE_SHAPE, &[Kind::EnvoyPatchPolicy], value_shape),
    Check::on(
        &PATCH_RESERVED_SECRET,
        &[Kind::EnvoyPatchPolicy],
        reserved_secret,
    ),
];

/// Whether the keys below a field, given in snake_case, are the user's own and not Envoy's.
pub fn holds_free_keys(field: &str) -> bool {
    // The fields of Envoy's v3 configuration that are a Struct, or a map of plain values.
    const FIELDS: &str = "
        args attributes aws base config configuration context_extensions default_subset
        dynamic_parameters fields filter_context key key_values labels mapped_request_attributes
        mapped_response_attributes params_match record static_layer transport_socket_match_criteria
        value";
    FIELDS.split_whitespace().any(|name| name == field)
        || ["metadata", "json_format", "metadata_match"]
            .iter()
            .any(|suffix| field.ends_with(suffix))
}

fn is_duration_field(field: &str) -> bool {
    matches!(
        field.rsplit('_').next(),
        Some("timeout" | "interval" | "duration" | "delay" | "ttl" | "jitter")
    ) || matches!(
        field,
        "dns_refresh_rate" | "base_ejection_time" | "max_ejection_time"
    )
}

fn check_value<'a>(field: &str, at: Cursor<'a>, report: &mut Report<'a>) {
    const OUTCOME: &str = "so the patch would be skipped";
    if holds_free_keys(field) {
        return;
    }
    if field == "typed_config" && at.entries().next().is_some() && !at.get("@type").exists() {
        report.add(
            at,
            format!(
                "this typed_config does not say what it is, {OUTCOME}. Add \"@type\": \
                 type.googleapis.com/ and the name of the message"
            ),
        );
    }
    if is_duration_field(field) {
        let is_in_seconds = |text: &str| {
            text.strip_suffix('s')
                .is_some_and(|number| number.parse::<f64>().is_ok())
        };
        if let Some(length) = at
            .str()
            .filter(|text| *text != "0" && !is_in_seconds(text))
            .and_then(parse_duration)
        {
            report.add(
                at,
                format!(
                    "Envoy's durations are in seconds only, and {} is not, {OUTCOME}. Write \
                     \"{}s\"",
                    shown(at),
                    length as f64 / 1e9
                ),
            );
        } else if let Some(number) = at.int().filter(|_| field.ends_with("timeout")) {
            report.warn(
                at,
                format!("a duration needs its unit, {OUTCOME}. Write \"{number}s\""),
            );
        }
    }
    for item in at.items() {
        check_value("", item, report);
    }
    for (name, value) in at.entries() {
        check_value(&snake_case(name), value, report);
    }
}

static PATCH_VALUE_SHAPE: Rule = Rule {
    id: "envoy/patch-value-shape",
    severity: Severity::Error,
    summary: "A new resource is not a map, a `typed_config` lacks `@type`, or a duration is not \
              in seconds.",
    effect: "The patch is skipped, and the policy is not programmed.",
    fix: "Write the value as Envoy's JSON: maps, `@type` in every `typed_config`, and durations \
          such as `0.25s`.",
    upstream: ENVOY_GATEWAY,
};

fn value_shape<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    for (_, operation) in patches(subject) {
        let Some(at) = operation.written() else {
            continue;
        };
        if operation.creates_resource() && !shown(at).is_object() {
            report.add(
                at,
                "an empty path adds a whole resource, and this is not a map, so the patch would \
                 be skipped. Write the resource as YAML, not as a string",
            );
        }
        let places =
            ["jsonPath", "path"].map(|field| operation.at.get(field).str().unwrap_or_default());
        let steps = places
            .iter()
            .flat_map(|place| place.split(['/', '.', '[', '\'', '"']))
            .filter(|step| !step.is_empty());
        let steps: Vec<_> = steps.map(snake_case).collect();
        if !steps.iter().any(|step| holds_free_keys(step)) {
            check_value(steps.last().map_or("", String::as_str), at, report);
        }
    }
}

static PATCH_RESERVED_SECRET: Rule = Rule {
    id: "envoy/patch-reserved-secret",
    severity: Severity::Error,
    summary: "A patch adds, edits or takes the name of the Secret `system_ca_certificates`.",
    effect: "The patch is skipped, and the policy is not programmed.",
    fix: "Add a Secret under another name, and point the cluster at it.",
    upstream: ENVOY_GATEWAY,
};

fn reserved_secret<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    for (entry, operation) in
        patches(subject).filter(|(entry, _)| resource_type(*entry) == "Secret")
    {
        let new_name = match operation.pointer() {
            Some("/name") => operation.written(),
            Some("") => operation.written().map(|resource| resource.get("name")),
            _ => None,
        };
        let edited = (!operation.creates_resource()).then(|| entry.get("name"));
        if let Some(at) = edited
            .into_iter()
            .chain(new_name)
            .find(|at| at.str() == Some(SYSTEM_TRUST_STORE))
        {
            let message = format!(
                "{SYSTEM_TRUST_STORE:?} is Envoy Gateway's own trust store, so the patch would be \
                 skipped. Use a Secret of another name"
            );
            report.add_since(Release::EnvoyGateway(Version(1, 9)), at, message);
        }
    }
}
