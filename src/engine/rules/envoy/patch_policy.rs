//! Rules about what an EnvoyPatchPolicy targets, and whether its patches find their place.

use std::collections::HashSet;

use super::json_patch::{Verb, WrittenOperation};
use crate::engine::graph::links::fleet::{is_merged, merges_gateways};
use crate::engine::graph::nodes::listener::{Listener, Protocol};
pub use crate::engine::graph::nodes::policy_settings::resource_type;
use crate::engine::graph::nodes::policy_settings::{PatchedListener, PolicySettings};
use crate::engine::languages::protobuf;
use crate::engine::model::kind::GATEWAY_GROUP;
use crate::engine::rules::prelude::*;

pub static CHECKS: &[Check] = &[
    Check::on(&PATCH_TARGET_KIND, &[Kind::EnvoyPatchPolicy], target_kind),
    Check::across(
        &PATCH_TARGET_MERGE_MODE,
        &[Kind::EnvoyPatchPolicy],
        merge_mode,
    ),
    Check::across(
        &PATCH_RESOURCE_NAME,
        &[Kind::EnvoyPatchPolicy],
        resource_name,
    ),
    Check::on(&PATCH_PATH_MISSES, &[Kind::EnvoyPatchPolicy], path_misses),
    Check::on(
        &PATCH_FILTER_AFTER_ROUTER,
        &[Kind::EnvoyPatchPolicy],
        after_router,
    ),
];

/// Each entry of `jsonPatches`, with its operation.
pub fn patches<'a>(
    subject: &Subject<'a>,
) -> impl Iterator<Item = (Cursor<'a>, WrittenOperation<'a>)> + use<'a> {
    subject
        .spec
        .get("jsonPatches")
        .items()
        .filter_map(|entry| Some((entry, WrittenOperation::new(entry.get("operation"))?)))
}

static PATCH_TARGET_KIND: Rule = Rule {
    id: "envoy/patch-target-kind",
    severity: Severity::Error,
    summary: "An EnvoyPatchPolicy targets something other than a Gateway or a GatewayClass.",
    effect: "Nothing is patched. The policy is Invalid, or gets no status at all.",
    fix: "Target the Gateway, in group `gateway.networking.k8s.io`, and pick the route inside the \
          patch.",
    upstream: ENVOY_GATEWAY,
};

fn target_kind<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    let allowed: [(&str, &[&str]); 2] = [
        ("group", &[GATEWAY_GROUP]),
        ("kind", &["Gateway", "GatewayClass"]),
    ];
    for (field, names) in allowed {
        let at = subject.spec.at(&["targetRef", field]);
        if let Some(given) = at.str().filter(|given| !names.contains(given)) {
            report.add(
                at,
                format!(
                    "a target of {field} {given:?} cannot be patched, so the policy would do \
                     nothing"
                )
                .help(format!("Write {}.", names.join(" or "))),
            );
        }
    }
}

static PATCH_TARGET_MERGE_MODE: Rule = Rule {
    id: "envoy/patch-target-merge-mode",
    severity: Severity::Warning,
    summary: "The target is a Gateway whose class merges Gateways, or a GatewayClass that does \
              not.",
    effect: "Nothing is patched. The policy is Invalid, or gets no status at all.",
    fix: "Target the GatewayClass under `mergeGateways`, and the Gateway otherwise.",
    upstream: ENVOY_GATEWAY,
};

fn merge_mode<'a>(linked: &Linked<'a>, report: &mut Report<'a>) {
    for target in linked.targets() {
        let Some(object) = target.node.found() else {
            continue;
        };
        let message = match object.kind() {
            Kind::Gateway if is_merged(linked.world, object) => {
                format!("the class of {object} merges Gateways, so nothing would be patched")
                    .help("Target the GatewayClass.")
            }
            Kind::GatewayClass if merges_gateways(linked.world, object) == Some(false) => {
                format!("{object} does not merge Gateways, so nothing would be patched")
                    .help("Target the Gateway.")
            }
            _ => continue,
        };
        report.add(target.place.field("kind"), message.about(target.key));
    }
}

static PATCH_RESOURCE_NAME: Rule = Rule {
    id: "envoy/patch-resource-name",
    severity: Severity::Warning,
    summary: "A patch names `namespace/gateway/listener`, and there is no such listener.",
    effect: "The patch is skipped, and the policy is not programmed (ResourceNotFound).",
    fix: "Write the name of a listener of the Gateway.",
    upstream: ENVOY_GATEWAY,
};

fn resource_name<'a>(linked: &Linked<'a>, report: &mut Report<'a>) {
    let Some(PolicySettings::Patches(patches)) = linked.node.policy_settings() else {
        return;
    };
    for patch in patches {
        if let Some(fault) = name_fault(linked, patch) {
            let message = format!("{fault}, so the patch would be skipped")
                .help("Write namespace/gateway/listener.");
            report.add(patch.place.field("name"), message.about(&patch.gateway));
        }
    }
}

