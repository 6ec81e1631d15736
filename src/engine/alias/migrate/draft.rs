//! An object in the middle of its migration, and the edits that got it there.

use serde_json::{Map, Value};

use super::Obstacle;
use crate::engine::alias::edit::{Edit, FieldChange};
use crate::engine::alias::moves::{BooleanMove, Move, MoveAction};
use crate::engine::model::Shape;
use crate::engine::model::cursor::Cursor;
use crate::engine::model::finding::quoted;
use crate::engine::model::path::FieldPath;

pub type DraftStep = Result<(), Obstacle>;

#[derive(Clone)]
pub struct Draft {
    pub object: Value,
    pub shape: Shape,
    pub edits: Vec<Edit>,
}

impl Draft {
    pub fn root(&self) -> Cursor<'_> {
        self.shape.cursor(&self.object)
    }

    /// Null counts as nothing.
    pub fn get(&self, parent: &FieldPath, field: &str) -> Option<&Value> {
        parent
            .resolve(&self.object)?
            .get(field)
            .filter(|value| !value.is_null())
    }

    pub fn edit(&mut self, parent: &FieldPath, field: &str, change: FieldChange) -> DraftStep {
        let edit = Edit {
            parent: parent.clone(),
            field: field.to_owned(),
            change,
        };
        edit.apply(&mut self.object)
            .ok_or_else(|| Obstacle::new(parent.clone(), "this must be a map"))?;
        self.edits.push(edit);
        Ok(())
    }

    /// Sets a field at any depth below `parent`, making the maps on the way.
    pub fn set(
        &mut self,
        parent: &FieldPath,
        fields: &[&str],
        value: impl Into<Value>,
    ) -> DraftStep {
        let Some((first, rest)) = fields.split_first() else {
            return Ok(());
        };
        if !rest.is_empty() && self.get(parent, first).is_some() {
            return self.set(&parent.clone().field(first), rest, value);
        }
        let nest =
            |inner, name: &&str| Value::Object(Map::from_iter([((*name).to_owned(), inner)]));
        let value = rest.iter().rfold(value.into(), nest);
        if self.get(parent, first) == Some(&value) {
            Ok(())
        } else {
            self.edit(parent, first, FieldChange::Set(value))
        }
    }

    pub fn rename(&mut self, parent: &FieldPath, field: &str, to: &str) -> DraftStep {
        if self.get(parent, to).is_some() {
            return Err(Obstacle::both(parent, field, to));
        }
        if parent.clone().field(to).resolve(&self.object).is_some() {
            self.edit(parent, to, FieldChange::Remove)?;
        }
        self.edit(parent, field, FieldChange::Rename(to.to_owned()))
    }

    pub fn wrap(&mut self, parent: &FieldPath, field: &str, to: &str) -> DraftStep {
        self.rename(parent, field, to)?;
        self.edit(parent, to, FieldChange::Wrap)
    }

    pub fn apply(&mut self, change: &Move, parent: &FieldPath) -> DraftStep {
        let field = change.field.as_str();
        // One conversion may have moved the field out of several parents.
        let Some(value) = self.get(parent, field) else {
            return Ok(());
        };
        let obstacle = |reason: String| Err(Obstacle::new(parent.clone().field(field), reason));
        match &change.action {
            MoveAction::Rename(to) => self.rename(parent, field, to),
            MoveAction::Wrap(to) => self.wrap(parent, field, to),
            MoveAction::DropIf(harmless) if !harmless.contains(value) => obstacle(format!(
                "the successor has no such field, so {} would be lost",
                quoted(value)
            )),
            MoveAction::Drop | MoveAction::DropIf(_) => {
                self.edit(parent, field, FieldChange::Remove)
            }
            MoveAction::Switch(switch) => match value.as_bool() {
                Some(is_on) => self.switch(parent, field, switch, is_on),
                None => obstacle("this must be true or false".to_owned()),
            },
            MoveAction::Manual(advice) => obstacle(advice.clone()),
            MoveAction::Convert(conversion) => {
                super::convert::apply(*conversion, self, parent, field)
            }
        }
    }

    fn switch(
        &mut self,
        parent: &FieldPath,
        field: &str,
        switch: &BooleanMove,
        is_on: bool,
    ) -> DraftStep {
        let is_overruled = switch.yields && self.get(parent, &switch.to).is_some();
        match if is_on {
            &switch.if_true
        } else {
            &switch.if_false
        } {
            Some(value) if !is_overruled => {
                self.rename(parent, field, &switch.to)?;
                self.set(parent, &[&switch.to], value.clone())
            }
            _ => self.edit(parent, field, FieldChange::Remove),
        }
    }
}
