//! What controllers have said in the status of stored objects.

use super::{Fault, Objection};
use crate::engine::graph::Node;
use crate::engine::graph::nodes::listener::Listener;
use crate::engine::graph::nodes::status::{StatusEntry, StatusOf};
use crate::engine::model::key::Key;
use crate::engine::model::path::FieldPath;

/// Of a class, a Gateway or a ListenerSet.
pub fn of_object(node: &Node) -> Option<Objection<'_>> {
    objection(node, |about| matches!(about, StatusOf::Object))
}

pub fn of_listener<'a>(owner: &'a Node, listener: &Listener) -> Option<Objection<'a>> {
    objection(
        owner,
        |about| matches!(about, StatusOf::Listener(name) if name == listener.name()),
    )
}

/// Of a route or a policy, under one listener. A policy's status may name the Gateway in place of
/// the listener's owner.
pub fn under<'a>(node: &'a Node, parents: [&Key; 2], listener: &Listener) -> Option<Objection<'a>> {
    objection(node, |about| match about {
        StatusOf::Parent(parent) => {
            let is_named = parent
                .key
                .as_ref()
                .is_some_and(|key| parents.contains(&key));
            is_named && !parent.picks(listener).is_no()
        }
        _ => false,
    })
}

/// One entry that is current and finds no fault is enough.
fn objection(node: &Node, is_about_it: impl Fn(&StatusOf) -> bool) -> Option<Objection<'_>> {
    let entries = node.status.as_ref()?.entries.iter();
    let current: Vec<&StatusEntry> = entries
        .filter(|it| is_about_it(&it.about) && !it.is_outdated)
        .collect();
    if current.iter().any(|entry| entry.failure.is_none()) {
        return None;
    }
    let path = FieldPath::of(&["status"]);
    Some(
        match current.first().and_then(|entry| entry.failure.as_ref()) {
            Some(failure) => Objection::new(Fault::Reported(failure), node, path)
                .doubted_unless(failure.is_settled),
            None => Objection::new(Fault::NotReported, node, path).doubted_unless(false),
        },
    )
}
