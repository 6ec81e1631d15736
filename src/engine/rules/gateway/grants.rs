//! ReferenceGrants: whether one lets a reference cross namespaces.

use super::object::{CANDIDATES, all_known, tagged};
use super::prelude::*;

/// Stands for every namespace or every name in a tag. Neither can be called this.
const ANY: &str = "*";

/// The most entries that the API server lets into `from` and into `to`.
const MOST_ENTRIES: usize = 16;

fn grant_tag(from_kind: Kind, from_namespace: &str, to: ObjectKey<'_>) -> String {
    to.tag(from_kind.name(), from_namespace)
}

/// One tag per pair that a grant in `namespace` allows, so that a lookup reads no grant.
pub fn tags(namespace: &str, spec: Cursor<'_>) -> Vec<String> {
    let entries = |field| {
        let known = |entry: Cursor<'_>| {
            Kind::find(entry.get("group").str_or("")?, entry.get("kind").str()?)
        };
        spec.get(field)
            .items()
            .take(MOST_ENTRIES)
            .filter_map(move |entry| Some((known(entry)?, entry)))
    };
    let mut tags = Vec::new();
    for (from_kind, from) in entries("from") {
        let from_namespace = from.get("namespace").str().unwrap_or_default();
        for (kind, to) in entries("to") {
            let name = to
                .get("name")
                .str()
                .filter(|name| !name.is_empty())
                .unwrap_or(ANY);
            tags.push(grant_tag(
                from_kind,
                from_namespace,
                ObjectKey::new(kind, namespace, name),
            ));
            if ROUTES.contains(&kind) || LISTENER_OWNERS.contains(&kind) {
                tags.push(grant_tag(
                    from_kind,
                    from_namespace,
                    ObjectKey::new(kind, ANY, ANY),
                ));
            }
        }
    }
    tags
}

/// Whether `from` may refer to `to`. `None` when that is not known.
pub fn permits(subject: &Subject<'_>, from: ObjectKey<'_>, to: ObjectKey<'_>) -> Option<bool> {
    let is_granted = |name| {
        let tag = grant_tag(from.kind, from.namespace, ObjectKey { name, ..to });
        subject
            .graph
            .tagged(Kind::ReferenceGrant, &tag)
            .next()
            .is_some()
    };
    if to.namespace.is_empty()
        || to.namespace == from.namespace
        || is_granted(ANY)
        || is_granted(to.name)
    {
        Some(true)
    } else {
        all_known(subject, Kind::ReferenceGrant).then_some(false)
    }
}

/// The namespaces that let `policy` select some objects of a kind in them, and its own.
pub fn namespaces_open_to<'a>(
    subject: &Subject<'a>,
    policy: ObjectKey<'a>,
    kind: Kind,
) -> Vec<&'a str> {
    let tag = grant_tag(
        policy.kind,
        policy.namespace,
        ObjectKey::new(kind, ANY, ANY),
    );
    let mut namespaces = Vec::with_capacity(CANDIDATES);
    namespaces.push(policy.namespace);
    namespaces.extend(tagged(subject, Kind::ReferenceGrant, &tag).map(|grant| grant.key.namespace));
    namespaces.sort_unstable();
    namespaces.dedup();
    namespaces
}
