//! Strategic merge patches.

use serde_json::Value;

use crate::engine::model::path::Segment;
use crate::workspace::origin::Traced;

const DIRECTIVE: &str = "$patch";

/// How an object's lists take a patch.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lists {
    /// kustomize has no schema for a custom resource.
    Replaced,
    /// Kubernetes' own kinds declare a key for some.
    MergedByKey,
}

impl Lists {
    pub fn of_group(group: &str) -> Self {
        let is_custom =
            group.contains('.') && !group.ends_with(".k8s.io") || group.starts_with("gateway.");
        if is_custom {
            Self::Replaced
        } else {
            Self::MergedByKey
        }
    }

    /// The fields that tell the items of a list apart, by its name and its holder's. With none,
    /// items are told apart by their value.
    fn keys(self, holder: &str, list: &str) -> Option<&'static [&'static str]> {
        let keys: &[&str] = match (holder, list) {
            _ if self == Self::Replaced => return None,
            ("containers" | "initContainers" | "ephemeralContainers", "ports") => {
                &["containerPort", "protocol"]
            }
            ("spec", "ports") => &["port", "protocol"],
            (
                _,
                "containers"
                | "initContainers"
                | "ephemeralContainers"
                | "env"
                | "volumes"
                | "webhooks",
            )
            | ("spec", "imagePullSecrets" | "resourceClaims" | "schedulingGates")
            | ("", "secrets") => &["name"],
            (_, "volumeMounts") => &["mountPath"],
            (_, "volumeDevices") => &["devicePath"],
            (_, "hostAliases") => &["ip"],
            (_, "topologySpreadConstraints") => &["topologyKey", "whenUnsatisfiable"],
            ("metadata", "ownerReferences") => &["uid"],
            ("metadata", "finalizers") => &[],
            _ => return None,
        };
        Some(keys)
    }
}

pub fn deletes(patch: &Value) -> bool {
    patch[DIRECTIVE] == "delete"
}

/// `name` is the field that holds the target, or the list that it is an item of.
pub fn merge(target: &mut Traced, mut patch: Traced, name: &str, lists: Lists) {
    let directive = patch.remove(DIRECTIVE);
    if !target.value.is_object() || directive.is_some_and(|one| one.value == "replace") {
        *target = patch.respelt(serde_json::json!({}));
    }
    for (field, part) in patch.into_fields() {
        let path = [Segment::Field(field.clone())];
        match &part.value {
            _ if field.starts_with("$setElementOrder/") => {}
            value if value.is_null() || deletes(value) => _ = target.remove(&field),
            Value::Object(_) => _ = target.edit(&path, |old| merge(old, part, &field, lists)),
            Value::Array(_) => match lists.keys(name, &field) {
                Some(keys) => {
                    _ = target.edit(&path, |old| merge_list(old, part, &field, keys, lists))
                }
                None => target.set(&field, part),
            },
            _ => target.set(&field, part),
        }
    }
}

/// The patch's items come first, in its order.
fn merge_list(target: &mut Traced, patch: Traced, name: &str, keys: &[&str], lists: Lists) {
    let is_directive = |item: &Traced| {
        item.value
            .as_object()
            .is_some_and(|map| map.len() == 1 && map.contains_key(DIRECTIVE))
    };
    let (directives, patches): (Vec<_>, Vec<_>) =
        patch.into_items().into_iter().partition(is_directive);
    target.edit_items(|items| {
        if directives.iter().any(|one| one.value[DIRECTIVE] != "merge") {
            items.clear();
        }
        let mut merged = Vec::new();
        for patch in patches {
            let position = items
                .iter()
                .position(|item| is_same_item(&item.value, &patch.value, keys));
            let old = position.map(|position| items.remove(position));
            if !patch.value.is_object() {
                merged.push(patch);
            } else if !deletes(&patch.value) {
                let mut item = old.unwrap_or_else(|| patch.respelt(Value::Null));
                merge(&mut item, patch, name, lists);
                merged.push(item);
            }
        }
        items.splice(0..0, merged);
    });
}

/// A second key, such as a port's protocol, counts only where both items have it.
fn is_same_item(item: &Value, patch: &Value, keys: &[&str]) -> bool {
    let Some((first, others)) = keys.split_first() else {
        return item == patch;
    };
    let agrees =
        |key: &&str| item[key].is_null() || patch[key].is_null() || item[key] == patch[key];
    item[first] == patch[first] && others.iter().all(agrees)
}
