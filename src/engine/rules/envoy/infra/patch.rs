//! The patches that an EnvoyProxy applies to the generated objects.

use std::collections::HashSet;

use super::kubernetes;
use super::shape::{Misfit, misfits};
use crate::engine::rules::prelude::*;

const GENERATED_CONTAINERS: [&str; 2] = ["envoy", "shutdown-manager"];

/// The lists that a strategic merge joins item by item, and the key that it goes by.
const POD_MERGE_KEYS: [(&str, &str); 9] = [
    ("containers.*", "name"),
    ("containers.*.env.*", "name"),
    ("containers.*.ports.*", "containerPort"),
    ("containers.*.volumeMounts.*", "mountPath"),
    ("initContainers.*", "name"),
    ("initContainers.*.env.*", "name"),
    ("initContainers.*.ports.*", "containerPort"),
    ("initContainers.*.volumeMounts.*", "mountPath"),
    ("volumes.*", "name"),
];

struct Patch<'a> {
    /// The field of the provider that it is under, such as `envoyService`.
    generated: &'a str,
    settings: Cursor<'a>,
    kind: Cursor<'a>,
    value: Cursor<'a>,
}

fn patches(provider: Cursor<'_>) -> impl Iterator<Item = Patch<'_>> {
    provider
        .entries()
        .filter(|(_, settings)| settings.get("patch").exists())
        .map(|(generated, settings)| {
            let patch = settings.get("patch");
            Patch {
                generated,
                settings,
                kind: patch.get("type"),
                value: patch.get("value"),
            }
        })
}

pub fn check_types<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    for patch in kubernetes(subject.spec).into_iter().flat_map(patches) {
        if let Some(name) = patch
            .kind
            .str()
            .filter(|name| !matches!(*name, "StrategicMerge" | "JSONMerge"))
        {
            report.add(
                patch.kind,
                format!(
                    "{name:?} is not a patch type here, so the proxies would not be created or \
                     updated"
                )
                .help("Write StrategicMerge or JSONMerge."),
            );
        }
    }
}

/// The keys of patches that the patched object has no field for.
pub fn unknown_patch_fields(provider: Cursor<'_>) -> impl Iterator<Item = (Cursor<'_>, &str)> {
    patches(provider)
        .flat_map(|patch| misfits(patch.generated, patch.value))
        .filter_map(|(at, misfit)| match misfit {
            Misfit::UnknownField(name) => Some((at, name)),
            Misfit::WrongType(_) => None,
        })
}

pub fn check_shapes<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    const OUTCOME: &str = "so the object would not be created or updated";
    let is_of_known_type = |patch: &Patch<'_>| {
        matches!(
            patch.kind.str(),
            None | Some("StrategicMerge" | "JSONMerge")
        )
    };
    for patch in kubernetes(subject.spec)
        .into_iter()
        .flat_map(patches)
        .filter(is_of_known_type)
    {
        for (at, misfit) in misfits(patch.generated, patch.value) {
            if let Misfit::WrongType(wanted) = misfit {
                report.add(
                    at,
                    format!("this is not of the type that the patched object has here, {OUTCOME}")
                        .help(format!("Write a value of type {wanted}.")),
                );
            }
        }
        for (at, key) in keyless_items(&patch) {
            report.add(
                at,
                format!("this item has no {key}, which identifies it in its list, {OUTCOME}")
                    .help(format!("Add {key}.")),
            );
        }
        for (at, name) in imageless_containers(&patch) {
            // With mergeType, the class's EnvoyProxy may declare the container.
            let certain = subject.spec.get("mergeType").is_absent();
            add_or_warn(
                report,
                certain,
                at,
                format!("container {name:?} would have no image, {OUTCOME}").help(
                    "Add one, or patch \"envoy\" or \"shutdown-manager\" with a StrategicMerge, \
                     which keeps the rest of the container.",
                ),
            );
        }
    }
}

fn pod_spec<'a>(patch: &Patch<'a>) -> Cursor<'a> {
    patch.value.at(&["spec", "template", "spec"])
}

fn has_directive(item: Cursor<'_>) -> bool {
    item.get("$patch").exists()
}

fn keyless_items<'a>(patch: &Patch<'a>) -> impl Iterator<Item = (Cursor<'a>, &'static str)> {
    let (root, lists) = match patch.generated {
        "envoyService" => (patch.value, &[("spec.ports.*", "port")][..]),
        _ => (pod_spec(patch), &POD_MERGE_KEYS[..]),
    };
    let items = lists
        .iter()
        .flat_map(move |(path, key)| select(root, path).into_iter().map(move |item| (item, *key)));
    let has_key = |item: Cursor<'_>, key: &str| {
        item.entries()
            .any(|(name, _)| name.eq_ignore_ascii_case(key))
    };
    items.filter(move |(item, key)| {
        item.value().is_some_and(|it| it.is_object())
            && !has_key(*item, key)
            && !has_directive(*item)
    })
}

fn imageless_containers<'a>(patch: &Patch<'a>) -> Vec<(Cursor<'a>, &'a str)> {
    let declared = select(patch.settings, "initContainers.*.name")
        .into_iter()
        .filter_map(Cursor::str)
        .collect();
    let mut found = Vec::new();
    for (field, generated) in [
        ("containers", HashSet::from(GENERATED_CONTAINERS)),
        ("initContainers", declared),
    ] {
        let list = pod_spec(patch).get(field);
        let replaces = patch.kind.str() == Some("JSONMerge")
            || list
                .items()
                .any(|item| item.get("$patch").str() == Some("replace"));
        let with_image = list
            .items()
            .filter(|item| item.get("image").exists())
            .filter_map(|item| item.get("name").str());
        let with_image: HashSet<_> = with_image.collect();
        let named = list
            .items()
            .filter(|item| !has_directive(*item))
            .filter_map(|item| Some((item, item.get("name").str()?)));
        found.extend(named.filter(|(_, name)| {
            !with_image.contains(name) && (replaces || !generated.contains(name))
        }));
    }
    found
}
