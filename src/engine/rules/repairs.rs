//! Repairs that are sure enough for `check --fix`, and that several rules share.

use serde_json::json;

use crate::engine::graph::World;
use crate::engine::model::finding::Repair;
use crate::engine::model::key::Key;
use crate::engine::model::kind::GATEWAY_GROUP;
use crate::engine::model::message::{About, Message};
use crate::engine::model::spelling::only_slip_of;

/// In a larger namespace the search would slow a review down.
const MOST_NAMES: usize = 1000;

/// The message about a missing object, with the one name that was most likely meant.
pub fn with_near_name(message: Message, world: World<'_>, missing: &Key) -> Message {
    let neighbours = world.graph.in_namespace(missing.kind, &missing.namespace);
    let names: Vec<_> = neighbours
        .take(MOST_NAMES)
        .map(|node| node.key.name.as_str())
        .collect();
    match names.len() {
        MOST_NAMES => message,
        _ => with_near_one(message, &missing.name, names),
    }
}

/// The message, with the one of `names` that `written` is a slip for, if there is one.
pub fn with_near_one<'a>(
    message: Message,
    written: &str,
    names: impl IntoIterator<Item = &'a str>,
) -> Message {
    match only_slip_of(written, names) {
        Some(name) => message
            .help(format!("Did you mean {name:?}?"))
            .repair(Repair::Replace(name.into())),
        None => message,
    }
}

/// A grant for this one reference, and no other.
pub fn grant(from: &Key, to: &Key) -> Repair {
    let name = format!("{}-from-{}-{}", to.name, from.namespace, from.kind.plural());
    let object = json!({
        // The one version that Gateway API has served from 0.6 on.
        "apiVersion": format!("{GATEWAY_GROUP}/v1beta1"),
        "kind": "ReferenceGrant",
        "metadata": {"name": name, "namespace": to.namespace.as_str()},
        "spec": {
            "from": [{"group": from.kind.group(), "kind": from.kind.name(), "namespace": from.namespace.as_str()}],
            "to": [{"group": to.kind.group(), "kind": to.kind.name(), "name": to.name.as_str()}],
        },
    });
    Repair::Add {
        object,
        beside: to.clone(),
    }
}