fn name_fault(linked: &Linked<'_>, patch: &PatchedListener) -> Option<String> {
    let key = &patch.gateway;
    let name = patch.listener.as_str();
    let gateway = match linked.world.graph.get(key) {
        Lookup::Found(gateway) => gateway.gateway()?,
        // A missing target has a rule of its own.
        Lookup::Absent if linked.targets().iter().all(|target| target.key != key) => {
            return Some(format!("{key} does not exist"));
        }
        Lookup::Absent | Lookup::Unknown => return None,
    };
    // HTTP/3 adds a second Envoy listener beside the first.
    let without_quic = name.strip_suffix("-quic").unwrap_or(name);
    if gateway
        .listeners
        .iter()
        .any(|listener| listener.may_be_named(name) || listener.may_be_named(without_quic))
    {
        return None;
    }
    let names: Vec<_> = gateway.listeners.iter().map(Listener::name).collect();
    Some(format!("{key} has no listener {name:?}, only {names:?}"))
}

fn protocol_of(subject: &Subject<'_>, entry: Cursor<'_>) -> Option<Protocol> {
    let patch = PatchedListener::read(entry).filter(|_| resource_type(entry) == "Listener")?;
    let gateway = subject.linked.world.graph.get(&patch.gateway).found()?;
    let mut listeners = gateway.listeners().iter();
    listeners
        .find(|listener| listener.name() == patch.listener)?
        .protocol
        .found()
}

static PATCH_PATH_MISSES: Rule = Rule {
    id: "envoy/patch-path-misses",
    severity: Severity::Warning,
    summary: "A patch path goes through a field that the generated resource does not have.",
    effect: "The patch is skipped, and the policy is not programmed.",
    fix: "Write paths in snake_case. Plain HTTP listeners have `default_filter_chain`, and HTTPS \
          listeners `filter_chains`.",
    upstream: ENVOY_GATEWAY,
};

fn path_misses<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    let mut added = HashSet::new();
    for (entry, operation) in patches(subject) {
        let Some(path) = operation.pointer().and_then(|path| path.strip_prefix('/')) else {
            continue;
        };
        let mut segments: Vec<_> = path.split('/').collect();
        // What a patch adds may be spelled either way, and later patches can go through it.
        if matches!(operation.verb, Verb::Add | Verb::Move | Verb::Copy) {
            let last = segments.pop();
            if matches!(
                (segments.as_slice(), last),
                ([], _) | (["filter_chains"], _)
            ) {
                added.insert((entry.get("name").str(), segments.first().copied().or(last)));
                continue;
            }
        }
        let first = segments
            .first()
            .copied()
            .filter(|first| !added.contains(&(entry.get("name").str(), Some(first))));
        let type_url = entry.get("type").str().unwrap_or_default();
        let camel_case = protobuf::first_json_name(type_url, &segments);
        let fault = match (camel_case, first, protocol_of(subject, entry)) {
            (Some(segment), ..) => {
                format!(
                    "the resource has its fields in snake_case, and none called {segment:?} \
                     (respell the path)"
                )
            }
            (_, Some("default_filter_chain"), Some(Protocol::Https)) => {
                "an HTTPS listener has no default_filter_chain (write /filter_chains/0)".to_owned()
            }
            (_, Some("filter_chains"), Some(Protocol::Http)) => {
                "a plain HTTP listener has no filter_chains (write /default_filter_chain)"
                    .to_owned()
            }
            _ => continue,
        };
        report.add(
            operation.at.get("path"),
            format!("{fault}, so the patch would be skipped"),
        );
    }
}

static PATCH_FILTER_AFTER_ROUTER: Rule = Rule {
    id: "envoy/patch-filter-after-router",
    severity: Severity::Warning,
    summary: "A patch appends an HTTP filter, which puts it after the router.",
    effect: "Envoy Gateway accepts the patch, and Envoy rejects the listener.",
    fix: "Add the filter at an index, such as `http_filters/0`.",
    upstream: ENVOY,
};

fn after_router<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    for (_, operation) in patches(subject).filter(|(entry, operation)| {
        resource_type(*entry) == "Listener" && operation.verb == Verb::Add
    }) {
        let (at, query) = (
            operation.at.get("path"),
            operation.at.get("jsonPath").str().unwrap_or_default(),
        );
        let Some(list) = at
            .str()
            .and_then(|path| path.strip_suffix('-'))
            .map(|list| list.trim_end_matches('/'))
        else {
            continue;
        };
        let list = if list.is_empty() { query } else { list };
        let is_router =
            operation.at.at(&["value", "name"]).str() == Some("envoy.filters.http.router");
        if list.rsplit(['/', '.']).next() == Some("http_filters") && !is_router {
            report.add(
                at,
                "this puts the filter after the router, which must be last, so Envoy would reject \
                 the listener"
                    .help("Add it at an index, such as http_filters/0."),
            );
        }
    }
}
