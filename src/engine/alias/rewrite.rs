//! Moves a stored object's version strings to the storage version: `apiVersion` and
//! `managedFields`.
//!
//! An entry of `managedFields` keeps the version that its manager wrote with. Once the CRD drops
//! that version, every server-side apply to the object fails.

use std::collections::{BTreeSet, HashMap};

use json_patch::jsonptr::PointerBuf;
use json_patch::{PatchOperation, ReplaceOperation};
use serde_json::Value;

use super::ownership::{drop_undeclared, merge_entry, undeclared};
use super::{AliasMap, compatible};
use crate::engine::model::cursor::Cursor;
use crate::engine::model::kind::Gvk;
use crate::engine::model::path::{FieldPath, Trail};
use crate::engine::schema::{Catalog, Crd};

#[derive(Debug, PartialEq)]
pub enum VersionRewrite {
    Nothing,
    Patch(Vec<PatchOperation>),
    /// The versions differ in this field, so a rewrite could fail a later write.
    Blocked {
        successor: String,
        field: FieldPath,
    },
}

/// What a rewrite covers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    /// The API server converts the object back, so this stores the same as [`Self::Everything`].
    ManagedFields,
    Everything,
}

/// Rewrites only towards the storage version, so an object never moves backwards or ahead of its
/// cluster, and only where no write that a client could still send would notice.
pub fn plan(aliases: &AliasMap, catalog: &Catalog, object: &Value, reach: Reach) -> VersionRewrite {
    let Some(gvk) = Gvk::of(object) else {
        return VersionRewrite::Nothing;
    };
    let crd = match &catalog.cluster {
        Some(cluster) => cluster.get(gvk.group, gvk.kind),
        None => catalog.get(gvk.group, gvk.kind),
    };
    let Some((crd, storage)) =
        crd.and_then(|crd| Some((crd, crd.storage().filter(|storage| storage.served)?)))
    else {
        return VersionRewrite::Nothing;
    };
    let target = Gvk {
        version: &storage.name,
        ..gvk
    };
    let is_old = |api_version: &str| {
        let old = Gvk::new(api_version, gvk.kind);
        old.group == gvk.group
            && old != target
            && aliases.successors(catalog, old).contains(&target)
    };

    let sent = gvk.api_version();
    let entries = Cursor::new(object)
        .at(&["metadata", "managedFields"])
        .items();
    let in_use: BTreeSet<_> = entries
        .filter_map(|entry| entry.get("apiVersion").str())
        .chain([sent.as_str()])
        .collect();
    let difference = in_use
        .into_iter()
        .filter(|api_version| is_old(api_version))
        .filter_map(|api_version| crd.served(Gvk::new(api_version, gvk.kind).version))
        .find_map(|old| compatible::difference(old.node(), storage.node()));
    if let Some(field) = difference {
        return VersionRewrite::Blocked {
            successor: target.api_version(),
            field,
        };
    }

    let mut operations = Vec::new();
    if reach == Reach::Everything && is_old(&sent) {
        operations.push(replace(&["apiVersion"], target.api_version().into()));
    }
    match managed_fields(crd, object, Blockers::AnyEntry, is_old) {
        VersionRewrite::Patch(entries) => operations.extend(entries),
        blocked @ VersionRewrite::Blocked { .. } => return blocked,
        VersionRewrite::Nothing => {}
    }
    if operations.is_empty() {
        VersionRewrite::Nothing
    } else {
        VersionRewrite::Patch(operations)
    }
}

/// Which entries block a rewrite by owning a field that the successor lacks.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Blockers {
    AnyEntry,
    /// For an object that is known not to hold such a field. Migrating a manifest replaces its
    /// `Apply` entry, but an `Update` entry keeps its claim for ever, so that claim is dropped once
    /// the successor is in use. Any earlier, the move would make the next update that sends the
    /// field erase `managedFields`.
    LiveClaims,
}

/// Moves the entries whose `apiVersion` is old to the storage version.
pub fn managed_fields(
    crd: &Crd,
    object: &Value,
    guard: Blockers,
    is_old: impl Fn(&str) -> bool,
) -> VersionRewrite {
    let entries = Cursor::new(object)
        .at(&["metadata", "managedFields"])
        .items();
    let moves = |entry: Cursor<'_>| entry.get("apiVersion").str().is_some_and(&is_old);
    let Some(storage) = crd.storage().filter(|_| entries.clone().any(moves)) else {
        return VersionRewrite::Nothing;
    };
    let successor = format!("{}/{}", crd.group, storage.name);
    let drops_updates = guard == Blockers::LiveClaims
        && entries
            .clone()
            .any(|entry| entry.get("apiVersion").str() == Some(&successor));

    let mut rewritten: Vec<Value> = Vec::new();
    let mut positions = HashMap::new();
    for cursor in entries {
        let mut entry = cursor.value().cloned().unwrap_or_default();
        if moves(cursor) {
            if let Some(field) = undeclared(storage.node(), cursor.get("fieldsV1"), Trail::Root) {
                // With the old version gone, the object is locked until its entries move, and the
                // field is gone too.
                let is_served = cursor
                    .get("apiVersion")
                    .str()
                    .is_some_and(|old| crd.served(Gvk::new(old, "").version).is_some());
                if is_served && !(drops_updates && cursor.get("operation").str() == Some("Update"))
                {
                    return VersionRewrite::Blocked { successor, field };
                }
                entry
                    .get_mut("fieldsV1")
                    .into_iter()
                    .for_each(|fields| drop_undeclared(storage.node(), fields));
            }
            entry["apiVersion"] = successor.clone().into();
        }
        let key = ["manager", "operation", "apiVersion", "subresource"]
            .map(|name| entry.get(name).cloned());
        let position = *positions.entry(key).or_insert(rewritten.len());
        match rewritten.get_mut(position) {
            Some(first) => merge_entry(first, entry),
            None => rewritten.push(entry),
        }
    }
    VersionRewrite::Patch(vec![replace(
        &["metadata", "managedFields"],
        rewritten.into(),
    )])
}

