//! What a controller has said of a stored Gateway API object, where it found fault.

use std::net::IpAddr;

use super::gateway::ParentRef;
use crate::engine::model::cursor::Cursor;
use crate::engine::model::key::Name;
use crate::engine::model::kind::{ENVOY_GROUP, GATEWAY_GROUP, Kind};
use crate::engine::model::net;

const MOST_ENTRIES: usize = 64;

#[derive(Clone, Debug)]
pub struct Status {
    pub entries: Box<[StatusEntry]>,
    /// Those of a Gateway.
    pub addresses: Box<[IpAddr]>,
}

/// The conditions of the whole object, of one listener, or under one parent.
#[derive(Clone, Debug)]
pub struct StatusEntry {
    pub about: StatusOf,
    /// The first of `Accepted` and `Programmed` that is not true.
    pub failure: Option<FailedCondition>,
    /// It was written for an earlier version of the object.
    pub is_outdated: bool,
}

#[derive(Clone, Debug)]
pub enum StatusOf {
    Object,
    Listener(Name),
    Parent(ParentRef),
}

/// The message is not kept, as it can quote any of the object.
#[derive(Clone, Debug)]
pub struct FailedCondition {
    pub condition: Name,
    pub reason: Name,
    /// `False`, and not `Unknown`.
    pub is_settled: bool,
}

impl Status {
    /// `None` for an object that no API server has stored, or of a kind with no such conditions.
    pub fn read(kind: Kind, root: Cursor<'_>, namespace: &str) -> Option<Box<Self>> {
        if ![GATEWAY_GROUP, ENVOY_GROUP].contains(&kind.group()) {
            return None;
        }
        let generation = root.at(&["metadata", "generation"]).int()?;
        let status = root.get("status");
        let mut blocks = vec![(StatusOf::Object, status)];
        for listener in status.get("listeners").items().take(MOST_ENTRIES) {
            let name = listener.get("name").name().unwrap_or_default();
            blocks.push((StatusOf::Listener(name), listener));
        }
        for (list, field) in [("parents", "parentRef"), ("ancestors", "ancestorRef")] {
            for entry in status.get(list).items().take(MOST_ENTRIES) {
                let parent = ParentRef::read(entry.get(field), namespace);
                blocks.push((StatusOf::Parent(parent), entry));
            }
        }
        let addresses = status.get("addresses").items().take(MOST_ENTRIES);
        let entries = blocks
            .into_iter()
            .filter_map(|(about, block)| StatusEntry::read(about, block, generation));
        Some(Box::new(Self {
            entries: entries.collect(),
            addresses: addresses
                .filter_map(|it| net::address(it.get("value").str()?))
                .collect(),
        }))
    }
}

impl StatusEntry {
    fn read(about: StatusOf, block: Cursor<'_>, generation: i64) -> Option<Self> {
        let is_deciding =
            |it: &Cursor<'_>| matches!(it.get("type").str(), Some("Accepted" | "Programmed"));
        let conditions: Vec<_> = block
            .get("conditions")
            .items()
            .filter(is_deciding)
            .collect();
        let is_outdated = |it: &Cursor<'_>| {
            let observed = it.get("observedGeneration").int();
            observed.is_some_and(|observed| observed < generation)
        };
        let with_status = |wanted: &str| {
            let mut conditions = conditions.iter();
            conditions.find(|it| it.get("status").str() == Some(wanted))
        };
        let failing = with_status("False").or_else(|| with_status("Unknown"));
        let failure = failing.map(|it| FailedCondition {
            condition: it.get("type").name().unwrap_or_default(),
            reason: it.get("reason").name().unwrap_or_default(),
            is_settled: it.get("status").str() == Some("False"),
        });
        (!conditions.is_empty()).then(|| Self {
            about,
            failure,
            is_outdated: conditions.iter().any(is_outdated),
        })
    }
}
