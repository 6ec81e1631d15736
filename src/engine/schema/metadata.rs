//! `metadata`, which the API server checks in the same way for every kind.

use serde_json::Value;

use super::formats::parse_date;
use super::suggestion::{Suggestion, unknown_field_message};
use super::table::{METADATA, NOT_CHECKED, REQUIRED, TYPE, UNKNOWN_FIELD};
use crate::engine::model::budget::Budget;
use crate::engine::model::cursor::Cursor;
use crate::engine::model::finding::{Finding, quoted};
use crate::engine::model::grammars::{
    is_dns_label, is_dns_subdomain, is_label_value, is_qualified_name,
};
use crate::engine::model::path::{FieldPath, Trail};
use crate::engine::model::rule::Rule;
use crate::engine::model::spelling::closest;

const ANNOTATION_BYTES: usize = 256 << 10;
const NAME_FORM: &str =
    "use at most 253 lower-case letters, digits, '-' and '.', with a letter or digit at each end";
const LABEL_FORM: &str =
    "at most 63 letters, digits, '-', '_' and '.', with a letter or digit at each end";

/// What a name must be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Naming {
    /// A DNS subdomain, given or generated.
    Create { namespaced: bool },
    /// A DNS subdomain, given.
    Apply { namespaced: bool },
    /// Given. It names a stored object, so its form is settled.
    Existing,
    /// Optional, and any path segment.
    Embedded,
}

type Fits = fn(&Value) -> bool;
const TEXT: (&str, Fits) = ("text", Value::is_string);
const INTEGER: (&str, Fits) = ("an integer", Value::is_number);
const TIME: (&str, Fits) = ("an RFC 3339 time", |value| {
    value
        .as_str()
        .is_some_and(|text| chrono::DateTime::parse_from_rfc3339(text).is_ok())
});
const MAP: (&str, Fits) = ("a map", Value::is_object);
const LIST: (&str, Fits) = ("a list", Value::is_array);

const FIELDS: [(&str, (&str, Fits)); 15] = [
    ("name", TEXT),
    ("namespace", TEXT),
    ("labels", MAP),
    ("annotations", MAP),
    ("uid", TEXT),
    ("resourceVersion", TEXT),
    ("generation", INTEGER),
    ("creationTimestamp", TIME),
    ("managedFields", LIST),
    ("generateName", TEXT),
    ("finalizers", LIST),
    ("ownerReferences", LIST),
    ("deletionTimestamp", TIME),
    ("deletionGracePeriodSeconds", INTEGER),
    ("selfLink", TEXT),
];

pub fn is_field(name: &str) -> bool {
    FIELDS.iter().any(|(known, _)| *known == name)
}

/// Go reads more than RFC 3339 after the date, such as an hour of one digit or a decimal comma.
fn may_be_go_time(value: &Value) -> bool {
    let date = value.as_str().and_then(|text| text.split_once('T'));
    date.is_some_and(|(date, time)| parse_date(date).is_some() && time.contains(['Z', '+', '-']))
}

fn suggestion_for(name: &str) -> Option<Suggestion> {
    if matches!(name, "spec" | "specs" | "status") {
        return Some(Suggestion::OneLevelUp);
    }
    let nearest = closest(name, FIELDS.map(|(known, _)| known))?;
    Some(Suggestion::Spelling(nearest.to_owned()))
}

pub fn check(object: &Value, trail: Trail<'_>, naming: Naming, budget: &Budget) -> Vec<Finding> {
    let metadata = Cursor::new(object).get("metadata");
    let mut checker = Checker {
        budget,
        metadata,
        trail: Trail::Field(&trail, "metadata"),
        findings: Vec::new(),
    };
    if let Some(value) = metadata.value().filter(|value| !value.is_object()) {
        checker.add(
            &TYPE,
            &[],
            format!("expected a map, found {}", quoted(value)),
        );
        return checker.findings;
    }
    checker.fields();
    checker.name(naming);
    checker.labels();
    checker.annotations();
    checker.finalizers();
    checker.owners();
    checker.findings
}

/// The API server overlooks a final dash and the byte before it, and then checks the name that it
/// generates.
fn is_name_prefix(prefix: &str, generates: bool) -> bool {
    let is_start = |length: usize| {
        prefix
            .get(..length)
            .is_some_and(|start| is_dns_subdomain(&format!("{start}a")))
    };
    let is_dashed = prefix.len() > 1 && prefix.ends_with('-');
    let is_valid = if is_dashed {
        is_start(prefix.len() - 2)
    } else {
        is_dns_subdomain(prefix)
    };
    is_valid && (!generates || is_start(prefix.len().min(58)))
}

struct Checker<'a> {
    budget: &'a Budget,
    metadata: Cursor<'a>,
    trail: Trail<'a>,
    findings: Vec<Finding>,
}

impl<'a> Checker<'a> {
    fn path(&self, fields: &[&str]) -> FieldPath {
        self.trail.to_path().join(&FieldPath::of(fields))
    }

    fn add(&mut self, rule: &Rule, fields: &[&str], message: String) {
        self.add_at(rule, |checker| checker.path(fields), message);
    }

    fn add_at(&mut self, rule: &Rule, path: impl FnOnce(&Self) -> FieldPath, message: String) {
        let finding = || rule.finding(path(self), message);
        let finding = self.budget.finding(self.trail, finding);
        self.findings.extend(finding);
    }

