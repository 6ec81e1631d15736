//! Rules about the bootstrap of an EnvoyProxy.

pub mod content;
mod document;
mod expansion;
mod outline;
mod patching;

use std::collections::HashSet;

use serde_json::Value;

use self::document::{Assembled, Bootstrap, Method, is_unset};
use self::outline::{REGEX_LIMIT, XDS_CLUSTER, is_opaque};
use crate::engine::model::release::{Release, Version};
use crate::engine::rules::prelude::*;

pub const REFUSED: &str =
    "Gateways with this EnvoyProxy would be refused, and could lose their proxies";
const EFFECT: &str =
    "The class or the Gateway gets InvalidParameters, and the running proxies can be deleted.";

pub static CHECKS: &[Check] = &[
    Check::on(&BOOTSTRAP_XDS_CHANGED, &[Kind::EnvoyProxy], xds_changed),
    Check::on(&BOOTSTRAP_PATCH_MISSES, &[Kind::EnvoyProxy], patch_misses),
    Check::on(
        &BOOTSTRAP_DUPLICATE_NAME,
        &[Kind::EnvoyProxy],
        duplicate_names,
    ),
    Check::on(
        &BOOTSTRAP_REGEX_LIMIT_LOST,
        &[Kind::EnvoyProxy],
        regex_limit,
    ),
];

static BOOTSTRAP_PATCH_MISSES: Rule = Rule {
    id: "envoy/bootstrap-patch-misses",
    severity: Severity::Error,
    summary: "A bootstrap patch needs a place that the default bootstrap does not have.",
    effect: EFFECT,
    fix: "Use `add`, which creates what is missing. Patches are validated without the \
          EnvoyProxy's telemetry, so they cannot edit what it adds.",
    upstream: ENVOY_GATEWAY,
};

fn patch_misses<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    if let Some(Bootstrap {
        outcome: Assembled::PatchMisses(at),
        ..
    }) = Bootstrap::of(subject)
    {
        let pointer = at.str().unwrap_or_default();
        let message = format!("the default bootstrap has nothing at {pointer:?}. {REFUSED}").help(
            "Correct the path, or use add. Patches are validated without what telemetry settings \
             add.",
        );
        // Other releases have other defaults.
        report.add_since(Release::EnvoyGateway(Version(1, 9)), at, message);
    }
}

enum Change {
    Certain(String),
    /// A key that Envoy Gateway may not know, and would then not compare.
    Possible(String),
}

/// Enums may be written as their numbers, and numbers as strings.
fn is_same_scalar(wanted: &Value, given: &Value) -> bool {
    let plain = |value: &Value| match value {
        Value::String(name) if name == "V3" => "2".to_owned(),
        Value::String(name) if name == "DELTA_GRPC" => "3".to_owned(),
        Value::String(text) => text.clone(),
        other => other
            .as_f64()
            .map_or_else(|| other.to_string(), |number| number.to_string()),
    };
    plain(wanted) == plain(given)
}

fn compare(wanted: &Value, given: &Value, path: &str, changes: &mut Vec<Change>) {
    match (wanted, given) {
        _ if is_opaque(wanted) || is_opaque(given) => {}
        (Value::Object(wanted), Value::Object(given)) => {
            for (field, value) in wanted {
                compare(
                    value,
                    given.get(field).unwrap_or(&Value::Null),
                    &format!("{path}.{field}"),
                    changes,
                );
            }
            for (field, _) in given
                .iter()
                .filter(|(field, value)| !wanted.contains_key(*field) && !is_unset(value))
            {
                let change = if outline::is_xds_field(field) {
                    Change::Certain
                } else {
                    Change::Possible
                };
                changes.push(change(format!("{path}.{}", field.escape_debug())));
            }
        }
        (Value::Array(wanted), Value::Array(given)) if wanted.len() == given.len() => {
            wanted
                .iter()
                .zip(given)
                .for_each(|(wanted, given)| compare(wanted, given, path, changes));
        }
        _ if is_same_scalar(wanted, given) => {}
        _ => changes.push(Change::Certain(path.to_owned())),
    }
}

/// The items of the list at `parent.field`. `None` when some of them are not modelled.
fn known_items<'d>(document: &'d Value, parent: &str, field: &str) -> Option<&'d [Value]> {
    let parent = document.get(parent).unwrap_or(&Value::Null);
    let list = parent.get(field).unwrap_or(&Value::Null);
    let items = list.as_array().map_or(&[][..], Vec::as_slice);
    (![parent, list].into_iter().chain(items).any(is_opaque)).then_some(items)
}

fn name_of(item: &Value) -> Option<&str> {
    item.get("name").filter(|name| !is_opaque(name))?.as_str()
}

static BOOTSTRAP_XDS_CHANGED: Rule = Rule {
    id: "envoy/bootstrap-xds-changed",
    severity: Severity::Error,
    summary: "The bootstrap changes or drops `dynamic_resources`, or the address of `xds_cluster`.",
    effect: EFFECT,
    fix: "Leave both as they are. For a fragment write `type: Merge`, since the default is \
          Replace.",
    upstream: ENVOY_GATEWAY,
};

