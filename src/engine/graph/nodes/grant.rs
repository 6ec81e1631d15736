//! ReferenceGrants.

use crate::engine::model::cursor::Cursor;
use crate::engine::model::key::{Key, Name};
use crate::engine::model::kind::Kind;

/// The most entries that the API server lets into `from` and into `to`.
const MOST_ENTRIES: usize = 16;

/// Only the entries of kinds that rules know.
#[derive(Clone, Debug, PartialEq)]
pub struct Grant {
    /// Kind and namespace. One that is not known may be any.
    pub from: Box<[(Kind, Option<Name>)]>,
    /// Kind and name. With no name, any object of the kind.
    pub to: Box<[(Kind, Option<Name>)]>,
    /// The entries of `to` that have a name.
    pub named: Box<[Key]>,
}

impl Grant {
    pub fn read(spec: Cursor<'_>, namespace: &str) -> Self {
        let mut to = entries(spec.get("to"), "name");
        for (_, name) in &mut to {
            name.take_if(|name| name.is_empty());
        }
        let named = to
            .iter()
            .filter_map(|(kind, name)| Some(Key::new(*kind, namespace, name.as_ref()?)));
        Self {
            from: entries(spec.get("from"), "namespace"),
            named: named.collect(),
            to,
        }
    }
}

fn entries(list: Cursor<'_>, field: &'static str) -> Box<[(Kind, Option<Name>)]> {
    let read = |entry: Cursor<'_>| {
        let name = entry.get(field).name();
        kinds_of(entry)
            .into_iter()
            .map(move |kind| (kind, name.clone()))
    };
    list.items().take(MOST_ENTRIES).flat_map(read).collect()
}

/// There are several where a variable stands for the group or the kind.
fn kinds_of(entry: Cursor<'_>) -> Vec<Kind> {
    let (group, kind) = (entry.get("group"), entry.get("kind"));
    if let (Some(group), Some(kind)) = (group.str_or(""), kind.str()) {
        return Vec::from_iter(Kind::find(group, kind));
    }
    let may_be = |at: Cursor<'_>, text: &str| match at.unknown() {
        Some(unknown) => unknown.may_be(text),
        None => at.str_or("") == Some(text),
    };
    let is_possible = |it: &Kind| may_be(group, it.group()) && may_be(kind, it.name());
    Kind::ALL.iter().copied().filter(is_possible).collect()
}
