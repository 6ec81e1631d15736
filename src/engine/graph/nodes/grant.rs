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
        let kind = Kind::find(entry.get("group").str_or("")?, entry.get("kind").str()?)?;
        Some((kind, entry.get(field).name()))
    };
    list.items().take(MOST_ENTRIES).filter_map(read).collect()
}
