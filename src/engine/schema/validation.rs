//! The API server's steps, in its order: metadata, pruning, structure, keywords, list keys, CEL.

use std::borrow::Cow;

use serde_json::Value;

use super::cel;
use super::crd::{Crd, CrdVersion};
use super::keywords::Violation;
use super::metadata::{self, Naming};
use super::node::SchemaNode;
use super::normalize::{UnknownField, normalize};
use super::ratchet::Ratchet;
use super::structure::Structure;
use super::suggestion::unknown_field_message;
use super::table::{NOT_CHECKED, REQUIRED, TYPE, UNKNOWN_FIELD};
use crate::engine::model::Shape;
use crate::engine::model::budget::Budget;
use crate::engine::model::cursor::Cursor;
use crate::engine::model::finding::Finding;
use crate::engine::model::kind::KindScope;
use crate::engine::model::path::{FieldPath, Trail};

/// [`validate_within`], outside a review.
pub fn validate(
    crd: &Crd,
    version: &CrdVersion,
    object: &Value,
    old: Option<&Value>,
    shape: Shape,
) -> Vec<Finding> {
    validate_within(crd, version, object, old, shape, &Budget::default())
}

/// [`validate_and_admit`], for its findings alone.
pub fn validate_within(
    crd: &Crd,
    version: &CrdVersion,
    object: &Value,
    old: Option<&Value>,
    shape: Shape,
    budget: &Budget,
) -> Vec<Finding> {
    validate_and_admit(crd, version, object, old, shape, budget).findings
}

#[derive(Default)]
pub struct Verdict<'a> {
    pub findings: Vec<Finding>,
    /// The object pruned and with its defaults, if the checks got that far.
    pub admitted: Option<Cow<'a, Value>>,
}

impl From<Vec<Finding>> for Verdict<'_> {
    fn from(findings: Vec<Finding>) -> Self {
        Self {
            findings,
            admitted: None,
        }
    }
}

/// `old` is the stored object, on an update.
pub fn validate_and_admit<'a>(
    crd: &Crd,
    version: &CrdVersion,
    object: &'a Value,
    old: Option<&Value>,
    shape: Shape,
    budget: &Budget,
) -> Verdict<'a> {
    let keywords = match version.keywords(shape) {
        Ok(keywords) => keywords,
        Err(cause) => return vec![not_checked(&format!("it does not compile: {cause}"))].into(),
    };
    // After the keywords, which build it from the tree that they have parsed.
    let root = version.node();
    let mut findings = metadata::check(object, Trail::Root, naming(crd, old, shape), budget);
    let new = normalize(root, object, shape, budget);
    let stored = old.map(|old| normalize(root, old, Shape::Whole, budget));
    let (Ok((admitted, unknown)), Ok(stored)) = (new, stored.transpose()) else {
        findings.push(not_checked("its defaults would make this object too large"));
        return findings.into();
    };
    let new = with_generated_name(&admitted);
    findings.extend(unknown.into_iter().map(|field| unknown_field(field, old)));

    let old = stored.as_ref().map(|(stored, _)| &**stored);
    let mut ratchet = old.map(|old| Ratchet::new(root, &new, old));
    let skipped = version.has_status_subresource.then_some("status");

    let structure = Structure::of(root, &new, skipped, budget);
    for finding in structure.others {
        let may_be_stored = shape == Shape::Patch
            && finding.rule == REQUIRED.id
            && root.merges_down_to(&finding.path);
        if !may_be_stored {
            findings.push(finding);
        }
    }
    let mut blocks_cel = findings
        .iter()
        .any(|finding| [REQUIRED.id, TYPE.id].contains(&finding.rule));

    for violation in keywords.check(&new, budget) {
        let finding = if slips_through(&violation, root, &new) {
            violation.finding.doubted()
        } else {
            ratcheted(violation.finding, &violation.subject, &mut ratchet)
        };
        blocks_cel |= violation.blocks_cel && finding.is_error();
        findings.push(finding);
    }

    // The API server stops checking list keys once a stored object has any duplicate.
    let stored_has_duplicates = |old| Structure::of(root, old, None, budget).has_duplicates;
    if structure.has_duplicates && old.is_some_and(stored_has_duplicates) {
        findings.extend(
            structure
                .duplicates
                .into_iter()
                .map(Finding::already_stored),
        );
    } else {
        findings.extend(structure.duplicates);
    }

    // A finding that did not fit the budget may have been one that blocks CEL.
    if !blocks_cel && !budget.ran_out() {
        for failure in cel::check(root, &new, old, shape, skipped, budget) {
            findings.push(match &failure.ratchets_on {
                Some(subject) => ratcheted(failure.finding, subject, &mut ratchet),
                None => failure.finding,
            });
        }
    }
    Verdict {
        findings,
        admitted: Some(admitted),
    }
}

fn not_checked(cause: &str) -> Finding {
    let message = format!("the schema was not checked, because {cause}");
    NOT_CHECKED.finding(FieldPath::default(), message).doubted()
}

fn unknown_field(field: UnknownField, old: Option<&Value>) -> Finding {
    // The stored object shows that the API server knows this field: our schema is the older one.
    let is_stored = old.is_some_and(|old| field.path.resolve(old).is_some());
    let message = unknown_field_message(field.suggestion.as_ref());
    let finding = UNKNOWN_FIELD.finding(field.path, message);
    if is_stored {
        finding.doubted()
    } else {
        finding
    }
}

/// A gap in the API server's type check lets any list stand for a formatted string.
fn slips_through(violation: &Violation, root: &SchemaNode, object: &Value) -> bool {
    let subject = &violation.subject;
    root.at(subject).is_some_and(|node| node.has_format)
        && subject.resolve(object).is_some_and(Value::is_array)
}

fn ratcheted(finding: Finding, subject: &FieldPath, ratchet: &mut Option<Ratchet<'_>>) -> Finding {
    if ratchet
        .as_mut()
        .is_some_and(|ratchet| ratchet.is_unchanged(subject))
    {
        finding.already_stored()
    } else {
        finding
    }
}

fn naming(crd: &Crd, old: Option<&Value>, shape: Shape) -> Naming {
    // An APIService is named `version.group`, which for the core group ends in a dot.
    if old.is_some() || crd.kind == "APIService" {
        return Naming::Existing;
    }
    let namespaced = crd.scope == KindScope::Namespaced;
    if shape == Shape::Patch {
        Naming::Apply { namespaced }
    } else {
        Naming::Create { namespaced }
    }
}

/// The API server names an object before it validates, and rules may read the name.
fn with_generated_name(object: &Value) -> Cow<'_, Value> {
    let metadata = Cursor::new(object).get("metadata");
    let Some(prefix) = metadata
        .get("generateName")
        .str()
        .filter(|_| !metadata.get("name").exists())
    else {
        return Cow::Borrowed(object);
    };
    let name = prefix
        .chars()
        .take(58)
        .chain("bcdfg".chars())
        .collect::<String>();
    let mut named = object.clone();
    if let Some(Value::Object(metadata)) = named.get_mut("metadata") {
        metadata.insert("name".into(), name.into());
    }
    Cow::Owned(named)
}
