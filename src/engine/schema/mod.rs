//! The API server's verdict on an object, reached by the same steps in the same order.

pub mod builtin;
mod catalog;
mod cel;
mod crd;
pub mod export;
mod formats;
mod keywords;
pub mod lower;
mod metadata;
mod node;
mod normalize;
mod pattern;
mod ratchet;
mod structure;
pub mod table;
#[cfg(test)]
mod tests;
mod verdict;

use std::borrow::Cow;

use serde_json::Value;

pub use self::catalog::{Catalog, CrdSet};
pub use self::crd::{Crd, CrdError, CrdVersion, Source, is_crd};
use self::metadata::Naming;
pub use self::node::Node;
pub use self::normalize::{UnknownField, unknown_fields};
#[cfg(fuzzing)]
pub use self::pattern::Pattern;
use self::ratchet::Ratchet;
use self::structure::Structure;
use self::table::{NOT_CHECKED, REQUIRED, TYPE, UNKNOWN_FIELD};
pub use self::verdict::{as_admitted, judge, not_served};
use crate::engine::model::Shape;
use crate::engine::model::finding::Finding;
use crate::engine::model::kind::Scope;
use crate::engine::model::path::{FieldPath, Trail};

/// `old` is the stored object, on an update.
pub fn validate(
    crd: &Crd,
    version: &CrdVersion,
    object: &Value,
    old: Option<&Value>,
    shape: Shape,
) -> Vec<Finding> {
    let (keywords, root) = (version.keywords(shape), version.node());
    let mut findings = metadata::check(object, Trail::Root, naming(crd, old, shape));
    let (mut new, unknown) = normalize::normalize(root, object, shape);
    give_generated_name(&mut new);
    findings.extend(
        unknown
            .into_iter()
            .map(|UnknownField { path, suggestion }| {
                // The stored object shows that the API server knows this field: our schema is the older one.
                let stored = old.is_some_and(|old| path.resolve(old).is_some());
                let finding =
                    UNKNOWN_FIELD.finding(path, unknown_field_message(suggestion.as_deref()));
                if stored { finding.doubted() } else { finding }
            }),
    );

    let old = old.map(|old| normalize::normalize(root, old, Shape::Whole).0);
    let mut ratchet = old.as_deref().map(|old| Ratchet::new(root, &new, old));
    let mut ratcheted = |finding: Finding, subject: &FieldPath| {
        if ratchet
            .as_mut()
            .is_some_and(|ratchet| ratchet.is_unchanged(subject))
        {
            finding.already_stored()
        } else {
            finding
        }
    };
    let skipped = version.has_status_subresource.then_some("status");

    let Structure { duplicates, others } = Structure::of(root, &new, skipped);
    let may_be_stored = |finding: &Finding| {
        shape == Shape::Patch && finding.rule == REQUIRED.id && root.merges_down_to(&finding.path)
    };
    findings.extend(others.into_iter().filter(|finding| !may_be_stored(finding)));
    let mut blocks_cel = findings
        .iter()
        .any(|finding| [REQUIRED.id, TYPE.id].contains(&finding.rule));
    match keywords {
        Ok(keywords) => findings.extend(keywords.check(&new).into_iter().map(|violation| {
            // A gap in the API server's type check lets any list stand for a formatted string.
            let slips_through = root
                .at(&violation.subject)
                .is_some_and(|node| node.has_format)
                && violation.subject.resolve(&new).is_some_and(Value::is_array);
            let finding = if slips_through {
                violation.finding.doubted()
            } else {
                ratcheted(violation.finding, &violation.subject)
            };
            blocks_cel |= violation.blocks_cel && finding.is_error();
            finding
        })),
        Err(cause) => {
            let message =
                format!("the schema was not checked, because it does not compile: {cause}");
            return vec![NOT_CHECKED.finding(FieldPath::default(), message).doubted()];
        }
    }
    // The API server stops checking list keys once a stored object has any duplicate.
    let excused = !duplicates.is_empty()
        && old
            .as_deref()
            .is_some_and(|old| !Structure::of(root, old, None).duplicates.is_empty());
    findings.extend(duplicates.into_iter().map(|finding| {
        if excused {
            finding.already_stored()
        } else {
            finding
        }
    }));

    if !blocks_cel {
        findings.extend(
            cel::check(root, &new, old.as_deref(), shape, skipped)
                .into_iter()
                .map(|failure| match &failure.ratchets_on {
                    Some(subject) => ratcheted(failure.finding, subject),
                    None => failure.finding,
                }),
        );
    }
    findings
}

fn naming(crd: &Crd, old: Option<&Value>, shape: Shape) -> Naming {
    // An APIService is named `version.group`, which for the core group ends in a dot.
    if old.is_some() || crd.kind == "APIService" {
        return Naming::Existing;
    }
    let namespaced = crd.scope == Scope::Namespaced;
    if shape == Shape::Patch {
        Naming::Apply { namespaced }
    } else {
        Naming::Create { namespaced }
    }
}

/// The API server names an object before it validates, and rules may read the name.
fn give_generated_name(object: &mut Cow<'_, Value>) {
    let metadata = crate::engine::model::cursor::Cursor::new(object).get("metadata");
    let Some(prefix) = metadata
        .get("generateName")
        .str()
        .filter(|_| !metadata.get("name").exists())
    else {
        return;
    };
    let name = prefix
        .chars()
        .take(58)
        .chain("bcdfg".chars())
        .collect::<String>();
    if let Some(Value::Object(metadata)) = object.to_mut().get_mut("metadata") {
        metadata.insert("name".into(), name.into());
    }
}

fn unknown_field_message(suggestion: Option<&str>) -> String {
    match suggestion {
        Some(name) => format!("unknown field; did you mean {name:?}?"),
        None => {
            "unknown field, which the API server refuses or silently drops; remove it".to_owned()
        }
    }
}
