//! Objects that several topics write.

use serde_json::{Value, json};

use super::{items, text};

pub const REVERSED: &str = "cilium/lb-pool-range-reversed";

pub fn plural(kind: &str) -> String {
    let kind = kind.to_lowercase();
    match kind.strip_suffix('y') {
        Some(stem) if !stem.ends_with('a') => format!("{stem}ies"),
        _ if kind.ends_with('s') || kind.ends_with("sh") => format!("{kind}es"),
        _ => format!("{kind}s"),
    }
}

/// `name` is `namespace/name` for a namespaced kind.
pub fn named(api_version: &str, kind: &str, name: &str) -> Value {
    let metadata = match name.split_once('/') {
        Some((namespace, name)) => json!({"namespace": namespace, "name": name}),
        None => json!({"name": name}),
    };
    json!({"apiVersion": api_version, "kind": kind, "metadata": metadata})
}

pub fn object(api_version: &str, kind: &str, name: &str, spec: Value) -> Value {
    let mut object = named(api_version, kind, name);
    object["spec"] = spec;
    object
}

/// A pool of the addresses from 192.0.2.`start` to 192.0.2.`stop`.
pub fn pool(name: &str, start: u8, stop: u8) -> Value {
    let block = json!({"start": format!("192.0.2.{start}"), "stop": format!("192.0.2.{stop}")});
    object(
        "cilium.io/v2",
        "CiliumLoadBalancerIPPool",
        name,
        json!({"blocks": [block]}),
    )
}

/// Breaks [`REVERSED`], and nothing that the API server checks.
pub fn reversed_pool(name: &str) -> Value {
    pool(name, 250, 240)
}

pub fn widget(version: &str, name: &str, spec: Value) -> Value {
    object(
        &format!("example.com/{version}"),
        "Widget",
        &format!("default/{name}"),
        spec,
    )
}

/// Each entry of `managedFields`, as "manager version: its fields of spec".
pub fn ownership(object: &Value) -> Vec<String> {
    let describe = |entry: &Value| {
        let keys = entry["fieldsV1"]["f:spec"]
            .as_object()
            .into_iter()
            .flat_map(|fields| fields.keys());
        let fields: Vec<_> = keys.filter_map(|key| key.strip_prefix("f:")).collect();
        let version = text(&entry["apiVersion"]).rsplit('/').next().unwrap();
        format!(
            "{} {version}: {}",
            text(&entry["manager"]),
            fields.join(" ")
        )
    };
    let mut entries: Vec<_> = items(&object["metadata"]["managedFields"])
        .map(describe)
        .collect();
    entries.sort_unstable();
    entries
}
