//! One view of the subject and of its neighbours, so that the same code resolves either.

use std::fmt;

use crate::engine::graph::{Coverage, Lookup, Node};
use crate::engine::model::cursor::Cursor;
use crate::engine::model::kind::{Kind, Scope};
use crate::engine::rules::Subject;

/// Objects read under one tag. Past this a warning may be missed, but the time per object stays flat.
pub const CANDIDATES: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ObjectKey<'a> {
    pub kind: Kind,
    pub namespace: &'a str,
    pub name: &'a str,
}

impl<'a> ObjectKey<'a> {
    pub fn new(kind: Kind, namespace: &'a str, name: &'a str) -> Self {
        Self {
            kind,
            namespace: if kind.scope() == Scope::Cluster {
                ""
            } else {
                namespace
            },
            name,
        }
    }

    pub fn find<'n>(self, subject: &Subject<'n>) -> Lookup<Object<'n>> {
        match subject.graph.get(self.kind, self.namespace, self.name) {
            Lookup::Found(neighbour) => Lookup::Found(neighbour.into()),
            Lookup::Absent => Lookup::Absent,
            Lookup::Unknown => Lookup::Unknown,
        }
    }

    /// A tag for objects that stand in some `relation` to this one.
    pub fn tag(self, relation: &str, detail: &str) -> String {
        [
            relation,
            self.kind.name(),
            self.namespace,
            self.name,
            detail,
        ]
        .join("|")
    }
}

impl fmt::Display for ObjectKey<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.namespace {
            "" => write!(f, "{} {:?}", self.kind, self.name),
            namespace => write!(
                f,
                "{} \"{}/{}\"",
                self.kind,
                namespace.escape_debug(),
                self.name.escape_debug()
            ),
        }
    }
}

/// A neighbour has only the fields that `index` keeps.
#[derive(Clone, Copy)]
pub struct Object<'a> {
    pub key: ObjectKey<'a>,
    pub spec: Cursor<'a>,
    pub labels: Cursor<'a>,
    pub metadata_only: bool,
    created: Option<&'a str>,
}

impl<'a> Object<'a> {
    pub fn under_review(subject: &Subject<'a>) -> Self {
        Self {
            key: ObjectKey::new(subject.kind, subject.namespace, subject.name),
            spec: subject.spec,
            labels: subject.root.at(&["metadata", "labels"]),
            metadata_only: false,
            created: subject.created(),
        }
    }

    /// Whether this wins a conflict with `other`, or may: of two objects not stored yet, either can be first.
    pub fn precedes(&self, other: &Object<'_>) -> bool {
        match (self.created, other.created) {
            (Some(mine), Some(theirs)) => {
                (mine, self.key.namespace, self.key.name)
                    < (theirs, other.key.namespace, other.key.name)
            }
            (None, Some(_)) => false,
            (_, None) => true,
        }
    }
}

impl<'a> From<&'a Node> for Object<'a> {
    fn from(neighbour: &'a Node) -> Self {
        let fields = neighbour.fields();
        Self {
            key: ObjectKey::new(neighbour.kind, &neighbour.namespace, &neighbour.name),
            spec: fields.get("spec"),
            labels: fields.get("labels"),
            metadata_only: neighbour.is_metadata_only(),
            created: neighbour.created.as_deref(),
        }
    }
}

impl fmt::Display for Object<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.key.fmt(f)
    }
}

pub fn oldest<'a>(objects: impl IntoIterator<Item = Object<'a>>) -> Option<Object<'a>> {
    objects
        .into_iter()
        .reduce(|first, other| if other.precedes(&first) { other } else { first })
}

/// Up to [`CANDIDATES`] objects with this tag, other than the subject.
pub fn tagged<'s, 'a>(
    subject: &'s Subject<'a>,
    kind: Kind,
    tag: &str,
) -> impl Iterator<Item = Object<'a>> + use<'s, 'a> {
    subject
        .graph
        .tagged(kind, tag)
        .filter(|neighbour| !subject.is(neighbour))
        .take(CANDIDATES)
        .map(Object::from)
}

/// Whether finding no object of this kind means that there is none.
pub fn all_known(subject: &Subject<'_>, kind: Kind) -> bool {
    subject.graph.coverage(kind) == Coverage::Complete
}
