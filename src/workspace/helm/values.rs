//! How helm puts values together.

use serde_json::Value;

use crate::engine::model::path::Segment;
use crate::workspace::origin::Traced;

/// Maps merge, and anything else is replaced. A null stays, as it takes out the chart's default.
pub fn merge_values(values: &mut Traced, layer: Traced) {
    if !layer.value.is_object() {
        return;
    }
    // What the values leave unexplained is blamed on the first place that gave any.
    if values
        .value
        .as_object()
        .is_none_or(serde_json::Map::is_empty)
    {
        *values = layer;
        return;
    }
    for (name, part) in layer.into_fields() {
        match values.value[&name].is_object() && part.value.is_object() {
            true => _ = values.edit(&[Segment::Field(name)], |old| merge_values(old, part)),
            false => values.set(&name, part),
        }
    }
}

/// As `--set` does, with a path such as `a.b[0].c\.d`. Unless `keeps_text`, a text that spells a
/// whole number or a boolean becomes one.
pub fn set_value(values: &mut Traced, path: &str, mut value: Traced, keeps_text: bool) {
    let mut segments = Vec::new();
    for step in path.replace("\\.", "\0").split('.').take(64) {
        let mut parts = step.split('[');
        segments.push(Segment::Field(
            parts.next().unwrap_or_default().replace('\0', "."),
        ));
        segments.extend(
            parts.filter_map(|index| index.trim_end_matches(']').parse().ok().map(Segment::Index)),
        );
    }
    if let Some(text) = value.value.as_str().filter(|_| !keeps_text) {
        let typed = serde_json::from_str::<Value>(text).ok();
        let typed = typed.filter(|typed| typed.is_i64() || typed.is_boolean() || typed.is_null());
        let list = text
            .strip_prefix('{')
            .and_then(|rest| rest.strip_suffix('}'));
        let list = list.map(|items| Value::from_iter(items.split(',')));
        value.value = typed.or(list).unwrap_or(text.into());
    }
    values.put(&segments, value);
}
