//! Labels and label selectors.

use super::prelude::*;
use crate::engine::model::grammars::{is_label_value, is_qualified_name};

fn key_fault<'a>(at: Cursor<'a>, key: &str) -> Option<(Cursor<'a>, String)> {
    let advice = "write an optional DNS prefix and \"/\", then up to 63 letters, digits, \"-\", \"_\" or \".\"";
    (!is_qualified_name(key)).then(|| (at, format!("{key:?} is not a label key ({advice})")))
}

fn value_fault(at: Cursor<'_>) -> Option<(Cursor<'_>, String)> {
    let advice =
        "write up to 63 letters, digits, \"-\", \"_\" or \".\", with a letter or digit at each end";
    at.str()
        .filter(|value| !is_label_value(value))
        .map(|value| (at, format!("{value:?} is not a label value ({advice})")))
}

/// Each entry of a map of labels that Kubernetes refuses, and why.
pub fn label_faults(labels: Cursor<'_>) -> impl Iterator<Item = (Cursor<'_>, String)> {
    labels
        .entries()
        .filter_map(|(key, value)| key_fault(value, key).or_else(|| value_fault(value)))
}

/// Each part of a label selector that Kubernetes cannot parse, and why.
pub fn selector_faults(selector: Cursor<'_>) -> impl Iterator<Item = (Cursor<'_>, String)> {
    label_faults(selector.get("matchLabels")).chain(
        selector
            .get("matchExpressions")
            .items()
            .filter_map(expression_fault),
    )
}

fn expression_fault(expression: Cursor<'_>) -> Option<(Cursor<'_>, String)> {
    let (key, operator, values) = (
        expression.get("key"),
        expression.get("operator"),
        expression.get("values"),
    );
    match (operator.str()?, values.has_items()) {
        ("In" | "NotIn", true) | ("Exists" | "DoesNotExist", false) => {
            key_fault(key, key.str()?).or_else(|| values.items().find_map(value_fault))
        }
        (name @ ("In" | "NotIn"), _) => Some((
            expression,
            format!("{name} has no values (list at least one)"),
        )),
        (name @ ("Exists" | "DoesNotExist"), _) => Some((
            values,
            format!("{name} has values (remove them, or use In)"),
        )),
        (name, _) => Some((
            operator,
            format!("{name:?} is not an operator (write In, NotIn, Exists or DoesNotExist)"),
        )),
    }
}

pub fn selects(selector: Cursor<'_>, labels: Cursor<'_>) -> bool {
    let label = |key: &str| labels.value()?.get(key)?.as_str();
    let holds = |expression: Cursor<'_>| {
        let value = expression.get("key").str().and_then(label);
        let listed = || {
            value.is_some()
                && expression
                    .get("values")
                    .items()
                    .any(|item| item.str() == value)
        };
        match expression.get("operator").str() {
            Some("In") => listed(),
            Some("NotIn") => !listed(),
            Some("Exists") => value.is_some(),
            _ => value.is_none(),
        }
    };
    selector
        .get("matchLabels")
        .entries()
        .all(|(key, value)| label(key) == value.str())
        && selector.get("matchExpressions").items().all(holds)
        && selector_faults(selector).next().is_none()
}

/// Whether a `{from, selector}` block of an object in `home` admits `namespace`. `None` when that is not known.
pub fn admits_namespace(
    subject: &Subject<'_>,
    block: Cursor<'_>,
    default: &str,
    home: &str,
    namespace: &str,
) -> Option<bool> {
    match block.get("from").str_or(default)? {
        "All" => Some(true),
        "Same" => Some(home == namespace),
        "None" => Some(false),
        "Selector" if !block.get("selector").exists() => Some(false),
        "Selector" => {
            let namespace = ObjectKey::new(Kind::Namespace, "", namespace)
                .find(subject)
                .found()?;
            Some(selects(block.get("selector"), namespace.labels))
        }
        _ => None,
    }
}