fn xds_changed<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    let Some(bootstrap) = Bootstrap::of(subject) else {
        return;
    };
    let Some(document) = bootstrap.document() else {
        return;
    };
    let mut changes = Vec::new();
    let resources = document.get("dynamic_resources").unwrap_or(&Value::Null);
    compare(
        &outline::dynamic_resources(),
        resources,
        "dynamic_resources",
        &mut changes,
    );
    if let Some(clusters) = known_items(document, "static_resources", "clusters") {
        let cluster = clusters
            .iter()
            .find(|cluster| name_of(cluster) == Some(XDS_CLUSTER));
        let assignment = cluster
            .and_then(|cluster| cluster.get("load_assignment"))
            .unwrap_or(&Value::Null);
        compare(
            &outline::xds_load_assignment(),
            assignment,
            "xds_cluster.load_assignment",
            &mut changes,
        );
    }
    let Some(change) = changes
        .iter()
        .min_by_key(|change| matches!(change, Change::Possible(_)))
    else {
        return;
    };
    let (Change::Certain(path) | Change::Possible(path)) = change;
    let advice = match bootstrap.method {
        Method::Replace => {
            "Write type: Merge for a fragment, or copy that part from the default bootstrap"
        }
        Method::Merge | Method::JsonPatch => "Leave that part alone",
    };
    let message =
        format!("{path} would be missing or differ from the default. {REFUSED}").help(advice);
    add_or_warn(
        report,
        matches!(change, Change::Certain(_)),
        bootstrap.at,
        message,
    );
}

static BOOTSTRAP_DUPLICATE_NAME: Rule = Rule {
    id: "envoy/bootstrap-duplicate-name",
    severity: Severity::Error,
    summary: "The bootstrap ends up with two clusters or two runtime layers of one name.",
    effect: "Envoy Gateway accepts it, and Envoy does not start.",
    fix: "Use a new name, since Merge appends to lists. To edit an existing entry, use JSONPatch.",
    upstream: ENVOY,
};

fn duplicate_names<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    let Some(bootstrap) = Bootstrap::of(subject) else {
        return;
    };
    let Some(document) = bootstrap.document() else {
        return;
    };
    let prometheus_is_off = subject
        .spec
        .at(&["telemetry", "metrics", "prometheus", "disable"])
        .bool()
        == Some(true);
    for (pointer, noun) in [
        ("/static_resources/clusters", "clusters"),
        ("/layered_runtime/layers", "runtime layers"),
    ] {
        let mut seen = HashSet::new();
        let names = document
            .pointer(pointer)
            .and_then(Value::as_array)
            .into_iter()
            .flatten()
            .filter_map(name_of);
        for name in names.filter(|name| !seen.insert(*name)) {
            // The default has this cluster only while Prometheus is on, which another EnvoyProxy
            // may decide.
            let is_optional = name == "prometheus_stats" && bootstrap.method != Method::Replace;
            if !(is_optional && prometheus_is_off) {
                let message =
                    format!("there would be two {noun} named {name:?}, and Envoy would not start")
                        .help("Use a new name, or edit the existing one with a JSONPatch.");
                add_or_warn(report, !is_optional, bootstrap.at, message);
            }
        }
    }
}

static BOOTSTRAP_REGEX_LIMIT_LOST: Rule = Rule {
    id: "envoy/bootstrap-regex-limit-lost",
    severity: Severity::Warning,
    summary: "The bootstrap loses the runtime key `re2.max_program_size.error_level`.",
    effect: "Envoy's limit on the size of a regular expression falls to 100, and it rejects \
             ordinary ones.",
    fix: "Keep the key in a static runtime layer, with a large value.",
    upstream: ENVOY,
};

fn regex_limit<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    let Some(bootstrap) = Bootstrap::of(subject) else {
        return;
    };
    // Without dynamic_resources it is a fragment, which is refused for that.
    let document = bootstrap
        .document()
        .filter(|document| document.get("dynamic_resources").is_some());
    let Some(layers) =
        document.and_then(|document| known_items(document, "layered_runtime", "layers"))
    else {
        return;
    };
    let may_set_limit = |layer: &Value| match layer.get("static_layer") {
        Some(keys) => {
            is_opaque(keys)
                || ["re2", "re2.max_program_size", REGEX_LIMIT]
                    .iter()
                    .any(|key| keys.get(key).is_some())
        }
        None => layer.get("admin_layer").is_none(),
    };
    if !layers.iter().any(may_set_limit) {
        report.add(
            bootstrap.at,
            format!(
                "no runtime layer sets {REGEX_LIMIT}, so Envoy would reject all but the smallest \
                 regular expressions"
            )
            .help("Set it to 4294967295 in a static_layer."),
        );
    }
}