    fn fields(&mut self) {
        for (name, value) in self
            .metadata
            .value()
            .and_then(Value::as_object)
            .into_iter()
            .flatten()
        {
            match FIELDS.iter().find(|(known, _)| known == name) {
                Some((_, (_, fits))) if value.is_null() || fits(value) => {}
                Some((_, (expected, _))) if *expected == TIME.0 && may_be_go_time(value) => {
                    let message = format!(
                        "{} is not {expected}, but the API server may take it",
                        quoted(value)
                    );
                    let finding = || NOT_CHECKED.finding(self.path(&[name]), message).doubted();
                    let finding = self.budget.finding(self.trail, finding);
                    self.findings.extend(finding);
                }
                Some((_, (expected, _))) => self.add(
                    &TYPE,
                    &[name],
                    format!("expected {expected}, found {}", quoted(value)),
                ),
                None => {
                    let message = unknown_field_message(suggestion_for(name).as_ref());
                    self.add(&UNKNOWN_FIELD, &[name], message);
                }
            }
        }
    }

    fn text(&self, field: &'static str) -> Option<&'a str> {
        self.metadata
            .get(field)
            .str()
            .filter(|text| !text.is_empty())
    }

    fn name(&mut self, naming: Naming) {
        let name = self.text("name");
        let prefix = self.text("generateName");
        let mistyped = self
            .metadata
            .get("name")
            .value()
            .is_some_and(|name| !name.is_string());
        let generated = matches!(naming, Naming::Create { .. }) && prefix.is_some();
        if name.is_none() && !mistyped && !generated && naming != Naming::Embedded {
            self.add(&REQUIRED, &["name"], "the object has no name".into());
        }
        let (Naming::Create { namespaced } | Naming::Apply { namespaced }) = naming else {
            if let Some(name) =
                name.filter(|name| name.contains(['/', '%']) || matches!(*name, "." | ".."))
            {
                self.add(
                    &METADATA,
                    &["name"],
                    format!("{name:?} is not a valid name; it may not hold '/' or '%'"),
                );
            }
            return;
        };
        if let Some(name) = name.filter(|name| !is_dns_subdomain(name)) {
            self.add(
                &METADATA,
                &["name"],
                format!("{name:?} is not a valid name; {NAME_FORM}"),
            );
        }
        if let Some(prefix) = prefix.filter(|prefix| !is_name_prefix(prefix, name.is_none())) {
            self.add(
                &METADATA,
                &["generateName"],
                format!("{prefix:?} cannot start a name; {NAME_FORM}"),
            );
        }
        if let Some(namespace) = self
            .text("namespace")
            .filter(|namespace| namespaced && !is_dns_label(namespace))
        {
            let form = "use at most 63 lower-case letters, digits and '-', with a letter or digit \
                        at each end";
            self.add(
                &METADATA,
                &["namespace"],
                format!("{namespace:?} is not a valid namespace; {form}"),
            );
        }
    }

    /// The entries of a map of strings, with a finding for each bad key or type.
    fn strings(
        &mut self,
        field: &'static str,
        is_key: fn(&str) -> bool,
    ) -> Vec<(&'a str, &'a str)> {
        let mut entries = Vec::new();
        for (key, value) in self
            .metadata
            .get(field)
            .value()
            .and_then(Value::as_object)
            .into_iter()
            .flatten()
        {
            if !is_key(key) {
                let message = format!(
                    "{key:?} is not a valid key; use an optional DNS prefix and '/', then \
                     {LABEL_FORM}"
                );
                self.add(&METADATA, &[field, key], message);
            }
            match value {
                Value::String(text) => entries.push((key.as_str(), text.as_str())),
                Value::Null => {}
                // The value is not shown: an annotation may be a copy of a Secret.
                _ => self.add(
                    &TYPE,
                    &[field, key],
                    "expected text; quote the value".into(),
                ),
            }
        }
        entries
    }

    fn labels(&mut self) {
        for (key, value) in self.strings("labels", is_qualified_name) {
            if !is_label_value(value) {
                self.add(
                    &METADATA,
                    &["labels", key],
                    format!("{value:?} is not a valid label value; use {LABEL_FORM}"),
                );
            }
        }
    }

    fn annotations(&mut self) {
        let annotations = self.strings("annotations", |key| is_qualified_name(&key.to_lowercase()));
        let bytes: usize = annotations
            .iter()
            .map(|(key, value)| key.len() + value.len())
            .sum();
        if bytes > ANNOTATION_BYTES {
            self.add(
                &METADATA,
                &["annotations"],
                format!("the annotations hold {bytes} bytes; the limit is {ANNOTATION_BYTES}"),
            );
        }
    }

    fn finalizers(&mut self) {
        for (index, finalizer) in self.metadata.get("finalizers").items().enumerate() {
            if !finalizer.str().is_some_and(is_qualified_name) {
                let message = "not a valid finalizer; use a name such as example.com/cleanup";
                let path = |checker: &Self| checker.path(&["finalizers"]).index(index);
                self.add_at(&METADATA, path, message.into());
            }
        }
    }

    fn owners(&mut self) {
        let owners = self.metadata.get("ownerReferences").items();
        for (index, owner) in owners.clone().enumerate() {
            for field in ["apiVersion", "kind", "name", "uid"] {
                if owner.get(field).str().is_none_or(str::is_empty) {
                    let path = |checker: &Self| {
                        checker.path(&["ownerReferences"]).index(index).field(field)
                    };
                    self.add_at(
                        &METADATA,
                        path,
                        format!("an owner reference needs {field:?}"),
                    );
                }
            }
        }
        let mut controllers = owners
            .filter(|owner| owner.get("controller").bool() == Some(true))
            .map(Cursor::value);
        if controllers
            .next()
            .is_some_and(|first| controllers.any(|other| other != first))
        {
            self.add(
                &METADATA,
                &["ownerReferences"],
                "only one owner may have controller: true".into(),
            );
        }
    }
}
