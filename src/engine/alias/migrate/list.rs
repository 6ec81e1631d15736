//! Plans the migration of a List, item by item.

use serde_json::{Value, json};

use super::draft::Draft;
use super::{Migration, MigrationNote, MigrationPlan, Weight, retype};
use crate::engine::alias::edit::Edit;
use crate::engine::model::kind::Gvk;
use crate::engine::model::path::FieldPath;
use crate::engine::schema::variant;

impl Migration<'_> {
    pub(super) fn plan_list(
        &self,
        document: &Value,
        written: Gvk<'_>,
        list: variant::List,
    ) -> MigrationPlan {
        let mut plan = MigrationPlan::default();
        for (index, item) in list.items.iter().enumerate() {
            let mut of_item = self.plan(item);
            // An item that takes its type from the list goes on doing so.
            let written_item = &document["items"][index];
            of_item
                .edits
                .retain(|edit| !sets_inherited_type(edit, written_item));
            plan.add_item(index, of_item);
        }
        let Some(to) = list.item_kind.and_then(|kind| {
            self.destination(Gvk {
                kind: &kind,
                ..written
            })
        }) else {
            return plan;
        };
        // A typed list holds one type, so its items move together or not at all.
        let object = json!({"apiVersion": written.api_version(), "kind": written.kind});
        let mut draft = Draft {
            object,
            shape: self.shape,
            edits: Vec::new(),
        };
        if plan.needs_person() || retype(&mut draft, to, "List").is_err() {
            plan.edits.clear();
            plan.notes.retain(|note| note.weight == Weight::NeedsPerson);
            plan.held_back = list
                .items
                .iter()
                .filter_map(|item| self.held(item))
                .collect();
        } else {
            plan.edits.extend(draft.edits);
        }
        plan
    }
}

impl MigrationPlan {
    fn add_item(&mut self, index: usize, item: MigrationPlan) {
        let within = |path: &FieldPath| FieldPath::of(&["items"]).index(index).join(path);
        self.edits.extend(item.edits.into_iter().map(|edit| Edit {
            parent: within(&edit.parent),
            ..edit
        }));
        self.notes
            .extend(item.notes.into_iter().map(|note| MigrationNote {
                path: within(&note.path),
                ..note
            }));
        self.held_back.extend(item.held_back);
    }
}

fn sets_inherited_type(edit: &Edit, written_item: &Value) -> bool {
    edit.parent.0.is_empty()
        && matches!(edit.field.as_str(), "apiVersion" | "kind")
        && written_item.get(&edit.field).is_none()
}
