//! Checks that JSON Schema cannot express: list keys, the integer range and embedded resources.

use std::collections::HashMap;

use serde_json::Value;

use super::metadata::{self, Naming};
use super::node::{ListType, SchemaNode, Type};
use super::table::{DUPLICATE, REQUIRED, TYPE};
use crate::engine::model::budget::Budget;
use crate::engine::model::cursor::whole_number;
use crate::engine::model::finding::{Finding, quoted};
use crate::engine::model::path::Trail;

pub struct Structure<'b> {
    budget: &'b Budget,
    /// True even when the budget had no room for a finding.
    pub has_duplicates: bool,
    pub duplicates: Vec<Finding>,
    pub others: Vec<Finding>,
}

impl<'b> Structure<'b> {
    /// `skipped` is a top-level field that the write does not change.
    pub fn of(
        root: &SchemaNode,
        object: &Value,
        skipped: Option<&str>,
        budget: &'b Budget,
    ) -> Self {
        let mut found = Self {
            budget,
            has_duplicates: false,
            duplicates: Vec::new(),
            others: Vec::new(),
        };
        found.visit_fields(root, object, Trail::Root, skipped);
        found
    }

    fn visit(&mut self, node: &SchemaNode, value: &Value, trail: Trail<'_>) {
        match value {
            Value::Number(number) if node.ty == Type::Integer && is_too_large(value) => {
                let message = format!("{number} is too large for an integer");
                let finding = || TYPE.finding(trail.to_path(), message);
                self.others.extend(self.budget.finding(trail, finding));
            }
            Value::Array(items) => {
                self.find_duplicates(&node.list, items, trail);
                for (index, item) in items.iter().enumerate() {
                    self.visit(node.item(), item, Trail::Index(&trail, index));
                }
            }
            Value::Object(_) => {
                if node.is_resource {
                    self.check_embedded(value, trail);
                }
                self.visit_fields(node, value, trail, None);
            }
            _ => {}
        }
    }

    fn visit_fields(
        &mut self,
        node: &SchemaNode,
        object: &Value,
        trail: Trail<'_>,
        skipped: Option<&str>,
    ) {
        for (name, value) in object.as_object().into_iter().flatten() {
            if !value.is_string()
                && skipped != Some(name)
                && let Some(child) = node.field(name)
            {
                self.visit(child, value, Trail::Field(&trail, name));
            }
        }
    }

    fn find_duplicates(&mut self, list: &ListType, items: &[Value], trail: Trail<'_>) {
        if *list == ListType::Atomic || items.len() < 2 {
            return;
        }
        let mut seen = HashMap::new();
        for (index, item) in items.iter().enumerate() {
            let first = *seen.entry(list.identity(item)).or_insert(index);
            if first != index {
                self.has_duplicates = true;
                let at = Trail::Index(&trail, index);
                let finding = || DUPLICATE.finding(at.to_path(), repeated(list, item, first));
                self.duplicates.extend(self.budget.finding(at, finding));
            }
        }
    }

    fn check_embedded(&mut self, object: &Value, trail: Trail<'_>) {
        for name in ["apiVersion", "kind"] {
            let text = object.get(name).and_then(Value::as_str);
            if text.is_none_or(str::is_empty) {
                let message = format!("an embedded resource needs {name:?}");
                let finding = || REQUIRED.finding(trail.to_path().field(name), message);
                self.others.extend(self.budget.finding(trail, finding));
            }
        }
        let of_metadata = metadata::check(object, trail, Naming::Embedded, self.budget);
        self.others.extend(of_metadata);
    }
}

/// A whole number outside 64 bits.
fn is_too_large(value: &Value) -> bool {
    whole_number(value).is_none() && value.as_f64().is_some_and(|number| number.fract() == 0.0)
}

fn repeated(list: &ListType, item: &Value, first: usize) -> String {
    let key = |key: &String| format!("{key} {}", quoted(item.get(key).unwrap_or(&Value::Null)));
    let identity = match list {
        ListType::Map(keys) => keys.iter().map(key).collect::<Vec<_>>().join(", "),
        ListType::Atomic | ListType::Set => quoted(item),
    };
    format!("{identity} is already in the list, as item {first}; remove or change one")
}