pub fn replace(fields: &[&str], value: Value) -> PatchOperation {
    PatchOperation::Replace(ReplaceOperation {
        path: PointerBuf::from_tokens(fields.iter().copied()),
        value,
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::engine::schema::{CrdSet, SchemaSource};

    fn catalog(old_served: bool, storage: &str) -> Catalog {
        catalog_with(old_served, storage, json!({"a": {}, "b": {}, "gone": {}}))
    }

    fn catalog_with(old_served: bool, storage: &str, old_fields: Value) -> Catalog {
        let version = |name: &str, served, fields| {
            json!({"name": name, "served": served, "storage": name == storage, "deprecated": name == "v1alpha1",
                   "schema": {"openAPIV3Schema": {"type": "object", "properties": {"spec": {"type": "object", "properties": fields}}}}})
        };
        let versions = [
            version("v1alpha1", old_served, old_fields),
            version("v1", true, json!({"a": {}, "b": {}})),
        ];
        let spec = json!({
            "group": "x.io",
            "names": {"kind": "Widget", "plural": "widgets"},
            "versions": versions,
        });
        let mut files = CrdSet::default();
        files.insert(Crd::new(json!({"spec": spec}), SchemaSource::File).unwrap());
        Catalog {
            files,
            ..Catalog::default()
        }
    }

    fn plan_all(aliases: &AliasMap, catalog: &Catalog, object: &Value) -> VersionRewrite {
        plan(aliases, catalog, object, Reach::Everything)
    }

    fn entry(version: &str, time: &str, spec: Value) -> Value {
        json!({
            "manager": "m",
            "operation": "Update",
            "apiVersion": format!("x.io/{version}"),
            "time": time,
            "fieldsV1": {"f:spec": spec},
        })
    }

    fn widget(version: &str, spec: Value, entries: &[Value]) -> Value {
        json!({
            "apiVersion": format!("x.io/{version}"),
            "kind": "Widget",
            "metadata": {"managedFields": entries},
            "spec": spec,
        })
    }

    fn rewritten(catalog: &Catalog, mut object: Value) -> Value {
        let aliases = AliasMap::new(&[], Default::default());
        let VersionRewrite::Patch(operations) = plan_all(&aliases, catalog, &object) else {
            panic!("no patch")
        };
        json_patch::patch(&mut object, &operations).unwrap();
        assert_eq!(
            plan_all(&aliases, catalog, &object),
            VersionRewrite::Nothing,
            "a second pass"
        );
        object
    }

    #[test]
    fn colliding_entries_merge() {
        let entries = [
            entry("v1", "2026-01", json!({"f:a": {}})),
            entry("v1alpha1", "2026-02", json!({"f:b": {}})),
        ];
        let mut catalog = catalog_with(true, "v1", json!({"a": {}, "b": {}}));
        let object = rewritten(&catalog, widget("v1alpha1", json!({"a": 1}), &entries));
        assert_eq!(
            object,
            widget(
                "v1",
                json!({"a": 1}),
                &[entry("v1", "2026-02", json!({"f:a": {}, "f:b": {}}))]
            )
        );

        catalog.cluster = Some(CrdSet::default());
        assert_eq!(
            plan_all(
                &AliasMap::new(&[], Default::default()),
                &catalog,
                &widget("v1alpha1", json!({}), &[])
            ),
            VersionRewrite::Nothing
        );
    }

    #[test]
    fn a_field_that_the_successor_lacks_blocks_the_rewrite() {
        let owner = [entry("v1alpha1", "", json!({"f:gone": {}}))];
        let blocked = VersionRewrite::Blocked {
            successor: "x.io/v1".into(),
            field: FieldPath::of(&["spec", "gone"]),
        };
        for object in [
            widget("v1alpha1", json!({}), &[]),
            widget("v1", json!({}), &owner),
        ] {
            assert_eq!(
                plan_all(
                    &AliasMap::new(&[], Default::default()),
                    &catalog(true, "v1"),
                    &object
                ),
                blocked
            );
        }
        let unlocked = rewritten(&catalog(false, "v1"), widget("v1", json!({}), &owner));
        assert_eq!(
            unlocked,
            widget("v1", json!({}), &[entry("v1", "", json!({}))])
        );
    }

    #[test]
    fn a_field_that_merges_or_defaults_differently_blocks_the_rewrite() {
        for old in [
            json!({"default": 1}),
            json!({"x-kubernetes-map-type": "atomic"}),
        ] {
            let catalog = catalog_with(true, "v1", json!({"a": old, "b": {}}));
            let aliases = AliasMap::new(&[], Default::default());
            let rewrite = plan_all(&aliases, &catalog, &widget("v1alpha1", json!({}), &[]));
            assert!(
                matches!(rewrite, VersionRewrite::Blocked { field, .. } if field.to_string() == "spec.a")
            );
        }
    }

    #[test]
    fn nothing_moves_ahead_of_the_storage_version() {
        let object = widget("v1alpha1", json!({}), &[]);
        assert_eq!(
            plan_all(
                &AliasMap::new(&[], Default::default()),
                &catalog(true, "v1alpha1"),
                &object
            ),
            VersionRewrite::Nothing
        );
    }
}
