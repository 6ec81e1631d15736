//! The three shapes of a kind: `Foo`, `FooList` and `FooPatch`.

use serde_json::Value;

use crate::engine::model::kind::{FAMILY_GROUPS, Gvk};
use crate::engine::model::limits::LIST_NESTING;
use crate::engine::schema::Catalog;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variant {
    Plain,
    List,
    Patch,
}

/// Takes the suffix off the kind, unless a kind of that full name exists or the rest is unknown.
pub fn resolve<'a>(catalog: &Catalog, gvk: Gvk<'a>) -> (Gvk<'a>, Variant) {
    let is_known =
        |kind: &str| FAMILY_GROUPS.contains(&gvk.group) || catalog.get(gvk.group, kind).is_some();
    for (suffix, variant) in [("List", Variant::List), ("Patch", Variant::Patch)] {
        if let Some(kind) = gvk.kind.strip_suffix(suffix)
            && catalog.get(gvk.group, gvk.kind).is_none()
            && (is_known(kind) || gvk.kind == "List")
        {
            return (Gvk { kind, ..gvk }, variant);
        }
    }
    (gvk, Variant::Plain)
}

pub struct List {
    /// The kind that every item must have. `None` for a plain `List`.
    pub item_kind: Option<String>,
    pub items: Vec<Value>,
}

/// Takes the items out of a list. Those of a typed list may leave their own type out.
pub fn take_items(object: &mut Value) -> Option<List> {
    let gvk = Gvk::of(object)?;
    let kind = gvk.kind.strip_suffix("List")?.to_owned();
    if nests_deeper_than(LIST_NESTING, object) {
        return None;
    }
    let api_version = gvk.api_version();
    let mut items = match object.get_mut("items")? {
        Value::Array(items) => std::mem::take(items),
        Value::Null => Vec::new(),
        _ => return None,
    };
    let item_kind = Some(kind).filter(|kind| !kind.is_empty());
    if let Some(kind) = &item_kind {
        for item in items.iter_mut().filter_map(Value::as_object_mut) {
            item.entry("apiVersion")
                .or_insert_with(|| api_version.clone().into());
            item.entry("kind").or_insert_with(|| kind.clone().into());
        }
    }
    Some(List { item_kind, items })
}

fn nests_deeper_than(levels: usize, object: &Value) -> bool {
    // An item of a typed list may leave its kind out.
    let may_be_list = object
        .get("kind")
        .and_then(Value::as_str)
        .is_none_or(|kind| kind.ends_with("List"));
    let items = object
        .get("items")
        .and_then(Value::as_array)
        .filter(|_| may_be_list);
    items.is_some_and(|items| {
        levels == 0 || items.iter().any(|item| nests_deeper_than(levels - 1, item))
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn lists_nest_up_to_the_limit() {
        let nested = |levels| {
            (0..levels).fold(
                json!({}),
                |item, _| json!({"apiVersion": "v1", "kind": "List", "items": [item]}),
            )
        };
        assert_eq!(
            take_items(&mut nested(LIST_NESTING)).unwrap().items,
            [nested(LIST_NESTING - 1)]
        );
        assert!(take_items(&mut nested(LIST_NESTING + 1)).is_none());
    }
}
