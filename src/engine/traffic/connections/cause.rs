//! The object and the field that make one connection differ between two worlds.

use super::side::fence_of;
use super::table::ConnectionTable;
use crate::engine::graph::Node;
use crate::engine::graph::nodes::network_policy::Direction;
use crate::engine::model::key::Key;
use crate::engine::model::kind::Kind;
use crate::engine::model::path::FieldPath;
use crate::engine::traffic::endpoint::Port;
use crate::engine::traffic::verdict::{Flow, Judgement};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct DecidingField {
    pub key: Key,
    pub path: FieldPath,
    /// The change deletes the object, so only the base has it.
    pub is_in_base: bool,
}

/// The two sides of a change, and one connection on which they differ.
#[derive(Clone, Copy)]
pub struct Witness<'t, 'b, 'a> {
    pub before: &'t ConnectionTable<'b>,
    pub after: &'t ConnectionTable<'a>,
    pub source: usize,
    pub destination: usize,
    pub port: Port,
}

impl Witness<'_, '_, '_> {
    /// The first of the objects that decide the connection which the change touches.
    pub fn cause(self) -> Option<DecidingField> {
        let mut suspects = Vec::new();
        for direction in Direction::BOTH {
            let (before, after) = (
                self.judge(self.before, direction),
                self.judge(self.after, direction),
            );
            let (Some(before), Some(after)) = (before, after) else {
                return self.newcomer();
            };
            if before.passes != after.passes {
                suspects.extend(self.policy_behind(&after, false));
                suspects.extend(self.policy_behind(&before, true));
            }
        }
        for number in [self.destination, self.source] {
            if let Some(owner) = owner(self.after, number) {
                suspects.push(in_new_version(owner.key.clone(), labels_of(owner.kind())));
                let namespace = Key::new(Kind::Namespace, "", &owner.key.namespace);
                suspects.push(in_new_version(
                    namespace,
                    FieldPath::of(&["metadata", "labels"]),
                ));
            }
        }
        let touched = suspects
            .iter()
            .position(|suspect| self.is_touched(&suspect.key));
        suspects.into_iter().nth(touched.unwrap_or(0))
    }

    fn judge<'w>(self, table: &ConnectionTable<'w>, direction: Direction) -> Option<Judgement<'w>> {
        let flow = Flow {
            from: table.endpoint(self.source)?,
            to: table.endpoint(self.destination)?,
            port: self.port,
        };
        let fence = fence_of(table.world, flow.ends(direction).0, direction);
        Some(flow.judge_at(table.world, &fence.as_seen()))
    }

    fn policy_behind(self, judgement: &Judgement<'_>, is_former: bool) -> Option<DecidingField> {
        let key = judgement.policy()?.key.clone();
        Some(DecidingField {
            is_in_base: is_former && self.after.world.graph.shared(&key).is_none(),
            path: judgement.path(),
            key,
        })
    }

    /// The end that only one side has.
    fn newcomer(self) -> Option<DecidingField> {
        [self.destination, self.source]
            .into_iter()
            .find_map(|number| {
                let (node, is_in_base) =
                    match (owner(self.before, number), owner(self.after, number)) {
                        (Some(gone), None) => (gone, true),
                        (None, Some(new)) => (new, false),
                        _ => return None,
                    };
                Some(DecidingField {
                    key: node.key.clone(),
                    path: FieldPath::of(&["metadata", "name"]),
                    is_in_base,
                })
            })
    }

    fn is_touched(self, key: &Key) -> bool {
        match (
            self.before.world.graph.shared(key),
            self.after.world.graph.shared(key),
        ) {
            (Some(old), Some(new)) => !old.says_the_same_as(new),
            (old, new) => old.is_some() || new.is_some(),
        }
    }
}

fn owner<'a>(table: &ConnectionTable<'a>, number: usize) -> Option<&'a Node> {
    table.endpoint(number)?.pods()?.owner
}

fn in_new_version(key: Key, path: FieldPath) -> DecidingField {
    DecidingField {
        key,
        path,
        is_in_base: false,
    }
}

fn labels_of(kind: Kind) -> FieldPath {
    FieldPath::of(match kind {
        Kind::Gateway => &["spec"],
        Kind::Pod => &["metadata", "labels"],
        Kind::CronJob => &[
            "spec",
            "jobTemplate",
            "spec",
            "template",
            "metadata",
            "labels",
        ],
        _ => &["spec", "template", "metadata", "labels"],
    })
}
