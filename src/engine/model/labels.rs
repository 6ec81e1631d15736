//! Labels and label selectors.

use super::cursor::Cursor;
use super::grammars::{is_label_value, is_qualified_name};
use super::key::Name;
use super::lookup::Lookup;
use super::truth::Truth;

/// More than any real object has. It bounds what a node keeps of one that breaks its schema.
const MOST_LABELS: usize = 1024;

/// Sorted by key. A value that is `None` is not known.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Labels(Box<[(Name, Option<Name>)]>);

impl Labels {
    pub fn read(map: Cursor<'_>) -> Self {
        let entries = map.entries().take(MOST_LABELS);
        Self(
            entries
                .map(|(key, value)| (key.into(), value.name()))
                .collect(),
        )
    }

    /// With these labels added, in place of any with their keys.
    pub fn with<'a>(&self, added: impl IntoIterator<Item = (&'a str, Option<&'a str>)>) -> Self {
        let added = added
            .into_iter()
            .map(|(key, value)| (key.into(), value.map(Name::from)));
        let mut pairs: Vec<(Name, _)> = added.chain(self.0.iter().cloned()).collect();
        pairs.sort_by(|a, b| a.0.cmp(&b.0));
        pairs.dedup_by(|a, b| a.0 == b.0);
        Self(pairs.into())
    }

    pub fn get(&self, key: &str) -> Lookup<&str> {
        let position = self.0.binary_search_by(|(own, _)| own.as_str().cmp(key));
        match position.ok().and_then(|position| self.0.get(position)) {
            Some((_, Some(value))) => Lookup::Found(value),
            Some((_, None)) => Lookup::Unknown,
            None => Lookup::Absent,
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, Option<&str>)> {
        self.0
            .iter()
            .map(|(key, value)| (key.as_str(), value.as_deref()))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum LabelTest {
    In(Box<[Name]>),
    NotIn(Box<[Name]>),
    Exists,
    DoesNotExist,
    /// An operator or a value is not known.
    Unknown,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Requirement {
    pub key: Name,
    pub test: LabelTest,
}

impl Requirement {
    fn of_label(key: &str, value: Cursor<'_>) -> Self {
        let test = value
            .name()
            .map_or(LabelTest::Unknown, |value| LabelTest::In([value].into()));
        Self {
            key: key.into(),
            test,
        }
    }

    fn of_expression(expression: Cursor<'_>) -> Self {
        let values = expression.get("values").items().take(MOST_LABELS);
        let values: Option<Box<[Name]>> = values.map(Cursor::name).collect();
        let key = expression.get("key").name();
        let test = match (expression.get("operator").str(), values) {
            _ if key.is_none() => LabelTest::Unknown,
            (Some("In"), Some(values)) => LabelTest::In(values),
            (Some("NotIn"), Some(values)) => LabelTest::NotIn(values),
            (Some("Exists"), _) => LabelTest::Exists,
            (Some("DoesNotExist"), _) => LabelTest::DoesNotExist,
            _ => LabelTest::Unknown,
        };
        Self {
            key: key.unwrap_or_default(),
            test,
        }
    }

    /// Whether it holds when its label has this value.
    pub fn holds(&self, label: Lookup<&str>) -> Truth {
        let is_listed = |values: &[Name]| match label {
            Lookup::Found(value) => values.iter().any(|listed| listed == value).into(),
            Lookup::Absent => Truth::No,
            Lookup::Unknown => Truth::Unknown,
        };
        match &self.test {
            LabelTest::In(values) => is_listed(values),
            LabelTest::NotIn(values) => !is_listed(values),
            LabelTest::Exists => label.exists(),
            LabelTest::DoesNotExist => !label.exists(),
            LabelTest::Unknown => Truth::Unknown,
        }
    }

    /// The key and the one value that it asks for.
    pub fn exact_label(&self) -> Option<(&str, &str)> {
        match &self.test {
            LabelTest::In(values) if values.len() == 1 => Some((&self.key, values.first()?)),
            _ => None,
        }
    }
}

/// Every requirement must hold, so one with none selects everything.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Selector {
    pub requirements: Box<[Requirement]>,
}

impl Selector {
    /// Reads `matchLabels` and `matchExpressions`, whatever their syntax.
    pub fn read(selector: Cursor<'_>) -> Self {
        let labels = selector.get("matchLabels").entries();
        let labels = labels.map(|(key, value)| Requirement::of_label(key, value));
        let expressions = selector
            .get("matchExpressions")
            .items()
            .map(Requirement::of_expression);
        Self {
            requirements: labels.chain(expressions).take(MOST_LABELS).collect(),
        }
    }

    /// Reads a plain map of labels, as a Service has.
    pub fn of_labels(labels: Cursor<'_>) -> Self {
        let labels = labels.entries().take(MOST_LABELS);
        Self {
            requirements: labels
                .map(|(key, value)| Requirement::of_label(key, value))
                .collect(),
        }
    }

    /// `None` when Kubernetes cannot parse it.
    pub fn read_valid(selector: Cursor<'_>) -> Option<Self> {
        selector_faults(selector)
            .next()
            .is_none()
            .then(|| Self::read(selector))
    }

    pub fn matches(&self, labels: &Labels) -> Truth {
        Truth::all(
            self.requirements
                .iter()
                .map(|one| one.holds(labels.get(&one.key))),
        )
    }

    /// The labels that everything it selects must have.
    pub fn required_labels(&self) -> impl Iterator<Item = (&str, &str)> {
        self.requirements
            .iter()
            .filter_map(Requirement::exact_label)
    }
}

/// A place that Kubernetes refuses, and why.
pub type LabelFault<'a> = (Cursor<'a>, String);

fn key_fault<'a>(at: Cursor<'a>, key: &str) -> Option<LabelFault<'a>> {
    let advice = "write an optional DNS prefix and \"/\", then up to 63 letters, \
        digits, \"-\", \"_\" or \".\"";
    (!is_qualified_name(key)).then(|| (at, format!("{key:?} is not a label key ({advice})")))
}

fn value_fault(at: Cursor<'_>) -> Option<LabelFault<'_>> {
    let advice =
        "write up to 63 letters, digits, \"-\", \"_\" or \".\", with a letter or digit at each end";
    let value = at.str().filter(|value| !is_label_value(value))?;
    Some((at, format!("{value:?} is not a label value ({advice})")))
}

pub fn label_faults(labels: Cursor<'_>) -> impl Iterator<Item = LabelFault<'_>> {
    labels
        .entries()
        .filter_map(|(key, value)| key_fault(value, key).or_else(|| value_fault(value)))
}

pub fn selector_faults(selector: Cursor<'_>) -> impl Iterator<Item = LabelFault<'_>> {
    let expressions = selector.get("matchExpressions").items();
    label_faults(selector.get("matchLabels")).chain(expressions.filter_map(expression_fault))
}

fn expression_fault(expression: Cursor<'_>) -> Option<LabelFault<'_>> {
    let key = expression.get("key");
    let operator = expression.get("operator");
    let values = expression.get("values");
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
        (name, _) => {
            let advice = "write In, NotIn, Exists or DoesNotExist";
            Some((operator, format!("{name:?} is not an operator ({advice})")))
        }
    }
}
