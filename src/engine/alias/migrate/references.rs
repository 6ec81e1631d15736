//! References to kinds that were renamed.

use super::draft::{Draft, DraftStep};
use super::{Migration, Obstacle};
use crate::engine::alias::Alias;
use crate::engine::model::cursor::Cursor;
use crate::engine::model::kind::Gvk;
use crate::engine::model::path::FieldPath;

/// The fields of `spec` in which routes, policies and ReferenceGrants name a group and a kind.
const FIELDS: [&str; 7] = [
    "parentRef",
    "parentRefs",
    "targetRef",
    "targetRefs",
    "targetSelectors",
    "from",
    "to",
];

impl Migration<'_> {
    pub(super) fn move_references(&self, draft: &mut Draft) -> DraftStep {
        let mut moves = Vec::new();
        for field in FIELDS {
            let holder = draft.root().at(&["spec", field]);
            let path = FieldPath::of(&["spec", field]);
            let items = holder
                .items()
                .enumerate()
                .map(|(index, item)| (item, Some(index)));
            for (reference, index) in items.chain([(holder, None)]) {
                let Some((alias, to)) = self.renamed(reference) else {
                    continue;
                };
                let path = index.into_iter().fold(path.clone(), FieldPath::index);
                let kind = alias.old().kind;
                let name = reference.get("name").str();
                let named = super::Held {
                    kind: kind.to_owned(),
                    name: name.unwrap_or_default().to_owned(),
                };
                let nearest = self.held_back.range(named..).next();
                if nearest.is_some_and(|held| {
                    held.kind == kind && name.is_none_or(|name| name == held.name)
                }) {
                    return Err(Obstacle::new(
                        path,
                        format!("this names a {kind} that must be migrated first"),
                    ));
                }
                moves.push((path, to));
            }
        }
        moves.into_iter().try_for_each(|(path, to)| {
            draft.set(&path, &["group"], to.group)?;
            draft.set(&path, &["kind"], to.kind)
        })
    }

    fn renamed(&self, reference: Cursor<'_>) -> Option<(&Alias, Gvk<'_>)> {
        let named = (reference.get("group").str()?, reference.get("kind").str()?);
        let candidates = self
            .aliases
            .iter()
            .filter(|alias| alias.is_due)
            .filter(|alias| alias.kind == named.1 && alias.old().group == named.0);
        let targets = candidates.filter_map(|alias| Some((alias, self.destination(alias.old())?)));
        targets
            .into_iter()
            .find(|(_, to)| (to.group, to.kind) != named)
    }
}
